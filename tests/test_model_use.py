"""`ask` with a model: the budget, the cache, the limit on calls, threads and loops, and a caller's own model."""

import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest
from langchain_core.language_models import FakeListChatModel
from langchain_openai import ChatOpenAI
from model_server import HANG, PATIENCE, YES, completion, error
from running import QUESTION, ROOT
from scripted import Scripted, ScriptedSandbox

import whyso
from whyso.graphs import with_model
from whyso.graphs.context import Options
from whyso.llm.chat import Message
from whyso.llm.gate import Gate
from whyso.problem.methods import METHODS

OWN_WORDS = "Our shop sold more on the days we advertised, or so it seems to me. Did advertising work?"
NEED_A_MODEL = [method for method in METHODS if method not in ("auto", "builtin")]


@pytest.fixture(autouse=True)
def no_docker(monkeypatch):
    monkeypatch.setattr("whyso.sandbox.pool.shared_sandbox", lambda: ScriptedSandbox([]))


def vote(samples, **arguments):
    return whyso.ask(QUESTION, **{"method": "self-consistency", "model": "small", "samples": samples, **arguments})


def result(answer):
    return answer.model_dump(exclude={"id", "usage"})


def test_usage_adds_up_the_replies_and_not_the_retries(model_server):
    model_server.say(error(500), YES)
    answer = vote(3)
    assert (answer.method, answer.status, answer.answer) == ("self-consistency", "unverified", "yes")
    assert answer.usage.model_dump(exclude={"seconds"}) == {"model_calls": 3, "input_tokens": 300, "output_tokens": 30}
    assert answer.usage.seconds > 0


@pytest.mark.parametrize("method", NEED_A_MODEL)
def test_a_method_that_needs_a_model_says_so(model_server, method):
    with pytest.raises(whyso.NotSetUp, match="WHYSO_MODEL"):
        whyso.ask(QUESTION, method=method)


@pytest.mark.parametrize("method", [*NEED_A_MODEL, "auto"])
def test_a_failed_model_is_an_error_and_nonsense_is_unreadable(model_server, method):
    model_server.say("Lorem ipsum.")
    answer = whyso.ask(OWN_WORDS, method=method, model="small")
    assert (answer.status, answer.answer) == ("unreadable", None)
    assert answer.usage.model_calls == len(model_server.requests) > 0
    model_server.say(error(400))
    with pytest.raises(whyso.ModelFailed):
        whyso.ask(OWN_WORDS, method=method, model="small")


@pytest.mark.parametrize("question", [QUESTION, OWN_WORDS])
def test_auto_with_no_model_is_builtin(question):
    assert result(whyso.ask(question)) == result(whyso.ask(question, method="builtin"))


def test_with_no_model_nothing_is_sent_and_no_client_is_loaded(model_server, monkeypatch):
    settings = {"OPENAI_API_KEY": "unused", "LANGSMITH_TRACING": "true", "LANGSMITH_API_KEY": "unused"}
    for name, value in {**settings, "LANGSMITH_ENDPOINT": model_server.url, "WHYSO_MODEL": " "}.items():
        monkeypatch.setenv(name, value)
    program = f"import sys, whyso; whyso.ask({OWN_WORDS!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, timeout=300)
    assert not {"openai", "langchain_openai", "pydantic_settings"} & set(loaded.stdout.split())
    assert model_server.requests == []


def test_builtin_never_uses_the_model(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_MODEL", "small")
    assert whyso.ask(OWN_WORDS, method="builtin").status == "unreadable"
    assert model_server.requests == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"samples": 0}, "^samples is not valid"),
        ({"samples": 101}, "^samples is not valid"),
        ({"widths": [3, 3]}, "six numbers"),
        ({"widths": [3, 3, 3, 1, 3, 0]}, "^widths is not valid"),
        ({"repairs": -1}, "^repairs is not valid"),
        ({"model": ""}, "not the name of a model"),
        ({"model": "http://127.0.0.1/v1"}, "OPENAI_BASE_URL"),
        ({"model": 7}, "not int"),
        ({"model": ChatOpenAI}, "LangChain chat model"),
    ],
)
def test_a_bad_argument(model_server, arguments, words):
    with pytest.raises(whyso.InvalidInput, match=words):
        whyso.ask(QUESTION, **{"method": "io", "model": "small", **arguments})


def test_options_come_from_the_caller_and_then_the_environment(monkeypatch):
    for name, value in {"WHYSO_SAMPLES": "7", "WHYSO_WIDTHS": "2, 2, 2, 1, 4, 1", "WHYSO_REPAIRS": ""}.items():
        monkeypatch.setenv(name, value)
    assert Options.read(samples=None).model_dump() == {"samples": 7, "widths": (2, 2, 2, 1, 4, 1), "repairs": 2}
    assert Options.read(samples=3).samples == 3


def test_a_vote_goes_ahead_with_the_chains_that_the_budget_allowed(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_QUESTION_CALLS", "3")
    answer = vote(10)
    assert (answer.answer, answer.usage.model_calls, len(model_server.requests)) == ("yes", 3, 3)
    assert "WHYSO_QUESTION_CALLS" in answer.model_dump_json()


@pytest.mark.parametrize("usage", [{"prompt_tokens": 150, "completion_tokens": 50}, None])
def test_tokens_are_limited_even_where_the_server_counts_none(model_server, monkeypatch, usage):
    monkeypatch.setenv("WHYSO_QUESTION_TOKENS", "200")
    model_server.say(completion("Lorem ipsum. " * 100, usage=usage))
    answer = whyso.ask(QUESTION, method="io", model="small")
    assert (answer.status, len(model_server.requests)) == ("unreadable", 1)
    assert "budget of 200 tokens" in answer.explanation


def test_time_running_out_stops_the_call(model_server, monkeypatch):
    vote(1)
    monkeypatch.setenv("WHYSO_QUESTION_SECONDS", "1")
    model_server.say(HANG)
    answer = whyso.ask(QUESTION, method="io", model="small")
    assert answer.status == "unreadable"
    assert "WHYSO_QUESTION_SECONDS" in answer.explanation
    assert model_server.abandoned.acquire(timeout=PATIENCE)


def test_a_graph_that_cannot_finish_keeps_what_was_paid_for(model_server, monkeypatch):
    class Spendthrift:
        async def ainvoke(self, _, context):
            prompts = ([Message("user", f"Prompt {number}")] for number in range(5))
            await asyncio.gather(*(context.chat.reply(prompt, temperature=1) for prompt in prompts))

    monkeypatch.setattr(with_model, "graph_of", lambda _: Spendthrift())
    monkeypatch.setenv("WHYSO_QUESTION_CALLS", "2")
    answer = whyso.ask(QUESTION, method="cot", model="small")
    assert (answer.status, answer.usage.model_calls) == ("unreadable", 2)
    assert sorted((step.prompt, step.reply) for step in answer.trace) == [("Prompt 0", YES), ("Prompt 1", YES)]


def test_one_failed_chain_stops_the_others_and_reports_the_cost(model_server):
    def once_another_hangs(_):
        assert model_server.hanging.acquire(timeout=PATIENCE)
        return error(400)

    model_server.say("Lorem ipsum.", once_another_hangs, HANG)
    with pytest.raises(whyso.ModelFailed) as caught:
        vote(2)
    assert model_server.abandoned.acquire(timeout=PATIENCE)
    assert caught.value.usage.model_calls == 1


def test_cancelling_stops_the_calls_and_frees_their_places(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_CONCURRENT_CALLS", "2")
    model_server.say(HANG, HANG, YES)

    async def cancel():
        asking = asyncio.create_task(whyso.aask(QUESTION, method="self-consistency", model="small"))
        for _ in range(2):
            assert await asyncio.to_thread(model_server.hanging.acquire, timeout=PATIENCE)
        asking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await asking

    asyncio.run(cancel())
    assert all(model_server.abandoned.acquire(timeout=PATIENCE) for _ in range(2))
    assert vote(1).answer == "yes"
    assert len(model_server.requests) == 3


def test_one_limit_covers_every_thread_and_loop(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_CONCURRENT_CALLS", "3")
    # No call is answered until three are in, so the test also shows that the limit is reached.
    together, inside, most = threading.Barrier(3, timeout=PATIENCE), [], []

    def count(_):
        inside.append(None)
        most.append(len(inside))
        together.wait()
        inside.pop()
        return YES

    def in_a_loop_of_its_own():
        return asyncio.run(whyso.aask(QUESTION, method="self-consistency", model="other", samples=6))

    model_server.say(count)
    with ThreadPoolExecutor(4) as pool:
        asked = [*(pool.submit(vote, 6) for _ in range(2)), *(pool.submit(in_a_loop_of_its_own) for _ in range(2))]
    assert [future.result().answer for future in asked] == ["yes"] * 4
    assert (max(most), len(most)) == (3, 24)


def test_a_caller_cancelled_just_as_its_turn_comes_passes_it_on():
    async def main():
        gate = Gate()

        async def enter():
            async with gate.passage(1):
                return "in"

        async with gate.passage(1):
            second, third = asyncio.create_task(enter()), asyncio.create_task(enter())
            await asyncio.sleep(0)
        second.cancel()
        return await asyncio.wait_for(third, PATIENCE)

    assert asyncio.run(main()) == "in"


def test_ask_works_inside_a_running_loop(model_server):
    async def notebook_cell():
        return vote(2)

    assert [asyncio.run(notebook_cell()).answer for _ in range(2)] == ["yes", "yes"]


def test_a_rerun_from_the_cache_is_free_and_the_same(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_CACHE", "1")
    model_server.say("Answer: no", completion("Ans", "length"), YES)
    first, again = vote(3), vote(3)
    assert result(first) == result(again)
    assert (first.usage.model_calls, again.usage.model_calls, len(model_server.requests)) == (4, 0, 4)
    assert vote(5).usage.model_calls == 2


@pytest.mark.parametrize("change", ["WHYSO_MODEL", "OPENAI_BASE_URL", "WHYSO_TEMPERATURE", "WHYSO_REPLY_TOKENS"])
def test_the_cache_tells_settings_apart(model_server, monkeypatch, change):
    monkeypatch.setenv("WHYSO_CACHE", "1")
    monkeypatch.setenv("WHYSO_MODEL", "small")
    vote(1, model=None)
    monkeypatch.setenv(change, f"{model_server.url}/2" if change == "OPENAI_BASE_URL" else "2")
    assert vote(1, model=None).usage.model_calls == 1


@pytest.mark.parametrize("content", ["", "{", '{"format_version": 2, "text": "Answer: no", "cut_off": false}'])
def test_a_damaged_or_newer_cache_file_is_replaced(model_server, monkeypatch, tmp_path, content):
    monkeypatch.setenv("WHYSO_CACHE", "1")
    vote(1)
    [file] = (tmp_path / "home/replies").rglob("*.json")
    file.write_text(content)
    assert vote(1).answer == "yes"
    assert json.loads(file.read_text()) == {"format_version": 1, "text": YES, "cut_off": False}


def test_the_cache_is_off_by_default_and_one_that_cannot_be_written_only_warns(
    model_server, monkeypatch, tmp_path, caplog
):
    vote(1)
    (tmp_path / "home").touch(exist_ok=False)
    monkeypatch.setenv("WHYSO_CACHE", "1")
    assert vote(1).answer == "yes"
    assert "Replies are not being cached" in caplog.text


@pytest.mark.parametrize("wrap", [lambda model: model, lambda model: model.with_retry(), lambda model: model.bind()])
def test_any_langchain_model(wrap):
    answer = whyso.ask(QUESTION, method="io", model=wrap(FakeListChatModel(responses=[YES])))
    assert (answer.answer, answer.usage.model_calls) == ("yes", 1)


@pytest.mark.parametrize(("own", "used"), [(None, 1.0), (0.0, 0.0)])
def test_a_callers_model_keeps_its_own_temperature(own, used):
    model = Scripted([YES], temperature=own)
    whyso.ask(QUESTION, method="io", model=model)
    assert (model.temperatures, model.temperature) == ([used], own)


def test_a_callers_model_does_its_own_retrying_and_its_key_is_hidden(model_server):
    model = ChatOpenAI(model="own", base_url=model_server.url, api_key="0wn-key-0123456789", max_retries=0)
    assert [vote(2, model=model).answer for _ in range(2)] == ["yes", "yes"]
    model_server.say(lambda request: error(500, request.headers["authorization"]))
    for given in (model, model.bind(seed=1)):
        with pytest.raises(whyso.ModelFailed, match=r"^The model own answered 500: Bearer \[hidden\]\."):
            vote(1, model=given)
    assert len(model_server.requests) == 4 + 2


def test_ask_leaves_a_callers_model_usable_on_the_callers_loop(model_server):
    model = ChatOpenAI(model="own", base_url=model_server.url, api_key="none", max_retries=0)

    async def mixed():
        return [
            answer.answer
            for _ in range(2)
            for answer in (await whyso.aask(QUESTION, method="io", model=model), vote(1, model=model))
        ]

    assert asyncio.run(mixed()) == ["yes"] * 4


def test_a_callers_model_that_hangs_is_left(monkeypatch):
    monkeypatch.setenv("WHYSO_CALL_SECONDS", "0.05")
    released = threading.Event()
    with pytest.raises(whyso.ModelFailed, match="did not reply"):
        vote(1, model=Scripted(lambda _: released.wait(PATIENCE) and YES))
    released.set()


def test_callers_models_are_cached_apart(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_CACHE", "1")
    places = [("a", ""), ("a", ""), ("b", ""), ("a", "/2")]
    models = (ChatOpenAI(model=name, base_url=model_server.url + path, api_key="none") for name, path in places)
    assert [vote(1, model=model).usage.model_calls for model in models] == [1, 0, 1, 1]


def test_langgraph_json_lists_every_method_and_each_runs_with_no_context(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_MODEL", "small")
    graphs = json.loads((ROOT / "langgraph.json").read_text())["graphs"]
    assert sorted(graphs) == sorted([*METHODS, "explain", "rewrite"])
    for method in METHODS:
        module, name = graphs[method].split(":")
        graph = getattr(import_module(module), name)
        before = len(model_server.requests)
        assert isinstance(asyncio.run(graph.ainvoke({"question": OWN_WORDS}))["answer"], whyso.Answer)
        assert (len(model_server.requests) > before) == (method != "builtin")
        assert "chat" not in (graph.get_context_jsonschema() or {}).get("properties", {})


def test_with_no_context_each_run_has_one_budget(model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_MODEL", "small")
    monkeypatch.setenv("WHYSO_QUESTION_CALLS", "2")
    for _ in range(2):
        asyncio.run(with_model.graph_of("self-consistency").ainvoke({"question": QUESTION}))
    assert len(model_server.requests) == 4
