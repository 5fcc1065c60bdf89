"""Queries on a table's frequencies, against models whose every unit is listed."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from asking import step

import whyso
from whyso.tables.opening import open_table
from whyso.tools.estimation.frequencies import bootstrap, evaluate

BACK_DOOR, INSTRUMENT = "X <- C -> Y, X -> Y", "Z -> X -> Y, X <-> Y"
MEDIATORS, NAPKIN = "X -> M -> Y, X -> N -> Y, X -> Y", "W -> Z -> X -> Y, X <-> W <-> Y"


@pytest.fixture(autouse=True)
def few_draws(monkeypatch):
    monkeypatch.setattr(bootstrap, "_DRAWS", (39,))


class Units:
    """A variable is 1 in so many fifths of the units, or is a coin. Those named with a U are not in the table."""

    def __init__(self, coins, **fifths):
        self.coins, self.fifths = coins.split(), fifths
        grid = np.array(list(product(*[range(2)] * len(self.coins), *[range(5)] * len(fifths)))).T
        self.noise = dict(zip([*self.coins, *fifths], grid, strict=True))

    def __call__(self, **held):
        world = pd.DataFrame({name: held.get(name, self.noise[name]) for name in self.noise})
        for name, rule in self.fifths.items():
            world[name] = held.get(name, (self.noise[name] < rule(world)) * 1)
        return world

    def gain(self, among=slice(None), **held):
        return (self(**{"X": 1, **held}).Y - self(X=0).Y)[among].mean()

    def table(self, copies=8):
        return pd.concat([self().filter(regex="^[^U]")] * copies, ignore_index=True)


confounded = Units("C", X=lambda w: 1 + 3 * w.C, Y=lambda w: 1 + 2 * w.X + 2 * w.C - w.X * w.C)
mediated = Units("X", M=lambda w: 1 + 2 * w.X, N=lambda w: 1 + 3 * w.X, Y=lambda w: 2 - w.M + w.N + 3 * w.X * w.M - w.X)
front = Units("U", X=lambda w: 1 + 3 * w.U, M=lambda w: 1 + 3 * w.X, Y=lambda w: 1 + w.U + w.M + w.M * w.U)
napkin = Units("U1 U2", W=lambda w: 1 + w.U1 + 2 * w.U2, Z=lambda w: 1 + 2 * w.W, X=lambda w: 1 + w.Z + 2 * w.U1,
               Y=lambda w: 1 + w.X + 2 * w.U2)  # fmt: skip
urged = Units("U Z", X=lambda w: 1 + w.Z + w.U + w.Z * w.U, Y=lambda w: 2 - w.X - w.U + 4 * w.X * w.U)
NECESSITY = confounded.gain(confounded().eval("X == 1 and Y == 1"))


def counted(names, counts):
    """A table with so many rows of 0...0, of 0...1, and so on."""
    return pd.DataFrame(np.repeat(list(product((0, 1), repeat=len(names))), counts, axis=0), columns=list(names))


def ask(table, query, graph="", **more):
    answer = whyso.estimate(table, query=query, graph=graph, **more)
    if answer.bounds:
        again = whyso.solve(answer.problem)
        assert (again.value, again.bounds) == (answer.value, answer.bounds)
    return answer


@pytest.mark.parametrize(
    ("units", "graph", "query", "assume", "truth"),
    [
        (confounded, BACK_DOOR, "ATE(X -> Y)", "", confounded.gain()),
        (confounded, BACK_DOOR, "ETT(X -> Y)", "", confounded.gain(confounded().X == 1)),
        (confounded, BACK_DOOR, "causal_RR(X -> Y)", "", confounded(X=1).Y.mean() / confounded(X=0).Y.mean()),
        (confounded, BACK_DOOR, "PN(X -> Y)", "monotonic(X -> Y)", NECESSITY),
        (confounded, BACK_DOOR, "P(Y[X=0]=0 | X, Y)", "monotonic(X -> Y)", NECESSITY),
        (mediated, MEDIATORS, "NDE(X -> Y)", "", mediated.gain(M=mediated(X=0).M, N=mediated(X=0).N)),
        (mediated, MEDIATORS, "NIE(X -> Y via M)", "", mediated.gain(X=0, M=mediated(X=1).M)),
        (front, "X -> M -> Y, X <- U -> Y", "ATE(X -> Y)", "", front.gain()),
        (napkin, NAPKIN, "ATE(X -> Y)", "", napkin.gain()),
        (urged, INSTRUMENT, "LATE(X -> Y by Z)", "monotonic(Z -> X)", urged.gain(urged(Z=1).X > urged(Z=0).X)),
    ],
)
def test_a_whole_population_gives_the_truth_and_a_sample_comes_near(units, graph, query, assume, truth):
    whole = ask(units.table(), query, graph, assume=assume)
    assert (whole.status, whole.value) == ("estimated", pytest.approx(truth))
    assert whole.interval[0] < truth < whole.interval[1]
    sample = ask(units.table().sample(50_000, replace=True, random_state=1), query, graph, assume=assume)
    width = sample.interval[1] - sample.interval[0]
    assert abs(sample.value - truth) < width < 0.1
    assert "reject" not in whole.explanation + sample.explanation


def test_what_is_not_identified_gets_sharp_bounds_and_a_reason():
    necessity = ask(confounded.table(), "PN(X -> Y)", BACK_DOOR)
    assert (necessity.status, necessity.value, necessity.sharp) == ("undetermined", None, True)
    assert necessity.interval[0] < necessity.bounds[0] == pytest.approx(NECESSITY)
    assert "monotonic(X=1 -> Y=1)" in necessity.missing[0]
    # Balke and Pearl's bounds for the vitamin A trial.
    vitamin = ask(counted("ZXY", [74, 11514, 0, 0, 34, 2385, 12, 9663]), "ATE(X -> Y)", INSTRUMENT)
    assert vitamin.bounds == pytest.approx([-0.1946, 0.0054], abs=1e-4)
    assert -0.21 < vitamin.interval[0] < vitamin.bounds[0] < vitamin.bounds[1] < vitamin.interval[1] < 0.02
    assert "hidden common cause" in vitamin.missing[0]


@pytest.mark.parametrize(
    ("query", "graph", "advice"),
    [
        ("LATE(X -> Y by Z)", INSTRUMENT, "monotonic(Z=1 -> X=1)"),
        ("PNS(dose=2 vs 1 -> Y)", "dose -> Y", "monotonic(dose=2 vs 1 -> Y=1)"),
    ],
)
def test_the_assumption_that_is_advised_settles_the_query(query, graph, advice):
    table = urged.table().eval("dose = X + Z")
    assert advice in ask(table, query, graph).missing[0]
    assert ask(table, query, graph, assume=advice).status == "estimated"


@pytest.mark.parametrize(("option", "role"), [("treated", "treatment"), ("control", "treatment"), ("event", "outcome")])
def test_a_value_without_its_column_is_refused(option, role):
    with pytest.raises(whyso.InvalidInput, match=f"no {role} is named"):
        ask(confounded.table(), "ATE(X -> Y)", BACK_DOOR, **{option: "0"})


def test_an_empty_cell_gives_bounds_unless_the_query_does_without_it():
    table = counted("CXY", [30, 10, 20, 20, 10, 10, 0, 0])
    average = ask(table, "ATE(X -> Y)", BACK_DOOR)
    assert (average.status, average.value, average.bounds) == ("undetermined", None, pytest.approx([0.1, 0.3]))
    assert average.interval[0] < 0 and average.interval[1] > 0.4 and "no row for (C=1, X=1)" in average.missing[0]
    assert ask(table, "ETT(X -> Y)", BACK_DOOR).value == 0.25
    assert "Rows are needed" in ask(table, "P(Y | C, X)").missing[0]
    assert ask(table[table.X == 1], "ATE(X -> Y)", "X -> Y").bounds == [-0.5, 0.5]


def test_small_counts_do_not_give_a_narrow_interval_or_a_firm_answer():
    never = ask(counted("XY", [50, 0, 50, 0]), "P(Y | X)")
    assert never.value == never.interval[0] == 0 and 0.05 < never.interval[1] < 0.09
    tiny = ask(counted("XY", [2, 0, 0, 2]), "ATE(X -> Y) > 0", "X -> Y")
    assert (tiny.status, tiny.answer, tiny.value) == ("undetermined", None, 1)
    firm = ask(counted("XY", [20, 0, 0, 20]), "ATE(X -> Y) > 0 and causes(X -> Y)", "X -> Y")
    assert (firm.status, firm.answer) == ("estimated", "yes")
    assert ask(counted("XY", [99, 1, 94, 6]), "causal_RR(X -> Y)", "X -> Y").interval[0] < 1.2


def test_chance_may_break_an_inequality_but_only_a_little():
    slightly = ask(counted("XY", [48, 52, 52, 48]), "PN(X -> Y)", "X -> Y", assume="monotonic(X -> Y)")
    assert (slightly.value, slightly.interval[0]) == (0, 0) and slightly.interval[1] > 0.15
    assert "48 of 100, used as 0.5" in " ".join(step(slightly, "frequencies").details)
    barely = ask(counted("XY", [52, 48, 48, 52]), "P(Y[X=0]=0 | X, Y) > 0", "X -> Y", assume="monotonic(X -> Y)")
    assert (barely.answer, barely.interval[0]) == (None, 0)
    clearly = ask(counted("XY", [20, 80, 80, 20]), "PN(X -> Y)", "X -> Y", assume="monotonic(X -> Y)")
    assert clearly.status == "inconsistent" and "contradict `monotonic(X -> Y)`" in clearly.explanation
    lever = np.array([52, 8, 20, 20, 8, 52, 20, 20])
    assert ask(counted("ZXY", lever), "ATE(X -> Y)", INSTRUMENT).status == "undetermined"
    assert ask(counted("ZXY", lever * 300), "ATE(X -> Y)", INSTRUMENT).status == "inconsistent"
    uneven = counted("CXY", [30, 20, 20, 30, 30, 20, 22, 28])
    assert ask(uneven, "ATE(X -> Y)", BACK_DOOR, assume="constant_effect(X -> Y)").value == 0.18


def test_a_graph_that_the_data_reject_gets_a_warning():
    wrong = ask(confounded.table(), "ATE(X -> Y)", "C -> X -> Y")
    assert "makes C and Y independent once X is known" in step(wrong, "warning").summary in wrong.explanation
    leaky = Units("U1 U2", **{**napkin.fifths, "Y": lambda w: 1 + w.Z + 2 * w.U2})
    assert "several formulas" in step(ask(leaky.table(), "ATE(X -> Y)", NAPKIN), "warning").summary


def test_a_table_as_people_have_it():
    clean = confounded.table()
    table = pd.DataFrame(
        {
            "Age group": clean.C.map({0: "18–39", 1: "40, or more"}),
            "Took": clean.X.map({0: "No", 1: "Yes"}),
            "Well": clean.Y.astype(bool),
            "weight": np.where(clean.index < 100, np.nan, clean.index),
        }
    )
    table.loc[len(table)] = ["18–39", None, True, 1]
    graph = 'took <- "age group" -> well, took -> well, weight -> well'
    answer = ask(table, "ATE(TOOK=1 -> well=yes)", graph, seed=3)
    assert answer.value == pytest.approx(confounded.gain())
    assert step(answer, "rows").dropped == {"Took is missing": 1} and answer.explanation.startswith(
        "Assumed: The 1 row"
    )
    shuffled = table.sample(frac=1, random_state=0)
    assert ask(shuffled, "ATE(TOOK=1 -> well=yes)", graph, seed=3).interval == answer.interval
    assert ask(table, "ATE(TOOK=1 -> well=yes)", graph, seed=4).interval != answer.interval
    turned = ask(table, "ATE(took -> well)", graph, treatment="took", outcome="well", treated="no")
    assert turned.value == -answer.value and "Took=No" in step(turned, "coding").summary
    assert ask(table, 'P(well | "age group"=18–39, took=0)').value == 0.2
    assert ask(table.assign(size=clean.C.map({0: "a", 1: "a)"})), "P(well | size, took)").value == 0.8
    with pytest.raises(whyso.InvalidInput, match="plainer name"):
        ask(table.rename(columns={"Took": "not"}), 'P("not")')
    assert evaluate.is_discrete(open_table(table), ["Took", "Well"])
    assert not evaluate.is_discrete(open_table(table), ["Took", "weight"])
    for query, more, fault in [
        ("ATE(took -> well)", ", weight -> took", "weight has 301 different values"),
        ("ATE(tok -> well)", "", "no column 'tok'; the nearest is 'Took'"),
        ("P(took=maybe)", "", "its states are No, Yes"),
    ]:
        with pytest.raises(whyso.InvalidInput, match=fault):
            ask(table, query, graph + more)


def test_what_needs_a_graph_and_what_needs_no_rows():
    table = confounded.table()
    for query in "ATE(X -> Y)", "P(Y | do(X=1))", "independent(X, Y)":
        answer = ask(table, query)
        assert (answer.status, answer.value) == ("undetermined", None) and "graph or a design" in answer.missing[0]
    seen = table.Y[table.X == 1].mean()
    assert ask(table, "P(Y | X)").value == ask(table, "P(Y | X)", "X, Y").value == pytest.approx(seen)
    assert ask(table, "adjustment_sets(X -> Y)", BACK_DOOR).sets == [["C"]]
    backwards = ask(table, "ATE(Y -> X)", BACK_DOOR)
    assert (backwards.status, backwards.value, backwards.interval) == ("solved", 0, None)
    design = {"treatment": "X", "outcome": "Y", "adjust": "C"}
    assert ask(table, "ATE(X -> Y | C=0)", **design).value == 0.4
    for query in "ATE(C -> Y)", "NIE(X -> Y)", "causes(C -> X)":
        assert ask(table, query, **design).missing == ["A causal graph is needed for this query."]
    with pytest.raises(whyso.InvalidInput, match="says nothing of C"):
        ask(table, "ATE(X -> Y | C)", "X -> Y")


def test_a_query_that_is_too_costly_to_repeat_says_so(monkeypatch):
    monkeypatch.setattr(bootstrap, "_MOST_TICKS", 0)
    answer = ask(urged.table(), "ATE(X -> Y) < 0.9", INSTRUMENT)
    assert (answer.answer, answer.interval) == (None, [-1, 1]) and "takes too long" in step(answer, "limit").summary
