"""The causal graph of a request, drawn by the user or implied by a design, over the table's columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from whyso.problem import printing
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import EstimateRequest
from whyso.problem.graph import Graph
from whyso.problem.parse import parse_graph
from whyso.problem.problem import Problem
from whyso.tables.table import Table
from whyso.tools.wording import listed


@dataclass(frozen=True)
class Diagram:
    """Every variable that is not `unobserved` is a column, under the table's own spelling."""

    graph: Graph[str]
    unobserved: frozenset[str]
    assumptions: tuple[str, ...] = ()

    def problem(self, query: str) -> Problem:
        """A problem with this graph and no facts."""
        graph, name = self.graph, printing.name
        lines = [f"{name(parent)} -> {name(node)}" for node in graph.nodes for parent in graph.parents[node]]
        lines += [f"{name(a)} <-> {name(b)}" for a in graph.nodes for b in sorted(graph.siblings[a]) if a < b]
        lines += [name(n) for n in graph.nodes if not (graph.parents[n] or graph.children[n] or graph.siblings[n])]
        return Problem(graph=lines, unobserved=sorted(self.unobserved), query=query)


def with_columns(request: EstimateRequest, table: Table) -> EstimateRequest:
    """The request under the table's own spelling. Raises InvalidInput for an unknown column, or one in two roles."""

    def spelt(name: str | None) -> str | None:
        return name and table.column(name).name

    def all_spelt(names: Sequence[str]) -> list[str]:
        return sorted({table.column(name if table.find(name) else name.strip('"')).name for name in names})

    roles = {role: spelt(getattr(request, role)) for role in ("treatment", "outcome", "instrument")}
    adjust = all_spelt(request.adjust)
    taken = [(f"the {role}", name) for role, name in roles.items() if name] + [("a covariate", n) for n in adjust]
    for (first, name), (second, other) in combinations(taken, 2):
        if name == other:
            raise InvalidInput(f"{name} cannot be both {first} and {second}.")
    return request.model_copy(update={**roles, "adjust": adjust, "categorical": all_spelt(request.categorical)})


def diagram_of(request: EstimateRequest, table: Table) -> Diagram | None:
    """None where the request, which `with_columns` has checked, states no design."""
    if request.graph:
        return _drawn(request, table)
    cause, effect, lever, given = request.treatment, request.outcome, request.instrument, tuple(request.adjust)
    if not (cause and effect and (lever or given or request.randomized)):
        return None
    # The covariates may be related in any way.
    parents = {name: given[:position] for position, name in enumerate(given)}
    parents |= {lever: given} if lever else {}
    parents |= {cause: tuple(parents), effect: (*given, cause)}
    sources = {name: frozenset({"hidden"} if lever and name in (cause, effect) else ()) for name in parents}
    covariates = listed(given, len(given))
    if lever:
        once = f" once {covariates} {'is' if len(given) == 1 else 'are'} held fixed" if given else ""
        needed = [f"{lever} is as good as random{once}, and affects {effect} only through {cause}."]
    elif given:
        needed = [f"Nothing but {covariates} confounds {cause} and {effect}, and {cause} affects no covariate."]
    else:
        needed = []
    return Diagram(Graph(parents, sources), frozenset(), tuple(needed))


def _drawn(request: EstimateRequest, table: Table) -> Diagram:
    graph = parse_graph(Problem(graph=request.graph, query=""))
    for name in request.unobserved:
        if name not in graph.nodes:
            raise InvalidInput(f"The unobserved variable {name!r} is not in the graph.")
    spelling = {name: table.find(name) or name for name in graph.nodes}
    for first, second in combinations(graph.nodes, 2) if len(set(spelling.values())) < len(spelling) else ():
        if spelling[first] == spelling[second]:
            raise InvalidInput(f"The graph has both {first!r} and {second!r} for one column. Spell it one way.")
    absent = [name for name in graph.nodes if not table.find(name) and name not in request.unobserved]
    for name in absent:
        if similar := table.resembling(name):
            raise InvalidInput(
                f"The graph names {name!r}, which is not a column. Did you mean {similar!r}? "
                "If it was not measured, list it as unobserved."
            )
    unobserved = frozenset(spelling[name] for name in (*absent, *request.unobserved))
    for role, column in ("treatment", request.treatment), ("outcome", request.outcome):
        if column and (column not in spelling.values() or column in unobserved):
            raise InvalidInput(f"The {role}, {column!r}, must be an observed variable of the graph.")
    parents = {spelling[node]: tuple(sorted(map(spelling.__getitem__, graph.parents[node]))) for node in graph.nodes}
    sources = {spelling[node]: graph.sources[node] for node in graph.nodes}
    hidden = [f"{listed(absent)} cannot be measured, since the table has no such column."] if absent else []
    return Diagram(Graph(parents, sources), unobserved, tuple(hidden))
