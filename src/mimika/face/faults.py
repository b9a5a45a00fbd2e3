"""What goes wrong when a head's zones move, and the radii that cure it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.spatial import ConvexHull

from mimika.arrays import Floats, Integers
from mimika.face.fap_shapes import FapShapes
from mimika.face.fap_zones import LOWER_LIP, RANGES, Zones, reach_for, usual_zones
from mimika.face.head import HEADS, Head, load_head
from mimika.face.mpeg4 import measure_faps, measure_units
from mimika.face.zones import BOUND, Zone
from mimika.motion.curves import Motion
from mimika.motion.faps import FAP_CHANNELS, apart_from_faps, as_motion, faps_in

LEAST_FOLD = 10.0
"""Square millimetres of skin that must turn over. A good blink creases 8 at the corners."""
TEAR, LEAST_TEAR = 2.5, 5.0
"""An edge tears when it is this many times as long as it was, and this many millimetres longer."""
WAVE = 0.05
"""The share of its opening by which a lip may fall short of an arc."""
GROWTH = (1.0, 1.3, 1.7)
"""The sizes of a zone that are tried for a cure, over the size that its motion calls for."""
MOST_POSES = 300


@dataclass(frozen=True, slots=True)
class Fault:
    kind: str
    point: str | None
    message: str
    fap: int | None = None
    time: float | None = None
    """Seconds into the motion, where it is worst."""
    line: int | None = None
    """In the .fdp file, if the fault is in what that says."""
    radii: tuple[float, ...] | None = None
    """Millimetres that were tried and cure it, as in `Zone`."""


def folds(rest: Floats, posed: Floats) -> Floats:
    """(m,): the area of each of (m, 3, 3) triangles, if it has turned over, and else 0."""
    before, after = (np.cross(t[:, 1] - t[:, 0], t[:, 2] - t[:, 0]) for t in (rest, posed))
    areas: Floats = np.linalg.norm(before, axis=1) / 2 * (np.einsum("ij,ij->i", before, after) < 0)
    return areas


def tears(rest: Floats, posed: Floats) -> Floats:
    """(m,): how many times as long each triangle's worst edge is, if it is torn, and else 0."""
    before, after = (np.linalg.norm(t - t[:, [1, 2, 0]], axis=2) for t in (rest, posed))
    torn = (after > TEAR * before) & (after > before + LEAST_TEAR)
    stretch: Floats = (torn * after / np.maximum(before, 1e-6)).max(axis=1)
    return stretch


def waviness(across: Floats, drop: Floats) -> float:
    """How far a lip falls short of the least arc that holds it, over its largest drop."""
    order = np.argsort(across)
    across, drop = across[order], drop[order] / max(drop.max(), 1e-6)
    under = [[across[0] - 1e-3, drop.min() - 1], [across[-1] + 1e-3, drop.min() - 1]]
    corners = ConvexHull(np.vstack([np.column_stack([across, drop]), under])).vertices
    corners = np.sort(corners[corners < len(across)])
    return float((np.interp(across, across[corners], drop[corners]) - drop).max())


def find_faults(head: Head, motion: Motion | None = None) -> tuple[list[Fault], dict[str, Zone]]:
    """The faults over the range of each FAP, or over a motion; and the zones that cure them."""
    wanted = None if motion is None else _as_faps(motion)
    faults = _faults(Zones(head), wanted)
    cures: dict[str, Zone] = {}
    needed = _needed(head, wanted)
    for growth in GROWTH:
        pending = [f for f in faults if not f.radii and f.point and f.kind != "crosses_slit"]
        if not pending:
            break
        tried = {p: needed[p].scaled(growth) for f in pending for p in _to_blame(f) if p in needed}
        left = {(f.kind, f.point) for f in _faults(Zones(head, tried | cures), wanted)}
        for fault in (f for f in pending if (f.kind, f.point) not in left):
            cures = {point: tried[point] for point in _to_blame(fault) if point in tried} | cures
            faults[faults.index(fault)] = replace(fault, radii=cures[str(fault.point)].radii)
    return faults, cures


def _as_faps(motion: Motion) -> Motion:
    own = measure_faps(load_head(HEADS[0]), apart_from_faps(motion))
    return as_motion(faps_in(motion) + own, motion.fps)


def _to_blame(fault: Fault) -> tuple[str, ...]:
    return LOWER_LIP if fault.kind == "wavy_lip" else (str(fault.point),)


def _ranges(wanted: Motion | None) -> Mapping[int, tuple[float, float]]:
    if wanted is None:
        return RANGES
    return {n: (wanted[FAP_CHANNELS[n]].min(), wanted[FAP_CHANNELS[n]].max()) for n in RANGES}


def _needed(head: Head, wanted: Motion | None) -> dict[str, Zone]:
    """Each zone, grown to the usual one, and to hold the motion."""
    reach = reach_for(_ranges(wanted), measure_units(head))
    needed = {}
    for point, usual in usual_zones(head).items():
        zone = head.zones.get(point, usual)
        radii = np.ceil(np.maximum(np.maximum(zone.radii, usual.radii), reach[point]))
        needed[point] = replace(zone, radii=tuple(radii.tolist()))
    return needed


def _faults(zones: Zones, wanted: Motion | None) -> list[Fault]:
    """The worst fault of each kind at each point."""
    rig = FapShapes(zones)
    strains = _sweep(rig) if wanted is None else _play(rig, wanted)
    found = [*_sewn(zones), *_past_bound(rig, wanted), *_wavy(rig), *strains]
    worst = {(f.kind, f.point): f for _, f in sorted(found, key=lambda pair: pair[0])}
    return sorted(worst.values(), key=lambda f: (f.kind, f.fap or 0, f.point))


_Found = Iterator[tuple[float, Fault]]
"""Faults, each with how bad it is."""


def _skin(head: Head) -> Integers:
    return head.triangles[head.part("skin")]


def _sewn(zones: Zones) -> _Found:
    """The way from one lip to the other should lead round a corner of the mouth."""
    head = zones.head
    width = head.rest[head.points["2.4"], 0] - head.rest[head.points["2.5"], 0]
    walks = sparse.csgraph.dijkstra(zones.edges, False, [head.points["2.2"]], limit=width / 2)[0]
    if np.isfinite(walk := walks[head.points["2.3"]]):
        message = f"{walk:.1f} mm of edges join the lips, so their zones meet across the slit"
        yield 1, Fault("crosses_slit", "2.3", f"{message}: cut the mesh between them")


def _past_bound(rig: FapShapes, wanted: Motion | None) -> _Found:
    ranges = _ranges(wanted)
    for number, (point, direction, unit) in rig.slides.items():
        for end in ranges[number]:
            move = abs(end) * rig.units[unit]
            share = move / rig.zones.zones[point].radius(direction * (-1 if end < 0 else 1))
            if round(share, 2) > BOUND:
                moves = f"FAP {number} at {end:.0f} moves {point} by {move:.1f} mm"
                fault = Fault("past_bound", point, f"{moves}, {share:.0%} of its radius", number)
                if wanted:
                    frame = int(np.abs(wanted[FAP_CHANNELS[number]] - end).argmin())
                    fault = replace(fault, time=frame / wanted.fps)
                yield share, fault


def _wavy(rig: FapShapes) -> _Found:
    """The points of the lower lip go down on a parabola, while the jaw and the corners stay."""
    head, rows = rig.head, 3 * rig.head.lower_slit + 1
    left, right = head.rest[[head.points["2.4"], head.points["2.5"]], 0]
    drop = np.zeros(len(rows))
    for number, (point, direction, _) in rig.slides.items():
        if point in LOWER_LIP and direction[1]:
            x = head.rest[head.points[point], 0]
            drop += (
                (left - x) * (x - right) * rig.shapes[FAP_CHANNELS[number]][rows].toarray()[:, 0]
            )
    if (wave := waviness(head.rest[head.lower_slit, 0], drop)) > WAVE:
        message = (
            f"the open lower lip is a wave: it falls {wave:.0%} of its opening short of an arc"
        )
        yield wave, Fault("wavy_lip", "2.3", message, 5)


def _sweep(rig: FapShapes) -> _Found:
    """Each zone alone at both ends of each of its FAPs, with no limit to save it."""
    head, skin = rig.head, _skin(rig.head)
    for number, (point, direction, unit) in rig.slides.items():
        weights = rig.zones.weights[point]
        held = skin[weights[skin].any(axis=1)]
        moves = weights[held, None] / max(weights[head.points[point]], 1e-3) * direction
        for end in RANGES[number]:
            posed = head.rest[held] + end * rig.units[unit] * moves
            for size, kind, what, _ in _strains(head.rest[held], posed):
                yield size, Fault(kind, point, f"FAP {number} at {end} {what} near {point}", number)


def _play(rig: FapShapes, wanted: Motion) -> _Found:
    """The frames in which any FAP is at an extreme, and others spread evenly."""
    head, skin = rig.head, _skin(rig.head)
    even = np.linspace(0, len(wanted) - 1, min(len(wanted), MOST_POSES)).astype(int)
    frames = np.unique(np.r_[even, wanted.values.argmin(axis=0), wanted.values.argmax(axis=0)])
    weights = rig.weights(faps_in(replace(wanted, values=wanted.values[frames])))
    shapes = sparse.hstack(list(rig.shapes.values()), format="csr")
    names = list(rig.zones.zones)
    places = head.rest[[head.points[name] for name in names]]
    moving = np.diff(shapes.indptr).reshape(-1, 3).sum(axis=1)
    skin = skin[moving[skin].any(axis=1)]
    rest = head.rest[skin]
    for frame, row in zip(frames.tolist(), np.array(list(weights.values()), "f4").T, strict=True):
        posed = rest + (shapes @ row).reshape(-1, 3)[skin]
        for size, kind, what, triangle in _strains(rest, posed):
            point = names[np.linalg.norm(places - rest[triangle, 0], axis=1).argmin()]
            time = frame / wanted.fps
            yield (
                size,
                Fault(kind, point, f"the frame at {time:.2f} s {what} near {point}", time=time),
            )


def _strains(rest: Floats, posed: Floats) -> Iterator[tuple[float, str, str, int]]:
    """How bad, the kind, some words, and the worst triangle."""
    folded, torn = folds(rest, posed), tears(rest, posed)
    if (area := float(folded.sum())) > LEAST_FOLD:
        yield area, "fold", f"folds {area:.0f} mm² of skin", int(folded.argmax())
    if stretch := float(torn.max(initial=0)):
        yield stretch, "tear", f"stretches the skin {stretch:.1f} times", int(torn.argmax())
