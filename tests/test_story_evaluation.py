"""Scoring stories, and the rating sheet."""

import csv
import json
import sys
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from model_server import error
from running import ROOT
from sacrebleu import corpus_bleu
from typer.testing import CliRunner

import whyso
from whyso.cli.commands import app
from whyso.evaluation.stories import metrics, scoring
from whyso.evaluation.stories.sets import read_stories

STORIES = ROOT / "examples/stories.jsonl"
ROWS = [json.loads(line) for line in STORIES.read_text().splitlines()]
RIGHT = {row["story_id"]: " ".join(row["edited_endings"][0]) for row in ROWS}
COPIED = {row["story_id"]: row["original_ending"] for row in ROWS}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scoring, "_RESAMPLES", 100)


@pytest.fixture
def model(model_server, monkeypatch):
    """It writes the reference when shown code, and copies the ending when shown text."""

    def reply(request):
        [story_id] = [row["story_id"] for row in ROWS if row["premise"] in request.prompt]
        return (RIGHT if "def main" in request.prompt else COPIED)[story_id]

    monkeypatch.setenv("WHYSO_MODEL", "small")
    model_server.say(reply)
    model_server.reply = reply
    return model_server


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def scored(*options, benchmark="timetravel", path=STORIES):
    return json.loads(command("eval", benchmark, path, "--json", *options).stdout)


def written(name, content):
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return Path(name)


def test_forms_are_scored_side_by_side_with_the_baseline(model):
    summary = scored("--prompt", "code,text", "--metrics", "bleu4", "--metrics", "rouge_l,cider", "--out", "run")
    code, text, baseline = *summary["systems"].values(), summary["baseline"]
    assert summary["metrics"] == code["metrics"] == {"bleu4": 100, "rouge_l": 100, "cider": 1000}
    assert (code["copies"], text["copies"]) == (0, 100) and text == baseline
    copying = corpus_bleu(list(COPIED.values()), [list(RIGHT.values())], lowercase=True).score
    assert baseline["metrics"]["bleu4"] == pytest.approx(copying, abs=1e-3)
    gap = text["differences"]["bleu4"]
    assert gap["interval"][0] < gap["value"] < gap["interval"][1] < 0
    lines = [json.loads(line) for line in Path("run/results.jsonl").read_text().splitlines()]
    assert [(line["id"], line["result"]["text"]) for line in lines] == [*RIGHT.items(), *COPIED.items()]
    assert not [text for text in RIGHT.values() for request in model.requests if text in request.prompt]


def test_the_interval_of_a_difference_is_paired():
    summary = scored("--predictions", written("same.json", COPIED))
    low, high = summary["baseline"]["intervals"]["rouge_l"]
    assert low < high and summary["baseline"]["differences"]["rouge_l"] == {"value": 0, "interval": [0, 0]}


def test_the_same_command_pays_only_for_what_is_missing(model):
    model.say(model.reply, error(400), model.reply)
    failed = command("eval", "timetravel", STORIES)
    assert failed.exit_code == 1 and "2 stories" in failed.stdout and "baseline: copy the ending" in failed.stdout
    [results] = Path("runs").glob("*/results.jsonl")
    results.write_bytes(results.read_bytes()[:-40])
    summary = scored("--metrics", "bleu4")
    assert (summary["stories"], summary["failed"], summary["reused"], len(model.requests)) == (3, 0, 1, 5)
    assert scored()["usage"]["model_calls"] == 3 and len(model.requests) == 5
    assert len(results.read_text().splitlines()) == 3
    with pytest.raises(whyso.InvalidInput, match="differs in its model settings"):
        scored("--shots", 1, "--out", results.parent)


def test_a_wrong_key_stops_the_run_and_leaves_the_folder_free(model):
    model.say(error(401), model.reply)
    with pytest.raises(whyso.ModelFailed, match="every story"):
        scored("--out", "run")
    assert len(model.requests) == 1
    assert scored("--out", "run", "--model", "other")["stories"] == 3


@pytest.mark.parametrize("models", [["--model", "a", "--model", "b"], ["--model", "a,b"]])
def test_a_second_model_is_refused(model, models):
    with pytest.raises(whyso.InvalidInput, match="one --model at a time"):
        scored(*models)
    assert model.requests == []


def test_report_does_not_call_a_folder_of_stories_damaged():
    scored("--predictions", written("given.json", RIGHT), "--out", "out")
    with pytest.raises(whyso.InvalidInput, match="evaluation of stories, which has no report"):
        command("report", "out")


def test_a_missing_extra_is_found_before_any_call(model, monkeypatch):
    monkeypatch.setattr(metrics, "find_spec", lambda _: None)
    with pytest.raises(whyso.NotSetUp, match=r"\.\[bertscore\]"):
        scored("--metrics", "all")
    assert not model.requests


def test_bertscore_gives_each_output_its_own_score_and_an_empty_one_zero(monkeypatch):
    def score(outputs, references):
        assert all(outputs)  # The real one raises on an empty text.
        found = np.array([output in texts for output, texts in zip(outputs, references, strict=True)])
        return None, None, Mock(numpy=lambda: found)

    monkeypatch.setitem(sys.modules, "bert_score", Mock(BERTScorer=lambda **_: Mock(score=score)))
    monkeypatch.setitem(sys.modules, "transformers", Mock())
    monkeypatch.setattr(metrics, "_STORIES_AT_ONCE", 2)
    rows = metrics.figures("bertscore", [["a", "", "c"], ["x", "b", "d"]], [["a"], ["b"], ["c", "d"]])
    assert [list(own) for own in rows] == [[1, 0, 1], [0, 1, 1]]


def test_a_sample_follows_its_seed():
    given = written("given.json", RIGHT)
    drawn = [scored("--predictions", given, "--sample", 1, "--seed", seed)["data_sha256"] for seed in (0, 0, 1)]
    assert drawn[0] == drawn[1] != drawn[2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("marked.json", {name: "# " + text.replace(". ", ".\n    # ") for name, text in RIGHT.items()}),
        ("listed.json", [row["edited_endings"][0] for row in ROWS]),
        ("rows.json", [{"id": name, "text": text} for name, text in reversed(RIGHT.items())]),
        ("lines.txt", "\ufeff" + "".join(f"{text}\r\n" for text in RIGHT.values())),
        ("rows.csv", "ID;Text\n" + "".join(f"{name};{text}\n" for name, text in reversed(RIGHT.items()))),
    ],
)
def test_predictions_are_read_in_each_form(name, content):
    assert scored("--predictions", written(name, content))["metrics"] == {"bleu4": 100, "rouge_l": 100}


def test_an_empty_prediction_scores_nothing():
    [scores] = scored("--predictions", written("given.json", RIGHT | {"chess": ""}))["systems"].values()
    assert (scores["metrics"]["rouge_l"], scores["empty"]) == pytest.approx((200 / 3, 100 / 3), abs=1e-3)


@pytest.mark.parametrize(
    ("content", "said"),
    [({"train": "So."}, "no output for 2"), (["So."], "no ids"), (RIGHT | {"chess": 1}, "not text")],
)
def test_predictions_that_do_not_fit_are_refused(content, said):
    with pytest.raises(whyso.InvalidInput, match=said):
        scored("--predictions", written("given.json", content))


def test_art_is_read_in_both_published_forms():
    story = {"obs1": "Mara baked.", "obs2": "She wept."}
    keyed = written("art-inputs.json", {"a": story | {"gold_labels": []}})
    with pytest.raises(whyso.InvalidInput, match="story a: there is no reference"):
        read_stories("art", keyed)
    written("art-references.json", {"a": ["It burnt.", "It fell."]})
    pairs = [("It burnt.", "It won."), ("It won.", "It fell."), ("It burnt.", "It rose.")]
    lines = written(
        "test.jsonl", "\n".join(json.dumps(story | {"story_id": "a", "hyp1": a, "hyp2": b}) for a, b in pairs)
    )
    written("test-labels.lst", "1\n2\n1\n")
    assert read_stories("art", Path()).items == read_stories("art", lines).items
    summary = scored("--predictions", written("given.json", {"a": "it fell"}), benchmark="art", path=".")
    assert list(summary["metrics"]) == ["bleu4", "rouge_l", "cider"] and summary["metrics"]["rouge_l"] == 100


def test_cider_reads_words_as_the_treebank_does():
    assert metrics._tokens("Tom’s well-fed dog DIDN'T bark.") == "tom 's well-fed dog did n't bark"


def exported(first=RIGHT):
    scored("--predictions", written("good.json", first), "--predictions", written("copy.json", COPIED), "--out", "run")
    command("ratings", "export", "run:good", "run:copy")
    return list(csv.DictReader(Path("ratings.csv").read_text("utf-8-sig").splitlines()))


def filled(name, rows):
    with Path(name).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return name


def test_a_blind_sheet_turns_into_win_rates():
    rows = exported()
    sides = [1 if row["output_1"] in RIGHT.values() else 2 for row in rows]
    assert set(sides) == {1, 2} and not {"good", "copy", "run"} & set(Path("ratings.csv").read_text().split())
    rated = [row | {"coherence": side, "preservation": 3 - side} for row, side in zip(rows, sides, strict=True)]
    other = [row | {"preservation": "0.0"} for row in rated[:0:-1]]
    sheets = filled("one.csv", rated), filled("two.csv", other)
    found = json.loads(command("ratings", "score", *sheets, "--key", "ratings.key.json", "--json").stdout)
    assert (found["first"], found["unrated"]) == ("run:good", 2)
    assert found["aspects"] == {
        "coherence": {"first": 100, "tie": 0, "second": 0, "ratings": 5, "p_value": 0.25, "agreement": 100},
        "preservation": {"first": 0, "tie": 40, "second": 60, "ratings": 5, "p_value": 0.25, "agreement": 0},
    }
    assert "100.0%" in command("ratings", "score", filled("ratings.csv", rated)).stdout


def test_a_sheet_holds_no_formula_and_is_never_overwritten():
    rows = exported(RIGHT | {"chess": "=1+1"})
    assert "'=1+1" in [cell for row in rows for cell in row.values()]
    with pytest.raises(whyso.InvalidInput, match="exists already"):
        command("ratings", "export", "run:copy", "run:good")
    with pytest.raises(whyso.InvalidInput, match="as in run:good"):
        command("ratings", "export", "run", "run:good")


@pytest.mark.parametrize(
    ("change", "said"),
    [({}, "Nothing is rated"), ({"coherence": "3"}, "line 2: coherence is '3'"), ({"item": "s0"}, "another sheet")],
)
def test_a_sheet_that_cannot_be_counted_says_why(change, said):
    first, *rest = exported()
    with pytest.raises(whyso.InvalidInput, match=said):
        command("ratings", "score", filled("ratings.csv", [first | change, *rest]))
