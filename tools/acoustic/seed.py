"""The first timed phones, from PocketSphinx and from corpora that have them."""

import json
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

from mimika.speech.alphabets import from_arpabet
from mimika.speech.timeline import Phone

from .corpora import RATE, Clip, chance

# The share of each English corpus that PocketSphinx aligns. It is slow, and the model soon better.
SPHINX_SHARES = {"librispeech": 0.2, "speechocean762": 0.06}
SPHINX_FRAME_S = 0.01
SPHINX_LAG_S = 0.008  # its windows start at their frames, and are 26 ms long

# In festvox-ru a doubled consonant is palatalised, and a doubled vowel is stressed.
FESTVOX = {
    "ay": "ə", "ae": "ɪ", "ur": "ʊ", "y": "ɨ", "yy": "ɨ", "i": "ɪ", "e": "ɪ", "c": "ts",
    "ch": "tɕ", "sch": "ɕ", "sh": "ʂ", "zh": "ʐ", "h": "x", "hh": "x",
}  # fmt: skip


def seed(clips: list[Clip], data: Path) -> None:
    rows = map(json.loads, (data / "grid/clips.jsonl").read_text().splitlines())
    grid = {row["clip"]: row["phones"] for row in rows if row["split"] == "train"}
    decoder = Decoder(samprate=RATE, lm=None, bestpath=False, loglevel="FATAL")
    for clip in clips:
        if clip.corpus == "grid":
            clip.phones = from_sphinx(grid[clip.source.stem])
        elif clip.corpus == "festvox-ru":
            clip.phones = from_festvox(clip.source.parents[1] / "lab" / f"{clip.source.stem}.lab")
        elif chance(clip.text) < SPHINX_SHARES.get(clip.corpus, 0) and not clip.held_out:
            clip.phones = from_sphinx(sphinx(decoder, clip))


def from_sphinx(timed: list[tuple[str, float, float]]) -> list[Phone]:
    spoken = [row for row in timed if row[0].isalpha() and row[0] != "SIL"]
    return [Phone(from_arpabet(name)[0][0], start, end) for name, start, end in spoken]


def from_festvox(path: Path) -> list[Phone]:
    rows = [line.split() for line in path.read_text().splitlines()[1:]]
    ends = [float(end) for end, _, _ in rows]
    return [
        Phone(FESTVOX.get(name, name[0]), start, end)
        for (_, _, name), start, end in zip(rows, [0, *ends], ends, strict=False)
        if name != "pau"
    ]


def sphinx(decoder: Decoder, clip: Clip) -> list[tuple[str, float, float]]:
    """Nothing, if a word is not in its dictionary or the text does not fit."""

    def listen() -> None:
        decoder.start_utt()
        decoder.process_raw(np.load(clip.stored).tobytes(), full_utt=True)
        decoder.end_utt()

    try:
        decoder.set_align_text(clip.text)
        listen()  # for the words
        decoder.set_alignment()
        listen()  # for their phones
    except RuntimeError:
        return []
    return [
        (phone.name, *np.cumsum([phone.start, phone.duration]) * SPHINX_FRAME_S + SPHINX_LAG_S)
        for phone in decoder.get_alignment().phones()
    ]
