"""Questions about sets of variables: list those that serve a purpose, judge one, or choose among several."""

from collections.abc import Iterator
from dataclasses import replace
from time import monotonic

from whyso.graphs.builtin.framing import Frame
from whyso.graphs.builtin.queries import Query, adjusts
from whyso.problem import limits
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import LimitExceeded
from whyso.reader.reading import Option, SetsAsked, State, descendants
from whyso.tools.wording import listed

Members = tuple[str, ...]

_NOUNS = {
    "adjustment": "adjustment set",
    "backdoor": "back-door adjustment set",
    "frontdoor": "front-door set",
    "instrument": "set of instruments",
}


def answer_about_sets(frame: Frame, cause: State, asked: SetsAsked) -> Answer:
    judge = _Judge(frame, cause, asked)
    if not asked.options:
        return judge.one_maximal() if asked.size == "maximal" else judge.minimal_sets()
    faults = {option: judge.fault(option.members) or judge.wrong_size(option.members) for option in asked.options}
    trace = [Step(step="graph", summary=judge.verdict(option, fault)) for option, fault in faults.items()]
    explanation = " ".join(step.summary for step in trace)
    if not asked.options[0].label:
        verdict = "no" if faults[asked.options[0]] else "yes"
        return _solved(f"{verdict.capitalize()}. {explanation}", trace).model_copy(update={"answer": verdict})
    chosen = [option for option, fault in faults.items() if not fault]
    text = listed([option.label for option in chosen]) or "None of the options"
    answer = _solved(f"{text}. {explanation}", trace)
    return answer.model_copy(update={"text": text, "sets": [list(option.members) for option in chosen]})


def among_the_options(frame: Frame, cause: State, asked: SetsAsked) -> Frame | None:
    """Where no option is minimal or maximal outright, a frame that asks for the smallest or largest that works."""
    judge = _Judge(frame, cause, asked)
    valid = [option for option in asked.options if option.label and not judge.fault(option.members)]
    if not asked.size or not valid:
        return None
    best = (max if asked.size == "maximal" else min)(len(option.members) for option in valid)
    options = tuple(option for option in asked.options if option not in valid or len(option.members) == best)
    return frame.assuming(
        f'"{asked.size.capitalize()}" means the {"largest" if asked.size == "maximal" else "smallest"} of the options '
        f"that work, since none is {asked.size} among all sets.",
        asked=replace(frame.asked, sets=replace(asked, size="", options=options)),
    )


def _solved(explanation: str, trace: list[Step]) -> Answer:
    return Answer(method="builtin", status="solved", explanation=explanation, trace=trace)


class _Judge:
    """Puts each part of a criterion to the engine."""

    def __init__(self, frame: Frame, cause: State, asked: SetsAsked) -> None:
        self._frame, self._asked = frame, asked
        self._cause, self._effect = cause.variable, frame.asked.effect[0].variable
        self._pair = f"{self._cause} -> {self._effect}"
        self._deadline = monotonic() + limits.SOLVE_SECONDS

    def _solve(self, line: str) -> Answer:
        if monotonic() > self._deadline:
            raise LimitExceeded(
                f"Judging these sets takes more than {limits.SOLVE_SECONDS:g} seconds, which is the limit."
            )
        return replace(self._frame, query=Query(line)).solve()

    def minimal_sets(self) -> Answer:
        return self._solve(self._frame.query.line)

    def one_maximal(self) -> Answer:
        minimal = self.minimal_sets()
        if not minimal.sets:
            return minimal
        members = tuple(minimal.sets[0])
        while larger := next((more for more in self._one_more(members) if not self.fault(more)), None):
            members = larger
        summary = f"{self.verdict(Option('', members), '')} There may be others."
        return _solved(summary, [Step(step="graph", summary=summary)]).model_copy(update={"sets": [sorted(members)]})

    def verdict(self, option: Option, fault: str) -> str:
        noun = f"{self._asked.size} {_NOUNS[self._asked.purpose]}".strip()
        what = f"{'an' if noun[0] == 'a' else 'a'} {noun}"
        members = f"{{{', '.join(option.members)}}}"
        if fault:
            return f"{members} is not {what}: {fault}."
        return f"{members} is {what} for the effect of {self._cause} on {self._effect}."

    def fault(self, members: Members) -> str:
        """Why the variables do not serve, or nothing if they do."""
        cause, effect, purpose = self._cause, self._effect, self._asked.purpose
        if ends := [name for name in members if name in (cause, effect)]:
            return f"{ends[0]} is the {'cause' if ends[0] == cause else 'outcome'} itself"
        if hidden := [name for name in members if name in self._frame.unobserved]:
            return f"{listed(hidden)} cannot be measured"
        if purpose in ("instrument", "frontdoor"):
            tried = members if purpose == "instrument" else [", ".join(members)]
            flaws = (self._flaw(f"{purpose}({self._pair} by {each})") for each in tried)
            return next(filter(None, flaws), "") if members else "it is empty"
        below = descendants(self._frame.edges, cause)
        if purpose == "backdoor" and (caused := [name for name in members if name in below]):
            return f"{cause} affects {listed(caused)}"
        return self._flaw(adjusts(State(cause, 1), State(effect, 1), members))

    def _flaw(self, line: str) -> str:
        answer = self._solve(line)
        return "" if answer.answer == "yes" else answer.explanation.partition(": ")[2].rstrip(".") or "it leaves a bias"

    def wrong_size(self, members: Members) -> str:
        if self._asked.size == "minimal":
            spare = (name for name in members if not self.fault(tuple(other for other in members if other != name)))
            return next((f"it works without {name}" for name in spare), "")
        larger = self._one_more(members) if self._asked.size == "maximal" else ()
        return next((f"it works with {more[-1]} added" for more in larger if not self.fault(more)), "")

    def _one_more(self, members: Members) -> Iterator[Members]:
        return ((*members, name) for name in self._frame.reading.variables if name not in members)
