"""A chat model and a sandbox that say what a test tells them to."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from whyso.graphs.context import Context, Options
from whyso.llm.chat import Chat, Message
from whyso.problem.answer import Answer
from whyso.sandbox.run import Run

ROLES = {"system": "system", "human": "user", "ai": "assistant"}
Line = str | Exception
_counting = threading.Lock()


class CutOff(str):
    """A reply that the token limit ended."""


class Scripted(BaseChatModel):
    """Replies from a list, in order, or from a function of the messages. An exception in the script is raised.

    `prompts` holds each call's messages and `temperatures` each call's temperature. A word counts as a token.
    """

    script: Any
    prompts: list[list[Message]]
    temperatures: list[float | None]
    temperature: float | None = None

    def __init__(self, script: Sequence[Line] | Callable[[list[Message]], Line], **fields):
        super().__init__(script=script, prompts=[], temperatures=[], **fields)

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        prompt = [Message(ROLES[message.type], message.content) for message in messages]
        with _counting:
            self.prompts.append(prompt)
            self.temperatures.append(self.temperature)
            call = len(self.prompts)
        if callable(self.script):
            line = self.script(prompt)
        else:
            assert call <= len(self.script), f"The script has no reply for call {call}."
            line = self.script[call - 1]
        if isinstance(line, Exception):
            raise line
        read, written = sum(len(message.content.split()) for message in prompt), len(line.split())
        message = AIMessage(
            str(line),
            response_metadata={"finish_reason": "length" if isinstance(line, CutOff) else "stop"},
            usage_metadata={"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
        )
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _agenerate(self, messages, stop=None, run_manager=None, **kwargs):
        # On the event loop, so that calls made together take their replies in the order they were made.
        return self._generate(messages)


class ScriptedSandbox:
    """Executes nothing. Each program gets the script's next output or Run, and an exception in the script is raised."""

    def __init__(self, script: Sequence[Line | Run]):
        self.script, self.programs = script, []

    async def ready(self):
        pass

    async def run(self, program, files=None):
        self.programs.append(program)
        assert len(self.programs) <= len(self.script), f"The script has no output for program {len(self.programs)}."
        line = self.script[len(self.programs) - 1]
        if isinstance(line, Exception):
            raise line
        return line if isinstance(line, Run) else Run(line, "", None, "", 0.25)


def run(graph, question: str, model: BaseChatModel | None, *, strict: bool = False, sandbox=None, **options) -> Answer:
    """Put a question to one method's graph."""
    chat = model and Chat(model)
    context = Context(chat, Options(**options), sandbox)
    answer = asyncio.run(graph.ainvoke({"question": question, "strict": strict}, context=context))["answer"]
    if chat:
        answer.usage = chat.usage
    return answer
