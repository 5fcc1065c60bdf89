"""Starts the machine's own Chromium, and works the page as a person does."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from whyso import Answer

PATIENCE_MILLISECONDS = 60_000
NAMES = ("chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, NAMES)), None)
    assert path, f"None of {', '.join(NAMES)} is on the PATH. On Debian: apt-get install chromium"
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path, args=OFFLINE) as browser:
        yield browser


def region(page: Page, name: str) -> Locator:
    return page.get_by_role("region", name=name, exact=True)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def field(page: Page, name: str) -> Locator:
    return page.get_by_role("textbox", name=name, exact=True)


def headline(page: Page) -> Locator:
    return region(page, "Result").get_by_role("heading", level=2)


def ask(page: Page, question: str, method: str = "auto") -> None:
    field(page, "Question").fill(question)
    page.get_by_label("Method").select_option(method)
    button(page, "Ask").click()


def solve(page: Page, **fields: str) -> None:
    page.get_by_role("tab", name="Edit the problem").click()
    for name, text in fields.items():
        field(page, name.capitalize()).fill(text)
    button(page, "Solve").click()


def open_solved(page: Page, url: str, problem: dict) -> None:
    """Solve over HTTP, and follow the run's link."""
    response = page.request.post(f"{url}/v1/solve", data=problem)
    assert response.ok, response.text()
    _open_run(page, url, response.json()["id"])


def open_answer(page: Page, url: str, **fields) -> None:
    """Show an Answer that this server has no way to give."""
    answer = Answer.model_validate({"method": "builtin", "explanation": "Because.", **fields})
    page.route(f"{url}/v1/runs/{answer.id}", lambda route: route.fulfill(json=answer.model_dump()))
    asked = {"kind": "ask", "body": {"question": "Does it?"}}
    page.route(f"{url}/v1/runs/{answer.id}/request", lambda route: route.fulfill(json=asked))
    _open_run(page, url, answer.id)


def _open_run(page: Page, url: str, run_id: str) -> None:
    link = f"?run={run_id}"
    if page.url.startswith(url):  # As the forward button does, which is far quicker than loading the page again.
        page.evaluate("link => { history.pushState(null, '', link); dispatchEvent(new Event('popstate')) }", link)
    else:
        page.goto(f"{url}/{link}")
    expect(page.get_by_role("link", name="Link to this run")).to_have_attribute("href", link)


def scrolls_sideways(page: Page) -> bool:
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
