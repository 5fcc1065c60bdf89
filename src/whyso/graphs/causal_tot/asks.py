"""The prompts of one step, each with the reader of its reply."""

from functools import partial
from typing import NamedTuple

from whyso.graphs.causal_tot.candidates import read_candidates, read_single
from whyso.graphs.causal_tot.scores import read_scores
from whyso.graphs.prompting.conclusion import Conclusion
from whyso.graphs.prompting.exchange import Ask, Unclear
from whyso.graphs.prompting.framing import ENDING_IN_WORDS, presented
from whyso.graphs.prompting.six_steps import STAGES, Stage
from whyso.graphs.prompting.templates import fenced, load_template
from whyso.graphs.prompting.verdicts import read_conclusion
from whyso.graphs.state import Input

_PROPOSE = load_template(__package__, "propose.txt")
_SEVERAL = load_template(__package__, "several.txt")
_SINGLE = load_template(__package__, "single.txt")
_EACH_ENDING = load_template(__package__, "each_ending.txt")
_SCORE = load_template(__package__, "score.txt")
_SCORES = load_template(__package__, "scores.txt")


class Thought(NamedTuple):
    """One attempt at a step. Only those of the last step have a conclusion."""

    text: str
    conclusion: Conclusion | None = None


def proposing(request: Input, kept: list[Thought], width: int) -> Ask[list[Thought]]:
    """Asks for `width` attempts at the step that follows those kept."""
    stage = STAGES[len(kept)]
    last = stage is STAGES[-1]
    if width == 1:
        form = ENDING_IN_WORDS if last else _SINGLE.text
    else:
        form = _SEVERAL.fill(count=width, slots=_slots('"<attempt {}>"', width))
        form += f"\n\n{_EACH_ENDING.fill(ending=ENDING_IN_WORDS)}" if last else ""

    def read(reply: str) -> list[Thought]:
        texts = read_candidates(reply) if width > 1 else [reply if last else read_single(reply)]
        return _concluding(texts, request["question"]) if last else [Thought(text) for text in texts]

    prompt = _PROPOSE.fill(**_setting(request, kept, stage), form=form)
    return Ask("propose", stage.heading.lower(), prompt, form, read)


def scoring(request: Input, kept: list[Thought], thoughts: list[Thought]) -> Ask[list[float]]:
    stage = STAGES[len(kept)]
    texts = [thought.text for thought in thoughts]
    form = _SCORES.fill(count=len(texts), slots=_slots("<score {}>", len(texts)))
    listed = "\n\n".join(f"Candidate {number}\n{fenced(text)}" for number, text in enumerate(texts, 1))
    prompt = _SCORE.fill(**_setting(request, kept, stage), candidates=listed, form=form)
    return Ask("score", f"the scores of {stage.heading.lower()}", prompt, form, partial(read_scores, candidates=texts))


def _concluding(texts: list[str], question: str) -> list[Thought]:
    """Every attempt must conclude: dropping one that does not could silence the one that disagrees."""
    try:
        return [Thought(text, read_conclusion(text, question, in_words=True)) for text in texts]
    except Unclear as unclear:
        if len(texts) == 1:
            raise
        raise Unclear(f"one candidate is unclear ({unclear})") from unclear


def _setting(request: Input, kept: list[Thought], stage: Stage) -> dict[str, str]:
    done = [f"{earlier.heading} gave:\n{fenced(thought.text)}" for earlier, thought in zip(STAGES, kept, strict=False)]
    return {
        "question": presented(request),
        "so_far": "\n\n".join(done) or "This is the first.",
        "heading": stage.heading,
        "instruction": stage.instruction,
    }


def _slots(slot: str, count: int) -> str:
    return ", ".join(slot.format(number) for number in range(1, count + 1))
