"""The engine against the truth of random structural models. Each failure prints the problem."""

import json
import math
from random import Random
from unittest.mock import patch

import pytest
from oracle import seeds
from oracle.contrasts import Contrast, draw_contrast, draw_contrast_facts, draw_group_effect, risks
from oracle.diagrams import Diagram
from oracle.models import Model, draw_model
from oracle.statements import (
    Fact,
    Query,
    draw_assumptions,
    draw_facts,
    draw_quantity,
    draw_query,
    draw_shorthand,
    full_table,
    read_chance,
)

import whyso


@pytest.fixture
def hurried(monkeypatch):
    """Bounds must be sound whenever the engine is stopped, so the few hard draws need not run to the end."""
    monkeypatch.setattr("whyso.problem.limits.SOLVE_SECONDS", 0.15)


def solve(model: Model, facts: list[Fact], assume: list[str], query: str, digits: int | None = None) -> whyso.Answer:
    stated = [*model.equations.values(), *(fact.written(digits) for fact in facts)]
    problem = {**model.outline(), "facts": stated, "assume": assume, "query": query}
    print(json.dumps(problem))
    return whyso.solve(problem)


def check(answer: whyso.Answer, query: Query) -> None:
    assert answer.status in ("solved", "undetermined"), answer.explanation
    if query.value is None:
        return
    assert "has no answer" not in answer.explanation
    truth = float(query.value)
    slack = 1e-8 * abs(truth) + 1e-13
    low, high = answer.bounds or (None, None)
    assert (-math.inf if low is None else low) - slack <= truth <= (math.inf if high is None else high) + slack
    assert answer.value is None or abs(answer.value - truth) <= slack
    assert answer.answer in (None, query.answer)
    assert (answer.status == "solved") == ((answer.answer if query.answer else answer.value) is not None)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(120))
def test_the_truth_is_inside_the_bounds(seed):
    random = Random(seed)
    model = draw_model(random)
    facts, assume, query = draw_facts(random, model), draw_assumptions(random, model), draw_query(random, model)
    check(solve(model, facts, assume, query.text), query)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(50))
def test_the_truth_is_inside_the_bounds_when_events_are_rare(seed):
    random = Random(f"rare {seed}")
    model = draw_model(random, rare=True)
    facts, assume, query = draw_facts(random, model), draw_assumptions(random, model), draw_query(random, model)
    check(solve(model, facts, assume, query.text), query)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(100))
def test_the_truth_is_inside_the_bounds_without_a_joint_table(seed):
    """Models small enough to enumerate are sent down the path that large ones take."""
    random = Random(f"large {seed}")
    model = draw_model(random, rare=seed % 5 == 0)
    facts, query = draw_facts(random, model), draw_query(random, model)
    with (
        patch("whyso.engine.model.Model.is_small", False),
        patch("whyso.engine.table.MOST_CELLS", 0),
        patch("whyso.engine.network._MOST_INPUTS", 2),
    ):
        check(solve(model, facts, [], query.text), query)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(60))
def test_rounded_facts_are_consistent_and_only_a_fragile_answer_is_wrong(seed):
    random = Random(f"rounded {seed}")
    model = draw_model(random)
    facts, assume, query = draw_facts(random, model), draw_assumptions(random, model), draw_query(random, model)
    answer = solve(model, facts, assume, query.text, digits=2)
    assert answer.status in ("solved", "undetermined"), answer.explanation
    assert answer.fragile or answer.answer in (None, query.answer)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(12))
def test_further_work_never_narrows_sharp_bounds(seed):
    random = Random(f"sharp {seed}")
    for _ in range(20):
        model = draw_model(random, most=3)
        facts, query = draw_facts(random, model), draw_quantity(random, model)
        answer = solve(model, facts, [], query.text)
        if answer.sharp and answer.value is None and None not in answer.bounds:
            break
    with patch("whyso.engine.bounder.population_at", return_value=None):
        further = solve(model, facts, [], query.text)
    if answer.sharp:
        low, high = further.bounds or (None, None)
        assert low is None or low <= answer.bounds[0] + 1e-5
        assert high is None or high >= answer.bounds[1] - 1e-5


def draw_with_contrasts(random: Random) -> tuple[Model, list[Fact | Contrast], list[str], Query]:
    model = draw_model(random, most=random.choice([2, 3, 3, 4]))
    kept = random.choice([0, 0.5, 1])
    facts = [*(f for f in draw_facts(random, model) if random.random() < kept), *draw_contrast_facts(random, model)]
    quantity = random.choice([draw_contrast, draw_contrast, draw_group_effect, draw_quantity])(random, model)
    return model, facts, draw_assumptions(random, model), draw_query(random, model, quantity)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(70))
def test_the_truth_is_inside_the_bounds_with_ratios_subgroups_and_compliers(seed):
    model, facts, assume, query = draw_with_contrasts(Random(f"contrasts {seed}"))
    check(solve(model, facts, assume, query.text), query)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(25))
def test_rounded_ratios_are_consistent_and_only_a_fragile_answer_is_wrong(seed):
    model, facts, assume, query = draw_with_contrasts(Random(f"rounded contrasts {seed}"))
    answer = solve(model, facts, assume, query.text, digits=2)
    assert answer.status in ("solved", "undetermined"), answer.explanation
    assert answer.fragile or answer.answer in (None, query.answer)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("seed", seeds(25))
def test_counts_in_the_true_proportions_have_the_truth_inside_bounds_and_interval(seed):
    random = Random(f"counts {seed}")
    model, facts, assume, query = draw_with_contrasts(random)
    facts += [Fact(fact.quantity) for fact in draw_facts(random, model)[:3]]
    lines = [fact.counted(random.choice([1, 1, 50])) if isinstance(fact, Fact) else fact.written() for fact in facts]
    problem = {**model.outline(), "facts": [*model.equations.values(), *lines], "assume": assume, "query": query.text}
    print(json.dumps(problem))
    answer = whyso.solve(problem)
    check(answer, query)
    check(answer.model_copy(update={"bounds": answer.interval}), query)


@pytest.mark.parametrize("seed", seeds(40))
def test_simpsons_paradox_is_reported_only_where_it_is_true(seed):
    random = Random(f"simpson {seed}")
    model = draw_model(random, positive=True, most=3)
    x, y = sorted(random.sample(model.nameable, 2), key=list(model.states).index)
    seen, done = (risks(model, x, y, causal=causal) for causal in (False, True))
    answer = solve(model, draw_facts(random, model), [], f"{done[0].text} - {done[1].text}")
    opposed = (seen[0].value - seen[1].value) * (done[0].value - done[1].value) < 0
    assert opposed or "Simpson" not in answer.explanation


@pytest.mark.parametrize("seed", seeds(60))
def test_an_identified_effect_with_a_full_positive_table_is_a_point(seed):
    random = Random(f"identified {seed}")
    while True:
        model = draw_model(random, positive=True)
        effect = draw_shorthand(random, model, "ATE", model.observed)
        named = [v for v in model.states if any(f"{mark}{v}" in effect.text[3:] for mark in ("(", " "))]
        edges = [(parent, v) for v in model.states for parent in model.parents[v]]
        diagram = Diagram(list(model.states), edges, model.confounded, model.unobserved)
        if named[0] in model.ancestors(named[1]) and diagram.identifiable(*named):
            break
    answer = solve(model, full_table(random, model), [], effect.text)
    assert answer.value == pytest.approx(float(effect.value), abs=1e-8)


@pytest.mark.parametrize("seed", seeds(25))
def test_the_missing_facts_settle_the_question(seed):
    random = Random(f"missing {seed}")
    for _ in range(50):
        model = draw_model(random, positive=True, most=3)
        if math.prod(map(len, model.states.values())) > 8:  # Larger ones can take seconds each.
            continue
        facts, query = draw_facts(random, model), draw_query(random, model)
        facts = [fact for fact in facts if random.random() < 0.8]
        answer = solve(model, facts, [], query.text)
        assert bool(answer.missing) == (answer.status == "undetermined")
        wanted = [read_chance(model, text) for text in answer.missing]
        if query.value is not None and wanted and all(quantity and quantity.value is not None for quantity in wanted):
            break
    assert not any(f"{name}=" in text for name in model.unobserved for text in answer.missing)
    answer = solve(model, facts + [Fact(quantity) for quantity in wanted], [], query.text)
    check(answer, query)
    assert answer.status == "solved"
