"""Whisper and Piper. A test that needs an extra downloads a small model, or skips without it."""

import os
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from hearing import RATE, not_speech

import mimika
from mimika import MimikaError
from mimika.speech import extras, whisper_weights
from mimika.speech.timeline import Sound

VOICE = "en_US-john-medium"
TEXT = "My brother bought 25 purple balloons at the market."

transcribe = pytest.mark.skipif(
    not find_spec("faster_whisper"), reason="needs the extra transcribe"
)
voices = pytest.mark.skipif(not find_spec("piper"), reason="needs the extra voices")
pytestmark = pytest.mark.filterwarnings("ignore::mimika.TranscriptWarning")


@pytest.fixture(scope="module")
def natural():
    return mimika.say(TEXT, voice=VOICE)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    for library in ("faster_whisper", "piper"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MimikaError, match=r'pip install "\.\[transcribe\]"'):
        mimika.sync("x.wav", transcribe=True)
    with pytest.raises(MimikaError, match=r'pip install "\.\[voices\]"'):
        mimika.say("Hello", voice=VOICE)


@voices
def test_the_lips_shut_when_the_natural_voice_falls_quiet():
    speech = mimika.say("A happy puppy, a paper map, a happy hippo.", voice=VOICE).speech

    def loudness(start, end):
        return speech.sound.samples[
            slice(*(round(t * speech.sound.rate) for t in (start, end)))
        ].std()

    closures = [
        (p.start, after)
        for p, after in zip(speech.phones, speech.phones[1:], strict=False)
        if p.ipa == "p"
    ]
    quiet = [loudness(s + 0.02, s + 0.04) < loudness(v.start, v.end) / 3 for s, v in closures]
    assert len(quiet) == 8 and sum(quiet) >= 7


@voices
def test_a_voice_comes_from_a_folder_too_and_a_second_run_asks_for_nothing(natural, monkeypatch):
    import huggingface_hub

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None, raising=False)
    file = f"en/en_US/john/medium/{VOICE}.onnx"
    folder = (extras.download("rhasspy/piper-voices", [file], "voices") / file).parent
    again = mimika.say(TEXT, voice=folder, head="child")
    assert np.array_equal(again.speech.sound.samples, natural.speech.sound.samples)
    assert [word.text for word in again.speech.words] == TEXT.split()
    assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@voices
def test_a_bad_voice_gets_one_line(tmp_path):
    (tmp_path / "x.onnx").write_text("no model")
    for voice, lang, cause in [
        ("Ann", None, "unknown voice"),
        (tmp_path, None, "cannot load the voice"),
        (VOICE, "hu", "speaks English"),
    ]:
        with pytest.raises(MimikaError, match=cause):
            mimika.say("Hello", voice=voice, lang=lang)


@voices
@transcribe
def test_whisper_gives_the_words_and_they_are_aligned(natural, tmp_path):
    source = extras.download("openai/whisper-tiny", whisper_weights.FILES, "transcribe")
    whisper_weights.convert(source, tmp_path)
    sound, wait = natural.speech.sound, 40
    late = Sound(np.pad(sound.samples / 1000, (wait * sound.rate, 0)), sound.rate)
    words = mimika.sync(late, transcribe=tmp_path).speech.words
    assert " ".join(word.text for word in words).replace("twenty-five", "25") == TEXT
    wanted = [word.start + wait for word in natural.speech.words]
    assert [word.start for word in words] == pytest.approx(wanted, abs=0.05)


@transcribe
def test_whisper_makes_up_no_words_for_music():
    music = Sound(np.float32(not_speech()["chords"]), RATE)
    assert not mimika.sync(music, transcribe="tiny").speech.words


@transcribe
def test_a_bad_whisper_model_gets_one_line(tmp_path):
    for model, cause in [("huge", "unknown Whisper model"), (tmp_path, "it has no config")]:
        with pytest.raises(MimikaError, match=cause):
            mimika.sync("x.wav", transcribe=model)
