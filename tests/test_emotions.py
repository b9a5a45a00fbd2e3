"""Emotions and markers: their arithmetic, their layers, and the speech under them."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from geometry import bite_gap, overlaps, slit_gaps, tongue_gap, triangles_of
from hypothesis import given
from hypothesis import strategies as st
from speaking import SENTENCES, middle, played, spoken, timed

from mimika.errors import MimikaError
from mimika.face.head import HEADS, load_head
from mimika.motion.articulation import articulate
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS, GROUPS, Emotion, parse_emotion
from mimika.motion.expressions import BASE_EMOTIONS, EXPRESSIONS
from mimika.motion.layers import add_gestures
from mimika.motion.markers import MARKERS, marker
from mimika.motion.muscles import THESIS_NAMES

FORTY_EIGHT = [name for *_, names in GROUPS for name in names.split()]
ALL = list(dict.fromkeys([*FORTY_EIGHT, *EXPRESSIONS]))
SOUNDS = timed("m i f a θ u t o l e ɲ a k a")
SILENCE = Motion(100, (), np.zeros((300, 0), np.float32))


@pytest.fixture(params=HEADS)
def head(request):
    return load_head(request.param)


def feeling(motion, name):
    return add_gestures(motion, [EMOTIONS[name].over(0, len(motion) / motion.fps)])


@cache
def sounds_under(name):
    """A frame for each of `SOUNDS`, and a last one at rest."""
    motion = feeling(articulate(SOUNDS), name)
    return replace(motion, values=motion.values[[middle(motion, p) for p in SOUNDS.phones] + [0]])


def heights(head, motion, point):
    return head.vertices(motion, np.array([head.points[point]]))[:, 0, 1]


@pytest.mark.shared
def test_the_six_expressions_hold_the_table(shared):
    with (shared / "tables" / "waters-expressions.csv").open() as table:
        for row in csv.DictReader(table):
            channel = THESIS_NAMES[row.pop("muscle").replace("Angular", "Major_Angular")]
            assert {name: EXPRESSIONS[name].get(channel, 0) for name in row} == {
                name: float(value) for name, value in row.items()
            }


def test_the_48_follow_the_vector_model():
    assert len(set(FORTY_EIGHT)) == 48
    shifts = ["satisfaction", FORTY_EIGHT[14], FORTY_EIGHT[22], FORTY_EIGHT[30], FORTY_EIGHT[10]]
    vectors = np.array([[EMOTIONS[n].shares.get(b, 0) for b in BASE_EMOTIONS] for n in FORTY_EIGHT])
    groups = vectors.reshape(6, 8, 8)
    np.testing.assert_array_equal(groups[0], np.eye(8))
    for group, shift in zip(groups[1:], shifts, strict=True):
        beta = group[0, 0] - group[1, 0]
        assert 0.5 < beta < 1
        expected = (1 - beta) * vectors[FORTY_EIGHT.index(shift)] + beta * np.eye(8)
        np.testing.assert_allclose(group, expected, atol=1e-12)


@given(st.lists(st.tuples(st.sampled_from(ALL), st.integers(-100, 100)), min_size=1, max_size=4))
def test_a_written_mixture_is_the_sum_of_its_terms(terms):
    total = sum((EMOTIONS[name] * (share / 100) for name, share in terms), EMOTIONS["neutral"])
    plain = ",".join(f"{name}:{share / 100}" for name, share in terms)
    for written in plain, plain.upper().replace(",", " ; ").replace(".", ",").replace(":", " = "):
        assert parse_emotion(written).face == pytest.approx(total.face)


def test_emotions_scale_and_negate_into_opposites():
    joy = EMOTIONS["joy"]
    assert (0.5 * joy).face == pytest.approx({name: v / 2 for name, v in joy.face.items()})
    assert (joy - joy).face == {}
    for one, other in ("joy", "grief"), ("hope", "fear"), ("satisfaction", "anger"):
        assert (-EMOTIONS[one]).face == EMOTIONS[other].face
        assert parse_emotion(f"-{other}").face == EMOTIONS[one].face


@pytest.mark.parametrize(
    ("written", "cause"),
    [("joi", "did you mean joy"), ("joy:2", "-1 to 1"), ("joy:much", "joy:0.6"), ("", "joy:0.6")],
)
def test_a_bad_emotion_is_named(written, cause):
    with pytest.raises(MimikaError, match=cause):
        parse_emotion(written)


def test_an_emotion_is_not_made_from_a_name_or_added_to_a_number():
    for shares in "joy", {"jyo": 1}:
        with pytest.raises(MimikaError, match=r"mimika\.emotion"):
            Emotion(shares)
    with pytest.raises(TypeError):
        EMOTIONS["joy"] + 1


@pytest.mark.parametrize("name", ["surprise", "fear", "grief", "joy"])
def test_a_blink_shuts_the_eye_under_an_emotion(head, name):
    motion = feeling(SILENCE.plus({"eyeBlinkLeft": 1}), name)
    assert -1.5 < (heights(head, motion, "3.1") - heights(head, motion, "3.3"))[150] < 0.3


def test_contacts_and_rounding_hold_under_every_emotion(head):
    for name in ALL:
        frames = head.vertices(sounds_under(name))
        at = dict(zip((phone.ipa for phone in SOUNDS.phones), frames, strict=False))
        gaps = dict(zip(at, slit_gaps(head, np.array(list(at.values()))).max(axis=1), strict=True))
        assert gaps["m"] < 0.1 < 1.5 < min(gaps[vowel] for vowel in "ieaou"), name
        assert bite_gap(head, at["f"]) < 1, name
        for ipa, place in zip("θtlɲk", ("teeth", "ridge", "ridge", "palate", "velum"), strict=True):
            assert tongue_gap(head, at[ipa], place) < 1, (name, ipa)
        corners, lips = (
            [head.points[p] for p in pair] for pair in (("8.3", "8.4"), ("8.1", "8.2"))
        )
        width = {vowel: np.ptp(at[vowel][corners, 0]) for vowel in "ieou"}
        forward = {vowel: at[vowel][lips, 2].mean() for vowel in "iu"}
        assert max(width["u"], width["o"]) < 0.85 * min(width["i"], width["e"]), name
        assert forward["u"] > forward["i"] + 1.5, name


def test_no_triangle_of_the_skin_turns_over(head):
    skin = triangles_of(head, "skin")
    skin = skin[(head.rest[skin, 2] > -70).all(axis=1) & (head.rest[skin, 1] > -70).all(axis=1)]

    def normals(motion):
        a, b, c = np.moveaxis(head.vertices(motion)[:, skin], 2, 0)
        return np.cross(b - a, c - a)

    def chosen(name):  # m, i, f, a, u and rest
        motion = sounds_under(name)
        return replace(motion, values=motion.values[[0, 1, 2, 3, 5, -1]])

    rest = normals(Motion.still({}))
    for name in "neutral", *ALL:
        assert ((normals(chosen(name)) * rest).sum(axis=-1) > 0).all(), name
    assert ((normals(Motion.still(*(m.face for m in MARKERS.values()))) * rest).sum(-1) > 0).all()


@pytest.mark.parametrize("name", dict.fromkeys([*EXPRESSIONS, *BASE_EMOTIONS]))
def test_nothing_overlaps_under_an_emotion(head, name):
    motion = sounds_under(name)
    for frame in head.vertices(replace(motion, values=motion.values[[0, 2, -1]])):
        assert max(overlaps(head, frame).values()) <= 0.5


@pytest.mark.parametrize("lang", SENTENCES)
def test_an_emotion_leaves_the_contacts_of_running_speech_alone(lang):
    plain = played(spoken(lang), 30)
    contacts = [name for name in plain.channels if name.startswith(("lips_close", "lip_b", "tong"))]
    shut = plain["lips_close"] + plain["lip_bite"] == 1
    for name in ALL:
        felt = feeling(plain, name)
        assert all(np.array_equal(felt[channel], plain[channel]) for channel in contacts)
        np.testing.assert_allclose(felt["jawOpen"][shut], plain["jawOpen"][shut], atol=0.02)


def test_a_marker_sets_in_holds_and_lets_go(head):
    brow = heights(head, add_gestures(SILENCE, [marker("yes-no-question", 1, 2)]), "4.3")
    brow -= brow[0]
    assert not brow[:80].any() and not brow[225:].any()
    assert brow[100:200].min() == pytest.approx(brow.max()) and brow.max() > 3
    assert (np.diff(brow[:101]) >= 0).all() and (np.diff(brow[200:]) <= 0).all()
    assert np.abs(np.diff(brow)).max() < 0.15 * brow.max()


@pytest.mark.parametrize(
    ("name", "channel"), [("negation", "head_yaw"), ("affirmation", "head_pitch")]
)
def test_the_head_shakes_for_no_and_nods_for_yes(name, channel):
    turn = add_gestures(SILENCE, [marker(name, 1, 2)])[channel][100:200]
    assert np.ptp(turn) > 0.15
    assert np.count_nonzero(np.diff(turn > turn.mean())) >= 4


@pytest.mark.parametrize(
    ("name", "emotion"), [("yes-no-question", "anger"), ("wh-question", "surprise")]
)
def test_grammar_takes_the_brows_and_leaves_the_mouth_to_emotion(head, name, emotion):
    grammar, felt = marker(name, 1, 2), EMOTIONS[emotion].over(0, 3)
    both, only_grammar, only_felt = (
        add_gestures(SILENCE, gestures) for gestures in ([felt, grammar], [grammar], [felt])
    )
    for point, winner in ("4.1", only_grammar), ("4.5", only_grammar), ("8.2", only_felt):
        assert heights(head, both, point)[150] == pytest.approx(
            heights(head, winner, point)[150], abs=0.5
        )
    assert abs(heights(head, both, "4.1")[150] - heights(head, both, "4.1")[0]) > 4
