"""Renaming the variables, reordering the sentences or swapping a variable's two states never changes an answer.

Each text is built from a random model, whose results are worked out here by hand, in a random choice of wordings.
"""

import random
from fractions import Fraction
from itertools import product

import pytest

import whyso

NAMES = [
    ("humidity", "ventilation", "mould"),
    ("rainfall", "drainage", "erosion"),
    ("workload", "staffing", "backlog"),
    ("blorf", "quindle", "snarp"),
    ("air temperature", "fan speed", "cabin noise"),
]
STATES = [("low", "high"), ("weak", "strong"), ("small", "large")]
GRAPHS = [
    ["{z} affects both {x} and {y}.", "{y} depends on {x}.", "Nothing else is involved."],
    ["{y} is driven by {z} and {x}, and {z} also influences {x}.", "There are no other links."],
    ["The complete graph is {z} -> {x}, {z} -> {y}, {x} -> {y}."],
]
SHARES = ["{z} is {zs} {p} of the time.", "There is a {p} chance of {zs} {z}.", "In {p} of cases, {z} is {zs}."]
RISKS = [
    "With {xs} {x} and {zs} {z}, {y} is {ys} {p} of the time.",
    "The chance of {ys} {y} is {p} when {z} is {zs} and {x} is {xs}.",
    "{y} is {ys} in {p} of cases with {xs} {x} and {zs} {z}.",
]
QUESTIONS = [
    "By how much does setting {x} to {xs} change the probability of {ys} {y}?",
    "What is the average effect of making {x} {xs} on the chance that {y} is {ys}?",
]
FORMATS = [lambda n: f"{n}%", lambda n: f"{n / 100:.2f}", lambda n: f"{n}/100", lambda n: f"{n} percent"]


def model(seed):
    draw = random.Random(seed)
    return draw.randrange(10, 90), dict(zip(product((0, 1), repeat=2), draw.sample(range(5, 95), 4), strict=True))


def effect(share, risks):
    weights = {1: Fraction(share, 100), 0: 1 - Fraction(share, 100)}
    return float(sum(weight * (risks[1, z] - risks[0, z]) for z, weight in weights.items()) / 100)


def text(share, risks, seed):
    """The model under any names, with any state of each variable called the higher, in any order."""
    draw = random.Random(seed)
    names = dict(zip("zxy", draw.sample(draw.choice(NAMES), 3), strict=True))
    z, x, y = (draw.choice(STATES)[:: draw.choice((1, -1))] for _ in range(3))
    written = draw.choice(FORMATS)

    def either_state(states, percent):
        state = draw.randrange(2)
        return states[state], written(percent if state else 100 - percent)

    sentences = [line.format(**names) for line in draw.choice(GRAPHS)]
    state, figure = either_state(z, share)
    sentences.append(draw.choice(SHARES).format(**names, zs=state, p=figure))
    for (cause, confounder), risk in risks.items():
        state, figure = either_state(y, risk)
        sentences.append(draw.choice(RISKS).format(**names, xs=x[cause], zs=z[confounder], ys=state, p=figure))
    sentences.append(draw.choice(QUESTIONS).format(**names, xs=x[1], ys=y[1]))
    draw.shuffle(sentences)
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)


@pytest.mark.parametrize("seed", range(12))
def test_every_telling_of_one_model_gives_its_effect(seed):
    share, risks = model(seed)
    for telling in range(5):
        question = text(share, risks, f"{seed} {telling}")
        answer = whyso.ask(question, method="builtin")
        assert answer.value == pytest.approx(effect(share, risks)), (question, answer.explanation)


@pytest.mark.parametrize("seed", range(12))
def test_without_one_risk_the_answer_is_open_and_names_it(seed):
    share, risks = model(seed)
    del risks[random.Random(seed).choice(list(risks))]
    question = text(share, risks, seed)
    answer = whyso.ask(question, method="builtin")
    assert (answer.status, answer.value) == ("undetermined", None), (question, answer.explanation)
    assert len(answer.missing) == 1 and answer.missing[0].startswith("P(")


@pytest.mark.parametrize("joint", ["with", "plus", "where", ", and"])
def test_a_word_between_two_chains_of_arrows_is_no_name(joint):
    answer = whyso.ask(f"A -> M -> B {joint} A <-> B. Is the effect of A on B identifiable?", method="builtin")
    assert answer.status == "unreadable" or sorted(answer.problem.graph) == ["A -> M", "A <-> B", "M -> B"]


@pytest.mark.parametrize(
    "question",
    [
        "The canoe is swamped exactly when a barge passes and it isn't beached. A barge passes on 20% of days; the "
        "canoe is beached on some days. Today it wasn't swamped. "
        "What's the probability it would have been swamped if it had not been beached?",
        "randomised outreach: 40% of people we cold-called donated. assume a call never stops anybody donating. of the "
        "people we called who donated, what share wouldnt have donated otherwise?",
    ],
)
def test_a_figure_that_is_left_out_is_not_invented(question):
    assert whyso.ask(question, method="builtin").status in ("undetermined", "unreadable")


MINE = "The mine floods exactly when the pump fails or the wall cracks. "


@pytest.mark.parametrize(
    ("question", "right"),
    [
        (f"{MINE}Both happened. Would it have stayed as it was if the pump had not failed?", "no"),
        (
            "Wind affects the catch, and bait affects the catch. There are no other links. "
            "Whatever their catch, are wind and bait independent?",
            "yes",
        ),
        (
            "Frost affects both salting and skids, and there are no other confounders. 20% of days have frost. "
            "With frost, skids run at 45% on salting and 40% off it. Without frost, it's 18% on and 12% off. "
            "Does salting raise the risk of skids?",
            "yes",
        ),
        (
            "Data is lost exactly when a tape snaps and there is no copy. A tape snaps in 10% of weeks; a copy exists "
            "in 50% of weeks. No data was lost this week. "
            "What's the probability it would have been lost if there had been no copy?",
            0.05 / 0.95,
        ),
    ],
)
def test_small_words_that_change_the_answer_are_read_or_declined(question, right):
    answer = whyso.ask(question, method="builtin")
    if answer.status != "unreadable":
        assert (answer.answer or answer.value) == (right if isinstance(right, str) else pytest.approx(right))
