"""Problems with known results. The questions in own-words.jsonl are model-written; scripts computed their results."""

import json
from pathlib import Path

import pytest

import whyso

CASES = [
    case
    for path in sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    if case["problem"]
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_problem_gives_its_known_result(case):
    answer = whyso.solve(case["problem"])
    assert answer.status == case["status"]
    for name in ("answer", "value", "bounds"):
        if case[name] is not None:
            assert getattr(answer, name) == pytest.approx(case[name], abs=1e-6)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_returned_problem_gives_the_same_result(case):
    answer = whyso.solve(case["problem"])
    varying = {"id", "usage"}
    assert whyso.solve(answer.problem).model_dump(exclude=varying) == answer.model_dump(exclude=varying)
