"""Options that several commands take."""

from typing import Annotated

import typer

from whyso.problem import limits
from whyso.problem.methods import METHODS, Method

AnswerAsJson = Annotated[bool, typer.Option("--json", help="Print the Answer as JSON, and nothing else.")]
SummaryAsJson = Annotated[bool, typer.Option("--json", help="Print summary.json in place of the table.")]
MethodOption = Annotated[Method, typer.Option(metavar="NAME", help=f"How to answer: {', '.join(METHODS)}.")]
ModelOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A language model at OPENAI_BASE_URL. Default: WHYSO_MODEL, or none.")
]
Samples = Annotated[
    int | None,
    typer.Option(
        min=1, max=limits.SAMPLES, metavar="N", help="Chains of self-consistency (5), drafts of formalize (1)."
    ),
]
Strict = Annotated[bool, typer.Option("--strict", help="Add no conventional assumption.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Ask only the first N questions.")]
Concurrency = Annotated[int, typer.Option(min=1, metavar="N", help="Answer up to N questions at a time.")]
