"""A user's glTF or VRM model as a head, and that model again with an animation added."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.face import avatar
from mimika.face.head import Head
from mimika.face.mesh import Mesh, Point
from mimika.face.own import morph_head
from mimika.formats.gltf.document import Document
from mimika.formats.gltf.meshes import read_meshes, resting_weights
from mimika.formats.gltf.nodes import Nodes
from mimika.formats.gltf.rig import Rig, names_file, read_rig, shares_of, short_names
from mimika.formats.gltf.turning import to_quaternions
from mimika.formats.gltf.writing import ANIMATION, Writer, image_type
from mimika.formats.points import SUFFIX as POINTS
from mimika.formats.points import pointed_head, points_file
from mimika.motion.curves import Motion

LISTED = 500
"""The most of a model's own targets that an error names."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Avatar(Head):
    """A head that remembers its file."""

    document: Document
    nodes: Nodes
    rig: Rig


class _Face(NamedTuple):
    speech: str
    nodes: Nodes
    meshes: list[Mesh]
    lips: tuple[Point, Point]
    pupils: Floats
    hidden: bool


def read_head(path: Path) -> Head:
    document = Document(path)
    if points_file(path):
        meshes = read_meshes(document, Nodes(document), {})
        return pointed_head(path, meshes, document.files)

    rig = read_rig(document)
    face = _find_face(document, rig, turned=False)
    if face.hidden and not (other := _find_face(document, rig, turned=True)).hidden:
        face = other
    puppeteer = avatar.Puppeteer.measure(face.speech, face.meshes, face.lips, face.pupils)
    (upper, lower), (left, right) = face.lips, face.pupils
    points: dict[str, Point | Floats] = {"2.2": upper, "2.3": lower, "3.5": left, "3.6": right}
    try:
        head = morph_head(face.meshes, points, puppeteer, list(puppeteer.openings))
    except MimikaError as error:
        raise document.error(str(error)) from None
    document.load_all()
    # A table that is written beside it later must be noticed.
    head = replace(head, files=(*document.files, names_file(path), path.with_suffix(POINTS)))
    return Avatar(**vars(head), document=document, nodes=face.nodes, rig=rig)


def _find_face(document: Document, rig: Rig, *, turned: bool) -> _Face:
    nodes = Nodes(document, turned=turned)
    meshes = read_meshes(document, nodes, rig)
    moving = {name for mesh in meshes for name in mesh.targets}
    if not (vocabulary := avatar.speech_vocabulary(moving)):
        raise document.error(_lacks(document, rig, moving))
    opener = avatar.NEEDS[vocabulary][0]
    if not (lips := avatar.find_lips(meshes, opener)):
        raise document.error(f"its target {opener} does not part the lips; is +y up?")
    middle = meshes[lips[0].mesh].vertices[lips[0].vertex]
    eyes = [node for name in ("leftEye", "rightEye") if (node := nodes.bone(name)) is not None]
    bones = np.array([nodes.places[node][:3, 3] for node in eyes]) if len(eyes) == 2 else None
    pupils = avatar.find_pupils(meshes, middle, bones)
    return _Face(vocabulary, nodes, meshes, lips, pupils, avatar.is_hidden(meshes, middle, pupils))


def _lacks(document: Document, rig: Rig, moving: set[str]) -> str:
    """One line on what each vocabulary misses, and on what to do."""
    missing = "; or ".join(
        f"{', '.join(name for name in needs if name not in moving)} ({vocabulary})"
        for vocabulary, needs in avatar.NEEDS.items()
    )
    line = f"to speak, it lacks the morph targets {missing}."
    if empty := [
        n for needs in avatar.NEEDS.values() for n in needs if n in rig and n not in moving
    ]:
        line += f" These are there but move nothing: {', '.join(empty)}."
    names = short_names(document)
    points = f"give feature points in {document.path.with_suffix(POINTS).name}"
    if not names:
        return f"{line} It has none at all, so {points}"
    own = ", ".join(map(repr, names[:LISTED])) + ", ..." * (len(names) > LISTED)
    where = f"{names_file(document.path).name}, with rows such as 'viseme_aa,ITS TARGET'"
    return f"{line} Map them to its own in {where}, or {points}. Its own are {own}"


def animate(head: Avatar, motion: Motion) -> Writer:
    """The avatar's own file, with one more animation. One that Mimika added before is replaced."""
    document = head.document
    out = Writer(copy.deepcopy(document.json))
    # A GLB has one buffer, and must bring its pictures along.
    starts = [out.store(document.buffer(i)) for i in range(len(document.root.buffers))]
    for view, checked in zip(out.json["bufferViews"], document.root.buffer_views, strict=True):
        if start := document.pick(starts, checked.buffer, "buffer"):
            view |= {"buffer": 0, "byteOffset": start + checked.byte_offset}
    for index, image in enumerate(out.json.get("images", ())):
        if image.pop("uri", None) is not None:
            if not image_type(data := bytes(document.image(index))):
                raise document.error(f"image {index} is not PNG, JPEG, WebP or KTX2")
            image |= out.image(data)
    animations = out.json.get("animations", ())
    out.json["animations"] = [each for each in animations if each.get("name") != ANIMATION]
    out.animate(motion.fps, _tracks(head, motion))
    return out


def _tracks(head: Avatar, motion: Motion) -> Iterator[tuple[int, str, Floats]]:
    names = [driver[0].channels[0] for driver in head.drivers]
    played = head.weights(motion)
    for node in sorted({bind.node for name in names for bind in head.rig[name]}):
        resting = resting_weights(head.document, node, head.rig)
        yield node, "weights", resting + played @ shares_of(head.rig, names, node, len(resting))
    if neck := head.nodes.neck():
        yield neck[0], "rotation", to_quaternions(motion, *neck[1:])
