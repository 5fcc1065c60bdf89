"""Deals with the words of a question that the facts do not use: each is harmless, is learned, or is declined."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from whyso.reader import lexicon
from whyso.reader.lexicon import word_set
from whyso.reader.meaning import closest_pair
from whyso.reader.phrases import level, stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.learning import conjuncts
from whyso.reader.prose.concepts import Cast, Concept, Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.questions.question import is_whole
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.prose.vocabulary import ADVERBS, AUXILIARIES, DETERMINERS, REMOVING, stems

# Cosines of the encoder.
_SYNONYMS = 0.55
_NEEDED_AND_RELATED = 0.35
_CLEAR_LEAD = 0.1

_MOST_IN_A_REPORT = 3
_MOST_IN_A_QUESTION = 2

# Words of asking, which name no variable and change no quantity.
_OF_ASKING = stems("""
    compute calculate find determine estimate evaluate work give report quantify decide state say tell check obtain
    derive want need mean ask wonder like interest answer question term sense word namely think consider speak
    understand learn know goal aim possible possibly exact expect suppose seem sure help please thanks curious
    mediator mediate intermediate pathway path route channel piece part portion component attain value whatever
    otherwise natural naturally normal normally original originally baseline actual factual factually counterfactual
    counterfactually hypothetical hypothetically causal causally cause produce lead leave left let allow bring brought
    put remain stay contrary opposite fact reality hand nothing else same equal alone own everything anything overall
    altogether told large bound tight sharp best limit end point percentage scale absolute net total population whole
    entire wide randomly drawn draw chosen select typical arbitrary somebody anyway regardless respect regard concern
    relative definition define formal formally technically specifically basically honestly effectively size magnitude
    sign attention situation circumstance event outcome result evidence information basis base according knowledge
    model graph diagram assumption number figure decimal mine yours hers ago earlier before afterwards yet soon next
    new external externally outside deliberately artificially force somehow try instead universal universally policy
    program programme everywhere future go went happen happened true real matter count trial belief believe suspect
    conclude infer claim hold right correct fair imply follow treat treatment confident worried worry look prove
    direction effect toward towards relation kind note remember recall question exercise yesterday morning evening
    monday tuesday wednesday thursday friday saturday sunday last latest recent problem issue fault trouble
    other how aside doubly frozen spare blame sole link alone self name given provided turn apart directly indirectly
    further addition additionally moreover simultaneously rest remaining ordinary usual
    express specify supply assess measure gauge judge reckon establish identify isolate capture describe indicate
    quantity estimand contrast notion concept perspective standpoint viewpoint view lens reading interpretation
    intermediary mediation mechanism chain downstream contribution contribute respond response behave react adjust
    purely solely strictly entirely wholly generally typically broadly collectively aggregate aggregated pooled
    statistically actively conceivably plausibly theoretically logically necessarily presumably accordingly
    consequently therefore thus hence thereby nonetheless nevertheless rather though although despite whichever
    respective corresponding associated relevant described mentioned stated aforementioned available compatible
    consistent permitted guarantee hypothesis premise picture envisage pretend wish seek translate yield entail render
    bet act along tend anticipate balance board chance fixed steady considered taken viewed pinned clamped
""")
_RISKY = re.compile(
    r"\b(?:or|twice|doubl[ei]\w*|halv\w+|tripl\w+|unless|except|why|worth|cost|should|enough|fold|how many|"
    r"^would .* whether|PROB against|relative(?= RAISES| LOWERS| CHANGES))\b|[#<>=]|\b\d"
)
_NOT_RISKY = re.compile(r"(?:ABOVE|BELOW) #\d+|\byes or no\b|\b(?:HELD|SET|at) = ")
_UNDOING = sorted(
    word_set("removing stopping removed stopped banning avoiding losing discouraging delaying restricting hindering")
    | word_set("escaping resisting")
)
_LINKING = AUXILIARIES | ADVERBS | word_set("stayed stays remained kept gone went got")
_VERBS_OF_CHANGE = word_set("raise lower reduce decrease boost cut")
_CHANGE_A_NAME = word_set("""
    loss deficiency deficit shortage relief protection immunity resistance cure removal cessation withdrawal deprivation
    ban problem problems trouble issues spurious parents partner spouse friends neighbours neighbors
""")
_SOME_CASES = word_set("severe serious mild extreme")
_SOME_OF_ALL = stems("child children kid adult night")
# General verbs that, said of a thing, tell which state it is in.
_STATES = word_set("running working standing held holding run ran worked stood well ok okay")


def unknown_words(items: Sequence[Item], cast: Cast, familiar: set[str]) -> list[str]:
    """`familiar` holds the stems of the sentences that were read without a fault."""

    def is_known(word: str) -> bool:
        if vocabulary.is_function(word) or cast.is_light(word) or cast.owners(word) or word in cast.ignored:
            return True
        may_name_a_state = is_mark(word) or stem(word) in REMOVING
        return "_" in word or stem(word) in _OF_ASKING or (stem(word) in familiar and not may_name_a_state)

    return [
        word
        for place, word in enumerate(items)
        if isinstance(word, str) and not is_known(word)
        if not _is_the_bearer(word, place, items, cast) and not _is_the_doer(word, items[:place], familiar)
    ]


def _is_the_doer(word: str, before: Sequence[Item], familiar: set[str]) -> bool:
    """As in "tea drinkers", where the facts have "drink tea"."""
    verb = word.removesuffix("s").removesuffix("er")
    is_an_agent = word.endswith(("er", "ers")) and vocabulary.is_verb(verb) and stem(verb) in familiar
    return is_an_agent and bool(mentions(before[-1:]))


def _is_the_bearer(word: str, place: int, items: Sequence[Item], cast: Cast) -> bool:
    """Whether a strange noun only says who or what the case is about, as in "would the seedlings have died"."""
    before, after = items[place - 1] if place else "", items[place + 1 : place + 3]
    if not after or _may_narrow_or_undo(word):
        return False
    if before in ("every", "each") and (after[0] not in vocabulary.PREPOSITIONS and isinstance(after[0], str)):
        return True
    if before not in ("the", "my", "our", "every", "this", "that", "a", "an"):
        return False
    acts = mentions(items[place - 2 : place - 1]) if place > 1 else []
    if before in ("a", "an") and acts and acts[0].named and acts[0].text == acts[0].concept.title:
        return acts[0].text.endswith("ing")  # "painting a fence", where the facts have "painting"
    if before in ("a", "an") and after[0] in ("who", "that") and "would" in items:
        return True
    if isinstance(after[0], str) and cast.is_unit(after[0]):
        return before in ("my", "our", "this")
    said = next((item for item in after if item not in AUXILIARIES | {"still"}), None)
    if not isinstance(said, Mention) or not said.named or not said.words:
        return False
    sides = list(said.concept.sides)
    return (len(sides) == 1 and after[0] in vocabulary.COPULAS) or all(
        map(vocabulary.is_verb, (said.words[0], sides[0]))
    )


def _may_narrow_or_undo(word: str) -> bool:
    return word in lexicon.NARROWING or is_mark(word) or stem(word) in REMOVING or word[0].isdigit()


def _undoes(word: str) -> bool:
    return stem(word) in REMOVING or word in lexicon.UNDOING or closest_pair([word], _UNDOING) >= _SYNONYMS


def learn_mediators(lines: Sequence[Sequence[Item]], cast: Cast, familiar: set[str]) -> bool:
    """With no graph, a question may be the first to name what an effect goes through. Says whether it was."""
    known = len(cast.concepts)
    for items in lines:
        if "VIA" in items:
            rest = (item if isinstance(item, str) else "" for item in items[items.index("VIA") + 1 :])
            for name in conjuncts(list(takewhile(str.islower, rest))):
                if unknown_words(name, cast, familiar):
                    cast.add(name)
    return len(cast.concepts) > known


def learn_synonyms(lines: Sequence[Sequence[Item]], cast: Cast, familiar: set[str]) -> bool:
    """Ties an unknown word to the variable that it is plainly closest to in meaning. Says whether it tied any."""
    named = {mention.concept for items in lines for mention in mentions(items) if mention.named}
    guessed = len(cast.guesses)
    if len(named) < 2 and _learn_general_words(lines, cast, named):
        return True
    for items in lines:
        for word in unknown_words(items, cast, familiar):
            if stem(word) in REMOVING or word[0].isdigit() or is_level(word) or word in lexicon.NARROWING:
                continue
            neighbour = _neighbour(items.index(word), items)
            candidates = [neighbour] if neighbour else [concept for concept in cast.concepts if concept not in named]
            needed = len(named) < 2 and not neighbour
            found = _closest(word, candidates, _NEEDED_AND_RELATED if needed else _SYNONYMS)
            # The encoder tells a word neither from its opposite nor, among activities, from another of its class.
            if found and (neighbour or not (_has_two_wordings(found[0]) or _are_activities(word, found[1]))):
                concept, own = found
                concept.sides[word] = concept.sides[own]
                cast.guesses.append(f'"{word}" means the same as "{own}".')
                named.add(concept)
    return len(cast.guesses) > guessed


def _learn_general_words(lines: Sequence[Sequence[Item]], cast: Cast, named: set[Concept]) -> bool:
    """After "come to office hours", "office hours" may stand for coming, if nothing else does."""
    nouns = [word for items in lines for word in items if isinstance(word, str) and cast.is_unit(word)]
    found = {
        (word, concept)
        for word in nouns
        for concept in cast.concepts
        if stem(word) in concept.company - cast.units - vocabulary.GENERIC
    }
    meant = {concept for _, concept in found}
    if len(meant) != 1 or meant <= named:
        return False
    for word, concept in found:
        concept.sides[word] = 1
    return True


def _has_two_wordings(concept: Concept) -> bool:
    return 0 in concept.sides.values() or any(map(is_mark, concept.learned))


def _are_activities(*words: str) -> bool:
    return all(word.endswith("ing") for word in words)


def _closest(word: str, candidates: Sequence[Concept], least: float) -> tuple[Concept, str] | None:
    def likeness(own: str) -> float:
        is_its_head = len(own) > 3 and word.endswith(f"{own}ness")  # "airsickness" and "sick"
        return 1.0 if is_its_head else closest_pair([word], [own])

    scores = [(likeness(own), concept, own) for concept in candidates for own in concept.sides]
    if not scores:
        return None
    best, concept, own = max(scores, key=lambda score: score[0])
    rival = max((score for score, other, _ in scores if other is not concept), default=0.0)
    return (concept, own) if best >= least and best - rival > _CLEAR_LEAD else None


def _subject(place: int, items: Sequence[Item]) -> Mention | None:
    """The mention that the word at a place is said of."""
    item = next((item for item in reversed(items[:place]) if item not in _LINKING), None)
    return item if isinstance(item, Mention) and item.named else None


def _neighbour(place: int, items: Sequence[Item]) -> Concept | None:
    near = [_subject(place, items), *mentions(items[place + 1 : place + 2])]
    return next((mention.concept for mention in near if mention and mention.named), None)


def check_question(items: Sequence[Item], cast: Cast, familiar: set[str], scene: set[str]) -> None:
    """Declines it, or lists what is taken for granted about each strange word. `scene` has the stems of the asides."""
    line = " ".join(item if isinstance(item, str) else "§" for item in items)
    if "UNREAD" in items:
        raise NotUnderstood("it is not a question of a kind that is known")
    if risky := _RISKY.search(_NOT_RISKY.sub("", line)):
        raise NotUnderstood(f'with "{risky[0].replace("#", "a figure")}", it is not a question of a kind that is known')
    unknown = unknown_words(items, cast, familiar)
    for word in unknown:
        place = items.index(word)
        rest = items[place + 1 :]
        of_the_scene = stem(word) in scene and bool(mentions(rest[:2])) and not _may_narrow_or_undo(word)
        if of_the_scene or _acts_on_a_mention(word, rest) or _only_describes(word, rest, cast):
            name = mentions(items[place:])[0].text
            cast.guesses.append(f'"{word} {name}" means the same as "{name}".')
        elif len(unknown) <= _MOST_IN_A_QUESTION and _is_idle(word, place, items):
            cast.guesses.append(f'The word "{word}" does not change what is asked.')
        else:
            raise NotUnderstood(f'"{word}" is not a word that the facts use')
    for mention in filter(_has_a_new_degree, mentions(items)):
        if not _SOME_CASES.isdisjoint(mention.words):
            raise NotUnderstood(f'"{mention.text}" may not be the same as "{mention.concept.title}"')
        state = f"{'no ' * (not mention.value)}{mention.concept.title}"
        cast.guesses.append(f'"{mention.text}" means the same as "{state}".')
    _check_groups(items, familiar)
    _check_states(items, familiar)


def _has_a_new_degree(mention: Mention) -> bool:
    """As "heavy users" has, where the facts speak only of users and of others."""
    if not mention.named or not mention.concept.described or mention.concept.levels or mention.concept.states:
        return False
    concept = mention.concept
    return any(is_level(word) and not (concept.own(word) or concept.side_by_meaning(word)) for word in mention.words)


def _check_groups(items: Sequence[Item], familiar: set[str]) -> None:
    """A general noun may still narrow the question, as in "among children" where the facts are about people."""
    for before, word in pairwise(item for item in items if item not in DETERMINERS - {"'s"}):
        is_a_group = before in ("AMONG", "'s", "for", "at", "in", "on", "during")
        if is_a_group and isinstance(word, str) and stem(word) in _SOME_OF_ALL - familiar:
            raise NotUnderstood(f'"{word}" is not a word that the facts use')


def _acts_on_a_mention(word: str, rest: Sequence[Item]) -> bool:
    """As in "swallowing the pill"."""
    following = next((item for item in rest if item not in DETERMINERS), None)
    return isinstance(following, Mention) and word.endswith(("ing", "ed")) and not _undoes(word)


def _only_describes(word: str, rest: Sequence[Item], cast: Cast) -> bool:
    """Whether a strange word stands before a whole name, as "brisk" does in "a brisk walk"."""
    mention = next((item for item in rest[:3] if not isinstance(item, str) or not cast.telling([item])), None)
    if not isinstance(mention, Mention) or not mention.named or _may_narrow_or_undo(word) or _undoes(word):
        return False
    concept = mention.concept
    is_all_there = {concept.own(own) for own in mention.words} >= set(concept.anchors) - concept.learned
    return is_all_there and not vocabulary.is_plural(word)


def _is_idle(word: str, place: int, items: Sequence[Item]) -> bool:
    """Whether a strange word neither touches a mention nor fills a place where a variable could stand."""
    if _may_narrow_or_undo(word) or _undoes(word):
        return False

    def matters(item: Item) -> bool:
        if isinstance(item, Mention) or not item.islower():
            return True
        return vocabulary.is_function(item) and item not in DETERMINERS | AUXILIARIES | ADVERBS

    *_, earlier, previous = [",", ",", *filter(matters, items[:place])]
    following = next((item for item in items[place + 1 :] if item not in DETERMINERS | {"of"}), "")
    if previous == "of" and isinstance(earlier, Mention) and earlier.named and items[place - 1] != "the":
        return all(mention.named for mention in mentions(items[place : place + 5]))  # it only fills out a name
    # In "among trucks that stalled" the trucks are all that there is, while "nurses who" may be some of the people.
    if previous in ("AMONG", "for", "of") and items[place + 1 : place + 2] in (["that"], ["where"], ["which"]):
        return closest_pair([word], ["people", "patients", "workers"]) < _NEEDED_AND_RELATED
    # What is supposed is the same whatever it takes the place of: "had she gone by bus rather than by tram".
    if previous == "THAN" and isinstance(earlier, Mention) and not mentions(items[place : place + 2]):
        return "would" in items and {"PROB", "LIKELY", "MORE", "LESS", "RAISES", "LOWERS"}.isdisjoint(items)
    is_in_an_aside = previous in (",", "(", ":", "what", "i", "we", "you")
    return is_in_an_aside and not isinstance(following, Mention) and following not in ("PROB", "EFFECT")


def check_report(items: Sequence[Item], cast: Cast, familiar: set[str]) -> None:
    """In a report, a strange word may say who or when, but not what became of a variable."""
    unknown = unknown_words(items, cast, familiar)
    if len(unknown) > _MOST_IN_A_REPORT or ":" in items[3:] or "nothing" in items:
        raise NotUnderstood("it does not clearly report what happened")
    for word in unknown:
        subject = _subject(items.index(word), items)
        if not word.isdigit() and ((subject and not is_whole(subject)) or _undoes(word)):
            raise NotUnderstood(f'"{word}" is not a word that the facts use')
    for clause in conjuncts(items):
        is_an_event = any(isinstance(word, str) and vocabulary.is_verb(word) for word in clause[1:])
        if is_an_event and not mentions(clause) and (strange := [word for word in unknown if word in clause]):
            raise NotUnderstood(f'it is not clear which variable "{strange[0]}" speaks of')
    for joint, verb, following in zip(items, items[1:], [*items[2:], "."], strict=False):
        is_an_event = isinstance(verb, str) and vocabulary.is_past(verb) and cast.telling([verb])
        if joint in ("and", "but") and is_an_event and not isinstance(following, Mention):
            raise NotUnderstood(f'it is not clear which variable "{verb}" speaks of')
    _check_states(items, familiar)


def _check_states(items: Sequence[Item], familiar: set[str]) -> None:
    for place, item in enumerate(items):
        if isinstance(item, Mention):
            _check_marks(item)
            _check_it_is_all_there(item, items)
        elif item in _STATES and (subject := _subject(place, items)) and not is_whole(subject):
            concept = subject.concept
            is_a_clause = any(map(vocabulary.is_verb, [*concept.sides, *concept.title.split()[1:]]))
            is_its_own = stem(item) in map(stem, concept.title.split()) or (
                item.endswith("ing") and stem(item) in familiar
            )
            if is_a_clause and not is_its_own:
                raise NotUnderstood(f'it is not clear which state of "{concept.title}" is "{item}"')


def _check_it_is_all_there(mention: Mention, items: Sequence[Item]) -> None:
    """ "Hearing" is not short for "hearing loss"."""
    said = {stem(item) for item in (*items, *mention.words) if isinstance(item, str)}
    for name in mention.concept.names[:1] if mention.named and not mention.in_full else ():
        nouns = [word for word in name if not vocabulary.is_past(word) and not word.endswith("ing")]
        lost = [word for word in nouns if word in _CHANGE_A_NAME and stem(word) not in said]
        if lost and all(word in name for word in mention.words):
            raise NotUnderstood(f'"{mention.text}" may not be the same as "{mention.concept.title}"')


def _check_marks(mention: Mention) -> None:
    """Each word of a mention must tell a state, and they must agree."""
    foreign = [word for word in mention.words if not (mention.named and mention.concept.own(word))]
    if verb := next((word for word in foreign if word in _VERBS_OF_CHANGE), None):
        raise NotUnderstood(f'it is not clear what "{verb}" is said of')
    heights = {level([word]) for word in foreign if is_level(word)}
    is_a_third_state = 0 in heights and mention.named and mention.concept.levels == {1, -1}
    if {1, -1} <= heights or is_a_third_state:
        raise NotUnderstood(f'it is not clear which state "{mention.text}" is')
    for word in foreign if mention.named else ():
        concept = mention.concept
        if is_level(word) or concept.side_by_meaning(word) or word in concept.states:
            continue
        if not concept.described:
            concept.sides[word] = 1
        elif stem(word) not in _OF_ASKING:
            raise NotUnderstood(f'it is not clear which state of "{concept.title}" is "{word}"')
