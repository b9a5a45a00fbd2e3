"""The mouth against the lips of speakers that it was not fitted to."""

import sys
from functools import cache, partial
from importlib import import_module

import pytest

import mimika
from tests.conftest import SHARED

pytestmark = pytest.mark.shared


@cache
def figures(emotion=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SHARED / "lipreading")
        patch.setattr(sys, "dont_write_bytecode", True)
        patch.setattr(mimika, "load", partial(mimika.load, emotion=emotion))
        judge = import_module("judge")
        clips = [clip for clip in judge.load_clips(judge.HERE) if clip.split == "others"]
        return judge.score(clips, judge.animate(clips, "phones"))


def test_the_mouth_moves_as_real_lips_do():
    # The opening's target is 0.76, which docs/articulation.md says is missed. This is a floor.
    least = {"opening_r": 0.72, "width_r": 0.60, "words_read": 0.70, "closures": 0.97}
    assert {name: figures()[name] for name in least if figures()[name] < least[name]} == {}
    assert figures()["false_closures"] <= 0.08


@pytest.mark.parametrize("emotion", ["joy", "anger"])
def test_an_emotion_costs_no_readability(emotion):
    for name, plain in figures().items():
        loss = figures(emotion)[name] - plain
        assert (loss if name == "false_closures" else -loss) <= 0.03, name
