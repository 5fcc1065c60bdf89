"""What a pronoun, a denial or a word for a state is taken to be about. The texts are model-written."""

import pytest

import whyso

BY_BOTH = (
    " The chance of mould is 50% with rain and fog, 40% with rain and no fog, 30% with fog and no rain, and 10% with"
    " no rain and no fog. The chance of fog is 60% with rain and 20% without rain. What is the effect of rain on mould?"
)
PUMP = (
    "The pump stalls exactly when the filter clogs or there is a leak. Today the filter clogged and the pump stalled. "
)
PUMP_ASKED = " Would the pump have stalled if the filter had not clogged?"
JARS = (
    "A jar leaks exactly when it is cracked and it is not taped. 20% of jars are cracked. "
    "Independently, 75% of jars are taped. "
)
JARS_ASKED = " How likely is it that it would have leaked if it had not been taped?"
OVEN = (
    "Whether the oven is at {kind} temperature affects cracking. The chance of cracking is 30% when it is hot and 10% "
    "when it is not hot. What is the effect of {kind} temperature on cracking?"
)


def ask(text):
    return whyso.ask(text, method="builtin")


@pytest.mark.parametrize("causes", ["both it and the fog", "it and fog", "the fog and it both", "both fog and it"])
def test_it_in_a_list_is_the_one_that_the_list_leaves_out(causes):
    assert ask(f"Rain affects fog, and {causes} affect mould.{BY_BOTH}").value == pytest.approx(0.32)


def test_it_in_a_list_that_leaves_out_two_is_declined():
    text = "Rain affects fog, and both it and heat affect mould. Does fog affect mould?"
    assert ask(text).status == "unreadable"


@pytest.mark.parametrize(
    "remark",
    [
        "There's no log of a leak.",
        "We have no note of a leak.",
        "There was no video of a leak.",
        "There is no written proof of a leak.",
        "We did not get any news about a leak.",
    ],
)
def test_no_word_of_a_thing_does_not_deny_it(remark):
    assert ask(PUMP + remark + PUMP_ASKED).status in ("undetermined", "unreadable")


@pytest.mark.parametrize("report", ["There was no leak.", "There was no sign of a leak."])
def test_a_thing_that_is_denied(report):
    assert ask(PUMP + report + PUMP_ASKED).answer == "no"


@pytest.mark.parametrize(
    "report",
    ["Jar 7 came out fine.", "This jar is fine.", "Yesterday's jar arrived spotless.", "Mine turned out fine."],
)
def test_a_report_in_strange_words_is_not_set_aside(report):
    assert ask(JARS + report + JARS_ASKED).status == "unreadable"


def test_an_opening_remark_is_set_aside():
    answer = ask(f"We opened a shop last year. {JARS}This jar did not leak.{JARS_ASKED}")
    assert answer.value == pytest.approx(0.15 / 0.95)


@pytest.mark.parametrize("kind", ["a safe", "the ideal", "a normal"])
def test_much_of_a_quality_is_not_the_kind_that_a_name_has(kind):
    assert ask(OVEN.format(kind=kind)).status == "unreadable"


def test_much_of_a_quality_is_high():
    assert ask(OVEN.format(kind="a high")).value == pytest.approx(0.2)
