"""What the question's own words support, so that a model cannot put a design into the user's mouth."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from whyso.reader.tables.columns import Columns, Mention
from whyso.reader.tables.tokens import Token, sentences_of
from whyso.tables.table import Table


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_TRIAL = r"randomi[sz]ed (?:\w+ )?(?:trial|experiment|study)|rct|a/b test\w*"
RANDOMIZED = _cue(rf"random\w*|coin|lottery|by (?:chance|lot)|{_TRIAL}")
INSTRUMENT = _cue(r"instrument\w*|iv|2sls|(?:only|solely) (?:\w+ ){0,4}(?:through|via)")
ADJUSTS = _cue(
    r"adjust\w*|control\w* for|controls|confound\w*|account\w*|allow\w* for|correct\w* for|net of|condition\w* on|"
    r"covariates?|fixed|constant|common causes?|match\w* on|stratif\w*|the same"
)
CAUSES = _cue(
    r"affect\w*|caus(?:e[sd]?|ing)|influenc\w*|depend\w*|determin\w*|dr[io]ve\w*|lead\w*|led|shap\w*|rais\w*|lower\w*|"
    r"increas\w*|reduc\w*|confound\w*|through|via|<-|<?->"
)
HIDDEN = _cue(
    r"un(?:measured|observed|recorded)|hidden|latent|<->|(?:not|\w+n't|never) (?:be )?(?:measur|observ|record)\w*"
)
UNCONFOUNDED = _cue(r"no confound\w*|unconfounded|nothing confounds|not confounded")
BEYOND = _cue(
    r"(?:among|amongst|within|only (?:for|in)|restricted to|excluding|except)(?! the treated)|sub-?group\w*|"
    r"(?:direct|indirect) effects?|mediated|(?:by )?(?:more|less) than \d+|(?:over|under|above|below|aged) \d+"
)
_TRIAL_CUE = _cue(_TRIAL)
_DOUBT = _cue(
    r"not|\w+n['’]t|cannot|never|no|non\w*|neither|nor|without|whether|unsure|unclear|doubt\w*|wish\w*|maybe|perhaps|"
    r"might|should|quasi\S*|pseudo\S*|hardly|far from|invalid|instead of|rather than"
)
_NOT_ASSIGNMENT = _cue(r"sampl\w*|survey\w*|order|noise|forest|effects|offer\w*|invit\w*|encourag\w*|eligib\w*|access")
_ASKS = ("is", "was", "are", "were", "has", "have")
_BREAKS = frozenset([",", ";", ":", "(", ")", "-", "and", "but", "while", "whereas", "although", "though", "so"])


class Passage(NamedTuple):
    """`rest` is its text less the columns' names, and `before` is its sentence up to its end."""

    text: str
    rest: str
    before: str
    columns: frozenset[str]
    asks: bool


class Evidence:
    """`words` are the model's: what the question calls each column. They count where the reader finds no name."""

    def __init__(self, question: str, table: Table, words: Mapping[str, str]) -> None:
        self.question, columns = question, Columns(table)
        read = [(sentence, columns.mentions(question, sentence)) for sentence in sentences_of(question, table.names)]
        self.mentions = [mention for _, found in read for mention in found if len(mention.meanings) == 1]
        taken = {mention.words.lower() for mention in self.mentions}
        self.words = {
            column: said
            for column, said in words.items()
            if self.has(said) and said.lower() not in taken and all(m.column != column for m in self.mentions)
        }
        self._sentences = [self._passage(sentence, found, 0, len(sentence)) for sentence, found in read]
        self._clauses = [self._passage(sentence, found, *span) for sentence, found in read for span in _spans(sentence)]

    def has(self, words: str) -> bool:
        return bool(words.strip()) and _holds(self.question, words)

    def randomizing(self, cause: str) -> str | None:
        """The words which say that this column itself was assigned by chance."""
        said = [clause for clause in self._clauses if RANDOMIZED.search(clause.rest)]
        if any(_DOUBT.search(clause.before) and clause.columns <= {cause} for clause in said):
            return None
        others = any(clause.columns - {cause} for clause in said)
        for clause in said:
            about = clause.columns == {cause} or (not others and not clause.columns and _TRIAL_CUE.search(clause.rest))
            if about and not (clause.asks or _NOT_ASSIGNMENT.search(clause.rest)):
                return clause.text
        return None

    def instrumenting(self, lever: str) -> str | None:
        said = [clause for clause in self._clauses if INSTRUMENT.search(clause.rest) and lever in clause.columns]
        return (
            None
            if any(clause.asks or _DOUBT.search(clause.before) for clause in said)
            else next((c.text for c in said), None)
        )

    def adjusts_for(self, column: str) -> bool:
        said = [each for each in self._sentences if column in each.columns and ADJUSTS.search(each.rest)]
        denied = (clause for clause in self._clauses if column in clause.columns and _DOUBT.search(clause.rest))
        return bool(said) and not any(denied)

    def joins(self, first: str, second: str, cue: re.Pattern[str]) -> bool:
        """Whether one sentence has both, and a word of this kind."""
        return any(
            cue.search(each.rest) and all(end in each.columns or _holds(each.text, end) for end in (first, second))
            for each in self._sentences
        )

    def affirming(self, cue: re.Pattern[str]) -> str | None:
        """The first clause with a word of this kind and no denial before it."""
        for clause in self._clauses:
            if (found := cue.search(clause.rest)) and not _DOUBT.search(clause.rest[: found.start()]):
                return clause.text
        return None

    def beyond(self, cause: str, on_treated: bool) -> str | None:
        """Words that ask for a subgroup, a path or a threshold."""
        for clause in self._clauses:
            found = BEYOND.search(clause.rest)
            if found and not (on_treated and found[0].lower().startswith("among") and _is_of_treated(clause, cause)):
                return clause.text
        return None

    def _passage(self, sentence: list[Token], mentions: list[Mention], first: int, last: int) -> Passage:
        inside = [mention for mention in mentions if first <= mention.first < last]
        named = {position for mention in inside for position in range(mention.first, mention.last)}
        # The treated are spoken of in these words even where a column is called `treat`.
        rest = (
            t.word if n not in named or t.word == "treated" else "@" for n, t in enumerate(sentence[first:last], first)
        )
        text = self.question[sentence[first].start : sentence[last - 1].end]
        columns = {mention.column for mention in inside if len(mention.meanings) == 1}
        columns |= {column for column, said in self.words.items() if _holds(text, said)}
        before = " ".join(token.word for token in sentence[:last])
        return Passage(text, " ".join(rest), before, frozenset(columns), sentence[first].word in _ASKS)


def _spans(sentence: list[Token]) -> Iterator[tuple[int, int]]:
    breaks = [-1, *(position for position, token in enumerate(sentence) if token.word in _BREAKS), len(sentence)]
    return ((start + 1, end) for start, end in pairwise(breaks) if start + 1 < end)


def _is_of_treated(clause: Passage, cause: str) -> bool:
    return cause in clause.columns and bool(
        re.search(r"among\w* (?:(?:the )?@|(?:the )?\w+ (?:who|that) )", clause.rest)
    )


def _holds(text: str, words: str) -> bool:
    spaced = r"\s+".join(map(re.escape, words.split()))
    return bool(re.search(rf"(?<!\w){spaced}(?!\w)", text, re.IGNORECASE))
