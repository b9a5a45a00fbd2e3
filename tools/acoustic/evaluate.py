"""Scores the package's ONNX files on speakers, languages and sounds that training never had."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from mimika.motion.channels import JAW
from mimika.motion.live import Live
from mimika.speech.acoustic import CLASSES, FRAME, RATE, REST
from mimika.speech.recognition import hear
from mimika.speech.timeline import Sound

from .corpora import Clip, decode
from .labels import align
from .network import CHANNELS

LIPS_SHUT, LIP_BITTEN = ([CLASSES.index(ipa) for ipa in sounds] for sounds in ("pbm", "fv"))
NEAR_S = 0.04  # a closure this close to a p, b or m has found it
STIRRING = 0.05  # of the jaw's range: 1.3 mm
FEWEST_CLIPS = 10


def spans(mask: np.ndarray, step: float) -> np.ndarray:
    """(n, 2) starts and ends, in seconds, of the runs in a mask."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2) * step


def matches(true: np.ndarray, found: np.ndarray) -> np.ndarray:
    """How many spans are true, how many are found, and how many pair off, one to one."""
    pairs = i = 0
    for start, end in true:
        while i < len(found) and found[i, 1] < start - NEAR_S:
            i += 1
        if i < len(found) and found[i, 0] <= end + NEAR_S:
            pairs, i = pairs + 1, i + 1
    return np.array([len(true), len(found), pairs])


def live_poses(samples: np.ndarray) -> np.ndarray:
    live = Live()
    return np.vstack([live.push(samples).values, live.flush().values])


def score(clips: list[Clip]) -> list[str]:
    recording, live, bitten = np.zeros((3, 3))
    for clip in clips:
        hearing, moved = hear(Sound(clip.samples, RATE)), live_poses(clip.samples)
        align(clip, hearing.scores)  # the text says which closures there are, and this says when
        if clip.classes is None:
            continue
        true = spans(np.isin(clip.classes, LIPS_SHUT), FRAME)
        recording += matches(true, spans(np.isin(hearing.classes, LIPS_SHUT), FRAME))
        live += matches(true, spans(moved[:, CHANNELS.index("lips_close")] == 1, 1 / Live.fps))
        paths = (clip.classes, hearing.classes)
        bitten += matches(*(spans(np.isin(path, LIP_BITTEN), FRAME) for path in paths))
    shares = [share for counts in (recording, live, bitten) for share in counts[2] / counts[:2]]
    speakers = len({clip.speaker for clip in clips})
    return [str(speakers), f"{live[0]:.0f}", *(f"{share:.2f}" for share in shares)]


def group(clip: Clip) -> str:
    if clip.corpus == "speechocean762":
        return "en, learners: " + ("children" if clip.child else "older")
    return f"{clip.lang}, {clip.corpus}"


def report(clips: list[Clip], data: Path) -> None:
    groups = defaultdict(list)
    for clip in clips:
        if clip.held_out and clip.words:
            groups[group(clip)].append(clip)
    ways = (f"{way}recall | precision" for way in ("", "live: ", "f v: "))
    print("| speech | speakers | p b m |", " | ".join(ways), "|")
    for name, own in sorted(groups.items()):
        if len(own) >= FEWEST_CLIPS:
            print("|", " | ".join([name, *score(own)]), "|", flush=True)

    print("| other sound | frames heard as speech | live frames with the jaw moved |")
    for path in sorted((data / "unheard").rglob("*.*")):
        samples = decode(path)
        heard = np.mean(hear(Sound(samples, RATE)).classes != REST)
        moved = np.mean(live_poses(samples)[:, CHANNELS.index(JAW)] > STIRRING)
        print(f"| {path.stem} | {heard:.1%} | {moved:.1%} |")
