"""Reads the skeleton of a sentence that states dependences and independences."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from whyso.problem.unknown_graph import written
from whyso.reader.discovery.words import LIST, VARIABLE, Names

_RELATION = r"(?P<not>not )?(?P<strongly>strongly )?(?P<conditionally>conditionally )?(?P<kind>\w+)"
_ANY_OF = rf"{VARIABLE}(?:(?: ,| or| , or| nor) {VARIABLE})+"
_FORMS = [
    rf"(?P<left>{LIST}) (?:is |do |has )?(?:both )?{_RELATION} (?:with|of|to|on|from) "
    rf"(?:(?P<right>{LIST})|(?P<any>{_ANY_OF}))",
    rf"(?P<left>{LIST}) (?:is |do |has )?(?:pairwise |(?P<mutually>mutually ))?{_RELATION}(?: each_other)?",
    rf"there is {_RELATION} between (?P<left>{VARIABLE} and {VARIABLE})",
]
_CONDITION = rf"(?:(?:once )?given (?P<given>{LIST})|once (?P<known>{LIST}) is (?:known|given))"
_CONDITIONED = [rf"(?P<rest>.+?)(?: ,)? {_CONDITION}", rf"{_CONDITION} , (?P<rest>.+)"]
_BETWEEN_CLAUSES = re.compile(r" (?:, )?(?:and|but)(?: ,)? | , ")
_MOST_BREAKS = 40


class Relation(NamedTuple):
    first: str
    second: str
    given: frozenset[str]
    independent: bool

    @property
    def line(self) -> str:
        return ("" if self.independent else "not ") + written("independent", self.first, self.second, self.given)


def read_relations(skeleton: str, names: Names) -> list[Relation]:
    """Empty unless there is just one way to cut the sentence into clauses that can be read."""

    @cache
    def readings(rest: str) -> list[list[Relation]]:
        found = [whole] if (whole := _clause(rest, names)) else []
        for gap in _BETWEEN_CLAUSES.finditer(rest):
            if first := _clause(rest[: gap.start()], names):
                found += [first + others for others in readings(rest[gap.end() :])]
        return found[:2]

    if len(_BETWEEN_CLAUSES.findall(skeleton)) > _MOST_BREAKS:
        return []
    found = readings(skeleton.replace("⊥", "is independent of"))
    return found[0] if len(found) == 1 else []


def _clause(clause: str, names: Names) -> list[Relation]:
    if clause.count("dependent") != 1:
        return []
    for rest, given in _conditions(clause, names):
        for match in filter(None, (re.fullmatch(form, rest) for form in _FORMS)):
            parts, kind = match.groupdict(), match["kind"]
            pairs = _pairs(parts, names)
            # "Not strongly correlated" leaves it open, and "conditionally" needs its condition.
            vague = (parts["strongly"] and (parts["not"] or kind != "dependent")) or (
                parts["conditionally"] and not given
            )
            if kind not in ("dependent", "independent") or vague:
                continue
            if all(len({*pair, *given}) == 2 + len(given) for pair in pairs):
                independent = (kind == "dependent") == bool(parts["not"])
                return [Relation(*pair, frozenset(given), independent) for pair in pairs]
    return []


def _conditions(clause: str, names: Names) -> Iterator[tuple[str, list[str]]]:
    yield clause, []
    for match in filter(None, (re.fullmatch(form, clause) for form in _CONDITIONED)):
        yield match["rest"], names.among(match["given"] or match["known"])


def _pairs(parts: dict[str, str | None], names: Names) -> list[tuple[str, str]]:
    """Empty where it is unclear whether the clause speaks of each pair or of the variables together."""
    left, right, any_of = (names.among(parts.get(name)) for name in ("left", "right", "any"))
    if any_of:
        return list(product(left, any_of)) if parts["not"] else []
    pairs = list(product(left, right) if right else combinations(left, 2))
    return [] if pairs[1:] and (parts["not"] or parts.get("mutually")) else pairs
