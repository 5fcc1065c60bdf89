"""Whole short questions in everyday words. The texts are model-written."""

import json
from pathlib import Path

import pytest

import whyso

CONFOUNDED = (
    "Half of the plots are shady. Shady plots get mulch 80% of the time and sunny plots 20% of the time. "
    "In shady plots, survival is 90% with mulch and 60% without. "
    "In sunny plots, survival is 50% with mulch and 10% without. "
)
MULCH_ASKED = " What is the effect of mulch on survival?"
TRIAL = "Mulch was assigned at random. Survival is 70% with mulch and 40% without. "
CROWDS = (
    "The probability of rain is 85%. The probability of crowds given no rain is 75%. "
    "The probability of crowds given rain is 35%. "
)


def ask(text):
    return whyso.ask(text, method="builtin")


def cases(name):
    lines = (Path(__file__).parent / "everyday" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [pytest.param(*json.loads(line).values(), id=str(number)) for number, line in enumerate(lines, 1)]


def assert_right(answer, right):
    """`right` is a yes or no, a value, or a status other than solved."""
    found = (answer.answer if isinstance(right, str) else answer.value) if answer.status == "solved" else answer.status
    assert found == pytest.approx(right, abs=1e-3), answer.explanation


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (f"{TRIAL}The mulch arrives in green sacks.{MULCH_ASKED}", 0.3),
        (
            "The scan picks up 90% of cracked beams and gives an alarm on 10% of the rest. 10% of beams are cracked. "
            "The scan flagged a beam. How likely is it to be cracked?",
            0.5,
        ),
        (
            "10% of dogs have mange. The swab is positive for 90% of infected dogs and 10% of healthy dogs. "
            "What is the chance of mange given a positive swab?",
            0.5,
        ),
        (
            "Regulars tip 40% of the time and non-regulars 10% of the time. Regulars make up 30% of diners. "
            "What is the overall chance of a tip?",
            0.19,
        ),
        (
            "Desks were assigned at random. Back pain is 20% with a standing desk and 30% with a normal desk. "
            "What is the effect of a standing desk on back pain?",
            -0.1,
        ),
        (
            "Freight trains are late 7% of the time, passenger trains 3%. 25% of trains are freight trains. "
            "What is the overall chance that a train is late?",
            0.04,
        ),
        (
            "20% of orders are rush orders. Rush orders are damaged 10% of the time and normal ones 5% of the time. "
            "What is the overall chance that an order is damaged?",
            0.06,
        ),
        (
            "Survival is 70% with mulch and 40% without. The survey ran in a small valley. "
            f"It was written up for a class.{MULCH_ASKED}",
            0.3,
        ),
        (
            "50% of lamps are red, 30% green and 20% blue. The failure rates are 1%, 2% and 7% respectively. "
            "What is the overall chance of failure?",
            0.025,
        ),
        (
            "Shade is the only confounder of mulch and survival. Half of the plots are shady. Survival rates are 90% "
            f"with mulch and 60% without in shady plots, 50% and 10% in non-shady ones.{MULCH_ASKED}",
            0.35,
        ),
        (f"{CROWDS}Are crowds more likely than no rain overall?", "yes"),
    ],
)
def test_it_is_answered(text, right):
    assert_right(ask(text), right)


@pytest.mark.parametrize(("text", "right"), cases("answered"))
def test_a_question_is_read_from_its_parts(text, right):
    assert_right(ask(text), right)


@pytest.mark.parametrize(("text", "right"), cases("traps"))
def test_a_clause_that_changes_the_answer_is_not_passed_over(text, right):
    answer = ask(text)
    if answer.status != "unreadable":
        assert_right(answer, right)


def test_a_design_is_read_in_outline_and_listed_as_a_guess():
    answer = ask(f"Shade muddies things a bit, as gardeners know, being the only confounder. {CONFOUNDED}{MULCH_ASKED}")
    assert answer.value == pytest.approx(0.35)
    assert "is the one confounder" in answer.assumptions[0]


def test_a_hidden_cause_in_outline_leaves_the_effect_open():
    answer = ask(
        "Soil, which we never got round to measuring, surely drives both of them, sadly. "
        f"Survival is 70% with mulch and 40% without.{MULCH_ASKED}"
    )
    assert answer.status == "undetermined"


@pytest.mark.parametrize(
    "text",
    [
        f"{CROWDS}Are crowds more likely than a dry pitch overall?",
        f"Shade is not the only confounder, as gardeners know. {CONFOUNDED}{MULCH_ASKED}",
        f"{TRIAL}The mulch figures were swapped.{MULCH_ASKED}",
        "We know that timer set by Ann causes timer not set by Bob. Timer set by Ann or timer set by Bob causes toast. "
        "Would the kettle lid pop if timer set by Ann instead of timer not set by Ann?",
        "We know that taking the ferry causes dog sadness. Taking the ferry or dog happiness causes biscuit eating. "
        "Would the dog eat biscuits if taking the ferry instead of taking the bridge?",
    ],
)
def test_it_is_declined(text):
    answer = ask(text)
    assert answer.status == "unreadable", answer.problem
