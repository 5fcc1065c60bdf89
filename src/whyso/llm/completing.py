"""One request to a plain completion model. langchain-openai's class for these drops the reason that a reply ended."""

from typing import TYPE_CHECKING, Any

from langchain_core.exceptions import ModelConnectionError
from langchain_core.messages import AIMessage

from whyso.llm.faults import Fault
from whyso.llm.model import within

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_CHAT_ONLY = "Check the model's name and OPENAI_BASE_URL. A server with no /completions needs the chat setting."


async def complete(
    client: "AsyncOpenAI", model: str, document: str, arguments: dict[str, Any], seconds: float
) -> AIMessage:
    """The document's continuation, in the shape of a chat model's reply. Raises Fault."""
    if "max_completion_tokens" in arguments:  # /completions has only the older name.
        arguments["max_tokens"] = arguments.pop("max_completion_tokens")
    try:
        message: AIMessage = await within(seconds, _request(client, model, document, arguments))
    except Fault as fault:
        if fault.status == 404:
            fault.hint = _CHAT_ONLY
        raise
    if not message.response_metadata:
        raise Fault("sent a response with no reply in it", passing=True)
    return message


async def _request(client: "AsyncOpenAI", model: str, document: str, arguments: dict[str, Any]) -> AIMessage:
    """Raises what langchain-openai would for the same response, so that faults are sorted in one place."""
    import openai

    try:
        response = await client.completions.create(model=model, prompt=document, **arguments)
    except openai.APIConnectionError as error:
        raise ModelConnectionError(str(error)) from error
    if isinstance(response, str):
        raise ValueError(f"Unexpected response type, got str: {response}")
    if sent_error := getattr(response, "error", None):
        raise ValueError(sent_error)
    choice = (getattr(response, "choices", None) or [None])[0]
    if not isinstance(text := getattr(choice, "text", None), str):
        return AIMessage("")
    read, written = (getattr(response.usage, name, None) or 0 for name in ("prompt_tokens", "completion_tokens"))
    return AIMessage(
        text,
        response_metadata={"finish_reason": getattr(choice, "finish_reason", None)},
        usage_metadata={"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    )
