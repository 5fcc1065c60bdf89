"""Claims about an unknown graph, against listing every graph and every path."""

import re
from functools import cache
from itertools import combinations, count, permutations, product
from random import Random

import pytest
from oracle.diagrams import draw_diagram, reach, separated, subsets

import whyso
from whyso.problem import limits

COMPLETE = "no other independence"
LINKS = ["causes", "causes_directly", "causes_indirectly", "common_cause", "common_effect"]
CHAIN = ["not independent(A, B)", "not independent(B, C)", "independent(A, C | B)"]


def solve(facts, query, names="ABC"):
    return whyso.solve({"graph": [f"unknown({', '.join(names)})"], "facts": facts, "query": query})


def paths(edges, start):
    yield [start]
    for cause, effect in edges:
        if cause == start:
            yield from ([start, *path] for path in paths(edges, effect))


@cache
def is_true(line, edges):
    if line.startswith("not "):
        return not is_true(line[4:], edges)
    kind, x, y, *given = re.findall(r"\w+", line)
    if kind == "independent":
        return separated(list(edges), x, y, given)
    if kind.startswith("causes"):
        lengths = {len(path) for path in paths(edges, x) if path[-1] == y}
        return bool({"causes": lengths, "causes_directly": lengths & {2}, "causes_indirectly": lengths - {2}}[kind])
    outward = edges if kind == "common_effect" else [(b, a) for a, b in edges]
    meeting = ((p, q) for p in paths(outward, x) for q in paths(outward, y) if p[1:] and q[1:] and p[-1] == q[-1])
    return any(set(p[:-1]).isdisjoint(q[:-1]) for p, q in meeting)


@cache
def every_graph(names):
    drawn = (tuple(sorted(filter(None, e))) for e in product(*([None, p, p[::-1]] for p in combinations(names, 2))))
    return [edges for edges in drawn if not any(a in reach(edges, [b]) for a, b in edges)]


def independences(names):
    return [
        f"independent({a}, {b}{' | ' if given else ''}{', '.join(sorted(given))})"
        for a, b in combinations(names, 2)
        for given in subsets(set(names) - {a, b})
    ]


def link(kind, x, y):
    return f"{kind}({x}{',' if kind.startswith('common') else ' ->'} {y})"


def fitting(facts, names):
    unlisted = [f"not {line}" for line in independences(names) if line not in facts] if COMPLETE in facts else []
    lines = [line for line in [*facts, *unlisted] if line != COMPLETE]
    return [edges for edges in every_graph(names) if all(is_true(line, edges) for line in lines)]


def shown(answer, step):
    details = next((s.details for s in answer.trace if s.step == step), None)
    return None if details is None else tuple(sorted(tuple(line.split(" -> ")) for line in details))


def draw_facts(random, names):
    truth = random.choice(every_graph(names))
    lines = [line if is_true(line, truth) else f"not {line}" for line in independences(names)]
    if random.random() < 0.5:
        facts = [*(line for line in lines if not line.startswith("not") or random.random() < 0.2), COMPLETE]
    else:
        facts = random.sample(lines, random.randint(0, 6))
    others = [*independences(names), *(link(kind, *pair) for kind in LINKS for pair in permutations(names, 2))]
    facts += [random.choice(["", "not "]) + line for line in random.sample(others, random.choice([0, 0, 1, 2]))]
    return random.sample(facts, len(facts)), others


@pytest.mark.parametrize("seed", range(120))
def test_against_listing_every_graph(seed):
    random = Random(seed)
    names = random.choice(["ABC", "ABCD", "ABCD"])
    facts, questions = draw_facts(random, names)
    first, second = random.sample(questions, 2)
    claim, meaning = random.choice(
        [
            (first, lambda a, b: a),
            (f"{first} and not {second}", lambda a, b: a and not b),
            (f"not ({first} or {second})", lambda a, b: not (a or b)),
        ]
    )
    truth = {edges: meaning(is_true(first, edges), is_true(second, edges)) for edges in fitting(facts, names)}
    asked, follows = solve(facts, claim, names), solve(facts, f"follows({claim})", names)

    if not truth:
        assert asked.status == follows.status == "inconsistent"
        assert not fitting(next(step.details for step in asked.trace if step.step == "clash"), names)
        return
    assert re.findall(r"\d+", str(asked.trace[0].details)) == [str(len(truth)), str(sum(truth.values()))]
    assert follows.answer == ("yes" if all(truth.values()) else "no")
    assert asked.answer == ("yes" if all(truth.values()) else None if any(truth.values()) else "no")
    for step, wanted in ("example", True), ("counterexample", False):
        assert truth.get(shown(asked, step)) == (wanted if wanted in truth.values() else None)
    if asked.answer is None:
        assert asked.status == "undetermined"
        outcomes = {(tuple(is_true(line, edges) for line in asked.missing), holds) for edges, holds in truth.items()}
        assert len(outcomes) == len(dict(outcomes))


@pytest.mark.parametrize("seed", range(12))
def test_six_variables_against_every_causal_order(seed):
    random, names = Random(seed), "ABCDEF"
    truth = tuple(pair for pair in combinations(random.sample(names, 6), 2) if random.random() < 0.5)

    def colliders(edges):
        return {(a, b, c) for a, b in edges for c, d in edges if b == d and a < c and not {(a, c), (c, a)} & {*edges}}

    turned = {tuple(tuple(sorted(edge, key=order.index)) for edge in truth) for order in permutations(names)}
    equivalent = [edges for edges in turned if colliders(edges) == colliders(truth)]
    facts = [*(line for line in independences(names) if is_true(line, truth)), COMPLETE]
    for kind in LINKS:
        claim = link(kind, *random.sample(names, 2))
        counts = re.findall(r"\d+", str(solve(facts, f"follows({claim})", names).trace[0].details))
        assert counts == [str(len(equivalent)), str(sum(is_true(claim, edges) for edges in equivalent))]


@pytest.mark.parametrize("seed", range(40))
def test_the_links_of_a_known_graph(seed):
    random = Random(seed)
    diagram = draw_diagram(random)
    for kind in LINKS:
        claim = link(kind, *random.sample(diagram.names, 2))
        answer = whyso.solve({**diagram.outline(), "query": claim})
        assert (answer.answer == "yes") == is_true(claim, tuple(diagram.edges))


def test_an_empty_graph_is_not_an_unknown_one():
    assert whyso.solve({"graph": ["A", "B"], "query": "causes(A -> B)"}).answer == "no"
    assert solve([], "causes(A -> B)", "AB").status == "undetermined"


def test_what_is_missing_is_an_observation_where_one_would_do():
    answer = solve(["independent(A, B)", "not independent(A, C)"], "common_effect(A, B)")
    assert answer.missing == ["independent(B, C)"]
    answer = solve(CHAIN, "causes(A -> B)")
    assert answer.missing == ["causes_directly(A -> B)"] and "experiment" in answer.explanation


def test_a_clash_is_narrowed():
    answer = solve([*CHAIN, "not independent(A, B | C)", "independent(A, C)"], "causes(A -> B)")
    assert answer.status == "inconsistent"
    assert len(answer.trace[1].details) == 4


def test_a_list_that_leaves_out_an_implied_independence_is_not_complete():
    answer = solve(["independent(A, B)", "independent(A, C)", COMPLETE], "causes(A -> B)")
    assert answer.status == "inconsistent" and COMPLETE in answer.explanation


def test_ten_variables_with_few_choices():
    names = "ABCDEFGHIJ"
    facts = [f"independent({a}, {b})" for a, b in combinations(names, 2) if b != "J"]
    assert solve([*facts, "not independent(A, J)", "not independent(B, J)"], "causes(A -> J)", names).answer == "yes"


@pytest.mark.parametrize("looks", [3**power for power in range(8)])
def test_stopping_at_any_moment_gives_no_wrong_verdict(looks, monkeypatch):
    clock = count()
    monkeypatch.setattr("whyso.engine.stops.monotonic", lambda: next(clock) * limits.SOLVE_SECONDS / looks)
    answer = solve(CHAIN, "causes(A -> B)")
    assert answer.status == "undetermined" and answer.missing
    assert solve(CHAIN, "follows(not causes_directly(A -> C))").answer in ("yes", None)


@pytest.mark.parametrize("names", ["ABCDEFG", "ABCDEFGHIJK"])
def test_too_many_graphs_or_variables(names):
    with pytest.raises(whyso.LimitExceeded, match="limit"):
        solve([], "causes(A -> B)", names)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"graph": ["unknown(A, B)", "A -> B"]}, "other lines"),
        ({"graph": ["unknown(A, B, A)"]}, "listed twice"),
        ({"graph": ["unknown()"]}, "expected a variable"),
        ({"unobserved": ["A"]}, "does not go with"),
        ({"facts": ["P(A) = 0.3"]}, "Fact 1, column 1"),
        ({"facts": ["independent(A, Z)"]}, "unknown variable"),
        ({"query": "ATE(A -> B) > 0"}, "a question about the unknown graph"),
        ({"query": "causes(A -> B) > 0"}, "The query"),
        ({"query": "not follows(causes(A -> B))"}, "column 5"),
        ({"query": "follows(causes(A -> B)) or causes(B -> A)"}, "the end of the line"),
        ({"graph": ["A -> B"], "query": "follows(causes(A -> B))"}, "unknown function"),
    ],
)
def test_malformed(change, complaint):
    with pytest.raises(whyso.InvalidInput, match=complaint):
        whyso.solve({"graph": ["unknown(A, B)"], "query": "causes(A -> B)", **change})
