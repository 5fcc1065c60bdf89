"""What a call needs from a model, and how a caller's own LangChain model gives it."""

import asyncio
import json
from collections.abc import Awaitable, Mapping, Sequence
from typing import Any, Protocol

from langchain_core.language_models import BaseChatModel, BaseLLM, LanguageModelLike
from langchain_core.messages import AIMessage, BaseMessage
from pydantic import SecretStr

from whyso.llm import loop
from whyso.llm.faults import Fault, fault_of
from whyso.llm.redaction import Redactor
from whyso.llm.settings import ModelSettings
from whyso.problem.errors import WhysoError
from whyso.threads import in_thread

Prompt = Sequence[tuple[str, str]]
Parameters = Mapping[str, Any]


class Model(Protocol):
    label: str
    """Names the model in an error."""
    identity: str | None
    """Tells it from other models in the cache. Without one it is not cached."""
    retries_itself: bool
    only_completes: bool
    redactor: Redactor
    refused: set[str]
    """The parameters that it has been seen to work without and not with."""

    def parameters(self, temperature: float, reply_tokens: int) -> dict[str, Any]:
        """What to send with a prompt."""

    async def invoke(self, prompt: Prompt, parameters: Parameters, seconds: float) -> BaseMessage:
        """One request. Raises Fault."""


class OwnModel:
    """A model object from a Python caller. Its own temperature, token limit and retries stand."""

    retries_itself = True

    def __init__(self, model: LanguageModelLike, settings: ModelSettings) -> None:
        self._model = model
        fields = vars(_unwrapped(model))
        keys = [value.get_secret_value() for value in fields.values() if isinstance(value, SecretStr)]
        urls = [value for value in fields.values() if isinstance(value, str) and value.startswith(("http:", "https:"))]
        self.redactor = Redactor(
            [*keys, settings.api_key.get_secret_value()], [*urls, settings.base_url.get_secret_value()]
        )
        self.label = f"The model {fields.get('model_name') or fields.get('model') or type(model).__name__}"
        self.only_completes = isinstance(_unwrapped(model), BaseLLM)
        self.refused: set[str] = set()
        self.identity = None
        if isinstance(model, BaseChatModel):
            # LangChain's own description leaves out the URL, and for some providers the model's name.
            plain = {name: value for name, value in fields.items() if isinstance(value, str | int | float)}
            described = [
                type(model).__qualname__,
                plain,
                model._identifying_params,
                settings.base_url.get_secret_value(),
            ]
            self.identity = json.dumps(described, default=repr, skipkeys=True)

    def parameters(self, temperature: float, reply_tokens: int) -> dict[str, Any]:
        left_open = isinstance(self._model, BaseChatModel) and getattr(self._model, "temperature", 0) is None
        return {"temperature": temperature} if left_open else {}

    async def invoke(self, prompt: Prompt, parameters: Parameters, seconds: float) -> BaseMessage:
        model, sent = self._model, document_in(prompt) or list(prompt)
        # Any other runnable would be handed `stop` as an argument that it does not take.
        stops = "stop" in parameters and isinstance(_unwrapped(model), BaseChatModel | BaseLLM)
        arguments: dict[str, Any] = {"stop": parameters["stop"]} if stops else {}
        if "temperature" in parameters and isinstance(model, BaseChatModel):
            # A copy, because not every provider takes a temperature as an argument of the call.
            model = model.model_copy(update={"temperature": parameters["temperature"]})
        if loop.is_running() and isinstance(_unwrapped(model), BaseChatModel | BaseLLM):
            # Its async connections belong to the caller's loop, and break when another loop uses them.
            message = await within(seconds, in_thread(lambda: model.invoke(sent, **arguments)))
        else:
            message = await within(seconds, model.ainvoke(sent, **arguments))
        if not isinstance(message, str | BaseMessage):
            raise Fault(f"gave a {type(message).__name__} in place of a message", lasting=True)
        return AIMessage(message) if isinstance(message, str) else message


def document_in(prompt: Prompt) -> str | None:
    """The text to continue, where the prompt is for a plain completion model."""
    role, content = prompt[0]
    return content if role == "document" else None


async def within(seconds: float, request: Awaitable[Any]) -> Any:
    """The request's result. The limit is on the whole of it, so a server that sends a byte now and then is stopped."""
    try:
        async with asyncio.timeout(seconds):
            return await request
    except TimeoutError:
        hint = "For a slow server, raise WHYSO_CALL_SECONDS or lower WHYSO_CONCURRENT_CALLS."
        raise Fault(f"did not reply in {seconds:g} seconds", hint=hint) from None
    except WhysoError:
        raise
    except Exception as error:  # Providers share no base class.
        raise fault_of(error) from error


def _unwrapped(model: object) -> object:
    """The chat model inside `bind`, `with_retry` or `with_fallbacks`."""
    inner = vars(model).get("bound") or vars(model).get("runnable")
    return _unwrapped(inner) if inner else model
