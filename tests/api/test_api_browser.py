"""The API as a real browser meets it: its OpenAPI page, and a page that is not its own."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 120_000

# What a page may send to another origin without asking first: a bare POST, and a form.
POST = "url => fetch(url, {method: 'POST', mode: 'no-cors'})"
FORM = """<form method="post" enctype="text/plain" action="{url}">
<input name='{{"variant": "agnes", "deals": 5, "name": "' value='"}}'><button>Send</button></form>
"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture
def other_site(tmp_path):
    """The address of a server of the files in `tmp_path`."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_openapi_page_submits_a_job_and_asks_no_other_host(api, page):
    others = []

    def stop(route):
        others.append(route.request.url)
        route.abort()

    page.route(lambda url: not url.startswith(f"{api.url}/"), stop)
    page.goto(f"{api.url}/openapi")
    page.get_by_text("Submit a job", exact=True).click()
    page.get_by_text("Try it out").click()
    page.get_by_text("Execute").click()
    status = page.locator(".live-responses-table .response .response-col_status")
    expect(status).to_have_text("202", timeout=PATIENCE_MS)
    assert others == []
    assert api.read("/jobs")["total"] == 1


def test_only_the_servers_own_page_can_submit_or_cancel(api, page, other_site, tmp_path):
    job = api.submit(deals=10)
    cancel = f"{api.url}/api/v1{job}/cancel"
    (tmp_path / "index.html").write_text(FORM.format(url=f"{api.url}/api/v1/jobs"))
    page.goto(other_site)
    page.evaluate(POST, cancel)
    with page.expect_response(f"{api.url}/api/v1/jobs") as sent:
        page.get_by_text("Send").click()
    assert sent.value.status == 403
    assert [each["state"] for each in api.read("/jobs")["jobs"]] == ["queued"]

    page.goto(f"{api.url}/healthz")
    page.evaluate(POST, cancel)
    assert api.read(job)["state"] == "cancelled"
