"""MP4: H.264 and AAC, which every phone and browser plays."""

from pathlib import Path

from mimika.formats.footage import check_captions
from mimika.formats.options import Take
from mimika.formats.video import Encoding, write_video

ENCODING = Encoding(
    container="mp4",
    container_options={"movflags": "+faststart"},  # plays while it downloads
    picture="libx264",
    picture_options={"preset": "veryfast", "crf": "19"},
    sound="aac",
)

check = check_captions


def write(take: Take, path: Path) -> None:
    write_video(take, path, ENCODING)
