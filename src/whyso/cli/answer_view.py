"""An Answer as a person reads it in a terminal."""

import sys
import textwrap
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from whyso.cli.abridging import abridged, cost
from whyso.cli.printable import printable
from whyso.problem.answer import Answer, opening
from whyso.problem.problem import Problem

_WIDEST = 110
_MOST_LINES_IN_A_LIST = 40
_COLOURS = {"solved": "green", "inconsistent": "red", "unreadable": "red"}


def show_answer(answer: Answer, advice: str = "") -> None:
    """Print the verdict, what it rests on, and the steps."""
    page, footer, answer = _Page(), cost(answer) or advice, abridged(answer)
    page.write(_headline(answer), style=f"bold {_COLOURS.get(answer.status, 'yellow')}")
    for line in _figures(answer):
        page.write(line)
    if answer.fragile:
        page.write("Fragile: rounding in the stated numbers could change this answer.", style="yellow")
    page.section("Warnings", [s.summary for s in answer.trace if s.step == "warning"], lead="  - ", style="red")
    page.section("Assumed", answer.assumptions, lead="  - ", style="yellow")
    page.write("")
    page.write(answer.explanation.removeprefix(opening(answer.assumptions)))
    page.section("Missing", answer.missing, lead="  - ")
    if answer.problem:
        page.section("Graph", _graph(answer.problem))
    steps = [
        step for step in answer.trace if step.step not in ("assume", "guess", "warning")
    ]  # Those are listed above.
    if steps:
        page.heading("Steps")
    digits = len(str(len(steps)))
    for number, step in enumerate(steps, 1):
        lead = f"  {number:>{digits}}. "
        page.write(step.summary, lead=lead)
        under = " " * (len(lead) + 2)
        if step.text:
            page.write(f'"{step.text}"', lead=under, style="dim italic")
        page.items(step.details, lead=under, style="cyan")
    if footer:
        page.write(f"\n{footer}", style="dim")


def _headline(answer: Answer) -> str:
    if answer.answer:
        result = answer.answer.capitalize()
    elif answer.value is not None and answer.status != "undetermined":
        result = _number(answer.value)
    else:
        return answer.status.capitalize()
    notes = [] if answer.status == "solved" else [str(answer.status)]
    if count := len(answer.assumptions):
        notes.append("with 1 assumption" if count == 1 else f"with {count} assumptions")
    return f"{result} ({', '.join(notes)})" if notes else result


def _figures(answer: Answer) -> list[str]:
    lines = []
    if answer.problem:
        lines.append(f"Query:  {answer.problem.query}")
    if answer.value is not None and (answer.answer or answer.status == "undetermined"):
        lines.append(f"Value:  {_number(answer.value)}")
    if answer.value is None and answer.bounds:
        lines.append(f"Bounds: {_range(answer.bounds)} ({'tight' if answer.sharp else 'not proved tight'})")
    if answer.interval:
        lines.append(f"95% interval: {_range(answer.interval)}")
    for step in answer.trace:
        if (plain := (step.model_extra or {}).get("unadjusted")) is not None:
            lines.append(f"Unadjusted:   {_number(plain)}")
    if answer.sets is not None:
        lines.append("Sets:   " + (", ".join("{" + ", ".join(names) + "}" for names in answer.sets) or "none"))
    if answer.strict_bounds:
        lines.append(f"With nothing assumed: {_range(answer.strict_bounds)}")
    return lines


def _graph(problem: Problem) -> list[str]:
    hidden = [f"Unobserved: {', '.join(problem.unobserved)}"] if problem.unobserved else []
    return [*problem.graph, *hidden]


def _number(value: float) -> str:
    return f"{value + 0.0:.6g}"  # Adding zero turns -0.0 into 0.0.


def _range(ends: Sequence[float | None]) -> str:
    low, high = ends
    return f"{'-infinity' if low is None else _number(low)} to {'infinity' if high is None else _number(high)}"


class _Page:
    """Writes text that is never read as markup, with hanging indents in a terminal and whole lines in a pipe."""

    def __init__(self) -> None:
        self._console = Console(soft_wrap=True)
        self._width = min(self._console.width, _WIDEST) if self._console.is_terminal else sys.maxsize

    def write(self, text: str, *, lead: str = "", style: str = "") -> None:
        room = max(self._width - len(lead), 20)
        for paragraph in printable(text).split("\n"):
            for line in textwrap.wrap(paragraph, room, break_on_hyphens=False, break_long_words=False) or [""]:
                self._console.print(Text.assemble(lead, (line, style)))
                lead = " " * len(lead)

    def items(self, lines: Sequence[str], *, lead: str, style: str) -> None:
        for line in lines[:_MOST_LINES_IN_A_LIST]:
            self.write(line, lead=lead, style=style)
        if (more := len(lines) - _MOST_LINES_IN_A_LIST) > 0:
            self.write(f"and {more:,} more; --json prints them all", lead=lead, style="dim")

    def heading(self, title: str) -> None:
        self.write(f"\n{title}", style="bold")

    def section(self, title: str, lines: Sequence[str], *, lead: str = "  ", style: str = "") -> None:
        if lines:
            self.heading(title)
            self.items(lines, lead=lead, style=style)
