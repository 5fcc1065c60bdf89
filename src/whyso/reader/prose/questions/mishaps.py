"""Reads "it held" and "it stayed up" as saying that a mishap did not happen."""

import re

from whyso.reader.lexicon import word_set
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Concept
from whyso.reader.prose.faults import NotUnderstood

_UNHARMED = re.compile(
    r"(?<!\S)(?:(?:stay(?:ed)?|remain(?:ed)?|been|be|was|were|felt|c[ao]me(?: out)?) "
    r"(?:not down|upright|standing|whole|intact|afloat|fine|ok|okay|all right|unharmed|undamaged)|"
    r"survived?|held|gone ahead|went ahead|(?<=have )run)"
    r"(?= \?| ,| if | had | with| at | on | in | and | but | the last | anyway|$)"
)
_MISHAPS = sorted(
    word_set("""
        collapse topple crack snap burst break breakage
        shatter sink flood burn fried melt rot spoil wilt leak crash fail die
        sick ill injured damaged destroyed cancelled ruined stall jam clog
    """)
)
_ALIKE = 0.7  # a cosine of the encoder
_ANYBODY = word_set("i he she it they we and but")
_BEFORE_THE_VERB = vocabulary.AUXILIARIES | word_set("still")


def is_a_mishap(concept: Concept) -> bool:
    """Whether its name ends in something going wrong, as "the dam bursts" does."""
    name = concept.names[0] if concept.names else ()
    if not name or not vocabulary.NEGATORS.isdisjoint(name) or concept.sides.get(name[-1]) != 1:
        return False
    return stem(name[-1]) in map(stem, _MISHAPS) or closest_pair(name[-1:], _MISHAPS) >= _ALIKE


def with_mishaps_denied(line: str, cast: Cast) -> str:
    """Where the subject does not tell which mishap it is, the cue UNHARMED leaves that to the outcome."""

    def denied(found: re.Match[str]) -> str:
        before, word = line[: found.start()].split(), found[0].split()[-1]
        subject = next((own for own in reversed(before) if own not in _BEFORE_THE_VERB), "not")
        mishaps = list(filter(is_a_mishap, cast.concepts))
        is_named = any(own.own(word) or (own.side_by_meaning(word) and own not in mishaps) for own in cast.concepts)
        if not mishaps or is_named:
            return found[0]
        if subject in vocabulary.NEGATORS and "would" in before:
            raise NotUnderstood(f'it is not clear which state "{subject} {word}" is')
        owners = cast.owners(subject)
        if len(owners) == 1 and owners[0] in mishaps and owners[0].own(subject) != owners[0].names[0][-1]:
            said = found[0].replace("not down", "up")
            cast.guesses.append(f'"{subject} {said}" is the opposite of "{owners[0].title}".')
            return f"not {owners[0].names[0][-1]}"
        if subject in _ANYBODY and len(mishaps) == 1 and len(cast.concepts) == 2 and "would" not in before:
            cast.guesses.append(f'"{found[0]}" is the opposite of "{mishaps[0].title}".'.replace("not down", "up"))
            return f"did not {mishaps[0].names[0][-1]}"
        is_the_case = subject in _ANYBODY or stem(subject) in cast.units or re.fullmatch(vocabulary.SHARE, subject)
        return "UNHARMED" if "would" in before[-4:] and is_the_case and not owners else found[0]

    return _UNHARMED.sub(denied, line)
