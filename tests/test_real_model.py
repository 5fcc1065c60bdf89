"""Every method against `transformers serve`. The model is far too weak to be right, so no test asks that it be.

`make test-model` installs the server and runs these.
"""

import json

import httpx2
import pytest
from running import ROOT, run, serving
from transformers_server import MODEL, transformers_serving

from whyso import Answer
from whyso.problem.methods import METHODS

pytestmark = pytest.mark.real_model

REPLY_TOKENS = 12
QUESTION_SECONDS = 280
# The built-in reader declines this, so `auto` has to turn to the model.
QUESTION = (
    "We tossed a coin to decide who got the voucher. Three in ten of those who got it came back, and, if memory "
    "serves, only one in ten of the rest did. Did the voucher bring people back?"
)


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    with transformers_serving(ROOT / ".venv-serve/bin", MODEL, tmp_path_factory.mktemp("serve") / "log") as url:
        yield {
            "OPENAI_BASE_URL": url,
            "WHYSO_MODEL": MODEL,
            "WHYSO_REPLY_TOKENS": str(REPLY_TOKENS),
            "WHYSO_CALL_SECONDS": str(QUESTION_SECONDS),
            "WHYSO_QUESTION_SECONDS": str(QUESTION_SECONDS),
        }


def check(answer: Answer) -> None:
    usage = answer.usage
    assert answer.method in METHODS
    assert answer.explanation
    assert "WHYSO_QUESTION_SECONDS" not in answer.model_dump_json()
    assert answer.status != "unreadable" or (answer.answer, answer.value) == (None, None)
    assert answer.problem or answer.status in ("estimated", "unverified", "unreadable")
    assert len([step for step in answer.trace if hasattr(step, "reply")]) == usage.model_calls > 0
    assert usage.input_tokens > 0
    assert 0 < usage.output_tokens <= REPLY_TOKENS * usage.model_calls


# Reading formalize's long prompt takes most of the time, so it is sent once: by `auto`, and with no repairs.
@pytest.mark.parametrize("method", [method for method in METHODS if method not in ("builtin", "formalize")])
def test_each_method_ends_in_time_with_a_well_formed_answer(settings, method, request):
    if method == "causal-pot":
        request.getfixturevalue("sandbox")
    samples = ["--samples", "2"] if method == "self-consistency" else []
    repairs = {"WHYSO_REPAIRS": "0"}
    status, out, err = run("ask", QUESTION, "--method", method, *samples, "--json", env=settings | repairs)
    assert out, err
    answer = Answer.model_validate_json(out)
    check(answer)
    assert answer.method == ("formalize" if method == "auto" else method)
    assert status == (1 if answer.status in ("unreadable", "inconsistent") else 0)


def test_over_http(settings):
    with serving(settings) as url:
        body = {"question": QUESTION, "method": "io"}
        response = httpx2.post(f"{url}/v1/ask", json=body, trust_env=False, timeout=2 * QUESTION_SECONDS)
    check(Answer.model_validate(response.raise_for_status().json()))


def test_an_evaluation_is_free_and_the_same_the_second_time(settings, tmp_path):
    settings = {**settings, "WHYSO_CACHE": "1", "WHYSO_HOME": str(tmp_path)}
    command = ["eval", "questions", ROOT / "examples/questions.csv", "--method", "io", "--limit", "2", "--json"]
    first, second = (json.loads(run(*command, "--concurrency", "2", env=settings, cwd=tmp_path)[1]) for _ in range(2))
    assert (first["model"], first["counts"]["failed"]) == (MODEL, 0)
    assert first["usage"]["model_calls"] > second["usage"]["model_calls"] == 0
    assert (first["counts"], first["statuses"]) == (second["counts"], second["statuses"])


def test_a_model_that_the_server_does_not_have(settings):
    status, out, err = run("ask", QUESTION, "--method", "io", "--model", "absent", env=settings)
    assert (status, out) == (1, "")
    assert err.startswith("The model absent at 127.0.0.1")
