"""The graph, query and data that an answer rests on, wherever its method keeps them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from whyso.evaluation.analysis.matching import Drawn
from whyso.evaluation.analysis.prose import graph_in, kinds_in, plain, sections
from whyso.evaluation.making.renaming import glossary
from whyso.problem import syntax
from whyso.problem.answer import Answer, Step
from whyso.problem.errors import InvalidInput
from whyso.problem.parse import parse
from whyso.problem.problem import Problem

_PAIR = re.compile(r"""[(\[]\s*["']([\w ]+)["']\s*,\s*["']([\w ]+)["']\s*[)\]]""")
_EDGE_LIST = re.compile(r"(?:DiGraph|add_edges_from)\(\s*\[([^\]]*)\]|add_edge(\([^()]*\))")
_DOT = re.compile(r"digraph\s*\w*\s*\{([^{}]*)\}")


@dataclass(frozen=True)
class Working:
    """A part is None where it could not be found. `kinds` are the kinds of query that fit what the trace says."""

    graph: Drawn | None = None
    kinds: set[str] | None = None
    formal_query: str | None = None
    data: str | None = None
    shown: tuple[str, ...] = ("graph", "query type", "formal query", "data")  # the steps that the method has


def working_of(answer: Answer) -> Working | None:
    """None for a method that shows no steps to compare."""
    if answer.problem:
        return _of_problem(answer, answer.problem)
    if answer.method == "causal-tot":
        kept = (fields(step) for step in answer.trace if step.step == "keep")
        return _of_steps({number: plain(own["candidates"][own["kept"]]) for number, own in enumerate(kept, 1)})
    if answer.method in ("causal-cot", "self-consistency"):
        # A second reply only mends the last line, so the steps are in whichever has the most.
        return _of_steps(max(map(sections, _replies(answer)), key=len, default={}))
    if answer.method == "causal-pot":
        programs = [fields(step)["program"] for step in answer.trace if step.step == "run"]
        graph = _graph_in_program(programs[-1]) if programs else None
        return Working(graph, shown=("graph",) if graph else ())
    return None


def _replies(answer: Answer) -> list[str]:
    """Of a vote, those of the first chain on the winning side."""
    asks = [step for step in answer.trace if "reply" in fields(step)]
    for vote in (step for step in answer.trace if step.step == "vote" and step.details):
        if chain := re.search(r": chains? (\d+)", vote.details[0]):
            asks = [step for step in asks if step.summary.endswith(f" chain {chain[1]}.")]
    return [fields(step)["reply"] for step in asks]


def _of_steps(texts: Mapping[int, str]) -> Working:
    return Working(graph_in(texts.get(1, "")), kinds_in(texts.get(2, "")), texts.get(3), texts.get(4))


def _of_problem(answer: Answer, problem: Problem) -> Working:
    try:
        parsed = parse(problem)
    except InvalidInput:
        return Working()
    nodes = {name: [name] for name in parsed.graph.nodes}
    for variable, _, phrase in glossary(answer):
        nodes.get(variable, []).append(phrase)
    edges = {(parent, name) for name, parents in parsed.graph.parents.items() for parent in parents}
    graph = Drawn(nodes, edges, any(parsed.graph.sources.values()))
    return Working(graph, _kinds_of(parsed.query), None, "\n".join(problem.facts), ("graph", "query type", "data"))


def _kinds_of(query: syntax.Query) -> set[str]:
    if named := next(syntax.shorthands(query), None):
        also = {"ett"} if named.group else {"collider_bias"}
        return {named.kind.lower(), *(also if named.kind == "ATE" else ())}
    terms = list(syntax.probabilities(query))
    settings = [value for term in terms for potential in term.potentials() for _, value in potential.setting]
    if not terms:
        return {"backadj", "collider_bias"}
    if not settings:
        return {"marginal"} if all(len(term.potentials()) == 1 for term in terms) else {"correlation", "exp_away"}
    if any(isinstance(value, syntax.Potential) for value in settings):
        return {"nde", "nie"}
    if any(term.world() is None for term in terms):
        return {"ett", "det-counterfactual"}
    return {"ate", "cde", "collider_bias", "det-counterfactual"}


def _graph_in_program(program: str) -> Drawn | None:
    edges = {edge for found in _EDGE_LIST.finditer(program) for edge in _PAIR.findall(found[1] or found[2] or "")}
    if not edges and (dot := _DOT.search(program)) and (drawn := graph_in(dot[1].replace('"', ""))):
        edges = drawn.edges
    return Drawn({end: [end] for edge in edges for end in edge}, edges, whole=False) if edges else None


def fields(step: Step) -> dict[str, Any]:
    return step.model_extra or {}
