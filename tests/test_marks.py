"""What marks do to the speech and the face, in `say` and in `sync`."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mimika
from mimika import MimikaError, TranscriptWarning
from mimika.cli import main
from mimika.motion.muscles import MUSCLES

PLAIN = "My brother bought purple balloons at the market today."
SMILE, FROWN, RAISED = "zygomatic_major_left", "lateral_corrugator_left", "frontalis_outer_left"


def say(text, **options):
    return mimika.say(text, still=True, **options)


def around(words, opening):
    return PLAIN.replace(words, f"<{opening}>{words}</{opening.split()[0]}>")


def word(animation, text):
    return next(each for each in animation.speech.words if each.text.strip(".,?") == text)


def during(animation, channel, text):
    own, fps = word(animation, text), animation.motion.fps
    return animation.motion[channel][round(own.start * fps) + 1 : round(own.end * fps)]


def samples(animation, start, end):
    sound = animation.speech.sound
    return sound.samples[round(start * sound.rate) : round(end * sound.rate)]


def length(each):
    return each.end - each.start


@pytest.fixture(scope="module")
def plain():
    return say(PLAIN)


@pytest.mark.parametrize(
    ("opening", "channel"),
    [
        ('emotion name="anger"', FROWN),
        ('marker name="yes-no-question"', RAISED),
        ('muscle name="frontalis_outer"', RAISED),
        ('gaze direction="left"', "eyeLookOutLeft"),
        ("blink", "eyeBlinkRight"),
    ],
)
def test_a_mark_is_held_over_its_words_and_leaves_the_speech_alone(opening, channel, plain):
    marked = say(around("purple balloons", opening))
    held = np.r_[during(marked, channel, "purple"), during(marked, channel, "balloons")]
    assert held.min() > 0.7 and np.ptp(held) < 1e-5
    assert not during(marked, channel, "My").any() and not during(marked, channel, "today").any()
    assert np.abs(np.diff(marked.motion[channel])).max() < held[0] / 10  # it sets in, and lets go
    assert marked.speech.words == plain.speech.words and marked.speech.phones == plain.speech.phones
    assert np.array_equal(marked.motion["lips_close"], plain.motion["lips_close"])


def test_a_muscles_strength_is_a_share_of_its_own_scale():
    motion = say(around("purple", 'muscle name="frontalis_inner_left" strength="50%"')).motion
    assert motion["frontalis_inner_left"].max() == MUSCLES["frontalis_inner_left"] / 2
    assert not motion["frontalis_inner_right"].any()


def test_the_innermost_emotion_is_shown():
    inner = around("balloons", 'emotion name="anger"')
    for animation in (say(f'<emotion name="joy">{inner}</emotion>'), say(inner, emotion="joy")):
        assert not during(animation, SMILE, "balloons").any()
        for outer in ("My", "today"):
            assert during(animation, SMILE, outer).max() > 0.5
            assert not during(animation, FROWN, outer).any()


def test_an_empty_mark_plays_where_it_stands_even_at_the_end():
    animation = say("Well <blink/> then <nod/>")
    motion = animation.motion
    blink, nod = (motion[name].argmax() / motion.fps for name in ("eyeBlinkLeft", "head_pitch"))
    assert blink == pytest.approx(word(animation, "Well").end + 0.1, abs=0.05)
    assert nod > word(animation, "then").end and motion["head_pitch"].max() > 0.1
    assert motion["head_pitch"][-1] < 0.001
    assert len(motion) / motion.fps == pytest.approx(animation.speech.sound.duration, abs=0.01)


@pytest.mark.parametrize("pause", ['break time="1.5s"', 'pause time="1500ms"'])
def test_a_pause_is_silent_and_as_long_as_it_says(pause):
    animation = say(f'One, <emotion name="joy"><{pause}/></emotion> two')
    one, two = animation.speech.words
    assert two.start - one.end == pytest.approx(1.5, abs=0.001)
    assert not samples(animation, one.end + 0.1, two.start - 0.1).any()
    assert samples(animation, two.start, two.end).std() > 0.01
    assert animation.motion[SMILE][round((one.end + 0.75) * animation.motion.fps)] > 1


@pytest.mark.parametrize(("opening", "factor"), [('prosody rate="50%"', 2), ("rate speed=2", 0.5)])
def test_a_rate_changes_only_its_words_and_the_sound_follows(opening, factor, plain):
    marked = say(around("purple balloons", opening))
    for old, new in zip(plain.speech.words, marked.speech.words, strict=True):
        wanted = factor if old.text in ("purple", "balloons") else 1
        assert length(new) / length(old) == pytest.approx(wanted)
    old, new = (word(each, "market") for each in (plain, marked))
    before, after = samples(plain, old.start, old.end), samples(marked, new.start, new.end)
    assert np.abs(np.correlate(after, before[2:-2])).max() == pytest.approx(before @ before, 0.02)


def test_emphasis_is_longer_and_louder_and_lifts_the_brows(plain):
    marked = say(around("purple", 'emphasis level="strong"'))

    def prominence(animation):
        purple, other = (word(animation, text) for text in ("purple", "market"))
        loud, usual = (samples(animation, each.start, each.end).std() for each in (purple, other))
        return np.array([length(purple) / length(other), loud / usual])

    assert np.all(prominence(marked) > 1.3 * prominence(plain))
    assert during(marked, RAISED, "purple").min() > 0.5
    assert np.abs(marked.speech.sound.samples).max() <= 1


def test_a_word_has_its_own_pronunciation_and_captions_show_no_tags(tmp_path):
    text = '<phoneme alphabet="ipa" ph="ʃɪˈvɔn">Siobhan</phoneme>, <sub alias="map">X</sub> <nod/>!'
    assert main(["say", text, "-o", str(tmp_path / "x.vtt")]) == 0
    assert "".join(phone.ipa for phone in say(text).speech.phones) == "ʃɪvɔnmæp"
    assert [each.text for each in say(text).speech.words] == ["Siobhan,", "X!"]
    captions = (tmp_path / "x.vtt").read_text()
    assert "Siobhan" in captions and not any(tag in captions for tag in ("ph", "sub", "nod"))


def test_speak_names_the_language_unless_the_option_does():
    text = '<speak xml:lang="pt-BR">dia</speak>'
    assert say(text).speech.phones == say("dia", lang="pt-BR").speech.phones
    assert say(text, lang="en").speech.phones == say("dia").speech.phones


PIECES = [
    *("go", "不", "3.5", "/ba/", " ", "\n", ", ", "?", "<", "&", "😀", "<nod/>", "<p>", "</p>"),
    *('<break time="0s"/>', "<break/>", '<marker name="topic"/>', "<emphasis>no</emphasis>"),
    *(
        '<emotion name="joy"> </emotion>',
        '<rate speed="2">a<break/></rate>',
        "<sub alias=1>.</sub>",
    ),
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_marks_give_orderly_speech_or_one_error(text):
    with suppress(MimikaError):
        animation = say(f"{text} me {text}", signing=True)
        times = [time for phone in animation.speech.phones for time in (phone.start, phone.end)]
        assert np.diff([0, *times, animation.speech.sound.duration]).min() > -1e-6
        assert np.isfinite(animation.motion.values).all()


@pytest.mark.skipif(not find_spec("piper"), reason="needs the extra voices")
def test_marks_work_in_a_natural_voice():
    text = 'My brother <break time="1s"/> bought <emotion name="anger">purple</emotion> balloons.'
    animation = say(text, voice="en_US-john-medium")
    assert word(animation, "bought").start - word(animation, "brother").end == pytest.approx(1)
    assert during(animation, FROWN, "purple").min() > 1 and not during(animation, FROWN, "My").any()


SUBTITLES = """1
00:00:00,000 --> 00:00:01,000
<i>My brother</i> bought <emotion name="anger">purple

2
00:00:01,000 --> 00:00:04,000
balloons</emotion> at the <break time="5s"/> market today.
"""


@pytest.mark.filterwarnings("ignore::mimika.TranscriptWarning")
@pytest.mark.parametrize(
    "text",
    [
        around("purple balloons", 'emotion name="anger"'),
        SUBTITLES,
        "WEBVTT\r\n\r\n" + SUBTITLES.replace(",000", ".000").replace("\n", "\r\n"),
    ],
    ids=["plain", "srt", "vtt"],
)
def test_a_transcripts_marks_fall_on_the_recordings_words(text, plain):
    synced = mimika.sync(plain.speech.sound, text=text, still=True)
    assert [each.text for each in synced.speech.words] == PLAIN.split()
    assert synced.speech.duration == plain.speech.duration
    angry = np.flatnonzero(synced.motion[FROWN] == synced.motion[FROWN].max()) / synced.motion.fps
    wanted = word(plain, "purple").start, word(plain, "balloons").end
    assert angry[[0, -1]] == pytest.approx(wanted, abs=0.1)


def test_marks_keep_their_words_where_the_recording_lacks_some(plain):
    unsaid = '<emotion name="joy">It snowed for six weeks in a cold and windy town.</emotion> '
    with pytest.warns(TranscriptWarning):
        text = unsaid + around("market", 'emotion name="anger"')
        synced = mimika.sync(plain.speech.sound, text=text, still=True)
    assert during(synced, FROWN, "market").min() > 1
    assert not synced.motion[SMILE].any()


def test_a_bad_mark_in_subtitles_gets_the_files_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    escaped = SUBTITLES.replace("My", "&lt;blnk/&gt;")
    Path("x.srt").write_text(escaped.replace("today", "<blnk/>"), newline="\r\n")
    assert main(["sync", "unread.wav", "--text-file", "x.srt", "-o", "x.fap"]) == 2
    message = "mimika: line 7: unknown element <blnk>: did you mean <blink>?\n"
    assert capsys.readouterr().err == message
