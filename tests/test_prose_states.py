"""A question is read only where its words tell which state of a variable is meant."""

import pytest

import whyso

DIVERS = (
    "Being a novice affects both renting gear and panicking, and it's the only confounder. 30% of members are novices; "
    "60% of them rent gear, compared with 20% of the trained. Novices panic 40% of the time with gear and 60% without; "
    "trained divers 5% with and 15% without. "
)
FERRY = "The ferry is cancelled if and only if there is a gale or there is a strike. There was a gale and a strike. "
VASE = (
    "A vase cracks exactly when it has a flaw or is damp. 10% of vases have a flaw and, independently, 25% are damp. "
    "This one was damp and cracked. "
)
LICENCE = (
    "A licence is issued if and only if the applicant has a permit and passes the audit, which are independent. "
    "70% of applicants have a permit. 40% pass the audit. "
)
HENS = "Mites are found on 60% of outdoor hens and 20% of indoor hens. "
COACHING = (
    "Coaching affects promotion. There is no confounding. P(coaching) = 0.3. P(promotion | coaching) = 0.6. "
    "P(promotion | no coaching) = 0.2. "
)
SALT = (
    "A taste for salt affects thirst. There is no confounding. "
    "P(thirst | taste for salt) = 0.6. P(thirst | no taste for salt) = 0.2. "
)
PRACTICE = (
    "The amount of practice affects recovery. There is no confounding. The chance of little practice is 30%. "
    "With little practice, the chance of recovery is 20%. With enough practice, the chance of recovery is 60%. "
)
FORK = "Age affects diet and fitness. Diet affects fitness. "


@pytest.mark.parametrize(
    "text",
    [
        "Being a novice affects panicking. 30% of members are novices. Novices panic 40% of the time and "
        "trained crew 5% of the time. What is the chance of panicking for the crew?",
        "We keep both indoor and outdoor hens. " + HENS + "What percentage of all the hens have mites?",
        FERRY + "Would we have sailed if there had been no strike?",
        FERRY.replace("cancelled", "called off") + "Would the ferry have left if there had been no strike?",
        VASE.replace("cracks", "cracks in the oven") + "How likely is it that it would have come out whole if dried?",
        LICENCE + "She had no permit, so the audit was never opened. "
        "What is the probability that she would have got the licence with a permit?",
        "A loan is granted if and only if the applicant has a job and a clean file. 30% have a job; that is "
        "independent of the state of their file. A loan was refused. "
        "How likely is it that it would have been granted with a job?",
        "55% of patients had laser surgery. Scars occurred in 9% of them and in 23% of those who had open surgery. "
        "Doctors choose the approach on an impression of fitness that is not recorded and that also affects scars. "
        "Please give the causal risk difference, laser minus open.",
    ],
)
def test_a_state_that_the_words_do_not_tell_is_not_guessed(text):
    assert whyso.ask(text, method="builtin").status in ("unreadable", "undetermined")


@pytest.mark.parametrize(
    ("text", "answer", "value"),
    [
        (
            DIVERS + "For the trained divers who did rent gear, how much did it raise their chance of panicking?",
            None,
            -0.1,
        ),
        (HENS + "What percentage of indoor hens have mites?", None, 0.2),
        (FERRY + "Would the ferry have been cancelled if there had been no strike?", "yes", 1),
        (VASE + "How likely is it that it would have come out whole if it had not been damp?", None, 0.9),
        (VASE + "How likely is it that it would have happened if it had not been damp?", None, 0.1),
        (
            LICENCE + "She had no permit and did not pass the audit. "
            "What is the probability that she would have got the licence with a permit?",
            None,
            0,
        ),
        (
            PRACTICE
            + "Would the patients short of practice have been more likely to recover had they practiced enough?",
            "yes",
            0.4,
        ),
        (
            "Gender affects admission. There are no other causes. 30% of female candidates are accepted, against 50% "
            "of male candidates. Would the females have had a better chance of acceptance had they been male?",
            "yes",
            0.2,
        ),
        (SALT + "Will a taste for salt make the thirst more likely?", "yes", 0.4),
        (COACHING + "Is having a promotion more likely than not having it?", "no", 0.32),
        (COACHING + "Would those with coaching have been less likely to get a promotion as non-coached?", "yes", -0.4),
        (
            "Price affects demand. Rain affects demand. For shops whose price is low, what would the change in the "
            "probability of rain have been if their price had been high?",
            None,
            0,
        ),
    ],
)
def test_a_state_that_the_words_tell_is_read(text, answer, value):
    found = whyso.ask(text, method="builtin")
    assert (found.answer, found.value) == (answer, pytest.approx(value, abs=1e-3)), found.explanation


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (
            "To learn what diet does to fitness, one analyst correlates the two across everybody, while a second does "
            "so within each level of age. Is the first analyst's approach the more correct one?",
            "no",
        ),
        (
            "We want to know how diet affects fitness. "
            "Is a correlation split by age more correct for this than the pooled one?",
            "yes",
        ),
    ],
)
def test_two_analyses_are_told_apart(question, answer):
    assert whyso.ask(FORK + question, method="builtin").answer == answer
