"""JSON with large arrays in it, as one small file. `web/src/stage/unpack.ts` reads it.

The file is gzip, which the page undoes itself, so a host needs no setting. Inside are the length of
the JSON as four little-endian bytes, the JSON, and the bytes of the arrays.
"""

import gzip
import json
from dataclasses import dataclass

import numpy as np

from mimika.arrays import Floats, Integers, Pixels

EFFORT = 4
"""Of gzip. More takes much longer, and saves little."""


@dataclass(frozen=True, eq=False)
class Packed:
    """An (n,) or (n, columns) array, which the page gets flat.

    With a `step` it is rounded to that and comes as float32. With none it holds whole numbers, and
    comes as uint32.
    """

    values: Floats | Integers
    step: float | None = None


def pack(content: object) -> bytes:
    """`content` may hold `Packed` arrays, `bytes`, and small arrays, which become lists."""
    body = bytearray()

    def store(value: Packed | bytes | Floats | Integers) -> object:
        at = len(body)
        if isinstance(value, bytes):
            body.extend(value)
            return {"$at": at, "length": len(value)}
        if not isinstance(value, Packed):
            return value.tolist()
        counts = np.rint(value.values.astype(float) / (value.step or 1)).astype(np.int32)
        planes = _planes(counts)
        body.extend(planes.tobytes())
        sizes = {"length": counts.size, "rows": len(counts), "planes": len(planes)}
        return {"$at": at, **sizes, "step": value.step}

    text = json.dumps(content, default=store).encode()
    return gzip.compress(len(text).to_bytes(4, "little") + text + body, EFFORT, mtime=0)


def _planes(counts: Integers) -> Pixels:
    """The steps down each column in turn, with the sign as the lowest bit, as planes of bytes.

    Neighbours are alike, so the higher planes are nearly empty, and compress to little.
    """
    steps = np.diff(counts.T.ravel(), prepend=np.int32(0))
    folded = ((steps << 1) ^ (steps >> 31)).astype("<u4")
    used = (int(folded.max(initial=0)).bit_length() + 7) // 8
    return folded.view(np.uint8).reshape(-1, 4).T[:used]
