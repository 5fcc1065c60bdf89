"""Accounts for every sentence of a text: it states something, is the question, or has no bearing."""

import re
from dataclasses import dataclass, replace

from whyso.reader import lexicon
from whyso.reader import statements as said
from whyso.reader.claims import read_bare_observation, read_claims
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import akin, analyse, is_light, words_of
from whyso.reader.questions import read_question
from whyso.reader.sentences import sentences
from whyso.reader.slots import Slots
from whyso.reader.statements import Question, Statement, Unreadable

_LONGEST_SENTENCE = 600
_MOST_ASIDE = 5
_RELATED = 0.6  # the cosine of two words
_DENIED_CHANGE = re.compile(r"\b(?:not|never|fail to) (?:raise|increase|boost|lower|reduce|decrease) the\b", re.I)
_LONGEST_QUOTE = 240
_ASKS = re.compile(r"\?|^(?:is|are|does|do|will|would|what|how|should|compute|calculate|find)\b", re.I)
_INSTRUCTION = re.compile(
    r"(?:please )?(?:answer|reply|respond)(?: (?:with|only|just|either))* '?yes'?(?: or |/)'?no'?(?: only)?\W*|"
    r"(?:please )?(?:explain|show)(?: your)? (?:work|reasoning|answer)\W*|(?:hi|hello|thanks|thank you)\W*",
    re.I,
)
_SETS_THE_SCENE = re.compile(r"(?:i|we|my|our|here|(?:(?:consider|imagine|picture) )?an?)\b.*[^:]", re.I)
_EACH_ALONE = re.compile(r"\b(?:both|each|all) (?:cause|lead|result)", re.I)
# A sentence with one of these may bear on the answer even where it names none of the variables.
_MAY_MATTER = re.compile(
    r"[\d%]|n't|\b(?:caus|affect|effect|influenc|impact|depend|confound|correlat|associat|prevent|lead|result|random|"
    r"probab|chance|likel|risk|rate|odds|percent|half|third|quarter|twice|doubl|increas|decreas|rais|reduc|lower|driv|"
    r"determin|hidden|unobserv|unmeasur|latent|measur|select|bias|common|factor|variable|number|figure|statement|"
    r"sentence|wrong|false|mistak|error|typo|correct|revers|swap|opposit|ignor|disregard|retract|outdat|chang|appl|"
    r"actual|however|but\b|except|unless|only|also|both|either|not?\b|never|none|all\b|every|always|most|same|"
    r"above|these|those|they|them|it\b|this\b|that\b|one\b|two|three|four|five|six|seven|eight|nine|ten\b|hundred)",
    re.I,
)
_HOW_TO_STATE = (
    'The built-in reader takes sentences such as "Rain has a direct effect on traffic." and "For days with rain, the '
    'probability of a delay is 40%." Reword it, or write the problem in the notation and use `solve`.'
)
_HOW_TO_ASK = (
    'The built-in reader takes questions such as "Will rain increase the chance of a delay?" and "What is the '
    'probability of a delay given rain?" Reword it, or write the problem in the notation and use `solve`.'
)


@dataclass(frozen=True)
class Parsed:
    statements: tuple[Statement, ...]
    question: Question
    aside: tuple[str, ...]
    vocabulary: frozenset[str]
    population: str  # who everything is about, where the text names them only in passing


def parse(text: str) -> Parsed:
    parts = sentences(text)
    slots = Slots(" ".join(parts))
    statements: list[Statement] = []
    questions, aside, unread = [], [], []
    for sentence in parts:
        if len(sentence) > _LONGEST_SENTENCE:
            raise Unreadable(f"{quoted(sentence)} is too long to read as one statement. {_HOW_TO_STATE}")
        if _INSTRUCTION.fullmatch(sentence):
            aside.append(sentence)
        elif _ASKS.search(sentence):
            questions.append(sentence)
        elif claims := read_claims(sentence, slots):
            statements += claims
        else:
            unread.append(sentence)
    question = _only_question(questions, slots)
    _check_reach(statements)
    deterministic = _is_deterministic(statements, question)
    used = {
        word for part in parts if part not in unread for word in _content(part) + re.findall(r"\ba\b", part.lower())
    }
    for sentence in unread:
        own = _content(sentence)
        related = any(akin(word, other) for word in own for other in used)
        scenic = _SETS_THE_SCENE.fullmatch(sentence) and not _MAY_MATTER.search(sentence) and len(aside) < _MOST_ASIDE
        if scenic and not related and closest_pair(own, [*used]) <= _RELATED:
            aside.append(sentence)
        elif deterministic and related and (observation := read_bare_observation(sentence, slots)):
            statements.append(observation)
        else:
            raise Unreadable(f"{quoted(sentence)} was not understood, and it may bear on the answer. {_HOW_TO_STATE}")
    if not statements:
        raise Unreadable(f"{quoted(question.text)} comes with no facts to answer it from. {_HOW_TO_STATE}")
    vocabulary = frozenset(words_of(" ".join(parts)))
    statements = [_as_rule(s) if deterministic else _as_effects(s, vocabulary) for s in statements]
    statements, population = _settle_populations(statements, question, vocabulary)
    return Parsed(tuple(statements), question, tuple(aside), vocabulary, population)


def quoted(text: str) -> str:
    return f'"{text[:_LONGEST_QUOTE]}..."' if len(text) > _LONGEST_QUOTE else f'"{text}"'


def _only_question(asked: list[str], slots: Slots) -> Question:
    if not asked:
        raise Unreadable(f"The text asks no question. {_HOW_TO_ASK}")
    if len(asked) > 1:
        raise Unreadable(f"The text asks both {quoted(asked[0])} and {quoted(asked[1])} Ask one question at a time.")
    question = None if _DENIED_CHANGE.search(asked[0]) else read_question(asked[0], slots)
    if not question:
        raise Unreadable(f"The question {quoted(asked[0])} was not understood. {_HOW_TO_ASK}")
    return question


def _content(sentence: str) -> list[str]:
    return [word for word in analyse(sentence, ()).words if not is_light(word)]


def _check_reach(statements: list[Statement]) -> None:
    """Refuse a condition that opens or closes one clause of a sentence, where another clause has none of its own."""
    run: list[said.Chance] = []
    for chance in (statement for statement in statements if isinstance(statement, said.Chance)):
        run = run if run and (run[-1].text == chance.text or run[-1].text.endswith(";")) else []
        for earlier in run:
            for condition, other in (earlier.lead, chance), (chance.tail, earlier):
                own = _content(" ".join(other.event))
                apart = other.lead or other.tail or any(akin(a, b) for a in _content(condition) for b in own)
                if condition and not apart:
                    raise Unreadable(
                        f"It is not clear whether {quoted(condition.strip(', '))} holds for every figure in "
                        f"{quoted(other.text)} Give each probability a sentence of its own."
                    )
        run.append(chance)


def _is_deterministic(statements: list[Statement], question: Question) -> bool:
    """Whether "causes" states a rule. Beside probabilities, or a question about the graph, it states an edge."""
    chances = any(isinstance(statement, said.Chance) for statement in statements)
    mechanisms = any(isinstance(statement, said.Mechanism) for statement in statements)
    return mechanisms and not chances and question.kind == "supposition"


def _as_rule(statement: Statement) -> Statement:
    if isinstance(statement, said.Mechanism) and _EACH_ALONE.search(statement.text):
        raise Unreadable(f'{quoted(statement.text)} may need one cause or all. Write "if and only if".')
    return statement


def _as_effects(statement: Statement, vocabulary: frozenset[str]) -> Statement:
    if not isinstance(statement, said.Mechanism) or statement.whole:
        return statement
    causal = re.search(r"\b(?:caus|lead|result)", statement.text, re.I)
    if (
        not causal
        or statement.joiner == "or"
        or any(analyse(p, vocabulary).negated for p in statement.causes + statement.effects)
    ):
        raise Unreadable(
            f'{quoted(statement.text)} may state a rule or only a tendency. Write "if and only if" for a rule, and '
            '"has a direct effect on" for a tendency.'
        )
    return said.Effects(statement.text, statement.causes, statement.effects)


def _settle_populations(
    statements: list[Statement], question: Question, vocabulary: frozenset[str]
) -> tuple[list[Statement], str]:
    """In "30% of X are Y", X is everyone unless the text also treats X as something that varies."""
    shares = [s for s in statements if isinstance(s, said.Chance) and s.population]
    if not shares:
        return statements, ""
    groups = {s.population: analyse(s.population, vocabulary) for s in shares}
    events = [*question.effect, *question.cause]
    for statement in statements:
        if isinstance(statement, said.Chance):
            events += statement.event
        elif isinstance(statement, said.Effects):
            events += statement.causes + statement.effects
    # The subject of a clause, as in "a student passes", is not what varies.
    varying = {
        word for event in events for word in analyse(re.sub(r"^(?:an?|the) \w+ (?=\w)", "", event), vocabulary).words
    }
    bearers = {
        word
        for s in statements
        if isinstance(s, said.Chance)
        for c in s.given
        for word in analyse(c, vocabulary).bearer
    }
    everyone = {
        text: phrase
        for text, phrase in groups.items()
        if not phrase.negated
        and lexicon.NARROWING.isdisjoint(phrase.words)
        and (bearers.issuperset(phrase.words) or not any(akin(w, other) for w in phrase.words for other in varying))
    }
    named = {phrase.topic: text for text, phrase in everyone.items() if not all(map(is_light, phrase.words))}
    if len(named) > 1 or any(phrase.negated and phrase.topic in named for phrase in groups.values()):
        everyone = {text: phrase for text, phrase in everyone.items() if phrase.topic not in named}
        named = {}
    settled = [
        replace(s, given=(s.population,))
        if isinstance(s, said.Chance) and s.population in groups.keys() - everyone
        else s
        for s in statements
    ]
    return settled, next(iter(named.values()), "")
