"""Whether a program that ran to its end may be believed."""

import ast
import re
from fractions import Fraction

from whyso.graphs.causal_pot.grounding import Stated
from whyso.graphs.causal_pot.printout import Printout, read_printout
from whyso.graphs.causal_pot.source import is_print, leading_to, parsed, texts
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.wanted import Wanted, wanted_by

_MOST_NAMED = 5
_FLOAT_NOISE = Fraction(1, 10**14)
_SAMPLING = {"random", "default_rng", "rvs", "sample", "draw_samples", "interventional_samples"}
# Each of these has returned a wrong number, and no error, for a table with exact proportions.
_UNSOUND = re.compile(r"\w+\.(?:two_stage_regression|propensity_score_matching)|id-algorithm")


def checked(question: str, program: str, output: str, strict: bool) -> Printout:
    """What the program printed. Raises Unclear with what the model should mend."""
    printout = read_printout(output, question)
    if printout.unsettled:
        return printout
    tree = parsed(program)
    to_value = leading_to(tree, printout.value.label) if printout.value else []
    to_verdict = leading_to(tree, printout.verdict.label) if printout.verdict else []
    to_output = leading_to(tree, None)
    to_result = [*to_value, *to_verdict] or to_output
    stated = Stated(question)
    needs_numbers = stated.has_probabilities or (printout.value and stated.has_numbers)
    if needs_numbers and not stated.used_in(to_value or to_output):
        raise Unclear("the program's result is not calculated from any of the question's numbers")
    _check_method(list(ast.walk(tree)))
    if invented := stated.invented_in(to_result):
        raise Unclear(
            f"the program's result rests on {', '.join(invented[:_MOST_NAMED])}, which the question does not state "
            "(calculate from the stated numbers alone; where they are not enough, the verdict is undetermined)"
        )
    if (to_verdict and not _calculates(to_verdict)) or not (needs_numbers or _calculates(to_value or to_result)):
        raise Unclear("the program's result is written into it, and not calculated")
    _check_result(printout, wanted_by(question))
    if strict and printout.assumptions:
        raise Unclear(f'nothing may be assumed, and the program assumes this: "{printout.assumptions[0]}"')
    return printout


def _check_method(nodes: list[ast.AST]) -> None:
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    used |= {part for node in nodes if isinstance(node, ast.ImportFrom) for part in (node.module or "").split(".")}
    if used & _SAMPLING:
        raise Unclear("the program draws random samples, whose noise can flip a small effect (use exact shares)")
    named = texts(nodes)
    unsound = [text for text in named if _UNSOUND.fullmatch(text)]
    if "backdoor.linear_regression" in named and {"att", "atc"}.intersection(named):
        unsound.append("linear regression for the treated or the untreated")
    if unsound:
        raise Unclear(f"the program uses DoWhy's {unsound[0]}, which can be silently wrong (evaluate the formula)")


def _calculates(nodes: list[ast.AST]) -> bool:
    operations = ast.Compare | ast.BinOp | ast.BoolOp | ast.Not | ast.Call
    return any(isinstance(node, operations) and not is_print(node) for node in nodes)


def _check_result(printout: Printout, wanted: Wanted) -> None:
    figures = printout.figures()
    if not figures and (wanted in ("probability", "number") or not printout.verdict):
        raise Unclear("the program printed no result")
    if not printout.value:
        return
    value = printout.value.content.value
    if wanted == "probability" and not 0 <= value <= 1:
        raise Unclear(f"the program's value, {printout.value.content}, is no probability")
    if wanted not in ("probability", "number") and 0 < abs(value) < _FLOAT_NOISE:
        raise Unclear(f"the program's value, {printout.value.content}, is only floating-point error (round it first)")
