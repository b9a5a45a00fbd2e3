"""Every writing command, with no network, with a full disk, and under Ctrl-C.

tools/check_release.py tries the same on a real install, with a real disk and real signals.
"""

import os
import shlex
import signal
import subprocess
import sys
import time
import weakref
from contextlib import contextmanager
from pathlib import Path

import pytest
from masks import write_obj

import mimika
from mimika import cli
from mimika.batch import jobs, running
from mimika.cli import main
from mimika.formats import outputs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")

COMMANDS = [
    "say Hello --size 64x64 --fps 5 -o x.mp4",
    "sync ../a.wav --text Hello -o x.fap",
    "convert ../a.TextGrid -o x.csv",
    "inspect ../mask.obj -o x.json",
    "batch ../m.csv --out . --format fap",
]
WATCHED = """
import shlex, socket, sys
from mimika.cli import main

seen = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and seen.append(event))
assert not any(main(shlex.split(line)) for line in sys.argv[1:])
assert not seen, seen
socket.socket().close()
assert seen, "the hook sees nothing"
"""


@pytest.fixture(autouse=True)
def beside_inputs(tmp_path, monkeypatch):
    mimika.say("Hello").save(tmp_path / "a.wav", tmp_path / "a.TextGrid")
    write_obj(tmp_path)
    (tmp_path / "m.csv").write_text("text\nOne\nTwo\n")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(running, "run_locally", lambda given, _: in_turn(given))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    yield
    signal.signal(signal.SIGINT, before)


def in_turn(given):
    yield from enumerate(map(jobs.run, given))


def files():
    return [path for path in Path().rglob("*") if path.is_file() and path.suffix != ".sqlite"]


def test_no_command_makes_a_socket():
    subprocess.run([sys.executable, "-c", WATCHED, *COMMANDS[:-1]], check=True)
    assert len(files()) == len(COMMANDS) - 1


@pytest.mark.parametrize("line", COMMANDS)
def test_a_full_disk_gets_one_line(line, monkeypatch, capfd):
    @contextmanager
    def full(path):
        path.touch()
        yield Path("/dev/full")

    monkeypatch.setattr(outputs, "_unseen_until_whole", full)
    assert main(shlex.split(line)) == 2
    [said] = capfd.readouterr().err.splitlines()
    assert said.endswith("No space left on device")
    assert not files()


@pytest.mark.parametrize("line", COMMANDS)
def test_ctrl_c_at_the_last_moment_gets_one_line(line, monkeypatch, capfd):
    monkeypatch.setattr(Path, "replace", lambda *_: os.kill(os.getpid(), signal.SIGINT))
    assert main(shlex.split(line)) == 130
    assert capfd.readouterr().err == "mimika: interrupted\n"
    assert not files()


def press_ctrl_c():
    signal.raise_signal(signal.SIGINT)
    time.sleep(10)


def in_an_import(_):
    try:
        press_ctrl_c()
    except KeyboardInterrupt:
        raise ImportError("initialisation failed") from None


def in_an_import_that_prints(_):
    try:
        press_ctrl_c()
    except KeyboardInterrupt:
        sys.excepthook(*sys.exc_info())  # as numpy's `import_array` does
        raise ImportError("failed to import") from None


def in_a_finaliser(_):
    weakref.finalize(set(), press_ctrl_c)
    for _ in range(1000):
        time.sleep(0.01)


@pytest.mark.parametrize("strike", [in_an_import, in_an_import_that_prints, in_a_finaliser])
def test_ctrl_c_is_not_lost_or_disguised(strike, monkeypatch, capfd):
    monkeypatch.setattr(cli, "_run", strike)
    assert main([]) == 130
    assert capfd.readouterr().err == "mimika: interrupted\n"
