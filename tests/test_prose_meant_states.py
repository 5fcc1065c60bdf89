"""Words that seem to pick a state of a variable, and either do not or pick the other one."""

import pytest

import whyso

BELT = (
    "The belt speed affects jams. There is no confounding. With normal speed, the probability of jams is 0.3. "
    "With slow speed, the probability of jams is 0.1. "
)
MEDIATED = (
    "X -> M -> Y and X -> Y. P(M=1|X=0)=0.2, P(M=1|X=1)=0.8, P(Y=1|X=0,M=0)=0.3, P(Y=1|X=0,M=1)=0.4, "
    "P(Y=1|X=1,M=0)=0.6, P(Y=1|X=1,M=1)=0.9. Calculate the natural indirect effect of X on Y "
)
TWO_CAUSES = (
    "Low fuel and leaks are independent causes of stalling. Fuel is low in 10% of vans and leaks are in 20%. "
    "Vans stall in 90% of cases with both, 80% with low fuel only, 40% with leaks only and 5% with neither. "
    "Mine stalled. What's the chance of leaks?"
)


def plant(noun, verb):
    return (
        f"Dust leads to pump {noun}, with no confounding. Pumps {verb} in 30% of plants with dust and 10% without. "
        f"What is the effect of dust on {noun}?"
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (f"{BELT}What is the effect on jams of switching from normal to slow?", -0.2),
        (f"{BELT}What is the effect on jams of switching from slow to normal?", 0.2),
        (f"{BELT}What is the effect on jams of changing the speed from normal to slow?", -0.2),
        (f"{BELT}What is the effect on jams of changing the speed from slow to normal?", 0.2),
        (f"{MEDIATED}(baseline X=0).", 0.06),
        (f"{MEDIATED}with X=0 as the baseline.", 0.06),
        (plant("shutdowns", "shut down"), 0.2),
        (plant("breakdowns", "break down"), 0.2),
    ],
)
def test_the_state_that_is_meant_is_read(text, value):
    found = whyso.ask(text, method="builtin")
    assert found.value == pytest.approx(value), found.explanation


@pytest.mark.parametrize(
    "text",
    [
        f"{MEDIATED}(baseline X=1).",
        f"{MEDIATED}(X=0).",
        plant("fires", "burn down"),
        TWO_CAUSES,
        "Do you think people deserve credit for things they caused by pure good luck? "
        "My chess club split 50/50 on it last night.",
    ],
)
def test_a_state_in_doubt_is_declined(text):
    found = whyso.ask(text, method="builtin")
    assert found.status == "unreadable", found.explanation
