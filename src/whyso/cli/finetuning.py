"""`whyso finetune`. It imports what it needs when it runs."""

import math
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whyso.cli.printable import printable
from whyso.finetuning.settings import Corpus, Device, Draw, Machine, Precision, Recipe
from whyso.problem.errors import InvalidInput

if TYPE_CHECKING:
    from whyso.finetuning.record import Selection, Training

_LORA_RANK = 16


def _number(meaning: str, least: int = 1, most: int = 1_000_000) -> object:
    return typer.Option(min=least, max=most, metavar="N", help=meaning)


def finetune(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Examples in CodeAlpaca's format.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the model. The same command resumes it.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model to train: a Hugging Face name, or a folder.")
    ] = None,
    select_only: Annotated[bool, typer.Option("--select-only", help="Write DIR/examples.json and stop.")] = False,
    corpus: Annotated[Corpus, typer.Option(help="The conditionals, a control of equal size, or all.")] = Draw.corpus,
    fraction: Annotated[float, typer.Option(metavar="X", help="The share of that corpus to use.")] = Draw.fraction,
    seed: Annotated[int, _number("For the draw and the training.", 0, 2**32 - 1)] = Draw.seed,
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Select by asking this model at OPENAI_BASE_URL. Default: read the code."),
    ] = None,
    epochs: Annotated[int, _number("Passes over the examples.")] = Recipe.epochs,
    batch_size: Annotated[int, _number("Examples in a step.")] = Recipe.batch_size,
    learning_rate: Annotated[float, typer.Option(metavar="X", help="AdamW's peak rate.")] = Recipe.learning_rate,
    warmup: Annotated[float, typer.Option(metavar="X", help="The share of steps that warm up.")] = Recipe.warmup,
    max_length: Annotated[int, _number("Tokens in an example.")] = Recipe.max_length,
    max_steps: Annotated[int | None, _number("Train for at most N steps.")] = None,
    lora: Annotated[bool, typer.Option("--lora", help="Train low-rank adapters, and merge them in.")] = False,
    lora_rank: Annotated[int | None, _number(f"Implies --lora. Default: {_LORA_RANK}.", most=1024)] = None,
    device: Annotated[Device, typer.Option(help="auto takes a GPU if there is one.")] = Machine.device,
    precision: Annotated[Precision, typer.Option(help="auto is 16 bits on a GPU.")] = Machine.precision,
    micro_batch_size: Annotated[int, _number("Most examples in memory at once.")] = Machine.micro_batch_size,
    checkpoint_seconds: Annotated[int, _number("Time between checkpoints.", 0)] = Machine.checkpoint_seconds,
    as_json: Annotated[bool, typer.Option("--json", help="Print finetune.json in place of the summary.")] = False,
) -> None:
    """Train a language model on code that has conditionals."""
    from whyso.finetuning import run
    from whyso.finetuning.folder import Folder
    from whyso.llm.choice import chosen_model

    if not 0 < fraction <= 1:
        raise InvalidInput("--fraction must be above 0 and at most 1. For 20%, write 0.2.")
    if not 0 <= warmup < 1:
        raise InvalidInput("--warmup must be at least 0 and below 1. For 3%, write 0.03.")
    if not 0 < learning_rate < math.inf:
        raise InvalidInput("--learning-rate must be a number above 0.")
    recipe = None
    if not select_only:
        if not model or not model.strip():
            raise InvalidInput("Name the model to train with --model, or add --select-only.")
        rank = lora_rank or (_LORA_RANK if lora else None)
        recipe = Recipe(model, epochs, batch_size, learning_rate, warmup, max_length, max_steps, rank)
    draw = Draw(corpus, fraction, seed, None if judge is None else str(chosen_model(judge)))
    folder = Folder(out)
    machine = Machine(device, precision, micro_batch_size, checkpoint_seconds)

    record = run.finetune(file, folder, draw, recipe, machine, lambda note: typer.echo(printable(note), err=True))
    if as_json:
        typer.echo(record.model_dump_json(indent=2, ensure_ascii=True))
        return
    lines = _selection_lines(record.selection, folder.examples) if record.selection else []
    lines += _training_lines(record.training, out) if record.training else []
    typer.echo(printable("\n".join(lines)))


def _selection_lines(selection: "Selection", file: Path) -> list[str]:
    found = f"{selection.conditional:,} with a conditional, {selection.unconditional:,} without"
    found += f", {selection.unjudged:,} with no clear verdict" if selection.unjudged else ""
    found += f", {selection.empty:,} with no output" if selection.empty else ""
    return [
        f"Read     {selection.read:,}: {found}",
        f"Drawn    {selection.drawn:,}: {selection.drawn_conditional:,} with a conditional, in {file}",
    ]


def _training_lines(training: "Training", out: Path) -> list[str]:
    lines = [f"Steps    {training.steps:,}, on {training.device} in {training.precision}"]
    if training.truncated or training.too_long:
        lines.append(f"Too long {training.truncated:,} cut short, and {training.too_long:,} left out")
    return [
        *lines,
        f"Loss     {training.loss_before:.4f} before, {training.loss_after:.4f} after",
        f"Serve it with: transformers serve {shlex.quote(str(out.resolve()))}",
    ]
