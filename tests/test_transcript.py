import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimika.formats.transcript import spoken_text

SAID = "Good morning, Ann & Bob. 42 Is 3 < 4?"
SRT = """1
00:00:01,000 --> 00:00:02,500
Good morning,
Ann & Bob.

2
00:00:03,000 --> 00:00:04,000
42

3
00:00:05,000 --> 00:00:06,000
Is 3 < 4?
"""
VTT = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

NOTE not spoken

greeting
00:01.000 --> 00:02.500 align:start position:10%
<v.loud Mary Smith>Good <00:01.400><c.yellow>morning,</c></v>
Ann &amp; Bob.

NOTE
nor this

2
00:03.000 --> 00:04.000
42

the last one
01:00:05.000 --> 01:00:06.000
Is 3 &lt; 4?
"""


@pytest.mark.parametrize(
    "subtitles",
    [
        SRT,
        VTT,
        "\ufeff" + VTT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n", "\r\r\n"),
        SRT.replace("\n", " \n"),
        SRT.replace("\n", "\n\n"),
        VTT.replace("\n", " \n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace(",000", ".0").replace(" --> ", "->").replace("00:00:", "0:0:"),
        SRT.replace(",000", ":000"),
        "\n\n".join(block.partition("\n")[2] for block in SRT.split("\n\n")),
        "\n\n".join(SRT.split("\n\n")[::-1]),
        "My film\n\n" + SRT.rstrip(),
        SRT.replace("Good", '{\\an8}<FONT color="red"><i>Good</i></font>'),
        SRT.replace("Good", "[door\nslams]\n- MARY: Good").replace("Ann", "(laughs)\n♪ Ann"),
        SRT + "\n4\n00:00:07,000 --> 00:00:08,000\n\n5\n00:00:09,000 --> 00:00:10,000\n[Music]\n",
    ],
    ids=lambda _: "",
)
def test_subtitles_as_people_save_them(subtitles):
    assert spoken_text(subtitles) == SAID


def test_rolling_captions_say_each_line_once():
    cues = [
        " \ngood<00:00:00.500><c> morning</c>",
        "good morning\n ",
        "good morning\nto<00:00:02.500><c> you</c>",
        "to you\n ",
        "to you\nall",
    ]
    blocks = [f"00:0{i}.000 --> 00:0{i + 1}.000\n{cue}" for i, cue in enumerate(cues)]
    assert spoken_text("\n\n".join(["WEBVTT", *blocks])) == "good morning to you all"


def test_a_line_that_is_said_twice_stays():
    for line in ("No.", "No <00:01.500>more."):
        cues = "".join(f"00:0{i}.000 --> 00:0{i + 1}.000\n{line}\n\n" for i in (1, 2))
        assert spoken_text(f"WEBVTT\n\n{cues}").count("No") == 2


def test_plain_text_is_untouched():
    text = "1\nMARY: at 10:30 --> <b>go</b> [now]\n"
    assert spoken_text(text) == text
    assert spoken_text("WEBVTT\n\nNOTE no cues\n") == ""


@given(st.lists(st.from_regex(r"[a-zé好0-9]{1,5}( [a-z0-9]{1,5})?", fullmatch=True), min_size=1))
def test_every_cue_is_read(lines):
    cues = (f"{i + 1}\n0:{i}:00,0 --> 0:{i}:01,0\n{line}\n" for i, line in enumerate(lines))
    assert spoken_text("\n".join(cues)) == " ".join(lines)
