"""The answer about a story, as a person reads it in a terminal."""

from rich.console import Console
from rich.text import Text

from whyso.cli.abridging import cost
from whyso.cli.printable import printable
from whyso.problem.answer import Answer


def show_story(answer: Answer) -> None:
    """Print the text, how it differs from the old ending, and how far to trust it."""
    console = Console(soft_wrap=True)
    console.print(_plain(answer.text or "Unreadable", "bold" if answer.text else "bold red"), end="\n\n")
    for step in answer.trace:
        if step.step == "diff":
            marked = _plain(step.details[0])
            marked.highlight_regex(r"\[-.*?-\]", "red")
            marked.highlight_regex(r"\{\+.*?\+\}", "green")
            console.print(marked, _plain(step.summary), sep="\n", end="\n\n")
    if answer.text:
        console.print(_plain("Unverified. " + answer.explanation.rpartition(f'"{answer.text}" ')[2], "yellow"))
    else:
        console.print(_plain(answer.explanation))
    if footer := cost(answer):
        console.print(_plain(footer, "dim"))


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
