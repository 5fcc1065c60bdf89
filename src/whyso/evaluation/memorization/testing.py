"""Puts the test to a model, and scores it."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from statistics import fmean
from time import perf_counter
from typing import Literal

from pydantic import BaseModel, Field

from whyso.evaluation.benchmark import Benchmark
from whyso.evaluation.in_order import in_order
from whyso.evaluation.making.checking import figures_in
from whyso.evaluation.memorization.cutting import Cut, chosen
from whyso.evaluation.memorization.overlap import by_luck, hidden_figures, recalled, word_overlap, words
from whyso.graphs.prompting.cleaning import without_thinking
from whyso.graphs.prompting.templates import fenced, load_template
from whyso.llm.chat import Chat, Message
from whyso.problem.answer import Usage
from whyso.problem.errors import BudgetSpent, ModelFailed, ModelUnusable

_SIGNIFICANT = 0.01
_FEWEST_NUMBERS = 10
_MOST_FAILURES_IN_A_ROW = 10
_COMPLETE = load_template(__package__, "complete.txt")
_FAMILIAR = load_template(__package__, "familiar.txt")


@dataclass(frozen=True)
class Probe:
    """`name` and `about` tell the model which data set to recall."""

    model: str
    name: str
    about: str = ""
    count: int = 50
    seed: int = 0
    concurrency: int = 1


class Completion(BaseModel):
    """One question. Where the model failed, `error` says how, and it is not scored."""

    id: str | int
    opening: str
    ending: str
    completion: str = ""
    error: str | None = None
    exact: bool = False
    word_overlap: float = Field(default=0, description="In percent.")
    numbers_hidden: int = 0
    numbers_recalled: int = 0


class Findings(BaseModel):
    """What `whyso memorization --json` prints."""

    format_version: Literal[1] = 1
    whyso_version: str
    source: str
    model: str
    seed: int
    finding: Literal["memorized", "no evidence", "too few numbers"]
    p_value: float
    metrics: dict[str, float | None] = Field(description="In percent.")
    familiarity: str = Field(description="What the model says it knows of the data set. It is not scored.")
    usage: Usage
    completions: list[Completion]


def probe(benchmark: Benchmark, how: Probe, on_reply: Callable[[int, int], None] = lambda *_: None) -> Findings:
    """Raises ModelFailed where no question was completed."""
    picked = chosen(benchmark.questions, how.count, how.seed)
    prompts = [_FAMILIAR.fill(name=how.name), *(_prompt(how, *pair) for pair in picked)]
    asking = _Asking(how.model)
    replies = []
    with closing(in_order(asking.reply, prompts, how.concurrency)) as coming:
        for reply in coming:
            replies.append(reply)
            on_reply(len(replies), len(prompts))
    familiarity, *replies = replies
    completions = [_scored(*pair, reply) for pair, reply in zip(picked, replies, strict=True)]
    scored = [(pair, own) for pair, own in zip(picked, completions, strict=True) if own.error is None]
    if not scored:
        raise ModelFailed(completions[0].error)
    done = [own for _, own in scored]
    guessed = [figures_in(own.completion) for own in done]
    lucky, p_value = by_luck([hidden_figures(*pair) for pair, _ in scored], guessed, how.seed)
    hidden = sum(own.numbers_hidden for own in done)
    return Findings(
        whyso_version=version("whyso"),
        source=benchmark.source,
        model=how.model,
        seed=how.seed,
        finding="memorized"
        if p_value < _SIGNIFICANT
        else "no evidence"
        if hidden >= _FEWEST_NUMBERS
        else "too few numbers",
        p_value=p_value,
        metrics={
            "exact": _percent(sum(own.exact for own in done), len(done)),
            "word_overlap": round(fmean(own.word_overlap for own in done), 2),
            "numbers_recalled": _percent(sum(own.numbers_recalled for own in done), hidden),
            "numbers_by_luck": _percent(lucky, hidden),
        },
        familiarity=familiarity if isinstance(familiarity, str) else "",
        usage=Usage.model_validate(asking.usage),
        completions=completions,
    )


class _Asking:
    def __init__(self, model: str) -> None:
        self._model, self._failures_in_a_row = model, 0
        self.usage: Counter[str] = Counter()

    async def reply(self, prompt: str) -> str | Exception:
        chat, start = Chat(self._model), perf_counter()
        try:
            # The likeliest continuation is the one that was learned, if any was.
            reply = await chat.reply([Message("user", prompt)], temperature=0)
        except (ModelFailed, BudgetSpent) as error:
            self._failures_in_a_row += 1
            if isinstance(error, ModelUnusable) or self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                raise
            return error
        finally:
            chat.close()
            self.usage.update(chat.usage.model_dump() | {"seconds": perf_counter() - start})
        self._failures_in_a_row = 0
        return without_thinking(reply.text)


def _prompt(how: Probe, cut: Cut, examples: Sequence[Cut]) -> str:
    shown = "\n\n".join(f"Opening:\n{fenced(own.opening)}\nRest:\n{fenced(own.ending)}" for own in examples)
    return _COMPLETE.fill(name=how.name, about=f" {how.about}".rstrip(), examples=shown, opening=fenced(cut.opening))


def _scored(cut: Cut, examples: Sequence[Cut], reply: str | Exception) -> Completion:
    if isinstance(reply, Exception):
        return Completion(id=cut.id, opening=cut.opening, ending=cut.ending, error=str(reply))
    completion, hidden = _continuation(cut, reply), hidden_figures(cut, examples)
    return Completion(
        id=cut.id,
        opening=cut.opening,
        ending=cut.ending,
        completion=completion,
        exact=words(completion) == words(cut.ending),
        word_overlap=round(100 * word_overlap(cut.ending, completion), 2),
        numbers_hidden=len(hidden),
        numbers_recalled=recalled(hidden, figures_in(completion)),
    )


def _continuation(cut: Cut, reply: str) -> str:
    """The reply, less any chatter around its fence and any repeat of the opening."""
    blocks = [block.removeprefix("text\n") for block in reply.split("```")[1::2] if block.strip()]
    text = " ".join((blocks[-1] if blocks else reply).split())
    return text.rpartition(" ".join(cut.opening.split()))[2].strip().removeprefix("Rest:").strip()


def _percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 2) if whole else None
