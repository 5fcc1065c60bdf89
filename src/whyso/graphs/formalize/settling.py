"""Solves a draft as the text states it and, only where that leaves it open, with its assumptions."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from whyso.graphs.formalize.draft import Added, Draft, same_line
from whyso.problem.answer import Answer, Step, opening
from whyso.problem.parse import parse
from whyso.problem.problem import Problem
from whyso.problem.syntax import GraphQuestion, Logic, Query
from whyso.tools.solve import solve

_ARROW = re.compile("<->|->|<-|[↔→←]")
_ASSUME = re.compile(r"\s*(?:monotonic|constant_effect)\s*\(")
_EQUATION = re.compile(r"[^(=]+=")


def as_assumed(draft: Draft) -> Draft:
    """The draft with every assumption in force, whichever way round the model wrote its problem."""
    problem = draft.problem
    lines = [line for added in draft.added for line in added.lines]
    absent = [line for added in draft.added for line in added.otherwise if "<->" in line]

    def including(listed: list[str], wanted: list[str]) -> list[str]:
        return [*listed, *(line for line in wanted if line not in listed and _without([line], listed))]

    fields = {
        "graph": _without(problem.graph, absent),
        "facts": including(problem.facts, [line for line in lines if _EQUATION.match(line)]),
        "assume": including(problem.assume, [line for line in lines if _ASSUME.match(line)]),
    }
    # A variable that only a removed edge named stays in the graph.
    gone = [end.strip() for line in _without(problem.graph, fields["graph"]) for end in _ARROW.split(line)]
    fields["graph"] += [end for end in dict.fromkeys(gone) if not any(end in line for line in fields["graph"])]
    return replace(draft, problem=problem.model_copy(update=fields))


def settle(draft: Draft, assumptions: Sequence[Added], strict: bool) -> Answer:
    """Raises InvalidInput where turning an assumption off leaves a malformed problem."""
    assumptions = [_reversible(added) for added in assumptions]
    fixed = [added for added in assumptions if not added.lines and not added.otherwise]
    optional = [added for added in assumptions if added not in fixed]
    if strict and fixed:
        explanation = f"Reading this takes an assumption, which `strict` forbids: {fixed[0].says}"
        return Answer(method="formalize", status="unreadable", explanation=explanation)
    full = _solve(draft, [])
    # An equation is never given up to end a contradiction, since the text may well have meant it.
    rules = [added for added in optional if any(map(_EQUATION.match, added.lines))]
    off = [added for added in optional if added not in rules] if full.status == "inconsistent" else []
    if off:
        full = _solve(draft, off)
    if full.status == "inconsistent":
        return _resting_on(full, [*fixed, *rules], None)
    refuted = [Step(step="refuted", summary=f"Not assumed, as the facts do not allow it: {a.says}") for a in off]
    kept = [added for added in optional if added not in off]
    stated = _solve(draft, optional) if kept else full
    if _has_result(stated) and _has_result(full) and result_of(stated) == result_of(full):
        answer, kept = full, []
    elif strict or stated.status == "solved" or not _has_result(full):
        answer, kept = stated, []
    else:
        answer = full
        for added in kept[::-1] if len(kept) > 1 else ():
            if result_of(lighter := _solve(draft, [*off, added])) == result_of(full):
                answer, off = lighter, [*off, added]
                kept.remove(added)
    answer.trace = [*refuted, *answer.trace]
    return _resting_on(answer, [*fixed, *kept], None if fixed else stated.bounds)


def _has_result(answer: Answer) -> bool:
    """Counts may give a value and still be too few for a yes or no."""
    return answer.status == "solved" or (answer.value is not None and answer.interval is not None)


def result_of(answer: Answer) -> tuple[object, ...]:
    """What two answers must share to be the same."""
    ends = answer.bounds if answer.value is None else [answer.value]
    numbers = tuple(None if end is None else float(f"{round(end, 12):.6g}") for end in ends or ())
    sets = None if answer.sets is None else frozenset(map(frozenset, answer.sets))
    return answer.status, answer.answer, numbers, sets


def _reversible(added: Added) -> Added:
    """Keep only changes that claim less. Dropping an edge claims more, and a stated number is never optional."""
    lines = tuple(line for line in added.lines if _ASSUME.match(line) or _EQUATION.match(line))
    edges = [line for line in added.lines if line not in lines and "(" not in line and "<->" not in line]
    doubted = [f"{a.strip()} <-> {b.strip()}" for edge in edges for a, b in pairwise(_ARROW.split(edge))]
    return replace(added, lines=lines, otherwise=(*added.otherwise, *doubted))


def _without(lines: Sequence[str], dropped: Sequence[str]) -> list[str]:
    return [line for line in lines if not any(same_line(line, other) for other in dropped)]


def _solve(draft: Draft, off: Sequence[Added]) -> Answer:
    written = draft.problem
    dropped = [line for added in off for line in added.lines]
    edges = _without([edge for added in off for edge in added.otherwise], written.graph)
    if edges and _about_the_graph(parse(written).query):
        # The engine would take the edges that may exist for edges that do.
        return Answer(
            method="formalize",
            status="undetermined",
            missing=["What each variable directly affects, and which of them share a hidden cause."],
            explanation="These facts don't settle it. The question is about the graph, and the text leaves it open.",
        )
    problem = Problem(
        variables=written.variables,
        graph=[*written.graph, *dict.fromkeys(edges)],
        unobserved=written.unobserved,
        facts=_without(written.facts, dropped),
        assume=_without(written.assume, dropped),
        query=written.query,
    )
    return solve(problem, subject=draft.asks).model_copy(update={"method": "formalize"})


def _about_the_graph(query: Query) -> bool:
    return any(map(_about_the_graph, query.parts)) if isinstance(query, Logic) else isinstance(query, GraphQuestion)


def _resting_on(answer: Answer, assumptions: Sequence[Added], strict_bounds: list[float | None] | None) -> Answer:
    if sentences := list(dict.fromkeys(added.says for added in assumptions)):
        answer.assumptions, answer.strict_bounds = sentences, strict_bounds
        answer.explanation = opening(sentences) + answer.explanation
        answer.trace = [*(Step(step="assume", summary=f"Assumed: {says}") for says in sentences), *answer.trace]
    return answer
