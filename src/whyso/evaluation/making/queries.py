"""The kinds of generated question: the model that each needs, its quantity by enumeration, and its wording."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from whyso.evaluation.making.enumeration import AsIn, Model, chance
from whyso.evaluation.making.random_models import (
    Parents,
    descendants,
    front_door,
    random_graph,
    with_chances,
    with_rules,
)

_FRONT_DOOR_SHARE = 0.2


@dataclass(frozen=True)
class Query:
    """`if_above` has the answer yes where `value` is above `threshold`, and `if_below` where it is below.

    Variables stand in braces, for their names to be filled in.
    """

    model: Model
    value: float
    if_above: str
    if_below: str
    threshold: float = 0
    by_rules: bool = False


def present(name: str, state: int) -> str:
    return f"{{{name}}}" if state else f"no {{{name}}}"


def _marginal(rng: Random) -> Query:
    model = _model(rng, lambda graph: bool(graph["Y"]))
    asks = (f"Is {{Y}} {word} likely than no {{Y}} overall?" for word in ("more", "less"))
    return Query(model, chance(model, "Y"), next(asks), next(asks), threshold=0.5)


def _correlation(rng: Random) -> Query:
    model = _model(rng, lambda graph: bool(graph["Y"]))
    value = chance(model, "Y", given={"X": 1}) - chance(model, "Y", given={"X": 0})
    return _either(model, value, "Is the chance of {Y} ? when observing {X}", "larger", "smaller")


def _explaining_away(rng: Random) -> Query:
    def common_effects(graph: Parents) -> list[str]:
        return [name for name, parents in graph.items() if {"X", "Y"} <= set(parents)]

    graph = _graph(rng, lambda graph: bool(common_effects(graph)))
    model, seen, state = with_chances(graph, rng), common_effects(graph)[0], rng.randrange(2)
    value = chance(model, "Y", given={"X": 1, seen: state}) - chance(model, "Y", given={"X": 0, seen: state})
    wording = f"If we look only at cases with {present(seen, state)}, is the chance of {{Y}} ? when observing {{X}}"
    return _either(model, value, wording, "larger", "smaller")


def _average_effect(rng: Random) -> Query:
    model = _model_with_an_effect(rng)
    value = chance(model, "Y", [{"X": 1}]) - chance(model, "Y", [{"X": 0}])
    return _either(model, value, "Will {X} ? the chance of {Y}", "increase", "decrease")


def _controlled_effect(rng: Random) -> Query:
    graph = _graph(rng, _is_partly_mediated)
    model, held, state = with_chances(graph, rng), rng.choice(_mediators(graph)), rng.randrange(2)
    value = chance(model, "Y", [{"X": 1, held: state}]) - chance(model, "Y", [{"X": 0, held: state}])
    wording = f"If {{{held}}} is kept {'present' if state else 'absent'}, will {{X}} ? the chance of {{Y}}"
    return _either(model, value, wording, "increase", "decrease")


def _effect_on_the_treated(rng: Random) -> Query:
    model = _model_with_an_effect(rng)
    value = chance(model, "Y", [{}, {"X": 0}], {"X": 1}) - chance(model, "Y", given={"X": 1})
    wording = "For cases with {X}, would it be ? likely to see {Y} if there had been no {X}"
    return _either(model, value, wording, "more", "less")


def _direct_effect(rng: Random) -> Query:
    model, value, through = _natural_effect(rng, directly=1)
    wording = f"If we disregard the mediation effect through {through}, would {{X}} ? affect {{Y}}"
    return _either(model, value, wording, "positively", "negatively")


def _indirect_effect(rng: Random) -> Query:
    model, value, through = _natural_effect(rng, directly=0)
    return _either(model, value, f"Does {{X}} ? affect {{Y}} through {through}", "positively", "negatively")


def _natural_effect(rng: Random, directly: int) -> tuple[Model, float, str]:
    """The mediators are all of Y's parents that X affects, so the tables settle it whatever the mechanisms are."""
    graph = _graph(rng, _is_partly_mediated)
    model, mediators = with_chances(graph, rng), _mediators(graph)
    crossed: dict[str, int | AsIn] = {"X": directly, **dict.fromkeys(mediators, AsIn(0))}
    value = chance(model, "Y", [{"X": 1 - directly}, crossed]) - chance(model, "Y", [{"X": 0}])
    return model, value, " and ".join(present(name, 1) for name in mediators)


def _what_if(rng: Random) -> Query:
    # Drawn first, so that neither "it would have been otherwise" nor its opposite is a good guess.
    changes = rng.random() < 0.5
    while True:
        graph = random_graph(rng, most_parents=2)
        if "Y" not in descendants(graph, "X"):
            continue
        model = with_rules(graph, rng)
        actual: dict[str, int] = {}
        for name, mechanism in model.items():
            actual[name] = int(rng.randrange(100) < mechanism.percents[tuple(actual[p] for p in mechanism.parents)])
        seen = {name: state for name, state in actual.items() if name == "X" or (name != "Y" and rng.random() < 0.6)}
        value = chance(model, "Y", [{}, {"X": 1 - actual["X"]}], seen)
        if value == actual["Y"] ^ changes:
            observed = " ".join(f"We observed {present(name, state)}." for name, state in seen.items())
            supposed = present("X", 1 - actual["X"])
            asks = (f"{observed} Would there have been {present('Y', y)} if there had been {supposed}?" for y in (1, 0))
            return Query(model, value, next(asks), next(asks), threshold=0.5, by_rules=True)


def _either(model: Model, value: float, wording: str, above: str, below: str) -> Query:
    return Query(model, value, wording.replace("?", above) + "?", wording.replace("?", below) + "?")


def _graph(rng: Random, suits: Callable[[Parents], bool]) -> Parents:
    while not suits(graph := random_graph(rng)):
        pass
    return graph


def _model(rng: Random, suits: Callable[[Parents], bool]) -> Model:
    return with_chances(_graph(rng, suits), rng)


def _model_with_an_effect(rng: Random) -> Model:
    if rng.random() < _FRONT_DOOR_SHARE:
        return front_door(rng)
    # Mostly confounded, or else seeing and doing would come to the same.
    confounded = rng.random() < 0.75
    return _model(rng, lambda graph: "Y" in descendants(graph, "X") and confounded == _is_confounded(graph))


def _is_confounded(graph: Parents) -> bool:
    without_x = {name: parents for name, parents in graph.items() if name != "X"}
    return any({"Y"} <= descendants(without_x, name) and "X" in descendants(graph, name) for name in without_x)


def _mediators(graph: Parents) -> list[str]:
    affected = descendants(graph, "X")
    return [name for name in graph["Y"] if name in affected]


def _is_partly_mediated(graph: Parents) -> bool:
    return "X" in graph["Y"] and bool(_mediators(graph))


# By rung, under CLadder's names where it has the kind.
KINDS: dict[int, dict[str, Callable[[Random], Query]]] = {
    1: {"marginal": _marginal, "correlation": _correlation, "exp_away": _explaining_away},
    2: {"ate": _average_effect, "cde": _controlled_effect},
    3: {"ett": _effect_on_the_treated, "nde": _direct_effect, "nie": _indirect_effect, "det-counterfactual": _what_if},
}
