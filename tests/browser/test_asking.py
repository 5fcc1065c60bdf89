"""Asking, correcting and coming back, with no model."""

import re

import pytest
from browsing import ask, button, expect, field, headline, open_solved, region, scrolls_sideways, solve

pytestmark = pytest.mark.browser

EXAMPLES = {
    "A common cause": "Yes",
    "A hidden cause": "Not settled",
    "A missing fact": "Not settled",
    "An instrument": "Yes, if the assumption holds",
    "What if": "No, if the assumption holds",
    "What to adjust for": "Yes",
}
RAIN = {
    "graph": "rain -> late",
    "facts": "P(late | rain) = 3/5\nP(late | not rain) = 1/5",
    "query": "ATE(rain -> late)",
}


def pick(page, example):
    button(page, example).click()
    expect(headline(page)).to_have_text(EXAMPLES[example])


def test_every_example_is_answered_and_fits_a_narrow_screen(page, url):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(url)
    expect(page.get_by_role("list", name="Examples").get_by_role("button")).to_have_text(list(EXAMPLES))
    for example in EXAMPLES:
        pick(page, example)
        expect(headline(page)).to_be_in_viewport()
        page.get_by_role("heading", name="Every step").click()
        expect(region(page, "Every step").get_by_role("listitem").first).to_be_visible()
        assert not scrolls_sideways(page), example


def test_an_answer_shows_what_it_rests_on(page, url):
    page.goto(url)
    pick(page, "An instrument")
    expect(region(page, "Verdict")).to_contain_text('The effect of "membership" on "fitness" is constant')
    row = page.get_by_role("row").filter(has_text="P(fitness=yes | voucher=no) = 40%")
    expect(row).to_contain_text("For people without a voucher, the probability of fitness is 40%.")
    expect(page.get_by_role("row").filter(has_text="Added")).to_contain_text("constant_effect(")
    expect(region(page, "Calculation")).to_contain_text("Estimand")
    expect(page.locator(".range p")).to_have_text(["Value, as assumed 0.25", "With nothing assumed −0.5 to 0.7"])
    expect(page.get_by_role("img", name="motivation is unobserved")).to_be_visible()


def test_methods_that_need_a_model_say_so(page, url):
    page.goto(url)
    expect(page.get_by_role("option", name="causal-tot (needs a model)")).to_be_disabled()
    expect(page.get_by_role("option", name="builtin")).to_be_enabled()
    expect(page.get_by_text("No model is set")).to_be_visible()


def test_strict_assumes_nothing_and_comes_back_with_the_run(page, url):
    page.goto(url)
    page.get_by_label("Assume nothing unstated").check()
    button(page, "An instrument").click()
    expect(headline(page)).to_have_text("Not settled")
    page.goto(page.url)
    expect(page.get_by_label("Assume nothing unstated")).to_be_checked()


def test_a_missing_fact_is_supplied_and_each_run_has_its_link(page, url):
    page.goto(url)
    pick(page, "A missing fact")
    first = page.url
    number = field(page, "P(alarm=yes | leak=no) =")
    number.fill("a tenth")
    number.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Fact 3, column")
    number.fill("10%")
    number.press("Enter")
    expect(headline(page)).to_have_text("0.1624")  # 0.019 / (0.019 + 0.098)
    assert page.url != first

    page.reload()
    expect(headline(page)).to_have_text("0.1624")
    expect(field(page, "Facts")).to_have_value(re.compile(r"95%\nP\(alarm=yes \| leak=no\) = 10%$"))
    page.go_back()
    expect(headline(page)).to_have_text("Not settled")
    expect(field(page, "Question")).to_have_value(re.compile("^A leak has"))
    assert page.get_by_role("link", name="Link to this run").evaluate("link => link.href") == first
    page.go_back()
    expect(page.get_by_text("Every answer says how far to trust it")).to_be_visible()
    page.go_forward()
    expect(headline(page)).to_have_text("Not settled")


def test_solving_again_does_not_turn_an_assumption_into_a_proof(page, url):
    page.goto(url)
    pick(page, "An instrument")
    button(page, "Edit the problem").click()
    expect(field(page, "Graph")).to_be_focused()
    solve(page, query="ATE(membership -> fitness)")
    expect(headline(page)).to_have_text("0.25, if the assumption holds")
    page.reload()
    expect(region(page, "Verdict")).to_contain_text("Assumed before your edits")
    expect(page.locator(".range p")).to_have_text(["Value, as assumed 0.25"])
    button(page, "Clear").click()
    solve(page, **RAIN)
    expect(headline(page)).to_have_text("0.4")


@pytest.mark.parametrize(
    ("name", "text", "cursor", "message"),
    [
        ("facts", "P(rain) = 1/2\n\nP(late | rain; x) = 0.6", 28, "Fact 2, column 14"),
        ("graph", "rain -> late\nrain => x", 18, "Edge 2, column 6"),
        ("graph", "rain -> late\nlate -> rain", 0, "has a cycle"),
        ("query", "ATE(rain -> late", 16, "The query, column 17"),
        ("states", "rain: no, yes\nlate", 14, "States 2: expected a name"),
        ("unobserved", "fog", 0, "not in the graph"),
    ],
)
def test_an_error_is_shown_where_it_lies(page, url, name, text, cursor, message):
    page.goto(url)
    solve(page, **{**RAIN, name: text})
    faulty = field(page, name.capitalize())
    expect(faulty).to_have_accessible_description(re.compile(message))
    expect(faulty).to_be_focused()
    assert faulty.evaluate("field => field.selectionStart") == cursor
    if "column" in message:
        assert page.locator("#fault pre").text_content().splitlines()[1].index("^") + 1 == int(message.split()[-1])
    solve(page, **{name: "", **RAIN})
    expect(headline(page)).to_have_text("0.4")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_editor_gives_back_the_problem_that_it_was_given(page, url):
    problem = {
        "variables": {"dose: daily": ["1,000 mg", " none", 'a "b" \\ c'], "__proto__": ["no", "yes"]},
        "graph": ['"dose: daily" -> __proto__ <- "a, b"'],
        "unobserved": ["a, b"],
        "facts": ["P(__proto__=yes) = 1/4"],
        "assume": [],
        "query": "P(__proto__=no)",
    }
    open_solved(page, url, problem)
    field(page, "Facts").fill("")
    button(page, "Undo edits").click()
    with page.expect_request("**/v1/solve") as sent:
        button(page, "Solve").click()
    assert sent.value.post_data_json == problem


def test_the_keyboard_is_enough(page, url):
    page.goto(url)
    expect(page.get_by_label("Method")).to_have_value("auto")

    def tab_to(target):
        for _ in range(30):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reached {target}")

    tab_to(button(page, "A missing fact"))
    page.keyboard.press("Enter")
    expect(headline(page)).to_have_text("Not settled")
    expect(headline(page)).to_be_focused()
    expect(page.get_by_role("status")).to_have_text("Not settled. Undetermined.")
    tab_to(page.get_by_role("tab", name="Ask in words"))
    page.keyboard.press("ArrowRight")
    tab_to(field(page, "Query"))
    page.keyboard.type("P(leak=no)")
    page.keyboard.press("Control+Enter")
    expect(headline(page)).to_have_text("0.98")


def test_markup_in_a_question_or_a_name_stays_text(page, url):
    markup = "<img src=x onerror=alert(1)>"
    page.goto(url)
    ask(page, f"Why is {markup} so?")
    expect(headline(page)).to_have_text("Not understood")
    expect(region(page, "Verdict")).to_contain_text(markup)
    expect(region(page, "Result").locator("img")).to_have_count(0)
    button(page, "Write it in the notation").click()
    solve(page, graph=f'"{markup}" -> b', query=f'causes("{markup}" -> b)')
    expect(page.get_by_role("img", name=f"{markup} affects b.")).to_be_visible()
    expect(region(page, "Result").locator("img")).to_have_count(0)


def test_failures_are_told_plainly(page, url):
    page.goto(f"{url}/?run={'0' * 32}")
    expect(headline(page)).to_have_text("No such run")
    ask(page, "why " * 6_000)
    expect(region(page, "Result")).to_contain_text("20,000")
    page.route("**/v1/ask", lambda route: route.fulfill(status=504, body="<h1>Gateway timeout</h1>"), times=1)
    button(page, "What if").click()
    expect(region(page, "Result")).to_contain_text("status 504")
    cut_short = 'event: step\ndata: {"step": "read", "summary": "Read half."}\n\nevent: ans'
    page.route("**/v1/ask", lambda route: route.fulfill(body=cut_short), times=1)
    button(page, "Try again").click()
    expect(headline(page)).to_have_text("No connection")
    expect(region(page, "Steps so far")).to_contain_text("Read half.")
    button(page, "Try again").click()
    expect(headline(page)).to_have_text(EXAMPLES["What if"])
