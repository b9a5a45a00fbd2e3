"""The words that a transcript says were spoken: plain text, SRT or WebVTT, told by its content."""

import html
import re
from collections.abc import Iterator

_TIME = r"(?:\d{1,4}:){1,2}\d{1,2}(?:[.,:]\d{1,6})?"
_TIMING = re.compile(rf"^[^\S\n]*({_TIME})[^\S\n]*(?:-{{1,3}}|[–—]) ?>[^\S\n]*{_TIME}.*$", re.M)
_WEBVTT = re.compile(r"\s*WEBVTT\b", re.I)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_WORD_TIME = re.compile(f"<{_TIME}>")

# What a subtitle shows and nobody says. These apply in order.
_UNSPOKEN = tuple(
    re.compile(pattern, re.M)
    for pattern in (
        r"<rt>[^<]*",  # the reading that is printed above a Chinese character
        rf"</?(?i:[biusc]|font|v|lang|ruby|rt|span)(?:[.\s][^<>\n]*)?>|<{_TIME}>",
        r"\{(?:\\[^{}\n]*|/?[biu])\}",  # styles and positions: {\an8}
        r"\[[^\[\]]*\]|【[^【】]*】",  # [door slams]
        r"^[^\S\n]*(?:[-–—]|(?:>|&gt;){2,3})(?!\d)",  # a change of speaker
        r"^[^\S\n]*[(（][^()（）]*[)）]:?",  # (laughs)
        r"^[^\S\n]*[A-Z][A-Z .'\d]{1,24}:(?=\s.*[a-z]|$)",  # JOHN: Hello.
        "[♪♫]",
    )
)


def spoken_text(transcript: str) -> str:
    """Plain text as it is, or the words of subtitles in the order of their cues.

    The cues' times serve only to order them: the sound says when each word comes.
    """
    text = re.sub(r"\r+\n?", "\n", transcript.replace("\ufeff", ""))
    cues = sorted(_cues(text), key=lambda cue: cue[0])
    if not cues:
        return "" if _WEBVTT.match(text) else transcript
    # Automatic captions roll: each cue repeats the last line of the one before, without its times.
    rolling = bool(_WORD_TIME.search(text))
    lines: list[str] = []
    for _, cue in cues:
        own = _lines(cue)
        repeats = (
            rolling and own[:1] == lines[-1:] and not _WORD_TIME.search(cue.partition("\n")[0])
        )
        lines += own[repeats:]
    return " ".join(lines)


def _cues(text: str) -> Iterator[tuple[float, str]]:
    """The start and the text of each cue."""
    head, *parts = _TIMING.split(text)
    webvtt = _WEBVTT.match(text)
    numbered = not webvtt and head.rstrip()[-1:].isdigit()
    for number, (start, body) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        if webvtt:  # after an empty line come notes, styles and the next cue's name
            body = _BLANK_LINE.split(re.sub(r"^\n[^\S\n]+\n", "\n", body))[0]
        if 2 * number < len(parts):  # the next cue's number is no part of this one
            rest, _, last = (body.rstrip() if numbered else body[:-1]).rpartition("\n")
            body = rest if body.endswith("\n") and last.strip().isdigit() else body
        yield _seconds(start), body.strip()


def _seconds(time: str) -> float:
    whole, fraction = re.split("[.,]|(?<=:\\d\\d:\\d\\d):|$", time)[:2]
    units = reversed(whole.split(":"))
    return sum(int(unit) * 60.0**place for place, unit in enumerate(units)) + float(f"0.{fraction}")


def _lines(cue: str) -> list[str]:
    cue = re.sub(r"\\N|<br ?/?>", "\n", cue)
    for pattern in _UNSPOKEN:
        cue = pattern.sub("", cue)
    return [line for each in html.unescape(cue).splitlines() if (line := " ".join(each.split()))]
