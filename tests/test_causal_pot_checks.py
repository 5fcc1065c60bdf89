"""Which programs causal-pot believes. The programs are model-written, and none is executed."""

import pytest

from whyso.graphs.causal_pot.checking import checked
from whyso.graphs.causal_pot.prompts import EXAMPLES
from whyso.graphs.causal_pot.source import program_in
from whyso.graphs.prompting.exchange import Unclear
from whyso.llm.chat import Reply

QUESTION = "A delay follows 22% of dry days and 60% of wet ones. Does rain make a delay more likely?"
NO_NUMBERS = "Rain causes mud, and mud causes delays. Does rain affect delays?"
DATA = "dry, wet = 0.22, 0.6\n"
END = '\nprint("Value:", effect)\nprint("Verdict:", "yes" if effect > 0 else "no")'
OUTPUT = "Value: 0.38\nVerdict: yes"


def check(program, output=OUTPUT, question=QUESTION):
    return checked(question, program, output, strict=False)


@pytest.mark.parametrize(
    "reply",
    [
        "```python\nprint(1)\n```",
        "Here: ```Python\r\nprint(1)\r\n```\r\nIt prints:\n```text\nprint(2)\n```",
        "```\nprint(1)\n```\nOutput:\n```\n1\n```",
        "```py\nprint(2)\n```\nNo, wait.\n````python\nprint(1)\n````",
        "<think>```python\nprint(2)\n```</think>print(1)",
        "1. The program:\n   ```python\n   print(1)\n   ```",
        "```bash\npip install dowhy\n```\n```python\nprint(1)",
    ],
)
def test_the_program_is_found(reply):
    assert program_in(Reply(reply, cut_off=False)) == "print(1)"


@pytest.mark.parametrize(
    "program",
    [
        DATA + "effect = round(wet - dry, 15)" + END,
        "effect = 60 / 100 - 22 / 100" + END,
        "effect = (60 - 22) / 100.0" + END,
        'effect = Fraction(3, 5) - Fraction("0.22")' + END,
        "effect = 0.78 - 0.4" + END,
        "n = 2000\neffect = mean([1] * 600 + [0] * 400) - mean([1] * 220 + [0] * 780) + 0 * n" + END,
        DATA + 'print(f"Value: {wet - dry:6.2%}")\nprint("Verdict:", wet > 0.5 and wet - dry > 1e-9)',
        DATA + 'print("-" * 45)\nunused = 0.31\nassert wet < 0.99\neffect = wet - dry' + END,
        DATA + "rows = []\nfor p in (dry, wet):\n    rows.append(p)\neffect = rows[1] - rows[0]" + END,
        DATA + "p = {}\np[0] = dry\np[1] = wet\neffect = p[1] - p[0]" + END,
        'def show(v):\n    """Rule 3.7."""\n    print("Value:", v)\n    print("Verdict:", v > 0)\n_ = show(0.6 - 0.22)',
        DATA + 'lines = [f"Value: {wet - dry}", f"Verdict: {wet > dry}"]\nprint(*lines)',
        DATA + 'print("Value:", wet - dry)\nif wet > dry:\n    print("Verdict: yes")\nelse:\n    print("Verdict: no")',
    ],
)
def test_sound_programs_pass(program):
    assert check(program).verdict.content == "yes"


@pytest.mark.parametrize(
    ("question", "formula"),
    [
        ("Of 87 on the drug, 81 got well, and 55 of the 80 others. Did it help?", "81 / 87 - 55 / 80"),
        ("Three in ten came back, against a tenth of the rest. Did it help?", "0.3 - 0.1"),
        ("A fair coin picks the urn. One has 30% red and one 80%. Is red likelier?", "0.5 * 0.3 + 1 / 2 * 0.8"),
        ("Sales are 2.5 times the spend, plus 40. Would spending 15 beat 70?", "2.5 * 15 + 40 - 70"),
    ],
)
def test_numbers_are_found_however_the_question_words_them(question, formula):
    assert check(f"effect = {formula}{END}", question=question).value


@pytest.mark.parametrize(
    "question", [NO_NUMBERS, "Among 3 variables, the correlation in Method 2 is 0.02. Does rain affect delays?"]
)
def test_a_question_about_the_graph_needs_no_numbers(question):
    assert check('print("Verdict:", nx.has_path(g, "rain", "delay"))', "Verdict: True", question).verdict


def test_the_graph_may_decide_although_probabilities_are_stated():
    assert check(DATA + 'print(wet - dry)\nprint("Verdict:", nx.has_path(g, 0, 1))', "0.38\nVerdict: no").verdict


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("effect = 0.7 - 0.3" + END, "any of the question's numbers"),
        ('"""22%, 0.6"""\n# 0.22\neffect = 1 - 0' + END, "any of the question's numbers"),
        (DATA + "print(wet, dry)\neffect = 0.38" + END, "any of the question's numbers"),
        (DATA + 'print(wet - dry)\nprint("Value: 0.38\\nVerdict: yes")', "any of the question's numbers"),
        (DATA + 'print("Value:", wet - dry)\nprint("Verdict: yes")', "written into it"),
        (DATA + 'print("Value:", wet - dry)\nso = True\nprint("Verdict:", "yes" if so else "no")', "written into it"),
        (DATA + "rain = 0.5\neffect = rain * wet + (1 - rain) * dry" + END, "rests on 0.5,"),
        (DATA + "effect = 1 / 2 * (wet + dry)" + END, "rests on 1/2,"),
        (DATA + "effect = Fraction(3, 10) * wet" + END, "rests on 3/10,"),
        (DATA + "rain = 37\neffect = rain * wet / 100" + END, "rests on 37,"),
        ("effect = 0.6 - 0.022" + END, "rests on 0.022,"),
        (DATA + 'print("Value:", wet - dry)\nprint("Verdict:", wet - dry > 0.05)', "rests on 0.05,"),
        (DATA + f"effect = wet - 0x{'f' * 9000} - 1e999" + END, "rests on 1e"),
        (DATA + "effect = np.random.binomial(1, wet, 1000).mean() - dry" + END, "random samples"),
        ("from random import random as r\n" + DATA + "effect = (r() < wet) - dry" + END, "random samples"),
        (DATA + 'effect = fit(wet, "mediation.two_stage_regression")' + END, "silently wrong"),
        (DATA + 'effect = fit(wet, "backdoor.propensity_score_matching")' + END, "silently wrong"),
        (DATA + 'effect = fit(wet, "backdoor.linear_regression", target_units="att")' + END, "silently wrong"),
        ("effect = " + "(" * 5000 + "0.6" + ")" * 5000 + END, "could not be checked"),
        ("effect = 0.6" + "+1" * 12_000 + END, "could not be checked"),
        ("effect = 0.6\0" + END, "could not be checked"),
    ],
    ids=lambda text: text[-110:-60],
)
def test_unsound_programs_are_refused(program, words):
    with pytest.raises(Unclear, match=words):
        check(program)


@pytest.mark.parametrize(
    ("program", "output", "question", "words"),
    [
        ('print("Verdict: yes")', "Verdict: yes", NO_NUMBERS, "written into it"),
        ('print("Yes")', "Yes", NO_NUMBERS, "written into it"),
        ("print(1)", "1", NO_NUMBERS, "written into it"),
        ("print(0.7 - 0.2)", "0.5", NO_NUMBERS, "rests on 0.7, 0.2,"),
        (DATA + 'print(wet, dry)\nprint("The effect is 0.83")', "0.6 0.22\nThe effect is 0.83", QUESTION, "on 0.83,"),
    ],
)
def test_a_result_that_was_typed_in_is_refused(program, output, question, words):
    with pytest.raises(Unclear, match=words):
        check(program, output, question)


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("Value: nan\nVerdict: no", "printed nan"),
        ("ratio -inf\nVerdict: no", "printed inf"),
        ("Value: None\nVerdict: no", "not one number"),
        ("Value: 0.2 to 0.4", "not one number"),
        ("Value: 0.38\nVerdict: maybe", "not one number"),
        ("Value: 0.38\nValue: 0.1", "conflict"),
        ("Verdict: yes\nAnswer: no", "conflict"),
        ("Verdict: yes\nVerdict: undetermined", "conflict"),
        ("Value: 5.551115123125783e-17\nVerdict: yes", "floating-point error"),
        ("Done.", "no result"),
        ("\n", "no result"),
    ],
)
def test_an_output_that_is_no_result_is_refused(output, words):
    with pytest.raises(Unclear, match=words):
        check(DATA + "effect = wet - dry" + END, output)


@pytest.mark.parametrize(("output", "words"), [("Value: 38", "no probability"), ("Verdict: yes", "no result")])
def test_a_probability_must_be_one(output, words):
    with pytest.raises(Unclear, match=words):
        check(DATA + "effect = wet - dry" + END, output, "It is 22% or 60%. What is the probability of a delay?")


@pytest.mark.parametrize("rung", EXAMPLES)
def test_each_example_passes_for_its_own_question_and_for_no_other(rung):
    own, program = EXAMPLES[rung]
    assert check(program, "Value: 0.1", own).value
    for question in {NO_NUMBERS, f"35%, 45% or 64%? {QUESTION}", *(other for other, _ in EXAMPLES.values())} - {own}:
        with pytest.raises(Unclear):
            check(program, "Value: 0.1", question)
