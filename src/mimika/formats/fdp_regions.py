"""Mimika's zones as the `<fdp>` elements of an Xface file."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np

from mimika.arrays import Integers
from mimika.face.fap_zones import RANGES, Zones
from mimika.face.mpeg4 import POINTS_OF, TRANSLATIONS, measure_units
from mimika.face.zones import BOUND, raised_cosine

SPHERE = "RaisedCosInfluenceSph"
FULL_WEIGHT = 0.5
"""Xface moves a point by twice its weight times what the standard asks."""


def faps_of(point: str) -> list[int]:
    return sorted(n for n, points in POINTS_OF.items() if point in points and point != "7.1")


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
        largest = max((largest_move(number, zones) for number in sliding), default=1)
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


def largest_move(number: int, zones: Zones) -> float:
    """The millimetres that a FAP moves at most."""
    return max(map(abs, RANGES[number])) * measure_units(zones.head)[TRANSLATIONS[number][2]]
