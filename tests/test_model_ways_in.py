"""A model through the command line, HTTP and the evaluator."""

import json
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from fastapi.testclient import TestClient
from model_server import HANG, PATIENCE, YES, error, obliging
from running import PROBLEM, QUESTION, WHYSO, run, serving, without_weights
from scripted import Scripted

import whyso
from whyso.cli.answer_view import show_answer
from whyso.evaluation import consulting
from whyso.evaluation.questions import read_questions
from whyso.evaluation.runner import evaluate
from whyso.evaluation.settings import Settings
from whyso.server.app import create_app

KEY = "k3y-0123456789abcdefXYZ"


def test_the_command_takes_a_method_a_model_and_samples(model_server):
    options = ["--method", "self-consistency", "--model", "small", "--samples", "3", "--json"]
    status, out, err = run("ask", QUESTION, *options, env={"WHYSO_MODEL": "other"})
    assert (status, json.loads(out)["answer"], err) == (0, "yes", "")
    assert [request.body["model"] for request in model_server.requests] == ["small"] * 3


@pytest.mark.parametrize(
    ("command", "env", "expected", "words"),
    [
        (["ask", "Why?", "--method", "cot"], {}, 1, "WHYSO_MODEL"),
        (["ask", "Why?", "--method", "cot", "--model", "small"], {}, 1, "answered 401"),
        (["ask", "Why?", "--method", "cot", "--model", "small"], {"WHYSO_WIDTHS": "3"}, 2, "WHYSO_WIDTHS"),
        (["serve", "--port", "0", "--method", "cot"], {}, 1, "WHYSO_MODEL"),
        (["serve", "--port", "0", "--model", "small"], {"WHYSO_RETRIES": "many"}, 2, "WHYSO_RETRIES"),
    ],
)
def test_what_stops_a_command_is_one_line(model_server, command, env, expected, words):
    model_server.say(error(401))
    status, out, err = run(*command, env=env)
    assert (status, out, err.count("\n")) == (expected, "", 1)
    assert words in err


def test_an_unread_question_points_to_a_model_only_where_none_is_set(model_server):
    question = "Did advertising work, would you say?"
    assert "WHYSO_MODEL" in run("ask", question)[1]
    assert "WHYSO_MODEL" not in run("ask", question, "--model", "small")[1]


def test_ctrl_c_while_waiting_for_the_model(model_server):
    model_server.say(HANG)
    command = [*WHYSO, "ask", QUESTION, "--method", "io", "--model", "small"]
    # A shell that starts the tests in the background has them ignore the signal.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, handler)
        assert model_server.hanging.acquire(timeout=PATIENCE)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=PATIENCE)[1].strip(), process.returncode) == ("Interrupted.", 130)


@pytest.mark.parametrize("method", ["cot", "self-consistency", "causal-tot", "formalize"])
@pytest.mark.parametrize("ending", ["", "\nAnswer: yes"])
def test_long_replies_do_not_flood_the_terminal(capsys, method, ending):
    ramble = "[red]On and on \x1b[2J" * 30 + "\n"
    model = Scripted(lambda _: ramble * 50 + ending)
    answer = whyso.ask(QUESTION, method=method, model=model, samples=45 if method == "self-consistency" else None)
    show_answer(answer)
    out = capsys.readouterr().out
    assert len(out) < 20_000
    assert out.count("\n") < 130
    assert "\x1b" not in out
    assert out.endswith("--json prints every prompt and reply.\n")


def test_a_single_reply_is_shown_without_its_thinking(capsys):
    show_answer(whyso.ask(QUESTION, method="cot", model=Scripted([f"<think>Hmm.</think>{YES}"])))
    out = capsys.readouterr().out
    assert out.startswith("Yes (unverified)\n")
    assert "The effect is positive." in out
    assert "Hmm." not in out


def post(app, **body):
    response = TestClient(app).post("/v1/ask", json={"question": QUESTION, **body})
    return response.status_code, response.json()


def test_a_request_chooses_the_method_or_gets_the_servers(model_server):
    model_server.say(obliging)
    app = create_app("causal-tot", "small")
    bodies = [{}, {"method": "builtin"}, {"method": "auto"}, {"method": "self-consistency", "samples": 3}]
    answers = [post(app, **body)[1] for body in bodies]
    assert [(answer["method"], answer["usage"]["model_calls"]) for answer in answers] == [
        ("causal-tot", 10),
        ("builtin", 0),
        ("builtin", 0),
        ("self-consistency", 3),
    ]


def test_no_model_is_a_503_and_a_failed_one_a_502(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model_server.say(error(401, f"{KEY} is wrong"))
    responses = [post(create_app(model=model), method="cot") for model in (None, "small")]
    assert [(status, body["error"]["code"]) for status, body in responses] == [
        (503, "not_set_up"),
        (502, "model_failed"),
    ]
    assert responses[1][1]["error"]["message"] == "The language model answered 401."


@pytest.mark.parametrize("field", ["model", "base_url", "api_key", "samples"])
def test_a_request_cannot_name_a_model_or_an_address(model_server, field):
    status, _ = post(create_app(model="small"), method="io", **{field: model_server.url})
    assert (status, model_server.requests) == (422, [])


def test_past_the_waiting_limit_is_a_429_and_solve_still_works(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_CONCURRENT_REQUESTS", "2")
    arrived, finish = threading.Event(), threading.Event()
    model_server.say(lambda _: arrived.set() or (finish.wait(PATIENCE) and YES))
    app = create_app("io", "small")
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(post, app)
        assert arrived.wait(PATIENCE)
        second, solved = post(app), TestClient(app).post("/v1/solve", content=PROBLEM.read_bytes())
        finish.set()
    assert (first.result()[0], second[0], solved.status_code, post(app)[0]) == (200, 429, 200, 200)


def test_a_client_that_leaves_stops_its_calls(model_server):
    model_server.say(HANG)
    with serving(None, "--method", "io", "--model", "small") as url:
        connection = HTTPConnection(url.removeprefix("http://"), timeout=PATIENCE)
        connection.request("POST", "/v1/ask", json.dumps({"question": QUESTION}))
        assert model_server.hanging.acquire(timeout=PATIENCE)
        connection.close()
        assert model_server.abandoned.acquire(timeout=PATIENCE)


def questions(folder, count, **labels):
    rows = ({"question": f"Does lever {number} move the cart?", **labels} for number in range(count))
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "questions.jsonl"


def results(folder):
    return [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]


def test_a_failed_call_is_a_failed_row_and_the_summary_has_the_cost(model_server, tmp_path):
    model_server.say(YES, "Lorem ipsum.", error(400, f"{KEY} may not ask that"), "Answer: no", "Lorem ipsum.")
    env = {"WHYSO_MODEL": "small", "OPENAI_API_KEY": KEY, **without_weights(tmp_path)}
    file, out = questions(tmp_path, 4, answer="yes"), tmp_path / "out"
    status, table, err = run("eval", "questions", file, "--method", "io", "--out", out, env=env)
    summary = json.loads((out / "summary.json").read_text())
    assert status == 1
    assert [row["outcome"] for row in results(out)] == ["right", "failed", "wrong", "declined"]
    assert summary["metrics"] == {"accuracy": 25, "wrong": 25, "declined": 25, "failed": 25}
    assert (summary["model"], summary["usage"]["model_calls"], summary["usage"]["input_tokens"]) == ("small", 5, 500)
    assert summary["model_settings"]["widths"] == [3, 3, 3, 1, 3, 1]
    assert "line 2: The model small" in err
    assert "Calls to small: 5" in table
    assert KEY not in "".join([err, table, *(file.read_text() for file in out.iterdir())])


def scored(folder, count, concurrency=1, **labels):
    settings = Settings("io", concurrency=concurrency, model="small")
    return evaluate(read_questions(questions(folder, count, **labels)), settings, folder / "out")


def test_a_question_with_no_label_can_fail(model_server, tmp_path):
    model_server.say(error(400), YES)
    counts = scored(tmp_path, 2).counts
    assert (counts.failed, counts.unlabelled, counts.accuracy) == (1, 1, None)


def test_a_wrong_key_stops_the_run_and_leaves_the_folder_free(model_server, tmp_path):
    model_server.say(error(401))
    with pytest.raises(whyso.ModelFailed, match="The run was stopped"):
        scored(tmp_path, 100, concurrency=4)
    assert len(model_server.requests) <= 4
    assert not (tmp_path / "out").exists()
    model_server.say(YES)
    assert scored(tmp_path, 2, answer="yes").counts.right == 2


def test_a_server_that_goes_down_stops_the_run_and_the_results_so_far_stay(model_server, tmp_path, monkeypatch):
    monkeypatch.setattr(consulting, "MOST_FAILURES_IN_A_ROW", 2)
    model_server.say(error(400), YES, error(400))
    with pytest.raises(whyso.ModelFailed, match="2 failures of the model in a row"):
        scored(tmp_path, 100, answer="yes")
    assert [row["outcome"] for row in results(tmp_path / "out")] == ["failed", "right", "failed", "failed"]


def test_questions_are_asked_together_and_stored_in_order(model_server, tmp_path):
    together = threading.Barrier(4, timeout=PATIENCE)

    def the_levers_number(request):
        together.wait()
        return f"Answer: {'yes' if 'lever 5 ' in request.prompt else 'no'}"

    model_server.say(the_levers_number)
    scored(tmp_path, 40, concurrency=4, answer="yes")
    assert [row["outcome"] == "right" for row in results(tmp_path / "out")] == [number == 5 for number in range(40)]
