"""General facts about English words. Nothing here is about any one subject."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that say nothing about which variable or state is meant.
EMPTY = word_set("""
    a an the any all some each every this that these those their his her its my our your it they he she we i you them
    who whom whose which where there of to in on at by from for with as into onto up is are was were be been being am
    has have had having do does did doing done will would could can still also currently actually indeed really people
    person persons individual individuals one ones someone somebody case cases situation situations occur occurs
    occurred occurring happen happens happened happening true present yes considered observed seen
""")
# Words that count for little: they carry a phrase without naming its subject.
LIGHT = word_set("""
    take get go use receive give make choose become put see show experience undergo develop suffer come bring active
    stay remain patient subject participant user group population unit place time day area
""")
# Words that name a variable without saying what it is about.
CATEGORIES = word_set("""
    status state level type kind choice decision option mode method condition outcome result amount degree rate
    presence ability able quality size category factor variable
""")
NEGATORS = word_set("""
    not no non un never without neither nor none nobody nothing off absent absence lack lacks lacked lacking false
    refuse refuses refused refusing refusal skip skips skipped skipping avoid avoids avoided avoiding avoidance forgo
    forgoes forgoing forwent omit omits omitted omitting omission abstain abstains abstained abstaining avert averts
    averted averting spared prevented preventing prevention devoid zero miss misses missed missing ignore ignores
    ignored ignoring neglect neglects neglected neglecting
""")
NEGATING_PHRASES = (
    r"out[- ]of|free (?:of|from)|fail(?:s|ed|ing|ure)? to|declin(?:es?|ed|ing) to|opt(?:s|ed|ing)? out(?: of)?|"
    r"(?:escap|evad|dodg)(?:es?|ed|ing)(?= (?!from|to)\w)|other than|unable to|cannot"
)
NEGATING_PREFIXES = ("non", "un", "dis", "in", "im", "il", "ir", "no", "not")
NEGATED = word_set("""
    inactive inactivity inability incorrect ineffective incomplete inaccurate invalid invisible ineligible
    inexperienced insecure infertile impossible impatient immature illegal illiterate irregular irrelevant disagree
    dishonest dislike disobey disloyal dissatisfied disconnected disapprove disqualified
""")
# These only look like a prefix and a word.
NOT_NEGATED = word_set("""
    income increase inside input intake indoor indoors inflammable infamous invaluable inland insight inform inject
    inflow inbox inpatient intend install instate import impress improve impact implant impart impulse disease display
    discount discover discharge dismiss discourse dispatch dispose dissolve distress unit union until unless under
    notice nobody nothing nowhere notable none nonetheless
""")

# Where a word puts a quantity on its scale.
LOW = word_set("""
    low lower lowers lowest lowered lowering cut cuts reduce reduces reducing reduction decrease decreases reduced
    decreased decreasing diminished falling few fewer little less least small smaller tiny minor mild slight short
    shorter weak weaker poor poorer bad worse slow slower slowly poorly badly down downward light scarce sparse
    limited minimal below under insufficient inadequate rarely seldom occasional occasionally scant meagre meager
    modest minimum rare infrequent cheap shallow narrow thin lightly mildly weakly sparsely
""")
MIDDLE = word_set("normal medium moderate average middle standard ordinary typical usual mid")
HIGH = word_set("""
    high higher highest highly raise raises raising hike boost boosted increase increases raised increased increasing
    elevated rising many more much most large larger big bigger huge great greater major severe serious long longer
    tall strong stronger good better excellent fast faster rapid quick quickly rapidly strongly heavy heavier heavily
    abundant plentiful plenty ample dense intense intensive extensive above over sufficient adequate enough often
    always daily regular regularly frequently constant rich generous maximum extreme frequent expensive deep wide
    broad thick lot lots severely densely
""")

# Each line lists states that exclude each other. Words between two bars mean the same.
EXCLUSIVE = """
    live alive survive survival survivor | die death dead fatal mortality destroy kill
    recover recovery heal cure | die death dead relapse
    healthy | sick ill illness disease
    accept acceptance admit admission approve approval grant award | reject rejection deny denial decline
    succeed success successful pass | fail failure
    win victory winner | lose loss defeat loser
    succeed success successful win | lose defeat
    gain profit | lose loss
    rise grow growth expand | fall drop shrink decline
    boom | recession bust
    improve improvement | worsen deteriorate
    keep stay remain retain retention | leave quit resign dismiss churn
    start begin continue persist | stop end
    complete finish | abandon quit
    arrive | depart
    buy | sell
    own owner | rent renter
    include | exclude
    allow permit | forbid ban prohibit
    remember | forget
    support | oppose
    agree consent | object
    love like enjoy | hate
    convict conviction guilty | acquit acquittal innocent
    positive | negative
    right correct | wrong
    open | close closed shut
    full charged | empty flat
    whole intact | broken damaged cracked
    work working | broken faulty fail
    male man men boy | female woman women girl
    young younger junior | old older elderly senior
    child children | adult
    new modern fresh | old stale
    early | late
    punctual timely prompt | late delay
    before | after
    first | last
    day daytime | night
    morning | afternoon | evening | night
    weekday | weekend
    spring | summer | autumn | winter
    hot warm | cold cool
    wet damp humid moist soaked rain rainy | dry arid
    sunny clear | cloudy overcast foggy | rainy | stormy
    calm | stormy windy rough anxious
    bright light pale lit | dark dim
    loud noisy | quiet silent
    clean | dirty polluted contaminated
    safe secure | dangerous risky exposed
    happy happiness glad | sad sadness
    rich wealthy wealth | poor poverty
    hard difficult | easy
    hard firm | soft
    rough | smooth
    sharp | blunt
    tight | loose
    strict harsh | lenient
    simple | complex
    busy crowded | idle quiet
    awake | asleep
    rested | tired
    drunk | sober
    relief relieve end ease | persist persistence
    active | passive sedentary idle
    careful carefully cautious | reckless recklessly careless carelessly
    alone solo individually | together jointly
    remote remotely home | office onsite site
    honest truthful | dishonest lying
    polite friendly kind | rude hostile mean cruel
    brave bold confident | timid shy afraid
    diligent hardworking | lazy
    smart clever intelligent | stupid
    beautiful handsome pretty attractive | ugly plain
    optimistic | pessimistic
    relaxed calm | stressed tense nervous
    hungry | fed
    fat obese overweight | slim lean thin
    sweet | sour bitter
    ripe | raw rotten
    fertile | barren
    frozen freeze frost | thaw melt
    flood flooded | dry
    sunshine sun | rain wet cloud
    stable steady | volatile shaky
    tidy neat | messy
    famous known | obscure
    popular | neglected
    visible | hidden
    free released | jailed imprisoned
    peace peaceful | war violent
    attack offensive | defend defensive
    push | pull
    save saving | spend spending
    lend | borrow
    import | export
    promote promotion | demote demotion
    reward praise | punish punishment
    surplus | deficit shortage
    majority | minority
    mandatory compulsory required | optional voluntary
    formal | casual
    genuine real authentic | fake counterfeit forged forgery
    benign | malignant
    acute | chronic
    flat level | steep
    straight | curved bent winding
    wild | tame domestic
    liberal progressive | conservative
    employed | jobless
    near close nearby | far distant remote
    inside indoor indoors internal | outside outdoor outdoors external
    north northern | south southern
    east eastern | west western
    forward | backward
    top upper | bottom
    front | back rear
    urban city | rural countryside village
    local domestic native | foreign
    public | private
    online | offline
    manual | automatic automated
    natural organic | artificial synthetic
    permanent | temporary
    single | married
    expert experience experienced veteran professional | novice beginner amateur
    enable | disable
    treatment treated | placebo control
    same | different
    fine intact survive stand | burn destroy damaged ruined collapse
    run running start | idle stop stall
    simple easy | complex hard
    copy plagiarise | original
    fraud fraudulent | legitimate legit genuine honest
    spam | legitimate legit genuine real
    defective faulty | sound fine
    valid | void expired
    inland | coast coastal
    upstairs | downstairs
    emergency urgent | routine elective
    black | white | grey gray | red | orange | yellow | green | blue | purple | pink | brown | blond blonde
"""

_IRREGULAR = word_set("""
    take/took/taken get/got/gotten go/went/gone/goes give/gave/given make/made choose/chose/chosen see/saw/seen
    become/became keep/kept come/came bring/brought buy/bought sell/sold pay/paid win/won lose/lost eat/ate/eaten
    drink/drank/drunk sleep/slept run/ran swim/swam speak/spoke/spoken write/wrote/written sit/sat drive/drove/driven
    ride/rode/ridden fly/flew/flown blow/blew/blown grow/grew/grown know/knew/known throw/threw/thrown wear/wore/worn
    break/broke/broken freeze/froze/frozen steal/stole/stolen wake/woke/woken fall/fell/fallen rise/rose/risen
    ring/rang/rung sing/sang/sung sink/sank/sunk begin/began/begun meet/met catch/caught teach/taught fight/fought
    think/thought seek/sought find/found hold/held feed/fed lead/led send/sent spend/spent build/built lend/lent
    burn/burnt learn/learnt feel/felt tell/told stand/stood bite/bit/bitten hide/hid/hidden shoot/shot strike/struck
    bleed/bled breed/bred light/lit swell/swollen tear/tore/torn draw/drew/drawn withdraw/withdrew/withdrawn
    oversleep/overslept
    stick/stuck dig/dug forget/forgot/forgotten undergo/underwent/undergone show/shown die/dying child/children
    man/men woman/women foot/feet tooth/teeth mouse/mice wife/wives knife/knives leaf/leaves
    scarf/scarves calf/calves wolf/wolves thief/thieves loaf/loaves shelf/shelves
""")
IRREGULAR = {form: forms.partition("/")[0] for forms in _IRREGULAR for form in forms.split("/")}

# Words that narrow a statement to some of the population, or to some of the time.
NARROWING = word_set("""
    men women man woman male males female females boys girls children adults teenagers elderly young younger old older
    pregnant urban rural yesterday last previous former formerly past tomorrow future aged abroad elsewhere spurious
""")
# Added to a phrase, these undo it: "admission" and "admission refused".
UNDOING = word_set("""
    reject rejection deny denial decline fail failure stop quit cancel cancellation withdraw withhold abandon block
    suppress exclude resist cease end ban remove removal eliminate abolish lose loss cessation discontinue deprive
    deprivation deficiency deficit shortage depleted exhausted relief protection immunity resistance cure
""")

# Typical members of two classes of word. Which set a word lies nearer to tells its class.
ADJECTIVES = (
    "good bad big small strong weak nice ugly smooth rough calm clean dirty happy sad warm dull soft sharp fresh"
)
NOUNS = "dog table engine river doctor bread stomach school metal tree money bicycle cotton window milk bank oil sheep"
