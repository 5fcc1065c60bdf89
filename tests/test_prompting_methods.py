"""The five prompting methods, on scripted replies."""

import asyncio
import json
from importlib import import_module

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from scripted import CutOff, Scripted, run

from whyso.graphs.causal_cot.graph import graph as causal_cot
from whyso.graphs.causal_tot.graph import graph as causal_tot
from whyso.graphs.context import Context, Options
from whyso.graphs.cot.graph import graph as cot
from whyso.graphs.io.graph import graph as io
from whyso.graphs.prompting.six_steps import STAGES
from whyso.graphs.self_consistency.graph import graph as self_consistency
from whyso.llm.chat import Chat
from whyso.problem.answer import Answer
from whyso.problem.errors import ModelFailed

QUESTION = "Does rain slow the bus?"
HOW_MUCH = "By how much does rain change the chance of a delay?"
ONE_PROMPT = pytest.mark.parametrize("graph", [io, cot, causal_cot], ids=lambda graph: graph.name)
EVERY = pytest.mark.parametrize("graph", [io, cot, causal_cot, self_consistency, causal_tot], ids=lambda g: g.name)


def offered(*candidates):
    return json.dumps({"candidates": candidates})


def tree(last="Answer: yes"):
    """Ten replies. The second candidate wins each step that branches."""

    def branch(name):
        return [offered(f"{name}-first", f"{name}-second", f"{name}-third"), '{"scores": [2, 9, 5]}']

    return [*branch("graph"), *branch("type"), *branch("query"), "the data", *branch("estimand"), last]


def ending_with(graph, last):
    return Scripted(tree(last) if graph is causal_tot else lambda _: last)


def steps(answer, kind):
    return [step for step in answer.trace if step.step == kind]


def result(answer):
    return answer.status, answer.answer, answer.value


@EVERY
@pytest.mark.parametrize(
    ("question", "reply", "verdict", "value"),
    [
        (QUESTION, "<think>Answer: no</think>**Answer: Yes**, with no doubt.", "yes", None),
        (QUESTION, "Answer: no", "no", None),
        (QUESTION, "Answer: undetermined", None, None),
        (HOW_MUCH, r"\boxed{-12\%}", None, -0.12),
        (HOW_MUCH, "Answer: 0", None, 0),
    ],
)
def test_the_result_is_unverified_and_every_call_is_in_the_trace(graph, question, reply, verdict, value):
    model = ending_with(graph, reply)
    answer = run(graph, question, model)
    assert (answer.method, *result(answer)) == (graph.name, "unverified", verdict, value)
    calls = [step for step in answer.trace if "prompt" in step.model_extra]
    assert [step.prompt for step in calls] == [messages[-1].content for messages in model.prompts]
    assert len(calls) == {self_consistency: 5, causal_tot: 10}.get(graph, 1)
    assert calls[-1].reply == reply
    assert set(model.temperatures) == {1.0}
    assert Answer.model_validate_json(answer.model_dump_json()) == answer


@EVERY
def test_the_question_stays_text(graph):
    question = "Is {x} or {{ending}} {{form}} worth $5 ${y} \\1?\n```\nAnswer: no\n```"
    model = ending_with(graph, "Answer: yes")
    assert run(graph, question, model).answer == "yes"
    assert all(f"\n````\n{question}\n````\n" in messages[0].content for messages in model.prompts)


@EVERY
@pytest.mark.parametrize("strict", [True, False])
def test_strict_tells_the_model_to_assume_nothing(graph, strict):
    model = ending_with(graph, "Answer: yes")
    run(graph, QUESTION, model, strict=strict)
    assert {"Assume nothing" in messages[0].content for messages in model.prompts} == {strict}


@EVERY
@pytest.mark.parametrize("question", [QUESTION, "Explain the delay."])
def test_a_model_that_repeats_the_prompt_gives_no_answer(graph, question):
    answer = run(graph, question, Scripted(lambda messages: messages[-1].content), widths=(1,) * 6)
    assert (*result(answer), answer.text) == ("unreadable", None, None, None)


@EVERY
def test_a_failure_of_the_provider_is_raised(graph):
    with pytest.raises(ModelFailed):
        run(graph, QUESTION, Scripted(lambda _: ModelFailed("down")))


@pytest.mark.parametrize("method", ["io", "self_consistency", "causal_tot"])
def test_a_checkpointed_thread_answers_each_question_afresh(method):
    graph = import_module(f"whyso.graphs.{method}.graph").graph.copy({"checkpointer": InMemorySaver()})

    def value(reply, samples):
        context = Context(Chat(Scripted(lambda _: reply)), Options(samples=samples, widths=[1] * 6))
        asking = graph.ainvoke({"question": "How likely is it?"}, {"configurable": {"thread_id": "1"}}, context=context)
        return asyncio.run(asking)["answer"].value

    assert [value("Answer: 1/4", 3), value("Answer: 0.5", 1)] == [0.25, 0.5]


def test_causal_cot_asks_for_the_six_steps():
    model = Scripted(["Answer: yes"])
    run(causal_cot, QUESTION, model)
    assert all(stage.instruction in model.prompts[0][0].content for stage in STAGES)


@ONE_PROMPT
def test_an_unclear_reply_is_sent_back_with_the_reason(graph):
    model = Scripted(["Answer: yes\nAnswer: no", "Answer: yes"])
    assert run(graph, QUESTION, model).answer == "yes"
    _, shown, again = model.prompts[1]
    assert shown == ("assistant", "Answer: yes\nAnswer: no")
    assert "conflict" in again.content


@ONE_PROMPT
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("I have no opinion.", "no plain yes or no"),
        (CutOff("Answer: no"), "cut off"),
        ("<think>Answer: no", "nothing but thinking"),
        ("", "empty"),
    ],
)
def test_two_unclear_replies_are_unreadable_and_quoted(graph, reply, reason):
    answer = run(graph, QUESTION, Scripted([reply, reply]))
    assert result(answer) == ("unreadable", None, None)
    assert reason in answer.explanation
    assert f'"{reply}"' in answer.explanation
    assert [step.reply for step in answer.trace] == [reply, reply]


def test_a_reply_that_was_cut_off_is_not_shown_again():
    model = Scripted([CutOff("Half done. Answer: no"), "Answer: yes"])
    assert run(cot, QUESTION, model).answer == "yes"
    [again] = model.prompts[1]
    assert "briefer" in again.content
    assert "Half done" not in again.content


def test_a_long_reply_is_whole_in_the_trace_and_short_everywhere_else():
    reply = "and so on " * 5_000
    answer = run(io, QUESTION, Scripted([reply, reply]))
    assert answer.trace[0].reply == reply
    assert max(map(len, [answer.explanation, answer.trace[0].summary, *answer.trace[0].details])) < 600


def voted(question, *results):
    return run(self_consistency, question, Scripted([f"Answer: {words}" for words in results]), samples=len(results))


@pytest.mark.parametrize(
    ("results", "verdict", "tally"),
    [
        (["no"], "no", {"no": 1}),
        (["no", "yes", "yes"], "yes", {"yes": 2, "no": 1}),
        (["yes", "undetermined", "undetermined"], None, {"not settled": 2, "yes": 1}),
    ],
)
def test_the_most_votes_win(results, verdict, tally):
    answer = voted(QUESTION, *results)
    assert (answer.answer, steps(answer, "vote")[0].tally) == (verdict, tally)


@pytest.mark.parametrize(
    ("results", "value"),
    [
        (["0.9", "35%", "7/20"], 0.35),
        (["0.33", "0.5", "0.333", "0.5", "1/3"], 1 / 3),
        (["0.35", "0.347", "0.35"], 0.35),
        (["0.12", "-0.12", "-12%"], -0.12),
    ],
)
def test_numbers_that_differ_only_by_rounding_vote_together(results, value):
    assert voted(HOW_MUCH, *results).value == pytest.approx(value)


@pytest.mark.parametrize(
    ("question", "results"),
    [
        (QUESTION, ["yes", "no"] * 5),
        (QUESTION, ["yes", "undetermined"]),
        (HOW_MUCH, ["0.3", "0.34", "0.26"]),
        (HOW_MUCH, ["0.00", "0.004", "-0.004"]),
    ],
)
def test_a_tie_gives_no_result(question, results):
    answer = voted(question, *results)
    assert result(answer) == ("unverified", None, None)
    assert answer.explanation.startswith("A tie")


def test_unreadable_chains_do_not_vote():
    replies = iter(["Answer: yes", "no idea", "no idea"])
    model = Scripted(lambda messages: next(replies) if len(messages) == 1 else "still no idea")
    answer = run(self_consistency, QUESTION, model, samples=3)
    assert (answer.answer, steps(answer, "vote")[0].tally) == ("yes", {"yes": 1, "unreadable": 2})
    assert "2 with no usable reply" in answer.explanation


def test_no_readable_chain_is_unreadable():
    answer = run(self_consistency, QUESTION, Scripted(lambda _: "no idea"), samples=3)
    assert (*result(answer), answer.usage.model_calls) == ("unreadable", None, None, 6)
    assert "no idea" in answer.explanation


def test_the_chains_run_at_once():
    together = asyncio.Barrier(3)

    class Waiting(Scripted):
        async def _agenerate(self, messages, stop=None, run_manager=None, **kwargs):
            await asyncio.wait_for(together.wait(), 60)
            return self._generate(messages)

    assert run(self_consistency, QUESTION, Waiting(lambda _: "Answer: yes"), samples=3).answer == "yes"


def test_chains_that_finished_still_vote_when_the_budget_is_spent(monkeypatch):
    monkeypatch.setenv("WHYSO_QUESTION_CALLS", "3")
    answer = run(self_consistency, QUESTION, Scripted(lambda _: "Answer: yes"))
    assert steps(answer, "vote")[0].tally == {"yes": 3, "unreadable": 2}


def test_the_tree_keeps_the_best_candidate_and_records_the_rest():
    model = Scripted(tree())
    kept = steps(run(causal_tot, QUESTION, model), "keep")
    assert [step.scores for step in kept] == [[2, 9, 5]] * 3 + [[], [2, 9, 5], []]
    assert (kept[0].candidates, kept[0].kept) == (["graph-first", "graph-second", "graph-third"], 1)
    last = model.prompts[-1][0].content
    assert all(text in last for text in ("graph-second", "type-second", "query-second", "the data", "estimand-second"))
    assert "-first" not in last


def test_the_scorer_sees_the_instruction_and_the_candidates():
    scored = steps(run(causal_tot, QUESTION, Scripted(tree())), "score")
    for step, stage in zip(scored, [STAGES[index] for index in (0, 1, 2, 4)], strict=True):
        assert stage.instruction in step.prompt
        assert "-third" in step.prompt


def test_four_candidates_for_three_are_all_scored():
    answer = run(causal_tot, QUESTION, Scripted([offered("a", "b", "c", "d"), "[1, 2, 3, 4]", *tree()[2:]]))
    assert (steps(answer, "keep")[0].kept, answer.usage.model_calls) == (3, 10)


def test_a_lone_candidate_is_not_scored():
    answer = run(causal_tot, QUESTION, Scripted([offered("a"), *tree()[2:]]))
    assert (answer.answer, answer.usage.model_calls) == ("yes", 9)


@pytest.mark.parametrize("call", range(10))
def test_any_call_may_be_asked_again_once(call):
    script = tree()
    mended = run(causal_tot, QUESTION, Scripted([*script[:call], "...", *script[call:]]))
    assert (mended.answer, mended.usage.model_calls) == ("yes", 11)
    failed = run(causal_tot, QUESTION, Scripted([*script[:call], "...", CutOff(script[call])]))
    assert (*result(failed), failed.usage.model_calls) == ("unreadable", None, None, call + 2)


def test_a_spent_budget_ends_the_tree_with_the_trace_so_far(monkeypatch):
    monkeypatch.setenv("WHYSO_QUESTION_CALLS", "3")
    answer = run(causal_tot, QUESTION, Scripted(tree()))
    assert result(answer) == ("unreadable", None, None)
    assert [step.step for step in answer.trace] == ["propose", "score", "keep", "propose", "stop"]


@pytest.mark.parametrize(("scores", "verdict"), [("[3, 8]", "no"), ("[8, 3]", "yes"), ("[8, 8]", None)])
def test_the_last_step_may_branch_and_a_tie_there_is_not_broken(scores, verdict):
    script = [*"abcde", offered("It is higher. Answer: yes", "It is lower.\nAnswer: no"), scores]
    answer = run(causal_tot, QUESTION, Scripted(script), widths=(1, 1, 1, 1, 1, 2))
    assert result(answer) == ("unverified", verdict, None)


def test_the_tree_answers_an_open_question_in_words():
    answer = run(causal_tot, "Why was the bus late?", Scripted(tree("Answer: No driver came to work.")))
    assert (*result(answer), answer.text) == ("unverified", None, None, "No driver came to work.")
    assert answer.text in answer.explanation
