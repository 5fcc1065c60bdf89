"""Tells which of a benchmark's variables a trace means, and whether the trace's graph is the true one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from whyso.evaluation.truth import Truth
from whyso.reader.phrases import akin, analyse

Edge = tuple[str, str]

_LEAST_LIKENESS = 0.5
_LEAST_LEAD = 0.2
_MOST_UNNAMED = 6  # Every way to match them is tried.
_MOST_VARIABLES = 8


@dataclass(frozen=True)
class Drawn:
    """A graph in a trace. `nodes` has the words that it uses for each."""

    nodes: Mapping[str, Sequence[str]]
    edges: set[Edge]
    has_hidden_cause: bool = False
    whole: bool = True  # A program may leave out what its formula does not need.


def symbol_for(phrases: Iterable[str], truth: Truth) -> str | None:
    """The variable that the phrases plainly name, if there is one."""
    own = [words for phrase in phrases if (words := _content(phrase))]
    scores = [
        (max((_likeness(words, _content(other)) for words in own for other in others), default=0.0), symbol)
        for symbol, others in truth.variables.items()
    ]
    (best, symbol), (second, _) = sorted([*scores, (0.0, ""), (0.0, "")], reverse=True)[:2]
    return symbol if best >= _LEAST_LIKENESS and best - second >= _LEAST_LEAD else None


def is_true_graph(drawn: Drawn, truth: Truth, question: str) -> bool | None:
    """None where it cannot be told. A node that its words do not identify may stand for any variable."""
    edges = truth.edges()
    symbols = {*truth.variables, *(end for edge in edges for end in edge)}
    claims = {node: symbol_for(phrases, truth) for node, phrases in drawn.nodes.items()}
    claimants = Counter(claims.values())
    named = {node: symbol for node, symbol in claims.items() if symbol and claimants[symbol] == 1}
    unnamed = [node for node in drawn.nodes if node not in named]
    spare = sorted(symbols - set(named.values()))
    if len(unnamed) > _MOST_UNNAMED or (unnamed and len(spare) > _MOST_VARIABLES):
        return None
    # A variable that the question never mentions cannot be expected.
    expected = {symbol for symbol in symbols if _is_mentioned(truth.variables.get(symbol, ()), question)}
    if drawn.has_hidden_cause:
        expected -= set(truth.unobserved)
    if not drawn.whole:
        expected &= set(truth.unobserved)
    for choice in permutations(spare, len(unnamed)):
        meaning = named | dict(zip(unnamed, choice, strict=True))
        kept = set(meaning.values())
        if expected <= kept and {(meaning[a], meaning[b]) for a, b in drawn.edges} == _between(edges, kept):
            return True
    return False


def _between(edges: set[Edge], kept: set[str]) -> set[Edge]:
    """The graph over `kept`, in which a path through the rest is an edge."""
    for gone in {end for edge in edges for end in edge} - kept:
        bridges = {(cause, effect) for cause, to in edges if to == gone for start, effect in edges if start == gone}
        edges = {edge for edge in edges | bridges if gone not in edge}
    return edges


def _is_mentioned(phrases: Iterable[str], question: str) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", question, re.I) for phrase in phrases if phrase)


def _content(phrase: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", phrase)
    # A bare symbol says nothing: a model's X need not be the benchmark's.
    return () if re.fullmatch(r"\w ?\d*", spaced) else analyse(spaced, ()).words


def _likeness(first: Sequence[str], second: Sequence[str]) -> float:
    shared = sum(any(akin(word, other) for other in second) for word in first)
    return shared / max(len(first), len(second), 1)
