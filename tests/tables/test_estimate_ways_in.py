"""HTTP, the client and the agents' tools give the estimate that Python does."""

import asyncio
import json
import re
import subprocess

import httpx2
import pandas as pd
import pytest
from mcp import Client
from model_server import HANG, PATIENCE, ModelServer
from running import ROOT, serving

import whyso
from whyso.agents.mcp_server import mcp_server
from whyso.agents.toolbox import InProcess

pytestmark = pytest.mark.xdist_group("ways in")

TRAINING = ROOT / "examples/training.csv"
FILE = {"file": ("training.csv", TRAINING.read_bytes())}
ASKED = {"treatment": "trained", "outcome": "score", "adjust": ["age", "site"]}


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def url(model):
    with serving({"OPENAI_BASE_URL": model.url, "WHYSO_MODEL": "mock"}) as address:
        yield address


@pytest.fixture(scope="module")
def expected():
    answer = whyso.estimate(TRAINING, **ASKED)
    assert answer.interval[0] < 5 < answer.interval[1]
    return answer


def figures(answer):
    fields = answer if isinstance(answer, dict) else answer.model_dump()
    return [fields[name] for name in ("status", "value", "interval", "assumptions")]


def called(server, arguments):
    async def call():
        async with Client(server) as client:
            return await client.call_tool("estimate", arguments)

    return asyncio.run(call())


def test_an_upload_is_answered_streamed_and_stored(url, expected):
    with httpx2.Client(base_url=url, timeout=120) as http:
        listed = http.post("/v1/columns", files=FILE).json()
        assert (listed["columns"], listed["rows"]) == (list(pd.read_csv(TRAINING)), 600)

        form = ASKED | {"adjust": "age,site", "stream": "true"}
        lines = http.post("/v1/estimate", files=FILE, data=form).text.splitlines()
        run, *steps, answer = [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]
        assert figures(answer) == figures(expected)
        assert steps == answer["trace"] and http.get(f"/v1/runs/{run['id']}").json() == answer

        for path, sent in [("/v1/columns", {}), ("/v1/estimate", ASKED)]:
            for content in (b"", b"PK\x03\x04 not a workbook", b"\xff\xfe\x00"):
                assert http.post(path, files={"file": ("a.xlsx", content)}, data=sent).status_code == 422
        # A file's name is never taken for a path on the server.
        assert http.post("/v1/columns", files={"file": (str(TRAINING), b"a,b\n1,2\n")}).json()["columns"] == ["a", "b"]


def test_the_documented_upload_works(url, expected):
    command = re.search(r"curl [^`]*/v1/estimate[^`]*", (ROOT / "docs/http.md").read_text())[0]
    printed = subprocess.check_output(["bash", "-c", command.replace("http://127.0.0.1:8000", url)], cwd=ROOT)
    assert figures(json.loads(printed)) == figures(expected)


def test_a_question_may_stand_for_the_fields_and_leaving_stops_its_model(url, model, expected):
    question = "Does training raise the score, adjusting for age and site?"
    with whyso.Client(url) as client:
        for method in ("builtin", "auto"):
            answer = client.ask(question, data=TRAINING, method=method, strict=True)
            assert (answer.answer, answer.value) == ("yes", expected.value)
        assert (next(client.runs()).kind, next(client.runs()).title) == ("estimate", question)
    assert not model.requests

    model.say(HANG)
    form = {"question": question, "method": "formalize", "model": "mock", "stream": "true"}
    with httpx2.stream("POST", f"{url}/v1/estimate", files=FILE, data=form, timeout=120):
        assert model.hanging.acquire(timeout=PATIENCE)
    assert model.abandoned.acquire(timeout=PATIENCE)


def test_the_client_sends_a_path_or_a_frame(url, expected):
    odd = 'age, in "years"\n(at entry)'
    frame = pd.read_csv(TRAINING).rename(columns={"age": odd})
    frame["trained"] = pd.Categorical(frame["trained"].map({"no": "waited", "yes": "attended"}), ["waited", "attended"])
    renamed = ASKED | {"adjust": [odd, "site"]}
    with whyso.Client(url) as client:
        assert figures(client.estimate(TRAINING, "trained", "score", adjust="age, site")) == figures(expected)
        assert figures(client.estimate(frame, **renamed)) == figures(whyso.estimate(frame, **renamed))
        for data, words in [
            (TRAINING, "score"),
            (ROOT / "absent.csv", "Cannot read"),
            ([[1, 2]], "not list"),
            (pd.DataFrame({"mixed": [1, "a"]}), "column mixed"),
        ]:
            with pytest.raises(whyso.InvalidInput, match=words):
                client.estimate(data, "trained", "scor", randomized=True)


def test_a_local_agent_names_a_file_and_gets_a_brief_result(expected, tmp_path):
    *_, tool = whyso.langchain_tools()
    assert "'invited'" in tool.invoke({"path": str(TRAINING)})
    text = tool.invoke({"path": str(TRAINING), **ASKED})
    assert figures(json.loads(text)) == figures(expected)
    assert len(text) < 4000 and '"unadjusted"' in text and "only if the design holds" in text

    undesigned = json.loads(tool.invoke({"path": str(TRAINING), "treatment": "trained", "outcome": "score"}))
    assert (undesigned["status"], undesigned["value"]) == ("undetermined", None) and undesigned["missing"]

    (secret := tmp_path / ".env").write_text("KEY=hush\n")
    assert "must name a local file" in tool.invoke({"path": str(secret)})
    assert "in one way" in tool.invoke({"path": str(TRAINING), "csv": "a,b", **ASKED})
    assert "opens no file" in whyso.langchain_tools(paths=False)[-1].invoke({"path": str(TRAINING), **ASKED})

    whole = called(mcp_server(lambda _: InProcess(), paths=True), {"path": str(TRAINING), "trace": True, **ASKED})
    assert [step for step in whole.structured_content["trace"] if "program" in step]


def test_an_agent_over_http_sends_text_and_cannot_name_a_file(url, expected):
    result = called(f"{url}/mcp", {"csv": TRAINING.read_text(), **ASKED}).structured_content
    assert figures(result) == figures(httpx2.get(f"{url}/v1/runs/{result['id']}").json()) == figures(expected)
    for argument in ("path", "csv"):
        refused = called(f"{url}/mcp", {argument: str(TRAINING), **ASKED})
        assert refused.is_error and "invited" not in refused.content[0].text
