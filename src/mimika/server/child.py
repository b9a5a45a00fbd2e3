"""The process that does one piece of slow work for `work.py`, and tells it how that goes."""

import os
import pickle
import struct
import threading
import warnings

import psutil

from mimika.errors import MimikaError
from mimika.progress import watcher

LENGTH = struct.Struct("<Q")
"""Comes before each pickled message."""

_NICENESS = 10  # which leaves it a tenth of a core that others want


def main() -> None:
    process = psutil.Process()
    process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(process.nice(), _NICENESS)))
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    # On Windows, a thread that waits on standard input would hold up the loading of libraries.
    requests = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def tell(*message: object) -> None:
        data = pickle.dumps(message)
        answers.writelines([LENGTH.pack(len(data)), data])
        answers.flush()

    with os.fdopen(requests, "rb", closefd=False) as file:
        work = pickle.load(file)
    threading.Thread(target=_end_with_server, args=[requests], daemon=True).start()
    watcher.set(lambda *count: tell("counted", *count))
    try:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            result = work()
    except MimikaError as error:
        tell("refused", error)
    else:
        tell("done", result, [str(each.message) for each in caught or ()])


def _end_with_server(requests: int) -> None:
    """The server writes no more, and its pipe closes only when it is gone."""
    os.read(requests, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
