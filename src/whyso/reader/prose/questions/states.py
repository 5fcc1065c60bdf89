"""Checks that the words round each mention of a question leave no doubt which state is meant."""

from collections.abc import Sequence
from itertools import pairwise

from whyso.reader import lexicon
from whyso.reader.lexicon import word_set
from whyso.reader.meaning import same_side
from whyso.reader.phrases import level, stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.concepts import Mention, is_level, is_mark
from whyso.reader.prose.faults import NotUnderstood, unclear_state
from whyso.reader.prose.questions.question import is_whole
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.prose.vocabulary import ADVERBS, AUXILIARIES, REMOVING, stems

# Words of asking, which name no variable and change no quantity.
OF_ASKING = stems("""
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
_LINKING = AUXILIARIES | ADVERBS | word_set("stayed stays remained kept gone went got")
_VERBS_OF_CHANGE = word_set("raise lower reduce decrease boost cut")
_CHANGE_A_NAME = word_set("""
    loss deficiency deficit shortage relief protection immunity resistance cure removal cessation withdrawal deprivation
    ban problem problems trouble issues spurious parents partner spouse friends neighbours neighbors
""")
UNDOES_A_NAME = REMOVING | stems(" ".join(lexicon.UNDOING)) | stems("miss")
_PARTICLES = word_set("out away down back")
_ONLY_ASKS = stems("work figure find turn hand roll send give carry come pick single")
# General verbs that, said of a thing, tell which state it is in.
_STATES = word_set("running working standing held holding run ran worked stood well ok okay")


def subject_of(place: int, items: Sequence[Item]) -> Mention | None:
    """The mention that the word at a place is said of."""
    item = next((item for item in reversed(items[:place]) if item not in _LINKING), None)
    return item if isinstance(item, Mention) and item.named else None


def check_states(items: Sequence[Item], familiar: set[str]) -> None:
    for place, item in enumerate(items):
        if isinstance(item, Mention):
            _check_marks(item)
            _check_it_is_all_there(item, items)
            _check_it_is_one_state(item, items[place + 1 : place + 3])
        elif item in _PARTICLES and stem(item) not in familiar and _ends_a_verb(place, items):
            raise NotUnderstood(f'it is not clear which state "{items[place - 1]} {item}" is')
        elif item in _STATES and (subject := subject_of(place, items)) and not is_whole(subject):
            concept = subject.concept
            is_a_clause = any(map(vocabulary.is_verb, [*concept.sides, *concept.title.split()[1:]]))
            is_its_own = stem(item) in map(stem, concept.title.split()) or (
                item.endswith(("ing", "well")) and stem(item) in familiar
            )
            if is_a_clause and not is_its_own:
                raise NotUnderstood(unclear_state(concept.title, item))


def _ends_a_verb(place: int, items: Sequence[Item]) -> bool:
    """As in "would the lamp go out" and "if we threw away the key", which may undo what they are said of."""
    verb = items[place - 1] if place else ""
    if not isinstance(verb, str) or not verb.islower() or vocabulary.is_function(verb) or stem(verb) in _ONLY_ASKS:
        return False
    return bool(subject_of(place - 1, items) or mentions(items[place + 1 : place + 3]))


def _check_it_is_one_state(mention: Mention, following: Sequence[Item]) -> None:
    """ "Wet and dry days" are all the days, or else two groups."""
    for other in mentions(following) if mention.named and following[:1] == ["and"] else ():
        if other.named and other.concept is mention.concept and other.value != mention.value:
            raise NotUnderstood(f'it speaks of both "{mention.text}" and "{other.text}"')


def check_shared_nouns(found: Sequence[Mention], facts: Sequence[str]) -> None:
    """Where the facts set "novices" against "trained divers", "the divers" may be all of them."""
    pairs = [pair for line in facts for pair in pairwise(["", *line.split()])]
    for mention in found:
        concept = mention.concept
        noun = concept.own(mention.words[0]) if len(mention.words) == 1 else None
        if noun in concept.learned and 0 in concept.sides.values() and not is_mark(mention.words[0]):
            before = [word for word, head in pairs if concept.own(head) == noun]
            if before and all(concept.own(word) and not vocabulary.is_light_verb(word) for word in before):
                raise NotUnderstood(f'"{mention.text}" may not be the same as "{before[0]} {noun}"')


def _check_it_is_all_there(mention: Mention, items: Sequence[Item]) -> None:
    """ "Hearing" is not short for "hearing loss"."""
    said = {stem(item) for item in (*items, *mention.words) if isinstance(item, str)}
    for name in mention.concept.names[:1] if mention.named and not mention.in_full else ():
        nouns = [word for word in name if not vocabulary.is_past(word) and not word.endswith("ing")]
        lost = [word for word in nouns if word in _CHANGE_A_NAME and stem(word) not in said]
        if len(mention.concept.sides) > 1 and mention.is_bare:
            lost += [word for word in name if stem(word) in UNDOES_A_NAME - said]
        if lost and all(word in name for word in mention.words):
            raise NotUnderstood(f'"{mention.text}" may not be the same as "{mention.concept.title}"')


def _check_marks(mention: Mention) -> None:
    """Each word of a mention must tell a state, and they must agree."""
    foreign = [word for word in mention.words if not (mention.named and mention.concept.own(word))]
    if verb := next((word for word in foreign if word in _VERBS_OF_CHANGE), None):
        raise NotUnderstood(f'it is not clear what "{verb}" is said of')
    for word in mention.words if mention.named else ():  # "frozen" is akin to "freezer", and opposed to "thaws"
        sides, own = mention.concept.sides, mention.concept.own(word)
        if own and own != word and any(same_side(word, mine) is False and sides[mine] == sides[own] for mine in sides):
            raise NotUnderstood(unclear_state(mention.concept.title, word))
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
        elif stem(word) not in OF_ASKING:
            raise NotUnderstood(unclear_state(concept.title, word))
