"""`formalize`, on scripted replies. Everything in replies/ is model-written, each reply from the prompt alone."""

import json
import re
from pathlib import Path

import pytest
from scripted import CutOff, Scripted

import whyso
from whyso.graphs.formalize.prompts import SYSTEM


def lines(path):
    return [json.loads(line) for line in (Path(__file__).parent / path).read_text(encoding="utf-8").splitlines()]


REPLIES = {row["id"]: row for row in lines("replies/own-words.jsonl")}
CASES = [*(case | REPLIES[case["id"]] for case in lines("cases/own-words.jsonl")), *lines("replies/more-words.jsonl")]

GRAPHED = "Salt affects rust. 30% of salted cars rust, and 10% of the others. Does salt raise the chance of rust?"
UNGRAPHED = GRAPHED.removeprefix("Salt affects rust. ")
SALTED, PLAIN = "P(rust=1 | salt=1) = 30%", "P(rust=1 | salt=0) = 10%"


def draft(*facts, **fields):
    return json.dumps({"graph": ["salt -> rust"], "facts": facts, "query": "ATE(salt -> rust) > 0", **fields})


GOOD = draft(SALTED, PLAIN)


def ask(question, *replies, **options):
    model = Scripted(replies)
    return whyso.ask(question, method="formalize", model=model, **options), model


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_model_written_reply_gives_the_known_result(case):
    answer, model = ask(case["question"], case["reply"], case["reply"])
    assert answer.status == case["status"]
    assert len(model.prompts) == (2 if case["status"] == "inconsistent" else 1)
    for name in ("answer", "value", "bounds"):
        if case[name] is not None:
            assert getattr(answer, name) == pytest.approx(case[name], abs=1e-5)
    if answer.problem:
        again = whyso.solve(answer.problem)
        assert (again.status, again.answer, again.bounds) == (answer.status, answer.answer, answer.bounds)


def test_the_prompt_shares_no_run_of_words_with_a_known_question():
    def runs(text, length=7):
        words = re.findall("[a-z]{2,}", text.lower())
        return {tuple(words[at : at + length]) for at in range(len(words) - length + 1)}

    assert [shared for case in CASES if (shared := runs(case["question"]) & runs(SYSTEM))] == []


@pytest.mark.parametrize(("text", "reply"), re.findall(r"(?ms)^Text: (.*?)\nReply: (.*?\})$(?!\n\")", SYSTEM))
def test_each_example_in_the_prompt_passes_the_checks(text, reply):
    answer, _ = ask(text, reply)
    assert (answer.status == "unreadable") == ("decline" in json.loads(reply))


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{GOOD}\n```",
        f"<think>Perhaps {draft(SALTED)}? No.</think>\nHere it is: {GOOD} I hope that helps!",
        f"{draft(SALTED)}\nSorry, I left one out:\n{GOOD}",
        json.dumps({"problem": json.loads(GOOD), "answer": "no"}),
        GOOD.replace("]", ",]"),
        draft("P(rust=0 | salt=1) = 0.7", "P(rust=1 | salt=0) = 1/10"),
    ],
)
def test_a_reply_that_is_clear_needs_no_second_call(reply):
    answer, _ = ask(GRAPHED, reply)
    assert (answer.status, answer.answer, answer.value, answer.assumptions) == ("solved", "yes", 0.2, [])


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("The answer is yes.", "no complete, valid JSON"),
        (CutOff(GOOD[:50]), "cut off"),
        (draft(SALTED, "P(rust=1 | salt=0 = 10%"), "column"),
        (draft(SALTED, PLAIN, "P(salt=1) = 0.5"), "0.5 in `P(salt=1) = 0.5` is not in the text"),
        (draft(SALTED), "10% is not used"),
        (draft(SALTED, unused=[{"number": "10%", "why": "It contradicts the rest."}]), "needs a fact"),
        (draft("P(rust=1, salt=1) = 30%", PLAIN), "after the bar"),
        (draft(SALTED, "P(rust=1, salt=0) = 10%"), '"the others"'),
    ],
)
def test_a_fault_is_fed_back_twice_and_then_the_text_is_unreadable(reply, fault):
    answer, model = ask(GRAPHED, reply, GOOD)
    assert fault in model.prompts[1][-1].content
    assert (answer.answer, answer.usage.model_calls) == ("yes", 2)

    answer, _ = ask(GRAPHED, reply, reply, reply)
    assert (answer.status, answer.answer, answer.usage.model_calls) == ("unreadable", None, 3)


COUNTED = "2 of 3 salted cars rusted, and 1 of 3 others. Does salt raise the chance of rust?"


def test_a_small_sample_keeps_its_value_and_its_assumption_but_gets_no_verdict():
    answer, model = ask(COUNTED, draft("P(rust=1 | salt=1) = 2 of 3", "P(rust=1 | salt=0) = 1 of 3"))
    assert (answer.status, answer.answer, answer.value) == ("undetermined", None, pytest.approx(1 / 3))
    assert answer.interval[0] < 0 < answer.interval[1]
    assert (len(answer.assumptions), len(model.prompts)) == (1, 1)


@pytest.mark.parametrize(
    ("text", "fact", "fault"),
    [
        ("30% of salted cars rust.", "P(rust=1 | salt=1) = 30 of 100", "is not in the text"),
        ("40 of 80 salted cars rusted.", "P(rust=1 | salt=1) = 1 of 2", "is not in the text"),
        ("40 of 80 salted cars rusted.", "P(rust=1 | salt=1) = 40 of (80+7)", "The 7 in"),
        ("One in ten salted cars rusts.", "P(rust=1 | salt=1) = 1 of 10", "is a rate and no sample"),
        ("Salted cars are twice as likely to rust.", "observed_RR(salt -> rust) = 3", "is not in the text"),
    ],
)
def test_a_sample_or_a_ratio_that_the_text_does_not_give_is_refused(text, fact, fault):
    answer, _ = ask(f"{text} Does salt raise the chance of rust?", draft(fact), repairs=0)
    assert answer.status == "unreadable" and fault in answer.explanation


@pytest.mark.parametrize(
    ("sentence", "fact", "value"),
    [
        ("Salted cars are twice as likely to rust.", "observed_RR(salt -> rust) = 2", 0.1),
        ("The risk ratio for salt is 2.5.", "observed_RR(salt -> rust) = 2.5", 0.15),
        ("The odds ratio for salt is 9.", "observed_OR(salt -> rust) = 9", 0.4),
        ("Salted cars have a 50% higher risk.", "observed_RR(salt -> rust) = 1 + 50%", 0.05),
        ("Of the salted cars, 12 rusted and 28 did not.", "P(rust=1 | salt=1) = 12 of 40", 0.2),
        ("None of the 40 salted cars rusted.", "P(rust=1 | salt=1) = 0 of 40", -0.1),
    ],
)
def test_ratios_and_counts_pass_the_checks(sentence, fact, value):
    text = f"Salt affects rust. 10% of unsalted cars rust. {sentence} What is the effect of salt?"
    answer, _ = ask(text, draft(PLAIN, fact, query="ATE(salt -> rust)"), repairs=0)
    assert (answer.status, answer.value) == ("solved", value)


def test_repairs_can_be_turned_off():
    assert ask(GRAPHED, draft(SALTED), repairs=0)[0].status == "unreadable"


@pytest.mark.parametrize(
    ("text", "fact", "unused"),
    [
        ("30% of salted cars rust, and 30% of the others.", SALTED, "30%"),
        ("30% of salted cars rust, and 70% of the others.", SALTED, "70%"),
        ("Rust hit 30 of 100 salted cars and 20 of 100 others.", "P(rust=1 | salt=1) = 1 - 30/(30+70)", "20 of 100"),
    ],
)
def test_one_fact_does_not_account_for_two_numbers(text, fact, unused):
    _, model = ask(f"{text} Does salt raise the chance of rust?", *[draft(fact)] * 3)
    assert f"{unused} is not used" in model.prompts[1][-1].content


@pytest.mark.parametrize(
    ("sentence", "number", "why"),
    [("Salt costs 15% more this year.", "15%", "It is a price."), ("That 30% worries me.", "30%", "It is redundant.")],
)
def test_a_number_left_out_for_a_reason_is_shown(sentence, number, why):
    answer, _ = ask(f"{GRAPHED} {sentence}", draft(SALTED, PLAIN, unused=[{"number": number, "why": why}]))
    assert answer.answer == "yes"
    assert why in answer.explanation
    assert [step.text for step in answer.trace if step.step == "set_aside"] == [sentence]


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("The probability of salt and rust is 30%.", "P(salt=1, rust=1)", "P(rust=1 | salt=1)"),
        ("30% of all cars are salted and rust.", "P(salt=1, rust=1)", "P(rust=1 | salt=1)"),
        ("Among salted cars, 30% rust.", "P(rust=1 | salt=1)", "P(salt=1 | rust=1)"),
        ("The chance of rust given salt is 30%.", "P(rust=1 | salt=1)", "P(salt=1, rust=1)"),
        ("Cars rust 30% of the time with salt.", "P(rust=1 | salt=1)", "P(salt=1, rust=1)"),
        ("We saw rust on 30% of those that got salt.", "P(rust=1 | salt=1)", "P(salt=1, rust=1)"),
        ("P(rust=1 | salt=1) = 30%.", "P(rust=1 | salt=1)", "P(rust=1 | salt=0)"),
    ],
)
def test_a_bar_in_the_wrong_place_is_caught(sentence, right, wrong):
    answer, model = ask(f"{sentence} Does salt raise rust?", draft(f"{wrong} = 30%"), draft(f"{right} = 30%"))
    assert len(model.prompts) == 2
    assert answer.problem.facts == [f"{right} = 30%"]


def test_a_number_keeps_the_precision_that_the_text_gave_it():
    text = "Salt affects rust. 30.0% of salted cars rust, and 1 in 3 of the others. Does salt raise the chance of rust?"
    answer, _ = ask(text, draft("P(rust=1 | salt=1) = 0.3", "P(rust=1 | salt=0) = 0.33"))
    assert answer.problem.facts == ["P(rust=1 | salt=1) = 0.300", "P(rust=1 | salt=0) = 1/3"]


@pytest.mark.parametrize("added", [[], [{"says": "There is no hidden confounding.", "otherwise": ["salt <-> rust"]}]])
def test_an_assumption_is_listed_whether_or_not_the_model_owns_up(added):
    answer, _ = ask(UNGRAPHED, draft(SALTED, PLAIN, added=added))
    assert (answer.answer, answer.strict_bounds) == ("yes", [-0.7, 0.9])
    assert "no hidden confounding" in answer.assumptions[0]
    assert answer.explanation.startswith("Assumed: ")

    answer, _ = ask(UNGRAPHED, draft(SALTED, PLAIN, added=added), strict=True)
    assert (answer.status, answer.bounds, answer.assumptions) == ("undetermined", [-0.7, 0.9], [])


@pytest.mark.parametrize(
    ("sentence", "assumptions"),
    [
        ("Cars were picked at random to get salt.", 0),
        ("Salt was assigned by lottery.", 0),
        ("Grit and salt affect rust.", 0),
        ("Cars were picked at random and checked for salt.", 1),
        ("Salt was not randomised.", 1),
        ("I wonder whether salt affects rust.", 1),
    ],
)
def test_only_random_assignment_or_a_stated_graph_spares_the_assumption(sentence, assumptions):
    answer, _ = ask(f"{sentence} {UNGRAPHED}", GOOD)
    assert (answer.answer, len(answer.assumptions)) == ("yes", assumptions)


MONOTONIC = draft(SALTED, PLAIN, assume=["monotonic(salt -> rust)"], query="PN(salt -> rust)")


def test_monotonicity_is_listed_unless_the_text_states_it():
    assert ask(f"Salt never prevents rust. {GRAPHED}", MONOTONIC)[0].assumptions == []
    answer, _ = ask(GRAPHED, MONOTONIC)
    assert (answer.value, answer.assumptions) == (pytest.approx(2 / 3), ["In no case does salt prevent rust=1."])


@pytest.mark.parametrize(
    "doubt",
    [
        "We cannot assume monotonicity.",
        "Answer without assuming monotonicity.",
        "Monotonicity does not hold.",
        "It may not be monotonic.",
        "It is unclear whether the effect is monotonic.",
    ],
)
def test_monotonicity_that_the_text_doubts_is_refused(doubt):
    assert ask(f"{doubt} {GRAPHED}", MONOTONIC, repairs=0)[0].status == "unreadable"


def test_a_doubt_about_confounding_is_not_taken_for_its_absence():
    answer, _ = ask(f"We cannot assume there is no confounding. {UNGRAPHED}", GOOD)
    assert "no hidden confounding" in answer.assumptions[0]


CLASHING = f"Overall 50% of cars rust. {GRAPHED}"
CLASH = draft(SALTED, PLAIN, "P(rust=1) = 50%")


@pytest.mark.parametrize(
    "second",
    [
        CLASH,
        draft(SALTED, PLAIN, "P(rust=1) <= 50%"),
        draft(SALTED, PLAIN, unused=[{"number": "50%", "why": "It is about other cars."}]),
        '{"decline": "beyond_notation", "why": "It cannot be done."}',
        "I give up.",
    ],
)
def test_a_contradiction_in_the_text_cannot_be_talked_away(second):
    answer, model = ask(CLASHING, CLASH, second, second)
    assert "contradiction" in model.prompts[1][-1].content
    assert (answer.status, answer.answer) == ("inconsistent", None)


def test_a_contradiction_that_came_from_a_misreading_is_mended():
    answer, _ = ask(GRAPHED, draft(SALTED, "P(rust=1 | salt=1) = 10%"), GOOD)
    assert (answer.answer, answer.value) == ("yes", 0.2)


def test_the_model_may_say_that_there_is_no_problem():
    answer, _ = ask("Name my cat.", '{"decline": "not_causal", "why": "It asks for a name"}')
    assert answer.status == "unreadable"
    assert "It asks for a name." in answer.explanation


def test_an_empty_list_of_sets_is_a_result():
    answer, _ = ask("Salt affects rust. Is there an instrument?", draft(query="instruments(salt -> rust)"))
    assert (answer.status, answer.sets) == ("solved", [])


def test_a_quotation_that_the_text_lacks_is_not_shown():
    answer, _ = ask(GRAPHED, draft(SALTED, PLAIN, graph=[{"text": "Experts agree", "line": "salt -> rust"}]))
    assert "Experts agree" not in [step.text for step in answer.trace]


REVERSED = draft(SALTED, PLAIN, query="ATE(salt -> rust) < 0")


def test_drafts_vote_on_their_results():
    answer, model = ask(GRAPHED, REVERSED, GOOD, GOOD.replace("rust", "rusted"), samples=3)
    assert answer.answer == "yes"
    assert "2 of 3" in answer.explanation
    assert [step.tally for step in answer.trace if step.step == "vote"] == [{"yes": 2, "no": 1}]
    assert min(model.temperatures) > 0


def test_a_tied_vote_gives_no_verdict():
    answer, _ = ask(GRAPHED, REVERSED, GOOD, samples=2)
    assert (answer.status, answer.answer) == ("unreadable", None)
    assert "tie" in answer.explanation
