"""The animation of a glTF file's morph targets, as Mimika's channels."""

import math
from collections.abc import Mapping
from itertools import compress
from pathlib import Path

import numpy as np

from mimika.arrays import Floats
from mimika.face.head import HEADS, load_head
from mimika.face.morphs import CLOSING
from mimika.face.vocabularies import play
from mimika.formats.gltf import schema
from mimika.formats.gltf.document import Document
from mimika.formats.gltf.nodes import Nodes
from mimika.formats.gltf.rig import Rig, names_file, read_rig, shares_of, target_names
from mimika.formats.gltf.turning import from_quaternions
from mimika.formats.gltf.writing import ANIMATION
from mimika.formats.options import DEFAULT_FPS, RATES
from mimika.formats.reading import Reading, silence
from mimika.motion.channels import HEAD_TURN, LIP_CONTACTS
from mimika.motion.curves import Motion

MAX_FRAMES = 650_000
"""Six hours at 30 frames a second."""
LEAST_FPS = 20
"""Sparser keys get frames between them."""
JITTER = 0.1
"""Frames. Times are 32-bit, so a key this near to a frame is on it."""
ROUGHNESS = 9e-4
"""The share by which a measured rate may be off. 29.97 is further than that from 30."""
MAX_WEIGHT = 100.0


def read(path: Path) -> Reading:
    document = Document(path)
    names = target_names(document)
    animation, others = _choose(document, names)
    nodes = Nodes(document)
    tracks = {
        (channel.target.node, channel.target.path): channel.sampler
        for channel in animation.channels
    }

    def sampler(key: tuple[int, str]) -> schema.Sampler:
        return document.pick(animation.samplers, tracks[key], "sampler")

    morphed = {node: sampler((node, "weights")) for node in names if (node, "weights") in tracks}
    clock = _Clock(document, [each.input for each in morphed.values()])
    weights = {
        node: clock.follow(each, "SCALAR", len(names[node])) for node, each in morphed.items()
    }
    if any(CLOSING in names[node] for node in weights):
        motion = _own_channels(clock.fps, names, weights)
    else:
        motion = _other_names(clock.fps, read_rig(document), weights)
    if not motion.channels:
        raise document.error(
            "its animation moves no morph target of ARKit, Oculus or VRM; "
            f"map its own to those in {names_file(path).name}"
        )
    if (neck := nodes.neck()) and (key := (neck[0], "rotation")) in tracks:
        quaternions = clock.follow(sampler(key), "VEC4", 1)
        if not np.abs(quaternions).max(axis=1).min() > 1e-6:
            raise document.error("a rotation of the head is zero")
        motion = motion.plus(from_quaternions(quaternions, *neck[1:]))
    unplayed = f"played the animation {animation.name[:50]!r}, and left {others} more" * bool(
        others
    )
    alive = any(name.startswith("eyeBlink") or name in HEAD_TURN for name in motion.channels)
    return Reading(silence(motion), motion, unplayed=unplayed, alive=alive)


def _choose(document: Document, names: Mapping[int, list[str]]) -> tuple[schema.Animation, int]:
    """Mimika's own animation, or else the first that morphs; and how many others might be meant."""
    morphing = [
        animation
        for animation in document.root.animations
        if any(c.target.path == "weights" and c.target.node in names for c in animation.channels)
    ]
    if not morphing:
        raise document.error("it has no animation of morph targets; to make it speak, use --head")
    own = [animation for animation in morphing if animation.name == ANIMATION]
    return (own[0], 0) if own else (morphing[0], len(morphing) - 1)


class _Clock:
    """Steady frames that fall on the keys of some tracks, if those lie on any grid."""

    def __init__(self, document: Document, inputs: list[int]) -> None:
        self._document = document
        keys = [self._times(index) for index in set(inputs)]
        steps = np.concatenate([np.diff(times) for times in keys])
        steps = steps[steps > 1 / (2 * RATES[1])]
        fps = 1 / steps[steps < 1.5 * steps.min()].mean() if len(steps) else DEFAULT_FPS
        fps = min(float(fps * max(math.ceil(round(LEAST_FPS / fps, 2)), 1)), RATES[1])
        # A few short steps of 32-bit times give a rate only roughly.
        rates = [float(round(fps, digits)) for digits in (0, 2, 3)]
        frames = np.outer(rates, np.concatenate(keys))
        on_grid = np.abs(frames - frames.round()).max(axis=1) < JITTER
        self.fps: float = next(
            compress(rates, on_grid & np.isclose(rates, fps, rtol=ROUGHNESS)), fps
        )
        end = max(float(times[-1]) for times in keys)
        if end * self.fps > MAX_FRAMES:
            raise document.error(f"an animation has at most {MAX_FRAMES:,} frames")
        self._frames = np.arange(math.ceil(end * self.fps - JITTER) + 1)

    def follow(self, sampler: schema.Sampler, type: str, count: int) -> Floats:
        """A track at each frame. Each of its keys has `count` values of this type."""
        document, keys = self._document, self._times(sampler.input) * self.fps
        keys = np.where(np.abs(keys - keys.round()) < JITTER, keys.round(), keys)
        spline = sampler.interpolation == "CUBICSPLINE"
        parts = 3 if spline else 1
        values = document.floats(sampler.output, type, count=len(keys) * parts * count)
        values = np.clip(values, -MAX_WEIGHT, MAX_WEIGHT).reshape(len(keys), parts, -1)
        document.spend(len(self._frames) * values.shape[2])

        before = np.maximum(np.searchsorted(keys, self._frames, side="right") - 1, 0)
        after = np.minimum(before + 1, len(keys) - 1)
        span = keys[after] - keys[before]
        share = np.clip((self._frames - keys[before]) / np.where(span > 0, span, np.inf), 0, 1)
        t = share.astype(np.float32)[:, None] * (sampler.interpolation != "STEP")
        start: Floats = values[before, parts // 2]
        if not t.any():
            return start
        end = values[after, parts // 2]
        if spline:
            slopes = (1 - t) * values[before, 2] - t * values[after, 0]
            bend = span[:, None] / self.fps * t * (1 - t) * slopes
            start, end, t = start + bend, end + bend, t * t * (3 - 2 * t)
        elif type == "VEC4":  # A quaternion and its negative are one rotation.
            end = np.where(np.sum(start * end, axis=1, keepdims=True) < 0, -end, end)
        between: Floats = start + t * (end - start)
        return between

    def _times(self, index: int) -> Floats:
        times = self._document.floats(index, "SCALAR")[:, 0].astype(float)
        if not len(times) or times[0] < 0 or np.any(np.diff(times) < 0):
            raise self._document.error(f"the times of accessor {index} must rise from 0")
        return times


def _own_channels(
    fps: float, names: Mapping[int, list[str]], weights: Mapping[int, Floats]
) -> Motion:
    """Targets that are named for Mimika's channels. The correctives follow from those."""
    ramps = (ramp for driver in load_head(HEADS[0]).drivers for ramp in driver)
    known = {name for ramp in ramps for name in ramp.channels}.union(LIP_CONTACTS)
    curves = {
        name: curve
        for node in reversed(list(weights))
        for name, curve in zip(names[node], weights[node].T, strict=True)
        if name in known
    }
    return Motion(fps, tuple(curves), np.array(list(curves.values()), np.float32).T)


def _other_names(fps: float, rig: Rig, weights: Mapping[int, Floats]) -> Motion:
    """The names of the rig whose binds give these weights, played as Mimika's channels."""
    names = [name for name, binds in rig.items() if any(b.node in weights for b in binds)]
    shares = np.hstack([shares_of(rig, names, node, w.shape[1]) for node, w in weights.items()])
    unmix = np.linalg.pinv(shares.astype(float), rtol=1e-6).round(6).astype(np.float32)
    played = Motion(fps, tuple(names), np.clip(np.hstack(list(weights.values())) @ unmix, 0, 1))
    return play(played).plus({CLOSING: 0}) if names else played
