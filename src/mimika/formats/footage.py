"""A take's frames, drawn on every core and handed over in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from typing import TypeVar

from av import VideoFrame

from mimika.cores import cores
from mimika.face.fap_shapes import playing
from mimika.formats.heads import find_head
from mimika.formats.options import Size, Take
from mimika.formats.pictures import pictures_at
from mimika.motion.curves import Motion
from mimika.progress import progress
from mimika.render.captions import Captions, check_script
from mimika.render.film import Film, Moment

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(cores(), 8)
"""Beyond eight, the one thread that poses and encodes could not keep up."""


def check_captions(take: Take) -> None:
    if take.options.captions:
        check_script(take.speech)


def make_film(take: Take, size: Size) -> Film:
    options, video = take.options, take.source
    return Film(
        playing(find_head(options.head), take.motion),
        options.views,
        size,
        captions=Captions(take.speech, size) if options.captions else None,
        cues=options.cues,
        lang=take.lang,
        source=(lambda times: pictures_at(video, times * options.speed)) if video else None,
    )


def frame_rate(motion: Motion) -> Fraction:
    """Exact for whole rates, and for those of television such as 30000/1001."""
    return Fraction(motion.fps).limit_denominator(1001)


@contextmanager
def footage(
    film: Film, motion: Motion, develop: Callable[[VideoFrame], VideoFrame] = lambda frame: frame
) -> Iterator[Iterable[VideoFrame]]:
    """Stream the frames, with a progress bar on a terminal. `develop` runs in the threads."""

    def shoot(moment: Moment) -> VideoFrame:
        return develop(VideoFrame.from_numpy_buffer(film.draw(moment), format="rgb24"))

    with ThreadPoolExecutor(THREADS) as pool:
        moments = film.moments(motion)
        frames = _in_order(pool, shoot, moments) if THREADS > 1 else map(shoot, moments)
        with progress(frames, len(motion), "frames") as counted:
            yield counted


def _in_order(
    pool: ThreadPoolExecutor, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """As `pool.map`, but only a few items ahead of the reader, so that memory stays level."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) > 2 * THREADS:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
