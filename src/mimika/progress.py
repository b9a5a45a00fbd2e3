"""A progress bar for long work."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TypeVar

Item = TypeVar("Item")

PATIENCE = 0.5
"""Seconds of work before the bar appears."""


def progress(
    items: Iterable[Item], total: int, unit: str
) -> AbstractContextManager[Iterable[Item]]:
    """Count `items` on a bar that shows only on a terminal, and is wiped however work ends."""
    from tqdm import tqdm

    hidden = not (sys.stderr and sys.stderr.isatty())
    return tqdm(items, total=total, unit=f" {unit}", delay=PATIENCE, leave=False, disable=hidden)
