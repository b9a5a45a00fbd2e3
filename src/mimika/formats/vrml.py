"""VRML97 meshes: the shapes of a scene, with their transforms, colours and textures.

Only `IndexedFaceSet` is drawn. Scripts, routes and prototypes are passed over, and no `Inline`
is followed.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

import numpy as np
from scipy.spatial.transform import Rotation

from mimika.arrays import Floats, Integers, unit
from mimika.errors import MimikaError
from mimika.face.head import Head
from mimika.face.mesh import MAX_MESHES, MAX_VERTICES, Mesh, fan
from mimika.formats.folder import Textures, beside
from mimika.formats.points import pointed_head
from mimika.formats.text import MAX_BYTES, decode

HEADER = "#VRML V2.0 utf8"
MAX_DEPTH = 64
MAX_NODES = 20_000
MAX_NUMBERS = 100_000_000
"""All count a node again wherever it is used again."""
GREY = (0.8, 0.8, 0.8)

_TOKEN = re.compile(
    r"""[\s,]++ | \#[^\n]*+
    | (?P<text>"(?:[^"\\]++|\\.)*+")
    | (?P<word>[{}\[\]]|[^\s,{}\[\]"\#]++|")""",
    re.VERBOSE | re.DOTALL,
)
_NUMBERS = re.compile(r"(?:[-+]?+[.\d]++(?:[eE][-+]?+\d++)?+(?![xX])[\s,]*+)++")
_STATEMENTS = {"ROUTE": 3, "eventIn": 2, "eventOut": 2, "field": 1, "exposedField": 1}
"""Words that set no field, with the count of words after each that are passed over."""


@dataclass(eq=False)
class _Node:
    kind: str
    start: int
    """Its place in the text."""
    name: str = ""
    fields: "dict[str, list[_Node | Floats | str]]" = field(default_factory=dict)

    def nodes(self, name: str) -> "list[_Node]":
        return [value for value in self.fields.get(name, ()) if isinstance(value, _Node)]

    def node(self, name: str) -> "_Node":
        return next(iter(self.nodes(name)), _Node("", self.start))

    def words(self, name: str) -> list[str]:
        return [value for value in self.fields.get(name, ()) if isinstance(value, str)]


def read_head(path: Path) -> Head:
    return pointed_head(path, *read_meshes(path))


def read_meshes(path: Path) -> tuple[list[Mesh], list[Path]]:
    """The meshes of a file, named as Xface names them, and the textures' files."""
    scene = _Scene(path, _text(path))
    with np.errstate(all="ignore"):
        for node in scene.parse():
            scene.visit(node, np.eye(4), 0)
    if not scene.meshes:
        raise MimikaError(f"{path}, line 1: it holds no IndexedFaceSet with faces")
    return scene.meshes, scene.files


def _text(path: Path) -> str:
    """Old programs wrote comments in any code page, and many packed the file with gzip."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise MimikaError(f"cannot read {path}: {error}") from None
    text = decode(data, path, lenient=True)
    if not re.match(r"\s*#VRML\s+V2\.0", text, re.IGNORECASE):
        raise MimikaError(f"{path}, line 1: VRML97 begins with {HEADER}")
    return text


class _Scene:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.meshes: list[Mesh] = []
        self.files: list[Path] = []
        self._named: dict[str, _Node] = {}
        self._tokens = self._scan()
        self._at = self._nodes = self._size = self._numbers = 0
        self._next = next(self._tokens)
        self._textures = Textures()

    def refuse(self, reason: str, node: _Node | None = None) -> NoReturn:
        raise MimikaError(f"{self.path}, line {self._line(node)}: {reason}")

    def _line(self, node: _Node | None) -> int:
        return self.text.count("\n", 0, node.start if node else self._at) + 1

    def _scan(self) -> Iterator[Floats | str]:
        """Words, texts in their quotes, and whole runs of numbers. "" follows the last."""
        end = 0
        while match := _NUMBERS.match(self.text, end) or _TOKEN.match(self.text, end):
            self._at, end = match.span()
            if match.re is _NUMBERS:
                try:
                    yield np.array(match[0].replace(",", " ").split(), float)
                except ValueError:
                    self.refuse("a number in this list is damaged")
            elif match.lastgroup:
                yield match[0]
        while True:
            yield ""

    def _peek(self) -> str:
        return self._next if isinstance(self._next, str) else "a number"

    def _take(self) -> str:
        word, self._next = self._peek(), next(self._tokens)
        if not word:
            self.refuse("the file ends inside a node")
        return word

    def parse(self) -> list[_Node]:
        root = _Node("Group", 0, fields={"children": []})
        while self._peek():
            if not self._pass_statement():
                root.fields["children"].append(self._node(0))
        return root.nodes("children")

    def _pass_statement(self) -> bool:
        word = self._peek()
        if word in ("PROTO", "EXTERNPROTO"):
            self._take(), self._take()
            for _ in ("interface", "body"):
                depth = 0
                while depth := depth + {"[": 1, "{": 1, "]": -1, "}": -1}.get(self._take(), 0):
                    pass
            return True
        for _ in range(_STATEMENTS.get(word, -1) + 1):
            self._take()
        return word in _STATEMENTS

    def _count(self, depth: int, node: _Node | None = None) -> None:
        self._nodes += 1
        if depth > MAX_DEPTH or self._nodes > 2 * MAX_NODES:
            self.refuse(f"over {MAX_NODES} nodes, or nodes over {MAX_DEPTH} deep", node)

    def _node(self, depth: int) -> _Node:
        self._count(depth)
        node = _Node("", self._at)
        node.kind = self._take()
        if node.kind == "USE":
            if self._peek() not in self._named:
                self.refuse(f"USE {self._peek()[:40]} follows no DEF of that name")
            return self._named[self._take()]
        if node.kind == "DEF":
            node.name, node.kind = self._take(), self._take()
        if self._take() != "{":
            self.refuse(f"expected a node, and found {node.kind[:40]!r}", node)
        while self._peek() != "}":
            if not self._pass_statement():
                name = self._take()
                node.fields[name] = self._values(depth)
        self._take()
        # Named only now, so that no node can hold itself.
        self._named[node.name] = node
        return node

    def _values(self, depth: int) -> list[_Node | Floats | str]:
        values: list[_Node | Floats | str] = []
        if self._peek() != "[":
            values.append(self._value(depth))
            # A comment may part numbers, and a PixelTexture has hexadecimal ones.
            while self._peek() == "a number" or self._peek()[:1].isdigit():
                values.append(self._value(depth))
            return values
        self._take()
        while self._peek() != "]":
            if not self._pass_statement():
                values.append(self._value(depth))
        self._take()
        return values

    def _value(self, depth: int) -> _Node | Floats | str:
        value = self._next
        if isinstance(value, str) and not re.match(r'["\d]|(TRUE|FALSE|NULL)$', value):
            return self._node(depth + 1)
        self._take()
        return value

    def _rows(self, node: _Node, name: str, width: int, *usual: float) -> Floats:
        runs = [run for run in node.fields.get(name, ()) if isinstance(run, np.ndarray)]
        numbers = np.concatenate(runs or [np.array(usual)])
        self._numbers += len(numbers)
        if self._numbers > MAX_NUMBERS:
            self.refuse(f"over {MAX_NUMBERS:,} numbers", node)
        if len(numbers) % width or (usual and len(numbers) != width):
            self.refuse(f"{name} takes numbers in groups of {width}, not {len(numbers)}", node)
        if not np.all(np.abs(numbers) < 1e30):
            self.refuse(f"{name} has a number that is too large", node)
        return numbers if usual else numbers.reshape(-1, width)

    def visit(self, node: _Node, matrix: Floats, depth: int, name: str = "") -> None:
        self._count(depth, node)
        name = node.name or name
        if node.kind == "Transform":
            matrix = matrix @ self._transform(node)
        if node.kind == "Shape" and node.node("geometry").kind == "IndexedFaceSet":
            self._add_mesh(node.node("geometry"), node.node("appearance"), matrix, name)
        [chosen] = self._rows(node, "whichChoice", 1, -1)
        choice = [child for i, child in enumerate(node.nodes("choice")) if i == chosen]
        for child in node.nodes("children") + node.nodes("level")[:1] + choice:
            self.visit(child, matrix, depth + 1, name)

    def _transform(self, node: _Node) -> Floats:
        turn, lean = (
            Rotation.from_rotvec(unit(spin[:3]) * spin[3]).as_matrix()
            for spin in (
                self._rows(node, n, 4, 0, 0, 1, 0) for n in ("rotation", "scaleOrientation")
            )
        )
        centre, shift = (self._rows(node, name, 3, 0, 0, 0) for name in ("center", "translation"))
        matrix = np.eye(4)
        matrix[:3, :3] = turn @ lean @ np.diag(self._rows(node, "scale", 3, 1, 1, 1)) @ lean.T
        matrix[:3, 3] = shift + centre - matrix[:3, :3] @ centre
        return matrix

    def _look_up(self, faces: _Node, name: str, count: int, corners: Integers) -> Integers:
        """The (m, 3) indices that a list gives to these corners. `coordIndex` stands in for it."""
        indices = self._rows(faces, name, 1).ravel()
        if not len(indices):
            indices = self._rows(faces, "coordIndex", 1).ravel()
        if corners.max() >= len(indices):
            self.refuse(f"{name} is shorter than coordIndex", faces)
        found = indices[corners]
        if found.min() < 0 or found.max() >= count:
            self.refuse(f"{name} names a point beyond the {count} that are given", faces)
        return found.astype(int)

    def _add_mesh(self, faces: _Node, look: _Node, matrix: Floats, name: str) -> None:
        vertices = self._rows(faces.node("coord"), "point", 3) @ matrix[:3, :3].T + matrix[:3, 3]
        indices = self._rows(faces, "coordIndex", 1).ravel()
        self._size += max(len(vertices), len(indices) // 8)
        if self._size > MAX_VERTICES or len(self.meshes) >= MAX_MESHES:
            self.refuse(f"over {MAX_VERTICES:,} vertices, or over {MAX_MESHES} meshes", faces)
        ends = np.r_[np.flatnonzero(indices < 0), len(indices)]
        corners = fan(np.r_[0, ends[:-1] + 1], ends)
        if not len(corners):
            return
        if (faces.words("ccw") == ["FALSE"]) != (np.linalg.det(matrix) < 0):
            corners = corners[:, ::-1]
        triangles = self._look_up(faces, "coordIndex", len(vertices), corners)

        colours = np.tile(
            self._rows(look.node("material"), "diffuseColor", 3, *GREY), (len(vertices), 1)
        )
        palette = self._rows(faces.node("color"), "color", 3)
        if len(palette) and faces.words("colorPerVertex") != ["FALSE"]:
            colours[triangles] = palette[self._look_up(faces, "colorIndex", len(palette), corners)]
        uv = texture = None
        places = self._rows(faces.node("texCoord"), "point", 2)
        if len(places) and (urls := look.node("texture").words("url")):
            uv = places[self._look_up(faces, "texCoordIndex", len(places), corners)]
            uv = uv * [1, -1] + [0, 1]
            self.files.append(
                beside(self.path, urls[0].strip('"').replace("\\\\", "\\"), self._line(look))
            )
            texture = self._textures[self.files[-1]]
            # A coloured texture takes the place of the material's colour.
            if not faces.nodes("color"):
                colours[:] = 1
        own = faces.name or f"{self.path.name}_{len(self.meshes)}"
        self.meshes.append(
            Mesh(own, vertices, triangles, colours.clip(0, 1), uv, texture, hint=name)
        )
