"""The ways of looking at a head."""

from dataclasses import dataclass

OUTSIDE = ("skin", "eyes", "lashes", "hair", "collar")
TEETH = ("upper_teeth", "lower_teeth", "upper_gum", "lower_gum")
MOUTH = (*TEETH, "lining", "tongue", "floor", "palate", "velum", "pharynx")
CLEAR = (1.0, 1.0, 1.0)
SOURCE = "source"
"""The view that shows no head, but the video that was tracked."""


@dataclass(frozen=True)
class Layer:
    """Parts that are drawn together, over the layers before them."""

    parts: tuple[str, ...]
    half: int = 0
    """-1 keeps the face's right half, 1 its left half, and 0 both."""
    opacity: float = 1.0
    """Where the surface faces the camera. Its edges stay more solid, as glass does."""
    tint: tuple[float, float, float] = CLEAR


@dataclass(frozen=True)
class View:
    """A camera. Its lengths are in units of the face's height, from the chin to the eyes."""

    centre: tuple[float, float]
    """What it looks at: up and forward from the lips."""
    frame: tuple[float, float]
    """The least width and height that it shows."""
    yaw: float = 0.0
    """Degrees towards the face's left."""
    pitch: float = 0.0
    """Degrees above level."""
    layers: tuple[Layer, ...] = (Layer(OUTSIDE + MOUTH),)
    steady: bool = False
    """Whether the head's own turn is left out."""
    x_ray: bool = False
    """Whether light reaches the inside of the mouth through the skin."""
    section: bool = False
    """Whether the cut tissues of the middle plane are drawn."""


VIEWS = {
    "front": View(centre=(0.5, -0.4), frame=(2.1, 2.85)),
    "mouth": View(centre=(-0.1, -0.1), frame=(0.9, 0.92), steady=True),
    "three-quarter": View(centre=(0.5, -0.6), frame=(2.4, 2.85), yaw=32),
    "profile": View(centre=(0.5, -0.7), frame=(2.7, 2.85), yaw=90),
    "cutaway": View(
        centre=(-0.08, -0.3),
        frame=(1.6, 1.55),
        yaw=90,
        layers=(
            Layer((*OUTSIDE, *MOUTH, "nasal_cavity", "mandible"), half=-1, tint=(0.76, 0.7, 0.74)),
        ),
        steady=True,
        x_ray=True,
        section=True,
    ),
    "glass": View(
        centre=(0.08, -0.3),
        frame=(1.55, 1.7),
        yaw=62,
        pitch=6,
        layers=(
            Layer(("skin",), tint=(0.56, 0.36, 0.38)),
            Layer((*TEETH, "floor", "palate", "velum", "pharynx"), half=-1),
            Layer(("tongue",)),
            Layer(("upper_teeth", "lower_teeth"), half=1, opacity=0.3),
            Layer(OUTSIDE, opacity=0.2),
        ),
        steady=True,
        x_ray=True,
    ),
}
