"""Accounts for every sentence of a text about correlations and a causal claim."""

import re
from dataclasses import dataclass, field
from itertools import combinations

from whyso.problem import limits
from whyso.problem.answer import Step
from whyso.problem.errors import LimitExceeded
from whyso.problem.printing import name
from whyso.problem.problem import Problem
from whyso.problem.unknown_graph import COMPLETE
from whyso.reader.discovery import setting
from whyso.reader.discovery.claims import read_claim
from whyso.reader.discovery.relations import Relation, read_relations
from whyso.reader.discovery.setting import Asking, Given
from whyso.reader.discovery.words import Names
from whyso.reader.sentences import sentences
from whyso.reader.statements import Unreadable

# "Depends on" is not here: with nothing statistical around it, it speaks of a cause.
_STATISTICAL = re.compile(r"correlat|independen|associat|statistical|\bdependen|\bco-?var|unrelated|⊥", re.I)
_NO_CORRELATION = re.compile(r"uncorrelated|(?:\bnot?|n't)(?: \w+){0,2} correlat", re.I)
_A_PROBABILITY = re.compile(r"%|\d\.\d")
_BREAK = re.compile(r"(?<=follows:)|(?=\bhypothesis:)|(?<=[.?])(?!(?<=\bi\.)e\.)(?=[^\W\d])", re.I)
_AFTER_A_HEADING = re.compile(r"(relations(?:hips)?[\w ]{0,60}:)", re.I)
_LABEL_ALONE = re.compile(r"(hypothesis:|claim:|conclusion:|following:|variables:)\s+", re.I)
_LONGEST_SENTENCE = 600
_HOW_TO_STATE = (
    'The built-in reader takes sentences such as "A correlates with B." and "A and C are independent given B.", and '
    'one claim about those variables, such as "Does it follow that A directly causes B?" Reword it, or write the '
    "problem in the notation and use `solve`."
)


@dataclass
class Premises:
    """What a text says of an unknown graph, and what it asks."""

    names: list[str]
    relations: list[Relation] = field(default_factory=list)
    givens: set[Given] = field(default_factory=set)
    query: str = ""
    follows: bool = False
    by_correlation: bool = False  # independence and the lack of a correlation were taken to be the same
    steps: list[Step] = field(default_factory=list)

    @property
    def problem(self) -> Problem:
        facts = list(dict.fromkeys(relation.line for relation in self.relations))
        facts += [COMPLETE] if _completes(self.givens) else []
        return Problem(graph=[_unknown(self.names)], facts=facts, query=self.query)

    @property
    def passed_over(self) -> list[tuple[str, str]]:
        """The pairs of which nothing is said, in a text that claims to give every relation."""
        if "all relations" not in self.givens or "all independences" in self.givens:
            return []
        related = {frozenset(relation[:2]) for relation in self.relations}
        return [pair for pair in combinations(self.names, 2) if frozenset(pair) not in related]


class _OtherKind(Exception):
    """The text is not one of these."""


def read_premises(text: str) -> Premises | None:
    """None for a text of another kind. Raises Unreadable for one of this kind with a part that is not understood."""
    if _A_PROBABILITY.search(text) or not _STATISTICAL.search(text):
        return None
    marked = _BREAK.sub("\n\n", _AFTER_A_HEADING.sub("\\1\n\n", _LABEL_ALONE.sub(r"\1 ", text)))
    # A line break may end an item of a list, or only wrap a sentence.
    layouts = dict.fromkeys(tuple(sentences(each)) for each in (marked.replace("\n", "\n\n"), marked))
    failure = None
    for layout in layouts:
        try:
            return _read(layout)
        except Unreadable as error:
            failure = error
        except _OtherKind:
            continue
    if failure:
        raise failure
    return None


def _read(parts: tuple[str, ...]) -> Premises:
    listings = {part: found for part in parts if (found := setting.read_listing(setting.bare(part)))}
    listed = next((listing.names for listing in listings.values()), [])
    names = Names(listed)
    premises, askings, unread = Premises(names.names), list[tuple[str, Asking]](), []
    for part in parts:
        sentence = setting.bare(part)
        if len(part) > _LONGEST_SENTENCE:
            unread.append(part)
        elif part in listings and listings[part].names == listed:
            premises.givens |= {"closed"} if listings[part].closed else set()
            premises.steps.append(
                Step(step="read", summary="Read the variables.", details=[_unknown(listed)], text=part)
            )
        elif not part.endswith("?") and _read_facts(part, sentence, names, premises):
            continue
        elif setting.is_idle(sentence):
            premises.steps.append(Step(step="set_aside", summary="Set aside: it states no fact.", text=part))
        elif givens := setting.read_givens(sentence, len(listed)):
            premises.givens.update(givens)
            details = [COMPLETE] if _completes(set(givens)) else []
            premises.steps.append(Step(step="read", summary="Read what is ruled out.", details=details, text=part))
        elif asking := setting.read_asking(sentence):
            askings.append((part, asking))
        else:
            unread.append(part)
    if not premises.relations:
        raise _OtherKind
    if unread:
        raise Unreadable(f'"{unread[0][:240]}" was not understood. {_HOW_TO_STATE}')
    if not listed:
        _check_distinct(names.names)
    names.close()
    _read_question(askings, names, premises)
    return premises


def _read_facts(part: str, sentence: str, names: Names, premises: Premises) -> bool:
    known = len(names.names)
    relations = read_relations(names.skeleton(sentence), names)
    if not relations:
        names.forget_after(known)
        return False
    if len(names.names) > limits.UNKNOWN_GRAPH_VARIABLES:
        raise LimitExceeded(f"The text has more than {limits.UNKNOWN_GRAPH_VARIABLES} variables, which is the limit.")
    premises.relations += relations
    premises.by_correlation |= bool(_NO_CORRELATION.search(sentence))
    lines = [relation.line for relation in relations]
    premises.steps.append(Step(step="read", summary="Read what goes with what.", details=lines, text=part))
    return True


def _read_question(askings: list[tuple[str, Asking]], names: Names, premises: Premises) -> None:
    claims = [(part, asking.claim) for part, asking in askings if asking.claim]
    modes = {asking.follows for _, asking in askings} - {None}
    if len(claims) != 1 or len(modes) > 1:
        raise Unreadable(f"The text asks {'more than one question' if claims else 'no question'}. {_HOW_TO_STATE}")
    ((part, claim),) = claims
    if not (line := read_claim(names.skeleton(claim), names)):
        raise Unreadable(
            f'"{part[:240]}" was not understood as a claim about {", ".join(names.names)}. {_HOW_TO_STATE}'
        )
    # A hypothesis that is set beside premises, with no question, is put forward as following from them.
    premises.by_correlation |= "correlat" in claim.lower()
    premises.follows = False not in modes
    premises.query = f"follows({line})" if premises.follows else line
    words = " ".join(part for part, _ in askings)
    premises.steps.append(Step(step="question", summary="Read the question.", details=[premises.query], text=words))


def _check_distinct(names: list[str]) -> None:
    """Without a list, two wordings of one variable would pass for two."""
    stems = {
        name: {re.sub(r"(?<=\w{3})(?:e?s|ing|ed|e)$", "", word) for word in name.lower().split()} for name in names
    }
    for first, second in combinations(names, 2):
        if stems[first] <= stems[second] or stems[second] <= stems[first]:
            raise Unreadable(
                f'"{first}" and "{second}" may or may not be one variable. Use the same words for a variable each '
                'time, or list them first, as in "There are three variables: A, B and C."'
            )


def _completes(givens: set[Given]) -> bool:
    return not givens.isdisjoint({"all relations", "all independences"})


def _unknown(names: list[str]) -> str:
    return f"unknown({', '.join(map(name, names))})"
