"""What a graph's nodes get from LangGraph's runtime: the question's chat, the methods' options, and the sandbox."""

from functools import lru_cache
from typing import Annotated, Any

from langgraph.runtime import RunControl, Runtime
from pydantic import Field, GetPydanticSchema, InstanceOf, field_validator
from pydantic.dataclasses import dataclass
from pydantic.json_schema import SkipJsonSchema
from pydantic_settings import NoDecode

from whyso.environment import FromEnvironment
from whyso.llm.chat import Chat
from whyso.llm.choice import NO_MODEL, chosen_model
from whyso.problem import limits
from whyso.problem.errors import NotSetUp
from whyso.sandbox.run import Sandbox

Width = Annotated[int, Field(ge=1, le=limits.WIDTH)]
# pydantic cannot check a protocol.
_AnySandbox = Annotated[Sandbox, GetPydanticSchema(lambda _, schema_of: schema_of(Any))]
_STEPS = 6


class Options(FromEnvironment):
    """How hard the methods try."""

    # None leaves it to the method: 5 chains for self-consistency, 1 draft for formalize.
    samples: int | None = Field(default=None, ge=1, le=limits.SAMPLES)
    widths: Annotated[tuple[Width, Width, Width, Width, Width, Width], NoDecode] = (3, 3, 3, 1, 3, 1)
    repairs: int = Field(default=2, ge=0, le=limits.REPAIRS)

    @field_validator("widths", mode="before")
    @classmethod
    def _one_for_each_step(cls, given: object) -> object:
        widths = given.strip("[]() ").split(",") if isinstance(given, str) else given
        if not isinstance(widths, list | tuple) or len(widths) != _STEPS:
            raise ValueError("It should be six numbers, one for each step, such as 3,3,3,1,3,1")
        return widths


@dataclass(frozen=True)
class Context:
    """The `context_schema` of every graph that may use a model. What is left out comes from the environment."""

    chat: SkipJsonSchema[InstanceOf[Chat] | None] = None
    options: Options | None = None
    sandbox: SkipJsonSchema[_AnySandbox | None] = None


def has_model(runtime: Runtime[Context]) -> bool:
    """Whether `chat_of` has a chat to give."""
    return bool(runtime.context and runtime.context.chat) or chosen_model() is not None


def chat_of(runtime: Runtime[Context]) -> Chat:
    """The question's chat. Raises NotSetUp where there is no model."""
    if runtime.context and runtime.context.chat:
        return runtime.context.chat
    return _chat_of_run(runtime.control or RunControl())


def options_of(runtime: Runtime[Context]) -> Options:
    """The caller's options, or else those of the environment."""
    return (runtime.context and runtime.context.options) or Options.read()


def sandbox_of(runtime: Runtime[Context]) -> Sandbox:
    """The caller's sandbox, or else the process's."""
    return (runtime.context and runtime.context.sandbox) or default_sandbox()


def default_sandbox() -> Sandbox:
    """Imported late, so that the other methods do not load Docker's client."""
    from whyso.sandbox.pool import shared_sandbox

    return shared_sandbox()


@lru_cache(maxsize=64)
def _chat_of_run(run: RunControl) -> Chat:
    """A run's nodes and subgraphs share one RunControl, and through it one budget."""
    if (model := chosen_model()) is None:
        raise NotSetUp(NO_MODEL)
    return Chat(model)
