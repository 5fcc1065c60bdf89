"""Asks a language model which code has a conditional. Each verdict is kept as it comes, so none is paid for twice."""

import asyncio
import hashlib
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.verdicts import read_conclusion
from whyso.llm.chat import Chat, Message, Reply
from whyso.llm.loop import wait_for
from whyso.llm.settings import ModelSettings
from whyso.problem.errors import WhysoError

_QUESTION = "Does the code above have a conditional?"
_PROMPT = """\
{fence}
{code}
{fence}

A conditional chooses what to run or which value to take: if, else, switch, case, match, or an expression such as \
`a ? b : c`. A loop is not one, and neither is a word in a string, a comment or a sentence.
{question} Reply with one word: yes or no."""
_SECONDS_BETWEEN_NOTES = 5


class _Verdict(BaseModel):
    format_version: Literal[1] = 1
    sha256: str
    conditional: bool


def judge(codes: Collection[str], model: str, file: Path, say: Callable[[str], None]) -> dict[str, bool | None]:
    """A verdict on each, or None where the reply was neither yes nor no."""
    settings = ModelSettings.read()
    kept = _read(file)
    verdicts: dict[str, bool | None] = {code: kept[key] for code in codes if (key := _digest(model, code)) in kept}
    waiting = iter([code for code in codes if code not in verdicts])

    async def ask_in_turn() -> None:
        for code in waiting:
            reply = await Chat(model, settings).reply([Message("user", _prompt(code))], temperature=0)
            verdicts[code] = verdict = _verdict_in(reply)
            if verdict is not None:
                # The line break comes first, to end any line that a kill cut short.
                with file.open("a", encoding="utf-8") as stream:
                    stream.write("\n" + _Verdict(sha256=_digest(model, code), conditional=verdict).model_dump_json())

    async def ask_all() -> None:
        askers = [asyncio.create_task(ask_in_turn()) for _ in range(settings.concurrent_calls)]
        try:
            while not all(asker.done() for asker in askers):
                done, _ = await asyncio.wait(askers, timeout=_SECONDS_BETWEEN_NOTES, return_when="FIRST_EXCEPTION")
                for asker in done:
                    asker.result()
                say(f"{model} has judged {len(verdicts):,} of {len(codes):,} outputs")
        finally:
            for asker in askers:
                asker.cancel()
            await asyncio.gather(*askers, return_exceptions=True)

    wait_for(ask_all())
    if 2 * (unclear := list(verdicts.values()).count(None)) > len(codes):
        raise WhysoError(
            f"{model} said neither yes nor no to {unclear:,} of {len(codes):,} outputs. "
            "Choose another --judge, or leave it out to select by reading the code."
        )
    return verdicts


def _prompt(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return _PROMPT.format(fence=fence, code=code, question=_QUESTION)


def _verdict_in(reply: Reply) -> bool | None:
    try:
        verdict = read_conclusion(without_thinking(reply.text), _QUESTION).verdict
    except Unclear:
        return None
    return verdict == "yes" if verdict else None


def _digest(model: str, code: str) -> str:
    return hashlib.sha256(f"{model}\n{code}".encode()).hexdigest()


def _read(file: Path) -> dict[str, bool]:
    kept = {}
    for line in file.read_bytes().splitlines() if file.exists() else []:
        with suppress(ValidationError):
            verdict = _Verdict.model_validate_json(line)
            kept[verdict.sha256] = verdict.conditional
    return kept
