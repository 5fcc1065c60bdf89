"""Each kind of answer reads as what it is."""

import pytest
from browsing import expect, headline, open_answer, open_solved, region, scrolls_sideways, solve

pytestmark = pytest.mark.browser

DISAGREES = {"step": "compare", "summary": "The built-in method disagrees.", "agrees": False}
READINGS = [
    ({"status": "solved", "answer": "yes"}, "Yes", ["Solved"]),
    ({"status": "solved", "value": 0.999999}, "0.999999", ["Solved"]),
    ({"status": "solved", "sets": [[]]}, "The empty set", ["Solved"]),
    ({"status": "solved", "sets": []}, "There is none", ["Solved"]),
    ({"status": "solved", "sets": [["a", "b"], ["c"]]}, "{a, b} or {c}", ["Solved"]),
    ({"status": "solved", "value": 0, "assumptions": ["A.", "B."]}, "0, if the assumptions hold", ["Assumed"]),
    ({"status": "solved", "answer": "no", "fragile": True}, "No, if the numbers are exact", ["Fragile"]),
    ({"status": "estimated", "value": -0.25}, "−0.25, by estimate", ["Estimated"]),
    (
        {"status": "estimated", "answer": "yes", "trace": [DISAGREES]},
        "Yes, but the exact calculation disagrees",
        ["Disputed", "Estimated"],
    ),
    ({"status": "unverified", "value": 0}, "The model says 0", ["Unverified"]),
    ({"status": "unverified", "text": "It rained."}, "The model's account", ["Unverified"]),
    ({"status": "unverified"}, "No verdict from the model", ["Unverified"]),
    ({"status": "undetermined"}, "Not settled", ["Undetermined"]),
    ({"status": "inconsistent"}, "The facts clash", ["Inconsistent"]),
    ({"status": "unreadable"}, "Not understood", ["Unreadable"]),
]
# The lowest contrast between any text and what lies behind it, by WCAG's formula.
LOWEST_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const light = (colour) => [0.2126, 0.7152, 0.0722]
    .reduce((sum, weight, index) => sum + weight * linear(channels(colour)[index] / 255), 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
  const shown = [...document.querySelectorAll("body *")].filter((each) => each.checkVisibility() && hasText(each));
  return Math.min(...shown.map((element) => {
    const style = getComputedStyle(element);
    const ratio = light(element instanceof SVGElement ? style.fill : style.color) / light(behind(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def test_only_a_proof_looks_like_one_and_words_say_which(page, url):
    for fields, said, labels in READINGS:
        open_answer(page, url, **fields)
        assert headline(page).text_content() == said
        assert [text[1:] for text in page.locator(".standings .badge").all_text_contents()] == labels
        assert (region(page, "Verdict").get_attribute("data-tone") == "proved") == (labels == ["Solved"])


def test_facts_that_clash_are_named(page, url):
    open_solved(page, url, {"facts": ["P(a) = 1/2", "P(a) = 1/3"], "query": "P(a)"})
    expect(headline(page)).to_have_text("The facts clash")
    expect(region(page, "Verdict").locator("code")).to_have_text(["P(a) = 1/2", "P(a) = 1/3"])


def test_programs_are_shown_with_their_output(page, url):
    def ran(program, output="", errors="", failure=None):
        texts = {"program": program, "output": output, "errors": errors, "failure": failure}
        return {"step": "run", "summary": "Ran the program in the sandbox for 0.31 s.", "seconds": 0.31, **texts}

    long_line = f"if x:\n    print('<b>value</b>', {' + '.join(['0.01'] * 30)})"
    refused = {"step": "check", "summary": "Not used, because the program failed."}
    trace = [ran("1 / 0", errors="ZeroDivisionError", failure="crash"), refused, ran(long_line, "<b>value</b> 0.3")]
    page.set_viewport_size({"width": 360, "height": 640})
    open_answer(page, url, method="causal-pot", status="estimated", value=0.3, trace=trace)
    first, second = region(page, "Programs").locator(".attempt").all()
    for words in ("Failed: crash", "ZeroDivisionError", refused["summary"], "0.31 s"):
        expect(first).to_contain_text(words)
    assert second.get_by_role("group", name="Program").inner_text() == long_line
    assert second.get_by_role("group", name="Output").inner_text() == "<b>value</b> 0.3"
    assert not scrolls_sideways(page)


def test_a_programs_assumptions_are_not_carried_to_a_new_problem(page, url):
    open_answer(page, url, method="causal-pot", status="estimated", value=0.3, assumptions=["Nothing confounds them."])
    solve(page, graph="a -> b", query="identifiable(a -> b)")
    expect(headline(page)).to_have_text("Yes")


def test_a_step_of_an_unknown_kind_is_shown_whole(page, url):
    step = {"step": "constructor", "summary": "Tried a placebo.", "details": ["It held."], "text": "Words", "draws": 40}
    open_answer(page, url, status="estimated", value=1, trace=[step])
    page.get_by_text("Other fields").click()
    for words in ("constructor", "Tried a placebo.", "It held.", "Words", '"draws": 40'):
        expect(region(page, "Every step")).to_contain_text(words)


def test_text_is_legible_in_light_and_in_dark(page, url):
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto(url)
        expect(page.get_by_text("No model is set")).to_be_visible()
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        open_solved(page, url, {"graph": ["a -> b", "a <-> b"], "facts": ["P(a) = 1/2"], "query": "ATE(a -> b) > 0"})
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        open_answer(page, url, status="estimated", value=1, assumptions=["A."], trace=[DISAGREES])
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
