"""The many ways to say each small idea of a question, as parts of patterns."""

from whyso.reader.prose.vocabulary import CHANCE, SHARE


def any_of(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


DOES = "(?:does|do|did|would|will)"
ENDING = r"(?:s|es|ed|d)?"
WORD = r"(?:[a-z]\S*|[A-Z]\d?)"  # one that is no cue
EFFECT = r"(?:effect|impact|influence)"
MEASURE = rf"(?:{CHANCE}|{SHARE}|odds|shot|prospects?|propensity|tendency)"
KIND_OF_CHANCE = "(?:joint|conditional|overall|marginal|actual|exact|posterior|resulting|expected)"
MORE = any_of(
    "more|higher|greater|larger|bigger|better|stronger|increased|raised|improved|elevated|heightened|boosted",
    "likelier|commoner",
)
LESS = "(?:less|lower|smaller|fewer|reduced|decreased|lowered|diminished|slimmer|rarer|worse|poorer|weaker)"
RAISES = any_of(
    rf"(?:raise|increase|boost|lift|heighten|elevate|enhance|promote|strengthen|amplify|inflate|augment){ENDING}",
    rf"(?:push|drive|bump|ramp|send){ENDING} up|adds? to|favou?rs?|ups|up(?= (?:the|their|your|my) {MEASURE})",
)
LOWERS = any_of(
    rf"(?:lower|reduce|decrease|lessen|diminish|shrink|curb|depress|weaken|dampen|slash|trim|dent|erode){ENDING}",
    rf"cuts?(?: down)?(?: on)?|(?:bring|push|drive|pull|hold|keep){ENDING} down|hurts?|harms?",
    r"(?:protects?|guards?) (?:\w+ )?(?:against|from)|wards? off",
    rf"(?:worsen|suppress|undermine){ENDING}(?= (?:the|their|your|my) (?:chances?|odds|prospects?))",
)
BRINGS = r"(?:(?:cause|bring|produce|yield|give|lead|result)s?(?: about| to| in)? )?"
BECAUSE = "(?:because of|due to|thanks to|owing to|as a result of|attributable to|caused by|down to)"
SUFFICES = "(?:(?:be|been|is|was) (?:enough|sufficient)|suffice[sd]?)"
AFFECTS = r"(?:(?:affect|influenc|impact|act|bear|contribut)\w*|EFFECT(?! o[fn] ))"
NUDGES = rf"(?:push|drive|pull|bring|send|nudge|move|shift|tip|drag){ENDING}"
SEE = any_of(
    "see|sees|saw|seen|seeing|observ(?:e|es|ed|ing|ation of)|learn(?:s|ed|t|ing)?|(?:find|finds|finding|found) out",
    "know(?:s|ing)?|known|(?:are|am|being|is) (?:told|informed)|notic(?:e|es|ed|ing)|discover(?:s|ed|ing)?",
    "hear(?:s|d|ing)?|news|spot(?:s|ted|ting)?|evidence of|knowledge|confirm(?:s|ed|ing)?|witness(?:ed|ing)?",
    "finding|found(?= to| not to)|(?<=we )find|(?<=i )(?:then )?find|noting|noted",
    "(?:the )?(?:sight|observation|discovery)(?= of| that)",
)
SET = any_of(
    "set|sets|setting|forc(?:e|es|ed|ing)|switch(?:es|ed|ing)?|changing|making|turning|moving|impos(?:e|ed|ing)",
    "interven(?:e|es|ed|ing|tion)(?: on| to| so that)?|bring(?:ing)? about|induc(?:e|ing)",
    "(?<!the )(?<!their )assign(?:ed|ing)?",
    r"mandat\w+|putting|put|gave|pushing|giving|sending|requiring|shifting|flipping|going|introducing|raising",
    "compelling|ensuring|arranging for|administering|applying|(?<=we )(?:apply|applied|give|make|made|administer)",
)
TRAVELS = any_of(
    "runs?|running|passes|passing|pass|flows?|flowing|goes|going|operates?|operating|works|working|acts|acting",
    "travels?|travell?ing|comes|coming|arrives?|arriving|arises|arising",
    "(?:is |as )?(?:carried|transmitted|mediated|routed|channel+ed|passed(?: on)?|relayed|exerted|delivered)",
)
LEAVES_OUT = any_of(
    "(?:disregard|ignor|exclud|discount|remov|block|bypass|neglect|omitt?|subtract|forgett?)(?:e|es|ed|s|ing)?",
    "(?:leav|sett?|putt?|strip+|nett?|tak|shutt?|cutt?|factor)(?:e|es|s|ing)? (?:aside|out|off|away|to one side)",
    "apart from|other than|aside from|besides|net of|beyond|over and above|without|independently of|regardless of",
)
LEFT_OUT = any_of(
    "(?:(?:set|put|left|taken|shut|cut|switched|netted|stripped) )?(?:aside|out|off|to one side|not in it)",
    "ignored|disregarded|excluded|removed|blocked|discounted|omitted|neglected",
)
MEDIATOR = r"(?:mediators?|(?:mediating|intermediate) (?:variables?|factors?))"
ROUTE = "(?:paths?|pathways?|routes?|channels?)"
FILLER = rf"(?:(?!direct)(?:{WORD}|NIE|EFFECT) )"
SHARP = "(?:the )?(?:(?:tightest|sharp|best|tight|sharpest) )?"
HAS = "(?:take|taken|had|have|be|been|attain|attained|reach|reached|assume|assumed|sit|land|settle)"
STAYS = "(?:stays?|stayed|staying|remains?|remained|remaining|left|held|kept|fixed|frozen|pinned)"
