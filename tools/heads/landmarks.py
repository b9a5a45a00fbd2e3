"""Finds the MPEG-4 feature points of the skin from its shape."""

import numpy as np

from mimika.arrays import Floats, Integers, Mask
from mimika.face.mpeg4 import MIRRORED
from tools.heads import texture
from tools.heads.skin import CORNER, RED_ROWS, Skin


def find_landmarks(
    skin: Skin, normals: Floats, ears: Integers, eyeball: Floats, size: float
) -> dict[str, int]:
    """`eyeball` holds the vertices of the left eye, the last being its centre."""
    vertices, loops, eye = skin.vertices, skin.loops, eyeball[-1]
    x, y, z = vertices.T
    central = np.abs(x) < 1e-3
    ear = np.isin(np.arange(len(x)), ears) & (x > 0)

    def most(score: Floats, among: Mask) -> int:
        return int(np.where(among, score, -np.inf).argmax())

    def in_front(across: float, up: float) -> int:
        miss = np.hypot(x - across, y - up) + 0.05 * -z
        return most(-miss, (normals[:, 2] > 0.1) & (central | (across != 0)))

    def halfway(loop: Integers) -> int:
        return int(loop[np.abs(x[loop] - x[loop].max() / 2).argmin()])

    bottom, corner = loops.shape[1] // 2, 2 * CORNER
    slit, border = loops[0], loops[RED_ROWS]
    points = {
        "2.2": slit[0], "2.3": slit[bottom], "2.4": slit[corner],
        "2.6": halfway(slit[: corner + 1]), "2.8": halfway(slit[corner:bottom]),
        "8.1": border[0], "8.2": border[bottom], "8.3": loops[RED_ROWS // 2, corner],
        "8.5": halfway(border[: corner + 1]), "8.7": halfway(border[corner:bottom]),
        "8.10": border[y[border[:corner]].argmax()],
    }  # fmt: skip

    lower_face = central & (y > -60 * size) & (z > -30 * size)
    points["2.1"] = most(0.45 * z - y, lower_face)
    points["2.10"] = most(z, lower_face & (y < -22 * size))
    chin, corner_x = vertices[points["2.1"]], x[points["8.3"]]
    points["2.11"] = in_front(0.75 * corner_x, chin[1] + 5 * size)
    points["2.13"] = most(x - y, (np.abs(z + 72 * size) < 4) & (y > chin[1] + 12) & (y < 0))

    # The rim of a lid is the skin nearest the pupil that lies outside the eyeball.
    radius = np.linalg.norm(eyeball[-2] - eye)
    reach = np.linalg.norm(vertices - eye, axis=1)
    lids = (reach > radius + 0.5) & (reach < radius + 6) & (z > eye[2] + radius / 2)
    over_pupil = lids & (np.abs(x - eye[0]) < 1.5)
    points["3.1"] = most(-y, over_pupil & (y > eye[1]))
    points["3.3"] = most(y, over_pupil & (y < eye[1]))
    points["3.7"] = in_front(eye[0] + 0.92 * radius, eye[1])
    points["3.11"] = in_front(eye[0] - 0.92 * radius, eye[1] - 1.5)
    points["3.13"] = in_front(eye[0], y[points["3.1"]] + 5)
    points["3.9"] = in_front(eye[0], y[points["3.3"]] - 5)
    brow = texture.brow_line(np.array([0, 0.6, 1]), eye)
    points |= {name: in_front(*at) for name, at in zip(("4.1", "4.3", "4.5"), brow, strict=True)}

    points["9.3"] = most(z, central & (y > 12 * size))
    tip = vertices[points["9.3"]]
    under_nose = central & (y > y[border[0]]) & (y < tip[1]) & (z > 0)
    points["9.15"] = most(0.6 * y - z, under_nose)
    base = y[points["9.15"]]
    points["nostril"] = most(
        -np.abs(z - 0.7 * tip[2] - 0.3 * z[points["9.15"]]), under_nose & (y > base)
    )
    points["9.1"] = in_front(16.5 * size, base + 6 * size)
    points["9.5"] = in_front(9 * size, base)
    points["9.7"] = in_front(7 * size, eye[1])
    points["9.12"] = in_front(0, (eye[1] + tip[1]) / 2)
    points["9.13"] = in_front(8 * size, (eye[1] + tip[1]) / 2)
    points["5.1"] = in_front(1.75 * corner_x, y[points["8.3"]])
    points["5.3"] = in_front(eye[0] + 0.6 * radius, (base + y[points["9.12"]]) / 2 + 3)

    points["10.1"], points["10.3"], points["10.5"] = most(y, ear), most(-z, ear), most(-y, ear)
    points["10.7"], points["10.9"] = most(z - y - x, ear), most(z + y - x, ear)
    points["11.1"] = in_front(0, texture.hairline(0, eye))
    points["11.3"] = in_front(1.5 * eye[0], texture.hairline(np.radians(38), eye))
    points["11.4"] = most(y, central)
    points["11.6"] = most(-z, central & (np.abs(y - eye[1]) < 6))

    for left, right in MIRRORED.items():
        twin = vertices[points[left]] * [-1, 1, 1]
        same_lip = np.sign(normals[:, 1]) == np.sign(normals[points[left], 1])
        points[right] = most(-np.linalg.norm(vertices - twin, axis=1), same_lip)
    return {name: int(vertex) for name, vertex in points.items()}
