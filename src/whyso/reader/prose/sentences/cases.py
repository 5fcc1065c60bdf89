"""Says outright what a report on a case leaves to be understood: "only A", "he was turned down", "it stayed dry"."""

import re

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.concepts import Concept
from whyso.reader.prose.spotting import mentions, spot
from whyso.reader.prose.story import Story
from whyso.reader.prose.text.wording import rewrites, rewritten

_ONE_AFTER_ANOTHER = rewrites(
    (r"^(?!.*\b(?:not|no|never)\b.* because)(.*\w+ed(?: \w+){0,2}) because(?: of)?", r"\1 and"),
    (r"^not only did ((?:\w+ ){2,6}),(?: but)?", r"\1and"),
)
_ONLY = re.compile(r"only (?P<what>the (?:(?!and |or |not )\w+ ?){2,5})")
_REFUSED = re.compile(
    r"(?P<before>.*\b(?:was|were|got)(?: (?:non )?\w+ and)?) (?:refused|rejected|denied|turned down)$"
)
_GRANTING = vocabulary.stems("grant approve accept admit award fund hire issue publish shortlist")
_STAYED = re.compile(r"\b(?P<subject>\w+) (?:stayed|remained|kept) (?P<state>\w+)(?= [,;]| and | but |$)")
# What has not happened to a thing that stays so.
_ENDED_BY = {
    state: vocabulary.stems(events)
    for states, events in (
        ("dry", "flood leak overflow soak drench"),
        ("quiet silent", "sound ring bark beep blare"),
        ("low down", "rise"),
        ("shut closed", "open"),
        ("open", "close shut"),
        ("dark", "light glow"),
        ("cool cold", "overheat"),
    )
    for state in states.split()
}


def said_outright(line: str, story: Story) -> str:
    line = _STAYED.sub(lambda found: _not_happening(found, story), _with_the_refusal(line, story))
    if story.mechanisms and all(own.whole for own in story.mechanisms):
        # The rules say what brings what about, so a report that also says so adds only what happened.
        line = _with_the_others_denied(rewritten(line, _ONE_AFTER_ANOTHER), story)
    return line


def _not_happening(found: re.Match[str], story: Story) -> str:
    events = _ENDED_BY.get(found["state"], frozenset())
    ended = [own for own in story.cast.owners(found["subject"]) if stem(own.names[0][-1]) in events]
    if len(ended) != 1 or story.cast.owners(found["state"]):
        return found[0]
    return f"{found['subject']} did not {ended[0].names[0][-1]}"


def _with_the_refusal(line: str, story: Story) -> str:
    found = _REFUSED.fullmatch(line)
    granted = [word for own in story.cast.concepts for word in own.title.split() if stem(word) in _GRANTING]
    if not found or len(granted) != 1 or any(map(story.cast.owners, ("refused", "rejected", "denied"))):
        return line
    concept = next(own for own in story.cast.concepts if granted[0] in own.title.split())
    is_an_outcome = concept not in {cause for cause, _ in story.pairs}
    return f"{found['before']} not {' '.join(concept.anchors)}" if is_an_outcome else line


def _with_the_others_denied(line: str, story: Story) -> str:
    """The others are the other conditions of its rule, where the rule has each of them happen."""
    found = _ONLY.fullmatch(line)
    named = _named(found["what"], story) if found else []
    rules = [own.inputs for own in story.mechanisms]
    its_own = [parts for parts in rules if len(named) == 1 and named[0] in concepts(parts)]
    if not found or len(its_own) != 1 or not all(part.value for part in its_own[0]):
        return line
    others = [own for own in dict.fromkeys(concepts(its_own[0])) if own is not named[0]]
    return " , ".join([found["what"], *(f"not {' '.join(own.anchors)}" for own in others)])


def _named(text: str, story: Story) -> list[Concept]:
    found = [own for own in mentions(spot(text.split(), story.cast)) if own.named and not own.negated]
    return list(dict.fromkeys(concepts(found)))
