"""Thinking blocks, JSON amid chatter, and prompt files."""

import json

import pytest

from whyso.graphs.prompting.cleaning import json_values, without_thinking
from whyso.graphs.prompting.templates import Template, fenced


@pytest.mark.parametrize(
    ("reply", "left"),
    [
        ("<think>Answer: no</think>\nAnswer: yes", "Answer: yes"),
        ("Answer: no, I guess.\n</think>\nAnswer: yes", "Answer: yes"),
        ("<think>Answer: no", ""),
        ("One <THINKING>a</THINKING>two<think>b", "One \ntwo"),
        ("<think>a<think>b</think>c</think>d", "d"),
        ("[THINK]no[/THINK]yes", "yes"),
        ("<|channel|>analysis<|message|>no<|end|><|start|>assistant<|channel|>final<|message|>yes", "yes"),
        ("I think a < b.", "I think a < b."),
    ],
)
def test_thinking_is_removed(reply, left):
    assert without_thinking(reply) == left


@pytest.mark.parametrize(
    ("reply", "values"),
    [
        ('Here it is:\n```json\n{"a": [1, 2.5]}\n```\nHope that helps!', [{"a": [1, 2.5]}]),
        ('First {"a": 1}, then ["b"].', [{"a": 1}, ["b"]]),
        ('{"a": [1, 2,], "b": "x,]",}', [{"a": [1, 2], "b": "x,]"}]),
        ("{'a': True, b: None, “c”: 'it\\'s'}", [{"a": True, "b": None, "c": "it's"}]),
        ('{"a": 1, // one\n /* two */ "b": "http://c" # three\n}', [{"a": 1, "b": "http://c"}]),
        ('{"a", "b"}', [["a", "b"]]),
        ('["a": 1]', [{"a": 1}]),
        ('{{"a": 1}}', [{"a": 1}]),
        ('["one\ntwo"]', [["one\ntwo"]]),
        (r'["\frac{1}{2} \times P(Y \mid X)\nnext"]', [["\\frac{1}{2} \\times P(Y \\mid X)\nnext"]]),
        (r'["\ud83d\ude00 \ud83d"]', [["😀 ?"]]),
        ('It\'s Y[X=1] or \\frac{1}{2} [see {"a": "}"}', [{"a": "}"}]),
        ('```\n{"a": ["b", \n```\nSorry:\n```\n{"a": 1}\n```', [{"a": 1}]),
        ("{} []", [{}, []]),
    ],
)
def test_json_is_found_and_mended(reply, values):
    assert json_values(reply) == values


@pytest.mark.parametrize(
    "reply",
    [
        '{"a": {"b": 1}, "c": ["d", "e',
        '{"a": oops, "b": {"c": 1}}',
        '{"a": oops,\n\n  "b": {"c": 1}}',
        '{"a": 1, "a": 2}',
        '["a" "b"]',
        '{"a": 1, "b"}',
        '{"a": NaN}',
        '{"a": 1/2}',
        f"[{'9' * 5000}]",
    ],
    ids=lambda reply: reply[:30],
)
def test_broken_json_gives_neither_a_guess_nor_its_parts(reply):
    assert json_values(reply) == []


def test_valid_json_is_read_as_json_reads_it():
    value = {"a\t": ['"q"', "\\frac", "é\n😀", -1.5e-7, 10**20, None, {"b": [[], {}]}], "": False}
    assert json_values(json.dumps(value)) == json_values(json.dumps(value, indent=2, ensure_ascii=False)) == [value]


def test_a_value_is_never_read_as_a_template():
    question = r"Is {{other}} or {0} worth $5, ${x} or \1?"
    assert Template('{"q": {{question}}} {{other}}').fill(question=question, other=1) == f'{{"q": {question}}} 1'


def test_a_slot_cannot_be_left_empty():
    with pytest.raises(TypeError, match="question"):
        Template("{{question}}").fill()


def test_text_cannot_close_its_fence():
    assert fenced("a\n````\nb") == "`````\na\n````\nb\n`````"
