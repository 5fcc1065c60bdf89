"""What sort of answer a question takes, so that a reply of another sort is sent back and not reported."""

import re
from typing import Literal

Wanted = Literal["verdict", "probability", "number", "words", "any"]

_SENTENCE_END = re.compile(r"[.!\n](?=\s)|\n")
_AUXILIARY = r"(?:is|are|was|were|do|does|did|will|would|can|could|should|has|have|had)\b"
_OPENS_WITH_AUXILIARY = re.compile(rf"(?:^|[,:;] ){_AUXILIARY}")
_OPENS_WITH_QUESTION_WORD = re.compile(r"(?:^|[,:;] )(?:by )?(?:what|why|how|which|who)\b")
# "Is it A or B?" and "Can you work out the risk?" only look like yes/no questions.
_NOT_PLAINLY_YES_OR_NO = re.compile(r"\b(?:what|why|how|which|or(?! not\b| no\b)|you|anyone|someone)\b")
_ASKS_FOR_A_NUMBER = re.compile(
    r"\bhow (?:many|much)\b|(?P<probability>\bhow (?:likely|probable)\b"
    r"|\bwhat(?:'s| is| was| would be| will be) (?:p\(|the (?:\w+ )?(?:probability|chance|likelihood)\b))"
)
_ARITHMETIC = re.compile(r"/|[-\u2212] ?p\(|\b(?:ratio|divided|minus|difference|gap|change|increase|decrease)\b")
_INSTRUCTION = re.compile(r"(?:^|[.?!:] |\n)(?:please )?(?:calculate|compute|estimate|find|give|work out|tell|say)\b")


def wanted_by(question: str) -> Wanted:
    """`any` unless the text asks one question and its form is plain. `words` allows a number too."""
    text = question.lower()
    if text.count("?") != 1 or _INSTRUCTION.search(text):
        return "any"
    asked = _SENTENCE_END.split(text.partition("?")[0])[-1].strip()
    auxiliary, question_word = _OPENS_WITH_AUXILIARY.search(asked), _OPENS_WITH_QUESTION_WORD.search(asked)
    if auxiliary and not question_word and not _NOT_PLAINLY_YES_OR_NO.search(asked, auxiliary.start()):
        return "any" if _ASKS_FOR_A_NUMBER.search(asked) else "verdict"
    if question_word and not auxiliary and not re.search(rf"\b(?:and|or|whether) (?:{_AUXILIARY}|not\b)", asked):
        if not (number := _ASKS_FOR_A_NUMBER.search(asked)):
            return "words"
        return "probability" if number["probability"] and not _ARITHMETIC.search(asked) else "number"
    return "any"
