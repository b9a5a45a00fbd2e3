"""What lips cannot show, drawn where it happens and clear of the mouth."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from mimika.arrays import Floats, Pixels
from mimika.face.head import Pose
from mimika.motion.channels import CUES
from mimika.motion.curves import Motion
from mimika.render.fonts import NIGHT, draw_text, fitting_em, text_width
from mimika.render.shot import Shot
from mimika.render.signs import draw_sign

LEGENDS = {
    "en": ("voice", "nose", "hiss", "pop"),
    "pt": ("voz", "nariz", "sopro", "estouro"),
    "hu": ("zönge", "orrhang", "súrlódás", "pattanás"),
    "uk": ("голос", "ніс", "шум", "вибух"),
    "cmn": ("声带振动", "鼻音", "摩擦", "爆破"),
}
"""A name for each of `CUES`. The translations are model-written."""

SIGN_MM = 28
SIGN_SHARE = 0.2
"""A sign is `SIGN_MM` wide, but no more than this share of the picture's shorter side."""

MOUTH_HALF_WIDTH = 32
MOUTH_ABOVE, MOUTH_BELOW, MOUTH_AHEAD = 14, 26, 10
"""Millimetres from the middle of the lips to the edge of all that the widest mouth can reach."""
NOSE_HALF_WIDTH, NOSE_AHEAD = 18, 12

FAINT, FULL = 0.2, 0.6
"""A sign fades in between these values of its channel."""
CYCLES_A_SECOND = 4
PHASES = 6

Point = tuple[float, float]


def cue_levels(motion: Motion) -> Floats:
    """(frames, cues), in the order of `CUES`."""
    return np.column_stack([motion[cue] for cue in CUES])


def draw_cues(picture: Pixels, shot: Shot, pose: Pose, levels: Floats, time: float) -> None:
    """Draw on a shot's `picture`, in place. `levels` has a value for each of `CUES`."""
    opacities = np.clip((levels - FAINT) / (FULL - FAINT), 0, 1)
    if not opacities.any():
        return
    height, width = picture.shape[:2]
    side = max(1, round(min(SIGN_MM * shot.pixels_per_mm, SIGN_SHARE * min(width, height))))
    phase = int(time * CYCLES_A_SECOND * PHASES) % PHASES / PHASES
    places = shot.locate(pose)
    mouth = _mouth_box(shot, places["lips"])
    for cue, opacity in zip(CUES, opacities, strict=True):
        if opacity:
            for centre, leftward in _spots(cue, shot, places, mouth, side):
                if corner := _settle(centre, side, mouth, width, height):
                    sign = draw_sign(cue, side, phase=phase, leftward=leftward)
                    _blend(picture, sign, corner, opacity)


def draw_legend(width: int, height: int, lang: str) -> Image.Image:
    """A band that names each sign."""
    image = Image.new("RGB", (width, height), NIGHT)
    names = LEGENDS.get(lang, LEGENDS["en"])
    # In ems: a sign, the gap before its name, and the space after.
    side, gap, space = 1.7, 0.35, 1.6
    filler = "中" * round(len(names) * (side + gap + space))
    em = fitting_em("".join(names) + filler, max(1, round(height / (side + gap))), width)
    x = (
        width - text_width("".join(names), em) - (len(names) * (side + gap + space) - space) * em
    ) / 2
    for cue, name in zip(CUES, names, strict=True):
        sign = draw_sign(cue, round(side * em))
        image.paste(sign, (round(x), (height - sign.height) // 2), sign)
        x += (side + gap) * em
        draw_text(image, name, x, height / 2, em)
        x += text_width(name, em) + space * em
    return image


def _mouth_box(shot: Shot, lips: Point) -> tuple[float, float, float, float]:
    """(left, top, right, bottom), in pixels."""
    x, y = lips
    mm = shot.pixels_per_mm
    ahead = _reach(shot, MOUTH_HALF_WIDTH, MOUTH_AHEAD)
    left, right = (ahead, MOUTH_HALF_WIDTH * mm)[:: 1 if shot.facing < 0 else -1]
    return x - left, y - MOUTH_ABOVE * mm, x + right, y + MOUTH_BELOW * mm


def _reach(shot: Shot, from_the_front: float, from_the_side: float) -> float:
    """Pixels that a feature reaches the way the face looks, given its millimetres in two views."""
    return (
        from_the_front + abs(shot.facing) * (from_the_side - from_the_front)
    ) * shot.pixels_per_mm


def _spots(
    cue: str, shot: Shot, places: dict[str, Point], mouth: tuple[float, ...], side: int
) -> Iterator[tuple[Point, bool]]:
    """The centre of each copy of a sign, and whether it points left.

    Air that comes straight at the viewer is drawn to both sides.
    """
    if cue == "cue_voice":
        yield places["larynx"], False
        return
    for leftward in (True, False) if shot.facing == 0 else (shot.facing < 0,):
        way = -1 if leftward else 1
        if cue == "cue_nasal":
            x, y = places["nostril"]
            x += way * _reach(shot, NOSE_HALF_WIDTH, NOSE_AHEAD)
            y = min(y, mouth[1] - side / 2)
        else:
            x, y = mouth[0 if leftward else 2], places["lips"][1]
        yield (x + way * side / 2, y), leftward


def _settle(
    centre: Point, side: int, mouth: tuple[float, ...], width: int, height: int
) -> tuple[int, int] | None:
    """The top left corner nearest to `centre` that is in the picture and off the mouth."""
    left, top, right, bottom = np.round(mouth)
    x = np.clip(round(centre[0] - side / 2), 0, width - side)
    y = np.clip(round(centre[1] - side / 2), 0, height - side)
    free = [
        (int(i), int(j))
        for i, j in ((x, y), (x, top - side), (x, bottom), (left - side, y), (right, y))
        if 0 <= i <= width - side and 0 <= j <= height - side
        if not (left - side < i < right and top - side < j < bottom)
    ]
    return min(free, key=lambda at: abs(at[0] - x) + abs(at[1] - y), default=None)


def _blend(picture: Pixels, sign: Image.Image, corner: tuple[int, int], opacity: float) -> None:
    x, y = corner
    patch = picture[y : y + sign.height, x : x + sign.width]
    ground = Image.fromarray(patch)
    ground.paste(sign, mask=sign.getchannel("A").point(lambda alpha: alpha * float(opacity)))
    patch[:] = np.asarray(ground)
