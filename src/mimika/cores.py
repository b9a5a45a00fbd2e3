"""How many cores one process may keep busy."""

import os

VARIABLE = "MIMIKA_CORES"


def cores() -> int:
    """Those that the system lets this process use, unless `MIMIKA_CORES` gives a number."""
    if (asked := os.environ.get(VARIABLE, "")).isdecimal():
        return max(int(asked), 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
