"""Problems too large for a joint table, and what the engine does at its limits."""

from fractions import Fraction
from itertools import combinations, count
from random import Random

import pytest
from pytest import approx

import whyso
from whyso.engine import simplex
from whyso.engine.region import Region
from whyso.engine.stops import Deadline
from whyso.problem import limits
from whyso.problem.parse import parse


def chain(length: int) -> dict:
    """Each variable copies the one before it 99 times in 100."""
    steps = [(f"V{i}", f"V{i + 1}") for i in range(length)]
    tables = [f"P({b}=1 | {a}={state}) = {chance}" for a, b in steps for state, chance in enumerate(["0.01", "0.99"])]
    return {"graph": [f"{a} -> {b}" for a, b in steps], "facts": ["P(V0=1) = 0.30", *tables]}


def test_a_long_chain_of_tables():
    assert whyso.solve({**chain(300), "query": "ATE(V0 -> V300)"}).value == approx(0.98**300, rel=1e-8)


def test_a_sturdy_answer_on_a_long_chain_is_not_fragile():
    answer = whyso.solve({**chain(40), "query": "ATE(V0 -> V40) > 0"})
    assert (answer.answer, answer.fragile) == ("yes", False)


def test_a_long_chain_with_a_redundant_rounded_fact():
    problem = chain(40)
    problem["facts"].append("P(V1=1) = 0.30")  # The tables give 0.304.
    assert whyso.solve({**problem, "query": "ATE(V0 -> V40)"}).value == approx(0.98**40)


def test_a_long_chain_with_a_false_fact():
    problem = chain(20)
    problem["facts"].append("P(V20=1) = 0.90")
    assert whyso.solve({**problem, "query": "ATE(V0 -> V20)"}).status == "inconsistent"


def test_a_long_chain_names_its_one_missing_entry():
    problem = chain(100)
    problem["facts"].remove("P(V25=1 | V24=1) = 0.99")
    assert whyso.solve({**problem, "query": "ATE(V0 -> V100)"}).missing == ["P(V25=1 | V24=1)"]


def test_a_long_chain_of_equations():
    facts = [f"V{i + 1} = not V{i}" for i in range(501)]
    assert whyso.solve({"graph": chain(501)["graph"], "facts": facts, "query": "P(V501[V0=0]=1 | V0=1)"}).value == 1


def test_a_wide_equation():
    causes = [f"V{i}" for i in range(200)]
    problem = {"graph": [f"{cause} -> Y" for cause in causes], "facts": [f"Y = {' or '.join(causes)}"]}
    assert whyso.solve({**problem, "query": "P(Y[V0=0]=1 | V1=1)"}).value == 1
    problem["facts"] += [f"P({cause}) = 1/1000" for cause in causes]
    assert whyso.solve({**problem, "query": "PN(V0 -> Y)"}).value == approx(0.999**199)


def test_many_unlikely_observations_never_give_a_wrong_number():
    signs = [f"E{i}" for i in range(200)]
    facts = ["P(C) = 1/2", "P(E0 | C=1) = 2/1000", *(f"P({sign} | C=0) = 1/1000" for sign in signs)]
    facts += [f"P({sign} | C=1) = 1/1000" for sign in signs[1:]]
    problem = {"graph": [f"C -> {sign}" for sign in signs], "facts": facts, "query": f"P(C | {', '.join(signs)})"}
    # Without long doubles the chance of the observations underflows, and the engine says that it cannot tell.
    assert whyso.solve(problem).bounds in (approx([2 / 3, 2 / 3]), [0, 1])


def test_a_problem_past_the_size_limit_gets_wide_bounds_and_a_reason():
    problem = chain(30)
    problem["graph"] += [f"V{i} <-> V{i + 1}" for i in range(30)]
    answer = whyso.solve({**problem, "query": "PNS(V0 -> V30)"})
    assert (answer.status, answer.bounds, answer.sharp) == ("undetermined", [0, 1], False)
    assert "too large" in answer.missing[0]


@pytest.mark.parametrize("looks", [3**power for power in range(8)])
def test_stopping_at_any_moment_only_widens_the_bounds(looks, monkeypatch):
    clock = count()
    monkeypatch.setattr("whyso.engine.stops.monotonic", lambda: next(clock) * limits.SOLVE_SECONDS / looks)
    facts = ["P(X) = 30%", "P(Y | X=0) = 41%", "P(Y | X=1) = 62%"]
    answer = whyso.solve({"graph": ["X -> Y", "X <-> Y"], "facts": facts, "query": "ATE(X -> Y)"})
    low, high = answer.bounds or (-1, 1)
    assert low <= -0.401 and high >= 0.599
    assert answer.status == "undetermined" and answer.missing


def test_one_large_adjustment_set():
    causes = sorted(f"Z{i}" for i in range(40))
    graph = ["X -> Y", *(f"{cause} -> {end}" for cause in causes for end in "XY")]
    assert whyso.solve({"graph": graph, "query": "adjustment_sets(X -> Y)"}).sets == [causes]


def test_a_list_of_sets_that_is_cut_short_says_so():
    graph = ["X -> Y", *(f"X <- A{i} -> B{i} -> Y" for i in range(7))]
    answer = whyso.solve({"graph": graph, "query": "adjustment_sets(X -> Y)"})
    assert len(set(map(tuple, answer.sets))) == limits.SETS < 2**7
    assert answer.explanation.startswith("Some of the")


@pytest.mark.parametrize("seed", range(40))
def test_the_exact_simplex_and_highs_agree_with_trying_every_corner(seed, monkeypatch):
    random = Random(seed)
    # Each constraint holds at (1, 1, 1), so the region is not empty.
    weights = ([random.randint(-9, 9) for _ in range(3)] for _ in range(5))
    constraints = [row if sum(row) >= 0 else [-weight for weight in row] for row in weights]
    top, bottom = [random.randint(1, 9) for _ in range(3)], [random.randint(1, 9) for _ in range(3)]

    def dot(row, point):
        return sum(weight * part for weight, part in zip(row, point, strict=True))

    faces = [*constraints, [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    edges = [[a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)] for a, b in combinations(faces, 2)]
    corners = [p for e in edges for p in (e, [-x for x in e]) if any(p) and all(dot(f, p) >= 0 for f in faces)]
    values = [Fraction(dot(top, corner), dot(bottom, corner)) for corner in corners]

    upper, lower, *forms = ({i: w for i, w in enumerate(row) if w} for row in (top, bottom, *constraints))
    assert simplex.ratio_range(upper, lower, forms, Deadline(60)) == (min(values), max(values))
    monkeypatch.setattr("whyso.engine.region._SMALL", 0)
    region = Region({i: {i: 1} for i in range(3)}, forms, Deadline(60))
    assert region.range(upper, lower) == approx((float(min(values)), float(max(values))), rel=1e-11)


def test_identification_on_the_longest_chain():
    last = limits.VARIABLES - 1
    problem = {"graph": [f"V{i} -> V{i + 1}" for i in range(last)], "query": f"identifiable(V0 -> V{last})"}
    assert whyso.solve(problem).answer == "yes"


def test_adjustment_sets_along_a_ladder():
    rails = [f"{rail}{i} -> {rail}{i + 1}" for rail in "AB" for i in range(1, 99)]
    graph = ["A1 -> X", "B1 -> X", "X -> Y", "A99 -> Y", "B99 -> Y", *rails]
    answer = whyso.solve({"graph": graph, "query": "adjustment_sets(X -> Y)"})
    assert len(set(map(tuple, answer.sets))) == limits.SETS
    assert {(first[0], second[0]) for first, second in answer.sets} == {("A", "B")}


def test_a_front_door_set_that_is_more_than_a_cut():
    # {A, C} cuts every causal path, but leaves C <- B -> Y open.
    graph = ["X <-> Y", "X -> A -> B -> C -> Y", "B -> Y", "X -> D -> C"]
    answer = whyso.solve({"graph": graph, "query": "frontdoor_sets(X -> Y)"})
    assert answer.sets == [["A", "D"], ["B", "C"], ["B", "D"]]


@pytest.mark.parametrize(
    "fact",
    [
        "P(Y=1) = 1",
        "P(Y=0, X=1 | Z=high) = 0.30",
        "P(Y=1 | X=0, Z=low) = 12.5%",
        "P(Y=1 | X=0) = 100%",
        "P(Y=1 | W=a, X=1) = 0.3",
        "P(Y=1 | New=1) = 0.3",
        "P(Y=1 | Z=1) = 0.3",
        "P(Y=1 | not=1) = 0.3",
        "P(Y=1) = 1.5",
    ],
)
def test_the_short_cut_for_table_entries_reads_as_the_grammar_does(fact, monkeypatch):
    def outcome():
        states = {"Z": ["low", "high"], "W": ["a", "a, X=1"]}
        problem = whyso.Problem(
            variables=states, graph=["X -> Y", "not -> Y"], unobserved=["X"], facts=[fact], query="P(Y)"
        )
        try:
            parsed = parse(problem)
        except whyso.InvalidInput as error:
            return str(error)
        return parsed.statements, parsed.states, parsed.open_ended

    with_short_cut = outcome()
    monkeypatch.setattr("whyso.problem.parse.TableEntries.read", lambda self, text: None)
    assert with_short_cut == outcome()
