"""PNG: a sheet with one labelled picture for each sound."""

from pathlib import Path

from mimika.formats.heads import find_head
from mimika.formats.options import Take
from mimika.render.sheet import check_sheet, draw_sheet

DEFAULT_SIZE = (320, 360)
"""Of each picture."""


def check(take: Take) -> None:
    check_sheet(take.speech, take.options.views, take.options.size or DEFAULT_SIZE)


def write(take: Take, path: Path) -> None:
    options = take.options
    sheet = draw_sheet(
        find_head(options.head),
        take.motion,
        take.speech,
        views=options.views,
        size=options.size or DEFAULT_SIZE,
        cues=options.cues,
        lang=take.lang,
    )
    sheet.save(path, format="PNG")
