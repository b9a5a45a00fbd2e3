"""Faults in what an `.fdp` tells Xface. Each is mended in the tree as it is found."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from mimika.arrays import Integers
from mimika.errors import MimikaError
from mimika.face.fap_zones import RANGES, Zones
from mimika.face.faults import Fault
from mimika.face.mpeg4 import POINTS_OF, STEPS_IN_A_DISTANCE, TRANSLATIONS, measure_units
from mimika.face.pointed import Model
from mimika.face.zones import BOUND, raised_cosine
from mimika.formats.fdp import Fdp
from mimika.formats.points import parse_numbers, point_name

SPHERE = "RaisedCosInfluenceSph"
USUAL_WEIGHT, FULL_WEIGHT = 0.25, 0.5
"""Xface moves a point by twice its weight times what the standard asks."""
UNIT_TOLERANCE = 0.1
ACROSS = 0.5
"""A vertex is well across a slit where the cut has this value."""
JAW_POINT = "2.1"


def faps_of(point: str) -> list[int]:
    return sorted(n for n, points in POINTS_OF.items() if point in points and point != "7.1")


def mend_numbers(fdp: Fdp) -> Iterator[Fault]:
    """What the file shows by itself, with no mesh."""
    points = {}
    for region in fdp.regions:
        with fdp.blaming(region):
            points[region] = point_name(region.get("name", "").strip())
    moved = {point for region, point in points.items() if region.find("influence") is not None}
    for region, point in points.items():
        right = faps_of(point)
        given = {each: int(_number(fdp, each, "fap")) + 1 for each in region.findall("influence")}
        for influence, number in given.items():
            if point not in POINTS_OF.get(number, ()):
                free = [n for n in right if n not in given.values()] or right
                meant = min(free, key=lambda n: abs(n - number), default=None)
                whose = " and ".join(POINTS_OF.get(number, ("no point",)))
                message = f"{point} is tied to FAP {number}, which moves {whose}"
                if meant:
                    message += f'; its own is FAP {meant}, written fap="{meant - 1}"'
                    influence.set("fap", str(meant - 1))
                else:
                    region.remove(influence)
                yield Fault("wrong_fap", point, message, number, line=fdp.lines[influence])
        if right and point not in moved:
            moved.add(point)
            add_influences(region, point, USUAL_WEIGHT)
            message = f"{point} has no influence, so in Xface FAP {right[0]} does nothing"
            yield Fault("no_influence", point, message, right[0], line=fdp.lines[region])
    yield from _mend_eyes(fdp)


def _mend_eyes(fdp: Fdp) -> Iterator[Fault]:
    binds = {bind.get("item", "").lower(): bind for bind in fdp.rest.findall("bind")}
    left, right = binds.get("lefteye"), binds.get("righteye")
    if left is None or right is None:
        return
    if _number(fdp, left, "pivotX", "0") < _number(fdp, right, "pivotX", "0"):
        left.attrib["item"], right.attrib["item"] = "RightEye", "LeftEye"
        message = "LeftEye is bound on the face's right: MPEG-4 has the face's own left at +x"
        yield Fault("misplaced", "3.5", message, line=fdp.lines[left])


def mend_regions(fdp: Fdp, model: Model, zones: Zones) -> Iterator[Fault]:
    """Lists of vertices and units, against the mesh. Mimika itself uses neither."""
    head = zones.head
    units = {name: step * STEPS_IN_A_DISTANCE for name, step in measure_units(head).items()}
    for declared in fdp.root.findall("head/fapu"):
        for unit, length in units.items():
            stated, measured = _number(fdp, declared, f"{unit}0", "0"), length / head.scale
            if abs(stated - measured) > UNIT_TOLERANCE * measured:
                declared.set(f"{unit}0", f"{measured:.5g}")
                message = f"{unit}0 is declared as {stated:.4g}, and measures {measured:.4g}"
                yield Fault("wrong_unit", None, message, line=fdp.lines[declared])

    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in model.meshes)])
    for region in fdp.regions:
        point, place = fdp.point_of(region, list(model.meshes))
        # Where `index` counts through a whole OBJ file, the lists cannot be laid on one mesh.
        if point in zones.zones and (model.points[point], int(region.attrib["index"])) == (
            place,
            place.vertex,
        ):
            own = np.arange(starts[place.mesh], starts[place.mesh + 1])
            if faults := list(_region_faults(fdp, region, point, own, zones)):
                lay_region(region, point, own, zones)
            yield from faults


def _region_faults(
    fdp: Fdp, region: Element, point: str, own: Integers, zones: Zones
) -> Iterator[Fault]:
    head, line = zones.head, fdp.lines[region]
    with fdp.blaming(region):
        numbers = parse_numbers(region.findtext("indices", ""))
    known = (numbers >= 0) & (numbers < len(own))
    if not known.all():
        yield Fault(
            "misplaced", point, f"the list of {point} names vertices that its mesh lacks", line=line
        )
    listed = own[numbers[known].astype(int)]
    if (side := zones.side_of(point)) and (
        count := np.count_nonzero(side[1] * zones.cuts[side[0]][listed] < -ACROSS)
    ):
        message = f"the list of {point} holds {count} vertices from across the {side[0]}"
        yield Fault("crosses_slit", point, message, line=line)
    radius = np.linalg.norm(head.rest[listed] - head.rest[head.points[point]], axis=1).max(
        initial=0
    )
    moves = [(0.0, 0)]
    for influence in region.findall("influence"):
        if influence in fdp.lines and (number := int(_number(fdp, influence, "fap")) + 1) in RANGES:
            share = abs(_number(fdp, influence, "weight", "0")) / FULL_WEIGHT
            moves.append((share * _largest(number, zones), number))
    move, number = max(moves)
    if radius and round(move / radius, 2) > BOUND:
        message = (
            f"in Xface, FAP {number} moves {point} by {move / radius:.0%} of its list's radius"
        )
        yield Fault("past_bound", point, message, number, line=line, radii=zones.zones[point].radii)


def lay_region(region: Element, point: str, own: Integers, zones: Zones) -> None:
    """Write a point's zone: its radii for Mimika, and the nearest round one for Xface.

    `own` are the head's vertices that make up the region's mesh, in that mesh's order.
    """
    head, zone = zones.head, zones.zones.get(point)
    centre, sliding = head.rest[head.points[point]], [n for n in faps_of(point) if n in RANGES]
    # A pupil takes its whole eye, and a point with no FAP takes nothing.
    held, weight = (own == head.points[point]) | bool(faps_of(point)), FULL_WEIGHT
    if zone:
        set_zone(region, point, zones)
        radius = float(np.median(zone.radii))
        distances = np.linalg.norm(head.rest[own] - centre, axis=1)
        held = distances < radius
        if side := zones.side_of(point):
            held &= side[1] * zones.cuts[side[0]][own] > 0
        # Xface adds up zones that overlap, so each has only its share.
        others = [head.points[name] for name in zones.zones if zones.side_of(name) == side]
        crowd = raised_cosine(np.linalg.norm(head.rest[others] - centre, axis=1) / radius).sum()
        largest = max((_largest(number, zones) for number in sliding), default=1)
        weight *= min(1 / crowd, BOUND * distances[held].max(initial=0) / largest)
    region[:] = []
    SubElement(region, "indices").text = " ".join(map(str, np.flatnonzero(held)))
    add_influences(region, point, np.floor(1000 * weight) / 1000)


def set_zone(region: Element, point: str, zones: Zones) -> None:
    zone = zones.zones[point]
    region.set("radii", " ".join(f"{radius / zones.head.scale:.5g}" for radius in zone.radii))
    if zone.along_edges:
        region.set("distance", "edges")


def add_influences(region: Element, point: str, weight: float) -> None:
    for number in faps_of(point):
        SubElement(region, "influence", weight=f"{weight:g}", fap=str(number - 1), type=SPHERE)


def _largest(number: int, zones: Zones) -> float:
    """The millimetres that a FAP moves at most."""
    return max(map(abs, RANGES[number])) * measure_units(zones.head)[TRANSLATIONS[number][2]]


def _number(fdp: Fdp, element: Element, name: str, usual: str = "") -> float:
    with fdp.blaming(element):
        numbers = parse_numbers(element.get(name, usual))
        if len(numbers) != 1:
            raise MimikaError(f"<{element.tag}> needs one number for {name}")
    return float(numbers[0])
