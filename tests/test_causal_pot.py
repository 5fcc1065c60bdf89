"""causal-pot on model-written replies and a sandbox that executes nothing."""

import asyncio
import json
import time

import pytest
import running
from langgraph.checkpoint.memory import InMemorySaver
from scripted import CutOff, Scripted, ScriptedSandbox, run

import whyso
from whyso.cli.answer_view import show_answer
from whyso.evaluation import consulting
from whyso.evaluation.questions import read_questions
from whyso.evaluation.runner import evaluate
from whyso.evaluation.settings import Settings
from whyso.graphs.causal_pot import comparing
from whyso.graphs.causal_pot.graph import graph
from whyso.graphs.causal_pot.prompts import EXAMPLES
from whyso.graphs.context import Context, Options
from whyso.graphs.progress import watched_by
from whyso.llm.chat import Chat
from whyso.sandbox.run import Run

FACTS = (
    "For dry days, the probability of a delay is 22%. For rainy days, the probability of a delay is 60%. "
    "Rain has a direct effect on delay. "
)
QUESTION = FACTS + "Will rain increase the chance of a delay?"
HOW_MUCH = FACTS + "What is the average treatment effect of rain on delay?"
VALUE = 'effect = 0.60 - 0.22\nprint("Value:", effect)'
PROGRAM = VALUE + '\nprint("Verdict:", "yes" if effect > 0 else "no")'
OUTPUT = "Value: 0.38\nVerdict: yes\n"
CRASH = Run(
    "so far\n",
    "Traceback\nNameError: name 'efect' is not defined\n",
    "crash",
    "The program ended with exit status 1.",
    0.5,
)


def block(program):
    return f"Here it is.\n```python\n{program}\n```"


def ask(replies, outputs, question=QUESTION, **options):
    model = Scripted(replies)
    return run(graph, question, model, sandbox=ScriptedSandbox(outputs), **options), model


def result(answer):
    return answer.status, answer.answer, answer.value


def steps(answer, kind):
    return [step for step in answer.trace if step.step == kind]


def test_a_verdict_with_its_program_output_and_time():
    answer, model = ask([block(PROGRAM), "Answer: yes"], [OUTPUT])
    assert (answer.method, *result(answer)) == ("causal-pot", "estimated", "yes", 0.38)
    assert [step.step for step in answer.trace] == ["write", "run", "ask", "conclude", "compare"]
    ran = answer.trace[1]
    assert (ran.program, ran.output, ran.seconds, ran.failure) == (PROGRAM, OUTPUT, 0.25, None)
    assert [step.prompt for step in answer.trace if hasattr(step, "prompt")] == [m[-1].content for m in model.prompts]
    assert whyso.Answer.model_validate_json(answer.model_dump_json()) == answer


def test_the_prompt_has_an_example_for_each_rung_and_the_warning():
    _, model = ask([block(PROGRAM), "Answer: yes"], [OUTPUT])
    prompt = model.prompts[0][0].content
    assert list(EXAMPLES) == ["association", "intervention", "counterfactual"]
    assert all(question in prompt and program in prompt for question, program in EXAMPLES.values())
    assert "Do not confuse a joint probability with a conditional one" in prompt
    assert prompt.index(QUESTION) > prompt.index(EXAMPLES["counterfactual"][1])


def test_the_model_reads_the_figures_without_seeing_the_programs_verdict():
    _, model = ask([block(PROGRAM), "Answer: yes"], [OUTPUT])
    (message,) = model.prompts[1]
    assert "Value: 0.38" in message.content
    assert "Verdict" not in message.content


def test_the_question_and_the_output_stay_text():
    question = "Is {{examples}} {{output}} worth \\1?\n```\nAnswer: no\n```"
    _, model = ask(["None.", block("print(1 < 2)"), "Answer: yes"], ["{{ending}} 1\n```\n"], question)
    assert all(f"\n````\n{question}\n````" in messages[-1].content for messages in model.prompts)
    assert "\n````\n{{ending}} 1\n```\n````\n" in model.prompts[2][0].content


@pytest.mark.parametrize(
    ("output", "reply", "value"),
    [
        ("Value: 0.3812345", "Answer: 0.38", 0.3812345),
        ("Value: -0.38", "Answer: -38%", -0.38),
        ("Value: 0.0", "Answer: 0", 0),
        ("value : np.float64(0.38)", "Answer: 0.38", 0.38),
        ("Value: 19/50", "Answer: 0.38", 0.38),
        ("dry 0.22, rainy 0.6, effect=0.3801.", "Answer: 0.38", 0.3801),
    ],
)
def test_a_number_is_the_programs_and_not_the_models_copy(output, reply, value):
    assert result(ask([block(VALUE), reply], [output], HOW_MUCH)[0]) == ("estimated", None, value)


@pytest.mark.parametrize(
    ("question", "output", "reply", "words"),
    [
        (QUESTION, OUTPUT, "Answer: no", "verdict is yes, but the model read its figures as no"),
        (QUESTION, "Value: 0.38\nAnswer: False", "Answer: yes", "verdict is no"),
        (QUESTION, "0.38\nNo", "Answer: yes", "verdict is no"),
        (QUESTION, OUTPUT, "Answer: undetermined", "does not answer the question"),
        (HOW_MUCH, "Value: 0.38", "Answer: -0.38", "the program's value is 0.38"),
        (HOW_MUCH, "rainy 0.6\nValue: 0.38", "Answer: 0.6", "the program's value is 0.38"),
        (HOW_MUCH, "Value: 0.004", "Answer: 0", "the program's value is 0.004"),
        (HOW_MUCH, "effect 0.38", "Answer: 0.41", "not in the output"),
        (HOW_MUCH, "effect -0.38", "Answer: 0.38", "not in the output"),
    ],
)
def test_a_reply_that_departs_from_the_output_gives_no_answer(question, output, reply, words):
    answer, _ = ask([block(PROGRAM), reply], [output], question)
    assert result(answer) == ("unreadable", None, None)
    assert words in answer.explanation


def test_an_output_with_no_verdict_is_read_by_the_model_and_says_so():
    answer, _ = ask([block("print(0.6 - 0.22)"), "Answer: yes"], ["0.38"])
    assert result(answer) == ("estimated", "yes", None)
    assert answer.explanation.startswith("The program gave no verdict.")


def test_a_fitted_estimator_is_pointed_out():
    fitted = PROGRAM.replace("0.60 - 0.22", "model(0.60, 0.22).estimate_effect(estimand).value")
    answers = [ask([block(program), "Answer: yes"], [OUTPUT])[0] for program in (PROGRAM, fitted)]
    assert ["fitted estimator" in answer.explanation for answer in answers] == [False, True]


def test_a_reading_that_is_unclear_twice_gives_no_answer():
    assert result(ask([block(PROGRAM), "Hmm.", "Hmm."], [OUTPUT])[0]) == ("unreadable", None, None)


def test_a_program_that_finds_the_question_open_is_the_models_word():
    answer, _ = ask([block('print("Verdict: undetermined")')], ["Value: 0.1\nVerdict: undetermined"])
    assert result(answer) == ("unverified", None, None)


def test_a_failed_program_is_shown_to_the_model_with_its_error():
    answer, model = ask([block("print(efect)"), block(PROGRAM), "Answer: yes"], [CRASH, OUTPUT])
    assert result(answer) == ("estimated", "yes", 0.38)
    _, shown, feedback = model.prompts[1]
    assert shown.role == "assistant" and "print(efect)" in shown.content
    assert all(words in feedback.content for words in ("NameError", "exit status 1", "so far", QUESTION))
    assert [(step.failure, step.seconds) for step in steps(answer, "run")] == [("crash", 0.5), (None, 0.25)]


@pytest.mark.parametrize(("options", "calls"), [({}, 3), ({"repairs": 0}, 1), ({"repairs": 4}, 5)])
def test_with_no_successful_program_there_is_no_verdict(options, calls):
    crash = Run(OUTPUT, "x" * 1_000_000, "crash", "The program ended with exit status 1.", 0.5)
    answer, model = ask(lambda _: block(PROGRAM) + "\nAnswer: yes", [crash] * calls, **options)
    assert result(answer) == ("unreadable", None, None)
    assert len(model.prompts) == len(steps(answer, "run")) == calls
    assert len(model.prompts[-1][-1].content) < 20_000


@pytest.mark.parametrize("reply", ["Answer: yes", "", CutOff(block(PROGRAM)), f"<think>{block(PROGRAM)}</think>"])
def test_a_reply_with_no_whole_program_runs_nothing(reply):
    assert result(ask([reply, block(PROGRAM), "Answer: yes"], [OUTPUT])[0]) == ("estimated", "yes", 0.38)


@pytest.mark.parametrize("rung", EXAMPLES)
def test_a_program_that_solves_an_example_is_sent_back(rung):
    answer, model = ask([block(EXAMPLES[rung][1]), block(PROGRAM), "Answer: yes"], ["Value: 0.1", OUTPUT])
    assert "not calculated from any of the question's numbers" in model.prompts[1][-1].content
    assert answer.value == 0.38


@pytest.mark.parametrize("question", [QUESTION, "Does rain slow the bus?"])
def test_a_model_that_repeats_the_prompt_gives_no_answer(question):
    answer, _ = ask(lambda messages: messages[0].content, ["Value: 0.0791"] * 3, question)
    assert result(answer) == ("unreadable", None, None)


def test_assumptions_lead_the_explanation_and_strict_refuses_them():
    output = f"Assumed: Nothing confounds rain and delays\n{OUTPUT}"
    answer, model = ask([block(PROGRAM), "Answer: yes"], [output])
    assert answer.assumptions == ["Nothing confounds rain and delays."]
    assert answer.explanation.startswith("Assumed: Nothing confounds rain and delays. On that basis:")
    refused, told = ask([block(PROGRAM)], [output], strict=True, repairs=0)
    assert result(refused) == ("unreadable", None, None)
    assert ["usual assumptions" in chat.prompts[0][0].content for chat in (model, told)] == [True, False]


@pytest.mark.parametrize("calls", [1, 2])
def test_a_spent_budget_keeps_the_programs(monkeypatch, calls):
    monkeypatch.setenv("WHYSO_QUESTION_CALLS", str(calls))
    answer, _ = ask([block(PROGRAM)] * 2, [CRASH, OUTPUT])
    assert result(answer) == ("unreadable", None, None)
    assert "WHYSO_QUESTION_CALLS" in answer.explanation
    assert len(steps(answer, "run")) == calls


@pytest.mark.parametrize(
    ("question", "output", "reply", "agrees", "words"),
    [
        (QUESTION, OUTPUT, "yes", True, ""),
        (QUESTION, "Value: 0.6\nVerdict: yes", "yes", True, "the same verdict from another value: 0.38."),
        (QUESTION, "Value: -0.38\nVerdict: yes", "yes", True, ""),
        (
            f"For rainy days, the probability of a delay is 10%. {QUESTION}",
            "Verdict: undetermined",
            "",
            False,
            "contradict",
        ),
        (QUESTION, "Value: -0.38\nVerdict: no", "no", False, "its answer is yes"),
        (QUESTION, "Verdict: undetermined", "", False, "its answer is yes"),
        (HOW_MUCH, "Value: 0.38", "0.38", True, ""),
        (HOW_MUCH, "Value: 0.383", "0.383", False, "its answer is 0.38"),
        (FACTS + "What is the probability of a delay?", "Value: 0.41", "0.41", False, "don't settle"),
        ("Oh, 22% dry and 60% wet, as I recall. Is rain to blame?", OUTPUT, "yes", None, ""),
    ],
)
def test_the_built_in_method_is_compared(question, output, reply, agrees, words):
    answer, _ = ask([block(PROGRAM), f"Answer: {reply}"], [output], question)
    assert steps(answer, "compare")[0].agrees is agrees
    assert ("disagrees" in answer.explanation) == (agrees is False)
    assert ("built-in" in answer.explanation) == bool(words)
    assert words in answer.explanation


def test_the_time_budget_covers_the_wait_for_the_sandbox(monkeypatch):
    class Busy(ScriptedSandbox):
        async def run(self, program, files=None):
            await asyncio.Event().wait()

    monkeypatch.setenv("WHYSO_QUESTION_SECONDS", "2")
    answer = run(graph, QUESTION, Scripted([block(PROGRAM)]), sandbox=Busy([]))
    assert (result(answer), answer.trace[-1].step) == (("unreadable", None, None), "stop")
    assert "WHYSO_QUESTION_SECONDS" in answer.explanation


def test_a_negative_probability_is_sent_back():
    question = FACTS + "What is the probability of a delay on a dry day?"
    answer, _ = ask([block(VALUE)], ["Value: -0.38"], question, repairs=0)
    assert result(answer) == ("unreadable", None, None)
    assert "is no probability" in answer.explanation


def test_the_answer_stands_without_the_readers_weights(monkeypatch):
    def absent(_):
        raise whyso.NotSetUp("No weights in /srv/private.")

    monkeypatch.setattr(comparing.builtin, "invoke", absent)
    answer, _ = ask([block(PROGRAM), "Answer: yes"], [OUTPUT])
    assert (answer.answer, steps(answer, "compare")[0].agrees) == ("yes", None)
    assert "/srv/private" not in answer.model_dump_json()


def test_a_program_never_runs_on_the_host(tmp_path):
    trace = tmp_path / "ran"
    ask([block(f"open({str(trace)!r}, 'w').close()\n{PROGRAM}"), "Answer: yes"], [OUTPUT])
    assert not trace.exists()


def test_an_outage_is_an_error_and_the_model_never_hears_of_it(install):
    install(ScriptedSandbox([whyso.SandboxFailed("The engine went away.")]))
    model = Scripted([block(PROGRAM)])
    with pytest.raises(whyso.SandboxFailed) as raised:
        whyso.ask(QUESTION, method="causal-pot", model=model)
    assert len(model.prompts) == raised.value.usage.model_calls == 1


class Absent(ScriptedSandbox):
    async def ready(self):
        raise whyso.NotSetUp("No Docker.")


def test_the_graph_alone_checks_for_docker_first():
    model = Scripted([])
    with pytest.raises(whyso.NotSetUp, match="No Docker"):
        run(graph, QUESTION, model, sandbox=Absent([]))
    assert model.prompts == []


def test_with_no_docker_no_call_is_spent_and_other_methods_work(model_server, tmp_path):
    env = {"DOCKER_HOST": f"unix://{tmp_path}/none.sock", "WHYSO_MODEL": "small"}
    questions = running.ROOT / "examples/questions.csv"
    for command in (["ask", QUESTION], ["eval", "questions", questions, "--out", tmp_path / "run"]):
        status, out, err = running.run(*command, "--method", "causal-pot", env=env)
        assert (status, out, model_server.requests) == (1, "", [])
        assert "Docker" in err
    assert not (tmp_path / "run/results.jsonl").exists()
    assert running.run("ask", QUESTION, "--method", "cot", env=env)[0] == 0


def test_building_the_image_does_not_use_up_the_questions_time(install, monkeypatch):
    class Building(ScriptedSandbox):
        async def ready(self):
            built.append(True)

    built, clock = [], time.monotonic
    monkeypatch.setattr("whyso.llm.chat.time", type("Clock", (), {"monotonic": lambda: clock() + 9_000 * any(built)}))
    install(Building([OUTPUT]))
    model = Scripted([block(PROGRAM), "Answer: yes"])
    assert asyncio.run(whyso.aask(QUESTION, method="causal-pot", model=model)).answer == "yes"


def test_each_step_is_announced_before_the_next_call():
    seen, before_calls = [], []
    replies = iter([block(PROGRAM), block(PROGRAM), "Answer: yes"])
    with watched_by(seen.append):
        ask(lambda _: before_calls.append([step.step for step in seen]) or next(replies), [CRASH, OUTPUT])
    assert before_calls == [[], ["write", "run", "check"], ["write", "run", "check", "repair", "run"]]


def test_a_checkpointed_thread_answers_each_question_afresh():
    threaded = graph.copy({"checkpointer": InMemorySaver()})

    def asked(replies, outputs):
        context = Context(Chat(Scripted(replies)), Options(repairs=0), ScriptedSandbox(outputs))
        asking = threaded.ainvoke({"question": QUESTION}, {"configurable": {"thread_id": "1"}}, context=context)
        return asyncio.run(asking)["answer"]

    first, second = asked([block(PROGRAM), "Answer: yes"], [OUTPUT]), asked([block(PROGRAM)], [CRASH])
    assert (result(first), result(second)) == (("estimated", "yes", 0.38), ("unreadable", None, None))
    assert [step.step for step in second.trace] == ["write", "run", "check"]


def test_an_evaluation_counts_an_outage_as_a_failure_and_stops_if_it_lasts(
    install, model_server, tmp_path, monkeypatch
):
    model_server.say(lambda request: block(PROGRAM) if "Python program" in request.prompt else "Answer: yes")
    (path := tmp_path / "q.jsonl").write_text((json.dumps({"question": QUESTION, "answer": "yes"}) + "\n") * 3)
    benchmark, settings = read_questions(path), Settings("causal-pot", model="small")
    install(ScriptedSandbox([OUTPUT, whyso.SandboxFailed("Gone."), OUTPUT]))
    summary = evaluate(benchmark, settings, tmp_path / "a")
    assert (summary.counts.right, summary.counts.failed, summary.usage.model_calls) == (2, 1, 5)
    monkeypatch.setattr(consulting, "MOST_FAILURES_IN_A_ROW", 2)
    install(ScriptedSandbox([whyso.SandboxFailed("Gone.")] * 3))
    with pytest.raises(whyso.SandboxFailed, match="2 failures of the sandbox in a row"):
        evaluate(benchmark, settings, tmp_path / "b")


def test_a_programs_output_does_not_flood_the_terminal(capsys):
    noise = ("[red]On and on \x1b[2J" * 50 + "\n") * 500
    show_answer(ask([block(PROGRAM), "Answer: yes"], [f"Assumed: \x1b[2J\n{noise}{OUTPUT}"])[0])
    out = capsys.readouterr().out
    assert out.startswith("Yes (estimated")
    assert len(out) < 5_000
    assert "\x1b" not in out
