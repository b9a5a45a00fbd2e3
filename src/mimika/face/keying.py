"""Any motion as the keys of a MACRO script: muscles, jaw and tongue."""

from bisect import bisect

import numpy as np

from mimika.arrays import Floats, Integers
from mimika.face.head import Head
from mimika.face.retarget import retarget
from mimika.motion.channels import JAW
from mimika.motion.contacts import MASTER_RATE
from mimika.motion.curves import Motion
from mimika.motion.keys import (
    CONTACT_JAWS,
    JAW_UNIT,
    TONGUE_DOWN,
    TONGUE_REACH,
    TONGUE_UP,
    Key,
    KeyedMotion,
    contact_of,
    play,
)
from mimika.motion.muscles import MUSCLES, ORBICULARIS_ORIS, THESIS_NAMES
from mimika.motion.postures import PAUSE, SILENCE, label_of
from mimika.motion.stills import FIDGETS
from mimika.speech.timeline import Speech

DECIMALS = 2
"""As in the thesis."""

_MADE = 1 - 1e-6
_PLAIN_LABELS = dict(zip(CONTACT_JAWS, "mf", strict=True))  # for a contact that has no phone
_TIP_CONTACTS = ("tongue_teeth", "tongue_ridge", "tongue_lateral")
_TIP_LENGTH = 12.0  # millimetres of the tongue that the thesis's one angle stands for
_TONGUE_JAW = 0.3  # the jaw's opening at which tongues are compared: that of the thesis's /l/
_AJAR = 0.5  # the `Jaw` above which a mouth that makes no sound is pausing


def own_keys(motion: Motion) -> list[Key]:
    """The keys that a motion was played from, at its speed. Empty if it has since been changed."""
    if not isinstance(motion, KeyedMotion):
        return []
    played, _ = play(motion.keys)
    channels = {*played.channels, *_without_fidgets(motion).channels}
    if not all(np.array_equal(motion[name], played[name]) for name in channels):
        return []
    return [key._replace(time=key.time * MASTER_RATE / motion.fps) for key in motion.keys]


def fit_keys(head: Head, motion: Motion, speech: Speech) -> list[Key]:
    """A key for each frame that does not merely hold the face, with every contact kept."""
    motion = _without_fidgets(motion)
    contacts = _contacts(motion)
    labels = _labels(motion, speech, contacts)
    columns = _fit_face(head, motion, labels, contacts)
    columns = {"Jaw": columns.pop("Jaw"), "Tongue": _fit_tongue(head, motion)} | columns
    columns = {name: np.round(curve, DECIMALS) + 0.0 for name, curve in columns.items()}
    # A muscle that is left out is at rest, but the sphincter's rest is not 0.
    names = [
        name
        for name, curve in columns.items()
        if curve.any() or THESIS_NAMES.get(name, ORBICULARIS_ORIS) == ORBICULARIS_ORIS
    ]
    rows = np.column_stack([columns[name] for name in names]).tolist()
    frames = [
        (label or (PAUSE if jaw > _AJAR else SILENCE), row)
        for label, jaw, row in zip(labels, columns["Jaw"], rows, strict=True)
    ]
    return [
        Key(label, i / motion.fps, dict(zip(names, row, strict=True)))
        for i, (label, row) in enumerate(frames)
        if not (0 < i < len(frames) - 1 and frames[i - 1] == frames[i] == frames[i + 1])
    ]


def _without_fidgets(motion: Motion) -> Motion:
    """A script has no lids, gaze or neck, and a brow must not stand in for a blink."""
    kept = [i for i, name in enumerate(motion.channels) if not name.startswith(FIDGETS)]
    return Motion(motion.fps, tuple(motion.channels[i] for i in kept), motion.values[:, kept])


def _contacts(motion: Motion) -> list[str | None]:
    """The contact that the lips make in each frame, if any."""
    made = np.column_stack([motion[name] >= _MADE for name in CONTACT_JAWS])
    names = list(CONTACT_JAWS)
    return [names[row.index(True)] if any(row) else None for row in made.tolist()]


def _labels(motion: Motion, speech: Speech, contacts: list[str | None]) -> list[str]:
    """The label of each frame's phone, or "". A contact's frame is labelled as that contact."""
    phones, starts = speech.phones, [phone.start for phone in speech.phones]
    labels = []
    for frame, contact in enumerate(contacts):
        time = frame / motion.fps
        index = bisect(starts, time) - 1
        label = label_of(phones[index].ipa) if index >= 0 and time < phones[index].end else ""
        if contact and contact_of(label) != contact:
            near = (label_of(phone.ipa) for phone in phones[max(index - 1, 0) : index + 3])
            label = next((n for n in near if contact_of(n) == contact), _PLAIN_LABELS[contact])
        labels.append(label)
    return labels


def _fit_face(
    head: Head, motion: Motion, labels: list[str], contacts: list[str | None]
) -> dict[str, Floats]:
    """`Jaw` and the muscles. The jaw is bounded so that a label makes its contact just when due."""
    scales = {"Jaw": 1 / JAW_UNIT} | {name: MUSCLES[ours] for name, ours in THESIS_NAMES.items()}
    faces = [{JAW: 1.0}, *({ours: MUSCLES[ours]} for ours in THESIS_NAMES.values())]
    least, most = np.zeros((len(motion), len(faces))), np.ones((len(motion), len(faces)))
    for frame, (label, contact) in enumerate(zip(labels, contacts, strict=True)):
        if contact:
            most[frame, 0] = CONTACT_JAWS[contact] * JAW_UNIT
        elif named := contact_of(label):
            least[frame, 0] = (CONTACT_JAWS[named] + 10**-DECIMALS) * JAW_UNIT
    amounts = retarget(head, motion, faces, vertices=_face(head), least=least, most=most)
    return dict(zip(scales, (amounts * list(scales.values())).T, strict=True))


def _face(head: Head) -> Integers:
    """The skin in front of the ears, and the lower teeth, which show where the jaw is."""
    vertices = np.unique(head.triangles[head.part("skin", "lower_teeth")])
    return vertices[head.rest[vertices, 2] > head.rest[head.points["10.9"], 2]]


def _fit_tongue(head: Head, motion: Motion) -> Floats:
    tongue = np.unique(head.triangles[head.part("tongue")])
    from_tip = np.linalg.norm(head.rest[tongue] - head.rest[head.points["6.1"]], axis=1)
    channels = [name for name in motion.channels if name.startswith("tongue")]
    curves = [np.full(len(motion), _TONGUE_JAW), *(motion[name] for name in channels)]
    up, down = retarget(
        head,
        Motion(motion.fps, (JAW, *channels), np.column_stack(curves)),
        [{TONGUE_UP: 1}, {TONGUE_DOWN: 1}],
        vertices=tongue[from_tip < _TIP_LENGTH],
        base={JAW: _TONGUE_JAW},
    ).T
    touching = np.any([motion[name] >= _MADE for name in _TIP_CONTACTS], axis=0)
    return TONGUE_REACH * np.where(touching, 1, up - down)
