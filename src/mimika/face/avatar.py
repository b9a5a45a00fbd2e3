"""A face that has only morph targets: find its lips and eyes, and give it weights that speak."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from mimika.arrays import Floats, smoothstep
from mimika.face.mesh import Mesh, Point
from mimika.face.retarget import SPEECH
from mimika.face.shapes import lip_contacts
from mimika.face.vocabularies import ARKIT, OCULUS, VRM, translate
from mimika.motion.channels import JAW, LIPS
from mimika.motion.curves import Motion

NEEDS = {
    "ARKit": ("jawOpen", "mouthClose", "mouthFunnel", "mouthPucker"),
    "Oculus": tuple(f"viseme_{name}" for name in ("aa", "PP", "FF", "E", "I", "O", "U")),
    "VRM": ("aa", "ih", "ou", "ee", "oh"),
}
"""The targets without which a vocabulary cannot speak, the best one first. Each list starts with
the target that opens the mouth."""
CLOSER, BITER = "mouthClose", "viseme_FF"
JAW_REACH = 0.44
"""How far `jawOpen` parts the lips of Mimika's heads, over the height of the eyes above them."""
BITING_JAW = 0.3
"""How much of the jaw's opening stays in an /f/, as ARKit cannot lift the lip to the teeth."""
GAPE = 0.25
"""The most that an emotion of VRM may open the mouth, as a share of its widest in speech."""
BLINKS = ("eyeBlinkLeft", "eyeBlinkRight", "blinkLeft", "blinkRight")

STAYS, DROPS = 0.15, 0.4
"""The upper lip falls by less than the first share of the mouth's drop, the lower by more than
the second."""
SLIGHTEST = 1e-4
"""Of the model's width. A smaller drop is only rounding."""
FORWARDNESS = 0.5
"""How much of a gap a step forward is worth. The teeth part as the lips do, but lie behind them."""
SEALING = (0.5, 1.0)
"""Over these values of `lips_close`, whatever still holds the lips apart gives way."""
EYES_BY_WIDTH = np.array([0.22, 0.45, -0.1])
"""From the lips to the left pupil, in widths of the face, as on Mimika's heads."""
HIDDEN = (0.6, 1.2)
"""Lips are at the back if something lies within the first distance of their line of sight, and
further than the second in front. The unit is the height of the eyes above them."""


def speech_vocabulary(targets: Collection[str]) -> str | None:
    return next((name for name, needs in NEEDS.items() if set(needs) <= set(targets)), None)


def find_lips(meshes: Sequence[Mesh], opener: str) -> tuple[Point, Point] | None:
    """The middle of the upper and of the lower lip: the foremost neighbours that `opener` parts."""
    owners = [i for i, mesh in enumerate(meshes) if opener in mesh.targets]
    places = np.vstack([meshes[i].vertices for i in owners])
    drops = -np.concatenate([meshes[i].targets[opener][:, 1] for i in owners], dtype=float)
    if not drops.max() > SLIGHTEST * np.ptp(places[:, 0]):
        return None
    # A tongue or some hidden teeth may go much further than the lip.
    drop = np.percentile(drops[drops > STAYS * drops.max()], 75)
    upper, lower = np.flatnonzero(drops < STAYS * drop), np.flatnonzero(drops > DROPS * drop)
    if not len(upper):
        return None
    middle = np.average(places[lower, 0], weights=drops[lower])
    firsts = np.unique(places[upper], axis=0, return_index=True)[1]
    gaps, nearest = KDTree(places[upper[firsts]]).query(places[lower])
    best = np.argmin(gaps + np.abs(places[lower, 0] - middle) - FORWARDNESS * places[lower, 2])
    starts = np.cumsum([0, *(len(meshes[i].vertices) for i in owners)])

    def point(vertex: int) -> Point:
        owner = int(np.searchsorted(starts, vertex, side="right")) - 1
        return Point(owners[owner], int(vertex - starts[owner]))

    return point(upper[firsts[np.asarray(nearest)[best]]]), point(lower[best])


def find_pupils(meshes: Sequence[Mesh], lips: Floats, bones: Floats | None) -> Floats:
    """The left and the right pupil, by the first guess that puts them above and beside the lips."""
    for left, right in _pupil_guesses(meshes, lips, bones):
        height, width = left[1] - lips[1], left[0] - right[0]
        if 0 < height < 3 * width < 15 * height:
            break
    return np.array([left, right])


def _pupil_guesses(meshes: Sequence[Mesh], lips: Floats, bones: Floats | None) -> Iterator[Floats]:
    lids = [(m.vertices, m.targets[name]) for m in meshes for name in BLINKS if name in m.targets]
    if lids:
        places, moves = (np.vstack(each, dtype=float) for each in zip(*lids, strict=True))
        weights = np.sum(moves**2, axis=1) * [places[:, 0] > lips[0], places[:, 0] < lips[0]]
        if weights.any(axis=1).all():
            yield weights @ (places + moves / 2) / weights.sum(axis=1, keepdims=True)
    if bones is not None:
        yield bones
    face = np.vstack([mesh.vertices for mesh in meshes if mesh.targets])
    arm = EYES_BY_WIDTH * np.ptp(face[face[:, 1] >= lips[1], 0])
    yield lips + arm * np.array([[1, 1, 1], [-1, 1, 1]])


def is_hidden(meshes: Sequence[Mesh], lips: Floats, pupils: Floats) -> bool:
    """Whether the head stands between its lips and the camera."""
    near, far = np.multiply(HIDDEN, pupils[0, 1] - lips[1])
    arms = np.vstack([mesh.vertices for mesh in meshes]) - lips
    return bool(np.any((np.hypot(arms[:, 0], arms[:, 1]) < near) & (arms[:, 2] > far)))


@dataclass(frozen=True, eq=False)
class Puppeteer:
    """Turns a motion into the weights of one avatar's targets."""

    speech: str
    """The vocabulary that it speaks in."""
    gap: float
    """Between the lips at rest."""
    openings: Mapping[str, float]
    """For each target that the avatar has, how far it parts the lips."""
    eye_height: float

    @classmethod
    def measure(
        cls, speech: str, meshes: Sequence[Mesh], lips: tuple[Point, Point], pupils: Floats
    ) -> "Puppeteer":
        def height(point: Point, name: str) -> float:
            moves = meshes[point.mesh].targets.get(name)
            return 0.0 if moves is None else float(moves[point.vertex, 1])

        upper, lower = (meshes[point.mesh].vertices[point.vertex] for point in lips)
        names = dict.fromkeys(name for mesh in meshes for name in mesh.targets)
        openings = {name: height(lips[0], name) - height(lips[1], name) for name in names}
        return cls(speech, float(upper[1] - lower[1]), openings, float(pupils[0, 1] - upper[1]))

    def __call__(self, motion: Motion) -> Motion:
        curves = self._curves(motion)
        values = np.zeros((len(motion), len(self.openings)), np.float32, order="F")
        weights = Motion(motion.fps, tuple(self.openings), values)
        for name in self.openings.keys() & curves.keys():
            weights[name][:] = curves[name]
        self._close(weights, motion)
        return weights

    def _curves(self, motion: Motion) -> dict[str, Floats]:
        """Speech takes the best vocabulary that is whole, and the rest the best that is there."""

        def said(vocabulary: str, part: Motion, names: Collection[str]) -> dict[str, Floats]:
            if self.openings.keys().isdisjoint(names):
                return {}
            weights = translate(part, vocabulary)
            return {name: weights[name] for name in names}

        speech = self.speech
        if speech == "ARKit":
            bite = lip_contacts(motion)[1]
            curves = said("arkit", self._for_arkit(motion, bite), ARKIT) | {BITER: bite}
        else:
            rest = motion.only(lambda name: name not in SPEECH)
            curves = said("arkit", rest, [name for name in ARKIT if name != CLOSER])
        if speech == "Oculus":
            curves |= said("oculus", motion, OCULUS[1:])  # Silence is the face at rest.
        curves |= said("vrm", motion, [name for name in VRM if self._wants(name, speech)])
        most = GAPE * self.openings[NEEDS[speech][0]]
        for name in curves.keys() & self.openings.keys() & set(VRM).difference(NEEDS["VRM"]):
            curves[name] = curves[name] * most / max(self.openings[name], most)
        return curves

    def _for_arkit(self, motion: Motion, bite: Floats) -> Motion:
        """The motion with a jaw that opens no wider than ours, and room for a sculpted /f/."""
        reach = JAW_REACH * self.eye_height
        gains: dict[str, Floats | float] = {JAW: 1 - (1 - BITING_JAW) * bite}
        if BITER in self.openings:
            gains = dict.fromkeys((JAW, *LIPS), 1 - bite) | {"lip_bite": 0.0}
        gains[JAW] = gains[JAW] * reach / max(self.openings[JAW], reach)
        return motion.plus({name: motion[name] * (gain - 1) for name, gain in gains.items()})

    def _wants(self, name: str, speech: str) -> bool:
        """Whether a name of VRM does something that no better target does."""
        if name in NEEDS["VRM"]:
            return speech == "VRM"
        rival = "eyeBlink" if "blink" in name else "eyeLook" if "look" in name else "brow"
        return not any(other.startswith(rival) for other in self.openings)

    def _close(self, weights: Motion, motion: Motion) -> None:
        """Each avatar is sculpted its own way, so the gap that is left is measured on this one."""
        close = lip_contacts(motion)[0]
        openings = np.array(list(self.openings.values()))
        parted = max(self.gap, 0)
        if (closing := -self.openings.get(CLOSER, 0)) > 0:
            usual = weights[CLOSER]
            needed = close * ((parted + weights.values @ openings) / closing + usual)
            usual[:] = np.clip(needed, usual, 1)
        left = np.maximum(parted + weights.values @ openings, 0) * smoothstep(*SEALING, close)
        apart = weights.values @ np.maximum(openings, 0)
        given_up = np.divide(left, apart, out=np.zeros_like(apart), where=apart > 0)
        weights.values[:, openings > 0] *= 1 - np.minimum(given_up, 1)[:, None]
