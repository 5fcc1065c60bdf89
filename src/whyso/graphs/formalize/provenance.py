"""Ties each number of a Problem to the text, and each probability of the text to the Problem."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, islice

from whyso.graphs.formalize.draft import Draft
from whyso.graphs.formalize.numbers import Mention, mentions
from whyso.graphs.formalize.passage import Passage, name_words, names
from whyso.problem.lazy import lazy
from whyso.problem.scanner import Scanner
from whyso.problem.syntax import Fact, Number, ParsedProblem

_CALL = re.compile(r"\b(?!lower|upper|and|or|not|of\b)[^\W\d]\w*\s*\((?:\"[^\"]*\"|[^()\"]|\([^()]*\))*\)")
_LITERAL = re.compile(r"([0-9]+)\s*/\s*([0-9]+)(?![0-9.eE]|\s*%)|[0-9]*\.?[0-9]+(?:[eE][+-]?[0-9]+)?(?:\s*%)?")
_CERTAINTY = re.compile(
    r"\b(?:no|not|no(?:body|ne|thing)|never|neither|cannot|always|all|every\w*|each|any\w*|only|whenever|must|unless"
    r"|certain\w*|sure\w*|impossible|guarantee\w*|invariably|perfect\w*|infallible|without (?:fail|exception))\b|n't",
    re.IGNORECASE,
)
_EVENLY = re.compile(
    r"\b(?:coin|toss\w*|even(?:ly| odds| chance| split)|equal\w*|uniform\w*|as (?:likely|many))\b", re.I
)
_DIE = re.compile(r"\b(?:dice|(?:a|fair|sided) die)\b", re.IGNORECASE)
_CLASHES = re.compile(r"contradict|inconsisten|conflict|clash|incompatib|typo|mistake|erroneous|impossible", re.I)
_SPARE = re.compile(r"redundan|needed|necessary|required|implied|derived|follows from", re.IGNORECASE)
_RATE = re.compile(r"^(?:1|one)[ -]in[ -]|\b(?:per|every|each)\b", re.IGNORECASE)
_MOST_POOLED = 12


@dataclass
class Provenance:
    """`draft` has each number at the text's precision. `sources` and `faults` go by line; "" is no one line."""

    draft: Draft
    sources: dict[str, list[Mention]] = field(default_factory=dict)
    faults: list[tuple[str, str]] = field(default_factory=list)
    set_aside: list[tuple[Mention, str]] = field(default_factory=list)


def trace_numbers(passage: Passage, draft: Draft, parsed: ParsedProblem) -> Provenance:
    stock, found = _Stock(passage), Provenance(draft)
    lines, quotes = list(draft.problem.facts), dict(draft.quotes)
    used: list[Mention] = []
    for position, (line, fact) in enumerate(zip(draft.problem.facts, parsed.statements, strict=False)):
        if not isinstance(fact, Fact):
            continue
        literals, sources, quoted = _literals(line), [], passage.find(quotes.get(line, ""))
        alone = len(literals) == 1 and _is_a_share(fact, _number(literals[0]))
        for literal in literals:
            if fact.sample:
                matches = stock.count(literal)
            else:
                matches = stock.share(literal, _may_be_the_rest(fact, parsed)) if alone else stock.operand(literal)
            if matches is None and not (quoted and _number(literal).value in (0, 1)):
                found.faults.append((line, _not_in_text(literal, line)))
            cited = [m for m in matches or [] if quoted and quoted[0] <= m.start < quoted[1]]
            used += _spent(literal, matches or [], cited, used)
            sources += cited or matches or []
        if fact.sample and (rate := _rate_among(passage, fact)):
            found.faults.append((line, f'The text\'s "{rate}" is a rate and no sample, so `{line}` needs a fraction.'))
        if alone and (exact := stock.respelled(literals[0], sources)):
            lines[position] = f"{line[: literals[0].start()]}{exact}{line[literals[0].end() :]}"
            quotes[lines[position]] = quotes.get(line, "")
        found.sources[lines[position]] = sources
    for literal in _literals(draft.problem.query):
        matches = stock.operand(literal)
        if matches is None and _number(literal).value not in (Fraction(1, 2), 100):
            found.faults.append(("", _not_in_text(literal, draft.problem.query)))
        used += _spent(literal, matches or [], [], used)
    found.draft = replace(draft, problem=draft.problem.model_copy(update={"facts": lines}), quotes=quotes)
    used += [
        number for number in passage.numbers if number.needed and any(map(number.overlaps, _named(passage, parsed)))
    ]
    for number in passage.numbers:
        # Using the 100 of "90 of 100" does not use the 90.
        if number.needed and not any(other.start <= number.start < other.end for other in used):
            repeats = any(other.value in (number.value, 1 - number.value) for other in used if other.kind == "share")
            _account_for(number, repeats, passage, parsed, found)
            used.append(number)
    return found


def _is_a_share(fact: Fact, number: Number) -> bool:
    if fact.contrast and fact.contrast.scale != "difference":
        return False
    return fact.probability is not None or abs(fact.value) == number.value


def _rate_among(passage: Passage, fact: Fact) -> str:
    """The words, such as "one in ten", where the text gives a fact's counts only as a rate."""
    hits = int(fact.value * fact.sample)
    either = (hits, fact.sample), (fact.sample - hits, fact.sample)
    alike = [passage.words(number) for number in passage.numbers if number.counts in either]
    return alike[0] if alike and all(map(_RATE.search, alike)) else ""


def _spent(literal: re.Match[str], matches: list[Mention], cited: list[Mention], used: list[Mention]) -> list[Mention]:
    """The mentions that a literal accounts for. Of several that state its value or its complement, only one."""
    value = _number(literal).value
    equal = [m for m in matches if m.needed and value in (m.value, 1 - m.value)]
    unspent = sorted((m for m in equal if m not in used), key=lambda m: (m not in cited, m.value != value))
    return [*unspent[:1], *(m for m in matches if m not in equal)]


def _named(passage: Passage, parsed: ParsedProblem) -> Iterator[Mention]:
    """The numbers that serve as names of states, such as the 0.5 of a dose."""
    states = {state for listed in parsed.states.values() for state in listed} - {"0", "1"}
    return (number for number in passage.numbers if passage.words(number) in states)


def _account_for(number: Mention, repeats: bool, passage: Passage, parsed: ParsedProblem, found: Provenance) -> None:
    words, sentence = passage.words(number), passage.sentence(number)
    why = next((why for given, why in found.draft.unused.items() if why and _refers(given, number)), "")
    about_a_variable = any(names(sentence, name_words(variable)) for variable in parsed.states)
    if not why:
        fault = f'The text\'s {words} is not used, in "{sentence[:300]}". It needs a fact, or a reason in "unused".'
    elif _CLASHES.search(why) or (_SPARE.search(why) and about_a_variable and not repeats):
        fault = f"The text's {words} was left out, but it needs a fact even if it is redundant or contradicts others."
    else:
        found.set_aside.append((number, why))
        return
    found.faults.append(("", fault))


def _refers(given: str, number: Mention) -> bool:
    return any(number.value in (other.value, other.value / 100) for other in mentions(given))


def _not_in_text(literal: re.Match[str], line: str) -> str:
    return (
        f"The {literal[0]} in `{line}` is not in the text. A number must be copied from it, or be written as "
        "arithmetic on its numbers; a fact that it does not give must be left out."
    )


def _literals(line: str) -> list[re.Match[str]]:
    """The numbers of a line, apart from the states inside its probabilities."""
    return list(_LITERAL.finditer(_CALL.sub(lambda call: "#" * len(call[0]), line)))


def _number(literal: re.Match[str]) -> Number:
    if literal[2] and int(literal[2]):
        return Number(Fraction(int(literal[1]), int(literal[2])))
    return Scanner(literal[0], "A number").number() or Number(Fraction(0))


def _may_be_the_rest(fact: Fact, parsed: ParsedProblem) -> bool:
    """Whether the event has several alternatives, so that its chance may be 1 less several others."""
    outcomes = [potential for _, event in fact.weights for potential, _ in event]
    return len(outcomes) > 1 or any(len(parsed.states[potential.variable]) > 2 for potential in outcomes)


class _Stock:
    """What can be made from a text's numbers. A lookup gives the mentions that it takes, or None if it fails."""

    def __init__(self, passage: Passage) -> None:
        self._text, self._numbers = passage.text, passage.numbers
        self._shares = [n for n in passage.numbers if n.kind in ("share", "points")]
        self._counts = [n for n in passage.numbers if n.kind == "count" and n.value.denominator == 1]

    def share(self, literal: re.Match[str], may_be_the_rest: bool = False) -> list[Mention] | None:
        number = _number(literal)
        value = number.value
        if stated := [n for n in self._shares if value in (n.value, 1 - n.value)]:
            return stated
        if value in (0, 1):
            said = _CERTAINTY.search(self._text) or any(n.value == value for n in self._numbers)
            return [] if said else None
        if rounded := [n for n in self._shares if not n.slack and _rounds(number, n.value)]:
            return rounded
        if (value.numerator == 1 and value.denominator <= 12 and _EVENLY.search(self._text)) or (
            value.denominator in (2, 3, 6) and _DIE.search(self._text)
        ):
            return []
        return self._scaled(value) or (may_be_the_rest and self._rest(value)) or self._counted(literal, number)

    def operand(self, literal: re.Match[str]) -> list[Mention] | None:
        value = _number(literal).value
        if same := [n for n in self._numbers if n.value == value and n.kind != "share"]:
            return [*same, *(n for n in self._shares if n.value == value)]
        if (shares := self.share(literal)) is not None:
            return shares
        if literal[2]:  # In `3/4/2` or `1+2/5`, the two sides of the stroke need not be one fraction.
            sides = [[n for n in self._numbers if n.value == int(side)] for side in literal.groups()]
            return sides[0] + sides[1] if all(sides) else None
        return [] if value in (0, 1) else None

    def count(self, literal: re.Match[str]) -> list[Mention] | None:
        """A share never stands in for a count, since that would invent the size of the sample."""
        value = _number(literal).value
        if same := [n for n in self._counts if n.value == value]:
            return same
        if not value:
            return self.share(literal)
        return list(self._totals[int(value)]) if value in self._totals else None

    def respelled(self, literal: re.Match[str], sources: list[Mention]) -> str:
        """The number as precise as the text has it, or "" if it already is."""
        number = _number(literal)
        same = [(n, number.value) for n in sources if n.kind != "count" and n.value == number.value]
        same = same or [
            (n, v) for n in sources for v in (n.value, 1 - n.value) if n.kind == "share" and v == number.value
        ]
        if any((value, source.slack) == (number.value, number.slack) for source, value in same):
            return ""
        if same:
            return _spelled(same[0][1], same[0][0].slack)
        exact = [n.value for n in sources if n.kind == "share" and not n.slack] + [*self._quotients(sources)]
        fits = (v for value in exact for v in (value, 1 - value) if v == number.value or _rounds(number, v, False))
        return str(next(fits, "")) if number.slack else ""

    def _scaled(self, value: Fraction) -> list[Mention]:
        for other in self._numbers:
            for base in self._shares if other.kind in ("factor", "points") else ():
                if other.kind == "points" and abs(value - base.value) == other.value:
                    return [base, other]
                if other.kind == "factor" and (value == base.value * other.value or base.value == value * other.value):
                    return [base, other]
        return []

    def _rest(self, value: Fraction) -> list[Mention]:
        runs = (self._shares[at : at + length] for length in range(2, 8) for at in range(len(self._shares)))
        return next((run for run in runs if sum(share.value for share in run) == 1 - value), [])

    def _counted(self, literal: re.Match[str], number: Number) -> list[Mention] | None:
        """A ratio of counts, each of which may be pooled from several."""
        if literal[2]:
            part, whole = int(literal[1]), int(literal[2])
            if whole in self._totals and (takes := self._totals.get(part) or self._totals.get(whole - part)):
                return self._pooled(part, whole) or [*takes, *self._totals[whole]]
        counts = {int(count.value): count for count in self._counts}
        for part, whole in combinations(sorted(counts)[:100], 2):
            ratio = Fraction(part, whole)
            if part and (ratio in (number.value, 1 - number.value) or _rounds(number, ratio)):
                return [counts[part], counts[whole]]
        # Some ratio of sums equals almost any round number, so only the total of the largest counts may be reduced.
        for whole in self._grand_totals:
            part, remainder = divmod(number.value * whole, 1)
            if not remainder and (takes := self._totals.get(part) or self._totals.get(whole - part)):
                return self._pooled(part, whole) or [*takes, *self._totals[whole]]
        return None

    def _pooled(self, part: int, whole: int) -> list[Mention]:
        ratios = [(n, n.counts) for n in self._shares if n.counts][:_MOST_POOLED]
        for size in range(2, len(ratios) + 1):
            for group in combinations(ratios, size):
                if sum(d for _, (_, d) in group) == whole and sum(n for _, (n, _) in group) in (part, whole - part):
                    return [mention for mention, _ in group]
        return []

    @staticmethod
    def _quotients(sources: list[Mention]) -> Iterator[Fraction]:
        if len(sources) == 2 and all(source.kind == "count" for source in sources) and sources[1].value:
            yield sources[0].value / sources[1].value

    @lazy
    def _totals(self) -> dict[int, tuple[Mention, ...]]:
        """Each sum of counts, and each difference of two, with one way to make it."""
        totals: dict[int, tuple[Mention, ...]] = {int(count.value): (count,) for count in self._counts}
        for first, second in combinations(self._counts[:100], 2):
            totals.setdefault(int(abs(first.value - second.value)), (first, second))
        sums: dict[int, tuple[Mention, ...]] = {0: ()}
        for count in self._counts[:100]:
            for total, takes in list(islice(sums.items(), 20_000)):
                sums.setdefault(total + int(count.value), (*takes, count))
        return sums | totals

    @lazy
    def _grand_totals(self) -> list[int]:
        """The sums of several counts that come to a round number, as the size of a study or of an arm does."""
        return sorted(total for total, takes in self._totals.items() if len(takes) > 1 and total and total % 100 == 0)


def _rounds(number: Number, value: Fraction, either: bool = True) -> bool:
    """Whether a decimal of two or more places is a fraction, or its complement, rounded."""
    values = (value, 1 - value) if either else (value,)
    return 0 < number.slack <= Fraction(1, 200) and any(0 < abs(number.value - v) <= number.slack for v in values)


def _spelled(value: Fraction, slack: Fraction) -> str:
    if not slack:
        return str(value)
    places = max(1, len(str((1 / (2 * slack)).numerator)) - 1)
    return f"{Decimal(value.numerator) / Decimal(value.denominator):.{places}f}"
