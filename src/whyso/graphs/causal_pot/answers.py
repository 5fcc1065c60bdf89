"""The Answer, from what a program printed and what the model made of it."""

from whyso.graphs.causal_pot.printout import Printout
from whyso.graphs.prompting.answers import concluded, unreadable
from whyso.graphs.prompting.conclusion import UNSETTLED, Conclusion
from whyso.graphs.prompting.figures import Figure
from whyso.problem.answer import Answer, Step, opening

METHOD = "causal-pot"
_CAVEAT = "A model wrote the program, so the arithmetic is a computer's and the choice of formula is the model's."
_FITTED = " It uses a fitted estimator, which can be off where an effect differs between groups."


def answered(program: str, printout: Printout, reading: Conclusion, trace: list[Step]) -> Answer:
    """A result only where the output and the model's reading of it agree."""
    value, verdict = printout.value and printout.value.content, printout.verdict and printout.verdict.content
    if reading.figure:
        if not (value := _as_printed(reading.figure, printout)):
            printed = (
                f"the program's value is {printout.value.content}" if printout.value else "it is not in the output"
            )
            return _disputed(f"The model answered {reading}, but {printed}.", trace)
        verdict, said = None, f"The program's result is {value}."
    elif not reading.verdict:
        return _disputed("The program ran, but the model found that its output does not answer the question.", trace)
    elif verdict and verdict != reading.verdict:
        return _disputed(f"The program's verdict is {verdict}, but the model read its figures as {reading}.", trace)
    else:
        source = "The program's verdict is" if verdict else "The program gave no verdict. The model read its output as"
        verdict, said = reading.verdict, f"{source} {reading}{f', from a value of {value}' if value else ''}."
    caveat = _CAVEAT + (_FITTED if ".estimate_effect(" in program else "")
    return Answer(
        method=METHOD,
        status="estimated",
        answer=verdict,
        value=float(value.value) if value else None,
        assumptions=printout.assumptions,
        explanation=f"{opening(printout.assumptions)}{said} {caveat}",
        trace=[*trace, Step(step="conclude", summary=f"Concluded: {verdict or value}")],
    )


def left_open(trace: list[Step]) -> Answer:
    """No calculation shows that a question is open, so a program that says so has only the model's word."""
    return concluded(METHOD, UNSETTLED, trace)


def _as_printed(figure: Figure, printout: Printout) -> Figure | None:
    printed = [candidate for candidate in printout.figures() if candidate.agrees_with(figure)]
    return min(printed, key=lambda candidate: abs(candidate.value - figure.value), default=None)


def _disputed(how: str, trace: list[Step]) -> Answer:
    return unreadable(METHOD, f"{how} So there is no answer. The program and its output are in the trace.", trace)
