"""One person's way of speaking, after Pozsgay (2007): sound to the principal components of FAPs.

A model reads only curves that have names, and gives MPEG-4's FAPs. So it outlives both the acoustic
model that it was trained on, and the heads.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError
from mimika.motion.channels import JAW, LIP_CONTACTS, LIPS
from mimika.motion.curves import Motion
from mimika.motion.faps import FAP_COUNT
from mimika.motion.resampling import resample
from mimika.speech.acoustic import CLASSES, FRAME
from mimika.vision.network import Network, tabulate
from mimika.vision.points import MODEL_HEAD, MOUTH
from mimika.vision.puppet import faps_of, play_mouth

FORMAT, VERSION = "mimika-speaker", 1
FPS = 50.0
MOST_BYTES = 20_000_000
MOUTH_CHANNELS = (JAW, *LIPS, *LIP_CONTACTS)

_FARTHEST_TAP, _MOST_UNITS, _LARGEST_WEIGHT = 100, 4096, 1e6
_DIGITS = 5


@dataclass(frozen=True, slots=True, eq=False)
class Speaker:
    mean: Floats
    """(FAPs,): the mean of `MOUTH`."""
    components: Floats
    """(components, FAPs)."""
    recording: Network
    """Reads `heard`, before and after each frame."""
    live: Network
    """Reads the channels of the stream, and none that is yet to come."""
    report: Mapping[str, Any]
    """What training found."""

    def speak(self, usual: Motion, scores: Floats) -> Motion:
        """Mimika's motion for a recording, with this person's jaw and lips."""
        curves = heard(usual, scores)
        table = tabulate(curves, self.recording.inputs, len(curves[JAW]))
        return self.restyle(usual, self.recording(table))

    def restyle(self, usual: Motion, amounts: Floats) -> Motion:
        """Give a motion the mouth of (frames, components) amounts at `FPS`.

        The contacts of the lips stay, since they are what is read. So do the tongue and the cues.
        """
        faps = np.zeros((len(amounts), FAP_COUNT + 1), np.float32)
        faps[:, MOUTH] = self.mean + amounts @ self.components
        at, own = np.arange(len(usual)) * FPS / usual.fps, np.arange(len(faps))
        if len(usual):  # the cheeks still fill for /p/, and the lips make up for their pull
            faps -= np.interp(own, at, usual["cheekPuff"])[:, None] * _puffed()
        mouth = play_mouth(faps, FPS, MODEL_HEAD)
        curves = {
            name: np.interp(at, own, mouth[name]) if len(own) else at for name in mouth.channels
        }
        close = curves["lips_close"] * (1 - usual["lip_bite"])
        curves["lips_close"] = np.maximum(close, usual["lips_close"])
        kept = usual.values * [name not in curves for name in usual.channels]
        return replace(usual, values=kept).plus(curves)


@cache
def _puffed() -> Floats:
    return faps_of(Motion.still({"cheekPuff": 1}))


def heard(usual: Motion, scores: Floats) -> dict[str, Floats]:
    """At `FPS`: Mimika's own mouth, and the chance of each sound, from a `Hearing`'s scores."""
    motion = resample(usual, FPS)
    each = round(1 / FRAME / FPS)
    chances = np.exp(scores[: len(scores) // each * each])
    means = chances.reshape(-1, each, len(CLASSES)).mean(axis=1).T
    sounds = {f"/{name}/": curve for name, curve in zip(CLASSES, means, strict=True)}
    return {name: motion[name] for name in MOUTH_CHANNELS} | sounds


def write_speaker(speaker: Speaker, path: Path) -> None:
    def rounded(values: Floats) -> list[Any]:
        return [rounded(row) if row.ndim else float(f"{row:.{_DIGITS}g}") for row in values]

    def layers(network: Network) -> dict[str, Any]:
        weights = {"first": rounded(network.first), "second": rounded(network.second)}
        return {"inputs": network.inputs, "taps": network.taps.tolist(), **weights}

    content = {
        "format": FORMAT,
        "version": VERSION,
        "report": speaker.report,
        "faps": MOUTH,
        "mean": rounded(speaker.mean),
        "components": rounded(speaker.components),
        "recording": layers(speaker.recording),
        "live": layers(speaker.live),
    }
    path.write_text(json.dumps(content, separators=(",", ":")) + "\n", encoding="utf-8")


def read_speaker(path: Path) -> Speaker:
    wrong = MimikaError(f"{path} is not a speaker model, or is damaged: make one with mimika train")
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES)
    except (OSError, ValueError) as error:
        raise MimikaError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    try:
        content = json.loads(data)
        if content["format"] != FORMAT:
            raise wrong
        if content["version"] > VERSION:
            raise MimikaError(f"{path} was made by a later Mimika: update this one")
        return _speaker(content)
    except (ValueError, KeyError, TypeError, IndexError, OverflowError, RecursionError):
        raise wrong from None


def _speaker(content: Mapping[str, Any]) -> Speaker:
    columns = [list(content["faps"]).index(number) for number in MOUTH]
    components = _table(content["components"])[:, columns]
    recording, live = (_network(content[way], len(components)) for way in ("recording", "live"))
    if live.taps.max() > 0:
        raise ValueError("a stream cannot look ahead")
    mean = _table([content["mean"]])[0, columns]
    return Speaker(mean, components, recording, live, dict(content["report"]))


def _network(content: Mapping[str, Any], outputs: int) -> Network:
    inputs, taps = tuple(map(str, content["inputs"])), _table([content["taps"]])[0].astype(int)
    first, second = _table(content["first"]), _table(content["second"])
    fits = (len(first), *second.shape) == (len(taps) * len(inputs) + 1, first.shape[1] + 1, outputs)
    if not fits or np.abs(taps).max() > _FARTHEST_TAP:
        raise ValueError("the layers do not fit")
    return Network(inputs, taps, first, second)


def _table(rows: Any) -> Floats:
    table = np.array(rows, float)
    if (
        table.ndim != 2
        or max(table.shape) > _MOST_UNITS
        or not np.abs(table).max() < _LARGEST_WEIGHT
    ):
        raise ValueError("not a table of numbers")
    return table.astype(np.float32)
