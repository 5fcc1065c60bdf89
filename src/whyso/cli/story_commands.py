"""`whyso explain` and `whyso rewrite`. They import what they need when they run."""

from typing import TYPE_CHECKING, Annotated

import typer

from whyso.cli.options import AnswerAsJson
from whyso.cli.story_options import Completion, FormOption, Shots, StoryModel

if TYPE_CHECKING:
    from whyso.problem.answer import Answer

Premise = Annotated[str, typer.Option(metavar="TEXT", help="How the story begins.")]
Ending = Annotated[str, typer.Option(metavar="TEXT", help="How it ends.")]


def explain(
    premise: Premise,
    ending: Ending,
    prompt: FormOption = "code",
    shots: Shots = 0,
    completion: Completion = None,
    model: StoryModel = None,
    as_json: AnswerAsJson = False,
) -> None:
    """Say what happened between a story's beginning and its end."""
    from whyso.graphs import story_entry

    _print(
        story_entry.explain(premise, ending, prompt=prompt, shots=shots, completion=completion, model=model), as_json
    )


def rewrite(
    premise: Premise,
    initial: Annotated[str, typer.Option(metavar="TEXT", help="What happens next.")],
    ending: Ending,
    counterfactual: Annotated[str, typer.Option(metavar="TEXT", help="What happens in place of --initial.")],
    prompt: FormOption = "code",
    shots: Shots = 0,
    completion: Completion = None,
    model: StoryModel = None,
    as_json: AnswerAsJson = False,
) -> None:
    """Change a story's ending as little as a different event allows."""
    from whyso.graphs import story_entry

    story = premise, initial, ending, counterfactual
    _print(story_entry.rewrite(*story, prompt=prompt, shots=shots, completion=completion, model=model), as_json)


def _print(answer: "Answer", as_json: bool) -> None:
    if as_json:
        typer.echo(answer.model_dump_json(indent=2, ensure_ascii=True))
    else:
        from whyso.cli.story_view import show_story

        show_story(answer)
    if answer.status == "unreadable":
        raise typer.Exit(1)
