"""The turn of a head, as its pitch, yaw and roll."""

from typing import Final

from scipy.spatial.transform import Rotation

from mimika.arrays import Floats

_AXES: Final = "YXZ"  # a head yaws, then pitches, then rolls
_ORDER = [1, 0, 2]


def angles(turns: Floats) -> Floats:
    """The (frames, 3) pitch, yaw and roll of rotations, as a head takes them."""
    return _angles(Rotation.from_matrix(turns))


def turned_from(rest: Floats, turns: Floats) -> Floats:
    """(frames, 3) angles about the axes of the head at rest, in place of the camera's.

    To subtract the angles would not do: a tilted camera would see a part of each nod as a shake.
    """
    start, now = (Rotation.from_euler(_AXES, each[..., _ORDER]) for each in (rest, turns))
    return _angles(start.inv() * now)


def _angles(rotations: Rotation) -> Floats:
    found: Floats = rotations.as_euler(_AXES)[:, _ORDER]
    return found
