"""Yes or no, only where the interval settles it."""

from math import inf

from whyso.problem.answer import Answer, Verdict
from whyso.reader.tables.reading import Claim, Reading


def verdict_on(claim: Claim, answer: Answer) -> Verdict | None:
    """An interval that holds zero shows neither an effect nor its absence. Only the graph can show that."""
    if answer.status == "solved" and answer.value == 0:
        return "yes" if claim.negated else "no"
    low, high = answer.interval or (None, None)
    rises, falls = (-inf if low is None else low) > 0, (inf if high is None else high) < 0
    # Whether "causes" fits a fall depends on what the outcome's name means.
    if not (rises or falls) or (claim.direction == "causes" and falls):
        return None
    holds = claim.direction == "changes" or (falls if claim.direction == "lowers" else rises)
    return "yes" if holds != claim.negated else "no"


def judged(reading: Reading, answer: Answer) -> tuple[Verdict | None, str]:
    """The verdict on a yes/no question, and a sentence about it."""
    if not (reading.claim and reading.has_design) or answer.status in ("inconsistent", "unreadable"):
        return answer.answer, ""
    if reading.no_verdict and answer.status != "solved":
        return None, f"{reading.no_verdict} So there is no yes or no." if answer.value is not None else ""
    if not (verdict := verdict_on(reading.claim, answer)):
        if verdict_on(Claim("changes"), answer):
            return (
                None,
                "The effect is a fall, and the question does not say whether that counts, so there is no yes or no.",
            )
        return None, "The data cannot tell whether the answer is yes or no."
    if answer.status == "solved":
        return verdict, f"So the answer is {verdict}."
    if any((step.model_extra or {}).get("serious") for step in answer.trace):
        return None, "Given that warning, there is no yes or no."
    compliers = any((step.model_extra or {}).get("effect") == "late" for step in answer.trace)
    side = "above" if verdict_on(Claim("raises"), answer) == "yes" else "below"
    return verdict, f"The whole interval is {side} zero, so the answer is {verdict}{', among compliers' * compliers}."
