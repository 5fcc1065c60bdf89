"""Examples as the model sees them. Only the output is learned."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from whyso.finetuning.examples import Example

IGNORED = -100


class Tokens(NamedTuple):
    prompt: list[int]
    output: list[int]
    truncated: bool


def encode(example: Example, tokenizer: Any, max_length: int) -> Tokens:
    """The prompt is a user's turn, as it will be when the model is served. A cut output is not taught to end there."""
    turn = [{"role": "user", "content": example.prompt}]
    prompt = tokenizer.apply_chat_template(turn, add_generation_prompt=True, return_dict=True)["input_ids"]
    # Code that mentions <s> or </s> means the characters.
    output = tokenizer(example.output, add_special_tokens=False, split_special_tokens=True)["input_ids"]
    output = [*output, tokenizer.eos_token_id]
    room = max(max_length - len(prompt), 0)
    return Tokens(prompt, output[:room], len(output) > room)


def padded(batch: Sequence[Tokens]) -> dict[str, list[list[int]]]:
    """Padding is masked and has no label, so any token will do, and a tokenizer needs none of its own."""
    width = max(len(prompt) + len(output) for prompt, output, _ in batch)
    rows = [(prompt, output, width - len(prompt) - len(output)) for prompt, output, _ in batch]
    return {
        "input_ids": [prompt + output + [0] * gap for prompt, output, gap in rows],
        "attention_mask": [[1] * (width - gap) + [0] * gap for _, _, gap in rows],
        "labels": [[IGNORED] * len(prompt) + output + [IGNORED] * gap for prompt, output, gap in rows],
    }
