"""Replies kept on disk, a file each, so that a rerun is free and gives the same answers."""

import hashlib
import json
import logging
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError


class CachedReply(BaseModel):
    """One file. A file of another version, or a damaged one, counts as missing."""

    format_version: Literal[1]
    text: str
    cut_off: bool


class ReplyCache:
    """The replies under WHYSO_HOME. A key is anything that JSON can hold, and only its hash is stored."""

    def __init__(self, home: Path) -> None:
        self._folder = Path(os.path.expanduser(home), "replies")

    def get(self, key: object) -> CachedReply | None:
        try:
            return CachedReply.model_validate_json(self._path(key).read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, key: object, text: str, cut_off: bool) -> None:
        path = self._path(key)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as draft:
                draft.write(CachedReply(format_version=1, text=text, cut_off=cut_off).model_dump_json().encode())
            os.replace(draft.name, path)
        except OSError as error:  # The reply is paid for, so the question goes on.
            _warn_once(f"Replies are not being cached: cannot write to {self._folder}: {error.strerror}.")

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(json.dumps(key, sort_keys=True).encode()).hexdigest()
        return self._folder / digest[:2] / f"{digest[2:]}.json"


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("whyso").warning(message)
