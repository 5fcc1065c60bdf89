"""Sentence embeddings from a small pretrained encoder, fetched on first use."""

import os
import sys
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyso.problem.errors import NotSetUp

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_FOLDER_SETTING = "WHYSO_READER_DIR"
_MOST_TOKENS = 64
_loading = threading.Lock()


class _Encoder:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Its published builds report to Microsoft otherwise.
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        # Phrases are a few tokens long, so more threads would only spin.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            tokenizer: Any = Tokenizer.from_file(str(vocabulary))
            # transformers, which some extras need, holds tokenizers below 1.0, where there is nothing to compile.
            self.tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base class for its errors.
            raise NotSetUp(
                f"The reader's encoder in {vocabulary.parent} cannot be loaded: {error}. Delete it and fetch it again."
            ) from None

    def __call__(self, text: str) -> NDArray[np.float32]:
        padded = self.tokenizer.encode(text)
        ids = np.array([padded.ids[: min(sum(padded.attention_mask), _MOST_TOKENS)]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))


# One text at a time: the weights are quantised by batch, so a batch would let phrases change each other's vectors.
@lru_cache(maxsize=4096)
def embed(text: str) -> NDArray[np.float32]:
    return encoder()(text)


def cosine(first: str, second: str) -> float:
    return float(embed(first) @ embed(second))


def is_word(word: str) -> bool:
    """Whether the encoder knows the word whole."""
    return encoder().tokenizer.token_to_id(word) is not None


def encoder() -> _Encoder:
    with _loading:
        return _load()


@cache
def _load() -> _Encoder:
    if folder := os.environ.get(_FOLDER_SETTING):
        paths = [Path(folder, name) for name in _FILES]
        if not all(path.is_file() for path in paths):
            raise NotSetUp(f"{_FOLDER_SETTING} is {folder}, which must hold {' and '.join(_FILES)} of {_REPOSITORY}.")
        return _Encoder(*paths)
    return _Encoder(*map(_fetch, _FILES))


def _fetch(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(_REPOSITORY, name, revision=_REVISION)
    if isinstance(cached, str):
        return Path(cached)
    print(f"Downloading {name} of {_REPOSITORY} for the reader. This happens once.", file=sys.stderr, flush=True)
    try:
        return Path(hf_hub_download(_REPOSITORY, name, revision=_REVISION))
    except Exception as error:  # The hub's client lets through errors of its own, of its HTTP library and of the disk.
        raise NotSetUp(
            f"The reader needs a 23 MB encoder, and it could not be downloaded ({type(error).__name__}). Connect to "
            f"the internet once, or copy {' and '.join(_FILES)} from https://huggingface.co/{_REPOSITORY} into a "
            f"folder and set {_FOLDER_SETTING} to it. `whyso solve` works without it."
        ) from None
