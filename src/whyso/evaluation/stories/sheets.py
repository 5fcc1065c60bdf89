"""Two runs as a blind, shuffled sheet for people to rate, and the key that says which output was whose."""

import csv
import io
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from whyso.evaluation.stories.folder import StoryResult, digest, read_plan, read_results
from whyso.evaluation.stories.settings import Name
from whyso.graphs.stories.sentences import one_line
from whyso.problem.errors import InvalidInput, WhysoError

# What the raters are asked, as the sheet's last columns.
ASPECTS: dict[Name, tuple[str, ...]] = {
    "art": ("coherence_with_premise", "coherence_with_ending", "overall_coherence"),
    "timetravel": ("coherence", "preservation"),
}
ITEM = "item"
USUAL_SAMPLE = 100
_NO_OUTPUT = "(no output)"


class Pair(BaseModel):
    """One row of the sheet. `swapped` means that output 1 is the second system's."""

    story_id: str
    swapped: bool


class Key(BaseModel):
    """The file beside the sheet, which the raters must not see."""

    format_version: Literal[1] = 1
    benchmark: Name
    first: str
    second: str
    items: dict[str, Pair]


def key_beside(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}.key.json")


def export(first: str, second: str, sheet: Path, sample: int | None, seed: int) -> Key:
    """Write the sheet and its key. A run is a folder, or FOLDER:SYSTEM where the folder holds several."""
    (benchmark, ours), (other_benchmark, theirs) = _run(first), _run(second)
    if benchmark != other_benchmark:
        raise InvalidInput(f"{first} is a run on {benchmark}, and {second} on {other_benchmark}.")
    if ours == theirs:
        raise InvalidInput(f"{first} and {second} are the same run.")
    shared = sorted(name for name, result in ours.items() if name in theirs and theirs[name].story == result.story)
    if len(shared) < (sample or 1):
        raise InvalidInput(f"The two runs have {len(shared):,} stories in common, which is too few for this sheet.")
    generator = random.Random(seed)
    chosen = generator.sample(shared, sample or min(USUAL_SAMPLE, len(shared)))
    # Half of each, so that a rater's liking for one side favours neither system.
    swaps = generator.sample([True, False] * ((len(chosen) + 1) // 2), len(chosen))
    key, rows = Key(benchmark=benchmark, first=first, second=second, items={}), []
    for story_id, swapped in zip(chosen, swaps, strict=True):
        pair = (theirs, ours) if swapped else (ours, theirs)
        cells = [*ours[story_id].story.values(), *(run[story_id].result.text or _NO_OUTPUT for run in pair)]
        # It depends on the sides, so that the key of another sheet cannot be used by mistake.
        item = f"s{digest([first, second, story_id, swapped, cells])[:12]}"
        key.items[item] = Pair(story_id=story_id, swapped=swapped)
        rows.append([item, *map(_as_text, cells), *[""] * len(ASPECTS[benchmark])])
    _write(sheet, [[ITEM, *ours[chosen[0]].story, "output_1", "output_2", *ASPECTS[benchmark]], *rows], key)
    return key


def _run(named: str) -> tuple[Name, dict[str, StoryResult]]:
    folder, _, system = (named, "", "") if Path(named).is_dir() or ":" not in named else named.rpartition(":")
    plan = read_plan(Path(folder))
    systems = [*plan.prompts, *plan.predictions]
    if not system and len(systems) == 1:
        system = systems[0]
    if system not in systems:
        raise InvalidInput(f"{folder} holds {', '.join(systems)}. Name one of them, as in {folder}:{systems[0]}")
    results = read_results(Path(folder)).values()
    return plan.benchmark, {result.id: result for result in results if result.system == system}


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    line = one_line(cell)
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line


def _write(sheet: Path, rows: Sequence[Sequence[str]], key: Key) -> None:
    if sheet.suffix.lower() != ".csv":
        raise InvalidInput(f"The sheet is written as CSV, so its name must end in .csv, and {sheet} does not.")
    for path in (sheet, key_beside(sheet)):
        if path.exists():
            raise InvalidInput(f"{path} exists already, and ratings may depend on it. Choose another --out.")
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    try:
        sheet.parent.mkdir(parents=True, exist_ok=True)
        key_beside(sheet).write_text(key.model_dump_json(indent=2) + "\n", encoding="utf-8")
        sheet.write_bytes(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read it as UTF-8.
    except OSError as error:
        raise WhysoError(f"Cannot write {sheet}: {error.strerror}. Choose another --out.") from None
