"""Texts that a reader of patterns could misread. Each must be declined, quoting the words at fault."""

import json

import pytest
from running import ROOT

import whyso

FACTS = (
    "Jogging affects knee pain. For people who jog, the probability of knee pain is 30%. For people who do not jog, "
    "the probability of knee pain is 10%. "
)
ASKED = "Will jogging increase the chance of knee pain?"


@pytest.mark.parametrize(
    "sentence",
    [
        "Weight confounds this somewhat, we think.",
        "Sorry, the first figure should be 5%.",
        "Those figures are the wrong way round.",
        "Joggers tend to be older.",
        "The probability of jogging is not 30% but 60%.",
        "The probability of jogging is 130%.",
        "The probability of jogging or knee pain is 60%.",
        "The probability of jogging is 20% lower in winter.",
        "Weight indirectly affects jogging.",
        "Weight rarely affects jogging.",
        "My doctor claims weight causes jogging.",
        "Weight or habit causes jogging.",
        "The correlation between jogging and knee pain is 0.3.",
        "Is jogging more likely than not?",
    ],
)
def test_a_sentence_that_cannot_be_used(sentence):
    answer = whyso.ask(f"{FACTS}{sentence} {ASKED}")
    assert answer.status == "unreadable"
    assert sentence.rstrip(".") in answer.explanation


@pytest.mark.parametrize(
    "sentence",
    ["Weight may affect jogging.", "Weight does not affect jogging.", "Weight affects jogging but not knee pain."],
)
def test_a_cause_of_the_treatment_alone_changes_nothing(sentence):
    answer = whyso.ask(f"{FACTS}{sentence} {ASKED}")
    assert (answer.answer, answer.value) == ("yes", pytest.approx(0.2))


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Will swimming increase the chance of knee pain?", "swimming"),
        ("Will jogging increase the chance of hip pain?", "hip pain"),
        ("What is the average effect of jogging on wrist pain?", "wrist pain"),
        ("Will jogging increase the chance of knee pain in winter?", "in winter"),
        ("Will jogging increase the chance of a partner's knee pain?", "partner's"),
        ("Will jogging increase the chance of knee pain by a factor of two?", "factor"),
        ("Will jogging increase or decrease the chance of knee pain?", "increase or decrease"),
        ("Does jogging not raise the chance of knee pain?", "not raise"),
        ("Will jogging double the chance of knee pain?", "double"),
        ("Among women, will jogging increase the chance of knee pain?", "women"),
        ("What is the probability of knee pain for people whose parents jog?", "whose parents"),
        ("What is the probability of knee pain given cycling?", "cycling"),
        ("Is knee pain more likely than hip pain overall?", "hip pain"),
        ("Does jogging positively affect knee pain through swelling?", None),
    ],
)
def test_a_question_that_the_facts_are_not_about(question, words):
    answer = whyso.ask(FACTS + question)
    assert answer.status != "solved", answer.explanation
    assert words is None or (answer.status == "unreadable" and words in answer.explanation)


def test_what_everyone_does_is_an_intervention():
    answer = whyso.ask(f"{FACTS}What is the probability of knee pain if everyone jogged?")
    assert answer.value == pytest.approx(0.3)
    assert "[" in answer.problem.query


def test_a_figure_in_words_is_read():
    answer = whyso.ask(f"{FACTS}The probability of jogging is thirty percent. What is the probability of knee pain?")
    assert answer.value == pytest.approx(0.16)


def conditions(*groups: str) -> str:
    return "".join(f"For {group}, the probability of knee pain is {n}0%. " for n, group in enumerate(groups, 1))


@pytest.mark.parametrize(
    "groups",
    [
        ("people with low weight", "people with normal weight", "people with high weight"),
        ("joggers", "swimmers"),
        ("joggers", "elderly joggers"),
        ("women who jog", "people who do not jog"),
        ("dancers who jog", "nurses who do not jog"),
        ("joggers over 60", "joggers over 70"),
    ],
)
def test_conditions_that_are_not_the_two_states_of_a_variable(groups):
    answer = whyso.ask(f"{conditions(*groups)}Is knee pain more likely for {groups[0]}?")
    assert answer.status in ("unreadable", "undetermined"), answer.explanation


def test_two_outcomes_with_one_noun_are_not_opposites():
    answer = whyso.ask(FACTS.replace("knee pain is 10%", "back pain is 10%") + ASKED)
    assert answer.status in ("unreadable", "undetermined"), answer.explanation


def test_a_modifier_that_only_the_question_has_is_listed():
    answer = whyso.ask(f"{FACTS}Will barefoot jogging increase the chance of knee pain?")
    assert answer.status == "unreadable" or any("barefoot" in sentence for sentence in answer.assumptions)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{FACTS}Knee pain affects jogging. {ASKED}", "cycle"),
        (f"{FACTS}Jogging has no direct effect on knee pain. {ASKED}", "and that it does not"),
        (FACTS, "asks no question"),
        (ASKED, "no facts"),
        ("A key causes entry. A bolt causes no entry. Would there be entry if a key instead of no key?", "two rules"),
        ("Rain causes wet paint. Would the paint be altered badly if rain instead of no rain?", "two states"),
        ("if " * 250 + "so. " + ASKED, "too long"),
    ],
)
def test_says_what_is_wrong(text, words):
    answer = whyso.ask(text)
    assert answer.status == "unreadable"
    assert words in answer.explanation


CASES = [json.loads(line) for line in (ROOT / "tests/cases/own-words.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_everyday_wording_is_answered_rightly_or_declined(case):
    answer = whyso.ask(case["question"])
    if answer.status != "unreadable":
        assert (answer.status, answer.answer) == (case["status"], case["answer"])
        assert case["value"] is None or answer.value == pytest.approx(case["value"], abs=1e-3)
