"""Grids, budgets, and runs that are stopped and continued."""

import json
import shutil
import signal
import subprocess
from collections import Counter
from itertools import count
from unittest.mock import Mock

import pytest
from model_server import HANG, PATIENCE, YES, completion, error, obliging
from running import ROOT, WHYSO
from typer.testing import CliRunner

import whyso
from whyso.cli.commands import app
from whyso.cli.eval_options import RunOptions
from whyso.evaluation.folder import opened
from whyso.evaluation.preparing import prepare
from whyso.evaluation.questions import read_questions
from whyso.evaluation.settings import Settings
from whyso.problem.errors import InvalidInput


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (
        f"Does lever {number} move the cart?,{'yes' if number % 3 else 'no'},{number % 2 + 1}" for number in range(6)
    )
    (tmp_path / "q.csv").write_text("\n".join(["question,answer,rung", *rows]))
    return tmp_path / "q.csv"


@pytest.fixture
def command(file, model_server):
    """Runs `whyso eval questions` in this process."""
    model_server.say(obliging)
    return lambda options, out="--out out": CliRunner().invoke(
        app, f"eval questions {file.name} {out} {options}", catch_exceptions=False
    )


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def repeats(server):
    return sum(times - 1 for times in Counter(request.prompt for request in server.requests).values())


def test_a_grid_has_a_line_for_each_question_in_each_cell(command, model_server, out):
    model_server.say(lambda request: YES if request.body["model"] == "a" else "Answer: no")
    done = command("--method io --method cot,io --model a,b --concurrency 5 --price a=2/10 --price b=1/1")
    cells = [("io", "a"), ("io", "b"), ("cot", "a"), ("cot", "b")]
    assert [(row["method"], row["model"], row["position"]) for row in results(out)] == [
        (*cell, position) for cell in cells for position in range(1, 7)
    ]
    stored = summary(out)
    assert [(cell["method"], cell["model"], cell["counts"]["right"]) for cell in stored["cells"]] == [
        (*cell, 4 if cell[1] == "a" else 2) for cell in cells
    ]
    assert [cell["cost"] for cell in stored["cells"]] == pytest.approx([0.0018, 0.00066] * 2)
    assert (stored["metrics"]["accuracy"], stored["cost"]) == (50, pytest.approx(0.00492))
    assert ["cot", "with", "b", "33.3%", "33.3%"] in [line.split() for line in done.stdout.splitlines()]


@pytest.mark.durability
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_only_the_calls_in_flight_are_repeated(command, model_server, out, stop):
    calls = count()
    model_server.say(lambda request: obliging(request) if next(calls) < 37 else HANG)
    options = "--method causal-tot --model m --concurrency 3"
    with subprocess.Popen(
        [*WHYSO, "eval", "questions", "q.csv", "--out", "out", *options.split()], stderr=subprocess.PIPE, text=True
    ) as process:
        assert all(model_server.hanging.acquire(timeout=PATIENCE) for _ in range(3))
        process.send_signal(stop)
        try:
            said = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert stop == signal.SIGKILL or said.endswith("The same command continues it.\nInterrupted.\n")
    before = results(out)
    for name in ("results.jsonl", "calls.jsonl"):
        with (out / name).open("a") as torn:
            torn.write('{"format_version":1,"id":4,"posi')
    model_server.say(obliging)
    assert command(options.replace("3", "2")).exit_code == 0
    assert [row["id"] for row in results(out)] == [1, 2, 3, 4, 5, 6]
    assert before
    assert all(row in results(out) for row in before)
    assert (len(model_server.requests), repeats(model_server), summary(out)["usage"]["model_calls"]) == (63, 3, 60)
    assert not (out / "calls.jsonl").exists()


def test_a_failure_is_tried_again_from_the_call_that_failed(command, model_server, out):
    model_server.say(*[obliging] * 14, error(400), obliging)
    failed = command("--method causal-tot --model m --limit 3")
    assert (failed.exit_code, [row["outcome"] for row in results(out)]) == (1, ["wrong", "failed", "right"])
    assert command("--method causal-tot --model m --limit 3").exit_code == 0
    assert [row["outcome"] for row in results(out)] == ["wrong", "right", "right"]
    assert (len(model_server.requests), summary(out)["usage"]["model_calls"]) == (31, 30)


@pytest.mark.parametrize(("status", "stops"), [(400, False), (401, True)])
def test_auto_does_not_hide_a_providers_failure(command, model_server, out, monkeypatch, status, stops):
    from whyso.graphs.auto import graph

    guess = whyso.Answer(
        method="builtin", status="solved", answer="no", explanation="", trace=[{"step": "guess", "summary": ""}]
    )
    monkeypatch.setattr(graph.builtin, "invoke", lambda _: {"answer": guess})
    model_server.say(error(status))
    if stops:
        with pytest.raises(whyso.ModelFailed, match="The run was stopped"):
            command("--model m --limit 1")
    else:
        command("--model m --limit 1")
        assert [row["outcome"] for row in results(out)] == ["failed"]


def test_a_budget_of_calls_is_exact_and_holds_across_runs(command, model_server, out):
    options = "--method self-consistency --model m --concurrency 2 --max-calls"
    for _ in range(2):
        stopped = command(f"{options} 13")
        assert (stopped.exit_code, len(model_server.requests), summary(out)["unanswered"]) == (1, 13, 4)
        assert "The budget stopped the run" in stopped.stderr
    assert command(f"{options} 30").exit_code == 0
    assert (len(model_server.requests), summary(out)["unanswered"], len(results(out))) == (30, 0, 6)


@pytest.mark.parametrize("budget", ["--max-tokens 300", "--max-cost 0.25 --price 1000/1000"])
def test_budgets_of_tokens_and_cost(command, model_server, out, budget):
    assert command(f"--method io --model m {budget}").exit_code == 1
    assert len(model_server.requests) == len(results(out)) == 3


def test_a_server_that_reports_no_tokens_is_held_to_the_budget(command, model_server):
    model_server.say(completion(YES, usage=None))
    command("--method io --model m --max-cost 0.001 --price 1000/1000")
    assert len(model_server.requests) == 1


def test_other_settings_or_questions_are_refused(command, file, out, monkeypatch):
    command("--method io --model m")
    before = {path.name: path.read_bytes() for path in out.iterdir()}
    for options, words in [
        ("--method cot --model m", "method was io and is now cot"),
        ("--method io --model m,n", "model was m and is now m,n"),
        ("--method io --model m --limit 2", "limit was not set and is now 2"),
    ]:
        with pytest.raises(InvalidInput, match=words):
            command(options)
    with monkeypatch.context() as patch, pytest.raises(InvalidInput, match="temperature was not set"):
        patch.setenv("WHYSO_TEMPERATURE", "0")
        command("--method io --model m")
    clean = file.read_text()
    file.write_text(clean.replace(",no", ",yes"))
    with pytest.raises(InvalidInput, match="the questions have changed"):
        command("--method io --model m")
    assert before == {path.name: path.read_bytes() for path in out.iterdir()}
    file.write_text("\ufeff" + clean.replace(",", ";").replace("yes", "TRUE"))
    assert command("--method io --model m").exit_code == 0


def test_a_folder_in_use_or_from_before_continuing_is_left_alone(command, file, out):
    plan = prepare(read_questions(file), Settings("io", model="m")).plan
    with opened(out, plan), pytest.raises(InvalidInput, match="Another whyso is running"):
        command("--method io --model m")
    shutil.copytree(ROOT / "tests/formats/evaluation-1", out)
    with pytest.raises(InvalidInput, match="already holds results"):
        command("--method io --model m")
    assert sorted(path.name for path in out.iterdir()) == ["results.jsonl", "summary.json"]


def test_with_no_out_an_unfinished_run_is_continued_and_a_finished_one_is_not(command, model_server, tmp_path):
    for options, folders, calls in [("--max-calls 2", 1, 2), ("", 1, 6), ("", 2, 12)]:
        command(f"--method io --model m {options}", out="")
        assert (len(list((tmp_path / "runs").iterdir())), len(model_server.requests)) == (folders, calls)


def test_with_no_out_a_cost_or_a_report_is_added_without_paying_again(command, model_server, tmp_path, monkeypatch):
    command("--method io --model m --max-calls 2", out="")
    with monkeypatch.context() as patched:
        patched.setattr("whyso.evaluation.runner.write_report", Mock(side_effect=KeyboardInterrupt))
        command("--method io --model m", out="")
    command("--method io --model m", out="")
    [folder] = (tmp_path / "runs").iterdir()
    assert "not finished" not in (folder / "report.md").read_text()
    command("--method io --model m --price 1/2", out="")
    assert (len(model_server.requests), summary(folder)["cost"]) == (6, pytest.approx(0.00072))


def test_prices_are_kept_until_they_are_replaced(command, model_server, out):
    options = "--method io --model a,b"
    command(f"{options} --price a=1000/1000 --price b=1000/1000 --max-calls 2")
    model_server.say(error(401))
    with pytest.raises(whyso.ModelFailed):
        command(options)
    assert not (out / "summary.json").exists()
    model_server.say(obliging)
    assert json.loads(command(f"{options} --dry-run --json").stdout)["cost"] > 0
    command(f"{options} --max-cost 0.4")
    assert (len(results(out)), summary(out)["cost"]) == (4, pytest.approx(0.44))
    command(f"{options} --price b=2000/2000")
    assert [cell["cost"] for cell in summary(out)["cells"]] == pytest.approx([0.66, 1.32])


def test_a_folder_with_prices_only_in_its_summary_keeps_them(command, out):
    command("--method io --model m --price 1/2 --max-calls 2")
    plan = json.loads((out / "run.json").read_text())
    del plan["prices"]
    (out / "run.json").write_text(json.dumps(plan))
    assert command("--method io --model m").exit_code == 0
    assert summary(out)["cost"] == pytest.approx(0.00072)


def test_a_provider_that_outlasts_the_questions_time_has_failed(command, model_server, out, monkeypatch):
    monkeypatch.setenv("WHYSO_QUESTION_SECONDS", "0.2")
    model_server.say(HANG)
    assert command("--method io --model m --limit 1").exit_code == 1
    [result] = results(out)
    assert result["outcome"] == "failed"
    assert "WHYSO_QUESTION_SECONDS" in result["error"]


def test_a_refused_folder_is_not_said_to_be_continued(command, file, out, capsys):
    command("--method io --model m --limit 1")
    assert "continuing the run" in command("--method io --model m --limit 1").stderr
    with pytest.raises(InvalidInput, match="method was io"):
        RunOptions(out=out, method=["cot"], model=["m"], limit=1).run(read_questions(file))
    assert "continuing" not in capsys.readouterr().err


def test_a_dry_run_leaves_out_the_calls_of_a_question_that_was_cut_short(command):
    options = "--method causal-tot --model m --limit 2"
    command(f"{options} --max-calls 13")
    assert json.loads(command(f"{options} --dry-run --json").stdout)["model_calls"] == 7


def test_a_dry_run_foresees_the_calls_and_makes_none(command, model_server, out):
    options = "--method io,self-consistency,causal-tot --samples 3 --model m --limit 2 --price 1/2"
    estimate = json.loads(command(f"{options} --dry-run --json").stdout)
    assert (model_server.requests, out.exists()) == ([], False)
    assert estimate["cost"] == pytest.approx((estimate["input_tokens"] + 2 * estimate["output_tokens"]) / 1e6)
    command(options)
    assert [cell["model_calls"] for cell in estimate["cells"]] == [2, 6, 20]
    assert [cell["usage"]["model_calls"] for cell in summary(out)["cells"]] == [2, 6, 20]
    assert estimate["cells"][0]["input_tokens"] == pytest.approx(2 * len(model_server.requests[0].prompt) / 4, abs=3)
    assert ["All", "0", "0", "0", "0", "0.00"] in [
        line.split() for line in command(f"{options} --dry-run").stdout.splitlines()
    ]


def test_a_dry_run_needs_no_docker(command):
    estimate = json.loads(command("--method causal-pot,formalize --samples 3 --model m --dry-run --json").stdout)
    assert ([cell["model_calls"] for cell in estimate["cells"]], estimate["cost"]) == ([12, 18], None)


def test_a_dry_run_learns_from_the_results_so_far(command, file):
    file.write_text("question\n" + "Does it move?\n" * 15)
    command("--method cot --model m --max-calls 10")
    [cell] = json.loads(command("--method cot --model m --dry-run --json").stdout)["cells"]
    assert (cell["basis"], cell["questions"], cell["input_tokens"], cell["output_tokens"]) == ("results", 5, 500, 50)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--method io,oi", "no method 'oi'"),
        ("--model m,n --price 1/2", "is not MODEL=IN/OUT"),
        ("--model m --price m=1,5/2", "is not MODEL=IN/OUT"),
        ("--model m --price m=-1/2", "zero or above"),
        ("--model m --price n=1/2", "not a model of this run"),
        ("--model m --max-cost 5", "needs each model's price"),
        ("--model m --max-cost nan --price 1/2", "above zero"),
        ("--seed 3", "--limit or --preset"),
    ],
)
def test_wrong_options(command, out, options, words):
    with pytest.raises(InvalidInput, match=words):
        command(options)
    assert not out.exists()
