"""What an inspection found, as a page that needs no other file."""

import base64
import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mimika.face.fap_zones import RANGES, Zones
from mimika.face.faults import Fault
from mimika.face.mpeg4 import POINTS, TRANSLATIONS, UNIT_SPANS, measure_units
from mimika.face.zones import DIRECTIONS

PAGE = Path(__file__).parents[1] / "assets" / "inspection.html"


def page(summary: dict[str, Any], faults: Sequence[Fault], zones: Zones | None) -> str:
    """`summary` is that of an `Inspection`. Without `zones`, no head is drawn."""

    def rows(table: Sequence[Sequence[object]]) -> str:
        cells = ("".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in table)
        return "\n".join(f"<tr>{row}</tr>" for row in cells)

    def radii(values: Sequence[float] | None) -> str:
        return " ".join(f"{radius:.0f}" for radius in values or ())

    found = [
        (
            f.point or "",
            f.kind.replace("_", " "),
            f.message + (f" (line {f.line})" if f.line else ""),
            radii(f.radii),
        )
        for f in faults
    ]
    points = [
        (
            name,
            " ".join(map(str, point["faps"])),
            radii(point["radii"]),
            radii(summary["proposed_radii"].get(name)),
        )
        for name, point in summary["points"].items()
    ]
    units = [
        (f"{unit}0", f"{a} to {b}", summary["fapus"][f"{unit}0"])
        for unit, (a, b, _) in UNIT_SPANS.items()
        if zones
    ]
    return Template(PAGE.read_text("utf-8")).substitute(
        name=escape(summary["head"]),
        verdict=verdict(faults),
        directions=", ".join(DIRECTIONS),
        faults=rows(found),
        units=rows(units),
        points=rows(points),
        scene=json.dumps(zones and _scene(zones)),
    )


def verdict(faults: Sequence[Fault]) -> str:
    count = len(faults)
    return f"{count or 'No'} fault{'' if count == 1 else 's'}"


def _scene(zones: Zones) -> dict[str, Any]:
    """What the page draws. It holds no text of the user's."""

    def packed(values: ArrayLike, kind: str) -> str:
        return base64.b64encode(np.asarray(values).astype(kind).tobytes()).decode()

    head, units = zones.head, measure_units(zones.head)
    shown = head.part("skin", "lining", "eyes", "tongue", "upper_teeth", "lower_teeth")
    own, triangles = np.unique(head.triangles[shown], return_inverse=True)
    weights = {name: np.round(255 * w[own].clip(0, 1)) for name, w in zones.weights.items()}
    return {
        "vertices": packed(head.rest[own], "<f4"),
        "triangles": packed(triangles, "<u4"),
        "points": {n: head.rest[head.points[n]].tolist() for n in POINTS if n in head.points},
        "guessed": sorted(head.guessed),
        "units": {
            f"{unit}0": [a, b, int(way.argmax())] for unit, (a, b, way) in UNIT_SPANS.items()
        },
        "zones": {
            name: [packed(np.flatnonzero(w), "<u4"), packed(w[w > 0], "u1")]
            for name, w in weights.items()
        },
        "faps": {
            number: [point, (direction * units[unit]).tolist(), *RANGES[number]]
            for number, (point, direction, unit) in TRANSLATIONS.items()
            if point in weights
        },
    }
