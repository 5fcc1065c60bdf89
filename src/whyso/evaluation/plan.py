"""run.json: what a run was asked to do, so that only the same run continues in its folder."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.settings import Price, Settings

_FREE_TO_CHANGE = ("concurrency", "cache")


class Plan(BaseModel):
    """Written before the first question."""

    format_version: Literal[1] = 1
    whyso_version: str
    benchmark: str
    source: str
    reports_f1: bool
    questions: int
    data_sha256: str
    settings: Settings
    model_settings: dict[str, Any]
    prices: dict[str, Price] = {}
    """The latest given for each model. They are here because a run that continues removes its summary."""
    seconds: float = 0.0
    """Spent on the run so far, less any sitting that was killed."""

    @property
    def results(self) -> int:
        return self.questions * len(self.settings.cells)

    def differences(self, earlier: "Plan") -> list[str]:
        """In words, whatever could change a result."""
        then, now = earlier._terms(), self._terms()
        changed = [
            f"{name} was {_shown(value)} and is now {_shown(now[name])}"
            for name, value in then.items()
            if name in now and value != now[name]
        ]
        # Another limit or seed means other questions, which goes without saying.
        return changed or (["the questions have changed"] if self.data_sha256 != earlier.data_sha256 else [])

    def _terms(self) -> dict[str, Any]:
        document = self.model_dump(mode="json")
        terms = {"benchmark": self.benchmark, **document["model_settings"], **document["settings"]}
        terms["samples"] = self.model_settings.get("samples")
        return {name: value for name, value in terms.items() if name not in _FREE_TO_CHANGE}


def plan_of(
    benchmark: Benchmark, questions: Sequence[Question], settings: Settings, model_settings: Mapping[str, Any]
) -> Plan:
    digest = hashlib.sha256()
    for question in questions:
        # The id as text, because CSV cannot tell 7 from "7".
        asked = [str(question.id), question.text, question.answer, question.value, dict(question.groups)]
        digest.update(json.dumps(asked, sort_keys=True).encode())
    return Plan(
        whyso_version=version("whyso"),
        benchmark=benchmark.name,
        source=benchmark.source,
        reports_f1=benchmark.reports_f1,
        questions=len(questions),
        data_sha256=digest.hexdigest(),
        settings=settings,
        model_settings=dict(model_settings),
    )


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    return "not set" if value is None else str(value)
