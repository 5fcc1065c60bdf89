"""Turns a sentence that asks, or that reports the case that is asked about, into cues, mentions and plain words."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from whyso.reader.lexicon import IRREGULAR, word_set
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Cast, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.questions.cues import CUES
from whyso.reader.prose.questions.estimands import QUANTITIES
from whyso.reader.prose.questions.idioms import IDIOMS
from whyso.reader.prose.questions.mishaps import with_mishaps_denied
from whyso.reader.prose.spotting import Item, mentions, spot
from whyso.reader.prose.text.wording import rewrites, rewritten
from whyso.reader.prose.vocabulary import REMOVING

_SHIELD = "·"  # keeps a word from being taken for a cue
_DENIALS = rewrites(
    (r"doubly (low|high)", r"both \1"),
    (r"(?:fix|fixing|fixed)(?= (?:just |only )?(?:the|a|an|that)\b(?!(?: \S+){1,6} (?:at|to)\b))", "removing"),
    (r"one 's", "the"),
    (
        r"(?<=if )(\w+) would(?= \w+(?:ten|ken|ven)\b| (?:got|left|kept|gone|done|made|paid|sent|worn)\b)",
        r"\1 had",
    ),
    (r"(?:kept|keep|keeping) ((?:the |an? )?\w+) (?:out|away)(?= \?| ,| have|$)", r"got no \1"),
    (r"(?<=if )nobody had(?= \w)", "they had not"),
    (r"(?<=have )kept (?:it|them|him|her|us) out of", "avoided"),
    (r"(?:not have|have been spared)(?= on | under | with )", "not have it"),
    (r"(?<=not )bothered(?: to| with)?", ""),
    (r"(?<=had )forgotten(?: to)?(?= (?!about|how|what|whether)\w)", "not"),
    (r"left ((?:\w+ ){1,3})(?:at home|behind)", r"not brought \1"),
    (r"(?:stop|stopped) (?:sending|giving|offering|using|running|providing)", "removing"),
    (r"(?<=are )without(?= \w+ \?)", "not"),
    (r"(kept|carried) (?:on )?going", r"\1"),
    (r"(test(?:s|ed)? (?:positive|negative)) for (?:the )?\w+(?= [,;?]| and | but |$)", r"\1"),
    (r"nobody (?:had|has)(?= an? | the )", "nobody got"),
    (r"(?:escaped?|dodged?)(?= (?!from |to |if |had |with|when )\w)", "avoided"),
    (r"both of (?:them|these)", "both"),
    (r"(?:stopped|prevented|kept|blocked|barred) from", "not"),
    (r"(?:giving|gave|give|gives|given) up|(?:doing|did|do) away with|(?:got|get|getting) rid of", "removing"),
    (r"(?:ran|run|running) out of|phas(?:e|ed|ing) out|(?:(?<=of )ending|(?<=we )end(?:ed)?)(?= the )", "removing"),
    (r"(?:taking|took|take) away|(?:knock|knocked|knocking) out", "removing"),
    (r"(?:taking|took|take) ((?:\w+ ){1,3})away(?: from)?", r"removing \1"),
    (r"(?:stop|stopped|stopping|prevented) (everyone|everybody|people|them)(?: from)?", r"gave \1 no"),
    (r"(?<!were )(?<!been )taken away", "absent"),
    (r"(?<=were )(?:banned|abolished|removed|prevented|eliminated|taken away)(?= \?| ,| instead| rather|$)", "absent"),
    (r"(?<=been )(?:removed|prevented|eliminated|taken away)(?= \?| ,| instead| rather|$)", "absent"),
)
_NOTHING = rewrites(
    (r"(\w+ed|\w+ught|lost|won|sold|paid|found|got|gave) nothing", r"not \1 it"),
    (r"(?:, )?(?:and|but) (?:i|we) (?:never|did not) (?:heard?|learn(?:ed|t)?|f(?:ou|i)nd out) (?:why|how)$", ""),
    (r"nothing(?= \w+ed\b| was| broke)", "not"),
)
_GETTING_IN = rewrites((r"(?:got|gotten|get) in(?= \?| ,| if| with| anyway|$)", "got admitted"))
_HOW_LIKELY = "(?:chance|probability|likely|probably)"
_SAVING = rewrites(
    (r"(?:saved?|rescued?|fixed(?= it| them))(?: (?:it|him|her|them|the \w+))?", "SAVES"),
    (r"(?:got|gotten|pulled|seen) (?:it|him|her|them|me|us) (?:there|through)|done the trick", "SAVES"),
    (r"(?:changed|reversed) the (?:outcome|result)|turned (?:it|things) a?round", "SAVES"),
    (r"(?<=have )(?:made (?:the|a|any) difference|changed (?:that|anything|things))(?= \?| if| had|$)", "SAVES"),
    (
        r"(?:the (?:outcome|result)|things) (would )?have (?:been|turned|gone) different(?:ly)?",
        r"\1have SAVES",
    ),
    (rf"({_HOW_LIKELY} (?:\S+ ){{0,7}}have) (?:(?:prevented|averted) (?:it|that)|helped(?= \?))", r"\1 SAVES"),
    (r"(an? \w+ would have|would an? \w+ have) done it", r"\1 SAVES"),
)
# Where no variable has their last word, these say that something did not come about.
_NOT_HAPPENING = re.compile(
    r"(?<!\S)(?:(?:stay|remain)(?:ed)? (?:home|idle|intact|whole|silent)|(?<=s )idle|failed|"
    r"lost(?= his| her| their))(?!\S)"
)
_MISHAPS = ["failure", "error", "absent", "lost", "died"]
_ALIKE = 0.45  # a cosine of the encoder
_OPENING = re.compile(r"([a-z' ]+) ([:,]) (?=.{12})")
_NARROWS = re.compile(
    r"(?!going by|taking|using|according|speaking)"
    r"(?:in|among|for|at|on|with|without|when|where|if|during|given|under|after|had|suppose|assum\w+|within|of|\w+ing)\b"
)
_COMPARES_CHANCES = re.compile(rf"\b(?:(?:more|less) {vocabulary.LIKELY}|likelier)\b")
_CHANGED = re.compile(r"(?:increas|reduc|decreas|rais|lower|elevat|improv)ed")
_A_CHANGE = word_set("increase increases rise rises decrease decreases drop cut")
_COMPARATIVES = word_set("higher greater larger bigger better lower smaller")
_NOTICING = vocabulary.stems("learn hear notice know discover confirm witness spot")
_ENDS_A_CLAUSE = word_set("and but , ; ?")
_AFTER_A_SUBJECT = word_set("is has gets who with")
_TAKES_AN_OBJECT = word_set("had has have with")


def items_of(line: str, cast: Cast, *, cues: bool = True) -> list[Item]:
    line = _without_preamble(rewritten(line, QUANTITIES), cast) if cues else rewritten(line, _NOTHING)
    line = _shielded(cast.joined(with_mishaps_denied(rewritten(line, _DENIALS), cast)), cast)
    if not any(cast.owners(word) for word in ("save", "rescue", "fixed")):
        line = rewritten(line, _SAVING)
    if any(concept.own("admitted") or concept.own("accepted") for concept in cast.concepts):
        line = rewritten(line, _GETTING_IN)
    line = _NOT_HAPPENING.sub(lambda found: _as_a_denial(found, cast), line)
    words = (rewritten(line, IDIOMS + CUES) if cues else line).replace(_SHIELD, "").split()
    words = ["no" if _removes(place, words, cast) else word for place, word in enumerate(words)]
    items = _without_anybody(_without_objects(spot(_with_objects(words, cast), cast)))
    for before, item in pairwise(items):
        after_a_verb = isinstance(before, str) and (vocabulary.is_light_verb(before) or before in _TAKES_AN_OBJECT)
        if after_a_verb and isinstance(item, Mention) and item.pointer in ("it", "them", "one"):
            item.pointer = "object"
    return items


def reported(items: Sequence[Item]) -> list[Mention]:
    """The mentions of a report, but for a bare subject: "the parcel" in "the parcel was late"."""
    found = mentions(items)

    def is_subject(mention: Mention, following: Mention) -> bool:
        if not mention.named or not any(map(vocabulary.is_verb, mention.concept.names[0][1:])):
            return False
        between = items[items.index(mention) + 1 : items.index(following)]
        says_more = not mention.is_bare or is_whole(mention) or any(map(vocabulary.is_verb, mention.words))
        return not says_more and vocabulary.JOINERS.isdisjoint(between)

    return [one for one, following in zip_longest(found, found[1:]) if not (following and is_subject(one, following))]


def is_whole(mention: Mention) -> bool:
    """Whether it has the word that says what happens, and not only what it happens to."""
    concept = mention.concept
    return len(concept.sides) > 1 and any(concept.own(word) == list(concept.sides)[-1] for word in mention.words)


def _as_a_denial(found: re.Match[str], cast: Cast) -> str:
    word, before = found[0].split()[-1], found.string[: found.start()]
    may_name_it = any(
        concept.own(word) or concept.side_by_meaning(word) or stem(word) in map(stem, concept.title.split())
        for concept in cast.concepts
    )
    is_a_mishap = word in ("failed", "lost", "home") and any(
        closest_pair(list(concept.sides), _MISHAPS) >= _ALIKE for concept in cast.concepts
    )
    if may_name_it or is_a_mishap or before.endswith(("not ", "not have ")):
        return found[0]
    cast.guesses.append(f'"{found[0]}" says that something did not happen.')
    return "did not" if before.endswith("and ") else "not"


def _without_preamble(line: str, cast: Cast) -> str:
    """Drops "The coroner asks one thing:" and "Before we decide,", but not "In winter,"."""
    opening = _OPENING.match(line)
    if not opening or _NARROWS.match(line) or any(cast.owners(word) or is_mark(word) for word in opening[1].split()):
        return line
    cued = opening[2] == "," and rewritten(opening[1], CUES) != opening[1]
    return line if cued else line[opening.end() :]


def _shielded(line: str, cast: Cast) -> str:
    """Hides from the cues a word that is here part of a variable, as "increase" is in "a price increase"."""
    words = line.split()
    tests = (_is_an_adjective, _is_a_noun, _is_in_a_name)
    return " ".join(
        word + _SHIELD * any(test(words[:place], word, [*words[place + 1 :], "?"], cast) for test in tests)
        for place, word in enumerate(words)
    )


def _is_an_adjective(before: list[str], word: str, after: list[str], cast: Cast) -> bool:
    """As in "the bigger van", "reduced hours" and "if hours were reduced", but not "has it reduced errors"."""
    previous = before[-1] if before else ""
    if previous == "the" and word in _COMPARATIVES:
        return bool(cast.owners(after[0]))
    if not _CHANGED.fullmatch(word) or previous in ("have", "has") or after[0] == "to":
        return False
    line = " ".join([*before, *after])
    is_predicated = previous in vocabulary.COPULAS | {"than", "of"} and after[0] != "by"
    if is_predicated and not re.search(vocabulary.CHANCE, line):
        return True
    return bool(cast.owners(after[0])) and {"has", "did"}.isdisjoint(before[-5:-1])


def _is_a_noun(before: list[str], word: str, after: list[str], cast: Cast) -> bool:
    if word not in _A_CHANGE or not before or not cast.owners(before[-1]) or after[0] in ("when", "if", "?"):
        return False
    if _COMPARES_CHANCES.search(" ".join([*before, *after])):
        return True
    has_an_object = after[0] in vocabulary.DETERMINERS or cast.owners(after[0]) or re.match(vocabulary.CHANCE, after[0])
    return not has_an_object and not {"a", "an", "of"}.isdisjoint(before[-2:-1])


def _is_in_a_name(before: list[str], word: str, after: list[str], cast: Cast) -> bool:
    if not word.islower() or word in ("much", "how", "lower", "cause"):
        return False
    previous = before[-1] if before else "?"
    if any((previous, stem(word)) in pairwise([*name[:-1], stem(name[-1])]) for name in _names(previous, cast)):
        return True  # "shift" in "night shift"
    if word == "down" or not (is_level(word) or vocabulary.is_light(word)):
        is_a_form = word in IRREGULAR or stem(word) in _NOTICING
        return any(word in own.sides or (is_a_form and own.own(word)) for own in cast.concepts)
    if vocabulary.is_light_verb(word) and cast.owners(word):
        return True
    # A general verb is part of a name where the rest of the name follows, as in "keep the job".
    noun = next((own for own in after if own not in vocabulary.DETERMINERS), "?")
    return vocabulary.is_light_verb(word) and any(stem(word) in map(stem, name[:-1]) for name in _names(noun, cast))


def _names(word: str, cast: Cast) -> list[tuple[str, ...]]:
    return [name for concept in cast.owners(word) for name in concept.names]


def _removes(place: int, words: Sequence[str], cast: Cast) -> bool:
    """Whether a word takes away the variable that follows it, as in "banning cars"."""
    word = words[place]
    if not word.islower() or stem(word) not in REMOVING or cast.owners(word):
        return False
    if any(concept.side_by_meaning(word) for concept in cast.concepts):
        return False
    skipped = vocabulary.DETERMINERS | vocabulary.ADVERBS | {"of"}
    following = next((own for own in words[place + 1 : place + 5] if own not in skipped), "?")
    return bool(cast.owners(following)) or following in ("it", "them")


def _with_objects(words: list[str], cast: Cast) -> list[str]:
    """Where a variable is "exposed to pollen", "she was exposed" is about the pollen."""
    full = []
    for before, word, after in zip(["", *words], words, [*words[1:], "?"], strict=False):
        full.append(word)
        is_passive = before in vocabulary.COPULAS | {"not", "never"} and vocabulary.is_past(word)
        if is_passive and vocabulary.is_light_verb(word) and after in _ENDS_A_CLAUSE and not cast.owners(word):
            named = [concept for concept in cast.concepts if any(word in name[:-1] for name in concept.names)]
            if len(named) > 1:
                raise NotUnderstood(f'it is not clear which variable "{word}" refers to')
            full += [own for concept in named for own in concept.anchors[-1:] if own not in words]
    return full


def _without_anybody(items: list[Item]) -> list[Item]:
    """Where a variable is "an actor is famous", "an actor has talent" says nothing of fame."""

    def is_anybody(before: Item, item: Item, after: Item) -> bool:
        if not (isinstance(item, Mention) and item.named and item.concept.names and before in ("a", "an", "random")):
            return False
        subject, *predicate = item.concept.names[0]
        is_a_clause = len(item.concept.sides) > 1 and any(map(vocabulary.is_verb, predicate))
        return is_a_clause and item.words == [subject] and not item.negated and after in _AFTER_A_SUBJECT

    padded = ["", *items, ""]
    return [
        item
        for before, item, after in zip(padded, items, padded[2:], strict=False)
        if not is_anybody(before, item, after)
    ]


def _without_objects(items: list[Item]) -> list[Item]:
    """In "surviving the flu", the flu only completes the verb, if the figures speak of surviving alone."""

    def completes(item: Item, neighbour: Item) -> bool:
        if not (isinstance(item, Mention) and item.named and isinstance(neighbour, Mention) and neighbour.named):
            return False
        return item.is_bare and not item.concept.described and neighbour.concept.described

    padded = ["", *items, ""]
    return [
        item
        for before, item, after in zip(padded, items, padded[2:], strict=False)
        if not (completes(item, before) or completes(item, after))
    ]
