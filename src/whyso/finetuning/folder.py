"""The folder of one fine-tuning. Whenever the process is killed, what is there is either whole or ignored."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from whyso.finetuning.examples import Example, as_json, digest, read_examples
from whyso.finetuning.record import Record, Selection
from whyso.finetuning.settings import Draw, Recipe
from whyso.problem.errors import InvalidInput, WhysoError

_RECORD = "finetune.json"
_WHOLE = "step-"
_ANOTHER = "Choose another --out."


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.examples = path / "examples.json"
        self.verdicts = path / "verdicts.jsonl"
        self.checkpoints = path / "checkpoints"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other runs out."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if not (self.path / _RECORD).exists() and any(entry.name[0] != "." for entry in self.path.iterdir()):
                raise InvalidInput(f"{self.path} holds files that are not a fine-tuning's. {_ANOTHER}")
            with FileLock(self.path / ".lock", blocking=False):
                yield
        except Timeout:
            raise InvalidInput(f"Another fine-tuning is running in {self.path}.") from None
        except OSError as error:
            raise WhysoError(f"Cannot write to {self.path}: {error.strerror or error}.") from None

    def record_for(self, data_sha256: str, draw: Draw, recipe: Recipe | None) -> Record:
        """The record so far. A draw binds the folder once it is made, and a recipe once it has taken a step."""
        record = self._read()
        if not record or not record.selection:
            return Record(data_sha256=data_sha256, draw=draw)
        if record.data_sha256 != data_sha256:
            raise InvalidInput(f"{self.path} was started on other data. {_ANOTHER}")
        before, now = asdict(record.draw), asdict(draw)
        if record.recipe and recipe:
            before, now = before | asdict(record.recipe), now | asdict(recipe)
        if changed := [name for name in before if before[name] != now[name]]:
            started, asked = (", ".join(_option(name, side[name]) for name in changed) for side in (before, now))
            raise InvalidInput(f"{self.path} was started with {started}, and this run has {asked}. {_ANOTHER}")
        return record

    def write_record(self, record: Record) -> None:
        self._write(self.path / _RECORD, record.model_dump_json(indent=2) + "\n")

    def write_examples(self, examples: Sequence[Example]) -> None:
        self._write(self.examples, as_json(examples))

    def read_examples(self, selection: Selection) -> list[Example]:
        examples = read_examples(self.examples)
        if digest(examples) != selection.sha256:
            raise InvalidInput(
                f"{self.examples} has changed since it was drawn. "
                "To train on it as it is now, give it as FILE with --corpus all and another --out."
            )
        return examples

    def keep_checkpoint(self, written: Path, step: int) -> None:
        """The Trainer writes a checkpoint in place, file by file. Its new name says that it is whole."""
        written.rename(self.checkpoints / f"{_WHOLE}{step}")
        self.last_checkpoint()

    def last_checkpoint(self) -> Path | None:
        """The latest whole one. The others are deleted."""
        whole = self.checkpoints.glob(f"{_WHOLE}*")
        last = max(whole, key=lambda path: int(path.name.removeprefix(_WHOLE)), default=None)
        for other in {*self.checkpoints.glob("*-*")} - {last}:
            shutil.rmtree(other)
        return last

    @contextmanager
    def model_draft(self) -> Iterator[Path]:
        """Where to save the model. It then moves into the folder, with config.json last: nothing loads without it."""
        draft = self.path / ".model.part"
        for stale in draft, self.path / "adapter":
            shutil.rmtree(stale, ignore_errors=True)
        yield draft
        for file in sorted(draft.iterdir(), key=lambda file: file.name == "config.json"):
            file.replace(self.path / file.name)
        draft.rmdir()

    def drop_checkpoints(self) -> None:
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def _read(self) -> Record | None:
        try:
            return Record.model_validate_json((self.path / _RECORD).read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise InvalidInput(f"{self.path / _RECORD} is damaged, or from a later whyso. {_ANOTHER}") from None

    def _write(self, path: Path, text: str) -> None:
        draft = path.with_name(f".{path.name}.part")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)


def _option(name: str, value: object) -> str:
    option = "--" + name.replace("_", "-")
    return f"no {option.removesuffix('-rank')}" if value is None else f"{option} {value}"
