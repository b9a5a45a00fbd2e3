"""One motion in the vocabularies of other tools."""

from functools import cache

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.face.arkit import ARKIT, from_arkit, to_arkit
from mimika.face.head import HEADS, Head, load_head
from mimika.face.retarget import INERT, SPEECH, face_vertices, retarget
from mimika.face.shapes import lip_contacts
from mimika.motion.channels import HEAD_TURN, JAW, LIP_CONTACTS, LIPS, TONGUE_BODY
from mimika.motion.curves import Motion
from mimika.motion.emotions import EMOTIONS
from mimika.motion.gestures import Face
from mimika.motion.muscles import MUSCLES, ORBICULARIS_ORIS
from mimika.motion.visemes import face_of

__all__ = ["ARKIT", "OCULUS", "VRM", "play", "translate"]

_OCULUS_SOUNDS = {
    "sil": "", "PP": "p", "FF": "f", "TH": "θ", "DD": "t", "kk": "k", "CH": "ʃ", "SS": "s",
    "nn": "l", "RR": "ɹ", "aa": "ɑ", "E": "ɛ", "I": "i", "O": "o", "U": "u",
}  # fmt: skip
_VRM_SOUNDS = {"aa": "a", "ih": "i", "ou": "u", "ee": "e", "oh": "o"}
_VRM_EMOTIONS = {
    "happy": "joy",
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
_MOUTH_RADIUS = 35.0  # millimetres round the lips on which visemes are compared
_BITTEN_AS_IH = 0.3  # VRM has no /f/, and a slight /i/ at least bares the teeth

OCULUS = tuple(f"viseme_{name}" for name in _OCULUS_SOUNDS)
VRM = (*_VRM_SOUNDS, *_VRM_EMOTIONS, *_VRM_EYES)


def sound_face(ipa: str) -> Face:
    """The mouth of a sound that is held, or of silence."""
    return {name: value for name, value in face_of(ipa).items() if name in SPEECH} if ipa else {}


@cache
def _oculus_faces() -> dict[str, Face]:
    return dict(zip(OCULUS, map(sound_face, _OCULUS_SOUNDS.values()), strict=True))


@cache
def _vrm_faces() -> dict[str, Face]:
    return (
        {name: sound_face(ipa) for name, ipa in _VRM_SOUNDS.items()}
        | {name: EMOTIONS[ours].face for name, ours in _VRM_EMOTIONS.items()}
        | {name: dict.fromkeys(ours, 1.0) for name, ours in _VRM_EYES.items()}
    )


def translate(motion: Motion, vocabulary: str, head: Head | None = None) -> Motion:
    """The same frames as weights of the names of a vocabulary, fitted on one of Mimika's heads."""
    return _WRITERS[vocabulary](head or load_head(HEADS[0]), motion)


def play(weights: Motion) -> Motion:
    """Our channels for weights that bear ARKit's, Oculus's or VRM's names. Others are kept."""
    played = from_arkit(weights.only(lambda name: name not in (*OCULUS, *VRM)))
    for names, faces in ((OCULUS, _oculus_faces), (VRM, _vrm_faces)):
        if not set(names).isdisjoint(weights.channels):
            played = played.plus(_blend(weights, faces()))
    return played


def _blend(weights: Motion, faces: dict[str, Face]) -> dict[str, Floats]:
    table = Motion.still(*faces.values())
    amounts = np.clip(np.column_stack([weights[name] for name in faces]), 0, 1)
    curves = dict(zip(table.channels, (amounts @ table.values).T, strict=True))
    return {name: np.minimum(curve, MUSCLES.get(name, 1)) for name, curve in curves.items()}


def _to_oculus(head: Head, motion: Motion) -> Motion:
    silent, closed, bitten, *others = OCULUS
    close, bite = _contact_shares(motion)
    shares = _fit_visemes(head, motion, [_oculus_faces()[name] for name in others], "tongue")
    curves = dict(zip(others, shares.T * (1 - close - bite), strict=True))
    curves |= {closed: close, bitten: bite}
    curves[silent] = 1 - np.sum(list(curves.values()), axis=0)
    return _weights(motion, OCULUS, curves)


def _to_vrm(head: Head, motion: Motion) -> Motion:
    faces = _vrm_faces()
    close, bite = _contact_shares(motion)
    shares = _fit_visemes(head, motion, [faces[name] for name in _VRM_SOUNDS])
    curves = dict(zip(_VRM_SOUNDS, shares.T * (1 - close - bite), strict=True))
    curves["ih"] += _BITTEN_AS_IH * bite
    for name, ours in _VRM_EYES.items():
        curves[name] = np.mean([motion[channel] for channel in ours], axis=0)

    def felt(name: str) -> bool:
        return name not in (*SPEECH, *INERT) and not name.startswith(("eyeBlink", "eyeLook"))

    # Above the mouth, since speech takes the mouth from an emotion.
    vertices = face_vertices(head)
    above = vertices[head.rest[vertices, 1] > head.rest[head.points["9.15"], 1]]
    # `relaxed` is a faint `happy` there, and would take the place of every smile that speech damps.
    names = [name for name in _VRM_EMOTIONS if name != "relaxed"]
    emotions: list[Face] = [{n: v for n, v in faces[name].items() if felt(n)} for name in names]
    shares = _shares(head, motion.only(felt), emotions, above)
    curves |= dict(zip(names, shares.T, strict=True)) | {"relaxed": np.zeros(len(motion))}
    return _weights(motion, VRM, curves)


def _to_muscles(head: Head, motion: Motion) -> Motion:
    """Muscles make no exact contact, so the contacts stay as channels, and so does the jaw."""
    faces = [{name: most} for name, most in MUSCLES.items()]
    skin = motion.only(lambda name: not name.startswith(("eye", "tongue", *HEAD_TURN)))
    amounts = retarget(head, skin, [{JAW: 1.0}, *faces], vertices=face_vertices(head))
    values = np.column_stack([amounts * [1, *MUSCLES.values()], *lip_contacts(motion)])
    return Motion(motion.fps, (JAW, *MUSCLES, *LIP_CONTACTS), values.astype(np.float32))


def _contact_shares(motion: Motion) -> tuple[Floats, Floats]:
    """The closure's and the bite's. A /w/ half closes the lips, and must still look round."""
    close, bite = lip_contacts(motion)
    return close ** (1 + 2 * np.clip(motion["lips_round"], 0, 1)), bite


def _fit_visemes(head: Head, motion: Motion, faces: list[Face], *parts: str) -> Floats:
    """The shares of open-lipped faces. Where there is speech, a smile is not taken for an /i/."""
    spoken = any(motion[name].any() for name in (*LIPS, *TONGUE_BODY))
    scripted = motion[ORBICULARIS_ORIS].any()
    mouth = motion.only(lambda name: name in SPEECH) if spoken and not scripted else motion
    vertices = face_vertices(head, *parts)
    near = vertices[np.linalg.norm(head.rest[vertices], axis=1) < _MOUTH_RADIUS]
    return _shares(head, mouth.only(lambda name: name not in LIP_CONTACTS), faces, near)


def _shares(head: Head, motion: Motion, faces: list[Face], vertices: Integers) -> Floats:
    """Amounts of faces that add up to 1 at most."""
    if not motion.values.any():
        return np.zeros((len(motion), len(faces)))
    amounts = retarget(head, motion, faces, vertices=vertices, rounds=1)
    shares: Floats = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1)
    return shares


def _weights(motion: Motion, names: tuple[str, ...], curves: dict[str, Floats]) -> Motion:
    values = np.column_stack([curves[name] for name in names]).astype(np.float32)
    return Motion(motion.fps, names, np.clip(values, 0, 1))


_WRITERS = {"arkit": to_arkit, "oculus": _to_oculus, "vrm": _to_vrm, "muscles": _to_muscles}
