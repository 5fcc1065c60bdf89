"""The page on a server that has a key, and a mock for its model."""

import json

import pytest
from browsing import ask, button, expect, field, headline, region, scrolls_sideways, solve
from model_server import HANG, PATIENCE, YES, error, obliging

pytestmark = pytest.mark.browser


def enter(page, key):
    page.get_by_label("API key", exact=True).fill(key)
    page.keyboard.press("Enter")


@pytest.fixture
def unlocked(page, keyed_url, key):
    page.goto(keyed_url)
    enter(page, key)
    expect(page.get_by_label("Method")).to_have_value("auto")
    return page


def test_the_key_is_asked_for_until_it_is_right(page, keyed_url, key):
    page.goto(keyed_url)
    button(page, "Cancel").click()
    expect(headline(page)).to_have_text("An API key is needed")
    button(page, "Enter the key").click()
    enter(page, "a-wrong-key")
    expect(page.get_by_role("alert")).to_have_text("The server did not accept that key.")
    enter(page, key)
    button(page, "A common cause").click()
    expect(headline(page)).to_have_text("Yes")
    page.reload()
    expect(headline(page)).to_have_text("Yes")
    assert key not in page.content()
    assert page.context.storage_state() == {"cookies": [], "origins": []}


def test_the_tree_shows_each_candidate_and_its_score(unlocked, model):
    model.say(obliging)
    unlocked.get_by_label("Model", exact=True).select_option("large")
    ask(unlocked, "Does salt melt the ice?", "causal-tot")
    expect(headline(unlocked)).to_have_text("The model says yes")
    assert model.requests[-1].body["model"] == "large"
    levels = unlocked.locator(".tree > li")
    expect(levels).to_have_count(6)
    expect(levels.first.locator(".rating")).to_have_text(["6/10", "9/10Kept", "7/10"])
    expect(levels.first.locator(".candidate.kept")).to_contain_text("Attempt 2 at this step.")
    expect(levels.last.locator(".rating")).to_have_text(["Not scoredKept"])
    unlocked.set_viewport_size({"width": 360, "height": 640})
    assert not scrolls_sideways(unlocked)


def test_steps_arrive_before_the_answer_and_stop_ends_the_model_call(unlocked, model):
    model.say(obliging, obliging, HANG)
    ask(unlocked, "Does wind dry the paint?", "causal-tot")
    expect(region(unlocked, "Steps so far")).to_contain_text("kept candidate 2 of 3")
    assert model.hanging.acquire(timeout=PATIENCE)
    button(unlocked, "Stop").click()
    expect(headline(unlocked)).to_have_text("Stopped")
    expect(region(unlocked, "Steps so far")).to_contain_text("Attempt 2 at this step.")
    assert model.abandoned.acquire(timeout=PATIENCE)

    unlocked.reload()
    expect(headline(unlocked)).to_have_text("Stopped")
    expect(field(unlocked, "Question")).to_have_value("Does wind dry the paint?")
    model.say(obliging)
    button(unlocked, "Try again").click()
    expect(headline(unlocked)).to_have_text("The model says yes")


def test_solving_ends_a_question_that_is_still_running(unlocked, model):
    model.say(HANG)
    ask(unlocked, "Does rain swell the door?", "io")
    assert model.hanging.acquire(timeout=PATIENCE)
    solve(unlocked, query="P(")
    expect(headline(unlocked)).to_have_text("Stopped")
    assert model.abandoned.acquire(timeout=PATIENCE)


def test_the_link_of_a_background_run_waits_for_it_and_can_cancel_it(unlocked, model, keyed_url, key):
    model.say(HANG)
    request = {"question": "Does shade cool the yard?", "method": "io", "background": True}
    run = unlocked.request.post(f"{keyed_url}/v1/ask", data=request, headers={"Authorization": f"Bearer {key}"}).json()
    assert model.hanging.acquire(timeout=PATIENCE)
    unlocked.goto(f"{keyed_url}/?run={run['id']}")
    button(unlocked, "Stop").click()
    expect(headline(unlocked)).to_have_text("Stopped")
    assert model.abandoned.acquire(timeout=PATIENCE)


def test_trying_again_after_an_outage_of_the_store_pays_for_no_second_run(unlocked, model, keyed_url, key):
    model.say(YES)
    request = {"question": "Does a lid speed the boil?", "method": "io"}
    run = unlocked.request.post(f"{keyed_url}/v1/ask", data=request, headers={"Authorization": f"Bearer {key}"}).json()
    calls, outage = len(model.requests), {"error": {"code": "store_unavailable", "message": "It is down."}}
    unlocked.route(f"**/v1/runs/{run['id']}", lambda route: route.fulfill(status=503, json=outage), times=1)
    unlocked.goto(f"{keyed_url}/?run={run['id']}")
    button(unlocked, "Try again").click()
    expect(headline(unlocked)).to_have_text("The model says yes")
    assert len(model.requests) == calls


def test_markup_in_a_reply_stays_text(unlocked, model):
    markup = '<script>alert(1)</script><img src="/x" onerror="alert(2)"> <a href="/y">here</a>'
    model.say(f"{markup}\n{YES}")
    ask(unlocked, "Does oil quiet the hinge?", "cot")
    expect(unlocked.get_by_role("group", name="Reply")).to_contain_text(markup)
    expect(region(unlocked, "Every step").locator("script, img, a")).to_have_count(0)


def test_a_problem_that_a_model_wrote_is_marked_and_quoted(unlocked, model):
    fact = {"text": "3 in 10 loaves burn", "line": "P(burnt=1) = 3/10"}
    model.say(json.dumps({"asks": "the chance of no burning", "graph": [], "facts": [fact], "query": "P(burnt=0)"}))
    ask(unlocked, "3 in 10 loaves burn. How likely is a loaf not to burn?", "formalize")
    expect(headline(unlocked)).to_have_text("0.7, if the reading is right")
    expect(unlocked.get_by_role("row").filter(has_text=fact["line"])).to_contain_text(fact["text"])


def test_a_failure_of_the_model_is_shown(unlocked, model):
    model.say(error(401))
    ask(unlocked, "Does frost crack the pot?", "io")
    expect(headline(unlocked)).to_have_text("The model failed")
    unlocked.reload()
    expect(headline(unlocked)).to_have_text("The model failed")


def test_a_story_is_explained_and_rewritten_and_its_link_brings_it_back(unlocked, model):
    model.say("# A <b>crow</b> ate it.", "He reached the station late. He had a coffee on the platform.")
    unlocked.get_by_role("tab", name="Stories").click()
    field(unlocked, "Premise").fill("Mara left a pie out.")
    field(unlocked, "Ending").fill("It was gone.")
    unlocked.get_by_label("Prompt form").select_option("java")
    button(unlocked, "Explain").click()
    expect(region(unlocked, "Verdict").locator(".story")).to_have_text("A <b>crow</b> ate it.")
    assert "public class" in model.requests[-1].prompt
    button(unlocked, "The early train").click()
    expect(region(unlocked, "What changed").locator("del, ins")).to_have_text(["early.", "late."])
    unlocked.reload()
    expect(headline(unlocked)).to_have_text("How it might have ended")
    expect(field(unlocked, "Counterfactual event")).to_have_value("He forgot to set an alarm.")
