"""PNG: a sheet with one labelled picture for each sound."""

from pathlib import Path

from mimika.errors import MimikaError
from mimika.face.fap_shapes import playing
from mimika.formats.heads import find_head
from mimika.formats.options import Take
from mimika.render.sheet import check_sheet, draw_sheet
from mimika.render.views import SOURCE

DEFAULT_SIZE = (320, 360)
"""Of each picture."""


def check(take: Take) -> None:
    if SOURCE in take.options.views:
        raise MimikaError(f"a sheet has no view {SOURCE}: save a video or a GIF")
    check_sheet(take.speech, take.options.views, take.options.size or DEFAULT_SIZE)


def write(take: Take, path: Path) -> None:
    options = take.options
    sheet = draw_sheet(
        playing(find_head(options.head), take.motion),
        take.motion,
        take.speech,
        views=options.views,
        size=options.size or DEFAULT_SIZE,
        cues=options.cues,
        lang=take.lang,
    )
    sheet.save(path, format="PNG")
