"""Sorts the parts of a text by what they do: state edges, rules or figures, remark on them, or ask."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from whyso.reader.prose.faults import Declined, NotUnderstood
from whyso.reader.prose.questions.graph_questions import is_about_the_graph
from whyso.reader.prose.sentences import remarks, requests
from whyso.reader.prose.sentences.confounders import confounding_in
from whyso.reader.prose.sentences.insertions import insertions_in
from whyso.reader.prose.sentences.remarks import any_of
from whyso.reader.prose.structure import rules
from whyso.reader.prose.structure.framing import names_the_model
from whyso.reader.prose.structure.links import Link, Name, Structure, read_links
from whyso.reader.prose.structure.predicates import has_predicate
from whyso.reader.prose.structure.rules import Rule
from whyso.reader.prose.text.layout import Sentence

_SEMICOLON = r" ; (?:and |but )?"
_CONJUNCTION = r" , (?:and|but|yet|so|though|although|while|with|where) "
_BESIDE_A_REMARK = (_SEMICOLON, _CONJUNCTION, r" and (?=it |the |there )", r"(?:(?<=assigned)|(?<=sed)|(?<=zed)) , ")
_BESIDE_A_STATEMENT = (_SEMICOLON, _CONJUNCTION, r" : ", r" , (?=(?:either|any|each|confounded) )")
_BESIDE_A_FIGURE = re.compile(
    r" (?:[;:]|, (?:and|but|with(?! no other)|while|though|where|yet|which(?= is #))|"
    r", with(?= no other [^#]*$)|(?:with|,|and)(?= FORMULA)|and(?= #)|"
    r"(?:,|and)(?= [^#,]* only (?:confounder|common cause)$)) (?:and |but )?"
)
_MOST_JOINTS = 6
_SHARE_OF_A_TRIAL = re.compile(r"random(?:ly \w+)? #\d+|#\d+ (?:of \w+ )?(?:\w+ ){0,3}at random")
_STATED_OUTRIGHT = re.compile(r"(?<!above )(?<!than )#|->|^no other links$")
_SUPPOSES = any_of("would|had|if|were")
_OF_A_CHANCE = re.compile(r"probabilit|chance|rates?\b|risk")
_NONE_OF_A_GROUP = re.compile(r"\bnobody\b(?! \w*s\b|$)")
_ASKS_OF_AN_EFFECT = re.compile(r"effect of ((?:\w+ ){1,4})on ((?:\w+ ){1,4}?)(?:[?,]|positive|negative|through|via)")
_SIGNED = re.compile(r"#|\d\.\d|\b(?:positive|negative)")
_ONLY_CORRELATION = re.compile(r"^(?:\w+ ){0,3}(?:just|only|purely) (?:\w+ ){0,3}correlations?(?: \w+)? : (?=.* of )")
_INDEPENDENT = any_of("independent|associated|correlated|related")
# After a rule, these may qualify it or say which of its conditions held.
_BEARS_ON_A_RULE = any_of(
    "otherwise|may|might|sometimes|(?:it|they) (?:did|was|were) not$",
    r"(?:both|neither|all (?:three|four))(?: \w+)? (?:w(?:as|ere)|did|had|held|\w+ed|(?:is|are) true)",
    r"(?:had|got|have|saw) (?:both|neither|all (?:three|four))$",
)
_OF_CAUSES = any_of(
    r"confound\w*|common causes?|affect\w*|influenc\w*|exchangeab\w+|only thing|(?:more|less) (?:likely|often)",
    r"tends? to|mostly|unobserved|unmeasured|direct(?:ly)?",
)
_IN_THE_PAST = re.compile(r"^(?:(?!is |are |be |as )[\w']+ ){1,4}(?:\w+ed|went|ran|came|held|did|took)\b")
_ANY_ONE = any_of("(?:either|any) one")


@dataclass
class Sorted:
    in_outline: bool = False  # what speaks of causes is only gathered, in `talk`
    opening: list[Sentence] = field(default_factory=list)  # the first two sentences
    talk: list[Sentence] = field(default_factory=list)
    questions: list[Sentence] = field(default_factory=list)  # with whatever sets the question up
    counted: list[Sentence] = field(default_factory=list)
    structures: list[tuple[Sentence, Structure]] = field(default_factory=list)
    rules: list[tuple[Sentence, Rule]] = field(default_factory=list)
    restated: list[Sentence] = field(default_factory=list)  # these only round off the rule before them
    trials: list[Sentence] = field(default_factory=list)
    one_way: list[Sentence] = field(default_factory=list)
    constant: list[Sentence] = field(default_factory=list)
    varying: list[Sentence] = field(default_factory=list)
    caveats: list[Sentence] = field(default_factory=list)
    opinions: list[Sentence] = field(default_factory=list)
    preamble: list[Sentence] = field(default_factory=list)
    independent: list[Sentence] = field(default_factory=list)
    correlations: list[Sentence] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)  # subjects that a later "it" may refer to
    others: list[tuple[Sentence, str]] = field(default_factory=list)  # each with why it is none of these

    @property
    def last_link(self) -> Link | None:
        """Before any is stated, the one that is asked about."""
        asked = filter(None, (_ASKS_OF_AN_EFFECT.search(sentence.line) for sentence in self.questions))
        links = [Link((tuple(own[1].split()),), (tuple(own[2].split()),), "affects") for own in asked]
        links += [link for _, structure in self.structures for link in structure.links]
        return links[-1] if links else None

    @property
    def last_rule(self) -> Rule | None:
        return self.rules[-1][1] if self.rules else None

    @property
    def last_causes(self) -> list[Name]:
        if self.last_rule:
            return [name for way in self.last_rule.ways for name in way]
        return list(self.last_link.causes) if self.last_link else []

    @property
    def statements(self) -> int:
        return len(self.rules) + sum(len(structure.links) for _, structure in self.structures)


def sort(sentences: list[Sentence], *, in_outline: bool = False) -> Sorted:
    sentences = requests.with_the_claim(sentences)
    asked = requests.questions_among(sentences)
    if not asked:
        raise Declined(sentences[-1].text if sentences else "", "the text asks no question")
    sorter = _Sorter(
        Sorted(in_outline=in_outline, opening=sentences[:2]),
        about_the_graph=any(is_about_the_graph(sentence.line) for sentence in asked),
        asks_of_independence=any(_INDEPENDENT.search(sentence.line) for sentence in asked),
        weighs_methods=any(requests.weighs_methods(sentence.line) for sentence in asked),
    )
    for sentence in sentences:
        if sentence.rows:
            sorter.found.counted.append(sentence)
        elif sentence in asked:
            sorter.place_question(sentence)
        else:
            sorter.place(sentence)
    return sorter.found


@dataclass
class _Sorter:
    found: Sorted
    about_the_graph: bool = False
    asks_of_independence: bool = False
    weighs_methods: bool = False  # the question is about an analysis that another sentence may describe

    def place_question(self, question: Sentence) -> None:
        """Takes "X -> Y" out of "Given X -> Y, is ...?", and a figure or an assumption likewise."""
        leading = (own for own in requests.leading_parts(question.line) if self._is_stated(own[0], question))
        trailing = (own for own in requests.trailing_parts(question.line) if self._is_stated_outright(own[0]))
        stated, rest = next(leading, None) or next(trailing, None) or ("", question.line)
        if stated:
            _Sorter(self.found).place(replace(question, line=stated))
        self.found.questions.append(replace(question, line=rest))

    def _is_stated_outright(self, line: str) -> bool:
        return bool(_STATED_OUTRIGHT.search(line)) or self._assumptions_like(line) is not None

    def _is_stated(self, line: str, question: Sentence) -> bool:
        if self._is_stated_outright(line):
            return True
        if question.line.startswith(f"{line} ; ") and not _SUPPOSES.search(line) and not requests.sets_up(line):
            return True
        if not has_predicate(line) or requests.states_a_goal(line) or _SUPPOSES.search(line):
            return False
        trial = _Sorter(Sorted())
        trial.place(replace(question, line=line))
        return not trial.found.others and not trial.found.questions

    def place(self, sentence: Sentence) -> None:
        found = self.found
        if remarks.denies_a_clause(sentence.line):
            raise Declined(sentence.text, "it says what is not so; say what is")
        if remarks.denies_independence(sentence.line):
            raise Declined(sentence.text, "it says that things go together, and not what links them")
        sentence = replace(sentence, line=_ONLY_CORRELATION.sub("", sentence.line))
        if "correlat" in sentence.line and _SIGNED.search(sentence.line):
            found.correlations.append(sentence)
            return
        sentence = self._without_insertions(sentence)
        line = sentence.line
        if not line:
            return
        if _has_a_figure(line):
            self._place_counted(sentence)
        elif self._is_advice(line) or remarks.is_courtesy(line):
            found.opinions.append(sentence)
        elif self._belongs_to_the_question(line):
            found.questions.append(sentence)
        elif (own := self._remarks_like(line)) is not None:
            if not self._place_parts(sentence, self._beside_a_remark(line)):
                own.append(sentence)
        elif found.in_outline and _speaks_of_causes(line):
            found.talk.append(sentence)
        elif (fault := self._place_statement(sentence)) and not self._place_parts(
            sentence, self._beside_a_statement(sentence)
        ):
            self._place_unread(sentence, fault)

    def _without_insertions(self, sentence: Sentence) -> Sentence:
        found, said = self.found, insertions_in(sentence.line, self.found.last_causes)
        found.trials += [replace(sentence, line=line) for line in said.trials]
        found.counted += [replace(sentence, line=line) for line in said.shares]
        found.topics += said.topics
        if said.independent:
            found.independent.append(sentence)
        return replace(sentence, line=said.rest)

    def _describes_a_method(self, line: str) -> bool:
        return self.about_the_graph and requests.describes_a_method(line) and not _states_edges(line)

    def _is_advice(self, line: str) -> bool:
        """Whether it is somebody's view on an analysis that the question does not ask about."""
        is_asked_about = self.weighs_methods or requests.states_a_goal(line) or requests.names_a_quantity(line)
        return remarks.is_opinion(line) and not is_asked_about and self._describes_a_method(line)

    def _belongs_to_the_question(self, line: str) -> bool:
        if requests.names_a_quantity(line) or self._describes_a_method(line):
            return True
        if self.asks_of_independence and remarks.selects(line) and not has_predicate(line):
            return True
        if not requests.states_a_goal(line):
            return False
        says_no_more = not has_predicate(requests.without_the_goal(line))
        return says_no_more and (self.about_the_graph or requests.sets_up(line))

    def _assumptions_like(self, line: str) -> list[Sentence] | None:
        kinds = (
            (remarks.effect_varies, self.found.varying),
            (remarks.is_caveat, self.found.caveats),
            (remarks.effect_is_constant, self.found.constant),
            (remarks.is_one_way, self.found.one_way),
        )
        return next((own for is_such, own in kinds if is_such(line)), None)

    def _remarks_like(self, line: str) -> list[Sentence] | None:
        own = self._assumptions_like(line)
        return self.found.trials if own is None and remarks.is_trial(line) else own

    def _place_unread(self, sentence: Sentence, fault: str) -> None:
        if _ANY_ONE.search(sentence.line):
            raise Declined(sentence.text, "it is not clear what is enough for what")
        if requests.sets_up(sentence.line):
            self.found.questions.append(sentence)
        else:
            self.found.others.append((sentence, fault))

    def _place_parts(self, sentence: Sentence, cuts: Iterator[tuple[str, str]]) -> bool:
        """Places the two sides of the first cut, and says whether there was one."""
        parts = next(cuts, ())
        for part in parts:
            self.place(replace(sentence, line=part))
        return bool(parts)

    def _beside_a_remark(self, line: str) -> Iterator[tuple[str, str]]:
        for parts in _cuts(line, _BESIDE_A_REMARK):
            are_clauses = all(len(part.split()) > 2 for part in parts)
            says_more = any(has_predicate(part) or remarks.is_trial(part) or " IFF " in part for part in parts)
            if are_clauses and says_more and any(self._remarks_like(part) is not None for part in parts):
                yield parts

    def _beside_a_statement(self, sentence: Sentence) -> Iterator[tuple[str, str]]:
        """The cuts that leave an edge or a rule on one side. Those that leave nothing unread come first."""
        partly = []
        for parts in _cuts(sentence.line, _BESIDE_A_STATEMENT):
            trial = _Sorter(Sorted(structures=list(self.found.structures), rules=list(self.found.rules)))
            faults = [trial._place_statement(replace(sentence, line=part)) for part in parts]
            if trial.found.statements > self.found.statements:
                if not any(faults):
                    yield parts
                partly.append(parts)
        yield from partly
        if requests.states_a_goal(sentence.line):
            yield from (parts for parts in _cuts(sentence.line, (" , ",)) if _states_edges(parts[1]))

    def _place_counted(self, sentence: Sentence) -> None:
        """A clause with no figure is parted from those that have one, where it says something of its own."""
        found = self.found
        for plain, counted, comes_first in self._beside_a_figure(sentence.line):
            if comes_first and remarks.is_trial(plain) and self._assumptions_like(plain) is None:
                found.trials.append(replace(sentence, line=plain))
            else:
                self.place(replace(sentence, line=plain))
            self._place_counted(replace(sentence, line=counted))
            return
        if remarks.is_trial(sentence.line) and all(trial.text != sentence.text for trial in found.trials):
            found.trials.append(sentence)
        found.counted.append(sentence)

    def _beside_a_figure(self, line: str) -> Iterator[tuple[str, str, bool]]:
        """Each clause that can stand alone, the rest of the line, and whether the clause comes first."""
        for joint in _BESIDE_A_FIGURE.finditer(line):
            head, tail = line[: joint.start()], line[joint.end() :]
            is_a_label = joint[0] == " : " and tail.startswith("#") and " , not " in head  # "old, not oiled: 20%"
            if _is_plain(head) and ((self._stands_alone(head) and not is_a_label) or remarks.is_trial(head)):
                yield head, tail, True
            if _is_plain(tail) and (self._stands_alone(tail) or remarks.is_ignorance(tail) or ";" in joint[0]):
                yield tail, head, False

    def _stands_alone(self, line: str) -> bool:
        states_an_effect = has_predicate(line) and not _OF_A_CHANCE.search(line)
        if self.found.in_outline and _speaks_of_causes(line) and not _OF_A_CHANCE.search(line):
            return True
        is_a_rule = " IFF " in line or re.match(r"[A-Z]\d? = [A-Z] ", line)
        return (
            bool(states_an_effect or is_a_rule or re.search("confound|common cause", line))
            or self._assumptions_like(line) is not None
        )

    def _place_statement(self, sentence: Sentence) -> str:
        """Returns why it is no rule and no statement about the graph, if it is not."""
        try:
            if not self._place_rules(sentence):
                self._place_links(sentence)
        except NotUnderstood as fault:
            return str(fault)
        return ""

    def _place_links(self, sentence: Sentence) -> None:
        if _ANY_ONE.search(sentence.line) or rules.speaks_of_enough(sentence.line):
            raise NotUnderstood("it is not clear what is enough for what")
        if remarks.is_hearsay(sentence.line):
            raise NotUnderstood("it gives somebody's view, and not a fact")
        line = rules.without_restating(sentence.line) if self.found.rules else sentence.line
        earlier = [link for _, structure in self.found.structures for link in structure.links]
        structure = confounding_in(line, earlier) or read_links(line, self.found.last_link)
        if self.found.rules and not structure.links and _BEARS_ON_A_RULE.search(line):
            raise NotUnderstood("it is not clear what it says of the rule")
        if (structure.frame.only_seen and not earlier) or (structure == Structure() and _tells_of_the_past(line)):
            raise NotUnderstood("it states no effect, probability or rule that is known")
        self.found.structures.append((sentence, structure))

    def _place_rules(self, sentence: Sentence) -> bool:
        found, line, last = self.found, sentence.line, self.found.last_rule
        if rules.says_any_will_do(line):
            self._place_any_will_do(sentence)
        elif last and (closed := rules.closed(last, line)) and not line.startswith("no"):
            found.rules[-1] = found.rules[-1][0], closed
            found.restated.append(sentence)
        elif "->" not in line and (stated := rules.read_rules(line, [rule for _, rule in found.rules])):
            if remarks.is_opinion(line) and not any(rule.whole for rule in stated):
                return False
            if requests.sets_up(line) and " had " in line:
                raise NotUnderstood("it supposes something, and states no rule")
            found.rules += [(sentence, rule) for rule in stated]
        else:
            return False
        return True

    def _place_any_will_do(self, sentence: Sentence) -> None:
        found, last = self.found, self.found.last_rule
        if last and len(last.ways) > 1 and all(len(way) == 1 for way in last.ways):
            enough = rules.closed(last, "that is enough") or last
            is_whole = enough.whole or rules.says_nothing_else_will(sentence.line)
            found.rules[-1] = found.rules[-1][0], enough._replace(whole=is_whole)
            found.restated.append(sentence)
        elif not last and found.last_link and (rule := rules.any_cause_of(found.last_link)):
            found.rules.append((sentence, rule))
        else:
            raise NotUnderstood("it is not clear what is enough for what")


def _cuts(line: str, joints: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for joint in joints:
        for cut in list(re.finditer(joint, line))[:_MOST_JOINTS]:
            yield line[: cut.start()], line[cut.end() :]


def _speaks_of_causes(line: str) -> bool:
    return " IFF " not in line and bool(_OF_CAUSES.search(line) or has_predicate(line) or remarks.is_impression(line))


def _tells_of_the_past(line: str) -> bool:
    """ "This place has lasted five years" is all words for models, and yet reports on a case."""
    return bool(_IN_THE_PAST.search(line)) and not names_the_model(line)


def _has_a_figure(line: str) -> bool:
    return "#" in _SHARE_OF_A_TRIAL.sub("", line)


def _is_plain(line: str) -> bool:
    counts_none = _NONE_OF_A_GROUP.search(line) and not remarks.is_ignorance(line)
    return not (_has_a_figure(line) or "ITEM" in line or "FORMULA" in line or counts_none)


def _states_edges(line: str) -> bool:
    try:
        return bool(read_links(line, None).links) and not requests.states_a_goal(line)
    except NotUnderstood:
        return False
