"""Holds a model's reading against the table and the question. A fault goes back to the model, so it quotes no cell."""

from dataclasses import replace

from whyso.graphs.prompting.markup import clipped
from whyso.graphs.with_table.evidence import CAUSES, HIDDEN, UNCONFOUNDED, Evidence
from whyso.graphs.with_table.replies import Draft
from whyso.graphs.with_table.summaries import shown_values
from whyso.problem.errors import InvalidInput
from whyso.problem.parse import parse_graph
from whyso.problem.problem import Problem
from whyso.reader.tables.columns import Columns
from whyso.reader.tables.composing import composed, in_query
from whyso.reader.tables.design import lines_of
from whyso.reader.tables.parsing import quoted
from whyso.reader.tables.read import naming
from whyso.reader.tables.reading import Asked, Claim, Known, Reading, State, Unplaced
from whyso.reader.tables.tokens import parts_of
from whyso.tables.table import Table
from whyso.tools.estimation.diagram import diagram_of, with_columns
from whyso.tools.estimation.identify import plan_for


def checked(draft: Draft, question: str, table: Table, strict: bool) -> Reading:
    """Raises Unplaced for the model to mend, and InvalidInput for the user where a column's cells are ambiguous."""
    words = {column: said for name, said in draft.words.items() if (column := table.find(name))}
    evidence = Evidence(question, table, words)
    asked = _asked(draft, table, evidence)
    assert asked.treatment and asked.outcome
    cause, effect = asked.treatment.column, asked.outcome.column
    known = _known(draft, cause, effect, table, evidence)
    used = [cause, effect, *known.adjust, *known.instruments, *(end for e in known.edges + known.links for end in e)]
    notes = [*_namings(used, evidence), *_set_aside(draft, asked, known, used, table, evidence)]
    read = _design_read(known, cause, evidence)
    supplied = _supplied(known, cause, effect, evidence)
    if supplied and strict:
        refusal = f"The model supplied {supplied}, which the question does not state, so strict refuses it."
        return replace(composed(asked, Known(), table, strict), assumptions=notes, no_design=refusal)
    reading = composed(asked, known, table, strict)
    if reading.request.graph:
        _check_graph(reading, cause, effect, table, evidence)
    if reading.has_design:
        notes += [f"The model supplied {supplied}. That is its own assumption, not the question's."] * bool(supplied)
        notes += read
    if claim := asked.claim:
        verb = f"does not {claim.direction[:-1]}" if claim.negated else claim.direction
        notes.append(
            f"The model read the question as asking whether {_state(asked.treatment)} {verb} {_state(asked.outcome)}."
        )
    reading.assumptions[:0] = notes
    return reading


def _asked(draft: Draft, table: Table, evidence: Evidence) -> Asked:
    if draft.query:
        if not evidence.has(draft.query):
            raise Unplaced('The question does not hold that "query". Give "treatment" and "outcome" instead.')
        if (asked := in_query(draft.query, table)).treatment:
            return asked
        raise Unplaced("That query has no cause and effect.")
    cause, effect = _column(draft.treatment, table), _column(draft.outcome, table)

    def state(column: str, given: str | None) -> State:
        if given is None:
            return State(column)
        label = Columns(table).label_in(column, given)
        # One answer for a rare value and for an absent one, so that guessing tells the model nothing.
        if label is None or not (label in shown_values(table.column(column)) or evidence.has(label)):
            raise Unplaced(f"{quoted(given)} is not among the values of {column} that are listed or in the question.")
        return State(column, label)

    return Asked(
        state(cause, draft.treated),
        state(effect, draft.event),
        None if draft.control is None else state(cause, draft.control),
        draft.effect == "att",
        None if draft.asks == "amount" else Claim(draft.asks, draft.negated),
    )


def _known(draft: Draft, cause: str, effect: str, table: Table, evidence: Evidence) -> Known:
    known = Known(adjust=[_column(name, table) for name in draft.adjust], randomized=[cause] * draft.randomized)
    known.instruments = [_column(draft.instrument, table)] if draft.instrument else []
    try:
        graph = parse_graph(Problem(graph=draft.graph, query=""))
    except InvalidInput as error:
        raise Unplaced(str(error)) from None
    name = {n: table.find(n) or n if n in draft.unobserved else _column(n, table) for n in graph.nodes}
    known.edges = [(name[parent], name[node]) for node in graph.nodes for parent in graph.parents[node]]
    known.links = [(name[a], name[b]) for a in graph.nodes for b in sorted(graph.siblings[a]) if a < b]
    known.unobserved = [name[node] for node in graph.nodes if node in draft.unobserved]
    starts = [node for node in graph.nodes if name[node] == cause]
    if (cause, effect) not in known.edges and effect in map(name.get, graph.descendants(starts)):
        known.absent = [(cause, effect)]
    known.unconfounded = known.edges == [(cause, effect)] and not known.links and bool(evidence.affirming(UNCONFOUNDED))
    for role in set(known.adjust + known.instruments) & {cause, effect} or set(known.adjust) & set(known.instruments):
        raise Unplaced(f"{role} cannot have two roles.")
    return known


def _column(name: str, table: Table) -> str:
    if (found := table.find(name)) is None:
        hint = f" Did you mean {quoted(similar)}?" if (similar := table.resembling(name)) else ""
        raise Unplaced(f"There is no column {quoted(name)}.{hint}")
    return table.column(found).name


def _namings(used: list[str], evidence: Evidence) -> list[str]:
    notes = []
    for column in dict.fromkeys(used):
        said = [mention.words for mention in evidence.mentions if mention.column == column]
        if column in evidence.words:
            notes.append(f"The model took {quoted(evidence.words[column])} to mean the column {column}.")
        elif said and parts_of(column) not in map(parts_of, said):
            notes.append(naming(said[0].lower(), State(column)))
        elif not said and column in used[:2]:
            notes.append(f"The model chose the column {column}, which the question does not name.")
    return notes


def _set_aside(
    draft: Draft, asked: Asked, known: Known, used: list[str], table: Table, evidence: Evidence
) -> list[str]:
    """Raises Unplaced where the reply drops something that the question says."""
    if words := evidence.beyond(used[0], asked.on_treated):
        raise Unplaced(f"{quoted(words)} asks for a subgroup, a path or a threshold, which no request can hold.")
    if (words := evidence.affirming(HIDDEN)) and not (
        known.links or known.unobserved or known.instruments or known.randomized
    ):
        raise Unplaced(f"{quoted(words)} speaks of something unmeasured, which the reply leaves out.")
    reasons = {table.find(name): why for name, why in draft.aside.items()}
    notes = {}
    for mention in evidence.mentions:
        column = mention.column
        if column in used or (mention.label and mention.label not in shown_values(table.column(column))):
            continue
        if column not in reasons:
            raise Unplaced(f'The question mentions {quoted(mention.words)}. Use {column}, or give a reason in "aside".')
        notes[column] = (
            f"The model left out {column}, which the question mentions: {quoted(clipped(reasons[column], 200))}."
        )
    return list(notes.values())


def _design_read(known: Known, cause: str, evidence: Evidence) -> list[str]:
    """What the model made of the design. Raises Unplaced where it claims one that only the user can."""
    notes = []
    if known.randomized:
        if not (words := evidence.randomizing(cause)):
            raise Unplaced(f"The question does not say that {cause} itself was randomized.")
        notes.append(f"The model took {quoted(words)} to mean that {cause} was randomized.")
    for lever in known.instruments:
        if not (words := evidence.instrumenting(lever)):
            raise Unplaced(f"The question does not say that {lever} is an instrument.")
        notes.append(f"The model took {quoted(words)} to mean that {lever} is an instrument.")
    if known.edges or known.links:
        notes.append(f"The graph is as the model wrote it: {', '.join(lines_of(known.edges, known.links))}.")
    return notes


def _supplied(known: Known, cause: str, effect: str, evidence: Evidence) -> str:
    """The part of the design that the question does not state."""

    def is_stated(a: str, b: str) -> bool:
        confounder = b in (cause, effect) and evidence.adjusts_for(a)
        hidden = a in known.unobserved and bool(evidence.affirming(HIDDEN))
        return (a, b) == (cause, effect) or confounder or hidden or evidence.joins(a, b, CAUSES)

    edges = [edge for edge in known.edges if not is_stated(*edge)]
    lines = lines_of(edges, [] if evidence.affirming(HIDDEN) else known.links)
    covariates = [name for name in known.adjust if not evidence.adjusts_for(name)]
    parts = [f"the adjustment for {', '.join(covariates)}"] * bool(covariates)
    return " and ".join(parts + [f"the graph's {', '.join(lines)}"] * bool(lines))


def _check_graph(reading: Reading, cause: str, effect: str, table: Table, evidence: Evidence) -> None:
    """A graph can make an instrument of a column without the word."""
    request = reading.request.model_copy(update={"treatment": cause, "outcome": effect})
    try:
        lever = plan_for(request, diagram_of(with_columns(request, table), table)).instrument
    except InvalidInput as error:
        raise Unplaced(str(error)) from None
    if lever and not evidence.instrumenting(lever):
        raise Unplaced(f"That graph makes {lever} an instrument, and the question does not say that it is one.")


def _state(state: State) -> str:
    return f"{state.column} = {state.label}" if state.label else state.column
