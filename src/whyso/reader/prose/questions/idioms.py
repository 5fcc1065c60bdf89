"""Brings the everyday ways to put a question to those that the cues know.

HELPS and HARMS leave the direction to whether the outcome is welcome. ANYWAY supposes the cause's other state.
"""

from whyso.reader.prose.questions.synonyms import DOES, MEASURE, WORD
from whyso.reader.prose.text.wording import rewrites
from whyso.reader.prose.vocabulary import LIKELY

_START = r"(?:^|(?<=[,:;?] )|(?<=^so )|(?<=^but )|(?<=^and ))"
_END = r"(?= \?| ,|$)"
_UNCOMPARED = r"(?!.*\b(?:more|less|fewer|than|worse|better|\w+ier|higher|lower|harder|rarer|likely|associated)\b)"
_SUBJECT = rf"((?:(?!who |that |which |of |if |when |not ){WORD} ){{1,5}}?)"
_REALLY = r"(?:(?:actually|really|even|truly) )?"
_IS = rf"{_START}(?:is|are) {_UNCOMPARED}{_SUBJECT}{_REALLY}"
_DOES = rf"{_START}(does|do|did|would|will) {_SUBJECT}{_REALLY}"
_PERSONS = r"(?:people|them|us|me|you|him|her|anyone|someone|\w+s)"
_ADJUSTED = "(?:accounted|controlled|adjusted|allowed|corrected)"
_POINTS = r"(\d+(?:\.\d+)?) (?:percentage points?|points?|pp)"

_PROGRESSIVE = rewrites(
    (rf"{_IS}(rais|increas|reduc|decreas|improv|mak|encourag|discourag)ing(?= \w)", r"does \1\2e"),
    (rf"{_IS}(boost|lower|lift|hurt|harm|help|prevent)ing", r"does \1\2"),
    (rf"{_IS}(?:(cut|put)ting|(get)ting(?= {_PERSONS} to))(?= \w)", r"does \1\2\3"),
    (rf"{_IS}(?:working|effective|any (?:use|good|help)|helpful|beneficial){_END}", r"does \1help"),
    (rf"{_IS}(?:backfiring|harmful|counterproductive){_END}", r"does \1backfire"),
)

_OF_AN_EFFECT = rewrites(
    (rf"{_IS}(?:good|helpful|beneficial|any (?:use|good|help)) (?:for|with)", r"does \1HELPS"),
    (rf"{_IS}(?:bad|harmful) for", r"does \1HARMS"),
    (r"(?:any (?:use|good|help)|helps?) against", "LOWERS"),
    (rf"(does|do|did) {_SUBJECT}{_REALLY}(?:help|work|do any good){_END}", r"\1 \2HELPS"),
    (rf"(does|do|did) {_SUBJECT}{_REALLY}(?:backfire|hurt){_END}", r"\1 \2HARMS"),
    (rf"{_DOES}help(?= through| via| apart| directly| other than)", r"\1 \2HELPS"),
    (rf"{_DOES}help with", r"\1 \2HELPS"),
    (rf"{_DOES}(?:get|lead|cause|persuade|prompt|encourage|induce) (?:more )?({_PERSONS}) to(?! be more| be less)",
     r"\1 \2RAISES \3"),
    (rf"{_DOES}(?:discourage|deter)((?: {_PERSONS} from)?)", r"\1 \2LOWERS\3"),
    (rf"{_DOES}put {_PERSONS} off", r"\1 \2LOWERS"),
    (rf"{_DOES}encourage", r"\1 \2RAISES"),
    (rf"{_START}(does|do) {_UNCOMPARED}{_SUBJECT}make( (?:people|them|us|me|you))(?= \w)", r"\1 \2RAISES\3"),
    (r"by hand|manually|with (?:my|a|our) (?:finger|thumb|hand)s?", ""),
    (rf"if (?:i|we) (?:push|force|pull)(?:ed)? ({WORD}(?: {WORD})?) down", r"IF SET \1 down"),
    (rf"((?:difference|EFFECT) .*,) ((?!with )(?:{WORD} ){{1,2}}(?:minus|vs)(?: {WORD}){{1,3}})(?= \?)", r"\1 with \2"),
    (rf"(?:after |once we )?tak(?:e|ing) {_SUBJECT}into (?:account|consideration)", r"adjusting for \1"),
    (rf"(?:once|after|when|with) {_SUBJECT}(?:(?:is|are|has been|have been) )?(?:{_ADJUSTED} for|taken into account)",
     r"adjusting for \1"),
    (r"(?:allowing|making allowance) for(?! that| this)|taking account of|factoring in", "adjusting for"),
    (r"^(?:just |only )?(?:looking at|going by|in|from) the raw (?:data|numbers|figures|rates) ,", ""),
    (r"^(?:ignoring|forget(?:ting)?(?: about)?|never mind) caus(?:ation|ality) [,:]", "CRUDE ,"),
    (rf"{_START}(?:is|are) {_SUBJECT}{_REALLY}better than(?= (?:\w+ ){{1,3}}\?)", r"does \1HELPS than"),
    (rf"{_START}(?:is|are) {_SUBJECT}{_REALLY}worse than(?= (?:\w+ ){{1,3}}\?)", r"does \1HARMS than"),
    (rf"{_START}(?:does|do|is|are) {_SUBJECT}{_REALLY}mak(?:e|ing) {_SUBJECT}worse{_END}", r"does \1HARMS \2"),
    (r"HARMS (?:things|matters)", "HARMS"),
    (rf"(what is the (?:\w+ )?change in (?:{WORD} ){{1,6}})from(?= \w+ing (?!.*\bto\b))", r"\1resulting from"),
    (rf"(?<=what is the )lift{_END}", "EFFECT"),
    (rf"(?:what|how (?:much|big|large)(?: of)?(?: a)?) difference {DOES} {_SUBJECT}make{_END}", r"what EFFECT of \1"),
    (rf"how many (?:percentage )?points {DOES} {_SUBJECT}add(?: to)?", r"what EFFECT of \1on"),
)  # fmt: skip

_OF_ONE_CASE = rewrites(
    (rf"^(was|were) {_SUBJECT}{_REALLY}(?:necessary|needed|to blame|responsible)(?: for| to)?", r"\2was necessary for"),
    (rf"(?:was|were) {_REALLY}(?:necessary|needed|responsible|decisive){_END}|(?:is|was) why", "was necessary for"),
    (rf"it was ({WORD}(?: {WORD}){{0,3}}) that (?:did it|made the difference)", r"\1 was necessary for"),
    (rf"(?<!have )(?:made the difference|tipped the balance){_END}", "was necessary for"),
    (rf"^did {_SUBJECT}{_REALLY}(?:make (?:a|any|the) difference|matter){_END}", r"\1was necessary for"),
    (rf"^did \w+ {_REALLY}need {_SUBJECT}(?:in order )?to", r"\1was necessary for"),
    (rf"^did {_SUBJECT}{_REALLY}cause(?= the | (?:his|her|my|our|it) )", r"\1was necessary for"),
    (r"^could(?= (?:\S+ ){1,4}have been (?:avoided|prevented|averted))", "would"),
    (rf"(would have (?:\S+ ){{0,5}}?|would (?:\S+ ){{1,2}}have (?:\S+ ){{0,5}}?)(?:anyway|regardless|even so){_END}",
     r"\1ANYWAY"),
)  # fmt: skip

_OF_A_CHANCE = rewrites(
    (r"how (?:sure|confident|certain|worried) (?:(?:can|should) (?:i|we) be|am i|are we)(?: that)?", "how likely that"),
    (rf"^((?:what|how) .*) , (?:whether )?{_SUBJECT}or not(?= \?|$)", r"\1 UNREAD"),
    (
        r"(?:, )?(?:direct and indirect|both routes) (?:combined|together)(?= \?)|^counting both (?:routes|paths) ,",
        "",
    ),
    (r"(?:, )?meaning (?:better|more) than (#\d+)", r"ABOVE \1"),
    (rf"{_START}(is|was|would|will|did|does) {_SUBJECT}probably(?!.*\b(?:more|less|ABOVE)\b)", r"EVEN PROB \1 \2"),
    (rf"{_START}is it (?:non |un)likely (?:that|to)", "EVEN BELOW PROB"),
    (rf"{_START}is it {LIKELY} (?:that|to)(?!.*\b(?:more|less|than)\b)", "EVEN PROB"),
    (rf"(?:(?:is there |an? )+)?at least (?:an? )?(#\d+) {MEASURE}(?: that| of)?", r"ABOVE \1 OREQUAL PROB"),
    (r"(?:is )?(?:at least|no less than) (#\d+)|(#\d+) or more", r"ABOVE \1\2 OREQUAL"),
    (r"(?:is )?(?:at most|no more than) (#\d+)|(#\d+) or less", r"BELOW \1\2 OREQUAL"),
    (rf"(?:over|above|exceeds?|(?:more|bigger|greater|larger) than) {_POINTS}", r"ABOVE POINTS\1"),
    (rf"at most {_POINTS}", r"BELOW POINTS\1 OREQUAL"),
    (rf"at least {_POINTS}", r"ABOVE POINTS\1 OREQUAL"),
    (rf"(?:under|below|(?:less|smaller) than) {_POINTS}", r"BELOW POINTS\1"),
)

IDIOMS = _PROGRESSIVE + _OF_AN_EFFECT + _OF_ONE_CASE + _OF_A_CHANCE
