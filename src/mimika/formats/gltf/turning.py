"""The head's turn as the rotation of a joint, and back."""

from typing import Final

import numpy as np
from scipy.spatial.transform import Rotation

from mimika.arrays import Floats
from mimika.motion.curves import Motion

_AXES: Final = "YXZ"
_CHANNELS = ("head_yaw", "head_pitch", "head_roll")
"""The order of `Head.turned`."""
_NONE = Rotation.identity()


def to_quaternions(motion: Motion, parent: Rotation = _NONE, rest: Rotation = _NONE) -> Floats:
    """(frames, 4) rotations of a joint, from its parent's in the world and its own at rest."""
    turn = Rotation.from_euler(_AXES, np.column_stack([motion[name] for name in _CHANNELS]))
    return (parent.inv() * turn * parent * rest).as_quat()


def from_quaternions(quaternions: Floats, parent: Rotation, rest: Rotation) -> dict[str, Floats]:
    turn = parent * Rotation.from_quat(quaternions) * rest.inv() * parent.inv()
    return dict(zip(_CHANNELS, turn.as_euler(_AXES).T, strict=True))
