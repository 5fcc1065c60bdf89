"""Tables on which a plain analysis is confidently wrong."""

import numpy as np
import pytest
from asking import estimate
from scipy.special import expit
from simulated import FRONT_DOOR, coin, table

import whyso

N = 3000
RAISES = "Does dose raise response? Dose was randomized."


@pytest.fixture
def random():
    return np.random.default_rng(0)


def warnings(answer):
    return " ".join(step.summary for step in answer.trace if step.step == "warning")


def trial(random, doses, means):
    arm = np.arange(600) % len(doses)
    return table(dose=np.array(doses)[arm], response=np.array(means)[arm] + random.normal(size=600))


@pytest.mark.parametrize(("doses", "means"), [([1, 2, 3, 4], [0, 0, 5, 5]), ([0, 25, 50, 200], [0, 1, 5, 6])])
def test_a_response_that_never_falls_has_a_positive_slope(random, doses, means):
    answer = whyso.ask(RAISES, data=trial(random, doses, means))
    assert answer.answer == "yes" and answer.value == pytest.approx(np.polyfit(doses, means, 1)[0], rel=0.06)
    assert "no straight line" in warnings(answer)


def test_a_response_that_turns_gets_no_verdict_and_a_straight_one_no_warning(random):
    turning = whyso.ask(RAISES, data=trial(random, [0, 1, 2, 3], [0, 3, 6, 4]))
    assert turning.answer is None and turning.interval[0] > 0 and "opposite sign" in warnings(turning)
    straight = whyso.ask(RAISES, data=trial(random, [0, 1, 2, 3], [0, 1, 2, 3]))
    assert (straight.answer, warnings(straight)) == ("yes", "")


def test_a_bend_behind_a_front_door_is_pointed_out(random):
    hidden = random.normal(size=N)
    t = random.lognormal(0.5 * hidden, 0.7)
    m = np.log(t) + random.normal(size=N)
    answer = estimate(table(t=t, m=m, y=m + hidden + random.normal(size=N)), graph=FRONT_DOOR)
    assert answer.value == pytest.approx(np.polyfit(t, np.log(t), 1)[0], rel=0.15)
    assert "no straight line" in warnings(answer)


def by_place(random, places):
    place = random.integers(0, places, N)
    level = random.normal(size=places)[place]
    return table(t=coin(random, expit(0.8 * level)), y=2 * level + random.normal(size=N), place=place)


def test_numbers_that_are_codes_are_taken_as_categories_or_pointed_out(random):
    assert estimate(by_place(random, 50), adjust="place").value == pytest.approx(0, abs=0.12)
    assert "values of place behave as codes" in warnings(estimate(by_place(random, 400), adjust="place"))


def test_an_interaction_is_found_whatever_the_columns_are_called(random):
    columns = {f"x{n:02}": random.normal(size=N) for n in range(30)}
    both = columns["x28"] * columns["x29"]
    frame = table(t=coin(random, expit(both / 2)), y=both + random.normal(size=N), **columns)
    assert estimate(frame, adjust=list(columns)).value == pytest.approx(0, abs=0.12)


def test_a_rare_outcome_has_the_same_interval_however_it_is_coded():
    t, event = np.arange(1040) < 40, np.arange(1040) > 1010
    plain = estimate(table(t=t, y=event), randomized=True).interval
    assert plain[0] < 0 < plain[1]
    assert estimate(table(t=t, y=1 + 100 * event), randomized=True).interval == pytest.approx(np.multiply(plain, 100))


@pytest.mark.parametrize(
    ("usual", "codes", "told"),
    [([1, 2], [7, 9], "7 and 9"), ([0, 400, 2500], [-999], "-999"), ([20, 50, 70], [998, 999], "998 and 999")],
)
def test_codes_for_missing_values_are_pointed_out_and_rule_out_a_verdict(random, usual, codes, told):
    dose = np.arange(600) % 2
    frame = table(dose=dose, response=np.where(dose, usual[-1], random.choice(usual, 600)))
    assert not warnings(whyso.ask(RAISES, data=frame))
    frame.loc[:3, "response"] = np.resize(codes, 4)
    answer = whyso.ask(RAISES, data=frame)
    assert answer.answer is None and f"response has {told} in 4 rows" in warnings(answer)


def test_outcomes_that_are_missing_from_one_arm_are_pointed_out(random):
    t, y = np.arange(N) % 2, random.normal(size=N)
    uneven = estimate(table(t=t, y=np.where((t == 1) & (y < 0), np.nan, y)), randomized=True)
    assert "of the rows with t = 1 and 0.0% of those with t = 0" in warnings(uneven)
    assert not warnings(estimate(table(t=t, y=np.where(y < 0, np.nan, y)), randomized=True))


def test_a_bare_graph_is_listed_as_an_assumption(random):
    answer = estimate(table(t=np.arange(50) % 2, y=random.normal(size=50)), graph="t -> y")
    assert "no common cause" in answer.assumptions[0]


@pytest.mark.parametrize("unit", [1e160, 1e-300])
def test_numbers_too_large_or_small_to_square_are_refused(random, unit):
    with pytest.raises(whyso.LimitExceeded, match="other units"):
        estimate(table(t=np.arange(50) % 2, y=random.normal(size=50), x=unit * random.normal(size=50)), adjust="x")
