import numpy as np
import pytest

from mimika.errors import MimikaError
from mimika.speech.classes import CLASSES, REST, class_of, likeness


def heard(ipa):
    return " ".join(CLASSES[index] for index in class_of(ipa))


def test_each_class_holds_its_own_phone():
    assert [heard(ipa) for ipa in CLASSES[1:]] == list(CLASSES[1:])


@pytest.mark.parametrize(
    ("ipa", "classes"),
    [
        ("pʰ", "p"), ("bʲ", "b"), ("mː", "m"), ("t̪", "t"), ("ɫ", "l"), ("r", "ɾ"), ("ʈʂʰ", "tʃ"),
        ("aɪ", "a ɪ"), ("ˈoʊ", "o ʊ"), ("pf", "p f"), ("œ", "ø"), ("ɯ", "ɨ"), ("ɔ̃", "õ"),
    ],
)  # fmt: skip
def test_finer_marks_fall_away(ipa, classes):
    assert heard(ipa) == classes


def test_only_sounds_that_shut_the_lips_join_p_b_and_m():
    consonants = "pbɓmɱɸβfvʋwʍɥθðtdnszlrɾɹʃʒʂʐʈɖɳɕʑcɟɲçʝjʎkɡŋxɣqχʁʀħʕhɦʔ"
    assert [ipa for ipa in consonants if heard(ipa) in ("p", "b", "m")] == list("pbɓm")


def test_vowels_keep_their_rounding():
    rounded = {"y", "ø", "u", "ʊ", "o", "ɔ"}
    assert {heard(ipa) for ipa in "yʏøœʉɵuʊoɔɒ"} <= rounded
    assert not {heard(ipa) for ipa in "iɪeɛæaɐəɜɨɯɤʌɑ"} & rounded


def test_what_is_not_ipa_is_refused():
    with pytest.raises(MimikaError, match="not IPA"):
        class_of("$")


def test_a_class_is_most_like_itself_and_then_its_neighbour():
    alike = likeness()
    assert np.allclose(alike.sum(axis=1), 1)
    assert alike[REST, REST] == 1
    for ipa, neighbour in ("pb", "fv", "ʃɕ", "kɡ"):
        assert [CLASSES[i] for i in np.argsort(-alike[CLASSES.index(ipa)])[:2]] == [ipa, neighbour]
