"""Draw the pictures of the manual into docs/pictures.

python -m tools.make_pictures [NAME ...] [--unlabelled FOLDER]
"""

import argparse
import math
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

import mimika
from mimika.face.head import HEADS, load_head
from mimika.face.muscle_shapes import PLACEMENTS, SPHINCTER_HALF_AXES, Musculature
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS, GROUPS
from mimika.motion.expressions import EXPRESSIONS
from mimika.motion.layers import add_gestures
from mimika.motion.markers import MARKERS, marker
from mimika.motion.muscles import MUSCLES, ORBICULARIS_ORIS
from mimika.motion.visemes import MAIN_VISEMES, face_of, ukrainian_faces
from mimika.render.fonts import CHALK, MARKER, NIGHT, draw_centred
from mimika.render.shot import Shot
from mimika.render.views import VIEWS

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
GUTTER, LABEL, EM = 4, 30, 19  # pixels
FIBRE, SHEET = (190, 20, 40), (20, 90, 200)
MARKER_MOMENTS = (0.0, 0.4, 0.6, 0.8, 1.0, 1.4)  # seconds; the marker is held from 0.3 to 1.1


class Tile(NamedTuple):
    label: str
    picture: Image.Image


def portraits(faces, size, view="front", head=HEADS[0], crop=1.0):
    """A tile for each named face. `crop` is the share of the view that is kept, in its middle."""
    shot = Shot(load_head(head), view, *(round(side / crop) for side in size))
    left, top = (shot.width - size[0]) // 2, (shot.height - size[1]) // 2
    box = left, top, left + size[0], top + size[1]
    poses = shot.head.poses(Motion.still(*faces.values()))
    pictures = (Image.fromarray(shot.draw(pose)).crop(box) for pose in poses)
    return list(map(Tile, faces, pictures))


def lay_out(tiles, columns):
    width, height = (side + GUTTER for side in tiles[0].picture.size)
    height += LABEL
    size = columns * width + GUTTER, math.ceil(len(tiles) / columns) * height + GUTTER
    sheet = Image.new("RGB", size, NIGHT)
    for index, (label, picture) in enumerate(tiles):
        left, top = GUTTER + index % columns * width, GUTTER + index // columns * height
        sheet.paste(picture, (left, top))
        if label:
            draw_centred(sheet, label, (left, top + picture.height, left + width, top + height), EM)
    return sheet


def heads():
    faces = zip(HEADS, ("e", "o", "a"), strict=True)
    tiles = [portraits({name: face_of(ipa)}, (400, 500), head=name)[0] for name, ipa in faces]
    return lay_out(tiles, len(HEADS))


def views():
    return lay_out([portraits({view: face_of("l")}, (400, 400), view)[0] for view in VIEWS], 3)


def visemes():
    faces = {ipa: face_of(ipa) for ipa in MAIN_VISEMES} | {"k": face_of("k")}
    front, section = (portraits(faces, (260, 230), view) for view in ("mouth", "cutaway"))
    return lay_out([*front[:6], *section[:6], *front[6:], *section[6:]], 6)


def ukrainian():
    return lay_out(portraits(ukrainian_faces(), (190, 170), "mouth"), 8)


def muscles():
    """Each muscle from its fixed end, a dot, to the skin; and beside that what each one does."""
    head, oversampling = load_head(HEADS[0]), 2
    singles = {
        name.replace("_", " "): {f"{name}_left": MUSCLES[f"{name}_left"]} for name in PLACEMENTS
    }
    singles = {f"{number} {name}": face for number, (name, face) in enumerate(singles.items(), 1)}
    pulls = lay_out(portraits(singles, (250, 270), crop=0.72), 4)

    shot = Shot(head, "front", oversampling * 1100, oversampling * 1280)
    face = Image.fromarray(shot.draw(next(head.poses(Motion.still({})))))
    pen = ImageDraw.Draw(face)
    ends = Musculature(head.rest, head.triangles[head.part("skin")], head.points).ends()
    for (number, name), side in product(enumerate(PLACEMENTS, 1), ("left", "right")):
        skin, bone = shot.project(np.array(ends[f"{name}_{side}"]))[:, :2].tolist()
        colour = SHEET if PLACEMENTS[name].half_width else FIBRE
        pen.line([*skin, *bone], colour, 7)
        pen.circle(bone, 10, colour)
        if side == "left":
            x, y = np.average([skin, bone], 0, weights=(1, 1 + number % 2 * 2)).round().astype(int)
            pen.circle((x, y), 22, colour)
            draw_centred(face, str(number), (x - 22, y - 22, x + 22, y + 22), 28, CHALK)
    ring = head.rest[head.points["2.2"]] + np.outer([-1, 1], [*SPHINCTER_HALF_AXES * [1, -1], 0])
    pen.ellipse(shot.project(ring)[:, :2].ravel().tolist(), outline=MARKER, width=7)
    face = face.reduce(oversampling).crop((200, 190, 900, 190 + pulls.height - LABEL - 3 * GUTTER))
    plate = lay_out([Tile(f"linear: red; sheet: blue; {ORBICULARIS_ORIS}: yellow", face)], 1)

    both = Image.new("RGB", (plate.width + pulls.width, pulls.height), NIGHT)
    both.paste(plate)
    both.paste(pulls, (plate.width, 0))
    return both


def expression_tiles(head=HEADS[0]):
    return portraits(EXPRESSIONS, (400, 440), head=head, crop=0.8)


def expressions():
    return lay_out(expression_tiles(), 3)


def emotions():
    faces = {name: EMOTIONS[name].face for *_, names in GROUPS for name in names.split()}
    return lay_out(portraits(faces, (200, 230), crop=0.72), 8)


def marker_tiles(name, head=HEADS[0]):
    rest = Motion(10, (), np.zeros((15, 0), np.float32))
    motion = add_gestures(rest, [marker(name, 0.3, 1.1)])
    rows = motion.values[np.round(np.array(MARKER_MOMENTS) * motion.fps).astype(int)]
    labels = (name, *(f"{time} s" for time in MARKER_MOMENTS[1:]))
    faces = (dict(zip(motion.channels, row, strict=True)) for row in rows)
    return portraits(dict(zip(labels, faces, strict=True)), (230, 260), head=head, crop=0.8)


def markers():
    return lay_out([tile for name in MARKERS for tile in marker_tiles(name)], len(MARKER_MOMENTS))


def speaking():
    hello = mimika.say("Conceição, eu me lembro muito bem!", lang="pt-BR")
    hello.save(FOLDER / "speaking.gif", view="front,cutaway", size=(640, 360), captions=True)


def write_unlabelled(folder):
    """The expressions and markers under shuffled numbers, for a fresh reader. Prints the key."""
    sheets = {}
    for head in HEADS:
        sheets |= {f"{tile.label}, {head}": [tile] for tile in expression_tiles(head)}
        sheets |= {f"{name}, {head}": marker_tiles(name, head) for name in MARKERS}
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(np.random.default_rng().permutation(list(sheets))):
        tiles = [tile._replace(label="") for tile in sheets[name]]
        lay_out(tiles, len(tiles)).save(folder / f"{number:02}.png")
        print(f"{number:02} {name}")


STILLS = (heads, views, visemes, ukrainian, muscles, expressions, emotions, markers)


def main():
    drawers = {draw.__name__: draw for draw in (*STILLS, speaking)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=drawers, help=", ".join(drawers))
    parser.add_argument("--unlabelled", type=Path, metavar="FOLDER", help=write_unlabelled.__doc__)
    arguments = parser.parse_args()
    if arguments.unlabelled:
        return write_unlabelled(arguments.unlabelled)
    FOLDER.mkdir(exist_ok=True)
    for name in arguments.names:
        if picture := drawers[name]():
            picture.save(FOLDER / f"{name}.jpg", quality=88, subsampling=0)
    return None


if __name__ == "__main__":
    main()
