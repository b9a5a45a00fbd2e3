import string

import numpy as np
import pytest
from PIL import Image

from mimika import MimikaError
from mimika.render.captions import Captions, check_script
from mimika.render.fonts import NIGHT, draw_text, lacking
from mimika.speech.timeline import Speech, Word

ALPHABETS = {
    "Portuguese": string.ascii_lowercase + "áâãàçéêíóôõúÁÂÃÀÇÉÊÍÓÔÕÚ",
    "Hungarian": "áéíóöőúüűÁÉÍÓÖŐÚÜŰ",
    "Ukrainian": "абвгґдеєжзиіїйклмнопрстуфхцчшщьюяʼҐЄЇ",
    "simplified": "你好学习汉语们这说话聋儿，。",
    "traditional": "學習漢語們這說話聾兒臺灣",
    "IPA": "ɐɑɒæɓʙβɔɕçɗɖðʤəɘɚɛɜɝɞɟɡɠɢʛɦɧħɥʜɨɪʝɭɬɫɮʟɱɯɰŋɳɲɴøɵɸθœɶʘɹɺɾɻʀʁɽʂʃʈʉʊʋⱱʌɣɤʍχʎʏʑʐʒʔʕʰʲʷˈˌː",
}


def speech_of(text):
    words = tuple(Word(word, 1 + i, 2 + i) for i, word in enumerate(text.split()))
    return Speech((), words, len(words) + 2)


def ink(text):
    image = Image.new("RGB", (100, 80))
    draw_text(image, text, 20, 40, 40)
    return np.asarray(image)[..., 0]


@pytest.mark.parametrize("letters", ALPHABETS.values(), ids=ALPHABETS)
def test_each_letter_has_a_picture_of_its_own(letters):
    pictures = [ink(letter) for letter in letters]
    assert all(picture.any() for picture in pictures)
    assert len({picture.tobytes() for picture in pictures}) == len(letters)


@pytest.mark.parametrize("codec", ["gb2312", "big5"])
def test_the_national_character_sets_are_covered(codec):
    codes = (bytes([row, cell]) for row in range(0xB0, 0xF8, 3) for cell in range(0xA1, 0xFF, 9))
    pairs = (code.decode(codec, "ignore") for code in codes)
    characters = "".join(c for pair in pairs for c in pair if "一" <= c <= "鿿")
    assert len(characters) > 200
    assert not lacking(characters)


@pytest.mark.parametrize("sound", ["t̪", "ɐ̃", "m̩"])
def test_an_accent_sits_at_the_middle_of_its_letter(sound):
    letter = ink(sound[0])
    accent = ink(sound) - letter
    middles = [np.flatnonzero(part.any(axis=0))[[0, -1]].mean() for part in (letter, accent)]
    assert middles[1] == pytest.approx(middles[0], abs=2)


def test_a_missing_script_is_refused_and_an_emoji_left_out():
    with pytest.raises(MimikaError, match="cannot draw 'س' of 'سلام'"):
        check_script(speech_of("hello سلام"))
    check_script(speech_of("hi😀"))
    assert (ink("hi😀") == ink("hi")).all()


def test_the_mark_moves_word_by_word_and_shows_without_colour():
    captions = Captions(speech_of("one two three"), (640, 360))

    def marked_columns(time):
        grey = captions.band(time).mean(axis=2)
        return np.flatnonzero((grey > 128).mean(axis=0) > 0.7)

    assert not len(marked_columns(0.5))
    one, two, three = (marked_columns(time) for time in (1.5, 2.5, 3.5))
    assert one.max() < two.min()
    assert two.max() < three.min()
    assert not len(marked_columns(4.9))


@pytest.mark.parametrize("size", [(1280, 720), (360, 640), (200, 200)])
def test_long_text_stays_inside_a_small_band(size):
    speech = speech_of(
        "Megszentségteleníthetetlenségeskedéseitekért " + " ".join(f"word{n}" for n in range(27))
    )
    captions = Captions(speech, size)
    assert captions.height < 0.2 * size[1]
    bands = [captions.band(word.start) for word in speech.words]
    assert len({band.tobytes() for band in bands}) == len(speech.words)
    for band in bands:
        assert band.shape == (captions.height, size[0], 3)
        assert (band[[0, -1]] == NIGHT).all()
        assert (band[:, [0, -1]] == NIGHT).all()
