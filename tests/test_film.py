"""Views side by side, cues, and the sheet of sounds."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import mimika
from mimika.face.head import HEADS, load_head
from mimika.motion.channels import CUES
from mimika.motion.curves import Motion
from mimika.motion.stills import fullest_moments
from mimika.motion.visemes import face_of
from mimika.render.captions import Captions
from mimika.render.cues import draw_cues
from mimika.render.film import Film, grid
from mimika.render.fonts import NIGHT
from mimika.render.shot import Shot
from mimika.render.signs import draw_sign
from mimika.render.views import VIEWS


@given(st.integers(1, 7), st.integers(16, 900), st.integers(12, 900))
def test_panels_fill_the_picture_without_overlap(count, width, height):
    covered = np.zeros((height + 10, width), int)
    boxes = grid(count, width, 5, 5 + height)
    for box in boxes:
        assert covered[box].size
        covered[box] += 1
    assert len(boxes) == count
    assert covered.max() == 1
    assert covered[5:-5].sum() == covered.sum() > 0.95 * width * height


@pytest.mark.parametrize(
    ("count", "size", "rows"), [(2, (1280, 720), 1), (2, (720, 1280), 2), (6, (1280, 720), 2)]
)
def test_views_go_side_by_side_or_in_a_grid(count, size, rows):
    assert len({band.start for band, _ in grid(count, size[0], 0, size[1])}) == rows


def test_captions_take_room_from_the_views_and_cover_nothing():
    head, animation = load_head("woman"), mimika.say("Mama")
    captions = Captions(animation.speech, (160, 120))
    film = Film(head, ["mouth", "profile"], (160, 120), captions=captions)
    (moment,) = film.moments(animation.motion, frames=np.array([len(animation.motion) // 2]))
    height = 120 - captions.height
    views = [Shot(head, view, 80, height).draw(moment.pose) for view in ("mouth", "profile")]
    assert (film.draw(moment) == np.vstack([np.hstack(views), captions.band(moment.time)])).all()


def test_signs_differ_in_shape():
    shapes = [
        np.asarray(ImageOps.pad(draw_sign(cue, 48), (48, 48)).convert("L")) > 127 for cue in CUES
    ]
    for one, other in combinations(shapes, 2):
        assert (one & other).sum() / (one | other).sum() < 0.5


def covered_by(cue, shot, pose):
    picture = np.zeros((shot.height, shot.width, 3), np.uint8)
    draw_cues(picture, shot, pose, np.array([name == cue for name in CUES], float), time=0.1)
    return picture.any(axis=2)


@pytest.mark.parametrize("size", [(320, 180), (160, 180), (105, 180)])
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("name", HEADS)
def test_every_cue_shows_and_none_covers_the_lips(name, view, size):
    head = load_head(name)
    shot = Shot(head, view, *size)
    outline = [head.points[f"8.{n}"] for n in range(1, 9)]
    faces = Motion.still(*(face_of(sound, clarity=1) for sound in "aiuʃm"))
    for pose in head.poses(faces):
        lips = shot.project(pose.vertices[outline])[:, :2]
        (left, top), (right, bottom) = lips.min(axis=0).astype(int), lips.max(axis=0).astype(int)
        for cue in CUES:
            covered = covered_by(cue, shot, pose)
            assert covered.any(), cue
            assert not covered[top : bottom + 1, left : right + 1].any(), cue


def test_cues_sit_where_they_happen():
    head = load_head("woman")
    shot, pose = Shot(head, "cutaway", 320, 240), next(head.poses(Motion.still({"jawOpen": 0})))
    lips_x, lips_y = shot.locate(pose)["lips"]
    voice, nasal, friction, burst = (
        np.argwhere(covered_by(cue, shot, pose)).mean(axis=0)[::-1] for cue in CUES
    )
    assert voice[0] > lips_x
    assert voice[1] > lips_y > nasal[1]
    assert max(nasal[0], friction[0], burst[0]) < lips_x
    assert not covered_by(None, shot, pose).any()


def test_stills_show_each_sound_at_its_fullest():
    animation = mimika.say("/ˈbæfmus/ /ˈpɑ/", seed=5)
    stills = fullest_moments(animation.motion, animation.speech.phones)
    assert [phone.ipa for phone in animation.speech.phones] == list("bæfmuspɑ")
    assert np.flatnonzero(stills["lips_close"] == 1).tolist() == [0, 3, 6]
    assert np.flatnonzero(stills["lip_bite"] == 1).tolist() == [2]
    assert stills["lips_round"].argmax() == 4
    assert np.flatnonzero(stills["cue_burst"]).tolist() == [0, 6]
    assert np.flatnonzero(stills["cue_voice"] < 0.5).tolist() == [2, 5, 6]
    assert not stills["eyeBlinkLeft"].any()


def test_a_sheet_has_a_labelled_picture_for_each_sound_and_view(tmp_path):
    mimika.say("/mu/ /mi/").save(tmp_path / "x.png", view="front,profile", size=(80, 100))
    drawn = (np.asarray(Image.open(tmp_path / "x.png")) != NIGHT).any(axis=2)

    def runs(flags):
        return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)

    rows = runs(drawn.mean(axis=1) > 0.9)
    columns = runs(drawn[rows[0, 0]])
    assert np.diff(rows).ravel().tolist() == [100] * 2
    assert np.diff(columns).ravel().tolist() == [80] * 4
    assert drawn[: rows[0, 0]].any()
    m, u, m_again, i = (drawn[rows[-1, 1] :, left:right] for left, right in columns)
    assert all(label.any() for label in (m, u, i))
    assert (m == m_again).all()
    assert (u != i).any()
