"""Answers a text that states correlations and independences, and lists what that takes for granted."""

from whyso.graphs.builtin.answers import unreadable
from whyso.problem.answer import Answer, Step, opening
from whyso.problem.unknown_graph import written
from whyso.reader.discovery.read import Premises, read_premises
from whyso.reader.statements import Unreadable
from whyso.tools.discovery import FAITHFUL, no_hidden_cause
from whyso.tools.solve import solve
from whyso.tools.wording import listed

_UNCORRELATED = "Variables that are not correlated are independent."


def discovered(question: str, strict: bool) -> Answer | None:
    """None for a text of another kind."""
    try:
        premises = read_premises(question)
    except Unreadable as error:
        return unreadable(str(error))
    if premises is None:
        return None
    if pairs := premises.passed_over:
        which = listed([f"{first} with {second}" for first, second in pairs])
        why = f"The text claims to give every relation, but gives none for {which}."
        return _open(premises, why, [written("independent", *pair) for pair in pairs])
    answer = solve(premises.problem).model_copy(update={"method": "builtin"})
    # An assumption only rules graphs out, so a counterexample stands without it.
    by_counterexample = answer.status == "undetermined" or (premises.follows and answer.answer == "no")
    if not by_counterexample and (assumptions := _unstated(premises)):
        if strict:
            return _open(premises, f"It takes an assumption, which `strict` forbids: {assumptions[0]}", assumptions)
        answer.assumptions, answer.explanation = assumptions, opening(assumptions) + answer.explanation
    assumed = [Step(step="assume", summary=f"Assumed: {sentence}") for sentence in answer.assumptions]
    answer.trace = [*premises.steps, *assumed, *answer.trace]
    return answer


def _unstated(premises: Premises) -> list[str]:
    needed = {
        no_hidden_cause(premises.names): "closed" not in premises.givens,
        FAITHFUL: "faithful" not in premises.givens,
        _UNCORRELATED: premises.by_correlation,
    }
    return [sentence for sentence, unstated in needed.items() if unstated]


def _open(premises: Premises, why: str, missing: list[str]) -> Answer:
    explanation = f"These facts don't settle it. {why}"
    return Answer(
        method="builtin", status="undetermined", missing=missing, explanation=explanation, trace=premises.steps
    )
