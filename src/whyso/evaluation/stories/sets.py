"""ART and TimeTravel, from the files that they were published in."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from whyso.decoding import parse_json, read_file
from whyso.evaluation.benchmark import FILE_BYTES
from whyso.evaluation.rows import Row, read_rows
from whyso.evaluation.stories.settings import Name, StorySettings
from whyso.problem.errors import InvalidInput
from whyso.problem.stories import REQUESTS, Task

TASKS: dict[Name, Task] = {"art": "explain", "timetravel": "rewrite"}
_FILES: dict[Name, tuple[str, ...]] = {
    "art": ("art-inputs.json", "test-w-comet-preds.jsonl", "test.jsonl"),
    "timetravel": ("timetravel.jsonl", "test_data.json"),
}
_ART_REFERENCES = "art-references.json"
# The column that holds each part of a request.
_COLUMNS: dict[Name, dict[str, str]] = {
    "art": {"premise": "obs1", "ending": "obs2"},
    "timetravel": {
        "premise": "premise", "initial": "initial", "ending": "original_ending", "counterfactual": "counterfactual",
    },
}  # fmt: skip
# What opens an object whose first member is an object. A line of JSON Lines opens with a string or a list.
_KEYED_BY_ID = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*\{')


@dataclass(frozen=True, slots=True)
class Item:
    """One story. Only `parts` is ever shown to a model."""

    id: str
    parts: dict[str, str]
    references: tuple[str, ...]


@dataclass(frozen=True)
class StorySet:
    """Stories, in the order of their file."""

    name: Name
    source: str
    items: Sequence[Item]

    def chosen(self, settings: StorySettings) -> "StorySet":
        """The seeded sample, in the file's order, and of it the first `limit`."""
        items = self.items
        if settings.sample:
            if settings.sample > len(items):
                raise InvalidInput(f"--sample is {settings.sample:,}, and {self.source} has {len(items):,} stories.")
            places = random.Random(settings.seed).sample(range(len(items)), settings.sample)
            items = [items[place] for place in sorted(places)]
        return replace(self, items=items[: settings.limit])


def read_stories(name: Name, path: Path, references: Path | None = None) -> StorySet:
    """`path` is a file or a folder. `references` is ART's separate file, by default the one beside the stories."""
    file = _file_in(path, name) if path.is_dir() else path
    items = list(_art(file, references) if name == "art" else _timetravel(file))
    if not items:
        raise InvalidInput(f"{file} holds no stories.")
    return StorySet(name, str(file), list(_with_distinct_ids(items)))


def _file_in(folder: Path, name: Name) -> Path:
    for file in _FILES[name]:
        if (folder / file).is_file():
            return folder / file
    raise InvalidInput(f"{folder} holds none of {', '.join(_FILES[name])}. Name the file of stories itself.")


def _timetravel(file: Path) -> Iterator[Item]:
    for number, row in enumerate(read_rows(file, "counterfactual", _COLUMNS["timetravel"].values()), 1):
        # The test set has several endings to a story, and the training set one.
        endings = row.cells.get("edited_endings") or [row.cells.get("edited_ending")]
        yield _item("timetravel", row, _id(row, number), endings, '"edited_endings" or "edited_ending"')


def _art(file: Path, references: Path | None) -> Iterator[Item]:
    if file.name == _ART_REFERENCES:
        raise InvalidInput(f"{file} holds only the references. Name its folder, or the file of stories.")
    text = read_file(file, FILE_BYTES)
    if not _KEYED_BY_ID.match(text):
        if references:
            raise InvalidInput(f"--references goes with stories keyed by id, and {file} has a story a line.")
        yield from _art_pairs(file)
        return
    if references is None and file.with_name(_ART_REFERENCES).is_file():
        references = file.with_name(_ART_REFERENCES)
    written = parse_json(read_file(references, FILE_BYTES), str(references)) if references else {}
    if not isinstance(written, dict):
        raise InvalidInput(f"{references} must be a JSON object that gives each story's id a list of hypotheses.")
    where = f'its id in {references or "a --references file"}, or under "gold_labels"'
    for story_id, cells in parse_json(text, str(file)).items():
        row = Row(f"{file}, story {story_id}", cells if isinstance(cells, dict) else {})
        yield _item("art", row, story_id, written.get(story_id) or row.cells.get("gold_labels"), where)


def _art_pairs(file: Path) -> Iterator[Item]:
    """ART's first form: a line for each pair of hypotheses, with a label for the plausible one."""
    rows = read_rows(file, "obs1", ("obs2", "hyp1", "hyp2", "label", "story_id"))
    labels = [row.cells.get("label") for row in rows]
    if not any(labels) and (apart := file.with_name(f"{file.stem}-labels.lst")).is_file():
        labels = list(read_file(apart, FILE_BYTES).split())
        if len(labels) != len(rows):
            raise InvalidInput(f"{apart} has {len(labels):,} labels, and {file} has {len(rows):,} lines.")
    stories: dict[tuple[str, ...], Item] = {}
    for number, (row, label) in enumerate(zip(rows, labels, strict=True), 1):
        if (right := str(label).strip()) not in ("1", "2"):
            raise InvalidInput(f'{row.place}: "label" must be 1 or 2, here or in {file.stem}-labels.lst.')
        item = _item("art", row, _id(row, number), [row.cells.get(f"hyp{right}")], f'"hyp{right}"')
        first = stories.setdefault(key := tuple(item.parts.values()), item)
        stories[key] = replace(first, references=tuple(dict.fromkeys(first.references + item.references)))
    yield from stories.values()


def _id(row: Row, number: int) -> str:
    return str(row.cells.get("story_id") or row.cells.get("id") or number).strip()


def _item(name: Name, row: Row, story_id: str, references: Any, where: str) -> Item:
    parts = {part: row.text(column) for part, column in _COLUMNS[name].items()}
    try:
        REQUESTS[TASKS[name]].of(parts)
    except InvalidInput as error:
        raise type(error)(f"{row.place}: {error}") from None
    listed = references if isinstance(references, list) else [references]
    if not (texts := tuple(filter(None, map(joined, listed)))):
        raise InvalidInput(f"{row.place}: there is no reference to score against under {where}.")
    return Item(story_id, parts, texts)


def joined(text: object) -> str | None:
    """A text, which may come as a list of its sentences. None for anything else."""
    pieces: list[Any] = text if isinstance(text, list) else [text]
    return "\n".join(pieces).strip() if all(isinstance(piece, str) for piece in pieces) else None


def _with_distinct_ids(items: list[Item]) -> Iterator[Item]:
    """TimeTravel's training set gives one story several counterfactuals under the same id."""
    seen: Counter[str] = Counter()
    for item in items:
        seen[item.id] += 1
        yield item if seen[item.id] == 1 else replace(item, id=f"{item.id}#{seen[item.id]}")
