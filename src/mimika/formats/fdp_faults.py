"""Faults in what an `.fdp` tells Xface. Each is mended in the tree as it is found."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from mimika.arrays import Integers
from mimika.errors import MimikaError
from mimika.face.fap_zones import RANGES, Zones
from mimika.face.faults import Fault
from mimika.face.mpeg4 import POINTS_OF, STEPS_IN_A_DISTANCE, measure_units
from mimika.face.pointed import Model
from mimika.face.zones import BOUND
from mimika.formats.fdp import Fdp
from mimika.formats.fdp_regions import (
    FULL_WEIGHT,
    add_influences,
    faps_of,
    largest_move,
    lay_region,
)
from mimika.formats.points import parse_numbers, point_name

USUAL_WEIGHT = FULL_WEIGHT / 2
UNIT_TOLERANCE = 0.1
ACROSS = 0.5
"""A vertex is well across a slit where the cut has this value."""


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
            moves.append((share * largest_move(number, zones), number))
    move, number = max(moves)
    if radius and round(move / radius, 2) > BOUND:
        message = (
            f"in Xface, FAP {number} moves {point} by {move / radius:.0%} of its list's radius"
        )
        yield Fault("past_bound", point, message, number, line=line, radii=zones.zones[point].radii)


def _number(fdp: Fdp, element: Element, name: str, usual: str = "") -> float:
    with fdp.blaming(element):
        numbers = parse_numbers(element.get(name, usual))
        if len(numbers) != 1:
            raise MimikaError(f"<{element.tag}> needs one number for {name}")
    return float(numbers[0])
