"""A real Chromium, whose page fails a test by any error or any request to another host."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support.fleet import Fleet

PATIENCE_MS = 120_000
PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def service(tmp_path_factory):
    """One for all these modules, which saves starting it again."""
    with Fleet(tmp_path_factory.mktemp("service"), chunk_seconds=0.1) as fleet:
        worker = fleet.start_worker(wait=False)
        fleet.start_api()
        fleet.await_worker(worker)
        yield fleet


def chromium_program():
    return next(filter(None, map(shutil.which, PROGRAMS)), None) or pytest.skip("needs chromium")


@pytest.fixture(scope="package")
def browser():
    program = chromium_program()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="package")
def context(browser):
    """Shared, so that the scripts are cached. The token is not: each page has its own."""
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(permissions=permissions, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def page(context):
    """Set `page.expects_refusals` where requests are meant to fail: Chromium logs each of them."""
    page = context.new_page()
    page.expects_refusals = False
    faults, hosts = [], set()

    def on_console(message):
        excused = page.expects_refusals and message.text.startswith("Failed to load resource")
        if message.type in ("error", "warning") and not excused:
            faults.append(f"{message.text} at {message.location}")

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    yield page
    own_host = urlsplit(page.url).netloc
    page.close()
    assert faults == []
    assert hosts == {own_host}
