"""run.json: what a run was asked to do, so that only the same run continues in its folder."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.settings import Settings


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
