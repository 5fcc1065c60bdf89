"""Gathers what a text states, with each phrase resolved to a variable: its edges, rules and probabilities."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from whyso.reader.prose import remarks, strata, vocabulary
from whyso.reader.prose.cells import Cell, Filler, concepts
from whyso.reader.prose.clauses import clauses_of
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.faults import NotUnderstood, blaming
from whyso.reader.prose.figures import Figure
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.learning import learn, name_compounds, units_in
from whyso.reader.prose.links import Link, Name
from whyso.reader.prose.matching import drop_settings, match_to_the_graph
from whyso.reader.prose.naming import name_variables
from whyso.reader.prose.rules import Rule
from whyso.reader.prose.screening import Screening, is_about_a_test
from whyso.reader.prose.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.tables import Table

_TREATMENTS = ("drug", "medicine", "medication", "pill", "procedure", "therapy", "treatment", "exposure")

Pair = tuple[Concept, Concept]


@dataclass
class Mechanism:
    sentence: Sentence
    effect: Mention
    ways: list[list[Mention]]
    whole: bool


@dataclass
class Story:
    cast: Cast
    edges: list[tuple[Sentence, Pair]] = field(default_factory=list)
    absent: list[tuple[Sentence, Pair]] = field(default_factory=list)
    confounded: list[tuple[Sentence, Pair]] = field(default_factory=list)
    hidden: list[tuple[Sentence, Concept]] = field(default_factory=list)
    mechanisms: list[Mechanism] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    assigned: Concept | None = None  # at random
    screening: Screening | None = None

    @property
    def pairs(self) -> list[Pair]:
        """Each cause with its direct effect, whether by an edge or by a rule."""
        ruled = [(part.concept, own.effect.concept) for own in self.mechanisms for way in own.ways for part in way]
        return [pair for _, pair in self.edges] + ruled


def story_of(parts: Sorted, figures: list[Figure]) -> Story:
    lines = [sentence.line for sentence in parts.counted]
    counted = {
        word for line in lines for word in line.split() if vocabulary.is_plural(word) and vocabulary.is_unit(word)
    }
    denied = re.findall(
        r"\b(?:no|without(?: an?| the)?) ([a-z]+)(?= [,;]| and| #|$| (?:is|are|was|were|do|did|had|have|has|not|\w+ed)\b)",
        " . ".join(lines),
    )
    denied += re.findall(r"\b(?:not|non) (exposed)\b", " ".join(lines))
    story = Story(Cast(units_in(lines) | counted, denied))
    story.cast.divided = set(re.findall(r"\bnon (\w+)", " ".join(lines)))
    asked = " ".join(sentence.line for sentence in parts.questions)
    supposes = (
        not parts.counted
        and bool(re.search(r"\b(?:would|will)\b", asked))
        and not re.search(r"\b(?:more|less|chance|probability|effect|correlat\w+|adjust\w*|likel\w+)\b", asked)
    )
    _read_structure(parts, story, supposes)
    _read_figures(parts, figures, story)
    drop_settings(story.cells, asked, story.cast)
    match_to_the_graph(story.cells, story.pairs, [concept for _, concept in story.hidden], story.cast)
    ruled = [concept for pair in story.pairs[len(story.edges) :] for concept in pair]
    for concept in [*ruled, *(concept for cell in story.cells for concept in concepts(cell.mentions))]:
        concept.described = True
    story.assigned = _assigned(parts, story)
    _name_the_treatment(story)
    return story


def _name_the_treatment(story: Story) -> None:
    """ "The drug" is whatever was given, where only one thing was."""
    conditions = {concept for cell in story.cells for concept in concepts(cell.given + cell.imposed)}
    treatment = story.assigned if len(conditions) == 1 else None
    for word in _TREATMENTS if treatment else ():
        if treatment and not story.cast.owners(word) and treatment.ranked:
            treatment.sides[word] = 1
            treatment.learned.add(word)


def _read_structure(parts: Sorted, story: Story, supposes: bool) -> None:
    cast, rules = story.cast, list(parts.rules)
    links: list[tuple[Sentence, Link]] = []
    for sentence, structure in parts.structures:
        for link in structure.links:
            with blaming(sentence.text):
                link = _with_subject(link, parts)
                if supposes and link.force in ("causes", "prevents"):
                    rules += [(sentence, rule) for rule in _as_rules(link)]
                elif link.joiner == "or" and link.force != "absent":
                    raise NotUnderstood('with "or", it is not clear which has the effect')
                else:
                    links.append((sentence, link))
    drawn = [(*link.causes, *link.effects) for _, link in links]
    hidden = [(sentence, name) for sentence, structure in parts.structures for name in structure.hidden]
    nodes = [(name,) for _, structure in parts.structures for name in structure.nodes]
    ruled = [(rule.effect, *(name for way in rule.ways for name in way)) for _, rule in rules]
    first = next((sentence.text for sentence, _ in [*links, *rules]), "")
    with blaming(first):
        known = name_variables([*drawn, *nodes, *((name,) for _, name in hidden), *([] if links else ruled)], cast)
    for sentence, link in links:
        pairs = [(known[cause], known[effect]) for cause in link.causes for effect in link.effects]
        {"absent": story.absent, "confounded": story.confounded}.get(link.force, story.edges).extend(
            (sentence, pair) for pair in pairs
        )
    story.hidden = [(sentence, known[name]) for sentence, name in hidden]
    for sentence, name in hidden:
        if not any(known[name] in pair for _, pair in story.edges) and not any(
            known[name] is known.get(n) for names in ruled for n in names
        ):
            with blaming(sentence.text):
                raise NotUnderstood(f'nothing is said to be affected by "{known[name].title}"')
    if links and rules:
        with blaming(rules[0][0].text):
            learn([name for names in ruled for name in names], cast)
    for sentence, rule in rules:
        with blaming(sentence.text):
            if rule.necessary_only:
                raise NotUnderstood('"only if" does not say when it does happen')
            ways = [[_proposition(name, None if links else known[name], cast) for name in way] for way in rule.ways]
            effect = _proposition(rule.effect, None if links else known[rule.effect], cast)
            story.mechanisms.append(Mechanism(sentence, effect, ways, rule.whole))
    if links and rules:
        as_cells = [
            Cell(m.sentence, Figure("", Fraction()), [m.effect], [p for way in m.ways for p in way])
            for m in story.mechanisms
        ]
        match_to_the_graph(as_cells, [pair for _, pair in story.edges], [], cast)
    for concept in concepts(
        [m for own in story.mechanisms for m in (own.effect, *(p for way in own.ways for p in way))]
    ):
        concept.graphed = True


def _with_subject(link: Link, parts: Sorted) -> Link:
    """In "The drug was randomised. It lowers pain.", "it" is the drug."""
    if ("IT",) not in link.causes + link.effects:
        return link
    names = [name for trial in parts.trials for name in remarks.assigned(trial.line)] or parts.topics[-1:]
    names = names or [
        re.split(r" (?:is|are|was|were) ", trial.line)[0]
        for trial in parts.trials
        if re.match(r"(?:\w+ ){1,3}(?:is|are|was|were) ", trial.line)
    ]
    if not names:
        raise NotUnderstood('it is not clear what "it" is')
    causes, effects = (
        tuple(tuple(names[0].split()) if name == ("IT",) else name for name in own)
        for own in (link.causes, link.effects)
    )
    return link._replace(causes=causes, effects=effects)


def _as_rules(link: Link) -> list[Rule]:
    if link.joiner == "each" and len(link.causes) > 1:
        raise NotUnderstood("it is not clear whether one cause is enough")
    ways = tuple((cause,) for cause in link.causes) if link.joiner == "or" else (link.causes,)
    return [Rule(("non", *effect) if link.force == "prevents" else effect, ways, False) for effect in link.effects]


def _proposition(name: Name, concept: Concept | None, cast: Cast) -> Mention:
    alone = Cast()
    alone.concepts = [concept] if concept else cast.concepts
    found = [mention for mention in mentions(spot(name, alone)) if mention.named or mention.negated]
    if len(set(concepts(found))) != 1:
        raise NotUnderstood(f'"{" ".join(name)}" is not one state of one variable')
    words = [word for mention in found for word in mention.words]
    return Mention(concepts(found)[0], words, sum(mention.negated for mention in found) % 2 == 1)


def _read_figures(parts: Sorted, figures: list[Figure], story: Story) -> None:
    cast, sentences = story.cast, parts.counted
    if is_about_a_test(sentences):
        story.screening = Screening(sentences, cast)
        sentences = story.screening.rest
    name_compounds([sentence.line for sentence in sentences], cast)
    prose, tables = [], []
    for sentence in sentences:
        with blaming(sentence.text):
            if sentence.rows:
                for header, *labels in Table(sentence, cast).strata():
                    strata.stratum(header, labels, cast)
                tables.append(sentence)
            elif shares := strata.shares(sentence, figures, cast):
                story.cells += shares
            else:
                prose.append(sentence)
    read, phrases = [], []
    for sentence in prose:
        with blaming(sentence.text):
            heading, clauses = clauses_of(cast.joined(strata.with_tokens(_without_design(sentence.line), cast)), cast)
        read.append((sentence, heading, clauses))
        phrases += [piece.words for pieces in (heading, *(clause.pieces for clause in clauses)) for piece in pieces]
    laid_out = [
        Table(replace(own, rows=[[strata.with_tokens(cell, cast) for cell in row] for row in own.rows]), cast)
        for own in tables
    ]
    with blaming(sentences[0].text if sentences else ""):
        learn(phrases + [phrase for table in laid_out for phrase in table.phrases()], cast)
    filler = Filler(cast, lambda: _named_in_a_trial(parts, cast, create=True), story.pairs)
    for sentence, heading, clauses in read:
        with blaming(sentence.text):
            filler.read(
                sentence,
                heading,
                [(c, figures[c.figure] if c.figure >= 0 else Figure("0", Fraction())) for c in clauses],
            )
    story.cells += filler.cells
    causes = {cause for _, (cause, _) in story.edges}
    ends = {effect for _, (_, effect) in story.edges} - causes
    for sentence, table in zip(tables, laid_out, strict=True):
        with blaming(sentence.text):
            story.cells += [
                replace(cell, sentence=sentence)
                for cell in table.cells(figures, next(iter(ends)) if len(ends) == 1 else None)
            ]
    if story.screening:
        with blaming(parts.counted[0].text):
            story.cells += story.screening.cells(story.cells, figures)


def _without_design(line: str) -> str:
    """Drops "In a large randomised trial in the same population", which is no condition."""
    design = r"(?:randomi[sz]ed|random|observational|controlled|clinical|rct|blind\w*)"
    line = re.sub(
        rf"^(?:but |yet |however , )?(?:in|from|according to) (?:(?!#)[\w']+ ){{0,4}}?{design}\b(?:(?: (?!of #)[a-z']+){{0,8}}? [,:]|(?: (?:controlled |clinical )?(?:trial|study|experiment|test|data))?) ",
        "",
        line,
    )
    line = re.sub(
        rf"^(?:but |yet )?(?:an?|the|our) (?:\w+ ){{0,2}}{design}\b[\w ]{{0,50}}? (?:found|showed|shows|gave|reported|finds|saw)(?: that)? ",
        "",
        line,
    )
    return re.sub(r"\b(?:randomly|at random|observationally) ?", "", line)


def _named_in_a_trial(parts: Sorted, cast: Cast, *, create: bool) -> Concept | None:
    for trial in parts.trials:
        for name in remarks.assigned(trial.line):
            if known := concepts(mentions(spot(cast.joined(name).split(), cast))):
                return known[0]
            if create and cast.telling(name.split()) and trial not in parts.counted:
                return cast.add(name.split())
    return None


def _assigned(parts: Sorted, story: Story) -> Concept | None:
    """What was assigned at random: the variable that a trial's sentence names, or that its figures compare."""
    if not parts.trials:
        return None
    cast = story.cast
    conditions = [concept for cell in story.cells for concept in concepts(cell.given)]
    caused = {effect for _, (_, effect) in story.edges}
    if named := _named_in_a_trial(parts, cast, create=False):
        if named in conditions or not story.cells:
            return named
    spoken = [
        c
        for trial in parts.trials
        if trial not in parts.counted
        for c in concepts(mentions(spot(cast.joined(trial.line).split(), cast)))
    ]
    own = [
        concept
        for cell in story.cells
        if any(t.text == cell.sentence.text for t in parts.trials)
        for concept in concepts(cell.given)
    ]
    events = {concept for cell in story.cells for concept in concepts(cell.events)}
    for candidates in (
        [c for c in spoken if c not in caused and c not in events],
        own,
        [c for c in conditions if c not in caused and c not in events],
    ):
        if len(set(candidates)) == 1:
            return candidates[0]
    return None
