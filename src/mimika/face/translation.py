"""`mimika.retarget`: from any vocabulary of faces to any other."""

from mimika.errors import MimikaError
from mimika.face.fap_fitting import without_faps
from mimika.face.fap_shapes import shown_faps
from mimika.face.head import HEADS, load_head
from mimika.face.retarget import SPEECH
from mimika.face.vocabularies import play, translate
from mimika.motion.channels import JAW
from mimika.motion.curves import Motion
from mimika.motion.faps import as_motion
from mimika.motion.resampling import resample

VOCABULARIES = ("arkit", "oculus", "vrm", "muscles", "faps", "mimika")


def retarget(motion: Motion, to: str, *, fps: float | None = None, head: str = HEADS[0]) -> Motion:
    """The same motion in other channels, each within its bounds, and with the lips' closures.

    Args:
        motion: an animation's, or one whose channels have the names of any of the vocabularies.
        to: "arkit", "oculus", "vrm", "muscles", "faps", or "mimika" for what an `Animation` plays.
        fps: frames a second; by default those of `motion`.
        head: the one of Mimika's heads on which faces are compared.
    """
    if not isinstance(motion, Motion) or not len(motion):
        raise MimikaError("retarget takes a Motion with frames, such as an animation's `motion`")
    vocabulary, mesh = str(to).lower(), load_head(head)
    if vocabulary not in VOCABULARIES:
        raise MimikaError(f"unknown vocabulary {to!r}: choose from {', '.join(VOCABULARIES)}")
    if (set(SPEECH) - {JAW}).isdisjoint(motion.channels):
        motion = play(motion)
    if vocabulary != "faps":
        motion = without_faps(motion)
    motion = resample(motion, motion.fps if fps is None else fps)
    if vocabulary == "faps":
        return as_motion(shown_faps(mesh, motion), motion.fps)
    return motion if vocabulary == "mimika" else translate(motion, vocabulary, mesh)
