"""The Table tab, from choosing a file to the plots."""

import os

import pytest
from browsing import button, expect, field, headline, open_answer, region, scrolls_sideways
from running import ROOT

from whyso.graphs.estimate_entry import has_extra

pytestmark = pytest.mark.browser
needs_the_extra = pytest.mark.skipif(not has_extra() and not os.environ.get("CI"), reason="Run make install-estimate.")

MARKUP = '<img src=x onerror="alert(1)">, years'


def choose_file(page, name, content):
    page.get_by_role("tab", name="Table").click()
    page.get_by_label("File", exact=True).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def select(page, **choices):
    for label, value in choices.items():
        page.get_by_role("combobox", name=label.capitalize(), exact=True).select_option(value)


def training_with_an_odd_name():
    quoted = MARKUP.replace('"', '""')
    return (ROOT / "examples/training.csv").read_text().replace("age", f'"{quoted}"', 1).encode()


@needs_the_extra
def test_a_file_becomes_an_estimate_with_its_checks(page, url):
    page.goto(url)
    choose_file(page, "empty.csv", b"")
    expect(page.get_by_role("alert").filter(has_text="empty.csv")).to_be_visible()
    choose_file(page, "training.csv", training_with_an_odd_name())
    expect(page.get_by_text("600 rows and 6 columns.")).to_be_visible()
    select(page, design="adjust", treatment="trained", outcome="score")
    button(page, "Estimate").click()
    expect(page.get_by_text("Tick the columns to adjust for.")).to_be_visible()
    expect(page.get_by_role("checkbox")).to_have_count(4)
    for name in (MARKUP, "site"):
        page.get_by_role("checkbox", name=name).check()
    button(page, "Estimate").click()

    expect(headline(page)).to_contain_text("by estimate, if the assumptions hold")
    answer = page.request.get(f"{url}/v1/runs/{page.url.rpartition('=')[2]}").json()
    assert answer["interval"][0] < 5 < answer["interval"][1]
    expect(headline(page)).to_contain_text(f"{answer['value']:.4g}")
    for name, words in [
        ("Verdict", "594 of 600"),
        ("Number line", "Unadjusted"),
        ("Balance", MARKUP),
        ("Checks", "Sensitivity"),
        ("Rows and design", "score is missing"),
    ]:
        expect(region(page, name)).to_contain_text(words)
    assert region(page, "Overlap").locator("rect").count() > 10
    region(page, "Script").locator("summary").click()
    expect(region(page, "Script")).to_contain_text("dowhy")
    expect(page.locator("main img")).to_have_count(0)
    page.set_viewport_size({"width": 340, "height": 700})
    assert not scrolls_sideways(page)

    page.reload()
    expect(page.get_by_text("The server kept none of training.csv.")).to_be_visible()
    expect(page.get_by_role("checkbox", name=MARKUP)).to_be_checked()
    expect(region(page, "Balance")).to_be_visible()

    # The ticks of another design must not go along.
    choose_file(page, "training.csv", training_with_an_odd_name())
    expect(page.get_by_text("600 rows and 6 columns.")).to_be_visible()
    select(page, design="graph")
    field(page, "Graph of the columns").fill("trained -> score\ntrained <-> score")
    button(page, "Estimate").click()
    expect(headline(page)).to_have_text("Not settled")

    select(page, design="question")
    field(page, "Question about the table").fill("Does trained raise the score? Use invited as an instrument.")
    button(page, "Estimate").click()
    expect(headline(page)).to_contain_text("Yes, by estimate")


def test_warnings_and_failed_checks_stand_out_and_plots_are_to_scale(page, url):
    covariates = [{"name": "mild", "before": 0.2, "after": 0}, {"name": "stubborn", "before": -0.4, "after": -0.2}]
    groups = [{"name": "treated", "counts": [0, 1, 999]}, {"name": "others", "counts": [5, 5, 0]}]
    trace = [
        {"step": "rows", "summary": "All.", "rows": 1010, "used": 1010},
        {"step": "overlap", "summary": "Poor.", "label": "chance", "edges": [0, 0.25, 0.5, 1], "groups": groups},
        {"step": "balance", "summary": "Poor.", "label": "difference", "covariates": covariates},
        {"step": "estimate", "summary": "Done.", "unadjusted": -3},
        {"step": "refute", "summary": "A placebo has an effect.", "passed": False},
        {"step": "warning", "summary": "The instrument is weak."},
    ]
    words = "It adds 2. The instrument is weak."
    open_answer(page, url, status="estimated", value=2, interval=[None, 4], trace=trace, explanation=words)
    verdict = region(page, "Verdict")
    expect(verdict.locator(".warnings li")).to_have_text(["The instrument is weak."])
    expect(verdict.locator("dd")).to_have_text(["at most 4", "−3", "1,010 of 1,010"])
    expect(verdict.locator(".explanation")).to_have_text("It adds 2.")
    expect(region(page, "Checks")).to_contain_text("Failed")

    expect(region(page, "Balance").locator(".imbalanced > span")).to_have_text(["stubborn"])
    dots = [dot.bounding_box()["x"] for dot in region(page, "Balance").locator("circle").all()]
    assert [round((x - dots[0]) / (dots[1] - dots[0])) for x in dots] == [0, 1, 3, 2]
    few, most, half, _ = [bar.evaluate("bar => bar.getBBox().height") for bar in page.locator(".histograms rect").all()]
    assert few >= 1 and half == pytest.approx(most / 2, rel=0.01)
