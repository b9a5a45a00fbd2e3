"""Weights as JSON, laid out as Audio2Face exports them."""

import json
from itertools import chain
from pathlib import Path

import numpy as np

from mimika.errors import MimikaError
from mimika.formats import rhubarb, tracks
from mimika.formats.json_text import Document, number
from mimika.formats.options import DEFAULT_FPS, RATES, Take
from mimika.formats.reading import Reading, naming
from mimika.formats.text import read_text
from mimika.motion.curves import Motion


def write(take: Take, path: Path, vocabulary: str = "arkit") -> None:
    weights = tracks.weights_of(take, take.frames(), vocabulary)
    fields = {
        "exportFps": int(weights.fps) if weights.fps % 1 == 0 else weights.fps,
        "trackPath": rhubarb.sound_name(take),
        "numPoses": len(weights.channels),
        "numFrames": len(weights),
        "facsNames": weights.channels,
    }
    lines = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in fields.items())
    rows = "],\n    [".join(tracks.spell_rows(weights.values))
    text = f'{{\n{lines}  "weightMat": [\n    [{rows}]\n  ]\n}}\n'
    path.write_text(text, encoding="ascii", newline="\n")


def write_oculus(take: Take, path: Path) -> None:
    write(take, path, "oculus")


def write_vrm(take: Take, path: Path) -> None:
    write(take, path, "vrm")


def read(path: Path) -> Reading:
    """Play weights by their names, or Rhubarb's cues, which share the extension."""
    text = read_text(path)
    with naming(path):
        return parse(text)


def parse(text: str) -> Reading:
    document = Document(text)
    fields = document.fields
    if "mouthcues" in fields:
        return rhubarb.from_json(document)
    names, rows = fields.get("facsnames"), fields.get("weightmat")
    if not (isinstance(rows, list) and rows):
        raise document.fault("weightMat", "there is no weightMat with frames, and no mouthCues")
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise document.fault("facsNames", "facsNames must be a list of names")
    try:
        columns, unplayed = tracks.choose_columns(names)
    except MimikaError as error:
        raise document.fault("facsNames", str(error)) from None
    for key, count in (("numPoses", len(names)), ("numFrames", len(rows))):
        if number(fields.get(key.lower(), float(count))) != count:
            raise document.fault(key, f"{key} does not match the {count} that the file has")
    fps = number(fields.get("exportfps", DEFAULT_FPS))
    if not RATES[0] <= fps <= RATES[1]:
        raise document.fault("exportFps", f"exportFps must be from {RATES[0]} to {RATES[1]}")
    if "exportfps" not in fields:
        unplayed = "; ".join(filter(None, [unplayed, f"no exportFps, so {fps:g} was taken"]))
    tracks.check_length(len(rows), fps, document.line("weightMat"))

    for index, row in enumerate(rows):
        if not (isinstance(row, list) and len(row) == len(names)):
            raise document.fault("weightMat", f"frame {index} needs {len(names)} weights", index)
    cells = list(chain.from_iterable(rows))
    numbers = cells if set(map(type, cells)) == {float} else list(map(number, cells))
    values = np.reshape(numbers, (len(rows), -1))[:, list(columns.values())]
    tracks.check_values(values, list(columns), lambda row: document.line("weightMat", row))
    return tracks.reading_of(Motion(fps, tuple(columns), values.astype(np.float32)), unplayed)
