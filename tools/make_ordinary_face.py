"""Render the faces of synthesis on each head, track them, and write their means.

Run it after a change to the heads, the emotions, the markers or the articulation:

    python -m tools.make_ordinary_face
"""

import json

import numpy as np

from mimika.face.head import HEADS, angles_of, load_head
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS
from mimika.motion.expressions import BASE_EMOTIONS
from mimika.motion.gestures import both_sides
from mimika.motion.layers import add_gestures
from mimika.motion.markers import MARKERS
from mimika.motion.visemes import ukrainian_faces
from mimika.render.shot import Shot
from mimika.vision import ordinary, points
from mimika.vision.finder import Finder

SIZE = (480, 540)
EYES = ("3.7", "3.12")
SPEAKING = {JAW: 0.12, "lips_round": 0.2}
"""A mouth in the middle of speech."""


def spoken(emotion):
    """What that mouth leaves of an emotion, without the mouth's own shape."""
    motion = add_gestures(Motion.still(SPEAKING), [EMOTIONS[emotion].over(0, 1)])
    return {name: motion[name][0] - SPEAKING.get(name, 0) for name in motion.channels}


def faces():
    return {
        "rest": {ordinary.REST: {}},
        "emotion": BASE_EMOTIONS,
        "spoken emotion": {name: spoken(name) for name in BASE_EMOTIONS},
        "marker": {name: marker.face for name, marker in MARKERS.items()},
        "viseme": ukrainian_faces(),
        "eyes": {
            "blink": both_sides(eyeBlink=0.5),
            "down": both_sides(eyeLookDown=0.5),
            "aside": {"eyeLookOutLeft": 0.5, "eyeLookInRight": 0.5},
        },
        "head": {axis: {f"head_{axis}": 0.1} for axis in ("pitch", "yaw", "roll")},
    }


def tracked(name, faces):
    """The shapes and turns of a head's faces, rest first, in the model head's millimetres."""
    head, model, finder = load_head(name), load_head(points.MODEL_HEAD), Finder()
    pictures = list(map(Shot(head, "front", *SIZE).draw, head.poses(Motion.still(*faces))))
    square = finder.faces(pictures[0])[0].square
    picked = np.array([points.pick(finder.look(picture, square).points) for picture in pictures])
    across = np.ptp(model.rest[[model.points[eye] for eye in EYES], 0])
    scale = across / np.ptp(picked[0, [points.AT[eye] for eye in EYES], 0])
    shapes, turns = points.steady(picked, (picked[0] - picked[0, points.AT["2.2"]]) * scale)
    return shapes, angles_of(turns)


def main(heads=HEADS):
    kinds = faces()
    every = [face for kind in kinds.values() for face in kind.values()]
    found = zip(*(tracked(head, every) for head in heads), strict=True)
    shapes, turns = (np.mean(each, axis=0, dtype=float) for each in found)
    looks = zip(shapes.round(1).tolist(), turns.round(3).tolist(), strict=True)
    table = {kind: {name: next(looks) for name in names} for kind, names in kinds.items()}
    text = json.dumps(table, ensure_ascii=False, separators=(",", ":"))
    ordinary.FILE.write_text(text.replace(']],"', ']],\n"') + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
