"""Finds what a Problem takes for granted that the text does not say, whether or not the model owned up to it.

A cue that is missed lists one assumption too many, so the cues are kept narrow.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from whyso.graphs.formalize.draft import Added, Draft, same_line
from whyso.graphs.formalize.passage import Passage, name_words, names
from whyso.problem.printing import name
from whyso.problem.syntax import Assumption, Equation, ParsedProblem
from whyso.tools.discovery import FAITHFUL, no_hidden_cause
from whyso.tools.wording import listed


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_LINK = _cue(
    r"->|<-|→|\b(?:affect|influenc|confound|mediat|trigger)\w*"
    r"|\b(?:causes?|caused by|causing|determines?|drives?|prevents?)\b"
    r"|\b(?:leads? to|depends? on|results? in|only through|only via)\b|\bha(?:s|ve) (?:\w+ ){1,2}(?:effect|impact)"
    r"|\bmakes? .{1,80}\b(?:more|less) likely|\b(?:raises|lowers|increases|reduces|changes) (?!from|by|to|with)"
)
_HEARSAY = _cue(
    r"\b(?:want|wonder\w*|curious|unsure|unclear|thinks?|believes?|claims?|suspects?|hopes?|says?|hypothes\w+)\b"
    r"|\b(?:know|ask|test|see|check|out|question is)\w* (?:whether|if|how)\b"
)
_UNCONFOUNDED = _cue(
    r"\b(?:no|nothing|without)(?: (?:other|else|is|any|hidden|unmeasured|unobserved|further|links or))* "
    r"(?:confound|common cause|hidden|affects both)|\bunconfounded\b|\bnot confounded\b|\b(?:only|sole) (?:confounder"
    r"|common cause)|\b(?:full|complete|whole) (?:causal )?(?:dag|graph|diagram)\b"
)
_HIDDEN = _cue(
    r"\b(?:unmeasured|unobserved|latent|confounded|hidden (?:\w+ )?(?:cause|confound|factor|variable)\w*)|n't measure"
)
_DOUBT = _cue(
    r"(?:\bnot|\bcannot|n't|\bnever|\bwithout|\bun(?:able|willing)) (?:\w+ ){0,2}(?:assum|rule out|know|sure|say|claim"
    r"|certain|guarantee|hold|believe|think)|\bno (?:assumption|guarantee|reason|idea|evidence)"
    r"|\b(?:unsure|unclear|doubt\w*|implausible|violated|whether)\b"
)
_RANDOM = _cue(r"random|\b(?:coin|lottery|lots|ballot|rct|a/b|placebo)\b")
_NOT_ASSIGNED = _cue(
    r"(?:\bnot?|n't|\bnon|\bnever|\bwithout)[ -](?:\w+ )?random|random (?:variable|forest|noise)"
    r"|(?:random(?:ly)? (?:sampl|survey|poll|pick|select|drawn)\w*|(?:picked|sampled|drawn|selected|chosen) "
    r"(?:at random|randomly))\b(?! to (?:get|receive|be given)\b)"
)
_STUDY = _cue(r"\b(?:trial|experiment|rct|a/b|study|test)\b")
_WHOLE_RULE = _cue(
    r"only (?:if|when)|\biff\b|(?:exactly|precisely) (?:when|if)|(?:not|never) otherwise|no (?:other|exception)"
    r"|otherwise (?:it|they) \w+(?:n't| not)|nothing else|only (?:way|cause|the following)|\w :?= \(?(?:not )?[a-z~¬]"
)
_SAYS = {
    "monotonic": _cue(
        r"monoton|\bno defiers|\b(?:never|can ?not|can't|no ?one|nobody)\b.{0,40}\b(?:stop|prevent|harm|hurt|break|kill"
        r"|protect|help|cause|worse|reduc|lower|deter|discourag|backfire|make|put)|\bcan only (?:help|harm|hurt|raise)"
    ),
    "constant_effect": _cue(
        r"\b(?:constant|homogeneous|same|uniform) (?:\w+ )?effect|effect\b.{0,60}\b(?:same|constant)"
    ),
}
_DENIES = {
    "monotonic": _cue(r"\bin some\b.{0,60}\bin others|(?:\bnot?|n't|\bwithout) (?:be )?monoton|non-?monoton"),
    "constant_effect": _cue(r"heterogene|effect\b.{0,40}(?:\bvaries|\bdiffers|(?:\bnot|n't) (?:the same|constant))"),
}
_TOPIC = {"monotonic": _cue(r"monoton|harm|hurt|protect|prevent|backfire"), "constant_effect": _SAYS["constant_effect"]}
_CLOSED_SYSTEM = _cue(r"(?<!not a )\bclosed system")
_FAITHFULNESS = _cue(r"\bassum\w+ (?:\w+ )?faithfulness|faithfulness holds")
_LISTS_ALL = _cue(r"(?<!not )\b(?:all (?:of )?the|the only|no other) (?:\w+ )?(?:relations|independenc)")
_ABOUT_CONFOUNDING = _cue(r"confound|hidden|common cause|unmeasured|unobserved")


def ruled_out(passage: Passage, parsed: ParsedProblem) -> Iterator[tuple[str, str]]:
    """Each `assume` entry that the text refuses, with what is wrong."""
    for entry in parsed.statements:
        if isinstance(entry, Assumption) and not _is_stated(passage, entry):
            for sentence in passage.statements:
                doubted = _DOUBT.search(sentence) and _TOPIC[entry.kind].search(sentence)
                if doubted or _DENIES[entry.kind].search(sentence):
                    yield entry.text, f'`{entry.text}` may not be assumed, since the text says "{sentence[:300]}".'
                    break


def assumptions(passage: Passage, draft: Draft, parsed: ParsedProblem) -> list[Added]:
    """The model's own, then those that it kept quiet about."""
    if parsed.unknown:
        return _of_an_unknown_graph(passage, parsed, parsed.unknown.complete, draft.added)
    loose = _loosening(parsed, _ungraphed(passage, draft, parsed), _randomised(passage, draft, parsed))
    found = [_with_its_lines(added, parsed, loose) for added in draft.added]
    owned = [line for added in found for line in (*added.lines, *added.otherwise)]
    for entry in parsed.statements:
        if any(same_line(entry.text, line) for line in owned):
            continue
        if isinstance(entry, Assumption) and not _is_stated(passage, entry):
            found.append(Added(_worded(entry, parsed), (entry.text,)))
        elif isinstance(entry, Equation) and not _WHOLE_RULE.search(passage.text):
            says = f"The rule `{entry.text}` holds without exception, and nothing else decides {entry.variable}."
            found.append(Added(says, (entry.text,)))
    owned += [" <-> ".join(reversed(line.split("<->"))) for line in owned if "<->" in line]
    if rest := tuple(edge for edge in loose if not any(same_line(edge, line) for line in owned)):
        found.append(Added(_the_graph(parsed), otherwise=rest))
    return found


def states_a_link(passage: Passage, first: set[str], second: set[str]) -> bool:
    """Whether one sentence links variables with these names, and denies nothing."""
    denies = _cue(r"\b(?:no|not|never|only|independent\w*|unrelated)\b|n't")
    return any(names(s, first) and names(s, second) and not denies.search(s) for s in _linking(passage.statements))


def _of_an_unknown_graph(
    passage: Passage, parsed: ParsedProblem, complete: bool, own: tuple[Added, ...]
) -> list[Added]:
    """These come with the notation, so none can be turned off."""
    sure = " ".join(s for s in passage.statements if not _DOUBT.search(s) and not _HEARSAY.search(s))
    unstated = {
        no_hidden_cause(parsed.graph.nodes): not (_UNCONFOUNDED.search(sure) or _CLOSED_SYSTEM.search(sure)),
        FAITHFUL: not _FAITHFULNESS.search(sure),
        "There is no independence but those that the text lists.": complete and not _LISTS_ALL.search(sure),
    }
    return [*(Added(added.says) for added in own), *(Added(says) for says, needed in unstated.items() if needed)]


def _is_stated(passage: Passage, entry: Assumption) -> bool:
    says, denies = _SAYS[entry.kind], _DENIES[entry.kind]
    return any(says.search(s) and not _DOUBT.search(s) and not denies.search(s) for s in passage.statements)


def _worded(entry: Assumption, parsed: ParsedProblem) -> str:
    potential, state = entry.treated
    if entry.kind == "monotonic":
        return f"In no case does {entry.cause} prevent {potential.variable}={parsed.states[potential.variable][state]}."
    return f"The effect of {entry.cause} on {potential.variable} is the same whatever else causes {entry.cause}."


def _the_graph(parsed: ParsedProblem) -> str:
    graph = parsed.graph
    effects = "; ".join(f"{cause} affects {listed(below)}" for cause, below in graph.children.items() if below)
    other = "other " if parsed.unobserved or any(graph.sources.values()) else ""
    return f"There is no {other}hidden confounding, and no direct effect{f' but these: {effects}' if effects else ''}."


def _with_its_lines(added: Added, parsed: ParsedProblem, loose: list[str]) -> Added:
    """A bare sentence gets the lines that it speaks of, so that it can be turned off."""
    if added.lines or added.otherwise:
        return added
    entries = [s for s in parsed.statements if isinstance(s, Assumption) and _SAYS[s.kind].search(added.says)]
    if entries or not _ABOUT_CONFOUNDING.search(added.says):
        return replace(added, lines=tuple(entry.text for entry in entries))
    return replace(added, otherwise=tuple(loose or _loosening(parsed, set(parsed.states), set())))


def _linking(statements: list[str]) -> list[str]:
    return [sentence for sentence in statements if _LINK.search(sentence) and not _HEARSAY.search(sentence)]


def _quoted_ends(passage: Passage, draft: Draft, parsed: ParsedProblem) -> Iterator[tuple[set[str], list[str]]]:
    """For each line of the graph, its variables and the statements that the model quotes for it."""
    for line in draft.problem.graph:
        ends = {part.strip(' "') for part in re.split("<->|->|<-|[↔→←]", line)} & parsed.states.keys()
        yield ends, passage.statements_quoted(draft.quotes.get(line, ""))


def _ungraphed(passage: Passage, draft: Draft, parsed: ParsedProblem) -> set[str]:
    """The variables whose causes and effects the text does not state."""
    sure = [s for s in passage.statements if _UNCONFOUNDED.search(s) and not _DOUBT.search(s)]
    if any(not _HEARSAY.search(sentence) for sentence in sure):
        return set()
    hides = parsed.unobserved or any(parsed.graph.sources.values())
    if not hides and any(_HIDDEN.search(s) and not re.search(r"\bwithout any\b", s) for s in passage.statements):
        return set(parsed.states)
    linking = " ".join(_linking(passage.statements))
    graphed = {end for ends, quoted in _quoted_ends(passage, draft, parsed) if _linking(quoted) for end in ends}
    for equation in parsed.statements:
        if isinstance(equation, Equation):
            graphed |= {equation.variable, *equation.rule.inputs()}
    for variable in parsed.states if linking else ():
        words = name_words(variable, parsed.states[variable])
        if names(linking, words) or not names(passage.text, words):
            graphed.add(variable)
    return parsed.states.keys() - graphed


def _randomised(passage: Passage, draft: Draft, parsed: ParsedProblem) -> set[str]:
    def assigning(statements: list[str]) -> str:
        return " ".join(s for s in statements if _RANDOM.search(s) and not _NOT_ASSIGNED.search(s))

    if not (said := assigning(passage.statements)):
        return set()
    roots = {variable for variable, parents in parsed.graph.parents.items() if not parents}
    if len(parsed.states) == 2 and _STUDY.search(said):
        return roots
    found = {end for ends, quoted in _quoted_ends(passage, draft, parsed) if assigning(quoted) for end in ends}
    for root in roots:
        words = name_words(root, parsed.states[root])
        # "Implant type was randomised" covers the variable of "the coated implant".
        nouns = [noun for word, noun in re.findall(r"(?=\b(\w+) (\w{5,}))", passage.text) if names(word, words)]
        if names(said, {*words, *nouns}):
            found.add(root)
    return found & roots


def _loosening(parsed: ParsedProblem, ungraphed: set[str], randomised: set[str]) -> list[str]:
    """The edges that the text leaves possible: an ungraphed variable may affect, or be confounded with, any other."""
    graph = parsed.graph
    ruled = {entry.variable for entry in parsed.statements if isinstance(entry, Equation)}
    edges = []
    for first, second in combinations(graph.nodes, 2):
        if ungraphed.isdisjoint((first, second)) or second in ruled | randomised:
            continue
        if first not in graph.parents[second]:
            edges.append(f"{name(first)} -> {name(second)}")
        if first not in ruled | randomised and second not in graph.siblings[first]:
            edges.append(f"{name(first)} <-> {name(second)}")
    return edges
