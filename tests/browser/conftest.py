"""One browser and two servers for all the tests. Every test also checks that the page kept to its server."""

from urllib.parse import urlsplit

import pytest
from browsing import PATIENCE_MILLISECONDS, chromium
from model_server import ModelServer
from running import serving

KEY = "a-key-for-the-page-tests"


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    """A server with no model and no key."""
    with serving({"WHYSO_HOME": str(tmp_path_factory.mktemp("home"))}) as url:
        yield url


@pytest.fixture(scope="session")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session")
def key():
    return KEY


@pytest.fixture(scope="session")
def keyed_url(tmp_path_factory, model, key):
    """A server with a key and two models."""
    settings = {
        "WHYSO_HOME": str(tmp_path_factory.mktemp("home")),
        "WHYSO_API_KEY": key,
        "WHYSO_MODEL": "small",
        "WHYSO_MODELS": "small,large",
        "OPENAI_BASE_URL": model.url,
    }
    with serving(settings) as url:
        yield url


@pytest.fixture
def page(browser):
    requested, faults = [], []

    def note_policy(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.on("request", lambda request: requested.append(request.url))
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", note_policy)
        yield context.new_page()
    assert not faults
    assert len({urlsplit(address).netloc for address in requested}) == 1
    assert not [address for address in requested if KEY in address]
