"""The forms that a story is put in, and what is made of the replies."""

import ast
import re

import pytest
from running import ROOT

from whyso.graphs.stories.prompts import prompt_for, rendered
from whyso.graphs.stories.replies import cleaned, without_marks
from whyso.graphs.stories.sentences import sentences
from whyso.graphs.stories.story import example_of, story_of
from whyso.llm.chat import Reply
from whyso.problem.methods import FORMS

PIE = {"premise": "Mara left a pie on the sill.", "ending": "She served ice cream instead."}
TRAIN = {
    "premise": "Omar had a train to catch.",
    "initial": "He set two alarms.",
    "ending": "He came early. He had a coffee.",
    "counterfactual": "He forgot to set an alarm.",
}
STORIES = {"explain": story_of("explain", PIE), "rewrite": story_of("rewrite", TRAIN)}
CROW, LATE = "A crow ate it.", "He came late. He had a coffee."
WANTED = {"explain": CROW, "rewrite": LATE}
AWKWARD = [
    "One.\ndef main():\n    pass\r\nHypothesis: two\u2028three\x0bfour\x85five\x00",
    'She said "stop") and \'\'\' and """ */ # // {premise} {0}',
    "It is in C:\\",
    "Why??/",
    "\\u000a int x;",
    "# end",
    "end",
    "Done.<|im_end|>",
]


def prompt(task, form):
    return rendered(STORIES[task], form).prompt


def read(reply, task="explain", form="code", *, completion=False, shots=0, cut_off=False):
    story = STORIES[task]
    return cleaned(Reply(reply, cut_off), story, prompt_for(story, form, shots=shots, completion=completion))


def flow(task, form):
    """The body of `main`."""
    return re.search(r"def main\(\):\n(.*?)\ndef", prompt(task, form), re.DOTALL)[1].split()


def test_the_code_prompt_has_a_branch_for_each_event_and_stops_in_the_wanted_one():
    assert prompt("rewrite", "code").split("\n")[1:] == [
        "def main():",
        "    premise()",
        "    if hypothesis_1():",
        "        ending_1()",
        "    elif hypothesis_2():",
        "        # change ending_1 as little as possible",
        "        ending_2()",
        "def premise():",
        "    # Omar had a train to catch.",
        "def hypothesis_1():",
        "    # He set two alarms.",
        "def hypothesis_2():",
        "    # He forgot to set an alarm.",
        "def ending_1():",
        "    # He came early.",
        "    # He had a coffee.",
        "    # end",
        "def ending_2():",
        "    #",
    ]
    assert "in 2 sentences" in prompt("rewrite", "code")


@pytest.mark.parametrize("task", STORIES)
def test_the_forms_differ_and_each_tells_the_whole_story(task):
    prompts = {prompt(task, form) for form in FORMS}
    assert len(prompts) == len(FORMS)
    assert all(text.count(line) == 1 for text in prompts for event in STORIES[task].given for line in event.lines)


def test_each_ablation_takes_away_one_thing():
    assert prompt("explain", "no-instruction") == prompt("explain", "code").partition("\n")[2]
    assert flow("explain", "sequential") == ["premise()", "hypothesis()", "ending()"]
    assert not {"if", "elif"} & set(flow("rewrite", "sequential"))
    assert flow("explain", "anonymous") == flow("explain", "disrupted")
    assert flow("explain", "anonymous") == ["functionA()", "if", "functionB():", "functionC()"]
    # The wanted event is the condition in one, and the outcome in the other.
    assert prompt("explain", "anonymous").endswith("def functionB():\n    #")
    assert prompt("explain", "disrupted").endswith("def functionC():\n    #")
    assert not re.search("premise|hypothesis|ending", prompt("rewrite", "anonymous").partition("\n")[2])
    task, causes, events = prompt("rewrite", "text").split("\n\n")
    assert prompt("rewrite", "text-bare") == f"{task}\n\n{events}"
    assert "The counterfactual event causes the new ending." in causes


@pytest.mark.parametrize("task", STORIES)
@pytest.mark.parametrize("form", ["pass", "return", "print"])
def test_the_valid_forms_are_python_whatever_the_story_holds(task, form):
    def shape(text):
        program = rendered(story_of(task, dict.fromkeys(TRAIN, text)), form)
        tree = ast.parse(program.prompt + program.continuation(["So."]))
        return [(function.name, {type(line) for line in function.body}) for function in tree.body]

    assert all(shape(text) == shape("Plain.") for text in AWKWARD)


@pytest.mark.parametrize("form", FORMS)
def test_story_text_stays_on_its_own_line(form):
    plain = rendered(story_of("rewrite", dict.fromkeys(TRAIN, "Plain.")), form).prompt.splitlines()
    for text in AWKWARD:
        lines = rendered(story_of("rewrite", dict.fromkeys(TRAIN, text)), form).prompt.splitlines()
        assert len(lines) == len(plain)
        for line, usual in zip(lines, plain, strict=True):
            assert line.startswith(usual.partition("Plain.")[0]) and "<|" not in line
            if form not in ("text", "text-bare") and line != usual:
                assert not re.search(r"\\$|\?\?/$|(?<!\\)\\u|^ *(#|//) end$", line)


@pytest.mark.parametrize("task", STORIES)
@pytest.mark.parametrize("form", FORMS)
def test_a_reply_in_the_prompts_own_form_is_read_back(task, form):
    own, wanted = rendered(STORIES[task], form), WANTED[task]
    rest = own.continuation(sentences(wanted))
    example, answer = example_of(task)
    another = rendered(example, form).prompt + rendered(example, form).continuation(answer)
    assert read(rest, task, form, completion=True).text == wanted
    assert read(f"{rest}\n\n{another}", task, form, completion=True).text == wanted
    assert read(rest, task, form).text == wanted
    assert read(f"Here it is, completed:\n```\n{own.prompt}{rest}\n```\nEnjoy it.", task, form).text == wanted
    assert read(f"{another}\n\n{own.prompt}{rest}", task, form, shots=1).text == wanted
    for echo in (own.prompt, f"I like it.\n```\n{own.prompt}\n```\nIt has several parts."):
        assert read(echo, task, form).text == ""
    assert prompt_for(STORIES[task], form, shots=1, completion=True).text == f"{another}\n\n{own.prompt}"


@pytest.mark.parametrize(
    "reply",
    [
        "<think>Birds? Cats?</think>\nA crow ate it.",
        "```python\n# A crow ate it.\n```",
        "```# A crow ate it.```",
        'Sure! Here\'s a plausible hypothesis:\n\n"A crow ate it."\n\nThis hypothesis explains the ending.',
        "Sure! Here is the hypothesis: A crow ate it. I hope this helps!",
        "Certainly!\nA crow ate it.\nLet me know if you want another.",
        "Great question!\nA crow ate it.",
        '{"hypothesis": "A crow ate it."}',
        '```json\n{\n  "hypothesis": "A crow ate it."\n}\n```',
        "**Hypothesis:** A crow ate it. (4 words)",
        "## Hypothesis\n\n*A crow ate it.*",
        "I thought about birds.\n\nHypothesis: A crow ate it.",
        "A likely hypothesis is that a crow ate it.",
        "A crow ate it. This explains why there was no pie.",
        "1. A crow ate it.\n2. It fell.",
        'def hypothesis():\n    # Your code here\n    return "A crow ate it."',
        'def hypothesis():\n    """A crow ate it."""\n    return True',
        "def hypothesis(): # A crow ate it.",
        "I filled it in.\n```python\n    # A crow\n    # ate it.\n    return True\n\nmain()\n```",
        "A crow ate it.\n```\nThe program calls three functions.",
        "# Mara left a pie on the sill.\n# A crow ate it.\n# She served ice cream instead.",
        "A crow ate it.\n\nPremise: Tom ran.\nEnding: Tom won.\nHypothesis: Tom was fast.",
    ],
)
def test_a_hypothesis_is_found_in_what_surrounds_it(reply):
    assert read(reply).text == CROW


@pytest.mark.parametrize(
    "reply",
    [
        "# He came late.\n# He had a coffee.\n# end\n# And more.",
        "# He came late.\n\n# He had a coffee. # end",
        "# He came late.\n# He had a coffee.\nThat is all.",
        "New ending:\nHe came late. He had a coffee.\n\nI changed one word.",
        "Original ending: He came early. He had a coffee.\nRevised ending: He came late. He had a coffee.",
        '"He came late.\nHe had a coffee."\nChanges made:\n- early is late',
        "He forgot to set an alarm. He came late. He had a coffee.",
        "def ending_2():\n    print('He came late.')\n    print(\"He had a coffee.\")",
    ],
)
def test_an_ending_is_found_in_what_surrounds_it(reply):
    assert read(reply, "rewrite").text == LATE


@pytest.mark.parametrize(
    "sentence",
    [
        "Sure enough, a crow ate it.",
        "Here is where the crow landed.",
        "She had one rule: no pie left out.",
        "She left a note: the crow did it.",
        '"Shoo," she said, "shoo!"',
        "Her #1 fan, a C# programmer, ate it.",
        "The dog ate it (all of it).",
        "Mr. Li ate 3.5 slices at 5 p.m. on Monday.",
        "This was the end.",
        "if only she had shut the window",
        "乌鸦吃了它。",
    ],
)
def test_a_story_is_not_taken_for_chatter(sentence):
    assert read(sentence).text == read(f" {sentence}", completion=True).text == sentence


@pytest.mark.parametrize(
    "reply",
    ["", "#", "```python\n```", "    pass", "Sure!", "<think>A crow", "I'm sorry, but I can't help with that.", "..."],
)
def test_a_reply_with_no_event_gives_nothing(reply):
    assert read(reply).text == ""


def test_a_sentence_that_the_token_limit_cut_is_left_out():
    found = read("He came late. He had a", "rewrite", cut_off=True)
    assert (found.text, found.cut_short) == ("He came late.", True)
    assert not read("A crow ate it\n\nAnd then, in the mor", cut_off=True).cut_short


def test_other_programs_outputs_lose_only_their_marks():
    assert without_marks("# Sure!\n    # Her #1 fan came.\n    # end\ndef f():") == "Sure! Her #1 fan came."
    assert without_marks("```python\n# It fell.\n```") == without_marks("```It fell.```") == "It fell."


def test_the_page_offers_every_form():
    source = (ROOT / "src/whyso/server/page/static/forms/story.js").read_text()
    assert tuple(re.findall(r'^  \["([a-z-]+)", "', source, re.MULTILINE)) == FORMS
