"""Figures in free wording: which probability each one is, and which are refused."""

from fractions import Fraction

import pytest

import whyso
from whyso.reader.prose.faults import Declined
from whyso.reader.prose.sentences.sorting import sort
from whyso.reader.prose.story import story_of
from whyso.reader.prose.text.layout import layout_of

GRAPH = "Frost affects salting and skids. Salting affects skids. "
IN_FROST = "With frost, skids occur 14% salted and 34% unsalted. "
NAMES = {"frost": "F", "salting": "S", "skids": "K"}


def chances(facts: str) -> dict[str, Fraction]:
    """Each probability as "K|Fs", with a small letter for the absent state."""
    layout = layout_of(f"{GRAPH}{facts}\nWhat is the probability of skids?")
    story = story_of(sort(layout.sentences), layout.figures)

    def letters(found):
        own = [(NAMES.get(mention.concept.title, "?"), mention.value) for mention in found]
        return "".join(letter if value else letter.lower() for letter, value in sorted(own))

    return {f"{letters(c.events)}|{letters(c.given)}".rstrip("|"): c.figure.value * 100 for c in story.cells}


@pytest.mark.parametrize(
    ("facts", "right"),
    [
        ("One road in twenty has frost.", {"F": 5}),
        ("7% of all cases have skids without frost.", {"fK": 7}),
        ("9% of all trips are skids on salted roads and 4% are skids on unsalted roads.", {"KS": 9, "Ks": 4}),
        ("Of all trips, 9% are skids of salted roads and 4% are skids of unsalted roads.", {"KS": 9, "Ks": 4}),
        ("9% of trips are skids on salted roads and 4% on unsalted roads.", {"K|S": 9, "K|s": 4}),
        ("Among roads that got none of the salting, 30% skid; among salted roads, 10% do. The latter make up 60%.",
         {"K|s": 30, "K|S": 10, "S": 60}),
        ("\n| | frost | no frost |\n| P(salting) | 70% | 10% |\n| P(skids), given salting | 20% | 2% |",
         {"S|F": 70, "S|f": 10, "K|FS": 20, "K|fS": 2}),
        ("7% of the sample have skids without frost.", {"fK": 7}),
        ("7% of everyone skids without frost.", {"fK": 7}),
        ("The joint probability of skids without frost is 7%.", {"fK": 7}),
        ("The probability of skids without frost is 7%.", {"K|f": 7}),
        ("Salted roads with frost skid 10% of the time.", {"K|FS": 10}),
        ("10% of salted and 30% of unsalted roads skid when there is frost.", {"K|FS": 10, "K|Fs": 30}),
        ("In 7% of all cases there are skids without frost.", {"fK": 7}),
        ("Of all roads, 7% have skids without frost.", {"fK": 7}),
        ("7% have skids without frost. 21% have frost and skids.", {"fK": 7, "FK": 21}),
        ("7% of roads have skids without salting and 2% with it.", {"K|s": 7, "K|S": 2}),
        ("7% of all cases have skids when there is frost.", {"K|F": 7}),
        ("Skids occur in 7% of all cases with frost.", {"K|F": 7}),
        ("12% of everyone are skidders who do not have frost, and 6% are skidders who do.", {"fK": 12, "FK": 6}),
        ("12% of the network are salted frosty roads and 5% are unsalted frosty roads.", {"FS": 12, "Fs": 5}),
        ("Frost is high 30% of the time and low 70% of the time.", {"F": 30, "f": 70}),
        ("9% of salted and 30% of unsalted roads with frost skid.", {"K|FS": 9, "K|Fs": 30}),
        ("Frosty roads skid at 48% on salts and 65% off them, non-frosty roads at 7% on them.",
         {"K|FS": 48, "K|Fs": 65, "K|fS": 7}),
        ("Skids occur in 30% of those who do not use salts and 10% of those who use them.", {"K|s": 30, "K|S": 10}),
        ("30% of days have no frost. On those, skids occur 5% of the time.", {"f": 30, "K|f": 5}),
        ("In the 17% of cases where frost is present, skids occur 20% of the time.", {"F": 17, "K|F": 20}),
        (
            "The chance of skids is as follows.\n| | frost | no frost |\n| salting | 20% | 5% |\n"
            "| no salting | 60% | 10% |",
            {"K|FS": 20, "K|fS": 5, "K|Fs": 60, "K|fs": 10},
        ),
        ("Roads that did not skid:\n| frost | rate |\n| yes | 70% |\n| no | 90% |", {"k|F": 70, "k|f": 90}),
        ("Three fifths of roads have frost.", {"F": 60}),
        ("Frost occurs on 15% of mornings.", {"F": 15}),
        ("Nearly everyone, 98%, has frost.", {"F": 98}),
        ("Frost is present with probability 0.3 and absent otherwise.", {"F": 30}),
        ("According to the depot log, frost occurs 30% of the time.", {"F": 30}),
        ("Skids have a 19% chance with frost and a 6% chance without.", {"K|F": 19, "K|f": 6}),
        ("The chance of skids is 20% in the presence of frost and 5% in its absence.", {"K|F": 20, "K|f": 5}),
        ("Skids occur in 30% of those lacking salting and 8% of those with it.", {"K|s": 30, "K|S": 8}),
        ("Salting goes to 70% of roads with frost and to 10% of those without.", {"S|F": 70, "S|f": 10}),
        ("12% of roads with frost had skids within a week, against 4% of the rest.", {"K|F": 12, "K|f": 4}),
        ("Skids occur 5% of the time with or without salting.", {"K|S": 5, "K|s": 5}),
        ("None of those without frost had salting, and 60% of those with frost did.", {"S|f": 0, "S|F": 60}),
        ("40% of roads have frost. They have skids 30% of the time, versus 10% for the rest.",
         {"F": 40, "K|F": 30, "K|f": 10}),
        ("40% of roads have frost, 25% of which have skids.", {"F": 40, "K|F": 25}),
        ("40% of roads have frost; 25% of those had skids, and 5% of the others.", {"F": 40, "K|F": 25, "K|f": 5}),
        ("Of the 40% of roads that have frost, 25% have skids.", {"F": 40, "K|F": 25}),
        ("Half of roads have frost. In that group, 10% of those with salting have skids.", {"F": 50, "K|FS": 10}),
        ("Frost has probability 0.4, and then skids have probability 0.2 with salting and 0.6 without.",
         {"F": 40, "K|FS": 20, "K|Fs": 60}),
        ("Frost has probability 0.4. If there is salting, then skids have probability 0.2.", {"F": 40, "K|S": 20}),
        ("Skids occur in 5% with neither, 60% with frost alone, 2% with salting alone and 20% with both.",
         {"K|fs": 5, "K|Fs": 60, "K|fS": 2, "K|FS": 20}),
        ("With frost, skids occur 20% of the time with salting and 60% without. Without frost it is 5% either way.",
         {"K|FS": 20, "K|Fs": 60, "K|fS": 5, "K|fs": 5}),
        ("Skids have probability 0.2 with salting and 0.6 without if there is frost.", {"K|FS": 20, "K|Fs": 60}),
        ("On roads with frost 70% have salting and 30% have skids.", {"S|F": 70, "K|F": 30}),
        ("The chance of frost and skids is 0.12, and of no frost and skids 0.03.", {"FK": 12, "fK": 3}),
        ("70% of roads with frost have salting and 20% have skids.", {"S|F": 70, "K|F": 20}),
        ("Salting occurs in 70% of roads with frost, and skids in 20%.", {"S|F": 70, "K|F": 20}),
        ("With frost the chance of skids is 20%, without it 5%, and frost has probability 40%.",
         {"K|F": 20, "K|f": 5, "F": 40}),
        ("The chance of skids is 20% and 5% for roads with and without frost, respectively.", {"K|F": 20, "K|f": 5}),
        ("The chance of skids rises from 5% without frost to 20% with it.", {"K|F": 20, "K|f": 5}),
        ("Skids never occur without frost, and occur 20% of the time with it.", {"K|f": 0, "K|F": 20}),
        ("20 of 80 roads with frost (25%) had skids.", {"K|F": 25}),
        ("Of 200 roads, 80 have frost. 20 of these have skids, as do 6 of the others.", {"F": 40, "K|F": 25, "K|f": 5}),
        ("Roads with frost have a 70% chance of salting and a 20% chance of skids.", {"S|F": 70, "K|F": 20}),
        ("Frost comes with skids 20% of the time. There is a 30% chance of salting.", {"K|F": 20, "S": 30}),
        ("Skids follow frost 20% of the time.", {"K|F": 20}),
        ("Frost and salting lead to skids 20% of the time.", {"K|FS": 20}),
        ("20% of the time that there is frost, there are skids.", {"K|F": 20}),
        ("Skids occur 20% of the time with frost and 5% without, and salting 70% and 10%.",
         {"K|F": 20, "K|f": 5, "S|F": 70, "S|f": 10}),
        ("Only 5% of roads with frost escape skids.", {"k|F": 5}),
        ("Frost with skids has probability 12%.", {"FK": 12}),
        ("Roads with frost and skids are 12% of all roads.", {"FK": 12}),
        ("12% of roads combine frost with skids.", {"FK": 12}),
        ("12% have both frost and skids; 3% have skids without having frost.", {"FK": 12, "fK": 3}),
        ("When there is frost, the probability of skids is:\n| salting | rate |\n| yes | 20% |\n| no | 60% |",
         {"K|FS": 20, "K|Fs": 60}),
        ("Among roads without frost:\n| salting | skid rate |\n| yes | 2% |\n| no | 5% |", {"K|fS": 2, "K|fs": 5}),
        ("\n| skid rate | salting | no salting |\n| frost | 20% | 60% |\n| no frost | 2% | 5% |",
         {"K|FS": 20, "K|Fs": 60, "K|fS": 2, "K|fs": 5}),
        ("\n| frost | roads | skids |\n| yes | 50 | 10 |\n| no | 200 | 10 |", {"K|F": 20, "K|f": 5}),
        ("Half the roads have frost.", {"F": 50}),
        ("One frosty road in ten has skids.", {"K|F": 10}),
        (f"{IN_FROST}Without frost it's 6% salted and 8% unsalted.", {"K|FS": 14, "K|Fs": 34, "K|fS": 6, "K|fs": 8}),
        (f"{IN_FROST}Without frost, 40% salted and 60% unsalted.", {"K|FS": 14, "K|Fs": 34, "S|f": 40, "s|f": 60}),
        (
            "With frost, 20 of 80 salted roads had skids and 10 of 20 unsalted. "
            "Without frost, 1 of 20 salted and 8 of 80 unsalted did.",
            {"K|FS": 25, "K|Fs": 50, "K|fS": 5, "K|fs": 10},
        ),
        ("Skids: frost and salting 35%, frost and no salting 55%.", {"K|FS": 35, "K|Fs": 55}),
        ("Skids: both 85%, frost 55%, salting 45%, neither 10%.", {"K|FS": 85, "K|Fs": 55, "K|fS": 45, "K|fs": 10}),
        ("Skids: frost without salting 50%, frost with 30%.", {"K|Fs": 50, "K|FS": 30}),
        ("Frost and salting occur on 30% and 10% of days.", {"F": 30, "S": 10}),
        ("Frost occurs on 3% of days and salting, independently, on 8%.", {"F": 3, "S": 8}),
        ("Frosty roads, 12% of our network, skid at 14%, and the rest at 9%.", {"F": 12, "K|F": 14, "K|f": 9}),
        ("Half our roads are frosty, where 80% are salted.", {"F": 50, "S|F": 80}),
        ("Away from frost, 5% of salted and 20% of unsalted roads skid.", {"K|fS": 5, "K|fs": 20}),
        ("Frosty, roads skid 20% of the time.", {"K|F": 20}),
        ("Frosty, 10% of roads with salting get skids.", {"K|FS": 10}),
        ("Frosty roads: 2 of 100 with salting skidded, and 30 of 600 without.", {"K|FS": 2, "K|Fs": 5}),
        ("Frosty, not salted: 200 roads, 60 skidded.", {"K|Fs": 30}),
        ("We bring salting to 55% of roads.", {"S": 55}),
        ("Salted roads skid less, 9% vs 16%.", {"K|S": 9, "K|s": 16}),
        (
            "45% of roads have frost. Those skid 85% of the time with salting and 70% without; "
            "the others 55% with and 35% without.",
            {"F": 45, "K|FS": 85, "K|Fs": 70, "K|fS": 55, "K|fs": 35},
        ),
        ("120 roads got salting and 30 of them skidded. 130 did not, and 13 of them skidded.", {"K|S": 25, "K|s": 10}),
        ("80 roads with frost, of which 56 skidded, and 20 without, of which 4 did.", {"K|F": 70, "K|f": 20}),
        ("If the road is frosty the car skids 40% of the time.", {"K|F": 40}),
        ("Skids hit 10% of frosty roads on salting and 30% of frosty roads not on it.", {"K|FS": 10, "K|Fs": 30}),
        ("Frost occurs on 60% of days, regardless of salting.", {"F|S": 60, "F|s": 60}),
        ("Frosty roads are 30% of the network.", {"F": 30}),
        ("Frosty roads with salting skid 10% of the time, and without it 50%.", {"K|FS": 10, "K|Fs": 50}),
        ("Frosty sites skid 20% of the time and salted sites 5% of the time.", {"K|F": 20, "K|S": 5}),
        ("Frost hits 3 roads in 200.", {"F": 1.5}),
        ("Skids: salting 60%, frost 20%.", {"K|S": 60, "K|F": 20}),
        ("With frost, 12 skidded out of 400 with salting, 6 out of 100 without.", {"K|FS": 3, "K|Fs": 6}),
        ("Frosty roads get salting 80% of the time and skid 60% of the time.", {"S|F": 80, "K|F": 60}),
        ("8% of the roads we patrol have frost.", {"F": 8}),
        ("Salting cuts the share that skid from 60% to 30%.", {"K|S": 30, "K|s": 60}),
        (
            "In frost, salted roads skid 5% of the time and unsalted ones 30%; without frost, both 1%.",
            {"K|FS": 5, "K|Fs": 30, "K|fS": 1, "K|fs": 1},
        ),
    ],
)  # fmt: skip
def test_which_probability_a_figure_is(facts, right):
    assert chances(facts) == right


@pytest.mark.parametrize(
    "facts",
    [
        "Frost occurs on over 30% of roads.",
        "With frost, 30% skid without salting and 10% with. The latter make up 60% of roads.",
        "30% of days have no frost. Skids occur 5% of the time on them.",
        "With frost, 20% of drivers do not skid; without it, 5% do.",
        "\n| frost | odds of skids |\n| yes | 0.3 |\n| no | 0.1 |",
        "\n| frost | % of total |\n| yes | 30% |\n| no | 70% |",
        "Salting goes to up to 30% of roads.",
        "Skids go from 30% of roads to 10% of roads with salting.",
        "If salting is set to yes, the chance of skids is 10%.",
        "All but 5% of roads with frost have skids.",
        "70% of roads with frost have salting. 20% have skids.",
        "Among roads with frost, 20% of those with salting have skids. 60% of those without salting have skids.",
        "Skids are 30% lower with salting.",
        "Salting cuts skids to 10% of roads.",
        "If nobody has salting, 56% skid.",
        "Salting brings skids to 50% of the baseline.",
        "Salting applies to anything from 10% of roads to 30% of roads.",
        "Salted roads skid less often (16% vs 9%).",
        "Frosty roads, 40% of the network, are salted more and skid more.",
        "Skids hit 30% of roads after 3 years with frost and 5% after 5 years without.",
        "The chance of frost is not 30% but 60%.",
        "With salting, skids would occur 10% of the time.",
        "40% of roads have frost. They have skids 30% of the time.",
        "The chance of salting is 40% and the chance of skids is 30% with frost.",
        "Relative risk of skids:\n| frost | rate |\n| yes | 0.9 |\n| no | 0.5 |",
        "\n| frost | salting | skids |\n| yes | 30 | 10 |\n| no | 20 | 15 |",
    ],
)
def test_a_figure_whose_meaning_is_in_doubt_is_declined(facts):
    with pytest.raises(Declined):
        chances(facts)


def test_two_options_in_joint_probabilities_are_one_variable():
    text = (
        "40% of staff come by bus. 10% of staff come by bus and are late, and 5% come by train and are late. "
        "Is being late more likely by bus than by train?"
    )
    assert whyso.ask(text, method="builtin").value == pytest.approx(10 / 40 - 5 / 60)


def test_a_level_that_is_said_of_a_list_covers_all_of_it():
    text = (
        "Heat affects thirst. Heat is low 50% of the time. Heat and thirst are low together in 30% of cases. "
        "Thirst is high 90% of the time when heat is high. What is the chance of low thirst when heat is low?"
    )
    assert whyso.ask(text, method="builtin").value == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (
            "Mulch was randomised. Mulch affects moisture and yield. Moisture affects yield. Soil stays moist in 80% "
            "of mulched beds and 30% of bare beds. Yield is good in 70% of moist mulched beds, 40% of dry mulched "
            "beds, 60% of moist bare beds and 20% of dry bare beds. What is the effect of mulch on yield?",
            0.32,
        ),
        (
            "Obesity affects the drug and gout. The drug affects gout. 30% are obese. The drug is taken by 60% of the "
            "obese and 20% of the others. Gout affects 12% of obese takers, 20% of obese non-takers, 3% of other "
            "takers and 5% of other non-takers. What is the effect of the drug on gout?",
            -0.038,
        ),
        (
            "Seniority affects remote work and promotion. Remote work affects promotion. Half the staff are senior. "
            "Promotion runs at 30% for remote seniors and 40% for office seniors, and at 10% and 15% for juniors. "
            "What is the effect of remote work on promotion?",
            -0.075,
        ),
        (
            "Supplier A makes 60% of our bolts and supplier B the other 40%. 2% of A's bolts are faulty, and 5% of "
            "B's. What is the chance that a faulty bolt is from B?",
            0.625,
        ),
        (
            "Padding affects recklessness. 20% are reckless without padding and 50% with. "
            "What is the effect of padding on recklessness?",
            0.3,
        ),
        (
            "Our mail goes 50% by van, 30% by bike and 20% by rail. Vans are late 6% of the time, bikes 10%, and "
            "rail 15%. What is the overall chance of being late?",
            0.09,
        ),
        (
            "Detention affects pleading guilty. 78% of the detained plead guilty, versus 60% of the released. "
            "What is the effect of detention on pleading guilty?",
            0.18,
        ),
        (
            "Chemo was randomised. With chemo: 6 relapses in 200. Without chemo: 25 relapses in 50. "
            "What is the effect of chemo on relapse?",
            -0.47,
        ),
        (
            "Age affects the class and falls. The class affects falls. 40% of residents are over 80. Among the "
            "over-80s, 20% of those in the class fall and 35% of those not in it. Among the under-80s it is 8% and "
            "12%. What is the effect of the class on falls?",
            -0.084,
        ),
        (
            "Cold makes my dough more likely to underproof, and underproofing makes a dense loaf more likely. "
            "Underproofed dough comes out dense 80% of the time, properly proofed dough 10%. "
            "What is the chance of a dense loaf given underproofing?",
            0.8,
        ),
        (
            "Winter affects both whether we ship by rail and delays, no other confounders. 40% of loads go in winter. "
            "Rail takes 75% of winter loads and 25% of the others. Delays in winter: rail 40%, truck 50%. "
            "Rest of year: rail 8%, truck 12%. What is the delay rate if everything goes by rail?",
            0.208,
        ),
    ],
)
def test_each_word_goes_to_its_own_variable(text, right):
    assert whyso.ask(text, method="builtin").value == pytest.approx(right)


def test_a_group_is_not_taken_for_a_state_of_a_hidden_variable():
    text = (
        "A quarter take sleeping pills. Falls occur in 32% of takers and 12% of non-takers. Frailty is not recorded, "
        "and it affects both the pills and the falls. By how much do the pills raise the risk of falls?"
    )
    assert whyso.ask(text, method="builtin").status == "undetermined"


def test_another_verb_is_no_echo_of_the_first():
    text = (
        "2% of logins are fraudulent. The system blocks 80% of fraudulent logins but lets through 99% of legitimate "
        "ones. What is the chance that a blocked login is fraudulent?"
    )
    assert whyso.ask(text, method="builtin").status == "unreadable"


def test_a_noun_that_one_group_is_named_with_does_not_pick_that_group():
    text = (
        "Being a novice affects using a guide and summiting, and a guide affects summiting. Half are novices. "
        "60% of novices use a guide, and 20% of the seasoned. Novices summit 70% of the time with a guide and 30% "
        "without; seasoned climbers 90% with and 80% without. "
        "For the {} who used a guide, how much did it raise their chance of summiting?"
    )
    assert whyso.ask(text.format("climbers"), method="builtin").value == pytest.approx(0.325)
    assert whyso.ask(text.format("seasoned climbers"), method="builtin").value == pytest.approx(0.1)
