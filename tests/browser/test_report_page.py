"""report.html, opened from disk."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from reported import HOSTILE, questions, reported

from whyso.evaluation.report import packing

pytestmark = pytest.mark.browser


def test_from_a_figure_down_to_one_trace(page, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "_BLOCK_BYTES", 700)
    asked = questions(30)
    asked[28] = replace(asked[28], id=HOSTILE, text=f"{HOSTILE} Née?", groups={"rung": HOSTILE})
    page.goto(reported(tmp_path, asked, {("io", "m"): "r" * 26 + "wdwf", ("cot", "m"): "r" * 27 + "wrr"}).as_uri())
    tally, ids, trace = page.get_by_role("status"), page.locator("#list td:first-child"), page.get_by_role("dialog")
    expect(tally).to_have_text("60 of 60 results: 55 right, 3 wrong, 1 declined, 1 failed.")
    page.get_by_role("button", name="Next").click()
    expect(ids.first).to_have_text("q25")

    page.get_by_role("region", name="Paired tests").get_by_role("link", name="2").first.click()
    expect(ids).to_have_text(["q26", HOSTILE])
    page.get_by_label("rung", exact=True).select_option(HOSTILE)
    expect(ids).to_have_text([HOSTILE])
    ids.get_by_role("link").click()
    expect(trace).to_contain_text(f"{HOSTILE} Née?")
    expect(trace).to_contain_text("Reply 29 of io with m")
    trace.get_by_role("link", name="cot with m").click()
    page.reload()
    expect(trace).to_contain_text("Reply 29 of cot with m")
    assert page.locator("img").count() == 0

    page.keyboard.press("Escape")
    expect(trace).to_be_hidden()
    page.get_by_role("button", name="Clear").click()
    expect(tally).to_contain_text("60 of 60")
    for words, found in ("Q2", ["q2", "q2"]), ("case 17", ["q17", "q17"]):
        page.get_by_label("Id or words").fill(words)
        page.keyboard.press("Enter")
        expect(ids).to_have_text(found)


def test_past_the_limit_right_answers_do_not_crowd_out_the_traces_of_wrong_ones(page, tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "RIGHT_TRACE_BYTES", 300)
    address = reported(tmp_path, questions(20), {("io", "m"): "r" * 19 + "w"}).as_uri()
    page.goto(f"{address}#questions?open=0-19")
    expect(page.get_by_role("dialog")).to_contain_text("This trace is in results.jsonl, at position 19.")
    page.goto(f"{address}#questions?open=0-20")
    expect(page.get_by_role("dialog")).to_contain_text("Reply 20 of io with m")
