"""Decides which of the names in a text's causal statements and rules are one variable."""

from collections.abc import Sequence

from whyso.reader.meaning import closeness, same_side
from whyso.reader.prose.concepts import Cast, Concept, is_level, is_mark, related, trimmed
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.links import Name

_SYNONYMS = 0.72  # a cosine of the encoder
_SAME = 4


def name_variables(statements: Sequence[Sequence[Name]], cast: Cast) -> dict[Name, Concept]:
    """Names in one statement are different variables. Others are one where a name's words include the other's."""
    names = list(dict.fromkeys(name for statement in statements for name in statement))
    groups: list[list[Name]] = []
    essence = {name: cast.essence(name) for name in names}

    def together(group: list[Name], name: Name) -> bool:
        return any(name in statement and not set(group).isdisjoint(statement) for statement in statements)

    alike: list[list[Name]] = []
    for name in names:
        same = (group for group in alike if _likeness(name, group[0], essence) == _SAME and not together(group, name))
        if group := next(same, []):
            group.append(name)
        else:
            alike.append([name])
    for own in sorted(alike, key=lambda own: -len(essence[own[0]])):
        name, free = own[0], [group for group in groups if not any(together(group, name) for name in own)]
        scores = [max(_likeness(name, other, essence) for other in group) for group in free]
        best = [group for group, score in zip(free, scores, strict=True) if score == max(scores) and score]
        if len(best) > 1 and max(scores) > 1:
            raise NotUnderstood(f'"{" ".join(name)}" may be "{" ".join(best[0][0])}" or "{" ".join(best[1][0])}"')
        if len(best) == 1:
            best[0] += own
        else:
            groups.append(own)
    for name in names:
        for place, word in enumerate(name[1:], 1):
            if (
                word in ("on", "by", "into", "to")
                and name[place + 1 :] in names
                and cast.telling(name[:place])
                and not name[place - 1].endswith("ing")
            ):
                raise NotUnderstood(f'"{" ".join(name)}" may be one variable or two')
    concepts = {}
    for group in sorted(groups, key=lambda group: min(map(names.index, group))):
        first, *others = sorted(group, key=names.index)
        concept = concepts[first] = cast.add(first, graphed=True)
        for other in others:
            concepts[other] = concept
            concept.names.append(trimmed(other))
            for word in essence[other]:
                if not concept.own(word) and not concept.side_by_meaning(word) and not is_level(word):
                    concept.sides[word] = 1
    cast.keep_apart(cast.concepts)
    return concepts


def _likeness(name: Name, other: Name, essence: dict[Name, list[str]]) -> int:
    """From 0, for two variables, to 4, for the same words."""
    mine, theirs = essence[name], essence[other]
    if mine == theirs:
        return _SAME
    if any(len(word) < 3 or word[-1].isdigit() for word in set(mine) ^ set(theirs)):
        return 0
    topics = [[word for word in words if not is_level(word)] or words for words in (mine, theirs)]
    extra = [[word for word in a if not any(_same(word, w) for w in b)] for a, b in (topics, topics[::-1])]
    if not extra[0] and not extra[1]:
        return _SAME
    if not extra[0]:
        return 3 if _same(topics[0][-1], topics[1][-1]) else 2
    if len(extra[0]) == len(topics[0]):
        return int(all(word in other for word in mine))
    return int(all(is_mark(word) for word in extra[0]) and not extra[1]) or int(
        closeness(*extra) >= _SYNONYMS and not all(map(is_mark, extra[0]))
    )


def _same(word: str, other: str) -> bool:
    return word == other or related(word, other) or (same_side(word, other) is not None and not is_level(word))
