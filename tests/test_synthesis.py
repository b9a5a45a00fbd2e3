"""Text to timed phones, words and sound."""

import os
import shutil
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import espeakng_loader
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimika.errors import MimikaError
from mimika.speech import espeak
from mimika.speech.languages import all_languages, find_language
from mimika.speech.phonetics import features
from mimika.speech.synthesis import pronounce, speak
from mimika.speech.words import MAX_CHARACTERS

SENTENCES = {
    "en": "Peter put a big paper bag by the church. Good dogs take tea at the judge's cottage.",
    "pt-BR": "Conceição, eu me lembro muito bem! O papai acabou, e a tia gosta de bolo quente.",
    "hu": "Azonban a papa kettő tyúkot dobott a gyereknek. Csak egy cica bújt be, éppen több.",
    "uk": "Привіт, батько купив добрий чай. Це дуже гарне життя, і бджола дзвенить біля ґанку.",
    "zh": "你好，爸爸怕大太阳。他在中国吃饭，看见熊猫跑步。",
}


def loudness(speech, start, end):
    samples = speech.sound.samples[
        round(start * speech.sound.rate) : round(end * speech.sound.rate)
    ]
    return float(np.sqrt(np.mean(samples**2)))


def is_stop(phone):
    return features(phone.ipa)[0].manner in ("stop", "affricate")


def written(text, lang="en"):
    return [word for word, _ in pronounce(text, lang=lang)]


def phones_of(text, lang="en"):
    return [phone.ipa for _, word in pronounce(text, lang=lang) for phone in word]


def assert_in_order(speech):
    for spans in (speech.phones, speech.words):
        assert all(span.start < span.end for span in spans)
        assert all(first.end <= second.start for first, second in pairwise(spans))
    assert speech.duration == speech.sound.duration


def assert_stops_start_at_their_closures(speech, phones):
    """A closure is quiet from its start, and the vowel before it is not yet over."""
    stops = [(before, phone) for before, phone in pairwise(phones) if is_stop(phone)]
    assert len(stops) >= 8
    for before, stop in stops:
        assert loudness(speech, stop.start + 0.002, stop.start + 0.012) < 0.06, stop
        assert loudness(speech, stop.start, stop.end) > 0.002, stop  # it holds its burst
        if before.stressed is not None and before.end == stop.start:
            assert loudness(speech, stop.start - 0.015, stop.start) > 0.003, stop


@pytest.mark.parametrize("voice", ["woman", "man", "child"])
@pytest.mark.parametrize("lang", SENTENCES)
def test_stops_start_at_their_closures(lang, voice):
    speech = speak(SENTENCES[lang], lang=lang, voice=voice)
    assert_in_order(speech)
    assert_stops_start_at_their_closures(speech, speech.phones)


@pytest.mark.parametrize("word", ["pea", "bee", "tea", "key", "cheese", "jeep", "/pa/"])
def test_a_first_stop_closes_before_any_sound(word):
    speech = speak(word)
    first_sound = np.flatnonzero(np.abs(speech.sound.samples) > 0.002)[0] / speech.sound.rate
    assert speech.phones[0].start == pytest.approx(0.25, abs=0.001)
    assert speech.phones[0].start + 0.05 < first_sound < speech.phones[0].end
    assert speech.duration - speech.phones[-1].end == pytest.approx(0.35, abs=0.001)


def test_phones_keep_step_with_the_sound_for_ten_minutes():
    speech = speak(f"{SENTENCES['en']} " * 90)
    assert speech.duration > 600
    assert len(speech.words) == 90 * len(SENTENCES["en"].split())
    assert_in_order(speech)
    assert_stops_start_at_their_closures(speech, speech.phones[-100:])
    for before, after in pairwise(speech.phones):
        assert before.end == after.start or loudness(speech, before.end, after.start) == 0


@pytest.mark.parametrize("text", ["peter piper picked " * 60, "9" * 300, f"/{'pataka' * 80}/"])
def test_a_text_with_no_pause_is_sounded_to_its_end(text):
    speech = speak(text)
    vowels = [phone for phone in speech.phones if phone.stressed is not None]
    assert len(vowels) >= 240
    assert min(loudness(speech, vowel.start, vowel.end) for vowel in vowels) > 0.01
    assert min(vowel.end - vowel.start for vowel in vowels) > 0.02


def test_voices_rise_in_pitch_from_man_to_child():
    def pitch(voice):
        speech = speak("/ˈɑː/", voice=voice)
        vowel = speech.sound.samples[round(0.3 * speech.sound.rate) :][:2000]
        echoes = np.correlate(vowel, vowel, "full")[len(vowel) - 1 :]
        return speech.sound.rate / (45 + echoes[45:350].argmax())

    assert pitch("man") < 140 < pitch("woman") < pitch("child")


def test_the_same_text_gives_the_same_speech_in_any_order_and_thread():
    jobs = [*SENTENCES.items(), *reversed(SENTENCES.items())]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda job: speak(job[1], lang=job[0]), jobs))
    for first, second in zip(results, reversed(results), strict=True):
        assert (first.phones, first.words) == (second.phones, second.words)
        assert np.array_equal(first.sound.samples, second.sound.samples)


def test_a_long_install_path_with_spaces_and_accents(tmp_path):
    folder = tmp_path / ("Área de trabalho ő " * 9).strip()
    shutil.copytree(Path(espeakng_loader.__file__).parent, folder / "espeakng_loader")
    script = "from mimika.speech import espeak, synthesis as s; print(len(str(espeak.DATA)) > 200,"
    script += " len(s.speak('Hello').phones))"
    environment = os.environ | {"PYTHONPATH": str(folder)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == ["True", "4"]


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "Out of a box, in the 1984 film", "Out|of|a|box,|in|the|1984|film"),
        ("en", '— "Yes" — I ❤️ it…  ', '— "Yes" —|I ❤️|it…'),
        ("pt-BR", "Custa R$ 5,00.", "Custa|R$ 5,00."),
        ("zh", "他说：“好”😀，用iPhone“拍”2024年", "他|说：|“好”😀，|用|iPhone|“拍”|2024|年"),
    ],
)
def test_words_are_as_written(lang, text, words):
    assert written(text, lang) == words.split("|")


def test_each_word_has_its_own_phones_where_espeak_runs_them_together():
    words = dict(pronounce("out of a box in the rain", lang="en"))
    assert [len(phones) for phones in words.values()] == [2, 2, 1, 4, 2, 2, 3]
    words = dict(pronounce("over a basis", lang="en"))
    assert (len(words["a"]), words["basis"][0].ipa) == (1, "b")


PIECES = [*"ab1 .,/-[]<&“(）\n\0😀", "the ", "2024-03-05", "$", "/pa/", "Dr. ", "10:30", "km"]
OWN = {"en": "hat", "pt-BR": "mãe", "hu": "kettő", "uk": "вовк", "zh": "你好"}


@settings(max_examples=100)
@given(st.sampled_from(sorted(OWN)), st.lists(st.sampled_from([*PIECES, None]), max_size=12))
def test_no_written_character_is_lost(lang, pieces):
    text = "".join(piece or OWN[lang] for piece in [*pieces, " ", None])
    speech = speak(text, lang=lang)
    assert_in_order(speech)
    assert "".join(w.text for w in speech.words).replace(" ", "") == "".join(
        text.replace("\0", "").split()
    )


def test_typed_ipa_is_said_exactly():
    speech = speak("Diga /ˈbɑbə ɬyːm/ já", lang="pt-BR")
    typed = [p for p in speech.phones if speech.words[1].start <= p.start < speech.words[2].end]
    assert [phone.ipa for phone in typed] == ["b", "ɑ", "b", "ə", "ɬ", "yː", "m"]
    assert [phone.stressed for phone in typed[:4]] == [None, True, None, False]
    assert all(loudness(speech, phone.start, phone.end) > 0.003 for phone in typed)


@pytest.mark.parametrize("text", ["cat/dog/hen", "http://a.org/dog/", "/usr/dog/", "cat / dog /"])
def test_other_slashes_stay_text(text):
    assert "d ɑː ɡ" in " ".join(phones_of(text))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("I ❤️ you 👨‍👩‍👧 😀", "I you"),
        ("[[m]] it", "m it"),
        ("<break> it", "break it"),
        ("one\0two \x01three \x1b[31mfour", "one two three four"),
        (unicodedata.normalize("NFD", "café naïve"), "café naïve"),
        ("ｆｉｎｅ ﬁne", "fine fine"),
    ],
)
def test_markup_emoji_and_variant_letters_change_nothing(text, plain):
    assert phones_of(text) == phones_of(plain)


@pytest.mark.parametrize(
    ("text", "lang", "message"),
    [
        ("", "en", "nothing to say"),
        (" ?!… — $", "en", "nothing to say"),
        ("😀👍🏽", "zh", "nothing to say"),
        ("Привіт", "en", "--lang uk"),
        ("Это мы", "uk", "--lang ru"),
        ("Go to 北京", "hu", "--lang zh"),
        ("I have 3 cats", "uk", "--lang en"),
        ("Hello world", "zh", "--lang en"),
        ("これは本です", "zh", "--lang ja"),
        ("/ˈbɑ%bə/", "en", "'%'"),
        ("ˈbɑbə", "en", "between slashes"),
        ("Hello", "portugese", "did you mean pt-BR"),
        ("mae 12", "sjn", "write it in words"),
        ("Hello", "", "unknown language"),
        pytest.param("a" * (MAX_CHARACTERS + 1), "en", "longer than", id="too long"),
    ],
)
def test_bad_input_gets_one_line(text, lang, message):
    with pytest.raises(MimikaError, match=message) as error:
        speak(text, lang=lang)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en-US", "en EN en_US en_US.UTF-8 eng English"),
        ("en-GB", "en-gb en_GB en-AU"),
        ("pt-BR", "pt-BR pt_br PT por por-BR Portuguese"),
        ("pt-PT", "pt-PT"),
        ("hu", "hu hu-HU hun Hungarian"),
        ("uk", "uk uk-UA ukr ukrainian"),
        ("cmn", "zh zh-CN zh_Hant_TW cmn zho chi Mandarin Chinese"),
        ("de", "de-AT deu ger German"),
    ],
)
def test_usual_spellings_of_a_language(code, spellings):
    assert {find_language(name).code for name in spellings.split()} == {code}


def test_every_language_speaks_in_ipa():
    # Figures are the one text that suits every script. These voices have no numbers.
    words = {"kl": "aluu", "he": "שָׁלוֹם", "chr": "osiyo", "cv": "салам", "sjn": "mae"}
    assert len(all_languages()) > 120
    for language in all_languages():
        speech = speak(words.get(language.code, "1 2 3 4 5 6 7 8 9 10"), lang=language.code)
        assert_in_order(speech)
        assert all(features(phone.ipa) for phone in speech.phones), language
        assert loudness(speech, 0, speech.duration) > 0.005, language


def test_speech_goes_on_after_the_waiting_espeak_is_killed():
    before = speak("Hello")
    for process in espeak._idle:
        process.kill()
        process.wait()
    assert np.array_equal(speak("Hello").sound.samples, before.sound.samples)
