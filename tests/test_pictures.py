"""Videos and images are read as a player shows them."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from filming import film
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from mimika import MimikaError
from mimika.formats.pictures import pictures_at, read_pictures

UPRIGHT = np.zeros((48, 32, 3), np.uint8)
UPRIGHT[:16, :16] = 255  # the top left corner


def assert_upright(path):
    pixels = next(read_pictures(path)).pixels
    assert pixels.shape == UPRIGHT.shape
    assert np.abs(pixels.astype(int) - UPRIGHT).mean() < 8


@pytest.mark.parametrize("quarters", [1, 2, -1])
def test_a_phones_video_is_turned_upright(tmp_path, quarters):
    assert_upright(film(tmp_path / "x.mp4", [np.rot90(UPRIGHT, -quarters)], rotation=90 * quarters))


def test_wide_pixels_are_made_square(tmp_path):
    assert_upright(film(tmp_path / "x.mp4", [UPRIGHT[:, ::2]], aspect=Fraction(2)))


def test_images_as_people_save_them(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    Image.fromarray(np.rot90(UPRIGHT)).save(tmp_path / "phone.txt", "JPEG", exif=exif)
    Image.fromarray(UPRIGHT[..., 0].astype(np.uint16) * 250 + 700).save(tmp_path / "deep.png")
    Image.fromarray(UPRIGHT).convert("P").save(tmp_path / "palette.png")
    for path in tmp_path.iterdir():
        assert_upright(path)


def test_a_variable_rate_keeps_its_times(tmp_path):
    greys = [np.full((16, 16, 3), level, np.uint8) for level in (0, 80, 160, 240)]
    path = film(tmp_path / "x.mp4", greys, times=[0, 20, 300, 340])
    assert [p.time for p in read_pictures(path)] == pytest.approx([0, 0.02, 0.3, 0.34])
    shown = [round(pixels.mean() / 80) for pixels in pictures_at(path, [0, 0.1, 0.29, 9])]
    assert shown == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"not a video" * 50, "is broken"),
        (b"ffconcat version 1.0\nfile other.mp4\n", "is broken"),
        ((Path(__file__).parent / "recordings" / "16-bit.wav").read_bytes(), "use mimika sync"),
    ],
    ids=["empty", "text", "playlist", "sound"],
)
def test_what_is_no_video_gets_its_cause(tmp_path, content, cause):
    film(tmp_path / "other.mp4", [UPRIGHT])
    (tmp_path / "x.mp4").write_bytes(content)
    with pytest.raises(MimikaError, match=cause):
        next(read_pictures(tmp_path / "x.mp4"))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    Image.fromarray(UPRIGHT).save(folder / "x.png")
    Image.fromarray(UPRIGHT).save(folder / "x.jpg")
    return [film(folder / "x.mkv", [UPRIGHT] * 3), folder / "x.png", folder / "x.jpg"]


@settings(max_examples=60)
@given(st.integers(0, 2), st.floats(0, 0.999), st.integers(0, 255), st.booleans())
def test_damage_gives_pictures_in_order_or_one_line(samples, which, place, byte, cut):
    data = bytearray(samples[which].read_bytes())
    at = int(place * len(data))
    data[at:] = b"" if cut else bytes([byte]) + data[at + 1 :]
    damaged = samples[0].with_name("damaged")
    damaged.write_bytes(data)
    try:
        times = [picture.time for picture in read_pictures(damaged)]
    except MimikaError as error:
        assert "\n" not in str(error)
    else:
        assert times and np.all(np.diff(times) > 0)
