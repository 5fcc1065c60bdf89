"""Texts that name their variables outright. All are model-written, and their results worked out by hand."""

import itertools
import random
import re

import pytest

import whyso
from whyso.reader import embedding

SHOP = (
    "Season has a direct effect on price and demand. Price has a direct effect on demand. "
    "The probability of season being busy is 0.25. "
    "When season is busy and price is high, the probability of demand being strong is 0.6. "
    "When season is busy and price is low, the probability of demand being strong is 0.8. "
    "When season is quiet and price is high, the probability of demand being strong is 0.1. "
    "When season is quiet and price is low, the probability of demand being strong is 0.5. "
)
CROP = (
    "Water -> growth, growth -> yield, water -> yield. "
    "The chance that growth is fast is 80% when water is ample and 30% when it is scarce. "
    "If water is ample, the chance of large yield is 0.9 when growth is fast and 0.5 when growth is slow. "
    "If water is scarce, the chance of large yield is 0.4 when growth is fast and 0.2 when growth is slow. "
)
DOSE = (
    "Dose affects fever. P(dose = high) = 0.5. 60% of those with high dose have high fever. "
    "Among people whose dose is low, 20% have high fever. "
)
RELAY = "Key causes coil, coil causes not brake, and brake or key causes lamp and bell. "
MAP = "Z -> X -> M -> Y. W causes X and Y, and V causes W. "


@pytest.fixture(autouse=True)
def no_embeddings(request, monkeypatch):
    if "declin" not in request.node.name and "undetermined" not in request.node.name:
        embedding.embed.cache_clear()
        monkeypatch.setattr(embedding, "encoder", lambda: pytest.fail("The encoder was used."))


@pytest.mark.parametrize(
    ("facts", "question", "verdict", "value"),
    [
        (SHOP, "If price is set to low, will demand be more likely to be strong?", "yes", 0.35),
        (SHOP, "Does high price increase the chance of strong demand?", "no", -0.35),
        (SHOP, "What is the ATE of changing price from high to low on weak demand?", None, -0.35),
        (SHOP, "What is the average effect of price on demand?", None, -0.35),
        (SHOP, "Compute P(demand=strong | do(price=low)) - P(demand=strong | do(price=high)).", None, 0.35),
        (SHOP, "What is the probability of strong demand if we set price to low?", None, 0.575),
        (SHOP, "What is the chance of strong demand if we set price to low and season to busy?", None, 0.8),
        (SHOP, "Given quiet season, does setting price to low raise the chance of strong demand?", "yes", 0.4),
        (SHOP, "What is the probability of weak demand given that price is low and season is busy?", None, 0.2),
        (CROP, "Holding growth at slow, would making water ample raise the chance of large yield?", "yes", 0.3),
        (CROP, "What is the controlled direct effect of water on yield, with growth = fast?", None, 0.5),
        (CROP, "With the mediator held constant, is large yield more likely if water is set to ample?", "yes", 0.36),
        (CROP, "What is the natural indirect effect of ample water on large yield?", None, 0.1),
        (CROP, "If water stays fixed but the mediator takes the value it would have had if water were scarce, is "
         "yield more likely to be large?", "no", -0.2),
        (DOSE, "For those with high dose, would fever be less likely to be high had dose been low?", "yes", -0.4),
        (DOSE, "What is the ETT of dose on fever?", None, 0.4),
        (DOSE, "What is the lower bound on the probability that high dose was necessary for high fever?", None, 2 / 3),
        (DOSE, "Find the upper bound of the probability of sufficiency of high dose for high fever.", None, 0.75),
        (DOSE, "What is the lower bound of the PNS of dose on fever?", None, 0.4),
        (DOSE, "Dose was low and fever was low. What is the lower limit on the chance that fever would have been "
         "high if dose had been high?", None, 0.5),
        (RELAY, "Would bell occur if not key?", "yes", 1),
        (RELAY, "If neither key nor brake occurred, would lamp occur?", "no", 0),
        (RELAY, "Would lamp occur if key and brake did not occur?", "no", 0),
        (RELAY, "Assume not key, and further suppose coil. Would bell occur?", "no", 0),
        ("Gas and spark together cause fire. We saw fire.\n", "Would fire occur if spark occurred?", "yes", 1),
        ("Bell occurs when key and coil do not occur. ", "Would bell occur if key occurred?", "no", 0),
    ],
)  # fmt: skip
def test_a_question_about_numbers_or_rules(facts, question, verdict, value):
    answer = whyso.ask(facts + question)
    assert (answer.status, answer.answer, answer.value) == ("solved", verdict, pytest.approx(value))
    assert not any(step.step == "guess" for step in answer.trace)
    assert whyso.solve(answer.problem).value == answer.value


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("Is the effect of X on Y identifiable?", "yes"),
        ("There are hidden confounders between X and M, and Z and V. Can X's effect on Y be identified?", "no"),
        ("W and V are unobserved. M <-> Y. Is P(Y | do(X)) identifiable?", "no"),
        ("Is the effect of X on X identifiable?", "yes"),
        ("What should we adjust for to estimate the effect of X on Y?", [["W"]]),
        ("Find a maximal back-door set for the effect of X on Y.", [["V", "W", "Z"]]),
        ("Is {W, Z} a back-door set for X -> Y?", "yes"),
        ("Is {W, Z} a minimal back-door set for X -> Y?", "no"),
        ("Is {V} an adjustment set for X -> Y?", "no"),
        ("Which variables are instruments for the effect of X on Y?", [["Z"]]),
        ("Is V an instrument for the effect of X on Y?", "no"),
        ("Does M satisfy the front-door criterion from X to Y?", "yes"),
        ("X -> Y. Does M satisfy the front-door criterion from X to Y?", "no"),
        ("M <-> Y. Does M satisfy the front-door criterion from X to Y?", "no"),
        ("X <-> M. Does M satisfy the front-door criterion from X to Y?", "no"),
        ("Which is a minimal adjustment set from X to Y?\nOption 1: W, V\nOption 2: W\nOption 3: Y", "Option 2"),
        ("Which set blocks every back-door path from X to Y? (a) W (b) M (c) W and Z", "Option a and Option c"),
        ("Which of V or M is an instrument for the effect of X on Y?", "None of the options"),
    ],
)
def test_a_question_about_the_graph(question, result):
    answer = whyso.ask(MAP + question, strict=True)
    assert (answer.status, answer.text or answer.answer or answer.sets) == ("solved", result)


def test_maximal_among_the_options_is_an_assumption():
    text = f"{MAP}Which is a maximal back-door set from X to Y? 1) W 2) W, Z 3) M, W, Z"
    answer = whyso.ask(text)
    assert (answer.text, answer.sets) == ("Option 2", [["W", "Z"]])
    assert "largest of the options" in answer.assumptions[0]
    assert whyso.ask(text, strict=True).sets == []


@pytest.mark.parametrize(
    "graph",
    [
        "A causes B, B causes C, and A causes C.",
        "- A → B\n- B → C\n- A → C\n\n",
        "A -> B\nC <- B\nA -> C\n",
        "The graph has 3 nodes A, B, C, and 3 edges A->B, B->C, A->C.",
        "Edges: (A, B), (B, C), (A, C).",
        "A affects B, which in turn influences C. There is an arrow from A to C.",
        "C depends on both A and B; B is driven by A.",
        "The direct causes of C are A and B. A is a parent of B.",
    ],
)
def test_ways_to_give_a_graph(graph):
    answer = whyso.ask(f"{graph} Is the effect of B on C identifiable?")
    assert sorted(answer.problem.graph) == ["A -> B", "A -> C", "B -> C"]


@pytest.mark.parametrize(
    ("graph", "edges"),
    [
        ("A causes I, I causes C.", ["A -> I", "I -> C"]),
        ("A, I and B cause C.", ["A -> C", "I -> C", "B -> C"]),
        (
            "Data causes structure. In this world, model, I and B cause C.",
            ["data -> structure", "model -> C", "I -> C"],
        ),
    ],
)
def test_names_are_not_lost_among_words_that_set_the_scene(graph, edges):
    assert whyso.ask(f"{graph} Is the effect of I on C identifiable?").problem.graph[: len(edges)] == edges


def test_a_graph_of_two_hundred_variables():
    edges = ", ".join(f"V{n} -> V{n + 1}" for n in range(199))
    assert whyso.ask(f"{edges}, V3 -> V150. What should we adjust for to get the effect of V5 on V160?").sets == [
        ["V3"],
        ["V4"],
    ]


def test_names_that_hold_the_words_of_a_clause():
    text = (
        "Media influence has a direct effect on whether a voter is angry or not. Wear and tear has a direct effect on "
        "the chance of delay. For those with media influence being high, the probability of whether a voter is angry "
        "or not being yes is 0.7. What is the probability of whether a voter is angry being no given high media "
        "influence?"
    )
    answer = whyso.ask(text)
    assert (answer.value, len(answer.problem.variables)) == (0.3, 4)


def test_every_sentence_is_in_the_trace():
    question = "Does low price raise the chance of strong demand?"
    trace = whyso.ask(f"{SHOP}{question} Answer yes or no.").trace
    assert [step.text for step in trace if step.step == "read"] == re.split(r"(?<=\.) ", SHOP.strip())
    assert [step.text for step in trace if step.step in ("question", "set_aside")] == ["Answer yes or no.", question]


def test_states_that_nothing_opposes_are_a_guess_declined_under_strict():
    facts = "Route affects delay. With route being coastal, the chance of delay is 0.2."
    text = f"{facts} What is the chance of delay if route is scenic?"
    assert any('"coastal" and "scenic"' in sentence for sentence in whyso.ask(text).assumptions)
    assert whyso.ask(text, strict=True).status == "unreadable"


@pytest.mark.parametrize(
    "rest",
    [
        "If price is set to medium, is demand more likely to be strong?",
        "If price is set to very low, is demand more likely to be strong?",
        "If price is set to low, is demand twice as likely to be strong?",
        "If price is set to low in winter, is demand more likely to be strong?",
        "If price is set to low or season to busy, is demand more likely to be strong?",
        "If price is set to low, is demand not more likely to be strong?",
        "If price is set to low and season is busy, is demand more likely to be strong?",
        "If a rival's price is set to low, is demand more likely to be strong?",
        "Consider the ATE of season on demand. If price is set to low, is demand more likely to be strong?",
        "Consider the NDE of price on demand. What is the NIE of price on demand?",
        "The effect of price on demand is positive. What is the chance of busy season?",
        "There are other hidden causes. What is the ATE of price on demand?",
        "Studies doubt season affects price. What is the ATE of price on demand?",
        "What is the probability of strong demand and the probability of busy season?",
        "What is P(demand=strong | price=low) - P(season=busy | price=low)?",
        "What is the chance of strong demand given low price? Is the effect of price on demand identifiable?",
        "Which is not an adjustment set for the effect of price on demand? 1) season 2) price",
        "Is season an instrument for the effect of price on demand given price?",
        "Is the direct effect of price on demand identifiable?",
        "If price had been low, the probability of weak demand is 0.3. What is the ATE of price on demand?",
    ],
)
def test_what_would_change_the_meaning_is_declined(rest):
    answer = whyso.ask(SHOP + rest)
    assert answer.status == "unreadable", answer.explanation


def test_a_fronted_condition_covers_both_clauses():
    facts = "For low price, the chance of busy season is 0.1 and the chance of weak demand is 0.2. "
    # With the shop's figures, the first makes the second 0.47.
    assert whyso.ask(f"{SHOP}{facts}What is P(price=low)?").status == "inconsistent"


TABLES = {
    "Does setting {x} to {x1} raise the chance of {y} being {y1}?": (
        "{z} -> {x} -> {y}. {z} affects {y}",
        {"{z} is {z1}|": 0.3, "{y} is {y1}|{x} is {x1} and {z} is {z1}": 0.9,
         "{y} is {y1}|{x} is {x0} and {z} is {z1}": 0.5, "{y} is {y1}|{x} is {x1} and {z} is {z0}": 0.2,
         "{y} is {y1}|{x} is {x0} and {z} is {z0}": 0.3},
        0.05,
    ),
    "What is the natural indirect effect of {x} being {x1} on {y} being {y1}?": (
        "{x} causes {z} and {y}. {y} depends on {z}",
        {"{z} is {z1}|{x} is {x1}": 0.7, "{z} is {z1}|{x} is {x0}": 0.2, "{y} is {y1}|{x} is {x0} and {z} is {z1}": 0.6,
         "{y} is {y1}|{x} is {x0} and {z} is {z0}": 0.1},
        0.25,
    ),
    "With {z} held at {z0}, is {y} more likely to be {y1} if {x} is changed to {x1}?": (
        "{x} affects {z}. {z} and {x} influence {y}",
        {"{y} is {y1}|{x} is {x1} and {z} is {z0}": 0.35, "{y} is {y1}|{x} is {x0} and {z} is {z0}": 0.5},
        -0.15,
    ),
}  # fmt: skip
NAMES = ["rent", "a tenant's age", "the number of rooms", "Q7", "zorb", "risk of frost", "whether a pipe leaks", "B"]
STATES = [("low", "high"), ("poor", "good"), ("no", "yes"), ("cold", "hot"), ("stable", "unstable"), ("0", "1")]


def story(question: str, seed: int, left_out: str = "") -> str:
    """The same problem with other names, states, order and sides of each event."""
    draw = random.Random(seed)
    graph, table, _ = TABLES[question]
    words = dict(zip("xyz", draw.sample(NAMES, 3), strict=True))
    for letter in "xyz":
        words[f"{letter}0"], words[f"{letter}1"] = draw.sample(draw.choice(STATES), 2)
    sentences = [f"{sentence}." for sentence in graph.split(". ")]
    for key, chance in table.items():
        event, given = key.split("|")
        if draw.random() < 0.5:
            event, chance = event.replace("1}", "0}"), 1 - chance
        if key != left_out:
            sentences.append(f"{f'When {given}, t' if given else 'T'}he probability that {event} is {chance:.4f}.")
    sentences.append(question)
    draw.shuffle(sentences)
    return " ".join(sentences).format(**words)


@pytest.mark.parametrize(("question", "seed"), list(itertools.product(TABLES, range(25))))
def test_names_order_and_sides_change_no_answer(question, seed):
    answer = whyso.ask(story(question, seed), strict=True)
    assert answer.value == pytest.approx(TABLES[question][2]), answer.explanation


@pytest.mark.parametrize(
    ("question", "fact"), [(question, fact) for question in TABLES for fact in TABLES[question][1]]
)
def test_without_a_needed_fact_it_is_undetermined_and_names_the_fact(question, fact):
    whole = whyso.ask(story(question, 1)).problem
    answer = whyso.ask(story(question, 1, left_out=fact))
    assert (answer.status, answer.value) == ("undetermined", None) or (answer.answer and answer.value is None)
    if answer.status == "undetermined":
        (removed,) = set(whole.facts) - set(answer.problem.facts)
        assert list(map(subject, answer.missing)) == [subject(removed)]


def subject(probability: str) -> tuple[str, set[str]]:
    """Its variable and conditions, since either state of the variable would do."""
    event, _, given = probability[2:].partition(")")[0].partition(" | ")
    return event.partition("=")[0], set(given.split(", "))


@pytest.mark.parametrize(
    ("holding", "value"),
    [
        ("If fog is kept present", 0.1),
        ("Holding fog fixed at present", 0.1),
        ("Holding fog at true", 0.1),
        ("If fog is kept absent", 0.5),
        ("Holding fog constant", 0.4),
    ],
)
def test_a_mediator_held_present_is_controlled_and_not_left_natural(holding, value):
    answer = whyso.ask(
        "Rain -> fog -> delay, rain -> delay. P(fog | no rain) = 0.25. P(delay | rain, fog) = 0.9. "
        "P(delay | no rain, fog) = 0.8. P(delay | rain, no fog) = 0.7. P(delay | no rain, no fog) = 0.2. "
        f"{holding}, will rain increase the chance of delay?"
    )
    assert answer.value == pytest.approx(value)
