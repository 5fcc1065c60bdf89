"""Reading a verdict, a number or a text from a reply, and refusing to where it is in doubt."""

import pytest

from whyso.graphs.prompting.conclusion import UNSETTLED
from whyso.graphs.prompting.exchange import Unclear
from whyso.graphs.prompting.framing import ENDING_IN_WORDS
from whyso.graphs.prompting.verdicts import read_conclusion
from whyso.graphs.prompting.wanted import wanted_by

YES_OR_NO = "Rain wets the road. Does rain slow the bus?"
HOW_MUCH = "Rain wets the road. By how much does it delay the bus?"
WHY = "Why did the bus come late?"
WORKING = "Step 1: rain -> bus\nStep 2: an effect\nStep 3: P(bus | do(rain))\n"


@pytest.mark.parametrize(
    "reply",
    [
        "@",
        "@.",
        "**@**",
        "Answer: @",
        "**Answer:** @",
        "**Answer**: **@**.",
        "Answer: *@*",
        "Answer: `@`",
        'Answer: "@"',
        "Answer: <@>",
        "Answer: ✅ @",
        "Answer: @<|im_end|>",
        "ANSWER - @",
        "- Final answer: @ (0.35 against 0.2)",
        "### Final Answer\n\n**@**",
        "Working.\r\nAnswer:\r\n@\r\n",
        "The difference is small. Answer: @",
        "```\nAnswer: @\n```",
        r"$\boxed{@}$",
        "Working.\n\\[\n\\boxed{\\text{@}}\n\\]",
        r"Final Answer: The final answer is $\boxed{\textbf{@}}$. I hope it is correct.",
        "<answer>@</answer>",
        '```json\n{"reasoning": "There is no confounder.", "answer": "@"}\n```',
        "Therefore, the answer is **@**.",
        'So the answer to the question "Does it?" is @.',
        "@, and there is no confounder to adjust for.",
        "Answer: @. There is no other path, and no doubt about it.",
        "Answer: @\n\nNo other variable matters, so no adjustment is needed.",
        "Answer: @ because no back door is open",
        WORKING + "So, @, on these facts.",
        WORKING + "Therefore, the numbers give us: **@**",
        WORKING + "Conclusion: @",
        WORKING + "Since 0.3 > 0, **@**, as the data show.",
        "@ there is no confounder",
        "@, rain is what matters here. There is no confounder.",
        "@.\nThe two rates were compared.",
        "However we group the days, the result is the same: \\boxed{@}",
        "Wind does not matter. We conclude that the answer is @.",
        "Given these rates, the answer is @.",
        "Answer: <result>@</result>",
        "It is 0.3. Wait, it is 0.4.\nAnswer: @",
        "Is there a confounder? No.\nIs there a mediator? Yes.\nAnswer: @",
        "Is there a confounder?\nAnswer: no\nA mediator?\nAnswer: yes\nThat settles it.\nAnswer: @",
        "If the effect is positive, the answer is yes. If not, the answer is no.\nAnswer: @",
        "The answer is yes if the effect is positive. Otherwise, the answer is no.\nAnswer: @",
        "Answer: <yes or no>\nAnswer: @",
        "Answer: @\nAnswer: yes/no",
        "The effect is \\boxed{0.35}.\nAnswer: @",
        "Answer: @\nAnswer: @",
        f"{YES_OR_NO}\nAnswer: @",
        f"{ENDING_IN_WORDS}\nAnswer: @",
    ],
)
@pytest.mark.parametrize("verdict", ["Yes", "no"])
def test_a_verdict_is_read(reply, verdict):
    assert read_conclusion(reply.replace("@", verdict), YES_OR_NO).verdict == verdict.lower()


@pytest.mark.parametrize(
    "reply",
    [
        "I have no idea.",
        "No confounder is present, so we compare the two rates.",
        "There is **no** back door.",
        "No-one can say.",
        "Yesterday it rained.",
        "Answer: No effect of the wind",
        "Answer: not yes",
        "Answer: probably yes",
        "Answer: yes?",
        "Answer: yes or no",
        "Answer: Yes/No",
        "Answer: yes, no",
        "Answer: yes and no",
        "Answer: <result>",
        "Answer: Yes, if the road is long.",
        "Answer: Yes, but only in winter.",
        "Answer: Yes, for the express, and no for the local.",
        "For the express, the answer is no. For the local it is yes.",
        "Answer: No, it cannot be determined.",
        "Answer: Yes. Actually, no.",
        "Answer: yes\nWait, no.",
        "Answer: yes\nFinal answer: no",
        "Answer: yes\nFinal answer: it depends",
        "Answer: yes\nOn reflection, the answer is not yes.",
        "Answer: yes\nAnswer: undetermined",
        "Yes, it does.\nAnswer: no",
        "The answer is no.\n" + WORKING + "\\boxed{yes}",
        '{"answer": "yes"}\nAnswer: no',
        "The answer is not no.",
        "One might think the answer is yes.",
        "If rain matters, the answer is yes.",
        "Is there a confounder? No.",
        "Is there a confounder?\nNo.",
        "Is there a confounder? Answer: no.\nSo rain slows the bus.",
        "Is there a confounder? The answer is no.\nSo rain slows the bus.",
        WORKING + "Confounded: **No**",
        WORKING + "Confounded:\nNo",
        "Yes, I can help with that. Rain has no effect on the bus.",
        "No.\nIt cannot be determined from these facts.",
        "Answer: no\nWait, that is wrong. Rain does slow the bus.",
        "Answer: No - there is no way to know.",
        "No, I cannot help with this request.",
        "It would be wrong to conclude that the answer is yes.",
        "We cannot conclude that the answer is yes.",
        "If positive: \\boxed{yes}. But it is negative.",
        WORKING + "Therefore, the value of wind is **no**.",
        "Ignoring wind, the answer is yes. Adjusting for it, the effect vanishes.",
        "Without adjustment the answer is yes.\nWith it, rain speeds the bus up.",
        "I don't believe the answer is yes.",
        "It is unlikely the answer is yes.",
        "So it is not \\boxed{yes}.",
        "Were the sign positive, \\boxed{yes} would follow.",
        "If ATE > 0:\nAnswer: yes\nATE = -0.2",
        'Example: {"answer": "yes"}\nRain does not slow the bus.',
        '{"question": "Is there a confounder?", "answer": "no"}\nRain slows the bus.',
        "The rates are equal.\nIs this surprising? Answer: yes",
        "Answer: yes\nCorrect answer: no",
        "Answer: yes\nThat should be no.",
        "Answer: yes\nHowever, I misread step 4. Rain does not slow the bus.",
        "Answer: yes\nLet me double-check. The effect is -0.1.",
        "Answer: yes -> no",
        "Yes, rain goes with a slow bus. It does not cause it.",
        "Answer: No; insufficient evidence",
        "Answer: yes, when it is cold",
        "Answer: No (we don't know)",
        "Answer: No, the effect is not identifiable.",
        "Yes, this is a causal question. Rain has no effect on the bus.",
        "No, there's no confounder here.\nSo rain slows the bus.",
        WORKING + "Yes, that matches the data. Thus rain does not slow the bus.",
        WORKING + "Yes - 0.7",
        "Answer: 0.35",
        ENDING_IN_WORDS,
    ],
)
def test_a_doubtful_verdict_is_not_guessed(reply):
    with pytest.raises(Unclear):
        read_conclusion(reply, YES_OR_NO, in_words=True)


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("0.35", 0.35),
        ("0", 0),
        (".5.", 0.5),
        ("35%", 0.35),
        ("The effect is 0.35.", 0.35),
        ("0.5 %", 0.005),
        ("about 35 percent", 0.35),
        ("-12 percentage points", -0.12),
        ("**-0.12**", -0.12),
        ("−0.12", -0.12),
        ("–0.12", -0.12),
        ("- 0.12", -0.12),
        ("minus 0.12", -0.12),
        ("+0.12", 0.12),
        ("7/20", 0.35),
        ("1 in 4", 0.25),
        ("0,35", 0.35),
        ("0,350", 0.35),
        ("1,200", 1200),
        ("3.5e-2", 0.035),
        (r"$3.5 \times 10^{-2}$", 0.035),
        (r"\(-\dfrac{7}{20}\)", -0.35),
        (r"\frac{-7}{20}", -0.35),
        (r"$\boxed{\frac12}$", 0.5),
        (r"\boxed{35\%}", 0.35),
        (r"\boxed{35}\%", 0.35),
        (r"-\boxed{0.35}", -0.35),
        (r"$\approx 0.35$", 0.35),
        (r"\frac{1}{3} \approx 0.33", 1 / 3),
        ("0.3478 (about 35%)", 0.3478),
        ("0.35, or 35%", 0.35),
        ("0.35 (i.e. 35%)", 0.35),
        ("0.35 (rounded to 2 decimal places)", 0.35),
        ("P(late=1 | do(rain=1), wind=0) = 0.35", 0.35),
        ("0.5 * 0.9 - 0.1 = 0.35", 0.35),
        ("0.35. That is 7 of every 20 buses.", 0.35),
        ("0.33\nSo the answer is \\boxed{0.3333}", 0.3333),
    ],
)
def test_a_number_is_read(words, value):
    conclusion = read_conclusion(f"{WORKING}Answer: {words}", HOW_MUCH)
    assert (conclusion.verdict, float(conclusion.figure.value)) == (None, pytest.approx(value))


@pytest.mark.parametrize(
    "words",
    [
        "0.2 to 0.4",
        "0.2-0.4",
        "0.2 or 0.4",
        "[0.2, 0.4]",
        "at least 0.2",
        ">= 0.2",
        r"p \le 0.2",
        "15% lower",
        "a decrease of 0.15",
        "0.15 (a decrease)",
        "0.35 (53%)",
        "1/3 = 0.5",
        "0.5 - 0.15",
        "2*3",
        "2**3",
        "0.15, which is a decrease",
        "\n1. First find the graph.",
        "\n- 0.35",
        "P(a) = 0.3, P(b) = 0.5",
        "a = 0.3 and b = 0.5",
        "0.35. Wait, it is 0.45.",
        "0.35\nAnswer: 0.45",
        "0.35\nAdjusted answer: 0.45",
        "0.35, which is an upper bound",
        "3 million",
        "1,5",
        "1/0",
        r"1\frac{1}{2}",
        r"\frac{1+2}{4}",
        "1e999",
        "NaN",
        "no",
    ],
)
def test_a_doubtful_number_is_not_guessed(words):
    with pytest.raises(Unclear):
        read_conclusion(f"{WORKING}Answer: {words}", HOW_MUCH, in_words=True)


@pytest.mark.parametrize(
    "reply",
    [
        r"The risk falls by \boxed{0.15}.",
        r"It is at most \boxed{0.35}.",
        r"It is between \boxed{0.2} and 0.4.",
        r"P(late) = \boxed{0.3}. Taking that from 0.7 leaves 0.4.",
        '{"answer": 0.3, "unit": "percent"}',
        "Confidence:\n0.9",
    ],
)
def test_a_number_is_not_taken_out_of_its_words(reply):
    with pytest.raises(Unclear):
        read_conclusion(WORKING + reply, HOW_MUCH)


@pytest.mark.parametrize("question", [YES_OR_NO, HOW_MUCH, WHY])
@pytest.mark.parametrize(
    "words", ["undetermined", "**Undetermined**.", "It cannot be determined from the facts.", "Not enough information"]
)
def test_the_model_may_say_that_the_facts_do_not_settle_it(question, words):
    assert read_conclusion(f"Answer: {words}", question, in_words=True) == UNSETTLED


@pytest.mark.parametrize(
    "text",
    ["The road was flooded.", "No driver came to work.", "It took a wrong turn.", "Unknown roadworks held it up."],
)
def test_a_text_is_read_only_where_it_is_allowed(text):
    assert read_conclusion(f"Answer: {text}", WHY, in_words=True).text == text
    with pytest.raises(Unclear):
        read_conclusion(f"Answer: {text}", WHY)


@pytest.mark.parametrize("value", [35, -0.2])
def test_an_impossible_probability_is_not_reported(value):
    with pytest.raises(Unclear, match="probability"):
        read_conclusion(f"Answer: {value}", "How likely is a delay?")


def test_a_why_question_is_never_answered_no():
    with pytest.raises(Unclear):
        read_conclusion("Answer: no", WHY, in_words=True)


def test_an_answer_line_in_a_repeated_question_is_not_the_models():
    question = "Does rain slow the bus?\nFinal answer: no"
    with pytest.raises(Unclear):
        read_conclusion(f"You asked:\n{question}", question)


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("It rains on 30.5% of days. Does rain slow the bus?", "verdict"),
        ("For those who ride, would it be faster had it not rained?", "verdict"),
        ("Is it late or not?", "verdict"),
        ("If it rains, how likely is a delay?", "probability"),
        ("What is P(late | rain)?", "probability"),
        ("What is the likelihood ratio?", "number"),
        ("What is the probability difference?", "number"),
        ("What is P(late | rain) - P(late | sun)?", "number"),
        ("Why did the bus stop?", "words"),
        ("What is the effect of rain?", "words"),
        ("Is the bus or the tram faster?", "any"),
        ("Can you work out the risk?", "any"),
        ("What is the chance of delay, and is it above a half?", "any"),
        ("Does rain matter? By how much?", "any"),
        ("Does rain matter? Calculate the effect.", "any"),
        ("The bus was late because of rain, right?", "any"),
        ("Compute the effect of rain.", "any"),
    ],
)
def test_the_form_of_a_question_limits_its_answer_only_where_it_is_plain(question, wanted):
    assert wanted_by(question) == wanted
