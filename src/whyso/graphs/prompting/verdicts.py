"""One conclusion from all that a reply claims, or none."""

import re

from whyso.graphs.prompting.claims import LONGEST_CLAIM, Claim, Weight, claims_in
from whyso.graphs.prompting.conclusion import SAYS_OPEN, Conclusion, is_placeholder, stated_by
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.figures import agreed
from whyso.graphs.prompting.wanted import Wanted, wanted_by

_LACKS = {
    "verdict": "it gives no plain yes or no, which the question asks for",
    "probability": "it gives no single probability, which the question asks for",
    "number": "it gives no single number, which the question asks for",
}


def read_conclusion(reply: str, question: str, *, in_words: bool = False) -> Conclusion:
    """What a whole reply, less its thinking, concludes. `in_words` allows a short text. Raises Unclear."""
    if " " in (question := question.strip()):
        # An answer line inside a repeated question is the asker's, not the model's.
        reply = reply.replace(question, "\n")
    wanted = wanted_by(question)
    found: list[tuple[Claim, Conclusion]] = []
    muddled = doubted = False
    for claim in claims_in(reply, question):
        after_a_yes = bool(found) and found[-1][1].verdict == "yes"
        doubted = doubted or claim.weight is Weight.DOUBT or (claim.weight is Weight.DENIAL and after_a_yes)
        conclusion = stated_by(claim.words) or (_text(claim, wanted) if in_words else None)
        if conclusion and _fits(conclusion, wanted):
            found.append((claim, conclusion))
            muddled = muddled and claim.weight < Weight.STATED
            doubted = doubted and claim.weight < Weight.BARE
        elif (
            claim.weight >= Weight.STATED and not is_placeholder(claim.words) and not (conclusion and conclusion.figure)
        ):
            # A stated answer that cannot be read may be taking back an earlier one.
            muddled = True
    counted = _counted(found)
    if muddled or not counted:
        raise Unclear(_LACKS.get(wanted, "it has no answer line that fits the question"))
    conclusion = _agreed(counted)
    if doubted and not conclusion.text:  # A text may well speak of a mistake.
        raise Unclear("it goes on to qualify or question its answer")
    labelled = any(claim.weight >= Weight.STATED for claim, _ in found)
    if conclusion.verdict and not labelled and SAYS_OPEN.search(reply.lower()):
        raise Unclear(f"it says {conclusion}, and also that this cannot be told")
    return conclusion


def _text(claim: Claim, wanted: Wanted) -> Conclusion | None:
    words = claim.words
    if claim.weight is not Weight.LABELLED or wanted not in ("words", "any"):
        return None
    if len(words) > LONGEST_CLAIM or is_placeholder(words):
        return None
    # A hedged verdict is not a text to fall back on.
    hedged = re.search(r"\byes\b|\bno(?:\W*$|[,;.]| (?:if|and|or|for)\b)", words, re.IGNORECASE)
    return None if hedged or not re.search(r"[^\W\d]{3}", words) else Conclusion(text=words)


def _fits(conclusion: Conclusion, wanted: Wanted) -> bool:
    if conclusion.verdict:
        return wanted in ("verdict", "any")
    if conclusion.figure and wanted == "probability":
        # 35 may be a percentage that lost its sign.
        return 0 <= conclusion.figure.value <= 1
    return not conclusion.figure or wanted != "verdict"


def _counted(found: list[tuple[Claim, Conclusion]]) -> list[Conclusion]:
    """The conclusions that must agree: all but those made in passing on the way to a stated answer."""
    if not any(claim.weight >= Weight.BARE for claim, _ in found):
        return []
    stated = next((index for index, (claim, _) in enumerate(found) if claim.weight >= Weight.STATED), -1)
    return [conclusion for index, (claim, conclusion) in enumerate(found) if claim.weight or index > stated]


def _agreed(conclusions: list[Conclusion]) -> Conclusion:
    if conclusions[-1].verdict:
        # The number behind a verdict is often boxed on the way to it.
        conclusions = [conclusion for conclusion in conclusions if not conclusion.figure]
    figures = [conclusion.figure for conclusion in conclusions if conclusion.figure]
    if len(figures) == len(conclusions) and (figure := agreed(figures)):
        return Conclusion(figure=figure)
    first, *others = dict.fromkeys(conclusions)
    if others:
        raise Unclear("it gives answers that conflict")
    return first
