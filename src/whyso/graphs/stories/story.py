"""A story's events and what causes what. Every prompt is rendered from this."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from whyso.graphs.stories.sentences import one_line, sentences
from whyso.problem.stories import Task

WORDING = tomllib.loads((files(__package__) / "wording.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Event:
    """`name` is its function in a program, and `label` its heading in a text."""

    name: str
    label: str
    lines: tuple[str, ...] = ()
    marks_its_end: bool = False


@dataclass(frozen=True)
class Branch:
    """If the condition, then the outcome, which may have to stay close to another event."""

    condition: Event
    outcome: Event
    close_to: Event | None = None


@dataclass(frozen=True)
class Story:
    """The premise, and then one of the branches. The model writes `wanted`, in `length` sentences."""

    task: Task
    premise: Event
    branches: tuple[Branch, ...]
    wanted: Event
    length: int

    @property
    def given(self) -> list[Event]:
        """The events that are known, in the order that they happen."""
        later = (event for branch in self.branches for event in (branch.condition, branch.outcome))
        return [self.premise, *(event for event in later if event != self.wanted)]

    @property
    def instruction(self) -> str:
        count = "one sentence" if self.length == 1 else f"{self.length} sentences"
        return str(WORDING[self.task]["instruction"]).format(sentences=count)


def story_of(task: Task, parts: Mapping[str, str]) -> Story:
    """`parts` are those of the task's request."""
    premise = Event("premise", "Premise", (one_line(parts["premise"]),))
    if task == "explain":
        hypothesis, ending = Event("hypothesis", "Hypothesis"), Event("ending", "Ending", (one_line(parts["ending"]),))
        return Story(task, premise, (Branch(hypothesis, ending),), hypothesis, 1)
    initial = Event("hypothesis_1", "Initial event", (one_line(parts["initial"]),))
    counterfactual = Event("hypothesis_2", "Counterfactual event", (one_line(parts["counterfactual"]),))
    old = Event("ending_1", "Original ending", sentences(parts["ending"]), marks_its_end=True)
    new = Event("ending_2", "New ending", marks_its_end=True)
    return Story(task, premise, (Branch(initial, old), Branch(counterfactual, new, close_to=old)), new, len(old.lines))


def example_of(task: Task) -> tuple[Story, tuple[str, ...]]:
    """The worked example of a one-shot prompt, and the lines of its answer."""
    example = WORDING[task]["example"]
    return story_of(task, example), sentences(example["answer"])
