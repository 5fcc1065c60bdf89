"""Reads the graph and the kind of query out of the steps that a model wrote."""

import re
from itertools import pairwise

from whyso.evaluation.analysis.matching import Drawn
from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.markup import plain_lines

_LONGEST_LINE = 2_000
_HEADING = re.compile(r"step ([1-6])\b(?: ?\([^()]*\))?[:.) -]*", re.I)
_NUMBERED = re.compile(r"([1-6])[.)] (?=.{0,12}(?:graph|query|data|estimand|calculat))", re.I)
_BOTH_WAYS = re.compile(r"<-+>|↔|\\leftrightarrow")
_ARROW = re.compile(r"(-+>|[→⟶]|\\(?:long)?rightarrow|\\to\b|<-+|←|\\leftarrow)")
_BETWEEN_EDGES = re.compile(
    r"[,;:.\"]| - |^- |\b(?:and|is|are|be|as|have|so|thus|graph|edges?|because|which|since|where|meaning)\b(?!\))"
)
_SYMBOL = r"[A-Z][A-Z]?_?\d?"
_WORDS = rf"(?P<words>(?:(?!\b{_SYMBOL} ?=)[^,;.:()>→\n]){{1,80}})"
_LEGEND = (
    re.compile(rf"\b(?P<symbol>{_SYMBOL}) ?(?:=|:|be\b|denotes?\b|represents?\b|stands? for) ?{_WORDS}"),
    re.compile(rf"\b(?P<symbol>{_SYMBOL}) \((?P<words>[^()\n]{{1,80}})\)"),
    re.compile(rf"{_WORDS} \((?P<symbol>{_SYMBOL})\)"),
)
_MOST_WORDS_IN_A_NODE = 7

_OBSERVING = {"correlation", "exp_away"}
# The words for a kind, and the benchmark's kinds that they fit. The first group is looked for before the vaguer ones.
_KINDS = (
    {
        r"natural direct|\bnde\b": {"nde"},
        r"indirect effect|mediat(?:ed|ion) effect|\bnie\b": {"nie"},
        r"controlled direct|\bcde\b": {"cde"},
        r"(?:on|among) the treated|\b[ea]tt\b": {"ett"},
        r"average (?:treatment|causal) effect(?! (?:on|among) the treated)|\bate\b": {"ate", "collider_bias"},
        r"marginal|(?:overall|unconditional) probabilit": {"marginal"},
        r"explain(?:ing|s)?[ -]away|common effect|collider": {*_OBSERVING, "collider_bias"},
        r"\bconditional probabilit": _OBSERVING,
        r"back-?door|adjust": {"backadj"},
        r"counterfactual probabilit": {"det-counterfactual", "ett"},
        r"necessity|sufficiency": set[str](),
    },
    {
        r"counterfactual|would have happened": {"det-counterfactual", "ett", "nde", "nie"},
        r"interven|causal effect": {"ate", "cde", "backadj", "collider_bias"},
        r"associat|correlat|observ": {"marginal", *_OBSERVING},
    },
)
KNOWN_KINDS = frozenset(kind for group in _KINDS for kinds in group.values() for kind in kinds)
_DENIAL = re.compile(r"(?:\bnot|n't|rather than|instead of|\bnor)\b[^.,;:\n]*", re.I)


def plain(text: str) -> str:
    return "\n".join(line[:_LONGEST_LINE] for line in plain_lines(without_thinking(text)))


def sections(reply: str) -> dict[int, str]:
    """The text under each of the six headings that a reply has."""
    found: dict[int, list[str]] = {0: []}
    for line in plain(reply).splitlines():
        if (heading := _HEADING.match(line) or _NUMBERED.match(line)) and int(heading[1]) > max(found):
            found[int(heading[1])] = []
            line = line[heading.end() :]
        found[max(found)].append(line)
    return {number: "\n".join(lines) for number, lines in found.items() if number}


def graph_in(text: str) -> Drawn | None:
    """None where it has no arrows, or they join something other than names."""
    legend: dict[str, list[str]] = {}
    for pattern in _LEGEND:
        for entry in pattern.finditer(text):
            legend.setdefault(entry["symbol"], []).append(entry["words"].strip())
    edges = set()
    for line in text.splitlines():
        for chain in _BETWEEN_EDGES.split(_BOTH_WAYS.sub(",", re.sub(r"\([^()]*\)", _only_a_symbol, line))):
            pieces = _ARROW.split(chain)
            nodes = [_node(piece, legend) for piece in pieces[::2]]
            for arrow, (left, right) in zip(pieces[1::2], pairwise(nodes), strict=True):
                edges.add((right, left) if arrow.startswith(("<", "←", "\\left")) else (left, right))
    names = {end for edge in edges for end in edge}
    if not names or not all(0 < len(name.split()) <= _MOST_WORDS_IN_A_NODE for name in names):
        return None
    return Drawn({name: legend.get(name, [name]) for name in names}, edges, bool(_BOTH_WAYS.search(text)))


def _only_a_symbol(aside: re.Match[str]) -> str:
    """What is in brackets is a gloss, unless it is an edge or the node's symbol."""
    inside = aside[0][1:-1]
    return f",{inside}," if _ARROW.search(inside) else f" {inside}" if re.fullmatch(_SYMBOL, inside) else ""


def _node(piece: str, legend: dict[str, list[str]]) -> str:
    words: list[str] = re.findall(r"[^\W\d][\w']*(?:-\w+)*|\d+(?<=\w\w)", piece)
    symbols = [word for word in words if word in legend]
    if len(symbols) == 1:
        return symbols[0]
    name = " ".join(words)
    meant = (symbol for symbol, phrases in legend.items() if name.lower() in map(str.lower, phrases))
    return next(meant, name.lower().replace("_", " ").removeprefix("the "))


def kinds_in(text: str) -> set[str] | None:
    """The benchmark's kinds that fit the first one named. None where none is."""
    text = _DENIAL.sub("", text).lower()
    for group in _KINDS:
        found = [(match.start(), kinds) for words, kinds in group.items() if (match := re.search(words, text))]
        if found:
            return min(found, key=lambda named: named[0])[1]
    return None
