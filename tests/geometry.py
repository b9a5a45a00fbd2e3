"""Distances between the parts of a posed head, measured on its triangles alone."""

import numpy as np
from scipy.spatial import KDTree

CANDIDATES = 16
REACH = 4.0  # millimetres: no triangle in the mouth is so large that a nearer one is missed


def triangles_of(head, *parts):
    return head.triangles[head.part(*parts)]


def vertices_of(head, *parts):
    return np.unique(triangles_of(head, *parts))


def lip_vertices(head, slit, reach=7.0):
    """The red and the wet side of the lip that has this edge: a few rows of the mesh each way."""
    triangles = triangles_of(head, "skin", "lining")
    other = np.setdiff1d(np.concatenate([head.upper_slit, head.lower_slit]), slit)
    triangles = triangles[~np.isin(triangles, other).any(axis=1)]
    found = slit[4:-4]
    for _ in range(4):
        found = np.unique(triangles[np.isin(triangles, found).any(axis=1)])
    return found[KDTree(head.rest[slit]).query(head.rest[found])[0] < reach]


def signed_distances(points, vertices, triangles):
    """From each point to a surface, negative behind it. Points far from it get infinity."""
    corners = vertices[triangles].astype(float)
    normals = np.zeros(vertices.shape)
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    np.add.at(normals, triangles, faces[:, None])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12

    tree = KDTree(corners.mean(axis=1))
    near = tree.query(points, distance_upper_bound=REACH)[0] < REACH
    result = np.full(len(points), np.inf)
    if near.any():
        candidates = tree.query(points[near], CANDIDATES)[1]
        shares = _nearest_shares(points[near, None], corners[candidates])
        offsets = points[near, None] - (shares[..., None] * corners[candidates]).sum(axis=-2)
        best = np.arange(near.sum()), np.linalg.norm(offsets, axis=-1).argmin(axis=1)
        normal = (shares[best][..., None] * normals[triangles[candidates[best]]]).sum(axis=-2)
        side = np.where((offsets[best] * normal).sum(axis=1) < 0, -1, 1)
        result[near] = side * np.linalg.norm(offsets[best], axis=1)
    return result


def _nearest_shares(points, corners):
    """The barycentric place on each triangle that is nearest to its point."""
    sides = np.roll(corners, -1, axis=-2) - corners
    arms = points[..., None, :] - corners
    normal = np.cross(sides[..., 0, :], sides[..., 1, :])[..., None, :]
    areas = np.roll((np.cross(sides, arms) * normal).sum(axis=-1), -1, axis=-1)
    within = (areas > 0).all(axis=-1, keepdims=True)
    along = np.clip((arms * sides).sum(axis=-1) / ((sides**2).sum(axis=-1) + 1e-12), 0, 1)
    side = np.linalg.norm(arms - along[..., None] * sides, axis=-1).argmin(axis=-1)[..., None]
    along = np.take_along_axis(along, side, axis=-1)
    on_side = (np.arange(3) == side) * (1 - along) + (np.arange(3) == (side + 1) % 3) * along
    return np.where(within, areas / (areas.sum(axis=-1, keepdims=True) + 1e-30), on_side)


def gap(vertices, points, triangles):
    """The least distance from some vertices of one posed frame to some of its triangles."""
    return np.abs(signed_distances(vertices[points], vertices, triangles)).min()


def slit_gaps(head, frames):
    """(frames, columns) distances between the lips."""
    return np.linalg.norm(frames[:, head.upper_slit] - frames[:, head.lower_slit], axis=-1)


def bite_gap(head, vertices):
    """From the middle of the lower lip to the upper teeth."""
    lip = lip_vertices(head, head.lower_slit)
    return gap(vertices, lip[np.abs(head.rest[lip, 0]) < 6], triangles_of(head, "upper_teeth"))


def tongue_gap(head, vertices, place):
    """From the tongue to the middle of the "teeth", "ridge", "palate" or "velum"."""
    part = {"teeth": "upper_teeth", "ridge": "palate", "palate": "palate", "velum": "velum"}[place]
    triangles = triangles_of(head, part)
    x, _, z = head.rest[triangles].mean(axis=1).T
    behind_teeth = head.rest[head.points["9.10"], 2] - z
    zone = {"ridge": behind_teeth < 14, "palate": behind_teeth > 20}.get(place, True)
    return gap(vertices, vertices_of(head, "tongue"), triangles[zone & (np.abs(x) < 6)])


def overlaps(head, vertices):
    """How deep each thing in the mouth is inside each other thing, in one posed frame."""
    teeth = {side: (f"{side}_teeth", f"{side}_gum") for side in ("upper", "lower")}
    solids = [*teeth["upper"], *teeth["lower"]]
    lips = {"upper lip": head.upper_slit, "lower lip": head.lower_slit}
    lips = {name: lip_vertices(head, slit) for name, slit in lips.items()}
    tongue = vertices_of(head, "tongue")
    skin = vertices_of(head, "skin")
    skin = skin[np.linalg.norm(head.rest[skin], axis=1) < 40]
    # The lining's last two rows are where it grows into the gums.
    lining = vertices_of(head, "lining")[
        : -2 * len(np.intersect1d(skin, vertices_of(head, "lining")))
    ]

    def depth(points, triangles):
        return max(-signed_distances(vertices[points], vertices, triangles).min(), 0)

    found = {}
    for solid in solids:
        triangles = triangles_of(head, solid)
        found["tongue", solid] = depth(tongue, triangles)
        found[solid, "tongue"] = depth(np.unique(triangles), triangles_of(head, "tongue"))
        found["lips and cheeks", solid] = depth(np.union1d(skin, lining), triangles)
    found["tongue", "roof"] = depth(tongue, triangles_of(head, "palate", "velum"))
    found["lower_teeth", "upper_teeth"] = depth(
        vertices_of(head, "lower_teeth"), triangles_of(head, "upper_teeth")
    )
    for name, lip in lips.items():
        found[name, "tongue"] = depth(lip, triangles_of(head, "tongue"))
    found["lower lip", "upper lip"] = _lip_overlap(vertices, *lips.values(), head)
    return found


def _lip_overlap(vertices, upper, lower, head):
    """How far the lower lip has risen through the upper lip's underside."""
    triangles = triangles_of(head, "skin", "lining")
    triangles = triangles[np.isin(triangles, upper).all(axis=1)]
    within = np.abs(vertices[lower, 0]) < 0.8 * vertices[upper, 0].max()
    return max(-signed_distances(vertices[lower[within]], vertices, triangles).min(), 0)
