"""Running and scoring a benchmark."""

import json

import pytest
from running import ROOT, run, without_weights

from whyso.evaluation import answering
from whyso.evaluation.questions import read_questions
from whyso.evaluation.runner import evaluate
from whyso.evaluation.settings import Settings
from whyso.evaluation.spool import Spool
from whyso.graphs import entry
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput

EXAMPLES = ROOT / "examples/questions.csv"


@pytest.fixture
def scored(tmp_path, monkeypatch):
    """Scores rows with a method that gives back the fields written in each question."""

    def ask(question, *, method, strict):
        if question == "crash":
            raise ZeroDivisionError("oops")
        if not question:
            raise InvalidInput("The question is empty.")
        return Answer(method=method, status="solved", explanation="", **json.loads(question))

    def score(rows, on_result=None, **settings):
        (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
        benchmark = read_questions(tmp_path / "questions.jsonl")
        evaluate(benchmark, Settings(**settings), tmp_path / "out", on_result)
        return stored(tmp_path / "out")

    monkeypatch.setattr(entry, "ask", ask)
    monkeypatch.setattr(entry, "warm_up", lambda *_: None)
    return score


def stored(folder):
    results = [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]
    return results, json.loads((folder / "summary.json").read_text())


@pytest.mark.parametrize(
    ("given", "labels", "outcome"),
    [
        ({"answer": "yes"}, {"answer": "yes"}, "right"),
        ({"answer": "no"}, {"answer": "yes"}, "wrong"),
        ({"value": 0.3}, {"answer": "no"}, "declined"),
        ({"value": 0.305}, {"value": 0.3}, "right"),
        ({"value": 0.306}, {"value": 0.3}, "wrong"),
        ({"value": 0.0}, {"value": 0}, "right"),
        ({"bounds": [0.2, 0.4]}, {"value": 0.3}, "declined"),
        ({"answer": "yes", "value": 0.9}, {"answer": "yes", "value": 0.3}, "wrong"),
        ({"answer": "yes"}, {"answer": "yes", "value": 0.3}, "declined"),
        ({"answer": "yes"}, {}, "unlabelled"),
    ],
)
def test_outcomes(scored, given, labels, outcome):
    [result], _ = scored([{"question": json.dumps(given), **labels}])
    assert result["outcome"] == outcome


def test_tolerance_and_limit(scored):
    [result], _ = scored([{"question": '{"value": 0.35}', "value": 0.3}] * 2, tolerance=0.05, limit=1)
    assert result["outcome"] == "right"


def test_accuracy_is_over_every_labelled_row_and_bad_questions_do_not_stop_the_run(scored):
    questions = ["crash", "", '{"answer": "no"}', '{"answer": "yes"}', '{"answer": "yes"}']
    rows = [{"question": question, "answer": "yes", "rung": 1 + n // 3} for n, question in enumerate(questions)]
    results, summary = scored([*rows, {"question": "{}"}])
    assert [result["outcome"] for result in results] == ["failed", "declined", "wrong", "right", "right", "unlabelled"]
    assert results[1]["error"].endswith("line 2: The question is empty.")
    assert all(Answer.model_validate(result["result"]) and result["format_version"] == 1 for result in results)
    assert summary["format_version"] == 1
    assert summary["metrics"] == {"accuracy": 40, "wrong": 20, "declined": 20, "failed": 20}
    by_rung = {rung: counts["accuracy"] for rung, counts in summary["groups"]["rung"].items()}
    assert by_rung == {"1": 0, "2": 100, "(none)": None}


def test_results_are_on_disk_as_they_come(scored, tmp_path):
    def interrupt_the_second(_, done, total):
        assert (tmp_path / "out/results.jsonl").read_text().count("\n") == done
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        scored([{"question": "{}"}] * 3, interrupt_the_second)
    assert not (tmp_path / "out/summary.json").exists()


def test_several_processes_give_the_same_results_in_the_same_order(monkeypatch):
    monkeypatch.setattr(answering, "_QUESTIONS_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(answering, "_usable_cores", lambda: 2)
    texts = Spool(["", *(question.text for question in read_questions(EXAMPLES).questions)] * 30)

    def results(concurrency):
        return [
            (a.error, a.answer.answer, a.answer.value) for a in answering.attempts(texts, "auto", False, concurrency)
        ]

    assert results(1) == results(2)


def test_the_command_prints_a_table_and_never_overwrites(tmp_path):
    status, out, err = run("eval", "questions", EXAMPLES, "--out", tmp_path)
    assert status == 0
    assert "4 of 4 questions" in err
    assert ["All", "4", "4", "0", "0", "100.0%"] in [line.split() for line in out.splitlines()]
    assert "By topic" in out
    first = stored(tmp_path)

    assert run("eval", "questions", EXAMPLES, "--out", tmp_path)[:2] == (0, out)
    status, _, err = run("eval", "questions", EXAMPLES, "--out", tmp_path, "--strict")
    assert status == 2
    assert "strict was False and is now True" in err
    assert stored(tmp_path) == first


def test_json_prints_the_summary_and_the_default_folder_is_new(tmp_path):
    status, out, _ = run("eval", "questions", EXAMPLES, "--json", "--strict", cwd=tmp_path)
    [folder] = (tmp_path / "runs").iterdir()
    assert status == 0
    assert json.loads(out) == stored(folder)[1]
    assert json.loads(out)["settings"]["strict"] is True


def test_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    status, _, err = run("eval", "questions", EXAMPLES, "--out", tmp_path / "file/out")
    assert status == 1
    assert "Cannot write results to" in err


def test_missing_weights_stop_the_run_before_it_writes(tmp_path):
    status, _, _ = run("eval", "questions", EXAMPLES, "--out", tmp_path / "out", env=without_weights(tmp_path))
    assert status == 1
    assert not (tmp_path / "out").exists()
