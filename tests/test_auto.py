"""Which method `auto` hands a question to."""

import json

import pytest
from model_server import Response
from scripted import Scripted

import whyso

TEXTBOOK = (
    "Salt affects rust. The probability of rust given salt is 30%. The probability of rust given no salt is 10%. "
    "Will salt increase the chance of rust?"
)
GUESSED = TEXTBOOK.replace("Will salt", "Will coarse salt")
FREE = "salt affects rust: 30% of salted cars rust vs 10% of the others, so is salt making it worse??"
DRAFT = {
    "graph": ["salt -> rust"],
    "facts": ["P(rust=1 | salt=1) = 30%", "P(rust=1 | salt=0) = 10%"],
    "query": "ATE(salt -> rust) > 0",
}
BEYOND = '{"decline": "beyond_notation", "why": "It asks about a feedback loop."}'


def ask(question, *replies, **options):
    return whyso.ask(question, model=Scripted(replies), **options)


@pytest.mark.parametrize(
    ("question", "status"),
    [
        (TEXTBOOK, "solved"),
        (f"Salt and rust share a hidden common cause. {TEXTBOOK}", "undetermined"),
        (f"The probability of rust is 90%. {TEXTBOOK}", "inconsistent"),
    ],
)
def test_where_the_reader_is_certain_the_model_is_not_called(question, status):
    answer = ask(question)
    assert (answer.method, answer.status, answer.usage.model_calls) == ("builtin", status, 0)


@pytest.mark.parametrize("question", [FREE, GUESSED])
def test_what_the_reader_declines_or_guesses_at_goes_to_formalize(question):
    answer = ask(question, json.dumps(DRAFT))
    assert (answer.method, answer.answer, answer.value, answer.usage.model_calls) == ("formalize", "yes", 0.2, 1)
    assert answer.trace[0].step == "route"


def test_with_no_model_the_reader_has_the_last_word():
    assert whyso.ask(FREE).status == "unreadable"
    answer = whyso.ask(GUESSED)
    assert (answer.method, answer.answer, len(answer.assumptions)) == ("builtin", "yes", 1)


@pytest.mark.parametrize("replies", [["?"] * 3, [BEYOND], [RuntimeError("down")]])
def test_the_readers_answer_stands_where_the_model_gives_no_problem(replies):
    answer = ask(GUESSED, *replies)
    assert (answer.method, answer.answer) == ("builtin", "yes")
    assert "coarse salt" in answer.assumptions[0]


def test_an_answer_holds_neither_the_providers_words_nor_its_address(model_server):
    model_server.say(Response(401, {"error": {"message": "Closed for org-private."}}))
    answer = whyso.ask(GUESSED, model="small")
    assert (answer.answer, answer.trace[-1].details) == ("yes", ["The language model answered 401."])


def test_an_answer_does_not_say_where_the_readers_weights_should_be(monkeypatch):
    def absent(_):
        raise whyso.NotSetUp("No weights in /srv/private.")

    monkeypatch.setattr("whyso.graphs.builtin.graph.graph.invoke", absent)
    answer = ask(FREE, json.dumps(DRAFT))
    assert answer.answer == "yes"
    assert "/srv/private" not in answer.model_dump_json()


def test_a_failing_model_is_an_error_where_the_reader_has_no_answer():
    with pytest.raises(whyso.ModelFailed):
        ask(FREE, RuntimeError("down"))


@pytest.mark.parametrize(
    ("replies", "status"),
    [
        ([json.dumps(DRAFT | {"graph": ["salt -> rust", "salt <-> rust"]})], "undetermined"),
        (['{"decline": "not_causal"}'], "unreadable"),
        (["?"] * 3, "unreadable"),
    ],
)
def test_no_guess_follows_the_engine_or_a_failure(replies, status):
    answer = ask(FREE, *replies)
    assert (answer.method, answer.status, answer.usage.model_calls) == ("formalize", status, len(replies))


def test_a_question_beyond_the_notation_gets_an_unverified_answer():
    steps = ["wages -> prices -> wages", "effect", "P(prices | do(wages))", "none", "none", "Answer: yes"]
    answer = ask("Wages and prices chase each other. Would a pay rise lift prices?", BEYOND, *steps, widths=[1] * 6)
    assert (answer.method, answer.status, answer.answer) == ("causal-tot", "unverified", "yes")
