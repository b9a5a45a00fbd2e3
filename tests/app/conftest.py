"""A server on loopback, and real Chromium."""

import shutil
import socket
import tempfile
import threading
import time
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from mimika.server.app import create_app
from tests.app.asking import workers

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 60_000  # without a GPU, and beside other tests, a frame can take seconds


@pytest.fixture(scope="session")
def server():
    """The app's address, with no slash at its end."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = uvicorn.Server(uvicorn.Config(create_app(), log_level="warning"))
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not running.started:
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder where the server keeps its files."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def client(scratch):
    """A server in this process, which must leave no file or child behind."""
    with TestClient(create_app(), base_url="http://localhost") as client:
        yield client
    assert not list(scratch.iterdir())
    assert not workers()


@pytest.fixture(scope="module")
def launch():
    """Starts Chromium with some more arguments."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield lambda *args: playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, *args]
        )


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture
def page(browser, server):
    """A phone's screen. A script's error, or a request to another site, fails the test."""
    context = browser.new_context(base_url=server, viewport={"width": 360, "height": 740})
    context.set_default_timeout(PATIENCE_MS)
    page, errors, requests = context.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    context.close()
    assert not errors
    assert not [url for url in requests if not url.startswith((server, "data:", "blob:"))]


@pytest.fixture
def accessible():
    """Asserts that axe finds no fault under WCAG 2.2 AA, and that a page needs no side scroll."""
    if not AXE.exists():
        pytest.skip("needs `npm install` in web/")

    def check(page):
        page.evaluate(AXE.read_text(encoding="utf-8"))
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
        faults = page.evaluate("tags => axe.run({runOnly: tags})", tags)["violations"]
        assert not [(fault["id"], fault["nodes"][0]["html"]) for fault in faults]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
