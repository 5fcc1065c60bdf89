"""Every clause that the reader knows, by kind. A sentence is read only if it is made of these and nothing else."""

from whyso.reader.tables.patterns import compiled

QUESTIONS = ("amount", "whether", "query")
STATEMENTS = ("affects", "only through", "through", "confounds", "hidden", "named", "unmeasured")

_CLAUSES = {
    "amount": [
        "[{WHAT}] [the] ({EFFECT} | {treated:ON_TREATED}) (of | for) {TREATMENT} on {y:RESULT}",
        "[{WHAT}] [the] {EFFECT} on {y:RESULT} of {TREATMENT}",
        "[{WHAT}] ({x:COLUMN} 's | {it:ITS}) {EFFECT} on {y:RESULT}",
        "[{WHAT}] [the] (ate | {treated:ON_TREATED}) \\( {x:COLUMN} -> {y:COLUMN} \\)",
        "(what | how (much [of an] | (big | large) an)) {EFFECT} {DOES} {TREATMENT} have on {y:RESULT}",
        "{HOW_MUCH} {DOES} {TREATMENT} [{REALLY}] {VERB} {y:RESULT}",
        "(tell me | know | estimate | find out) {HOW_MUCH} {TREATMENT} {VERB} {y:RESULT}",
        "{HOW_MUCH} {IS} {y:RESULT} {VERB} by {TREATMENT}",
        "{HOW_MUCH} {DOES} {y:RESULT} ({WAY} | change) (per unit of | {BECAUSE}) {TREATMENT}",
        "{HOW_MUCH} would {y:RESULT} ({WAY} | change) if (we | {PEOPLE} | everyone) {TREATMENT}",
        "what (would happen | happens) to {y:RESULT} if (we | {PEOPLE} | everyone) {TREATMENT}",
        "how much (more | extra) {y:RESULT} {DOES} (we | {PEOPLE}) get (from | by) {TREATMENT}",
        "(treatment | exposure) (: | = | is) {x:COLUMN} [, | ;] [and] outcome (: | = | is) {y:COLUMN}",
        "what {DOES} {TREATMENT} do to {y:RESULT}",
        "what difference {DOES} {TREATMENT} make to {y:RESULT}",
        "{DOES} {TREATMENT} ({RAISES} or {LOWERS} | {LOWERS} or {RAISES} | help or (hurt | harm)) {y:RESULT}",
    ],
    "whether": [
        "{DOES} {TREATMENT} [{REALLY}] [{no:FAILS}] {verb:VERB} {y:RESULT} [at all]",
        "{WHETHER} {TREATMENT} [{REALLY}] [{no:DENIED} | will | would] {verb:VERB} {y:RESULT} [at all]",
        "({DOES} | {WHETHER}) {TREATMENT} (have | has | had) {SOME} [{way:WAY}] {EFFECT} on {y:RESULT}",
        "({IS} there | {WHETHER} there {IS}) {SOME} [{way:WAY}] {EFFECT} of {TREATMENT} on {y:RESULT}",
        "{IS} the ({EFFECT} | {treated:ON_TREATED}) of {TREATMENT} on {y:RESULT} ({way:WAY} | {no:ZERO})",
        "[is] (ate | {treated:ON_TREATED}) \\( {x:COLUMN} -> {y:COLUMN} \\) {way:WAY} 0",
        "({DOES} | {WHETHER}) {TREATMENT} make~ ({PEOPLE} | it) {way:WAY} (to | that {PEOPLE} [will]) {y:RESULT}",
        "({DOES} | {WHETHER}) {TREATMENT} make~ {y:RESULT} {way:WAY}",
        "{IS} {TREATMENT} effective (at | in | for) {verb:VERB} {y:RESULT}",
        "{IS} {y:RESULT} {verb:VERB} by {TREATMENT}",
        "{IS} {TREATMENT} {verb:JUDGED} {y:RESULT}",
        "{IS} {PEOPLE} {way:WAY} to {y:RESULT} {BECAUSE} {TREATMENT}",
        "{DOES} {y:RESULT} {way:WAY} {BECAUSE} {TREATMENT}",
    ],
    "query": ["[{WHAT} | is] {query:QUERY}"],
    "versus": ["{VERSUS} {c:CAUSE}"],
    "on treated": [
        "(among | on | for | in) (the treated [group | {PEOPLE}] | treated {PEOPLE})",
        "(among | on | for) (those | [the] {PEOPLE}) (who | that) [actually] ({IS} treated | {DOING} the treatment)",
    ],
    "among": [
        "(among | for | on) (those | [the] {PEOPLE}) (who | that) [actually] {group:CAUSE}",
        "among {group:CAUSE} [{PEOPLE}]",
    ],
    "adjust": [
        """[after | while | when | once] [we | i | you] (adjust~ | control | controlling | controlled | account~ |
            correct~ | allow~) for [the ({CONFOUNDER} | covariate~) | differences in] {names:LIST}""",
        """(net of | (conditional | condition~) on | with (adjustment | controls) for | taking account of |
            taking into account | holding (fixed | constant)) {names:LIST}""",
        "(hold~ | keep~ | with) {names:LIST} [held] (fixed | constant | equal)",
        "(taking | take) {names:LIST} into account",
        "(with | using | use) {names:LIST} as [the | a] (covariate~ | control~)",
        "[with] [the] (covariate~ | controls | adjustment set) [: | {IS}] {names:LIST}",
    ],
    "confounds": [
        "{names:SUBJECTS} ({IS} | may be) [a | the] [only] [possible] {CONFOUNDER} [(of | for) {pair:PAIR}]",
        "{names:SUBJECTS} [may] confound~ ({RELATION} [(between | of) {pair:PAIR}] | {other:PAIR} | this | it)",
        """[({RELATION} [(between | of) {pair:PAIR}] | {other:PAIR} | this | it | which) {IS}]
            confounded by {names:LIST}""",
        "[with] [the] [only] {CONFOUNDER} [: | {IS}] {names:LIST}",
        "(with | treating) {names:LIST} as [a | the] [only] {CONFOUNDER}",
    ],
    "unconfounded": [
        "[there {IS} | with] no ({CONFOUNDER} | confounding) [(between | of) {pair:PAIR}]",
        "nothing confounds {pair:PAIR}",
    ],
    "nothing else": [
        "[there {IS} | with] no (other | further | {HIDDEN}) ({CONFOUNDER} | confounding)",
        "nothing else (matters | (confounds | affects) {BOTH})",
    ],
    "hidden": [
        "[there ({IS} | (may | might | could) be) [also] | with] {SOMETHING_HIDDEN} [(between | of) {pair:PAIR}]",
        "[there {IS}] {SOMETHING_HIDDEN} [that] [may] ({ACTS} | confound~) {pair:OBJECTS}",
        "{pair:PAIR} (share~ | have | {IS} confounded by) {SOMETHING_HIDDEN}",
        "{RELATION} [(between | of) {pair:PAIR}] {IS} confounded by {SOMETHING_HIDDEN}",
    ],
    "named": [
        """{name:NAME} (, which {UNMEASURED} , | \\( ([which] {UNMEASURED} | {HIDDEN} | not measured) \\))
            ({ACTS} | confound~) {effects:OBJECTS}""",
        "{name:NAME} ({ACTS} | confound~) {effects:OBJECTS} [,] (but | and) [it] {UNMEASURED} [it]",
        "{name:NAME} {IS} {SOMETHING_HIDDEN} [of {effects:OBJECTS}]",
        "{HIDDEN} {name:WORD} ({ACTS} | confound~) {effects:OBJECTS}",
    ],
    "unmeasured": ["{name:NODE} {UNMEASURED}", "[with] {name:NODE} {HIDDEN}", "{HIDDEN} : {name:NODE}"],
    "instrument": [
        "(use~ | with | treating | taking) {z:THING} as {INSTRUMENT} [for {x:CAUSE}]",
        "{z:SUBJECTS} ({IS} | (serves | acts) as) {INSTRUMENT} [for {x:CAUSE}]",
        "(instrumenting | instrument) [for] {x:CAUSE} (with | by | using) {z:THING}",
        "[{x:CAUSE} {IS}] instrumented (by | with) {z:THING}",
        "[with | using] {INSTRUMENT} [: | {IS}] {z:THING}",
    ],
    "randomized": [
        "[assignment (to | of)] {name:SUBJECTS} [assignment] {IS} [fully] {RANDOMIZED}",
        "(we | i | they) (randomized | randomised | randomly {GIVEN}) {name:THING}",
        "(we | i | they) {GIVEN} {name:THING} (randomly | {BY_CHANCE})",
        """([the] {PEOPLE} {IS} {RANDOMIZED} | we (randomized | randomised | randomly {GIVEN}) {PEOPLE})
            to {name:THING} [or ({other:THING} | not)]""",
    ],
    "stratified": ["{name:SUBJECTS} {IS} {RANDOMIZED} within [each] {names:LIST}"],
    "experiment": [
        """[in | from | (this | it | {DATA}) ({IS} [from] | come~ from) | (we | i) (ran | did)]
            [a | an | this | our] {TRIAL}""",
        "([the] ({PEOPLE} | treatment [assignment]) | assignment | {DATA}) {IS} {RANDOMIZED}",
    ],
    "not randomized": [
        "{name:SUBJECTS} ({ISNT} {RANDOMIZED} | {IS} (voluntary | optional | self-selected))",
        "([the] ({PEOPLE} | treatment) | assignment | {DATA}) {ISNT} {RANDOMIZED}",
        "(this | it | {DATA}) ({IS} [an] observational [data | study] | {ISNT} (a | an) ({TRIAL} | experiment))",
        "(in | from) [this | an] observational (data | study)",
    ],
    "affects": [
        "{causes:SUBJECTS} {ACTS} {effects:OBJECTS}",
        "{causes:SUBJECTS} {ACTS} {effects:THING} [,] which {ACTS} {further:LIST}",
        """{effects:SUBJECTS} [also | both] (depend~ on | {IS} (caused | affected | influenced | determined) by)
            {causes:LIST} [[,] and so (does | do | is) {also:THING}]""",
    ],
    "only through": [
        "{cause:SUBJECTS} {ACTS} {effect:THING} (only | solely | entirely) (through | via) {via:THING}",
        "{cause:SUBJECTS} only {ACTS} {effect:THING} (through | via) {via:THING}",
    ],
    "through": ["{cause:SUBJECTS} {ACTS} {effect:THING} [partly] (through | via) {via:THING}"],
    "arrows": ["{chain:CHAIN}"],
    "assume": ["{assumption:ASSUMPTION} \\( {x:COLUMN} -> {y:COLUMN} \\)"],
    "given": [
        "(given | assume~ | suppose~ | (we | i) (know | assume) | knowing | note) [that]",
        "if | since | because | where | : | ; | \\(",
    ],
    "filler": [
        ", | \\) | - | and | but | so | then | also | please | hi | hello | thanks | thank you | question",
        "(can | could) you | i (want | need | would like) to | i'd like to | on average | overall",
        "(in | from | using | according to | based on) {DATA}",
        "[in | with | under | using] [the | this | my] [causal] (graph | dag) [is]",
        "((i | we) have | here {IS}) [a | some] {DATA} [(of | on | about | from) [{NUMBER}] {PEOPLE}]",
        "[the] {PEOPLE} {IS} (randomly (sampled | surveyed) | (sampled | surveyed) at random | a random sample)",
        "[with] (a | the | its) (confidence interval | interval)",
    ],
}

CLAUSES = [(kind, compiled(pattern)) for kind, patterns in _CLAUSES.items() for pattern in patterns]
