"""A question that is read rightly, and its neighbours that the same facts do not answer."""

import pytest

import whyso

TRIAL = "In a randomised trial, 60% of patients who took the drug recovered, against 40% of those who did not. "
SMOKERS = "30% of smokers get cancer and 10% of non-smokers do. 20% of people smoke. "
TEST = (
    "1% of people have the disease. "
    "The test is positive for 90% of people with the disease and 5% of people without it. "
)
MY_CHANCE = " What is the chance I have the disease?"
CHAIN = "Rain affects traffic. Traffic affects health. "
FORK = "Age affects exercise and health. Exercise affects health. "
ALARM = "The alarm rings if there is smoke or the button is pressed. There was smoke and "
NO_SMOKE = " if there had been no smoke?"


@pytest.mark.parametrize(
    "text",
    [
        f"{TRIAL}Does the drug raise the chance of recovery by more than a third?",
        f"{TRIAL}Does the drug raise the chance of recovery within a week?",
        f"{TRIAL}Does the drug raise the chance of a quick recovery?",
        f"{TRIAL}Does the drug only raise the chance of recovery a little?",
        f"{TRIAL}Does the drug help everyone recover?",
        f"{TRIAL}Does the drug help all patients recover?",
        f"{TRIAL}Does the drug lower the chance of recovery for some patients?",
        f"{TRIAL}Does more of the drug raise the chance of recovery?",
        f"{TRIAL}Does a similar drug raise the chance of recovery?",
        f"{TRIAL}What is the chance that all patients recover with the drug?",
        "In a randomised trial, 60% of patients who took the drug recovered within a year, against 40% of those "
        "who did not within a week. Does the drug raise the chance of recovery?",
        f"{SMOKERS}Does occasional smoking raise the risk of cancer?",
        f"{SMOKERS}Does smoking ever lower the risk of cancer?",
        f"{SMOKERS}Are smokers much more likely to get cancer?",
        f"{SMOKERS}What percent higher is the risk of cancer for smokers?",
        f"{SMOKERS}What is the chance that a smoker gets cancer again?",
        f"{SMOKERS}What is the chance that neither of two smokers gets cancer?",
        f"{SMOKERS}What would the cancer rate be if some people smoked?",
        f"{SMOKERS}What would the cancer rate be if not everyone smoked?",
        f"{SMOKERS}What would the cancer rate be if everyone smoked less?",
        f"{TEST}I tested positive again.{MY_CHANCE}",
        f"{TEST}I tested positive on two tests.{MY_CHANCE}",
        f"{TEST}I tested weakly positive.{MY_CHANCE}",
        f"{TEST}I nearly tested positive.{MY_CHANCE}",
        f"{TEST}My wife tested positive.{MY_CHANCE}",
        f"{TEST}I tested positive. What is the chance she has the disease?",
        f"{TEST}I tested positive. I am vaccinated.{MY_CHANCE}",
        f"{TEST}I tested positive. I feel ill.{MY_CHANCE}",
        f"{TEST}I tested positive. It runs in my family.{MY_CHANCE}",
        f"{TEST}I am high risk and tested positive.{MY_CHANCE}",
        f"{CHAIN}Does rain still affect health without traffic?",
        f"{CHAIN}Does rain affect health in summer?",
        f"{CHAIN}Does rain affect health insurance?",
        f"{CHAIN}Does rain affect mental health?",
        f"{FORK}Is it enough to adjust for a proxy for age to estimate the effect of exercise on health?",
        f"{FORK}Is it enough to adjust for parents' age to estimate the effect of exercise on health?",
        f"{FORK}Are exercise and health strongly correlated?",
        f"{ALARM}the button was pressed. Would the alarm have rung later{NO_SMOKE}",
        f"{ALARM}the button was pressed. Would the alarm have rung twice{NO_SMOKE}",
        f"{ALARM}the button was almost pressed. Would the alarm have rung{NO_SMOKE}",
        f"{ALARM}another button was pressed. Would the alarm have rung{NO_SMOKE}",
        f"{ALARM}he tried to press the button. Would the alarm have rung{NO_SMOKE}",
    ],
)
def test_a_question_that_the_facts_do_not_answer_is_declined(text):
    answer = whyso.ask(text, method="builtin")
    assert answer.status == "unreadable", answer.explanation


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (f"{TRIAL}Does the drug raise the chance of recovery by at least 30 points?", "no"),
        (f"{SMOKERS}Are smokers more likely to get cancer?", "yes"),
        (f"{CHAIN}Does rain affect health at all?", "yes"),
        (f"{FORK}Is it enough to adjust for age to estimate the effect of exercise on health?", "yes"),
        (f"{ALARM}the button was pressed. Would the alarm have rung{NO_SMOKE}", "yes"),
        (
            "In a randomised trial, 60% of patients who took the drug recovered within a week, against 40% of those "
            "who did not. Does the drug raise the chance of recovery within a week?",
            "yes",
        ),
    ],
)
def test_the_plain_question_is_still_answered(text, right):
    assert whyso.ask(text, method="builtin").answer == right


@pytest.mark.parametrize("told", ["I tested positive.", "I tested positive. I am worried."])
def test_a_feeling_does_not_set_a_case_apart(told):
    assert whyso.ask(f"{TEST}{told}{MY_CHANCE}", method="builtin").value == pytest.approx(2 / 13)


def test_a_size_that_the_facts_use_as_a_state_is_read():
    answer = whyso.ask(
        "Wind has a direct effect on dust. For those with wind being strong, the probability of dust being a lot is "
        "0.7. For those with wind being weak, the probability of dust being a lot is 0.2. "
        "If wind is changed to be strong, will dust be more likely to be a lot?",
        method="builtin",
    )
    assert (answer.answer, answer.value) == ("yes", pytest.approx(0.5))
