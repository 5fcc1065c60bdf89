"""Gathers the edges and rules that a text states, with each name resolved to a variable."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product, takewhile

from whyso.reader.meaning import closeness
from whyso.reader.prose.chances.cells import Cell, concepts
from whyso.reader.prose.chances.learning import learn
from whyso.reader.prose.chances.matching import match_to_the_graph
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.faults import Declined, NotUnderstood, blaming
from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.structure.conditions import affirmed
from whyso.reader.prose.structure.framing import is_frame
from whyso.reader.prose.structure.links import THE_TWO, UNRESOLVED, Link, Name
from whyso.reader.prose.structure.naming import name_variables
from whyso.reader.prose.structure.rules import Rule
from whyso.reader.prose.structure.subjects import listed
from whyso.reader.prose.text.figures import Figure
from whyso.reader.prose.text.layout import Sentence

Pair = tuple[Concept, Concept]

_MAY_BE_SYNONYMS = 0.45  # a cosine of the encoder
_ASKS_IF_IT_IS_SO = re.compile(r"^(?:so )?(?:does|do|is|are)\b.*\b(?:affect|influence|cause|effect on|independent)\b")
_ASKS_OF_A_SUBJECT = re.compile(r"does ((?:\w+ ){0,5}?\w+) (?:affect|influence|have an? (?:\w+ )?effect on) ")
_TWO_THINGS = re.compile(r"(?:(?:suppose|assume|say|imagine) (?:that )?)?([\w' ]+?) and ([\w' ]+?) (?:are|have) ")


@dataclass
class Mechanism:
    sentence: Sentence
    effect: Mention
    ways: list[list[Mention]]
    whole: bool

    @property
    def inputs(self) -> list[Mention]:
        return [part for way in self.ways for part in way]


@dataclass
class Diagram:
    cast: Cast
    edges: list[tuple[Sentence, Pair]] = field(default_factory=list)
    absent: list[tuple[Sentence, Pair]] = field(default_factory=list)
    confounded: list[tuple[Sentence, Pair]] = field(default_factory=list)
    hidden: list[tuple[Sentence, Concept]] = field(default_factory=list)
    mechanisms: list[Mechanism] = field(default_factory=list)
    behind_both: list[tuple[Sentence, Concept]] = field(default_factory=list)  # it is yet to be seen which two

    @property
    def pairs(self) -> list[Pair]:
        """Each cause with its direct effect, whether by an edge or by a rule."""
        ruled = [(part.concept, own.effect.concept) for own in self.mechanisms for part in own.inputs]
        return [pair for _, pair in self.edges] + ruled


def read_diagram(parts: Sorted, diagram: Diagram, supposes: bool) -> None:
    """Where the question `supposes` something and there are no figures, "A causes B" is a rule."""
    links, rules = _links_and_rules(parts, supposes)
    hidden = [(sentence, name) for sentence, structure in parts.structures for name in structure.hidden]
    lone = [*(name for _, structure in parts.structures for name in structure.nodes), *(name for _, name in hidden)]
    behind = [(sentence, name) for sentence, link in links if link.effects == (THE_TWO,) for name in link.causes]
    links = [(sentence, link) for sentence, link in links if link.effects != (THE_TWO,)]
    lone += [name for _, name in behind]
    drawn = [(*link.causes, *link.effects) for _, link in links]
    ruled = [(rule.effect, *(name for way in rule.ways for name in way)) for _, rule in rules]
    with blaming(next((sentence.text for sentence, _ in [*links, *rules]), "")):
        known = name_variables([*drawn, *((name,) for name in lone), *([] if links else ruled)], diagram.cast)
    for sentence, link in links:
        kept = {"absent": diagram.absent, "confounded": diagram.confounded}.get(link.force, diagram.edges)
        kept += [(sentence, (known[cause], known[effect])) for cause in link.causes for effect in link.effects]
    diagram.behind_both = [(sentence, known[name]) for sentence, name in behind]
    diagram.hidden = [(sentence, known[name]) for sentence, name in hidden]
    if links and rules:
        with blaming(rules[0][0].text):
            learn([name for names in ruled for name in names], diagram.cast)
    _add_mechanisms(rules, {} if links else known, diagram)
    _check_parts_are_unlike(diagram)
    _check_exceptions(parts, diagram)
    _check_the_hidden_act(parts, diagram)
    _hide_the_rest(parts, diagram)


def _hide_the_rest(parts: Sorted, diagram: Diagram) -> None:
    """After "We only recorded age", a variable that the question does not speak of is unobserved."""

    def named_in(line: str) -> list[Concept]:
        return concepts([own for own in mentions(spot(line.split(), diagram.cast)) if own.named])

    for sentence, structure in parts.structures:
        if seen := structure.frame.only_seen:
            if parts.counted or not all(named_in(name) for name in listed(seen)):
                raise Declined(sentence.text, "it is not clear which variables it leaves unobserved")
            spoken = {*named_in(seen), *(own for asked in parts.questions for own in named_in(asked.line))}
            diagram.hidden += [(sentence, own) for own in diagram.cast.concepts if own not in spoken]


def _check_the_hidden_act(parts: Sorted, diagram: Diagram) -> None:
    """What is hidden, affects nothing and is never spoken of again is most likely a cause that was misread."""
    causes = {cause for cause, _ in diagram.pairs} | {concept for _, concept in diagram.behind_both}
    words = [word for sentence in (*parts.questions, *parts.counted) for word in sentence.line.split()]
    effects = {effect for _, effect in diagram.pairs if any(name[0] in words for name in effect.names)}
    for sentence, concept in diagram.hidden:
        if concept not in causes | effects:
            raise Declined(sentence.text, f'nothing is said to be affected by "{concept.title}"')


def _links_and_rules(parts: Sorted, supposes: bool) -> tuple[list[tuple[Sentence, Link]], list[tuple[Sentence, Rule]]]:
    links, rules = [], list(parts.rules)
    asks_if_it_is_so = not parts.counted and any(_ASKS_IF_IT_IS_SO.search(own.line) for own in parts.questions)
    for sentence, structure in parts.structures:
        with blaming(sentence.text):
            for stated in structure.links:
                link = _with_denial(_with_direction(_with_subject(stated, sentence, parts), parts), sentence, supposes)
                if link.hedged and (asks_if_it_is_so or (supposes and _is_a_rule(link))):
                    raise NotUnderstood("it says only that there may be an effect")
                if supposes and _is_a_rule(link):
                    rules += [(sentence, rule) for rule in _as_rules(link)]
                elif THE_TWO in link.causes or (THE_TWO in link.effects and link.force not in ("affects", "causes")):
                    raise NotUnderstood('it is not clear which two "both" refers to')
                elif link.joiner == "or" and link.force != "absent" and not (link.force == "follows" and link.hedged):
                    raise NotUnderstood('with "or", it is not clear which has the effect')
                else:
                    links.append((sentence, link))
    return links, rules


def _with_denial(link: Link, sentence: Sentence, supposes: bool) -> Link:
    """ "Neither A nor B affects C" has been spelled "not A and not B affects C"."""
    denied = [
        names for names in (link.causes, link.effects) if len(names) > 1 and all(own[0] == "not" for own in names)
    ]
    if not denied or not re.search(r"(?i)\bneither\b", sentence.text):
        return link
    if link.force not in ("affects", "causes") or link.hedged or (supposes and _is_a_rule(link)):
        raise NotUnderstood('it is not clear what "neither" denies')
    causes, effects = (tuple(map(affirmed, names)) for names in (link.causes, link.effects))
    return Link(causes, effects, "absent")


def _check_parts_are_unlike(diagram: Diagram) -> None:
    """Where a graph falls into parts, "salary" in one may be "pay" in another."""
    parts: list[set[Concept]] = []
    for _, pair in [*diagram.edges, *diagram.confounded, *diagram.absent]:
        touched = [part for part in parts if not part.isdisjoint(pair)]
        parts = [*(part for part in parts if part not in touched), set(pair).union(*touched)]
    for sentence, pair in diagram.edges if len(parts) > 1 and not diagram.mechanisms else ():
        own = next(part for part in parts if pair[0] in part)
        for one, other in product(pair, (concept for concept in diagram.cast.concepts if concept not in own)):
            if closeness(list(one.sides), list(other.sides)) >= _MAY_BE_SYNONYMS:
                raise Declined(sentence.text, f'it is not clear whether "{one.title}" is "{other.title}"')


def _check_exceptions(parts: Sorted, diagram: Diagram) -> None:
    """In "Nothing else matters but age", age must be a cause that is stated."""
    causes = {cause for cause, _ in diagram.pairs}
    for sentence, structure in parts.structures:
        for text in structure.frame.excepted:
            if not is_frame(text) and causes.isdisjoint(concepts(mentions(spot(text.split(), diagram.cast)))):
                raise Declined(sentence.text, f'nothing says what "{text.strip()}" affects')


def _with_direction(link: Link, parts: Sorted) -> Link:
    """A row such as "A: B, C" points the way that its heading says."""
    if link.force != "listed":
        return link
    headings = {structure.frame.rows_give for _, structure in parts.structures} - {""}
    if len(headings) != 1:
        raise NotUnderstood("it is not clear which are the causes and which the effects")
    return (
        Link(link.causes, link.effects, "affects")
        if "effects" in headings
        else Link(link.effects, link.causes, "affects")
    )


def _with_subject(link: Link, sentence: Sentence, parts: Sorted) -> Link:
    if UNRESOLVED not in link.causes + link.effects:
        return link
    meant = _two_things(parts) if link.joiner == "each" and link.causes == (UNRESOLVED,) else _topic(sentence, parts)
    if not meant:
        raise NotUnderstood("it is not clear what has the effect")
    causes, effects = (
        tuple(
            own for name in names for own in ([tuple(text.split()) for text in meant] if name == UNRESOLVED else [name])
        )
        for names in (link.causes, link.effects)
    )
    return link._replace(causes=causes, effects=effects)


def _two_things(parts: Sorted) -> list[str]:
    """What "each" is in "Height and wealth are unrelated. Each affects selection"."""
    lines = {sentence.line for sentence in parts.independent}
    found = _TWO_THINGS.match(re.sub(r"\( [^()]* \) ", "", lines.pop())) if len(lines) == 1 else None
    return list(found.groups()) if found else []


def _topic(sentence: Sentence, parts: Sorted) -> list[str]:
    """What "it" is in "The drug was randomised. It lowers pain", and in "Mood is hidden. It affects pain"."""
    before = takewhile(lambda own: own[0] is not sentence, parts.structures)
    hidden = [" ".join(name) for _, structure in before for name in structure.hidden]
    assigned = [name for trial in parts.trials for name in remarks.assigned(trial.line)]
    subjects = [
        found[1] for trial in parts.trials if (found := re.match(r"((?:\w+ ){1,3}?)(?:is|are|was|were) ", trial.line))
    ]
    if hidden:
        return hidden if len(hidden) == 1 and not parts.trials else []
    return (assigned or parts.topics[-1:] or subjects or _subject_asked_about(sentence, parts))[:1]


def _subject_asked_about(sentence: Sentence, parts: Sorted) -> list[str]:
    """What "it" is in a text that opens "Does rest affect mood? It affects appetite"."""
    asked = _ASKS_OF_A_SUBJECT.match(parts.opening[0].line)
    follows = parts.opening[-1].text == sentence.text and sentence.line.startswith("it ")
    return [asked[1]] if asked and follows else []


def _is_a_rule(link: Link) -> bool:
    """ "C comes from A and B" may only list what affects it, unlike "C comes from A and B together"."""
    return link.force in ("causes", "prevents") or (link.force == "follows" and link.joiner in ("or", "together"))


def _as_rules(link: Link) -> list[Rule]:
    if link.joiner == "each" and len(link.causes) > 1:
        raise NotUnderstood("it is not clear whether one cause is enough")
    ways = tuple((cause,) for cause in link.causes) if link.joiner == "or" else (link.causes,)
    return [Rule(("non", *effect) if link.force == "prevents" else effect, ways, False) for effect in link.effects]


def _add_mechanisms(rules: list[tuple[Sentence, Rule]], known: dict[Name, Concept], diagram: Diagram) -> None:
    cast = diagram.cast
    for sentence, rule in rules:
        with blaming(sentence.text):
            if rule.necessary_only:
                raise NotUnderstood('"only if" does not say when it does happen')
            ways = [[_proposition(name, known.get(name), cast) for name in way] for way in rule.ways]
            effect = _proposition(rule.effect, known.get(rule.effect), cast)
        diagram.mechanisms.append(Mechanism(sentence, effect, ways, rule.whole))
    as_cells = [Cell(own.sentence, Figure("", Fraction()), [own.effect], own.inputs) for own in diagram.mechanisms]
    if as_cells and not known:
        match_to_the_graph(as_cells, [pair for _, pair in diagram.edges], [], cast)
    for cell in as_cells:
        for concept in concepts(cell.mentions):
            concept.graphed = True


def _proposition(name: Name, concept: Concept | None, cast: Cast) -> Mention:
    alone = Cast()
    alone.concepts = [concept] if concept else cast.concepts
    found = [mention for mention in mentions(spot(name, alone)) if mention.named or mention.negated]
    if len(set(concepts(found))) != 1:
        raise NotUnderstood(f'"{" ".join(name)}" is not one state of one variable')
    words = [word for mention in found for word in mention.words]
    return Mention(concepts(found)[0], words, sum(mention.negated for mention in found) % 2 == 1)
