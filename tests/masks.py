"""A small face with a slit for a mouth, as OBJ and VRML files. Its unit is the centimetre."""

import numpy as np

from mimika.face.mpeg4 import MIRRORED

STEP = 0.4
PLACES = {
    "2.1": (0, -4), "2.10": (0, -2.8), "2.2": (0, 0), "2.3": (0, 0), "2.4": (2.4, 0),
    "2.6": (1.2, 0), "2.8": (1.2, 0), "8.1": (0, 0.8), "8.2": (0, -0.8), "3.5": (2.8, 6),
    "3.6": (-2.8, 6), "4.1": (1.2, 7.6), "5.1": (4.4, 0),
}  # fmt: skip
PLACES |= {MIRRORED[name]: (-x, y) for name, (x, y) in PLACES.items() if name in MIRRORED}
LOWER = ("2.3", "2.8", "2.9")


def depth(x):
    return -0.1 * x**2


def mask(sewn=False):
    """Vertices, quads, and the vertex of each feature point."""
    x, y = (STEP * np.ravel(each) for each in np.meshgrid(range(-16, 17), range(-20, 27)))
    vertices = np.column_stack([x, y, depth(x)])
    quads = np.arange(len(x)).reshape(47, 33)[:-1, :-1].reshape(-1, 1) + np.array([0, 1, 34, 33])
    lip = np.flatnonzero((y == 0) & (np.abs(x) < 2.3))
    lower = np.arange(len(x))
    if not sewn:
        lower[lip] = len(x) + np.arange(len(lip))
        below = y[quads].mean(axis=1) < 0
        quads[below] = lower[quads[below]]
    points = {name: np.hypot(x - at[0], y - at[1]).argmin() for name, at in PLACES.items()}
    points |= {name: points[name] - 33 if sewn else lower[points[name]] for name in LOWER}
    return np.vstack([vertices, vertices[lip]]), quads, points


def write_obj(folder, radii=None, sewn=False, top=""):
    vertices, quads, points = mask(sewn)
    lines = [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in vertices]
    lines += [f"vt {0.5 + x / 14:.4f} {0.44 + y / 20:.4f}" for x, y, _ in vertices]
    lines += ["f " + " ".join(f"{i}/{i}" for i in quad + 1) for quad in quads]
    (folder / "mask.obj").write_text(top + "\n".join(lines) + "\n")
    rows = [f"{name},{vertex},{(radii or {}).get(name, '')}" for name, vertex in points.items()]
    (folder / "mask.points.csv").write_text("\n".join(["point,vertex,radii", *rows]) + "\n")
    return folder / "mask.obj"


def write_fdp(folder, look="", mesh="mask.wrl"):
    vertices, quads, points = mask()
    places = ", ".join(f"{x:.4f} {y:.4f} {z:.4f}" for x, y, z in vertices)
    faces = ", ".join("{}, {}, {}, {}, -1".format(*quad) for quad in quads)
    uv = ", ".join(f"{0.5 + x / 14:.4f} {0.44 + y / 20:.4f}" for x, y, _ in vertices)
    (folder / "mask.wrl").write_text(
        f"#VRML V2.0 utf8\nShape {{ appearance Appearance {{ {look} }}\n"
        f"geometry DEF face IndexedFaceSet {{ coord Coordinate {{ point [ {places} ] }}\n"
        f"texCoord TextureCoordinate {{ point [ {uv} ] }} coordIndex [ {faces} ] }} }}\n"
    )
    regions = [f'<fdp name="{n}" index="{i}" affects="face"/>' for n, i in points.items()]
    source = f'<source><entity alias="Rest"><mesh file="{mesh}"/></entity></source>'
    (folder / "mask.fdp").write_text("\n".join(["<xfdp>", source, *regions, "</xfdp>"]))
    return folder / "mask.fdp"
