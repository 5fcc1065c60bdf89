"""Options that the commands about stories share."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

import typer

from whyso.problem.errors import InvalidInput
from whyso.problem.methods import FORMS, Form

Choice = TypeVar("Choice", bound=str)

FormOption = Annotated[Form, typer.Option(metavar="FORM", help=f"How to put the story: {', '.join(FORMS)}.")]
Shots = Annotated[int, typer.Option(min=0, max=1, metavar="N", help="1 shows the model a worked example first.")]
Completion = Annotated[
    bool | None,
    typer.Option(
        "--completion/--chat", help="Whether the model is a plain completion model. Default: WHYSO_COMPLETION, or chat."
    ),
]
StoryModel = Annotated[
    str | None, typer.Option(metavar="NAME", help="A language model at OPENAI_BASE_URL. Default: WHYSO_MODEL.")
]


def picked(given: Sequence[str] | None, choices: Sequence[Choice], option: str) -> tuple[Choice, ...]:
    """The values of an option that may be repeated, hold several with commas between, or be `all`."""
    names = [name.strip().lower() for value in given or () for name in value.split(",")]
    known = {str(choice): [choice] for choice in choices} | {"all": list(choices)}
    if unknown := [name for name in names if name not in known]:
        raise InvalidInput(f"{option} has no {unknown[0]!r}. It takes {', '.join(choices)}, or all.")
    return tuple(dict.fromkeys(choice for name in names for choice in known[name]))
