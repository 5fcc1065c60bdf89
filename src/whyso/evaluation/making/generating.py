"""Fresh, labelled questions from random causal models."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from whyso.evaluation.making.enumeration import Mechanism, Model
from whyso.evaluation.making.names import EVERYDAY
from whyso.evaluation.making.queries import KINDS, present
from whyso.evaluation.making.random_models import HIDDEN
from whyso.evaluation.truth import Truth

# No quantity is nearer to its threshold than this, so an answer never turns on how a solver rounds.
MARGIN = 0.03


def generated(count: int, seed: int, rungs: Sequence[int] = tuple(KINDS)) -> Iterator[dict[str, Any]]:
    """Rows of a question file. A longer file with the same seed and rungs begins with the same rows."""
    rungs = sorted(set(rungs))
    for position in range(count):
        # Each kind comes twice running, once with each answer, and the rungs take turns.
        pair, second = divmod(position, 2)
        turn, place = divmod(pair, len(rungs))
        rung = rungs[place]
        kind = list(KINDS[rung])[turn % len(KINDS[rung])]
        is_yes = Random(f"{seed} pair {pair}").randrange(2) == second
        yield {"id": f"s{seed}-q{position + 1}", **_row(Random(f"{seed} {position}"), rung, kind, is_yes)}


def _row(rng: Random, rung: int, kind: str, is_yes: bool) -> dict[str, Any]:
    query = KINDS[rung][kind](rng)
    while abs(query.value - query.threshold) < MARGIN:
        query = KINDS[rung][kind](rng)
    model = query.model
    names = dict(zip(model, rng.sample(EVERYDAY, len(model)), strict=True))
    chances = {} if query.by_rules else _chances(model)
    stated = _rules(model) if query.by_rules else [*_graph(model), *chances]
    asked = query.if_above if (query.value > query.threshold) == is_yes else query.if_below
    sentences = [sentence.format_map(names) for sentence in [*stated, asked]]
    truth = Truth(
        variables={symbol: [name] for symbol, name in names.items()},
        graph=[f"{parent} -> {name}" for name, mechanism in model.items() for parent in mechanism.parents],
        unobserved=[HIDDEN] if HIDDEN in model else [],
        query_type=kind,
        data=list(chances.values()),
        value=round(query.value, 10),
    )
    return {
        "question": " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences),
        "answer": "yes" if is_yes else "no",
        "rung": rung,
        "query_type": kind,
        "truth": truth.model_dump(exclude_defaults=True),
    }


def _graph(model: Model) -> list[str]:
    sentences = []
    for cause in model:
        if effects := [present(name, 1) for name, mechanism in model.items() if cause in mechanism.parents]:
            listed = " and ".join(filter(None, [", ".join(effects[:-1]), effects[-1]]))
            sentences.append(f"{{{cause}}} has a direct effect on {listed}.")
    hidden = [f"{{{HIDDEN}}} is unobserved."] if HIDDEN in model else []
    return [*sentences, *hidden, "There are no other causes."]


def _chances(model: Model) -> dict[str, str]:
    """Each sentence, with the same in symbols."""
    facts = {}
    for name, mechanism in _observable(model).items():
        for states, percent in mechanism.percents.items():
            # What is absent comes last, because "no A and B" can be read in two ways.
            given = sorted(zip(mechanism.parents, states, strict=True), key=lambda condition: -condition[1])
            words = " and ".join(present(*condition) for condition in given)
            symbols = ", ".join(f"{parent}={state}" for parent, state in given)
            opening = f"For cases with {words}, the" if given else "The overall"
            sentence = f"{opening} probability of {{{name}}} is {percent}%."
            facts[sentence] = f"P({name}=1{' | ' if given else ''}{symbols}) = {percent / 100}"
    return facts


def _observable(model: Model) -> Model:
    """X copies the hidden cause, where there is one, and so stands for it."""
    if HIDDEN not in model:
        return model
    return {
        "X" if name == HIDDEN else name: Mechanism(tuple("X" if p == HIDDEN else p for p in own.parents), own.percents)
        for name, own in model.items()
        if name != "X"
    }


def _rules(model: Model) -> list[str]:
    rules = []
    for name, mechanism in model.items():
        if not mechanism.parents:
            continue
        on, off = ([row for row, percent in mechanism.percents.items() if percent == end] for end in (100, 0))
        joiner, states = (" and ", on[0]) if len(on) == 1 else (" or ", tuple(1 - state for state in off[0]))
        tests = [f"there is {present(*test)}" for test in zip(mechanism.parents, states, strict=True)]
        rules.append(f"There is {{{name}}} if and only if {joiner.join(tests)}.")
    return rules
