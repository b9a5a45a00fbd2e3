"""From a recording to the face, with the real acoustic model."""

import io
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from hearing import RATE, grid_clips, not_speech, vowel
from praatio import textgrid
from scipy import signal
from scipy.io import wavfile

import mimika
from mimika import MimikaError, TranscriptWarning
from mimika.cli import main
from mimika.formats.recording import read
from mimika.speech.synthesis import speak
from mimika.speech.timeline import Sound

TEXT = "My brother bought 25 blue balloons. We watched them float above the church."
SRT = f"1\n00:00:00,000 --> 00:00:09,000\n<i>{TEXT}</i>\n"
WAYS = [{}, {"live": True}]

pytestmark = pytest.mark.filterwarnings("error::mimika.TranscriptWarning")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def said():
    return speak(TEXT, voice="man")


@pytest.fixture
def line(said):
    wavfile.write("line.wav", said.sound.rate, said.sound.samples)
    return "line.wav"


@pytest.fixture(scope="module")
def real(shared):
    """Twenty real sentences as one recording, and the corpus's words and times."""
    clips, words, reached = [], [], 0
    for samples, own in grid_clips(shared, 20):
        clips.append(samples)
        spelled = {"a": "eh", "z": "zed"}
        words += [(spelled.get(w, w), reached + start, reached + end) for w, start, end in own]
        reached += len(samples) / RATE
    return Sound(np.concatenate(clips, dtype=np.float32), RATE), words


def starts(speech):
    return np.array([word.start for word in speech.words])


def jaw(samples, **options):
    return mimika.sync(Sound(np.float32(samples), RATE), **options).motion["jawOpen"]


def lag(sound, original):
    """Seconds by which one sound is late against another, and how alike the two are."""
    a, b = (signal.resample_poly(each.samples, 48_000, each.rate) for each in (sound, original))
    likeness = signal.correlate(a, b) / np.sqrt((a @ a) * (b @ b))
    return (likeness.argmax() - len(b) + 1) / 48_000, likeness.max()


def test_a_transcript_gives_the_phones_of_say_at_the_sounds_times(said):
    music = not_speech()["chords"]
    late = np.r_[signal.resample_poly(music, said.sound.rate, RATE), said.sound.samples]
    speech = mimika.sync(Sound(np.float32(late), said.sound.rate), text=TEXT).speech
    assert [phone.ipa for phone in speech.phones] == [phone.ipa for phone in said.phones]
    assert [word.text for word in speech.words] == TEXT.split()
    errors = np.abs(starts(speech) - starts(said) - len(music) / RATE)
    assert np.median(errors) < 0.025 and errors.max() < 0.12


def test_a_transcripts_contacts_and_rounding_survive_the_sound(said):
    animation = mimika.sync(said.sound, text=TEXT, still=True)
    motion = animation.motion
    for channel, sounds, least in [
        ("lips_close", ("b", "m"), 1),
        ("lip_bite", ("f", "v"), 1),
        ("lips_round", ("uː", "w"), 0.35),
    ]:
        own = [phone for phone in animation.speech.phones if phone.ipa in sounds]
        spans = [slice(round(p.start * motion.fps), round(p.end * motion.fps)) for p in own]
        assert min(motion[channel][span].max() for span in spans) >= least


@pytest.mark.shared
def test_real_words_are_timed_as_the_corpus_times_them(real):
    sound, words = real
    found = mimika.sync(sound, text=" ".join(word for word, _, _ in words)).speech.words
    errors = np.subtract([(w.start, w.end) for w in found], [word[1:] for word in words])
    assert np.mean(np.abs(errors) < 0.0251) > 0.8


@pytest.mark.shared
def test_a_wrong_transcript_names_the_place_and_the_lips_follow_the_sound(real):
    sound, words = real
    index = next(i for i, (word, _, _) in enumerate(words) if word == "please" and i > 6)
    text = [word for word, _, _ in words]
    text[index] = "garage"
    with pytest.warns(TranscriptWarning, match='"garage" does not match the sound') as caught:
        animation = mimika.sync(sound, text=" ".join(text))
    (warning,) = caught
    minutes, seconds = str(warning.message).split()[0].split(":")
    start = words[index][1]
    assert 60 * int(minutes) + float(seconds) == pytest.approx(start, abs=0.15)
    frames = slice(*(round(time * animation.motion.fps) for time in (start - 0.05, start + 0.15)))
    assert animation.motion["lips_close"][frames].max() == 1


@pytest.mark.shared
@pytest.mark.parametrize("gain", [1e-4, 20])
def test_a_quiet_or_clipped_recording_moves_the_mouth_as_much(real, gain):
    good = real[0].samples[: 20 * RATE]
    usual, spoilt = jaw(good), jaw(np.clip(good / np.abs(good).max() * gain, -1, 1))
    assert spoilt.mean() == pytest.approx(usual.mean(), rel=0.15)
    assert np.corrcoef(usual, spoilt)[0, 1] > 0.8


@pytest.mark.parametrize("name", not_speech())
def test_what_is_not_speech_leaves_the_mouth_at_rest(name):
    assert not jaw(not_speech()[name]).any()


def test_a_held_vowel_stays_held():
    held = jaw(np.pad(vowel("ɑ", 12), RATE))[300:-300]
    assert held.min() > 0.3 and np.ptp(held) < 0.15


def test_live_is_the_streams_own_motion(said):
    samples = np.float32(signal.resample_poly(said.sound.samples, RATE, said.sound.rate))
    pcm = np.rint(samples * 2**15).astype("<i2")
    live = mimika.Live()
    streamed = np.vstack([live.push(pcm).values, live.flush().values])
    wavfile.write("x.wav", RATE, pcm)
    assert np.allclose(
        mimika.sync("x.wav", live=True, still=True).motion.values, streamed, atol=1e-3
    )

    command = [sys.executable, "-m", "mimika", "sync", "--live", "-", "-o", "pipe.fap"]
    subprocess.run(command, input=pcm.tobytes(), check=True)
    assert main(["sync", "--live", "x.wav", "-o", "file.fap"]) == 0
    assert Path("pipe.fap").read_bytes() == Path("file.fap").read_bytes()


def test_subtitles_go_in_and_timed_words_come_out(line, said):
    Path("line.txt").write_text(SRT, encoding="utf-16", newline="\r\n")
    assert main(f"sync {line} --text-file line.txt -o x.TextGrid -o x.vtt".split()) == 0
    grid = textgrid.openTextgrid("x.TextGrid", includeEmptyIntervals=False)
    assert [entry.label for entry in grid.getTier("words").entries] == TEXT.split()
    again = mimika.sync(line, text=Path("x.vtt")).speech
    assert list(starts(again)) == [entry.start for entry in grid.getTier("words").entries]


def test_each_mismatch_is_one_line_on_stderr(line, capsys):
    text = TEXT.replace("We", "Then it snowed for six weeks. We")
    assert main(["sync", line, "--text", text, "-o", "x.fap"]) == 0
    (message,) = capsys.readouterr().err.splitlines()
    assert message.startswith("mimika: 0:0")
    assert 'blue balloons.": "Then it snowed for six weeks." ' in message


@pytest.mark.parametrize("name", ["x.mp4", "x.webm"])
def test_a_video_carries_the_recording_on_time(line, said, name):
    mimika.sync(line).save(name, size="32x32", fps=2)
    seconds, likeness = lag(read(Path(name)), said.sound)
    assert abs(seconds) < 0.002 and likeness > 0.97


def test_a_slowed_recording_keeps_its_pitch():
    mimika.sync(Sound(vowel("ɑ", 1, pitch=125), RATE)).save("x.wav", speed=0.5)
    slow = read(Path("x.wav"))
    likeness = signal.correlate(slow.samples, slow.samples)[len(slow.samples) - 1 :]
    assert RATE / (40 + likeness[40:400].argmax()) == pytest.approx(125, rel=0.02)
    assert slow.duration == 2


def test_convert_adds_a_recording_to_timed_phones(line, said):
    assert main(["say", TEXT, "--head", "man", "-o", "x.TextGrid"]) == 0
    assert main(f"convert x.TextGrid --audio {line} -o x.wav".split()) == 0
    assert lag(read(Path("x.wav")), said.sound) == pytest.approx((0, 1), abs=1e-3)
    wavfile.write("short.wav", RATE, np.zeros(RATE, np.int16))
    with pytest.raises(MimikaError, match=r"short\.wav ends at 1\.0 s"):
        mimika.load("x.TextGrid", audio="short.wav")


def test_no_input_is_written_over(line):
    Path("x.vtt").write_text(SRT)
    mimika.say("Hi").save("x.TextGrid")
    before = Path(line).read_bytes()
    for animation in (mimika.sync(line, live=True), mimika.load("x.TextGrid", audio=line)):
        with pytest.raises(MimikaError, match="it is the input"):
            animation.save(line)
    with pytest.raises(MimikaError, match="it is the input"):
        mimika.sync(line, text=Path("x.vtt")).save("x.vtt")
    assert Path(line).read_bytes() == before and Path("x.vtt").read_text() == SRT


@pytest.mark.parametrize("options", [*WAYS, {"text": "Hello there"}])
@pytest.mark.parametrize("length", [1, 100, 44_100])
def test_a_tiny_or_nan_recording_gives_a_face_at_rest(options, length):
    wavfile.write("x.wav", 44_100, np.full(length, np.nan, np.float32))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        animation = mimika.sync("x.wav", **options)
    assert len(caught) == ("text" in options)
    assert animation.motion["jawOpen"].max() < 0.02
    animation.save("x.fap", "x.vtt", "x.TextGrid", "y.wav")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("none.wav", "cannot read none.wav"),
        ("line.wav --text hi --live", "not allowed with"),
        ("line.wav --text hi --whisper tiny", "choose one of"),
        ("line.wav --live --clarity casual", "one clarity"),
        ("line.wav --text line.srt", "--text-file"),
        ("line.wav --text=", "nothing to say"),
        ("line.wav --text Привіт", "--lang uk"),
        ("line.wav --lang elvish", "unknown language"),
        ("line.wav --rate 8000", "standard input"),
        ("- --rate 16", "from 8000"),
        ("-", "standard input is empty"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause, line, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    assert main(["sync", *arguments.split(), "-o", "x.fap"]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message and not Path("x.fap").exists()
