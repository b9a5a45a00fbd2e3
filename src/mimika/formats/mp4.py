"""MP4: H.264 and AAC, which every phone and browser plays."""

from pathlib import Path

from mimika.formats.footage import check_captions
from mimika.formats.options import Take
from mimika.formats.video import Encoding, write_video

ENCODING = Encoding(
    container="mp4",
    container_options={"movflags": "+faststart"},  # plays while it downloads
    picture="libx264",
    # Before a plain backdrop, a fixed quantiser with no look-ahead is sharper than the preset
    # "veryfast" in little over half its time. Motion in whole pixels saves another quarter, for a
    # larger file.
    picture_options={
        "preset": "superfast",
        "x264-params": "qp=21:subme=0:bframes=0:scenecut=0:weightp=0",
    },
    sound="aac",
)

check = check_captions


def write(take: Take, path: Path) -> None:
    write_video(take, path, ENCODING)
