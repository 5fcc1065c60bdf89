"""Brings a sentence to one spelling: lower case, a space round each token, and one wording for each small idea."""

import re
from collections.abc import Collection

from whyso.reader.lexicon import word_set
from whyso.reader.phrases import negated_root
from whyso.reader.prose.text.figures import Figure, marked, without_separators
from whyso.reader.prose.text.formulas import spelled_out

Rewrites = tuple[tuple[re.Pattern[str], str], ...]


def rewrites(*pairs: tuple[str, str]) -> Rewrites:
    """Each pattern matches whole tokens."""
    return tuple((re.compile(rf"(?<!\S)(?:{pattern})(?!\S)"), new) for pattern, new in pairs)


def rewritten(line: str, rules: Rewrites) -> str:
    for pattern, new in rules:
        line, changed = pattern.subn(new, line)
        if changed:
            line = " ".join(line.split())
    return line


_WORD = re.compile(r"[^\W\d_][\w]*")
_TOKEN = re.compile(r"<->|->|<-|<=|>=|#\d+|\d+\.\d+|'s\b|\w+|\S")
_ARROWS = (
    (r"<--?>|[↔⟷]", " <-> "),
    (r"(?<![<-])--?>|=>|[→⟶]", " -> "),
    (r"<--?(?![->])|←", " <- "),
    ("≤", " <= "),
    ("≥", " >= "),
)
_CONTRACTIONS = tuple(
    (re.compile(pattern), full)
    for pattern, full in (
        (r"\b(?:won'?t)\b", "will not"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\b(do|does|did|is|are|was|were|has|have|had|would|could|should)n'?t\b", r"\1 not"),
        (r"\b(it|that|there|what|he|she|here|who)'s\b|\b(that|there|what)s\b", r"\1\2 is"),
        (r"\bits(?= (?:not|an?|the|on|off|high|low|more|less)\b)|(?<=when )its\b|(?<=if )its\b|^its\b", "it is"),
        (r"\bits(?= \w+ing\b(?! [a-z]{4})| \w+ing (?:outside|today|again|when|then|that)\b)", "it is"),
        (r"\b[iI]'?m\b", "i am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d(?= (?:been|had|not|\w+ed)\b)", " had"),
        (r"'d\b", " would"),
        (r"(?<=s)'(?!\w)", ""),
        (r"\bw/o\b", "without"),
        (r"\bw/", "with "),
        (r"\b[aA]/[bB]\b", "randomised"),
        (r"\b(?:i\.e\.|e\.g\.)", ","),
        (r"\bvs\.|\bv\.(?= )", "vs"),
        (r"\b(\w+)-free\b", r"non \1"),
        (r"\bbut-for\b", "but for"),
        (r"~ ?(?=[a-zA-Z])|¬ ?", "non "),
        (r"(?<=[a-z\d])-(?=[a-z])|(?<=[a-z])-(?=\d)|(?<=[A-Z])-(?=[a-z])|(?<=[a-z])-(?=[A-Z])|_", " "),
        (r"&", " and "),
        (r" - | — |—| -- ", " , "),
    )
)
_SAME_IDEA = rewrites(
    (
        r"if , and only if ,|if and only if|when and only when|(?:exactly|precisely|just) (?:when|if)|iff|just in case",
        "IFF",
    ),
    (r"(?:as )?(?:compared|contrasted) (?:with|to)|as against|versus|in (?:contrast|comparison) (?:with|to)", "vs"),
    (r"(?:against|as opposed to)(?= (?:only |just |about )?#\d+)", "vs"),
    (r"as well as|along with|together with|coupled with|combined with", "and"),
    (r"in the absence of|devoid of|free (?:of|from)|(?<=who )lacks?", "without"),
    (r"in the presence of", "with"),
    (r"amongst", "among"),
    (r"likelier(?= to| than| that)", "more likely"),
    (r"(?:, )?(?:every|each) time$|nevertheless|nonetheless|obviously|(?:, )?and only that(?: ,)?", ""),
    (r"(?:it is (?:common ground|agreed|accepted)|(?:both sides|we all|everyone) (?:accept|agree)s?) that", ""),
    (r"(sign|follow|check|top|pop|start|drop|walk) (?:ups|ins|outs)", r"\1s"),
    (r"in person", "offline"),
    (r"(high|low) risk(?= (?:\w+s|people|group)\b(?<!is)(?<!was)(?<!has)| :)", r"\1 riskiness"),
    (r"in house", "inhouse"),
    (r"well off", "wealthy"),
    (r"weeknight(s?)", r"weekday night\1"),
    (r"a?round here", ""),
    (r"one(?= (?:page|day|week|year|hour|step|click|dose|way|off|time|bed|shot) \w)", "single"),
    (r"with / without", "with vs without"),
    (r"(#\d+) / (#\d+)", r"\1 vs \2"),
    (r"(?<=if )id(?= \w)", "i had"),
    (r"(?:(?:i|we) (?:have )?)?ruled out(?= an? | the )", "there is no"),
    (r", (?:in turn|for its part|for their part) ,", ""),
    (r"(?:it|this) in turn", "that"),
    (r"can not be (?:observed|measured)|(?<=which )(?:we|i|one) can not (?:see|observe|measure)", "is unobserved"),
    (
        r"(?:fail|fails|failed|failing|failure|declines?|declined|declining|unable) to|(?:opt|opts|opted) out(?: of)?",
        "not",
    ),
    (r"(?:stay|stays|stayed|staying|keep|keeps|kept) away(?: from)?|kept from", "not"),
    (r"(turn|switch|put)(s|es|ed|ing|ting)? on", r"\1\2"),
    (r"(goes|go|going|went|gone|called|calls?|set|sets|paid|pays?|laid|takes?|took|signs?|signed) off", r"\1"),
    (r"(show|shows|showed|turns?|turned|ends?|ended|winds?|wound|makes?|made|signs?|signed|signing) up", r"\1"),
    (
        r"(turns?|turned|turning|goes|go|went|comes?|came|works?|carried|handed) out(?! of| if| had| without|$)"
        r"(?: to be)?",
        r"\1",
    ),
    (r"(?:go|goes|went) on to|in fact|in reality|in truth|in turn|of course|as well|at all|kind of|sort of", ""),
    (r"(?:kicks?|kicked) in|crop(?:s|ped)? up|(?:takes?|took|taken|taking) (?:hold|place)|sets? in", "occurs"),
    (r"on (?:time|schedule)", "punctual"),
    (r"on sites?", "onsite"),
    (r"in state", "instate"),
    (r"or (?:higher|above)", ""),
    (r"(beats?) (?=\w+ing )", r"\1 than "),
    (r"(\w+) = (?:0|false)(?! #)", r"non \1"),
    (r"(\w+) = (?:1|true)", r"\1"),
    (r"([A-Z]\d?(?: (?:is|was|were|would|be|been|have|had|still|set|to|equals?))+) (?:0|false)", r"\1 absent"),
    (r"([A-Z]\d?(?: (?:is|was|were|would|be|been|have|had|still|set|equals?))*)(?: to)? (?:1|true)", r"\1"),
    (r"experienc(?:e|es|ed)(?= (?:an?|the|no|any)\b)", "have"),
    (r"out of(?= (?!those|them|every|all|the|\d|#|our)\w+(?: [,;]|$))", "not in"),
    (r"(?:at|in the population at) large", "overall"),
    (r"(came|come|comes) back(?= positive| negative)", r"\1"),
    (r"pls|plz", "please"),
    (r"(is|are|was|were|been|be|stay|stays|stayed|remained|being) up(?! to)", r"\1 not down"),
    (r"(?:a |an )?false (?=(?!and|or|when|if|with|in|on|for|tha[nt]|rather|is|would)[a-z])(\w+)", r"spurious \1"),
    (r"neither((?: (?!nor)\S+){1,9}) nor", r"not\1 and not"),
    (r"whether or not", "whether"),
    (r"(?:the )?(?:absence|lack) of", "no"),
    (r"(?:\d+ )?(?:percentage )?points? of", "of"),
    (r"no one|noone", "nobody"),
    (r"(?:nonzero|non zero)", "nonzero"),
)
# These look negated, and are terms of the trade.
_KEPT_WHOLE = word_set("""
    unobserved unobservable unmeasured unmeasurable unrecorded unseen unknown untracked unlogged unadjusted unconfounded
    unbiased unrelated unchanged independent independently indirect indirectly unconditional unconditionally unmentioned
    unstratified uncorrelated unaffected unlisted unstated untouched unaltered unconnected unless instead influence
    insufficient inadequate irrelevant impact unidentifiable regardless inhouse
""")
_AFTER_A_NAME = re.compile(
    r" ?(?:[^\w\s']|$)| (?:of|and|or|is|was|were|has|had|does|on|to|with|being|through|given|directly|also|from|for|"
    r"be|in|into|as|alone|at|when|if|instead|rather|would|itself|only|but|by|"
    r"[a-z]+[^su]s(?= (?:[A-Z]\b|[a-z]+ [A-Z]\b)))\b|'s"
)
_LETTER = re.compile(r"(?<![\w'])[B-HJ-OQ-Z](?![\w(])")


def normal(text: str, whole: str, vocabulary: Collection[str], figures: list[Figure]) -> str:
    """`whole` is the text that the sentence is from, and `vocabulary` its words."""
    for drawn, arrow in _ARROWS:
        text = re.sub(drawn, arrow, text)
    text = " ".join(without_separators(text).replace("#", " ").split())  # "#" is to mark the figures
    text = _with_named_ages(text, whole)
    line = _WORD.sub(lambda word: _cased(word, whole), text)
    line = marked(spelled_out(line), figures)
    for pattern, full in _CONTRACTIONS:
        line = pattern.sub(full, line)
    line = rewritten(" ".join(_TOKEN.findall(line)).strip(" .?!;"), _SAME_IDEA)
    return " ".join(_unprefixed(word, vocabulary) for word in line.split() if word not in "'.?!{}[]")


def _with_named_ages(text: str, whole: str) -> str:
    """Where one age parts everyone in two, the "over-65s" are the old."""
    ages = set(re.findall(r"(?i)\b(?:over|under)[- ](\d\d)s\b", whole))
    if len(ages) != 1 or len(set(re.findall(r"(?i)\b(?:over|under|aged)[- ](\d\d)s?\b(?!%)", whole))) != 1:
        return text
    return re.sub(
        rf"(?i)\b(?:aged )?(over|under)[- ]{ages.pop()}(s?)\b(?!%)",
        lambda age: ("old" if age[1].lower() == "over" else "young") + " people" * bool(age[2]),
        text,
    )


def _cased(word: re.Match[str], whole: str) -> str:
    """A capital letter, alone or with digits, is a name. So are "A" and "I" where they are used as one."""
    text = word[0]
    if not re.fullmatch(r"[A-Z]\d?", text):
        return text.lower()
    if text not in ("A", "I"):
        return text
    rest, before = word.string[word.end() :], word.string[: word.start()]
    if text == "I":
        placed_as_a_name = _AFTER_A_NAME.match(rest) or re.search(r"\b(?:on|of|to|from|with|for|by) $", before)
        return text if placed_as_a_name and re.search(r"\b[HJ]\b", whole) else "i"
    opens = not before.strip() or before.rstrip()[-1] in ".:;"
    return text if not opens or (_LETTER.search(whole) and _AFTER_A_NAME.match(rest)) else "a"


def _unprefixed(word: str, vocabulary: Collection[str]) -> str:
    if word in _KEPT_WHOLE or not word.islower():
        return word
    if word.endswith("less"):  # "recklessly" does not show that there is a "reck"
        vocabulary = [other for other in vocabulary if not other.startswith(word)]
    root = negated_root(word, vocabulary)
    return f"non {root}" if root else word
