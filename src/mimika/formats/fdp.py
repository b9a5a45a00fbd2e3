"""Xface's `.fdp`: XML that names a head's meshes, and the vertex of each feature point.

Its lists of vertices and its weights are for Xface. Mimika lays its own zones, and takes their
radii from the attributes `radii` and `distance`, which Xface ignores.
"""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

import numpy as np

from mimika.errors import MimikaError
from mimika.face.head import Head
from mimika.face.mesh import Mesh, Point
from mimika.face.own import part_of
from mimika.face.pointed import Model, pointed
from mimika.formats import obj, vrml
from mimika.formats.folder import beside
from mimika.formats.points import find_mesh, find_vertex, parse_zone, point_name
from mimika.formats.reading import naming
from mimika.formats.text import read_text
from mimika.formats.xml_parser import parse_text, strict_parser

MESH_FILES = (".wrl", ".wrz", ".vrml", ".obj")
BOUND_PARTS = {
    "hair": "hair",
    "lefteye": "eyes",
    "righteye": "eyes",
    "upperteeth": "upper_teeth",
    "lowerteeth": "lower_teeth",
    "tongue": "tongue",
}
MAX_DEPTH, MAX_ELEMENTS = 16, 5000
SKIN_POINT = "2.2"
"""The mesh that first holds this point is the skin."""
ON_THE_LIPS = ("2.2", "2.3", "2.6", "2.7", "2.8", "2.9", "8.1", "8.2")
CLEARLY = 1.4
"""How many times redder the lips must be in a texture that is turned over."""


@dataclass(eq=False)
class Fdp:
    """A parsed file, with the line of each element."""

    path: Path
    root: Element
    lines: dict[Element, int]

    def blaming(self, element: Element) -> AbstractContextManager[None]:
        return naming(f"{self.path}, line {self.lines[element]}", ": ")

    @property
    def regions(self) -> list[Element]:
        return self.root.findall("fdp")

    @property
    def rest(self) -> Element:
        """The entity that is the face at rest. The others are morph targets."""
        entities = self.root.findall("source/entity")
        named = (entity for entity in entities if entity.get("alias", "").lower() == "rest")
        return next(named, entities[0] if entities else self.root)

    def mesh_files(self) -> list[Path]:
        # A port to Android has no `source`, and names an OBJ file in `affects`.
        affected = {region.get("affects", ""): region for region in self.regions}
        names = {mesh.get("file", ""): mesh for mesh in self.rest.findall("mesh")} or affected
        if not names:
            raise MimikaError(f"{self.path}, line 1: it names no mesh")
        return [self._mesh_file(name, element) for name, element in names.items()]

    def _mesh_file(self, name: str, element: Element) -> Path:
        if Path(name).suffix.lower() not in MESH_FILES:
            with self.blaming(element):
                raise MimikaError(f"the mesh {name[:60]!r} is not one of {' '.join(MESH_FILES)}")
        try:
            return beside(self.path, name, self.lines[element])
        except MimikaError:
            if not element.get("path"):
                raise
            return beside(self.path, f"{element.get('path')}/{name}", self.lines[element])

    def model(self) -> tuple[Model, list[Path]]:
        """The meshes with their points, and all the files that they were read from."""
        meshes: list[Mesh] = []
        files = list(dict.fromkeys(self.mesh_files()))
        for file in files.copy():
            reader = obj if file.suffix.lower() == ".obj" else vrml
            found, more = reader.read_meshes(file)
            meshes += [replace(mesh, source=file.name) for mesh in found]
            files += more
        parts = {}
        for bind in self.rest.findall("bind"):
            with self.blaming(bind):
                if part := BOUND_PARTS.get(bind.get("item", "").lower()):
                    parts[find_mesh(bind.get("submesh", ""), meshes)] = part

        placed = [(*self.point_of(region, meshes), region) for region in self.regions]
        skin = next((point.mesh for name, point, _ in placed if name == SKIN_POINT), 0)
        points, zones = {}, {}
        # A point may be listed again on the lashes or the teeth, so that they go with it.
        for name, point, region in sorted(placed, key=lambda each: each[1].mesh != skin):
            if name == "2.1" and point.mesh != skin and part_of(meshes[point.mesh]) == "skin":
                parts.setdefault(point.mesh, "lower_teeth")
            if name not in points:
                points[name] = point
                if radii := region.get("radii"):
                    with self.blaming(region):
                        zones[name] = parse_zone(radii, region.get("distance", ""))
        if any(file.suffix.lower() == ".tga" for file in files) and _upside_down(meshes, points):
            meshes = [m if m.uv is None else replace(m, uv=m.uv * [1, -1] + [0, 1]) for m in meshes]
        return Model(meshes, points, parts, zones), files

    def point_of(self, region: Element, meshes: list[Mesh]) -> tuple[str, Point]:
        with self.blaming(region):
            name, affects = point_name(region.get("name", "").strip()), region.get("affects", "")
            whole = [i for i, mesh in enumerate(meshes) if mesh.source.lower() == affects.lower()]
            if not whole:
                return name, find_vertex(
                    region.get("index", ""), find_mesh(affects, meshes), meshes
                )
            mesh, vertex = find_vertex(region.get("index", ""), None, [meshes[i] for i in whole])
            return name, Point(whole[mesh], vertex)


def _upside_down(meshes: list[Mesh], points: dict[str, Point]) -> bool:
    """Players disagree on which row of a TGA is the top. The right way makes the lips red."""
    redness = np.zeros(2)
    for index, vertex in (points[name] for name in ON_THE_LIPS if name in points):
        mesh = meshes[index]
        around = (mesh.triangles == vertex).any(axis=1)
        if mesh.texture and mesh.uv is not None and around.any():
            u, v = mesh.uv[around].mean(axis=1).T
            texels, (width, height) = np.asarray(mesh.texture), mesh.texture.size
            rows, columns = np.array([v, -v]) % 1 * (height - 1), u % 1 * (width - 1)
            red, green, *_ = texels[rows.astype(int), columns.astype(int)].mean(axis=1).T
            redness += np.maximum(red - green, 0)
    return bool(redness[1] > CLEARLY * redness[0] + 1)


def read_head(path: Path) -> Head:
    model, files = read_fdp(path).model()
    with naming(path, ": "):
        return replace(pointed(model), files=tuple(files))


def read_fdp(path: Path) -> Fdp:
    builder, parser = TreeBuilder(), strict_parser()
    lines: dict[Element, int] = {}
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_DEPTH or len(lines) >= MAX_ELEMENTS:
            raise MimikaError(f"over {MAX_ELEMENTS} elements, or elements over {MAX_DEPTH} deep")
        if depth == 1 and tag.lower() != "xfdp":
            raise MimikaError(f"an Xface .fdp begins with <xfdp>, not <{tag[:40]}>")
        lowered = {_spelling(key): value for key, value in attributes.items()}
        lines[builder.start(tag.lower(), lowered)] = parser.CurrentLineNumber

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.lower())

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    text = read_text(path, lenient=True)
    with naming(path):
        parse_text(parser, text)
    return Fdp(path, builder.close(), lines)


def _spelling(attribute: str) -> str:
    """As Xface spells it: ES0, pivotX, and all else in lower case."""
    name = attribute.lower()
    if name.startswith("pivot"):
        return name[:-1] + name[-1].upper()
    return name.upper() if name.endswith("0") else name
