"""Mandarin: characters to pinyin by pypinyin, and pinyin to phones by table.

espeak's own reading has letters that are not IPA, and spells out "jiong" and 哪儿 in English.
"""

import re
from functools import cache
from typing import Any

from mimika.errors import MimikaError
from mimika.speech.lang import Expansion, Reader
from mimika.speech.lang import figures as f
from mimika.speech.lang.pinyin import RHOTIC, has_tones, read_pinyin, syllable, with_rhotic
from mimika.speech.segments import Segment
from mimika.speech.words import HAN

_AMOUNT = f.amount(",", ".")
_MEASURES = (
    "个個只隻本位次天张張条條件杯块塊岁歲"  # words that count
    "点點种種人双雙台辆輛斤米瓶周小分年万萬千百亿億碗份"
)
_UNITS = {"km": "公里", "kg": "公斤", "cm": "厘米", "mm": "毫米", "m": "米", "g": "克",
          "ml": "毫升", "°C": "摄氏度", "℃": "摄氏度", "°": "度"}  # fmt: skip
_MONEY = {"¥": "元", "$": "美元", "€": "欧元", "£": "英镑"}
_SIGNS = {"+": "加", "=": "等于", "×": "乘", "÷": "除以", "&": "和"}


def _digits(digits: str) -> str:
    return "".join("零一二三四五六七八九"[int(digit)] for digit in digits)


def _cardinal(number: int) -> str:
    return re.sub("^二(?=[千万亿])", "两", f.in_words(number, "zh", "cardinal"))


def _count(number: int) -> str:
    """A number before a measure word: 两个, though 二 alone."""
    return "两" if number == 2 else _cardinal(number)


def _number(match: f.Match) -> str:
    whole = _digits(match["whole"]) if match["whole"][0] == "0" else _cardinal(f.whole(match))
    return whole + (f"点{_digits(match['part'])}" if match["part"] else "")


def _quantity(match: f.Match) -> str:
    return _number(match) if match["part"] else _count(f.whole(match))


def _time(match: f.Match) -> str:
    minute = int(match["minute"])
    minutes = f"{'零' * (minute < 10)}{_cardinal(minute)}分" if minute else ""
    return f"{_count(int(match['hour']))}点{minutes}"


_EXPANSIONS: list[Expansion] = [
    *f.dates(lambda y, m, d: f"{_digits(str(y))}年{_cardinal(m)}月{_cardinal(d)}日", f.ISO_DATE),
    (f.TIME, _time),
    (rf"{f.START}(?:1\d|20)\d\d(?= ?年)", lambda m: _digits(m[0])),
    (rf"{f.START}\d\d(?=[月日号號])", lambda m: _cardinal(int(m[0]))),
    (rf"{f.START}1\d{{10}}{f.END}", lambda m: _digits(m[0]).replace("一", "幺")),  # a telephone
    (rf"{f.START}{_AMOUNT} ?%", lambda m: f"百分之{_number(m)}"),
    (rf"(?P<sign>[¥$€£]) ?{_AMOUNT}", lambda m: _quantity(m) + _MONEY[m["sign"]]),
    (rf"{f.START}{_AMOUNT} ?km/h", lambda m: f"每小时{_quantity(m)}公里"),
    (
        rf"{f.START}{_AMOUNT} ?(?P<unit>{f.any_of(_UNITS)})(?![A-Za-z])",
        lambda m: _quantity(m) + _UNITS[m["unit"]],
    ),
    (
        rf"{f.START}(\d{{1,3}})/(\d{{1,3}}){f.END}",
        lambda m: f"{_cardinal(int(m[2]))}分之{_cardinal(int(m[1]))}",
    ),
    (rf"{f.START}(?<!第)2(?= ?[{_MEASURES}])(?!年[级級])", "两"),
    (rf"(?<![À-ǜ]){f.START}{_AMOUNT}", _number),
    (r"(?<![A-Za-zÀ-ǜ\d])(?<!u:)\d+", lambda m: _digits(m[0])),
    (rf"(?<![^\s({HAN}])[-−](?=\d)", "负"),
    (rf"(?<![A-Za-z+])(?:{f.any_of(_SIGNS)})", lambda m: _SIGNS[m[0]]),
]

# Where pypinyin's phrases miss, it gives a character its commonest reading. These are the misses
# that change what the mouth does, as patterns over simplified characters.
_READINGS = (
    (
        "(?<=[很太好多真最更不么较越又变加延])长(?![大得了])|长(?=[的度短])",
        "chang2",
    ),  # long, not grow
    (
        "(?<=[慢轻悄好渐偷兴真细力松快速静心地])地(?![方上下面图铁球区点址])",
        "de5",
    ),  # makes an adverb
    ("(?<![名土原巨编显卓专论])著(?![名作称者述])", "zhe5"),  # the traditional form of 着
    ("(?<=[一两三几这那每])行(?=[字诗])", "hang2"),
    ("(?<=[个午大懒])觉(?![得醒])", "jiao4"),
    ("还(?=给|[了]?[书钱款])|(?<=[归偿退])还", "huan2"),  # give back, not still
    ("弹(?=[钢吉琴])", "tan2"),
    ("(?<=[我你他就总还])得(?=[去走回先赶])", "dei3"),
    ("(?<=[睡找猜][不得])着|(?<=[睡找])着(?=了)", "zhao2"),
    ("(?<=[跑走说做长吃写唱过变睡来看听玩])得", "de5"),
    ("谁", "shei2"),
    ("[嗯呣]", "en4"),
)
_SUFFIX_ER = re.compile("(?<=[哪这那点会玩孩块事味劲空边门歌画花鸟球])儿(?![子童女科歌])")
_CHARACTER = re.compile(f"[{HAN}]")


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplified(text: str) -> str:
    """A text in simplified characters, each in its old place."""
    simple: str = _simplifier().convert(text)
    return simple if len(simple) == len(text) else text


def _each(unread: str) -> Any:
    """Keeps one reading for each character where pypinyin knows none."""
    return list(unread)


def _readings(text: str) -> list[str]:
    """The pinyin of each character, as "hao3", read with its neighbours in view."""
    from pypinyin import Style, lazy_pinyin

    simple = simplified(text)
    readings = lazy_pinyin(simple, Style.TONE3, errors=_each, neutral_tone_with_five=True)
    for pattern, reading in _READINGS:
        for match in re.finditer(pattern, simple):
            readings[match.start()] = reading
    return readings


def pinyin_of(text: str) -> str:
    """A text's characters as they are spoken, a syllable for each, with marks for the tones."""
    from pypinyin.contrib.tone_convert import to_tone

    pairs = zip(text, _readings(text), strict=True)
    return " ".join(to_tone(reading) for character, reading in pairs if _CHARACTER.match(character))


def _characters(text: str) -> list[list[Segment]]:
    """The phones of each character of a phrase."""
    syllables: list[list[Segment]] = []
    for character, reading in zip(text, _readings(text), strict=True):
        if character == "々" and syllables:
            syllables.append(syllables[-1])
        elif not _CHARACTER.match(character):
            syllables.append([])
        elif reading[-1].isdigit() and (phones := syllable(reading[:-1], int(reading[-1]))):
            syllables.append(phones)
        else:
            raise MimikaError(f"no Mandarin reading is known for {character!r}: type its pinyin")
    for match in _SUFFIX_ER.finditer(simplified(text)):
        index = match.start()
        syllables[index - 1 : index + 1] = with_rhotic(syllables[index - 1]), [RHOTIC]
    return syllables


def _spell(words: list[str]) -> list[list[Segment] | None]:
    """A Latin word is pinyin if it has tones or if the whole phrase is pinyin, and else English."""
    text = "".join(word if _CHARACTER.match(word) else " " for word in words)
    syllables = iter(_characters(text) if text.strip() else [[]] * len(text))
    latin = {word: read_pinyin(word) for word in words if not _CHARACTER.match(word)}
    all_pinyin = all(latin.values()) and not re.search(f"[{HAN}]", text)
    spelled: list[list[Segment] | None] = []
    for word in words:
        if word in latin:
            next(syllables)
            spelled.append(latin[word] if all_pinyin or has_tones(word) else None)
        else:
            spelled.append([segment for _ in word for segment in next(syllables)])
    return spelled


READER = Reader(_EXPANSIONS, spell=_spell, reads_latin=lambda word: bool(read_pinyin(word)))
