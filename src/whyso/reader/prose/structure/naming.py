"""Decides which of the names in a text's causal statements and rules are one variable."""

from collections.abc import Sequence
from enum import IntEnum

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import closeness, same_side
from whyso.reader.phrases import stem
from whyso.reader.prose.concepts import Cast, Concept, is_level, is_mark, related, trimmed
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.structure.subjects import Name
from whyso.reader.prose.vocabulary import GENERIC, SCALES, is_function, is_plural, is_verb

_SYNONYMS = 0.72  # a cosine of the encoder
_TIMES = word_set("last this next previous prior current past future yesterday today tomorrow earlier later")
_MAY_HIDE_A_VERB = ("on", "by", "into")


class _Likeness(IntEnum):
    NONE = 0
    LOOSE = 1  # by meaning, or but for a word for a state
    PART = 2  # its words are among the other's
    HEAD = 3  # and the two end alike
    SAME = 4


Essences = dict[Name, list[str]]
Statements = Sequence[Sequence[Name]]


def name_variables(statements: Statements, cast: Cast) -> dict[Name, Concept]:
    """Names in one statement are different variables. Others are one where a name's words include the other's."""
    names = list(dict.fromkeys(name for statement in statements for name in statement))
    for name in names:
        if _may_be_a_clause(name, names, cast):
            raise NotUnderstood(f'"{" ".join(name)}" may be one variable or two')
    essences = {name: cast.essence(name) for name in names}
    groups = _grouped(_alike(names, essences, statements), essences, statements)
    concepts = {}
    for group in sorted(groups, key=lambda group: min(map(names.index, group))):
        first, *others = sorted(group, key=names.index)
        concept = concepts[first] = cast.add(first, graphed=True)
        concept.title = " ".join(word for word in concept.title.split() if word not in ("not", "never"))
        for other in others:
            if _is_narrower(other, first, essences) or _differ_in_kind(other, first):
                raise NotUnderstood(f'it is not clear whether "{" ".join(other)}" is "{" ".join(first)}"')
            concepts[other] = concept
            concept.names.append(trimmed(other))
            for word in essences[other]:
                if not concept.own(word) and not concept.side_by_meaning(word) and not is_level(word):
                    concept.sides[word] = 1
    cast.keep_apart(cast.concepts)
    return concepts


def _may_be_a_clause(name: Name, names: list[Name], cast: Cast) -> bool:
    """Where "sleep" is a variable, "noise on sleep" and "noise wrecks sleep" are effects that went unread."""
    for place, word in enumerate(name[1:-1], 1):
        subject, target = name[:place], name[place + 1 :]
        if target not in names or not cast.telling(subject) or subject[0] in ("whether", "who", "how"):
            continue
        joins = word in _MAY_HIDE_A_VERB and not subject[-1].endswith("ing")
        if (
            joins
            or (word in ("to", "of") and subject in names)
            or (is_plural(word) and not any(map(is_function, subject[-2:])))
        ):
            return True
    return False


def _is_narrower(later: Name, first: Name, essences: Essences) -> bool:
    """A name may be shortened later on, but "birth weight" after "weight" is likely to be something new."""
    added = [word for word in _lacking(essences[later], list(first)) if not is_level(word) and not is_verb(word)]
    if not added or "whether" in first or _lacking(essences[first], essences[later]):
        return False
    return not any(map(is_function, trimmed(later))) or "'s" in later


def _differ_in_kind(one: Name, other: Name) -> bool:
    """As "work pressure" and "blood pressure" do, though "work" alone would name nothing."""
    times = [_TIMES.intersection(name) for name in (one, other)]
    if all(times) and times[0] != times[1]:
        return True
    first, second = ([word for word in trimmed(name) if word != "'s"] for name in (one, other))
    if len(first) != 2 or len(second) != 2 or first[1] != second[1] or _same(first[0], second[0]):
        return False
    kinds = first[0], second[0]
    is_plain = any(is_level(word) or stem(word) in GENERIC or word.endswith(("ing", "ed")) for word in kinds)
    return not is_plain and closeness(kinds[:1], kinds[1:]) < _SYNONYMS


def _together(names: list[Name], others: list[Name], statements: Statements) -> bool:
    return any(not set(names).isdisjoint(own) and not set(others).isdisjoint(own) for own in statements)


def _alike(names: list[Name], essences: Essences, statements: Statements) -> list[list[Name]]:
    """The names, gathered where they have the same words."""
    groups: list[list[Name]] = []
    for name in names:
        for group in groups:
            if _likeness(name, group[0], essences) == _Likeness.SAME and not _together([name], group, statements):
                group.append(name)
                break
        else:
            groups.append([name])
    return groups


def _grouped(alike: list[list[Name]], essences: Essences, statements: Statements) -> list[list[Name]]:
    """Each shorter name joins the one longer name that it is most like."""
    groups: list[list[Name]] = []
    for own in sorted(alike, key=lambda own: -len(essences[own[0]])):
        free = [group for group in groups if not _together(own, group, statements)]
        scores = [max(_likeness(own[0], other, essences) for other in group) for group in free]
        best = [group for group, score in zip(free, scores, strict=True) if score and score == max(scores)]
        if len(best) > 1 and max(scores) > _Likeness.LOOSE:
            name, first, second = (" ".join(group[0]) for group in (own, *best[:2]))
            raise NotUnderstood(f'"{name}" may be "{first}" or "{second}"')
        if len(best) == 1:
            best[0] += own
        else:
            groups.append(own)
    return groups


def _likeness(name: Name, other: Name, essences: Essences) -> _Likeness:
    if essences[name] == essences[other]:
        return _Likeness.SAME
    if not essences[name] or not essences[other]:
        return _Likeness.NONE
    labels = [word for word in set(essences[name]) ^ set(essences[other]) if len(word) < 3 or word[-1].isdigit()]
    if len(labels) > 1 or any(len(word) != 2 or not word.isalpha() for word in labels):
        return _Likeness.NONE  # "gene A" is not "gene B"
    if "'s" in name and "'s" in other and name[name.index("'s") - 1] != other[other.index("'s") - 1]:
        return _Likeness.NONE  # "the mother's age" is not "the father's age"
    if (stem(trimmed(name)[-1]), trimmed(other)[0]) in SCALES and not _lacking(list(trimmed(name)[:-1]), list(other)):
        return _Likeness.PART  # "size" and "large orders"
    mine, theirs = ([word for word in essences[own] if not is_level(word)] or essences[own] for own in (name, other))
    only_mine, only_theirs = _lacking(mine, theirs), _lacking(theirs, mine)
    if not only_mine and not only_theirs:
        return _Likeness.SAME
    if not only_mine:
        return _Likeness.HEAD if _same(mine[-1], theirs[-1]) else _Likeness.PART
    if only_mine == mine:
        loose = all(word in other for word in essences[name])
    elif all(map(is_mark, only_mine)):
        loose = not only_theirs
    else:
        loose = closeness(only_mine, only_theirs) >= _SYNONYMS
    return _Likeness.LOOSE if loose else _Likeness.NONE


def _lacking(words: list[str], others: list[str]) -> list[str]:
    return [word for word in words if not any(_same(word, other) for other in others)]


def _same(word: str, other: str) -> bool:
    return word == other or related(word, other) or (same_side(word, other) is not None and not is_level(word))
