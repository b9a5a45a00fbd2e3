"""Ukrainian numbers, dates, times and abbreviations in words."""

import re

from mimika.speech.lang import Expansion
from mimika.speech.lang import figures as f

_MONTH = "січня|лютого|березня|квітня|травня|червня|липня|серпня|вересня|жовтня|листопада|грудня"
_MONTHS = _MONTH.split("|")
_AMOUNT = f.amount(" ", ",.")
_MULTIPLES = ("двох", "трьох", "чотирьох", "п'яти", "шести", "семи", "восьми", "дев'яти")
# An ordinal changes only its last word. These are the stems that are not the cardinal less its ь.
_STEMS = {
    "нуль": "нульов", "один": "перш", "два": "друг", "три": "трет", "чотири": "четверт",
    "шість": "шост", "сім": "сьом", "вісім": "восьм", "сорок": "сороков", "дев'яносто": "дев'яност",
    "сто": "сот",
}  # fmt: skip
_ENDINGS = {"й": "ий", "ий": "ий", "го": "ого", "ого": "ого", "му": "ому", "м": "ому", "ша": "а",
            "га": "а", "тя": "а", "та": "а", "а": "а", "я": "а", "е": "е", "ше": "е", "ге": "е",
            "те": "е", "ї": "ої", "ій": "ій", "у": "у", "ту": "у", "х": "их"}  # fmt: skip
_SOFT_ENDINGS = {"ий": "ій", "а": "я", "е": "є", "у": "ю", "их": "іх", "ій": "ій"}  # of "третій"
# The forms after 1, after 2 to 4, and after 5 or more.
_HRYVNIA, _KOPIYKA = "гривня гривні гривень", "копійка копійки копійок"
_CENT = "цент центи центів"
_UNITS = {
    "грн": _HRYVNIA, "₴": _HRYVNIA, "коп": _KOPIYKA, "$": "долар долари доларів",
    "€": "євро євро євро", "%": "відсоток відсотки відсотків",
    "км": "кілометр кілометри кілометрів", "м": "метр метри метрів",
    "см": "сантиметр сантиметри сантиметрів", "мм": "міліметр міліметри міліметрів",
    "кг": "кілограм кілограми кілограмів", "г": "грам грами грамів", "л": "літр літри літрів",
    "год": "година години годин", "хв": "хвилина хвилини хвилин", "тис": "тисяча тисячі тисяч",
    "млн": "мільйон мільйони мільйонів", "млрд": "мільярд мільярди мільярдів",
    **dict.fromkeys(("°C", "°С", "℃", "°"), "градус градуси градусів"),
}  # fmt: skip
_CHANGE = {"грн": _KOPIYKA, "₴": _KOPIYKA, "$": _CENT, "€": _CENT}
_SIGNS = {"+": "плюс", "=": "дорівнює", "×": "на", "№": "номер", "&": "і", "%": "відсотків"}
# After 1, a noun in -а or -я is feminine. After 2 the ending does not tell, so these are listed.
_FEMININE_AFTER_TWO = (
    "годин|хвилин|секунд|гривн|копійк|тисяч|книг|книжк|людин|дитин|жінк|дівчин|сестр|доньк|рук|ног|"
    "кімнат|машин|чашк|склянк|пляшк|сторінк|ноч|мов|країн|особ"
)


def _cardinal(number: int, *, feminine: bool = False) -> str:
    words = f.in_words(number, "uk", "cardinal-feminine" if feminine else "cardinal-masculine")
    return words.replace("ʼ", "'").removeprefix("одна " if 1000 <= number < 2000 else "")


def _ordinal(number: int, ending: str) -> str:
    """A number below 10,000 with the ending of an adjective, such as "ого"."""
    *head, last = _cardinal(number).split()
    stem = _STEMS.get(last, last.removesuffix("ь"))
    if number % 1000 == 0 and number:
        head, stem = [], ["", *_MULTIPLES][number // 1000 - 1] + "тисячн"
    elif number % 100 == 0 and number % 1000 > 100:
        stem = _MULTIPLES[number % 1000 // 100 - 2] + "сот"
    if stem == "трет":
        ending = _SOFT_ENDINGS.get(ending, f"ь{ending}")
    return " ".join([*head, stem + ending])


def _counted(number: int, forms: str) -> str:
    one, few, many = forms.split()
    last = 0 if 10 < number % 100 < 15 else number % 10
    noun = one if last == 1 else few if 2 <= last <= 4 else many
    return f"{_cardinal(number, feminine=one.endswith(('а', 'я')))} {noun}"


def _digits(digits: str) -> str:
    return " ".join(_cardinal(int(digit)) for digit in digits)


def _number(match: f.Match) -> str:
    whole, part = match["whole"], match["part"]
    words = _digits(whole) if whole[0] == "0" else _cardinal(f.whole(match))
    if part:
        words += " кома " + (_digits(part) if part[0] == "0" or part[3:] else _cardinal(int(part)))
    return words


def _measure(match: f.Match) -> str:
    unit, small = match["unit"], f.cents(match)
    speed = " на годину" if match.groupdict().get("speed") else ""
    if match["part"] and (unit not in _CHANGE or small is None):
        return f"{_number(match)} {_UNITS[unit].split()[2]}{speed}"
    change = f" {_counted(small, _CHANGE[unit])}" if small else ""
    return _counted(f.whole(match), _UNITS[unit]) + change + speed


def _date(year: int, month: int, day: int) -> str:
    return f"{_ordinal(day, 'ого')} {_MONTHS[month - 1]} {_ordinal(year, 'ого')} року"


def _before(match: f.Match, words: str) -> bool:
    """Whether one of some words stands just before a match."""
    start = match.start()
    return bool(re.search(rf"(?i)\b(?:{words}) $", match.string[max(start - 8, 0) : start]))


def _time(match: f.Match) -> str:
    ending = "ій" if _before(match, "о|об") else "ої" if _before(match, "з|до|після|від") else "а"
    minute = int(match["minute"])
    minutes = "нуль " * (minute < 10) + _cardinal(minute, feminine=True) if minute else ""
    return f"{_ordinal(int(match['hour']), ending)} {minutes}"


def _short_year(match: f.Match) -> str:
    ending, year = ("ому", "році") if _before(match, "у|в") else ("ого", "року")
    return f"{_ordinal(int(match['year']), ending)} {year}"


_DOT = r"(?:\.(?!\s+[А-ЯЄІЇҐ]))?"
_OF_YEAR = rf"(?: (?:року\b|р\b{_DOT}))?"
_FEMININE = rf"1(?= [а-яєіїґ']+[ая]\b)|2(?= (?:{_FEMININE_AFTER_TWO})[иі]\b)"
EXPANSIONS: list[Expansion] = [
    *f.dates(_date, f.ISO_DATE + _OF_YEAR, f.DAY_FIRST_DATE + _OF_YEAR),
    (f.TIME, _time),
    (rf"{f.START}{f.DAY}(?= (?:{_MONTH})\b)", lambda m: _ordinal(int(m[0]), "ого")),
    (rf"{f.START}{f.YEAR} ?р\b{_DOT}", _short_year),
    (rf"{f.START}{f.YEAR}(?= року\b)", lambda m: _ordinal(int(m[0]), "ого")),
    (rf"{f.START}{f.YEAR}(?= році\b)", lambda m: _ordinal(int(m[0]), "ому")),
    (rf"{f.START}{f.YEAR}(?= рік\b)", lambda m: _ordinal(int(m[0]), "ий")),
    (rf"(?<=\b[Оо] ){f.HOUR}(?= годині\b)", lambda m: _ordinal(int(m[0]), "ій")),
    (
        rf"{f.START}(\d{{1,4}})-({f.any_of(_ENDINGS)})\b",
        lambda m: _ordinal(int(m[1]), _ENDINGS[m[2]]),
    ),
    (
        rf"{f.START}{_AMOUNT} ?(?P<unit>{f.any_of(_UNITS)})(?P<speed>/год)?(?!\w){_DOT}",
        _measure,
    ),
    (rf"(?P<unit>[$€₴]) ?{_AMOUNT}", _measure),
    (rf"{f.START}\d{{0,5}}(?:{_FEMININE})", lambda m: _cardinal(int(m[0]), feminine=True)),
    (f.START + _AMOUNT, _number),
    (r"(?<![A-Za-z\d])\d{1,6}(?!\d)", lambda m: _cardinal(int(m[0]))),
    (r"(?<![A-Za-z\d])\d+", lambda m: _digits(m[0])),
    (f.MINUS, "мінус"),
    (rf"(?<![A-Za-z+])(?:{f.any_of(_SIGNS)})", lambda m: _SIGNS[m[0]]),
    (r"\b[A-Za-z][A-Za-z\d-]{0,40}(?=['’-][а-яєіїґ])", r"\g<0>"),  # English, up to its ending
    (r"\bкм/год\b", "кілометрів на годину"),
    (rf"\bгрн\b{_DOT}", "гривень"),
    (r"\bм\.(?= ?[А-ЯЄІЇҐ])", "місто"),
    f.titles({"вул": "вулиця", "просп": "проспект", "проф": "професор", "ім": "імені",
              "напр": "наприклад", "д-р": "доктор"}),
    f.abbreviations({"т. д": "так далі", "т.д": "так далі", "т. п": "тому подібне",
                     "т.п": "тому подібне", "ін": "інше", "див": "дивись", "обл": "область",
                     "буд": "будинок", "кв": "квартира", "тел": "телефон", "ст": "століття"}),
]  # fmt: skip
