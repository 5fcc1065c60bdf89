"""CaLM's and CounterBench's files. The rows are model-written in their formats."""

import json

import pytest
from running import run

from whyso.evaluation.answering import Attempt
from whyso.evaluation.calm import read_calm
from whyso.evaluation.counterbench import read_counterbench
from whyso.evaluation.scoring import score
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput

TREATED = {
    "index": 3,
    "given_info": "Salt affects thirst.",
    "Background": {
        "data_info": "With high salt, the chance of high thirst is 0.7. With low salt, it is 0.2. ",
        "data_info_math": "a secret",
    },
    "Instruction": "Think about the ETT of salt on thirst.",
    "Question": "Given high salt, would high thirst be more likely had salt been low?",
    "Reason": {"Step 1": "a secret"},
}
GRAPH = {"vertices": ["P", "Q", "R", "S"], "treatment": "Q", "outcome": "R"}
EDGES = "P causes Q, P causes R, and Q causes R"
CHOICE = {**GRAPH, "edges": EDGES, "option1": "S", "option2": "P", "option3": "R", "GT": ["a secret"], "gt_answer": 2}
FILES = {
    "ETT-P_ETT-basic_EN.json": [{**TREATED, "gt_answer": label} for label in (0.5015, 0.503, -0.5)],
    "ETT-B_ETT-natural_EN.json": [{**TREATED, "gt_answer": "No"}],
    "graphs/CEI-B_0.2-UC_EN.json": [
        {**GRAPH, "di_edges": EDGES, "bi_edges": "Q and R, and P and S", "gt_answer": 0},
        {**GRAPH, "di_edges": EDGES, "bi_edges": "", "gt_answer": 1},
    ],
    "graphs/BAS-C_min-BAS_EN.json": [CHOICE],
    "graphs/BAS-C_min-BAS_CN.json": [{}],
    "PCD-B_COPA_EN.json": [{}],
}


def written(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def results(tmp_path, *arguments):
    status, table, errors = run("eval", *arguments, "--out", tmp_path / "out")
    assert status == 0, errors
    return table, [json.loads(line) for line in (tmp_path / "out/results.jsonl").read_text().splitlines()]


def test_a_folder_of_calm(tmp_path):
    for name, rows in FILES.items():
        written(tmp_path / name, rows)
    table, scored = results(tmp_path, "calm", tmp_path)
    assert [(result["groups"]["task"], result["outcome"]) for result in scored] == [
        ("ETT-B_ETT-natural", "right"),
        *(("ETT-P_ETT-basic", outcome) for outcome in ("right", "wrong", "wrong")),
        ("BAS-C_min-BAS", "right"),
        *[("CEI-B_0.2-UC", "right")] * 2,
    ]
    assert "By task" in table and "identification" in table
    assert not any("secret" in result["question"] for result in scored)


def test_counterbench(tmp_path):
    row = {
        "given_info": "Tap causes flow. We observed flow",
        "question": "Would flow occur if not tap?",
        "type": "basic",
    }
    path = written(tmp_path / "rules.jsonl", [{**row, "answer": "no", "question_id": 9}, {**row, "answer": "yes"}])
    _, scored = results(tmp_path, "counterbench", path)
    assert [(result["id"], result["outcome"]) for result in scored] == [(9, "right"), (2, "wrong")]
    (tmp_path / "list.json").write_text(json.dumps([{**row, "answer": "no"}], indent=1))
    assert [question.text for question in read_counterbench(tmp_path / "list.json").questions] == [
        scored[0]["question"]
    ]


@pytest.mark.parametrize(
    ("given", "outcome"),
    [
        ({"text": "It is option 2."}, "right"),
        ({"value": 2}, "right"),
        ({"text": "Option 1 and Option 3"}, "wrong"),
        ({"text": "Option 2 and Option 3"}, "declined"),
        ({"text": "None of the options"}, "declined"),
    ],
)
def test_a_choice_is_right_only_alone(tmp_path, given, outcome):
    (question,) = read_calm(written(tmp_path / "BAS-C_mix-BAS_EN.json", [CHOICE])).questions
    answer = Answer(method="io", status="unverified", explanation="", **given)
    assert score(question, Attempt(answer), 0.002).outcome == outcome


@pytest.mark.parametrize(
    ("read", "name", "row", "words"),
    [
        (read_calm, "mine.json", CHOICE, "is not named as CaLM's are"),
        (read_calm, "IV-C_IV_EN.json", {**CHOICE, "option3": None}, 'line 1: there is no text under "option3"'),
        (read_calm, "IV-C_IV_EN.json", {**CHOICE, "vertices": 4}, 'no list of "vertices"'),
        (read_calm, "PN-P_PN_EN.json", {**TREATED, "Background": "", "gt_answer": 1}, "data_info"),
        (read_calm, "PN-P_PN_EN.json", {**TREATED, "gt_answer": "much"}, "not a number"),
        (read_counterbench, "rules.jsonl", {"given_info": "Tap causes flow."}, 'no text under "question"'),
    ],
)
def test_a_faulty_file_gets_one_clear_error(tmp_path, read, name, row, words):
    with pytest.raises(InvalidInput, match=words):
        read(written(tmp_path / name, [row]))
