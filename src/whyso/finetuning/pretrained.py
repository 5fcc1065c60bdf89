"""The model that training starts from: its tokenizer, where it runs, and how it is loaded and saved."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from whyso.finetuning.settings import Machine, Recipe
from whyso.problem.errors import InvalidInput, NotSetUp

# A chat server refuses a model that has no template. This one passes the text on as it is.
_PLAIN_TEMPLATE = "{% for message in messages %}{{ message['content'] + '\\n' }}{% endfor %}"
_FIRST_GPUS_WITH_BFLOAT16 = (8, 0)
_LORA_ALPHA_PER_RANK = 2


class Pretrained:
    """Making one checks the model's name and the device, and loads no weights."""

    def __init__(self, recipe: Recipe, machine: Machine) -> None:
        self.recipe, self.machine = recipe, machine
        transformers.logging.set_verbosity_error()
        if not sys.stderr.isatty():
            transformers.logging.disable_progress_bar()
        self.device = _device(machine)
        self.precision = machine.precision if machine.precision != "auto" else _best_precision(self.device)
        if (self.device, self.precision) == ("cpu", "float16"):
            raise InvalidInput("--precision float16 needs a GPU.")
        with self._loading():
            config = transformers.AutoConfig.from_pretrained(recipe.model, trust_remote_code=False)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(recipe.model, trust_remote_code=False)
        if not _continues_text(config) or self.tokenizer.eos_token_id is None:
            raise InvalidInput(f"{recipe.model} is not a causal language model, which is the kind that can be trained.")
        positions = getattr(config.get_text_config(), "max_position_embeddings", None)
        if positions and recipe.max_length > positions:
            raise InvalidInput(f"{recipe.model} takes at most {positions:,} tokens. Lower --max-length.")
        if not self.tokenizer.chat_template:
            opens_with_bos = self.tokenizer("a")["input_ids"][0] == self.tokenizer.bos_token_id
            self.tokenizer.chat_template = ("{{ bos_token }}" if opens_with_bos else "") + _PLAIN_TEMPLATE

    def load(self) -> Any:
        """The model on its device, with adapters if LoRA was asked for."""
        rank = self.recipe.lora_rank
        # Weights that learn stay in 32 bits: at 16, most updates of this size would round to nothing.
        dtype = "auto" if rank and self.precision != "float32" else torch.float32
        with self._loading():
            model = transformers.AutoModelForCausalLM.from_pretrained(
                self.recipe.model, dtype=dtype, device_map=self.device, trust_remote_code=False
            )
        if not rank:
            return model
        from peft import LoraConfig, get_peft_model

        adapters = LoraConfig(
            task_type="CAUSAL_LM", r=rank, lora_alpha=_LORA_ALPHA_PER_RANK * rank, target_modules="all-linear"
        )
        return get_peft_model(model, adapters)

    def save(self, model: Any, folder: Path) -> None:
        if self.recipe.lora_rank:
            model.save_pretrained(folder / "adapter", save_embedding_layers=False)
            model = model.to("cpu", torch.float32).merge_and_unload()
        model.config.use_cache = True  # The Trainer turns it off, which would make serving slow.
        model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        # safetensors ignores the umask, so a server that runs as another user could not read the weights.
        for weights in folder.rglob("*.safetensors"):
            shutil.copymode(folder / "config.json", weights)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise NotSetUp(
                f"Cannot load {self.recipe.model}. --model takes a name on the Hugging Face Hub, or a folder.\n{reason}"
            ) from None


def _continues_text(config: Any) -> bool:
    # Encoders such as BERT load as causal models too, and would be trained with the answer in view.
    kind = type(config)
    return kind in transformers.MODEL_FOR_CAUSAL_LM_MAPPING and kind not in transformers.MODEL_FOR_MASKED_LM_MAPPING


def _device(machine: Machine) -> str:
    # With several GPUs in view, the Trainer would multiply the batch by their number.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]
    if machine.device != "cpu" and torch.cuda.is_available():
        return "cuda"
    if machine.device == "cuda":
        raise NotSetUp("torch sees no CUDA GPU. Install a build of it that has CUDA, or leave out --device.")
    return "cpu"


def _best_precision(device: str) -> str:
    if device == "cpu":
        return "float32"
    return "bfloat16" if torch.cuda.get_device_capability() >= _FIRST_GPUS_WITH_BFLOAT16 else "float16"
