from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from geometry import lip_vertices, slit_gaps, vertices_of
from speaking import middle

from mimika.face.head import HEADS, load_head
from mimika.motion.articulation import articulate
from mimika.motion.curves import Motion
from mimika.motion.visemes import MAIN_VISEMES, face_of, ukrainian_faces
from mimika.speech.synthesis import speak

# The groups of Kryvonos, Krak, Barmak and Ternov (2012), and the phones that say their letters.
GROUPS = {
    "а": "a", "е": "ɛ", "о": "ɔ", "у": "u", "і и": "i ɪ", "й": "j", "ш ж ч дж": "ʃ ʒ tʃ dʒ",
    "к г х ґ": "k ɦ x ɡ", "п б м": "p b m", "в ф": "ʋ w f", "т д н л": "t d n l",
    "с з ц дз": "s z ts dz", "р": "r", "л' р'": "lʲ rʲ", "т' д' н'": "tʲ dʲ nʲ",
}  # fmt: skip
GROUP_OF = {ipa: group for group, phones in GROUPS.items() for ipa in phones.split()}
STORY = """
    Сьогодні вранці ми поїхали потягом до моря. За вікном пливли поля, ліси та маленькі станції.
    Мій брат фотографував лелек, а сестра їла ґрунтові помідори й джем. Провідниця принесла гарячий
    чай із цукром. Увечері ми побачили хвилі, і діти дзвінко засміялися. Тітка Надія чекала на
    пероні, бо дуже хотіла показати нам свій новий будинок. Завтра буде теплий день, тож треба рано
    лягти спати. Дякую, що ви слухали цю коротку розповідь.
"""


@cache
def story():
    """Each sound's group, and the middle frame of each."""
    speech = speak(STORY, lang="uk")
    motion = articulate(speech)
    short = [phone.ipa.replace("ː", "") for phone in speech.phones]
    groups = [GROUP_OF.get(ipa) or GROUP_OF[ipa.replace("ʲ", "")] for ipa in short]
    frames = [middle(motion, phone) for phone in speech.phones]
    return groups, replace(motion, values=motion.values[frames])


def lips_of(head):
    return np.union1d(lip_vertices(head, head.upper_slit), lip_vertices(head, head.lower_slit))


def mean_squares(head, these, those, subset):
    """(these, those) mean squared distances between the same vertices of two sets of faces."""
    ours, theirs = head.vertices(these, subset), head.vertices(those, subset)
    return np.array([((ours - face) ** 2).sum(axis=-1).mean(axis=-1) for face in theirs]).T


def test_the_ukrainian_visemes_have_faces():
    assert list(ukrainian_faces()) == ["rest", *GROUPS]


@pytest.mark.parametrize("name", HEADS)
def test_ukrainian_sounds_are_nearest_to_their_own_viseme(name):
    head, (groups, frames) = load_head(name), story()
    faces = {group: face for group, face in ukrainian_faces().items() if group != "rest"}
    assert set(groups) == set(GROUPS)
    parts = lips_of(head), vertices_of(head, "tongue")
    distances = sum(mean_squares(head, frames, Motion.still(*faces.values()), p) for p in parts)
    nearest = np.array(list(faces))[distances.argmin(axis=1)]
    strays = Counter(
        f"{own} > {near}" for own, near in zip(groups, nearest, strict=True) if own != near
    )
    print(f"{name}: {strays.total()} of {len(groups)} sounds stray: {strays.most_common()}")
    assert strays.total() <= len(groups) / 10


@pytest.mark.parametrize("name", HEADS)
def test_the_main_visemes_differ_at_the_lips(name):
    head, faces = load_head(name), Motion.still(*map(face_of, MAIN_VISEMES))
    apart = np.sqrt(mean_squares(head, faces, faces, lips_of(head)))
    for (i, one), (j, other) in combinations(enumerate(MAIN_VISEMES), 2):
        assert apart[i, j] > 1, (one, other)


def test_openings_follow_the_vowels():
    head = load_head("woman")
    a, e, i, o, u = slit_gaps(head, head.vertices(Motion.still(*map(face_of, "aeiou")))).max(axis=1)
    assert a > e + 3 and e > i + 1 and a > o > u + 3
    assert 3.5 < u < 7


def test_a_face_shows_a_diphthongs_vowel_and_a_stops_closure():
    assert face_of("aɪ") == face_of("ja") == face_of("aː") == face_of("a")
    assert face_of("pʰ")["lips_close"] == face_of("tʃ")["tongue_ridge"] == 1


def test_rounding_starts_early():
    head, widths = load_head("woman"), []
    for word in ("glee", "glue"):
        speech = speak(word)
        motion = articulate(speech)
        corners = head.vertices(motion, np.array([head.points["8.3"], head.points["8.4"]]))
        widths.append(np.ptp(corners[[middle(motion, p) for p in speech.phones], :, 0], axis=1))
    during_g, during_l, _ = np.subtract(*widths)
    assert during_g > 3 and during_l > 8, "millimetres narrower"
