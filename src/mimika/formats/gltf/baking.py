"""Any head that is not a glTF avatar, as a new glTF scene that plays a motion."""

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers, unit
from mimika.face.head import Head
from mimika.face.morphs import CORRECTIVE, Baker
from mimika.formats.gltf.meshes import GAMMA
from mimika.formats.gltf.turning import to_quaternions
from mimika.formats.gltf.writing import INDICES, VERTICES, Json, Writer, bounds, index_type
from mimika.motion.channels import LIP_CONTACTS
from mimika.motion.curves import Motion

METRES = np.float32(1e-3)
CLAMP = 33071
"""A texture does not repeat."""
UNSEEN = ("mandible", "nasal_cavity")
"""Parts that only a section shows."""
NEGLIGIBLE_TILT = 0.01
"""Radians. A smaller change of a normal is not stored."""
DUSK = 22.0
"""Millimetres behind the lips in which the light in the mouth falls by a factor of e."""
DAYLIGHT = 8.0
"""Millimetres behind the lips that it reaches in full, so that the front teeth are white."""
SOFTEST_SHARPNESS, ROUGHNESS = 2.9, 0.62
"""Skin, as `Look.finish` has it and as glTF does. A sharper highlight is a smoother surface."""


def bake(head: Head, motion: Motion) -> Writer:
    """The meshes "face" and "tongue", and two joints that turn the head on its neck."""
    out = Writer({"asset": {"version": "2.0", "generator": "Mimika"}, "scene": 0})
    pivot = head.rest[head.points["7.1"]] * METRES
    joint = out.add("nodes", {"name": "head", "translation": pivot.tolist()})
    roots = [out.add("nodes", {"name": "neck", "children": [joint]})]
    unbind = np.tile(np.eye(4, dtype=np.float32), (2, 1, 1))
    unbind[1, 3, :3] = -pivot
    matrices = out.accessor(unbind.reshape(2, -1))
    skin = out.add("skins", {"joints": [roots[0], joint], "inverseBindMatrices": matrices})
    image = out.add("images", out.image(head.look.texture.tobytes()))
    sampler = out.add("samplers", {"wrapS": CLAMP, "wrapT": CLAMP})
    out.add("textures", {"source": image, "sampler": sampler})

    baker, tongue = Baker(head, motion), head.part("tongue")
    tracks = [(joint, "rotation", to_quaternions(motion))]
    for name, chosen in (("face", ~tongue & ~head.part(*UNSEEN)), ("tongue", tongue)):
        if chosen.any():
            mesh, weights = _mesh(out, head, baker, np.flatnonzero(chosen))
            index = out.add("meshes", {"name": name} | mesh)
            roots.append(out.add("nodes", {"name": name, "mesh": index, "skin": skin}))
            tracks.append((roots[-1], "weights", weights))
    out.add("scenes", {"nodes": roots})
    out.animate(motion.fps, tracks)
    return out


def _mesh(out: Writer, head: Head, baker: Baker, chosen: Integers) -> tuple[Json, Floats]:
    """The mesh of some triangles, with a primitive for each part, and its weights."""
    vertices, triangles = np.unique(head.triangles[chosen], return_inverse=True)
    morphs = baker.morphs(vertices)
    kept = [
        i for i, name in enumerate(morphs.names) if morphs.moves[i].any() or name in LIP_CONTACTS
    ]
    names, moves = [morphs.names[i] for i in kept], morphs.moves[kept]
    twins = vertices if head.look.twins is None else head.look.twins[vertices]
    normals = _Normals(morphs.rest, triangles, twins)
    tilts = [
        np.zeros_like(move) if name.startswith(CORRECTIVE) else normals.tilt(move, weights)
        for name, move, weights in zip(names, moves, morphs.weights.T[kept], strict=True)
    ]

    primitives = []
    parts = head.triangle_parts[chosen]
    for part in np.unique(parts).tolist():
        own, corners = np.unique(triangles[parts == part], return_inverse=True)
        position = (morphs.rest[own] * METRES).astype(np.float32)
        textured = bool(head.look.patterned[vertices[own]].any())
        attributes = {
            "POSITION": out.accessor(position, target=VERTICES, **bounds(position)),
            "NORMAL": out.accessor(normals.rest[own], target=VERTICES),
        } | _surface(out, head, vertices[own], textured=textured)
        still = out.sparse(np.zeros_like(position))
        targets = [
            {
                "POSITION": out.sparse(move[own] * METRES) if move[own].any() else still,
                "NORMAL": out.sparse(tilt[own]) if tilt[own].any() else still,
            }
            for move, tilt in zip(moves, tilts, strict=True)
        ]
        indices = corners.reshape(-1, 1).astype(index_type(len(own)))
        primitives.append(
            {
                "attributes": attributes,
                "indices": out.accessor(indices, target=INDICES),
                "material": _material(out, head, part, textured=textured),
                "targets": targets,
            }
        )
    return {"primitives": primitives, "extras": {"targetNames": names}}, morphs.weights[:, kept]


def _surface(out: Writer, head: Head, vertices: Integers, *, textured: bool) -> Json:
    """The colours and the joints of some vertices. Players cast no shadow, so it is painted on."""
    look = head.look
    depth = np.maximum(-head.rest[vertices, 2] - DAYLIGHT, 0)
    light = np.sqrt(np.clip(look.exposure[vertices, 0], 0, 1))
    light = light * np.exp(-look.inside[vertices] * depth / DUSK)
    colours = np.clip(look.colours[vertices], 0, 1) ** GAMMA * light[:, None]
    full = np.iinfo(np.uint16).max
    colours = np.round(full * np.column_stack([colours, np.ones(len(vertices))])).astype(np.uint16)

    shares = np.zeros((len(vertices), 4), np.uint16)
    shares[:, 1] = np.round(full * head.turning[vertices])
    shares[:, 0] = full - shares[:, 1]
    joints = np.zeros(shares.shape, np.uint8)
    joints[:, 1] = shares[:, 1] > 0
    attributes = {
        "COLOR_0": out.accessor(colours, target=VERTICES, normalized=True),
        "JOINTS_0": out.accessor(joints, target=VERTICES),
        "WEIGHTS_0": out.accessor(shares, target=VERTICES, normalized=True),
    }
    if textured:
        places = look.uv[vertices].astype(np.float32)
        attributes["TEXCOORD_0"] = out.accessor(places, target=VERTICES)
    return attributes


def _material(out: Writer, head: Head, part: int, *, textured: bool) -> int:
    finish = head.look.finish[head.triangles[head.triangle_parts == part]]
    gloss, sharpness, _ = np.median(finish, axis=(0, 1))
    roughness = min(ROUGHNESS * float(np.sqrt(SOFTEST_SHARPNESS / sharpness)), 1) if gloss else 1
    surface: Json = {"metallicFactor": 0, "roughnessFactor": round(roughness, 2)}
    material = {"name": head.parts[part], "pbrMetallicRoughness": surface, "doubleSided": True}
    if textured:
        surface["baseColorTexture"] = {"index": 0}
        material |= {} if head.look.wrinkles.size else {"alphaMode": "MASK"}
    return out.add("materials", material)


class _Normals:
    """The normals of a mesh at rest, and how a move changes them."""

    def __init__(self, rest: Floats, triangles: Integers, twins: Integers) -> None:
        self._places, self._triangles = rest, triangles
        self._group = np.unique(twins, return_inverse=True)[1]
        corners = self._group[triangles].ravel(), np.repeat(np.arange(len(triangles)), 3)
        self._around = sparse.csc_array((np.ones(triangles.size, np.float32), corners))
        self._faces = _faces(rest, triangles)
        self._sums = self._around @ self._faces
        # A vertex of flat triangles has no normal, and glTF demands one.
        self._sums[np.linalg.norm(self._sums, axis=1) < 1e-9] = (0, 0, 1)
        self.rest: Floats = unit(self._sums)[self._group].astype(np.float32)

    def tilt(self, move: Floats, weights: Floats) -> Floats:
        """The change for each unit of weight, right at the fullest of `weights`."""
        peak = weights[np.abs(weights).argmax()] or 1
        moved = np.einsum("nc,nc->n", move, move) > 0
        touched = np.flatnonzero(np.any(moved[self._triangles.T], axis=0))
        change = _faces(self._places + peak * move, self._triangles[touched]) - self._faces[touched]
        tilt = unit(self._sums + self._around[:, touched] @ change)[self._group] - self.rest
        tilt[np.einsum("nc,nc->n", tilt, tilt) < NEGLIGIBLE_TILT**2] = 0
        return (tilt / peak).astype(np.float32)


def _faces(places: Floats, triangles: Integers) -> Floats:
    a, b, c = places[triangles.T]
    return np.cross(b - a, c - a)
