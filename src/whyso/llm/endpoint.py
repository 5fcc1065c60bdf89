"""A model named on an OpenAI-compatible server."""

import asyncio
import logging
import os
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from langchain_core.messages import BaseMessage

from whyso.llm.completing import complete
from whyso.llm.faults import Fault
from whyso.llm.loop import submit
from whyso.llm.model import Parameters, Prompt, document_in, within
from whyso.llm.redaction import Redactor, basic_credentials
from whyso.llm.settings import OPENAI_URL, ModelSettings
from whyso.problem.errors import NotSetUp
from whyso.problem.lazy import lazy

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

_SECONDS_TO_CONNECT = 10


class Endpoint:
    """Shared by every question that goes to it, along with its connections and what it has refused."""

    retries_itself = False
    only_completes = False

    def __init__(self, name: str, url: str, key: str) -> None:
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2]
        self._name, self._url, self._key = name, url, key
        self._bare_url = f"{parts.scheme}://{host}{parts.path.rstrip('/').removesuffix('/chat/completions')}"
        self._is_openai = parts.hostname == urlsplit(OPENAI_URL).hostname
        self.label = f"The model {name} at {host}"
        self.identity: str | None = f"{name} {self._bare_url}"
        self.redactor = Redactor([key], [url])
        self.refused: set[str] = set()

    def check(self) -> None:
        """Raise NotSetUp rather than send a question where it can only be turned away."""
        if self._is_openai and not self._key:
            raise NotSetUp(
                f"The model {self._name} has no key and no server. For OpenAI, set OPENAI_API_KEY. For another server, "
                "set OPENAI_BASE_URL, such as http://localhost:11434/v1."
            )

    def parameters(self, temperature: float, reply_tokens: int) -> dict[str, Any]:
        # Other servers may know only the older name of the limit, and ignore the newer without a word.
        older = {} if self._is_openai else {"max_tokens": reply_tokens}
        return {"temperature": temperature, "max_completion_tokens": reply_tokens, **older}

    async def invoke(self, prompt: Prompt, parameters: Parameters, seconds: float) -> BaseMessage:
        self.check()
        return await asyncio.wrap_future(submit(self._invoke(prompt, dict(parameters), seconds)))

    async def _invoke(self, prompt: Prompt, arguments: dict[str, Any], seconds: float) -> BaseMessage:
        if document := document_in(prompt):
            return await complete(self.client.root_async_client, self._name, document, arguments, seconds)
        if "max_tokens" in arguments:  # As an argument, langchain-openai would rename it.
            arguments["extra_body"] = {"max_tokens": arguments.pop("max_tokens")}
        try:
            message: BaseMessage = await within(seconds, self.client.ainvoke(list(prompt), **arguments))
        except Fault as fault:
            # What `choices` that are empty, null or absent turn into on their way through langchain-openai.
            if isinstance(fault.__cause__, LookupError | TypeError):
                raise Fault("sent a response with no reply in it", passing=True) from None
            raise
        return message

    @lazy
    def client(self) -> "ChatOpenAI":
        # Imported here because they take most of a second, and `auto` often needs no call.
        import openai
        from langchain_openai import ChatOpenAI

        url = urlsplit(self._url)
        for library in ("httpx", "httpx2"):  # They log each request's URL.
            logging.getLogger(library).addFilter(self._hide_keys)
        return ChatOpenAI(
            model=self._name,
            base_url=self._bare_url,
            # The client insists on a key, and local servers ignore it.
            api_key=self._key or "none",  # type: ignore[arg-type]
            # Given here and not in the URL, which LangChain hands to its callbacks.
            http_async_client=openai.DefaultAsyncHttpxClient(
                auth=basic_credentials(self._url), params=dict(parse_qsl(url.query))
            ),
            timeout=openai.Timeout(None, connect=_SECONDS_TO_CONNECT),
            max_retries=0,
            disable_streaming=True,
            # An application-wide LangChain cache would give every chain of a vote the same reply.
            cache=False,
            # Left to itself it sends any name with "codex" in it to /responses, which few other servers have.
            use_responses_api=None if self._is_openai else False,
        )

    def _hide_keys(self, record: logging.LogRecord) -> bool:
        if (hidden := self.redactor.reply(record.getMessage())) != record.getMessage():
            record.msg, record.args = hidden, ()
        return True


def endpoint(name: str, settings: ModelSettings) -> Endpoint:
    """The endpoint that the settings describe."""
    return _shared(name, settings.base_url.get_secret_value(), settings.api_key.get_secret_value(), os.getpid())


@lru_cache(maxsize=64)
def _shared(name: str, url: str, key: str, process: int) -> Endpoint:
    """One for each process, because a fork must not use its parent's connections."""
    return Endpoint(name, url, key)
