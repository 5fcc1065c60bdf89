"""causal-pot's programs in the real sandbox. The model's replies are scripted."""

import asyncio
import json
from importlib.resources import files

import pytest
import running
from scripted import Scripted, run

import whyso
from whyso.graphs.causal_pot.checking import checked
from whyso.graphs.causal_pot.graph import graph
from whyso.graphs.causal_pot.prompts import EXAMPLES

pytestmark = pytest.mark.docker

PROBLEMS = {
    "association": {
        "graph": ["air -> late"],
        "facts": ["P(air=1) = 35%", "P(air=1, late=1) = 14%", "P(late=1 | air=0) = 26%"],
        "query": "P(late=1 | air=1) - P(late=1 | air=0) < 0",
    },
    "intervention": {
        "graph": ["clay -> mulch", "clay -> survive", "mulch -> survive"],
        "facts": [
            "P(clay=1) = 45%",
            "P(mulch=1 | clay=1) = 82%",
            "P(mulch=1 | clay=0) = 16%",
            "P(survive=1 | clay=1, mulch=1) = 43%",
            "P(survive=1 | clay=1, mulch=0) = 31%",
            "P(survive=1 | clay=0, mulch=1) = 88%",
            "P(survive=1 | clay=0, mulch=0) = 81%",
        ],
        "query": "ATE(mulch -> survive) > 0",
    },
    "counterfactual": {
        "graph": ["reminder -> book", "reminder -> attend", "book -> attend"],
        "facts": [
            "P(book=1 | reminder=1) = 64%",
            "P(book=1 | reminder=0) = 23%",
            "P(attend=1 | reminder=1, book=1) = 92%",
            "P(attend=1 | reminder=1, book=0) = 37%",
            "P(attend=1 | reminder=0, book=1) = 71%",
            "P(attend=1 | reminder=0, book=0) = 33%",
        ],
        "query": "NDE(reminder -> attend via book)",
    },
}


@pytest.mark.parametrize("rung", EXAMPLES)
def test_each_example_file_gives_the_engines_result(sandbox, rung):
    source = (files("whyso.graphs.causal_pot") / "examples" / f"{rung}.py").read_text()
    ran = asyncio.run(sandbox.run(source))
    assert ran.failure is None, ran.errors
    printout, exact = checked(EXAMPLES[rung][0], source, ran.output, strict=False), whyso.solve(PROBLEMS[rung])
    assert exact.status == "solved"
    assert float(printout.value.content.value) == pytest.approx(exact.value, abs=1e-9)
    assert (printout.verdict and printout.verdict.content) == exact.answer


def test_a_real_crash_is_mended(sandbox):
    question, program = EXAMPLES["intervention"]
    model = Scripted([program.replace("p_clay = ", "p_cly = "), program, "Answer: yes"])
    answer = run(graph, question, model, sandbox=sandbox)
    assert (answer.status, answer.answer, answer.value) == ("estimated", "yes", 0.0925)
    assert "NameError: name 'p_clay' is not defined" in model.prompts[1][-1].content
    assert [step.failure for step in answer.trace if step.step == "run"] == ["crash", None]


def test_from_the_command_line(sandbox, model_server):
    question, program = EXAMPLES["counterfactual"]
    model_server.say(f"```python\n{program}\n```", "Answer: 0.079")
    status, out, err = running.run("ask", question, "--method", "causal-pot", "--model", "small", "--json")
    assert status == 0, err
    answer = json.loads(out)
    assert (answer["status"], answer["value"], len(answer["assumptions"])) == ("estimated", 0.0791, 1)
