"""In words: why variables do or do not serve as an adjustment set, an instrument or a front-door set."""

from whyso.engine.flaws import Flaw, Path, flaw
from whyso.problem.syntax import GraphQuestion, ParsedProblem
from whyso.tools.wording import listed

_REASONS = {
    "on_path": "{names} lies on the causal path {path}",
    "below_path": "{names} is affected by a variable on a causal path ({path})",
    "open": "the non-causal path {path} is open",
    "affected": "{names} is affected by {cause} ({path})",
    "irrelevant": "no open path joins it to {cause}",
    "side_route": "the path {path} is open and does not go through {cause}",
    "bypass": "the causal path {path} goes round it",
    "in": "the back-door path {path} into it is open",
    "out": "the back-door path {path} is open even when {cause} is known",
}
_MERITS = {
    "instrument": "it is linked to {cause}, and to {effect} only through {cause}",
    "frontdoor": "every causal path goes through it, no back-door path from {cause} to it is open, and {cause} blocks "
    "those from it to {effect}",
}
_LONGEST_PATH = 25


def judged(question: GraphQuestion, problem: ParsedProblem) -> str:
    cause, effect, given = question.first, question.second, listed(sorted(question.given))
    found = flaw(question, problem)
    reason = _reason(found, cause) if found else ""
    if question.kind == "adjusts":
        method = f"Adjusting for {given or 'nothing'}"
        if found is None:
            return f"{method} gives the effect of {cause} on {effect}: every non-causal path is blocked."
        if found.kind == "unobserved":
            return f"{method} is not possible, since {reason}."
        return f"{method} does not give the effect of {cause} on {effect}: {reason}."
    tried, verb = ", ".join(sorted(question.candidates)), "is not" if found else "is"
    claim = f"{tried} {verb} an instrument" if question.kind == "instrument" else f"{{{tried}}} {verb} a front-door set"
    reason = reason or _MERITS[question.kind].format(cause=cause, effect=effect)
    return f"{claim} for the effect of {cause} on {effect}{f', given {given}' if given else ''}: {reason}."


def drawn(path: Path) -> str:
    half = _LONGEST_PATH // 2
    return " ".join(path if len(path) <= _LONGEST_PATH else (*path[:half], "...", *path[-half:]))


def _reason(found: Flaw, cause: str) -> str:
    names = listed(found.names)
    if found.kind == "unobserved":
        return f"{names} cannot be measured"
    reason = _REASONS[found.kind].format(names=names, path=drawn(found.path), cause=cause)
    opened = names and found.kind in ("open", "side_route")
    return f"{reason}, since conditioning on {names} opens a collider on it" if opened else reason
