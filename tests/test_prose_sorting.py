"""Rules, reports and asides in free wording. The texts are model-written."""

import pytest

import whyso
from whyso.reader.prose.read import read_prose
from whyso.reader.statements import Unreadable

ASKED = "If there were no frost, would there be damage?"
PUMP = "The pump stalls if and only if the filter clogs or the belt slips. "
PUMP_ASKED = " Would the pump have stalled if the belt had not slipped?"
TEA = "Tea affects sleep. The chance of sleep is 30% with tea and 60% without tea. "
TEA_ASKED = " Does tea raise the chance of sleep?"
EITHER, BOTH = "damage = frost=yes or hail=yes", "damage = frost=yes and hail=yes"


@pytest.mark.parametrize(
    ("text", "rule", "whole"),
    [
        ("Any one of frost or hail produces damage.", EITHER, False),
        ("Either frost or hail is enough to cause damage.", EITHER, False),
        ("Frost or hail will each give you damage.", EITHER, False),
        ("Frost and hail affect damage, and either one is enough to produce it.", EITHER, False),
        ("There is damage exactly when at least one of frost and hail occurs.", EITHER, True),
        ("There is damage if there is frost or hail. Otherwise there is not.", EITHER, True),
        ("There is damage exactly when there is frost or hail; either is enough alone.", EITHER, True),
        ("It takes both frost and hail to bring about damage.", BOTH, True),
        ("There is damage only if there is frost and hail, and it always happens then.", BOTH, True),
        ("Specifically, there is damage when there is frost and hail.", BOTH, False),
        ("There is damage when there is frost, unless there is hail.", "damage = frost=yes and hail=no", False),
        ("damage = not (frost or hail).", "damage = frost=no and hail=no", True),
        (
            "There is damage exactly when there is frost or hail, but not both.",
            "damage = (frost=yes and hail=no) or (frost=no and hail=yes)",
            True,
        ),
    ],
)
def test_a_rule(text, rule, whole):
    assert [(own.line, own.whole) for own in read_prose(f"{text} {ASKED}").rules] == [(rule, whole)]


@pytest.mark.parametrize(
    "text",
    [
        "There is damage only if there is frost.",
        "There is damage only if there is frost, and not otherwise.",
        "There is damage even if there is frost.",
        "There is damage exactly when there is no frost or cover.",
        "There is usually damage when there is frost.",
        "There is damage if there is frost or hail and wind.",
        "There is damage if there is frost; otherwise it may happen.",
        "There is damage exactly when there is frost and hail. Either one is enough.",
        "There is damage exactly when there is frost. There is damage when there is hail.",
    ],
)
def test_what_is_no_whole_rule_is_declined(text):
    with pytest.raises(Unreadable):
        read_prose(f"{text} {ASKED}")


@pytest.mark.parametrize(
    ("report", "given"),
    [
        ("The filter clogged, and my boss wants an answer.", {"filter_clogs": 1}),
        ("The log says the filter did not clog.", {"filter_clogs": 0}),
        ("The pump stalled, and that is all we know.", {"pump_stalls": 1}),
        ("The pump stalled; I do not remember whether the filter clogged.", {"pump_stalls": 1}),
        ("On 3 May the filter clogged.", {"filter_clogs": 1}),
    ],
)
def test_a_report_beside_a_remark_is_kept(report, given):
    assert dict(read_prose(PUMP + report + PUMP_ASKED).asked.given) == given


@pytest.mark.parametrize(
    "text",
    [
        f"{PUMP}The pump coughed.{PUMP_ASKED}",
        f"{PUMP}Perhaps the filter clogged.{PUMP_ASKED}",
        f"{PUMP}Yesterday the opposite happened.{PUMP_ASKED}",
        f"{TEA}My aunt swears worry causes sleep.{TEA_ASKED}",
        f"In winter:\n\n{TEA}{TEA_ASKED}",
    ],
)
def test_what_may_bear_is_not_set_aside(text):
    with pytest.raises(Unreadable):
        read_prose(text)


@pytest.mark.parametrize(
    "aside", ["Sleep is good or bad.", "My aunt swears tea causes sleep.", "I never measured how often it helps."]
)
def test_an_aside_is_listed(aside):
    assert [step.text for step in read_prose(TEA + aside + TEA_ASKED).steps if step.step == "set_aside"] == [aside]


@pytest.mark.parametrize(
    "text",
    [
        f"{TEA}Put a number on the effect of tea on sleep.",
        f"{TEA}Say whether tea raises the chance of sleep.",
        "Tea affects sleep. Does tea raise the chance of sleep, given that P(sleep | tea) = 30% and "
        "P(sleep | no tea) = 60%?",
    ],
)
def test_a_question_is_parted_from_the_facts(text):
    reading = read_prose(text)
    assert reading.asked.kind == "effect"
    assert [own.line for own in reading.chances] == ["P(sleep=yes | tea=yes) = 30%", "P(sleep=yes | tea=no) = 60%"]


@pytest.mark.parametrize(
    ("remark", "assumed"),
    [
        ("Tea never causes sleep.", ["monotonic(tea=yes -> sleep=no)"]),
        ("We cannot exclude that tea helps some people.", []),
    ],
)
def test_only_what_is_asserted_is_assumed(remark, assumed):
    assert read_prose(TEA + remark + TEA_ASKED).assume == assumed


def test_the_subject_of_one_rule_may_bear_another_variable():
    answer = whyso.ask(
        "The canoe is swamped exactly when a barge passes and it isn't beached. A barge passes on 20% of days; "
        "the canoe is beached on 50% of days. Today it wasn't swamped. "
        "What's the probability it would have been swamped if it had not been beached?"
    )
    assert answer.value == pytest.approx(0.1 / 0.9)


def test_a_clause_with_whose_stays_a_condition():
    answer = whyso.ask(
        "Roof age affects leaks. Leaks occur in 30% of those whose roof age is high and in 10% of those whose roof "
        "age is low. By how much does making roof age high change the chance of leaks?"
    )
    assert answer.value == pytest.approx(0.2)


def test_a_share_inside_a_statement_of_the_graph():
    answer = whyso.ask(
        "Rust, which 40% of hulls have, affects drag. Drag occurs in 50% of those with rust and 10% of those without. "
        "How likely is drag overall?"
    )
    assert answer.value == pytest.approx(0.26)


@pytest.mark.parametrize(
    "text",
    [
        "Either pump's failure is enough to flood the mine, and nothing else floods it. Both failed and the mine "
        "flooded. Would the mine have flooded had the north pump not failed?",
        "banner ads were randomized, 30% clicked with one and 10% without. among people who got no banner and didnt "
        "click, what fraction would have clicked with a banner?",
    ],
)
def test_a_sentence_that_is_no_name_gives_no_number(text):
    assert whyso.ask(text).status in ("unreadable", "undetermined")


@pytest.mark.parametrize(
    "remark",
    [
        "Tea cannot cause headaches.",
        "We cannot make people drink tea.",
        "Tea almost never causes sleep.",
        "Tea never causes sleep, except in children.",
        "It is not true that tea never causes sleep.",
        "My aunt thinks tea never causes sleep.",
        "That was a lie.",
        "The groups differed in age.",
    ],
)
def test_a_doubtful_remark_is_neither_assumed_nor_dropped(remark):
    with pytest.raises(Unreadable):
        read_prose(TEA + remark + TEA_ASKED)


@pytest.mark.parametrize(
    "report",
    [
        "The filter clogs the belt.",
        "The filter should have clogged.",
        "The filter was about to clog.",
        "We checked whether the filter clogged.",
        "It is not true that the filter clogged.",
        "The filter clogged last year, but not today.",
        "This rule is suspended in winter.",
    ],
)
def test_what_reports_no_fact_is_declined(report):
    with pytest.raises(Unreadable):
        read_prose(PUMP + report + PUMP_ASKED)


@pytest.mark.parametrize("hedge", ["occasionally", "seldom", "almost always", "not always", "not necessarily"])
def test_a_hedged_rule_is_declined(hedge):
    with pytest.raises(Unreadable):
        read_prose(f"There is {hedge} damage if there is frost. {ASKED}")


def test_two_subjects_share_a_verb():
    answer = whyso.ask(
        "The bill fails exactly when the king or the queen vetoes it. The king did not veto it. The queen vetoed it. "
        "Would the bill have failed if the queen had not vetoed it?"
    )
    assert answer.answer == "no"


def test_a_rule_may_be_restated_as_links():
    text = f"It takes both frost and hail to bring about damage; each affects it, and nothing else does. {ASKED}"
    assert [own.line for own in read_prose(text).rules] == [BOTH]


def test_independence_is_used_only_where_it_is_asserted():
    text = "Frost (5% of nights) and hail (15%) are {}. What is the probability of both frost and hail?"
    assert whyso.ask(text.format("independent")).value == pytest.approx(0.0075)
    with pytest.raises(Unreadable):
        read_prose(text.format("not independent"))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("To get damage you need frost or hail; either one guarantees it and nothing else will do.", EITHER),
        ("There is damage whenever there is frost, hail or both, and only then.", EITHER),
        ("If there is frost or hail there is damage, and if not there isn't.", EITHER),
        ("You get damage from frost or from hail, and from nothing else.", EITHER),
        ("Frost and hail are jointly necessary and sufficient for damage.", BOTH),
        ("Damage needs both frost and hail, and the two together always do it.", BOTH),
        ("For there to be damage, there must be both frost and hail, and that is enough.", BOTH),
    ],
)
def test_what_is_needed_and_enough_is_a_whole_rule(text, rule):
    assert [(own.line, own.whole) for own in read_prose(f"{text} {ASKED}").rules] == [(rule, True)]


def test_what_is_only_needed_is_no_rule():
    with pytest.raises(Unreadable):
        read_prose(f"To get damage you need frost and hail. {ASKED}")


@pytest.mark.parametrize(
    ("report", "given"),
    [
        ("I only heard on the radio that the pump stalled.", {"pump_stalls": 1}),
        ("The pump stalled because the filter clogged.", {"pump_stalls": 1, "filter_clogs": 1}),
        ("The pump stalled. The warranty only covers belts.", {"pump_stalls": 1}),
    ],
)
def test_a_report_is_found_in_what_surrounds_it(report, given):
    assert dict(read_prose(PUMP + report + PUMP_ASKED).asked.given) == given


def test_a_denied_reason_is_no_report():
    with pytest.raises(Unreadable):
        read_prose(f"{PUMP}The pump has not stalled because the filter clogged.{PUMP_ASKED}")


def test_a_report_in_general_words_is_not_taken_for_scene_setting():
    text = (
        "A shop stays open five years if it has good food or a nice view, and not otherwise. 30% have good food and, "
        "independently, 20% have a nice view. This place has lasted five years. What is the chance of good food?"
    )
    assert whyso.ask(text).value == pytest.approx(0.3 / 0.44)


def test_a_variable_is_named_without_the_denial_in_its_rule():
    reading = read_prose(f"There is damage exactly when the roof is not covered or there is frost. {ASKED}")
    assert "roof is covered" in [own.title for own in reading.variables.values()]


@pytest.mark.parametrize(
    ("aside", "is_idle"),
    [
        ("The study ran every day for six weeks.", True),
        ("Sorry if this is a dumb question.", True),
        ("Most of them ignored their assignment.", False),
    ],
)
def test_a_quantifier_need_not_bear_on_a_trial(aside, is_idle):
    answer = whyso.ask(f"Tea was assigned at random. {TEA}{aside}{TEA_ASKED}")
    assert answer.status == ("solved" if is_idle else "unreadable")


CELLAR = "The cellar floods exactly when the pipe bursts or the river rises. "
CELLAR_ASKED = " Would the cellar have flooded if the pipe had not burst?"


@pytest.mark.parametrize(
    ("report", "answer"),
    [("Only the pipe burst.", "no"), ("The pipe burst and the river stayed low.", "no"), ("We had both.", "yes")],
)
def test_what_a_report_leaves_to_be_understood(report, answer):
    assert whyso.ask(CELLAR + report + CELLAR_ASKED).answer == answer


def test_staying_as_it_was_need_not_tell_the_state():
    with pytest.raises(Unreadable):
        read_prose(f"{CELLAR}The river stayed muddy.{CELLAR_ASKED}")


@pytest.mark.parametrize(
    ("report", "value"), [("Omar was turned down.", pytest.approx(2 / 3)), ("Omar refused.", None)]
)
def test_a_refusal_denies_what_is_granted(report, value):
    answer = whyso.ask(
        "A visa is granted exactly when the applicant has a sponsor and a clean record. 50% have a sponsor and, "
        f"independently, 80% have a clean record. {report} "
        "What's the probability he'd have been granted it if he'd had a sponsor?"
    )
    assert answer.value == value


def test_two_outcomes_of_one_rule():
    reading = read_prose(
        "Ann and Bo each sing exactly when the bell rings. The dog howls if and only if either of them sings. "
        "The bell rang. Would the dog have howled if Ann had not sung?"
    )
    assert reading.rules[-1].inputs == {"ann_sing", "bo_sing"}


def test_a_rule_with_no_comma():
    reading = read_prose(f"If there is frost and there is hail the crop suffers damage, otherwise it doesn't. {ASKED}")
    assert [(own.inputs, own.whole) for own in reading.rules] == [({"frost", "hail"}, True)]


@pytest.mark.parametrize("remark", ["Tea never prevents sleep.", "Tea never costs anyone their sleep."])
def test_an_assumption_that_the_figures_break_is_reported(remark):
    assert whyso.ask(f"Tea was assigned at random. {TEA}{remark}{TEA_ASKED}").status == "inconsistent"


def test_under_a_policy_is_no_state_of_the_outcome():
    answer = whyso.ask(
        "Under our policy the siren sounds exactly when the door is open and the alarm is armed. Today the door was "
        "open and the alarm was armed. Would the siren have sounded if the door had not been open?"
    )
    assert answer.answer == "no"
