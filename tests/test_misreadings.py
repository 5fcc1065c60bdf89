"""Texts in which one word changes the meaning. Each gets the right answer or none."""

import pytest

import whyso

SMOKING = (
    "Smoking affects cancer. The probability of smoking is 20%. "
    "For people who smoke, the probability of cancer is 30%. "
    "For people who do not smoke, the probability of cancer is 10%. "
)
SEASON = (
    "Frost affects salting and crashes. Salting affects crashes. P(frost) = 0.5. P(salting | frost) = 0.9. "
    "P(salting | no frost) = 0.1. P(crashes | frost, salting) = 0.6. P(crashes | frost, no salting) = 0.8. "
    "P(crashes | no frost, salting) = 0.1. P(crashes | no frost, no salting) = 0.2. "
)
ENGINE = "The engine runs if and only if there is fuel and there is a spark. We observed there is a spark. "
OPEN = object()


def effect(cause: str, outcome: str) -> str:
    """Facts by which the cause raises the chance of the outcome from 10% to 30%."""
    return (
        f"{cause} affects {outcome}. The probability of {outcome} given {cause} is 30%. "
        f"The probability of {outcome} given no {cause} is 10%. "
    )


def assert_right_or_declined(text, right):
    answer = whyso.ask(text, method="builtin")
    if answer.status == "solved":
        assert right is not OPEN, answer.explanation
        assert (answer.answer or answer.value) == (right if isinstance(right, str) else pytest.approx(right, abs=1e-3))


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (f"{SMOKING}Will giving up smoking increase the chance of cancer?", "no"),
        (f"{SMOKING}Will smoking cessation increase the chance of cancer?", "no"),
        (f"{SMOKING}Will discontinuing smoking increase the chance of cancer?", "no"),
        (f"{SMOKING}Will smoking increase the chance of protection from cancer?", "no"),
        (f"{SMOKING}Will smoking increase the chance of cancer screening?", OPEN),
        (f"{SMOKING}Will smoking advertisements increase the chance of cancer?", OPEN),
        (f"{SMOKING}Does smoking positively affect cancer survival?", OPEN),
        (f"{effect('sleep', 'focus')}Will sleep deprivation increase the chance of focus?", "no"),
        (f"{effect('iron deficiency', 'fatigue')}Will iron increase the chance of fatigue?", "no"),
        (f"{effect('aspirin', 'pain relief')}Does aspirin increase pain?", "no"),
        (f"{effect('dieting', 'weight loss')}Does dieting increase weight?", "no"),
        (f"{effect('smog', 'health problems')}Does smog positively affect health?", "no"),
        (f"{effect('dust', 'a false alarm')}What is the probability of an alarm given dust?", OPEN),
        (f"{effect('rain', 'the bus is late')}What is the probability that the train is late given rain?", OPEN),
        ("The probability of asthma is 0.3 for people whose parents smoke. "
         "What is the probability of asthma for people who smoke?", OPEN),
        (f"{ENGINE}Would the engine run if the fuel ran out?", "no"),
        (f"{ENGINE}Would the engine run if the fuel were gone?", "no"),
        (f"{ENGINE}Would the engine run if the fuel had leaked away?", "no"),
    ],
)  # fmt: skip
def test_a_word_that_reverses_or_narrows_a_phrase(text, right):
    assert_right_or_declined(text, right)


@pytest.mark.parametrize(
    "text",
    [
        "For smokers, the probability of cancer is 30% and the probability of asthma is 40%.",
        "For smokers, the probability of cancer is 30%; the probability of asthma is 40%.",
        "The probability of asthma is 40% and the probability of cancer is 30% for smokers.",
        "For smokers:\n- The probability of asthma is 40%\n- The probability of cancer is 30%\n",
        "Consider smokers. The probability of asthma is 40%.",
        "In Norway:\n\nThe probability of asthma is 40%.",
    ],
)
def test_a_condition_that_covers_two_clauses(text):
    assert_right_or_declined(f"{text} What is the overall probability of asthma?", OPEN)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (f"{SMOKING}What is the probability that a nonsmoker gets cancer?", 0.1),
        (f"{SMOKING}What is the probability that a non-smoker does not get cancer?", 0.9),
        (f"{effect('smoke', 'the alarm')}What is the probability that the alarm goes off given smoke?", 0.3),
        (f"{SMOKING}What is the probability of no smoking or cancer?", OPEN),
        (f"{SMOKING}What is the probability that it is not the case that smoking and cancer?", 0.94),
        (f"{SMOKING}What is the probability of not both smoking and cancer?", 0.94),
        ("The match is played if and only if there is no rain or wind. We observed there is wind. "
         "Would the match be played if there were no rain?", "no"),
        ("The lamp is on if and only if not both the key and the lever are on. The lever is on. "
         "Would the lamp be on if the key were not on?", "yes"),
        ("The lamp is on if and only if exactly one of the key and the lever is on. The lever is on. "
         "Would the lamp be on if the key were on?", "no"),
        ("A spark and a bolt both cause a fire. We observed no bolt. "
         "Would there be a fire if there were a spark?", "yes"),
        ("The lamp is on even if the key is off. Would the lamp be on if the key were on?", OPEN),
        (f"{SEASON}Is it enough to adjust for not frost to estimate the effect of salting on crashes?", OPEN),
    ],
)  # fmt: skip
def test_the_reach_of_a_negation_or_a_conjunction(text, right):
    assert_right_or_declined(text, right)


@pytest.mark.parametrize(
    "question",
    [
        "What is the probability of crashes if we apply salting?",
        "What is the probability of crashes when we assign salting?",
        "What is the probability of crashes given that everyone is given salting?",
        "What is the probability of crashes given do salting?",
        "What is the probability of crashes under mandatory salting?",
        "What is the probability of crashes if salting is set?",
    ],
)
def test_an_intervention_is_not_a_condition(question):
    assert_right_or_declined(SEASON + question, 0.35)


@pytest.mark.parametrize(
    "fact",
    [
        "If we give people the drug, the probability of recovery is 70%.",
        "If everyone takes the drug, the probability of recovery is 70%.",
        "The probability that people would have recovery given the drug is 70%.",
    ],
)
def test_a_fact_about_an_intervention_is_not_one_about_a_condition(fact):
    hidden = "Wealth affects the drug and recovery. The drug affects recovery. Wealth is unobserved."
    assert_right_or_declined(f"{hidden} {fact} What is the probability of recovery given the drug?", OPEN)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Age affects diet and health. Wealth affects diet and health. Diet affects health. "
         "Should we adjust for age to estimate the effect of diet on health?", "yes"),
        ("Age affects diet and wealth. Wealth affects health. Diet affects health. "
         "Is it necessary to adjust for age to estimate the effect of diet on health?", "no"),
        ("Fog affects delay. P(delay | fog) = 0.2. P(delay | no fog) = 0.7. Does fog cause delay?", "no"),
        ("Fog affects traffic. Traffic affects delay. Does fog directly affect delay?", "no"),
        ("Fog affects traffic. Traffic affects delay. Does fog affect delay directly?", "no"),
        ("Fog affects traffic. Traffic affects delay. Does fog affect delay apart from traffic?", "no"),
        ("Fog fails to affect delay. Does fog affect delay?", "no"),
        ("Fog cannot affect delay. Does fog affect delay?", "no"),
        ("Fog could affect delay. Does fog affect delay?", OPEN),
        ("Fog seems to cause delay. Does fog affect delay?", OPEN),
        ("It is a myth that fog causes delay. Does fog affect delay?", "no"),
        ("Fog apparently causes delay. Does fog affect delay?", OPEN),
        ("P(delay | fog) = 0.7. P(delay | no fog) = 0.2. P(fog) = 0.5. "
         "Will a delay increase the chance of fog?", "no"),
        ("For tall people, the correlation between diet and health is 0.4. Does diet affect health?", OPEN),
    ],
)  # fmt: skip
def test_a_claim_or_question_about_the_graph(text, right):
    assert_right_or_declined(text, right)


def test_an_effect_that_is_never_mentioned_is_absent_only_by_a_listed_assumption():
    text = SEASON.replace("Salting affects crashes. ", "").partition("P(")[0]
    answer = whyso.ask(f"{text}Will salting increase the chance of crashes?")
    assert (answer.answer, answer.value) == ("no", 0)
    assert "no effect" in answer.assumptions[0]
    assert whyso.ask(f"{text}Will salting increase the chance of crashes?", strict=True).status == "undetermined"


def test_no_hidden_confounding_does_not_say_that_every_effect_is_listed():
    facts = "P(delay | fog) = 0.7. P(delay | no fog) = 0.2."
    answer = whyso.ask(f"There is no confounding. Fog affects delay. {facts} Will fog increase the chance of delay?")
    assert (answer.value, answer.assumptions) == (0.5, [])
    rule = "A spark causes a fire. There are no hidden confounders. Would there be a fire if there were no spark?"
    assert whyso.ask(rule, strict=True).status == "undetermined"


@pytest.mark.parametrize(
    "fact",
    [
        "Delays occur more than 30% of the time.",
        "Delays occur over 30% of the time.",
        "Delays occur under 30% of the time.",
        "Delays occur up to 30% of the time.",
        "Delays occur nearly 30% of the time.",
        "The relative risk of delays is 0.3.",
        "Of the rest, the probability of delays is 30%.",
    ],
)
def test_a_figure_that_is_not_the_probability(fact):
    assert_right_or_declined(f"{fact} What is the probability of delays?", OPEN)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("P(rain) = 0.3. What is P(!rain)?", 0.7),
        ("P(X=1) = 0.3. What is P(X != 1)?", 0.7),
        ("P(A) = 0.3. What is P(A')?", 0.7),
        ("P(test+) = 0.3. What is P(test-)?", 0.7),
        ("P(rain ∩ wind) = 0.3. What is P(rain ∪ wind)?", OPEN),
        ("P(score ≥ 5) = 0.3. What is P(score ≤ 5)?", OPEN),
        ("The probability that Ann beats Bob is 30%. What is the probability that Bob beats Ann?", 0.7),
        ("The probability of a flight to Oslo is 30%. What is the probability of a flight from Oslo?", OPEN),
        ("The probability that he wins is 30%. What is the probability that she wins?", OPEN),
        ("The probability that a pump fails is 30%. What is the probability that all pumps fail?", OPEN),
        ("The probability of rain is ３０%. What is the probability of no rain?", 0.7),
        ("The probability of rain is ٣٠%. What is the probability of no rain?", 0.7),
        ("The probability of İzmir ٣ floods is 30%. What is the probability of no İzmir ٣ floods?", 0.7),
        (f"The probability of rain is 0.{'3' * 500}. What is the probability of no rain?", 2 / 3),
        (f"{SMOKING}Is cancer more likely than not given smoking?", "no"),
        (f"{SMOKING}What is the probability of being a smoker with cancer?", 0.06),
    ],
)
def test_symbols_order_and_small_words(text, right):
    assert_right_or_declined(text, right)


@pytest.mark.parametrize(
    ("stated", "asked"), [("a red ball", "a blue ball"), ("a win", "a loss"), ("an eye infection", "an infection")]
)
def test_a_guess_about_other_words_is_listed(stated, asked):
    answer = whyso.ask(f"The probability of {stated} is 30%. What is the probability of {asked}?")
    assert answer.status != "solved" or any(asked in sentence for sentence in answer.assumptions)


@pytest.mark.parametrize("sentence", ["Genes play a part in each.", "Participants chose for themselves.", "Kidding."])
def test_only_a_sentence_that_sets_the_scene_is_set_aside(sentence):
    answer = whyso.ask(f"{SMOKING}{sentence} Will smoking increase the chance of cancer?")
    assert answer.status == "unreadable" and sentence in answer.explanation


CHAIN = "Rain affects traffic. Traffic affects health. "


@pytest.mark.parametrize("size", ["a large", "little", "much", "a negligible", "a lasting", "a harmful", "the biggest"])
def test_a_graph_alone_gives_no_size_of_an_effect(size):
    assert_right_or_declined(f"{CHAIN}Does rain have {size} effect on health?", OPEN)


@pytest.mark.parametrize("how", ["much", "a lot", "badly", "more than traffic does", "substantially"])
def test_a_graph_alone_gives_no_degree(how):
    assert_right_or_declined(f"{CHAIN}Does rain affect health {how}?", OPEN)


@pytest.mark.parametrize("some", ["any", "some", "a real"])
def test_any_effect_is_no_state_of_the_cause(some):
    assert whyso.ask(f"{CHAIN}Does rain have {some} effect on health?", method="builtin").answer == "yes"
    assert whyso.ask(f"{CHAIN}Does health have {some} effect on rain?", method="builtin").answer == "no"
