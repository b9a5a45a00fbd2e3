"""A head from meshes and MPEG-4 feature points. It plays everything as FAPs, by its zones."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Integers, Mask
from mimika.errors import MimikaError
from mimika.face.fap_shapes import FapShapes
from mimika.face.fap_zones import LOWER_LIP, SLITS, UPPER_LIP, Zones
from mimika.face.head import HEADS, Head, load_head
from mimika.face.mesh import Mesh, Point
from mimika.face.mpeg4 import EYES, LEFT, UNIT_SPANS, UP
from mimika.face.own import IN_THE_MOUTH, assemble, pieces_of
from mimika.face.zones import Zone, edges_of, raised_cosine

NEEDED = {
    "2.1": "the bottom of the chin",
    "2.2": "the upper lip's inner edge",
    "2.3": "the lower lip's inner edge",
    "2.4": "the mouth's left corner",
    "2.5": "the mouth's right corner",
    "3.5": "the left pupil",
    "3.6": "the right pupil",
}
ALIKE = {"2.4": "8.3", "2.5": "8.4", "8.3": "2.4", "8.4": "2.5"}
"""Either corner of the mouth, inner or outer, will do for the other."""
PART_OF_POINT = {
    "3.5": "eyes",
    "3.6": "eyes",
    "6.1": "tongue",
    "9.9": "lower_teeth",
    "9.11": "lower_teeth",
}

COLUMNS = 11
"""The pairs of facing vertices by which the lips are shut."""
LIP_DEPTH = 16.0
"""Millimetres of lip that go with them."""
TO_THE_TEETH = (0, -0.5, -4.5)
"""Millimetres from the upper lip's edge to that of the teeth."""
LINING_LIGHT = 0.35
"""The back of the mouth is dim, so that the lips, the teeth and the tongue stand out."""
EYE_WIDTHS = (15, 45)
EYE_RADII = (9, 25)
"""Millimetres. A hole in the skin is an eye, and a sphere an eyeball, only within these."""


@dataclass(frozen=True, eq=False)
class Model:
    """What a file of feature points says about some meshes."""

    meshes: Sequence[Mesh]
    points: Mapping[str, Point]
    parts: Mapping[int, str] = field(default_factory=dict)
    """What some of the meshes are."""
    zones: Mapping[str, Zone] = field(default_factory=dict)
    """Radii that the file chooses, in the model's unit."""

    @property
    def places(self) -> dict[str, Floats]:
        return {name: self.meshes[mesh].vertices[i] for name, (mesh, i) in self.points.items()}


def lopsidedness(model: Model) -> float:
    """How far the points are from those of an even face with shut lips, in any pose.

    It is a share of the distance between the pupils, and NaN if there are too few points.
    """
    at = model.places
    at = {name: at[other] for name, other in ALIKE.items() if other in at} | at
    if not at.keys() >= NEEDED.keys():
        return math.nan

    def apart(one: str, other: str) -> float:
        return math.dist(at[one], at[other])

    misses = [
        abs(apart(middle, left) - apart(middle, right))
        for middle in ("2.1", "2.2", "2.3")
        for left, right in (("2.4", "2.5"), ("3.5", "3.6"))
    ]
    span = apart("3.5", "3.6")
    return max(apart("2.2", "2.3"), *misses) / span if span else math.inf


def pointed(model: Model) -> Head:
    """The head, with a zone for each of its points, and lips that shut."""
    given = {n: model.points[other] for n, other in ALIKE.items() if other in model.points}
    given |= model.points
    if missing := [f"{name} ({what})" for name, what in NEEDED.items() if name not in given]:
        raise MimikaError(f"the head lacks the feature points {', '.join(missing)}")
    if given["2.2"] == given["2.3"]:
        raise MimikaError("2.2 and 2.3 are one vertex: the lips must be cut apart, to open")
    parts = {given["2.2"].mesh: "skin"} | dict(model.parts)
    made = assemble(model.meshes, given, parts)
    zones = {name: zone.scaled(made.head.scale) for name, zone in model.zones.items()}
    head = replace(_with_landmarks(_with_parts(made.head)), zones=zones)
    at = {name: head.rest[vertex] for name, vertex in head.points.items()}
    spans = [*UNIT_SPANS.values(), ("2.2", "2.1", UP), ("2.4", "2.5", LEFT)]
    for first, second, way in spans:
        if not 1 < (at[first] - at[second]) @ way < 300:
            where = "above" if way[1] else "at greater x than"
            raise MimikaError(f"the point {first} must lie {where} {second}, as on a face")
    laid = Zones(head)
    if wrong := [
        name
        for name in (*UPPER_LIP, *LOWER_LIP)
        if head.has(name) and not laid.weights[name][head.points[name]]
    ]:
        raise MimikaError(
            f"these points are on the wrong lip, or not on the skin: {', '.join(wrong)}"
        )
    laid.head = _with_lips(head, laid)
    return FapShapes(laid).rigged()


def _with_parts(head: Head) -> Head:
    """Tell eyes, tongue and lower teeth by their points and places, where names do not."""
    pieces = pieces_of(head, edges_of(head.triangles))
    of_triangle, kinds = pieces[head.triangles[:, 0]], head.triangle_parts.copy()
    for point, part in PART_OF_POINT.items():
        if head.has(point) and pieces[head.points[point]] != pieces[head.points["2.2"]]:
            kinds[of_triangle == pieces[head.points[point]]] = head.parts.index(part)
    head = replace(head, triangle_parts=kinds)
    teeth = head.part("upper_teeth")
    if teeth.any() and not head.part("lower_teeth").any():
        heights, owners = head.rest[head.triangles[teeth, 0], 1], of_triangle[teeth]
        low = np.bincount(owners, heights - heights.mean())[owners] < -np.bincount(owners)[owners]
        kinds[np.flatnonzero(teeth)[low]] = head.parts.index("lower_teeth")
    return head


def _with_landmarks(head: Head) -> Head:
    """Find the points that units and cuts need. Each takes one of the spare vertices."""
    model = load_head(HEADS[0])
    rest, points = head.rest.copy(), dict(head.points)
    places: dict[str, Floats] = {}
    for eye, slit in zip(EYES, ("left eye", "right eye"), strict=True):
        corners, [upper], [lower] = SLITS[slit]
        for name in (*corners, upper, lower, eye.centre):
            from_pupil = model.rest[model.points[name]] - model.rest[model.points[eye.pupil]]
            places[name] = rest[points[eye.pupil]] + from_pupil
        if len(rim := _eye_rim(head, eye.pupil)):
            ends = rim[[rim[:, 0].argmin(), rim[:, 0].argmax()]]
            places |= zip(sorted(corners, key=lambda name: places[name][0]), ends, strict=True)
        if (depth := _eye_depth(head, eye.pupil)) is not None:
            places[eye.centre] = rest[points[eye.pupil]] - [0, 0, depth]
    if head.has("9.3"):
        places["9.15"] = _under_the_nose(head)
    for name in head.guessed & places.keys():
        rest[points[name]] = places[name]
    return replace(head, rest=rest)


def _eye_rim(head: Head, pupil: str) -> Floats:
    """The vertices round the hole in the skin through which a pupil looks, if there is one."""
    assert head.look.twins is not None
    edges = np.sort(edges_of(head.look.twins[head.triangles[head.part("skin")]]), axis=1)
    keys, counts = np.unique(edges @ np.array([len(head.rest), 1]), return_counts=True)
    border = np.column_stack(np.divmod(keys[counts == 1], len(head.rest)))
    if len(border):
        on_border, pieces = np.unique(border), pieces_of(head, border)
        distances = np.linalg.norm(head.rest[on_border] - head.rest[head.points[pupil]], axis=1)
        rim: Floats = head.rest[
            on_border[pieces[on_border] == pieces[on_border[distances.argmin()]]]
        ]
        if distances.min() < EYE_WIDTHS[0] < np.ptp(rim[:, 0]) < EYE_WIDTHS[1]:
            return rim
    return np.zeros((0, 3))


def _eye_depth(head: Head, pupil: str) -> float | None:
    """How far behind a pupil its eyeball's centre is, by the sphere that fits best."""
    centre = head.rest[head.points[pupil]]
    ball = head.rest[np.unique(head.triangles[head.part("eyes")])]
    ball = ball[ball[:, 0] * centre[0] > 0] - centre
    terms = np.column_stack([2 * ball, np.ones(len(ball))])
    depth = -float(np.linalg.lstsq(terms, (ball**2).sum(axis=1))[0][2])
    return depth if EYE_RADII[0] < depth < EYE_RADII[1] else None


def _under_the_nose(head: Head) -> Floats:
    """The deepest place of the profile between the nose's tip and the upper lip."""
    tip, lip = (head.rest[head.points[n]] for n in ("9.3", "8.1" if head.has("8.1") else "2.2"))
    skin = head.rest[np.unique(head.triangles[head.part("skin")])]
    # Within 2 mm of the middle plane, and in front of the inside of the lip.
    skin = skin[(np.abs(skin[:, 0] - tip[0]) < 2) & (skin[:, 2] > lip[2] - 6)]
    skin = skin[((2 * lip[1] + tip[1]) / 3 < skin[:, 1]) & (skin[:, 1] < tip[1])]
    if not len(skin):
        return head.rest[head.points["9.15"]]  # type: ignore[no-any-return]
    deepest: Floats = skin[np.cross(tip - lip, skin - lip)[:, 0].argmin()]
    return deepest


def _with_lips(head: Head, zones: Zones) -> Head:
    """Find the slit, add the shapes that shut it, and light the mouth through it."""
    side, skin = zones.cuts["mouth"], zones.vertices_of(("skin",))
    line = head.rest[[head.points[n] for n in ("2.5", "2.7", "2.2", "2.6", "2.4") if head.has(n)]]
    across = np.linspace(line[0, 0], line[-1, 0], COLUMNS)[1:-1]
    upper = _nearest(head, skin & (side > 0), _along(line, across))
    upper = upper[np.unique(head.rest[upper, 0], return_index=True)[1]]
    lower = _nearest(head, skin & (side < 0), head.rest[upper])
    slits = [np.r_[head.points["2.5"], lip, head.points["2.4"]] for lip in (upper, lower)]

    columns = []
    for way, slit in zip((1, -1), slits, strict=True):
        edge = head.rest[slit]
        distances = np.linalg.norm(head.rest - _along(edge, head.rest[:, 0]), axis=1)
        lip = raised_cosine(distances / LIP_DEPTH) * zones.soft * (way * side > 0)
        for share in np.eye(len(slit)):
            weights = lip * _along(np.column_stack([edge[:, 0], share]), head.rest[:, 0])[:, 1]
            columns.append(sparse.kron(sparse.csc_array(weights[:, None]), sparse.eye_array(3)))
    inside = zones.vertices_of(IN_THE_MOUTH)
    exposure = np.where(zones.vertices_of(("lining",)), LINING_LIGHT, 1)[:, None]
    exposure = np.where(inside[:, None], exposure, head.look.exposure)
    return replace(
        head,
        upper_slit=slits[0],
        lower_slit=slits[1],
        bite_line=head.rest[slits[0]] + TO_THE_TEETH,
        shapes=sparse.hstack(columns, format="csc", dtype=np.float32),
        look=replace(head.look, inside=inside.astype(np.float32), exposure=exposure),
    )


def _along(line: Floats, across: Floats) -> Floats:
    """The places on a line, which is level beyond its ends, at some values of x."""
    line = line[np.argsort(line[:, 0])]
    return np.column_stack([np.interp(across, line[:, 0], axis) for axis in line.T])


def _nearest(head: Head, among: Mask, places: Floats) -> Integers:
    numbers = np.flatnonzero(among)
    if not len(numbers):
        raise MimikaError("the head has no skin on one side of the mouth: check 2.2 to 2.5")
    return numbers[[np.linalg.norm(head.rest[numbers] - at, axis=1).argmin() for at in places]]
