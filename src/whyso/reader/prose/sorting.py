"""Sorts the parts of a text by what they do: state edges, rules or figures, remark on them, or ask."""

import re
from dataclasses import dataclass, field, replace

from whyso.reader.prose import remarks
from whyso.reader.prose.faults import Declined, NotUnderstood
from whyso.reader.prose.graph_questions import is_about_the_graph
from whyso.reader.prose.layout import Sentence
from whyso.reader.prose.links import Link, Name, Structure, read_links
from whyso.reader.prose.predicates import has_predicate
from whyso.reader.prose.rules import Rule, read_rules

_ASKS = r"(?:is|are|was|were|does|do|did|will|would|can|could|should|has|what|which|how|by how|whether)(?! not| #)"
_REQUESTS = r"(?:please )?(?:compute|calculate|find|determine|estimate|evaluate|work(?= the )|give|report|quantify|decide|state|bound|say (?=whether)|tell me|check|obtain|derive|need|use (?:\w+ ){1,4}to (?:find|compute|get))"
_PLAIN_QUESTION = re.compile(rf" \?$|^(?:(?:so|and|now|then) ,? ?)*{_REQUESTS} ")
_QUESTION = re.compile(
    rf" \?$|^(?:(?:so|and|now|then|ok|question|q|task|quick one) [,:]? ?)*(?:(?!whether|which|how \w+ \w+ (?:depends|affects)){_ASKS}|{_REQUESTS}) |, (?:is|would|what|how|does) (?!.*#)(?!the only|an? \w+ cause)|"
    rf", {_REQUESTS} |\basks (?:us |me )?(?:for|whether)|\b(?:i|we) (?:need|want) the\b|"
    r"\b(?:wondering|wonder|curious|to know|asking) (?:whether|if|how much|how likely|what (?:is|the))"
)
_SETS_UP = re.compile(
    r"^(?:now |next |then |further )?(?:suppose|assume|imagine|fix|hold|keep|leave|take|look|consider|think|pick|let|restrict|focus|set|"
    r"that is|in other words|i mean|this is the|(?:i|we) (?:\w+ ){0,2}(?:want|wants|need|like|after|asking|interested|care|aim|seek|trying|wish|hope)|"
    r"(?:the|my|our) (?:goal|aim|target|quantity|question|interest)|answer|use the|in terms of)\b"
)
_GOAL = re.compile(
    r"\b(?:how (?:\S+ ){1,6}(?:affects?|influences?|drives?|shapes?|acts on|bears on)|(?<!\ba )(?<!direct )(?<!\ban )(?<!\bno )(?:effect|impact|influence) of(?!.*(?:same|constant|differs))|what (?:\S+ ){1,6}does to)\b"
)
_METHOD = re.compile(
    r"\b(?:correlat\w+|adjust\w*|control\w* for|stratif\w+|analys\w+|approach\w*|methods?|associat\w+|pool\w*|first|second|options?|compar\w+)\b"
)
_ASKS_AFTER = re.compile(
    rf" [,;:] (?:so |then |and )?(?={_ASKS} |{_REQUESTS} |(?:i am|i) (?:wonder|want))| and (?=i am wondering|i want)"
)
_JOINTS = (
    r" ; (?:and |but )?",
    r" , (?:and|but|so|though|although|while|with) ",
    r" : ",
    r" , ",
    r" and (?=it |the |there )",
)
_COMES_FIRST = re.compile(
    r"(?P<topic>[\w' ]+?) (?:is|are|was|were) (?:fixed|set|settled|decided|determined|known|measured|recorded) "
    r"(?:before|beforehand|in advance|first|at (?:baseline|birth|intake))[\w ]*?(?: ; | , and |(?P<and> and )|$)"
)
_IN_BRACKETS = re.compile(
    r"(?<!\S)(?P<name>(?:(?!and )[a-z]+ ){1,4})(?:\(|, (?:(?:which|who) (?:are|is|make|occurs in)|present in|found in|seen in)) (?:probability |p = )?(?P<figure>#\d+)(?: of [a-z ]+)? [),]"
)
_EACH_INPUT = re.compile(
    r"(?:(?<=independent)|(?<=independently)|(?<=independent faults)|(?<=independent events))(?: ,)? (?:[a-z]+ ){1,3}(#\d+) and (#\d+)[a-z ]*$"
)
_RANDOMISED = re.compile(
    r" (?:is|are|was|were) (?:randomi[sz]ed|randomly \w+|\w+ (?:at random|randomly|by (?:a )?(?:lot|lottery|coin \w+))|random)(?: ,)? and(?: it| they)?(?= )|"
    r" [,(] (?:which (?:is|was) )?(?:randomi[sz]ed|randomly \w+|\w+ at random) [,)]"
)


@dataclass
class Sorted:
    compares: bool = False  # the question asks about an analysis that another sentence may describe
    questions: list[Sentence] = field(default_factory=list)  # with whatever sets the question up
    counted: list[Sentence] = field(default_factory=list)
    structures: list[tuple[Sentence, Structure]] = field(default_factory=list)
    rules: list[tuple[Sentence, Rule]] = field(default_factory=list)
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
        return next((structure.links[-1] for _, structure in reversed(self.structures) if structure.links), None)


def is_question(line: str) -> bool:
    return bool(_QUESTION.search(line))


def sort(sentences: list[Sentence]) -> Sorted:
    asked = [sentence for sentence in sentences if not sentence.rows and is_question(sentence.line)]
    if any(sentence.line.endswith("?") for sentence in asked):
        asked = [sentence for sentence in asked if _PLAIN_QUESTION.search(sentence.line)]
    if not asked:
        raise Declined(sentences[-1].text if sentences else "", "the text asks no question")
    wording = " ".join(sentence.line for sentence in asked)
    found = Sorted(
        compares=bool(
            re.search(
                r"\b(?:more correct|better|sounder|right|more appropriate|prefer\w*)\b|^is (?:that|this)\b", wording
            )
        )
    )
    about_the_graph = any(is_about_the_graph(sentence.line) for sentence in asked)
    for sentence in sentences:
        if sentence.rows:
            found.counted.append(sentence)
        elif sentence in asked:
            found.questions.append(_without_statements(sentence, found))
        else:
            _place(sentence, found, about_the_graph)
    return found


def _without_statements(question: Sentence, found: Sorted) -> Sentence:
    """Takes "X -> Y" out of "Given X -> Y, is ...?", and a stated assumption likewise."""
    for cut in reversed(list(_ASKS_AFTER.finditer(question.line))):
        opening, rest = question.line[: cut.start()], question.line[cut.end() :]
        opening = (
            re.sub(r"^(?:given that|given|if|with|assuming(?: that)?) ", "", opening)
            if "#" in opening or "->" in opening or re.search(r"\blinks\b", opening)
            else opening
        )
        stated = (
            re.search(r"(?<!above )(?<!than )#|->|^no other links$", opening)
            or _remark_list(opening, found) is not None
        )
        graph = (
            has_predicate(opening)
            and not _GOAL.search(opening)
            and not re.search(r"\b(?:would|had|if|were)\b", opening)
        )
        if (stated or graph) and not is_question(opening):
            trial = Sorted()
            _place(replace(question, line=opening), trial, False)
            if stated or (not trial.others and not trial.questions):
                _place(replace(question, line=opening), found, False)
                return replace(question, line=rest)
    if after := re.search(r" , (?:assuming|if|given|taking) (?:that )?([^,]*?)( \?)?$", question.line):
        if (own := _remark_list(after[1], found)) is not None:
            own.append(replace(question, line=after[1]))
            return replace(question, line=question.line[: after.start()] + " ?")
    return question


def _remark_list(line: str, found: Sorted) -> list[Sentence] | None:
    if remarks.effect_varies(line):
        return found.varying
    if remarks.is_caveat(line):
        return found.caveats
    if remarks.effect_is_constant(line):
        return found.constant
    return (
        found.one_way
        if remarks.is_one_way(line) and not re.search(r"only (?:\w+ ){0,6}(?:through|via|by)\b|otherwise", line)
        else None
    )


def _place(sentence: Sentence, found: Sorted, about_the_graph: bool) -> None:
    line = sentence.line
    if re.search(r"\bcorrelat\w+", line) and re.search(r"#|\d\.\d|\b(?:positive|negative)", line):
        found.correlations.append(sentence)
        return
    if subject := _RANDOMISED.search(line):
        found.trials.append(replace(sentence, line=f"{line[: subject.start()]} was randomised"))
        line = line[: subject.start()] + line[subject.end() :]
    if subject := re.match(r"((?:\w+ ){1,4}?)(?:is|occurs|has|appears)\b(?=.*#)", line):
        found.topics.append(subject[1].strip())
    if earlier := _COMES_FIRST.match(line):
        found.topics.append(earlier["topic"])
        line = line[earlier.end() :] if not earlier["and"] else f"{earlier['topic']} {line[earlier.end() :]}"
    for share in _IN_BRACKETS.finditer(line) if has_predicate(line) or line.count("#") > 1 else ():
        found.counted.append(replace(sentence, line=f"FORMULA probability of {share['name']} END is {share['figure']}"))
        line = line.replace(share[0], share["name"], 1)
    if (shares := _EACH_INPUT.search(line)) and len(inputs := _inputs(line[: shares.start()], found)) == 2:
        stated = (
            f"FORMULA probability of {' '.join(name)} END is {figure}"
            for name, figure in zip(inputs, shares.groups(), strict=True)
        )
        found.counted.append(replace(sentence, line=" ; ".join(stated)))
        line = line[: shares.start()] * has_predicate(line[: shares.start()])
    line, independent = remarks.without_independence(line)
    found.independent += [sentence] * independent
    sentence = replace(sentence, line=line)
    if not line:
        return
    if "#" in line and re.search(r"#\d+", _without_shares_of_a_trial(line)):
        _place_counted(sentence, found, about_the_graph)
    elif re.search(
        r"\bmediators?\b|\b(?:i am|we are) after\b|^(?:fix|hold|keep|leave|freeze|pin|clamp) |\bon the treated\b|\b(?:controlled|natural) (?:in)?direct effect",
        line,
    ) and not re.search(r"\b(?:is|are) (?:a|the) (?:only )?mediator", line):
        found.questions.append(sentence)
    elif (
        about_the_graph
        and remarks.is_opinion(line)
        and not _states_edges(line)
        and _METHOD.search(line)
        and not found.compares
        and not _GOAL.search(line)
    ):
        found.opinions.append(sentence)
    elif (
        (about_the_graph and _METHOD.search(line) and not _states_edges(line))
        or (_GOAL.search(line) and _SETS_UP.match(line))
        or (about_the_graph and _GOAL.search(line) and not has_predicate(_GOAL.sub("", line)))
    ):
        found.questions.append(sentence)
    elif adjective := re.match(
        r"(?:an?|the) (?:randomly \w+|randomi[sz]ed) ((?:\w+ ){1,3}?)(?=affects|influences|causes|acts|raises|lowers)",
        line,
    ):
        found.trials.append(replace(sentence, line=f"{adjective[1]}was randomised"))
        _place(replace(sentence, line=line[adjective.start(1) :]), found, about_the_graph)
    elif _remark_list(line, found) is not None or remarks.is_trial(line):
        if not _split(sentence, found, about_the_graph, (*_JOINTS[:2], _JOINTS[4])):
            own = _remark_list(line, found)
            (found.trials if own is None else own).append(sentence)
    elif (why := _place_statement(sentence, found)) and not _split_if_it_helps(sentence, found, about_the_graph):
        if _SETS_UP.match(line):
            found.questions.append(sentence)
        else:
            found.others.append((sentence, why))


def _inputs(opening: str, found: Sorted) -> list[Name]:
    """The two things that "they are independent" speaks of."""
    if named := re.match(
        r"(?!the two|these|they)([\w ]+?) and ([\w ]+?) (?:are|arise|occur|happen) independent", opening
    ):
        return [tuple(name.split()) for name in named.groups()]
    if found.rules:
        return [name for way in found.rules[-1][1].ways for name in way]
    return list(found.last_link.causes) if found.last_link else []


def _states_edges(line: str) -> bool:
    try:
        return bool(read_links(line, None).links) and not _GOAL.search(line)
    except NotUnderstood:
        return False


def _without_shares_of_a_trial(line: str) -> str:
    return re.sub(r"random(?:ly \w+)? #\d+|#\d+ (?:of \w+ )?(?:\w+ ){0,3}at random", "", line)


def _place_counted(sentence: Sentence, found: Sorted, about_the_graph: bool) -> None:
    """A clause with no figure is parted from those that have one, where it says something of its own."""
    line = sentence.line
    for joint in re.finditer(
        r" (?:[;:]|, (?:and|but|with|while|though|where|yet|which(?= is #))|with(?= FORMULA)|and(?= #)) (?:and |but )?",
        line,
    ):
        head, tail = line[: joint.start()], line[joint.end() :]
        for plain, counted in ((head, tail), (tail, head)):
            if (
                "#" in _without_shares_of_a_trial(plain)
                or "ITEM" in plain
                or "FORMULA" in plain
                or (re.search(r"\bnobody\b(?! \w*s\b)", plain) and not remarks.is_ignorance(plain))
            ):
                continue
            trial = remarks.is_trial(plain) and plain is head
            if (
                trial
                or (has_predicate(plain) and not re.search(r"probabilit|chance|rates?\b|risk", plain))
                or _remark_list(plain, found) is not None
                or (plain is tail and (remarks.is_ignorance(plain) or ";" in joint[0]))
            ):
                if trial:
                    found.trials.append(replace(sentence, line=plain))
                else:
                    _place(replace(sentence, line=plain), found, about_the_graph)
                _place_counted(replace(sentence, line=counted), found, about_the_graph)
                return
    if remarks.is_trial(line) and not any(trial.text == sentence.text for trial in found.trials):
        found.trials.append(sentence)
    found.counted.append(sentence)


def _place_statement(sentence: Sentence, found: Sorted) -> str:
    """Returns why it is no rule and no statement about the graph, if it is not."""
    if re.search(r"\b(?:either|any) one\b", sentence.line) and "IFF" not in sentence.line:
        raise Declined(sentence.text, "it is not clear what is enough for what")
    try:
        if "->" not in sentence.line and (rules := read_rules(sentence.line)):
            if not remarks.is_opinion(sentence.line) or any(rule.whole for rule in rules):
                if _SETS_UP.match(sentence.line) and re.search(r"\b(?:would|had)\b", sentence.line):
                    return "it supposes something"
                found.rules += [(sentence, rule) for rule in rules]
                return ""
        found.structures.append((sentence, read_links(sentence.line, found.last_link)))
    except NotUnderstood as fault:
        return str(fault)
    return ""


def _split(sentence: Sentence, found: Sorted, about_the_graph: bool, joints: tuple[str, ...]) -> bool:
    for joint in joints:
        parts = re.split(joint, sentence.line, maxsplit=1)
        if (
            len(parts) == 2
            and all(len(part.split()) > 2 for part in parts)
            and (any(map(has_predicate, parts)) or any(map(remarks.is_trial, parts)))
            and not all(_remark_list(part, found) is None and not remarks.is_trial(part) for part in parts)
        ):
            for part in parts:
                _place(replace(sentence, line=part), found, about_the_graph)
            return True
    return False


def _split_if_it_helps(sentence: Sentence, found: Sorted, about_the_graph: bool) -> bool:
    for joint in _JOINTS[:3]:
        parts = re.split(joint, sentence.line, maxsplit=1)
        trial = Sorted(structures=list(found.structures))
        if len(parts) == 2 and any(not _place_statement(replace(sentence, line=part), trial) for part in parts):
            if trial.rules or any(structure.links for _, structure in trial.structures[len(found.structures) :]):
                for part in parts:
                    _place(replace(sentence, line=part), found, about_the_graph)
                return True
    return False
