"""A story as a program that stops where the wanted event's words would begin."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Literal

from whyso.graphs.stories.sentences import gist
from whyso.graphs.stories.story import WORDING, Branch, Event, Story
from whyso.problem.methods import Form

_INDENT = "    "
# Java reads \u000a as a line break even in a comment, and C joins the next line to one that ends in \ or ??/.
_LEAVES_A_COMMENT = re.compile(r"\\|\?\?/$")


@dataclass(frozen=True)
class Syntax:
    """How a language writes the program. The defaults are Python's."""

    comment: str = "#"
    container: str = ""
    main: str = "def main():"
    function: str = "def {}():"
    predicate: str = "def {}():"
    call: str = "{}()"
    first_test: str = "if {}():"
    later_test: str = "elif {}():"
    closing: str = ""
    last_statement: str = ""
    prints: bool = False


_CLASS = Syntax(
    container="class Story:",
    main="def __init__(self):",
    function="def {}(self):",
    predicate="def {}(self):",
    call="self.{}()",
    first_test="if self.{}():",
    later_test="elif self.{}():",
)
_C = Syntax(
    comment="//",
    main="int main() {",
    function="void {}() {{",
    predicate="int {}() {{",
    call="{}();",
    first_test="if ({}()) {{",
    later_test="}} else if ({}()) {{",
    closing="}",
)
_JAVA = replace(
    _C,
    container="public class Story {",
    main="public static void main(String[] args) {",
    function="public static void {}() {{",
    predicate="public static boolean {}() {{",
)


@dataclass(frozen=True)
class Style:
    """A language, and what an ablation takes away."""

    syntax: Syntax = Syntax()
    instructed: bool = True
    named: bool = True
    flow: Literal["conditional", "sequential", "reversed"] = "conditional"


STYLES: dict[Form, Style] = {
    "code": Style(),
    "pass": Style(Syntax(last_statement="pass")),
    "return": Style(Syntax(last_statement="return")),
    "class": Style(_CLASS),
    "print": Style(Syntax(prints=True)),
    "java": Style(_JAVA),
    "c": Style(_C),
    "no-instruction": Style(instructed=False),
    "anonymous": Style(named=False),
    "sequential": Style(flow="sequential"),
    "disrupted": Style(named=False, flow="reversed"),
}


class Program:
    """`names` holds what each event's function is called."""

    def __init__(self, story: Story, style: Style) -> None:
        self._story, self._style, self._syntax = story, style, style.syntax
        self._branches = story.branches
        if style.flow == "reversed":
            self._branches = tuple(Branch(old.outcome, old.condition, old.close_to) for old in story.branches)
        called = [story.premise, *(event for branch in self._branches for event in (branch.condition, branch.outcome))]
        self.names = {
            event: event.name if style.named else f"function{letter}"
            for event, letter in zip(called, ascii_uppercase, strict=False)
        }
        self._margin = _INDENT if style.syntax.container else ""

    @property
    def prompt(self) -> str:
        story, syntax = self._story, self._syntax
        lines = [syntax.main, *_indented([*self._flow()]), syntax.closing]
        conditions, outcomes = zip(*((branch.condition, branch.outcome) for branch in story.branches), strict=True)
        for event in (story.premise, *conditions, *outcomes):
            if event != story.wanted:
                lines += self._function(event, event.lines)
        lines += [self._header(story.wanted), _INDENT + self._opening]
        task = f"{syntax.comment} task: {story.instruction}" if self._style.instructed else ""
        return "\n".join(filter(None, [task, syntax.container, *(self._margin + line for line in lines if line)]))

    @property
    def stop(self) -> tuple[str, ...]:
        """Where a model that continues the prompt has finished the wanted event."""
        if not self._story.wanted.marks_its_end:
            return ("\n",)
        next_function = self._syntax.closing or "def "
        return f"{self._syntax.comment} end\n", f"\n{self._margin}{next_function}"

    def continuation(self, lines: Sequence[str]) -> str:
        """What follows the prompt, where these lines are the wanted event."""
        _, *body = self._function(self._story.wanted, lines)
        written = "\n".join(self._margin + line for line in body if line).lstrip().removeprefix(self._opening)
        return f"{written}\n{self._syntax.closing}" if self._syntax.container and self._syntax.closing else written

    @property
    def _opening(self) -> str:
        return 'print("' if self._syntax.prints else self._syntax.comment

    def _flow(self) -> Iterator[str]:
        syntax, names = self._syntax, self.names
        yield syntax.call.format(names[self._story.premise])
        for number, branch in enumerate(self._branches):
            block = [syntax.call.format(names[branch.outcome])]
            if branch.close_to:
                block.insert(0, f"{syntax.comment} {WORDING['close_to'].format(event=names[branch.close_to])}")
            if self._style.flow == "sequential":
                yield from [syntax.call.format(names[branch.condition]), *block]
            else:
                yield (syntax.later_test if number else syntax.first_test).format(names[branch.condition])
                yield from _indented(block)
        if self._style.flow != "sequential":
            yield syntax.closing

    def _header(self, event: Event) -> str:
        is_tested = any(event == branch.condition for branch in self._branches)
        return (self._syntax.predicate if is_tested else self._syntax.function).format(self.names[event])

    def _function(self, event: Event, lines: Sequence[str]) -> list[str]:
        syntax = self._syntax
        end = f"{syntax.comment} end" if event.marks_its_end else ""
        body = [*map(self._statement, lines), end, syntax.last_statement]
        return [self._header(event), *_indented(body), syntax.closing]

    def _statement(self, line: str) -> str:
        literal = json.dumps(line, ensure_ascii=False)
        if self._syntax.prints:
            return f"print({literal})"
        needs_quotes = _LEAVES_A_COMMENT.search(line) or gist(line) == "end"
        return f"{self._syntax.comment} {literal if needs_quotes else line}"


def _indented(lines: Sequence[str]) -> list[str]:
    return [_INDENT + line for line in lines if line]
