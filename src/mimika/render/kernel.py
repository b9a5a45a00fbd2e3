"""What the compiled loops of the renderer share."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

f32: Callable[[Any], float] = cast(Any, np.float32)
"""Keeps arithmetic in single precision, which a bare constant would widen."""
u32: Callable[[Any], int] = cast(Any, np.uint32)
"""An unsigned index spares the check for a negative one."""


def kernel(function: Function) -> Function:
    """Compile a function once for each machine, to run without the GIL.

    A kernel cannot make arrays, which spares it the cost of counting references to them.
    """
    options = {"cache": True, "nogil": True, "fastmath": True, "error_model": "numpy"}
    helper = function.__name__.startswith("_")
    return cast(Function, numba.njit(forceinline=helper, _nrt=False, **options)(function))
