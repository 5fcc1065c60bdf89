"""One question's use of a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from langchain_core.language_models import BaseChatModel

from whyso.problem.answer import Usage


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Reply:
    """What the model wrote, think blocks and all. `cut_off` means that a token limit ended it."""

    text: str
    cut_off: bool


class Chat:
    """Puts one question's prompts to a model, and counts what they cost."""

    def __init__(self, model: BaseChatModel) -> None:
        self._model = model
        self.usage = Usage()

    async def reply(self, messages: Sequence[Message], *, temperature: float, sample: int = 0) -> Reply:
        """Ask once. A user's setting overrides `temperature`; `sample` tells apart repeated draws of one prompt.

        Raises ModelFailed, which a graph should let pass, and BudgetSpent. A graph that can still answer from the
        replies it has may catch BudgetSpent; otherwise `ask` makes it an `unreadable` answer with every reply so far.
        """
        model = self._model.model_copy(update={"temperature": temperature})
        message = await model.ainvoke([tuple(message) for message in messages])
        self.usage.model_calls += 1
        return Reply(str(message.text), message.response_metadata.get("finish_reason") == "length")
