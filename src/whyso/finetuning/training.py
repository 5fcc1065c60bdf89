"""Trains with transformers' Trainer, going on from the folder's last checkpoint."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments, set_seed

from whyso.finetuning.examples import Example
from whyso.finetuning.folder import Folder
from whyso.finetuning.pretrained import Pretrained
from whyso.finetuning.record import Training
from whyso.finetuning.schedule import micro_batch_size, rate_factor, steps_for
from whyso.finetuning.tokens import Tokens, encode, padded
from whyso.problem.errors import InvalidInput, WhysoError

_EXAMPLES_MEASURED = 32
# At torch's 65,536, any gradient above 1 overflows float16, and a short run loses its first steps or all of them.
_FIRST_LOSS_SCALE = 1024.0


def train(
    base: Pretrained,
    examples: Sequence[Example],
    seed: int,
    folder: Folder,
    on_first_step: Callable[[], None],
    say: Callable[[str], None],
) -> Training:
    """Leaves the trained model in the folder."""
    recipe = base.recipe
    encoded = (encode(example, base.tokenizer, recipe.max_length) for example in examples)
    rows = [row for row in encoded if row.output]
    if not rows:
        raise InvalidInput(f"Every prompt fills all {recipe.max_length:,} tokens. Raise --max-length.")
    steps = steps_for(recipe, len(rows))
    measured = rows[: min(_EXAMPLES_MEASURED, steps * recipe.batch_size)]
    checkpoint = folder.last_checkpoint()
    if checkpoint and base.precision != "float16":
        # Left by a run in float16. The Trainer would load it into a scaler that this run does not have.
        (checkpoint / "scaler.pt").unlink(missing_ok=True)
    set_seed(seed)
    progress = _Progress(folder, base.machine.checkpoint_seconds, on_first_step, say)
    try:
        trainer = _trainer(base, rows, steps, seed, folder.checkpoints, progress)
        say(f"Training {recipe.model} on {len(rows):,} examples, on {base.device} in {base.precision}")
        loss_before = _loss(base, trainer.model, measured)
        trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))
        loss_after = _finite(_loss(base, trainer.model, measured))
    except torch.OutOfMemoryError:
        raise WhysoError("The GPU ran out of memory. Lower --micro-batch-size, or use --lora.") from None
    logged = [entry for entry in trainer.state.log_history if "loss" in entry]
    overflowed_steps = sum(map(_overflowed, logged))
    if overflowed_steps == steps:
        raise WhysoError(
            "The gradients overflowed at every step, so nothing was learned and no model was saved. "
            "In another --out, try --precision float32."
        )
    with folder.model_draft() as draft:
        base.save(trainer.model, draft)
    return Training(
        examples=len(rows),
        truncated=sum(row.truncated for row in rows),
        too_long=len(examples) - len(rows),
        steps=trainer.state.global_step,
        overflowed_steps=overflowed_steps,
        resumed_from_step=progress.resumed_from_step,
        device=base.device,
        precision=base.precision,
        loss_before=loss_before,
        loss_after=loss_after,
        losses=[entry["loss"] for entry in logged],
    )


def _trainer(base: Pretrained, rows: list[Tokens], steps: int, seed: int, output: Path, progress: "_Progress") -> Any:
    recipe, on_gpu = base.recipe, base.device == "cuda"
    micro = micro_batch_size(recipe.batch_size, base.machine.micro_batch_size)
    arguments = TrainingArguments(
        output_dir=str(output),
        max_steps=steps,
        per_device_train_batch_size=micro,
        gradient_accumulation_steps=recipe.batch_size // micro,
        seed=seed,
        use_cpu=not on_gpu,
        bf16=base.precision == "bfloat16",
        fp16=base.precision == "float16",
        activation_checkpointing=on_gpu,
        dataloader_pin_memory=on_gpu,
        remove_unused_columns=False,
        save_strategy="no",
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )
    model = base.load()
    learning = [weights for weights in model.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learning, lr=recipe.learning_rate, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: rate_factor(step, steps, recipe.warmup))
    trainer = Trainer(
        model,
        arguments,
        data_collator=_tensors,
        train_dataset=rows,
        processing_class=base.tokenizer,
        optimizers=(optimizer, schedule),
        callbacks=[progress],
    )
    trainer.remove_callback(PrinterCallback)
    if scaler := trainer.accelerator.scaler:
        scaler.load_state_dict(scaler.state_dict() | {"scale": _FIRST_LOSS_SCALE})
    return trainer


def _tensors(batch: Sequence[Tokens]) -> dict[str, Any]:
    return {name: torch.tensor(rows) for name, rows in padded(batch).items()}


def _loss(base: Pretrained, model: Any, rows: Sequence[Tokens]) -> float:
    """The mean over the outputs' tokens."""
    model.eval()
    total = 0.0
    mixed = torch.autocast(base.device, getattr(torch, base.precision), enabled=base.precision != "float32")
    with torch.no_grad(), mixed:
        for row in rows:
            inputs = {name: tensor.to(base.device) for name, tensor in _tensors([row]).items()}
            total += float(model(**inputs).loss) * len(row.output)
    return total / sum(len(row.output) for row in rows)


def _overflowed(logged: dict[str, float]) -> bool:
    """In float16 such a step is skipped. With a fused optimizer, the Trainer does not notice."""
    return not math.isfinite(logged["grad_norm"])


def _finite(loss: float) -> float:
    if not math.isfinite(loss):
        raise WhysoError(
            "The loss is no longer a number, so no model was saved. "
            "In another --out, try a lower --learning-rate or another --precision."
        )
    return loss


class _Progress(TrainerCallback):
    """Reports each step, and asks for a checkpoint when one is due."""

    def __init__(
        self, folder: Folder, seconds: int, on_first_step: Callable[[], None], say: Callable[[str], None]
    ) -> None:
        self._folder, self._seconds, self._on_first_step, self._say = folder, seconds, on_first_step, say

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._saved_at = time.monotonic()
        self.resumed_from_step: int = state.global_step
        if state.global_step:
            self._say(f"Resuming after step {state.global_step:,}")

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step == 1:
            self._on_first_step()
        is_due = time.monotonic() - self._saved_at >= self._seconds
        control.should_save = is_due and state.global_step < state.max_steps

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs:
            note = ", but the gradients overflowed and nothing was learned" if _overflowed(logs) else ""
            self._say(f"Step {state.global_step:,} of {state.max_steps:,}: loss {_finite(logs['loss']):.4f}{note}")

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._folder.keep_checkpoint(Path(args.output_dir, f"checkpoint-{state.global_step}"), state.global_step)
        self._saved_at = time.monotonic()
