"""Cuts a text into sentences and tables. A list is one sentence with its heading."""

import re
import unicodedata
from dataclasses import dataclass, field

from whyso.reader.phrases import words_of
from whyso.reader.prose.faults import NotUnderstood, blaming
from whyso.reader.prose.structure.predicates import has_predicate
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.wording import normal
from whyso.reader.prose.vocabulary import CHANCE
from whyso.reader.sentences import TYPOGRAPHY

_LONGEST_SENTENCE = 1500
_BULLET = re.compile(r"\s*(?:[-•*+] +|\d{1,2}[.)] +|\([a-z\d]\) +)")
_RULER = re.compile(r"[\s|:+=-]*")
_NO_ABBREVIATION = "".join(
    rf"(?<!\b{short}\.)" for short in ("vs", r"e\.g", r"i\.e", "Mr", "Ms", "Dr", "Mrs", "approx")
)
_STOP_WITHOUT_A_SPACE = r"(?:(?<=[%a-z)][.?])|(?<=\d\.))(?=[A-Z][a-z]|P\()|(?<=[a-z]{2}[.?])(?=[a-z]{2})"
_END = re.compile(rf"(?<=[.?!]){_NO_ABBREVIATION}\s+|{_STOP_WITHOUT_A_SPACE}")
_ANNOUNCES_A_TABLE = re.compile(
    rf"(?:(?:the|this) table (?:below )?(?:shows|gives|lists)|(?:here|below) (?:is|are)) [^,;?]*(?:{CHANCE}|how often)"
    rf"[^,;?]*$|[^,;?]*{CHANCE}[^,;?]* (?:is|are) (?:\w+ )?(?:as follows|below|in the table(?: below)?)$"
)
_HEADS_LINKS = re.compile(r"\b(?:links|arrows|edges|influences|effects)\b")
_VERBLESS_LINK = re.compile(r"(?:\w+ ){1,6}(?:on|to) ")


@dataclass(eq=False)
class Sentence:
    text: str  # as it was written
    line: str  # in one spelling
    rows: list[list[str]] = field(default_factory=list)  # of a table, whose caption is `line`


@dataclass
class Layout:
    sentences: list[Sentence]
    figures: list[Figure]


def layout_of(text: str) -> Layout:
    text = unicodedata.normalize("NFKC", re.sub(r"(?m)^\s*\* ", "- ", text)).translate(TYPOGRAPHY)
    vocabulary, layout = set(words_of(text)), Layout([], [])

    def spelled(part: str) -> str:
        with blaming(part):
            if len(part) > _LONGEST_SENTENCE:
                raise NotUnderstood(f"it is longer than {_LONGEST_SENTENCE:,} characters")
            return normal(part, text, vocabulary, layout.figures)

    for kind, lines in _blocks(text):
        last = layout.sentences[-1] if layout.sentences else None
        heading = last if last and last.text.endswith(":") else None
        if kind == "table":
            caption = layout.sentences.pop() if last and _is_a_caption(last) else Sentence("", "")
            rows = [[spelled(cell) for cell in _cells(line)] for line in lines if not _RULER.fullmatch(line)]
            layout.sentences.append(Sentence("\n".join([caption.text, *lines]).strip(), caption.line, rows))
            continue
        parts = [part for line in lines for part in _END.split(line.strip()) if any(map(str.isalnum, part))]
        items = [Sentence(part, spelled(part) + " ?" * part.rstrip(")").endswith("?")) for part in parts]
        if kind == "list" and heading and (listing := _listing(heading, items)):
            heading.text += "".join(f"\n{item.text}" for item in items)
            heading.line += f" {listing}"
        else:
            layout.sentences += [item for item in items if item.line]
    return layout


def _is_a_caption(sentence: Sentence) -> bool:
    return "#" not in sentence.line and (sentence.text.endswith(":") or bool(_ANNOUNCES_A_TABLE.match(sentence.line)))


def _listing(heading: Sentence, items: list[Sentence]) -> str:
    """The items as the rest of their heading's sentence, where they are figures or links that need it."""
    lines = [item.line for item in items]
    if all("#" in line for line in lines):
        return " ".join(f"ITEM {line}" for line in lines)
    are_links = all(_VERBLESS_LINK.match(line) and not has_predicate(line) for line in lines)
    return " ; ".join(lines) if are_links and _HEADS_LINKS.search(heading.line) else ""


def _cells(line: str) -> list[str]:
    # The bar of P(A | B) in a heading parts no cells.
    return [cell.strip() for cell in re.split(r"\t|\|(?![^(|]*\))", line.strip().strip("|"))]


def _kind(line: str, neighbours: list[str]) -> str:
    width = len(_cells(line))
    if line.lstrip().startswith("|") or (width > 1 and any(len(_cells(other)) == width for other in neighbours)):
        return "table"
    return "list" if _BULLET.match(line) else "prose"


def _blocks(text: str) -> list[tuple[str, list[str]]]:
    blocks: list[tuple[str, list[str]]] = []
    lines = text.splitlines()
    for place, line in enumerate(lines):
        if not line.strip():
            continue
        previous = lines[place - 1].rstrip() if place else ""
        kind = _kind(line, [previous, *lines[place + 1 : place + 2]])
        before = blocks[-1][0] if blocks else ""
        unmarked = previous.endswith(":") or (before == "list" and previous)
        if kind == "prose" and unmarked and re.search(r"\d", line) and len(_END.split(line.strip())) == 1:
            kind = "prose" if line.rstrip().endswith(("?", ":")) else "list"
        line = _BULLET.sub("", line, count=1) if kind == "list" and _BULLET.match(line) else line
        if kind == before == "prose" and _is_wrapped(previous, line):
            blocks[-1][1][-1] += f" {line.strip()}"
        elif kind == before and previous and not previous.endswith(":"):
            blocks[-1][1].append(line)
        else:
            blocks.append((kind, [line]))
    return blocks


def _is_wrapped(previous: str, line: str) -> bool:
    """Whether a line break falls inside a sentence."""
    if not previous or previous[-1] in ".?!:" or (re.search("->|<-|→", line) and re.search("->|<-|→", previous)):
        return False
    unfinished = re.search(r"(?:,|\b(?:and|or|the|of|on|an?|is|to|in|with|for|that|if))$", previous)
    return bool(unfinished) or (len(previous) > 55 and not re.match(r"\s*[A-Z]", line))
