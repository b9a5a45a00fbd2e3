"""Draw Pozsgay's experiments for the manual: `python -m tools.make_zone_figure`."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from mimika.face.faults import folds, waviness
from mimika.face.zones import BOUND, Zone, cut, edge_graph, edges_of, limit_softly
from mimika.render.fonts import NIGHT, draw_centred

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "zones.png"
SIDE, STEP, CHECK = 80, 1.0, 4
"""Millimetres: the sheet, its mesh, and the squares that are painted on it."""
RADIUS, HALF_MOUTH, OPENING = 30, 24, 9
PANEL, LABEL, SMOOTHING = 300, 56, 3
"""Pixels, and how many times larger they are first drawn."""
LIGHT, DARK, FOLDED = (236, 220, 200), (120, 150, 176), (220, 50, 50)


def sheet(slit=False):
    """A flat square, with or without a mouth cut in it: its vertices and its triangles."""
    count = round(SIDE / STEP) + 1
    x, y = np.meshgrid(*[np.linspace(-SIDE / 2, SIDE / 2, count)] * 2)
    vertices = np.column_stack([x.ravel(), y.ravel(), 0 * x.ravel()])
    corner = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    offsets = np.array([0, 1, count + 1, 0, count + 1, count])
    triangles = (corner + offsets).reshape(-1, 3)
    if slit:
        lip = np.flatnonzero((vertices[:, 1] == 0) & (np.abs(vertices[:, 0]) < HALF_MOUTH))
        lower = np.arange(len(vertices))
        lower[lip] = len(vertices) + np.arange(len(lip))
        below = vertices[triangles, 1].mean(axis=1) < 0
        triangles[below] = lower[triangles[below]]
        vertices = np.vstack([vertices, vertices[lip]])
    return vertices, triangles


def pulled(share, limited=False):
    """The sheet at rest, then pulled down by a share of the radius, and its triangles."""
    rest, triangles = sheet()
    move = np.array(share * RADIUS)
    if limited:
        move = limit_softly(move, -BOUND * RADIUS, BOUND * RADIUS)
    weights = Zone.of(RADIUS).weights(rest, len(rest) // 2, None)
    return rest, rest - np.outer(weights, [0, move, 0]), triangles


def opened(zone):
    """The slit sheet at rest, with three points of its lower lip lowered, and its triangles."""
    rest, triangles = sheet(slit=True)
    line = np.array([[-HALF_MOUTH, 0, 0], [HALF_MOUTH, 0, 0]])
    lower = np.maximum(-cut(rest, edge_graph(rest, edges_of(triangles)), line, shut=True), 0)
    lip = lower_lip(rest)
    points = lip[np.isin(rest[lip, 0], [-HALF_MOUTH / 2, 0, HALF_MOUTH / 2])]
    zones = np.column_stack([zone.weights(rest, point, None) * lower for point in points])
    drops = OPENING * (1 - (rest[points, 0] / HALF_MOUTH) ** 2)
    posed = rest - np.outer(zones @ np.linalg.solve(zones[points], drops), [0, 1, 0])
    return rest, posed, triangles


def lower_lip(rest):
    return np.arange((round(SIDE / STEP) + 1) ** 2, len(rest))


def wave_of(rest, posed, _):
    lip = lower_lip(rest)
    return waviness(rest[lip, 0], (rest - posed)[lip, 1])


def panel(rest, posed, triangles, label):
    size = PANEL * SMOOTHING
    picture = Image.new("RGB", (size, size), NIGHT)
    pen = ImageDraw.Draw(picture)
    squares = (rest[triangles, :2].mean(axis=1) // CHECK).sum(axis=1) % 2
    folded = folds(rest[triangles], posed[triangles]) > 0
    corners = size * (0.5 + posed[triangles, :2] * [1, -1] / (SIDE + CHECK))
    for i in np.argsort(folded, kind="stable"):
        pen.polygon(
            corners[i].ravel().tolist(), FOLDED if folded[i] else (LIGHT, DARK)[int(squares[i])]
        )
    whole = Image.new("RGB", (PANEL, PANEL + LABEL), NIGHT)
    whole.paste(picture.reduce(SMOOTHING))
    draw_centred(whole, label, (0, PANEL, PANEL, PANEL + LABEL // 2), LABEL // 3)
    return np.asarray(whole)


def main():
    pulls = [panel(*pulled(share), f"{share:.0%} of the radius") for share in (0.6, 0.8, 1.0)]
    pulls.append(panel(*pulled(1.0, limited=True), "100%, limited softly"))
    lips = [
        panel(*opened(zone), f"{name}: a wave of {wave_of(*opened(zone)):.0%}")
        for name, zone in {
            "round, 9 mm": Zone.of(9),
            "round, 15 mm": Zone.of(15),
            "elliptic": Zone.of(70, 20, 20),
            "egg": Zone.of(70, 70, 10, 36, 16, 16),
        }.items()
    ]
    Image.fromarray(np.vstack([np.hstack(pulls), np.hstack(lips)])).quantize(32).save(PICTURE)


if __name__ == "__main__":
    main()
