"""The sounds of a language, and what tells each two of them apart."""

from dataclasses import dataclass, replace

import numpy as np

from mimika.arrays import Floats
from mimika.lessons import content
from mimika.lessons.descriptions import describe
from mimika.lessons.lesson import Item, read_out
from mimika.lessons.likeness import DISTINCT, SLACK, differences
from mimika.lessons.looks import FACE, FPS, from_the_front, in_section, looks_of
from mimika.motion.channels import CUES
from mimika.motion.curves import Motion
from mimika.motion.visemes import Face, face_of, held_face
from mimika.render.cues import cue_levels, cue_opacities
from mimika.speech.phonetics import Features, features

_BURST = {"cue_burst": 1.0}
_HELD_FRAMES = FPS // 2  # for each end of a sound, so that it is looked at for a second
_VERDICTS = ("same", "close", "different")


@dataclass(frozen=True, slots=True)
class Sound:
    ipa: str
    spelling: str
    group: str
    description: dict[str, str]
    face: Face
    alone: Item
    examples: list[Item]


@dataclass(frozen=True, slots=True)
class Contrast:
    """What tells two sounds apart: the face from the front, cues, the section, length, a puff."""

    face: str
    """They are "close" if they can be told apart when held or when spoken, but not in both."""
    cues: list[str]
    section: bool
    length: bool
    puff: bool


@dataclass(frozen=True, slots=True)
class Sounds:
    sounds: list[Sound]
    contrasts: list[list[Contrast]]


def sounds_of(lang: str) -> Sounds:
    listed = content.sound_entries(lang)
    alone, timed = read_out([sound.alone for sound in listed], lang)
    words = iter(read_out([word for sound in listed for word in sound.examples], lang)[0])
    held = [_held(sound.ipa) for sound in listed]
    sounds = [
        Sound(
            ipa=ipa,
            spelling=spelling,
            group=_group(ipa),
            description={each: describe(ipa, each) for each in content.LANGUAGES},
            face=face,
            alone=item,
            examples=[next(words) for _ in examples],
        )
        for (ipa, spelling, _, examples), item, (face, _) in zip(listed, alone, held, strict=True)
    ]
    starts = [features(sound.ipa)[0] for sound in listed]
    return Sounds(sounds, _contrasts(starts, held, looks_of(timed)))


def _group(ipa: str) -> str:
    sound, *glides = features(ipa)
    if sound.is_vowel:
        return "diphthongs" if glides else "vowels"
    if sound.place in ("bilabial", "labiodental") or sound.rounding:
        return "lips"
    if sound.place in ("palatal", "velar", "glottal"):
        return "back"
    hisses = sound.manner in ("fricative", "affricate") and sound.place != "dental"
    return "hissing" if hisses else "tip"


def _held(ipa: str) -> list[Face]:
    """The faces at a sound's start and at its end, which differ in a diphthong.

    An affricate is held at its hiss, where it has a shape of its own, and a stop at its closure.
    Each has the cues of the whole sound.
    """
    sounds = features(ipa)
    first, last = sounds[0], sounds[-1]
    if first.manner == "affricate":
        return [held_face(replace(first, manner="fricative")) | _BURST] * 2
    if first.manner == "stop":
        puff = {"cue_friction": face_of("h")["cue_friction"]} if first.aspirated else {}
        return [held_face(first) | _BURST | puff] * 2
    return [held_face(first), held_face(last)]


def _contrasts(
    sounds: list[Features], held: list[list[Face]], spoken: list[Floats]
) -> list[list[Contrast]]:
    faces = Motion.still(*(face for ends in held for face in ends))
    ends = np.split(from_the_front(faces), len(held))
    when_held = differences([each.repeat(_HELD_FRAMES, axis=0) for each in ends], FACE) >= DISTINCT
    when_spoken = differences(spoken, FACE) >= DISTINCT
    shown = cue_opacities(cue_levels(faces))[::2].round()
    outlines = np.split(in_section(faces), len(held))

    def contrast(i: int, j: int) -> Contrast:
        # A consonant is spoken between vowels, so it cannot be set against a vowel in that way.
        are_akin = sounds[i].is_vowel == sounds[j].is_vowel
        told = int(when_held[i, j]) + int((when_spoken if are_akin else when_held)[i, j])
        return Contrast(
            face=_VERDICTS[told],
            cues=[cue for cue, a, b in zip(CUES, shown[i], shown[j], strict=True) if a != b],
            section=bool(np.linalg.norm(outlines[i] - outlines[j], axis=-1).max() > SLACK),
            length=sounds[i].long != sounds[j].long,
            puff=sounds[i].aspirated != sounds[j].aspirated,
        )

    return [[contrast(i, j) for j in range(len(sounds))] for i in range(len(sounds))]
