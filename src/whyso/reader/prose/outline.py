"""The graph of a text whose causal sentences are not read word for word, but which outline one of a few designs.

The figures and the question name the variables. A design is taken only if its words and the figures both point to it.
"""

from whyso.reader.prose.faults import NO_OUTLINE, NotUnderstood
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.structure.hiding import NOT_MEASURED
from whyso.reader.reading import Edge, Reading

_CONFOUNDER = r"(?:confound\w*|common causes?|shared causes?)"
_THE_ONE = any_of(rf"(?:only|sole|one|single) (?:{_CONFOUNDER}|(?:thing|factor|variable)\b.* both)")
_NO_MORE = any_of(
    _THE_ONE.pattern,
    rf"(?:no|nothing)(?: \w+){{0,3}} {_CONFOUNDER}",
    r"nothing else(?: \w+){1,2} both|nothing else does|unconfounded|exchangeab\w+",
)
_BY_A_ROUTE = any_of(r"through|via|by way of|by \w+ing|mediat(?:es?|ors?)|indirect\w*")
_DIRECTLY = any_of(r"(?:and|also|both|partly)\b.* direct(?:ly)?|directly (?:, )?(?:and|but)")
_ONLY_BY_A_ROUTE = any_of(r"(?:only|solely|entirely)(?: \w+){0,4} (?:through|via|by)")
_SPARES_ONE = any_of(r"(?:not|no)\b[^.;]* (?:direct(?:ly)?|itself)")
_DENIES_AN_EFFECT = any_of(
    r"(?:no|not|never|nothing)(?: \w+){0,2} (?:effects?|affects?|influences?|causes?|difference|bearing|do|matter)",
    r"(?:does|do) nothing",
)
_BEHIND_TWO = any_of(r"(?:affect|influenc|driv|caus|shap|confound|behind|common cause)\w*[^.;]* (?:both|and)")
_UNSURE = any_of(r"not the (?:only|sole)|whether or|unless|except|selected|reverse|each other|(?:may|might|could) be")


def draw_outline(reading: Reading, talk: str, *, is_a_trial: bool) -> None:
    """`talk` holds the lines that speak of causes. Raises NotUnderstood."""
    asked = reading.asked
    if asked.cause is None or _UNSURE.search(talk):
        raise NotUnderstood(NO_OUTLINE)
    cause, effect = asked.cause.variable, asked.effect[0].variable
    others = [name for name in reading.variables if name not in (cause, effect)]
    by = {(given.variable, event.variable) for own in reading.chances for given in own.given for event in own.event}
    is_hidden = bool(NOT_MEASURED.search(talk))
    both = reading.title(cause, effect)
    edges: list[Edge] = [(cause, effect)]
    if not others and is_hidden and _BEHIND_TWO.search(talk) and by == {(cause, effect)} and not is_a_trial:
        if _NO_MORE.search(talk) or _DENIES_AN_EFFECT.search(NOT_MEASURED.sub("", talk)) or _BY_A_ROUTE.search(talk):
            raise NotUnderstood(NO_OUTLINE)
        guess = f"The text says that {both} share a hidden cause."
    elif len(others) == 1 and any({cause, *others} == {s.variable for s in own.given} for own in reading.chances):
        edges, guess = _with_a_third(reading, others[0], by, talk, is_a_trial=is_a_trial)
    else:
        raise NotUnderstood(NO_OUTLINE)
    reading.edges, reading.graphed = edges, set(reading.variables)
    reading.confounded += [(cause, effect)] * is_hidden
    reading.guesses.insert(0, guess)


def _with_a_third(
    reading: Reading, third: str, by: set[Edge], talk: str, *, is_a_trial: bool
) -> tuple[list[Edge], str]:
    assert reading.asked.cause
    cause, effect = reading.asked.cause.variable, reading.asked.effect[0].variable
    name, both = reading.title(third), reading.title(cause, effect)
    confounding = [(third, cause), (third, effect), (cause, effect)]
    chain = [(cause, third), (third, effect)]
    comes_between = by <= {*chain, (cause, effect)} and (chain[0] in by or third in reading.asked.through)
    is_hidden, is_whole = NOT_MEASURED.search(talk), _NO_MORE.search(talk)
    denies = _DENIES_AN_EFFECT.search(_NO_MORE.sub("", talk))
    if is_hidden:
        if comes_between and _ONLY_BY_A_ROUTE.search(talk) and _SPARES_ONE.search(talk) and not is_a_trial:
            return chain, f"The text says that {both} share a hidden cause, and that the effect is all through {name}."
    elif is_a_trial or (_BY_A_ROUTE.search(talk) and not _THE_ONE.search(talk)) or reading.asked.through:
        is_plain = not denies and not _ONLY_BY_A_ROUTE.search(talk) and (_DIRECTLY.search(talk) or is_a_trial)
        if comes_between and is_plain and (is_whole or (is_a_trial and reading.asked.kind == "effect")):
            return [*chain, (cause, effect)], f"The text says that {name} lies between {both}, and nothing is hidden."
    elif is_whole and not denies and by <= set(confounding) and reading.asked.kind not in ("direct", "indirect"):
        return confounding, f"The text says that {name} is the one confounder of {both}."
    raise NotUnderstood(NO_OUTLINE)
