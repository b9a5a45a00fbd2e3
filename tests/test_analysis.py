"""What a drawn face was told to show is what the analysis names."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from filming import face_model, film, pictures  # noqa: F401
from PIL import Image

import mimika
from mimika.cli import main
from mimika.motion.expressions import BASE_EMOTIONS
from mimika.motion.markers import MARKERS
from mimika.motion.visemes import ukrainian_faces
from mimika.vision.swings import SWINGS, swinging

pytestmark = pytest.mark.filterwarnings("ignore::mimika.VideoWarning")


def slides(faces, head):
    """The analysis of rest and then of each face, a second apart."""
    frames = pictures({}, *faces.values(), head=head)
    return mimika.analyze(
        film("x.mp4", frames, times=range(0, 1000 * len(frames), 1000)), neutral=0
    )


@pytest.mark.shared
@pytest.mark.parametrize("head", ["woman", "man", "child"])
def test_emotions_and_the_markers_of_the_brows_are_named(head):
    markers = {name: marker.face for name, marker in MARKERS.items() if not marker.swing}
    analysis = slides(BASE_EMOTIONS | markers, head)
    assert analysis.emotions.names[:9] == ["neutral", *BASE_EMOTIONS]
    assert analysis.markers.names[9:] == list(markers)


@pytest.mark.shared
@pytest.mark.parametrize("emotion", ["satisfaction", "disdain", "neutral"])
def test_an_emotion_is_named_through_speech(emotion):
    said = mimika.say(f'<break time="1s"/><emotion name="{emotion}">It is a fine day.</emotion>')
    said.save("x.mp4", size=(240, 270), fps=15)
    first, *_, last = said.speech.words
    names = mimika.analyze("x.mp4").emotions.names[round(first.start * 15) : round(last.end * 15)]
    assert names.count(emotion) > len(names) / 2


@pytest.mark.shared
def test_the_visemes_that_differ_most_are_named_with_little_left_over():
    names = ["п б м", "у", "о"]
    visemes = slides({name: ukrainian_faces()[name] for name in names}, "woman").visemes
    assert visemes.names == ["rest", *names]
    assert len(visemes.amounts.channels) == 16 and visemes.residual.max() < 1


@pytest.mark.shared
@pytest.mark.parametrize(("marker", "swing"), [("negation", "shake"), ("affirmation", "nod")])
def test_a_swing_of_the_head_is_found_in_its_place(marker, swing):
    text = f'Oh <marker name="{marker}"><break time="0.8s"/></marker>'
    said = mimika.say(text, still=True)
    said.save("x.mp4", size=(240, 270), fps=12)
    spans, gesture = mimika.analyze("x.mp4").spans, said.spans[0]
    assert [span.name for span in spans["head"]] == [swing]
    found = max(spans["markers"], key=lambda span: span.end - span.start)
    assert found.name == marker
    assert (found.start, found.end) == pytest.approx((gesture.start, gesture.end), abs=0.3)


@pytest.mark.parametrize(
    ("angles", "is_shake"),
    [
        ([0, 0.15, -0.15, 0.15, 0], True),
        ([0, 0.02, -0.02, 0.02, 0], False),  # too small
        ([0, 0.3, 0, 0, 0], False),  # a look aside
        ([0, 0.3, 0.3, 0.3, 0, 0, 0, 0.3], False),  # with stops between
    ],
)
def test_only_quick_strokes_to_and_fro_are_a_shake(angles, is_shake):
    curve = np.interp(np.arange(5 * len(angles)) / 5, range(len(angles)), angles)
    assert swinging(curve, 25, SWINGS["shake"]).any() == is_shake


@pytest.mark.shared
def test_an_image_is_named_with_no_neutral_face_and_the_three_reports_agree():
    name = "<i>&joy.png"
    Image.fromarray(pictures(BASE_EMOTIONS["joy"])[0]).save(name)
    assert main(["analyze", name, "-o", "x.csv", "-o", "x.JSON", "-o", "x.html"]) == 0
    with Path("x.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    content = json.loads(Path("x.JSON").read_text(encoding="utf-8"))
    assert row == {column: str(value) for column, (value,) in content["frames"].items()}
    assert row["emotion"] == content["spans"]["emotions"][0]["name"] == "joy"
    assert float(row["emotion:joy"]) == pytest.approx(1, abs=0.25)

    page = Path("x.html").read_text(encoding="utf-8")
    assert "emotion: joy" in page and "<i>" not in page and "<script" not in page
    assert set(re.findall(r'(?:src|href)="([^;"]*)', page)) == {"data:image/jpeg"}
    assert main(["analyze", name, "-o", "x.mp4"]) == 2
