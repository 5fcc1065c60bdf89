"""Renames a question's variables, wherever the built-in reader found them mentioned."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from whyso.problem.answer import Answer
from whyso.reader.outright.read import Declined, read_outright
from whyso.reader.parsing import parse
from whyso.reader.reading import Reading
from whyso.reader.statements import Unreadable

_ENTRY = re.compile(r'(?P<variable>[^=:"]+)(?:=(?P<label>[^:"]+))?: (?P<phrases>".*")')
_SPELLINGS = {" ": r"\s+", "'": "['‘’]", "-": "[-–‐‑−]"}
_OPENING = re.compile(r"(?:^|[.:?!]\s+|\n)$")
_LONGEST_LOOK_BACK = 200
# What a state becomes, by the words on either side: a mention may be a group of people, a clause or a thing.
_SLOTS = tuple(
    (re.compile(rf"(?:{before})\s+$", re.I), re.compile(after, re.I), form)
    for before, after, form in (
        (r"(?:^|[.:?!]\s+)(?:for|among)|\blook(?: only)? at", "", "cases with {}"),
        (r"(?:^|[.:?!]\s+)(?:for|among) [^,.]* and", "", "with {}"),  # "No A and B" can be read in two ways.
        (r"(?:^|[.:?!]\s+)would", r"\s+if\b", "there be {}"),
        (r"\bif", r"\s*\?|\s+instead of\b", "there had been {}"),
        (r"\bwhen", r"\s*[?,.]", "there is {}"),
    )
)


@dataclass
class Mentioned:
    """How a text speaks of one variable: by name, and by the words for each state."""

    names: list[str] = field(default_factory=list)
    states: dict[str, bool] = field(default_factory=dict)  # whether each is the state that is "more"

    @property
    def phrases(self) -> list[str]:
        return [*self.names, *self.states]


def mentions_in(text: str, answer: Answer, reading: Reading) -> dict[str, Mentioned]:
    """From the glossary that opens the built-in method's trace."""
    more = dict.fromkeys(reading.variables, 1)
    if reading.asked.kind in ("direct", "indirect"):  # These ask about names, and leave the states to the reader.
        more |= {state.variable: state.value for state in (*reading.asked.effect, reading.asked.cause) if state}
    found = {name: Mentioned() for name in reading.variables}
    # In "slow growth" and "growth is slow", that reader lists "slow" alone, and such a word can stay.
    keeps_states = _names_outright(text, reading)
    for variable, label, phrase in glossary(answer):
        if variable not in found or (label and keeps_states):
            continue
        if label:
            found[variable].states[phrase] = label == reading.variables[variable].labels[more[variable]]
        else:
            found[variable].names.append(phrase)
    return found


def glossary(answer: Answer) -> list[tuple[str, str, str]]:
    """Each variable of an answer, a state of it or else "", and words of the question that stand for that."""
    lines = (line for step in answer.trace if step.step == "variables" for line in step.details)
    return [
        (entry["variable"], entry["label"] or "", phrase)
        for entry in filter(None, map(_ENTRY.fullmatch, lines))
        for phrase in re.findall(r'"([^"]+)"', entry["phrases"])
    ]


def renamed(text: str, mentions: Mapping[str, Mentioned], new_names: Mapping[str, str]) -> str:
    """The text with each of `new_names`' variables under its new name, and the rest as it was."""
    # The other variables' mentions are matched too, so that "frost" is not replaced in "frost damage".
    swaps: dict[str, tuple[str, bool] | None] = {phrase: None for own in mentions.values() for phrase in own.phrases}
    for variable, name in new_names.items():
        own = mentions[variable]
        swaps |= dict.fromkeys(own.names, (name, False))
        swaps |= {phrase: (name if is_more else f"no {name}", True) for phrase, is_more in own.states.items()}
    phrases = sorted(swaps, key=len, reverse=True)

    def swap(match: re.Match[str]) -> str:
        if not (found := swaps[phrases[(match.lastindex or 1) - 1]]):
            return match[0]
        words, is_state = found
        before = text, max(0, match.start() - _LONGEST_LOOK_BACK), match.start()
        if is_state:
            fits = (form for left, right, form in _SLOTS if left.search(*before) and right.match(text, match.end()))
            words = next(fits, "{}").format(words)
        opens_a_sentence = match[0][0].isupper() and _OPENING.search(*before)
        return words[0].upper() + words[1:] if opens_a_sentence else words

    return re.sub("|".join(f"({pattern_of(phrase)})" for phrase in phrases), swap, text)


def pattern_of(phrase: str) -> str:
    """The phrase as the text may spell it. The reader has evened out spaces, quotes and dashes."""
    spelled = "".join(_SPELLINGS.get(character) or re.escape(character) for character in phrase)
    # The variable A is not the article.
    return rf"(?<!\w){spelled if len(phrase) == 1 else f'(?i:{spelled})'}(?!\w)"


def is_in_set_forms(text: str, reading: Reading) -> bool:
    """In freer wording a mention may be a verb or an adjective, and a noun in its place makes nonsense."""
    try:
        return _names_outright(text, reading) or bool(parse(text))
    except Unreadable:
        return False


def _names_outright(text: str, reading: Reading) -> bool:
    try:
        return read_outright(text).reading.variables == reading.variables
    except Declined:
        return False
