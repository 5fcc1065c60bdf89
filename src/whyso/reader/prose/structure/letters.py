"""Reads the lists that come with a graph on letters: its nodes, and its pairs with a hidden common cause.

A letter cannot be mistaken for any other word, so the words round such a list may be almost anything.
"""

import re

from whyso.reader.prose.structure.framing import Frame, note_closure
from whyso.reader.prose.structure.verbs import HIDDEN, predicates_in

_LETTER = r"(?<!\S)[A-Z]\d?(?!\S)"
_NODES_FOLLOW = (
    r"\b(?:variables|nodes|vertices|(?:graph|dag|diagram|model|network) (?:(?:is )?(?:on|over)|of|among|covers|spans))"
    r"(?: (?:[,:(]|are|run|range|from|named|labell?ed|called|lettered|letters|namely|the))* "
)
_RANGE = rf"{_LETTER} (?:to|through|-) {_LETTER}"
_SERIES = rf"{_LETTER}(?: , {_LETTER})+(?:(?: ,)? and {_LETTER})?"
_NODES = re.compile(rf"{_NODES_FOLLOW}(?P<nodes>{_RANGE}|{_SERIES})(?! ->| <-)(?: \))?")
_CONFOUNDING = re.compile(
    rf"\b(?:confound\w*|bidirected|(?:common|shared) (?:causes?|parents?)|{HIDDEN} (?:causes?|influences?)|"
    rf"{HIDDEN} (?:variables?|factors?)(?=.*\b(?:pairs?|shared?|between|behind|link|join|connect|common))|"
    rf"(?<=share an )unobserved|(?<=share a ){HIDDEN})|<->"
)
_UNOBSERVED = re.compile(rf"\b(?:{HIDDEN}|latently|bidirected|confounded|confounding)\b|<->")
_PAIR = re.compile(
    rf"\( ({_LETTER}) , ({_LETTER}) \)|({_LETTER}) (?:<->|-|/|and|with|to) ({_LETTER})|({_LETTER}) , ({_LETTER})"
)
_NAMES_THE_CAUSES = re.compile(
    rf"(?:confounders|causes|variables|factors)(?: are| :| ,)? PAIR(?! [,;] (?:and )?PAIR)|"
    rf"PAIR (?:are|being)(?: both| the| two)* (?:{HIDDEN}|confounders|common)"
)
_DOUBT = re.compile(
    r"\b(?:no|not|non|never|nothing|neither|none|except|unless|if|or|may|might|could|perhaps|maybe|whether|how|"
    r"says?|claims?|thinks?|believes?|doubts?|suspects?|wrong\w*|false\w*|reversed?|observed|measured|than)\b|#"
)
_ROW = re.compile(rf"{_LETTER} : {_LETTER}(?: (?:,|and|, and) {_LETTER})*")
_HEADING = re.compile(
    r"\beach\b.* (?:its|'s) (?:direct )?(?:(?P<effects>effects|children)|causes|parents)"
    r"(?: are)?(?: listed| given)?(?: after it| below)?(?: :)?$"
)
_CLAUSE_BREAK = re.compile(r" (?:[;,](?: and| with| plus| while)?|and|with|plus) ")


def row(line: str) -> list[str]:
    """The letters of a line such as "A: B, C and D"."""
    return re.findall(_LETTER, line) if _ROW.fullmatch(line) else []


def rows_give(line: str) -> str:
    """ "effects" for a heading such as "Each line gives a variable and its effects", or "causes", or nothing."""
    found = _HEADING.search(line)
    if not found or _DOUBT.search(line) or re.search(HIDDEN, line):
        return ""
    return "effects" if found["effects"] else "causes"


def without_lists(line: str, frame: Frame) -> str:
    return _without_pairs(_without_nodes(line, frame), frame) if re.search(_LETTER, line) else line


def _without_nodes(line: str, frame: Frame) -> str:
    """ "Five variables, A to E, are linked so: A affects B" leaves "A affects B"."""
    found = _NODES.search(line)
    if not found:
        return line
    nodes, rest = _nodes(found["nodes"]), line[found.end() :]
    if nodes[-1] in nodes[:-1]:  # the list has run on into the first clause
        rest = f" {nodes.pop()}{rest}"
    following = re.search(_LETTER, rest)
    before, between = line[: found.start("nodes")], rest[: following.start() if following else None]
    said_of_them = predicates_in(f"it{between}") or re.match(rf" are (?:\w+ )?{HIDDEN}", between)
    if said_of_them or _DOUBT.search(before + between) or re.search(rf"{_LETTER}|{HIDDEN}|confound", before):
        return line
    frame.nodes += nodes
    if _CONFOUNDING.search(between) or re.search(rf"{HIDDEN}|\b(?:from|of|by|on|to) $", between):
        return rest.strip(" ,")
    note_closure(before + between, frame)
    return rest[len(between) :]


def _nodes(listing: str) -> list[str]:
    names: list[str] = re.findall(_LETTER, listing)
    if not re.fullmatch(_RANGE, listing):
        return names
    first, last = names
    if first[0] == last[0] and first[1:] and last[1:]:
        return [f"{first[0]}{number}" for number in range(int(first[1]), int(last[1]) + 1)] or names
    return [chr(code) for code in range(ord(first[0]), ord(last[0]) + 1)] or names


def _without_pairs(line: str, frame: Frame) -> str:
    """Takes out the end of a line, where it lists pairs: "hidden causes join A and B, and C with D"."""
    if not (said := _CONFOUNDING.search(line)):
        return line
    breaks = [joint for joint in _CLAUSE_BREAK.finditer(line) if joint.end() <= said.start()]
    for end, start in [(0, 0), *(joint.span() for joint in breaks if re.search(_LETTER, line[: joint.start()]))]:
        if (not end or _ends_a_clause(line[:end], line[end:start])) and (pairs := _pairs(line[start:])):
            frame.pairs += pairs
            return line[:end]
    return line


def _ends_a_clause(head: str, joint: str) -> bool:
    """A bare comma after "A -> B, C" may only go on with the list."""
    return bool(predicates_in(head)) and (joint != " , " or not re.search(rf"{_LETTER} , {_LETTER}$", head))


def _pairs(clause: str) -> list[tuple[str, str]]:
    if not _UNOBSERVED.search(clause) or _DOUBT.search(clause) or re.search(r"(?<!\S)(?:->|<-)(?!\S)", clause):
        return []
    found = list(_PAIR.finditer(clause))
    skeleton = _PAIR.sub("PAIR", clause)
    loose = [pair for pair in found if pair[0][0] != "(" and pair[0].split()[1] in (",", "and", "to")]
    run_together = (len(found) > 1 and any(" , " in pair[0] for pair in loose)) and "pair" not in clause
    if re.search(_LETTER, skeleton) or run_together or (loose and _NAMES_THE_CAUSES.search(skeleton)):
        return []
    if re.search(r"PAIR (?:\w+ )?(?:affect|influence|cause|drive|confound|point|act)s? (?:\w+ )?PAIR", skeleton):
        return []
    return [(first, second) for first, second in (filter(None, pair.groups()) for pair in found)]
