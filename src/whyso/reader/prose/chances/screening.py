"""Reads a test's sensitivity and specificity, which name neither their event nor their condition."""

import re
from dataclasses import replace

from whyso.reader.prose.chances.cells import Cell
from whyso.reader.prose.concepts import Cast, Concept, Mention, related
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence

# For each term: whether the test is positive, and whether the condition is there. None stands for everyone.
_TERMS = {
    r"sensitivity|sensitive|sens|recall|true positive(?: rate)?|detection rate|tpr|catches|picks up": (True, True),
    r"specificity|specific|spec|true negative(?: rate)?|tnr": (False, False),
    r"spurious (?:positive|alarm)s?(?: rate)?|fpr": (True, False),
    r"spurious negatives?(?: rate)?|miss rate|fnr|misses": (False, True),
    r"prevalence|base rate|prior(?: probability)?|pre ?test probability": (None, None),
}
_TERM = "|".join(_TERMS)
_WHERE = r"(?: (?:of|in|among|for|on|here|there)(?: (?!and |is |are )[a-z']+){0,5}?)?"
_IS = r"(?: (?:is|of|=|:|at|about|around|roughly|only|just|was|runs))*"
_STATED = re.compile(
    rf"(?<!\S)(?:(?P<term>{_TERM}){_WHERE}{_IS} #(?P<figure>\d+)|#(?P<before>\d+) (?P<after>{_TERM}))(?!\S)"
)
_BOTH = re.compile(r"sensitivity and specificity (?:(?:are|of|both|each|at) )*#(\d+)(?: and #(\d+))?")
_MARKS_A_TEST = re.compile(
    r"\b(?:sensitivity|specificity|sens|spurious (?:positive|negative|alarm) rate)\b|#\d+ (?:sensitive|specific)\b"
)
_JOINT = re.compile(r" (?:, and|, but|, while|;|,|ITEM|and (?=the |our |a |my ))")
_CONDITION = ("condition", "disease", "disorder", "illness", "infection", "sick")
_POSITIVE = ("positive", "flag", "alarm", "alert")


_SIGNAL_WORDS = ("positive", "alarm", "alert", "triggers", "beeps", "detects", "caught")
_NO_SIGNAL = ("passed", "cleared")
_WRONGLY = r"(?:(?:also|still|wrongly|falsely|mistakenly|correctly|rightly|will) )*"
_SIGNALS = re.compile(
    r"(?P<joint>^|(?<=[,;] )(?:and |but )?|\b(?:and|but|while) )"
    r"(?P<subject>(?:(?!and |but |not |never |non |with |when |if )[a-z']+ ){0,9}?)"
    rf"{_WRONGLY}(?:(?P<raised>picks? up|(?:catch|detect|spott?|flagg?|alert|trigger|beep|mark|sound)(?:e?s|ing)?|"
    r"finds|fires|alarms|rings|goes(?= on| for)|(?:is|comes(?: up)?|tests|reads|shows) positive|"
    r"(?:gives|raises) (?:an? )?(?:spurious )?(?:alarm|positive))"
    r"|clears|passes|misses|(?:is|comes(?: up)?|tests|reads) negative) "
    r"(?:(?:on|for|in|(?<=beeps )over) )?(?=#\d+ of (?!the time))"
)


class Screening:
    """Takes the test's figures out of the sentences, and makes cells of them once the condition is known."""

    def __init__(self, sentences: list[Sentence], cast: Cast) -> None:
        self._cast = cast
        self._stated: list[tuple[Sentence, int, tuple[bool | None, bool | None]]] = []
        self.rest: list[Sentence] = []
        for sentence in sentences:
            line = _BOTH.sub(
                lambda both: f"sensitivity #{both[1]} and specificity #{both[2] or both[1]}", sentence.line
            )
            found = list(_STATED.finditer(line))
            for stated in found:
                meaning = next(
                    own for terms, own in _TERMS.items() if re.fullmatch(terms, stated["term"] or stated["after"])
                )
                self._stated.append((sentence, int(stated["figure"] or stated["before"]), meaning))
            parts = _JOINT.split(line) if found else [line]
            self.rest += [
                replace(sentence, line=part.strip()) for part in parts if sentence.rows or "#" in _STATED.sub("", part)
            ]
        self.positive = self._concept("positive result", _POSITIVE)
        self.condition = self._concept("condition", _CONDITION)

    def _concept(self, title: str, words: tuple[str, ...]) -> Concept:
        known = next((owners[0] for word in words if (owners := self._cast.owners(word))), None)
        concept = known or self._cast.add(words[:1])
        concept.title = concept.title if known else title
        concept.sides.update({word: 1 for word in words if not concept.own(word)})
        return concept

    def cells(self, others: list[Cell], figures: list[Figure]) -> list[Cell]:
        """`others` are the cells of the remaining sentences: at most the condition's prevalence."""
        if len(others) > 1 or any(len(cell.events) != 1 for cell in others):
            raise NotUnderstood("beside a sensitivity or specificity, only the prevalence is read")
        for cell in others:
            event = cell.events[0]
            if event.concept is self.positive and cell.given:
                raise NotUnderstood("beside a sensitivity or specificity, only the prevalence is read")
            cell.given = []
            if event.concept not in (self.condition, self.positive):
                title, before = event.concept.title, event.value
                self._cast.merge(event.concept, self.condition, opposite=False)
                self.condition.title = title
                if not before or "healthy" in event.words:
                    raise NotUnderstood("it is not clear which state the test looks for")
        cells = []
        for sentence, figure, (positive, present) in self._stated:
            condition = Mention(self.condition, negated=present is False)
            if positive is None:
                cells.append(Cell(sentence, figures[figure], [condition]))
            else:
                cells.append(
                    Cell(sentence, figures[figure], [Mention(self.positive, negated=not positive)], [condition])
                )
        return cells


def is_about_a_test(sentences: list[Sentence]) -> bool:
    return any(
        _MARKS_A_TEST.search(sentence.line) and _STATED.search(_BOTH.sub(r"sensitivity #\1", sentence.line))
        for sentence in sentences
    )


def with_one_signal(sentences: list[Sentence], cast: Cast) -> list[Sentence]:
    """ "The scan picks up 90% of cracks and gives an alarm on 8% of the rest" speaks twice of one signal."""
    said = [found for sentence in sentences for found in _SIGNALS.finditer(sentence.line)]
    if cast.concepts or not any(found["raised"] for found in said):
        return sentences
    signal = cast.add(["flags"])
    signal.title = "positive result"
    rest = " ".join(_SIGNALS.sub("", sentence.line) for sentence in sentences).split()
    verbs = [found["raised"] for found in said if found["raised"] and " " not in found["raised"]]
    own = [word for word in (*_SIGNAL_WORDS, *verbs) if not any(related(word, other) for other in rest)]
    quiet = [word for word in _NO_SIGNAL if not any(related(word, other) for other in rest)]
    signal.sides.update(dict.fromkeys(own, 1) | dict.fromkeys(["negative", *quiet], 0))
    for word in cast.telling([word for found in said for word in found["subject"].split()]):
        if not any(related(word, other) for other in rest) and not signal.own(word):
            cast.ignored.add(word)

    def plainly(found: re.Match[str]) -> str:
        return f"{found['joint']}{'' if found['raised'] else 'non '}flags occurs in "

    return [replace(sentence, line=_SIGNALS.sub(plainly, sentence.line)) for sentence in sentences]
