"""Jobs on a Dask cluster. Inputs travel with the jobs, and files come back with the outcomes."""

import copy
import logging
import tempfile
import threading
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from mimika.batch.jobs import Inputs, Job, Outcome
from mimika.batch.worker import CrashError, Worker
from mimika.errors import BatchWarning, MimikaError
from mimika.formats.outputs import atomically
from mimika.formats.registry import Format
from mimika.speech.extras import need

PATIENCE = 10
"""Seconds to wait for the scheduler."""
RETRIES = 2
"""Of a job whose process died, as it does when its machine is shut down."""
AHEAD = 2
"""Jobs that are out at a time, for each thread of the cluster. It bounds the memory."""
_OWN = ("audio", "text_file")  # other inputs serve many rows, and are sent once

_threads = threading.local()
_unpacking = threading.Lock()
_unpacked: "WeakKeyDictionary[Parcel, tempfile.TemporaryDirectory[str]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Parcel:
    """An input with the files that it needs, by their paths from its folder."""

    name: str
    origin: str
    contents: dict[str, bytes]

    def unpack(self, scratch: str) -> Path:
        """Its path on this machine, where it lies for as long as Dask keeps the parcel."""
        with _unpacking:
            if self not in _unpacked:
                folder = tempfile.TemporaryDirectory(dir=scratch)
                for name, content in self.contents.items():
                    (path := Path(folder.name, name)).parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content)
                _unpacked[self] = folder
            return Path(_unpacked[self].name, self.name)


def _pack(path: Path, files: Sequence[Path]) -> Parcel:
    there = filter(Path.is_file, files)
    contents = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in there}
    return Parcel(path.name, str(path.parent), contents)


def run_on_cluster(
    jobs: Sequence[Job], address: str, inputs: Inputs
) -> Generator[tuple[int, Outcome]]:
    """As `run_locally`. Dask gives the jobs of a worker that dies to another."""
    own_version = version("mimika")

    def parcel(option: str, path: Path) -> Parcel:
        return _pack(path, inputs.files(option, path))

    @cache
    def shared(option: str, path: Path) -> Any:
        # A task outlives its worker, and scattered data would not.
        return client.submit(partial(copy.copy, parcel(option, path)), key=_key())

    def submit(job: Job) -> Any:
        paths = {name: path for name, path in job.options.items() if isinstance(path, Path)}
        own = {name: parcel(name, path) for name, path in paths.items() if name in _OWN}
        others = {name: shared(name, path) for name, path in paths.items() if name not in _OWN}
        plain = {name: value for name, value in job.options.items() if name not in paths}
        work = partial(_work, plain, job.format, str(job.sound_file or ""), own_version, **own)
        future = client.submit(work, **others, key=_key(), retries=RETRIES)
        future.add_done_callback(ended.put)
        return future

    waiting = deque(enumerate(jobs))
    running: dict[Any, int] = {}
    ended: SimpleQueue[Any] = SimpleQueue()
    with _connected(address) as client:
        if not _capacity(client):
            warnings.warn(f"waiting for workers to join {address}", BatchWarning, stacklevel=2)
        while waiting or running:
            room = AHEAD * max(_capacity(client), 1)
            while waiting and len(running) < room:
                index, job = waiting.popleft()
                try:
                    running[submit(job)] = index
                except OSError as error:
                    yield index, Outcome(f"cannot read {error.filename}: {error.strerror}")
            with suppress(Empty):
                index = running.pop(future := ended.get(timeout=1))
                yield index, _collect(future, jobs[index].draft)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    distributed, dask = need("distributed", "cluster"), need("dask", "cluster")
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)  # it logs, with tracebacks, what it then raises
    try:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            try:
                client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise MimikaError(f"cannot reach a Dask scheduler at {address}: {error}") from None
            try:
                yield client
            except (CancelledError, distributed.client.ClosedClientError):
                raise MimikaError(f"lost the cluster at {address}: run again to resume") from None
            finally:
                with suppress(TimeoutError):
                    client.close(timeout=PATIENCE)
    finally:
        logger.setLevel(level)


def _capacity(client: Any) -> int:
    """The threads of all the workers."""
    try:
        return sum(client.nthreads().values())
    except (OSError, AttributeError):  # a client that has lost its scheduler has None for it
        raise CancelledError from None


def _key() -> str:
    return f"mimika-{uuid4().hex}"


def _collect(future: Any, draft: Path) -> Outcome:
    try:
        answer: tuple[Outcome, bytes] = future.result()
    except CancelledError:
        raise
    except CrashError as error:
        return Outcome(str(error))
    except Exception as error:  # whatever a worker raised, or the scheduler when workers died
        return Outcome(f"the cluster could not run it: {error!r}")
    finally:
        future.release()
    outcome, content = answer
    if not outcome.fault:
        with atomically(draft) as unseen:
            unseen.write_bytes(content)
    return outcome


def _work(
    options: dict[str, Any], format: Format, sound_file: str, wanted: str, **parcels: Parcel
) -> tuple[Outcome, bytes]:
    """On the cluster. Each of Dask's threads has a process, as each core of a local batch has."""
    if (found := version("mimika")) != wanted:
        return Outcome(f"the cluster has Mimika {found}, and this machine has {wanted}"), b""
    if not hasattr(_threads, "worker"):
        _threads.worker = Worker()
    scratch = need("distributed", "cluster").get_worker().local_directory
    paths = {name: parcel.unpack(scratch) for name, parcel in parcels.items()}
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        draft = Path(folder, f"draft{format.extension}")
        job = Job(options | paths, format, draft, Path(sound_file) if sound_file else None)
        fault, note, disk_full = _threads.worker.run(job)
        for name, path in paths.items():
            fault, note = (s.replace(str(path.parent), parcels[name].origin) for s in (fault, note))
        if disk_full:
            fault = f"on the cluster: {fault}"
        return Outcome(fault, note), b"" if fault else draft.read_bytes()
