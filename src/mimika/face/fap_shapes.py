"""The shapes with which any head plays FAPs, and the weights that FAPs give them."""

from dataclasses import replace
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy import sparse

from mimika.arrays import Floats, Mask
from mimika.face.fap_zones import RANGES, SLITS, Zones, usual_zones
from mimika.face.head import HEADS, Head, load_head, rotations
from mimika.face.mpeg4 import (
    DOWN,
    EYES,
    FORWARD,
    TONGUE_ROLL,
    TRANSLATIONS,
    UP,
    measurable,
    measure_faps,
    measure_units,
    pupil_rim,
)
from mimika.face.shapes import Ramp
from mimika.face.zones import BOUND, blend, cores, limit_softly
from mimika.motion.curves import Motion
from mimika.motion.faps import (
    ANGLE_UNIT,
    FAP_CHANNELS,
    TWINS,
    apart_from_faps,
    faps_in,
    fill_twin,
    has_faps,
)

CARRIED = {"2.1": ("2.10",), "6.2": ("6.3", "6.4")}
"""Points whose own FAP counts from another point, which therefore takes them up and down."""
IN_THE_WAY = dict.fromkeys([(4, 51), (8, 55), (9, 56)], UP) | dict.fromkeys(
    [(5, 52), (10, 57), (11, 58), (52, 3), (57, 3), (58, 3)], DOWN
)
"""Pairs of FAPs, and the way in which the point of the first would run into that of the second."""
CLOSING_IN, LEAST_ROOM = 0.35, 400
"""It may close in by this share of their distance, and always by this many MNS."""
BROW_ROOM = 300
"""In ES: how much nearer the brows may come to each other."""
PLAY = 1.2
"""Some usual zones are wider than their motion needs. Those allow this many times that motion."""
GAZE, TONGUE_CURL = 0.8, 0.5
"""Radians within which an eye turns, and the tongue rolls, exactly."""
PUPIL_SHARE, IRIS_SHARE = 0.9, 2.6
"""Of a pupil's radius: how far it grows or shrinks, and where the iris ends."""
EYE_THRUST = 300
CORNER_SHARE = 0.7
"""No FAP pushes the corners of the mouth, which follow two pushed lips by this share."""
FAINT = 1e-3
"""A shape leaves out moves of less than this share of its point's."""
_ANY = (-1000.0, 1000.0)


class FapShapes:
    """A shape's weight is in millimetres, but for the entries of an eye's rotation."""

    def __init__(self, zones: Zones) -> None:
        self.zones, self.head = zones, zones.head
        self.units = measure_units(self.head)
        self.slides = {n: row for n, row in TRANSLATIONS.items() if row[0] in zones.zones}
        self.eyes = [
            eye for eye in EYES if self.head.has(eye.pupil) and self._ball(eye.pupil).any()
        ]
        self._fields = cache(self._lay_out)
        self.shapes: dict[str, sparse.csc_array] = {}

        for number, (point, direction, _) in self.slides.items():
            self._add(FAP_CHANNELS[number], self._exact((point,), direction)[:, None] * direction)
        self._add("corners", self._exact(("2.4", "2.5"), FORWARD)[:, None] * FORWARD)
        if self.head.has("6.2", "6.3", "6.4"):
            self._add("roll", self._exact(("6.3", "6.4"), UP)[:, None] * UP)
        for eye in self.eyes:
            ball = self._ball(eye.pupil)
            arms = (self.head.rest - self.head.rest[self.head.points[eye.centre]]) * ball[:, None]
            for row, column in np.ndindex(3, 3):
                self._add(f"{eye.centre}{row}{column}", np.outer(arms[:, column], np.eye(3)[row]))
            ball[self.head.points[eye.centre]] = True
            self._add(FAP_CHANNELS[eye.thrust], np.outer(ball, FORWARD))
            self._add(FAP_CHANNELS[eye.dilation], self._dilation(eye.pupil))

    def weights(self, faps: Floats) -> dict[str, Floats]:
        """The weight of each shape in each frame of (frames, 68) FAPs."""
        head, faps = self.head, faps.copy()
        for inner, outer in TWINS.items():
            if len({head.points.get(TRANSLATIONS[number][0]) for number in (inner, outer)}) == 1:
                fill_twin(faps, inner, outer)
                fill_twin(faps, outer, inner)
        weights = {}
        for number, (_, _, unit) in self.slides.items():
            move = faps[:, number - 1] * self.units[unit]
            weights[FAP_CHANNELS[number]] = limit_softly(move, *self._bounds[number])
        self._give_way(weights)
        self._keep_brows_apart(weights)
        pushed = np.minimum(weights[FAP_CHANNELS[16]], weights[FAP_CHANNELS[17]])
        weights["corners"] = CORNER_SHARE * np.maximum(pushed, 0)
        if "roll" in self.shapes:
            weights["roll"] = self._roll(faps[:, TONGUE_ROLL - 1])
        for eye in self.eyes:
            angles = faps[:, [eye.pitch - 1, eye.yaw - 1, 0]] * [ANGLE_UNIT, ANGLE_UNIT, 0]
            turns = rotations(limit_softly(angles, -GAZE, GAZE)) - np.eye(3)
            weights |= {f"{eye.centre}{i}{j}": turns[:, i, j] for i, j in np.ndindex(3, 3)}
            thrust = limit_softly(faps[:, eye.thrust - 1], -EYE_THRUST, EYE_THRUST)
            weights[FAP_CHANNELS[eye.thrust]] = thrust * self.units["ES"]
            most = PUPIL_SHARE * self._pupil_radius(eye.pupil)
            growth = faps[:, eye.dilation - 1] * self.units["IRISD"] / 2
            weights[FAP_CHANNELS[eye.dilation]] = limit_softly(growth, -most, most)
        return {name: weights[name] for name in self.shapes}

    @cached_property
    def _bounds(self) -> dict[int, Floats]:
        """The least and the most millimetres of each FAP that are played exactly."""
        usual, bounds = usual_zones(self.head), {}
        for number, (point, direction, unit) in self.slides.items():
            radii, usual_radii = (
                np.array([-zone.radius(-direction), zone.radius(direction)])
                for zone in (self.zones.zones[point], usual[point])
            )
            most = PLAY * self.units[unit] * np.maximum(radii / usual_radii, 1) * RANGES[number]
            bounds[number] = np.clip(most, *BOUND * radii)
        return bounds

    def _give_way(self, weights: dict[str, Floats]) -> None:
        """In place. A point that another is about to run into is pushed ahead of it."""
        rest, points = self.head.rest, self.head.points
        for (behind, ahead), way in IN_THE_WAY.items():
            if behind in self.slides and ahead in self.slides:
                (one, its_way, _), (other, their_way, _) = self.slides[behind], self.slides[ahead]
                apart = (rest[points[other]] - rest[points[one]]) @ way
                room = max(CLOSING_IN * apart, LEAST_ROOM * self.units["MNS"])
                move = weights[FAP_CHANNELS[behind]] * (its_way @ way)
                theirs = weights[FAP_CHANNELS[ahead]] * (their_way @ way)
                weights[FAP_CHANNELS[ahead]] = np.maximum(theirs, move - room) * (their_way @ way)

    def _keep_brows_apart(self, weights: dict[str, Floats]) -> None:
        """In place. The skin between the brows is squeezed from both sides."""
        if self.head.has("4.1", "4.2"):
            left, right = FAP_CHANNELS[37], FAP_CHANNELS[38]
            together = np.maximum(weights[left] + weights[right], 1e-6)
            room = BROW_ROOM * self.units["ES"]
            share = limit_softly(together, -room, room) / together
            weights[left], weights[right] = share * weights[left], share * weights[right]

    def translate(self, motion: Motion) -> Motion:
        """For a head with no other shapes, Mimika's channels are the FAPs of the default head."""
        faps, own = faps_in(motion), apart_from_faps(motion)
        if not self.head.drivers and own.values.any():
            faps += measure_faps(load_head(HEADS[0]), own)
        return own.plus(self.weights(faps))

    def rigged(self) -> Head:
        """The head, with these shapes after its own."""
        head, count = self.head, len(self.head.drivers)
        columns = [head.shapes[:, :count], *self.shapes.values(), head.shapes[:, count:]]
        return replace(
            head,
            drivers=[*head.drivers, *((Ramp((name,), _ANY, _ANY),) for name in self.shapes)],
            shapes=sparse.hstack(columns, format="csc", dtype=np.float32),
            translate=self.translate,
            zones=self.zones.zones,
        )

    def _add(self, name: str, moves: Floats) -> None:
        moves = moves.ravel()
        rows = np.flatnonzero(np.abs(moves) > FAINT).astype(np.int32)
        column = moves[rows].astype(np.float32), rows, np.array([0, len(rows)], np.int32)
        self.shapes[name] = sparse.csc_array(column, (len(moves), 1))

    def _exact(self, moved: tuple[str, ...], direction: Floats) -> Floats:
        """The field that moves some points by 1, and no others that have a FAP that way."""
        zones, points = self.zones, self.head.points
        axis = int(np.abs(direction).argmax())
        if axis == 1:
            moved += CARRIED.get(moved[0], ())
        held = {point for point, way, _ in self.slides.values() if way[axis]} | set(moved)
        names = [n for n in zones.zones if n in held or n in ("6.2", "6.3", "6.4")]
        if axis != 1:
            names = [name for name in names if name != "2.10"]
        # The jaw's zone is bone: it moves whole with its own FAPs, and helps no other point.
        field = zones.weights["2.1"] * (moved[0] == "2.1")
        outer, inner = self._fields(tuple(names))
        # First the zones of the point's own side. Then all, for the trifle left at the corners.
        near = [self._may_help(name, moved[0]) for name in names]
        for used in (np.array(near), np.ones(len(names), bool)):
            fixed = np.array([points[name] for name in names])[used]
            missing = np.isin(names, moved)[used] - field[fixed]
            if np.abs(missing).max() > FAINT:
                field = field + blend(
                    sparse.hstack([outer[:, used], inner[:, used]], format="csr"), fixed, missing
                )
        return field

    def _lay_out(self, names: tuple[str, ...]) -> tuple[sparse.csc_array, sparse.csc_array]:
        """The (n, k) zones of some points, and their cores."""
        outer = np.array([self.zones.weights[name] for name in names]).T
        inner = cores(self.head.rest, outer, [self.head.points[name] for name in names])
        return sparse.csc_array(outer * np.not_equal(names, "2.1")), sparse.csc_array(inner)

    def _may_help(self, helper: str, point: str) -> bool:
        """Whether a zone may take part in moving a point: not if it reaches across the slit."""
        if point in (helper, "2.1"):
            return True
        if not (side := self.zones.side_of(point)):
            return True
        beyond = [self.head.points[n] for n in SLITS[side[0]][-side[1]] if self.head.has(n)]
        return not self.zones.weights[helper][beyond].any()

    def _roll(self, fap: Floats) -> Floats:
        """How far the tongue's edges rise, to swing by an angle about its middle."""
        x, y, z = self.head.rest[self.head.points["6.3"]] - self.head.rest[self.head.points["6.2"]]
        level = np.hypot(x, z)
        angle = np.arctan2(y, level) + limit_softly(fap * ANGLE_UNIT, -TONGUE_CURL, TONGUE_CURL)
        rise: Floats = level * np.tan(np.clip(angle, -1.3, 1.3)) - y
        return rise

    def _ball(self, pupil: str) -> Mask:
        head = self.head
        same_side = head.rest[:, 0] * head.rest[head.points[pupil], 0] > 0
        ball: Mask = self.zones.vertices_of(("eyes",)) & same_side
        return ball

    def _pupil_radius(self, pupil: str) -> float:
        rest, points = self.head.rest, self.head.points
        return max(
            float(np.linalg.norm(rest[pupil_rim(self.head, pupil)] - rest[points[pupil]])), 1e-3
        )

    def _dilation(self, pupil: str) -> Floats:
        offsets = self.head.rest - self.head.rest[self.head.points[pupil]]
        radius, distances = self._pupil_radius(pupil), np.linalg.norm(offsets, axis=1)
        growth = np.interp(distances / radius, (0, 1, IRIS_SHARE), (0, 1, 0)) * self._ball(pupil)
        moves: Floats = offsets * (growth / np.maximum(distances, 1e-6))[:, None]
        return moves


def playing(head: Head, motion: Motion) -> Head:
    """The head that plays a motion: one of Mimika's gains its FAP shapes only when they are due."""
    return _with_faps(head) if has_faps(motion) and not head.translate else head


def shown_faps(head: Head, motion: Motion) -> Floats:
    """The (frames, 68) FAPs that a head shows. The default head stands in for absent points."""
    head, model = playing(head, motion), load_head(HEADS[0])
    known = measurable(head) & bool(head.sections or head.zones)
    faps = measure_faps(head, motion) if known.any() else np.zeros((len(motion), len(known)))
    if not head.sections:
        faps = np.where(known, faps, measure_faps(playing(model, motion), motion))
    return faps


@lru_cache(maxsize=len(HEADS))
def _with_faps(head: Head) -> Head:
    return FapShapes(Zones(head)).rigged()
