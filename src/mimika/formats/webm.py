"""WebM: VP9 and Opus, which are free of royalties."""

from pathlib import Path

from mimika.formats.footage import check_captions
from mimika.formats.options import Take
from mimika.formats.video import Encoding, write_video

ENCODING = Encoding(
    container="webm",
    container_options={},
    picture="libvpx-vp9",
    picture_options={"deadline": "realtime", "cpu-used": "8", "row-mt": "1", "crf": "30", "b": "0"},
    sound="libopus",
)

check = check_captions


def write(take: Take, path: Path) -> None:
    write_video(take, path, ENCODING)
