"""Replaces the name of a quantity with its cue, before any other phrase of a question is replaced."""

from whyso.reader.prose.questions.synonyms import DOES, EFFECT, MEASURE
from whyso.reader.prose.text.wording import rewrites
from whyso.reader.prose.vocabulary import CHANCE, SHARE

_AFFIRMED = r"(?:(?!not |no |non )\w+ ){1,4}"

QUANTITIES = rewrites(
    (rf"total (?:natural )?(?:in)?direct {EFFECT}|{SHARE} of (?:the|its|\w+ 's) "
     rf"(?:total )?{EFFECT}|{SHARE} mediated", "UNREAD"),
    (
        rf"(?:average )?(?:causal |treatment )?{EFFECT} (?:of (?:the )?treatment on|on|among) the treated|ett|att",
        "ETT EFFECT",
    ),
    (r"(?:among|for|in|on) the treated(?= \?| ,|$)", "ETT"),
    (r"complier (?:average )?(?:treatment )?effect", "COMPLIERS EFFECT"),
    (r"local average treatment effect|complier average causal effect|cace", "COMPLIERS EFFECT"),
    (r"(?:among|for|in|on) (?:the )?compliers", "COMPLIERS"),
    (rf"controlled direct {EFFECT}|cde", "CDE EFFECT"),
    (r"(?:has|have) the effect of (rais|increas|reduc|decreas|improv)ing", r"\1e"),
    (r"(?:has|have) the effect of (lower|boost)ing", r"\1"),
    (rf"the (?!natural|pure|average|total)([a-z]+) mediated {EFFECT}", r"via \1 , the indirect effect"),
    (rf"(?:natural |pure )?(?:indirect|mediated|mediation) (?:causal )?{EFFECT}|nie", "NIE EFFECT"),
    (rf"(?:natural |pure )?(?:direct|unmediated|non mediated) (?:causal )?{EFFECT}|nde", "NDE EFFECT"),
    (rf"{CHANCE} of necessity and sufficiency|pns", "PNS"),
    (r"(?:(?:is|was) )?(?:both )?necessary and sufficient", "PNS"),
    (rf"{CHANCE} of (?:necessity|causation)|pn|necessity probability", "PN"),
    (rf"{CHANCE} of sufficiency|ps|sufficiency probability", "PS"),
    # "would heal with the cream but not without it"
    (
        r"would ((?:\S+ ){1,5})(?:with|on|under) ((?:\S+ ){1,4}?)(?:, )?(?:but|and|yet) (?:would )?(?:not|fail) (?:\1)?"
        r"(?:without(?: it| them| one)?|otherwise)(?= \?|$)",
        r"PNS PROB \1 SET \2",
    ),
    (
        r"(?:would )?(\w+) (?:if|when) ((?:\S+ ){1,4}?)(?:, )?(?:but|and|yet) (?:would )?not (?:\1 )?"
        r"(?:otherwise|if not(?: \w+)?)(?= \?|$)",
        r"PNS PROB \1 SET \2",
    ),
    (r"would (\w+) (?:IFF|only if) ((?:(?!not )\S+ ){1,4})(?=\?)", r"PNS PROB \1 SET \2"),
    (r"(?<=the )late(?= \?| of (?:\S+ ){1,3}on|$)", "COMPLIERS EFFECT"),
    (rf"(?:for|among) (?:(?:the )?\w+s|those|people) who {_AFFIRMED}only (?:when|if|because) {_AFFIRMED}([,?])",
     r"COMPLIERS \1"),
    (r"by what factor|how many times(?= more| as| higher| likelier)", "what RR"),
    (r"relative risk (?:reduction|increase)|(?:better|worse) off|in relative terms", "UNREAD"),
    (  # the baseline may be how things are now, or nobody having it
        r"how much (?:would|will) (?:\S+ ){1,8}(?:rise|fall|drop|\w+crease|go up|go down) "
        r"if (?:everyone|everybody|nobody|we (?:eliminat|eradicat|abolish|bann)ed)"
        r"(?!.*\b(?:than|instead|vs|compared|opposed|effect)\b)",
        "UNREAD",
    ),
    (r"(?:absolute )?risk reduction", "FALL EFFECT"),
    (r"absolute risk increase", "EFFECT"),
    (rf"(?<=what is the )(?:reduction|decrease|drop|fall)(?= in (?:the )?(?:\w+ )?{MEASURE})", "FALL change"),
    (r"(how much \S+ (?:\S+ ){1,6})(?:fall|drop|decline|go down)(?= with| under| after)", r"\1LESS"),
    (r"(?<=the )gap(?= in| between)", "crude difference"),
    (r"the (?:lift|gain|boost) in (.+?) (?:from|due to) (.+?)(?= ,| \?)", r"the effect of \2 on \1"),
    (r"positive predictive value|ppv", "PPV"),
    (r"negative predictive value|npv", "NPV"),
    (r"(?:crude|raw|observed|unadjusted|naive)(?= risk| odds| relative| difference)", "CRUDE"),
    (r"(?:causal )?(?:risk ratio|relative risk)", "RR EFFECT"),
    (r"(?:causal )?odds ratio", "ODDS EFFECT"),
    (r"(?:(?!the )\w+ )?standardi[sz]ed|(?<=the )adjusted(?= risk)", "causal"),
    (
        rf"(?:what|how (?:much|big|large)(?: of)?(?: a)?) difference {DOES} ((?:\S+ ){{1,8}}?)make (?:to|in|for)",
        r"what effect of \1on",
    ),
    (rf"what {DOES} ((?:\S+ ){{1,8}}?)(?:do (?:to|for)|add to)", r"what effect of \1on"),
    (
        r"(?:(?:population|average|overall|total|net|causal|true|treatment|mean|absolute) )*"
        rf"(?:{EFFECT}|risk difference|uplift)|ate|ace",
        "EFFECT",
    ),
    (r"(?<=EFFECT ), or (?:the )?(?:range|bounds|interval)\b[^?]*(\?|$)", r"\1"),
    (r"(what is the (?:PN|PS|PNS|N[DI]E EFFECT)) , (?:that is|meaning|in other words) [^?]*\?", r"\1 ?"),
    (r"its ((?:[A-Z]+ )?EFFECT)(?! of)", r"\1 of it"),
)  # fmt: skip
