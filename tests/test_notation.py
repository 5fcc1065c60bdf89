"""What the notation accepts, and what it says about what it does not."""

import pytest

import whyso
from whyso.problem import limits
from whyso.problem.parse import parse
from whyso.problem.printing import Printer

BASE = {"variables": {"dose": ["low", "mid", "high"]}, "graph": ["X -> M -> Y", "X -> Y", "dose -> Y"], "query": "P(Y)"}


def parsed(**fields):
    return parse(whyso.Problem.of({**BASE, **fields}))


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("ATE(X -> Y)", "P(Y[X=1]=1) - P(Y[X=0]=1)"),
        ("ETT(X -> Y)", "P(Y[X=1]=1 | X=1) - P(Y[X=0]=1 | X=1)"),
        ("CDE(X -> Y at M=0)", "P(Y[X=1, M=0]=1) - P(Y[X=0, M=0]=1)"),
        ("NDE(X -> Y via M)", "P(Y[X=1, M[X=0]]=1) - P(Y[X=0]=1)"),
        ("NIE(X -> Y)", "P(Y[X=0, M[X=1]]=1) - P(Y[X=0]=1)"),
        ("PN(X -> Y)", "P(Y[X=0]=0 | X=1, Y=1)"),
        ("PS(X -> Y)", "P(Y[X=1]=1 | X=0, Y=0)"),
        ("PNS(X -> Y)", "P(Y[X=1]=1, Y[X=0]=0)"),
        ("ATE(X -> Y | dose=low)", "P(Y[X=1]=1 | dose=low) - P(Y[X=0]=1 | dose=low)"),
        ("PN(X -> Y | M)", "P(Y[X=0]=0 | X=1, Y=1, M=1)"),
        ("CDE(X -> Y at M=0, dose=low)", "P(Y | do(X=1, M=0, dose=low)) - P(Y | do(X=0, M=0, dose=low))"),
        ("LATE(M -> Y by X)", "P(Y[M=1] | M[X=1]=1, M[X=0]=0) - P(Y[M=0] | M[X=1]=1, M[X=0]=0)"),
        ("LATE(M -> Y by X=0)", "P(Y[M=1] | M[X=0]=1, M[X=1]=0) - P(Y[M=0] | M[X=0]=1, M[X=1]=0)"),
        ("causal_RD(X -> Y)", "P(Y | do(X=1)) - P(Y | do(X=0))"),
        ("causal_RR(X -> Y)", "P(Y | do(X=1)) / P(Y | do(X=0))"),
        ("observed_RR(X -> Y | M=0)", "P(Y | X=1, M=0) / P(Y | X=0, M=0)"),
        ("observed_OR(X -> Y)", "P(Y | X=1) * (1 - P(Y | X=0)) / P(Y | X=0) / (1 - P(Y | X=1))"),
        ("ATE(X=0 -> Y=0)", "P(Y[X=0]=0) - P(Y[X=1]=0)"),
        ("ATE(dose=high -> Y)", "P(Y[dose=high]=1) - P(Y[dose=low]=1)"),
        ("ATE(dose=high vs mid -> Y)", "P(Y[dose=high]=1) - P(Y[dose=mid]=1)"),
    ],
)
def test_shorthands(short, long):
    assert parsed(query=short).query.meaning == parsed(query=long).query


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("P(Y | not X)", "P(Y=1 | X=0)"),
        ('Pr( "Y" == 1 ∣ ¬X )', "P(Y=1 | X=0)"),
        ("P(Y=1 | do(X=1), M=0)", "P(Y[X=1]=1 | M[X=1]=0)"),
        ("P(Y=1 | do(X=1), do(M=0))", "P(Y=1 | do(M=0, X=1))"),
    ],
)
def test_two_ways_to_write_one_probability(first, second):
    assert parsed(query=first).query == parsed(query=second).query


@pytest.mark.parametrize("do", [False, True])
@pytest.mark.parametrize(
    "query",
    ["P(Y[X=1, M[X=0]]=1 | X=0)", "P(Y | do(X=1), M=0)", "1 - (P(X) - P(M)) / (2 * P(Y))", "lower(P(dose=mid) - -1)"],
)
def test_printing_and_parsing_gives_the_same_tree(query, do):
    problem = parsed(query=query)
    assert parsed(query=Printer(problem.states, do).quantity(problem.query)).query == problem.query


@pytest.mark.parametrize(
    ("number", "value", "slack"),
    [
        ("0.3", 0.3, 0.05),
        ("0.30", 0.3, 0.005),
        ("12%", 0.12, 0.005),
        ("12.5 %", 0.125, 0.0005),
        ("2.5e-7", 2.5e-7, 5e-9),
        ("1/3", 1 / 3, 0),
        ("1", 1, 0),
        ("0%", 0, 0),
        ("100%", 1, 0),
        ("1.0", 1, 0.05),
    ],
)
def test_a_number_carries_its_rounding(number, value, slack):
    (fact,) = parsed(facts=[f"P(X) = {number}"]).statements
    assert (float(fact.value), float(fact.slack)) == (value, slack)


def test_names_and_states_with_spaces():
    variables = {"blood pressure": ["not raised", "raised"]}
    facts = ['P("blood pressure"=not raised) = 3/4']
    assert whyso.solve({"variables": variables, "facts": facts, "query": 'P("blood pressure"=raised)'}).value == 0.25


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"graph": ["A -> B", "B -> C", "C -> A"]}, "The graph has a cycle"),
        ({"graph": ["Y -> Y"]}, "Edge 1, column 6: the graph has a cycle"),
        ({"graph": ["X => Y"]}, "Edge 1, column 3: expected '->' or '<->'"),
        ({"variables": {"X": ["only"]}}, "two or more different states"),
        ({"unobserved": ["W"]}, "`unobserved` names 'W'"),
        ({"facts": ["P(X=1) = 1.3"]}, "Fact 1, column 10: a probability lies between 0 and 1"),
        ({"facts": ["P(X=1) = -0.1"]}, "a probability lies between 0 and 1"),
        ({"facts": ["P(X=1) = 1/0"]}, "this divides by zero"),
        ({"facts": ["P(X=1)"]}, "expected '=', '<=' or '>='"),
        ({"facts": ["P(X) * P(Y) = 0.1"]}, "a fact gives a probability"),
        ({"facts": ["P(dose=huge) = 0.1"]}, "dose has no state 'huge'; its states are low, mid, high"),
        ({"facts": ["P(Dose=low) = 0.1"]}, "did you mean 'dose'"),
        ({"facts": ["M = Y"]}, "an equation names only parents"),
        ({"facts": ["M = X", "M = not X"]}, "M has two equations"),
        ({"assume": ["linear(X -> Y)"]}, "expected monotonic(X -> Y) or constant_effect(X -> Y)"),
        ({"query": ""}, "The query, column 1: expected a number"),
        ({"query": "P(W=1)"}, "unknown variable 'W'"),
        ({"query": "P(do(X=1))"}, "do(...) goes after the bar"),
        ({"query": "P(Y[X=1, X=0])"}, "X is set twice"),
        ({"query": "ATE(dose -> Y)"}, "dose has 3 states, so name one"),
        ({"query": "ATE(X -> X)"}, "X cannot play two parts"),
        ({"query": "CDE(X -> Y)"}, "expected 'at'"),
        ({"query": "RR(X -> Y)"}, "say which RR is meant"),
        ({"query": "OR(X -> Y) > 1"}, "say which OR is meant"),
        ({"query": "observed_RR(X -> Y | X=1)"}, "picked out by other variables"),
        ({"query": "LATE(X -> Y)"}, "expected 'by' and the instrument"),
        ({"query": "LATE(X -> Y by X)"}, "X cannot play two parts"),
        ({"query": "instrument(X -> Y)"}, "expected 'by' and what to test"),
        ({"query": "instrument(M -> Y by X | X)"}, "X cannot play two parts"),
        ({"facts": ["causal_RR(X -> Y) = -2"]}, "cannot be negative"),
        ({"facts": ["causal_RR(X -> Y) = P(M)"]}, "a fact gives a probability"),
        ({"facts": ["P(X) = 4 of 3"]}, "a count lies between 0 and its size"),
        ({"facts": ["P(X) = 0 of 0"]}, "at least one unit"),
        ({"facts": ["P(X) = 100% of 30"]}, "counts are whole numbers"),
        ({"facts": ["P(X) = 1/2 of 30"]}, "counts are whole numbers"),
        ({"facts": ["P(X) >= 1 of 3"]}, "counts are given for one probability"),
        ({"facts": ["ATE(X -> Y) = 1 of 3"]}, "counts are given for one probability"),
        ({"query": "ACE(X -> Y)"}, "unknown function 'ACE'"),
        ({"query": "P(X) and P(Y)"}, "join yes/no questions"),
        ({"query": "identifiable(X -> Y) + 1"}, "a question, not a number"),
        ({"query": "P(X) > 1e999999999"}, "at most 200 digits"),
        ({"querry": "P(X)"}, "This is not a valid problem. querry"),
    ],
)
def test_bad_input_gets_one_clear_message(fields, message):
    with pytest.raises(whyso.InvalidInput) as raised:
        whyso.solve({**BASE, **fields})
    assert message in str(raised.value)


def test_a_caret_points_at_the_column():
    with pytest.raises(whyso.InvalidInput) as raised:
        parsed(query="P(Y=1 | X=1; M=0)")
    assert str(raised.value).splitlines() == [
        "The query, column 12: expected ',' or ')', found ';'.",
        "  P(Y=1 | X=1; M=0)",
        "             ^",
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"query": "(" * 1000 + "1" + ")" * 1000},
        {"query": "-" * 1000 + "1"},
        {"query": "not " * 1000 + "1 > 0"},
        {"query": "P(" + "Y[" * 1000},
        {"facts": ["M = " + "not " * 1000 + "X"]},
        {"query": "1+" * limits.LINE_CHARACTERS + "1"},
        {"facts": ["P(X) = 1"] * limits.LINES},
        {"facts": ["P(X) + " * 500 + "0 >= 0"] * 200},
        {"graph": [f"V{i} -> Y" for i in range(limits.VARIABLES)]},
        {"facts": [f"P(V{i}) = 1" for i in range(limits.VARIABLES)]},
        {"variables": {"X": list(map(str, range(limits.STATES + 1)))}},
        {"facts": [f"P(X) = 1 of {limits.SAMPLE_SIZE + 1}"]},
        {"facts": ["P(X) = 1e-200"], "query": "1 / P(X) / P(X)"},
    ],
)
def test_input_past_a_limit_is_refused(fields):
    with pytest.raises(whyso.LimitExceeded, match="limit"):
        whyso.solve({**BASE, **fields})
