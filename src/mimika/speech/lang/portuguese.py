"""Brazilian Portuguese. A written m or n after a vowel mostly marks it as nasal, and no more."""

from mimika.speech.lang import Expansion, Reader
from mimika.speech.lang import figures as f
from mimika.speech.segments import VOWEL, Rule

_MONTH = "janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro"
_MONTHS = _MONTH.split("|")
_AMOUNT = f.amount(".", ",")
_MONEY = {"R$": ("real", "reais"), "US$": ("dólar", "dólares"), "$": ("dólar", "dólares"),
          "€": ("euro", "euros"), "£": ("libra", "libras")}  # fmt: skip
_SIGN = rf"(?P<sign>{f.any_of(_MONEY)})"
_SUM = rf"{_AMOUNT}(?: (?P<scale>mil|[mb]ilh(?:ão|ões))\b)?"
_UNITS = {
    "km/h": "quilômetro# por hora", "km": "quilômetro#", "m": "metro#", "cm": "centímetro#",
    "mm": "milímetro#", "kg": "quilo#", "g": "grama#", "mg": "miligrama#", "l": "litro#",
    "ml": "mililitro#", "min": "minuto#", "°C": "grau# Celsius", "ºC": "grau# Celsius",
    "℃": "grau# Celsius",
}  # fmt: skip
# Most nouns in -a, -dade, -ção and -gem are feminine. The look-ahead holds the common exceptions.
_FEMININE = (
    r"(?!(?:dia|mapa|grama|planeta|sofá|\w*[eoi]ma|programa|coraç\w+|para|contra|d?a|n?a|pela)s?\b)"
    r"(?:\w+(?:as?|dades?|ção|ções|gem|gens)|vez|vezes|mulher|mulheres|noites?|mãos?|mães?)\b"
)


def _feminine(number: int) -> str:
    return f.in_words(number, "pt", "cardinal-feminine")


def _day(day: int) -> str:
    return "primeiro" if day == 1 else str(day)


def _date(year: int, month: int, day: int) -> str:
    return f"{_day(day)} de {_MONTHS[month - 1]} de {year}"


def _ordinal(match: f.Match) -> str:
    gender = "feminine" if match[0].endswith("ª") else "masculine"
    return f.in_words(int(match[1]), "pt", f"ordinal-{gender}")


def _time(match: f.Match) -> str:
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    return f"{_feminine(hour)} " + (f"e {minute}" if minute else "horas" if hour > 1 else "hora")


def _money(match: f.Match) -> str:
    unit, units = _MONEY[match["sign"]]
    large, small, scale = f.whole(match), f.cents(match), match.groupdict().get("scale")
    if scale or small is None:
        of = "" if scale in (None, "mil") else "de"
        return f"{f.number(match, ',')} {scale or ''} {of} {units}"
    of = "de" if large and large % 10**6 == 0 else ""
    parts = [f"{large} {of} {unit if large == 1 else units}"] if large or not small else []
    return " e ".join(parts + [f"{small} centavo{'s' * (small != 1)}"] * bool(small))


def _measure(match: f.Match) -> str:
    unit = _UNITS[match["unit"]].replace("#", "s" * (f.whole(match) != 1))
    return f"{f.number(match, ',')} {unit}"


_EXPANSIONS: list[Expansion] = [
    *f.dates(_date, f.ISO_DATE, f.DAY_FIRST_DATE),
    (rf"{f.TIME}(?:h\b| horas\b)?", _time),
    (rf"{f.START}{f.HOUR} ?h(?:(?P<minute>[0-5]\d)(?:min)?)?\b", _time),
    (rf"{_SIGN} ?{_SUM}", _money),
    (rf"(?<![\dRS])(?<!\d ){_SIGN} ?[-−]{_SUM}", lambda m: f"menos {_money(m)}"),
    (rf"{f.START}{_AMOUNT} ?(?P<sign>[$€£])", _money),
    (rf"{f.START}{_AMOUNT} ?(?P<unit>{f.any_of(_UNITS)})(?!\w)", _measure),
    (rf"{f.START}0?1(?= de (?:{_MONTH})\b)", "primeiro"),
    (rf"{f.START}(\d{{1,3}})\.?[ºª°](?!\w)", _ordinal),
    (rf"{f.START}(\d{{1,3}})(?= {_FEMININE})", lambda m: _feminine(int(m[1]))),
    (f.MINUS, "menos"),
    (r"\b[Nn]\.?[º°](?= ?\d)", "número"),
    (r"\bkm/h\b", "quilômetros por hora"),
    (r"\be/ou\b", "e ou"),
    (r"\b[Àà](s?)\b", r"a\1"),  # espeak names the accent
    (r"\b[ÉéÊêÓóÔô]\b", r"\g<0>h"),  # of any vowel that is a whole word
    (r"\b[Oo]lho\b", "ôlho"),  # the eye, which espeak reads as the verb
    f.titles({
        "Sr": "senhor", "Sra": "senhora", "Srta": "senhorita", "Dr": "doutor", "Dra": "doutora",
        "Prof": "professor", "Profa": "professora", "Av": "avenida", "Sto": "santo", "Sta": "santa",
    }),
    f.abbreviations({
        "etc": "etcétera", "pág": "página", "p. ex": "por exemplo", "tel": "telefone",
        "apto": "apartamento", "Ltda": "limitada", "séc": "século", "obs": "observação",
    }),
]  # fmt: skip

_LABELS = {
    "y": "ɪ",  # the final e of "me" and "leite", which espeak's IPA would round
    "&": "ɐ",  # the final a of "casa" is central, and not the spread æ
    "&/": "ɐ",
    "R": "ɾ",  # a tap in "prato" and "mar", and no trill
    "r": "ɾ",
    "r-": "ɾ",
    "@-": "",  # the release of the tap in "porta" is no syllable
}
_NASAL = "ŋ|m [pb]"
_NASAL_VOWELS = {"a|ɐ": "ɐ̃", "e|ɛ": "ẽ", "i|ɪ": "ĩ", "o|ɔ": "õ", "u|ʊ": "ũ"}
_RULES = (
    Rule("ɪ", "i", "'se' and 'lhe', said alone", stressed=True, same_sound=True),
    Rule("l", "ʎ", "lh is one palatal sound", before="j", same_sound=True),
    Rule("j", "", "the rest of lh", after="ʎ", same_sound=True),
    Rule("l", "w", "l that ends a syllable rounds the lips: 'sol'", before=f"(?!{VOWEL}|w )\\S+"),
    Rule("m", "ŋ", "a final m never shuts the lips: 'bom'", after=VOWEL, before="#|s #"),
    Rule("i", "ũɪ̃", "the nasal diphthong of 'muito'", after="m w", before="ŋ t"),
    Rule("w", "", "the rest of 'muito'", before="ũɪ̃"),
    Rule("eɪ", "ẽɪ̃", "a final em glides: 'bem'", before="ŋ (?:[sz] )?#", same_sound=True),
    Rule("eɪ", "ẽ", "no glide inside a word: 'tempo'", before=_NASAL),
    *(
        Rule(oral, nasal, "nasal before a written m or n", before=_NASAL, same_sound=True)
        for oral, nasal in _NASAL_VOWELS.items()
    ),
    Rule("(ɐ̃|õ)", r"\1ɪ̃", "'mãe' and 'põe' are diphthongs", before="ɪ|j", same_sound=True),
    Rule("ɪ|j", "", "the rest of the diphthong", after="ɐ̃ɪ̃|õɪ̃", same_sound=True),
    Rule("ŋ", "n", "the tongue is already at the ridge: 'canto'", before="[td]\\S*"),
    Rule("ŋ", "", "only the vowel is nasal: 'bom', 'enfim'", before="[^kɡ]\\S*", same_sound=True),
)

READER = Reader(_EXPANSIONS, labels=_LABELS, rules=_RULES)
