"""A speaker's model learns a known way of speaking, and its file keeps it."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from filming import face_model  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st

import mimika
from mimika.cli import main
from mimika.motion.resampling import resample
from mimika.vision.puppet import OPENING, WIDTH, faps_of, total
from mimika.vision.speaker import read_speaker, write_speaker
from mimika.vision.tracking import Track
from mimika.vision.training import learn_speaker, prepare, principal_components

FIRST_VERSION = Path(__file__).parent / "speakers" / "version-1.speaker"
TEXT = (
    "We saw two blue boats moving slowly past the beach and each of them had a tall green sail "
    "so my sister who loves the sea took a photo of both before they were gone "
)
LATE = 0.12


def lesson(text, *, late=LATE):
    """A person who spreads their lips where Mimika rounds them, filmed with a delay."""
    said = mimika.say(text, still=True)
    motion = resample(said.motion, 25)
    swapped = {"lips_round": "lips_spread", "lips_spread": "lips_round"}
    motion = mimika.Motion(25, tuple(swapped.get(c, c) for c in motion.channels), motion.values)
    faps = np.roll(faps_of(motion), round(late * 25), axis=0)
    track = Track(25, faps, np.ones(len(faps), bool), np.zeros((len(faps), 3)))
    return prepare("take", track, said.speech.sound, mimika.sync(said.speech.sound, still=True))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    with warnings.catch_warnings(record=True, action="always") as caught:
        speaker = learn_speaker([lesson(TEXT + " ".join(TEXT.split()[::-1]))])
    path = tmp_path_factory.mktemp("models") / "x.speaker"
    write_speaker(speaker, path)
    return path, [str(warning.message) for warning in caught]


@pytest.fixture(scope="module")
def unheard():
    return mimika.say("Please move my shoes", still=True)


def test_the_report_finds_the_delay_and_beats_the_default(trained):
    path, messages = trained
    report = read_speaker(path).report
    assert report["offset_seconds"] == pytest.approx(LATE, abs=0.03)
    for way in ("recording", "live"):
        assert report[way]["speaker"]["width_r"] > 0.5 > 0 > report[way]["default"]["width_r"]
    assert any("too little video" in message for message in messages)


@pytest.mark.parametrize("way", [{}, {"live": True}, {"text": "Please move my shoes"}])
def test_sync_speaks_new_words_in_that_way_and_keeps_the_contacts(trained, unheard, way):
    usual, own = (
        mimika.sync(unheard.speech.sound, still=True, speaker=speaker, **way).motion
        for speaker in (None, trained[0])
    )
    before, after = faps_of(usual), faps_of(own)
    assert np.corrcoef(total(before, WIDTH), total(after, WIDTH))[0, 1] < -0.3
    assert np.corrcoef(total(before, OPENING), total(after, OPENING))[0, 1] > 0.6
    assert np.all(own["lips_close"] >= usual["lips_close"])
    assert np.array_equal(own["cue_voice"], usual["cue_voice"])


def test_cheeks_that_fill_leave_the_persons_width_alone(trained):
    speaker = read_speaker(trained[0])
    amounts = np.zeros((2, len(speaker.components)))
    usual = mimika.Motion(50, ("cheekPuff",), np.float32([[0], [0.12]]))
    motion = speaker.restyle(usual, amounts)
    assert np.array_equal(motion["cheekPuff"], usual["cheekPuff"])
    assert np.ptp(total(faps_of(motion), WIDTH)) < np.ptp(total(faps_of(usual), WIDTH)) / 4


def test_a_stream_does_not_depend_on_its_cuts_or_on_the_stream_before(trained, unheard):
    live, samples = mimika.Live(speaker=trained[0]), unheard.speech.sound.samples[:16000]

    def played(pieces):
        return np.vstack([motion.values for motion in [*map(live.push, pieces), live.flush()]])

    assert played(np.split(samples, [0, 7, 3000, 3320, 9000])) == pytest.approx(
        played([samples]), abs=0.01
    )
    assert live.push(samples).channels == live.channels


def test_too_little_video_or_another_voice_is_refused():
    short = lesson("Please move my blue shoes")
    with pytest.raises(mimika.MimikaError, match="too little video"):
        learn_speaker([short])
    short.track.faps[:] = 0
    with (
        pytest.warns(match="left out"),
        pytest.raises(mimika.MimikaError, match="no video is left"),
    ):
        learn_speaker([short])


def test_the_fewest_components_that_hold_97_percent_are_kept():
    variances = [1.0, 80, 3, 15, 1]
    rows = np.random.default_rng(0).normal(size=(20000, 5)) * np.sqrt(variances)
    _, components, share = principal_components(rows)
    assert np.abs(components).argmax(axis=1).tolist() == [1, 3, 2]
    assert share == pytest.approx(0.98, abs=0.003)


def test_a_file_of_the_first_version_still_plays(unheard):
    """Its lower lip drops with the chance of an /i/. One input is a sound that no model knows."""
    motion = mimika.sync(unheard.speech.sound, speaker=FIRST_VERSION, still=True).motion
    opening = total(faps_of(motion), OPENING)
    middles = {p.ipa[0]: round((p.start + p.end) / 2 * motion.fps) for p in unheard.speech.phones}
    assert opening[middles["i"]] > 100 + 2 * opening[middles["ʃ"]]


@given(st.data(), st.sampled_from([None, "x", [], [[]], -1, 1e300, float("nan"), {}, [1, [2]]]))
def test_a_damaged_file_plays_or_gets_one_line(tmp_path_factory, data, junk):
    content = inner = json.loads(FIRST_VERSION.read_text(encoding="utf-8"))
    while True:
        key = data.draw(
            st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner))))
        )
        if not (isinstance(inner[key], dict | list) and inner[key] and data.draw(st.booleans())):
            break
        inner = inner[key]
    inner[key] = junk
    path = tmp_path_factory.getbasetemp() / "damaged.speaker"
    path.write_text(json.dumps(content))
    try:
        live = mimika.Live(speaker=path)
    except mimika.MimikaError as error:
        assert "\n" not in str(error)
    else:
        assert np.isfinite(live.push(np.ones(3200)).values).all()


def test_a_later_version_and_other_files_are_named_for_what_they_are():
    Path("later").write_text(json.dumps({"format": "mimika-speaker", "version": 2}))
    Path("deep").write_text("[" * 100_000)
    for name, cause in {
        "later": "later Mimika",
        "deep": "not a speaker",
        "no": "cannot read",
    }.items():
        with pytest.raises(mimika.MimikaError, match=cause):
            mimika.Live(speaker=name)


def test_training_never_replaces_what_is_not_a_model(capsys):
    for name in ("a.mp4", "b.mp4"):
        Path(name).write_bytes(b"video")
    assert main(["train", "-o", "a.mp4", "b.mp4"]) == 2
    assert "is not a speaker model" in capsys.readouterr().err
    assert Path("a.mp4").read_bytes() == b"video"
