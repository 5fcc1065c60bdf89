"""What a graph's nodes get from LangGraph's runtime: the question's chat, and the methods' options."""

from dataclasses import dataclass
from typing import Annotated

from langgraph.runtime import Runtime
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from whyso.llm.chat import Chat
from whyso.problem.errors import NotSetUp

Width = Annotated[int, Field(ge=1, le=10)]


class Options(BaseSettings):
    """How hard the methods try."""

    model_config = SettingsConfigDict(env_prefix="WHYSO_", frozen=True)

    # None leaves it to the method: 5 chains for self-consistency, 1 draft for formalize.
    samples: int | None = Field(default=None, ge=1, le=100)
    widths: tuple[Width, Width, Width, Width, Width, Width] = (3, 3, 3, 1, 3, 1)
    repairs: int = Field(default=2, ge=0, le=5)


@dataclass(frozen=True)
class Context:
    """The `context_schema` of every graph that may use a model."""

    chat: Chat | None = None
    options: Options | None = None


def has_model(runtime: Runtime[Context]) -> bool:
    """Whether `chat_of` has a chat to give."""
    return runtime.context is not None and runtime.context.chat is not None


def chat_of(runtime: Runtime[Context]) -> Chat:
    """The question's chat. Raises NotSetUp where there is no model."""
    if runtime.context is None or runtime.context.chat is None:
        raise NotSetUp("This method needs a language model. Set WHYSO_MODEL or pass --model.")
    return runtime.context.chat


def options_of(runtime: Runtime[Context]) -> Options:
    """The caller's options, or else those of the environment."""
    return (runtime.context and runtime.context.options) or Options()
