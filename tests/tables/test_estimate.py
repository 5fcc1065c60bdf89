"""Each estimator against a known truth, and what an answer holds."""

import numpy as np
import pandas as pd
import pytest
import simulated
from asking import estimate, step
from simulated import coin, table

import whyso


def drawn(name, rows=2000):
    frame, fields, _ = simulated.DESIGNS[name](np.random.default_rng(5), rows)
    return frame, fields


@pytest.mark.parametrize("name", [name for name in simulated.DESIGNS if "weak" not in name])
def test_each_design_finds_the_truth_and_its_script_agrees(name, tmp_path, capsys):
    frame, fields = drawn(name, 8000)
    frame.to_csv(tmp_path / "rows.csv", index=False)
    answer = estimate(tmp_path / "rows.csv", **fields)
    true, (low, high) = simulated.truth(name, 400_000), answer.interval
    assert answer.status == "estimated"
    # Three standard errors, of an interval that is narrow enough to mean something.
    assert abs(answer.value - true) < 0.77 * (high - low) < 1.1 * abs(true)
    refuted = {step.refutation: step.passed for step in answer.trace if step.step == "refute"}
    assert refuted == {"placebo": True, "subset": True}
    exec(step(answer, "script").program, {})
    assert float(capsys.readouterr().out) == pytest.approx(answer.value, rel=1e-6)


@pytest.mark.parametrize("name", ["adjustment", "dose", "instrument, numeric", "front door, discrete"])
def test_the_order_of_rows_and_columns_changes_nothing(name):
    frame, fields = drawn(name, 500)
    shuffled = frame.sample(frac=1, random_state=1).iloc[:, ::-1]
    first, second = (estimate(rows, seed=3, **fields).model_dump(exclude={"id", "usage"}) for rows in (frame, shuffled))
    assert first == second


def test_the_seed_moves_the_refutations_alone():
    frame, fields = drawn("randomized, skewed outcome")
    first, second = (estimate(frame, seed=seed, **fields) for seed in (1, 2))
    assert (first.value, first.interval) == (second.value, second.interval)
    assert step(first, "refute").value != step(second, "refute").value


def test_an_answer_shows_the_plain_difference_and_the_balance():
    frame, fields = drawn("adjustment")
    answer = estimate(frame, **fields)
    means = frame.groupby("t").y.mean()
    assert step(answer, "estimate").unadjusted == pytest.approx(means[1] - means[0])
    assert "Nothing but a, b and group confounds t and y" in answer.assumptions[0]
    of_a = next(row for row in step(answer, "balance").covariates if row["name"] == "a")
    assert abs(of_a["after"]) < 0.1 < 0.4 < abs(of_a["before"])


def test_the_sensitivity_figures_follow_their_published_formulas():
    t = np.repeat([0, 0, 1, 1], [900, 100, 700, 300])
    found = step(estimate(table(t=t, y=np.repeat([0, 1, 0, 1], [900, 100, 700, 300])), randomized=True), "sensitivity")
    assert found.e_value == pytest.approx(3 + np.sqrt(3 * 2))
    f = 0.2 * 0.5 / np.sqrt((0.09 + 0.21) / 2)
    assert found.robustness == pytest.approx((np.sqrt(f**4 + 4 * f**2) - f**2) / 2)


def test_a_weak_instrument_gets_a_warning_and_no_false_precision():
    frame, fields = drawn("instrument, weak", 300)
    weak = estimate(frame, **fields)
    assert "z is a weak instrument" in weak.explanation and weak.interval == [None, None]
    frame, fields = drawn("instrument, numeric")
    assert "weak" not in estimate(frame, **fields).explanation


def test_a_graph_leaves_out_colliders_and_mediators():
    random = np.random.default_rng(0)
    a = random.normal(size=4000)
    t = coin(random, 1 / (1 + np.exp(-a)))
    m = t + random.normal(size=4000)
    y = m + t + 2 * a + random.normal(size=4000)
    frame = table(t=t, y=y, a=a, m=m, c=t + y + random.normal(size=4000))
    answer = estimate(frame, graph="a -> t, a -> y, t -> m -> y, t -> y, t -> c, y -> c")
    assert answer.value == pytest.approx(2, abs=0.15) and "Adjusting for a," in answer.explanation


def test_a_graph_shows_its_instrument():
    frame, fields = drawn("instrument, numeric")
    answer = estimate(frame, graph="a -> z, a -> t, a -> y, z -> t, t -> y, u -> t, u -> y")
    assert answer.value == estimate(frame, **fields).value
    assert "u cannot be measured" in answer.assumptions[0]


def test_a_graph_without_a_path_gives_zero():
    answer = estimate(drawn("adjustment")[0], graph="a -> t, a -> y")
    assert (answer.status, answer.value) == ("solved", 0)


def test_with_no_design_a_difference_is_no_effect():
    answer = estimate(drawn("adjustment")[0])
    assert (answer.status, answer.value, answer.bounds) == ("undetermined", None, None)
    assert all(word in " ".join(answer.missing) for word in ("adjust", "graph", "randomized", "instrument"))


def test_a_bounded_outcome_gets_bounds():
    frame = table(t=np.repeat([1, 0], [60, 40]), y=np.r_[np.linspace(5, 10, 60), np.linspace(0, 7, 40)])
    answer = estimate(frame, graph="t -> y, t <-> y", outcome_range=(0, 10))
    assert (answer.status, answer.value) == ("undetermined", None)
    assert answer.bounds == pytest.approx([-2.9, 7.1])
    assert answer.interval[0] < -2.9 and answer.interval[1] > 7.1
    treated = estimate(frame, graph="t -> y, t <-> y", outcome_range=(0, 10), effect="att")
    assert treated.bounds == pytest.approx([-2.5, 7.5])
    with pytest.raises(whyso.InvalidInput, match="outside its stated range"):
        estimate(frame, graph="t -> y, t <-> y", outcome_range=(0, 9))


def test_the_engine_takes_a_discrete_effect_that_no_design_gives():
    """The napkin graph."""
    random, n = np.random.default_rng(0), 60_000
    u, v = (coin(random, np.full(n, 0.5)) for _ in range(2))
    w = coin(random, 0.1 + 0.4 * u + 0.4 * v)
    z = coin(random, 0.2 + 0.6 * w)
    t = coin(random, 0.1 + 0.3 * z + 0.5 * u)
    frame = table(w=w, z=z, t=t, y=coin(random, 0.1 + 0.2 * t + 0.6 * v))
    answer = estimate(frame, graph="w -> z -> t -> y, w <-> t, w <-> y")
    assert answer.status == "estimated" and answer.value == pytest.approx(0.2, abs=0.02)


def test_two_of_several_arms_are_compared():
    frame = pd.DataFrame({"t": np.repeat(["a", "b", "c"], 20), "y": np.repeat([1, 3, 9], 20) + np.tile([0, 1], 30)})
    with pytest.raises(whyso.InvalidInput, match="Name the two to compare"):
        estimate(frame, randomized=True)
    answer = estimate(frame, randomized=True, treated="b", control="c")
    assert answer.value == pytest.approx(-6) and step(answer, "rows").dropped == {"t has another value": 20}


def test_a_handful_of_rows_is_no_firm_result():
    answer = estimate(table(t=[1, 1, 1, 0, 0, 0], y=[1, 1, 0, 1, 0, 0]), randomized=True)
    assert answer.interval[0] < 0 < answer.interval[1] and "cannot tell it from zero" in answer.explanation
    assert estimate(table(t=[1, 0, 0], y=[3, 1, 2]), randomized=True).status == "undetermined"


def test_names_and_labels_stay_text_in_the_script(tmp_path, capsys):
    name, label = "dose'); print('broken", "on\"]\nprint('broken') #"
    frame = pd.DataFrame({name: [label, "control"] * 10, "y": np.tile([5, 1, 6, 2], 5)})
    frame.to_csv(path := tmp_path / "it's.csv", index=False)
    exec(step(whyso.estimate(path, name, "y", randomized=True), "script").program, {})
    assert float(capsys.readouterr().out) == pytest.approx(4)
