"""An analysis as CSV, JSON or a web page."""

import csv
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mimika.arrays import Floats, Mask
from mimika.errors import MimikaError
from mimika.formats.outputs import AnyPath, atomically, check_writable
from mimika.vision.analysis import FEATURES, Reading
from mimika.vision.page import write_page

FORMAT, VERSION = "mimika-analysis", 1
_DECIMALS = 3
_Column = Floats | Mask | list[str]


@dataclass(frozen=True, eq=False)
class Analysis(Reading):
    """What a face displays, which need not be what the person feels."""

    inputs: tuple[Path, ...]
    """The video or the image, and then any other file that was read."""

    def save(self, path: AnyPath, *more: AnyPath) -> None:
        """Write each path: .csv, .json or .html."""
        for output in check_reports((path, *more), self.inputs):
            with atomically(output) as draft:
                WRITERS[output.suffix.lower()](self, draft)


def check_reports(paths: Sequence[AnyPath], inputs: Sequence[Path]) -> list[Path]:
    outputs = [Path(path) for path in paths]
    for output in outputs:
        if output.suffix.lower() not in WRITERS:
            raise MimikaError(f"cannot write '{output}': an analysis is {', '.join(WRITERS)}")
        check_writable(output, inputs)
    return outputs


def _columns(reading: Reading) -> dict[str, _Column]:
    track = reading.track
    names: dict[str, _Column] = {"time": track.times, "seen": track.seen}
    names |= {kind: part.names for kind, part in reading.parts.items()} | dict(reading.swings)
    for kind, part in reading.parts.items():
        names |= {f"{kind}:{name}": part.amounts[name] for name in part.amounts.channels}
        names[f"{kind}_residual"] = part.residual
    return names | {f"fap{number}": np.rint(track.faps[:, number]) for number in FEATURES}


def _plain(column: _Column, rows: slice) -> list[object]:
    if isinstance(column, list):
        return list(column[rows])
    values = column[rows].astype(float).round(_DECIMALS).tolist()
    return [int(value) if value.is_integer() else value for value in values]


def _write_csv(analysis: Analysis, path: Path) -> None:
    columns = _columns(analysis)
    # With a byte-order mark, or a spreadsheet garbles the visemes' Cyrillic names.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for rows in (slice(i, i + 1000) for i in range(0, len(analysis.track.seen), 1000)):
            writer.writerows(zip(*(_plain(c, rows) for c in columns.values()), strict=True))


def _write_json(analysis: Analysis, path: Path) -> None:
    spans = {kind: [span._asdict() for span in each] for kind, each in analysis.spans.items()}
    facts = {"format": FORMAT, "version": VERSION, "fps": analysis.track.fps}
    facts |= {"held": analysis.track.held, "spans": spans}
    with path.open("w", encoding="utf-8") as file:
        # A column at a time, which bounds the memory.
        file.write(json.dumps(facts, ensure_ascii=False)[:-1] + ', "frames": {')
        for index, (name, column) in enumerate(_columns(analysis).items()):
            entry = json.dumps({name: _plain(column, slice(None))}, ensure_ascii=False)[1:-1]
            file.write(f"{',' * bool(index)}\n{entry}")
        file.write("\n}}\n")


WRITERS: dict[str, Callable[[Analysis, Path], None]] = {
    ".html": lambda analysis, path: write_page(analysis, analysis.inputs[0], path),
    ".csv": _write_csv,
    ".json": _write_json,
}
