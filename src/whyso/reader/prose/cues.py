"""Replaces the set phrases of a question with one capital word each."""

from whyso.reader.prose.vocabulary import CHANCE, LIKELY, SHARE
from whyso.reader.prose.wording import rewrites

_EFFECT = r"(?:effect|impact|influence)"
_MORE = r"(?:more|higher|greater|larger|bigger|better|increased|raised|improved|elevated|likelier|commoner)"
_LESS = r"(?:less|lower|smaller|fewer|reduced|decreased|lowered|slimmer|rarer|worse|poorer)"
_MEASURE = rf"(?:{CHANCE}|{SHARE}|odds|shot)"
_RAISES = r"(?:rais(?:e|es|ed)|increas(?:e|es|ed)|boost(?:s|ed)?|lift(?:s|ed)?|heighten(?:s|ed)?|elevat(?:e|es|ed)|enhanc(?:e|es|ed)|(?:push|drive|bump)(?:s|es|ed)? up|promotes?|adds? to|strengthens?|favou?rs?)"
_LOWERS = r"(?:lower(?:s|ed)?|reduc(?:e|es|ed)|decreas(?:e|es|ed)|cuts?(?: down)?(?: on)?|lessen(?:s|ed)?|diminish(?:es|ed)?|(?:bring|push|drive|pull)(?:s|es|ed)? down|shrinks?|curbs?|depress(?:es)?|protects? (?:\w+ )?(?:against|from)|weakens?|hurts?|harms?)"
_SEE = r"(?:see|sees|saw|seen|seeing|observ(?:e|es|ed|ing|ation of)|learn(?:s|ed|t|ing)?|(?:find|finds|finding|found) out|know(?:s|ing)?|known|(?:are|am|being|is) told|notic(?:e|es|ed|ing)|discover(?:s|ed|ing)?|hear(?:s|ing)?|news|spot(?:ting)?|evidence of|knowledge|confirm(?:s|ed|ing)?)"
_SET = (
    r"(?:set|sets|setting|forc(?:e|es|ed|ing)|switch(?:es|ed|ing)?|changing|making|turning|moving|impos(?:e|ed|ing)|"
    r"interven(?:e|es|ed|ing|tion)(?: on| to| so that)?|bring(?:ing)? about|induc(?:e|ing)|assign(?:ed|ing)?|mandat\w+|"
    r"putting|put|gave|pushing|giving|sending|requiring|shifting|flipping|going|introducing|raising|lowering)"
)

QUANTITIES = rewrites(
    (rf"(?:average )?(?:causal |treatment )?{_EFFECT} of (?:the )?treatment on the treated|(?:average )?(?:causal |treatment )?{_EFFECT} (?:on|among) the treated|ett|att", "ETT EFFECT"),
    (r"local average treatment effect|complier average causal effect|cace", "COMPLIERS EFFECT"),
    (r"(?:among|for|in|on) (?:the )?compliers", "COMPLIERS"),
    (rf"controlled direct {_EFFECT}|cde", "CDE EFFECT"),
    (rf"(?:natural |pure )?(?:indirect|mediated|mediation) (?:causal )?{_EFFECT}|nie", "NIE EFFECT"),
    (rf"(?:natural |pure )?direct (?:causal )?{_EFFECT}|nde", "NDE EFFECT"),
    (rf"{CHANCE} of necessity and sufficiency|pns|necessary and sufficient", "PNS"),
    (rf"{CHANCE} of (?:necessity|causation)|pn|necessity probability", "PN"),
    (rf"{CHANCE} of sufficiency|ps|sufficiency probability", "PS"),
    (r"positive predictive value|ppv", "PPV"),
    (r"negative predictive value|npv", "NPV"),
    (r"(?:crude|raw|observed|unadjusted|naive) (?=risk|odds|relative|difference)", "CRUDE "),
    (r"(?:causal )?(?:risk ratio|relative risk)", "RR EFFECT"),
    (r"(?:causal )?odds ratio", "ODDS EFFECT"),
    (r"(?:\w+ )?standardi[sz]ed|(?<=the )adjusted(?= risk)", "causal"),
    (rf"(?:(?:population|average|overall|total|net|causal|true|treatment|mean|absolute) )*(?:{_EFFECT}|risk difference|uplift)|ate|ace", "EFFECT"),
)  # fmt: skip
CUES = rewrites(
    (r"(?:, )?(?:i|we) (?:want|need|would like|am trying|are trying|wish) to (?:know|find out|learn|work out|understand)|(?:i am|we are) (?:wondering|curious|asking)(?: about)?|i wonder|tell me|can you (?:tell me|say)|the question is", ""),
    (r"(?:can|could|may|should) (?:we|one|i|you) (?:say|conclude|infer|expect)(?: that)?|(?:is it|would it be) (?:true|the case|fair to say|right to say|correct to say|correct|right) that|does (?:it|this|that) (?:follow|mean|imply|show) that", "whether"),
    (r"(?:can|could|may|should) (?:i|we) (?:\w+ly )?(?:tell|assure|promise|advise) (?:\w+ ){1,3}?that", "whether"),
    (r"(?:what|which) (?:range of values|range|bounds|interval)|what can (?:we|i|one|be) (?:say|said|tell|conclude|know) about", "what"),
    (r"(PN|PS|PNS) (?:of|for) ((?:\S+ ){1,6}?)(?:for|on|in causing|in producing)", r"\1 EFFECT of \2on"),
    (r"(?:and|but) i am stuck|(?:i am|we are) stuck|(?:part|question|problem|exercise) (?:\( \w \)|\w) asks(?: us| me)?(?: for)?", "what"),
    (r"daily|every (?:day|week|time)|each (?:day|week|time)|any given", ""),
    (r"on (?:the )?balance of probabilit(?:y|ies)(?: ,)?", "EVEN"),
    (rf"(?:is it )?more {LIKELY} than not(?: that| to)?|(?:is there )?(?:an? )?(?:better|more|greater) than (?:even|evens|#\d+) {CHANCE}(?: that| of)?", "EVEN PROB"),
    (r"(?:the )?(?:(?:tightest|sharp|best|tight|sharpest) )?(?:upper (?:bound|limit|end)|ceiling|maximum(?: possible)?(?: value)?|(?:largest|highest|greatest|biggest)(?: possible| value)+)(?: on| of| for)?|at (?:the )?most|the most(?! likely)|how (?:large|high|big|great) (?:can|could)|(?<=the )(?:largest|highest|greatest)|bound\w* (?=.* from above)|from above|at best", "UPPER"),
    (r"(?:the )?(?:(?:tightest|sharp|best|tight|sharpest) )?(?:lower (?:bound|limit|end)|floor|minimum(?: possible)?(?: value)?|(?:smallest|lowest|least)(?: possible| value)+)(?: on| of| for)?|at (?:the )?(?:very )?least|the least(?! likely)|how (?:small|low) (?:can|could)|(?<=the )(?:smallest|lowest)|bound\w* (?=.* from below)|from below|at (?:a )?minimum", "LOWER"),
    (r"(?:is )?(?:above|over|(?:more|greater|higher|larger) than|exceeds?|>) (#\d+)", r"ABOVE \1"),
    (r"(?:is )?(?:below|under|(?:less|lower|smaller) than|<) (#\d+)", r"BELOW \1"),
    (r"on average|all else (?:being )?equal|other things (?:being )?equal|(?:, )?(?:as opposed to|rather than|instead of) (?:to )?(?:false|true|0|1)(?: ,)?", ""),
    (r"from (?:0|false|off|absent) to (?:1|true|on|present)|to (?:1|true|present|yes)|= (?:1|true|yes)", ""),
    (r"from (?:1|true|on|present) to (?:0|false|off|absent)|to (?:0|false|no)|= (?:0|false|no)", "off"),
    (r"from (low|high|\w+) to (low|high)", r"to \2"),
    (r"than (?:it (?:was|is|would (?:otherwise )?be)|before|overall|average|usual|in general|in the \w+ overall)(?: [a-z]+)*", ""),
    (r"rather than|instead of|as opposed to|in place of|relative to|minus|vs|compared (?:with|to)|and not(?= the other way)", "THAN"),
    (r"how different", "AMOUNT CHANGES"),
    (r"(?:use|using|apply|applying|by|with) (?:the )?(?:front|back) ?door (?:formula|adjustment|criterion)(?: to)?|exerts?|judging by", ""),
    (r"(?:go|goes|going|went) (?:along )?with|(?:be )?(?:associated|linked) with|accompan(?:y|ied by)|(?:a )?(?:sign|signal|indication|evidence) (?:of|that)|(?:signal|indicate|suggest|predict|point to)", "CRUDE"),
    (r"(?:push|drive|pull|bring|send|nudge|move)(?:s|es|ed)?((?: \S+){1,6}?) up", r"RAISES\1"),
    (r"(?:push|drive|pull|bring|send|nudge|move)(?:s|es|ed)?((?: \S+){1,6}?) down", r"LOWERS\1"),
    (r"(?:rais|lower|cut|cutt|increas|reduc|decreas|boost|dropp?)(?:e|ed|ing)?(?=(?: \S+){0,4} to (?:low|high|little|a lot|(?:a )?(?:low|high) \w+))", "SET"),
    (r"worst case(?: ,)?|tian pearl|manski|bounds are fine|at face value|all the same|in the sense(?: of)?|in (?:the )?but for sense|compulsory|mandatory", ""),
    (r"(?:give|find|compute|what are) (?:me )?(?:the )?bounds(?: on| for)?", "what"),
    (rf"how {LIKELY}(?: is it| would it be| was it)?(?: that| for)?", "AMOUNT PROB"),
    (r"(?:by )?how (?:much|far|large|big|great|strongly|strong|many (?:percentage )?points)|by what (?:amount|margin)|to what (?:extent|degree)|(?:the )?(?:size|magnitude|value) of(?= the \w* ?EFFECT| this| that)|quantify|as a number", "AMOUNT"),
    (rf"(?:an? )?{_MORE} (?:overall )?{_MEASURE}(?: of| that| at| to)?", "MORE PROB"),
    (rf"(?:an? )?{_LESS} (?:overall )?{_MEASURE}(?: of| that| at| to)?", "LESS PROB"),
    (rf"(?:more|any more) {LIKELY}|likelier|commoner", "MORE LIKELY"),
    (rf"(?:less|any less) {LIKELY}|rarer|unlikelier|more (?:unlikely|non likely|rare)", "LESS LIKELY"),
    (r"positively (?:affect|influence|impact)\w*|(?:affect|influence|impact)\w*((?: \S+){1,4}) positively", r"RAISES\1"),
    (r"(?:negatively|adversely) (?:affect|influence|impact)\w*|(?:affect|influence|impact)\w*((?: \S+){1,4}) negatively", r"LOWERS\1"),
    (r"(?:an? )?(?:positive|negative)(?= (?:NIE |NDE |CDE )?EFFECT)|(?<=EFFECT )(?:is )?(?:positive|negative)", r"SIGN \g<0>"),
    (r"(EFFECT .*?) (?:an? )?(positive|negative)(?: one)?(?= \?| ,|$)", r"\1 SIGN \2"),
    (r"SIGN (?:is |an? |SIGN )*positive|(?:above|greater than|>) (?:zero|0)", "UP"),
    (r"SIGN (?:is |an? |SIGN )*negative|(?:below|less than|<) (?:zero|0)", "DOWN"),
    (rf"(?<!\bthe )(?<!\ba )(?<!\bof )(?<!\bwould )(?<!\bwill )(?<!\bdoes )(?<!\bwith )(?<!\bto ){_RAISES}", "RAISES"),
    (rf"(?<!\bthe )(?<!\ba )(?<!\bof )(?<!\bwould )(?<!\bwill )(?<!\bdoes )(?<!\bwith )(?<!\bto )(?<!\bbe )(?<!\bbeen ){_LOWERS}", "LOWERS"),
    (r"(?:would|will|does) (?:raise|increase|boost)(?= the| \S+ (?:rate|chance))", "RAISES"),
    (r"(?:would|will|does) (?:lower|reduce|decrease|cut)(?= the)", "LOWERS"),
    (r"improv(?:e|es|ed)|helps?(?: with)?", "IMPROVES"),
    (r"(?:go|goes|gone|went|going|be pushed) up|rises?|risen|climbs?|grows?(?= (?:if|when|\?))", "MORE"),
    (r"(?:go|goes|gone|went|going|come|comes) down(?= (?:if|when|once|\?))|(?:falls?|fallen|drops?|dropped|declines?)(?= (?:if|when|once|had|\?))", "LESS"),
    (rf"(?:(?:joint|conditional|overall|marginal|actual|exact|posterior|resulting|expected) )*{_MEASURE}(?: of| that)?", "PROB"),
    (r"(?:only )?(?:because of|due to|thanks to|owing to|as a result of|attributable to|caused by|down to)", "BECAUSE"),
    (r"(?:(?:was|is|were) )?(?:an? |the )?(?:but for|necessary) cause(?: of)?|(?:was|is|were) (?:necessary for|responsible for|to blame(?: for)?|needed for)", "BUTFOR"),
    (r"but for|were it not for|had it not been for|if not for|absent(?= the)", "IF no"),
    (r"(?<=everything )through|(?<=everyone )through", "to"),
    (r"(?:(?:that|which) )?(?:(?:runs?|running|passes|passing|pass|flows?|flowing|goes|going|operates|operating|works|working|acts|acting|travels|comes|(?:is |as )?(?:carried|transmitted|mediated|routed|channel+ed|passed(?: on)?|relayed|exerted)) )?(?:only |just |solely |purely |indirectly )?(?:through|via|by way of)|(?:(?:that |which )?is |as )?(?:mediated|carried|transmitted|passed on|relayed|conveyed) by|mediation by", "VIA"),
    (r"(?:disregard|ignor|exclud|leav|sett?|put|discount|remov|block|bypass)(?:e|es|ed|s|ing|ting)? (?:aside|out|the|any|its|whatever|what|anything|everything|all|NIE)(?: (?:[a-z]+|NIE|EFFECT)){0,5}? VIA|(?:ignoring|disregarding|excluding|net of) (?:mediation )?VIA|(?:not|apart from|other than|aside from|besides|without going|without) (?:the |any |its )?(?:NIE EFFECT |EFFECT |paths? |routes? )?VIA", "NDE VIA"),
    (r"(?:whatever|what|the) (?:value|level|state)?s? ?(?:that )?(?:it|they) (?:would|will) (?:have )?(?:take|taken|had|have|be|been|attain|attained|reach|reached)(?: on)?", "ITSVALUE"),
    (rf"(?:(?:we|i|you|one|it) )?(?:(?:then|also|now|just|have|has|had|was|were|is|are|once) )*{_SEE}(?: that| to be| to have| to)?", "SEEN"),
    (r"(?:given that|conditional on|conditioned on|conditioning on|restrict\w*(?: \w+)? to|looking (?:only |just )?at|look (?:only |just )?at|considering|focus\w* on|limit\w*(?: \w+)? to|out of|among|within|^consider|^take|^pick|GIVEN)", "AMONG"),
    (r"(?<!\bbeen )(?<!\bwas )(?<!\bwere )(?<!\bnot )(?<!\bis )(?<!\bare )(?<!\bbe )given", "AMONG"),
    (r"(?:hold|holds|holding|keep|keeping|fixing(?=(?: \S+){1,5} at)|fix(?=(?: \S+){1,9} at)|pin|pinning|clamp|clamping|freez\w+|leave|leaving)", "HOLD"),
    (r"(?:(?:is|are|was|were|being|been) )?(?:held|kept|fixed(?= at| to| ,)|pinned|frozen(?= at| ,)|clamped|locked(?= at))(?: constant| fixed| steady)?|constant|unchanged|untouched|(?:stays?|remains?|is) fixed|(?:stays?|stayed|remains?|left) (?:put|the same|(?:as|where) (?:it|they) (?:is|was|are|were))|(?:as|where) (?:it|they) (?:is|was|were|are)|(?:does|do) not (?:move|change|respond|budge)", "HELD"),
    (r"(?:kept|keep|left)(?= (?:it|them) )", "SET"),
    (r"suppose|supposing|assume|assuming|imagine|what if|if|in the event|should(?= (?:the|a|an) )", "IF"),
    (rf"{_SET}", "SET"),
    (r"(?:chang(?:e|es|ed)|shift(?:s|ed)?|mov(?:e|es|ed)|alter(?:s|ed)?)(?: over)?(?= (?:from \S+ )?to (?!the probab))", "SET ~"),
    (r"chang(?:e|es|ed)(?: in)?|shift(?:s|ed)?(?: in)?|mov(?:e|es|ed)|alter(?:s|ed)?|differ(?:s|ed)?|different|difference(?: in)?|var(?:y|ies)", "CHANGES"),
    (r"(?:any )?(?:more|higher|greater|larger|bigger|better)", "MORE"),
    (r"(?:any )?(?:less|lower|smaller|fewer|slimmer)", "LESS"),
    (r"than", "THAN"),
    (r"how often", "AMOUNT PROB"),
    (r"(?:its|their) absence", "no it"),
    (r"(?:the )?presence of", ""),
    (r"(?:the |all the )?(?:rest|remainder|others)|everyone else|otherwise", "REST"),
)  # fmt: skip
