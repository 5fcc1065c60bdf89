"""Free wording about the graph: edges, hidden causes, and the questions that need nothing else. Model-written."""

import pytest

from whyso.reader.prose.read import read_prose
from whyso.reader.statements import Unreadable

FORK = "Wealth affects diet and health, and diet affects health. "
AIM = "We want the effect of diet on health. "
ASKED = " Is the effect of diet on health identifiable?"
CHAIN = "diet>sleep sleep>health"
DIAMOND = "diet>sleep diet>weight sleep>health weight>health"


def drawn(text):
    reading = read_prose(text)
    edges = {f"{cause}>{effect}" for cause, effect in reading.edges}
    shared = {"~".join(sorted(pair)) for pair in reading.confounded}
    return edges | shared | {f"?{name}" for name in reading.unobserved}


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("Diet modulates sleep, which underlies health.", CHAIN),
        ("Specifically, diet leads to sleep, and sleep to health.", CHAIN),
        ("Health is shaped by sleep, and sleep by diet.", CHAIN),
        ("Diet affects sleep, and sleep, in turn, affects health.", CHAIN),
        ("Diet affects sleep, though not health. Sleep affects health.", CHAIN),
        ("Diet affects health. So does sleep.", "diet>health sleep>health"),
        ("Wealth, which cannot be observed, drives diet and health.", "wealth>diet wealth>health ?wealth"),
        ("Wealth affects diet and health, but it is unobserved.", "wealth>diet wealth>health ?wealth"),
        ("Diet affects sleep, and through it health.", CHAIN),
        ("The only links are: diet on sleep; sleep on health.", CHAIN),
        ("The arrows run from diet to sleep and from sleep to health.", CHAIN),
        ("Diet affects sleep, and sleep affects health. There is no arrow from diet to health.", CHAIN),
        ("Diet affects sleep and sleep affects health. Diet does not directly influence health.", CHAIN),
        ("Diet drives sleep and weight, each of which drives health.", DIAMOND),
        ("Diet drives sleep and weight, which both drive health.", DIAMOND),
        ("Health depends on sleep and weight, and those two depend on diet.", DIAMOND),
        ("Diet is a cause of sleep and weight; sleep of health; and weight of health.", DIAMOND),
        ("Diet affects sleep, and both affect health.", f"{CHAIN} diet>health"),
        ("Diet affects health partly through sleep and partly directly.", f"{CHAIN} diet>health"),
        (
            "Diet affects health. Wealth, normally hidden, affects both.",
            "diet>health wealth>diet wealth>health ?wealth",
        ),
        ("Wealth was never recorded and affects diet and health.", "wealth>diet wealth>health ?wealth"),
        ("Wealth affects diet and health, and we cannot observe it.", "wealth>diet wealth>health ?wealth"),
        ("Wealth affects diet and health, and we measured it.", "wealth>diet wealth>health"),
        ("Diet affects health, and the two share a hidden cause.", "diet>health diet~health"),
    ],
)
def test_edges_in_words(text, graph):
    assert drawn(text + ASKED) == set(graph.split())


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("Of three variables, A to C, A is a parent of B and C, and B of C.", "A>B A>C B>C"),
        ("Among the nodes A, B and C, A points to each of the others.", "A>B A>C"),
        ("Each line gives a node and its parents:\nB: A\nC: A, B\n", "A>B A>C B>C"),
        ("A -> B -> C. Dotted arcs for latent confounders tie A with C, and B with C.", "A>B B>C A~C B~C"),
        ("A -> B -> C, plus a hidden U with U -> A and U -> C.", "A>B B>C U>A U>C ?U"),
        ("A -> C, U -> A, V -> C. U and V are unobserved.", "A>C U>A V>C ?U ?V"),
    ],
)
def test_edges_between_letters(text, graph):
    assert drawn(f"{text} Can the effect of A on C be identified?") == set(graph.split())


@pytest.mark.parametrize(
    ("question", "adjusting_is_favoured"),
    [
        ("Is it better to split their correlation by wealth than to pool it?", True),
        ("Rather than pooling, is it more correct to stratify by wealth?", True),
        ("Is ignoring wealth more correct than looking within each level of wealth?", False),
        ("The first analyst simply splits their correlation by wealth. The second uses the overall correlation. "
         "Is the first approach better than the second?", True),
        ("Kim takes their raw correlation, while Lee takes it at each value of wealth. "
         "Is Kim's method better than Lee's?", False),
    ],
)  # fmt: skip
def test_which_method_is_favoured(question, adjusting_is_favoured):
    asked = read_prose(FORK + AIM + question).asked
    assert asked.compares_methods
    assert asked.through == (("wealth",) if adjusting_is_favoured else ())


@pytest.mark.parametrize(
    "text",
    [
        f"Some doubt diet affects health.{ASKED}",
        f"Diet wrecks sleep, and sleep affects health.{ASKED}",
        f"Diet affects sleep or health.{ASKED}",
        f"Diet affects health. That is not the whole graph.{ASKED}",
        f"Diet affects health. There are other hidden causes.{ASKED}",
        f"Diet affects sleep and health. Diet does not affect health through sleep.{ASKED}",
        f"Diet affects sleep. There is a path from diet to health.{ASKED}",
        f"Diet affects health and vice versa.{ASKED}",
        f"Diet affects health only in winter.{ASKED}",
        f"Diet and sleep affect health and weight respectively.{ASKED}",
        f"{FORK}Is adjusting for wealth and luck enough to get the effect of diet on health?",
        "A -> B -> C. Perhaps A and C share a hidden cause. Is the effect of A on C identifiable?",
        "B: A\nC: A, B\nIs the effect of A on C identifiable?",
        "Diet might affect health. Does diet affect health?",
        f"{FORK}Is the direct effect of diet on health identifiable?",
        f"{FORK}Is it impossible to identify the effect of diet on health?",
        f"{FORK}{AIM}Is pooling less correct than stratifying by wealth?",
    ],
)
def test_what_is_doubtful_is_declined(text):
    with pytest.raises(Unreadable):
        read_prose(text)


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("Neither wealth nor age affects diet.", ""),
        ("Age affects neither diet nor health.", ""),
        ("Age affects diet and health, and is hidden.", "age>diet age>health ?age"),
        ("Age affects both. Everything is observed except age.", "age>diet age>health ?age"),
        ("Age affects both. All but age are measured.", "age>diet age>health ?age"),
        ("Age, about which we know nothing, affects both.", "age>diet age>health ?age"),
        ("Age affects both. There is no confounder other than age.", "age>diet age>health"),
        ("An unknown factor affects both.", "hidden>diet hidden>health ?hidden"),
        ("Age drives its marketing budget and diet.", "age>marketing_budget age>diet"),
        ("Whether someone requires care depends on diet.", "diet>care"),
        ("The choice of bus or tram affects diet.", "bus_tram>diet"),
        ("There is a chain of effects and nothing more: age to sleep, sleep to diet.", "age>sleep sleep>diet"),
    ],
)
def test_what_a_second_sentence_adds(text, more):
    assert drawn(f"Diet affects health. {text}{ASKED}") == {"diet>health", *more.split()}


@pytest.mark.parametrize(
    "text",
    [
        "Age affects sleep, sleep health.",
        "Age affects sleep, wealth age, and wealth health.",
        "It is false that wealth affects diet.",
        "It is unlikely that wealth affects diet.",
        "Wealth barely affects diet.",
        "Wealth instead of age affects diet.",
        "Age affects diet and not health.",
        "Age affects diet without affecting sleep.",
        "Something else affects both.",
        "There may be confounding.",
        "There is no hidden confounder except wealth.",
        "Mental health affects sleep.",
        "Blood pressure affects diet. Work pressure affects health.",
        "Diet affects sales last year. Sales this year affect health.",
        "Diet affects wages. Income affects sleep.",
        "Age affects both. We do not know their age.",
        "Age affects both. Age is impossible to measure.",
        "Age affects both. The age column was lost.",
        "Age affects both. They were not measured.",
        "The same goes for age. Age affects diet.",
    ],
)
def test_a_doubtful_second_sentence_is_declined(text):
    with pytest.raises(Unreadable):
        read_prose(f"Diet affects health. {text}{ASKED}")


CONFOUNDED = "diet>health wealth>diet wealth>health"
FRONT_DOOR = f"{CHAIN} wealth>diet wealth>health ?wealth"


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("Diet -> sleep -> health, with hidden wealth causing both diet and health.", FRONT_DOOR),
        ("Diet -> sleep -> health, plus unmeasured wealth muddying both diet and health.", FRONT_DOOR),
        ("Diet -> sleep -> health, and unobserved wealth lies behind diet and health.", FRONT_DOOR),
        ("Diet -> sleep -> health, where diet means a vegan diet.", CHAIN),
        ("Diet wrecks health only through sleep.", CHAIN),
        ("Sleep fully mediates the effect of diet on health.", CHAIN),
        ("All of diet's effect on health goes through sleep.", CHAIN),
        ("The only way diet affects health is by changing sleep.", CHAIN),
        ("Diet cannot affect health except through sleep.", CHAIN),
        ("The report says that diet affects sleep. I think sleep affects health.", CHAIN),
        ("Sleep partly mediates the effect of diet on health.", f"{CHAIN} diet>health"),
        ("Diet affects health. Part of that goes through sleep.", f"{CHAIN} diet>health"),
        ("Diet affects health in two ways: directly, or by changing sleep.", f"{CHAIN} diet>health"),
        ("Diet has a direct effect on health and an indirect one through sleep.", f"{CHAIN} diet>health"),
        ("Diet improves sleep, which helps health, but it also harms health directly.", f"{CHAIN} diet>health"),
        ("Diet affects health. Wealth is the only confounder.", CONFOUNDED),
        ("Diet affects health, with wealth as the only confounder.", CONFOUNDED),
        ("Diet affects health, confounded by wealth.", CONFOUNDED),
        (f"{FORK}The only common cause is wealth.", CONFOUNDED),
        ("Diet affects health. Wealth affects both and nobody wrote it down.", f"{CONFOUNDED} ?wealth"),
        ("Diet affects health. We did not ask about wealth, which affects both.", f"{CONFOUNDED} ?wealth"),
        ("Advice is an instrument for diet. Diet affects health.", "advice>diet diet>health"),
        ("Advice nudges diet and affects health in no other way. Diet affects health.", "advice>diet diet>health"),
        ("Suppose diet and sleep are unrelated to start with, and each affects health.", "diet>health sleep>health"),
        ("Wealth drives diet and health, and neither of those affects the other.", "wealth>diet wealth>health"),
    ],
)
def test_routes_and_confounders(text, graph):
    assert drawn(text + ASKED) == set(graph.split())


@pytest.mark.parametrize(
    "text",
    [
        "Diet predicts health only through sleep.",
        "Sleep mediates the effect of diet on health.",
        "Diet -> health, with hidden wealth.",
        "The report says that diet affects health, but I doubt it.",
        "Diet affects health. Wealth is not the only confounder.",
        "Diet affects sleep, and sleep affects health. Wealth is the only confounder.",
        "Advice is not a valid instrument for diet. Diet affects health.",
    ],
)
def test_a_doubtful_route_or_confounder_is_declined(text):
    with pytest.raises(Unreadable):
        read_prose(text + ASKED)


@pytest.mark.parametrize(
    "figures",
    [
        "P(diet and health) = 24%. P(diet and no health) = 6%. P(no diet and health) = 35%.",
        "P(diet) = 40%. P(health) = 60%.",
    ],
)
def test_a_hidden_cause_does_not_rule_out_the_effect_that_is_asked_about(figures):
    text = f"Wealth isn't observed and drives both diet and health. {figures} What is the effect of diet on health?"
    assert "diet>health" in drawn(text)


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("Diet affects health. The catch is that wealth, which we record, affects both.", CONFOUNDED),
        ("Diet affects health. There is no confounding other than wealth.", CONFOUNDED),
        ("Diet affects health, but so does wealth, which also affects diet.", CONFOUNDED),
        ("Wealth comes before diet and affects both diet and health. Diet affects health.", CONFOUNDED),
        (f"{FORK}Only diet and health are observed.", f"{CONFOUNDED} ?wealth"),
        (f"{FORK}I only have wealth in my spreadsheet.", CONFOUNDED),
        ("Diet affects health. Wealth affects both, though we have no figures for it.", f"{CONFOUNDED} ?wealth"),
        ("Diet affects health. Wealth drives both and is impossible to measure.", f"{CONFOUNDED} ?wealth"),
        ("Diet affects health in its own right and through sleep.", f"{CHAIN} diet>health"),
        ("Diet affects sleep, which together with diet affects health.", f"{CHAIN} diet>health"),
        ("Diet -> sleep -> health, with a direct effect as well.", f"{CHAIN} diet>health"),
        ("Diet -> sleep -> health, with no direct effect.", CHAIN),
        ("Diet -> sleep -> health. There may also be a direct effect.", f"{CHAIN} diet>health"),
        ("Diet affects health mostly through sleep.", f"{CHAIN} diet>health"),
        ("Diet affects health through sleep, among other things.", f"{CHAIN} diet>health"),
        (
            "Diet affects health only via sleep. Wealth affects diet and health, isn't measured, "
            "and has no effect on sleep.",
            FRONT_DOOR,
        ),
        ("Diet leads to sleep leads to health.", CHAIN),
        ("Diet and sleep both affect health and are otherwise unrelated.", "diet>health sleep>health"),
    ],
)
def test_what_is_said_in_passing_leaves_its_mark(text, graph):
    assert drawn(text + ASKED) == set(graph.split())
