"""Questions in English, with answers worked out from the numbers in each."""

import asyncio
import random
import re

import pytest

import whyso

WORLD = (
    "Imagine a self-contained, hypothetical world with only the following conditions, and without any unmentioned "
    "factors or causal relationships: "
)
SIMPLE = (
    "For days without fog, the probability of a delay is 20%. For days with fog, the probability of a delay is 70%. "
)
CONFOUNDING = "Age has a direct effect on coaching and success. Coaching has a direct effect on success. "
CONFOUNDED = (
    "The overall probability of old age is 40%. "
    "For young players and players without coaching, the probability of success is 80%. "
    "For young players and players with coaching, the probability of success is 90%. "
    "For old players and players without coaching, the probability of success is 20%. "
    "For old players and players with coaching, the probability of success is 50%. "
)
MEDIATION = "Advertising has a direct effect on visits and sales. Visits has a direct effect on sales. "
MEDIATED = (
    "For shops that don't advertise and with few visits, the probability of high sales is 20%. "
    "For shops that don't advertise and with many visits, the probability of high sales is 70%. "
    "For shops that advertise and with few visits, the probability of high sales is 10%. "
    "For shops that advertise and with many visits, the probability of high sales is 50%. "
    "For shops that don't advertise, the probability of many visits is 30%. "
    "For shops that advertise, the probability of many visits is 80%. "
)
INSTRUMENT = (
    "Motivation has a direct effect on attendance and passing. A reminder has a direct effect on attendance. "
    "Attendance has a direct effect on passing. Motivation is unobserved. "
)
INSTRUMENTED = (
    "For students without a reminder, the probability of passing is 40%. "
    "For students with a reminder, the probability of passing is 50%. "
    "For students without a reminder, the probability of attendance is 30%. "
    "For students with a reminder, the probability of attendance is 70%. "
)
COLLIDER = "Speed has a direct effect on selection. Stamina has a direct effect on selection. "
RULES = "We know that a spark and a leak causes a fire. a fire causes an evacuation. "
METHODS = (
    "Method 1: We look at how {x} correlates with {y} case by case according to {z}. "
    "Method 2: We look directly at how {x} correlates with {y} in general. "
    "To understand how {x} affects {y}, is it more correct to use the Method {first} than Method {second}?"
)

ANSWERED = {
    "marginal": (
        f"The overall probability of fog is 40%. {SIMPLE}Is a delay more likely than no delay overall?",
        "no",
        0.4,
    ),
    "association from joints": (
        "The overall probability of frost is 20%. The probability of no frost and damage is 8%. The probability of "
        "frost and damage is 12%. Is the chance of damage larger when observing frost?",
        "yes",
        0.5,
    ),
    "explaining away": (
        f"{WORLD}{COLLIDER}For selected runners and runners without speed, the probability of stamina is 90%. For "
        "selected runners and runners with speed, the probability of stamina is 55%. If we look at selected runners, "
        "does the chance of stamina decrease when speed?",
        "yes",
        -0.35,
    ),
    "average effect": (f"{WORLD}{CONFOUNDING}{CONFOUNDED}Will coaching increase the chance of success?", "yes", 0.18),
    "the opposite cause": (f"Fog affects delay. {SIMPLE}Will no fog increase the chance of a delay?", "no", -0.5),
    "the opposite outcome": (f"Fog affects delay. {SIMPLE}Will fog raise the risk of avoiding a delay?", "no", -0.5),
    "effect in a subgroup": (
        f"{CONFOUNDING}{CONFOUNDED}Among old players, does coaching increase the chance of success?",
        "yes",
        0.3,
    ),
    "effect on the treated": (
        f"Fog affects delay. {SIMPLE}"
        "For days with fog, would it be less likely to see a delay if there had been no fog?",
        "yes",
        -0.5,
    ),
    "supposing what already holds": (
        f"Fog affects delay. {SIMPLE}For days with fog, would it be less likely to see a delay if there had been fog?",
        "no",
        0,
    ),
    "direct effect": (
        f"{MEDIATION}{MEDIATED}If we disregard the mediation effect through visits, would advertising negatively "
        "affect sales?",
        "yes",
        -0.13,
    ),
    "indirect effect": (f"{MEDIATION}{MEDIATED}Does advertising positively affect sales through visits?", "yes", 0.25),
    "front door": (
        "Diet affects snacking and cavities. Snacking affects plaque. Plaque affects cavities. Diet is unobserved. "
        "P(snacking) = 0.5. P(plaque | snacking) = 0.8. P(plaque | no snacking) = 0.2. "
        "P(cavities | snacking, plaque) = 0.9. P(cavities | snacking, no plaque) = 0.5. "
        "P(cavities | no snacking, plaque) = 0.5. P(cavities | no snacking, no plaque) = 0.1. "
        "What is the average effect of snacking on cavities?",
        None,
        0.24,
    ),
    "counterfactual": (
        f"{WORLD}A spark has a direct effect on fire. A leak has a direct effect on fire. Fire has a direct effect on "
        f"evacuation. {RULES}We observed there is a leak. Would there be an evacuation if a spark instead of no spark?",
        "yes",
        1,
    ),
    "a rule with a negated effect": (
        "The door is not open if and only if the bolt is down or the latch is stuck. The latch is not stuck. "
        "Would the door be open if the bolt were not down?",
        "yes",
        1,
    ),
    "the letter A": (
        "C happens if and only if both A and B happen. A happened. B did not happen. Would C have happened if B had "
        "happened?",
        "yes",
        1,
    ),
    "adjusting for a confounder": (
        WORLD + CONFOUNDING + METHODS.format(x="coaching", y="success", z="age", first=1, second=2),
        "yes",
        None,
    ),
    "adjusting for a mediator": (
        WORLD + MEDIATION + METHODS.format(x="advertising", y="sales", z="visits", first=1, second=2),
        "no",
        None,
    ),
    "collider bias": (
        f"{WORLD}{COLLIDER}For selected runners, the correlation between speed and stamina is -0.4. If we look at "
        "selected runners, does it mean that speed affects stamina?",
        "no",
        None,
    ),
    "Bayes, from shares": (
        "25% of people jog. Among joggers, 20% get blisters. Among non-joggers, 4% get blisters. "
        "What is the probability that a person who gets blisters is a jogger?",
        None,
        0.625,
    ),
    "facts in a row": (
        "P(Y=1 | X=0, M=0) = 0.4, P(Y=1 | X=0, M=1) = 0.8 and P(M=1 | X=0) = 0.25. What is P(Y=1 | X=0)?",
        None,
        0.5,
    ),
    "seeing is not doing": (
        "Inflation affects strikes. The probability of a strike given inflation is 3/4. The probability of a strike "
        "given no inflation is 1 in 4. The probability of inflation is 0.5. Does observing a strike make inflation "
        "more likely?",
        "yes",
        0.5,
    ),
    "doing the effect": (
        "Fog affects delay. The probability of fog is 0.4. Will a delay increase the chance of fog?",
        "no",
        0,
    ),
    "a name that holds and": (
        "Health and safety has a direct effect on injuries. For sites without health and safety, the probability of "
        "injuries is 30%. For sites with health and safety, the probability of injuries is 10%. Will health and safety "
        "decrease the chance of injuries?",
        "yes",
        -0.2,
    ),
    "a course taken, skipped and named": (
        "The course has a direct effect on passing. For students who skip the course, the probability of passing is "
        "40%. For students who take the course, the probability of passing is 75%. For students who skip the course, "
        "would it be more likely to see passing if the student had taken the course?",
        "yes",
        0.35,
    ),
    "a limit": (
        "Fog affects delay. The probability of a delay given no fog is at most 20%. The probability of a delay given "
        "fog is 35%. Will fog increase the chance of a delay?",
        "yes",
        None,
    ),
}


@pytest.mark.parametrize("name", ANSWERED)
def test_answers_with_nothing_assumed(name):
    question, verdict, value = ANSWERED[name]
    for strict in False, True:
        answer = whyso.ask(question, strict=strict)
        assert (answer.status, answer.answer, answer.assumptions) == ("solved", verdict, []), answer.explanation
        assert answer.value == (None if value is None else pytest.approx(value))
        assert answer.strict_bounds is None


ASSUMED = {
    "no hidden confounding": (f"{SIMPLE}Will fog increase the chance of a delay?", "yes", 0.5),
    'affects "coaching"|"coaching" affects': (
        f"{CONFOUNDED}Will coaching increase the chance of success?",
        "yes",
        0.18,
    ),
    "is constant": (f"{INSTRUMENT}{INSTRUMENTED}Will attendance increase the chance of passing?", "yes", 0.25),
    "is an instrument": (f"{INSTRUMENTED}Will attendance increase the chance of passing?", "yes", 0.25),
    "only through": (f"{SIMPLE}Does fog positively affect delay through visibility?", "yes", 0.5),
    "without exception": (
        f"{RULES}We observed there is no leak. Would there be an evacuation if a spark instead of no spark?",
        "no",
        0,
    ),
    "counts as more": (
        f"{WORLD}Season has a direct effect on mud. Mud has a direct effect on injury. For games in the dry season, "
        "the probability of injury is 10%. For games in the wet season, the probability of injury is 30%. Does season "
        "positively affect injury through mud?",
        "yes",
        0.2,
    ),
    "the two states of one variable": (
        "Transport affects lateness. For those who go by tram, the probability of lateness is 30%. For those who go by "
        "ferry, the probability of lateness is 10%. Is lateness more likely for those who go by tram?",
        "yes",
        0.2,
    ),
    "could be measured": (
        WORLD + INSTRUMENT + METHODS.format(x="attendance", y="passing", z="motivation", first=1, second=2),
        "yes",
        None,
    ),
    "adjusts for less": (
        WORLD + COLLIDER + METHODS.format(x="speed", y="selection", z="stamina", first=2, second=1),
        "yes",
        None,
    ),
    "not stated is absent": (
        "For selected runners, the correlation between speed and stamina is -0.4. If we look at selected runners, "
        "does it mean that speed does not affect stamina?",
        "yes",
        None,
    ),
    "also has a direct effect": (
        f"{COLLIDER}The probability of stamina given speed is 70%. The probability of stamina given no speed is 20%. "
        "Is stamina more likely when observing speed?",
        "yes",
        0.5,
    ),
    "what actually happened": (
        "The siren sounds if and only if the guard is alert. The town wakes if and only if the guard is alert or the "
        "siren sounds. Would the town wake if the siren does not sound instead of the siren sounds?",
        "yes",
        1,
    ),
}


@pytest.mark.parametrize("assumption", ASSUMED)
def test_lists_the_assumption_that_it_needs_and_strict_does_without(assumption):
    question, verdict, value = ASSUMED[assumption]
    answer = whyso.ask(question)
    assert (answer.status, answer.answer) == ("solved", verdict), answer.explanation
    assert answer.value == (None if value is None else pytest.approx(value))
    assert any(re.search(assumption, sentence) for sentence in answer.assumptions), answer.assumptions
    assert answer.explanation.startswith(f"Assumed: {answer.assumptions[0]}")
    strict = whyso.ask(question, strict=True)
    assert strict.assumptions == []
    assert strict.answer != verdict


def test_strict_bounds_are_those_of_the_strict_answer():
    question = f"The overall probability of fog is 40%. {SIMPLE}Will fog increase the chance of a delay?"
    strict = whyso.ask(question, strict=True)
    assert strict.status == "undetermined" and strict.missing
    # With any confounding, each arm is unknown for those who did not get it: 0.28 - 0.52 to 0.88 - 0.12.
    assert strict.bounds == pytest.approx([-0.24, 0.76])
    assert whyso.ask(question).strict_bounds == strict.bounds


def test_a_stated_hidden_cause_is_never_assumed_away():
    answer = whyso.ask(
        f"Season affects fog and delay. Fog affects delay. Season is unobserved. {SIMPLE}Will fog increase the chance "
        "of a delay?"
    )
    assert (answer.status, answer.answer, answer.assumptions) == ("undetermined", None, [])


def test_a_closed_world_gets_no_extra_edge():
    assert whyso.ask(WORLD + ASSUMED["also has a direct effect"][0]).status == "inconsistent"


def test_names_the_missing_fact():
    answer = whyso.ask(f"{SIMPLE}Is a delay more likely than no delay overall?")
    assert (answer.status, answer.bounds) == ("undetermined", [0.2, 0.7])
    assert len(answer.missing) == 1 and re.fullmatch(r"P\(\w*fog=\w+\)", answer.missing[0])


def test_a_question_about_an_unstated_graph_is_open():
    answer = whyso.ask(f"{SIMPLE}Does fog cause a delay?")
    assert (answer.status, answer.answer) == ("undetermined", None)


@pytest.mark.parametrize("question", [entry[0] for entry in (*ANSWERED.values(), *ASSUMED.values())])
def test_the_problem_gives_the_same_result_and_the_trace_quotes_every_sentence(question):
    answer = whyso.ask(question)
    again = whyso.solve(answer.problem)
    assert (again.status, again.answer, again.value, again.bounds) == (
        answer.status,
        answer.answer,
        answer.value,
        answer.bounds,
    )
    quoted = "".join(step.text for step in answer.trace if step.text)
    assert sorted(quoted.replace(" ", "")) == sorted(question.replace(" ", ""))


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_sentences_does_not_matter(seed):
    for name in "average effect", "direct effect", "indirect effect", "front door":
        question, verdict, value = ANSWERED[name]
        sentences = re.split(r"(?<=[.?:]) ", question)
        random.Random(seed).shuffle(sentences)
        answer = whyso.ask(" ".join(sentences))
        assert (answer.answer, answer.value) == (verdict, pytest.approx(value))


@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        str.upper,
        lambda text: f"\ufeff“{text.replace(chr(39), '’')}”\r\n",
        lambda text: text.replace(". ", ".\r\n"),
        lambda text: text.replace("%. ", "%."),
        lambda text: text.replace(" the ", "\nthe\u00a0"),
        lambda text: "- " + text.replace(". ", "\n- "),
        lambda text: f"{text} Answer yes or no.",
    ],
)
def test_how_it_was_typed_does_not_matter(retype):
    question, verdict, value = ANSWERED["indirect effect"]
    answer = whyso.ask(retype(question))
    assert (answer.answer, answer.value) == (verdict, pytest.approx(value)), answer.explanation


def test_a_sentence_with_no_bearing_is_listed_as_set_aside():
    answer = whyso.ask(f"I work at an airport. Fog affects delay. {SIMPLE}Will fog increase the chance of a delay?")
    assert answer.answer == "yes"
    assert [step.text for step in answer.trace if step.step == "set_aside"] == ["I work at an airport."]


def test_aask_gives_what_ask_does():
    question, verdict, _ = ANSWERED["marginal"]
    answer = asyncio.run(whyso.aask(question, method="builtin"))
    assert (answer.answer, answer.method, answer.usage.model_calls) == (verdict, "builtin", 0)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"question": " \n"}, whyso.InvalidInput, "empty"),
        ({"question": None}, whyso.InvalidInput, "must be text"),
        ({"question": "Why\udcff?"}, whyso.InvalidInput, "not text"),
        ({"question": "Why?", "method": "guess"}, whyso.InvalidInput, "auto, builtin"),
        ({"question": "x" * 20_001}, whyso.LimitExceeded, "20,000"),
        (
            {"question": "".join(f"V{n} affects V{n + 1}. " for n in range(70)) + "Does V1 affect V2?"},
            whyso.LimitExceeded,
            "60 phrases",
        ),
    ],
)
def test_bad_calls(arguments, error, message):
    with pytest.raises(error, match=message):
        whyso.ask(**arguments)
