"""Statements of probability: a number, an event and its conditions, in any order and several to a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from whyso.reader.claims import stated_number
from whyso.reader.lexicon import word_set
from whyso.reader.outright.cues import NUMBER
from whyso.reader.outright.parts import Event, Part, Words
from whyso.reader.outright.roles import Cast, NotUnderstood, cast

_ALLOWED = word_set("""
    number probability given with for if do set otherwise auxiliary have of and comma close filler further
    observed suppose
""")
_BREAKS = ("and", "comma")
_MARKS_A_SHARE = re.compile(r"%|cent| in | out of ")


@dataclass
class Clause:
    operator: str = ""
    number: str = ""
    events: list[Event] = field(default_factory=list)
    given: list[Event] = field(default_factory=list)
    imposed: list[Event] = field(default_factory=list)

    @property
    def conditions(self) -> list[Event]:
        return self.given + self.imposed


def read_chances(sentence: str, parts: Sequence[Part], earlier: Clause | None) -> list[Clause]:
    """`earlier` is the last clause of the sentence before, which "it is 30% when ..." carries on."""
    words = [part for part in parts if isinstance(part, Words)]
    events = [part for part in parts if isinstance(part, Event)]
    if any(w.cue not in _ALLOWED for w in words) or any(e.former or not e.variable for e in events):
        raise NotUnderstood
    if any(not event.moods.isdisjoint(("more", "less", "held")) for event in events):
        raise NotUnderstood
    pieces = _pieces(list(cast(parts)))
    clauses = [_clause(sentence, piece) for piece in pieces]
    if not clauses[0].events and not earlier:
        raise NotUnderstood
    marked = any(w.cue == "probability" or (w.cue == "number" and _MARKS_A_SHARE.search(w.text)) for w in words)
    if clauses[0].events and not marked:
        raise NotUnderstood
    for place, (clause, piece) in enumerate(zip(clauses, pieces, strict=True)):
        before = clauses[place - 1] if place else earlier
        otherwise = any(isinstance(part, Words) and part.cue == "otherwise" for part in piece)
        if before and (otherwise or not clause.events):
            _carry_on(clause, before, otherwise)
        elif otherwise or (before and place and bool(before.conditions) != bool(clause.conditions)):
            raise NotUnderstood  # One clause's condition may or may not cover the other.
    return clauses


def _pieces(parts: list[Cast | Words]) -> list[list[Cast | Words]]:
    """One piece for each number, cut at the first "and" or comma that follows what belongs to the number before."""
    numbers = [place for place, part in enumerate(parts) if isinstance(part, Words) and part.cue == "number"]
    cuts = [0]
    trailing = any(isinstance(part, Cast) for part in parts[numbers[-1] :])
    for number, following in pairwise(numbers):
        breaks = [at for at in range(number, following) if isinstance(parts[at], Words) and parts[at][0] in _BREAKS]
        # Where conditions follow their numbers, an "and" before a further condition is not the end of the clause.
        ends = [at for at in breaks if not trailing or not _goes_on(parts[at:following])]
        if not ends:
            raise NotUnderstood
        cuts.append(ends[0])
    return [parts[start:end] for start, end in zip(cuts, [*cuts[1:], len(parts)], strict=True)]


def _goes_on(parts: Sequence[Cast | Words]) -> bool:
    following = next((part for part in parts if isinstance(part, Cast) or part.cue not in (*_BREAKS, "filler")), None)
    return isinstance(following, Cast)


def _clause(sentence: str, parts: Sequence[Cast | Words]) -> Clause:
    figure = next(part.text for part in parts if isinstance(part, Words) and part.cue == "number")
    number = re.fullmatch(NUMBER, figure)
    if not number:
        raise NotUnderstood
    clause = Clause(*stated_number(number["figure"], number["limit"], sentence))
    casts = list(_with_an_outcome(parts))
    for role, event, _ in casts:
        # "If X had been" is about another world, which a plain condition is not.
        if role == "if" and "supposed" in event.moods:
            raise NotUnderstood
        if role in ("outcome", "asked", "none"):
            clause.events.append(event)
        elif role in ("given", "with", "for", "if", "suppose", "of", "set"):
            (clause.imposed if role == "set" else clause.given).append(event)
        else:
            raise NotUnderstood
    return clause


def _with_an_outcome(parts: Sequence[Cast | Words]) -> Iterator[Cast]:
    """In "when X is high, Y is low 30% of the time", the event after the comma is no longer a condition."""
    casts = [part for part in parts if isinstance(part, Cast)]
    outcomes = [place for place, part in enumerate(casts) if part.role in ("outcome", "asked", "none")]
    if outcomes and outcomes != list(range(outcomes[0], outcomes[-1] + 1)):
        raise NotUnderstood
    if sum(casts[place].opens for place in outcomes) > 1 and len({casts[place].role for place in outcomes}) > 1:
        raise NotUnderstood
    last = len(casts) > 1 and not outcomes and casts[-1].opens and _follows_a_bare_comma(parts, casts[-1])
    yield from casts[:-1]
    yield from (part._replace(role="outcome") if last else part for part in casts[-1:])


def _follows_a_bare_comma(parts: Sequence[Cast | Words], event: Cast) -> bool:
    before = [part for part in parts[: parts.index(event)] if isinstance(part, Cast) or part.cue != "filler"]
    return isinstance(before[-1], Words) and before[-1].cue == "comma"


def _carry_on(clause: Clause, before: Clause, otherwise: bool) -> None:
    """A clause that leaves out its event changes only some conditions of the one before."""
    clause.events = clause.events or before.events
    if otherwise:
        if clause.conditions or len(before.given) != 1 or before.imposed:
            raise NotUnderstood
        clause.given = [replace(before.given[0], negated=not before.given[0].negated)]
    changed = {event.variable for event in clause.conditions}
    if not changed or not changed <= {event.variable for event in before.conditions}:
        raise NotUnderstood
    if bool(clause.imposed) != any(event.variable in changed for event in before.imposed):
        raise NotUnderstood
    clause.given = [event for event in before.given if event.variable not in changed] + clause.given
    clause.imposed = [event for event in before.imposed if event.variable not in changed] + clause.imposed
