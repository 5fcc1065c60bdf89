"""Classes of English words that carry a sentence without naming a variable."""

import re
from functools import lru_cache

from whyso.reader import lexicon
from whyso.reader.lexicon import word_set
from whyso.reader.phrases import stem


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def either(words: frozenset[str]) -> str:
    return f"(?:{'|'.join(sorted(map(re.escape, words)))})"


CHANCE = r"(?:probabilit(?:y|ies)|chances?|likelihood|risks?|rates?|prevalence|incidence|frequency)"
SHARE = r"(?:shares?|proportions?|fractions?|percentages?|percent)"
LIKELY = r"(?:likely|probable|common|frequent|often|prevalent|frequently|widespread|apt|prone|liable|plausible)"

DETERMINERS = word_set("a an the their his her its my our your this that these those some any each every all 's such")
COPULAS = word_set("is are was were be been being am")
AUXILIARIES = COPULAS | word_set("has have had having do does did will would can could may might must should shall")
PREPOSITIONS = word_set("""
    of to in on at by from for with as into onto over under among amongst across within during after about per via
    through between upon out up inside
""")
PRONOUNS = word_set("""
    i we you he she it they me us him them one ones someone somebody anyone anybody everyone everybody everything
    something itself themselves himself herself there here mine ours theirs who whom whose which what
""")
ADVERBS = word_set("""
    also too actually really truly indeed still just only simply merely currently then now ever already even again
    itself exactly precisely about roughly approximately around please however meanwhile likewise similarly
    respectively independently separately eventually ultimately subsequently later today tonight so well very quite
    alone finally somehow anyway successfully genuinely definitely certainly together jointly instead directly ok okay
    once duly properly fully
""")
JOINERS = word_set("and or but , ; : ( ) + | if when whenever where while whereas than vs minus unless because whether")
NEGATORS = (
    lexicon.NEGATORS
    | word_set("""
        refuser refusers abstainer abstainers skipper skippers withhold withholds withholding withheld deny denies
        denied denying disable disables disabled disabling unavailable
    """)
) - word_set("prevented preventing prevention miss misses missed zero nothing nobody")
# These follow what they deny.
TRAILING_NEGATORS = word_set(
    "off absent false missing lacking absence disabled withheld refused skipped omitted denied"
)
FUNCTION = (
    DETERMINERS | AUXILIARIES | PREPOSITIONS | PRONOUNS | ADVERBS | JOINERS | word_set("both either = - yes true")
)

# Verbs of having, getting and happening.
_LIGHT_VERBS = stems("""
    take taker get go use receive give make choose chooser become put see show undergo develop suffer come
    bring stay remain occur occurrence happen appear arise present presence strike hit affect afflict find report record
    turn end wind run opt pick assign allocate offer need require earn achieve attain reach obtain exhibit
    display carry possess hold holder recipient contract catch incur face involve feature stand sit account constitute
    represent comprise equal exist result prove manage enable apply set keep leave know observe detect diagnose
    send provide grant administer prescribe follow adopt wear eat drink ride kick emerge befall land lie fall
    work live real actual active available done doing place try decide expose exposure let
""")
# Those of them that say more, so that one may be a variable where nothing follows it.
FULLER_VERBS = stems(
    "stay leave work live land sit place wear eat drink ride catch see hold apply enable attend feature"
)
# What a share may be a share of, and where it may have been seen.
_UNITS = stems("""
    people person individual unit case patient subject participant user customer client student pupil child kid adult
    member resident household family population sample group arm cohort time occasion instance situation day week month
    year hour night run trial trip study experiment test observation record data dataset log registry survey audit
    world town city country region clinic hospital ward school class firm company office team club shop store site
    worker staff applicant candidate shopper visitor buyer citizen folk respondent volunteer mother baby infant newborn
    player item request job task order session visit account farm place area thing sort way figure number value total
    whole entire general random typical particular certain same given specific average claimant defendant
    plaintiff deceased friend lead hire company system model scenario setting version variant side problem event
""")
# These never tell one variable from another.
GENERIC = stems(
    "people person individual unit case patient subject participant time thing way one user student population"
)
_CATEGORIES = stems("""
    amount status state level type kind choice decision option mode method condition outcome result degree rate
    presence quality size category factor variable length speed extent strength availability intensity fate behaviour
    behavior usage uptake assignment membership ownership
""")
_MEASURE = re.compile(f"{CHANCE}|{SHARE}|{LIKELY}")

_VERBS = word_set("""
    abandon accept achieve activate add admit adopt agree answer appear apply approve arrive ask attend attack bear beat
    become beep begin bite bleed blink block bloom blow boil book bounce break bring build burn burst buy call cancel
    carry catch change cheat check choose churn claim clear click climb close collapse come commute complain complete
    comply contain continue contract convert cook cough crack crash cross cure cycle default defect deliver depart
    deploy detect develop die do drink drive drop earn eat emit end enrol enroll enter escalate escape exceed exercise
    experience expire explode fail fall feel find finish fire fit flag flood flower fly follow forget freeze gain
    germinate get give go graduate grow hallucinate halt hand hang happen hatch have heal help hit hold improve include
    install jam jog join keep kill land last lay leak learn leave light linger live lose make meet melt miss move need
    occur open overflow overheat own pass pay perform pick play practise practice prefer print produce progress purchase
    put qualify quit rain reach react read receive recover recur recycle redeem register relapse remain renew reoffend
    reorder repay reply report require resolve respond retry return ride ring rise rot rotate run rust score see sell
    send set settle ship shop show sign sing sink sit skip sleep slip smoke snore solve sound speak speed spend spoil
    spray sprout stall stand start stay stop strike study submit subscribe succeed suffer survive swim switch take talk
    test thrive time train travel trigger trip try turn undergo upgrade use visit vomit vote wait wake walk want watch
    wear wheeze wilt win work write hire donate export
""")
VERBS = frozenset(map(stem, _VERBS))
# A quality, the words for more of it, and those for less.
_SCALES = """
    size | large larger big bigger | small smaller
    length duration | long longer | short shorter
    age | old older elderly | young younger
    severity | severe serious | mild
    difficulty | hard harder difficult | easy easier
    complexity | complex | simple
    strength | strong | weak
    speed | fast | slow
    weight | heavy overweight obese | light slim
    ability | able |
    fame | famous |
    accuracy | correct | wrong
    price cost | expensive | cheap
    temperature heat warmth | hot warm | cold cool
    distance range | far distant | close near
    shift | night | day
    income | wealthy rich affluent |
    location | urban | rural
    sex gender | women female | men male
    crash outage fall collapse | down |
"""
SCALES = {
    (quality, word): side == 0
    for qualities, *ends in (line.split("|") for line in _SCALES.strip().splitlines())
    for quality in stems(qualities)
    for side, words in enumerate(ends)
    for word in words.split()
}
# Done to a thing, these take it away.
REMOVING = stems("""
    remove removal eliminate stop quit cancel cancellation withdraw withdrawal abandon block suppress exclude cease
    cessation ban abolish discontinue deprive deprivation prevent prevention drop scrap ditch repair mend cure
    forbid deactivate revert undo rid eradicate halt suspend
""")


def is_function(word: str) -> bool:
    return (
        word in FUNCTION
        or word in NEGATORS
        or not word[0].isalnum()
        or (word.isupper() and word.isalpha() and len(word) > 1)
    )


@lru_cache(maxsize=8192)
def is_unit(word: str) -> bool:
    is_derived = word.endswith(("ed", "ience", "rly", "kly", "hly", "htly")) or (
        stem(word) == "give" and word != "given"
    )
    return (stem(word) in _UNITS and not is_derived) or word in ("deceased", "mornings", "afternoons", "evenings")


def is_category(word: str) -> bool:
    return stem(word) in _CATEGORIES


def is_light_verb(word: str) -> bool:
    return stem(word) in _LIGHT_VERBS and word != "worn"


@lru_cache(maxsize=8192)
def is_light(word: str) -> bool:
    """Whether a word names a variable only where nothing else does."""
    return is_unit(word) or is_light_verb(word) or stem(word) in _CATEGORIES or bool(_MEASURE.fullmatch(word))


def is_plural(word: str) -> bool:
    regular = word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")) and len(word) > 3
    return regular or word in ("people", "children", "men", "women", "staff", "cattle", "sheep", "fish", "mice")


def is_past(word: str) -> bool:
    irregular = word in lexicon.IRREGULAR and word != lexicon.IRREGULAR[word] and not is_plural(word)
    return (irregular and word not in ("feet", "teeth", "dying")) or (word.endswith("ed") and len(word) > 3)


def is_verb(word: str) -> bool:
    is_a_noun = word.endswith(("ing", "ion", "ure", "er", "ers")) and word.removesuffix("s") not in _VERBS
    return word in AUXILIARIES or is_past(word) or (stem(word) in VERBS and not is_a_noun)
