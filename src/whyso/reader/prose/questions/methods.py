"""Tells which of two analyses a question puts forward as the better: the one that adjusts, or the plain one."""

import re

from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.vocabulary import is_function

_BETWEEN_METHODS = re.compile(r" (?:[.;]|, (?:and|or|while|whereas|but)|while|whereas|but|or|THAN) ")
_LAST_CLAUSE = re.compile(r" [;:] (?=(?:is|would) )|(?<=SECOND) (?=.* , (?:is|would) )")
_FRONTED = re.compile(r"(?P<other>THAN [^,]*) , (?P<favoured>.*BETTER.*)")


def favours_adjusting(whole: str, question: str) -> bool:
    """`whole` has the question and the sentences that describe the analyses, all with their cues in capitals."""
    question = _LAST_CLAUSE.split(question)[-1]
    described = _BETWEEN_METHODS.split(whole.replace(question, ""))
    if (fronted := _FRONTED.search(question)) and "BETTER" not in question[: fronted.start("favoured")]:
        question = f"{fronted['favoured']} {fronted['other']}"
    favoured, than, other = question.partition("THAN")
    if {"ADJUST", "PLAIN"}.isdisjoint(question.split()):
        sides = {_by_label(favoured, described), _opposite(_by_label(other, described))} - {None}
        sides = sides or {_by_order(favoured, described)}
    elif than:
        sides = {_side(favoured), _opposite(_side(other))} - {None}
    else:
        sides = {_side(favoured)}
    if len(sides) != 1 or (side := sides.pop()) is None:
        raise NotUnderstood("it is not clear which method is said to be better")
    return side


def _side(words: str) -> bool | None:
    """Whether they describe adjusting. "Simply split by age" does."""
    return True if "ADJUST" in words else False if "PLAIN" in words else None


def _opposite(side: bool | None) -> bool | None:
    return None if side is None else not side


def _methods(described: list[str]) -> list[tuple[bool, set[str]]]:
    """Each clause that describes a method, as whether it adjusts, and its words."""
    found = [part for part in described if re.search("ADJUST|PLAIN|correlat|associat", part)]
    return [("ADJUST" in part, set(part.split())) for part in found]


def _by_label(words: str, described: list[str]) -> bool | None:
    """For "Ann's way" and "mine": a word that only the account of one method has."""
    owners = {"mine": "i", "my": "i", "ours": "we", "our": "we"}
    labels = {owners.get(word, word) for word in words.split() if word in owners or not is_function(word)}
    labels = {label for label in labels if not label.isdigit()} | ({"FIRST", "SECOND"} & set(words.split()))
    adjusting, plain = (
        {word for adjusts, own in _methods(described) if adjusts is side for word in own} for side in (True, False)
    )
    adjusts, pools = bool(labels & adjusting - plain), bool(labels & plain - adjusting)
    return adjusts if adjusts != pools else None


def _by_order(favoured: str, described: list[str]) -> bool | None:
    ordinal = re.search("FIRST|SECOND", favoured)
    order = list(dict.fromkeys(side for part in described if (side := _side(part)) is not None))
    return order[ordinal[0] == "SECOND"] if ordinal and len(order) == 2 else None
