"""Reads the condition of a rule, such as "the key is turned and the fuse is whole", as the ways it can be met."""

import re
from itertools import product

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.structure.links import Name

Ways = tuple[tuple[Name, ...], ...]  # any one way is enough, and needs all its parts

ANY_ONE = r"(?:at least one|any(?: one)?|one or (?:more|both)|either(?: one)?|one)"
_LONGEST = 9
_MOST_WAYS = 32
_JOINT = r" (?:, and|, or|,|and|or) "
_ANY_OF = re.compile(rf"{ANY_ONE} of (?:[\w ]+? : )?(?P<listing>.* (?:and|or) .*)")
_ALL_OF = re.compile(r"(?:all|both)(?: \w+){0,6} : (?P<listing>.*)|(?:all|each) of (?P<named>.* and .*)")
_ONE_ONLY = re.compile(
    r"(?:exactly|just|only) one of (?P<named>.* (?:and|or) .*)|(?P<listing>.* or .*?)(?: ,)? (?:and|but) not both"
)
_UNSURE = any_of(
    r"not both|exactly one|only one|one of|two of|xor|at most|at least|of (?:them|these|those)",
    r"even|may|might|could|usually|sometimes|often|mostly|probably|likely|tends?|rarely|perhaps|enough to",
    r"wonder\w*|curious|unsure",
    r"occasionally|seldom|almost|nearly|hardly|necessarily|not always|generally|typically|(?<!is )(?<!are )used to",
    r"^(?:where|which|though|although|so|because|since|otherwise|except)|otherwise|if|when|unless",
)
# "No rain or wind" may deny one of the two, or both.
_DENIED_CHOICE = re.compile(r"\b(?:no|not|never|without) [a-z]+ or [a-z]+(?= ,| and |$)")
_EITHER_STATE = re.compile(r"(?<=and )((?:(?!and )\w+ ){1,3}(?:is|are) )either ((?:non )?\w+) or ")
_NEGATIONS = ("not", "non", "no", "never")


def ways_of(text: str) -> Ways:
    text, _, exception = text.replace(" , unless ", " unless ").partition(" unless ")
    if " , " in exception:
        raise NotUnderstood('it is not clear how far "unless" reaches')
    return _combined([_plain_ways(text), denied(_plain_ways(exception))]) if exception else _plain_ways(text)


def exclusive_pair(text: str) -> tuple[Name, Name] | None:
    """The two things of which exactly one must be so."""
    found = _ONE_ONLY.fullmatch(text)
    parts = _listed(found["named"] or found["listing"]) if found else []
    return (parts[0], parts[1]) if len(parts) == 2 else None


def proposition(text: str) -> Name:
    said = re.sub(r"^nobody (?=\w)", "not ", text)
    words = tuple(word for word in said.split() if word not in ("both", "either"))
    is_a_token = any((word.isupper() and len(word) > 2) or word[0] in "#:;=()" or word.isdigit() for word in words)
    if not 0 < len(words) <= _LONGEST or is_a_token or _UNSURE.search(text) or text.startswith("either "):
        raise NotUnderstood(f'"{text}" does not look like one thing that is so or not so')
    return words[2:] if _only_says_who(words) else words


def _only_says_who(words: Name) -> bool:
    """In "the person has eaten", the person is no part of the variable."""
    return (
        len(words) > 3
        and words[0] in vocabulary.DETERMINERS
        and stem(words[1]) in vocabulary.GENERIC
        and words[2] in ("has", "had")
    )


def affirmed(name: Name) -> Name:
    return tuple(word for word in name if word not in _NEGATIONS)


def opposite(name: Name) -> Name:
    return affirmed(name) if sum(word in _NEGATIONS for word in name) % 2 else ("not", *affirmed(name))


def _plain_ways(text: str) -> Ways:
    text = _EITHER_STATE.sub(r"either \1\2 or \1", text)
    if "(" in text:
        return _bracketed_ways(text)
    if _DENIED_CHOICE.search(text):
        raise NotUnderstood("it is not clear how far the negation reaches")
    if found := _ANY_OF.fullmatch(text):
        return tuple((part,) for part in _listed(found["listing"]))
    if found := _ALL_OF.fullmatch(text):
        return _plain_ways(found["listing"] or found["named"])
    if " and " in text and " or " in text:
        return _mixed_ways(text)
    if " , " in text and " and " not in text and " or " not in text:
        raise NotUnderstood('a rule should be a plain list, joined by "and" or "or"')
    if " or " in text:
        return tuple((part,) for part in _listed(text))
    return (tuple(_listed(text)),)


def _mixed_ways(text: str) -> Ways:
    """A comma, "either" or "both" must show which of "and" and "or" binds more tightly."""
    if " , or " in text or " or both " in text:
        return tuple(way for part in re.split(r"(?: ,)? or ", text.removeprefix("either ")) for way in ways_of(part))
    needed, *choices = re.split(rf"(?: ,)? and (?=either |{ANY_ONE} of )| , and ", text)
    if len(choices) != 1 or any(" and " in part and " or " in part for part in (needed, *choices)):
        raise NotUnderstood('it is not clear whether "and" or "or" binds more tightly')
    return _combined([_plain_ways(needed), _plain_ways(choices[0])])


def _bracketed_ways(text: str) -> Ways:
    """As in "(A and B) or not (C or D)"."""
    outside = r"(?![^()]*\))"
    if len(choices := re.split(f" or {outside}", text)) > 1:
        return tuple(way for choice in choices for way in _plain_ways(choice))
    if len(needs := re.split(f" and {outside}", text)) > 1:
        return _combined([_plain_ways(need) for need in needs])
    found = re.fullmatch(r"(?P<not>not |non )?\( (?P<inner>[^()]+) \)", text)
    if not found:
        raise NotUnderstood("it is not clear what the brackets of the rule enclose")
    return denied(_plain_ways(found["inner"])) if found["not"] else _plain_ways(found["inner"])


def _combined(needs: list[Ways]) -> Ways:
    ways: Ways = ((),)
    for need in needs:
        ways = tuple(one + other for one, other in product(ways, need))
        if len(ways) > _MOST_WAYS:
            raise NotUnderstood(f"a rule may have {_MOST_WAYS} alternatives")
    return ways


def denied(ways: Ways) -> Ways:
    return _combined([tuple((opposite(part),) for part in way) for way in ways])


def _listed(text: str) -> list[Name]:
    items = re.split(_JOINT, text.removeprefix("either "))
    return _with_shared_predicate([proposition(item) for item in items], is_a_choice=" or " in text)


def _with_shared_predicate(parts: list[Name], *, is_a_choice: bool) -> list[Name]:
    """In "the primary and the replica are down", the same is said of each."""
    *subjects, last = parts
    verb = next((place for place, word in enumerate(last) if place and word in vocabulary.COPULAS), None)
    if last[0] == "there" or not all(map(_is_a_noun_phrase, subjects)):
        return parts
    if verb is None:
        return _with_shared_verb(subjects, last)
    agrees = last[verb] in ("are", "were") or (is_a_choice and all(len(part) <= 2 for part in subjects))
    return [*(part + last[verb:] for part in subjects), last] if agrees else parts


def _with_shared_verb(subjects: list[Name], last: Name) -> list[Name]:
    """In "the king or the queen vetoes it", the subjects are of one shape, and a verb with its object follows."""
    size = 2 if last[0] in vocabulary.DETERMINERS else 1
    alike = all(len(part) == size and (part[0] in vocabulary.DETERMINERS) == (size == 2) for part in subjects)
    has_an_object = len(last) > size + 1 and last[size + 1] in ("it", "them", "the")
    is_shared = alike and has_an_object and last[0] not in vocabulary.PRONOUNS
    return [*(part + last[size:] if is_shared else part for part in subjects), last]


def _is_a_noun_phrase(name: Name) -> bool:
    rest = name[2:] if name[0] in vocabulary.DETERMINERS else name[1:]
    return name[0] not in vocabulary.PRONOUNS and not any(map(vocabulary.is_verb, rest))
