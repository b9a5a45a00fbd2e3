"""Any motion as the keys of a MACRO script: muscles, jaw and tongue."""

from bisect import bisect
from collections.abc import Callable

import numpy as np

from mimika.arrays import Floats
from mimika.face.head import Head
from mimika.face.retarget import face_vertices, retarget
from mimika.motion.channels import HEAD_TURN, JAW
from mimika.motion.contacts import MASTER_RATE
from mimika.motion.curves import Motion
from mimika.motion.keys import (
    CONTACT_JAWS,
    JAW_UNIT,
    REACHES,
    TONGUE_DOWN,
    TONGUE_REACH,
    TONGUE_UP,
    Key,
    KeyedMotion,
    contact_of,
    play,
)
from mimika.motion.muscles import MUSCLES, THESIS_NAMES
from mimika.motion.postures import PAUSE, SILENCE, label_of
from mimika.speech.timeline import Speech

DECIMALS = 2
"""As in the thesis."""

_ALWAYS = ("Jaw", "Tongue", "Obicularis_Oris")
"""A muscle that never pulls is left out, which is to say at rest. The sphincter's rest is not 0."""
_UNSCRIPTED = ("eye", *HEAD_TURN)
_TOUCHING = 1 - 1e-6
_AS_GOOD_AS_MADE = 0.8  # lips this far into a contact are nearer to it than muscles can bring them
_PLAIN_LABELS = dict(zip(CONTACT_JAWS, "mf", strict=True))  # for a contact that has no phone
_TIP_CONTACTS = ("tongue_teeth", "tongue_ridge", "tongue_lateral")
_TONGUE_JAW = 0.3  # the jaw's opening at which tongues are compared: that of the thesis's /l/
_SAME_TIME = 1e-6  # seconds
_AJAR = 0.5  # the `Jaw` above which a mouth that makes no sound is pausing


def with_own_keys(motion: Motion, fitted: Callable[[], list[Key]]) -> list[Key]:
    """The keys that a motion was played from, at its speed, and `fitted` ones where it differs."""
    if not isinstance(motion, KeyedMotion):
        return fitted()
    played, _ = play(motion.keys)
    if len(played) != len(motion):
        return fitted()
    channels = {*played.channels, *_scriptable(motion).channels}
    changed = np.any([motion[name] != played[name] for name in channels], axis=0)
    own = [key._replace(time=key.time * MASTER_RATE / motion.fps) for key in motion.keys]
    if not changed.any():
        return own

    # The keys that still hold cut the time into stretches. One with any change is fitted afresh.
    kept = [key for key in own if not changed[min(round(key.time * motion.fps), len(motion) - 1)]]
    times = [key.time for key in kept]
    stale = set(np.searchsorted(times, np.flatnonzero(changed) / motion.fps).tolist())
    fresh = [
        key
        for key in fitted()
        if (stretch := bisect(times, key.time - _SAME_TIME)) in stale
        and stretch == bisect(times, key.time + _SAME_TIME)
    ]
    return sorted(kept + fresh, key=lambda key: key.time)


def fit_keys(head: Head, motion: Motion, speech: Speech) -> list[Key]:
    """A key for each frame that does not merely hold the face, with every contact kept."""
    motion = _scriptable(motion)
    contacts = _contacts(motion)
    labels = _labels(motion, speech, contacts)
    fitted = _fit_face(head, motion, labels, contacts) | {"Tongue": _fit_tongue(head, motion)}
    # Adding 0 turns -0.0 into 0.0.
    columns = {name: np.round(curve, DECIMALS) + 0.0 for name, curve in fitted.items()}
    names = [*_ALWAYS, *(name for name in columns if name not in _ALWAYS and columns[name].any())]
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


def _scriptable(motion: Motion) -> Motion:
    """A script has no lids, gaze or neck, and a brow must not stand in for a blink."""
    return motion.only(lambda name: not name.startswith(_UNSCRIPTED))


def _contacts(motion: Motion) -> list[str | None]:
    """The contact that the lips make in each frame, if any."""
    made = np.column_stack([motion[name] >= _AS_GOOD_AS_MADE for name in CONTACT_JAWS])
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
    scales = {name: REACHES[name] for name in ("Jaw", *THESIS_NAMES)}
    faces = [{JAW: 1.0}, *({ours: MUSCLES[ours]} for ours in THESIS_NAMES.values())]
    least, most = np.zeros((len(motion), len(faces))), np.ones((len(motion), len(faces)))
    for frame, (label, contact) in enumerate(zip(labels, contacts, strict=True)):
        if contact:
            most[frame, 0] = CONTACT_JAWS[contact] * JAW_UNIT
        elif named := contact_of(label):
            least[frame, 0] = (CONTACT_JAWS[named] + 10**-DECIMALS) * JAW_UNIT
    amounts = retarget(head, motion, faces, vertices=face_vertices(head), least=least, most=most)
    return dict(zip(scales, (amounts * list(scales.values())).T, strict=True))


def _fit_tongue(head: Head, motion: Motion) -> Floats:
    """The thesis's one angle, from the height of the tip with the jaw held still."""

    def heights(tongues: Motion) -> Floats:
        posed = head.vertices(tongues.plus({JAW: _TONGUE_JAW}), np.array([head.points["6.1"]]))
        return posed[:, 0, 1]

    scale = heights(Motion.still({TONGUE_DOWN: 1}, {}, {TONGUE_UP: 1}))
    tongue = motion.only(lambda name: name.startswith("tongue"))
    touching = np.any([motion[name] >= _TOUCHING for name in _TIP_CONTACTS], axis=0)
    return TONGUE_REACH * np.where(touching, 1, np.interp(heights(tongue), scale, (-1, 0, 1)))
