"""One real server and one real Chromium for all tests; each test gets a tenant of its own."""

import secrets
import shutil
from urllib.parse import urlsplit

import pytest
from harness import Tenant, memvouch, running
from playwright.sync_api import expect, sync_playwright

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_addoption(parser):
    parser.addoption("--postgres", metavar="URL", help="serve from this empty database, as owner")
    parser.addoption("--screenshots", metavar="DIR", help="save a picture of every page here")
    parser.addoption("--patience", type=int, default=60, help="seconds to wait for a page")


def pytest_collection_modifyitems(config, items):
    """Tests that make a store of their own have nothing to show on PostgreSQL."""
    if config.getoption("--postgres"):
        items[:] = [item for item in items if "tenant" in item.fixturenames]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        assert chromium, "install Chromium, and put it on PATH as `chromium`"
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def new_page(browser, request):
    """Opens pages that share no cookies. A script error or a CSP violation fails the test."""
    contexts, problems, patience = [], [], request.config.getoption("--patience") * 1_000
    expect.set_options(timeout=patience)

    def note(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def new_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(patience)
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
def server(request, tmp_path_factory):
    folder, postgres = tmp_path_factory.mktemp("server"), request.config.getoption("--postgres")
    store = folder / "store"
    with pytest.MonkeyPatch.context() as environment:
        if postgres:
            environment.setenv("MEMVOUCH_KEYRING", secrets.token_hex(32))
            environment.setenv("MEMVOUCH_CHECKPOINTS", str(folder))
            password = secrets.token_hex(16)
            environment.setenv("MEMVOUCH_WRITER_PASSWORD", password)
            memvouch("--store", postgres, "setup")
            owner = urlsplit(postgres)
            writer = f"memvouch_writer:{password}@{owner.hostname}:{owner.port}"
            store = owner._replace(netloc=writer).geturl()
        with running(
            "--store", store, "serve", "--listen", "127.0.0.1:0", "--log", "warn"
        ) as process:
            yield store, process.line()["url"]


@pytest.fixture
def tenant(server, new_page):
    return Tenant(*server, new_page)
