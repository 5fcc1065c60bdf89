"""`whyso memorization`, against mocks that have and have not learned a file."""

import json
import re

import pytest
from model_server import error
from running import invoked

from whyso.evaluation.benchmark import Benchmark, Question
from whyso.evaluation.making.generating import generated
from whyso.evaluation.memorization.cutting import chosen
from whyso.evaluation.memorization.overlap import word_overlap
from whyso.evaluation.memorization.testing import Probe, probe
from whyso.problem.errors import InvalidInput, ModelUnusable, NotSetUp

TEXTS = [row["question"] for row in generated(14, seed=2, rungs=[2])]


def benchmark(texts=TEXTS):
    return Benchmark("questions", "mine", [Question(n, "", text, "yes", None, {}) for n, text in enumerate(texts)])


def learned(request):
    """The whole row, opening and all."""
    openings = re.findall(r"Opening:\n```\n(.*)\n```", request.prompt)
    return next(text for text in TEXTS if text.startswith(openings[-1])) if openings else "I know it well."


def knows_the_template(request):
    row = learned(request)
    opening = max(re.findall(r"```\n(.*)\n```\nRest:$", request.prompt), default="")
    return re.sub(r"\d+%", "50%", row.removeprefix(opening))


def test_a_model_that_learned_the_file_is_found_out(model_server):
    model_server.say(lambda request: f"<think>Hm.</think>Here it is:\n```\n{learned(request)}\n```")
    findings = probe(benchmark(), Probe("m", "Mine", "See the README.", count=10, concurrency=4))
    assert (findings.finding, findings.usage.model_calls) == ("memorized", 11)
    assert findings.metrics["exact"] == findings.metrics["numbers_recalled"] == 100
    assert "I know it well." in findings.familiarity
    assert all(request.body["temperature"] == 0 for request in model_server.requests)
    for own in findings.completions:
        [prompt] = [request.prompt for request in model_server.requests if own.opening in request.prompt]
        assert own.ending not in prompt and "Mine. See the README." in prompt


def test_knowing_the_template_is_not_memorization(model_server):
    model_server.say(knows_the_template)
    findings = probe(benchmark(), Probe("m", "Mine", count=10))
    assert (findings.finding, findings.metrics["exact"]) == ("no evidence", 0)
    assert findings.metrics["word_overlap"] > 85


def test_a_failed_call_is_not_scored_and_a_bad_key_stops_the_test(model_server):
    model_server.say("No.", error(400, "Filtered"), learned)
    findings = probe(benchmark(), Probe("m", "Mine", count=3))
    assert "Filtered" in findings.completions[0].error and findings.metrics["exact"] == 100
    model_server.requests.clear()
    model_server.say(error(401))
    with pytest.raises(ModelUnusable):
        probe(benchmark(), Probe("m", "Mine"))
    assert len(model_server.requests) == 1


def test_variants_of_one_question_count_once():
    with pytest.raises(InvalidInput, match="there are 2"):
        chosen(benchmark([TEXTS[0], TEXTS[0].replace("cases", "days"), TEXTS[1], "Too short?"]).questions, 5, 0)


def test_word_overlap_is_rouge_l():
    assert word_overlap("The police killed the gunman.", "the gunman killed police") == pytest.approx(4 / 9)
    assert word_overlap("a b", "") == 0


def test_the_command(model_server, tmp_path):
    model_server.say(learned)
    path = tmp_path / "mine.jsonl"
    path.write_text("\n".join(json.dumps({"question": text}) for text in TEXTS))
    status, said = invoked("memorization", path, "--model", "m", "--limit", "8")
    assert status == 0 and said.startswith("Signs of memorization") and "Calls to m: 9" in said
    with pytest.raises(NotSetUp, match="needs a language model"):
        invoked("memorization", path)
