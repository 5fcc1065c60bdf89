"""The small language in which the clauses are written, and the phrases that they share.

`(a | b)` is a choice, `[a]` is optional, `*` and `+` repeat, and `raise~` is any form of the word. `{NAME}` is a
phrase below, and `{slot:NAME}` keeps what it matched. In the text, `@3` is the mention that starts at token 3.
"""

import re

_PIECE = re.compile(
    r"\{(?:(?P<slot>\w+):)?(?P<phrase>\w+)\}|(?P<sign>[\[\]()|*+])|\\?(?P<word>(?<=\\).|[^\s\[\]()|*+{]+)"
)
_SIGNS = {"[": "(?:", "]": ")?", "(": "(?:"}
_RAW = {"MENTION": r"@\d+ ", "WORD": r"[^\W\d][\w-]* ", "NUMBER": r"\d+ "}

_PHRASES = {
    "PEOPLE": """people | persons | individuals | patients | students | customers | users | workers | employees |
        participants | subjects | units | plots | children | adults | someone | a person | them | you | us""",
    "THE": "the | a | an | their | his | her | our | your | this | [the | a] ({PEOPLE} | one | person | patient) ['s]",
    "DOING": """being | getting | get | gets | got | take | takes | taking | took | receive~ | having | have | had |
        use~ | attend~ | apply~ | giving | gave | undergoing | doing | did | is | are | was | were | going to""",
    "NOUN": "program~ | programme~ | course | level~ | status | column | variable | rate~ | value~",
    "COLUMN": "[{THE}] [column | variable] {MENTION} [{NOUN}]",
    "THING": "[who | whether {PEOPLE}] [{DOING}] {COLUMN}",
    "IT": "it | they",
    "CAUSE": """[not | never] [{DOING}] [{THE}] [no | more | higher | extra | additional | increase~ | raising]
        [(one | an | each) [more | extra | additional] (unit | year) of] {COLUMN} | {IT}""",
    "CHANCE": "[{THE}] (chance~ | probability | likelihood | risk | odds | rate) (of | that [{PEOPLE}] [will])",
    "RESULT": """[{CHANCE} | [the] (number | amount | level) of | whether {PEOPLE} | [{THE}] (average | mean)]
        [not] [{DOING} | be] {COLUMN} [risk | chances]""",
    "AND": "and | as well as | plus | \\+",
    "SUBJECTS": "[both] {THING} [(, {THING})+ [,] {AND} {THING} | {AND} {THING}] | {IT}",
    "LIST": "[both] {THING} ((, {THING})+ [[,] {AND} {THING}] | ({AND} {THING})*)",
    "BOTH": "both [of them] | them [both] | the two | [both] [the] treatment and [the] outcome",
    "OBJECTS": "{LIST} | {BOTH}",
    "NODE": "{MENTION} | {WORD}",
    "NAME": "[the] {WORD} [{WORD}]",
    "IS": "is | are | was | were | has been | have been | had been",
    "ISNT": "(is | are | was | were) (not | never) | isn't | aren't | wasn't | weren't",
    "DOES": "does | do | did | would | will",
    "DOESNT": "{DOES} not | doesn't | don't | didn't | won't | wouldn't",
    "REALLY": "really | actually | causally | truly | significantly",
    "BRINGS": "lead~ to | led to | result~ in | cause~",
    "RAISES": """raise~ | increase~ | boost~ | lift~ | elevate~ | promote~ | add~ to | (push~ | drive~) up |
        {BRINGS} (more | [a] (higher | greater) | (an increase | a rise) in)""",
    "LOWERS": """lower~ | reduce~ | decrease~ | cut~ | prevent~ | diminish~ | protect~ against |
        (bring~ | drive~) down | {BRINGS} (less | fewer | [a] lower | a (decrease | drop | fall | reduction) in)""",
    "CHANGES": "affect~ | change~ | influence~ | impact~ | alter~ | matter~ (for | to) | make~ (a | any) difference to",
    "CAUSES": "{BRINGS} | cause~ {PEOPLE} to | make~ {PEOPLE}",
    "IMPROVES": "improve~ | help~ [{PEOPLE} [to] | with] | benefit~ | {BRINGS} better",
    "WORSENS": "worsen~ | harm~ | hurt~ | damage~ | {BRINGS} worse",
    "VERB": "{RAISES} | {LOWERS} | {CHANGES} | {CAUSES} | {IMPROVES} | {WORSENS}",
    "UP": "more likely | likelier | higher | greater | larger | positive | go~ up | rise~ | increase~ | >",
    "DOWN": "less likely | lower | smaller | negative | go~ down | fall~ | drop~ | decrease~ | <",
    "WAY": "{UP} | {DOWN}",
    "ACTS": "[also | both | all | each | directly | in turn] ({VERB} | determine~ | drive~ | shape~ | {HAS} on)",
    "HAS": "(has | have) (a | an) [direct | causal] {IMPACT}",
    "IMPACT": "effect~ | impact | influence",
    "EFFECT": "(average | mean | causal | total | overall | true | significant | treatment)* {IMPACT} | ate",
    "ON_TREATED": "att | ett | atet | {EFFECT} (on | among | for) the treated",
    "WHAT": """what ({IS} | 's | would be) | how (large | big | strong) {IS} | (tell | give | show) me |
        estimate | compute | calculate | find | measure | quantify | determine | report | know""",
    "WHETHER": """[tell me | know | test | check | find out | determine | see] whether | (tell me | know | check) if |
        is it (true | the case) that | (can | could) (we | i) (conclude | say) that | {DOES} the data show that""",
    "HOW_MUCH": "[by] how much | how [strongly] | to what extent",
    "VERSUS": "vs | versus | (compared | relative | as opposed) (to | with) | rather than | instead of",
    "TREATMENT": "{x:CAUSE} [[, | \\(] {VERSUS} {c:CAUSE} [, | \\)]] | {SWITCH}",
    "SWITCH": "(switching | moving | going | changing) from {old:CAUSE} to {new:CAUSE}",
    "RANDOMIZED": """randomized | randomised | random | randomly {GIVEN} | {GIVEN} (randomly | {BY_CHANCE})""",
    "GIVEN": "assigned | allocated | given [out] | sent [out] | offered | handed out | decided | determined | applied",
    "BY_CHANCE": "at random | by (chance | [a] lottery | lot | [a] coin (flip | toss))",
    "TRIAL": """(randomized | randomised) [controlled | clinical | field] (trial | experiment | study) | rct |
        a/b (test | experiment)""",
    "DATA": "[the | this | these | my | our] (data | table | dataset | data set | file | study | sample)",
    "HIDDEN": "unmeasured | unobserved | hidden | latent | unknown | unrecorded",
    "UNMEASURED": """{IS} {HIDDEN} | ({ISNT} | (cannot | can't | could not) be) (measured | observed | recorded) |
        ({ISNT} in | {IS} missing from) {DATA} |
        (we | i) ({DOESNT} | cannot | can't | could not) (measure | observe | record)""",
    "CONFOUNDER": "confounder~ | confounding (variable~ | factor~) | common cause~",
    "SOMETHING_HIDDEN": "[a | an | some] {HIDDEN} ({CONFOUNDER} | confounding | factor~ | variable~ | cause~)",
    "RELATION": "[the | this | their] (relationship | relation | association | link | comparison | effect)",
    "PAIR": "{THING} (and | on) {THING} | {BOTH}",
    "CHAIN": "{NODE} ((-> | <- | <->) {NODE})+",
    "ASSUMPTION": "monotonic | constant_effect",
    "SOME": "a | an | any | {no:NO}",
    "BECAUSE": "because of | due to | as a result of",
    "QUERY": "<query>",
    "ITS": "its | their",
    "NO": "no",
    "ZERO": "zero",
    "FAILS": "fail~ to",
    "DENIED": "{DOESNT} | {FAILS}",
    "GOOD": "(good | beneficial) for",
    "BAD": "bad for | harmful (for | to)",
    "A_CAUSE": "a cause of",
    "JUDGED": "{GOOD} | {BAD} | {A_CAUSE}",
    "INSTRUMENT": "[a | an | the] [valid] (instrument | instrumental variable | iv)",
}

_literal: set[str] = set()


def compiled(pattern: str) -> re.Pattern[str]:
    """It matches tokens that each have a space after them."""
    return re.compile(_expanded(pattern))


def phrase(name: str) -> re.Pattern[str]:
    return compiled(f"{{{name}}}")


def is_grammar(word: str) -> bool:
    """Whether a clause may need this word for itself, so that it need not name a column."""
    return word in _literal


def _expanded(pattern: str) -> str:
    return "".join(map(_piece, _PIECE.finditer(pattern)))


def _piece(piece: re.Match[str]) -> str:
    if name := piece["phrase"]:
        inner = _RAW.get(name) or _expanded(_PHRASES[name])
        return f"(?P<{piece['slot']}>{inner})" if piece["slot"] else f"(?:{inner})"
    if sign := piece["sign"]:
        return _SIGNS.get(sign, sign)
    forms = _forms(piece["word"])
    _literal.update(forms)
    return f"(?:{'|'.join(map(re.escape, forms))}) " if len(forms) > 1 else f"{re.escape(forms[0])} "


def _forms(word: str) -> list[str]:
    if not word.endswith("~"):
        return [word]
    word = word[:-1]
    base = word.removesuffix("e")
    if word.endswith("y"):
        return [word, f"{word[:-1]}ies", f"{word[:-1]}ied", f"{word}ing"]
    return [word, f"{word}es" if word.endswith(("sh", "o")) else f"{word}s", f"{base}ed", f"{base}ing"]
