"""Spells out P(...) in words, so that one reader serves both."""

import re

from whyso.reader.prose.faults import NotUnderstood

_FORMULA = re.compile(r"\b(?:p|P|pr|prob) ?[(\[]((?:[^()\[\]]|\([^()]*\))+)[)\]]")
_DO = re.compile(r"\bdo ?\(([^()]*)\)")
# "~rain", "soil = dry" or "test+"
_TERM = re.compile(
    r"(?P<denied>[~¬!] ?)?(?P<name>[\w '-]*[\w])(?: ?==? ?(?P<state>[\w -]+))?|(?P<sign>[\w ]*?) ?([+-])"
)
_MINUS = re.compile(r"(?<=\)) ?- ?(?=[pP] ?\()")
_CERTAIN = re.compile(r"(?<=\)) ?= ?([01])\b(?![./]\d| ?%| (?:in|of|out) )")
_ABSENT = ("0", "false", "no", "F", "f")
_PRESENT = ("1", "true", "yes", "T", "t")


def spelled_out(line: str) -> str:
    line = _CERTAIN.sub(r" = \1/1", _MINUS.sub(" minus ", line))
    line = _FORMULA.sub(_formula, line)
    return _DO.sub(lambda found: f" SET {_terms(found[1])} ", line)


def _formula(found: re.Match[str]) -> str:
    events, bar, given = found[1].partition("|")
    if not bar:
        events, bar, given = found[1].partition(" given ")
    imposed = [_terms(inside) for inside in _DO.findall(given)]
    seen = _terms(_DO.sub("", given))
    conditions = "".join(f" SET {terms}" for terms in imposed) + (f" GIVEN {seen}" if seen else "")
    return f" FORMULA probability of {_terms(events)}{conditions} END "


def _terms(text: str) -> str:
    return " and ".join(_term(term.strip()) for term in re.split(r"[,&∩∧;]|\band\b", text) if term.strip())


def _term(text: str) -> str:
    term = _TERM.fullmatch(text)
    if not term or "'" in text[-2:] or re.search(r"_\w\b|\bor\b", text):
        raise NotUnderstood(f'"{text}" is not one state of one variable')
    if not term["name"]:
        return f"{term['sign']} {'positive' if text.endswith('+') else 'negative'}"
    state = (term["state"] or "1").strip()
    if state.isdigit() and state not in ("0", "1"):
        raise NotUnderstood(f'"{text}" suggests more than two states')
    denied = bool(term["denied"]) != (state in _ABSENT)
    name = f"{term['name']}{'' if state in _ABSENT + _PRESENT else f' is {state}'}"
    return f"non {name}" if denied else name
