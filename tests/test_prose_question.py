"""Free wordings of a question, over facts that are plainly stated."""

import pytest

import whyso
from whyso.reader.prose.faults import Declined
from whyso.reader.prose.read import read_prose

CONFOUNDED = (
    "Wealth affects tutoring and promotion. Tutoring affects promotion. P(wealth) = 0.5. P(tutoring | wealth) = 0.8. "
    "P(tutoring | no wealth) = 0.2. P(promotion | wealth, tutoring) = 0.9. P(promotion | wealth, no tutoring) = 0.6. "
    "P(promotion | no wealth, tutoring) = 0.5. P(promotion | no wealth, no tutoring) = 0.1. "
)
EFFECT, ASSOCIATION, ON_THE_TREATED = 0.35, 0.62, 0.32
MEDIATED = (
    "Mulch affects moisture and growth. Moisture affects growth. P(mulch) = 0.5. P(moisture | mulch) = 0.8. "
    "P(moisture | no mulch) = 0.2. P(growth | mulch, moisture) = 0.9. P(growth | mulch, no moisture) = 0.6. "
    "P(growth | no mulch, moisture) = 0.4. P(growth | no mulch, no moisture) = 0.3. "
)
DIRECT, INDIRECT = 0.34, 0.06
TRIAL = (
    "Compost affects yield. There is no confounding. With high compost, the probability of high yield is 0.8. "
    "With low compost, the probability of high yield is 0.4. The probability of high compost is 0.5. "
)
LAMP = "The lamp is on if and only if the switch is on and the fuse is intact. The fuse is intact. "


def assert_answer(text, answer, value):
    found = whyso.ask(text, method="builtin")
    assert found.status == "solved", found.explanation
    assert (found.answer, found.value) == (answer, pytest.approx(value, abs=1e-3))


@pytest.mark.parametrize(
    ("question", "answer", "value"),
    [
        ("Would tutoring improve someone's prospects of promotion?", "yes", EFFECT),
        ("Is the chance of promotion increased by tutoring?", "yes", EFFECT),
        ("Is promotion rendered less probable by tutoring?", "no", EFFECT),
        ("Will promotion become likelier as a result of tutoring?", "yes", EFFECT),
        ("Does tutoring have the effect of raising the chance of promotion?", "yes", EFFECT),
        ("Does tutoring bring about a reduction in the chance of promotion?", "no", EFFECT),
        ("Would giving up tutoring raise the chance of promotion?", "no", -EFFECT),
        ("Would reducing tutoring make promotion more likely?", "no", -EFFECT),
        ("How much of a difference does tutoring make to promotion?", None, EFFECT),
        ("How strongly does tutoring affect promotion?", None, EFFECT),
        ("What change in the probability of promotion results from tutoring?", None, EFFECT),
        ("What is the effect of tutoring on promotion, adjusting for wealth?", None, EFFECT),
        ("Do people with tutoring get a promotion more often than those without?", "yes", ASSOCIATION),
        ("Having seen tutoring, would you rate promotion as more likely?", "yes", ASSOCIATION),
        ("Is tutoring a predictor of a lower chance of promotion?", "no", ASSOCIATION),
        ("Suppose those who had tutoring had not. Would promotion be less likely for them?", "yes", -ON_THE_TREATED),
        ("Would people who had tutoring be less likely to get a promotion otherwise?", "yes", -ON_THE_TREATED),
        ("Had the people who got tutoring skipped it, would promotion be more likely?", "no", -ON_THE_TREATED),
        (
            "Among people who got tutoring, by how much did it raise the chance of promotion?",
            None,
            ON_THE_TREATED,
        ),
        ("What is the effect of tutoring on promotion for the treated?", None, ON_THE_TREATED),
        ("Do most people get a promotion?", "yes", 0.51),
        ("What would the promotion rate be under mandatory tutoring?", None, 0.7),
        ("What would the promotion rate be if nobody had tutoring?", None, 0.35),
        ("What share of people with tutoring get a promotion?", None, 0.82),
    ],
)
def test_doing_seeing_and_supposing(question, answer, value):
    assert_answer(CONFOUNDED + question, answer, value)


@pytest.mark.parametrize(
    ("question", "answer", "value"),
    [
        (
            "Once the part mediated by moisture is set aside, does mulch have a positive effect on growth?",
            "yes",
            DIRECT,
        ),
        ("Apart from its effect on moisture, does mulch raise the chance of growth?", "yes", DIRECT),
        ("Ignoring the indirect effect, does mulch raise the chance of growth?", "yes", DIRECT),
        ("Would mulch raise the chance of growth if moisture stayed as it would be without mulch?", "yes", DIRECT),
        ("With the mediator held constant, by how much does mulch change the chance of growth?", None, DIRECT),
        ("Does mulch raise the chance of growth by changing moisture?", "yes", INDIRECT),
        ("Along the moisture pathway, does mulch push growth down?", "no", INDIRECT),
        ("Through the mediator alone, by how much does mulch change the chance of growth?", None, INDIRECT),
        ("With moisture forced off, what is the effect of mulch on growth?", None, 0.3),
    ],
)
def test_the_parts_of_an_effect(question, answer, value):
    assert_answer(MEDIATED + question, answer, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Give the lower bound on the PN, the chance that yield would have been low had compost been low.", 0.5),
        ("At a minimum, how likely is it that high compost was necessary for high yield?", 0.5),
        ("What is the lower bound on the probability that high compost would have been enough for high yield?", 2 / 3),
        ("Had the high compost beds had low compost, how much would their chance of high yield change?", -0.4),
    ],
)
def test_one_case(question, value):
    assert_answer(TRIAL.replace("With", "For beds with") + question, None, value)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Would turning the switch off leave the lamp on?", "no"),
        ("Would the lamp be off in a world where the switch is off?", "yes"),
    ],
)
def test_what_if_by_a_rule(question, answer):
    assert whyso.ask(LAMP + question, method="builtin").answer == answer


@pytest.mark.parametrize(
    "text",
    [
        CONFOUNDED + "Does tutoring not raise the chance of promotion?",
        CONFOUNDED + "Does tutoring rarely raise the chance of promotion?",
        CONFOUNDED + "When does tutoring raise the chance of promotion?",
        CONFOUNDED + "Does discouraging tutoring raise the chance of promotion?",
        CONFOUNDED + "What is the probability of promotion for those who left?",
        CONFOUNDED + "How likely is promotion among children?",
        CONFOUNDED + "How likely is promotion regardless of tutoring?",
        CONFOUNDED + "What are the odds against promotion?",
        CONFOUNDED + "What is the relative increase in the chance of promotion from tutoring?",
        MEDIATED + "How large is the effect of mulch on growth, adjusting for moisture?",
        MEDIATED + "Would mulch raise the chance of growth if moisture stayed as it would be with mulch?",
        LAMP + "Would the lamp be on whether or not the switch were on?",
    ],
)
def test_a_question_that_is_not_one_of_those_is_declined(text):
    with pytest.raises(Declined):
        read_prose(text)


PASSING = (
    "Coaching affects passing. 40% of pupils get coaching. 70% of pupils with coaching pass, and 50% of pupils "
    "without coaching pass. "
)
VACCINE = "In a randomized trial, 10% of patients given the vaccine got flu, and 25% of those given a placebo got flu. "


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("By how much does the vaccine reduce the risk of flu?", 0.15),
        ("By how much does the vaccine change the risk of flu?", -0.15),
        ("How much lower is the risk of flu with the vaccine than with the placebo?", 0.15),
        ("By how much does the risk of flu fall with the vaccine?", 0.15),
        ("What is the reduction in the risk of flu from the vaccine?", 0.15),
        ("What is the absolute risk reduction?", 0.15),
        ("By what factor does the vaccine reduce the risk of flu?", 2.5),
    ],
)
def test_the_size_of_a_fall_is_positive(question, value):
    assert_answer(VACCINE + question, None, value)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("What share of those who pass got coaching?", 28 / 58),
        ("What share of passes happen with coaching?", 28 / 58),
        ("What share of passes are by coached pupils?", 28 / 58),
        ("What share of all pupils are coached pupils who pass?", 0.28),
        ("What is the chance of passing but no coaching?", 0.3),
        ("What is the chance that a pupil passes despite having no coaching?", 0.5),
        ("What is the chance of passing following coaching?", 0.7),
    ],
)
def test_the_event_is_told_from_the_condition(question, value):
    assert_answer(PASSING + question, None, value)


@pytest.mark.parametrize(
    ("text", "answer", "value"),
    [
        (CONFOUNDED + "Tutoring is forced on. What is the chance of promotion?", None, 0.7),
        (CONFOUNDED + "Say there is wealth. What is the chance of promotion with tutoring?", None, 0.9),
        (TRIAL + "If compost is pinned at low, what is the chance of high yield?", None, 0.4),
        (MEDIATED + "Does the route through moisture give mulch a positive effect on growth?", "yes", INDIRECT),
        (
            "A rash appears if a person is exposed to pollen or has a fever. Ann was exposed. She had a fever. "
            "Would she have had a rash if she had not had a fever?",
            "yes",
            1,
        ),
    ],
)
def test_what_is_set_or_reported_counts(text, answer, value):
    assert_answer(text, answer, value)


@pytest.mark.parametrize(
    "text",
    [
        VACCINE + "What is the relative risk reduction?",
        VACCINE + "Does the vaccine reduce the risk of flu by more than 50%?",
        VACCINE + "Does the vaccine reduce the risk of severe flu?",
        PASSING + "By how much would the pass rate rise if everyone got coaching?",
        PASSING + "What is the chance of passing for all but the coached pupils?",
        PASSING + "We coach every pupil. What is the chance of passing?",
    ],
)
def test_a_question_with_an_unclear_group_or_baseline_is_declined(text):
    with pytest.raises(Declined):
        read_prose(text)


REMINDED = (
    "We randomly gave some customers a reminder text. With a reminder 60% renewed, and without a reminder 40% renewed. "
    "A reminder never stops anyone renewing. "
)
DOSED = (
    "In a randomised trial, 10% of patients on the drug had a migraine, against 30% on placebo. "
    "The drug never causes a migraine. "
)
ANN, BOB = REMINDED + "Ann got a reminder and renewed. ", REMINDED + "Bob got no reminder and didn't renew. "
TENT = "The tent collapses exactly when the pole snaps or the wind is strong. "
LOUNGE = "A guest gets into the lounge if and only if she has a gold card or a business ticket. "
SEEDLINGS = "The seedlings die if and only if there's a frost or slugs get in. "
COINS = "2% of coins are fake. The scanner flags 90% of fake coins and 10% of genuine coins. "


@pytest.mark.parametrize(
    ("text", "answer", "value"),
    [
        (REMINDED + "Did the reminder work?", "yes", 0.2),
        (REMINDED + "Is the reminder hurting renewals?", "no", 0.2),
        (REMINDED + "Are reminders getting people to renew?", "yes", 0.2),
        (REMINDED + "Do the texts increase renewals?", "yes", 0.2),
        (REMINDED + "Did the reminder raise renewals by at least 20 points?", "yes", 0.2),
        (REMINDED + "Did the reminder raise renewals by more than 20 points?", "no", 0.2),
        (DOSED + "Does the drug cut migraines by more than 10 percentage points?", "yes", -0.2),
        (DOSED + "Does the drug cut migraines by at least 25 points?", "no", -0.2),
        (DOSED + "Is the drug better than placebo?", "yes", -0.2),
        (DOSED + "Is the drug making migraines worse?", "no", -0.2),
        (CONFOUNDED + "What is the effect of tutoring on promotion, taking wealth into account?", None, EFFECT),
        (CONFOUNDED + "Allowing for wealth, what does tutoring do to promotion?", None, EFFECT),
        (
            MEDIATED + "If we used mulch but got moisture just as it would be without it, "
            "how much would the chance of growth change?",
            None,
            DIRECT,
        ),
        (COINS + "It flagged a penny this morning, what's the chance it's fake?", None, 0.155),
        (COINS + "A coin is flagged. Is it probably fake?", "no", 0.155),
    ],
)
def test_everyday_ways_to_ask(text, answer, value):
    assert_answer(text, answer, value)


@pytest.mark.parametrize(
    ("text", "answer", "value"),
    [
        (ANN + "What's the probability the reminder was necessary?", None, 1 / 3),
        (ANN + "What's the chance she would have anyway?", None, 2 / 3),
        (BOB + "What's the chance he would have with one?", None, 1 / 3),
        (BOB + "Is there at least a 10% chance he would have renewed with a reminder?", "yes", 1 / 3),
        (REMINDED + "What fraction of customers would renew if reminded and not renew otherwise?", None, 0.2),
        (DOSED + "Jo was on placebo and had a migraine. What's the chance the drug would have helped?", None, 2 / 3),
        (DOSED + "Jo was on placebo and had a migraine. How likely is it she wouldn't have on the drug?", None, 2 / 3),
        (DOSED + "Jo got no drug. How likely is it that her migraine would have occurred with the drug?", None, 1 / 3),
        (
            TENT + "The pole snapped and the wind was not strong. Would it have stayed up if the pole had held?",
            "yes",
            1,
        ),
        (LOUNGE + "Ann had both. If she'd had neither, would she have got in?", "no", 0),
        (SEEDLINGS + "Last week we had both. Would they have lived if I'd kept the slugs out?", "no", 0),
    ],
)
def test_what_a_question_about_one_case_leaves_unsaid(text, answer, value):
    assert_answer(text, answer, value)


@pytest.mark.parametrize(
    "report",
    [
        "Bob got no reminder and fell off.",
        "Bob got no reminder and is gone.",
        "Bob, who left us, got no reminder.",
        "Bob got no reminder. His wife says he didn't renew.",
        "Bob got no reminder. He is well.",
    ],
)
def test_a_report_that_goes_unused_is_declined(report):
    with pytest.raises(Declined):
        read_prose(f"{REMINDED}{report} How likely is it he'd have renewed with a reminder?")


@pytest.mark.parametrize(
    "text",
    [
        DOSED + "Does the drug not work?",
        DOSED + "How much does the drug help?",
        DOSED + "Does the drug cut migraines by at least 10%?",
        DOSED + "Jo took the drug and had no migraine. What's the chance she would have anyway?",
        DOSED + "Jo took the drug. What's the chance she would still have had a migraine without it?",
        "The freezer thaws exactly when the fuse blows. The fuse blew. "
        "Would the freezer have stayed frozen if the fuse had not blown?",
        "We get a fine exactly when the rent is due and my pay is late. My pay is late exactly when there is a strike. "
        "The rent was due and there was a strike. Would we still have been charged if there had been no strike?",
    ],
)
def test_a_near_miss_of_an_everyday_question_is_declined(text):
    with pytest.raises(Declined):
        read_prose(text)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("If I adjust for age and nothing else, is the estimate of exercise on stroke valid?", "yes"),
        ("Would controlling for weight remove the confounding between exercise and stroke?", "no"),
        ("Should I include age as a covariate when estimating the effect of exercise on stroke?", "yes"),
    ],
)
def test_everyday_ways_to_ask_about_an_adjustment(question, answer):
    graph = "Age affects both exercise and stroke, and exercise affects stroke. Exercise affects weight. "
    assert whyso.ask(graph + question, method="builtin").answer == answer


FAME = "Talent and looks are independent. An actor is famous if and only if he has talent or looks. "
FAME += "10% have talent and 20% have looks. "


@pytest.mark.parametrize(
    ("text", "answer", "value"),
    [
        (MEDIATED + "If mulch left moisture as it was, how much would it change the chance of growth?", None, DIRECT),
        (FAME + "What's the chance an actor has both talent and looks?", None, 0.02),
        (ANN + "Is it unlikely that she would have renewed anyway?", "no", 2 / 3),
        (REMINDED + "Does skipping the reminder backfire?", "yes", -0.2),
    ],
)
def test_a_bare_name_need_not_tell_a_state(text, answer, value):
    assert_answer(text, answer, value)


@pytest.mark.parametrize(
    "text",
    [
        REMINDED + "Does the reminder never help?",
        REMINDED + "Does the reminder raise renewals by more than 40%?",
        BOB + "What's the chance a reminder would have made no difference?",
        CONFOUNDED + "What is the chance of promotion, tutoring or not?",
        TENT + "The pole snapped. Would the tent not have held if the pole had not snapped?",
        TENT + "The pole snapped. Would the bridge have held if the pole had not snapped?",
        TENT + "The pole did not snap and the wind was not strong. Did the pole matter?",
    ],
)
def test_a_word_that_turns_an_everyday_question_is_not_passed_over(text):
    with pytest.raises(Declined):
        read_prose(text)


def test_a_variable_is_not_taken_for_a_state_of_its_cause():
    answer = whyso.ask(
        "Cold makes dough underproof more often, and underproofing makes a dense loaf more likely. The dough "
        "underproofs 70% of the time when it's cold and 15% when it isn't. Underproofed dough comes out dense 80% of "
        "the time. It's cold today. Chance of a dense loaf?",
        method="builtin",
    )
    assert answer.status in ("unreadable", "undetermined")


@pytest.mark.parametrize("group", ["for the farms that put fences up", "among those that put up fences"])
def test_putting_something_in_place_picks_out_the_treated(group):
    facts = (
        "Woodland affects fences and damage. Fences affect damage. P(woodland) = 0.5. P(fences | woodland) = 0.8. "
        "P(fences | no woodland) = 0.2. P(damage | fences, woodland) = 0.1. P(damage | no fences, woodland) = 0.6. "
        "P(damage | fences, no woodland) = 0.1. P(damage | no fences, no woodland) = 0.2. "
    )
    answer = whyso.ask(f"{facts}What was the effect of fences on damage {group}?", method="builtin")
    assert answer.value == pytest.approx(-0.42), answer.explanation
