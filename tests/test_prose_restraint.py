"""What free wording rules out, leaves unseen or says in passing. The texts are model-written."""

import pytest

import whyso
from whyso.reader.prose.read import read_prose
from whyso.reader.statements import Unreadable

CLASH = (
    " The chance of rust is 30% with damp and 10% without damp. The chance of damp is 60% with rain and 20% without "
    "rain. The chance of rust is 75% with rain. Does rain raise the chance of rust?"
)
PERMIT = "A permit is issued if and only if the builder has insurance and passes the survey. 70% have insurance"
PERMIT_ASKED = " What is the probability that the permit would have been issued if the builder had had insurance?"
ASKED = " Is the effect of diet on health identifiable?"


@pytest.mark.parametrize(
    "graph",
    [
        "Rain affects rust only through damp, no confounding.",
        "Rain affects rust solely via damp.",
        "The effect of rain on rust runs entirely through damp.",
        "Rain affects damp, which affects rust, with no direct effect.",
        "Rain affects damp and damp affects rust. Nothing else affects rust.",
    ],
)
def test_an_effect_that_is_ruled_out_is_not_assumed(graph):
    assert whyso.ask(graph + CLASH).status == "inconsistent"


@pytest.mark.parametrize("remark", ["", " Nothing else affects both."])
def test_an_effect_that_is_only_unmentioned_is_assumed(remark):
    answer = whyso.ask(f"Rain affects rust through damp.{remark}{CLASH}")
    assert answer.answer == "yes" and "also has a direct effect" in answer.assumptions[-1]


@pytest.mark.parametrize(
    "cause",
    [
        "Growers pick the method on a hunch about the soil that is not recorded and that also affects blight.",
        "The grower picks a method from a hunch which we cannot measure, and which affects blight.",
    ],
)
def test_a_clause_is_no_hidden_variable(cause):
    answer = whyso.ask(
        f"55% of plots had mulch. Blight occurred in 9% of plots with mulch and 23% of plots without. {cause} "
        "Please give the effect of mulch on blight."
    )
    assert answer.status == "unreadable" and "asks no question" not in answer.explanation


@pytest.mark.parametrize("fate", ["was never looked at", "was not even assessed", "was never carried out"])
def test_what_was_not_looked_at_did_not_fail(fate):
    answer = whyso.ask(f"{PERMIT}. My builder had no insurance, so the survey {fate}.{PERMIT_ASKED}")
    assert answer.status in ("unreadable", "undetermined")


def test_what_was_not_passed_failed():
    assert whyso.ask(f"{PERMIT}. My builder had no insurance and did not pass the survey.{PERMIT_ASKED}").value == 0


@pytest.mark.parametrize("remark", ["; that is independent of the survey", ", which is unrelated to the survey result"])
def test_independence_is_no_report(remark):
    assert whyso.ask(f"{PERMIT}{remark}. My builder had no insurance.{PERMIT_ASKED}").status == "undetermined"


def test_both_states_are_no_report():
    answer = whyso.ask(
        "We stock both new and old tyres. Cracks occur in 60% of old tyres and 20% of new tyres. "
        "What percentage of all the tyres have cracks?"
    )
    assert (answer.status, answer.bounds) == ("undetermined", [0.2, 0.6])


@pytest.mark.parametrize(
    "text",
    [
        "Diet affects health. Unmeasured confounders act on both diet and health.",
        "Some hidden confounders affect diet and health, and diet affects health.",
        "Diet depends on unobserved confounders, and health depends on diet and those same confounders.",
    ],
)
def test_hidden_confounders_are_a_name(text):
    reading = read_prose(text + ASKED)
    assert set(reading.edges) == {("diet", "health"), ("confounders", "diet"), ("confounders", "health")}
    assert reading.unobserved == ["confounders"]


def test_no_hidden_confounders_are_no_name():
    assert whyso.ask("Diet affects health. No hidden confounders affect diet and health." + ASKED).answer == "yes"


@pytest.mark.parametrize(
    "text",
    [
        "We cannot measure rainfall, which is high 40% of the time.",
        "Rainfall is unrecorded; it is high with probability 40%.",
    ],
)
def test_a_hidden_variable_with_its_share(text):
    reading = read_prose(f"Rainfall affects diet and health, and diet affects health. {text}{ASKED}")
    assert reading.unobserved == ["rainfall"] and [own.line for own in reading.chances] == ["P(rainfall=high) = 40%"]


def test_it_is_the_subject_of_an_opening_question():
    facts = "It affects sleep, and sleep affects health."
    assert ("diet", "sleep") in read_prose(f"Does diet affect health? {facts}").edges
    with pytest.raises(Unreadable):
        read_prose(f"{facts} Does diet affect health?")


@pytest.mark.parametrize(
    "text",
    [
        "In this small, closed town, diet affects health.",
        "Wealth, which nobody can observe, is a cause of diet. Diet affects health.",
    ],
)
def test_words_round_an_edge(text):
    assert ("diet", "health") in read_prose(text + ASKED).edges


def test_a_question_on_the_line_after_a_list():
    assert whyso.ask("edges: A->B\nhidden confounders: A<->B\nis the effect of A on B identifiable?").answer == "no"


def test_a_share_of_everyone_has_no_condition():
    answer = whyso.ask(
        "25% of roads are icy. Of all trips, 43% are late trips on dry roads and 24% are late trips on icy roads. "
        "Is a late trip more likely on icy roads?"
    )
    assert answer.status == "unreadable" or answer.answer == "yes"
