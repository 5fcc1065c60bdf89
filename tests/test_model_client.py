"""Calls to an OpenAI-compatible server: what is sent, and what each kind of fault leads to."""

import asyncio
import base64
import logging
import socket
import time
import traceback
from email.utils import formatdate

import pytest
from model_server import DROP, HANG, PATIENCE, Response, completion, error

from whyso import InvalidInput, ModelFailed, NotSetUp
from whyso.llm import calling
from whyso.llm.chat import Chat, Message, Reply
from whyso.llm.endpoint import Endpoint
from whyso.llm.settings import OPENAI_URL
from whyso.problem.errors import ModelUnusable

KEY = "k3y-0123456789abcdefXYZ"
LIMITS = {"max_tokens", "max_completion_tokens"}


def reply(model="small", temperature=0.7) -> Reply:
    return asyncio.run(Chat(model).reply([Message("user", "Why?")], temperature=temperature))


def failure(**arguments) -> ModelFailed:
    with pytest.raises(ModelFailed) as caught:
        reply(**arguments)
    return caught.value


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between tries, which take no time."""
    taken, sleep = [], asyncio.sleep

    async def note(seconds):
        taken.extend([seconds] if seconds else [])
        await sleep(0)

    monkeypatch.setattr(calling.asyncio, "sleep", note)
    return taken


def test_a_local_server_needs_no_key_and_gets_the_limit_under_both_names(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_REPLY_TOKENS", "50")
    model_server.say("<think>Hm.</think>Because.")
    assert reply() == Reply("<think>Hm.</think>Because.", cut_off=False)
    assert model_server.requests[0].body == {
        "model": "small",
        "messages": [{"role": "user", "content": "Why?"}],
        "temperature": 0.7,
        "max_tokens": 50,
        "max_completion_tokens": 50,
        "stream": False,
    }


def test_a_users_temperature_overrides_the_methods(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_TEMPERATURE", "0")
    reply()
    assert model_server.requests[0].body["temperature"] == 0


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
@pytest.mark.parametrize("name", ["small", "codex-7b-instruct"])
def test_every_name_goes_to_chat_completions(model_server, monkeypatch, name, ending):
    monkeypatch.setenv("OPENAI_BASE_URL", model_server.url + ending)
    reply(name)
    assert model_server.url.endswith(model_server.requests[0].path.removesuffix("/chat/completions"))


def test_openai_itself_is_set_up_differently():
    # Only looked at: nothing is sent.
    endpoint = Endpoint("gpt-5-codex", OPENAI_URL, KEY)
    assert endpoint.client.use_responses_api is True
    assert "max_tokens" not in endpoint.parameters(1, 100)
    with pytest.raises(NotSetUp, match="OPENAI_API_KEY"):
        Endpoint("gpt-5", OPENAI_URL, "").check()


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (completion("Beca", "length"), Reply("Beca", True)),
        (completion(None, "length"), Reply("", True)),
        (completion("", "content_filter"), Reply("", False)),
        (completion("a\ud800b"), Reply("a\ufffdb", False)),
        (completion("Yes", usage=None), Reply("Yes", False)),
        (completion("x" * 300_000), Reply("x" * 200_000, True)),
        (Response(200, {"choices": [{"message": {"role": "assistant", "refusal": "No."}}]}), Reply("No.", False)),
    ],
    ids=range(7),
)
def test_odd_replies(model_server, response, expected):
    model_server.say(response)
    assert reply() == expected


@pytest.mark.parametrize(
    "fault",
    [
        *(error(status) for status in (408, 429, 500, 502, 503, 529)),
        Response(502, b"<html>Bad gateway</html>"),
        DROP,
        completion("", choices=[]),
        completion("", choices=None),
        completion("Half a", "error"),
        Response(200, {}),
        Response(200, {"error": {"message": "Upstream is busy", "code": 503}}),
        Response(200, {"error": {"message": "Busy", "type": "server_error"}}),
    ],
)
def test_a_passing_fault_is_tried_again_in_one_layer(model_server, fault):
    model_server.say(fault, "Because.", fault)
    assert reply().text == "Because."
    assert "It was tried 4 times." in str(failure())
    assert len(model_server.requests) == 2 + 4


@pytest.mark.parametrize(
    ("fault", "words", "lasting"),
    [
        (error(400, "The prompt is too long"), "answered 400: The prompt is too long.", False),
        (error(401, "Wrong key"), "OPENAI_API_KEY", True),
        (error(402, "Out of credit"), "Out of credit", True),
        (error(403, "Not in your region"), "403", True),
        (error(403, "Your input was flagged"), "flagged", False),
        (error(404, "No such model"), "Check the model's name", True),
        (error(429, "Check your plan", code="insufficient_quota"), "Check your plan", True),
        (error(429, "Slow down", {"Retry-After": "86400"}), "a wait of 86,400 seconds", False),
        (Response(422, {"detail": "Bad role"}), "422: Bad role.", False),
        (Response(200, {"error": {"message": "Wrong key", "code": 401}}), "401: Wrong key.", True),
        (Response(200, {"error": {"message": "No model is loaded"}}), "sent an error: No model is loaded.", False),
        (Response(200, {"error": "Unexpected endpoint"}), "Unexpected endpoint", False),
        (Response(200, b"<html>Sign in</html>"), "no reply: '<html>Sign in", False),
        (error(400, "word " * 5000), "…", False),
    ],
    ids=range(14),
)
def test_any_other_fault_is_reported_at_once(model_server, fault, words, lasting):
    model_server.say(fault)
    failed = failure()
    assert str(failed).startswith(f"The model small at 127.0.0.1:{model_server.server_port} ")
    assert words in str(failed)
    assert len(str(failed)) < 500
    assert (len(model_server.requests), isinstance(failed, ModelUnusable)) == (1, lasting)


def test_pauses_double(model_server, pauses, monkeypatch):
    monkeypatch.setattr(calling, "FIRST_PAUSE_SECONDS", 1)
    model_server.say(error(503))
    failure()
    assert pauses == pytest.approx([1, 2, 4], rel=0.25)


def test_retry_after_is_obeyed_as_seconds_or_a_date(model_server, pauses):
    waits = ["7", formatdate(time.time() + 100, usegmt=True), "soon"]
    model_server.say(*(error(429, headers={"Retry-After": wait}) for wait in waits), "Because.")
    assert reply().text == "Because."
    assert len(pauses) == 2
    assert pauses[0] == 7 < pauses[1] <= 100


def test_no_pause_outlasts_the_questions_time(model_server, pauses, monkeypatch):
    monkeypatch.setenv("WHYSO_QUESTION_SECONDS", "60")
    model_server.say(error(429, headers={"Retry-After": "90"}))
    assert "429" in str(failure())
    assert pauses == []


def test_a_silent_server_is_left_and_not_asked_again(model_server, monkeypatch):
    reply()
    monkeypatch.setenv("WHYSO_CALL_SECONDS", "1")
    model_server.say(HANG)
    assert "WHYSO_CALL_SECONDS" in str(failure())
    assert model_server.abandoned.acquire(timeout=PATIENCE)
    assert len(model_server.requests) == 2


def test_a_server_that_is_not_running(model_server, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        assert "could not be reached" in str(failure())


def refusing(name, complaint):
    return lambda request: error(400, complaint) if name in request.body else "Because."


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("temperature", "Unsupported value: 'temperature' does not support 0.7 with this model."),
        ("max_tokens", "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ("max_completion_tokens", "Unrecognized request argument supplied: max_completion_tokens"),
    ],
)
def test_a_refused_parameter_is_left_out_from_then_on(model_server, name, complaint):
    model_server.say(refusing(name, complaint))
    assert reply().text == reply().text == "Because."
    first, *later = (set(request.body) for request in model_server.requests)
    assert later == [first - {name}] * 2


def test_a_limit_too_large_for_one_prompt_is_kept_for_the_next(model_server):
    too_large = error(400, "max_tokens is too large: 8192. This model supports at most 4096 completion tokens.")
    model_server.say(lambda request: too_large if LIMITS & set(request.body) else "Because.")
    assert reply().text == "Because."
    model_server.say("Because.")
    reply()
    assert set(model_server.requests[-1].body) >= LIMITS


def test_a_complaint_that_only_mentions_a_parameter_teaches_nothing(model_server):
    model_server.say(*[error(400, "Cannot read 'Does temperature cause rain?'")] * 2, "Because.")
    failure()
    reply()
    assert "temperature" in model_server.requests[-1].body


def test_a_temperature_that_the_user_set_is_never_dropped(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_TEMPERATURE", "0")
    model_server.say(refusing("temperature", "'temperature' is not supported"))
    assert "'temperature' is not supported" in str(failure())


@pytest.mark.parametrize("place", ["header", "password", "user", "query", "path"])
def test_a_key_is_sent_and_never_shown(model_server, monkeypatch, caplog, tmp_path, place):
    caplog.set_level(logging.DEBUG)
    url = model_server.url
    name, value = {
        "header": ("OPENAI_API_KEY", f"{KEY}\n"),
        "password": ("OPENAI_BASE_URL", url.replace("//", f"//me:{KEY}@")),
        "user": ("OPENAI_BASE_URL", url.replace("//", f"//{KEY}@")),
        "query": ("OPENAI_BASE_URL", f"{url}?key={KEY}"),
        "path": ("OPENAI_BASE_URL", f"{url}/{KEY}"),
    }[place]
    monkeypatch.setenv(name, value)
    monkeypatch.setenv("WHYSO_CACHE", "1")

    def received(request):
        scheme, token = request.headers["authorization"].split()
        return f"{request.path} {token} {base64.b64decode(token).decode() if scheme == 'Basic' else ''}"

    model_server.say(lambda request: error(401, f"{'x' * 270} {received(request)}"), received)
    failed, echoed = failure(), reply()
    assert all(KEY in received(request) for request in model_server.requests)
    assert failed.__context__ is None
    [stored] = (tmp_path / "home").rglob("*.json")
    shown = [*traceback.format_exception(failed), echoed.text, caplog.text, stored.read_text()]
    assert KEY[:8] not in "".join(shown)
    assert "[hidden]" in echoed.text


def test_a_key_that_the_server_half_hides_is_hidden(model_server):
    model_server.say(error(401, "Incorrect API key provided: sk-proj-ab*****wxyz. You can find yours online."))
    assert "wxyz" not in str(failure())


def test_a_placeholder_key_leaves_the_reply_alone(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    model_server.say("It could be anything.")
    assert reply().text == "It could be anything."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", f"localhost:8080/{KEY}"),
        ("OPENAI_BASE_URL", f"http://127.0.0.1:{KEY}/v1"),
        ("OPENAI_API_KEY", f"{KEY}\n{KEY}"),
        ("OPENAI_API_KEY", f"“{KEY}”"),
        ("WHYSO_TEMPERATURE", "hot"),
        ("WHYSO_CALL_SECONDS", "nan"),
        ("WHYSO_QUESTION_CALLS", "0"),
        ("WHYSO_CONCURRENT_CALLS", "-1"),
        ("WHYSO_CACHE", "perhaps"),
    ],
)
def test_a_bad_setting_is_named_and_not_quoted(model_server, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidInput, match=f"^{name} is not valid") as caught:
        reply()
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert model_server.requests == []
