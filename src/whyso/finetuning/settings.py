"""What a fine-tuning is told to do. Each field has the name of its option."""

from dataclasses import dataclass
from typing import Literal

Corpus = Literal["conditional", "uniform", "unconditional", "all"]
Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["auto", "float32", "bfloat16", "float16"]


@dataclass(frozen=True)
class Draw:
    """Which examples to train on."""

    corpus: Corpus = "conditional"
    fraction: float = 1.0
    seed: int = 0
    judge: str | None = None


@dataclass(frozen=True)
class Recipe:
    """How to train. The defaults are those of Liu et al., section 7.1."""

    model: str
    epochs: int = 1
    batch_size: int = 128
    learning_rate: float = 2e-5
    warmup: float = 0.03
    max_length: int = 512
    max_steps: int | None = None
    lora_rank: int | None = None


@dataclass(frozen=True)
class Machine:
    """What may change when a run is resumed."""

    device: Device = "auto"
    precision: Precision = "auto"
    micro_batch_size: int = 4
    checkpoint_seconds: int = 300
