"""From a request and a table to an answer."""

from collections.abc import Callable

from whyso.problem.answer import Answer, Step, opening
from whyso.problem.errors import InvalidInput
from whyso.problem.estimates import EstimateRequest
from whyso.problem.parse import parse
from whyso.problem.syntax import Assumption
from whyso.tables.table import Table
from whyso.tools.estimation.coding import Sample, sample_of
from whyso.tools.estimation.diagram import Diagram, diagram_of, with_columns
from whyso.tools.estimation.fit import Unanswerable
from whyso.tools.estimation.identify import Plan, plan_for
from whyso.tools.estimation.rows import complete_rows
from whyso.tools.estimation.unsettled import as_query, unsettled

Announce = Callable[..., None]


def estimate(table: Table, request: EstimateRequest, announce: Announce) -> Answer:
    """`announce` is given steps as they are done. Raises InvalidInput."""
    request = with_columns(request, table)
    diagram = diagram_of(request, table)
    if request.query:
        from whyso.tools.estimation.frequencies.evaluate import evaluate

        return evaluate(table, request, diagram, announce)
    trace: list[Step] = []

    def done(*steps: Step) -> None:
        trace.extend(steps)
        announce(*steps)

    assert request.treatment and request.outcome
    plan = plan_for(request, diagram)
    if plan.instrument and request.control:
        _require_two_values(table, request.treatment)
    named = [request.outcome, request.treatment, *filter(None, [plan.instrument]), *plan.columns]
    sample = sample_of(complete_rows(table, named), request)
    if diagram and (by_engine := _by_engine(sample, plan, request, diagram, announce)):
        return by_engine
    done(sample.rows.step(), sample.step(), plan.step(diagram if request.graph else None))
    answer = _answer(sample, plan, request, diagram, done)
    answer.trace = trace
    return answer


def _answer(sample: Sample, plan: Plan, request: EstimateRequest, diagram: Diagram | None, done: Announce) -> Answer:
    cause, effect = sample.treatment.name, sample.outcome.name
    if diagram is None:
        needed = [
            f"The columns that affect both {cause} and {effect} (`adjust`), or a causal graph (`graph`).",
            f"Or that {cause} was assigned by chance (`randomized`), or a column that is an `instrument` for it.",
        ]
        return unsettled(sample, request, plan.reason, needed, done)
    if effect not in diagram.graph.descendants([cause]):
        explanation = (
            f"The graph has no causal path from {cause} to {effect}, so by the graph alone the effect is 0. "
            f"Nothing was estimated. To let the table speak, add {cause} -> {effect}."
        )
        return Answer(method="estimate", status="solved", value=0.0, explanation=explanation)
    if plan.design == "engine":
        reason = f"{plan.reason} Such an effect can be estimated only where every column is discrete."
        return unsettled(sample, request, reason, ["The columns of the graph, each cut into a few categories."], done)
    if plan.design == "none":
        needed = [f"Measurements of what confounds {cause} and {effect}, an instrument, or an experiment."]
        return unsettled(sample, request, " ".join([*diagram.assumptions, plan.reason]), needed, done)

    from whyso.tools.estimation.analysis import analyse  # DoWhy takes seconds to load.

    assumed = [*diagram.assumptions, *sample.assumptions()]
    try:
        return analyse(sample, plan, request, assumed, done)
    except Unanswerable as why:
        done(*why.steps)
        return unsettled(sample, request, str(why), [why.missing], done)


def _by_engine(
    sample: Sample, plan: Plan, request: EstimateRequest, diagram: Diagram, announce: Announce
) -> Answer | None:
    """For discrete columns, the engine has formulas and bounds beyond the designs."""
    _check_assumptions(sample, request, diagram)
    if plan.design not in ("engine", "none") or not sample.treatment.two_valued:
        return None
    table, relevant = sample.rows.table, diagram.graph.ancestors([sample.treatment.name, sample.outcome.name])
    if not (sample.outcome.two_valued or plan.design == "engine"):
        return None

    from whyso.tools.estimation.frequencies.evaluate import evaluate, is_discrete

    if not is_discrete(table, sorted(relevant - diagram.unobserved)):
        return None
    asked = request.model_copy(update={"query": as_query(sample, request), "effect": None})
    announce(step := plan.step(diagram if request.graph else None))
    answer = evaluate(table, asked, diagram, announce)
    answer.trace.insert(0, step)
    lead = opening(answer.assumptions)
    answer.explanation = f"{lead}{plan.reason} {answer.explanation.removeprefix(lead)}"
    return answer


def _check_assumptions(sample: Sample, request: EstimateRequest, diagram: Diagram) -> None:
    problem = diagram.problem("1").model_copy(update={"assume": request.assume})
    for stated in parse(problem).statements if request.assume else ():
        if isinstance(stated, Assumption) and stated.kind == "constant_effect":
            about = stated.cause, stated.treated[0].variable
            if about != (sample.treatment.name, sample.outcome.name):
                raise InvalidInput(f"{stated.text} is not about the treatment and the outcome.")


def _require_two_values(table: Table, treatment: str) -> None:
    if len(set(complete_rows(table, [treatment]).columns[treatment].values.tolist())) > 2:
        raise InvalidInput("Keeping the rows with just two of the treatment's values would bias an instrument.")
