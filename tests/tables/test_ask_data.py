"""`ask` with a table, from the question to the answer. The model's replies are scripted."""

import asyncio
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from running import ROOT
from scripted import Scripted, ScriptedSandbox
from typer.testing import CliRunner

import whyso
from whyso.cli.commands import app
from whyso.sandbox.run import Run

FILE = ROOT / "examples" / "training.csv"
TRAINING = pd.read_csv(FILE)
ADJUSTED = "Does training raise the score, adjusting for age and site?"
FREE = "Did the course do anything for people's marks?"
PAIR = {"treatment": "trained", "outcome": "score", "words": {"trained": "the course", "score": "marks"}}
PROGRAM = """\
import pandas as pd
import statsmodels.formula.api as smf
data = pd.read_csv("table.csv", keep_default_na=False, na_values=[""])
fit = smf.ols("score ~ trained + age + site", data).fit()
print("Value:", fit.params["trained[T.yes]"])
print("Interval: {}, {}".format(*fit.conf_int().loc["trained[T.yes]"]))"""
WRITTEN = f"```python\n{PROGRAM}\n```"


def ask(question, *replies, data=TRAINING, method="formalize", **options):
    model = Scripted([reply if isinstance(reply, str) else json.dumps(reply) for reply in replies])
    return whyso.ask(question, data=data, method=method, model=model, **options), model


def heard(model):
    return "\n".join(m.content for prompt in model.prompts for m in prompt if m.role != "assistant")


@pytest.fixture
def sandbox(install):
    install(scripted := ScriptedSandbox([]))
    return scripted


def test_the_answer_says_what_it_assumed_and_its_command_repeats_it(tmp_path):
    file = tmp_path / "my table.csv"
    TRAINING.rename(columns={"age": "age, in years"}).to_csv(file, index=False)
    for question in (
        'Does training raise the score, adjusting for "age, in years" and site?',
        'Site and "age, in years" affect both training and score. Does training raise the score?',
    ):
        asked = json.loads(CliRunner().invoke(app, ["ask", question, "--data", str(file), "--json"]).stdout)
        assert (asked["method"], asked["status"], asked["answer"]) == ("builtin", "estimated", "yes")
        assert asked["interval"][0] < 5 < asked["interval"][1]
        assert '"training" means the column trained.' in asked["assumptions"]
        command = next(step["command"] for step in asked["trace"] if step["step"] == "command")
        repeated = json.loads(CliRunner().invoke(app, [*shlex.split(command)[1:], "--json"]).stdout)
        assert (repeated["value"], repeated["interval"]) == (asked["value"], asked["interval"])
    assert "trained may affect score directly, so that edge was added to the graph." in asked["assumptions"]


@pytest.mark.parametrize(
    ("question", "verdict", "said"),
    [
        ("Does the drug lower the chance of being dead?", "yes", "below zero"),
        ("Does the drug lower the chance of being alive?", "no", "above zero"),
        ("Does placebo raise the chance of not being alive?", "yes", "above zero"),
        ("Does the drug fail to reduce the risk of being dead?", "no", "below zero"),
        ("Does the drug raise status?", None, "which value of status"),
        ("Does the drug have no effect on noise?", None, "cannot tell"),
    ],
)
def test_a_verdict_needs_an_interval_that_settles_it(question, verdict, said):
    arms, status = ["drug"] * 100 + ["placebo"] * 100, ["dead"] * 10 + ["alive"] * 140 + ["dead"] * 50
    data = pd.DataFrame({"arm": arms, "status": status, "noise": np.arange(200) % 10})
    answer = asyncio.run(whyso.aask(f"The drug was randomized. {question}", data=data))
    assert (answer.status, answer.answer) == ("estimated", verdict)
    assert answer.value is not None and answer.interval and said in answer.explanation


def test_nothing_is_estimated_without_a_design_or_past_unplaced_words():
    for question in "Does training raise the score?", "Age affects score. Does training raise the score?":
        answer, model = ask(question, method="auto")
        assert (answer.status, answer.value, answer.answer, model.prompts) == ("undetermined", None, None, [])
        assert answer.missing and '"trained was randomized"' in answer.explanation
    answer = whyso.ask("Does training raise the score among women, adjusting for age?", data=FILE)
    assert answer.status == "unreadable"
    assert '"among women' in answer.explanation and "age, site, invited, trained, score, passed" in answer.explanation
    assert whyso.ask("This was an RCT. Does training raise score?", data=FILE, strict=True).status == "undetermined"
    with pytest.raises(whyso.InvalidInput, match="cot cannot use a table"):
        whyso.ask(ADJUSTED, data=FILE, method="cot")


def test_a_query_in_the_notation_goes_to_the_engine():
    graph = "site -> trained, site -> passed, trained -> passed"
    answer = whyso.ask(f"Given {graph}, what is P(passed=yes | do(trained=yes))?", data=FILE)
    shares = (TRAINING.passed == "yes")[TRAINING.trained == "yes"].groupby(TRAINING.site).mean()
    assert answer.value == pytest.approx(shares @ TRAINING.site.value_counts(normalize=True))


def test_the_model_reads_what_the_reader_cannot_and_is_told_its_faults():
    good = {**PAIR, "asks": "raises", "adjust": ["age", "site"]}
    replies = "No idea.", {**good, "outcome": "scores"}, {**good, "adjust": ["age"]}, good
    answer, model = ask(f"{FREE} Allow for age and site.", *replies, method="auto", repairs=3, strict=True)
    assert (answer.method, answer.answer, answer.usage.model_calls) == ("formalize", "yes", 4)
    assert answer.value == whyso.ask(ADJUSTED, data=FILE).value
    assert 'The model took "marks" to mean the column score.' in answer.assumptions
    assert all(fault in heard(model) for fault in ("no complete JSON", 'Did you mean "score"', 'mentions "site"'))
    assert "subgroup" in ask(FREE, {"decline": "A subgroup."})[0].explanation


@pytest.mark.parametrize("design", [{"adjust": ["age"]}, {"graph": ["age -> trained -> score", "age -> score"]}])
def test_a_design_that_the_model_supplies_is_called_its_own(design):
    answer = ask(FREE, PAIR | design)[0]
    assert answer.status == "estimated" and any("its own assumption" in each for each in answer.assumptions)
    answer = ask(FREE, PAIR | design, strict=True)[0]
    assert (answer.status, answer.value) == ("undetermined", None) and "strict refuses" in answer.explanation


@pytest.mark.parametrize(
    ("said", "design", "status"),
    [
        ("A coin decided who took the course.", {"randomized": True}, "estimated"),
        ("Let invited be the instrument.", {"instrument": "invited"}, "estimated"),
        ("", {"randomized": True}, "unreadable"),
        ("Places on the course weren't given at random.", {"randomized": True}, "unreadable"),
        ("We took a random sample of those on the course.", {"randomized": True}, "unreadable"),
        ("Was the course randomized?", {"randomized": True}, "unreadable"),
        ("It was an RCT: we randomized invitations.", {"randomized": True, "aside": {"invited": "-"}}, "unreadable"),
        ("Some were invited.", {"instrument": "invited"}, "unreadable"),
        ("Invited is not an instrument.", {"instrument": "invited"}, "unreadable"),
        ("", {"graph": ["invited -> trained -> score", "trained <-> score"]}, "unreadable"),
        ("", {"graph": ["trained -> score"]}, "undetermined"),
        ("Only among women, and allow for age.", {"adjust": ["age"]}, "unreadable"),
        ("Allow for age. Talent, which we never measured, matters too.", {"adjust": ["age"]}, "unreadable"),
    ],
)
def test_the_model_cannot_put_words_in_the_question_or_drop_them(said, design, status):
    assert ask(f"{FREE} {said}", PAIR | design, repairs=0)[0].status == status


@pytest.mark.parametrize("rows", [600, 6])
def test_no_row_reaches_the_model(rows, sandbox, tmp_path):
    data = TRAINING.head(rows).assign(
        id=range(7_654_000, 7_654_000 + rows),
        remark=[f"canary {n}" for n in range(rows)],
        ward=["canary ward"] * 3 + ["east"] * (rows - 3),
        mixed=["canary"] + [f"{n}.5" for n in range(1, rows)],
        score=TRAINING.score.head(rows) + 0.000731,
    )
    data.to_csv(file := tmp_path / "canary.csv", index=False)
    probes = {**PAIR, "treatment": "ward", "treated": "west"}, {**PAIR, "outcome": "remark", "event": "1"}
    printed = data.head().to_csv()
    crash = (
        f'  File "/tmp/program.py", line 4, in <module>\n  File "/tmp/program.py", line 7654000\nKeyError: {printed}'
    )
    sandbox.script = [Run(printed, f"{crash}canary: 1", "crash", "Exit status 1.", 0.1), printed, "Value: canary"]
    replies = *probes, {**PAIR, "adjust": ["age"]}, *[WRITTEN] * 3
    answer, model = ask(f"{FREE} Allow for age.", *replies, data=file, method="causal-pot")
    assert answer.value is None
    assert not [word for word in ("canary", "7654", "0731") if word in heard(model)]
    assert ('"east"' in heard(model)) == ("KeyError at line 4" in heard(model)) == (rows == 600)


@pytest.mark.parametrize(
    ("output", "status", "verdict", "said"),
    [
        ("Value: 5.1\nInterval: 4, 6", "estimated", "yes", "lies within"),
        ("Value: 5.1", "estimated", None, "printed no interval"),
        ("Value: -5.1\nInterval: -6, -4", "estimated", None, "Do not rely on it"),
        ("Value: {plain}\nInterval: -20, 20", "unreadable", None, "unadjusted difference"),
        ("Value: nan", "unreadable", None, "finite number"),
    ],
)
def test_a_program_is_held_against_our_own_estimate(sandbox, output, status, verdict, said):
    sandbox.script = [output.format(plain=TRAINING.groupby("trained").score.mean().diff()["yes"])]
    answer = ask(ADJUSTED, WRITTEN, method="causal-pot", repairs=0)[0]
    assert (answer.method, answer.status, answer.answer) == ("causal-pot", status, verdict)
    assert said in answer.explanation


def test_no_program_is_asked_for_without_a_design_or_for_too_large_a_table(sandbox, monkeypatch):
    assert ask("Does training raise score?", method="causal-pot")[0].status == "undetermined"
    monkeypatch.setenv("WHYSO_SANDBOX_SCRATCH_MB", "1")
    with pytest.raises(whyso.LimitExceeded, match="at most 404,288 bytes"):
        ask(ADJUSTED, data=pd.concat([TRAINING] * 40), method="causal-pot")


@pytest.mark.docker
def test_a_program_reads_the_table_in_the_sandbox():
    answer, model = ask(ADJUSTED, WRITTEN.replace('"score ~', '"marks ~'), WRITTEN, method="causal-pot")
    assert (answer.status, answer.answer) == ("estimated", "yes")
    assert answer.value == pytest.approx(5, abs=1) and "PatsyError at line 4" in heard(model)
