"""Gathers what a text states, with each phrase resolved to a variable: its edges, rules and probabilities."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from whyso.reader.prose import remarks, strata, vocabulary
from whyso.reader.prose.cells import Cell, Filler, concepts
from whyso.reader.prose.clauses import clauses_of
from whyso.reader.prose.concepts import Cast, Concept
from whyso.reader.prose.diagram import Diagram, read_diagram
from whyso.reader.prose.faults import blaming
from whyso.reader.prose.figures import Figure
from whyso.reader.prose.learning import learn, name_compounds, units_in
from whyso.reader.prose.matching import drop_settings, match_to_the_graph
from whyso.reader.prose.screening import Screening, is_about_a_test
from whyso.reader.prose.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.tables import Table

_TREATMENTS = ("drug", "medicine", "medication", "pill", "procedure", "therapy", "treatment", "exposure")


@dataclass
class Story(Diagram):
    cells: list[Cell] = field(default_factory=list)
    assigned: Concept | None = None  # at random
    screening: Screening | None = None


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
    read_diagram(parts, story, supposes)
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
