"""LangGraph's checkpoints for one background run."""

import io
import logging
import pickle
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from importlib.metadata import version
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from pydantic import BaseModel

# A graph's state is no stable format. Another version starts the graph again, and the journal spares it the calls.
WRITTEN_BY = f"whyso {version('whyso')}, langgraph {version('langgraph')}"
_FOREIGN_TYPES = {("fractions", "Fraction"), ("langgraph.types", "Send")}

_log = logging.getLogger(__name__)


class Checkpoints(BaseCheckpointSaver[int]):
    """Keeps the latest of each graph and subgraph. `save` stores one, in the transaction that checks the lease.

    They are pickled because LangGraph's own encoding has no fractions, and gives tuples back as lists.
    """

    def __init__(self, saved: Mapping[str, bytes], save: Callable[[str, bytes], Awaitable[None]]) -> None:
        super().__init__()
        self._save = save
        try:
            self._earlier = {namespace: _DataOnly(io.BytesIO(content)).load() for namespace, content in saved.items()}
        except Exception as error:  # Damaged bytes can raise nearly anything.
            _log.warning("A checkpoint cannot be read (%s), so its run starts again.", type(error).__name__)
            self._earlier = {}

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if (found := self._earlier.get(_namespace(config))) is None:
            return None
        checkpoint, metadata = found
        return CheckpointTuple(_pointing_at(checkpoint, config), checkpoint, metadata, pending_writes=[])

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        await self._save(_namespace(config), pickle.dumps((checkpoint, metadata)))
        return _pointing_at(checkpoint, config)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Nothing is kept of a step that is cut short but its calls, which the journal has."""


class _DataOnly(pickle.Unpickler):
    """Builds whyso's own records and nothing else, so that a row in the database cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _FOREIGN_TYPES:
            return super().find_class(module, name)
        if module.startswith("whyso.") and "." not in name:
            found = super().find_class(module, name)
            own_class = isinstance(found, type) and found.__module__ == module
            if own_class and (is_dataclass(found) or issubclass(found, BaseModel | Enum | tuple)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} does not belong in a checkpoint.")


def _namespace(config: RunnableConfig) -> str:
    return str(config["configurable"].get("checkpoint_ns", ""))


def _pointing_at(checkpoint: Checkpoint, config: RunnableConfig) -> RunnableConfig:
    place = {"thread_id": config["configurable"]["thread_id"], "checkpoint_ns": _namespace(config)}
    return {"configurable": {**place, "checkpoint_id": checkpoint["id"]}}
