"""Where work is done: quick work in threads, and slow work in child processes. Both queue."""

import asyncio
import pickle
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Generic, ParamSpec, TypeVar

import anyio
import anyio.to_thread
from fastapi import HTTPException, Request

from mimika.errors import too_long
from mimika.server.child import LENGTH
from mimika.server.limits import CHILD_SECONDS
from mimika.server.problems import busy

Result = TypeVar("Result")
Given = ParamSpec("Given")

Watcher = Callable[[int, int, str], None]
"""Is given the count so far, the total and the unit."""

_CLIENT_LEFT = 499


class Places:
    """A count of things under way. One too many is refused at once."""

    def __init__(self, what: str, most: int) -> None:
        self.what, self.free = what, most

    @contextmanager
    def taken(self) -> Iterator[None]:
        if self.free <= 0:
            raise busy(self.what)
        self.free -= 1
        try:
            yield
        finally:
            self.free += 1


@dataclass(frozen=True, slots=True)
class Done(Generic[Result]):
    result: Result
    warnings: list[str]


class Queue:
    """Work is done in the order that it came, `at_once` at a time. It holds `most` in all."""

    def __init__(self, what: str, *, at_once: int, most: int) -> None:
        self.places, self._turns = Places(what, most), anyio.CapacityLimiter(at_once)

    async def in_thread(
        self, work: Callable[Given, Result], *args: Given.args, **options: Given.kwargs
    ) -> Result:
        with self.places.taken():
            task = partial(work, *args, **options)
            return await anyio.to_thread.run_sync(task, limiter=self._turns)

    async def in_child(
        self, work: Callable[[], Result], watcher: Watcher = lambda *_: None
    ) -> Done[Result]:
        """Do `work`, which must pickle, in a process of low priority. Cancelling kills that.

        It takes about a second to start, and then holds up no other request. The watcher hears
        of its start as a count of nothing.
        """
        with self.places.taken():
            async with self._turns:
                watcher(0, 1, "")
                try:
                    async with asyncio.timeout(CHILD_SECONDS):
                        return await _in_child(work, watcher)
                except TimeoutError:
                    raise too_long("the work on this", CHILD_SECONDS) from None


QUICK = Queue("requests", at_once=4, most=200)
"""For a text. Half of its time is espeak-ng's, in a process of its own, so threads pay."""
SLOW = Queue("files to read", at_once=2, most=40)
"""For an upload."""


async def while_wanted(request: Request, work: Awaitable[Result]) -> Result:
    """Give up the work if the client leaves. The request's body must have been read."""
    task, left = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([task, left], return_when=asyncio.FIRST_COMPLETED)
    finally:
        left.cancel()
        task.cancel()
        await asyncio.wait([task])
    if task.cancelled():
        raise HTTPException(_CLIENT_LEFT, "the client left")
    return task.result()


async def _in_child(work: Callable[[], Result], watcher: Watcher) -> Done[Result]:
    # With the child in a group of its own, Ctrl-C reaches only the server, which then clears up.
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "mimika.server.child"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        process_group=0,
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps(work))
        while True:
            (length,) = LENGTH.unpack(await child.stdout.readexactly(LENGTH.size))
            match pickle.loads(await child.stdout.readexactly(length)):
                case "counted", done, total, unit:
                    watcher(done, total, unit)
                case "done", result, warnings:
                    return Done(result, warnings)
                case "refused", error:
                    raise error
    except asyncio.IncompleteReadError:
        raise ChildProcessError("a child process ended before its work did") from None
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.communicate()
