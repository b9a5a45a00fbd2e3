import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimika.errors import MimikaError
from mimika.speech.phonetics import features, split_ipa

CHART = (
    "pbtdʈɖcɟkɡqɢʔmɱnɳɲŋɴʙrʀⱱɾɽɸβfvθðszʃʒʂʐçʝxɣχʁħʕhɦɬɮʋɹɻjɰlɭʎʟʘǀǃǂǁɓɗʄɠʛʍwɥʜʢʡɕʑɺɧ"
    "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ"
)

# Unicode names its IPA letters by their shapes, but a few names say how they sound.
NAMED = {"ʘ": "bilabial", "ǀ": "dental", "ʕ": "pharyngeal", "ʔ": "glottal"}


def one(ipa):
    (sound,) = features(ipa)
    return sound


@pytest.mark.parametrize(
    ("ipa", "description"),
    [
        ("p", "voiceless bilabial stop"),
        ("ɓ", "voiced bilabial stop"),
        ("kʼ", "voiceless velar stop"),
        ("g", "voiced velar stop"),
        ("ɱ", "voiced labiodental nasal"),
        ("p̪", "voiceless labiodental stop"),
        ("n̥", "voiceless alveolar nasal"),
        ("t̪", "voiceless dental stop"),
        ("s̪", "voiceless alveolar fricative"),
        ("ð", "voiced dental fricative"),
        ("ç", "voiceless palatal fricative"),
        ("c\u0327", "voiceless palatal fricative"),
        ("ʁ", "voiced uvular fricative"),
        ("ɦ", "voiced glottal fricative"),
        ("r", "voiced alveolar trill"),
        ("ɽ", "voiced retroflex tap"),
        ("ʎ", "voiced palatal approximant"),
        ("tʃ", "voiceless postalveolar affricate"),
        ("d͡ʒ", "voiced postalveolar affricate"),
        ("ʦ", "voiceless alveolar affricate"),
        ("tɕʰ", "voiceless alveolopalatal affricate"),
        ("ʈʂ", "voiceless retroflex affricate"),
    ],
)
def test_consonants_have_their_place_on_the_chart(ipa, description):
    sound = one(ipa)
    assert (
        f"{'voiced' if sound.voiced else 'voiceless'} {sound.place} {sound.manner}" == description
    )


def test_unicode_agrees_where_its_names_tell():
    for letter, place in NAMED.items():
        assert place.upper() in unicodedata.name(letter)
        assert one(letter).place == place


def test_vowels_are_in_the_order_of_the_chart():
    for column in ("iɪeɛæa", "uʊoɔɒ", "ɨɘəɜɐ"):
        heights = [one(vowel).height for vowel in column]
        assert heights == sorted(set(heights), reverse=True)
    for row in ("iɨɯ", "yʉu", "ɛɜʌ", "aɑ"):
        backnesses = [one(vowel).backness for vowel in row]
        assert backnesses == sorted(set(backnesses))
    assert {letter for letter in CHART if one(letter).rounding} == set("yʉuʏʊøɵoœɞɔɶɒʍwɥ")


def test_diacritics_change_one_feature():
    assert one("ɐ̃").nasal and one("õ").nasal and not one("o").nasal
    assert one("tː").long and one("a:").long and one("pʰ").aspirated
    assert one("kʷ").rounding == 1 and one("n̩").syllabic and not one("u̯").syllabic
    assert one("lʲ").secondary == one("tsʲ").secondary == one("tʲsʲ").secondary == "palatal"
    assert one("ɫ") == one("lˠ") and one("ɚ") == one("ə˞")
    assert one("e").height > one("e̞").height > one("ɛ").height
    assert one("ˈá˥") == one("a")
    assert all(one(vowel).is_vowel for vowel in "ɿʅᵻ")


def test_diphthongs_and_clusters_have_a_sound_for_each_letter():
    assert features("aɪ") == (one("a"), one("ɪ"))
    assert features("p͡f") == (one("p"), one("f"))


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("həˈloʊ", "h ə l ˈoʊ"),
        ("'tʃɜ:tʃ", "tʃ ˈɜː tʃ"),
        ("ˌʌndɚˈstænd", "ˌʌ n d ɚ s t ˈæ n d"),
        ("ˈbʌ.tn̩", "b ˈʌ t n̩"),
        ("ˈkɔːt.ʃɪp", "k ˈɔː t ʃ ɪ p"),
        ("kõsejˈsɐ̃w̃", "k õ s e j s ˈɐ̃ w̃"),
        ("ˈpai̯ t͡ɕʰjɛn˥˩", "p ˈai̯ t͡ɕʰ j ɛ n"),
        ("ᵐbá", "ᵐb a"),
    ],
)
def test_transcriptions_split_into_phones(text, phones):
    assert split_ipa(text) == unicodedata.normalize("NFC", phones).split()


@pytest.mark.parametrize("text", ["Hello", "ж", "a?", "ʲ", "😀"])
def test_what_is_not_ipa_is_refused(text):
    for read in (features, split_ipa):
        with pytest.raises(MimikaError, match="is not IPA"):
            read(text)


@given(st.lists(st.tuples(st.sampled_from(CHART), st.sampled_from(["", "ː", "ʲ", "\u0303"]))))
def test_splitting_loses_nothing(letters):
    text = "".join(map("".join, letters))
    assert "".join(split_ipa(text)) == unicodedata.normalize("NFC", text)


@given(st.text(CHART + "ˈˌːʲʰ\u0303\u0361\u032f .A!") | st.text())
def test_any_text_gives_phones_or_one_line(text):
    try:
        assert all(features(phone) for phone in split_ipa(text))
    except MimikaError as error:
        assert "\n" not in str(error)
