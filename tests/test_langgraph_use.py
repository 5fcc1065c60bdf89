"""whyso inside someone else's LangGraph: as tools, and as a subgraph."""

import asyncio
import json
import runpy
from dataclasses import dataclass
from threading import Event
from typing import TypedDict

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from model_server import HANG, PATIENCE, YES, error, obliging
from running import PROBLEM, QUESTION, ROOT
from scripted import Scripted

import whyso
from whyso.agents.toolbox import TOOLS

pytestmark = pytest.mark.agents

SOUND = json.loads(PROBLEM.read_text())
THREAD = {"configurable": {"thread_id": "1"}}


class State(TypedDict):
    question: str
    strict: bool
    answer: whyso.Answer


@dataclass
class TheirContext:
    user: str = "someone"


@pytest.fixture(params=["invoke", "ainvoke"])
def invoke(request):
    if request.param == "invoke":
        return lambda runnable, *given, **options: runnable.invoke(*given, **options)
    return lambda runnable, *given, **options: asyncio.run(runnable.ainvoke(*given, **options))


def around(node, state=State, checkpointer=None):
    graph = StateGraph(state, TheirContext).add_node("node", node).add_edge(START, "node")
    return graph.compile(checkpointer=checkpointer)


def calling(*calls):
    tool_calls = [{"id": str(number), "name": name, "args": args} for number, (name, args) in enumerate(calls)]
    return {"messages": [AIMessage("", tool_calls=tool_calls)]}


def test_a_provider_is_sent_what_an_mcp_client_is():
    sent = [convert_to_openai_tool(tool)["function"] for tool in whyso.langchain_tools()]
    assert sent == [{"name": t.name, "description": t.description, "parameters": t.schema} for t in TOOLS.values()]


def test_results_and_errors_become_tool_messages(invoke):
    strays = [("solve", SOUND | {name: 1}) for name in ("config", "callbacks", "run_manager", "self")]
    calls = calling(("solve", SOUND), ("ask", {"question": QUESTION}), ("solve", {}), *strays)
    agent = around(ToolNode(whyso.langchain_tools()), MessagesState)
    _, solved, asked, empty, *refused = invoke(agent, calls)["messages"]
    assert [json.loads(message.content)["value"] for message in (solved, asked)] == [0.11, 0.125]
    assert empty.status == "error" and empty.content.startswith("`query` is missing")
    assert [(message.status, message.content[:20]) for message in refused] == [("error", "There is no argument")] * 4


def test_a_tool_keeps_out_of_the_agent_s_checkpoints_and_messages():
    saver = InMemorySaver()
    agent = around(ToolNode(whyso.langchain_tools(model=Scripted([YES]))), MessagesState, saver)
    calls = calling(("ask", {"question": QUESTION, "method": "io"}))
    [(_, (message, _))] = agent.stream(calls, THREAD, context=TheirContext(), stream_mode="messages", subgraphs=True)
    assert isinstance(message, ToolMessage) and json.loads(message.content)["status"] == "unverified"
    assert list(saver.storage["1"]) == [""]


@pytest.mark.parametrize("way", ["tool", "subgraph"])
def test_cancelling_stops_the_model(way, model_server):
    model_server.say(HANG)

    async def give_up():
        if way == "tool":
            work = whyso.langchain_tools(model="mock")[1].ainvoke({"question": QUESTION, "method": "io"})
        else:
            work = around(whyso.graph("io", model="mock")).ainvoke({"question": QUESTION})
        task = asyncio.create_task(work)
        assert await asyncio.to_thread(model_server.hanging.acquire, timeout=PATIENCE)
        task.cancel()
        assert await asyncio.to_thread(model_server.abandoned.acquire, timeout=PATIENCE)

    asyncio.run(give_up())


def test_the_example_agent_is_told_its_mistake_and_then_the_answer(capsys):
    runpy.run_path(ROOT / "examples/agent.py")
    printed = capsys.readouterr().out
    assert 0 < printed.index("put it after the query's bar") < printed.index('"value": 0.131')


@pytest.mark.parametrize("method", ["auto", "builtin", "formalize", "cot", "self-consistency", "causal-tot"])
def test_a_subgraph_answers_as_ask_does(method, invoke, model_server):
    model_server.say(obliging)
    parent = around(whyso.graph(method, model="mock", samples=2))
    answer = invoke(parent, {"question": QUESTION}, context=TheirContext())["answer"]
    direct = whyso.ask(QUESTION, method=method, model="mock", samples=2)
    apart = {"id": True, "usage": {"seconds"}}
    assert answer.model_dump(exclude=apart) == direct.model_dump(exclude=apart)


def test_a_subgraph_takes_strict_from_the_state():
    question = (
        "The probability of floods given storms is 40%. The probability of floods given no storms is 10%. "
        "Will storms increase the chance of floods?"
    )
    parent = around(whyso.graph())
    statuses = [parent.invoke({"question": question, "strict": strict})["answer"].status for strict in (False, True)]
    assert statuses == ["solved", "undetermined"]


def test_the_parent_s_stream_gets_each_step_once_as_it_happens_and_no_tokens(model_server):
    first_step_seen = Event()
    model_server.say(obliging, lambda request: first_step_seen.wait(PATIENCE) and obliging(request))
    parent, steps = around(whyso.graph("causal-tot", model="mock")), []
    for _, mode, item in parent.stream(
        {"question": QUESTION}, stream_mode=["custom", "messages", "values"], subgraphs=True
    ):
        if mode != "values":
            assert isinstance(item, whyso.Step) and (steps or len(model_server.requests) <= 2)
            first_step_seen.set()
            steps.append(item)
    assert steps == item["answer"].trace


def test_the_parent_s_callbacks_see_the_method_s_nodes():
    async def names():
        events = around(whyso.graph("builtin")).astream_events({"question": QUESTION})
        return {event["name"] async for event in events}

    assert {"read", "solve", "assume", "explain"} <= asyncio.run(names())


@pytest.mark.parametrize("durability", ["sync", "async"])
def test_a_parent_with_a_checkpointer_keeps_only_the_answer_and_can_resume(invoke, model_server, durability):
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=[whyso.Answer]))
    parent = around(whyso.graph("causal-tot", model="mock"), checkpointer=saver)
    model_server.say(obliging, obliging, error(400), obliging)
    with pytest.raises(whyso.ModelFailed):
        invoke(parent, {"question": QUESTION}, THREAD, durability=durability)
    answer = invoke(parent, None, THREAD, durability=durability)["answer"]
    assert answer.answer == "yes" and parent.get_state(THREAD).values["answer"] == answer
    assert not [namespace for namespace in saver.storage["1"] if "|" in namespace]


def test_a_wrong_call_is_refused_as_ask_refuses_it():
    for wrong in ({"method": "guess"}, {"samples": 0}):
        with pytest.raises(whyso.InvalidInput):
            whyso.graph(**wrong)
    with pytest.raises(whyso.InvalidInput, match="is empty"):
        around(whyso.graph()).invoke({"strict": True})
