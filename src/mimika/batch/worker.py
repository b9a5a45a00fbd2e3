"""A process that does one job after another, so that a crash costs one row.

It is started as a program, not by `multiprocessing`, which would run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

from mimika import cores
from mimika.batch.jobs import Job, Outcome, run

_LIBRARIES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class CrashError(Exception):
    """The process ended before its job did."""


class Worker:
    """One thread gives it jobs, and any may close it. After a crash it starts afresh."""

    def __init__(self, threads: int = 1) -> None:
        self._environment = os.environ | dict.fromkeys(_LIBRARIES, "1")
        self._environment[cores.VARIABLE] = str(threads)
        self._environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        self._process: subprocess.Popen[bytes] | None = None
        self._lock, self._closed = threading.Lock(), False

    def run(self, job: Job) -> Outcome:
        process = self._ready()
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            outcome: Outcome = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            status = _stop(process)
            cause = f"signal {-status}" if status < 0 else f"exit status {status}"
            raise CrashError(f"its worker crashed or was killed ({cause})") from None
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                _stop(self._process)

    def _ready(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise CrashError("the batch has ended")
            if not self._process or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve()"],
                    env=self._environment,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                )
            return self._process


def _stop(process: "subprocess.Popen[bytes]") -> int:
    process.kill()
    with suppress(OSError, ValueError), process:  # closes the pipes, which may be broken
        pass
    return process.wait()


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    # On Windows, a thread that waits on standard input would hold up the loading of libraries.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        pickle.dump(run(jobs.get()), answers)
        answers.flush()


def _listen(requests: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """The pipe closes however the batch ends, and the worker ends with it, even in mid-job."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(1)
