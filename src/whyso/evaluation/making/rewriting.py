"""The same two variants, written by a language model as in the paper."""

from collections.abc import Sequence
from functools import partial

from whyso.evaluation.benchmark import Question
from whyso.evaluation.making.checking import NotConverted, check_answer, check_numbers, check_original
from whyso.evaluation.making.variants import ANTI, NONSENSE, Variant
from whyso.graphs import entry
from whyso.graphs.prompting.cleaning import json_values
from whyso.graphs.prompting.exchange import Ask, Unclear, exchange
from whyso.graphs.prompting.templates import fenced, load_template
from whyso.llm.chat import Chat
from whyso.problem.answer import Answer
from whyso.problem.errors import InvalidInput

_PROMPT = load_template(__package__, "rewrite.txt")
_CHANGES = {kind: load_template(__package__, f"{kind}.txt").text for kind in (ANTI, NONSENSE)}
_FORM = (
    'Reply with one JSON object: {"question": "the whole rewritten text", "renamed": {"an old name": "its new name"}}'
)


async def by_rewriting(question: Question, kinds: Sequence[str], seed: int, model: str) -> dict[str, Variant]:
    """Raises NotConverted unless every kind can be made. The engine still gives the answers that are compared."""
    answer = await _answer(question.text, model)
    check_original(question, answer)
    variants = {}
    for kind in kinds:
        prompt = _PROMPT.fill(change=_CHANGES[kind], question=fenced(question.text), form=_FORM)
        ask = Ask("ask", f"the {kind} variant", prompt, _FORM, partial(_read, question.text))
        chat = Chat(model)
        try:
            outcome = await exchange(chat, ask, sample=seed)
        finally:
            chat.close()
        if outcome.result is None:
            raise NotConverted("the model's rewriting could not be used", outcome.failure)
        check_answer(answer, await _answer(outcome.result.text, model))
        variants[kind] = outcome.result
    return variants


def _read(original: str, reply: str) -> Variant:
    found = [value for value in json_values(reply) if isinstance(value, dict) and "question" in value]
    text, renamed = (found[-1]["question"], found[-1].get("renamed")) if found else (None, None)
    if not isinstance(text, str) or not isinstance(renamed, dict):
        raise Unclear('it has no JSON object with "question" and "renamed"')
    new_names: dict[str, list[str]] = {}
    for old, new in renamed.items():
        if isinstance(new, str) and new.lower() in text.lower() and new.lower() not in original.lower():
            new_names.setdefault(new, []).append(old)
    if not new_names:
        raise Unclear("the text has none of the new names")
    try:
        check_numbers(original, text)
    except NotConverted as fault:
        raise Unclear(f"{fault.reason}: {fault.detail.removesuffix('.')}") from None
    return Variant(text.strip(), new_names)


async def _answer(text: str, model: str) -> Answer:
    try:
        return await entry.aask(text, method="auto", model=model)
    except InvalidInput as error:
        raise NotConverted("the question is refused", str(error)) from None
