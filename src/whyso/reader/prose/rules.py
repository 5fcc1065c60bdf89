"""Reads rules such as "the lamp is on exactly when the key is turned and the fuse is whole"."""

import re
from typing import NamedTuple

from whyso.reader.prose import vocabulary
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.links import Name
from whyso.reader.prose.wording import rewrites, rewritten


class Rule(NamedTuple):
    effect: Name
    ways: tuple[tuple[Name, ...], ...]  # any one way is enough, and needs all its parts
    whole: bool  # said to be the only ways
    necessary_only: bool = False


_ONLY_THEN = re.compile(
    r"(?: [,;])? (?:and |but )?(?:(?:not|never) otherwise|otherwise (?:it|they) \w+(?: not)?(?: \w+)?|otherwise (?:\w+ ){0,3}(?:not|never)(?: \w+)?|only then|in no other (?:case|way|circumstances?)|"
    r"for no other reason|nothing else(?: \w+){0,4}|(?:it |they )?always \w+(?: so)? (?:then|in that case|when they are|if so)|always then)$"
)
_OPENING = rewrites(
    (
        r"^(?:the |our )?(?:rules?|logic|policy|setup|mechanisms?)(?: \w+)? (?:are|is)(?: that| simple| this| these)?(?: :)?|^(?:\w+ ){0,2}rules? :",
        "",
    ),
    (
        r"^(?:(?:we|i) know|suppose|assume|it is known|we are told|say|as a rule|by rule|here|and|also|further)(?: that| ,)?",
        "",
    ),
    (r"^(?:in|at|under|per|on|by|for|according to) (?:\w+ ){1,4}[,:]|^(?:[\w']+ ){1,6}:(?= .* (?:IFF|if|when|=) )", ""),
    (r"^(?:in|at) (?:our|my|this) (?:\w+ ){1,2}?(?=you |the |an? )", ""),
    (r"at least one of (?:\w+ ){1,6}: (.*)", r"\1"),
    (r"(?:, )?any one is enough", ""),
    (r"whenever|as soon as|provided(?: that)?|as long as|so long as|any time|every time|in the event that", "when"),
    (r"(?:or|and) (?:else )?(?:if|when)", r"\g<0> ~"),
    (r"(or|and) (?:else )?(?:if|when) ~", r"\1"),
    (r"(?:\( |, )?or both(?: \))?|at least one of|always", ""),
    (r"only (?:if|when)|requires|needs", "ONLYIF"),
    (r"unless", "and not"),
    (r"but(?! for)", "and"),
)
_SPLIT = re.compile(r"^(?P<effect>.+?)(?: ,)? (?P<link>IFF|ONLYIF|if|when|=) (?P<causes>.+)$")
_FRONTED = re.compile(r"^(?P<link>if|when) (?P<causes>.+?) (?:, then|,|then) (?P<effect>[^,]+)$")
_LONGEST = 9


def read_rules(line: str) -> list[Rule]:
    """The rules of a sentence, or none if it does not have the form of one."""
    whole = bool(_ONLY_THEN.search(line))
    line = rewritten(_ONLY_THEN.sub("", line), _OPENING)
    parts = re.split(
        r" ; (?:and )?| (?:, and|,) (?=\w+ = )|(?: ,)? (?:and|while) that | , (?:and|while) (?=[^,]* (?:IFF|ONLYIF|if|when) )",
        line,
    )
    found = [_FRONTED.match(part) or _SPLIT.match(part) for part in parts]
    if not all(found):
        return []
    return [_rule(rule, whole) for rule in found if rule]


def _rule(found: re.Match[str], whole: bool) -> Rule:
    effect, link = _proposition(found["effect"]), found["link"]
    if {"and", "or"} & set(effect):
        raise NotUnderstood("a rule should have one outcome")
    return Rule(effect, ways_of(found["causes"]), whole or link in ("IFF", "="), link == "ONLYIF" and not whole)


def ways_of(text: str) -> tuple[tuple[Name, ...], ...]:
    if re.search(r"\b(?:not both|exactly one|only one|two of|even|xor|at most)\b|\(", text) or re.search(
        r"\bno \w+ or \w+$", text
    ):
        raise NotUnderstood('a rule should be a plain list, joined by "and" or "or"')
    ands, ors = (len(re.findall(rf"\b{word}\b", text)) for word in ("and", "or"))
    if ands and ors:
        if " , or " in text or text.startswith("either ") or " or both " in text:
            return tuple(
                way for part in re.split(r"(?: ,)? or ", text.removeprefix("either ")) for way in ways_of(part)
            )
        needed, cut, choice = text.partition(" and either ")
        if not cut or " or " in needed or " and " in choice:
            raise NotUnderstood('it is not clear whether "and" or "or" binds more tightly')
        return tuple(ways_of(needed)[0] + way for way in ways_of(choice))
    parts = _with_shared_predicate([_proposition(part) for part in re.split(r" (?:, and|, or|,|and|or) ", text)])
    return tuple((part,) for part in parts) if ors else (tuple(parts),)


def _proposition(text: str) -> Name:
    words = tuple(word for word in text.split() if word not in ("both", "either"))
    if (
        not words
        or len(words) > _LONGEST
        or any((word.isupper() and len(word) > 2) or word[0] in "#:;=" or word.isdigit() for word in words)
    ):
        raise NotUnderstood(f'"{text}" does not look like one thing that is so or not so')
    return words


def _with_shared_predicate(parts: list[Name]) -> list[Name]:
    """ "The primary and the replica are down" says the same of each."""
    last = parts[-1]
    verb = next((place for place, word in enumerate(last) if place and word in vocabulary.COPULAS), None)
    if verb is None or (last[verb] not in ("are", "were") and any(len(part) > 2 for part in parts[:-1])):
        return parts
    bare = [
        not any(
            word in vocabulary.AUXILIARIES or vocabulary.is_verb(word)
            for word in part[1:][1 if part[0] in vocabulary.DETERMINERS else 0 :]
        )
        for part in parts[:-1]
    ]
    return [part + last[verb:] for part in parts[:-1]] + [last] if all(bare) else parts
