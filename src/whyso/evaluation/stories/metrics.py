"""The four metrics, as a row of figures for each story, so that any resample of the stories can be scored."""

import re
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from whyso.evaluation.stories.settings import Metric
from whyso.problem.errors import NotSetUp

Texts: TypeAlias = Sequence[str]
Figures: TypeAlias = NDArray[np.float64]

BERT = "google-bert/bert-base-uncased"
# The layer that BERTScore's authors chose for this model.
_BERT_LAYER = 9
# The scorer holds a vector for every token that it is given.
_STORIES_AT_ONCE = 256


def check_installed(metrics: Sequence[Metric]) -> None:
    """Raise NotSetUp before any call is paid for."""
    if "bertscore" in metrics and not find_spec("bert_score"):
        raise NotSetUp("bertscore needs torch and bert-score. In whyso's clone, run: pip install '.[bertscore]'")


def figures(metric: Metric, systems: Sequence[Texts], references: Sequence[Texts]) -> list[Figures]:
    """For each system's outputs, a row for each story."""
    if metric == "bertscore":
        return _bertscore(systems, references)
    return [np.array(_OVERLAPS[metric](outputs, references), dtype=float) for outputs in systems]


def score(metric: Metric, rows: Figures) -> float:
    """In percent. BLEU pools its counts over the stories, and the others are means."""
    if metric != "bleu4":
        return 100 * float(rows.mean())
    from sacrebleu.metrics.bleu import BLEU

    length, reference_length, *counts = (int(total) for total in rows.sum(axis=0))
    return BLEU.compute_bleu(counts[:4], counts[4:], length, reference_length, smooth_method="exp").score


def _bleu4(outputs: Texts, references: Sequence[Texts]) -> list[list[int]]:
    from sacrebleu.metrics.bleu import BLEU

    # `effective_order` changes none of the counts. Without it, each sentence logs a warning.
    bleu = BLEU(lowercase=True, effective_order=True)
    scores = map(bleu.sentence_score, outputs, references)
    return [[found.sys_len, found.ref_len, *found.counts, *found.totals] for found in scores]


def _rouge_l(outputs: Texts, references: Sequence[Texts]) -> list[float]:
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer

    # Left to choose a tokenizer, it logs a line, and so sets up the root logger.
    scorer = RougeScorer(["rougeL"], tokenizer=DefaultTokenizer())
    return [found["rougeL"].fmeasure for found in map(scorer.score_multi, references, outputs)]


def _cider(outputs: Texts, references: Sequence[Texts]) -> list[float]:
    from pycocoevalcap.cider.cider import Cider

    written = {place: list(map(_tokens, texts)) for place, texts in enumerate(references)}
    return list(Cider().compute_score(written, {place: [_tokens(text)] for place, text in enumerate(outputs)})[1])


def _tokens(text: str) -> str:
    """In place of CIDEr's Java tokenizer: lower case, no punctuation, and clitics split off as in the Penn Treebank."""
    return " ".join(re.findall(r"\w+(?=n't)|n't|(?<=\w)'\w+|\w+(?:-\w+)*", text.lower().replace("’", "'")))


def _bertscore(systems: Sequence[Texts], references: Sequence[Texts]) -> list[Figures]:
    from bert_score import BERTScorer
    from transformers import logging

    # Loading would report each weight of the pre-training heads, which scoring has no use for.
    logging.set_verbosity_error()
    try:
        scorer = BERTScorer(model_type=BERT, num_layers=_BERT_LAYER, use_fast_tokenizer=True)
    except OSError as error:
        raise NotSetUp(f"bertscore needs {BERT} from Hugging Face, which could not be loaded: {error}") from None
    scores = np.zeros((len(systems), len(references)))
    for start in range(0, len(references), _STORIES_AT_ONCE):
        stories = range(len(references))[start : start + _STORIES_AT_ONCE]
        # All systems in one call, which encodes each reference once. An empty output keeps its 0.
        pairs = [(system, story) for system in range(len(systems)) for story in stories if systems[system][story]]
        if pairs:
            outputs = [systems[system][story] for system, story in pairs]
            _, _, f1 = scorer.score(outputs, [list(references[story]) for _, story in pairs])
            scores[tuple(zip(*pairs, strict=True))] = f1.numpy()
    return list(scores)


_OVERLAPS: dict[Metric, Callable[[Texts, Sequence[Texts]], Sequence[object]]] = {
    "bleu4": _bleu4,
    "rouge_l": _rouge_l,
    "cider": _cider,
}
