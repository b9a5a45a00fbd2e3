"""The command `mimika serve`."""

import io
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import contextmanager

import httpx
import psutil
import pytest
import segno
import uvicorn
from starlette.testclient import TestClient

from mimika.cli import main
from mimika.server import serving
from tests.app.asking import PAGE_OF_TEXT, PATIENCE, until, workers


@contextmanager
def served(folder):
    """The process, and what it printed as it started."""
    command = [sys.executable, "-m", "mimika", "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    env = os.environ | {"TMPDIR": str(folder), "PYTHONUTF8": "1"}
    with subprocess.Popen(command, env=env, start_new_session=True, **pipes) as process:
        try:
            yield process, "".join(iter(_lines(process), "Press Ctrl-C to stop.\n"))
        finally:
            process.kill()


def _lines(process):
    return lambda: process.stdout.readline() or pytest.fail("the server did not start")


def test_it_stops_in_the_middle_of_an_export_and_leaves_nothing(tmp_path):
    with served(tmp_path) as (process, printed):
        link = re.fullmatch(r"Mimika is at (http://127\.0\.0\.1:\d+/)\n", printed)[1]
        url = f"{link}api/exports/say?format=mp4"
        text = {"text": PAGE_OF_TEXT}
        httpx.post(url, json=text, timeout=PATIENCE, trust_env=False).raise_for_status()
        until(lambda: workers(psutil.Process(process.pid)))
        children = psutil.Process(process.pid).children()
        assert list(tmp_path.iterdir())

        # It is held, so that both come while it runs. Neither cuts the other short.
        for number in (signal.SIGSTOP, signal.SIGHUP, signal.SIGINT, signal.SIGCONT):
            os.killpg(process.pid, number)
        assert process.communicate(timeout=PATIENCE)[0] == ""
    assert process.returncode == 0
    assert not any(child.is_running() for child in children)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def unrun(monkeypatch):
    """The server is set up but not run. Gives its app, and the address of its socket."""
    seen = []
    monkeypatch.setattr(serving, "warm_up", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(
        uvicorn.Server, "run", lambda self, on: seen.extend([self.config, on[0].getsockname()[0]])
    )
    return seen


def test_an_open_server_prints_its_token_as_a_link_and_a_code(unrun, capsys):
    assert main(["serve", "--host", "0.0.0.0", "--port", "0"]) == 0
    (config, address), printed = unrun, capsys.readouterr().out
    link = re.search(r"http://[\d.]+:\d+/\?token=[\w-]{22}\n", printed)[0].strip()
    segno.make_qr(link).terminal(code := io.StringIO(), compact=True)
    assert code.getvalue() in printed
    assert address == "0.0.0.0" not in link
    assert not config.access_log

    phone = TestClient(config.app, base_url=link.partition("?")[0])  # it opens no socket
    assert phone.get("/api/languages").status_code == 401
    assert "token" not in str(phone.get(link).url)
    assert phone.get("/api/languages").status_code == 200


def test_a_terminal_gets_the_browser(unrun, capsys, monkeypatch):
    opened, called = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda link: (opened.append(link), called.set()))
    main(["serve", "--port", "0"])
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main(["serve", "--port", "0", "--no-browser"])
    main(["serve", "--port", "0"])
    assert called.wait(PATIENCE)
    assert opened == re.findall(r"http\S+", capsys.readouterr().out)[-1:]
    assert unrun[1] == "127.0.0.1"


def test_a_busy_port_gets_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 2
    assert capsys.readouterr().err == f"mimika: port {port} is in use: choose another with --port\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--port", "70000"], "cannot listen"),
        (["--port", "0", "--key", __file__], "give --cert"),
        (["--port", "0", "--cert", __file__], "cannot read a PEM certificate"),
        (["--port", "0", "--cert", "none.pem"], "cannot read a PEM certificate"),
    ],
)
def test_a_bad_option_gets_one_line(capsys, arguments, cause):
    assert main(["serve", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
