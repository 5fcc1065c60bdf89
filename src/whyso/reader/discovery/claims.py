"""Reads the skeleton of a claim about causes, stated or asked, as a query in the notation."""

import re
from itertools import product

from whyso.problem.unknown_graph import written
from whyso.reader.discovery.relations import read_relations
from whyso.reader.discovery.words import LIST, VARIABLE, Names

_PAIR = rf"(?:both )?(?P<first>{VARIABLE}) and (?P<second>{VARIABLE})"
_CAUSE, _EFFECT = rf"(?P<causes>{LIST})", rf"(?P<effects>{LIST})"
_HOW = r"(?P<only>only )?(?:(?P<how>directly or indirectly|directly|indirectly) )?"
_SOMETHING = r"(?:there is )?something (?:which )?"
_TERM = r"(?P<term>common_cause|common_effect)(?: ,)?(?: ie (?P=term)(?: ,)?)?"

# "Is" and "do" are optional wherever a question would have moved them to the front.
_SHARED = {
    "": [rf"(?:there (?:is )?)?{_TERM} (?:is )?(?:of|for|between|to) {_PAIR}", rf"{_PAIR} has {_TERM}"],
    "common_cause": [
        rf"{_SOMETHING}cause {_PAIR}",
        rf"{_PAIR} (?:is )?(?:confounded|both caused by something)",
        rf"{_PAIR} has cause(?: common)?",
    ],
    "common_effect": [
        rf"{_PAIR} (?:together|both) cause something",
        rf"{_PAIR} cause something together",
        rf"{_SOMETHING}(?:is )?(?:together )?caused by {_PAIR}",
        rf"{_PAIR} has effect common",
    ],
}
_ONE_WAY = [
    rf"{_CAUSE} (?:both )?{_HOW}cause {_EFFECT}",
    rf"{_CAUSE} (?:is )?{_HOW}(?:cause|(?P<edge>parent)) (?:of|for) {_EFFECT}",
    rf"{_CAUSE} has {_HOW}(?:effect|cause) on {_EFFECT}",
    rf"{_EFFECT} (?:is )?{_HOW}caused by {_CAUSE}",
    rf"{_EFFECT} (?:is )?caused {_HOW}by {_CAUSE}",
    rf"{_EFFECT} (?:is )?{_HOW}(?:effect|(?P<edge>child)) of {_CAUSE}",
    rf"there (?:is )?{_HOW}(?:effect|cause) of {_CAUSE} on {_EFFECT}",
    rf"there (?:is )?{_HOW}(?:effect|path|(?P<edge>edge)) from {_CAUSE} to {_EFFECT}",
]
_AFTERWORD = re.compile(
    r"(?P<rest>.+?)(?: ,)? (?:(?P<not_directly>(?:but|and) not directly(?: one| cause)?)"
    r"|(?P<only>(?:but )?only )?(?:(?P<how>directly or indirectly|directly|indirectly)"
    rf"|(?:indirectly )?through (?P<via>something|{VARIABLE})))"
)
_CHAIN = re.compile(rf"cause (something|{VARIABLE})(?: ,)? which cause ({VARIABLE})$")
_NEGATION = re.compile(
    r"(?:do )?(?<!but )(?<!and )(?<!, )\bnot (?=(?:directly |or |indirectly |together )*"
    r"(?:caused?|has|effect|parent|child|path|edge|common_\w+|confounded|something)\b)"
)
_KINDS = {"": "causes", "directly or indirectly": "causes", "directly": "causes_directly"}
_MOST_PARTS = 8


def read_claim(skeleton: str, names: Names) -> str | None:
    """One claim, or several that are all joined by "and" or all by "or"."""
    if line := _single(skeleton, names):
        return line
    for word, operator in ("(?:and|but)", "and"), ("or", "or"):
        if lines := _joined(re.split(f"((?: ,)? {word} )", skeleton), names):
            return f" {operator} ".join(f"({line})" if re.search(r"\) (?:and|or) ", line) else line for line in lines)
    return None


def _joined(pieces: list[str], names: Names) -> list[str]:
    """The claims in alternating clauses and conjunctions, where there is one way to cut them."""
    ways = []
    for end in range(1, len(pieces) + 1, 2) if len(pieces) < 2 * _MOST_PARTS else ():
        if first := _single("".join(pieces[:end]), names):
            rest = _joined(pieces[end + 1 :], names)
            ways += [[first, *rest]] if rest or end == len(pieces) else []
    return ways[0] if len(ways) == 1 else []


def _single(clause: str, names: Names) -> str | None:
    if relations := read_relations(clause, names):
        # A graph says nothing of the sign or strength of a dependence.
        return None if "strongly" in clause else " and ".join(relation.line for relation in relations)
    if re.search(r"something .*\bnot (?!directly(?: one| cause)?$)", clause):  # true of almost any graph
        return None
    clause, negations = _NEGATION.subn("", clause)
    lines = _shared(clause, names) or _one_way(clause, names)
    # With several parts, it is unclear how far a denial reaches.
    if not lines or (negations and len(lines) + negations > 2):
        return None
    return "not " * negations + " and ".join(lines)


def _shared(clause: str, names: Names) -> list[str]:
    for kind, forms in _SHARED.items():
        for match in filter(None, (re.fullmatch(form, clause) for form in forms)):
            if match["first"] != match["second"]:
                return [written(kind or match["term"], *names.among(match["first"] + match["second"]))]
    return []


def _one_way(clause: str, names: Names) -> list[str]:
    clause, after = _CHAIN.sub(r"cause \2 through \1", clause), dict[str, str]()
    while match := _AFTERWORD.fullmatch(clause):
        said = {name: words for name, words in match.groupdict().items() if words and name != "rest"}
        if said.keys() & after.keys():
            return []
        clause, after = match["rest"], after | said
    for match in filter(None, (re.fullmatch(form, clause) for form in _ONE_WAY)):
        parts = match.groupdict()
        ways = {parts["how"], after.get("how"), parts.get("edge") and "directly", after.get("via") and "indirectly"}
        how, *others = [way for way in ways if way] or [""]
        only, not_directly = bool(parts["only"] or after.get("only")), "not_directly" in after
        via, pairs = names.among(after.get("via")), list(product(*map(names.among, match.group("causes", "effects"))))
        if others or (only and (how != "indirectly" or via)) or (not_directly and how == "directly"):
            return []
        if any(len({*pair, *via}) < 2 + len(via) for pair in pairs):
            return []
        return [line for cause, effect in pairs for line in _lines(cause, effect, how, via, only or not_directly)]
    return []


def _lines(cause: str, effect: str, how: str, via: list[str], not_directly: bool) -> list[str]:
    if via:
        lines = [written("causes", cause, via[0]), written("causes", via[0], effect)]
    else:
        lines = [written(_KINDS.get(how, "causes_indirectly"), cause, effect)]
    return [*lines, *[f"not {written('causes_directly', cause, effect)}"] * not_directly]
