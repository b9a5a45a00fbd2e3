"""Speech for tests of articulation, with sounds named by their letters and not by our features."""

from dataclasses import replace
from functools import cache

import numpy as np

from mimika.motion.articulation import articulate
from mimika.motion.resampling import resample
from mimika.speech.synthesis import speak
from mimika.speech.timeline import Phone, Speech

SENTENCES = {
    "en": "My mother thinks a helpful baby may move five blue lamps. Obviously, we see two geese.",
    "pt-BR": "Conceição, o meu bebê bebe vinho? A filha do vovô fuma muito, e pula o muro aqui.",
    "hu": "A mama babot főz a konyhában, azonban Gyuri hamvas szilvát kíván. Büfé, tyúk, tíz.",
    "uk": "Мама миє вікно, а бабуся п'є каву. Фермер купив буряк, і тільки потім пішов до лісу.",
    "zh": "爸爸妈妈不吃米饭，我的朋友非常喜欢绿苹果。弟弟可以读书。",
}
VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜʌɔæɐaɑɒɚɝᵻɿʅãẽĩõũ"
RATES = [(24, 1), (25, 1), (30, 1), (60, 1), (24, 2), (25, 2), (30, 2), (60, 2)]
"""Frames a second, and speed."""


def timed(transcription, length=0.1, lead=0.5, **more):
    """Phones of one length, separated by spaces. A "_" is a gap of that length."""
    names = transcription.split()
    starts = lead + length * np.arange(len(names) + 1)
    phones = [Phone(name, *starts[i : i + 2], **more) for i, name in enumerate(names)]
    return Speech(tuple(p for p in phones if p.ipa != "_"), (), starts[-1] + lead)


def middle(motion, phone):
    return round((phone.start + phone.end) / 2 * motion.fps)


@cache
def spoken(lang):
    return speak(SENTENCES[lang], lang=lang)


def played(speech, fps, speed=1, **options):
    """The speech's motion at a frame rate and a speed."""
    motion = articulate(speech, **options)
    return resample(replace(motion, fps=motion.fps * speed), fps)


def frames_of(phone, fps, speed=1, share=1.0):
    """The frames within half a frame of the first `share` of a phone."""
    end = phone.start + share * (phone.end - phone.start)
    first = int(np.ceil(phone.start / speed * fps - 0.5))
    return slice(max(first, 0), int(np.floor(end / speed * fps + 0.5)) + 1)
