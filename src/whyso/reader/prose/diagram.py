"""Gathers the edges and rules that a text states, with each name resolved to a variable."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from whyso.reader.prose import remarks
from whyso.reader.prose.cells import Cell, concepts
from whyso.reader.prose.concepts import Cast, Concept, Mention
from whyso.reader.prose.faults import NotUnderstood, blaming
from whyso.reader.prose.figures import Figure
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.learning import learn
from whyso.reader.prose.links import Link, Name
from whyso.reader.prose.chances.matching import match_to_the_graph
from whyso.reader.prose.naming import name_variables
from whyso.reader.prose.rules import Rule
from whyso.reader.prose.sorting import Sorted
from whyso.reader.prose.spotting import mentions, spot

Pair = tuple[Concept, Concept]


@dataclass
class Mechanism:
    sentence: Sentence
    effect: Mention
    ways: list[list[Mention]]
    whole: bool


@dataclass
class Diagram:
    cast: Cast
    edges: list[tuple[Sentence, Pair]] = field(default_factory=list)
    absent: list[tuple[Sentence, Pair]] = field(default_factory=list)
    confounded: list[tuple[Sentence, Pair]] = field(default_factory=list)
    hidden: list[tuple[Sentence, Concept]] = field(default_factory=list)
    mechanisms: list[Mechanism] = field(default_factory=list)

    @property
    def pairs(self) -> list[Pair]:
        """Each cause with its direct effect, whether by an edge or by a rule."""
        ruled = [(part.concept, own.effect.concept) for own in self.mechanisms for way in own.ways for part in way]
        return [pair for _, pair in self.edges] + ruled


def read_diagram(parts: Sorted, diagram: Diagram, supposes: bool) -> None:
    cast, rules = diagram.cast, list(parts.rules)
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
        {"absent": diagram.absent, "confounded": diagram.confounded}.get(link.force, diagram.edges).extend(
            (sentence, pair) for pair in pairs
        )
    diagram.hidden = [(sentence, known[name]) for sentence, name in hidden]
    for sentence, name in hidden:
        if not any(known[name] in pair for _, pair in diagram.edges) and not any(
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
            diagram.mechanisms.append(Mechanism(sentence, effect, ways, rule.whole))
    if links and rules:
        as_cells = [
            Cell(m.sentence, Figure("", Fraction()), [m.effect], [p for way in m.ways for p in way])
            for m in diagram.mechanisms
        ]
        match_to_the_graph(as_cells, [pair for _, pair in diagram.edges], [], cast)
    for concept in concepts(
        [m for own in diagram.mechanisms for m in (own.effect, *(p for way in own.ways for p in way))]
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
