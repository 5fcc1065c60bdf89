"""Claims about a graph as clauses of English."""

from whyso.problem.syntax import Claim, GraphQuestion, Logic

# As denied, and as affirmed.
_CLAUSES = {
    "causes": ("{0} does not cause {1}", "{0} causes {1}"),
    "causes_directly": ("{0} does not directly cause {1}", "{0} directly causes {1}"),
    "causes_indirectly": ("{0} does not cause {1} through another variable", "{0} causes {1} through another variable"),
    "common_cause": ("{0} and {1} have no common cause", "{0} and {1} have a common cause"),
    "common_effect": ("{0} and {1} have no common effect", "{0} and {1} have a common effect"),
    "independent": ("{0} and {1} are dependent", "{0} and {1} are independent"),
}


def in_words(claim: Claim, holds: bool = True) -> str:
    if isinstance(claim, Logic):
        if claim.operator == "not":
            return in_words(claim.parts[0], not holds)
        clauses = (f"({in_words(p, holds)})" if _is_joined(p) else in_words(p, holds) for p in claim.parts)
        return (" and " if (claim.operator == "and") == holds else " or ").join(clauses)
    if not isinstance(claim, GraphQuestion) or claim.kind not in _CLAUSES:
        return f"`{claim.text}` {'holds' if holds else 'fails'}"
    given = f" given {', '.join(sorted(claim.given))}" if claim.given else ""
    return _CLAUSES[claim.kind][holds].format(claim.first, claim.second) + given


def _is_joined(claim: Claim) -> bool:
    return isinstance(claim, Logic) and (claim.operator != "not" or _is_joined(claim.parts[0]))
