"""The tongue touches what it should, and nothing in the mouth passes through anything."""

from dataclasses import replace

import numpy as np
import pytest
from geometry import overlaps, tongue_gap, vertices_of
from speaking import SENTENCES, played, spoken

from mimika.face.head import HEADS, load_head
from mimika.motion.curves import Motion
from mimika.motion.visemes import MAIN_VISEMES, face_of

CONTACTS = {"teeth": "θ", "ridge": "tdnl", "palate": "ɲʎ", "velum": "kɡŋ"}
DEEPEST = 0.5  # millimetres


@pytest.fixture(params=HEADS)
def head(request):
    return load_head(request.param)


def deepest(head, motion):
    return max((d, pair) for v in head.vertices(motion) for pair, d in overlaps(head, v).items())


def test_each_contact_is_made_at_any_jaw_opening(head):
    for place, sounds in CONTACTS.items():
        for ipa in sounds:
            faces = [face_of(ipa) | {"jawOpen": jaw} for jaw in (0.1, 0.3, 0.6, 0.8, 1)]
            gaps = [tongue_gap(head, v, place) for v in head.vertices(Motion.still(*faces))]
            assert max(gaps) < 1, (ipa, gaps)


def test_a_vowel_touches_nothing(head):
    for frame in head.vertices(Motion.still(*map(face_of, "aeiou"))):
        assert min(tongue_gap(head, frame, place) for place in CONTACTS) > 1


def test_the_hump_of_the_tongue_draws_the_vowel_chart(head):
    tongue, vowels = vertices_of(head, "tongue"), "ieɛæuoɔɑ"
    frames = head.vertices(Motion.still(*map(face_of, vowels)), tongue)
    _, height, forward = np.array([frame[frame[:, 1].argmax()] for frame in frames]).T
    for column in height[:4], height[4:]:
        assert (np.diff(column) < 0).all()
    assert (forward[:4] > forward[4:] + 4).all()


def test_the_tongue_is_grooved_for_s_and_not_for_t(head):
    x, _, z = head.rest.T
    tongue = vertices_of(head, "tongue")
    blade = tongue[np.abs(z[tongue] - z[head.points["6.1"]] + 12) < 3]
    middle, beside = blade[np.abs(x[blade]) < 0.5], blade[np.abs(np.abs(x[blade]) - 5) < 2]
    s, t = head.vertices(Motion.still(face_of("s"), face_of("t")))[..., 1]
    assert t[beside].max() - t[middle].max() < 0.2 < s[beside].max() - s[middle].max()


def test_the_measure_sees_a_tongue_pushed_through_the_teeth(head):
    frame = head.vertices(Motion.still(face_of("t")))[0]
    frame[vertices_of(head, "tongue"), 2] += 4
    found = overlaps(head, frame)
    assert min(found["tongue", "upper_teeth"], found["tongue", "roof"]) > DEEPEST


def test_no_held_sound_overlaps(head):
    faces = [face_of(ipa, clarity=1) for ipa in (*MAIN_VISEMES, *"tkɲɹwy")]
    assert deepest(head, Motion.still(*faces))[0] <= DEEPEST


@pytest.mark.parametrize("lang", SENTENCES)
def test_running_speech_never_overlaps(head, lang):
    motion = played(spoken(lang), 60)
    frames = np.random.default_rng(len(head.rest)).choice(len(motion), 12, replace=False)
    assert deepest(head, replace(motion, values=motion.values[frames]))[0] <= DEEPEST
