"""A batch's processes, and Dask's, when some of them are killed."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from masks import write_obj

import mimika
from mimika.batch import cluster
from tests.app.asking import PATIENCE, until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="kills, and expects no draft")

ROWS = 16
LONG = "Mama made muffins. " * 200
BATCH = [sys.executable, "-m", "mimika", "batch", "m.csv", "--out", "out", "--format", "fap"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    folder = tmp_path_factory.mktemp("truth")
    for number in range(ROWS):
        mimika.say(f"Line {number}").save(folder / f"{number}.fap")
    return made(folder)


def write_manifest(*, film_at):
    """One row is a long film, which is still being made when the test kills something."""
    rows = [f"{number},Line {number}," for number in range(ROWS)]
    if film_at is not None:
        rows.insert(film_at, f"film,{LONG},mp4")
    Path("m.csv").write_text("\n".join(["name,text,format", *rows]))


def made(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.fap")}


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def started(command, **options):
    options = {"stderr": subprocess.PIPE, "text": True} | options
    # A background job ignores Ctrl-C, and its children would too.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with psutil.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def filming(batch):
    """The worker that has begun to write the film."""
    for worker in batch.children():
        for link in Path(f"/proc/{worker.pid}/fd").iterdir():
            with suppress(OSError):
                if "/drafts/" in str(link.readlink()) and "libx264" in maps(worker):
                    return worker
    return None


def maps(process):
    return Path(f"/proc/{process.pid}/maps").read_text()


@pytest.mark.parametrize(
    ("kill", "number", "said"),
    [
        (os.kill, signal.SIGKILL, ""),
        (os.killpg, signal.SIGKILL, ""),
        (os.killpg, signal.SIGINT, "mimika: interrupted\n"),
    ],
    ids=["the batch", "all at once", "Ctrl-C"],
)
def test_a_stopped_batch_leaves_only_whole_files_and_no_process(truth, kill, number, said):
    write_manifest(film_at=ROWS // 2)
    with started([*BATCH, "--workers", "1"]) as batch:
        until(lambda: len(made()) == ROWS // 2 and filming(batch))
        family = batch.children(recursive=True)
        kill(batch.pid, number)
        assert batch.communicate()[1] == said
        until(lambda: all(map(is_gone, family)))
    assert made().items() < truth.items()
    left = [path for path in Path("out").rglob("*") if path.is_file() and path.suffix != ".fap"]
    assert all(path.name.startswith("ledger.sqlite") for path in left)

    if kill is os.kill:
        write_manifest(film_at=None)
        report = mimika.run_batch("m.csv", out="out", format="fap", workers=2)
        expected = ["up to date"] * (ROWS // 2) + ["made"] * (ROWS // 2)
        assert [result.status for result in report.results] == expected
        assert made() == truth


def test_a_crashed_worker_fails_one_row(truth):
    write_manifest(film_at=0)
    with started([*BATCH, "--workers", "1"]) as batch:
        until(lambda: filming(batch)).kill()
        first, last = batch.communicate()[1].splitlines()
    assert batch.returncode == 2
    assert "line 2 (film) failed: its worker crashed or was killed (signal 9)" in first
    assert f"{ROWS} made, 0 up to date, 1 failed" in last
    assert made() == truth


def test_a_cluster_makes_the_same_files_and_outlives_a_worker(truth, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    mimika.say("Good morning").save("a.wav")
    write_obj(Path())  # with its points in a second file
    heard = mimika.sync("a.wav", text="Good morning")
    heard.save("heard.json", format="rhubarb")
    heard.save("own.fap", head="mask.obj")
    Path("a.txt").write_text("Good morning")
    Path("bad.wav").write_text("Not a sound")
    rows = [f"{number},Line {number}" for number in range(ROWS)]
    rows += ["heard,,a.wav,a.txt,rhubarb.json", "own,,a.wav,a.txt,,mask.obj", "bad,,bad.wav"]
    Path("m.csv").write_text("\n".join(["name,text,audio,text_file,format,head", *rows]))

    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=0, scheduler_port=0, **loopback) as scheduler,
        ExitStack() as stack,
    ):
        address = scheduler.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads=1", "--host=127.0.0.1", "--no-dashboard", "--local-directory=."]
        Path("away").mkdir()
        workers = [
            stack.enter_context(started(command, cwd="away", stderr=subprocess.DEVNULL))
            for _ in range(2)
        ]
        until(lambda: len(scheduler.scheduler.workers) == 2)
        collect, pack, family, packed = cluster._collect, cluster._pack, [], []

        def kill_then_collect(future, draft):
            if not family:
                family.extend(until(lambda: workers[0].children(recursive=True)))
                workers[0].kill()
            return collect(future, draft)

        def pack_and_remove(path, files):
            """There is no shared disk: an input is gone once its last row has been sent."""
            parcel = pack(path, files)
            packed.append(path)
            if packed.count(path) == sum(path.name in row.split(",") for row in rows):
                path.unlink()
            return parcel

        monkeypatch.setattr(cluster, "PATIENCE", PATIENCE)
        monkeypatch.setattr(cluster, "_collect", kill_then_collect)
        monkeypatch.setattr(cluster, "_pack", pack_and_remove)
        report = mimika.run_batch("m.csv", out="out", format="fap", cluster=address)
        until(lambda: all(map(is_gone, family)))

    assert [each.message for each in report.failed] == [
        f"{tmp_path / 'bad.wav'} is not a recording that Mimika can read"
    ]
    assert made() == truth | {"own.fap": Path("own.fap").read_bytes()}
    assert Path("out/heard.json").read_bytes() == Path("heard.json").read_bytes()
