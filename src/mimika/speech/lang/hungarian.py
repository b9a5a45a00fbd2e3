"""Hungarian. Consonants take the place and the voicing of the next, even across words."""

from mimika.speech.lang import Expansion, Reader
from mimika.speech.lang import figures as f
from mimika.speech.segments import Rule

_MONTH = (
    "január|február|március|április|május|június|"
    "július|augusztus|szeptember|október|november|december"
)
_MONTHS = _MONTH.split("|")
_AMOUNT = f.amount(" .", ",")
_UNITS = {
    "Ft": "forint", "HUF": "forint", "€": "euró", "EUR": "euró", "$": "dollár", "USD": "dollár",
    "%": "százalék", "km/h": "kilométer per óra", "km": "kilométer", "m": "méter",
    "cm": "centiméter", "mm": "milliméter", "kg": "kilogramm", "dkg": "dekagramm", "g": "gramm",
    "l": "liter", "dl": "deciliter", "ml": "milliliter", "db": "darab", "°C": "Celsius fok",
    "℃": "Celsius fok",
}  # fmt: skip
_ROMAN = {"I": 1, "V": 5, "X": 10}
_LOWER = "[a-záéíóöőúüű]"


def _ordinal(number: int) -> str:
    return f.in_words(number, "hu", "ordinal")


def _count(number: int) -> str:
    """A number before what it counts: "két alma", though "kettő" alone."""
    return f.in_words(number, "hu", "cardinal").replace("kettő", "két")


def _day(day: int, suffix: str | None = None) -> str:
    """The day of a month: "ötödike", and with the suffix of "5-én", "ötödikén"."""
    stem = "elsej" if day == 1 else _ordinal(day)
    ending = "a" if stem.endswith(("adik", "odik")) else "e"
    suffix = (suffix or ending).removeprefix("j")
    if suffix[0] not in "aáeé" and suffix != "i":  # "5-ig" and "5-től" leave the vowel out
        suffix = {"a": "á", "e": "é"}[ending] + suffix
    return stem + suffix


def _date(match: f.Match) -> str:
    month = _MONTHS[int(match["month"]) - 1]
    return f"{match['year']} {month} {_day(int(match['day']), match['suffix'])}"


def _time(match: f.Match) -> str:
    hour, minute, suffix = int(match["hour"]), int(match["minute"]), match["suffix"] or ""
    if not minute:
        return f"{_count(hour)} {'órá' if suffix not in ('', 'kor') else 'óra'}{suffix}"
    return f"{_count(hour)} óra {f.in_words(minute, 'hu', 'cardinal')}{suffix}"


def _measure(match: f.Match) -> str:
    number = f.number(match, ",") if match["part"] else _count(f.whole(match))
    return f"{number} {_UNITS[match['unit']]}{match.groupdict().get('suffix') or ''}"


def _roman(match: f.Match) -> str:
    values = [_ROMAN[letter] for letter in match[1]]
    signed = (-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    return _ordinal(sum(signed))


_SUFFIX = rf"(?:-(?P<suffix>{_LOWER}+))?"
_DAY = rf"{f.DAY}{f.END}(?:\.(?!\s+[A-ZÁÉÍÓÖŐÚÜŰ]))?{_SUFFIX}"
_EXPANSIONS: list[Expansion] = [
    (rf"{f.START}{f.YEAR}(?:[-/]|\. ?){f.MONTH}(?:[-/]|\. ?){_DAY}", _date),
    (rf"{f.START}{f.YEAR}\.(?= (?:{_MONTH}))", r"\g<year>"),
    *(
        (rf"(?i:(?<={month} )){_DAY}", lambda m: _day(int(m["day"]), m["suffix"]))
        for month in _MONTHS
    ),
    (rf"{f.START}1-(?P<suffix>j[eé]{_LOWER}*)", lambda m: _day(1, m["suffix"])),
    (f.TIME + _SUFFIX, _time),
    (rf"{f.START}{_AMOUNT} ?(?P<unit>{f.any_of(_UNITS)})(?!\w){_SUFFIX}", _measure),
    (rf"(?P<unit>[€$]) ?{_AMOUNT}", _measure),
    (rf"{f.START}(\d{{1,4}})\.(?= {_LOWER})", lambda m: _ordinal(int(m[1]))),
    (r"\b(?=[IVX])(X{0,3}(?:IX|IV|V?I{0,3}))\.(?= \w)", _roman),
    (rf"{f.START}[1-9]\d{{0,2}}(?: \d{{3}}){{1,4}}{f.END}", lambda m: m[0].replace(" ", "")),
    (
        rf"{f.START}([1-9]\d{{0,5}}2|2)(?= (?!(?:és|meg|vagy|az?|is|plusz|mínusz)\b){_LOWER})",
        lambda m: _count(int(m[1])),
    ),
    (f.MINUS, "mínusz"),
    (r"\bkm/h\b", "kilométer per óra"),
    (r"\bés/vagy\b", "és vagy"),
    f.titles({"dr": "doktor", "ifj": "ifjabb", "özv": "özvegy", "prof": "professzor",
              "pl": "például", "kb": "körülbelül", "ún": "úgynevezett", "vö": "vesd össze"}),
    f.abbreviations({"stb": "satöbbi", "ill": "illetve", "ld": "lásd", "u": "utca", "krt": "körút",
                     "id": "idősebb", "Kft": "káefté", "Bp": "Budapest", "tel": "telefon"}),
    (r"\b([Mm]é|[Cc]se|[Dd]ü|[Jj]u|[Cc]é|[Rr]ü)h\b", r"\1"),  # a silent h
    (r"\b([Bb]a)tthyány", r"\1ttyány"),
]  # fmt: skip

_LABELS = {"A": "ɒ"}  # short a is rounded, and espeak's IPA is not
_VOICED = {
    "p": "b",
    "t": "d",
    "c": "ɟ",
    "k": "ɡ",
    "f": "v",
    "s": "z",
    "ʃ": "ʒ",
    "ts": "dz",
    "tʃ": "dʒ",
}
_NEXT = "(?:# )?"
_CLUSTER = rf"{_NEXT}(?:(?:{'|'.join([*_VOICED, *_VOICED.values()])})ː? {_NEXT})*?"
# v takes the voicing of what follows but gives none, and h does the opposite.
_VOICES = rf"{_CLUSTER}(?:b|d|ɟ|ɡ|z|ʒ|dz|dʒ)ː?"
_DEVOICES = rf"{_CLUSTER}(?:{'|'.join(_VOICED)}|h)ː?"
_RULES = (
    *(Rule(f"{a}(ː?)", rf"{b}\1", "voiced by the next: 'népdal'", before=_VOICES)
      for a, b in _VOICED.items()),
    *(Rule(f"{b}(ː?)", rf"{a}\1", "devoiced by the next: 'dobta'", before=_DEVOICES)
      for a, b in _VOICED.items()),
    Rule("n", "m", "the lips shut early: 'azonban'", before=f"{_NEXT}[pbm]ː?"),
    Rule("n", "ɱ", "the lip meets the teeth early: 'szenved'", before=f"{_NEXT}[fv]ː?"),
    Rule("m", "ɱ", "and does not meet the other lip: 'hamvas'", before="[fv]ː?"),
    Rule("n", "ɲ", "palatal before a palatal: 'rongy'", before=f"{_NEXT}[cɟɲ]ː?"),
    Rule("n", "ŋ", "velar before a velar: 'hang'", before=f"{_NEXT}[kɡ]ː?"),
    Rule("ʎ", "j", "lj is a long j: 'éljen'"),
    Rule("j", "ç", "voiceless in 'kapj'", after="[pkf]", before="#"),
    Rule(r"([mnɲlrjszʃʒfvhptkbdɡ])", r"\1ː", "a double letter is one long sound",
         before=r"\1", same_sound=True),
    Rule(r"(?<=(\S)ː )\1", "", "the rest of the long sound", same_sound=True),
)  # fmt: skip

READER = Reader(_EXPANSIONS, labels=_LABELS, rules=_RULES)
