"""The Python client, against a running server, and against a mock for what a server never sends."""

import asyncio
import inspect
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from model_server import DROP, HANG, PATIENCE, YES, ModelServer, Response, error
from running import PROBLEM, QUESTION, ROOT, serving

import whyso
from whyso.client import asynchronous

KEY = "a-test-key"
SOUND = json.loads(PROBLEM.read_text())
ANSWER = {"method": "io", "status": "unverified", "explanation": ""}
BUSY = Response(429, {"error": {"code": "too_many_requests", "message": "Busy."}}, {"Retry-After": "0"})
live = pytest.mark.agents


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def url(model, tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    settings = {"OPENAI_BASE_URL": model.url, "WHYSO_HOME": home, "WHYSO_API_KEY": KEY, "WHYSO_MODELS": "other"}
    with serving(settings, "--model", "mock") as address:
        yield address


@pytest.fixture
def client(url, model):
    model.say(YES)
    with whyso.Client(url, api_key=KEY) as opened:
        yield opened


@pytest.fixture
def mock_client(model_server):
    with whyso.Client(model_server.url) as opened:
        yield opened


def code_of(call, *arguments, **options):
    with pytest.raises(whyso.ServiceError) as caught:
        call(*arguments, **options)
    return caught.value.code


def events(text):
    return Response(200, text.encode(), {"Content-Type": "text/event-stream"})


@live
def test_ask_and_solve_give_what_they_give_in_process(client):
    apart = {"id", "usage"}
    asked = client.ask(QUESTION, method="builtin", strict=True)
    assert asked.model_dump(exclude=apart) == whyso.ask(QUESTION, method="builtin").model_dump(exclude=apart)
    assert client.solve(SOUND).model_dump(exclude=apart) == whyso.solve(SOUND).model_dump(exclude=apart)
    assert client.solve(asked.problem).value == asked.value
    assert client.get(asked.id) == asked


@live
def test_stories_are_explained_and_rewritten(client, model):
    model.say("He ran.")
    assert client.explain("Al was late.", "He caught it.", prompt="c", model="other").text == "He ran."
    assert "int main" in model.requests[-1].prompt and model.requests[-1].body["model"] == "other"
    rewritten = client.rewrite("Al had a train.", "He was early.", "He strolled.", "He was late.")
    assert rewritten.trace[-1].details == ["He [-strolled.-] {+ran.+}"]
    assert next(client.runs()).kind == "rewrite"


@live
def test_options_reach_the_model(client, model):
    answer = client.ask(QUESTION, method="self-consistency", model="other", samples=2)
    assert (answer.usage.model_calls, model.requests[-1].body["model"]) == (2, "other")


@live
def test_the_async_client(url):
    async def use():
        async with whyso.AsyncClient(url, api_key=KEY) as client:
            asked, solved = await asyncio.gather(client.ask(QUESTION), client.solve(SOUND))
            streamed = [item async for item in client.stream(QUESTION)][-1]
            waited = await client.wait((await client.start(QUESTION)).id)
            assert [answer.value for answer in (asked, solved, streamed, waited)] == [0.125, 0.11, 0.125, 0.125]
            assert {asked.id, solved.id, streamed.id, waited.id} <= {run.id async for run in client.runs()}

    asyncio.run(use())


@live
def test_the_blocking_client_works_in_threads_and_inside_a_loop(client):
    async def in_a_notebook():
        return client.solve(SOUND)

    with ThreadPoolExecutor(4) as pool:
        answers = [*pool.map(client.solve, [SOUND] * 8), asyncio.run(in_a_notebook())]
    assert len({answer.id for answer in answers}) == 9


@live
def test_a_stream_gives_steps_and_then_the_stored_answer(client):
    *steps, answer = client.stream(QUESTION, method="io")
    assert steps and all(isinstance(step, whyso.Step) for step in steps)
    assert client.get(answer.id) == answer


@live
def test_closing_a_stream_stops_the_model(client, model):
    model.say(HANG)
    stream = client.stream("Hmm, so what gives?")
    assert next(stream).step == "route"
    assert model.hanging.acquire(timeout=PATIENCE)
    stream.close()
    assert model.abandoned.acquire(timeout=PATIENCE)


@live
def test_a_background_run_can_be_watched_and_cancelled(client, model):
    model.say(HANG)
    run = client.start(QUESTION, method="io")
    assert model.hanging.acquire(timeout=PATIENCE)
    assert code_of(client.wait, run.id, timeout=0.1) == "timeout"
    assert client.get(run.id).state == "running"
    assert client.cancel(run.id).state == "cancelled"
    assert model.abandoned.acquire(timeout=PATIENCE)
    assert code_of(client.wait, run.id) == "cancelled"


@live
def test_runs_are_listed_across_pages_and_deleted(client, monkeypatch):
    monkeypatch.setattr(asynchronous, "_PAGE", 2)
    made = [client.solve(SOUND).id for _ in range(5)]
    client.delete(deleted := made.pop(2))
    assert [run.id for run in client.runs()][:4] == made[::-1]
    assert code_of(client.get, deleted) == "not_found"


@live
@pytest.mark.parametrize("way", ["ask", "stream", "background"])
def test_errors_are_those_of_ask_in_process(client, model, way):
    ask = {
        "ask": client.ask,
        "stream": lambda *given, **options: list(client.stream(*given, **options)),
        "background": lambda *given, **options: client.wait(client.start(*given, **options).id),
    }[way]
    for question, options in [(" ", {}), ("\ud800", {}), (QUESTION, {"model": "unlisted"}), (QUESTION, {"stirct": 1})]:
        with pytest.raises(whyso.InvalidInput):
            ask(question, **options)
    with pytest.raises(whyso.LimitExceeded):
        ask("a" * 20_001)
    model.say(error(400))
    with pytest.raises(whyso.ModelFailed):
        ask(QUESTION, method="io")


@live
def test_the_key_comes_from_the_caller_or_the_environment(url, monkeypatch):
    assert code_of(whyso.Client(url).solve, SOUND) == "unauthorized"
    monkeypatch.setenv("WHYSO_API_KEY", KEY)
    assert whyso.Client(url).solve(SOUND).answer == "yes"
    assert code_of(whyso.Client(url, api_key="").solve, SOUND) == "unauthorized"


@live
def test_the_blocking_client_keeps_its_types(tmp_path):
    (script := tmp_path / "use.py").write_text("""
from typing import assert_type
import whyso
with whyso.Client() as client:
    assert_type(client.ask("?", method="cot"), whyso.Answer)
    assert_type(next(client.stream("?")), whyso.Step | whyso.Answer)
    assert_type(next(client.runs()), whyso.Run)
    assert_type(client.wait(run_id=client.start("?").id, timeout=1), whyso.Answer)
    client.ask("?", method="guess")  # type: ignore[arg-type]
    client.stream("?", stirct=True)  # type: ignore[call-arg]
""")
    done = subprocess.run([sys.executable, "-m", "mypy", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_two_clients_have_the_same_methods():
    def methods(kind):
        public = (name for name in vars(kind) if not name.startswith("_"))
        return {name.replace("aclose", "close"): inspect.signature(getattr(kind, name)).parameters for name in public}

    assert methods(whyso.Client) == methods(whyso.AsyncClient)


def test_a_path_in_the_url_is_kept(mock_client, model_server):
    model_server.say(Response(200, ANSWER | {"added_later": 1}))
    assert mock_client.ask("Why?").status == "unverified"
    [request] = model_server.requests
    assert model_server.url.endswith(request.path.removesuffix("/v1/ask")) and request.path.count("/") == 4
    assert "authorization" not in request.headers


@pytest.mark.parametrize(
    ("response", "code"),
    [
        (Response(502, b"<h1>Bad gateway</h1>"), "bad_response"),
        (Response(200, b"<h1>Sign in</h1>"), "bad_response"),
        (Response(200, {"status": "ok"}), "bad_response"),
        (Response(307, b"", {"Location": "/elsewhere"}), "bad_response"),
        (DROP, "unreachable"),
        (BUSY, "too_many_requests"),
    ],
)
def test_anything_else_is_a_service_error_and_is_not_retried(mock_client, model_server, response, code):
    model_server.say(response)
    assert code_of(mock_client.ask, "Why?") == code_of(list, mock_client.stream("Why?")) == code
    assert len(model_server.requests) == 2


@pytest.mark.parametrize(("code", "raised"), [("not_set_up", whyso.NotSetUp), ("sandbox_failed", whyso.SandboxFailed)])
def test_a_503_is_the_error_that_ask_would_raise(mock_client, model_server, code, raised):
    model_server.say(Response(503, {"error": {"code": code, "message": "It is away."}}))
    with pytest.raises(raised, match="It is away"):
        mock_client.ask("Why?")


def test_a_stream_that_ends_early_is_an_error(mock_client, model_server):
    model_server.say(events('event: step\ndata: {"step": "read", "summary": ""}\n\n'))
    stream = mock_client.stream("Why?")
    assert next(stream).step == "read" and code_of(next, stream) == "unreachable"


def test_a_stream_carries_a_large_answer_with_any_characters(mock_client, model_server):
    answer = ANSWER | {"explanation": "a\u2028b\x85" * 500_000}
    data = json.dumps(answer, ensure_ascii=False)
    model_server.say(events(f": ping\n\nevent: added_later\ndata: 1\n\nevent: answer\ndata: {data}\n\n"))
    assert [item.explanation for item in mock_client.stream("Why?")] == [answer["explanation"]]


def test_waiting_outlasts_a_busy_server_but_not_a_failed_run(mock_client, model_server):
    model_server.say(BUSY, BUSY, Response(200, ANSWER), Response(500, {"error": {"code": "bug", "message": ""}}))
    assert mock_client.wait("abc").status == "unverified"
    assert code_of(mock_client.wait, "abc") == "bug"


def test_a_silent_server_times_out(model_server):
    model_server.say(HANG)
    assert code_of(whyso.Client(model_server.url, timeout=0.2).ask, "Why?") == "timeout"


def test_a_port_with_no_server_is_unreachable():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert code_of(whyso.Client(f"http://127.0.0.1:{unused.getsockname()[1]}").solve, SOUND) == "unreachable"


@pytest.mark.parametrize("url", ["localhost:8000", "", "ftp://localhost", "http://localhost:x", "http://localhost?a"])
def test_a_bad_url_is_refused(url):
    with pytest.raises(whyso.InvalidInput, match="should be like"):
        whyso.Client(url)


def test_a_key_or_id_stays_text(mock_client, model_server):
    with pytest.raises(whyso.InvalidInput):
        whyso.Client(model_server.url, api_key="one\nAnother: header")
    for run_id in ["", "..", "a/b", "a?b", None]:
        with pytest.raises(whyso.InvalidInput):
            mock_client.delete(run_id)
    assert not model_server.requests
