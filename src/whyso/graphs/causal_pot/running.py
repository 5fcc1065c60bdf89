"""A program's run, as a step of the trace."""

from whyso.graphs.prompting.markup import clipped
from whyso.problem.answer import Step
from whyso.sandbox.run import Run

_LINES_SHOWN = 8
_LONGEST_DETAIL = 200


def run_step(program: str, ran: Run) -> Step:
    lines = (ran.errors if ran.failure == "crash" else ran.output).strip().splitlines()[-_LINES_SHOWN:]
    return Step.model_validate(
        {
            "step": "run",
            "summary": f"Ran the program in the sandbox for {ran.seconds:.2f} s.",
            "details": [clipped(line, _LONGEST_DETAIL) for line in lines],
            "program": program,
            "output": ran.output,
            "errors": ran.errors,
            "failure": ran.failure,
            "seconds": ran.seconds,
        }
    )
