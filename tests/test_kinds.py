"""Subgroups, compliers, ratios, and what the explanation adds. The expected values are worked by hand."""

import pytest

import whyso

PLAIN = ["X -> Y"]
HIDDEN = ["X -> Y", "X <-> Y"]
CONFOUNDED = ["X <- Z -> Y", "X -> Y"]
INSTRUMENTED = ["Z -> X -> Y", "X <-> Y"]
UPTAKE = ["P(X | Z) = 7/10", "P(X | not Z) = 2/10", "P(Y | Z) = 4/10", "P(Y | not Z) = 3/10"]


def solve(graph, facts, query, *assume):
    return whyso.solve({"graph": graph, "facts": facts, "assume": list(assume), "query": query})


@pytest.mark.parametrize(
    ("graph", "facts", "query", "value"),
    [
        (CONFOUNDED, ["P(Y | X, Z) = 5/10", "P(Y | not X, Z) = 2/10"], "ATE(X -> Y | Z=1)", 0.3),
        (PLAIN, ["P(Y | X) = 1/2", "P(Y | not X) = 1/5"], "causal_OR(X -> Y)", 4),
        (PLAIN, ["observed_OR(X -> Y) = 3", "P(Y | not X) = 1/10"], "causal_RR(X -> Y)", 2.5),
        (PLAIN, ["observed_OR(X -> Y) = 3", "P(Y | X) = 1/4"], "ATE(X -> Y)", 0.15),
        (PLAIN, ["observed_OR(X -> Y) = 3"], "causal_OR(X -> Y)", 3),
        (PLAIN, ["P(Y | X) / P(Y | not X) = 2", "P(X) = 1/4", "P(Y) = 1/10"], "ATE(X -> Y)", 0.08),
        (HIDDEN, ["causal_RR(X -> Y) = 1/2", "P(Y | do(X=0)) = 3/10"], "ATE(X -> Y)", -0.15),
        (CONFOUNDED, ["observed_RR(X -> Y | Z) = 2", "observed_RR(X -> Y | not Z) = 2"], "causal_RR(X -> Y)", 2),
        (
            CONFOUNDED,
            ["observed_RD(X -> Y | Z) = 2/10", "observed_RD(X -> Y | not Z) = 1/10", "P(Z) = 1/2"],
            "ATE(X -> Y)",
            0.15,
        ),
        (
            ["A -> M -> B -> Y", "A -> Y", "M -> Y"],
            ["P(M | A) = 1/4", "P(Y | A, B, M) = 8/10", "P(Y | A, B, not M) = 4/10"],
            "P(Y | do(A=1, B=1))",
            0.5,
        ),
    ],
)
def test_values(graph, facts, query, value):
    answer = solve(graph, facts, query)
    assert (answer.status, answer.value) == ("solved", pytest.approx(value))


def test_the_effect_among_compliers_is_a_point_only_without_defiers():
    assert solve(INSTRUMENTED, UPTAKE, "LATE(X -> Y by Z)", "monotonic(Z -> X)").value == pytest.approx(0.2)
    answer = solve(INSTRUMENTED, UPTAKE, "LATE(X -> Y by Z)")
    # With the most defiers, 2/10, compliers are 7/10 and their total effect is 1/10 give or take 2/10.
    assert (answer.status, answer.bounds) == ("undetermined", pytest.approx([-1 / 7, 3 / 7]))


def test_a_group_that_the_cause_affects_is_explained():
    graph = ["X -> M -> Y", "X -> Y"]
    assert "M is not held fixed" in solve(graph, [], "ATE(X -> Y | M=1)").explanation
    assert "held fixed" not in solve(CONFOUNDED, [], "ATE(X -> Y | Z=1)").explanation


@pytest.mark.parametrize("ratio", ["observed_RR(X -> Y) = 4", "causal_RR(X -> Y) = 4"])
def test_necessity_from_a_risk_ratio_alone(ratio):
    answer = solve(PLAIN, [ratio], "PN(X -> Y)")
    assert (answer.bounds, answer.sharp) == ([0.75, 1], True)
    assert solve(PLAIN, [ratio], "PN(X -> Y)", "monotonic(X -> Y)").value == 0.75
    assert solve(HIDDEN, [ratio], "PN(X -> Y)").bounds == [0, 1]


def test_an_observed_ratio_says_nothing_of_a_confounded_effect():
    assert solve(HIDDEN, ["observed_RR(X -> Y) = 4"], "causal_RR(X -> Y) > 1").status == "undetermined"


def test_a_relaxed_fact_is_named_and_its_bounds_are_not_called_sharp():
    answer = solve(PLAIN, ["observed_OR(X -> Y) = 9"], "ATE(X -> Y)")
    assert answer.bounds[0] == 0 and 0.5 <= answer.bounds[1] < 1  # the true end is 3/4 - 1/4
    assert answer.sharp is False
    assert "`observed_OR(X -> Y) = 9` could not be used in full" in answer.explanation
    assert [step.details for step in answer.trace if step.step == "relaxed"] == [["observed_OR(X -> Y) = 9"]]


@pytest.mark.parametrize("other", ["P(Y | not X) = 6/10", "P(Y | not X) = 0", "causal_RR(X -> Y) = 3"])
def test_a_ratio_that_cannot_hold(other):
    assert solve(PLAIN, ["observed_RR(X -> Y) = 2", other], "ATE(X -> Y)").status == "inconsistent"


def test_a_ratio_is_rounded_like_any_number():
    facts = ["P(Y | X) = 3/10", "P(Y | not X) = 9/100", "observed_RR(X -> Y) = 3.3"]
    assert solve(PLAIN, facts, "ATE(X -> Y)").value == pytest.approx(0.21)
    assert solve(PLAIN, ["causal_RR(X -> Y) = 2.1"], "PN(X -> Y) > 0.52").fragile
    assert not solve(PLAIN, ["causal_RR(X -> Y) = 2.1"], "PN(X -> Y) > 0.5").fragile


STRATA = ["P(Y | X, Z) = 3/10", "P(Y | not X, Z) = 2/10", "P(Y | X, not Z) = 9/10", "P(Y | not X, not Z) = 8/10"]


@pytest.mark.parametrize("query", ["ATE(X -> Y) > 0", "causal_RR(X -> Y)", "P(Y | do(X=1)) > P(Y | do(X=0))"])
def test_simpsons_paradox(query):
    def explanation(*facts):
        return solve(CONFOUNDED, [*STRATA, "P(Z) = 1/2", *facts], query).explanation

    said = "(Simpson's paradox): P(Y=1 | X=1) is 0.36, while P(Y=1 | X=0) is 0.74."
    assert said in explanation("P(X | Z) = 9/10", "P(X | not Z) = 1/10")
    assert "Simpson" not in explanation("P(X | Z) = 1/10", "P(X | not Z) = 9/10")
    assert "Simpson" not in explanation()


def test_a_distribution_that_nobody_stated_proves_no_paradox():
    """Half and half for W would reverse the association, and nearly all at W=0 would not."""
    uptake = ["P(X | Z, W) = 1", "P(X | not Z, W) = 0", "P(X | Z, not W) = 1/2", "P(X | not Z, not W) = 1/2"]
    answer = solve([*CONFOUNDED, "W -> X"], [*STRATA, "P(Z) = 1/2", *uptake], "ATE(X -> Y)")
    assert answer.value == 0.1 and "Simpson" not in answer.explanation


RACE = ["A -> hit_a -> Y", "B -> hit_b -> Y", "hit_a -> hit_b"]
RACE_RULES = ["hit_a = A", "hit_b = B and not hit_a", "Y = hit_a or hit_b"]


@pytest.mark.parametrize(
    ("graph", "rules", "query", "other"),
    [
        (["A -> Y <- B"], ["Y = A or B"], "P(Y[A=0] | A, B) = 0", " (overdetermination): were it not for B=1,"),
        (["A -> Y <- B", "C -> Y"], ["Y = A or B or C"], "PN(A -> Y | B, C)", "were it not for B=1 and C=1,"),
        (RACE, RACE_RULES, "P(Y[A=0] | A, B) = 1", " (pre-emption): were it not for hit_b=1,"),
        (RACE, RACE_RULES, "P(Y[B=0] | A, B) = 1", "enough: were it not for A=1,"),
        (["A -> Y <- B"], ["Y = A and B"], "P(Y[A=0] | A, B) = 0", None),
        (["A -> Y <- B"], ["Y = A or B"], "PN(A -> Y)", None),
        (["A -> Y <- B"], ["Y = B"], "P(Y[A=0] | A, B) = 0", None),
    ],
)
def test_a_but_for_question_names_any_other_cause_that_was_enough(graph, rules, query, other):
    explanation = solve(graph, rules, query).explanation
    assert "but-for test" in explanation
    assert other in explanation if other else "Another cause" not in explanation


@pytest.mark.parametrize("query", ["ATE(X -> Y)", "P(Y[X=0] | X)", "P(Y[X=1] | X, Y)", "P(Y | do(X=0))"])
def test_other_questions_are_not_called_but_for(query):
    assert "but-for" not in solve(PLAIN, [], query).explanation


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("adjusts(X -> Y by D)", "path X <- A -> C <- B -> Y is open, since conditioning on D opens a collider"),
        ("adjusts(X -> Y by M)", "M lies on the causal path X -> M -> Y"),
        ("adjusts(X -> Y by E)", "E is affected by a variable on a causal path (M -> E)"),
        ("instrument(X -> Y by A | C)", "the path A -> C <- B -> Y is open and does not go through X"),
        ("instrument(X -> Y by B)", "no open path joins it to X"),
        ("instrument(X -> Y by E)", "E is affected by X (X -> M -> E)"),
        ("frontdoor(X -> Y by E)", "the causal path X -> M -> Y goes round it"),
    ],
)
def test_a_no_about_the_graph_gives_its_reason(query, reason):
    answer = solve(["X <- A -> C <- B -> Y", "X -> M -> Y", "C -> D", "M -> E"], [], query)
    assert answer.answer == "no" and reason in answer.explanation


def test_the_baseline_of_a_cause_with_three_states_is_named():
    facts = ["P(Y=1 | X=low) = 0.2", "P(Y=1 | X=high) = 0.7"]
    problem = {"variables": {"X": ["low", "mid", "high"]}, "graph": PLAIN, "facts": facts, "query": "ATE(X=high -> Y)"}
    assert "effect of X=high in place of X=low on Y=1 is 0.5" in whyso.solve(problem).explanation
