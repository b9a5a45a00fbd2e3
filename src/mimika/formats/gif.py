"""GIF: a silent loop, for pages and chats.

One palette serves the whole film, and the dither is a fixed pattern, so that what stands still
does not flicker.
"""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.filter import Graph
from av.filter.context import FilterContext

from mimika.formats.footage import check_captions, footage, make_film
from mimika.formats.options import Size, Take
from mimika.motion.curves import Motion
from mimika.render.film import Film

DEFAULT_SIZE = (640, 480)
TICK = Fraction(1, 100)
"""GIF counts time in hundredths of a second."""
USUAL_FPS = 25
"""A whole number of ticks to a frame."""
MAX_FPS = 50
"""Browsers show a frame of one tick for ten."""
SAMPLES = 12
"""Frames from which the palette is chosen."""
DITHER = "dither=bayer:bayer_scale=5"

check = check_captions


def write(take: Take, path: Path) -> None:
    motion = take.frames(usual_fps=USUAL_FPS, max_fps=MAX_FPS)
    size = take.options.size or DEFAULT_SIZE
    film = make_film(take, size)
    ticks = np.rint(np.arange(len(motion) + 1) / motion.fps / float(TICK)).astype(int).tolist()
    graph = Graph()
    painter = _add_painter(graph, size, _palette(_samples(film, motion), size))

    with av.open(str(path), "w", format="gif", container_options={"loop": "0"}) as container:
        stream = container.add_stream("gif", rate=1 / TICK)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "pal8"
        with footage(film, motion) as frames:
            for index, frame in enumerate(frames):
                frame.pts, frame.time_base = ticks[index], TICK
                painter.push(frame)
                for packet in stream.encode(graph.vpull()):
                    packet.duration = ticks[index + 1] - ticks[index]
                    container.mux(packet)


def _samples(film: Film, motion: Motion) -> Iterable[av.VideoFrame]:
    """Frames spread from the stillest face to the busiest, which between them have every colour."""
    order = np.argsort(np.abs(motion.values).sum(axis=1))
    chosen = order[np.linspace(0, len(motion) - 1, SAMPLES).astype(int)]
    for moment in film.moments(motion, frames=np.unique(chosen)):
        yield av.VideoFrame.from_numpy_buffer(film.draw(moment), format="rgb24")


def _palette(frames: Iterable[av.VideoFrame], size: Size) -> av.VideoFrame:
    graph = Graph()
    nodes = _add_source(graph, size, "rgb24"), graph.add("palettegen"), graph.add("buffersink")
    graph.link_nodes(*nodes).configure()
    for frame in frames:
        graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()


def _add_painter(graph: Graph, size: Size, palette: av.VideoFrame) -> FilterContext:
    """Make `graph` turn frames into the palette's colours, and give the place to push them."""
    frames = _add_source(graph, size, "rgb24")
    colours = _add_source(graph, (palette.width, palette.height), palette.format.name)
    painter = graph.add("paletteuse", DITHER)
    colours.link_to(painter, 0, 1)
    graph.link_nodes(frames, painter, graph.add("buffersink")).configure()
    palette.pts = 0
    colours.push(palette)
    colours.push(None)
    return frames


def _add_source(graph: Graph, size: Size, pixels: str) -> FilterContext:
    return graph.add_buffer(
        width=size[0], height=size[1], format=av.VideoFormat(pixels), time_base=TICK
    )
