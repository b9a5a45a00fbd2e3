"""The feature points of an OBJ, VRML or glTF head, in a table beside it: `NAME.points.csv`."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.face.fap_zones import SLITS
from mimika.face.head import Head
from mimika.face.mesh import Mesh, Point
from mimika.face.mpeg4 import POINTS
from mimika.face.pointed import NEEDED, Model, pointed
from mimika.face.zones import Zone
from mimika.formats.folder import MissingFileError, beside
from mimika.formats.text import read_text

SUFFIX = ".points.csv"
COLUMNS = "point, and either vertex or x, y and z"
HAIR = 1e-3
"""A share of an edge's length, by which vertices at one place are told apart."""


def points_file(model: Path) -> Path | None:
    try:
        return beside(model, f"./{model.stem}{SUFFIX}")
    except MissingFileError:
        return None


def pointed_head(meshes: Sequence[Mesh], model: Path) -> Head:
    """The head of a model's meshes and the table beside it."""
    table = points_file(model)
    if table is None:
        needed = f"a table of feature points, with the columns {COLUMNS}, for {', '.join(NEEDED)}"
        raise MimikaError(f"{model} needs {model.stem}{SUFFIX} beside it: {needed}")
    found = read_points(table, meshes)
    try:
        return replace(pointed(found), files=(table,))
    except MimikaError as error:
        raise MimikaError(f"{table}: {error}") from None


def read_points(path: Path, meshes: Sequence[Mesh]) -> Model:
    lines = read_text(path).split("\n")
    first = next((line for line in lines if "point" in line.lower()), "")
    rows = csv.reader(lines, delimiter=max(",;\t", key=first.count), skipinitialspace=True)
    header: list[str] = []
    points: dict[str, Point] = {}
    zones: dict[str, Zone] = {}
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if not any(cells) or cells[0].lower().startswith(("#", "sep=")):
                continue
            if not header:
                header = [cell.lower() for cell in cells]
                if "point" not in header or not ("vertex" in header or {*"xyz"} <= {*header}):
                    raise MimikaError(f"the first row must name the columns {COLUMNS}")
                continue
            if any(cells[len(header) :]):
                raise MimikaError("the row has more cells than there are columns")
            given = {column: cell for column, cell in zip(header, cells, strict=False) if cell}
            name = point_name(given.get("point", "").replace(",", "."))
            if name in points:
                raise MimikaError(
                    f"{name} is given twice; a spreadsheet may have cut {name}0 short"
                )
            points[name] = _point(name, given, meshes)
            if "radii" in given:
                zones[name] = parse_zone(given["radii"], given.get("distance", ""))
    except (MimikaError, csv.Error) as error:
        raise MimikaError(f"{path}, line {rows.line_num}: {error}") from None
    return Model(meshes, points, zones=zones)


def point_name(text: str) -> str:
    if text not in POINTS:
        raise MimikaError(f"{text[:20]!r} is not an MPEG-4 feature point, such as 2.2")
    return text


def parse_numbers(text: str) -> Floats:
    """Numbers between spaces, each with a decimal point or comma."""
    try:
        numbers = np.array(text.replace(",", ".").split(), float)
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


def find_vertex(text: str, mesh: int | None, meshes: Sequence[Mesh]) -> Point:
    """A vertex by its number from 0: within a mesh, or else in the whole file."""
    number = int(text) if re.fullmatch(r"[0-9]{1,9}", text.strip()) else -1
    start = 0
    for index in range(len(meshes)) if mesh is None else (mesh,):
        count, own = len(meshes[index].vertices), meshes[index].numbers
        numbers = np.arange(start, start + count) if own is None or mesh is not None else own
        if len(found := np.flatnonzero(numbers == number)):
            return Point(index, int(found[0]))
        start += count
    raise MimikaError(f"the model has no vertex {text[:20]!r}: it has {start}, counted from 0")


def _point(name: str, given: dict[str, str], meshes: Sequence[Mesh]) -> Point:
    mesh = find_mesh(given["mesh"], meshes) if "mesh" in given else None
    if "vertex" in given:
        return find_vertex(given["vertex"], mesh, meshes)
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
