"""What a model concluded, and reading it from the few words that state it."""

import re
from dataclasses import dataclass

from whyso.graphs.prompting.figures import Figure, read_figure
from whyso.problem.answer import Verdict

_VERDICT = re.compile(
    r"[\"'(\[<]?(yes|no)[\"')\]>]?(?:$|[.,;:!—–]| [-—–(]| (?=(?:because|since|it|there|the|this|they)\b))(.*)"
)
_HEDGE = re.compile(
    r"^\W*(?:but |and )?(?:only|if|unless|provided|when|for|or|maybe|perhaps|possibly|sometimes|except|according)\b"
    r"|\b(?:it depends|otherwise|necessarily|unknown|unclear|either way|(?:not |un)identifi\w+|(?:not|don't) know"
    r"|more (?:information|data))\b|^\W*[\d.]+(?:%|$| is\b)"
)
_OPEN = (
    r"undetermined|indeterminate|undeterminable|inconclusive|unsettled|not determinable"
    r"|(?:cannot|can't|can not|no way to|impossible to|unable to|not possible to) (?:be )?"
    r"(?:determined?|tell|say|sure|certain|known?|answer(?:ed)?|settled?)"
    r"|(?:not enough|insufficient) (?:information|data|facts|evidence)|(?:do not|don't|does not|doesn't) settle"
)
SAYS_OPEN = re.compile(rf"\b(?:{_OPEN})\b")
_IS_OPEN = re.compile(
    rf"\W?(?:(?:it|this|we|i|there|the (?:facts|answer))(?: is|'s)? )?(?:{_OPEN}|(?:unknown|unclear)(?=\W*$))\b(.*)"
)
_LONE_VERDICT = re.compile(
    r"(?:^|[.,;:(/>→] ?|\b(?:or|and|but|so|is|be|mean|actually|probably|likely) )"
    r"\"?(yes|no)\"?(?:$|[.,;!)]| (?:if|for|when|in|among)\b)"
)
_PLACEHOLDER = re.compile(
    r"\W*(?:<[^<>]*>|\[[a-z ]*\]|x|your (?:final )?answer(?: here)?|result"
    r"|yes ?(?:/|\||,|or) ?no(?:[ ,/|]+(?:or|a|number|undetermined))*)?\W*"
)


@dataclass(frozen=True)
class Conclusion:
    """At most one of a verdict, a number and a short text. With none, the facts don't settle the question."""

    verdict: Verdict | None = None
    figure: Figure | None = None
    text: str | None = None

    def agrees_with(self, other: "Conclusion") -> bool:
        return self.figure.agrees_with(other.figure) if self.figure and other.figure else self == other

    def __str__(self) -> str:
        return str(self.verdict or self.figure or self.text or "not settled")


UNSETTLED = Conclusion()


def stated_by(words: str) -> Conclusion | None:
    """The verdict, number or lack of either that the words open with, unless they go on to take it back."""
    lowered = words.lower().strip()
    if match := _VERDICT.match(lowered):
        verdict: Verdict = "yes" if match[1] == "yes" else "no"
        rest = match[2].strip()
        wavers = _HEDGE.search(rest) or SAYS_OPEN.search(rest) or set(_LONE_VERDICT.findall(rest)) - {verdict}
        return None if wavers else Conclusion(verdict=verdict)
    if match := _IS_OPEN.match(lowered):
        return None if _LONE_VERDICT.search(match[1]) else UNSETTLED
    figure = read_figure(lowered.strip("\"'"))
    return Conclusion(figure=figure) if figure else None


def is_placeholder(words: str) -> bool:
    """Whether the words only repeat the form that a prompt asked for."""
    return bool(_PLACEHOLDER.fullmatch(words.lower()))
