"""A story in any form, as messages for a chat model or a document for a completion model."""

from collections.abc import Sequence
from dataclasses import dataclass

from whyso.graphs.stories.programs import STYLES, Program
from whyso.graphs.stories.story import WORDING, Event, Story, example_of
from whyso.llm.chat import Message
from whyso.problem.methods import Form

# A chat model may open with a remark, a fence or the whole prompt, so it is stopped only by what follows an answer.
_CHAT_STOP = ("\n\nNote:", "\nif __name__")


class Passage:
    """A story as labelled lines of prose: the counterpart of a Program."""

    def __init__(self, story: Story, *, described: bool) -> None:
        self._story, self._described = story, described
        self.names = {event: event.name for event in (*story.given, story.wanted)}

    @property
    def prompt(self) -> str:
        story = self._story
        rules = [story.instruction, *(self._closeness())]
        paragraphs = [
            " ".join(rule[0].upper() + rule[1:] for rule in rules),
            self._causes() if self._described else "",
            "\n".join(
                [*(f"{event.label}: {' '.join(event.lines)}" for event in story.given), f"{story.wanted.label}:"]
            ),
        ]
        return "\n\n".join(filter(None, paragraphs))

    @property
    def stop(self) -> tuple[str, ...]:
        """Not a line break, which many models write before their answer."""
        return tuple(f"\n{event.label}:" for event in self._story.given)

    def continuation(self, lines: Sequence[str]) -> str:
        return " " + " ".join(lines)

    def _closeness(self) -> list[str]:
        kept = [branch.close_to for branch in self._story.branches if branch.close_to]
        return [WORDING["close_to"].format(event=f"the {event.label.lower()}") + "." for event in kept]

    def _causes(self) -> str:
        story = self._story
        said = [
            WORDING["causes"].format(cause=branch.condition.label.lower(), effect=branch.outcome.label.lower())
            for branch in story.branches
        ]
        conditions = [branch.condition for branch in story.branches if branch.condition != story.wanted]
        *most, last = (event.label.lower() for event in (*conditions, *(branch.outcome for branch in story.branches)))
        effects = " and the ".join(filter(None, [", the ".join(most), last]))
        return " ".join([*said, WORDING["may_affect"].format(cause=story.premise.label.lower(), effects=effects)])


@dataclass(frozen=True)
class Prompt:
    """What to send. `names` holds each event's function, for reading a reply that repeats them."""

    messages: tuple[Message, ...]
    stop: tuple[str, ...]
    names: dict[Event, str]

    @property
    def text(self) -> str:
        return "\n\n".join(message.content for message in self.messages)

    @property
    def is_document(self) -> bool:
        return self.messages[0].role == "document"


def rendered(story: Story, form: Form) -> Program | Passage:
    return Program(story, STYLES[form]) if form in STYLES else Passage(story, described=form == "text")


def prompt_for(story: Story, form: Form, *, shots: int, completion: bool) -> Prompt:
    """With `shots`, the worked example comes first, in the same form."""
    own = rendered(story, form)
    example, answer = example_of(story.task)
    shown = rendered(example, form)
    if completion:
        before = f"{shown.prompt}{shown.continuation(answer)}\n\n" if shots else ""
        return Prompt((Message("document", before + own.prompt),), own.stop, own.names)
    turns = [Message("user", shown.prompt), Message("assistant", shown.continuation(answer).strip())] if shots else []
    return Prompt((Message("system", WORDING["chat"]), *turns, Message("user", own.prompt)), _CHAT_STOP, own.names)
