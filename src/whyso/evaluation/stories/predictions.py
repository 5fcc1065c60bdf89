"""Outputs that some other program wrote."""

import re
from pathlib import Path

from whyso.decoding import parse_json, read_file
from whyso.evaluation.benchmark import FILE_BYTES
from whyso.evaluation.rows import read_rows
from whyso.evaluation.stories.sets import StorySet, joined
from whyso.graphs.stories.replies import without_marks
from whyso.problem.errors import InvalidInput


def read_predictions(path: Path, whole: StorySet, chosen: StorySet) -> dict[str, str]:
    """The output for each chosen story, less its comment marks. A file with no ids follows the whole set's order."""
    outputs = _outputs(path)
    if isinstance(outputs, list):
        if len(outputs) != len(whole.items):
            raise InvalidInput(
                f"{path} has {len(outputs):,} outputs and no ids, and {whole.source} has {len(whole.items):,} stories."
            )
        outputs = {item.id: output for item, output in zip(whole.items, outputs, strict=True)}
    if missing := [item.id for item in chosen.items if item.id not in outputs]:
        raise InvalidInput(
            f"{path} has no output for {len(missing):,} of the {len(chosen.items):,} stories, such as {missing[0]}."
        )
    texts = {}
    for item in chosen.items:
        if (text := joined("" if outputs[item.id] is None else outputs[item.id])) is None:
            raise InvalidInput(f"{path}: the output for {item.id} is not text.")
        texts[item.id] = without_marks(text)
    return texts


def _outputs(path: Path) -> dict[str, object] | list[object]:
    if path.suffix.lower() == ".txt":
        return list(re.split(r"\r\n?|\n", re.sub(r"(\r\n?|\n)\Z", "", read_file(path, FILE_BYTES))))
    if path.suffix.lower() == ".json":
        document = parse_json(read_file(path, FILE_BYTES), str(path))
        if not isinstance(document, dict | list):
            raise InvalidInput(f"{path} must be a JSON object that gives each story's id its output, or a list.")
        if isinstance(document, dict) or not any(isinstance(item, dict) for item in document):
            return document
    outputs: dict[str, object] = {}
    for row in read_rows(path, "text", ("id", "story_id")):
        if not (story_id := str(row.cells.get("id", row.cells.get("story_id", ""))).strip()):
            raise InvalidInput(f'{row.place}: there is no "id".')
        if story_id in outputs:
            raise InvalidInput(f"{row.place}: {story_id} has an output already. Keep one.")
        outputs[story_id] = row.cells.get("text")
    return outputs
