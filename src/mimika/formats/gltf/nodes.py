"""Where the nodes of a glTF scene stand at rest, and which of them are the head and the eyes."""

import re

import numpy as np
from scipy.spatial.transform import Rotation

from mimika.arrays import Floats
from mimika.formats.gltf import schema
from mimika.formats.gltf.document import Document

MAX_NODES = 20_000
ABOUT_TURN = np.diag([-1.0, 1, -1, 1])
"""VRM 0.x looks along -z."""

_BONES = {
    "head": r"head(_?(bone|jnt|joint))?",
    "leftEye": r"left_?eye|eye[._]?l(eft)?|l_(face)?eye",
    "rightEye": r"right_?eye|eye[._]?r(ight)?|r_(face)?eye",
}
"""How rigs end the name of each of VRM's bones."""


class Nodes:
    """The nodes of the scene that a file shows first. The face looks along +z."""

    def __init__(self, document: Document, *, turned: bool = False) -> None:
        """`turned` is for a model that looks the other way than its format says."""
        root = self._root = document.root
        if len(root.nodes) > MAX_NODES:
            raise document.error(f"a model has at most {MAX_NODES:,} nodes")
        self.places: dict[int, Floats] = {}
        """The (4, 4) matrix from each node's axes to the world's."""
        self._above: dict[int, Floats] = {}
        children = {child for node in root.nodes for child in node.children}
        tops = [index for index in range(len(root.nodes)) if index not in children]
        world = ABOUT_TURN if turned != bool(root.extensions.old_vrm) else np.eye(4)
        self.shown: list[int] = []
        scene = document.pick(root.scenes, max(root.scene, 0), "scene") if root.scenes else None
        in_scene = set(scene.nodes if scene else tops)
        waiting = [(index, world, False) for index in reversed(tops)]
        while waiting:
            index, above, shown = waiting.pop()
            node = document.pick(root.nodes, index, "node")
            if index in self.places:
                raise document.error(f"node {index} has two parents, or is its own ancestor")
            with np.errstate(all="ignore"):
                self._above[index], self.places[index] = above, above @ _matrix(node)
            if not np.abs(self.places[index]).max() < 1e12:
                raise document.error(f"node {index} is too large or too far away")
            if shown := shown or index in in_scene:
                self.shown.append(index)
            waiting += [(child, self.places[index], shown) for child in reversed(node.children)]
        if len(self.places) < len(root.nodes):
            raise document.error("a node is its own ancestor")

    def bone(self, name: str) -> int | None:
        """The node of "head", "leftEye" or "rightEye": as a VRM names it, or else a joint."""
        old, new = self._root.extensions.old_vrm, self._root.extensions.vrm
        named = [bone.node for bone in old.humanoid.human_bones if bone.bone == name] if old else []
        if new and name in new.humanoid.human_bones:
            named.append(new.humanoid.human_bones[name].node)
        pattern = re.compile(rf"(^|[^a-z]|rig)({_BONES[name]})$")
        joints = {joint for skin in self._root.skins for joint in skin.joints} & self.places.keys()
        named += [
            j for j in sorted(joints) if pattern.search(self._root.nodes[j].name[-99:].lower())
        ]
        return next((index for index in named if index in self.places), None)

    def neck(self) -> tuple[int, Rotation, Rotation] | None:
        """The head's node, its parent's rotation in the world and its own, if it can be turned."""
        index = self.bone("head")
        if index is None or (node := self._root.nodes[index]).matrix:
            return None
        left, sizes, right = np.linalg.svd(self._above[index][:3, :3])
        if not sizes[-1] > 1e-12:
            return None
        # A mirrored parent conjugates a rotation just as its negative does.
        parent = left @ right * np.sign(np.linalg.det(left @ right))
        return index, Rotation.from_matrix(parent), _rotation(node)


def _rotation(node: schema.Node) -> Rotation:
    usable = np.abs(node.rotation).max() > 1e-6
    return Rotation.from_quat(node.rotation) if usable else Rotation.identity()


def _matrix(node: schema.Node) -> Floats:
    if node.matrix:
        return np.reshape(node.matrix, (4, 4)).T
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = _rotation(node).as_matrix() * node.scale, node.translation
    return matrix
