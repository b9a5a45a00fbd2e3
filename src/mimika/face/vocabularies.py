"""One motion in the vocabularies of other tools."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mimika.arrays import Floats
from mimika.face.arkit import ARKIT, to_arkit
from mimika.face.head import HEADS, Head, load_head
from mimika.face.retarget import INERT, SPEECH, face_vertices, only, retarget, shut
from mimika.face.shapes import lip_contacts
from mimika.motion.channels import LIP_CONTACTS, LIPS
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS
from mimika.motion.gestures import Face
from mimika.motion.visemes import face_of

__all__ = ["ARKIT", "FACES", "OCULUS", "VRM", "translate"]

_OCULUS_SOUNDS = {
    "sil": "", "PP": "p", "FF": "f", "TH": "θ", "DD": "t", "kk": "k", "CH": "ʃ", "SS": "s",
    "nn": "l", "RR": "ɹ", "aa": "ɑ", "E": "ɛ", "I": "i", "O": "o", "U": "u",
}  # fmt: skip
_VRM_SOUNDS = {"aa": "a", "ih": "i", "ou": "u", "ee": "e", "oh": "o"}
_VRM_EMOTIONS = {
    "happy": "happiness",
    "angry": "anger",
    "sad": "sadness",
    "relaxed": "satisfaction",
    "surprised": "surprise",
}
_VRM_EYES = {
    "blinkLeft": ("eyeBlinkLeft",),
    "blinkRight": ("eyeBlinkRight",),
    "lookUp": ("eyeLookUpLeft", "eyeLookUpRight"),
    "lookDown": ("eyeLookDownLeft", "eyeLookDownRight"),
    "lookLeft": ("eyeLookOutLeft", "eyeLookInRight"),
    "lookRight": ("eyeLookInLeft", "eyeLookOutRight"),
}
OCULUS = tuple(f"viseme_{name}" for name in _OCULUS_SOUNDS)
VRM = (*_VRM_SOUNDS, *_VRM_EMOTIONS, *_VRM_EYES)


def _sound_face(ipa: str) -> Face:
    return {name: value for name, value in face_of(ipa).items() if name in SPEECH} if ipa else {}


@cache
def _oculus_faces() -> dict[str, Face]:
    return dict(zip(OCULUS, map(_sound_face, _OCULUS_SOUNDS.values()), strict=True))


@cache
def _vrm_faces() -> dict[str, Face]:
    return (
        {name: _sound_face(ipa) for name, ipa in _VRM_SOUNDS.items()}
        | {name: EMOTIONS[ours].face for name, ours in _VRM_EMOTIONS.items()}
        | {name: dict.fromkeys(ours, 1.0) for name, ours in _VRM_EYES.items()}
    )


FACES: dict[str, Callable[[], dict[str, Face]]] = {"oculus": _oculus_faces, "vrm": _vrm_faces}
"""What each name of a vocabulary is in our channels."""


def translate(motion: Motion, vocabulary: str, head: Head | None = None) -> Motion:
    """The same frames as weights from 0 to 1 of the names of a vocabulary."""
    return _WRITERS[vocabulary](head or load_head(HEADS[0]), motion)


def _to_oculus(head: Head, motion: Motion) -> Motion:
    faces = _oculus_faces()
    silent, closed, bitten, *others = OCULUS
    close, bite = lip_contacts(motion)
    curves = fit_visemes(head, motion, {name: faces[name] for name in others})
    curves |= {closed: close, bitten: bite}
    curves[silent] = 1 - np.sum(list(curves.values()), axis=0)
    return _weights(motion, OCULUS, curves)


def _to_vrm(head: Head, motion: Motion) -> Motion:
    faces = _vrm_faces()
    curves = fit_visemes(head, motion, {name: faces[name] for name in _VRM_SOUNDS}, tongue=False)
    names = [*_VRM_EMOTIONS, *_VRM_EYES]
    rest = only(motion, lambda name: name not in (*SPEECH, *INERT))
    vertices = face_vertices(head, "eyes")
    above = vertices[head.rest[vertices, 1] > head.rest[head.points["9.15"], 1]]
    amounts = retarget(head, rest, [faces[name] for name in names], vertices=above, rounds=1)
    return _weights(motion, VRM, curves | dict(zip(names, amounts.T, strict=True)))


def fit_visemes(
    head: Head, motion: Motion, faces: dict[str, Face], *, tongue: bool = True
) -> dict[str, Floats]:
    """The share of each open-lipped face. Together they take no more than the contacts leave."""
    spoken = any(motion[name].any() for name in LIPS)
    mouth = only(motion, lambda name: name not in LIP_CONTACTS and (name in SPEECH or not spoken))
    vertices = face_vertices(head, *["tongue"] * tongue)
    near = vertices[np.linalg.norm(head.rest[vertices], axis=1) < 35]
    amounts = retarget(head, mouth, list(faces.values()), vertices=near, rounds=1)
    close, bite = lip_contacts(motion)
    left = 1 - close - bite if spoken else np.minimum(1 - close - bite, 1 - shut(head, motion))
    amounts *= (left / np.maximum(amounts.sum(axis=1), 1))[:, None]
    return dict(zip(faces, amounts.T, strict=True))


def _weights(motion: Motion, names: tuple[str, ...], curves: dict[str, Floats]) -> Motion:
    values = np.column_stack([curves[name] for name in names]).astype(np.float32)
    return Motion(motion.fps, names, np.clip(values, 0, 1))


_WRITERS = {"arkit": to_arkit, "oculus": _to_oculus, "vrm": _to_vrm}
