"""Write the ordinary face that real ones are first compared with, at rest and in each expression.

It is the mean of Mimika's heads, as the tracker sees them.

    python -m tools.make_ordinary_face
"""

import json

import numpy as np

from mimika.face.head import HEADS, load_head
from mimika.motion.curves import Motion
from mimika.render.shot import Shot
from mimika.vision import points
from mimika.vision.finder import Finder
from mimika.vision.neutral import HELD

SIZE = (640, 720)
EYES = ("3.7", "3.12")
FACES = {points.REST: {}} | HELD


def tracked(name):
    """A head's shape in each face, in the model head's millimetres, from the middle of its lips."""
    head, model, finder = load_head(name), load_head(points.MODEL_HEAD), Finder()
    pictures = map(Shot(head, "front", *SIZE).draw, head.poses(Motion.still(*FACES.values())))
    picked = np.array([points.pick(finder.faces(picture)[0].points) for picture in pictures])
    across = np.ptp(model.rest[[model.points[eye] for eye in EYES], 0])
    scale = across / np.ptp(picked[0, [points.AT[eye] for eye in EYES], 0])
    return points.steady(picked, (picked[0] - picked[0, points.AT["2.2"]]) * scale)[0]


if __name__ == "__main__":
    means = np.mean([tracked(name) for name in HEADS], axis=0, dtype=float).round(1)
    rows = (f'"{name}": {json.dumps(m.tolist())}' for name, m in zip(FACES, means, strict=True))
    points.ORDINARY_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
