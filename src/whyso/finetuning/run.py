"""A fine-tuning from start to end, or from wherever its folder has got to."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from whyso.finetuning.conditionals import has_conditional
from whyso.finetuning.examples import Example, digest, read_examples
from whyso.finetuning.folder import Folder
from whyso.finetuning.record import Record
from whyso.finetuning.selection import select
from whyso.finetuning.settings import Draw, Machine, Recipe
from whyso.problem.errors import NotSetUp

_EXTRA = ("torch", "transformers", "accelerate", "peft")


def finetune(
    file: Path, folder: Folder, draw: Draw, recipe: Recipe | None, machine: Machine, say: Callable[[str], None]
) -> Record:
    """With no recipe, it only selects."""
    examples = read_examples(file)
    if recipe and Path(recipe.model).is_dir():
        recipe = replace(recipe, model=str(Path(recipe.model).resolve()))
    with folder.held():
        record = folder.record_for(digest(examples), draw, recipe)
        if record.training:
            say(f"{folder.path} is already trained.")
        elif recipe:
            _train(examples, folder, record, recipe, machine, say)
        else:
            _drawn(examples, folder, record, say)
        if record.training:
            folder.drop_checkpoints()
        return record


def _drawn(examples: list[Example], folder: Folder, record: Record, say: Callable[[str], None]) -> list[Example]:
    if record.selection:
        return folder.read_examples(record.selection)
    folder.write_record(record)
    codes = dict.fromkeys(example.output for example in examples if example.output)
    if record.draw.judge:
        from whyso.finetuning.judging import judge

        verdicts = judge(codes, record.draw.judge, folder.verdicts, say)
    else:
        verdicts = {code: has_conditional(code) for code in codes}
    drawn, record.selection = select(examples, verdicts, record.draw)
    folder.write_examples(drawn)
    folder.write_record(record)
    return drawn


def _train(
    examples: list[Example],
    folder: Folder,
    record: Record,
    recipe: Recipe,
    machine: Machine,
    say: Callable[[str], None],
) -> None:
    if not all(map(find_spec, _EXTRA)):
        raise NotSetUp(
            "Training needs torch, transformers and peft. In whyso's clone, run: pip install '.[finetune]'\n"
            "--select-only works without them."
        )
    from whyso.finetuning.pretrained import Pretrained
    from whyso.finetuning.training import train

    # First, so that a mistyped name costs no calls to a judge.
    base = Pretrained(recipe, machine)
    drawn = _drawn(examples, folder, record, say)

    def bind_recipe() -> None:
        record.recipe = recipe
        folder.write_record(record)

    record.training = train(base, drawn, record.draw.seed, folder, bind_recipe, say)
    folder.write_record(record)
