"""Brings the many ways to word a probability down to a few, and refuses a figure that is no plain probability.

The capitals are tokens for the later steps. REST is whoever was not just named, CONTROL and TREATED are a trial's arms,
TIME follows a figure that counts occasions, OUTCOME comes before its event, MAKEUP comes after the group whose size it
is, OVERALL says that it has no condition, OFALL that it is a share of everyone, and NOBODY and EVERYONE are figures of
zero and one.
"""

import re
from collections.abc import Sequence

from whyso.reader.prose.concepts import Cast
from whyso.reader.prose.faults import NotUnderstood
from whyso.reader.prose.text.wording import rewrites, rewritten
from whyso.reader.prose.vocabulary import AUXILIARIES, CHANCE, SHARE, either

MEASURE = rf"(?:{CHANCE}|{SHARE})"
_FIGURE = r"#\d+"
_ENDS = r"(?= [,;]| ITEM|$)"
_PLAIN_WORD = r"(?!(?:never|always|none|all|too|so|also|same|likewise|and|with|without|for|if|when)\b)[a-z_']+"
_NAME = r"(?:(?!(?:and|or|with|without|if|when|for)\b)\w+ ){0,3}(?!(?:and|or)\b)\w+"
_IF = r"(?:with|without|when|if|for|among|under|given|in|on)"
_NAME_OR_GROUP = rf"(?:with )?{_NAME}"
_WITHIN = rf"(?:for|in|among|on) {_NAME}"
_ANOTHER_CLAUSE = r"[^#,;]+(?:, and|, but|, as do|, vs|;|but) [^#]*#"
_MOVES = r"(?:rise|raise|fall|drop|climb|jump|goe|increase|decrease|reduce|lower|cut|lift)s?"
_MOVED = r"(?:raise[sd]|increase[sd]|decrease[sd]|reduce[sd]|(?:lower|lift|boost)(?:s|ed)|cuts?|takes|took)"
_DESIGN = r"(?:randomi[sz]ed|random|observational|controlled|clinical|rct|blind\w*)"
_SAYS = r"(?:says?|said|lists?|reports|shows|showed|claims|states|notes|indicates?|reveals?)"
_TIME_UNIT = r"(?:hour|day|week|month|quarter|year|season|term|semester)"
_FEW = r"(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|\d+)"
_SPAN = re.compile(
    rf"(?<!\S)(?:(?:within|in|over|during|at|after|by|for) (?:the (?:first|next|following) )?{_FEW} {_TIME_UNIT}s?|"
    rf"(?:last|this|per) (?:{_TIME_UNIT}|spring|summer|autumn|winter)|(?<=\d )(?:a|each) {_TIME_UNIT}|"
    rf"(?<!with )\d+ {_TIME_UNIT}s(?! old| of))(?!\S)"
)

_SOURCES = rewrites(
    (
        rf"^(?:but |yet |however , )?(?:in|from|according to) (?:[\w']+ ){{0,4}}?{_DESIGN}"
        r"(?:(?: [a-z']+){0,8}? [,:]|(?: (?:\w+ )?(?:trial|study|experiment|test|data)| \w+s(?= #))?)",
        "",
    ),
    (rf"^(?:but |yet )?(?:an?|the|our) (?:[\w']+ ){{0,3}}{_DESIGN}[\w ]{{0,50}}? "
     rf"(?:found|finds|gave|reported|saw|{_SAYS})"
     r"(?: that)?", ""),
    (rf"^(?:an? )?{_DESIGN} (?:test|trial|study|experiment) ,", ""),
    (r"^(?:in|from) (?:the|our|my|a) (?:logs|records|data|survey|registry)(?: ,|(?= #))", ""),
    (r"^(?:in|at) (?:our|my|this)(?: [a-z]+){1,2}(?: ,)?(?= #\d+ of [^#]*$)", ""),
    (r"randomly|at random|observationally", ""),
    (r"^(?:according to|going by|looking at(?= \w+ (?:records|data|logs)))(?: [\w']+){1,5} ,", ""),
    (r"^(?:the|our|my|a) (?:\w+ ){1,2}(?:says(?! positive| negative| yes| no)(?: that)?|"
     r"(?:note|say|argue|point)s?(?: out)? that)", ""),
    (rf"^(?:[\w']+ ){{1,7}}(?:{_SAYS}|finds?|found|noticed?|know|knows|reckons?|estimates?|learned|read|heard|told \w+|"
     r"suggests?|saw|see|seen) that", ""),
    (r"^(?:we|i) (?:believe|think|reckon|guess|suspect|expect)(?: that)?(?= (?:about |roughly |only )?#)", ""),
    (r"(?<=and )that(?= #)|(?<=, )that(?= #)", ""),
    (rf"^(?:[\w']+ ){{1,4}}{_SAYS}(?: that|(?=(?: only| about| just)? #| the ))", ""),
)  # fmt: skip
_OPENINGS = rewrites(
    (r"^(?:so|but|yet|and|also|however|right now|at (?:the moment|present)|these days|thing is|"
     r"historically)(?: ,)?", ""),
    (r"(?:\w+ 's |the |our )(?:figure|number|estimate) for", "the rate of"),
    (r"(?:at|in) (?:our|my|this) (?:school|clinic|hospital|company|firm|office|shop|store|club|farm|town|site)", ""),
    (r"(?<=[a-z]s )(?:that )?(?:i|we) (?:take|get|see|receive|sell|make|run|have|use|send)(?= (?:is|are|were) )", ""),
    (r"(?:we|i|you) (?:also |further )?(?:know|have|see|saw|find|found|observe|observed|are told|estimate)(?: that)?"
     r"(?= FORMULA| the | that | #| :)", ""),
    (r"(?:records|data|logs|figures|surveys?|studies) (?:shows?|says?|gives?|suggests?)(?: that)?", ""),
    (r"it is known that|it turns that|^(?:suppose|assume|say|note)(?: that)?", ""),
    (r"^(?:here|now|also|finally|data|facts|given)(?: [,:])?(?= FORMULA)", ""),
)  # fmt: skip
# What adds nothing once a figure is given: its complement, and the name of the other state.
_REDUNDANT = rewrites(
    (rf"(?:, )?(?:and|but|;) (?:{_PLAIN_WORD} ){{1,3}}(?:otherwise|(?:for|in) the rest|the rest of the time){_ENDS}",
     ""),
    (rf"(?:, )?(?:and|while|;) (?:otherwise|the (?:rest|remainder))(?: {_PLAIN_WORD}){{1,6}}$", ""),
    (rf"^([^#]*{_FIGURE}[^#,;]*) (?:, and|, while|,|;|(?<!, )and) (?:the rest|the others|every\w+ else)"
     rf"(?: {_PLAIN_WORD}){{1,6}}$", r"\1"),
    (rf"(?:, )?and (?:{_PLAIN_WORD} |[A-Z] ){{2,5}}the (?:rest|remainder)$", ""),
    (rf", because(?: {_PLAIN_WORD})+$|^independent(?:ly)? of (?:that|this|each other) ,|, independently ,", ""),
    (r"\( (?:rather than|as opposed to|instead of) (?:\w+ ){1,2}\)", ""),
    (r"(?:nearly everyone|almost everyone|almost all|nearly all|most people|a minority|a majority|few)"
     rf" [,(] ({_FIGURE})"
     r" [,)]", r"\1"),
)  # fmt: skip
# Two figures that stand side by side, each of which is moved next to its own words.
_PAIRED = rewrites(
    (r"(?:, )?respectively", ""),
    (rf"^([^#,]+) (?:less|more)(?: often| frequently)? [,:(] ({_FIGURE}) vs ({_FIGURE})(?: \))?(?: ,)?$",
     r"\1 \2 of the time vs \3 for the rest"),
    (rf"(and {_NAME}) ,(?: independently ,)?(?= (?:in|on) {_FIGURE})", r"\1"),
    (rf"^(?:these|they|the two|both) (?:are independent|(?:occur|happen|arise) independently)(?: ,)?"
     rf"(?: occurring)? (?:at|in|on|with probabilities)(?= {_FIGURE} and {_FIGURE})", "both occur in"),
    (rf", (?=(?:in|on|at) {_FIGURE} and {_FIGURE})(?:in|on|at)", "in"),
    (rf"({_FIGURE} {_NAME_OR_GROUP}) and ({_FIGURE} (?:without|non \w+)) ({_WITHIN}) (?:, and|,|;) "
     rf"({_FIGURE}) (?:and|vs) ({_FIGURE}) ({_WITHIN})$", r"\1 \3 and \2 \3 ; \6 , \4 and \5"),
    (rf"(, and {_FIGURE} and {_FIGURE}) of(?= {_NAME}$)", r"\1 among"),
    (rf"(?:, and|, but|;) ({_IF} {_NAME})(?: ,)? both ({_FIGURE})$", r"; \1 , \2 and \2"),
    (rf"^([^#]*#[^#]+#[^#]+?) (?:, and|, but|, vs|;|,) (?:at |in )?({_FIGURE} (?:and|vs) {_FIGURE})(?: of the time)? "
     rf"({_IF} {_NAME})$", r"\1 ; \3 , \2"),
    (rf"(?<=\w )the (?:other|remaining)(?= {_FIGURE}$)", ""),
    (r"(?:when|if) (?:it is )?on(?= [,:;]|$)", "with it"),
    (rf"({_FIGURE}) (on|off) (and|vs|,) ({_FIGURE}) (on|off){_ENDS}", r"\1 \2 it \3 \4 \5 it"),
    (rf"with and without ({_NAME}) (?:are|is|were) ({_FIGURE}) and ({_FIGURE})", r"is \2 with \1 and \3 without \1"),
    (rf"({_FIGURE}) and ({_FIGURE})(?: (?:for|in|among) \w+| of the time)? with and without ({_NAME}){_ENDS}",
     r"\1 with \3 and \2 without \3"),
    (rf"({_FIGURE}) and ({_FIGURE}) (for|in|among|with|under|when|if) ({_NAME}) and (?:\3 )?({_NAME}){_ENDS}",
     r"\1 \3 \4 and \2 \3 \5"),
    (rf"^the (?:probabilities|chances|prevalences) of ({_NAME}) and (?:of )?({_NAME}) are ({_FIGURE}) and ({_FIGURE})$",
     r"the chance of \1 is \3 ; the chance of \2 is \4"),
    (rf"^({_NAME}) and ({_NAME}) (?:(?:occur|arise|are present) with|have) probabilities ({_FIGURE}) and ({_FIGURE})$",
     r"the chance of \1 is \3 ; the chance of \2 is \4"),
    (rf"{_MOVES} from ({_FIGURE} {_IF} [^#,]+?) to ({_FIGURE} (?:{_IF}|otherwise))", r"is \1 and \2"),
    (rf"^({_NAME}) {_MOVES} (the (?:{CHANCE} of|{SHARE} (?:who|that)) {_NAME}) from ({_FIGURE}) to ({_FIGURE})$",
     r"\2 is \4 with \1 and \3 without \1"),
    (rf"^({_NAME}) {_MOVED} ((?!the {CHANCE}){_NAME}) from ({_FIGURE}) to ({_FIGURE})(?= ,| and|$)",
     r"\2 is \4 with \1 and \3 without \1"),
    (rf"(?<=without it )(?:, )?and ({_NAME}) (?:fell|rose|dropped|went) from ({_FIGURE}) to ({_FIGURE})$",
     r"; \1 is \3 with it and \2 without it"),
    (r", (?:rising|falling|dropping|climbing|jumping|increasing|decreasing) to(?= #)", ", and"),
    (rf"\( (?:vs )?({_FIGURE} (?:{_IF}|otherwise)[^#()]*?) ?\)", r"vs \1"),
)  # fmt: skip
_CERTAINTIES = rewrites(
    (r"^nobody(?= .*#)|^no \w+(?= (?:with|without|who) .*#)", "NOBODY of those"),
    (r"((?:who|that) \w+) none of the", r"\1 no"),
    (r"none(?= of (?:those|the) )", "NOBODY"),
    (rf"(NOBODY of those ((?:with|without) (?:an? |the )?\w+) [^#]*{_FIGURE}) of them", r"\1 of those \2"),
    (rf"^(?:all|every)(?= \w+ (?:with|without|who) {_ANOTHER_CLAUSE})", "EVERYONE of"),
    (rf"never (\w+)(?= {_IF} {_ANOTHER_CLAUSE})", r"\1 NOBODY TIME"),
    (rf"always (\w+)(?= {_IF} {_ANOTHER_CLAUSE})", r"\1 EVERYONE TIME"),
    (rf"(and|but) (?:never|0|zero)(?= {_IF}| otherwise)", r"\1 NOBODY TIME"),
    (rf"(and|but) (?:always|1)(?= {_IF}| otherwise)", r"\1 EVERYONE TIME"),
    (rf"({CHANCE} of {_NAME} is) (?:0|zero)(?= {_IF})", r"\1 NOBODY"),
    (rf"({CHANCE} of {_NAME} is) 1(?= {_IF})", r"\1 EVERYONE"),
)  # fmt: skip
# One figure that stands for two.
_SHARED = rewrites(
    (rf"({_FIGURE})( {_IF} [^#]+ and) (?:it is )?the same(?= {_IF}| otherwise)", r"\1\2 \1"),
    (r"(?:, )?(?:regardless|irrespective) of (?:what \w+ do(?:es)?|that|anything else)$", ""),
    (rf"^([^#]*{_FIGURE} of (?!the time)[^#,]+?)(?: ,)? ((?:regardless|irrespective) of (?!whether){_NAME})$",
     r"\2 , \1"),
    (rf"^(?:regardless of )?whether ([^#,]+?)(?: or not)? , ([^#]*{_FIGURE}[^#]*)$", r"if \1 , \2 ; otherwise , \2"),
    (rf"^(?:regardless|irrespective) of ({_NAME}) , ([^#]*{_FIGURE}[^#]*)$", r"with \1 , \2 ; without \1 , \2"),
    (rf"(?:regardless|irrespective) of(?! whether)(?= {_NAME}{_ENDS})", "with or without"),
    (rf"({_FIGURE})(?: of the time)? (?:either way|in (?:both|either) (?:cases?|groups?)|regardless){_ENDS}",
     r"\1 and \1"),
    (rf"({_FIGURE})( of the time)? (?:both )?with (?:or|and) without ((?:\w+ ){{0,2}}\w+){_ENDS}",
     r"\1\2 with \3 and \1 without \3"),
    (rf"({_FIGURE})( of the time)? (?:regardless of )?whether ((?:(?!or )\w+ ){{1,5}}?\w+)(?: or not)?{_ENDS}",
     r"\1\2 if \3 and \1 otherwise"),
    (rf"({_FIGURE})( of the time)? (for|among|in|of) both ((?:\w+ ){{1,3}})and (?=(?:the )?non )",
     r"\1\2 \3 \4and \1 \3 "),
    (rf"({_FIGURE})( of the time)? (for|among|in|of) ((?:\w+ ){{1,3}})and ((?:\w+ ){{1,3}})alike",
     r"\1\2 \3 \4and \1 \3 \5"),
)  # fmt: skip
_GROUPS = rewrites(
    (rf"^((?:the )?\w+) and ((?:the )?non \w+) (?:alike|each|both) ([^#]*{_FIGURE}[^#]*)$",
     r"among \1 , \3 ; among \2 , \3"),
    # A group's size, put in between the group and what is said of it.
    (rf"^(?!{_IF} )([^#,;:(]+) [,(] (?:(?:who|which) (?:are|make|account for) )?(?:about |roughly )?({_FIGURE})"
     r"(?: of (?:\w+ ){0,2}\w+)? [,)] (?!and |but |vs )([a-z][^#]*#.*)$", r"OVERALL \1 MAKEUP \2 ; they \3"),
    (rf"^([^#,;]*{_FIGURE} [^#,;]+) , where(?= [^#,;]*#)", r"\1 ; among them ,"),
    (r"(?:for |in |during )?(?:the )?rest of (?:the )?(?:year|week|day|time|country)(?=(?: ,)? [^#,]*#)", "for REST"),
    (rf"^the ({_FIGURE} of \w+) who ((?:are|have) \w+) (have|are)", r"\1 \2 ; they \3"),
    (r"the latter(?: group)?(?= (?:makes?|made|accounts? for) #)", "they"),
    (r"(high|low) earners", r"those with \1 income"),
    (r"(chooses?|decides?) whether to", r"\1 to"),
    (rf"(?<=; )(?:of|among) the(?= {_FIGURE}(?: of \w+)? (?:who|that) )", r"OVERALL \g<0>"),
    (rf"(?:of|among) the ({_FIGURE}(?: of \w+)?) (?:who|that) ((?:\w+ ){{1,6}}),", r"\1 \2; among them ,"),
    (rf"(?:^|(?<=; ))(?:in|on|for) the (?:other |remaining )?({_FIGURE})(?: of (?:the )?\w+)? (?:where|when|in which)"
     r" ((?:\w+ ){1,7}),", r"OVERALL \2\1 TIME ; when \2,"),
    (r"(?<=[,;] )(#\d+) of (?:whom|which)", r"\1 of them"),
    (r"(?:in|among|within|for|of) (?:that|this) (?:sub)?(?:group|half|subset|minority|majority)", "among them"),
    (r"in (?:that|which) (?:case|event)|in those cases|if so|when (?:it|that) (?:does|happens)(?= ,)", "then"),
    (r"(?:the |all the |all |any )?(?:rest|remainder)|(?:the |all )?others|the other ones", "REST"),
    (r"(?:everyone|everybody|anyone|anything|everything) else", "REST"),
    (r"\w+ elsewhere(?= and [a-z])", "REST"),
    (r"otherwise|elsewhere|(?:if|when) not(?= [,;)]|$)", "for REST"),
    (r"(of|for|on|in|among) (?:the |all )?(?:other|remaining)(?! than)(?: half)?", r"\1 REST"),
    (r"(?<=of REST )[a-z]+s(?= do| did)", ""),
    (r"(?:the |a )?(?:usual care|standard care)|(?<=given )nothing", "CONTROL"),
    (r"(?:the |a )?(?:holdout|control|comparison|placebo|sham)s?(?: (?:group|arm))?", "CONTROL"),
    (r"(?:the )?(?:treatment|treated|test|intervention|active) (?:group|arm)", "TREATED"),
    (r"made to|forced to|assigned to|randomi[sz]ed to|allocated to|told to", "given"),
    (rf"^their(?= (?:\w+ ){{1,2}}{CHANCE})", "among them ,"),
    (r"(?<=of )(?:those|these)(?= [,;]| and | vs |$| (?:are|were|have|had|get|got|do|did|go|went) )", "them"),
    (r"(?<=of )those(?= \w+ (?:and|, and|, vs|vs) #\d+ of REST(?: do| did)?$)", "them"),
    (r"^other [a-z]+s(?= :)", "for REST"),
    (r"^(?:on|for|in|among) (?:those|these) ,", "among them ,"),
    (r"^with (?:those|these) ,", "with them ,"),
    (r"(?:and|,) those(?= (?!who|that|with|on |in |at |not )[a-z]+(?<!ed) (?:at )?#)", "and they"),
    (r"(?:^|(?<=; ))(?:those|these)(?= (?!who|that|which|not |given )(?!\w+(?:ed|ing|en|s) )"
     rf"(?:\w+ ){{1,3}}{_FIGURE} of the time)(?! {_IF} | (?:at|from|over|off) )", "they"),
    (r"(?<=\d of )these(?= \w+(?<!s) )", "them"),
    (r"(?<=\d of )(?:those|these) [a-z]+s(?= [,;]| and | vs |$| (?:are|were|have|had|get|got|do|did) )", "them"),
)  # fmt: skip
_ABSENCES = rewrites(
    (r"(?:out of|not in) state", "non instate"),
    (r"(?:^|(?<=[,;] )|(?<=\d ))not in", "without"),
    (rf"(?!(?:{either(AUXILIARIES)}|and|but|if|when) )(\S+) not (?:on|in(?= it| them))", r"\1 without"),
    (r"in (?:its|their) absence", "without it"),
    (r"in (?:its|their) presence", "with it"),
    (r"outside(?: of)?|(?:^|(?<=[,;] )|(?<=\d ))away from", "without"),
    (r"off(?= (?!(?:and|or|the time|in|on|with|for|when|vs|but|is|it is|at) )[a-z])", "without"),
    (r"(is|are|was|were|being) without(?! it| them)", r"\1 off"),
    (r"without (?:being|having)", "and not"),
    (r"(?:escap|evad|dodg)(?:es?|ed)(?= (?!(?:from|to|with|without|when|if|in|and|at|vs|but) )[a-z])", "do not have"),
)
_MEASURES = rewrites(
    (r"(?:runs?|ran|stands?|sits?|comes?|came) at(?= #)", "is"),
    (rf"^(?!.*{MEASURE}.* leads? )([^#,;:]+?) (?:leads? to|led to|results? in)(?= [a-z])", r"with \1 ,"),
    (rf"^({_NAME} (?:and|plus|without) {_NAME}) (?:gives?|produces?|brings?)(?= [a-z])", r"with \1 ,"),
    (rf"^(?:in )?({_FIGURE}) of the time (?:that|when) ([^#,]+) , ([^#]+)$", r"when \2 , \3 \1 TIME"),
    (r"(?:took|takes?|taken) over(?= #)", "hit"),
    (rf"^({_NAME}) (?:(?:is|are|was|were) (?:followed|accompanied) by|(?:comes?|goes) with)", r"with \1 ,"),
    (r"and (?:its|their) absence", "and without it"),
    (rf"(?:goes|go|went|happens?|comes?|came|fell) (?:to|from)(?= {_FIGURE} of (?!the time))", "occurs in"),
    (rf"(?:we|i) (?:buy|get|source|order|import) ({_FIGURE} of {_NAME})(?= from )", r"\1 are"),
    (r"(?:are|were|come) (?:sold|shipped|fitted|equipped|supplied|built|packed|served) with", "have"),
    (rf"(?:we|i|they|he|she|(?:an?|the) \w+) (?:gives?|gave|offers?|offered|sends?|sent) ({_NAME}) "
     rf"to(?= {_FIGURE} of )", r"\1 occurs in"),
    (rf"(?<=, )with ({_NAME}) (?:on|in|for)(?= {_FIGURE} of )", r"and \1 occurs in"),
    # Any preposition may lead to "30% of them", unless the figure is where a change or a range ends.
    (rf"^((?:(?!(?:up|close|fell|rose|{_MOVES}|{_MOVED}) )[^#\s]+ )+?)(?:next to|to|from)"
     rf"(?= {_FIGURE} of (?!the time|its|their|what|the (?:baseline|usual|original|old|previous)))"
     r"(?! #\d+ [^#,;]*(?<!and )(?<!vs )(?<!but )to #)", r"\1in"),
    (rf"(\w+ed|and|vs|but) (?:next to|to|from)(?= {_FIGURE} of (?!the time))", r"\1 in"),
    (rf"({_FIGURE}) (?:of (?:the |all )?time|times)", r"\1 TIME"),
    (rf"({_FIGURE}) of (?:every(?:one|body)|the (?:total )?population|the (?:total|sample))"
     rf"(?= (?:{either(AUXILIARIES)}) )", r"OFALL \1 of people"),
    (rf"{_FIGURE} of every(?:one|body)(?= [a-z]+s )", r"OFALL \g<0>"),
    (rf"^(?:out )?of (?:all (?:the )?\w+|everyone) ,(?= {_FIGURE})", r"\g<0> OFALL"),
    (rf"({_FIGURE})(?= of all (?:cases|occasions|instances)(?! (?:with|without|where|when|that|in which|of) ))",
     r"OFALL \1"),
    (rf"({_FIGURE}) of (?:the |all )?(?:cases|occasions|instances)(?! (?:with|where|when|that|in which|of))",
     r"\1 TIME"),
    (rf"(?:has|have|with) (?:an? )?joint {CHANCE}(?: of)? ({_FIGURE})", r"MAKEUP \1"),
    (rf"(?:with|at|has|have|had|is|and) (?:an? |the )?(?:overall )?{CHANCE}(?: of| equal to)?(?: about| only)?"
     rf" ({_FIGURE})",
     r"\1 TIME"),
    (rf"(?:(?:with|at|has|have|had) (?:an? )?|an? )({_FIGURE}) {CHANCE}(?! of| that| to)", r"\1 TIME"),
    (rf"an? ({_FIGURE}) ((?:(?!of )[a-z_]+ ){{1,2}})(?:rate|risk)(?! of)", r"\2\1 TIME"),
    (rf"(?:there is |has |have |had |with |faces? |runs? |carr(?:y|ies) |stands? |gives? )?(?:an? )?({_FIGURE})"
     rf" {CHANCE}"
     r" (?:of|that|to)", r"\1 OUTCOME"),
    (rf"(?:is|are) ({_FIGURE}) likely to", r"\1 OUTCOME"),
    (rf"(?:about|roughly|approximately|around|only|just|exactly|some|another|a further|fully|a mere|an estimated|still)"
     rf" ({_FIGURE})", r"\1"),
    (r"(?:makes?|(?<!is )(?<!are )made|accounts? for|accounted for|constitutes?|represents?|comprises?|forms?)"
     rf" ({_FIGURE})(?: of it)?",
     r"MAKEUP \1"),
    (rf"(?<!as )(?:are|were|:) ({_FIGURE}) of (?:it|everyone|people|all \w+|the (?:\w+ )?(?:population|total|sample))"
     rf"(?: overall)?(?= [,;]| and| ITEM|$)", r"MAKEUP \1"),
    (rf"(?:^|(?<=; ))(?![^#]*{MEASURE})({_NAME}s) (?:are|were) ({_FIGURE}) of (?:(?:our|my) \w+|the \w+(?<!ed)(?<!s))"
     r"(?= [,;]| and|$)", r"\1 MAKEUP \2"),
    (rf"(?:at least|no less than|>=) ({_FIGURE})", r"ATLEAST \1"),
    (rf"(?:at most|no more than|<=) ({_FIGURE})", r"ATMOST \1"),
    (r"(?:drops?|dropped|falls?|fell|rises?|rose|climbs?|jumps?|goes|go|went|sinks?|increases?|decreases?|grows?|dips?)"
     rf"(?: down| up)? to ({_FIGURE})", r"is \1"),
    (r"(?:this|that|these|those|the)(?: corresponding| same| matching| equivalent| respective)?"
     r" (?:figure|number|value)s?",
     "it"),
    (r"(?:this|that)(?= is #)|its(?= #)", "it"),
    (r"(?:this|that|these|those|the (?:corresponding|same|respective))"
     r" (?:rates?|chances?|probabilit(?:y|ies)|risks?|shares?)"
     r"(?! of| that)", "it"),
    (rf"joint ({CHANCE} of {_NAME}) with", r"\1 and"),
    (rf"joint ({CHANCE} of {_NAME}) without", r"\1 and no"),
    (r"(?:joint|combined|conditional|base|baseline|background|observed|corresponding|estimated|measured|known|average)"
     r"(?= (?:probabilit|chance|rate|risk|likelihood)\w*)", ""),
    (r"(?<=, )(?:while |and |whereas )?that (of|for)", r"and the probability \1"),
)  # fmt: skip
_JOINTS = rewrites(
    (r"on average|wrongly|falsely|mistakenly|rightly|coincides?|co occurs?|as follows|the following", ""),
    (r"correctly(?= (?!with|when|if|in |on |and|for|vs)[a-z])", ""),
    (r"or (?:more|higher|above|better)|spurious(?= alarm| positive| flag| alert)|at least(?= an? )", ""),
    (r"(?:occur|happen|appear|coincide|go|come)s? together|at once|at the same time|simultaneously", ""),
    (r"independently(?: of(?: \w+){1,4}?(?= [,;]|$))?|the (?:combination|conjunction|pairing) of", ""),
    (r"(?:combines?|pairs?) ((?:\w+ ){1,4})with", r"have \1and"),
    (r", or(?= #)", ", and"),
    (r"(?<=of )(?:going|coming|travell?ing) by", "taking"),
    (r", (?:yet|though|although)", ", but"),
    (r"plus|(?:occurs? )?jointly with", "and"),
    (r"while(?= (?:\w+ ){1,3}\w+$)|(?<=; )that(?= .* , #)", "and"),
    (r"the two(?: are)?|both of (?:them|these)|jointly", "both"),
    (r"both (?:are )?both", "both"),
    (r"(?:as|(?:and )?so) (?:did|do|does|are|were|is|was|have|had)(?= #)", "vs"),
    (r"overall|in total|in all(?= #| ,|$)|altogether|marginal(?:ly)?|unconditional(?:ly)?", "OVERALL"),
    (r"in general|at large|on the whole|all told|across the board", "OVERALL"),
    (r"(?:across|of|in|among) (?:all|the whole|the entire)(?= \w)(?! (?:the )?\w+ (?:who|with|that|on|given))",
     "OVERALL of"),
    (r"given that|condition(?:al|ed) on|provided(?: that)?|assuming(?: that)?|as long as|once|whenever", "when"),
    (r"in which|in the event (?:of|that)|in case of", "when"),
    (r"(?:is|are) (?:likewise |also )?(?:found|seen|present|observed)(?= in #| among #)", "occurs"),
    (r"(among|of|for|in) (?:the |all |our )?\d+(?= [a-z])", r"\1"),
)  # fmt: skip

_CHANGES_BY = r"(?:rises?|falls?|drops?|\w*creases?|raises?|lowers?|reduces?|cuts?|differs?|up|down)(?: \w+){0,3} by"
_DENIES_IT = r"(?<!do )(?<!does )(?<!did )(?<!if )(?<!who are )(?<!who were )not"
_BEFORE_NO_PROBABILITY = (
    rf"all but|than|over|under|above|below|nearly|almost|between|from|to|{_CHANGES_BY}|{_DENIES_IT}"
)
_AFTER_NO_PROBABILITY = r"more|less|lower|higher|fewer|greater|points?|percentage|pp|increase|reduction|as|or"
_OF_SOMETHING_ELSE = (
    r"would|should|could|might|if (?:we|everyone|everybody|all|nobody)|either way|regardless|whether|"
    r"relative|ratio|odds|"
    r"correlat\w+|twice as|double|difference|confound\w*|causes?|influences?|unless|except|because|or|than|mean|median|"
    r"^if (?:\w+ ){1,3}had (?:not )?been|(?:is|are|was|were) (?:set|forced) to|interven(?:e|es|ed|ing)|"
    r"#\d+ (?:got|received|took|were (?:on|given|in)) CONTROL$|general public|"
    r"sorry|wrong way|between|#\d+ [^#]*, where(?= [^#]*#)|(?<=\w ), #\d+ of (?:\w+ ){1,3}, (?:is|are|has|have)"
)
_NOT_A_PROBABILITY = re.compile(
    rf"(?<!\S)(?:(?:{_BEFORE_NO_PROBABILITY}) {_FIGURE}|"
    rf"{_FIGURE} (?:TIME )?(?:{_AFTER_NO_PROBABILITY})(?! \w+ (?:,|and|vs))|{_OF_SOMETHING_ELSE})(?!\S)"
)


def plainly(line: str) -> str:
    for rules in (
        _SOURCES,
        _OPENINGS,
        _REDUNDANT,
        _PAIRED,
        _CERTAINTIES,
        _SHARED,
        _GROUPS,
        _ABSENCES,
        _MEASURES,
        _JOINTS,
    ):
        line = rewritten(line, rules)
    return line


def check_plain(line: str) -> None:
    if odd := _NOT_A_PROBABILITY.search(line):
        raise NotUnderstood(f'with "{re.sub(_FIGURE, "...", odd[0])}", the figure may not be a plain probability')
    if len(set(re.findall(rf"(?<!\S)\d+ {_TIME_UNIT}", line))) > 1:
        raise NotUnderstood("its figures are for different periods")


def without_the_period(lines: Sequence[str], cast: Cast) -> list[str]:
    """Drops "within a year" where the text speaks of no other period, for it then tells no figure from another."""
    spans = {span for line in lines for span in _SPAN.findall(line)}
    if len(spans) != 1 or any(cast.owners(word) for span in spans for word in span.split()):
        return list(lines)
    return [" ".join(_SPAN.sub("", line).split()).removeprefix(", ") for line in lines]
