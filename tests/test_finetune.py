"""`whyso finetune` up to where it needs torch: files, corpora, the judge and the folder."""

import json
import math
import sys

import pytest
from finetuning import CODE, finetune
from model_server import error
from running import run

from whyso import InvalidInput, NotSetUp, WhysoError
from whyso.finetuning.examples import Example, read_examples
from whyso.finetuning.folder import Folder
from whyso.finetuning.schedule import micro_batch_size, rate_factor, steps_for
from whyso.finetuning.settings import Recipe
from whyso.finetuning.tokens import IGNORED, Tokens, padded

RECORDS = json.loads(CODE.read_text())


def corpus(path, conditional, others):
    outputs = [f"if n > {n}: stop()" for n in range(conditional)] + [f"n = {n}" for n in range(others)]
    path.write_text(json.dumps([{"instruction": "Write it.", "output": output} for output in outputs]))
    return path


def drawn(file, out, *options):
    finetune(file, out, "--select-only", *options)
    return [example.output for example in read_examples(out / "examples.json")]


def test_the_command_selects_without_torch_and_asks_no_model(tmp_path, model_server):
    status, printed, _ = run("finetune", CODE, "--select-only", "--out", tmp_path, env={"WHYSO_MODEL": "small"})
    assert status == 0 and "9: 4 with a conditional, 5 without" in printed
    assert sorted(json.loads((tmp_path / "examples.json").read_text()), key=RECORDS.index) == RECORDS[:4]
    assert not model_server.requests


def test_controls_are_of_equal_size_and_fractions_nest(tmp_path):
    file = corpus(tmp_path / "code.json", 40, 60)
    for name, conditionals in {"conditional": [40], "uniform": range(8, 25), "unconditional": [0]}.items():
        whole = drawn(file, tmp_path / name, "--corpus", name)
        assert len(set(whole)) == len(whole) == 40
        assert sum(output.startswith("if") for output in whole) in conditionals
        assert drawn(file, tmp_path / f"{name}-part", "--corpus", name, "--fraction", 0.2) == whole[:8]
        assert drawn(file, tmp_path / f"{name}-other", "--corpus", name, "--seed", 1) != whole
    assert len(drawn(file, tmp_path / "all", "--corpus", "all", "--fraction", 0.5)) == 50


def test_a_corpus_that_cannot_be_drawn_leaves_the_folder_free(tmp_path):
    file, out = corpus(tmp_path / "code.json", 30, 20), tmp_path / "out"
    with pytest.raises(InvalidInput, match=r"needs 30 examples .* there are 20\. Use a --fraction of at most 0\.666"):
        drawn(file, out, "--corpus", "unconditional")
    with pytest.raises(InvalidInput, match="None of the 5 examples"):
        drawn(corpus(tmp_path / "plain.json", 0, 5), out)
    assert len(drawn(file, out, "--corpus", "unconditional", "--fraction", 0.666)) == 20


def test_a_file_is_the_same_however_it_was_saved(tmp_path):
    sparse = [{key.title(): text.replace("\n", "\r\n") for key, text in row.items() if text} for row in RECORDS]
    for text in "\ufeff" + json.dumps(sparse, indent=4), "\r\n\r\n".join(map(json.dumps, sparse)):
        (tmp_path / "code").write_bytes(text.encode())
        assert read_examples(tmp_path / "code") == read_examples(CODE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("[]", "no example"),
        ("instruction,output", "should be a JSON list"),
        ('[{"instruction": "a", "output": "b"}, 3]', "example 2 should be an object"),
        ('{"instruction": "a", "output": "b"}\n{"instruction": "a"}', 'line 2: there is no text under "output"'),
        (json.dumps([{"instruction": "a", "output": "b" * 100_001}]), "longer than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file(tmp_path, text, message):
    (tmp_path / "code.json").write_text(text)
    with pytest.raises(InvalidInput, match=message):
        drawn(tmp_path / "code.json", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "option", ["--fraction=0", "--fraction=20", "--fraction=nan", "--warmup=1", "--learning-rate=inf", "--model="]
)
def test_a_bad_option_is_named(tmp_path, option):
    with pytest.raises(InvalidInput, match=option.partition("=")[0]):
        finetune(CODE, tmp_path, "--model", "small", option)


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "peft", None)
    with pytest.raises(NotSetUp, match=r"pip install '\.\[finetune\]'"):
        finetune(CODE, tmp_path, "--model", "small")


def test_a_folder_keeps_to_one_run(tmp_path):
    out = tmp_path / "out"
    first = drawn(CODE, out)
    assert drawn(CODE, out) == first
    with pytest.raises(InvalidInput, match=r"with --seed 0, no --judge, and this run has --seed 1, --judge small\."):
        drawn(CODE, out, "--seed", 1, "--judge", "small")
    with pytest.raises(InvalidInput, match="on other data"):
        drawn(corpus(tmp_path / "code.json", 1, 1), out)
    with Folder(out).held(), pytest.raises(InvalidInput, match="Another fine-tuning is running"):
        drawn(CODE, out)
    with pytest.raises(InvalidInput, match="not a fine-tuning's"):
        drawn(CODE, tmp_path)
    corpus(out / "examples.json", 1, 0)
    with pytest.raises(InvalidInput, match="has changed since"):
        drawn(CODE, out)
    (out / "finetune.json").write_text('{"format_version": 2}')
    with pytest.raises(InvalidInput, match="later whyso"):
        drawn(CODE, out)


def test_a_judges_verdicts_decide_and_an_unclear_one_is_in_neither_corpus(tmp_path, model_server):
    replies = {"n = 0": "<think>No, wait.</think>**Yes.**", "n = 1": "Yes, it does.", "n = 2": "Hard to say."}
    model_server.say(lambda request: replies.get(request.prompt.split("\n")[1], "no"))
    file = corpus(tmp_path / "code.json", 2, 3)
    assert sorted(drawn(file, tmp_path / "a", "--judge", "small")) == ["n = 0", "n = 1"]
    control = drawn(file, tmp_path / "b", "--judge", "small", "--corpus", "unconditional")
    assert sorted(control) == ["if n > 0: stop()", "if n > 1: stop()"]
    assert json.loads((tmp_path / "b/finetune.json").read_text())["selection"]["unjudged"] == 1

    model_server.say("Hard to say.")
    with pytest.raises(WhysoError, match="neither yes nor no to 5 of 5"):
        drawn(file, tmp_path / "c", "--judge", "small")


def test_no_verdict_is_paid_for_twice(tmp_path, model_server, monkeypatch):
    monkeypatch.setenv("WHYSO_CONCURRENT_CALLS", "1")
    model_server.say("yes", "no", "yes", error(401), "no")
    with pytest.raises(WhysoError, match="401"):
        drawn(CODE, tmp_path, "--judge", "small")
    with (tmp_path / "verdicts.jsonl").open("a") as verdicts:
        verdicts.write('\n{"format_version":1,"sha2')
    assert set(drawn(CODE, tmp_path, "--judge", "small")) == {RECORDS[0]["output"], RECORDS[2]["output"]}
    assert len(model_server.requests) == len(RECORDS) + 1


def test_verdicts_outlive_a_refused_draw_and_belong_to_their_judge(tmp_path, model_server):
    file, out = corpus(tmp_path / "code.json", 4, 2), tmp_path / "out"
    model_server.say(lambda request: "yes" if "stop()" in request.prompt else "no")
    for judge in "small", "large":
        with pytest.raises(InvalidInput, match="Use a --fraction"):
            drawn(file, out, "--judge", judge, "--corpus", "unconditional")
    assert len(drawn(file, out, "--judge", "small", "--corpus", "unconditional", "--fraction", 0.5)) == 2
    assert len(model_server.requests) == 12


def test_the_papers_format_and_settings():
    assert Example("Add.", "1, 2", "3").prompt == "### Instruction: Add.\n### Input: 1, 2\n### Output:"
    assert Example("Add.", "", "3").prompt == "### Instruction: Add.\n### Output:"
    assert Recipe("any") == Recipe("any", epochs=1, batch_size=128, learning_rate=2e-5, warmup=0.03, max_length=512)
    assert (steps_for(Recipe("any"), 4085), steps_for(Recipe("any", max_steps=5), 4085)) == (32, 5)
    assert [micro_batch_size(size, 4) for size in (128, 6, 7, 2)] == [4, 3, 1, 2]


def test_every_step_has_a_learning_rate():
    assert rate_factor(0, 1, 0.03) == 1
    factors = [rate_factor(step, 32, 0.03) for step in range(32)]
    assert factors[:2] == [0.5, 1]
    assert factors[-1] == pytest.approx(math.sin(math.pi / 62) ** 2)


def test_neither_prompt_nor_padding_is_learned():
    assert padded([Tokens([5, 6], [7], False), Tokens([5], [7], False)]) == {
        "input_ids": [[5, 6, 7], [5, 7, 0]],
        "attention_mask": [[1, 1, 1], [1, 1, 0]],
        "labels": [[IGNORED, IGNORED, 7], [IGNORED, 7, IGNORED]],
    }
