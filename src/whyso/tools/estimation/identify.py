"""Asks the engine whether the graph gives the effect, and by which design."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from whyso.engine import graph_questions
from whyso.engine.flaws import flaw
from whyso.engine.stops import Deadline, OutOfTime
from whyso.problem import limits
from whyso.problem.answer import Step
from whyso.problem.errors import LimitExceeded
from whyso.problem.estimates import EstimateRequest
from whyso.problem.syntax import GraphQuestion, ParsedProblem
from whyso.tools.estimation.diagram import Diagram
from whyso.tools.graph_reasons import judged

Design = Literal["adjustment", "randomized", "instrument", "front door", "engine", "none"]


@dataclass(frozen=True)
class Plan:
    """`engine` is an effect that is identified by none of the other designs. `columns` are covariates or mediators."""

    design: Design
    reason: str
    columns: tuple[str, ...] = ()
    instrument: str | None = None

    def step(self, drawn: Diagram | None) -> Step:
        edges = drawn.problem("").graph if drawn else []
        return Step.model_validate(
            {"step": "identify", "summary": self.reason, "details": edges, "design": self.design}
        )


def plan_for(request: EstimateRequest, diagram: Diagram | None) -> Plan:
    """The first of adjustment, a front door and an instrument that the graph allows."""
    assert request.treatment and request.outcome
    if diagram is None:
        return Plan("none", "No graph or design was stated, and a table alone cannot tell an effect from confounding.")
    if request.randomized:
        return Plan("randomized", f"{request.treatment} was randomized, so nothing confounds it.")
    inquiry = _Inquiry(diagram, request.treatment, request.outcome)
    if request.instrument:
        return inquiry.by_instrument(request.instrument, request.adjust)
    if request.adjust:
        return inquiry.by_adjustment(request.adjust)
    with suppress(OutOfTime):
        return inquiry.search()
    raise LimitExceeded(f"The graph could not be searched in {limits.SOLVE_SECONDS:g} seconds, which is the limit.")


class _Inquiry:
    def __init__(self, diagram: Diagram, cause: str, effect: str) -> None:
        self._cause, self._effect, self._graph = cause, effect, diagram.graph
        self._observed = set(diagram.graph.nodes) - diagram.unobserved
        hidden = diagram.unobserved
        self._problem = ParsedProblem({}, diagram.graph, hidden, hidden, (), self._question("identifiable"))

    def search(self) -> Plan:
        deadline = Deadline(limits.SOLVE_SECONDS)
        for members in graph_questions.sets(self._question("adjustment_sets"), self._problem, deadline)[0]:
            return self.by_adjustment(members)
        for members in graph_questions.sets(self._question("frontdoor_sets"), self._problem, deadline)[0]:
            return Plan("front door", judged(self._question("frontdoor", [], members), self._problem), tuple(members))
        if graph_questions.holds(self._question("identifiable"), self._problem, deadline):
            return Plan("engine", "The graph identifies the effect, though not by adjustment or a front door.")
        if found := min(self._instruments(deadline), key=lambda pair: (len(pair[1]), pair), default=None):
            return self.by_instrument(*found)
        why = judged(self._question("adjusts", sorted(self._earlier(self._cause))), self._problem)
        return Plan("none", f"No adjustment, front door or instrument in the graph gives the effect. {why}")

    def by_adjustment(self, given: list[str]) -> Plan:
        return Plan("adjustment", judged(self._question("adjusts", given), self._problem), tuple(given))

    def by_instrument(self, lever: str, given: list[str]) -> Plan:
        reason = judged(self._question("instrument", given, [lever]), self._problem)
        return Plan("instrument", reason, tuple(given), lever)

    def _instruments(self, deadline: Deadline) -> list[tuple[str, list[str]]]:
        """Each with covariates that make it valid, none of which can be spared."""
        found = []
        for lever in sorted(self._observed - self._graph.descendants([self._cause]) - {self._effect}):
            deadline.left()
            # The second leaves out what lies between the instrument and the treatment, which would cut it off.
            starts = self._earlier(lever), self._earlier(lever) - self._graph.descendants([lever]), set[str]()
            if (given := next((sorted(start) for start in starts if self._serves(lever, start)), None)) is not None:
                for name in list(given):
                    given = fewer if self._serves(lever, set(fewer := [n for n in given if n != name])) else given
                found.append((lever, given))
        return found

    def _serves(self, lever: str, given: set[str]) -> bool:
        return flaw(self._question("instrument", sorted(given), [lever]), self._problem) is None

    def _earlier(self, name: str) -> set[str]:
        """The observed causes of the variable or the outcome that the treatment does not affect."""
        causes = self._graph.ancestors([name, self._effect]) - self._graph.descendants([self._cause])
        return causes & self._observed - {name, self._effect}

    def _question(self, kind: str, given: list[str] | None = None, tried: list[str] | None = None) -> GraphQuestion:
        return GraphQuestion(kind, self._cause, self._effect, frozenset(given or ()), "", frozenset(tried or ()))
