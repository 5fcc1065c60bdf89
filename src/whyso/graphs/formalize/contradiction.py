"""Decides whether a rewrite that ends a contradiction mends a misreading, or hides what the text says.

That the facts now fit is no evidence, since almost any change makes them fit. So each change needs its own.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from whyso.graphs.formalize.numbers import Mention
from whyso.graphs.formalize.passage import Passage, name_words
from whyso.graphs.formalize.unstated import states_a_link
from whyso.problem.answer import Answer
from whyso.problem.syntax import Equation, Fact, ParsedProblem, Potential, Statement, probabilities

_CLOSED = re.compile(
    r"\b(?:only|sole|independent\w*|unrelated|nothing|full|complete|random\w*)\b|\bno (?:\w+ )?(?:other|effect|link"
    r"|confound|hidden)|(?:not|n't) (?:\w+ )?(?:affect|cause|influence|depend)",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:no|not|non|without|never|otherwise|rest|others?|off|un\w+ed)\b|n't|~|= ?0\b(?!\.)", re.I)


@dataclass(frozen=True)
class Reading:
    """A parsed draft, with the text's numbers that each fact could have come from."""

    parsed: ParsedProblem
    sources: Mapping[str, list[Mention]]


@dataclass(frozen=True)
class Contradiction:
    reading: Reading
    answer: Answer


class Hidden(Exception):
    """The rewrite makes a change that the text does not support. The message names the change."""


def rereadings(passage: Passage, before: Reading, after: Reading) -> list[str]:
    """Sentences that own up to the changes which the text allows but does not prove. Raises Hidden for others."""
    for variable, states in before.parsed.states.items():
        if after.parsed.states.get(variable, states) != states:
            raise Hidden(f"changing the states of {variable}")
    old, new = ({_meaning(s): s for s in reading.parsed.statements} for reading in (before, after))
    fresh = [statement for meaning, statement in new.items() if meaning not in old and isinstance(statement, Fact)]
    notes = []
    for statement in (statement for meaning, statement in old.items() if meaning not in new):
        if _was_an_observation(statement, after) or _was_a_second_use(statement, before, after):
            continue
        mended = next((f for f in fresh if _mends(passage, statement, f, before)), None)
        if mended is None:
            raise Hidden(f"dropping or altering `{statement.text}`")
        fresh.remove(mended)
        notes.append(f"The text means `{mended.text}`, and not `{statement.text}`, which contradicts the rest.")
    return [*notes, *_new_edges(passage, before.parsed, after.parsed)]


def _meaning(statement: Statement) -> object:
    if isinstance(statement, Fact):
        return frozenset(statement.weights), statement.given, statement.contrast, statement.operator, statement.value
    if isinstance(statement, Equation):
        return statement.variable, statement.rule
    return statement.kind, statement.treated, statement.untreated


def _was_an_observation(statement: Statement, after: Reading) -> bool:
    """`X = 1` as a rule, where the query now says that X was seen to be 1."""
    if not isinstance(statement, Equation) or statement.rule.operator != "always":
        return False
    seen = Potential(statement.variable), statement.rule.state
    return any(seen in term.given for term in probabilities(after.parsed.query))


def _was_a_second_use(statement: Statement, before: Reading, after: Reading) -> bool:
    """A fact whose number the text gives fewer times than it was used, where the uses that remain are unchanged."""
    numbers = before.sources.get(statement.text, [])
    kept = {_meaning(other) for other in after.parsed.statements}
    uses = [
        other
        for other in before.parsed.statements
        if _meaning(other) in kept and not set(numbers).isdisjoint(before.sources.get(other.text, []))
    ]
    return 0 < len({number.start for number in numbers}) <= len(uses)


def _mends(passage: Passage, old: Statement, new: Fact, before: Reading) -> bool:
    if not isinstance(old, Fact) or not old.probability or not new.probability:
        return False
    if (old.operator, old.value) != (new.operator, new.value):
        return False
    was, now = old.probability, new.probability
    if was.event | was.given == now.event | now.given:
        return was.event < now.event or now.event < was.event  # A joint for a conditional, or the reverse.
    # One probability was given two values, and the text negates the group of just one of them.
    twins = [s for s in before.parsed.statements if isinstance(s, Fact) and s.probability == was and s is not old]
    if was.event != now.event or {p for p, _ in was.given} != {p for p, _ in now.given}:
        return False
    return any(_negated(passage, before, old) != _negated(passage, before, twin) for twin in twins)


def _negated(passage: Passage, reading: Reading, fact: Fact) -> bool:
    for number in reading.sources.get(fact.text, [])[:1]:
        before, after = passage.around(number)
        alone = (
            sum(other.needed for other in passage.numbers if passage.sentence(other) == passage.sentence(number)) < 2
        )
        clause = re.split(r"[,;]| and | but ", before)[-1] + re.split(r"[,;]| and | but ", after)[0]
        return bool(_NEGATION.search(before + after if alone else clause))
    return False


def _new_edges(passage: Passage, before: ParsedProblem, after: ParsedProblem) -> Iterator[str]:
    for first, arrow, second in sorted(_edges(after) - _edges(before)):
        if arrow == "->" and states_a_link(passage, name_words(first), name_words(second)):
            continue
        if any(map(_CLOSED.search, passage.statements)):
            raise Hidden(f"adding `{first} {arrow} {second}`")
        link = f"{first} also directly affects {second}" if arrow == "->" else f"{first} and {second} share a cause"
        yield f"The numbers do not fit the graph unless {link}."


def _edges(parsed: ParsedProblem) -> set[tuple[str, str, str]]:
    graph = parsed.graph
    direct = {(parent, "->", node) for node, parents in graph.parents.items() for parent in parents}
    return direct | {
        (node, "<->", other) for node, others in graph.siblings.items() for other in others if node < other
    }
