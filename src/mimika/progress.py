"""A progress bar for long work."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

PATIENCE = 0.5
"""Seconds of work before the bar appears."""

watcher: ContextVar[Callable[[int, int, str], None] | None] = ContextVar("watcher", default=None)
"""Takes the place of the bar. It is given the count so far, the total and the unit."""


def progress(
    items: Iterable[Item], total: int, unit: str
) -> AbstractContextManager[Iterable[Item]]:
    """Count `items` on a bar that shows only on a terminal, and is wiped however work ends."""
    if tell := watcher.get():
        return nullcontext(_told(items, lambda done: tell(done, total, unit)))

    from tqdm import tqdm

    hidden = not (sys.stderr and sys.stderr.isatty())
    return tqdm(items, total=total, unit=f" {unit}", delay=PATIENCE, leave=False, disable=hidden)


def _told(items: Iterable[Item], tell: Callable[[int], None]) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        yield item
        tell(done)
