"""One real server and one real Chromium for all tests; each test gets a tenant of its own."""

import shutil

import pytest
from harness import Tenant, running
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_addoption(parser):
    parser.addoption("--screenshots", metavar="DIR", help="save a picture of every page here")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        assert chromium, "install Chromium, and put it on PATH as `chromium`"
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies. A script error or a CSP violation fails the test."""
    contexts, problems = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def new_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("console", note)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    store = tmp_path_factory.mktemp("server") / "store"
    with running("--store", store, "serve", "--listen", "127.0.0.1:0") as process:
        yield store, process.line()["url"]


@pytest.fixture
def tenant(server, new_page):
    return Tenant(*server, new_page)
