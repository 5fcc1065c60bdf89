"""Whether a fact puts its bar where the text does: a share of everyone, or a share of a group.

Most wordings tell nothing for certain, and pass. Each rule here needs positive evidence against the fact.
"""

import re
from collections.abc import Iterator, Mapping

from whyso.graphs.formalize.numbers import Mention
from whyso.graphs.formalize.passage import Passage, name_words, names
from whyso.problem.errors import InvalidInput
from whyso.problem.grammar import Parser
from whyso.problem.scanner import Scanner
from whyso.problem.syntax import Event, Fact, ParsedProblem, Probability
from whyso.problem.vocabulary import Vocabulary

_FORMULA = re.compile(r"\b(Pr?\((?:[^()]|\([^()]*\))*\))\s*=\s*$")
_CHANCE = r"(?:probability|chance|likelihood|risk|rate)"
_IS = r" (?:is|was)(?: about| only)? $"
_GROUP = r"(?:for|among|amongst|given(?: that)?|if|when|of)"
_BOTH = re.compile(rf"(?:the )?(?:joint |overall )?{_CHANCE} (?:of|that) (?P<both>[^,]* and [^,]*){_IS}", re.IGNORECASE)
_BOTH_AFTER = re.compile(
    r" (?:of (?:all (?:the |our )?\w+|(?:the|our) (?:whole |entire )?(?:class|population|sample|total|cohort|town)"
    r"|people|everyone|them) )?(?P<both>[^,;.0-9]* and [^,;.0-9]*?)(?:[,;.]|$)",
    re.IGNORECASE,
)
_NARROWS = re.compile(
    r"\b(?:given|if|when|whenever|among|amongst|for|of|who|whose|that|which|with|without|under|after|on|versus|vs)\b"
    r"|\band(?: (?:only|about|just))? *$",
    re.IGNORECASE,
)
_WITHIN = (
    re.compile(rf"{_GROUP} (?P<group>.+), (?:the )?{_CHANCE} (?:of|that) (?P<event>[^,]+){_IS}", re.IGNORECASE),
    re.compile(rf"(?:the )?{_CHANCE} (?:of|that) (?P<event>[^,]+?) (?:given|if|when|among) (?P<group>.+){_IS}", re.I),
)
_LEADING_GROUP = re.compile(rf"{_GROUP} (?P<group>[^,0-9]+), $", re.IGNORECASE)
_OF_GROUP = re.compile(
    r" of (?P<group>(?:the |our )?(?:\w+ (?:who|that|with|without) )?[\w-]+(?: [\w-]+){0,2}?) "
    r"(?P<event>(?:have|has|had|get|gets|got|are|is|were|was|do|did)\b[^,;.0-9]*)",
    re.IGNORECASE,
)
_SUBGROUP = re.compile(
    r" of (?P<group>the (?:others|rest)\b|the time (?:with|without|when|if|after) [^,;.0-9]+"
    r"|(?!all\b)(?:the |our )?(?:\w+ (?:who|that|with|without)(?: [\w'-]+){1,3}|[\w-]+))",
    re.IGNORECASE,
)
_CONJOINS = re.compile(r"\b(?:and|both|but|neither|nor|yet|also|while)\b", re.IGNORECASE)
_JOINS = re.compile(r"\b(?:and|both|but|neither|nor|yet|also|while|with|without|who)\b", re.IGNORECASE)


def misplaced_bars(
    passage: Passage, parsed: ParsedProblem, sources: Mapping[str, list[Mention]], lines: list[str]
) -> Iterator[tuple[str, str]]:
    """Each line at fault, with what is wrong."""
    words = _own_words(parsed)
    facts = {
        line: fact.probability
        for line, fact in zip(lines, parsed.statements, strict=False)
        if isinstance(fact, Fact) and fact.probability
    }
    for line, probability in facts.items():
        objections = [_objection(passage, number, probability, words) for number in sources.get(line, [])]
        if objections and all(objections):
            yield line, f'`{line}` does not say what "{passage.sentence(sources[line][0])[:300]}" says: {objections[0]}'
    yield from _miscopied(passage, parsed, facts, sources)


def _own_words(parsed: ParsedProblem) -> dict[str, set[str]]:
    """For each variable, the words that name it and no other."""
    every = {variable: name_words(variable, states) for variable, states in parsed.states.items()}
    others = {name: " ".join(w for other, words in every.items() if other != name for w in words) for name in every}
    return {name: {word for word in words if not names(others[name], [word])} for name, words in every.items()}


def _objection(passage: Passage, number: Mention, probability: Probability, words: Mapping[str, set[str]]) -> str:
    before, after = passage.around(number)
    event, given = ([words[potential.variable] for potential, _ in part] for part in probability)

    def apart(first: str, second: str, these: list[set[str]], those: list[set[str]]) -> bool:
        """Whether one of these is named in the first phrase alone, and another, of those, in the second alone."""
        return any(names(first, a) and not names(second, a) for a in these) and any(
            names(second, b) and not names(first, b) for b in those
        )

    for both in _conjunction(before, after) if given else ():
        first, second = both.split(" and ", 1)
        if apart(first, second, given, event) or apart(second, first, given, event):
            return "the two things joined by 'and' both happen, so both go before the bar."
    for group, outcome in _group_and_event(before, after):
        if len(event) > 1 and not _JOINS.search(outcome) and apart(group, outcome, event, event):
            return f'it gives a share of the group "{group}", which goes after the bar.'
        if given and apart(group, outcome, event, given):
            return f'the group, which goes after the bar, is "{group}", so the two sides are the wrong way round.'
    if len(event) > 1 and not given and (group := _subgroup(before, after, event)):
        return f'it gives a share of "{group}", a group which goes after the bar.'
    return ""


def _subgroup(before: str, after: str, event: list[set[str]]) -> str:
    """The group that a share is of, where it is picked out by one of the variables and nothing is joined to it."""
    found = _SUBGROUP.match(after)
    # An "and" that ends the clause leads to the next number.
    clause = re.split(r"[,;%]| and ", before)[-1] + re.split(r"[,;]|(?: and | but )?[0-9]", after)[0]
    if not found or _CONJOINS.search(clause):
        return ""
    picked = found["group"].lower() in ("the others", "the rest") or any(names(found["group"], own) for own in event)
    return found["group"].strip() if picked else ""


def _conjunction(before: str, after: str) -> Iterator[str]:
    if (found := _BOTH.fullmatch(before)) and not re.search(r"\b(given|if|when|among|for)\b", found["both"], re.I):
        yield found["both"]
    if (found := _BOTH_AFTER.match(after)) and not _NARROWS.search(found["both"]):
        yield found["both"]


def _group_and_event(before: str, after: str) -> Iterator[tuple[str, str]]:
    for pattern in _WITHIN:
        if found := pattern.fullmatch(before):
            yield found["group"], found["event"]
            return
    if found := _LEADING_GROUP.fullmatch(before):
        yield found["group"], re.split(r"[,;0-9]", after)[0]
    elif found := _OF_GROUP.match(after):
        yield found["group"], re.sub(r" and $", "", found["event"])


def _miscopied(
    passage: Passage, parsed: ParsedProblem, facts: Mapping[str, Probability], sources: Mapping[str, list[Mention]]
) -> Iterator[tuple[str, str]]:
    """Where the text is itself in notation, some fact must be about the very probability that it gives."""
    for number in passage.numbers:
        formula = _FORMULA.search(passage.around(number)[0][-200:]) if number.needed else None
        citing = [line for line in facts if number in sources.get(line, [])]
        if not formula or not citing or not (stated := _parsed(formula[1], parsed)):
            continue
        values = {fact.text: fact.value for fact in parsed.statements if isinstance(fact, Fact)}
        if not any(_restates(facts[line], values.get(line.strip()), stated, number) for line in citing):
            yield citing[0], f"The text says {formula[1]} = {passage.words(number)}, and no fact says the same."


def _parsed(formula: str, parsed: ParsedProblem) -> Probability | None:
    vocabulary = Vocabulary(parsed.states)
    vocabulary.admits_new = False
    try:
        query = Parser(Scanner(re.sub(r"\bno ", "not ", formula), "The text"), vocabulary, parsed.graph).query()
    except InvalidInput:  # The text has its own names or its own notation.
        return None
    return query if isinstance(query, Probability) else None


def _restates(fact: Probability, value: object, stated: Probability, number: Mention) -> bool:
    (event, given), (wanted, condition) = _flat(fact), _flat(stated)
    if given != condition or {name for name, _ in event} != {name for name, _ in wanted}:
        return False
    if value == 1 - number.value and len(event) == 1 and event != wanted:
        return True
    return (event == wanted and value != 1 - number.value) or number.value * 2 == 1


def _flat(probability: Probability) -> tuple[set[tuple[str, object]], set[tuple[str, object]]]:
    """The event and its condition, with `do` counted as a condition, since an experiment may be written either way."""

    def plain(outcomes: Event) -> set[tuple[str, object]]:
        return {(potential.variable, state) for potential, state in outcomes}

    settings = {pair for potential in probability.potentials() for pair in potential.setting}
    return plain(probability.event), plain(probability.given) | settings
