"""Put a GLB file together."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.formats.gltf import document as container

ANIMATION = "mimika"
"""The name of the animation that Mimika writes."""
ALIGNMENT = 4
MAX_BYTES = 2**32 - 1
"""What a GLB's header can count."""
VERTICES, INDICES = 34962, 34963
"""What a buffer view may be bound as."""

_COMPONENTS = {np.dtype(code): number for number, code in container.COMPONENTS.items()}
_TYPES = {width: name for name, width in container.WIDTHS.items()}
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8": "jpeg", b"RIFF": "webp", b"\xabKTX": "ktx2"}

Json = dict[str, Any]


class Writer:
    """Adds to some JSON, and to the one buffer that goes with it."""

    def __init__(self, json: Json) -> None:
        self.json, self._binary = json, bytearray()

    def add(self, kind: str, item: Json) -> int:
        """Append to one of the lists, such as "nodes", and give the index."""
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def store(self, data: bytes | memoryview) -> int:
        """Append to the buffer, and give the offset."""
        start = len(self._binary)
        self._binary += data
        self._binary += bytes(-len(data) % ALIGNMENT)
        return start

    def view(self, data: bytes | memoryview, **more: int) -> int:
        place = {"buffer": 0, "byteOffset": self.store(data), "byteLength": len(data)}
        return self.add("bufferViews", place | more)

    def image(self, data: bytes) -> Json:
        """The fields of an image that lies in the buffer."""
        return {"bufferView": self.view(data), "mimeType": image_type(data)}

    def accessor(self, values: NDArray[Any], *, target: int | None = None, **more: object) -> int:
        """Store a (count, width) array."""
        view = self.view(values.tobytes(), **({"target": target} if target else {}))
        return self.add("accessors", _describe(values) | {"bufferView": view} | more)

    def sparse(self, values: Floats) -> int:
        """Store a (count, width) array of which most rows are zero, with its bounds."""
        accessor = _describe(values) | bounds(values)
        rows = np.flatnonzero(values.any(axis=1)).astype(index_type(len(values)))
        if len(rows):
            indices = {"bufferView": self.view(rows.tobytes())}
            accessor["sparse"] = {
                "count": len(rows),
                "indices": indices | {"componentType": _COMPONENTS[rows.dtype]},
                "values": {"bufferView": self.view(values[rows].tobytes())},
            }
        return self.add("accessors", accessor)

    def animate(self, fps: float, tracks: Iterable[tuple[int, str, Floats]]) -> None:
        """Add an animation of tracks: a node, "weights" or "rotation", and a row for each frame."""
        clock = None
        channels: list[Json] = []
        samplers: list[Json] = []
        for node, path, values in tracks:
            if clock is None:
                times = (np.arange(len(values))[:, None] / fps).astype(np.float32)
                clock = self.accessor(times, **bounds(times))
            rows = values.reshape(-1, 1) if path == "weights" else values
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": clock, "output": self.accessor(rows.astype(np.float32))})
        self.add("animations", {"name": ANIMATION, "channels": channels, "samplers": samplers})

    def save(self, path: Path) -> None:
        first: Json = next(iter(self.json.get("buffers", ())), {})
        buffer = {key: value for key, value in first.items() if key != "uri"}
        text = msgspec.json.encode(
            self.json | {"buffers": [buffer | {"byteLength": len(self._binary)}]}
        )
        text += b" " * (-len(text) % ALIGNMENT)
        length = container.HEADER.size + 2 * container.CHUNK.size + len(text) + len(self._binary)
        if length > MAX_BYTES:
            raise MimikaError("a GLB holds at most 4 GB: use a lower fps, or a shorter source")
        with path.open("wb") as file:
            file.write(container.HEADER.pack(container.MAGIC, 2, length))
            file.write(container.CHUNK.pack(len(text), container.JSON_CHUNK) + text)
            file.write(container.CHUNK.pack(len(self._binary), container.BINARY_CHUNK))
            file.write(self._binary)


def image_type(data: bytes) -> str | None:
    return next((f"image/{kind}" for s, kind in _SIGNATURES.items() if data.startswith(s)), None)


def bounds(values: Floats) -> Json:
    columns = np.ascontiguousarray(values.T)
    return {"min": columns.min(axis=1).tolist(), "max": columns.max(axis=1).tolist()}


def index_type(count: int) -> str:
    return "<u2" if count < 2**16 else "<u4"


def _describe(values: NDArray[Any]) -> Json:
    count, width = values.shape
    return {"componentType": _COMPONENTS[values.dtype], "count": count, "type": _TYPES[width]}
