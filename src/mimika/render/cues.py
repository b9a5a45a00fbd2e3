"""What lips cannot show, drawn where it happens and clear of the mouth.

Millimetres are for a mouth 50 mm wide, and scale with each head's own.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from mimika.arrays import Floats, Pixels
from mimika.face.head import Head, Pose
from mimika.motion.channels import CUES
from mimika.motion.curves import Motion
from mimika.render.shot import Shot
from mimika.render.signs import SIGNS, draw_sign

MOUTH_WIDTH = 50
SIGN_WIDTH = 32
SIGN_SHARE = 0.2
"""A sign takes no more than this share of the picture's shorter side."""
SQUEEZE = 0.6
"""Short of room, a sign shrinks to this share of its size before it leaves its place."""

MOUTH_HALF_WIDTH = 32
MOUTH_ABOVE, MOUTH_BELOW, MOUTH_AHEAD = 21, 26, 12
"""From the middle of the lips to the edge of all that the widest mouth can reach."""
NOSE_HALF_WIDTH, NOSE_AHEAD = 16, 10
"""From the middle of the nostrils to the edge of the nose."""

FAINT, FULL = 0.2, 0.6
"""A sign fades in between these values of its channel."""
CYCLES_A_SECOND = 4
PHASES = 6


class _Box(NamedTuple):
    """In pixels."""

    left: int
    top: int
    right: int
    bottom: int


class _Spot(NamedTuple):
    """Where a sign would like its centre to be, in pixels."""

    x: float
    y: float
    side: int
    leftward: bool = False


def cue_levels(motion: Motion) -> Floats:
    """(frames, cues), in the order of `CUES`."""
    return np.column_stack([motion[cue] for cue in CUES])


def mouth_scale(head: Head) -> float:
    """How many times `MOUTH_WIDTH` a head's mouth is."""
    return 2 * float(head.rest[head.points["8.3"], 0]) / MOUTH_WIDTH


def cue_opacities(levels: Floats) -> Floats:
    """How plainly the sign of each level is drawn, from 0 to 1."""
    return np.clip((levels - FAINT) / (FULL - FAINT), 0, 1)


def draw_cues(picture: Pixels, shot: Shot, pose: Pose, levels: Floats, time: float) -> None:
    """Draw on a shot's `picture`, in place. `levels` has a value for each of `CUES`."""
    opacities = cue_opacities(levels)
    if not opacities.any():
        return
    phase = int(time * CYCLES_A_SECOND * PHASES) % PHASES / PHASES
    face = _Face(shot, pose)
    for cue, opacity in zip(CUES, opacities.tolist(), strict=True):
        for spot in face.spots(cue) if opacity else ():
            sign = draw_sign(cue, spot.side, phase=phase, leftward=spot.leftward)
            if corner := face.settle(spot, *sign.size):
                _blend(picture, sign, corner, opacity)


class _Face:
    """Where the signs go around one pose in one shot."""

    def __init__(self, shot: Shot, pose: Pose) -> None:
        self.shot, self.places = shot, shot.locate(pose)
        self.mm = shot.pixels_per_mm * mouth_scale(shot.head)
        self.side = min(SIGN_WIDTH * self.mm, SIGN_SHARE * min(shot.width, shot.height))
        x, y = self.places["lips"]
        ahead, behind = self._reach(MOUTH_HALF_WIDTH, MOUTH_AHEAD), MOUTH_HALF_WIDTH * self.mm
        left, right = (ahead, behind) if shot.facing < 0 else (behind, ahead)
        edges = x - left, y - MOUTH_ABOVE * self.mm, x + right, y + MOUTH_BELOW * self.mm
        self.mouth = _Box(*map(round, edges))

    def spots(self, cue: str) -> Iterator[_Spot]:
        """Air goes the way that the face looks, or to both sides if that is at the viewer."""
        if cue == "cue_voice":
            below = self.shot.height - self.mouth.bottom
            yield _Spot(*self.places["larynx"], self._squeezed(below / SIGNS[cue].height))
            return
        facing = self.shot.facing
        for leftward in (facing < 0,) if facing else (True, False):
            way = -1 if leftward else 1
            if cue == "cue_nasal":
                x, y = self.places["nostril"]
                x += way * self._reach(NOSE_HALF_WIDTH, NOSE_AHEAD)
                side = self._squeezed(self.mouth.top / SIGNS[cue].height)
                y = min(y, self.mouth.top - draw_sign(cue, side).height // 2 - 1)
            else:
                x, y = self.mouth.left if leftward else self.mouth.right, self.places["lips"][1]
                side = self._squeezed(x if leftward else self.shot.width - x)
            yield _Spot(x + way * side / 2, y, side, leftward)

    def settle(self, spot: _Spot, width: int, height: int) -> tuple[int, int] | None:
        """A top left corner near the spot that is in the picture and off the mouth, if any is."""
        left, top, right, bottom = self.mouth
        last_x, last_y = self.shot.width - width, self.shot.height - height
        x = min(max(round(spot.x - width / 2), 0), last_x)
        y = min(max(round(spot.y - height / 2), 0), last_y)
        # Never upward, where air from the lips would seem to come from the nose.
        for i, j in ((x, y), (x, bottom), (right, y), (left - width, y)):
            on_mouth = left - width < i < right and top - height < j < bottom
            if 0 <= i <= last_x and 0 <= j <= last_y and not on_mouth:
                return i, j
        return None

    def _reach(self, from_the_front: float, from_the_side: float) -> float:
        """Pixels that a feature reaches the way the face looks, from millimetres in two views."""
        turn = abs(self.shot.facing)
        return (
            float(np.hypot(from_the_front * np.sqrt(1 - turn**2), from_the_side * turn)) * self.mm
        )

    def _squeezed(self, room: float) -> int:
        return max(int(min(self.side, max(room, SQUEEZE * self.side))), 1)


def _blend(picture: Pixels, sign: Image.Image, corner: tuple[int, int], opacity: float) -> None:
    x, y = corner
    patch = picture[y : y + sign.height, x : x + sign.width]
    ground = Image.fromarray(patch)
    ground.paste(sign, mask=sign.getchannel("A").point(lambda alpha: alpha * opacity))
    patch[:] = np.asarray(ground)
