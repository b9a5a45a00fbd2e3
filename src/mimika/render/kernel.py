"""What the compiled loops of the renderer share."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

f32: Callable[[Any], float] = cast(Any, np.float32)
"""Keeps arithmetic in single precision, which a bare constant would widen."""
u32: Callable[[Any], int] = cast(Any, np.uint32)
"""An unsigned index spares the check for a negative one."""

_SOURCES = (Path(__file__).with_stem(name) for name in ("kernel", "lanes", "facets", "raster"))
_STAMP = zlib.crc32(b"".join(source.read_bytes() for source in _SOURCES))
"""Of the files that kernels borrow from. numba notices a change only in a kernel's own file."""


def kernel(function: Function) -> Function:
    """Compile a function once for each machine, to run without the GIL.

    A kernel cannot make arrays, which spares it the cost of counting references to them. One whose
    name is private becomes part of the kernels that call it, and Python cannot call it.
    """
    options = {"fastmath": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    if function.__name__.startswith("_"):
        return cast(Function, register_jitable(forceinline=True, **options)(function))
    function.__qualname__ += f"_{_STAMP:x}"  # names its file in the cache
    compiled = numba.njit(nogil=True, **options)(function)
    with suppress(RuntimeError):  # a read-only install, and a user with no home to keep it in
        compiled.enable_caching()
    return cast(Function, compiled)
