"""Poses that are set by hand, each of which takes over some channels for a while."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mimika.arrays import Floats, eased
from mimika.errors import MimikaError, nearest
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS, TONGUE_BODY, TONGUE_TIP
from mimika.motion.curves import Motion
from mimika.motion.faps import has_faps
from mimika.motion.muscles import MUSCLES

CONTROLS = dict.fromkeys((JAW, *LIPS, *LIP_CONTACTS, *TONGUE_BODY, *TONGUE_TIP), 1.0) | MUSCLES
"""The channels that a pose can set, each from 0 to this."""
FADES = (0.02, 5.0)
"""Seconds, at least and at most."""


@dataclass(frozen=True, slots=True)
class KeyPose:
    """Channels that have these values from `start` to `end`. Times are seconds."""

    face: dict[str, float]
    start: float
    end: float
    fade: float = 0.2
    """To take over, and to let go. Where two poses' fades meet, one leads straight to the next."""


def check_pose(pose: KeyPose, longest: float) -> None:
    """Refuse a pose that cannot be made, or that ends after `longest` seconds."""
    if not (0 <= pose.start <= pose.end <= longest and FADES[0] <= pose.fade <= FADES[1]):
        raise MimikaError(f"the times of the key at {pose.start:g} s are out of range")
    for name, value in pose.face.items():
        if name not in CONTROLS:
            raise MimikaError(f"a key cannot set {name[:40]!r}: try {nearest(name, CONTROLS)}")
        if not 0 <= value <= CONTROLS[name]:
            raise MimikaError(f"{name} must be from 0 to {CONTROLS[name]:g}, not {value:g}")


def with_poses(
    motion: Motion, poses: Sequence[KeyPose], *, plain: Callable[[Motion], Motion]
) -> Motion:
    """The motion with the poses in it. Beyond their fades it is untouched.

    `plain` says FAPs in Mimika's channels: round a pose they would otherwise add to it.
    """
    setters: defaultdict[str, list[KeyPose]] = defaultdict(list)
    for pose in sorted(poses, key=lambda pose: pose.start):
        for channel in pose.face:
            setters[channel].append(pose)
    if not setters:
        return motion
    tracks = {channel: _track(channel, own, motion) for channel, own in setters.items()}
    if has_faps(motion):
        posing = np.max([share for share, _ in tracks.values()], axis=0)
        said = plain(motion)
        names = dict.fromkeys((*motion.channels, *said.channels))
        motion = motion.plus({name: posing * (said[name] - motion[name]) for name in names})

    result = motion.plus(dict.fromkeys(tracks, 0.0))
    for rivals in (TONGUE_BODY, TONGUE_TIP, LIP_CONTACTS):
        # These share a total of 1, so the others give way to one that is posed.
        taken = sum(share * value for name, (share, value) in tracks.items() if name in rivals)
        for name in rivals:
            result[name][:] *= np.maximum(1 - taken, 0)
    for channel, (share, value) in tracks.items():
        result[channel][:] = (1 - share) * result[channel] + share * value
    return result


def _track(channel: str, poses: list[KeyPose], motion: Motion) -> tuple[Floats, Floats]:
    """For each frame, the share of a channel that its poses take, and the value that they give."""
    knots: list[tuple[float, float, float]] = []  # a frame, the share and the value
    for pose in poses:
        first, last = round(pose.start * motion.fps), round(pose.end * motion.fps)
        fade, value = pose.fade * motion.fps, pose.face[channel]
        if knots and knots[-1][0] >= first - fade:
            knots.pop()
            if knots[-1][0] >= first:  # the pose before is still held, and gives way
                knots[-1] = (max(first - fade, knots[-2][0]), *knots[-1][1:])
        else:
            knots.append((first - fade, 0, value))
        knots += [(first, 1, value), (last, 1, value), (last + fade, 0, value)]
    places, shares, values = np.array(knots).T
    frames = np.arange(len(motion), dtype=float)
    return eased(frames, places, shares), eased(frames, places, values)
