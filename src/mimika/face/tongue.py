"""A jointed tongue: a surface lofted along its tip, blade, body, back and root.

A joint is a (forward, up) place in millimetres from the edge of the upper incisors, in an adult's
mouth with the jaw shut.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline

from mimika.arrays import Floats, smoothstep, unit

Joint = tuple[float, float]

ROWS, COLUMNS = 49, 28
"""The surface is a grid: rows from the tip to the hyoid, columns round from the top's middle."""

STATIONS = np.concatenate([np.linspace(0, 2, 16, endpoint=False), np.linspace(2, 6, ROWS - 16)])
"""Where each row lies: 0 is the apex, 1 to 5 are the joints, and 6 is the hyoid."""

TIP_RADIUS = 3.3
TIP_OVERHANG = 7.0
"""The frenulum stays at least this far behind the tip."""
HYOID = (-64.0, -38.0)
FLOOR = ((-20.0, -17.0), (-30.0, -26.0), (-54.0, -33.0))
"""Where the tongue grows from the jaw, from the frenulum back."""

HALF_WIDTHS = CubicSpline([0, 0.3, 1, 2, 3, 4, 5, 5.7, 6], [0, 4, 9.5, 15, 18, 18.5, 16, 10, 0])
GROOVE_HALF_WIDTH = 4.5


@dataclass(frozen=True)
class Posture:
    tip: Joint = (-12.0, -1.5)
    """The centre of the tip's ball. The other joints lie on the upper surface."""
    blade: Joint = (-21.0, 5.5)
    body: Joint = (-37.0, 10.5)
    back: Joint = (-56.0, 7.0)
    root: Joint = (-71.0, -15.0)
    pointing: float = -20.0
    """Degrees by which the tip points above straight ahead."""
    groove: float = 0.9
    """Depth of the furrow along the front of the tongue."""
    tip_width: float = 1.0
    tip_radius: float = TIP_RADIUS
    held: tuple[float, float, float, float] = (0, 0, 0, 0)
    """How far tip, blade, body and back each stay with the skull when the jaw drops."""
    clearance: float = 1.5
    """The least gap to the roof of the mouth. A joint aimed past the roof flattens against it."""


NEUTRAL = Posture()
TOUCH = 0.1

_RIDGE = Posture(
    tip=(-9.3, 7.3), blade=(-20, 11.5), body=(-37, 11), pointing=10, groove=0.2,
    held=(1, 0.9, 0.4, 0), clearance=TOUCH,
)  # fmt: skip

POSTURES = {
    "tongue_high_front": Posture(
        tip=(-11.5, -1), blade=(-18, 10.5), body=(-33, 17.5), back=(-53, 10), root=(-64, -15),
        pointing=-40, held=(0, 0.5, 0.7, 0.4), clearance=2.2,
    ),
    "tongue_high_back": Posture(
        tip=(-16, -3), blade=(-26, 6.5), body=(-41, 15), back=(-58, 13), root=(-69, -14),
        pointing=-35, held=(0, 0.1, 0.5, 0.7), clearance=2.5,
    ),
    "tongue_low_front": Posture(
        tip=(-13, -4), blade=(-22, 1.5), body=(-37, 4), back=(-57, 1), root=(-73, -17),
        pointing=-15, groove=1.6,
    ),
    "tongue_low_back": Posture(
        tip=(-16, -5), blade=(-26, 0), body=(-42, 2.5), back=(-63, 0), root=(-78, -18),
        pointing=-15, groove=1.8,
    ),
    "tongue_palate": Posture(
        tip=(-11.5, -1), blade=(-18, 12), body=(-32, 22), back=(-52, 12), root=(-64, -15),
        pointing=-45, groove=0, held=(0, 0.8, 1, 0.5), clearance=TOUCH,
    ),
    "tongue_velum": Posture(
        tip=(-14, -3), blade=(-24, 6), body=(-39, 16), back=(-57, 20), root=(-70, -10),
        pointing=-30, groove=0.5, held=(0, 0.1, 0.55, 1), clearance=TOUCH,
    ),
    "tongue_teeth": Posture(
        tip=(-3.8, -1.3), blade=(-16, 4), body=(-35, 8.5), pointing=-8, groove=0.3,
        tip_radius=2.3, tip_width=1.15, held=(1, 0.8, 0.3, 0), clearance=TOUCH,
    ),
    "tongue_ridge": _RIDGE,
    "tongue_lateral": replace(
        _RIDGE, tip=(-8.6, 6.2), blade=(-20, 6), body=(-37, 5), pointing=50, tip_width=0.68,
        held=(1, 0.75, 0.2, 0),
    ),
    "tongue_groove": Posture(
        tip=(-9.5, 2.6), blade=(-18, 11.5), body=(-37, 11), pointing=-20, groove=2.8,
        held=(0.8, 1, 0.4, 0), clearance=0.4,
    ),
    "tongue_blade": Posture(
        tip=(-15, 6), blade=(-23, 15), body=(-38, 15.5), pointing=-15, groove=1.4,
        held=(0.9, 1, 0.6, 0), clearance=1.2,
    ),
    "tongue_curl": Posture(
        tip=(-20, 10.5), blade=(-28, 6.5), body=(-41, 7), pointing=70, tip_width=0.85,
        held=(0.9, 0.6, 0.2, 0), clearance=1.8,
    ),
}  # fmt: skip
"""The posture of each tongue channel."""

FRONT = smoothstep(3.7, 2.2, STATIONS)
"""(rows,): how far each row obeys the postures of the tip, rather than those of the body."""


def loft(posture: Posture, jaw: Callable[[Floats], Floats]) -> Floats:
    """The (rows, columns, 3) surface. `jaw` carries (n, 3) points as the open jaw does."""

    def carried(joints: Floats, share: Floats) -> Floats:
        points = np.column_stack([np.zeros(len(joints)), joints[:, 1], joints[:, 0]])
        moved: Floats = points + (jaw(points) - points) * share[:, None]
        return moved

    joints = np.array([posture.tip, posture.blade, posture.body, posture.back, posture.root, HYOID])
    tip, *upper, hyoid = carried(joints, np.array([*(1 - np.array(posture.held)), 0.4, 0.4]))
    base = np.array(FLOOR)
    base[0, 0] = min(base[0, 0], posture.tip[0] - TIP_OVERHANG)
    floor = carried(base, np.array([1, 1, 0.7]))

    angle = np.radians(posture.pointing)
    ahead = posture.tip_radius * np.array([0, np.sin(angle), np.cos(angle)])
    above = posture.tip_radius * np.array([0, np.cos(angle), -np.sin(angle)])
    # The underside leaves the tip backwards, and curves down to the frenulum.
    hollow = (tip - 1.3 * above - 2 * ahead) * 0.65 + floor[0] * 0.35
    top = [tip + ahead, tip + above - ahead / 4, *upper, hyoid]
    underside = [tip + ahead, tip - above - ahead / 4, hollow, *floor, hyoid]

    ring = np.array(top + underside[-2::-1])
    lengths = np.sqrt(np.linalg.norm(np.diff(ring, axis=0), axis=1))
    knots = np.concatenate([[0], np.cumsum(lengths)])
    outline = CubicSpline(knots, ring, bc_type="periodic")
    order = np.arange(len(ring))
    dorsum = outline(np.interp(STATIONS, order, knots))[:, None]
    belly = outline(np.interp(order[-1] - STATIONS, order, knots))[:, None]
    return _sweep(dorsum, belly, posture)


def _sweep(dorsum: Floats, belly: Floats, posture: Posture) -> Floats:
    """Join each (rows, 1, 3) pair of points by a ring that is broad on top and keeled below."""
    around = np.linspace(0, 2 * np.pi, COLUMNS, endpoint=False)
    down = (1 - np.sign(np.cos(around)) * np.abs(np.cos(around)) ** 0.75) / 2
    narrowing = 1 + (posture.tip_width - 1) * smoothstep(3.2, 1.5, STATIONS)
    across = (HALF_WIDTHS(STATIONS) * narrowing)[:, None] * np.sin(around) * (1 - 0.3 * down**2)

    along = smoothstep(0.3, 1.6, STATIONS) * smoothstep(4.2, 2.6, STATIONS)
    furrow = np.exp(-((across / GROOVE_HALF_WIDTH) ** 2)) * along[:, None] * (down < 0.5)
    surface: Floats = dorsum + (belly - dorsum) * down[:, None]
    surface += unit(belly - dorsum) * posture.groove * furrow[..., None]
    surface[..., 0] = across
    return surface
