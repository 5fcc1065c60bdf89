"""The command, run in a process of its own."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from running import PROBLEM, QUESTION, WHYSO, run, without_weights

from whyso.cli.answer_view import show_answer
from whyso.problem import limits
from whyso.problem.answer import Answer, Step
from whyso.problem.problem import Problem


def solve(problem, *options):
    return run("solve", "-", *options, stdin=json.dumps(problem).encode())


def test_version():
    status, out, _ = run("--version")
    assert status == 0
    assert out.startswith("whyso 0.")


def test_help_loads_nothing_heavy():
    script = (
        "import sys, whyso.cli\nsys.argv[1:] = ['--help']\n"
        "try: whyso.cli.main()\nfinally: print(*sys.modules, sep='\\n')"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "pydantic", "langgraph", "fastapi", "rich.console"}.isdisjoint(loaded.splitlines())


def test_counts_that_are_too_few_show_their_value_and_interval_under_no_verdict():
    status, out, _ = solve({"facts": ["P(X) = 0 of 10"], "query": "P(X) < 1/10"})
    assert status == 0
    assert out.splitlines()[:4] == ["Undetermined", "Query:  P(X) < 1/10", "Value:  0", "95% interval: 0 to 0.308497"]


def test_solve_prints_the_verdict_the_graph_and_the_steps():
    status, out, err = run("solve", PROBLEM)
    assert (status, err) == (0, "")
    assert out.startswith("Yes\n")
    for part in ("Value:  0.11\n", "Graph", "desk -> fixed", "Steps"):
        assert part in out


def test_json_is_the_answer_and_nothing_else():
    status, out, _ = run("solve", "-", "--json", stdin=b"\xef\xbb\xbf" + PROBLEM.read_bytes().replace(b"\n", b"\r\n"))
    assert status == 0
    assert Answer.model_validate_json(out).value == pytest.approx(0.11)


def test_ask_takes_an_argument_or_standard_input():
    for status, out, _ in (run("ask", QUESTION, "--json"), run("ask", "-", "--json", stdin=QUESTION.encode())):
        answer = json.loads(out)
        assert (status, answer["answer"], answer["value"]) == (0, "yes", pytest.approx(0.125))


def test_undetermined_is_an_answer():
    status, out, _ = solve({"graph": ["X -> Y"], "query": "ATE(X -> Y)"})
    assert status == 0
    assert out.startswith("Undetermined\n")
    assert "Bounds: -1 to 1" in out
    assert "Missing" in out


def test_inconsistent_and_unreadable_exit_with_1():
    status, out, _ = solve(
        {"graph": ["X -> Y"], "facts": ["P(X=1) = 0.2", "P(X=1) = 0.7"], "query": "P(X=1)"}, "--json"
    )
    assert (status, json.loads(out)["status"]) == (1, "inconsistent")
    status, out, _ = run("ask", "What is the capital of Peru?", "--json")
    assert (status, json.loads(out)["status"]) == (1, "unreadable")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(b"", "is empty", id="empty"),
        pytest.param(b'{\n"query": }', "line 2, column 10", id="malformed"),
        pytest.param(b"[1]", "not a valid problem", id="list"),
        pytest.param(b'{"query": "P(X=1)", "fact": []}', "fact", id="unknown key"),
        pytest.param('{"query": "P(X=1)"}'.encode("utf-16"), "not UTF-8", id="utf-16"),
        pytest.param(b'{"facts": [], "facts": [], "query": "P(X=1)"}', '"facts" appears more than once', id="twice"),
        pytest.param(b"[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (limits.PROBLEM_BYTES + 1), "larger than the limit", id="large"),
        pytest.param(b'{"query": NaN}', "NaN is not valid JSON", id="nan"),
        pytest.param(b'{"query": ' + b"9" * 5000 + b"}", "too many digits", id="digits"),
        pytest.param(b'{"query": "\\ud800"}', "surrogate", id="surrogate"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, content, message):
    (tmp_path / "problem.json").write_bytes(content)
    status, out, err = run("solve", tmp_path / "problem.json", "--json")
    assert (status, out) == (2, "")
    assert message in err
    assert err.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "no-such-file.json"], "Cannot read no-such-file.json"),
        (["solve", "."], "Cannot read ."),
        (["ask", " "], "empty"),
        (["ask", "x" * (limits.QUESTION_CHARACTERS + 1)], "limit"),
        (["ask", b"caf\xe9?"], "encoding"),
        (["ask", "Why?", "--method", "guess"], "builtin"),
        (["eval", "questions", "no-such-file.csv"], "Cannot read"),
        (["eval", "cladder", "--limit", "0"], "--limit"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, message):
    status, out, err = run(*arguments, env={"PYTHONUTF8": "1"})
    assert (status, out) == (2, "")
    assert message in err


def test_a_caret_stays_under_its_column():
    status, _, err = solve({"graph": ["X -> Y"], "query": "P(Y[X=0]=1 ? X=1)"})
    lines = err.splitlines()
    [caret] = [number for number, line in enumerate(lines) if line.strip() == "^"]
    assert status == 2
    assert lines[caret - 1][lines[caret].index("^")] == "?"


def test_missing_weights_are_a_failure_with_advice(tmp_path):
    status, out, err = run("ask", QUESTION, env=without_weights(tmp_path))
    assert (status, out) == (1, "")
    assert "download" in err.lower()


def test_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run("serve", "--port", str(taken.getsockname()[1]))
    assert status == 1
    assert "Choose another --port" in err


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_is_quiet(options):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*WHYSO, "solve", PROBLEM, *options], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_ctrl_c(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    command = [*WHYSO, "solve", tmp_path / "pipe"]
    # A shell leaves SIGINT ignored in the jobs that it starts in the background.
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    with (tmp_path / "pipe").open("w"):  # Returns once the command is reading.
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"Interrupted.\n", 130)


def test_an_ascii_terminal_still_gets_the_answer():
    status, out, _ = run("solve", PROBLEM, env={"PYTHONIOENCODING": "ascii"})
    assert (status, out[:3]) == (0, "Yes")


def test_users_text_stays_text(capsys):
    odd = "Y[X=0] [/b] [red] :smile: \x1b[2J\x07\x9b"
    step = Step(step="read", summary=odd, text=odd, details=[odd])
    show_answer(
        Answer(
            method="builtin",
            status="solved",
            explanation=odd,
            assumptions=[odd],
            missing=[odd],
            problem=Problem(graph=[odd], query=odd),
            trace=[step],
        )
    )
    out = capsys.readouterr().out
    assert out.count("Y[X=0] [/b] [red] :smile: \ufffd[2J\ufffd\ufffd") == 8
    assert "\x1b" not in out


def test_what_weakens_an_answer_is_at_the_top(capsys):
    show_answer(
        Answer(
            method="builtin",
            status="solved",
            answer="no",
            bounds=[None, -0.01],
            sharp=False,
            strict_bounds=[-1, 0.5],
            assumptions=["Nothing hidden."],
            fragile=True,
            explanation="Because.",
        )
    )
    assert capsys.readouterr().out.splitlines()[:4] == [
        "No (with 1 assumption)",
        "Bounds: -infinity to -0.01 (not proved tight)",
        "With nothing assumed: -1 to 0.5",
        "Fragile: rounding in the stated numbers could change this answer.",
    ]
