"""Texts that state correlations and independences, from `ask` to the evaluation's metrics."""

import csv
import json
from random import Random

import pytest

import whyso
from whyso.agents.pitfalls import check
from whyso.evaluation.corr2cause import read_corr2cause
from whyso.evaluation.runner import evaluate
from whyso.evaluation.settings import Settings
from whyso.graphs.formalize.judging import judge
from whyso.graphs.formalize.passage import Passage
from whyso.llm.chat import Reply
from whyso.reader.discovery.read import read_premises

# Only {a -> c, b -> c, c -> d} fits.
SENTENCES = [
    "Consider a closed system of four variables: {a}, {b}, {c} and {d}.",
    "{c} is associated with {a}, {b} and {d}.",
    "{a} is independent of {b}.",
    "Given {c}, {d} is independent of {a} and {b}.",
]
PREMISE = " ".join(SENTENCES).format(a="A", b="B", c="C", d="D")
OPEN = "Rain correlates with mud."


def ask(text, **options):
    return whyso.ask(text, method="builtin", **options)


@pytest.mark.parametrize(
    ("query", "wordings"),
    {
        "causes(A -> D)": "A leads to D|D is influenced by A|A is an ancestor of D|Variable A has an effect on D"
        "|A affects D, directly or indirectly",
        "causes_directly(A -> D)": "A directly affects D|A is a direct cause of D|A causes D directly|D is a child of A"
        "|D is caused directly by A|There is a direct causal link from A to D",
        "not causes_directly(A -> D)": "A has no direct effect on D|A doesn't directly cause D|A is not a parent of D",
        "causes_indirectly(A -> D)": "A indirectly causes D|A drives D through some mediator(s)"
        "|A affects another variable, which in turn affects D|A is an indirect cause of D",
        "causes(A -> D) and not causes_directly(A -> D)": "A causes D, but not directly"
        "|A is a cause of D, though not a direct one",
        "causes_indirectly(A -> D) and not causes_directly(A -> D)": "A affects D only indirectly",
        "causes(A -> C) and causes(C -> D)": "A causes D via C|A causes C, which causes D|A causes C and C causes D",
        "common_cause(A, B)": "A and B share a common cause|Some factor(s) drive(s) both A and B|A and B are confounded"
        "|There is a confounder (i.e., a common cause) of A and B|A and B have a cause in common",
        "not common_cause(A, B)": "No variable causes both A and B|A and B do not have a common cause",
        "common_effect(A, B)": "A and B jointly affect another variable|There exists a collider of A and B"
        "|There is something that is caused by both A and B",
        "causes(A -> B) or causes(B -> A)": "A causes B or B causes A",
        "not independent(A, B | D)": "A and B are dependent given D",
    }.items(),
)
def test_claims(query, wordings):
    for wording in wordings.split("|"):
        text = f"{PREMISE}\nHypothesis: {wording}."
        assert read_premises(text).query == f"follows({query})", wording
        assert read_premises(text.lower()).query == f"follows({query})".lower(), wording


@pytest.mark.parametrize(
    "claim",
    [
        "A probably causes C",
        "A causes E",
        "A causes A",
        "Only A causes C",
        "A is the only cause of C",
        "A causes not B",
        "A causes D, not indirectly",
        "A does not cause B and C",
        "A causes C or D",
        "A causes D, but not through C",
        "A directly causes D through C",
        "Some variable does not cause both A and B",
        "A and B have a hidden common cause",
        "A and D are positively correlated",
        "A causes B and B causes C or C causes D",
        "A causes C. Hypothesis: B causes C",
    ],
)
def test_claims_that_are_declined(claim):
    assert ask(f"{PREMISE} Hypothesis: {claim}.").status == "unreadable"


@pytest.mark.parametrize(
    ("sentence", "facts"),
    [
        ("A statistically depends on B.", ["not independent(A, B)"]),
        ("There is a strong correlation between A and B.", ["not independent(A, B)"]),
        ("A is not independent of B once C is known.", ["not independent(A, B | C)"]),
        ("A and B are conditionally independent given C and D.", ["independent(A, B | C, D)"]),
        ("After controlling for C, A is no longer associated with B.", ["independent(A, B | C)"]),
        ("A ⊥ B | C.", ["independent(A, B | C)"]),
        ("A does not correlate with B or C.", ["independent(A, B)", "independent(A, C)"]),
        ("A, B and C are pairwise independent.", ["independent(A, B)", "independent(A, C)", "independent(B, C)"]),
        ("A correlates with B, but C and D are unrelated.", ["not independent(A, B)", "independent(C, D)"]),
    ],
)
def test_facts(sentence, facts):
    assert read_premises(f"The variables are A, B, C and D. {sentence} Does A cause B?").problem.facts == facts


@pytest.mark.parametrize(
    "sentence",
    [
        "A correlates with D in men.",
        "A is not strongly correlated with D.",
        "A and D are almost independent.",
        "A and D are conditionally independent.",
        "A and D are independent given B or C.",
        "A and D are independent given A.",
        "A is not independent of B and C.",
        "A correlates with B and C and D correlate with A.",
        "A correlates with E.",
        "There is a hidden confounder.",
        "The last statement is false.",
        "All the statistical relations among these 5 variables are as follows:",
    ],
)
def test_every_sentence_is_used_or_the_text_is_declined(sentence):
    assert ask(f"{PREMISE} {sentence} Does A cause D?").status == "unreadable"


def test_too_many_variables_are_refused():
    with pytest.raises(whyso.LimitExceeded, match="10 variables"):
        ask(" ".join(f"v{i} correlates with w{i}." for i in range(600)))


def test_two_wordings_of_one_name_are_declined():
    answer = ask("Smoking correlates with cancer. Heavy smoking correlates with tar. Does tar cause cancer?")
    assert answer.status == "unreadable" and "one variable" in answer.explanation


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Does rain cause mud?", None),
        ("Is it true that rain causes mud?", None),
        ("Hypothesis: Rain causes mud. Is the hypothesis true?", None),
        ("Hypothesis: Rain causes mud.", "no"),
        ("Claim: rain causes mud. Is the claim valid?", "no"),
        ("Does it follow that rain causes mud?", "no"),
        ("Must rain be a cause of mud?", "no"),
        ('Can we infer the following: rain causes mud? Answer "yes" or "no".', "no"),
    ],
)
def test_a_claim_that_holds_in_some_graphs_is_not_false(question, verdict):
    answer = ask(f"{OPEN} {question}")
    assert (answer.status, answer.answer) == ("solved" if verdict else "undetermined", verdict)
    assert "mud -> Rain" in answer.explanation and "Rain -> mud" in answer.explanation
    assert not answer.assumptions


@pytest.mark.parametrize("seed", range(20))
def test_names_order_and_layout_change_nothing(seed):
    random = Random(seed)
    pool = ["A", "I", "Z", "x1", "time in bed", "cause of death", "vitamin A", "Größe", "heart rate", "rate", "B-cells"]
    names = dict(zip("abcd", random.sample(pool, 4), strict=True))
    for claim, verdict in ("{a} indirectly causes {d}", "yes"), ("{d} is a cause of {c}", "no"):
        parts = [part.format(**names) for part in random.sample([*SENTENCES, f"Hypothesis: {claim}."], 5)]
        text = random.choice([" ".join(parts), "".join(parts), "\n".join(f"- {part[:-1]}" for part in parts)])
        answer = ask(random.choice([text, text.lower()]))
        assert answer.answer == verdict, text
        assert whyso.solve(answer.problem).answer == verdict


def test_what_the_text_does_not_state_is_listed_and_strict_does_without():
    loose = "Rain correlates with mud. Hoses correlate with mud. Rain and hoses are uncorrelated. Does rain cause mud?"
    for text, unstated in (loose, 3), (f"{PREMISE} Does A cause D?", 1):
        answer, strict = ask(text), ask(text, strict=True)
        assert (answer.answer, len(answer.assumptions)) == ("yes", unstated)
        assert (strict.status, strict.assumptions, strict.missing) == ("undetermined", [], answer.assumptions)
    stated = ask(f"{PREMISE} Assume faithfulness. Does A cause D?", strict=True)
    assert (stated.answer, stated.assumptions) == ("yes", [])
    assert ask(f"{PREMISE} Hypothesis: D causes A.", strict=True).answer == "no"


def test_the_list_is_complete_only_if_the_text_says_so():
    facts, claim = "A correlates with B and C. B correlates with C.", "Hypothesis: A causes B or B causes A."
    assert ask(f"{facts} {claim}").answer == "no"
    assert ask(f"{facts} These are all the statistical relations. {claim}").answer == "yes"


def test_a_pair_left_out_of_a_complete_list_is_named():
    answer = ask("All the statistical relations are as follows: A and B correlate with C. Hypothesis: A causes C.")
    assert (answer.status, answer.missing) == ("undetermined", ["independent(A, B)"])


@pytest.mark.parametrize(
    "text",
    [
        "Mud depends on rain. Does rain cause mud?",
        "Rain correlates with mud. The probability of rain is 30%. Does rain cause mud?",
    ],
)
def test_other_kinds_of_text_are_left_alone(text):
    assert read_premises(text) is None


def test_a_model_or_an_agent_is_told_what_the_notation_takes_for_granted():
    facts = ["not independent(a, c)", "not independent(b, c)", "independent(a, b)", "no other independence"]
    problem = {"graph": ["unknown(a, b, c)"], "facts": facts, "query": "follows(causes(a -> c))"}
    passage, reply = (
        Passage("c tracks a and b, which ignore each other. So a moves c?"),
        Reply(json.dumps(problem), False),
    )
    answer = judge(passage, reply, False, None).answer
    assert (answer.answer, len(answer.assumptions)) == ("yes", 3)
    assert judge(passage, reply, True, None).answer.answer is None
    assert "hidden common cause" in check(whyso.Problem(**problem))[0]


def test_the_evaluation_scores_the_answer_yes(tmp_path):
    labelled = [("A causes C", 1), ("B causes C", 1), ("C causes D", 0), ("D causes A", 1), ("A may cause B", 1)]
    with (tmp_path / "test.csv").open("w", newline="") as file:
        rows = [[f"Premise: {PREMISE}\nHypothesis: {claim}.", label, 4] for claim, label in labelled]
        csv.writer(file).writerows([["input", "label", "num_variables"], *rows])
    evaluate(read_corr2cause(tmp_path / "test.csv"), Settings("builtin", False, None, 1), tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert [summary["metrics"][name] for name in ("precision", "recall", "f1")] == [66.6667, 50, 57.1429]
    assert summary["groups"]["num_variables"]["4"]["questions"] == 5


def test_the_sentence_that_was_not_read_is_blamed_and_not_the_question():
    text = "A correlates with B. So the almanac has it. It has said so for years. Does it follow that A causes B?"
    answer = whyso.ask(text)
    assert answer.status == "unreadable"
    assert answer.explanation.startswith('"So the almanac has it."')
