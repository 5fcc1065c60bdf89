"""The first wrong step, vote splits and the faults of programs, from the traces that the methods really make."""

import json

import pytest
from scripted import CutOff, Scripted, ScriptedSandbox, run

import whyso
from whyso.evaluation.analysis.diagnosis import diagnose
from whyso.evaluation.analysis.prose import graph_in, kinds_in, plain
from whyso.evaluation.analysis.steps import first_wrong_step
from whyso.evaluation.answering import Attempt
from whyso.evaluation.benchmark import Question
from whyso.evaluation.cladder import read_cladder
from whyso.evaluation.making.generating import generated
from whyso.evaluation.questions import read_questions
from whyso.evaluation.scoring import score
from whyso.evaluation.truth import Truth
from whyso.graphs.with_model import graph_of
from whyso.problem.errors import InvalidInput
from whyso.sandbox.run import Run

TEXT = (
    "Clay has a direct effect on mulch and survival. Mulch has a direct effect on survival. The probability of clay is "
    "45%. The probability of survival given mulch and clay is 43%. Will mulch increase the chance of survival?"
)
TRUTH = Truth(
    variables={"Z": ["clay"], "X": ["mulch"], "Y": ["survival"], "W": ["worms"]},
    graph=["Z -> X", "Z -> W -> Y", "X -> Y"],
    query_type="ate",
    data=["P(Z=1) = 0.45", "P(Y=1 | X=1, Z=1) = 0.43"],
)
STEPS = {
    1: "Clay -> Mulch, Clay -> Survival, Mulch -> Survival",
    2: "This is not a conditional probability. It is an average treatment effect.",
    3: "P(S | do(M)) - P(S | do(not M)) > 0",
    4: "P(no clay) = 55%\nP(S | M, C) = 0.43",
    5: "Adjust for clay.",
    6: "It is negative.\nAnswer: no",
}


def chain(changes=None):
    return "\n\n".join(f"### **Step {n} (x):**\n{text}" for n, text in (STEPS | (changes or {})).items())


def diagnosed(method, replies, sandbox=None, truth=TRUTH, **options):
    answer = run(graph_of(method), TEXT, Scripted(replies), sandbox=sandbox, **options)
    return diagnose(score(Question(1, "", TEXT, "yes", None, {}, truth=truth), Attempt(answer), 0))


@pytest.mark.parametrize(
    ("changes", "step"),
    [
        ({}, "later step"),
        ({1: "A -> B, A -> C, B -> C"}, "later step"),
        ({1: "Mulch -> Clay, Clay -> Survival, Mulch -> Survival", 2: "A marginal probability."}, "graph"),
        ({1: "Let X = clay, Y = mulch, Z = survival.\nY -> X -> Z, Y -> Z"}, "graph"),
        ({1: "X = clay\nY = mulch and Z = survival\nY -> X -> Z, Y -> Z"}, "graph"),
        ({1: "X = clay\nY = mulch and Z = survival\nX -> Y -> Z, X -> Z"}, "later step"),
        ({1: "Mulch -> Survival"}, "graph"),
        ({1: f"{STEPS[1]}, Luck -> Clay"}, "graph"),
        ({2: "A conditional probability, not an average treatment effect.", 4: "None."}, "query type"),
        ({3: "P(S | M) > P(S | not M)"}, "formal query"),
        ({4: "P(C) = 0.45, P(S, M, C) = 0.43"}, "data"),
        ({4: "P(C) = 0.45, P(S | M, C) = 0.34"}, "data"),
        ({1: "It is a triangle."}, "unclear"),
    ],
)
def test_the_first_wrong_step_of_a_chain(changes, step):
    assert diagnosed("causal-cot", [chain(changes)]).step == step


@pytest.mark.parametrize(
    "text",
    [
        "The causal graph is clay soil → mulch → survival because of roots.\n- clay soil → survival",
        "- **C**: clay\n- **M**: mulch\n- **S**: survival\n\\( C \\rightarrow M \\), $C \\to S$ and S <- M",
        "Clay (C) -> Mulch (M); Clay (C) -> Survival (S); M -> S",
        '1. clay_soil -> mulch\n2. clay_soil -> survival (direct, and strong)\n3. "mulch --> survival"',
        "C (clay) -> M (mulch), C -> S (survival), and so does mulch (M -> S).",
    ],
)
def test_graphs_as_models_write_them(text):
    drawn = graph_in(plain(text))
    assert {(cause[0] + effect[0]).lower() for cause, effect in drawn.edges} == {"cm", "cs", "ms"}
    assert len(drawn.nodes) == 3


def test_the_kind_that_is_named_first_and_most_exactly_counts():
    assert kinds_in("A counterfactual: the average treatment effect on the treated.") == {"ett"}
    assert kinds_in("It is about intervening.") >= {"ate"}
    assert kinds_in("Hard to say.") is None


def test_a_tree_is_judged_by_the_candidates_that_it_kept():
    kinds = json.dumps({"candidates": [STEPS[2], "A natural direct effect."]})
    for scores, step in ([9, 2], "later step"), ([2, 9], "query type"):
        replies = [STEPS[1], kinds, json.dumps({"scores": scores}), *(STEPS[n] for n in range(3, 7))]
        assert diagnosed("causal-tot", replies, widths=(1, 2, 1, 1, 1, 1)).step == step


def test_a_vote_is_judged_by_a_chain_that_won():
    right = chain({6: "Answer: yes"})
    found = diagnosed("self-consistency", [right, chain({4: "None."}), chain()], samples=3)
    assert (found.step, found.split) == ("data", "2 to 1")
    found = diagnosed("self-consistency", [right, right, "Hm.", "Hm."], samples=3)
    assert (found.step, found.split) == ("", "2 to 0, 1 unreadable")


def test_nothing_is_blamed_without_steps_or_without_a_truth():
    assert diagnosed("io", ["No."]).step == diagnosed("causal-cot", [chain()], truth=None).step == ""


def program(body):
    return f"```python\n{body}\n```"


SOUND = "v = 0.43 - 0.45\nprint('Value:', v)\nprint('Verdict:', 'yes' if v > 0 else 'no')"
NO = "Value: -0.02\nVerdict: no"


@pytest.mark.parametrize(
    ("reply", "output", "kind"),
    [
        ("I would rather not.", None, "wrote no whole program"),
        (CutOff(program(SOUND)), None, "wrote no whole program"),
        (program(SOUND), Run("", "NameError", "crash", "It ended.", 1), "crashed"),
        (program(SOUND), Run("", "", "time", "Too slow.", 1), "passed a limit of the sandbox"),
        (program(SOUND), "Value: nan", "printed no usable result"),
        (program(SOUND.replace("0.43 - 0.45", "0.7 - 0.72")), NO, "used none of the question's numbers"),
        (program(SOUND.replace("0.45", "0.451")), NO, "used a number that was not stated"),
        (program(f"import numpy\nnumpy.random.seed(1)\n{SOUND}"), NO, "drew random samples"),
        (program(f"m = 'backdoor.propensity_score_matching'\n{SOUND}"), NO, "used an unsound estimator"),
        (program("print('Value:', 0.43 - 0.45)\nprint('Verdict: no')"), NO, "did not calculate its result"),
    ],
)
def test_the_faults_of_programs(reply, output, kind):
    found = diagnosed("causal-pot", [reply], ScriptedSandbox([output]), repairs=0)
    assert (found.sent_back, found.lost_to) == ((kind,), kind)


@pytest.mark.parametrize(
    ("edges", "reading", "lost_to"),
    [
        ('("mulch", "clay"), ("clay", "survival")', "Answer: no", "ran, with a wrong graph"),
        ('("mulch", "survival")', "Answer: no", "ran, with a wrong formula or reading"),
        ("", "Answer: yes", "the model disputed or garbled the output"),
    ],
)
def test_a_mended_program_that_still_loses(edges, reading, lost_to):
    replies = ["No code.", program(f"graph = nx.DiGraph([{edges}])\n{SOUND}"), reading]
    found = diagnosed("causal-pot", replies, ScriptedSandbox([NO]))
    assert (found.sent_back, found.lost_to) == (("wrote no whole program",), lost_to)


def test_a_solved_problem_is_compared_with_a_generated_truth():
    for row in {row["query_type"]: row for row in generated(24, seed=4)}.values():
        text, truth = row["question"], Truth(**row["truth"])
        answer = whyso.ask(text)
        other_kind = "nde" if truth.query_type != "nde" else "ate"
        assert first_wrong_step(answer, truth, text) == "later step", row
        assert first_wrong_step(answer, truth.model_copy(update={"graph": ["Y -> X"]}), text) == "graph"
        assert first_wrong_step(answer, truth.model_copy(update={"query_type": other_kind}), text) == "query type"
        answer.problem.facts = [fact.replace("%", ".5%") for fact in answer.problem.facts]
        assert first_wrong_step(answer, truth, text) == ("data" if truth.data else "later step")


def test_the_truth_is_read_from_files(tmp_path):
    reasoning = "Let X = mulch; V1 = clay; Y = survival.\nV1->X,V1->Y\nP(Y)\nP(V1=1) = 0.45\n0.45 > 0"
    path = tmp_path / "set.csv"
    path.write_text(f'prompt,label,query_type,reasoning\nClay is unobserved.,yes,ate,"{reasoning}"\nWhy?,no,ate,nan')
    assert [question.truth for question in read_cladder(path).questions] == [
        Truth(
            variables={"X": ["mulch"], "V1": ["clay"], "Y": ["survival"]},
            graph=["V1 -> X", "V1 -> Y"],
            unobserved=["V1"],
            query_type="ate",
            data=["P(V1=1) = 0.45"],
        ),
        None,
    ]
    path.write_text('question,truth\nWhy?,"{""graph"": [""A -> B""]}"')
    [question] = read_questions(path).questions
    assert (question.truth.edges(), question.groups) == ({("A", "B")}, {})
    path.write_text("question,truth\nWhy?,known")
    assert read_questions(path).questions[0].groups == {"truth": "known"}
    path.write_text('question,truth\nWhy?,"{""graph"": 3}"')
    with pytest.raises(InvalidInput, match='line 2: "truth" is malformed at graph'):
        read_questions(path)
