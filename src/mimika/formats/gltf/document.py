"""A glTF file, checked as it is read: its JSON, and the arrays that the JSON describes."""

import base64
import codecs
import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

import msgspec
import numpy as np
from numpy.typing import NDArray

from mimika.arrays import Floats, Integers
from mimika.errors import MimikaError
from mimika.formats.folder import beside
from mimika.formats.gltf import schema
from mimika.formats.gltf.schema import NONE

MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

NEW_LINE = b"\n"

MAX_BYTES = 1_000_000_000
"""Of a model and the files that it names, together."""
MAX_VALUES = 300_000_000
"""Numbers that one model may unfold into. A few bytes of JSON can ask for any amount of zeros."""
MAX_ITEMS = 5_000_000
"""In the JSON, counted by its commas."""
MAX_DEPTH = 100
"""Of lists and objects in the JSON."""

COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}

Item = TypeVar("Item")


class Document:
    """A `.gltf`, `.glb` or `.vrm` file. Whatever is wrong with it raises `MimikaError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[Path, memoryview] = {}
        """The model, and those beside it that have been read."""
        self._buffers: dict[int, memoryview] = {}
        self._values = 0
        text, self._binary = self._chunks(self._load(path))
        if text.count(b",") > MAX_ITEMS:
            raise self.error(f"its JSON has more than {MAX_ITEMS:,} items")
        try:
            self.json: dict[str, Any] = msgspec.json.decode(text.removeprefix(codecs.BOM_UTF8))
            _check_depth(self.json)
            self.root = msgspec.convert(self.json, schema.Root, strict=False)
        except RecursionError:
            raise self.error(f"its JSON is nested more than {MAX_DEPTH} deep") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            cause = " ".join(str(error).split())[:200]
            byte = re.search(r"\(byte (\d+)\)$", cause)
            line = f", line {text.count(NEW_LINE, 0, int(byte[1])) + 1}" if byte else ""
            raise MimikaError(f"{path}{line}: not glTF 2.0: {cause}") from None
        for name in self.root.extensions_required:
            if name in COMPRESSIONS:
                raise self.error(
                    f"Mimika cannot decode {COMPRESSIONS[name]} compression; export it with none, "
                    "or undo that with: npx @gltf-transform/cli copy IN.glb OUT.glb"
                )

    def error(self, cause: str) -> MimikaError:
        return MimikaError(f"{self.path}: {cause}")

    def pick(self, items: Sequence[Item], index: object, kind: str) -> Item:
        if not (isinstance(index, int) and 0 <= index < len(items)):
            raise self.error(f"it uses {kind} {str(index)[:20]!r}, and has {len(items)} of them")
        return items[index]

    def spend(self, values: int) -> None:
        """Count numbers that are about to be made."""
        self._values += values
        if self._values > MAX_VALUES:
            raise self.error(f"it holds or claims more than {MAX_VALUES:,} numbers")

    def floats(self, index: object, *types: str, count: int | None = None) -> Floats:
        """An accessor of one of these types, as (count, width) finite numbers."""
        accessor, stored = self._array(index, types, count)
        if not np.isfinite(stored).all():
            raise self.error(f"accessor {index} holds a value that is not a number")
        values = stored.astype(np.float32)
        if accessor.normalized and stored.dtype.kind != "f":
            values = np.maximum(values / np.iinfo(stored.dtype).max, -1)
        return values

    def indices(self, index: int, type: str, *, below: int, count: int | None = None) -> Integers:
        """An accessor that points into a list of the length `below`."""
        _, stored = self._array(index, (type,), count)
        if stored.dtype.kind != "u" or stored.max(initial=0) >= below:
            raise self.error(f"accessor {index} must hold whole numbers below {below}")
        return stored.astype(np.int32)

    def buffer(self, index: int) -> memoryview:
        buffer = self.pick(self.root.buffers, index, "buffer")
        if index not in self._buffers:
            data = self._binary if buffer.uri is None else self.follow(buffer.uri)
            if len(data) < buffer.byte_length:
                raise self.error(
                    f"buffer {index} claims {buffer.byte_length:,} bytes, and has {len(data):,}"
                )
            self._buffers[index] = data[: buffer.byte_length]
        return self._buffers[index]

    def view(self, index: int) -> memoryview:
        view = self.pick(self.root.buffer_views, index, "buffer view")
        data = self.buffer(view.buffer)[view.byte_offset :][: view.byte_length]
        if len(data) < view.byte_length:
            raise self.error(f"buffer view {index} runs past the end of its buffer")
        return data

    def image(self, index: int) -> memoryview:
        image = self.pick(self.root.images, index, "image")
        return self.view(image.buffer_view) if image.uri is None else self.follow(image.uri)

    def load_all(self) -> None:
        """Read every buffer and image, used or not, as a copy of the model must hold them."""
        self.spend(sum(len(self.buffer(i)) for i in range(len(self.root.buffers))) // 4)
        self.spend(sum(len(self.image(i)) for i in range(len(self.root.images))) // 4)

    def follow(self, uri: str) -> memoryview:
        """The bytes that a URI holds, or that it names in the model's folder."""
        if not uri.startswith("data:"):
            return self._load(beside(self.path, unquote(uri)))
        try:
            return memoryview(base64.b64decode(uri.partition(";base64,")[2], validate=True))
        except ValueError:
            raise self.error("a data URI is not base64") from None

    def _load(self, path: Path) -> memoryview:
        if path not in self.files:
            try:
                size = path.stat().st_size
                if size + sum(map(len, self.files.values())) > MAX_BYTES:
                    raise self.error(f"a model has at most {MAX_BYTES // 10**6} MB")
                with path.open("rb") as file:
                    self.files[path] = memoryview(file.read(size))
            except OSError as error:
                raise MimikaError(f"cannot read {path}: {error.strerror}") from None
        return self.files[path]

    def _chunks(self, data: memoryview) -> tuple[bytes, memoryview]:
        """The JSON, and the binary chunk if there is one."""
        if data[: len(MAGIC)] != MAGIC:
            return bytes(data), data[:0]
        cut_short = self.error("the file is cut short")
        if len(data) < HEADER.size + CHUNK.size:
            raise cut_short
        _, version, length = HEADER.unpack_from(data)
        if version != 2:
            raise self.error(f"it is glTF {version}; export it as glTF 2.0")
        rest, chunks = data[HEADER.size : length], []
        for expected in (JSON_CHUNK, BINARY_CHUNK):
            size, kind = CHUNK.unpack_from(rest) if len(rest) >= CHUNK.size else (0, b"")
            if length > len(data) or rest[CHUNK.size :][:size].nbytes < size:
                raise cut_short
            chunks.append(rest[CHUNK.size :][: size if kind == expected else 0])
            rest = rest[CHUNK.size + size :]
        return bytes(chunks[0]).rstrip(b"\0"), chunks[1]

    def _array(
        self, index: object, types: Sequence[str], count: int | None
    ) -> tuple[schema.Accessor, NDArray[Any]]:
        accessor = self.pick(self.root.accessors, index, "accessor")
        if accessor.type not in types:
            raise self.error(f"accessor {index} must be {' or '.join(types)}")
        if count not in (None, accessor.count):
            raise self.error(f"accessor {index} has {accessor.count:,} rows, and needs {count:,}")
        shape, kind = (accessor.count, WIDTHS[accessor.type]), accessor.component_type
        self.spend(shape[0] * shape[1])
        if accessor.buffer_view == NONE:
            values = np.zeros(shape, COMPONENTS[kind])
        else:
            values = self._rows(accessor, shape, kind, index)
        if sparse := accessor.sparse:
            self.spend(sparse.count * shape[1])
            rows = self._rows(
                sparse.indices, (sparse.count, 1), sparse.indices.component_type, index
            )
            if rows.max(initial=0) >= len(values):
                raise self.error(f"accessor {index} changes a row that it does not have")
            values = values.copy()
            values[rows[:, 0]] = self._rows(sparse.values, (sparse.count, shape[1]), kind, index)
        return accessor, values

    def _rows(
        self,
        place: schema.Accessor | schema.SparseIndices | schema.SparseValues,
        shape: tuple[int, int],
        component: int,
        accessor: object,
    ) -> NDArray[Any]:
        data, dtype = (
            self.view(place.buffer_view)[place.byte_offset :],
            np.dtype(COMPONENTS[component]),
        )
        row = shape[1] * dtype.itemsize
        stride = max(self.root.buffer_views[place.buffer_view].byte_stride, row)
        if (shape[0] - 1) * stride + row > len(data):
            raise self.error(f"accessor {accessor} claims {shape[0]:,} rows, more than it has")
        return np.ndarray(shape, dtype, data, strides=(stride, dtype.itemsize))


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        groups = (
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        )
        level = [item for group in groups for item in group]
    if level:
        raise RecursionError
