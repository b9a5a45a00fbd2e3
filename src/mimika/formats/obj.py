"""Wavefront OBJ meshes, with the colours and textures of their MTL file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.errors import MimikaError
from mimika.face.head import Head
from mimika.face.mesh import MAX_MESHES, MAX_VERTICES, SKIN, Mesh, fan
from mimika.formats.folder import MissingFileError, Textures, beside
from mimika.formats.points import pointed_head
from mimika.formats.text import numeral, read_text

_MAP_OPTIONS = re.compile(r"(?:-[a-z]++(?:\s++(?:[-+.\d]++|on|off)(?=\s))*+\s++)*+")


@dataclass
class _Material:
    colour: tuple[float, ...] = SKIN
    texture: Path | None = None


def read_head(path: Path) -> Head:
    return pointed_head(path, *read_meshes(path))


def read_meshes(path: Path) -> tuple[list[Mesh], list[Path]]:
    """A mesh for each group and material, and the other files that were read."""
    vertices: list[list[float]] = []
    places: list[list[float]] = []
    faces: dict[tuple[str, str], list[list[tuple[int, int]]]] = defaultdict(list)
    libraries: dict[str, int] = {}
    group, material = path.stem, ""
    for line, word, rest in _statements(path):
        try:
            if word == "v":
                vertices.append(_numbers(rest, 3))
            elif word == "vt":
                places.append([*_numbers(rest, 1), 0][:2])
            elif word == "f":
                corners = [_corner(each, len(vertices), len(places)) for each in rest.split()]
                faces[group, material].append(corners)
            elif word in ("g", "o"):
                group = rest or group
            elif word == "usemtl":
                material = rest
            elif word == "mtllib":
                libraries[rest] = line
            if len(vertices) > MAX_VERTICES or max(len(faces), len(libraries)) > MAX_MESHES:
                raise MimikaError(f"over {MAX_VERTICES:,} vertices, or over {MAX_MESHES} meshes")
        except MimikaError as error:
            raise MimikaError(f"{path}, line {line}: {error}") from None

    materials, files = _libraries(path, libraries)
    points = np.array([row[:3] for row in vertices])
    tints = np.array([row[3:6] if len(row) >= 6 else [np.nan] * 3 for row in vertices])
    textures = Textures()
    meshes = []
    for (group, material), polygons in faces.items():
        corners_of = _triangles(polygons)
        if not len(corners_of):
            continue
        numbers, triangles = np.unique(corners_of[..., 0], return_inverse=True)
        look = materials.get(material, _Material())
        mesh = Mesh(
            group, points[numbers], triangles.reshape(-1, 3), hint=material, numbers=numbers
        )
        colours = np.where(np.isnan(tints[numbers]), look.colour, tints[numbers])
        if look.texture and places:
            files.append(look.texture)
            mesh = replace(mesh, uv=_uv(places, corners_of), texture=textures[look.texture])
            colours[:] = 1
        meshes.append(replace(mesh, colours=colours.clip(0, 1)))
    if not meshes:
        raise MimikaError(f"{path}, line 1: it holds no faces")
    return meshes, files


def _statements(path: Path) -> Iterator[tuple[int, str, str]]:
    """The line, the first word and the rest of each statement. A backslash joins lines."""
    held: list[str] = []
    for number, line in enumerate([*read_text(path, lenient=True).split("\n"), ""], 1):
        line = line.partition("#")[0].strip()
        held.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            word, rest, *_ = *" ".join(held).split(None, 1), "", ""
            held.clear()
            if word:
                yield number, word.lower(), rest.strip()


def _numbers(text: str, least: int) -> list[float]:
    try:
        numbers = [float(word) for word in numeral(text).split()]
        if len(numbers) >= least and all(abs(number) < 1e30 for number in numbers):
            return numbers
    except ValueError:
        pass
    raise MimikaError(f"expected {least} numbers or more, and found {text[:40]!r}")


def _corner(text: str, vertices: int, places: int) -> tuple[int, int]:
    """The vertex and the place in the texture, from 0. The place is -1 if there is none."""
    vertex, place, *_ = *text.split("/"), ""
    return _index(vertex, vertices), _index(place, places) if place else -1


def _index(text: str, count: int) -> int:
    number = int(text) if re.fullmatch(r"[-+]?[0-9]{1,9}", text) else 0
    if not 0 < abs(number) <= count:
        raise MimikaError(f"a face names the point {text[:20]!r}, and {count} come before it")
    return number - 1 if number > 0 else count + number


def _triangles(polygons: list[list[tuple[int, int]]]) -> Integers:
    """(m, 3, 2): the vertex and the place of each corner."""
    edges = np.cumsum([0, *map(len, polygons)])
    corners = np.array([corner for polygon in polygons for corner in polygon], int).reshape(-1, 2)
    return corners[fan(edges[:-1], edges[1:])]


def _uv(places: list[list[float]], corners: Integers) -> Floats:
    used, order = np.unique(corners[..., 1], return_inverse=True)
    uv: Floats = np.array([places[i] for i in used])[order.reshape(-1, 3)] * [1, -1] + [0, 1]
    return uv


def _libraries(path: Path, names: dict[str, int]) -> tuple[dict[str, _Material], list[Path]]:
    materials: dict[str, _Material] = {}
    files = []
    for name, line in names.items():
        try:
            file = beside(path, name, line)
        except MissingFileError:
            continue  # Meshes are often passed on without it, and are then the colour of skin.
        if file not in files:
            files.append(file)
            materials |= _materials(file)
    return materials, files


def _materials(path: Path) -> dict[str, _Material]:
    materials, current = {}, _Material()
    for line, word, rest in _statements(path):
        if word == "newmtl":
            current = materials[rest] = _Material()
        elif word == "map_kd" and rest:
            current.texture = beside(path, _MAP_OPTIONS.sub("", rest, count=1).strip('"'), line)
        elif word == "kd":
            try:
                current.colour = tuple((3 * _numbers(rest, 1))[:3])
            except MimikaError as error:
                raise MimikaError(f"{path}, line {line}: {error}") from None
    return materials
