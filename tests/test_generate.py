"""`whyso generate`: its labels against worked figures and against the engine, and its balance."""

import json
import re
import subprocess
import sys
from collections import Counter

import pytest
from running import invoked

import whyso
from whyso.evaluation.making.enumeration import AsIn, Mechanism, chance
from whyso.evaluation.making.generating import MARGIN, generated
from whyso.evaluation.questions import read_questions
from whyso.problem.errors import InvalidInput

MEDIATED = {
    "X": Mechanism((), {(): 40}),
    "M": Mechanism(("X",), {(0,): 20, (1,): 70}),
    "Y": Mechanism(("X", "M"), {(0, 0): 10, (0, 1): 50, (1, 0): 30, (1, 1): 90}),
}
CONFOUNDED = {
    "Z": Mechanism((), {(): 50}),
    "X": Mechanism(("Z",), {(0,): 20, (1,): 80}),
    "Y": Mechanism(("Z", "X"), {(0, 0): 20, (0, 1): 10, (1, 0): 90, (1, 1): 60}),
}


@pytest.mark.parametrize(
    ("model", "worlds", "given", "expected"),
    [
        (CONFOUNDED, [{}], {"X": 1}, 0.2 * 0.1 + 0.8 * 0.6),
        (CONFOUNDED, [{"X": 1}], {}, 0.5 * 0.1 + 0.5 * 0.6),
        (CONFOUNDED, [{}, {"X": 0}], {"X": 1}, 0.2 * 0.2 + 0.8 * 0.9),
        (CONFOUNDED, [{}, {"X": 1}], {"X": 1, "Y": 1}, 1),
        (MEDIATED, [{"X": 0}, {"X": 1, "M": AsIn(0)}], {}, 0.8 * 0.3 + 0.2 * 0.9),
        (MEDIATED, [{"X": 1}, {"X": 0, "M": AsIn(0)}], {}, 0.3 * 0.1 + 0.7 * 0.5),
    ],
)
def test_enumeration_gives_the_textbook_formulas(model, worlds, given, expected):
    assert chance(model, "Y", worlds, given) == pytest.approx(expected)


def test_the_text_alone_settles_each_label_and_the_engine_agrees():
    rows = list(generated(48, seed=3))
    assert len({row["query_type"] for row in rows}) == 9
    assert any("unobserved" in row["truth"] for row in rows)
    for row in rows:
        answer = whyso.ask(row["question"], strict=True)
        assert (answer.status, answer.answer) == ("solved", row["answer"]), row
        if row["query_type"] != "det-counterfactual":
            assert answer.value == pytest.approx(row["truth"]["value"], abs=1e-8), row
            assert abs(answer.value - 0.5 * (row["query_type"] == "marginal")) > MARGIN - 1e-9


def test_labels_are_made_without_the_engine_or_the_reader():
    code = "import sys, whyso.evaluation.making.generating as g; list(g.generated(24, 0)); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not [name for name in loaded if name.startswith(("whyso.engine", "whyso.reader", "whyso.tools"))]


def test_neither_the_kind_nor_the_wording_nor_the_place_gives_the_answer_away():
    rows = list(generated(600, seed=1))
    assert Counter(row["rung"] for row in rows) == {1: 200, 2: 200, 3: 200}
    for kind in {row["query_type"] for row in rows}:
        answers = Counter(row["answer"] for row in rows if row["query_type"] == kind)
        assert answers["yes"] == answers["no"]
    upward = [row for row in rows if re.search("more|larger|increase|positively", row["question"])]
    for chosen in upward, rows[::2]:
        assert 0.4 < sum(row["answer"] == "yes" for row in chosen) / len(chosen) < 0.6
    assert len({row["question"] for row in rows}) == len(rows)


def test_the_command_writes_a_file_that_eval_reads_and_a_seed_repeats(tmp_path):
    first, second = tmp_path / "new" / "first.jsonl", tmp_path / "second.jsonl"
    status, said = invoked("generate", "--out", first, "--count", "6", "--rung", "3", "--rung", "1")
    seed = int(re.search(r"seed (\d+)", said)[1])
    assert status == 0
    assert [json.loads(line) for line in first.read_text().splitlines()] == list(generated(20, seed, [1, 3]))[:6]
    question = read_questions(first).questions[0]
    assert (question.groups, question.truth.query_type) == ({"rung": "1", "query_type": "marginal"}, "marginal")

    second.write_text("mine")
    with pytest.raises(InvalidInput, match="already exists"):
        invoked("generate", "--out", second)
    assert second.read_text() == "mine"
