"""Judges the sentences that state no edge, rule or figure: each reports on the case, has no bearing, or is declined."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from whyso.reader.phrases import stem
from whyso.reader.prose import vocabulary
from whyso.reader.prose.chances.cells import concepts
from whyso.reader.prose.concepts import Concept, Mention
from whyso.reader.prose.faults import Declined, unclear_state
from whyso.reader.prose.questions import question
from whyso.reader.prose.sentences import remarks
from whyso.reader.prose.sentences.cases import said_outright
from whyso.reader.prose.sentences.sorting import Sorted
from whyso.reader.prose.spotting import Item, mentions
from whyso.reader.prose.story import Story
from whyso.reader.prose.structure.predicates import has_predicate
from whyso.reader.prose.text.layout import Sentence
from whyso.reader.prose.text.wording import rewrites, rewritten

NAMES_NOTHING = "Set aside a sentence that names no variable, number or cause."
_MOST_SET_ASIDE = 6
_OPINION = "Set aside somebody's opinion."
_CLAUSE_BREAK = re.compile(r" (?:[,;] (?:and|but|so|though|although|yet)|;|but|(?:and|,)(?= (?:i|we|nobody) )) ")
# These show that a sentence is unsure, or about more than one case.
_GENERAL = remarks.any_of(
    r"tends?|usually|often|always|more|less|most|likely|(?<!\d )(?<!in )may|might",
    r"sometimes|occasionally|rarely|seldom|(?:on|in|for) (?:some|many|certain|other) \w+s",
    r"independently|independent of|(?:unrelated|related) to|nothing to do with|(?:regardless|irrespective) of",
    r"affects?|causes?|because|IFF|if|whenever|unless|or|only|at least",
    r"perhaps|maybe|probably|possibly|apparently|supposedly|allegedly|seem\w*",
    r"(?:should|could) have|(?:about|expected|supposed|meant) to|expected|den(?:ies|ied) that|nobody (?:saw|noticed)",
    r"whether|falsely|wrongly|mistakenly|pretend\w*|lied|dream\w+|not (?:today|now|this time|any more|anymore)$",
    r"affecting|influenc\w+|driv(?:es|ing)|each of|otherwise|(?:goes|go) with|latent|hidden|unobserved|unmeasured",
    r"forgot|behind both|directly|hundred|thousand|how (?:many|often|much)|tend",
    r"figures|numbers|rates|percentages|counts|\d+ (?:of|out)|matters?|any other",
)
_HABIT = re.compile(
    r"(?P<doing>(?:the|my|our) (?:\w+ ){1,2}(?:only|also) (?P<verb>\w+[^su]s)) (?!\w+ed\b)(?:\w+ ?){1,4}"
)
# With "most" or "never", these may say that the groups were not as the figures have them.
_OF_THE_GROUPS = remarks.any_of(
    r"(?<!both )(?:groups?|arms?)|(?:both )?\w+ (?:got|took|had|received)",
    r"them|they|those|others?|rest|assign\w*|anyway|actually|really|but|not|no|never (?:\w+ )?(?:it|one)",
)
_NOTHING = rewrites((r"(\w+ed|lost) nothing|nothing (\w+ed)", r"not \1\2"))
# With one of these, a sentence can qualify a rule or report on the case, yet name no variable.
_STANDS_IN = re.compile(
    r"\b(?:otherwise|sometimes|may|might|can \w+ (?:it|them|this|that)|"
    r"both|neither|either|none|all (?:three|four|of)|the (?:first|second|former|latter|other|opposite|reverse)|"
    r"(?:did|was|were|had) not|never|refused|denied|rejected|failed|there (?:was|were) no|"
    r"nothing (?:\w+ed|did)|(?:it|they) (?:did|was|were|\w+ed))\b"
)
_IN_THE_PRESENT = re.compile(r"(?:i|we) \w+ |(?:an?|the|my|our|this) (?:\w+ ){1,2}\w+[^su]s\b|observ\w+ :")
_OTHER_STATE = re.compile(r"otherwise(?: \w+){1,3} (?:is|are) \w+")
_HAS_BOTH = re.compile(r"(?:we|i|there) \w+ both (?:\w+ ){1,2}and \w+(?: \w+)?")
_LIMITS_WHAT_FOLLOWS = re.compile(
    r"(?:in|for|among|at|on|during|with|without|under|when|if)\b(?! (?:a given|any|each|every) \w+ [,:])"
)
_GONE = remarks.any_of(
    "lost|missing|deleted|dropped|blank|empty|withheld|redacted",
    r"(?:(?:im|non |not )possible|hard|difficult|costly|expensive|no way) to \w+",
    r"(?:not|never|nobody) (?:ask|collect|gather|captur)\w*",
)
# "Sleep too" and "The same goes for sleep" state an effect by leaning on the sentence before.
_ECHOES = remarks.any_of("too$|through|via|the same|likewise|similarly|matters?|important")
_OF_ONE_CASE = remarks.any_of(r"he|she|him|his|her|i|me|my|this|would have|(?:chance|probability|likely) (?:that|it)")
_NOW = remarks.any_of(r"today|tonight|now|this|is|are|was|were|has|had|have|\w+ed")
_RESTING = vocabulary.stems("sit stand lie stay remain keep")
_LEFT_UNDONE = re.compile(r"\bforgot (?!how|what|whether|if|which|why)")
_NOT_LOOKED_AT = re.compile(
    r"\b(?:not|never|nobody)(?: (?:even|ever|yet|been|be|get|got))* (?P<verb>look(?:ed)?(?= at| into)|"
    r"(?:examin|assess|review|evaluat|consider|verifi|inspect|test|consult|attempt|conduct|perform)ed|"
    r"carried|needed|required)\b"
)
# "No video of the leak" denies the video, whereas "no sign of a leak" denies the leak.
_NONE_OF = re.compile(
    r"\b(?:no|not (?:\w+ )?(?:an?|any)) (?P<noun>(?:\w+ ){1,2}?)(?:of|about|regarding) (?P<rest>[\w ]+)"
)
_SHOWS_IT = vocabulary.stems("sign trace hint kind sort case bout use")
_NOTHING_ELSE = remarks.any_of("only|just|alone|solely|nothing but")


@dataclass
class Leftovers:
    reports: list[Sentence] = field(default_factory=list)  # of what happened in the case that is asked about
    asides: list[tuple[Sentence, str]] = field(default_factory=list)  # each with what the trace says of it


def leftovers_of(parts: Sorted, story: Story, *, on_the_graph: bool) -> Leftovers:
    judge = _Judge(parts, story, on_the_graph)
    for sentence, fault in parts.others:
        judge.take(sentence, fault)
    asides = judge.found.asides
    asides += [(own, "Set aside a warning against an assumption, which is not made.") for own in parts.caveats]
    asides += [(own, _OPINION) for own in parts.opinions]
    if len({sentence.text for sentence, _ in asides}) > _MOST_SET_ASIDE:
        raise Declined(asides[0][0].text, "too many sentences seem to have no bearing")
    return judge.found


class _Judge:
    def __init__(self, parts: Sorted, story: Story, on_the_graph: bool) -> None:
        self.found = Leftovers()
        self._story, self._on_the_graph = story, on_the_graph
        self._asked = {concept for sentence in parts.questions for concept in self._named(sentence.line)}
        self._is_of_one_case = any(_OF_ONE_CASE.search(sentence.line) for sentence in parts.questions)
        self._has_whole_rules = bool(story.mechanisms) and all(own.whole for own in story.mechanisms)
        self._is_whole = bool(parts.talk) or any(
            own.frame.closed or own.frame.unconfounded for _, own in parts.structures
        )

    def take(self, sentence: Sentence, fault: str) -> None:
        """`fault` is why the sentence was not read as a statement."""
        if remarks.denies_a_trial(sentence.line) and not self._story.edges:
            raise Declined(sentence.text, "it suggests a confounder, without saying what that affects")
        if sentence.text.endswith(":") and _LIMITS_WHAT_FOLLOWS.match(sentence.line):
            raise Declined(sentence.text, "it is not clear how much of what follows it limits")
        for clause in _clauses(remarks.without_all_we_know(sentence.line)):
            line = said_outright(clause, self._story)
            if summary := self._why_it_has_no_bearing(line):
                self.found.asides.append((sentence, summary))
            elif self._is_a_report(line) and not self._on_the_graph:
                self._check_states_are_said(sentence, line)
                self.found.reports.append(replace(sentence, line=rewritten(line, _NOTHING)))
            else:
                raise Declined(sentence.text, fault)

    def _why_it_has_no_bearing(self, line: str) -> str:
        story = self._story
        if self._on_the_graph and self._may_hide_a_variable(line):
            return ""
        # Where the data is itself a variable, "no data was lost" reports on it.
        names = {word for concept in story.cast.concepts for word in concept.sides}
        beside_names = " ".join(word for word in line.split() if word not in names)
        if story.mechanisms and _LEFT_UNDONE.search(line) and self._mentions_any(line):
            return ""
        if remarks.is_ignorance(line) and remarks.is_ignorance(beside_names) and not remarks.is_causal(line):
            return "Set aside a remark that something is not known."
        has_both = _HAS_BOTH.fullmatch(line) and self._names_both_states(line)
        if remarks.lists_two_states(line) or (story.cells and (has_both or _OTHER_STATE.fullmatch(line))):
            return "Set aside a remark on which states there are."
        if self._describes_the_figures(line):
            return "Set aside a remark on how the figures look."
        if remarks.is_opinion(line):
            return _OPINION if self._is_idle_opinion(line) else ""
        if not self._mentions_any(line):
            return NAMES_NOTHING if self._is_idle(line) else ""
        if remarks.is_about_the_data(line) and (self._on_the_graph or story.cells):
            return "Set aside a remark on what was measured."
        if self._on_the_graph and self._is_a_report(line) and self._states_no_effect(line):
            return "Set aside a sentence that states no effect."
        if self._is_of_an_outsider(line) or (
            self._is_background(line) and not (self._is_a_report(line) and _NOW.search(line))
        ):
            return "Set aside a remark that states no effect and no probability."
        return ""

    @property
    def _is_settled(self) -> bool:
        """Whether the question is about everyone, and the figures come with a trial or a whole graph."""
        story = self._story
        has_a_design = story.assigned or story.hidden or self._is_whole
        return bool(story.cells and has_a_design) and not story.mechanisms and not self._is_of_one_case

    def _is_background(self, line: str) -> bool:
        """As "The cameras cost $400 each" is."""
        is_plain = not remarks.may_bear_on_everyone(line) and not has_predicate(line) and len(self._named(line)) == 1
        return self._is_settled and is_plain

    def _is_of_an_outsider(self, line: str) -> bool:
        """After whole rules and what happened, "The insurer only covers hail" can change neither."""
        said = _HABIT.fullmatch(line)
        if not (said and self._has_whole_rules and self.found.reports) or self._story.cells:
            return False
        is_plain = not (remarks.may_bear(line) or has_predicate(line) or _STANDS_IN.search(line))
        return is_plain and not self._mentions_any(said["doing"]) and not vocabulary.is_light_verb(said["verb"])

    def _may_hide_a_variable(self, line: str) -> bool:
        """As "We do not know their wealth" and "Only diet and health were measured" do."""
        measured = set(self._story.cast.concepts) - {concept for _, concept in self._story.hidden}
        named = set(self._named(line))
        if remarks.is_ignorance(line) or _GONE.search(line):
            by_a_pronoun = not named and line.startswith(("they ", "these ", "those "))
            return by_a_pronoun or (len(named) == 1 and named <= measured) or bool(named & measured - self._asked)
        lists_some = len(named) > 1 and bool(measured - named)
        return lists_some and remarks.is_about_the_data(line) and bool(_NOTHING_ELSE.search(line))

    def _describes_the_figures(self, line: str) -> bool:
        """A comparison could hint at a confounder, unless the text says that the graph leaves none out."""
        story = self._story
        has_a_model = (
            self._is_whole or story.edges or story.assigned or (story.mechanisms and line.startswith("among "))
        )
        if remarks.is_causal(line) or not has_a_model:
            return False
        return remarks.is_impression(line) or (self._is_whole and remarks.is_comparison(line))

    def _is_idle_opinion(self, line: str) -> bool:
        """A view on the very thing that is asked has no bearing. One on some other effect may."""
        view = remarks.view_in(line)
        named = set(self._named(view))
        if not remarks.is_causal(view):
            return self._mentions_any(line) or not remarks.may_bear(line)
        subject = remarks.before_the_causal_verb(view).split()
        is_known = bool(self._named(" ".join(subject))) or not self._story.cast.telling(subject)
        return is_known and named <= self._asked

    def _is_idle(self, line: str) -> bool:
        tells_of_the_case = bool(self._story.mechanisms and _STANDS_IN.search(line))
        may_bear = remarks.may_bear(line, on_settled_figures=self._is_settled and not _OF_THE_GROUPS.search(line))
        return len(line.split()) > 1 and not may_bear and not tells_of_the_case

    def _is_a_report(self, line: str) -> bool:
        has_a_verb = any(map(vocabulary.is_verb, line.split())) or bool(
            _IN_THE_PRESENT.match(line) or self._story.mechanisms
        )
        return (
            self._mentions_any(line)
            and has_a_verb
            and (" " in line or not self._story.cells)
            and not _GENERAL.search(line)
        )

    def _check_states_are_said(self, sentence: Sentence, line: str) -> None:
        """After "the dam bursts when ...", "the dam held" names the variable and not its state."""
        unseen = _NOT_LOOKED_AT.search(line)
        if unseen and not self._story.cast.owners(unseen["verb"]):
            raise Declined(sentence.text, "what was not looked at may have been in either state")
        for denied in _NONE_OF.finditer(line):
            noun = denied["noun"].split()[-1]
            is_of_a_name = any(noun in name for own in self._story.cast.concepts for name in own.names)
            if self._named(denied["rest"]) and not (
                is_of_a_name or self._named(denied["noun"]) or stem(noun) in _SHOWS_IT
            ):
                raise Declined(sentence.text, f'it is not clear whether only the "{noun}" is denied')
        if self._names_both_states(line):
            raise Declined(sentence.text, "it seems to report both states of one variable")
        for clause in re.split(r" (?:[,;]|and|but) ", line) if self._story.mechanisms else ():
            items = question.items_of(clause, self._story.cast, cues=False)
            *_, subject, verb = "", "", *items
            if isinstance(subject, Mention) and subject.named and isinstance(verb, str) and _lacks(subject, verb):
                raise Declined(sentence.text, unclear_state(subject.concept.title, verb))
            for one, other in pairwise(items):
                if (
                    isinstance(one, Mention)
                    and one.named
                    and isinstance(other, str)
                    and _does_another_thing(one, other)
                ):
                    raise Declined(sentence.text, unclear_state(one.concept.title, other))
            if stray := _mere_object(items):
                raise Declined(sentence.text, f'it is not clear what it says of "{stray.text}"')

    def _names_both_states(self, line: str) -> bool:
        found = (mentions(question.items_of(part, self._story.cast, cues=False)) for part in line.split(" and "))
        states = {(own.concept, own.value) for part in found for own in part if own.named and not own.negated}
        return not self._story.mechanisms and len(states) > len({concept for concept, _ in states})

    def _states_no_effect(self, line: str) -> bool:
        may_state_one = remarks.may_bear(line) or has_predicate(line) or _ECHOES.search(line)
        return len(self._named(line)) == 1 and not may_state_one

    def _named(self, line: str) -> list[Concept]:
        found = mentions(question.items_of(line, self._story.cast, cues=False))
        return concepts([mention for mention in found if mention.named])

    def _mentions_any(self, line: str) -> bool:
        found = mentions(question.items_of(line, self._story.cast, cues=False))
        is_of_groups = bool(re.search(r"\bboth (?:groups|arms)\b", line))
        return any(mention.named or (mention.pointer == "both" and not is_of_groups) for mention in found)


def _clauses(line: str) -> list[str]:
    """Parts a fact from a remark that comes with it, as in "The lamp was on, but I forget why"."""
    for cut in _CLAUSE_BREAK.finditer(line):
        head, tail = line[: cut.start()], line[cut.end() :]
        if not _is_a_remark(head) and _is_a_remark(_CLAUSE_BREAK.split(tail)[0]):
            return [head, *_clauses(tail)]
        if remarks.is_ignorance(head) and re.search(r";|\bbut\b", cut[0]):
            return [head, *_clauses(tail)]
    return [line] if line else []


def _lacks(subject: Mention, verb: str) -> bool:
    """Whether the verb stands in the place of the last word of the variable's name."""
    concept = subject.concept
    is_whole = subject.negated or any(concept.own(word) == list(concept.sides)[-1] for word in subject.words)
    happens = concept.own(verb) or verb in ("occurred", "happened", "arose", "appeared")
    return not is_whole and not happens and vocabulary.is_past(verb) and not vocabulary.is_function(verb)


def _does_another_thing(subject: Mention, verb: str) -> bool:
    """As in "the deputy sat outside", where the variable is "the deputy goes on"."""
    verbs = {stem(word) for word in subject.concept.names[0][1:] if vocabulary.is_light_verb(word)}
    return bool(verbs) and stem(verb) in _RESTING - verbs and not subject.negated and len(subject.concept.sides) == 1


def _mere_object(items: list[Item]) -> Mention | None:
    """After "... when the belt slips", "the filter clogs the belt" does not say that it slips."""
    *_, before, last = "", "", *(item for item in items if item not in vocabulary.DETERMINERS)
    if not (isinstance(before, Mention) and before.named and isinstance(last, Mention) and last.named):
        return None
    happening = last.concept.names[0][-1]
    is_unsaid = vocabulary.is_verb(happening) and last.is_bare and not question.is_whole(last)
    follows_a_verb = before.concept is not last.concept and question.is_whole(before)
    return last if is_unsaid and follows_a_verb and len(last.concept.sides) > 1 else None


def _is_a_remark(line: str) -> bool:
    return remarks.is_ignorance(line) or remarks.is_opinion(line)
