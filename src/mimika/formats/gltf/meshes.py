"""The triangles of a glTF scene, as they stand at rest in the world."""

import warnings
from collections.abc import Iterator
from functools import cache

import numpy as np
from PIL.Image import Image

from mimika.arrays import Floats, Integers
from mimika.errors import UnplayedWarning
from mimika.face.mesh import MAX_MESHES, MAX_VERTICES, Mesh, fan
from mimika.formats.folder import read_texture
from mimika.formats.gltf import schema
from mimika.formats.gltf.document import Document
from mimika.formats.gltf.nodes import Nodes
from mimika.formats.gltf.rig import Rig
from mimika.formats.gltf.schema import NONE

GAMMA = 2.2
"""From sRGB to the linear colours of glTF, near enough."""
TRIANGLES, STRIP, FAN = 4, 5, 6
MAX_TRIANGLES = 2 * MAX_VERTICES
TEXTURE_SIDE = 2048
"""Pixels. A larger texture is shrunk as it is read, which bounds the memory."""
MAX_TEXELS = 1_000_000_000
"""In all textures together, before that."""
MAX_JOINT_SETS = 4
"""Each holds four joints for a vertex."""
LEAST_COST = 3000
"""A morph target takes as long to read as this many numbers, however few it has."""
UNPAINTED = (0.66, 0.4, 0.28)
"""A linear colour of skin, for a surface that has no material, or no texture that can be read."""


def read_meshes(document: Document, nodes: Nodes, rig: Rig) -> list[Mesh]:
    """A mesh for each primitive, whose targets are the names of `rig`."""
    return list(_Reader(document, nodes, rig).meshes())


def resting_weights(document: Document, index: int, rig: Rig) -> Floats:
    """The weights of a node's morph targets while the rig plays nothing."""
    node = document.root.nodes[index]
    mesh = document.root.meshes[node.mesh]
    weights = np.zeros(len(mesh.primitives[0].targets), np.float32)
    given = (node.weights or mesh.weights)[: len(weights)]
    weights[: len(given)] = given
    weights[[bind.target for binds in rig.values() for bind in binds if bind.node == index]] = 0
    return weights


class _Reader:
    def __init__(self, document: Document, nodes: Nodes, rig: Rig) -> None:
        self._document, self._nodes, self._rig = document, nodes, rig
        # Primitives often share their arrays and their textures.
        self._floats, self._texture = cache(document.floats), cache(self._read_texture)
        self._joints = cache(self._read_joints)
        self._texels = 0

    def meshes(self) -> Iterator[Mesh]:
        document, root = self._document, self._document.root
        totals, first = np.zeros(3, int), 0
        limits = {"primitives": MAX_MESHES, "vertices": MAX_VERTICES, "triangles": MAX_TRIANGLES}
        for index in self._nodes.shown:
            if root.nodes[index].mesh == NONE:
                continue
            for primitive in document.pick(root.meshes, root.nodes[index].mesh, "mesh").primitives:
                count, corners = self._counts(primitive)
                totals += (
                    1,
                    min(count, corners),
                    corners // (3 if primitive.mode == TRIANGLES else 1),
                )
                for total, (what, limit) in zip(totals, limits.items(), strict=True):
                    if total > limit:
                        raise document.error(f"a head has at most {limit:,} {what}")
                if corners >= 3:
                    with np.errstate(all="ignore"):
                        mesh = self._mesh(index, primitive, count, first)
                    if not all(
                        np.abs(a).max() < 1e12 for a in (mesh.vertices, *mesh.targets.values())
                    ):
                        raise document.error(
                            f"the mesh of node {index} is too large or too far away"
                        )
                    yield mesh
                first += count

    def _counts(self, primitive: schema.Primitive) -> tuple[int, int]:
        """The vertices and the corners that a primitive claims. Points and lines have none."""
        pick, accessors = self._document.pick, self._document.root.accessors
        if primitive.mode not in (TRIANGLES, STRIP, FAN) or "POSITION" not in primitive.attributes:
            return 0, 0
        count = pick(accessors, primitive.attributes["POSITION"], "accessor").count
        if count > MAX_VERTICES:
            raise self._document.error(f"a head has at most {MAX_VERTICES:,} vertices")
        if primitive.indices == NONE:
            return count, count
        return count, pick(accessors, primitive.indices, "accessor").count

    def _triangles(self, primitive: schema.Primitive, count: int) -> Integers:
        order: Integers = np.arange(count)
        if primitive.indices != NONE:
            order = self._document.indices(primitive.indices, "SCALAR", below=count)[:, 0]
        if primitive.mode == FAN:
            return order[fan(np.array([0]), np.array([len(order)]))]
        if primitive.mode == STRIP:
            steps = np.arange(len(order) - 2)
            return order[np.column_stack([steps, steps + 1 + steps % 2, steps + 2 - steps % 2])]
        return order[: len(order) // 3 * 3].reshape(-1, 3)

    def _mesh(self, index: int, primitive: schema.Primitive, count: int, first: int) -> Mesh:
        document, node = self._document, self._document.root.nodes[index]
        mesh = document.root.meshes[node.mesh]
        if len(primitive.targets) != len(mesh.primitives[0].targets):
            raise document.error(
                f"the primitives of mesh {node.mesh} differ in their morph targets"
            )
        used, triangles = np.unique(self._triangles(primitive, count), return_inverse=True)

        def rows(accessor: object, *types: str) -> Floats:
            document.pick(document.root.accessors, accessor, "accessor")
            return self._floats(accessor, *types, count=count)[used]

        def move(target: int) -> Floats:
            document.spend(max(3 * len(used), LEAST_COST))
            accessor = primitive.targets[target].get("POSITION", NONE)
            return np.zeros((len(used), 3)) if accessor == NONE else rows(accessor, "VEC3")

        weights = resting_weights(document, index, self._rig)
        position = rows(primitive.attributes["POSITION"], "VEC3")
        position = position + sum(weights[i] * move(i) for i in np.flatnonzero(weights).tolist())
        places = self._places(index, primitive, count, used)

        def turned(vectors: Floats) -> Floats:
            in_world: Floats = np.einsum("nij,nj->ni", places[:, :3, :3], vectors)
            return in_world

        targets = {
            name: turned(np.sum(moves, axis=0)).astype(np.float32)
            for name, binds in self._rig.items()
            if (moves := [bind.weight * move(bind.target) for bind in binds if bind.node == index])
        }
        triangles = triangles.reshape(-1, 3)
        if np.linalg.det(places[0, :3, :3]) < 0:
            triangles = triangles[:, ::-1]

        material, colours, texture, uv = schema.Material(), np.array(UNPAINTED), None, None
        if primitive.material != NONE:
            material = document.pick(document.root.materials, primitive.material, "material")
            surface = material.pbr_metallic_roughness
            use, colours = surface.base_color_texture, np.array(surface.base_color_factor[:3])
            if use.index != NONE and (at := f"TEXCOORD_{use.tex_coord}") in primitive.attributes:
                texture = self._texture(self._image(use.index), material.alpha_mode == "OPAQUE")
                uv = _placed(rows(primitive.attributes[at], "VEC2"), use.extensions.placing)[
                    triangles
                ]
                colours = colours if texture else np.array(UNPAINTED)
        # VRM's toon shader takes no colour from the vertices, and exporters leave other data there.
        vrm = document.root.extensions.vrm or document.root.extensions.old_vrm
        if "COLOR_0" in primitive.attributes and not vrm:
            painted = rows(primitive.attributes["COLOR_0"], "VEC3", "VEC4")[:, :3]
            colours = painted if primitive.material == NONE else painted * colours
        return Mesh(
            name=(material.name if len(mesh.primitives) > 1 else "") or mesh.name or node.name,
            vertices=turned(position) + places[:, :3, 3],
            triangles=triangles,
            colours=np.broadcast_to(np.clip(colours, 0, 1) ** (1 / GAMMA), position.shape),
            uv=uv,
            texture=texture,
            targets={name: moves for name, moves in targets.items() if moves.any()},
            hint=node.name,
            numbers=first + used,
        )

    def _places(
        self, index: int, primitive: schema.Primitive, count: int, used: Integers
    ) -> Floats:
        """The (used, 4, 4) matrix that takes each vertex to the world."""
        document, skin = self._document, self._document.root.nodes[index].skin
        names = [(f"JOINTS_{i}", f"WEIGHTS_{i}") for i in range(MAX_JOINT_SETS)]
        sets = [pair for pair in names if all(name in primitive.attributes for name in pair)]
        own = self._nodes.places[index]
        if skin == NONE or not sets:
            return np.broadcast_to(own, (len(used), 4, 4))
        matrices, places = self._joints(skin), np.zeros((len(used), 4, 4))
        for joints, shares in ([primitive.attributes[name] for name in pair] for pair in sets):
            chosen = document.indices(joints, "VEC4", below=len(matrices), count=count)[used]
            weights = self._floats(shares, "VEC4", count=count)[used]
            for joint, weight in zip(chosen.T, weights.T, strict=True):
                places += weight[:, None, None] * matrices[joint]
        totals = places[:, 3:, 3:]
        return np.where(totals > 0, places / totals, own)

    def _read_joints(self, index: int) -> Floats:
        document = self._document
        skin = document.pick(document.root.skins, index, "skin")
        for joint in skin.joints:
            document.pick(document.root.nodes, joint, "node")
        document.spend(16 * len(skin.joints))
        matrices = np.array([self._nodes.places[joint] for joint in skin.joints])
        if skin.inverse_bind_matrices == NONE:
            return matrices
        unbind = document.floats(skin.inverse_bind_matrices, "MAT4")[: len(matrices)]
        if len(unbind) < len(matrices):
            raise document.error(f"skin {index} has fewer matrices than joints")
        bound: Floats = matrices @ unbind.reshape(-1, 4, 4).swapaxes(1, 2)
        return bound

    def _image(self, texture: int) -> int:
        found = self._document.pick(self._document.root.textures, texture, "texture")
        return found.extensions.webp.source if found.source == NONE else found.source

    def _read_texture(self, image: int, opaque: bool) -> Image | None:
        """None for one that is only in KTX2, which is made for graphics cards."""
        document = self._document
        if image == NONE:
            advice = "export them as PNG or JPEG to see them in pictures"
            line = f"{document.path}: Mimika cannot decode KTX2 textures; {advice}"
            warnings.warn(line, UnplayedWarning, stacklevel=1)
            return None
        picture = read_texture(bytes(document.image(image)), f"{document.path}: image {image}")
        self._texels += picture.width * picture.height
        if self._texels > MAX_TEXELS:
            raise document.error(f"a model's textures have at most {MAX_TEXELS:,} pixels")
        picture = picture.convert("RGB") if opaque else picture
        picture.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE))
        return picture


def _placed(uv: Floats, placing: schema.Placing) -> Floats:
    cos, sin = np.cos(placing.rotation), np.sin(placing.rotation)
    placed: Floats = uv * placing.scale @ np.array([[cos, -sin], [sin, cos]]) + placing.offset
    return np.clip(placed, -1e6, 1e6)
