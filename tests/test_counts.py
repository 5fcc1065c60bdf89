"""Facts that are counts, and the intervals that they give."""

from itertools import product
from math import comb, sqrt

import pytest

import whyso


def solve(facts, query, graph=("X -> Y",), **fields):
    return whyso.solve({"graph": list(graph), "facts": facts, "query": query, **fields})


def arms(treated, untreated, query="ATE(X -> Y) > 0", **fields):
    return solve([f"P(Y | X) = {treated}", f"P(Y | not X) = {untreated}"], query, **fields)


def test_a_small_sample_keeps_its_value_and_gets_no_verdict():
    answer = arms("2 of 3", "1 of 3")
    assert (answer.status, answer.answer, answer.value) == ("undetermined", None, pytest.approx(1 / 3))
    assert answer.interval[0] < 0 < answer.interval[1]
    assert "cannot tell it from 0" in answer.explanation
    assert answer.missing == ["A larger sample could settle it."]


def test_a_large_sample_is_solved_and_fractions_stay_exact():
    counted, exact = arms("200 of 300", "100 of 300"), arms("2/3", "1/3")
    assert (counted.status, counted.answer, exact.answer, exact.interval) == ("solved", "yes", "yes", None)
    assert counted.interval == pytest.approx([0.256, 0.407], abs=0.003)


@pytest.mark.parametrize(
    ("count", "interval"),
    [
        ("0 of 10", [0, 1 - 0.025**0.1]),
        ("10 of 10", [0.025**0.1, 1]),
        ("5 of 10", [0.187086, 0.812914]),
        ("(2+3) of (4+6)", [0.187086, 0.812914]),
        ("0 of 1000000000", [0, 3.68888e-9]),
        ("500000 of 1000000", [0.49902, 0.50098]),
    ],
)
def test_one_count_gets_the_exact_interval(count, interval):
    assert solve([f"P(X) = {count}"], "P(X)").interval == pytest.approx(interval, rel=1e-5)


def test_coverage_over_every_sample_of_two_small_arms():
    outcomes = list(product(range(5), range(7)))
    intervals = {(a, b): arms(f"{a} of 4", f"{b} of 6", "ATE(X -> Y)").interval for a, b in outcomes}
    for p, q in product([n / 20 for n in range(21)], repeat=2):
        covering = [(a, b) for (a, b), (low, high) in intervals.items() if low <= p - q <= high]
        chances = (comb(4, a) * p**a * (1 - p) ** (4 - a) * comb(6, b) * q**b * (1 - q) ** (6 - b) for a, b in covering)
        assert sum(chances) >= 0.95, (p, q)


CELLS = ["P(X, Y) = 300 of 1000", "P(X, not Y) = 200 of 1000", "P(not X, Y) = 100 of 1000"]


@pytest.mark.parametrize("facts", [CELLS, [*CELLS, "P(not X, not Y) = 400 of 1000"], CELLS[::-1]])
def test_the_cells_of_one_table_err_against_each_other(facts):
    low, high = solve(facts, "P(X, Y) - P(X, not Y)").interval
    assert (high - low) / 2 == pytest.approx(1.96 * sqrt((0.5 - 0.1**2) / 1000), rel=0.04)


def test_counts_of_the_same_units_are_allowed_to_err_together():
    low, high = solve(["P(X) = 500 of 1000", "P(Y) = 500 of 1000"], "P(X) + P(Y)").interval
    assert (high - low) / 2 == pytest.approx(2 * 1.96 * sqrt(0.25 / 1000), rel=0.04)


def test_an_interval_goes_round_bounds_and_decides_for_them():
    few, many = (arms(f"{6 * n} of {20 * n}", f"{n} of {20 * n}", "PN(X -> Y) > 1/2") for n in (1, 20))
    assert few.bounds == many.bounds == pytest.approx([5 / 6, 1])
    assert (few.answer, many.answer) == (None, "yes")
    assert few.interval[0] < 0.5 < many.interval[0] < 5 / 6


def test_a_ratio_over_a_count_of_zero_has_an_interval_with_no_upper_end():
    answer = arms("15 of 20", "0 of 20", "causal_RR(X -> Y) > 1")
    assert (answer.answer, answer.value, answer.interval[1]) == ("yes", None, None)


def test_a_condition_that_no_sample_could_show_is_still_undefined():
    answer = solve(["P(X) = 0", "P(Y) = 3 of 10"], "P(Y | X)")
    assert (answer.status, answer.bounds, answer.interval) == ("undetermined", None, None)


def test_a_divisor_that_may_be_zero_leaves_the_interval_open():
    assert arms("11 of 20", "9 of 20", "1 / ATE(X -> Y)").interval == [None, None]


def test_counts_may_break_an_assumption_by_chance_but_not_by_more():
    assume = ["monotonic(X -> Y)"]
    assert arms("5 of 100", "8 of 100", assume=assume).status == "undetermined"
    clash = arms("5 of 100", "80 of 100", assume=assume)
    assert clash.status == "inconsistent" and "sampling error" in clash.explanation


def test_a_total_beside_its_parts_does_not_widen_the_interval():
    parts = ["P(X) = 100 of 200", "P(Y | X) = 60 of 100", "P(Y | not X) = 40 of 100"]
    assert solve([*parts, "P(Y) = 100 of 200"], "ATE(X -> Y)").interval == solve(parts, "ATE(X -> Y)").interval


def test_counts_that_the_graph_makes_one_probability_are_pooled():
    graph, risks = ["X -> Y <- Z"], ["P(Y | X, Z) = 18 of 20", "P(Y | X, not Z) = 12 of 30"]
    split = solve([*risks, "P(Z | X) = 20 of 50", "P(Z | not X) = 26 of 50"], "P(Y | do(X=1))", graph)
    whole = solve([*risks, "P(Z) = 46 of 100"], "P(Y | do(X=1))", graph)
    assert (split.value, split.interval) == (0.63, whole.interval)
    assert "pooled" in split.explanation
    assert solve([*risks, "P(Z | X) = 5 of 50", "P(Z | not X) = 45 of 50"], "P(Y)", graph).status == "inconsistent"


def test_what_the_graph_settles_needs_no_sample():
    answer = solve(["P(Y | Z) = 1 of 2"], "ATE(X -> Y) = 0", graph=["X <- Z -> Y"])
    assert (answer.answer, answer.interval) == ("yes", [0, 0])


def test_logic_is_decided_on_the_intervals():
    assert arms("2 of 3", "1 of 3", "not ATE(X -> Y) > 0").answer is None
    assert arms("2 of 3", "1 of 3", "ATE(X -> Y) > 0 or causes(X -> Y)").answer == "yes"


def test_rounding_beside_counts_can_make_the_verdict_fragile():
    assert arms("300 of 1000", "0.27").fragile
    assert not arms("300 of 1000", "0.20").fragile
