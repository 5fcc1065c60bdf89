"""One request to a plain completion model. langchain-openai's class for these drops the reason that a reply ended."""

from typing import TYPE_CHECKING, Any

from langchain_core.exceptions import ModelConnectionError
from langchain_core.messages import AIMessage
from pydantic import BaseModel, Field, ValidationError

from whyso.llm.faults import Fault
from whyso.llm.model import within

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_CHAT_ONLY = "Check the model's name and OPENAI_BASE_URL. A server with no /completions needs the chat setting."


class _Choice(BaseModel):
    text: str
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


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
    """Raises what langchain-openai would, so that faults are sorted in one place. With no reply, it is blank."""
    import openai

    try:
        # Not `client.completions`, which is deprecated along with OpenAI's own completion models.
        body = await client.post("/completions", cast_to=object, body={"model": model, "prompt": document, **arguments})
    except openai.APIConnectionError as error:
        raise ModelConnectionError(str(error)) from error
    if isinstance(body, dict) and body.get("error"):
        raise ValueError(body["error"])
    try:
        response = _Response.model_validate(body)
    except ValidationError:
        return AIMessage("")
    choice, usage = response.choices[0], response.usage or _Usage()
    read, written = usage.prompt_tokens or 0, usage.completion_tokens or 0
    return AIMessage(
        choice.text,
        response_metadata={"finish_reason": choice.finish_reason},
        usage_metadata={"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
    )
