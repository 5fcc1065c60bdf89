"""The paper's protocol, on an invented file in CLadder's format."""

import csv
import json
from collections import Counter
from itertools import product

import pytest
from typer.testing import CliRunner

from whyso.cli.commands import app
from whyso.evaluation.cladder import read_cladder
from whyso.evaluation.preparing import prepare
from whyso.evaluation.questions import read_questions
from whyso.evaluation.settings import Settings
from whyso.problem.errors import InvalidInput

GRAPH = "Imagine a self-contained world: Wind has a direct effect on sails and waves. Wind is unobserved. "


@pytest.fixture(scope="module")
def cladder(tmp_path_factory):
    path = tmp_path_factory.mktemp("cladder") / "v1.5.csv"
    kinds = product(["easy", "commonsense", "nonsense", "anticommonsense"], ["ate", "ate", "ate", "nie", "backadj"])
    rows = product(kinds, ["yes", "no"], range(70))
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "prompt", "label", "query_type", "question_property"])
        for number, ((kind, query_type), label, _) in enumerate(rows):
            writer.writerow([number, f"{GRAPH}It is 0.5. Does boat {number} sail?", label, query_type, kind])
    return path


def drawn(path, **settings):
    return list(prepare(read_cladder(path), Settings("builtin", **settings)).questions)


def test_the_sample_is_commonsensical_stratified_and_has_no_graph(cladder):
    sample = drawn(cladder, preset="paper")
    strata = Counter((question.groups["query_type"], question.answer) for question in sample)
    assert strata == {("ate", "yes"): 375, ("ate", "no"): 375, ("nie", "yes"): 125, ("nie", "no"): 125}
    assert {question.groups["question_property"] for question in sample} == {"easy", "commonsense"}
    assert all(question.text == f"It is 0.5. Does boat {question.id} sail?" for question in sample)
    assert len({question.id for question in sample}) == 1000


@pytest.mark.parametrize("preset", ["paper", None])
def test_the_seed_alone_decides_the_draw(cladder, preset):
    first, again, other = (drawn(cladder, preset=preset, limit=7, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == 7


def test_the_run_records_the_draw_and_uses_the_papers_temperature(cladder, model_server, tmp_path):
    options = f"--preset paper --limit 2 --method formalize --model m --out {tmp_path}/out --json"
    summary = json.loads(CliRunner().invoke(app, f"eval cladder {cladder} {options}", catch_exceptions=False).stdout)
    assert {request.body["temperature"] for request in model_server.requests} == {1}
    assert (summary["seed"], summary["settings"]["preset"], summary["model_settings"]["temperature"]) == (0, "paper", 1)
    sample = read_questions(tmp_path / "out/sample.jsonl").questions
    assert [question.text for question in sample] == [
        question.text for question in drawn(cladder, preset="paper", limit=2)
    ]


def test_a_file_with_nothing_to_draw(tmp_path):
    (tmp_path / "q.csv").write_text("prompt,label\nWhy?,yes\n")
    with pytest.raises(InvalidInput, match="has none"):
        drawn(tmp_path / "q.csv", preset="paper")
