"""The MCP server, through the official client, over both transports and both generations of the protocol."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from threading import Event

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from model_server import HANG, PATIENCE, YES, ModelServer, error
from running import PROBLEM, QUESTION, ROOT, WHYSO, run, serving, started

import whyso
from whyso.agents.mcp_server import mcp_server
from whyso.agents.toolbox import TOOLS, TOOLS_WITHOUT_PATHS, InProcess
from whyso.graphs import entry

pytestmark = pytest.mark.agents

KEY = "a-test-key"
SOUND = json.loads(PROBLEM.read_text())
JSON_RPC = {"Accept": "application/json, text/event-stream", "Authorization": f"Bearer {KEY}"}


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def settings(model, tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    return {
        "OPENAI_BASE_URL": model.url,
        "WHYSO_MODEL": "mock",
        "WHYSO_RETRIES": "0",
        "WHYSO_HOME": home,
        "WHYSO_API_KEY": KEY,
    }


@pytest.fixture(scope="module")
def url(settings):
    with serving(settings) as address:
        yield address


@pytest.fixture(scope="module")
def empty_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("empty")


@pytest.fixture(scope="module")
def other_url(settings, empty_folder):
    """A replica that shares the store, and lacks the reader's weights."""
    with serving(settings | {"WHYSO_READER_DIR": str(empty_folder)}) as address:
        yield address


@pytest.fixture(params=["stdio auto", "stdio legacy", "http auto", "http legacy"])
def connect(request, settings):
    transport, mode = request.param.split()
    if transport == "http":
        return lambda: over_http(request.getfixturevalue("url"), mode)
    command = StdioServerParameters(command=sys.executable, args=["-m", "whyso", "mcp"], env=os.environ | settings)
    return lambda: Client(command, mode=mode)


def over_http(url, mode="auto", **options):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {KEY}"}, timeout=PATIENCE, **options)
    return Client(streamable_http_client(f"{url}/mcp", http_client=http), mode=mode)


def called(client, tool, arguments):
    async def call():
        async with client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(call())


def message(tool, arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def ask_by_pipe(process):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    sent = [
        {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        message("ask", {"question": QUESTION}),
    ]
    print(*map(json.dumps, sent), sep="\n", file=process.stdin, flush=True)


async def signalled(semaphore):
    return await asyncio.to_thread(semaphore.acquire, timeout=PATIENCE)


def test_a_whole_conversation(connect, model, request):
    async def converse():
        async with connect() as client:
            listed = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert list(listed) == ["solve", "ask", "estimate", "explain", "rewrite"]
            for name, tool in (TOOLS if "stdio" in request.node.name else TOOLS_WITHOUT_PATHS).items():
                assert (listed[name].description, listed[name].input_schema) == (tool.description, tool.schema)
                assert listed[name].output_schema and listed[name].annotations.read_only_hint

            solved = await client.call_tool("solve", SOUND)
            assert solved.structured_content == json.loads(solved.content[0].text)
            assert solved.structured_content["value"] == 0.11 and "trace" not in solved.structured_content
            assert (await client.call_tool("solve", SOUND | {"trace": True})).structured_content["trace"]

            asked = (await client.call_tool("ask", {"question": QUESTION})).structured_content
            assert (await client.call_tool("solve", asked["problem"])).structured_content["value"] == 0.125

            for arguments, advice in [(None, "`query` is missing"), (SOUND | {"query": "do(desk)"}, "after the bar")]:
                refused = await client.call_tool("solve", arguments)
                assert refused.is_error and advice in refused.content[0].text
            with pytest.raises(MCPError, match="solve, ask, estimate, explain, rewrite"):
                await client.call_tool("guess", {})

            model.say("# He ran.\n# end")
            story = {"premise": "Al had a train.", "initial": "He was early.", "counterfactual": "He was late."}
            told = (await client.call_tool("rewrite", story | {"ending": "He strolled."})).structured_content
            assert (told["text"], told["trace"][0]["details"]) == ("He ran.", ["He [-strolled.-] {+ran.+}"])

            model.say(error(500), YES)
            failed = await client.call_tool("ask", {"question": QUESTION, "method": "io"})
            assert failed.is_error and "500" in failed.content[0].text
            again = await client.call_tool("ask", {"question": QUESTION, "method": "io"})
            assert again.structured_content["status"] == "unverified"

            model.say(HANG)
            waiting = asyncio.create_task(client.call_tool("ask", {"question": QUESTION, "method": "io"}))
            assert await signalled(model.hanging)
            assert not (await client.call_tool("solve", SOUND)).is_error
            waiting.cancel()
            assert await signalled(model.abandoned)
            assert not (await client.call_tool("solve", SOUND)).is_error

    asyncio.run(converse())


def test_long_solves_hold_up_no_other_call(monkeypatch):
    solve, released, slow = entry.solve, Event(), []

    def solve_slowly(problem):
        if problem.query == "P(a)":
            slow.append(problem)
            assert released.wait(PATIENCE)
        return solve(problem)

    async def converse():
        async with Client(mcp_server(lambda _: InProcess())) as client, asyncio.timeout(PATIENCE / 2):
            long = asyncio.gather(*(client.call_tool("solve", {"graph": ["a"], "query": "P(a)"}) for _ in range(33)))
            while len(slow) < 33:
                await asyncio.sleep(0.01)
            assert not (await client.call_tool("solve", SOUND)).is_error
            assert not (await client.call_tool("ask", {"question": QUESTION})).is_error
            released.set()
            assert not any(result.is_error for result in await long)

    monkeypatch.setattr(entry, "solve", solve_slowly)
    asyncio.run(converse())


def test_the_documented_configuration_launches_it():
    text = (ROOT / "examples/mcp.json").read_text()
    assert text in (ROOT / "docs/agents.md").read_text()
    path = {"PATH": str(Path(sys.executable).parent)}
    command = StdioServerParameters(**json.loads(text)["mcpServers"]["whyso"], env=path)
    assert called(Client(command), "solve", SOUND).structured_content["answer"] == "yes"


def test_only_protocol_reaches_standard_output_during_the_first_download():
    noisy_download = """
import os, huggingface_hub as hub, whyso.cli
download = hub.hf_hub_download
def noisily(*args, **options):
    print("from Python"), os.write(1, b"from C\\n")
    return download(*args, **options)
hub.try_to_load_from_cache, hub.hf_hub_download = lambda *_, **__: None, noisily
whyso.cli.main()"""
    whyso.ask(QUESTION)  # So that the files are in the cache.
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    env = os.environ | {"WHYSO_READER_DIR": "", "PYTHONUNBUFFERED": ""}
    with subprocess.Popen([sys.executable, "-c", noisy_download, "mcp"], text=True, env=env, **pipes) as process:
        ask_by_pipe(process)
        replies = [json.loads(process.stdout.readline()) for _ in range(2)]
        rest, noise = process.communicate(timeout=PATIENCE)
    assert replies[1]["result"]["structuredContent"]["answer"] == "yes"
    assert (rest, process.returncode) == ("", 0)
    assert all(words in noise for words in ("Downloading", "from Python", "from C"))


@pytest.mark.parametrize("way", ["closing its input", "Ctrl-C"])
def test_quitting_stops_the_model_and_the_process(model, settings, way):
    model.say(HANG)
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([*WHYSO, "mcp", "--method", "io"], text=True, env=os.environ | settings, **pipes) as process:
        ask_by_pipe(process)
        assert model.hanging.acquire(timeout=PATIENCE)
        if way == "Ctrl-C":
            process.send_signal(signal.SIGINT)
        else:
            process.stdin.close()
        assert process.wait(PATIENCE / 2) == (-signal.SIGINT if way == "Ctrl-C" else 0)
    assert model.abandoned.acquire(timeout=PATIENCE)


def test_a_method_with_no_model_stops_the_start():
    status, out, err = run("mcp", "--method", "cot")
    assert (status, out) == (1, "") and "WHYSO_MODEL" in err


def test_answers_over_http_are_stored(url):
    with whyso.Client(url, api_key=KEY) as client:
        for tool, arguments in [("solve", SOUND), ("ask", {"question": QUESTION})]:
            result = called(over_http(url), tool, arguments).structured_content
            stored = client.get(result["id"])
            assert stored.explanation == result["explanation"] and stored.trace


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_each_request_may_go_to_another_replica(url, other_url, model, mode):
    ports = cycle(httpx2.URL(address).port for address in (url, other_url))

    async def take_turns(request):
        request.url = request.url.copy_with(port=next(ports))

    async def converse():
        async with over_http(url, mode, event_hooks={"request": [take_turns]}) as client:
            waiting = asyncio.create_task(client.call_tool("ask", {"question": QUESTION, "method": "io"}))
            assert await signalled(model.hanging)
            waiting.cancel()
            assert await signalled(model.abandoned)
            # Last, because the client raises if the cancelled call's reply comes while it is closing.
            for _ in range(2):
                assert (await client.call_tool("solve", SOUND)).structured_content["value"] == 0.11

    model.say(HANG)
    asyncio.run(converse())


def test_a_cancellation_reaches_only_its_own_call(url, model):
    def post(session, body):
        return httpx2.post(f"{url}/mcp", json=body, headers=JSON_RPC | {"Mcp-Session-Id": session}, timeout=PATIENCE)

    def reply_after_other_cancellations(_):
        for session, call in [("theirs", 1), ("ours", 2)]:
            notification = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": call}}
            assert post(session, notification).status_code == 202
        return YES

    model.say(reply_after_other_cancellations, YES)
    call = message("ask", {"question": QUESTION, "method": "io"})
    first, repeated = (post("ours", call).json()["result"]["structuredContent"] for _ in range(2))
    assert first["answer"] == repeated["answer"] == "yes" and first["id"] != repeated["id"]


def test_errors_over_http_tell_nothing_of_the_server(url, other_url, model, empty_folder):
    [unready] = called(over_http(other_url), "ask", {"question": QUESTION, "method": "builtin"}).content
    assert "`solve` tool needs nothing" in unready.text and str(empty_folder) not in unready.text
    model.say(error(400, "a detail"))
    [failed] = called(over_http(url), "ask", {"question": QUESTION, "method": "io"}).content
    assert failed.text == "The language model answered 400."


@pytest.mark.parametrize(
    ("headers", "query", "status"),
    [
        ({}, "P(desk)", 200),
        ({"Authorization": "Bearer wrong"}, "P(desk)", 401),
        ({"Origin": "https://elsewhere.example"}, "P(desk)", 403),
        ({}, " " * 2_000_001, 413),
    ],
    ids=["sound", "key", "origin", "size"],
)
def test_the_guards_cover_it(url, headers, query, status):
    body = message("solve", SOUND | {"query": query})
    assert httpx2.post(f"{url}/mcp", json=body, headers=JSON_RPC | headers, timeout=PATIENCE).status_code == status


@pytest.mark.parametrize("verb", ["GET", "DELETE"])
def test_there_is_no_stream_to_hold_open_or_session_to_end(url, verb):
    assert httpx2.request(verb, f"{url}/mcp", headers=JSON_RPC, timeout=PATIENCE).status_code == 405


@pytest.mark.parametrize("version", ["2025-06-18", "2026-07-28"])
@pytest.mark.parametrize("body", [b"", b"cancelled", b"[]", b'{"method": "notifications/cancelled"}', b"\xff"])
def test_a_malformed_message_is_a_400(url, body, version):
    headers = JSON_RPC | {"Content-Type": "application/json", "Mcp-Session-Id": "a", "MCP-Protocol-Version": version}
    assert httpx2.post(f"{url}/mcp", content=body, headers=headers, timeout=PATIENCE).status_code == 400


def test_a_call_under_way_is_finished_on_sigterm(model, settings):
    with started(settings) as server:

        def reply_once_it_is_stopping(_):
            server.process.terminate()
            with pytest.raises(httpx2.TransportError):
                while True:
                    httpx2.get(f"{server.url}/healthz")
            return YES

        model.say(reply_once_it_is_stopping)
        body = message("ask", {"question": QUESTION, "method": "io"})
        response = httpx2.post(f"{server.url}/mcp", json=body, headers=JSON_RPC, timeout=PATIENCE)
        assert response.json()["result"]["structuredContent"]["answer"] == "yes"
