"""The report's figures, its four files, and what it does with hostile text. tests/browser works the page."""

import csv
import re
import shutil
from dataclasses import replace

import pytest
from reported import HOSTILE, questions, reported
from running import ROOT

from whyso.evaluation.benchmark import Benchmark
from whyso.evaluation.report.inference import holm, mcnemar, paired_interval, wilson
from whyso.evaluation.report.published import published_rows
from whyso.evaluation.report.writing import write_report
from whyso.evaluation.runner import evaluate
from whyso.evaluation.settings import Price, Settings
from whyso.evaluation.truth import Truth
from whyso.problem.errors import InvalidInput

GRID = {
    ("io", "openai/gpt-4o-mini"): "rrwwwwwwwwdf",
    ("io", "mine"): "w" * 12,
    ("cot", "openai/gpt-4o-mini"): "rwrrrrrrrrrr",
    ("cot", "mine"): "r" * 12,
}


def table(folder, title):
    """The rows of the first table of report.md under a heading."""
    below = (folder / "report.md").read_text().partition(f"# {title}\n")[2]
    return [line[2:-2].split(" | ") for line in re.search(r"(?m)(^\|.*\n)+", below)[0].splitlines()[2:]]


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def test_intervals_and_tests_have_their_known_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)
    assert mcnemar(1, 9) == mcnemar(9, 1) == pytest.approx(22 / 1024)
    assert mcnemar(0, 0) == mcnemar(7, 7) == 1
    assert mcnemar(49_690, 50_310) == pytest.approx(0.05, abs=0.001)
    assert paired_interval(9, 1, 98) == pytest.approx((0.08 - 0.06309, 0.08 + 0.06309), abs=1e-5)
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_grid(tmp_path):
    reported(tmp_path, questions(12), GRID, {"openai/gpt-4o-mini": Price(2, 10), "mine": Price(0, 0)})
    mini = "io with openai/gpt-4o-mini"
    assert table(tmp_path, "Accuracy")[0] == [mini, "16.7", "4.7 to 44.8", "12", "2", "8", "1", "1"]
    assert table(tmp_path, "Cost")[0] == [mini, "12", "12,000", "1,200", "6.00", "0.50", "0.036", "3.00"]
    assert "Accuracy against cost of 1,000 questions" in (tmp_path / "report.html").read_text()

    ours, _, *theirs = table(tmp_path, "Models with io, as in table 2")
    assert ours == [mini, "16.7", "25.0", "50.0", "0.0", "25.0", "0.0", "50.0", "0.0", "0.0", "0.0"]
    assert [row[:4] for row in theirs] == [
        ["*io with GPT-4o mini* (published)", "*78.4*", "*79.8*", "*92.1*"],
        ["*io with GPT-4o* (published)", "*82.0*", "*84.3*", "*95.1*"],
    ]
    assert [row[0] for row in table(tmp_path, "Methods with mine, as in table 4")][:2] == [
        "io with mine",
        "cot with mine",
    ]

    pairs = [[cell.strip("*") for cell in row] for row in table(tmp_path, "All questions")]
    assert len(pairs) == 4
    # The failed question is no pair.
    assert pairs[1][:6] == [mini, "cot with openai/gpt-4o-mini", "11", "1", "9", "-72.7"]
    assert pairs[1][7:] == ["0.0215", "0.0645"]
    assert table(tmp_path, "Only nonsensical")[1][2:5] == ["3", "0", "3"]

    scores = sheet(tmp_path / "report.csv")
    assert (scores[0]["source"], scores[0]["accuracy"], scores[0]["cost"]) == ("measured", "16.6667", "0.036")
    assert {row["source"] for row in scores if row["model"] == "GPT-4o"} == {"published, table 2", "published, table 4"}
    results = sheet(tmp_path / "report-results.csv")
    assert (len(results), results[11]["outcome"], results[11]["variant"]) == (48, "failed", "nonsensical")


def test_each_published_average_is_that_of_its_variants():
    rows = published_rows()
    assert len(rows) == 21
    for row in rows:
        variants = [figure for (variant, rung), figure in row.accuracy.items() if variant and not rung]
        assert row.accuracy["", ""] == pytest.approx(sum(variants) / 3, abs=0.1)
    assert [row.model for row in rows if row.is_of("meta-llama/Meta-Llama-3.1-8B-Instruct")] == ["Llama 3.1 8B"]


def test_other_questions_get_no_published_figures_and_no_price_is_made_up(tmp_path):
    asked = [replace(question, groups={"rung": "1"}) for question in questions(3)]
    page = reported(tmp_path, asked, {("io", "a"): "rrw", ("io", "b"): "r"}, {"a": Price(1, 1)})
    text = (tmp_path / "report.md").read_text()
    assert "published" not in text + (tmp_path / "report.csv").read_text() and "not finished" in text
    assert table(tmp_path, "Cost")[1][-2:] == ["-", "-"]
    assert "Accuracy against tokens a question" in page.read_text()


def test_text_stays_text(tmp_path):
    asked = [replace(question, id="-2+3", text=HOSTILE, groups={"=x": f"\t{HOSTILE}"}) for question in questions(2)]
    page = reported(tmp_path, asked, {("io", HOSTILE): "rw"}).read_text()
    assert "<img" not in page and page.count('<script type="module">') == 1
    assert not re.search(r"(?<!\\)[<\[]|http://", (tmp_path / "report.md").read_text())
    assert len(table(tmp_path, "Accuracy")[0]) == 8
    for name in "report.csv", "report-results.csv":
        assert not re.search(r'(?m)(^|[,;\t])"?\s*[=+@-]', (tmp_path / name).read_text(encoding="utf-8-sig"))
    assert sheet(tmp_path / "report-results.csv")[0]["question"].replace("'", "") == HOSTILE


def test_a_run_writes_its_report_with_the_error_analysis(model_server, tmp_path):
    model_server.say("Step 1: rain -> mud\nStep 2: A marginal probability.\nAnswer: no")
    truth = Truth(graph=["X -> Y"], query_type="ate")
    asked = [replace(question, truth=truth) for question in questions(2)]
    settings = Settings(method="self-consistency", model="m", samples=3)
    evaluate(Benchmark("questions", "mine.csv", asked), settings, tmp_path / "run")
    assert table(tmp_path / "run", "The first wrong step") == [["self-consistency with m", *"22020000"]]
    assert table(tmp_path / "run", "Votes of self-consistency with m") == [["3 to 0", "2", "100.0", "0.0"]]

    (tmp_path / "report.md").write_text("My notes")
    with pytest.raises(InvalidInput, match="already holds"):
        evaluate(Benchmark("questions", "mine.csv", asked), settings, tmp_path)


def test_variants_that_whyso_chose_are_flagged(tmp_path):
    asked = [replace(question, id=f"1-{question.groups['variant']}") for question in questions(3)]
    for method, is_flagged in ("auto", True), ("io", False):
        assert ("flatter" in reported(tmp_path / method, asked, {(method, "m"): "rrr"}).read_text()) == is_flagged


def test_old_and_interrupted_folders_are_reported(tmp_path):
    old = shutil.copytree(ROOT / "tests/formats/evaluation-1", tmp_path / "old")
    write_report(old)
    assert table(old, "Accuracy")[0][3] == "2"

    reported(tmp_path, questions(3), {("io", "m"): "rrw"})
    (tmp_path / "summary.json").unlink()
    results = tmp_path / "results.jsonl"
    results.write_bytes(results.read_bytes()[:-40])
    assert "results so far: 2" in write_report(tmp_path).read_text()
    assert sheet(tmp_path / "report-results.csv")[1]["rung"] == "2"
    results.write_bytes(b"")
    assert "results so far: 0" in write_report(tmp_path).read_text()
