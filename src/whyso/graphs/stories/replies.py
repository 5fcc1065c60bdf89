"""Finds the wanted event in a reply, whether the model went on from the prompt, repeated it, or talked around it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.stories.chatter import without_chatter
from whyso.graphs.stories.lines import Line, lines_of
from whyso.graphs.stories.prompts import Prompt
from whyso.graphs.stories.sentences import gist, is_finished, one_line, sentences
from whyso.graphs.stories.story import Story, example_of
from whyso.llm.chat import Reply

# A longer line is no sentence of a story, and the patterns would be slow on it.
_LONGEST_LINE = 5_000
_MOST_LINES = 500
_FEWEST_WORDS_IN_A_STRING = 3
_CLOSED_PRINT = re.compile(r"(.*?)\"\);?(?: *#.*)?$")
_OTHER_LABELS = {
    "explain": ("Possible hypothesis", "Likely hypothesis", "Plausible hypothesis"),
    "rewrite": ("Revised ending", "Rewritten ending", "Edited ending", "Counterfactual ending"),
}


@dataclass(frozen=True)
class Cleaned:
    """`cut_short` means that the token limit fell inside the event, whose unfinished sentence is left out."""

    text: str
    cut_short: bool = False


@dataclass
class _Section:
    """The lines under one heading. Those before the first have none."""

    heading: str | None
    lines: list[Line] = field(default_factory=list)


def cleaned(reply: Reply, story: Story, prompt: Prompt) -> Cleaned:
    """The wanted event's words, which are empty where the reply has none."""
    said = _as_a_whole(without_thinking(reply.text), prompt)
    headings = {gist(label): name for event, name in prompt.names.items() for label in (event.label, name)}
    headings |= dict.fromkeys(map(gist, _OTHER_LABELS[story.task]), prompt.names[story.wanted])
    opening, *headed = _sections(lines_of(said, headings))
    named = _about_this_story(headed, story, prompt)
    # A completion model answers first and then runs on. A chat model's first words are more often a remark.
    sections = [opening, *named] if prompt.is_document else named or [opening]
    echoes = _echoes(story, prompt)
    candidates = (
        _likeliest(_blocks(section.lines, fenced_first=section is opening and not prompt.is_document), echoes)
        for section in sections
    )
    text = next(filter(None, (_event_in(lines, story, echoes) for lines in candidates)), "")
    if text and reply.cut_off and not is_finished(text) and gist(said).endswith(gist(text)):
        return Cleaned(" ".join(sentences(text)[:-1]), cut_short=True)
    return Cleaned(text)


def without_marks(output: str) -> str:
    """Another program's output, on one line, less only its fences, comment marks and what follows `# end`."""
    unfenced = re.sub(r"(?m)^\s*```\w*\s*$|```", "", output)
    lines = (re.sub(r"^\s*(?:#+|//+)(?:\s|$)", "", line) for line in unfenced.splitlines())
    return one_line(" ".join(takewhile(lambda line: line.strip() != "end", lines)))


def _as_a_whole(said: str, prompt: Prompt) -> str:
    """The reply with no prompt before it, and with the statement that the prompt left open made whole."""
    asked = prompt.messages[-1].content
    lines = [line[:_LONGEST_LINE] for line in said.removeprefix(asked).strip().splitlines()[:_MOST_LINES]]
    if lines and asked.endswith('print("') and "print(" not in lines[0] and (closed := _CLOSED_PRINT.match(lines[0])):
        lines[0] = f'print("{closed[1].removeprefix(chr(34))}")'
    return "\n".join(lines)


def _sections(lines: Iterable[Line]) -> list[_Section]:
    sections = [_Section(None)]
    for line in lines:
        if line.kind == "heading":
            sections.append(_Section(line.text))
        else:
            sections[-1].lines.append(line)
    return sections


def _about_this_story(sections: list[_Section], story: Story, prompt: Prompt) -> list[_Section]:
    """Those headed as the wanted event, unless they follow the premise of some other story."""
    own, found, elsewhere = set(story.premise.lines[0].casefold().split()), [], False
    for section in sections:
        if section.heading == prompt.names[story.premise]:
            words = {word for line in section.lines for word in line.text.casefold().split()}
            elsewhere = bool(words) and len(words & own) <= len(own) / 2
        elif section.heading == prompt.names[story.wanted] and not elsewhere:
            found.append(section)
    return found


def _echoes(story: Story, prompt: Prompt) -> set[str]:
    """The gist of each sentence of the prompt, but for those that the wanted event is meant to keep."""
    said = [line for message in prompt.messages for line in message.content.splitlines()]
    said += [line for event in story.given for line in event.lines]
    example, answer = example_of(story.task)
    if answer[0] in prompt.text:
        said += [*answer, *(line for event in example.given for line in event.lines)]
    said.append(story.instruction)
    kept = [line for branch in story.branches if branch.close_to for line in branch.close_to.lines]
    return {gist(sentence) for line in said for sentence in sentences(line)} - set(map(gist, kept))


def _event_in(lines: list[Line], story: Story, echoes: set[str]) -> str:
    text = ""
    after_a_gap = in_comments = False
    for line in lines:
        if line.kind == "blank":
            after_a_gap = bool(text)
            continue
        if in_comments and line.kind == "prose":
            break
        in_comments, words = line.kind == "comment", _words(line, echoes)
        if text and not words and line.text.rstrip("*").endswith(":"):
            break
        if not words:
            continue
        runs_on = not is_finished(text) and words[0].islower() and not after_a_gap
        is_long_enough = len(sentences(text)) >= story.length
        if is_long_enough and not runs_on and (after_a_gap or not story.wanted.marks_its_end):
            break
        text, after_a_gap = f"{text} {words}".strip(), False
    return text


def _blocks(lines: list[Line], *, fenced_first: bool) -> list[list[Line]]:
    """The runs of lines between fences, each up to its `end`."""
    fences = [place for place, line in enumerate(lines) if line.kind == "fence"]
    edges = pairwise([-1, *fences, len(lines)])
    blocks = [list(takewhile(lambda line: line.kind != "end", lines[start + 1 : end])) for start, end in edges]
    languages = [lines[place].text for place in fences]
    # Any other first fence closes the code that the prompt began, and what follows it is talk.
    opens = bool(fences) and (bool(languages[0]) or languages[1:2] == [""])
    if opens and (fenced_first or all(line.kind == "blank" for line in blocks[0])):
        return [*blocks[1::2], blocks[0]]
    return blocks[: 2 if fenced_first else 1]


def _likeliest(blocks: list[list[Line]], echoes: set[str]) -> list[Line]:
    """The first block that has words, from them up to any code; or its strings, where it prints or returns them."""
    for block in blocks:
        worded = [line for line in block if _words(line, echoes)]
        strings = [line for line in worded if line.kind == "string"]
        if any(len(line.text.split()) >= _FEWEST_WORDS_IN_A_STRING for line in strings) and worded[0].kind != "prose":
            return strings
        if worded:
            return list(takewhile(lambda line: line.kind != "code", block[block.index(worded[0]) :]))
    return []


def _words(line: Line, echoes: set[str]) -> str:
    return " ".join(sentence for sentence in sentences(without_chatter(line.text)) if gist(sentence) not in echoes)
