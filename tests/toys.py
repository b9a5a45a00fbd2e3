"""A small avatar, and a reader of GLB files, which share no code with Mimika's."""

import io
import json
import struct

import numpy as np
from PIL import Image

TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
CODES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
SKIN = (40, 200, 60)
LIPS = np.array([0.3, 1.6, 0.1])
"""Metres. The avatar stands to one side."""
ACROSS = np.linspace(-0.06, 0.06, 9)
UP = np.array([-0.05, -0.02, 0, 0, 0.02, 0.05, 0.06, 0.07, 0.1])
LOWER_ROW, UPPER_ROW = 2, 3
LOWER, UPPER = (row * len(ACROSS) + len(ACROSS) // 2 for row in (LOWER_ROW, UPPER_ROW))

X, Y = (grid.ravel() for grid in np.meshgrid(ACROSS, UP))
ROW = np.repeat(np.arange(len(UP)), len(ACROSS))
MOUTH = np.clip(1 - (X / 0.03) ** 2, 0, 1)
FACE = np.column_stack([X, Y, -6 * X**2])


def move(x=0.0, y=0.0, z=0.0):
    return np.column_stack(np.broadcast_arrays(x, y, z, X)[:3])


def drop(metres):
    return move(y=-metres * MOUTH * (ROW <= LOWER_ROW))


def narrow(share):
    return move(x=-share * X * (abs(Y) < 0.03))


def lid(side):
    return move(y=-0.008 * (Y == 0.06) * np.isclose(X, 0.03 * side))


SMILE = move(y=0.006 * (Y == 0) * np.isclose(abs(X), 0.03)) + drop(0.004)
"""It parts the lips, which a closure must overcome."""
BROWS = move(y=0.005 * (Y == 0.07))

# This mouthClose is too weak for its jaw, as many are.
ARKIT = {
    "jawOpen": drop(0.03),
    "mouthClose": drop(-0.02),
    "mouthFunnel": drop(0.008) + narrow(0.1),
    "mouthPucker": drop(0.003) + narrow(0.4),
    "mouthSmileLeft": SMILE * (X >= 0)[:, None],
    "mouthSmileRight": SMILE * (X < 0)[:, None],
    "eyeBlinkLeft": lid(1),
    "eyeBlinkRight": lid(-1),
    "browInnerUp": BROWS,
}
VOWELS = {
    "aa": drop(0.02),
    "ih": drop(0.005) + narrow(-0.1),
    "ou": drop(0.004) + narrow(0.4),
    "ee": drop(0.01) + narrow(-0.1),
    "oh": drop(0.012) + narrow(0.3),
}
OCULUS = {
    f"viseme_{name}": shape
    for name, shape in zip(("aa", "I", "U", "E", "O"), VOWELS.values(), strict=True)
} | {"viseme_PP": drop(-0.0005), "viseme_FF": drop(0.002), "mouthSmile": SMILE}
VRM = VOWELS | {"happy": SMILE, "blink": lid(1) + lid(-1)}
OLD_PRESETS = {"aa": "a", "ih": "i", "ou": "u", "ee": "e", "oh": "o", "happy": "joy"}


class Toy:
    """A face, teeth behind it and a body, skinned to a skeleton that is modelled in centimetres."""

    def __init__(self, targets, *, vrm=None, backwards=False):
        self.binary = bytearray()
        self.json = {"asset": {"version": "2.0", "copyright": "Ünïcode"}, "extras": {"keep": [1.5]}}
        self.json |= {"accessors": [], "bufferViews": []}
        cells = [
            (r * len(ACROSS) + c, (r + 1) * len(ACROSS) + c)
            for r in range(len(UP) - 1)
            for c in range(len(ACROSS) - 1)
            if r != LOWER_ROW
        ]
        triangles = [[a, a + 1, b + 1, a, b + 1, b] for a, b in cells]
        shapes = [*targets.values(), move(z=0.01 * (Y == 0.1))]
        face = self._primitive(FACE, triangles, shapes) | {"material": 0}
        teeth = self._primitive(FACE * 0.5 - [0, 0, 0.01], triangles, shapes)
        corners = [[-0.4, -1.6, -0.1], [0.4, -1.6, -0.1], [0, -0.06, -0.1], [0, 0.01, -0.18]]
        body = self._primitive(np.array(corners), [0, 1, 2, 2, 1, 3], [])

        # A VRM's targets are known only by its expressions.
        names = [f"shape{i}" for i in range(len(targets))] if vrm else list(targets)
        morphs = {"extras": {"targetNames": [*names, "hat"]}, "weights": [0] * len(names) + [0.5]}
        flip = np.array([0, 1, 0, 0] if backwards or vrm == 0.1 else [0, 0, 0, 1])
        unbind = np.eye(4)
        unbind[:3, :3] = [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]
        unbind[2, 3] = 10
        picture = io.BytesIO()
        Image.new("RGB", (4, 4), SKIN).save(picture, "PNG")
        half = 0.5**0.5
        self.json |= {
            "scene": 0,
            "scenes": [{"nodes": [0, 2, 3, 4]}],
            "nodes": [
                {"name": "Hips", "children": [1], "scale": [0.01] * 3, "rotation": flip.tolist()},
                {
                    "name": "mixamorig:Head",
                    "translation": (100 * LIPS - [0, 0, 10]).tolist(),
                    "rotation": [0, 0, half, half],
                },
                *({"mesh": mesh, "skin": 0} for mesh in range(3)),
            ],
            "meshes": [
                {"name": "Face", "primitives": [face]} | morphs,
                {"name": "Teeth", "primitives": [teeth]} | json.loads(json.dumps(morphs)),
                {"name": "Body", "primitives": [body]},
            ],
            "skins": [
                {"joints": [1], "inverseBindMatrices": self.add(unbind.T.reshape(1, 16), "<f4")}
            ],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"bufferView": self._view(picture.getvalue()), "mimeType": "image/png"}],
        }
        if vrm:
            self._add_expressions(list(targets), vrm)

    def _add_expressions(self, names, version):
        if version == 1:
            binds = [[{"node": n, "index": i, "weight": 1} for n in (2, 3)] for i in range(99)]
            presets = {name: {"morphTargetBinds": binds[i]} for i, name in enumerate(names)}
            extension = {"VRMC_vrm": {"specVersion": "1.0", "expressions": {"preset": presets}}}
        else:
            groups = [
                {
                    "presetName": OLD_PRESETS.get(name, name),
                    "binds": [{"mesh": mesh, "index": i, "weight": 100} for mesh in (0, 1)],
                }
                for i, name in enumerate(names)
            ]
            extension = {"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}}
        self.json |= {"extensions": extension, "extensionsUsed": list(extension)}

    def _primitive(self, places, triangles, shapes):
        count = len(places)
        attributes = {
            "POSITION": self.add(100 * places, "<f4", bounds=True),
            "TEXCOORD_0": self.add(np.full((count, 2), 0.5), "<f4"),
            "JOINTS_0": self.add(np.zeros((count, 4)), "u1"),
            "WEIGHTS_0": self.add(np.tile([1, 0, 0, 0], (count, 1)), "<f4"),
        }
        targets = [{"POSITION": self.add(100 * shape, "<f4", bounds=True)} for shape in shapes]
        indices = self.add(np.reshape(triangles, (-1, 1)), "<u2")
        return {"attributes": attributes, "indices": indices} | (
            {"targets": targets} if shapes else {}
        )

    def _view(self, data):
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.binary += data + bytes(-len(data) % 4)
        self.json["bufferViews"].append(view)
        self.json["buffers"] = [{"byteLength": len(self.binary)}]
        return len(self.json["bufferViews"]) - 1

    def add(self, values, dtype, *, bounds=False):
        values = np.asarray(values, dtype)
        accessor = {
            "bufferView": self._view(values.tobytes()),
            "componentType": next(code for code in CODES if CODES[code] == dtype),
            "count": len(values),
            "type": TYPES[values.shape[1]],
        }
        if bounds:
            accessor |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        self.json["accessors"].append(accessor)
        return len(self.json["accessors"]) - 1

    def animate(self, times, values, interpolation="LINEAR", name="take"):
        sampler = {
            "input": self.add(np.reshape(times, (-1, 1)), "<f4", bounds=True),
            "output": self.add(np.reshape(values, (-1, 1)), "<f4"),
            "interpolation": interpolation,
        }
        channel = {"sampler": 0, "target": {"node": 2, "path": "weights"}}
        animation = {"name": name, "samplers": [sampler], "channels": [channel]}
        self.json.setdefault("animations", []).append(animation)
        return self

    def save(self, path):
        path.write_bytes(pack(json.dumps(self.json).encode(), bytes(self.binary)))
        return path


def pack(text, binary):
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + size]), data[28 + size :]

    def _numbers(self, place, code, count):
        start = self.json["bufferViews"][place["bufferView"]]["byteOffset"]
        return np.frombuffer(self.binary, CODES[code], count, start)

    def array(self, index):
        accessor = self.json["accessors"][index]
        width = next(width for width in TYPES if TYPES[width] == accessor["type"])
        code, values = accessor["componentType"], np.zeros((accessor["count"], width))
        if "bufferView" in accessor:
            values.flat = self._numbers(accessor, code, values.size)
        if sparse := accessor.get("sparse"):
            indices, count = sparse["indices"], sparse["count"]
            rows = self._numbers(indices, indices["componentType"], count)
            values[rows] = self._numbers(sparse["values"], code, count * width).reshape(-1, width)
        return values

    def track(self, node, path):
        """The (frames, values) of a node in the last animation."""
        animation = self.json["animations"][-1]
        target = {"node": node, "path": path}
        (sampler,) = [c["sampler"] for c in animation["channels"] if c["target"] == target]
        times, values = (self.array(animation["samplers"][sampler][k]) for k in ("input", "output"))
        return values.reshape(len(times), -1)

    def morphed(self, node, primitive=0):
        """The (frames, vertices, 3) of a primitive, with no skinning, and its vertices at rest."""
        found = self.json["meshes"][self.json["nodes"][node]["mesh"]]["primitives"][primitive]
        rest = self.array(found["attributes"]["POSITION"])
        shapes = np.array([self.array(target["POSITION"]) for target in found["targets"]])
        return rest + np.tensordot(self.track(node, "weights"), shapes, 1), rest
