import html
import re
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mimika.formats import vtt
from mimika.speech.paging import line_text, paginate
from mimika.speech.timeline import Phone, Speech, Word

TIME = r"(\d\d):(\d\d):(\d\d\.\d\d\d)"


def speech_of(texts, *, start=1.0, pace=0.5):
    words = [Word(t, start + i * pace, start + (i + 1) * pace) for i, t in enumerate(texts)]
    return Speech((), tuple(words), words[-1].end + 0.5)


def written(speech, folder):
    vtt.write(speech, folder / "out.vtt")
    return (folder / "out.vtt").read_text(encoding="utf-8")


def page_texts(text, columns):
    speech = speech_of(text.split())
    pages = paginate(speech.words, speech.duration, fits=lambda w: len(line_text(w)) <= columns)
    return [[line_text(line) for line in page.lines] for page in pages]


def test_a_cue_for_each_sentence_with_its_words_timed(tmp_path):
    assert written(speech_of(["Bom", "dia!", "Até", "já."], start=3599.5), tmp_path) == (
        "WEBVTT\n\n"
        "00:59:59.200 --> 01:00:00.500\n<00:59:59.500>Bom <01:00:00.000>dia!\n\n"
        "01:00:00.500 --> 01:00:02.000\nAté <01:00:01.000>já.\n"
    )


def test_chinese_has_no_spaces_and_shorter_lines(tmp_path):
    cue = written(speech_of("我们今天去北京学习中文" * 3), tmp_path).split("\n\n")[1]
    lines = re.sub("<.*?>", "", cue).splitlines()[1:]
    assert "".join(lines) == "我们今天去北京学习中文" * 3
    assert max(map(len, lines)) <= 21


def test_phones_stand_in_for_missing_words(tmp_path):
    speech = Speech((Phone("m", 0, 0.1), Phone("ɑ", 0.1, 0.3)), (), 0.3)
    assert written(speech, tmp_path).endswith("\nm <00:00:00.100>ɑ\n")


def test_pages_break_at_clauses_and_leave_no_word_alone():
    assert page_texts("one two three four five six", 24) == [["one two three", "four five six"]]
    assert page_texts("When the rain had stopped, we all went out to play.", 20) == [
        ["When the rain", "had stopped,"],
        ["we all went", "out to play."],
    ]
    assert page_texts("We went to the shop, and then home", 30) == [
        ["We went to the shop,", "and then home"]
    ]
    assert page_texts("Ask Dr. Silva. Go!", 40) == [["Ask Dr. Silva."], ["Go!"]]


AWKWARD = ["<b>", "-->", "a&b", "&amp;", "x\n\ny", "end.", "long" * 12, "NOTE", "a,", "word"]


@given(st.lists(st.sampled_from(AWKWARD), min_size=1), st.sampled_from([0.002, 0.3, 2.0]))
def test_any_words_stay_text_and_times_keep_their_order(tmp_path_factory, texts, pace):
    text = written(speech_of(texts, pace=pace), tmp_path_factory.getbasetemp())
    shown, previous_end = [], 0
    for cue in text.split("\n\n")[1:]:
        timing, *lines = cue.splitlines()
        start, end, *inner = (
            3600 * int(h) + 60 * int(m) + float(s) for h, m, s in re.findall(TIME, cue)
        )
        assert re.fullmatch(f"{TIME} --> {TIME}", timing)
        assert previous_end <= start
        assert all(a < b for a, b in pairwise([start, *inner, end]))
        assert 1 <= len(lines) <= 2
        plain = re.sub(f"<{TIME}>", "", " ".join(lines))
        assert not {"<", ">"} & set(plain)
        shown += html.unescape(plain).split()
        previous_end = end
    assert shown == " ".join(texts).split()
