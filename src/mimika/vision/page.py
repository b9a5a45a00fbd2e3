"""An analysis as one web page, which has no scripts and asks for no other file."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np
from PIL import Image

from mimika.arrays import Floats
from mimika.formats.pictures import pictures_at
from mimika.motion.faps import ANGLE_UNIT, HEAD_FAPS
from mimika.vision.analysis import Decomposition, Reading, Span, spans_of
from mimika.vision.points import BROWS
from mimika.vision.puppet import OPENING, WIDTH, millimetres, total

MOST_FRAMES = 24
MOST_POINTS = 1000
"""In a curve. A longer one shows the extreme of each stretch."""

_PICTURE = 200  # pixels
_FEWEST_FRAMES = 6
_LABELLED = 0.012  # the share of the timeline that a letter needs
_STYLE = """
body { font: 16px/1.4 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1 { overflow-wrap: anywhere } h2 { margin: 2rem 0 .5rem } p, figcaption { color: #4a5564 }
.row { display: grid; grid-template-columns: 8.5rem 1fr 3.5rem; gap: .5rem; align-items: center;
       margin: 3px 0; font-size: .875rem }
.lane, svg { position: relative; width: 100%; height: 2rem; background: #f0f3f7 }
.lane span { position: absolute; height: 100%; line-height: 2rem; overflow: hidden; color: #fff;
             white-space: nowrap; text-align: center; background: #1f5f9e;
             box-shadow: inset -1px 0 #fff }
.axis { display: flex; justify-content: space-between; color: #4a5564 }
path { fill: #1f5f9e33; stroke: #1f5f9e; vector-effect: non-scaling-stroke }
.frames { display: grid; grid-template-columns: repeat(auto-fill, minmax(9rem, 1fr)); gap: .75rem }
figure { margin: 0; font-size: .875rem } img { width: 100%; display: block }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def write_page(reading: Reading, source: Path, path: Path) -> None:
    track, title = reading.track, escape(source.name)
    held = f" It is never at rest, and is taken to show {track.held}." if track.held else ""
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n<h1>{title}</h1>",
        f"<p>What the face displays, which need not be what the person feels.{held}</p>",
        *(_timeline(reading) if len(track.seen) > 1 else ()),
        *_frames(reading, source),
        *_plots(reading),
    ]
    path.write_text("\n".join(lines) + "\n</html>\n", encoding="utf-8", errors="replace")


def _row(label: str, middle: str, note: str = "") -> str:
    return f'<div class="row"><div>{escape(label)}</div>{middle}<div>{note}</div></div>'


def _axis(reading: Reading) -> str:
    seconds = len(reading.track.seen) / reading.track.fps
    ticks = "".join(f"<span>{time:.1f}</span>" for time in np.linspace(0, seconds, 5))
    return _row("", f'<div class="axis">{ticks}</div>', "s") if len(reading.track.seen) > 1 else ""


def _timeline(reading: Reading) -> Iterator[str]:
    track = reading.track
    seconds = len(track.seen) / track.fps
    missing = spans_of(np.where(track.seen, "", "no face").tolist(), track.fps)

    def block(span: Span) -> str:
        left, width = span.start / seconds, (span.end - span.start) / seconds
        text = escape(span.name) if width > _LABELLED * len(span.name) else ""
        hint = f"{escape(span.name)}, {span.start:.2f} to {span.end:.2f} s"
        return f'<span style="left:{left:.3%};width:{width:.3%}" title="{hint}">{text}</span>'

    yield "<h2>Timeline</h2>"
    for label, spans in (reading.spans | {"missing": missing}).items():
        if len(spans) <= MOST_POINTS and (spans or label != "missing"):
            yield _row(label, f'<div class="lane">{"".join(map(block, spans))}</div>')
    yield _axis(reading)


def _chosen(reading: Reading) -> list[int]:
    """The middles of the longest spans, and some frames at even steps."""
    track, spans = reading.track, reading.spans
    longest = sorted([*spans["emotions"], *spans["markers"]], key=lambda s: s.start - s.end)
    middles = [int((span.start + span.end) / 2 * track.fps) for span in longest]
    seen = np.flatnonzero(track.seen)
    steps = seen[np.linspace(0, len(seen) - 1, _FEWEST_FRAMES).astype(int)].tolist()
    return sorted({*middles[: MOST_FRAMES - _FEWEST_FRAMES], *steps})


def _frames(reading: Reading, source: Path) -> Iterator[str]:
    track, frames = reading.track, _chosen(reading)
    yield '<h2>Frames</h2>\n<div class="frames">'
    for frame, pixels in zip(frames, pictures_at(source, track.times[frames]), strict=True):
        x, y, side = track.places[frame].tolist()
        face = Image.fromarray(pixels).crop(
            (x - side / 2, y - side / 2, x + side / 2, y + side / 2)
        )
        face.resize((_PICTURE, _PICTURE)).save(jpeg := io.BytesIO(), "JPEG", quality=85)
        address = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
        time = f"{frame / track.fps:.2f} s"
        names = (f"{kind}: {escape(part.names[frame])}" for kind, part in reading.parts.items())
        caption = f"<figcaption><b>{time}</b><br>{'<br>'.join(names)}</figcaption>"
        yield f'<figure><img alt="The face at {time}" src="{address}">{caption}</figure>'
    yield "</div>"


def _plots(reading: Reading) -> Iterator[str]:
    faps = reading.track.faps
    moves = faps * millimetres()
    face = {
        "opening": total(moves, OPENING),
        "width": total(moves, WIDTH),
        "brows": moves[:, BROWS].mean(axis=1),
    }
    turns = dict(
        zip(("pitch", "yaw", "roll"), np.degrees(faps[:, HEAD_FAPS].T * ANGLE_UNIT), strict=True)
    )
    sections = {
        "Emotions": _amounts(reading.emotions),
        "Grammar markers": _amounts(reading.markers),
        "Visemes": _amounts(reading.visemes),
        "Lips and brows, in millimetres": _curves(face, least=5),
        "Head, in degrees": _curves(turns, least=5),
    }
    for heading, rows in sections.items():
        yield f"<h2>{heading}</h2>"
        yield from rows
        yield _axis(reading)
    yield "<p>The number beside each curve is its extreme.</p>"


def _amounts(part: Decomposition) -> Sequence[str]:
    curves = {name: part.amounts[name] for name in part.amounts.channels}
    return [*_curves(curves, least=1), *_curves({"residual, mm": part.residual}, least=5)]


def _curves(curves: Mapping[str, Floats], *, least: float) -> Sequence[str]:
    """A row for each, all on one scale, which reaches `least` or more."""
    top = max(least, *(float(curve.max()) for curve in curves.values()))
    bottom = min(0, *(float(curve.min()) for curve in curves.values()))
    rows = []
    for name, curve in curves.items():
        stretches = np.array_split(curve, min(len(curve), MOST_POINTS))
        peaks = [float(stretch[np.abs(stretch).argmax()]) for stretch in stretches]
        peaks *= 2 if len(peaks) == 1 else 1
        line = " ".join(f"{x},{-peak:.2f}" for x, peak in enumerate(peaks))
        box = f"0 {-top:.2f} {len(peaks) - 1} {top - bottom:.2f}"
        plot = (
            f'<svg viewBox="{box}" preserveAspectRatio="none" role="img" '
            f'aria-label="{escape(name)}"><path d="M0,0 {line} V0"/></svg>'
        )
        rows.append(_row(name, plot, f"{max(peaks, key=abs):.2f}"))
    return rows
