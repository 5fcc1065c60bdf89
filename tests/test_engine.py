"""The engine's corner cases, each with a value worked out apart from it."""

import re
from fractions import Fraction

import pytest
from pytest import approx

import whyso

CONFOUNDED = ["Z -> X", "Z -> Y", "X -> Y"]
INSTRUMENT = ["Z -> X", "X -> Y", "X <-> Y"]


def solve(query, graph=(), facts=(), **more) -> whyso.Answer:
    return whyso.solve({"graph": list(graph), "facts": list(facts), "query": query, **more})


def lines(answer: whyso.Answer, step: str) -> list[str]:
    return [line for found in answer.trace if found.step == step for line in found.details]


def test_terms_whose_conditions_keep_a_known_proportion_are_bounded_together():
    answer = solve("P(A=1 | B=1) + P(A=1 | B=0)", ["B -> A"], ["P(B=1) = 1/10"])
    assert answer.bounds == [0, 2]
    answer = solve("P(A=1 | B=1) + P(A=1 | B=0)", ["B -> A"], ["P(B=1) = 1/10", "P(A=1) = 1/10"])
    assert answer.bounds == approx([1 / 9, 1])


def test_a_partly_stated_confounder_gives_sharp_bounds_on_an_indirect_effect():
    graph = ["X -> M -> Y", "X -> Y", "M <- U -> Y"]
    facts = ["P(U) = 1/2", "P(Y | X=0, M=0) = 1/4", "P(Y | X=0, M=1) = 1/2"]
    facts += [f"P(M | X=0, U={u}) = 1/2" for u in (0, 1)] + ["P(M | X=1, U=0) = 1/2", "P(M | X=1, U=1) = 1"]
    # Only units with U=1 respond, so it is (P(Y | X=0, M=1, U=1) - P(Y | X=0, M=0, U=1)) / 4.
    answer = solve("NIE(X -> Y)", graph, facts)
    assert (answer.bounds, answer.sharp) == ([-1 / 8, 1 / 4], True)


@pytest.mark.parametrize(("query", "sign"), [("ATE(X -> Y)", 1), ("ATE(X -> Y=0)", -1), ("ATE(X=0 -> Y=0)", 1)])
def test_a_constant_effect_is_shown_as_a_ratio(query, sign):
    facts = ["P(X | Z=0) = 15%", "P(X | Z=1) = 55%", "P(Y | Z=0) = 14%", "P(Y | Z=1) = 20%"]
    answer = solve(query, INSTRUMENT, facts, assume=["constant_effect(X -> Y)"])
    assert answer.value == sign * 0.15
    assert ") / (" in lines(answer, "arithmetic")[-1]


def test_a_table_that_breaks_an_independence_does_not_prove_bounds_sharp():
    facts = ["P(B=1) = 1/2", "P(E=0 | B=1) = 1/2", "P(B=0, D=0 | E=0) = 1/2"]
    # E tells nothing of D given B, so P(D=0 | B=0) is at least 3/4, though a linear program alone allows 1/2.
    answer = solve("P(D=0 | B=0)", ["B -> D", "B -> E"], facts)
    assert answer.bounds[0] <= 3 / 4
    assert not answer.sharp or answer.bounds[0] == approx(3 / 4)


def test_an_impossible_query_condition_is_not_blamed_on_the_facts():
    facts = ["Y = not C or X", "P(D=1 | C=0) = 1"]
    answer = solve("P(D=1 | C=1)", ["C -> Y", "X -> Y", "C -> D"], facts, assume=["monotonic(X -> Y=0)"])
    assert (answer.status, answer.bounds) == ("undetermined", None)


def test_a_fact_with_an_impossible_condition_is_inconsistent():
    assert solve("P(Y=1)", ["X -> Y"], ["P(X=1) = 0", "P(Y=1 | X=1) = 1/2"]).status == "inconsistent"


def test_dividing_by_a_quantity_that_is_zero_has_no_answer():
    answer = solve("1 / (P(X=1) - 1/2)", ["X -> Y"], ["P(X=1) = 1/2"])
    assert (answer.status, answer.value) == ("undetermined", None)
    assert "divides by 0" in answer.explanation


def test_an_unbounded_end_is_null():
    assert solve("1 / P(X=1)", ["X -> Y"], ["P(X=1) <= 1/4"]).bounds == [4, None]


def test_states_of_one_variable_share_a_total_of_one():
    states = {name: [str(state) for state in range(50)] for name in "XYZ"}
    assert solve("PN(X=1 -> Y=1)", CONFOUNDED, ["P(Z=1) = 1/2"], variables=states).bounds == [0, 1]


@pytest.mark.parametrize("power", [6, 9, 12, 30])
class TestRareEvents:
    def test_bayes(self, power):
        rare = Fraction(1, 10**power)
        answer = solve("P(D | T)", ["D -> T"], [f"P(D) = {rare}", "P(T | D) = 9/10", f"P(T | D=0) = {rare}"])
        assert answer.value == approx(float(Fraction(9, 10) / (Fraction(19, 10) - rare)), rel=1e-10)

    def test_a_tiny_range_is_not_a_point(self, power):
        answer = solve("P(D, T)", ["D -> T"], [f"P(D) = 1/{10**power}", "P(T | D) >= 1/2"])
        assert answer.status == "undetermined"
        assert answer.bounds == approx([0.5 / 10**power, 1 / 10**power], rel=1e-9, abs=0)

    def test_necessity(self, power):
        facts = [f"P(Y | X=1) = 4/{10**power}", f"P(Y | X=0) = 1/{10**power}"]
        assert solve("PN(X -> Y)", ["X -> Y"], facts).bounds == approx([0.75, 1], rel=1e-9)

    def test_tiny_numbers_clash_beyond_their_own_rounding(self, power):
        assert solve("P(A)", ["A -> B"], [f"P(A) = 1.0e-{power}", f"P(A, B) = 5.0e-{power}"]).status == "inconsistent"


class TestRounding:
    def test_numbers_that_clash_only_within_rounding_are_moved(self):
        facts = ["P(A=a) = 33%", "P(A=b) = 33%", "P(A=c) = 33%"]
        answer = solve("P(A=a)", [], facts, variables={"A": ["a", "b", "c"]})
        assert answer.value == approx(1 / 3)
        assert lines(answer, "rounding")[0] == "P(A=a) = 33%, used as 0.333333333"

    def test_fractions_are_exact(self):
        facts = ["P(A=a) = 33/100", "P(A=b) = 33/100", "P(A=c) = 33/100"]
        assert solve("P(A=a)", [], facts, variables={"A": ["a", "b", "c"]}).status == "inconsistent"

    @pytest.mark.parametrize(
        ("treated", "untreated", "verdict", "fragile"),
        [
            ("31%", "30%", "yes", True),
            ("32%", "30%", "yes", False),
            ("30%", "30%", "no", True),
            ("1/3", "1/3", "no", False),
        ],
    )
    def test_fragile(self, treated, untreated, verdict, fragile):
        answer = solve("ATE(X -> Y) > 0", ["X -> Y"], [f"P(Y | X=1) = {treated}", f"P(Y | X=0) = {untreated}"])
        assert (answer.answer, answer.fragile) == (verdict, fragile)

    def test_a_rounded_zero_does_not_hide_what_it_multiplies(self):
        facts = ["P(X) = 0.00", "P(Y | X=0) = 1/2"]
        answer = solve("P(Y) >= 1/2", ["X -> Y"], facts)
        assert (answer.answer, answer.fragile) == ("yes", True)


class TestConflicts:
    def test_only_the_facts_that_clash_are_named(self):
        facts = ["P(Z) = 1/3", "P(X) = 10%", "P(Y | X) = 1/2", "P(X, Z) = 30%"]
        assert lines(solve("P(Y)", CONFOUNDED, facts), "clash") == ["P(X) = 10%", "P(X, Z) = 30%"]

    @pytest.mark.parametrize("query", ["P(Z=1)", "P(Y=1 | Z=1)", "ATE(X -> Y)"])
    def test_the_instrumental_inequality(self, query):
        facts = ["P(Z=1) = 1/2", "P(X=1, Y=1 | Z=0) = 80%", "P(X=1, Y=0 | Z=1) = 70%"]
        assert solve(query, INSTRUMENT, facts).status == "inconsistent"
        assert solve(query, [*INSTRUMENT, "Z -> Y"], facts).status != "inconsistent"

    @pytest.mark.parametrize("numbers", [("1/10", "9/10"), ("0.10", "0.90")])
    def test_equivalent_estimands_that_disagree(self, numbers):
        facts = ["P(W) = 1/2"]
        for w in 0, 1:
            for z in 0, 1:
                facts += [f"P(Z | W={w}) = 1/2", f"P(X | W={w}, Z={z}) = 1/2"]
                facts += [f"P(Y | W={w}, Z={z}, X={x}) = {numbers[z]}" for x in (0, 1)]
        napkin = ["W -> Z", "Z -> X", "X -> Y", "W <-> X", "W <-> Y"]
        assert solve("ATE(X -> Y)", napkin, facts).status == "inconsistent"


class TestMissing:
    def test_the_base_rate(self):
        assert solve("P(D | T)", ["D -> T"], ["P(T | D=0) = 7%", "P(T | D=1) = 92%"]).missing == ["P(D=1)"]

    def test_the_false_positive_rate(self):
        assert solve("P(D | T)", ["D -> T"], ["P(D) = 4%", "P(T | D=1) = 85%"]).missing == ["P(T=1 | D=0)"]

    def test_the_terms_of_the_graph_come_before_the_question_itself(self):
        assert solve("P(Y)", ["X -> Y"]).missing == ["P(X=1)", "P(Y=1 | X=0)", "P(Y=1 | X=1)"]

    def test_a_confounder_that_no_fact_names(self):
        answer = solve("ATE(X -> Y)", CONFOUNDED, ["P(Y | X=0) = 20%", "P(Y | X=1) = 50%"])
        assert "P(Z=1)" in answer.missing

    def test_an_experiment_where_the_confounder_is_unobserved(self):
        answer = solve("ATE(X -> Y)", CONFOUNDED, ["P(Y | X=0) = 20%", "P(Y | X=1) = 50%"], unobserved=["Z"])
        assert answer.missing == ["P(Y=1 | do(X=1))", "P(Y=1 | do(X=0))"]

    def test_why_nothing_would_do(self):
        (reason,) = solve("PN(X -> Y)", ["X -> Y"], ["P(Y | X=0) = 45%", "P(Y | X=1) = 60%"]).missing
        assert "different worlds" in reason


class TestWording:
    FACTS = ("P(Z) = 30%", "P(X | Z=0) = 20%", "P(X | Z=1) = 70%", "P(Y | X=0, Z=0) = 10%", "P(Y | X=0, Z=1) = 60%")

    def test_do_is_printed_as_it_was_written(self):
        assert solve("P(Y=1 | do(X=0))", CONFOUNDED, self.FACTS).explanation == "P(Y=1 | do(X=0)) is 0.25."
        assert solve("P(Y[X=0]=1)", CONFOUNDED, self.FACTS).explanation == "P(Y[X=0]=1) is 0.25."

    def test_a_value_is_told_apart_from_its_threshold(self):
        assert "is 0.500001, which is above 0.5" in solve("P(X) > 0.5", [], ["P(X) = 0.500001"]).explanation

    @pytest.mark.parametrize("query", ["P(Y[X=0]=1 | X=1)", "P(Z | X=0, Y=1)", "P(Y | do(X=0)) / P(X)"])
    def test_each_line_of_arithmetic_is_right_and_uses_only_earlier_numbers(self, query):
        answer = solve(query, CONFOUNDED, self.FACTS)
        known = {"1", "0.3", "0.2", "0.7", "0.1", "0.6"}
        for line in lines(answer, "arithmetic"):
            _, calculation, result = line.split(" = ")
            assert set(re.findall(r"[\d.]+", calculation)) <= known
            assert eval(calculation.replace("×", "*")) == approx(float(result), rel=1e-5)
            known.add(result)
        assert float(result) == approx(answer.value, rel=1e-5)

    def test_bounds_come_with_their_arithmetic(self):
        answer = solve("P(Y | do(X=1))", ["X -> Y", "X <-> Y"], ["P(X) = 0.6", "P(Y | X=1) = 0.75"])
        last = lines(answer, "arithmetic")[-1]
        assert last == "P(Y=1 | do(X=1)) = 0.4 × [0, 1] + 0.6 × 0.75, which is in [0.45, 0.85]"

    def test_equations_are_worked_through(self):
        answer = solve("P(Y[A=0]=1 | A=1)", ["A -> B", "A -> Y", "B -> Y"], ["B = not A", "Y = A or B"])
        assert lines(answer, "cases") == ["A=1, B[A=0]=1, Y[A=0]=1: yes"]
