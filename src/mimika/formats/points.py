"""The feature points of an OBJ, VRML or glTF head, in a table beside it: `NAME.points.csv`."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError, UnplayedWarning
from mimika.face.fap_zones import SLITS
from mimika.face.head import HEADS, Head, load_head
from mimika.face.mesh import Mesh, Point
from mimika.face.mpeg4 import POINTS
from mimika.face.own import FRAMING, is_upright
from mimika.face.pointed import NEEDED, Model, lopsidedness, pointed
from mimika.face.zones import Zone
from mimika.formats import table
from mimika.formats.folder import MissingFileError, beside
from mimika.formats.reading import at_line, naming
from mimika.formats.text import numeral, read_text

SUFFIX = ".points.csv"
COLUMNS = "point, and either vertex or x, y and z"
_CUT_SHORT = "a spreadsheet may have cut {}0 short, so keep that column as text"
HAIR = 1e-3
"""A share of an edge's length, by which vertices at one place are told apart."""
EVEN, LOPSIDED = 0.08, 0.16
"""The `lopsidedness` below which points are a face's, and above which they plainly are not."""


def points_file(model: Path) -> Path | None:
    try:
        return beside(model, f"./{model.stem}{SUFFIX}")
    except MissingFileError:
        return None


def pointed_head(model: Path, meshes: Sequence[Mesh], files: Iterable[Path]) -> Head:
    """The head of a model's meshes and the table beside it. `files` are those that it names."""
    path = points_file(model)
    if path is None:
        needed = f"a table of feature points, with the columns {COLUMNS}, for {', '.join(NEEDED)}"
        raise MimikaError(f"{model} needs {model.stem}{SUFFIX} beside it: {needed}")
    found = read_points(path, meshes)
    if lopsidedness(found) > LOPSIDED and _counts_from_one(path, meshes):
        raise MimikaError(
            f"{path}: its vertices make a face only if counted from 1, as in an OBJ file; "
            "Mimika counts from 0, so take 1 from each"
        )
    for name in _cut_short(found):
        note = f"{path}: {name} lies where {name}0 should; {_CUT_SHORT.format(name)}"
        warnings.warn(note, UnplayedWarning, stacklevel=1)
    with naming(path, ": "):
        return replace(pointed(found), files=(path, *files))


def _counts_from_one(path: Path, meshes: Sequence[Mesh]) -> bool:
    try:
        return lopsidedness(read_points(path, meshes, first=1)) < EVEN
    except MimikaError:
        return False


def _cut_short(model: Model) -> Iterator[str]:
    """The points such as 3.1 that are nearer to where the default head has 3.10 than 3.1."""
    head = load_head(HEADS[0])
    at = model.places
    usual = {name: head.rest[vertex] for name, vertex in head.points.items()}
    if not (at.keys() >= set(FRAMING) and is_upright(at)):
        return
    scale = np.linalg.norm(at["3.5"] - at["2.2"]) / np.linalg.norm(usual["3.5"] - usual["2.2"])
    for name in (name for name in at if f"{name}0" in POINTS and f"{name}0" not in at):
        places = at["2.2"] + scale * (np.array([usual[name], usual[f"{name}0"]]) - usual["2.2"])
        if np.linalg.norm(places - at[name], axis=1).argmin():
            yield name


def read_points(path: Path, meshes: Sequence[Mesh], *, first: int = 0) -> Model:
    """`first` is the number that the table gives to the first vertex."""
    rows = table.rows(read_text(path), _is_header)
    points: dict[str, Point] = {}
    zones: dict[str, Zone] = {}
    with naming(path):
        line, header = next(rows, (1, []))
        if not _is_header(header):
            raise MimikaError(f"line {line}: the first row must name the columns {COLUMNS}")
        for line, row in rows:
            with at_line(line):
                given = table.named(header, row)
                name = point_name(numeral(given.get("point", "")))
                if name in points:
                    cause = f"; {_CUT_SHORT.format(name)}" if f"{name}0" in POINTS else ""
                    raise MimikaError(f"{name} is given twice{cause}")
                points[name] = _point(name, given, meshes, first)
                if "radii" in given:
                    zones[name] = parse_zone(given["radii"], given.get("distance", ""))
    return Model(meshes, points, zones=zones)


def _is_header(row: Sequence[str]) -> bool:
    names = set(table.columns(row))
    return names >= {"point", "vertex"} or names >= {"point", *"xyz"}


def point_name(text: str) -> str:
    if text not in POINTS:
        raise MimikaError(f"{text[:20]!r} is not an MPEG-4 feature point, such as 2.2")
    return text


def parse_numbers(text: str) -> Floats:
    """Numbers between spaces, each with a decimal point or comma."""
    try:
        numbers = np.array(numeral(text).split(), float)
        if np.all(np.abs(numbers) < 1e30):
            return numbers
    except ValueError:
        pass
    raise MimikaError(f"expected numbers, and found {text[:40]!r}")


def parse_zone(radii: str, distance: str) -> Zone:
    numbers = parse_numbers(radii)
    if len(numbers) not in (1, 3, 6) or numbers.min() < 1e-9:
        raise MimikaError(f"a zone has 1, 3 or 6 radii above 0, not {radii[:40]!r}")
    if distance.lower() not in ("", "straight", "edges"):
        raise MimikaError(f"the distance is straight or edges, not {distance[:40]!r}")
    return Zone.of(*numbers, along_edges=distance.lower() == "edges")


def find_mesh(name: str, meshes: Sequence[Mesh]) -> int:
    for names in ([m.name.lower() for m in meshes], [m.hint.lower() for m in meshes]):
        if name.lower() in names:
            return names.index(name.lower())
    known = ", ".join(mesh.name[:40] for mesh in meshes[:12])
    raise MimikaError(f"the model has no mesh {name[:60]!r}: it has {known}")


def find_vertex(text: str, mesh: int | None, meshes: Sequence[Mesh], first: int = 0) -> Point:
    """A vertex by its number from `first`: within a mesh, or else in the whole file."""
    # A column with empty cells is often saved as decimals. "1.000" may be a thousand.
    whole = re.fullmatch(r"([0-9]{1,9})(?:[.,]0)?", text.strip())
    if not whole:
        raise MimikaError(f"a vertex is a whole number in plain digits, not {text[:20]!r}")
    number = int(whole[1]) - first
    start = 0
    for index in range(len(meshes)) if mesh is None else (mesh,):
        count, own = len(meshes[index].vertices), meshes[index].numbers
        numbers = np.arange(start, start + count) if own is None or mesh is not None else own
        if len(found := np.flatnonzero(numbers == number)):
            return Point(index, int(found[0]))
        start += count
    raise MimikaError(
        f"the model has no vertex {text[:20]!r}: it has {start}, counted from {first}"
    )


def _point(name: str, given: dict[str, str], meshes: Sequence[Mesh], first: int) -> Point:
    mesh = find_mesh(given["mesh"], meshes) if "mesh" in given else None
    if "vertex" in given:
        return find_vertex(given["vertex"], mesh, meshes, first)
    place = parse_numbers(" ".join(given.get(axis, "") for axis in "xyz"))
    if len(place) != 3:
        raise MimikaError(f"{name} needs a vertex, or x, y and z")
    _, upper, lower = SLITS["mouth"]
    way = (name in upper) - (name in lower)
    misses = {i: _misses(m, place, way) for i, m in enumerate(meshes) if mesh in (None, i)}
    best = min(misses, key=lambda i: misses[i].min())
    return Point(best, int(misses[best].argmin()))


def _misses(mesh: Mesh, place: Floats, way: int) -> Floats:
    """How far each vertex is from a place. Of lips that touch, the one on the side `way` wins."""
    heights = mesh.vertices[mesh.triangles, 1]
    leans = (heights.mean(axis=1, keepdims=True) - heights).ravel()
    lean = np.bincount(mesh.triangles.ravel(), leans, len(mesh.vertices))
    misses: Floats = np.linalg.norm(mesh.vertices - place, axis=1) - HAIR * way * lean
    return misses
