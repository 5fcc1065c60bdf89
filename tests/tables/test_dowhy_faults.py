"""The cases in which DoWhy 0.14, used plainly, gives a wrong number, None or a crash."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import simulated
from asking import estimate

import whyso


def exact(names, *chances, rows=100_000):
    """Rows in just the shares of a model. Each chance is of a 1, given the values before it. `u` is hidden."""
    found = []
    for values in product((0, 1), repeat=len(names)):
        parts = [chance(*values[:n]) if values[n] else 1 - chance(*values[:n]) for n, chance in enumerate(chances)]
        found += [values] * round(rows * np.prod(parts))
    return pd.DataFrame(found, columns=list(names)).drop(columns="u", errors="ignore")


def confounded():
    """The effect is 0.5 where c is 0 and 0.05 where it is 1, which 2/3 of the treated are."""
    return exact("cty", lambda: 0.4, lambda c: 0.2 + 0.4 * c, lambda c, t: 0.1 + 0.5 * c + t * (0.5 - 0.45 * c))


def test_the_effect_on_the_treated_is_not_the_average_effect():
    assert estimate(confounded(), adjust="c").value == pytest.approx(0.32)
    assert estimate(confounded(), adjust="c", effect="att").value == pytest.approx(0.5 / 3 + 0.05 * 2 / 3)


@pytest.mark.parametrize("order", [["y"], ["t", "c"], ["c", "y"]])
def test_sorted_rows_with_a_discrete_covariate(order):
    assert estimate(confounded().sort_values(order, ascending=False), adjust="c").value == pytest.approx(0.32)


def test_a_front_door_whose_effects_interact():
    frame = exact(
        "utmy",
        lambda: 0.3,
        lambda u: 0.1 + 0.7 * u,
        lambda u, t: 0.1 + 0.7 * t,
        lambda u, t, m: 0.1 + 0.1 * u + m * (0.2 + 0.6 * u),
    )
    assert estimate(frame, graph=simulated.FRONT_DOOR).value == pytest.approx(0.7 * 0.38)
    treated = estimate(frame, graph=simulated.FRONT_DOOR, effect="att")
    assert treated.value == pytest.approx(0.7 * (0.2 + 0.6 * 24 / 31))


def test_mediation_whose_effects_interact():
    frame = exact("tmy", lambda: 0.5, lambda t: 0.2 + 0.5 * t, lambda t, m: 0.5 - 0.15 * t - 0.2 * m + 0.65 * t * m)
    for query, value in ("NDE(t -> y via m)", -0.02), ("NIE(t -> y via m)", -0.1):
        assert whyso.estimate(frame, graph="t -> m -> y, t -> y", query=query).value == pytest.approx(value)


@pytest.mark.parametrize(
    "fields", [{"adjust": "weigth"}, {"instrument": "weigth"}, {"graph": "weigth -> t, weigth -> y, t -> y"}]
)
def test_a_misspelt_column_gets_a_suggestion(fields):
    with pytest.raises(whyso.InvalidInput, match="Did you mean 'weight'"):
        estimate(confounded().rename(columns={"c": "weight"}), **fields)


def test_an_unidentified_effect_gets_bounds():
    answer = estimate(confounded(), graph="c -> t, c -> y, t -> y", unobserved="c")
    assert (answer.status, answer.value) == ("undetermined", None) and answer.missing
    assert answer.bounds[0] < 0 < 0.32 < answer.bounds[1] == pytest.approx(answer.bounds[0] + 1)


def test_missing_outcomes_are_left_out_and_counted():
    frame = confounded()
    answer = estimate(pd.concat([frame, frame[frame.t == 1].assign(y=np.nan)]), adjust="c")
    assert answer.value == pytest.approx(0.32)
    assert "36,000 where y is missing" in answer.explanation and "missing value" in answer.assumptions[-1]


def test_no_overlap_gives_no_number():
    frame, x = confounded(), np.linspace(-1, 1, 400)
    noise = np.random.default_rng(0).normal(size=400)
    for rows in (
        frame[(frame.c == 1) | (frame.t == 0)],
        simulated.table(c=x, t=x > 0, y=x + noise),
        simulated.table(c=x, t=2 * x, y=x + noise),
        simulated.table(c=x > 0, t=(x > 0) * noise, y=x + noise),
    ):
        answer = estimate(rows, adjust="c")
        assert (answer.status, answer.value) == ("undetermined", None) and "overlap" in answer.explanation


def test_the_treated_may_overlap_where_the_rest_do_not():
    frame = confounded()
    answer = estimate(frame[(frame.c == 1) | (frame.t == 0)], adjust="c", effect="att")
    assert answer.value == pytest.approx(0.05, abs=0.001)


def test_a_cyclic_graph_is_refused():
    with pytest.raises(whyso.InvalidInput, match="cycle"):
        estimate(confounded(), graph="c -> t, t -> y, y -> c")


def test_a_treatment_in_words_and_the_frame_left_as_it_was():
    frame = confounded()
    frame["t"] = frame.t.map({1: "drug", 0: "placebo"})
    before = frame.copy()
    answer = estimate(frame, adjust="c")
    assert answer.value == pytest.approx(0.32) and "t = drug in place of placebo" in answer.explanation
    assert estimate(frame, adjust="c", treated="placebo").value == pytest.approx(-0.32)
    pd.testing.assert_frame_equal(frame, before)


def test_an_instrument_gives_the_effect_among_compliers_and_says_so():
    # Compliers, where u is 1, gain 0.2. The others are never treated and would lose 0.5, so the average is -0.15.
    frame = exact(
        "uzty", lambda: 0.5, lambda u: 0.5, lambda u, z: u * z, lambda u, z, t: 0.6 + t * (0.2 if u else -0.5)
    )
    answer = estimate(frame, instrument="z")
    assert answer.value == pytest.approx(0.2) and "effect among compliers" in answer.explanation
    average = estimate(frame, instrument="z", effect="ate")
    assert (average.status, average.value) == ("undetermined", None) and average.bounds[0] < -0.15 < average.bounds[1]
    assert estimate(frame, instrument="z", effect="att").value == pytest.approx(0.2)
    assumed = estimate(frame, instrument="z", effect="ate", assume="constant_effect(t -> y)")
    assert assumed.value == pytest.approx(0.2) and "same effect on y in everyone" in assumed.assumptions[-1]
