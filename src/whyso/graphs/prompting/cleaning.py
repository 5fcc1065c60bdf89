"""What a reply says, apart from the model's private reasoning and the chatter around its JSON."""

import re

from whyso.graphs.prompting.loose_json import Malformed, read_container

_NAMES = "think|seed:think|thinking|thought|reasoning|scratchpad"
_THINKING_MARK = re.compile(
    rf"(?P<open><(?:{_NAMES})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis)"
    rf"|</(?:{_NAMES})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>",
    re.IGNORECASE,
)
_OPENING = re.compile(r"[\[{]")
_BRACKET_OR_BREAK = re.compile(r"[\[\]{}]|```|\n[ \t\r]*\n(?![ \t\"\]}])")


def without_thinking(text: str) -> str:
    """The reply less its `<think>` blocks. A block that is never closed runs to the end."""
    kept: list[str] = []
    start, thinking = 0, False
    for mark in _THINKING_MARK.finditer(text):
        if mark["open"]:
            if not thinking:
                kept.append(text[start : mark.start()])
            thinking = True
            continue
        if not thinking:
            # Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
            kept.clear()
        start, thinking = mark.end(), False
    if not thinking:
        kept.append(text[start:])
    return "\n".join(part for part in kept if part.strip()).strip()


def json_values(text: str) -> list[object]:
    """The outermost JSON objects and arrays in the text, in order, mended as `loose_json` describes.

    One that is broken or unfinished is left out along with its parts. Remove thinking first.
    """
    values: list[object] = []
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = read_container(text, opening.start())
        except Malformed as error:
            position = _past_the_rest(text, error.position, error.depth) if error.begun else error.position
        else:
            values.append(value)
    return values


def _past_the_rest(text: str, position: int, depth: int) -> int:
    """Where a broken value ends: at its closing bracket, or else with its fence or paragraph."""
    for mark in _BRACKET_OR_BREAK.finditer(text, position):
        if mark[0] in ("[", "{"):
            depth += 1
        elif mark[0] in ("]", "}") and depth > 1:
            depth -= 1
        else:
            return mark.end()
    return len(text)
