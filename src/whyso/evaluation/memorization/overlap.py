"""How much of a hidden ending a completion has, and how much it would have by luck."""

import re
from collections.abc import Sequence
from random import Random

from whyso.evaluation.making.checking import figures_in
from whyso.evaluation.memorization.cutting import Cut

_SHUFFLES = 1999
_WORD = re.compile(r"\d+(?:\.\d+)?|\w+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def word_overlap(ending: str, completion: str) -> float:
    """ROUGE-L: the F1 of the longest run of words, with gaps, that both have."""
    first, second = words(ending), words(completion)
    lengths = [0] * (len(second) + 1)
    for word in first:
        above, lengths = lengths, [0]
        for place, other in enumerate(second):
            lengths.append(above[place] + 1 if word == other else max(above[place + 1], lengths[-1]))
    return 2 * lengths[-1] / (len(first) + len(second)) if lengths[-1] else 0.0


def hidden_figures(cut: Cut, examples: Sequence[Cut]) -> dict[int, float]:
    """The ending's numbers by their place in it, less those that could be copied or had by subtracting from 1."""
    own = figures_in(cut.opening)
    shown = {*own, *(round(1 - figure, 9) for figure in own), *figures_in(" ".join(shown.text for shown in examples))}
    return {place: figure for place, figure in enumerate(figures_in(cut.ending)) if figure not in shown}


def recalled(hidden: dict[int, float], guessed: Sequence[float]) -> int:
    """Only in its own place, or a long list of guesses would recall everything."""
    return sum(place < len(guessed) and guessed[place] == figure for place, figure in hidden.items())


def by_luck(hidden: Sequence[dict[int, float]], guessed: Sequence[Sequence[float]], seed: int) -> tuple[float, float]:
    """The numbers recalled when completions are dealt to questions at random, and how often that does as well."""
    observed = sum(map(recalled, hidden, guessed))
    rng = Random(seed)
    totals = [sum(map(recalled, hidden, rng.sample(guessed, len(guessed)))) for _ in range(_SHUFFLES)]
    return sum(totals) / _SHUFFLES, (1 + sum(total >= observed for total in totals)) / (1 + _SHUFFLES)
