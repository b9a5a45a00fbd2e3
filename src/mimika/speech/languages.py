"""The languages that espeak-ng speaks, and the names that people give them."""

import difflib
import re
from dataclasses import dataclass
from functools import cache

from mimika.errors import MimikaError
from mimika.speech.espeak import DATA


@dataclass(frozen=True, slots=True)
class Language:
    """A language, or one accent of it."""

    code: str
    """Its tag: "en-US", "pt-BR", "hu", "uk", "cmn"."""
    name: str
    """In English."""
    voice: str
    """The name of its voice in espeak-ng."""

    @property
    def base(self) -> str:
        """The tag without its region: "en", "pt"."""
        return self.code.partition("-")[0]


# espeak names its British and European voices for the whole language.
_CODES = {"en": "en-GB", "pt": "pt-PT"}
_NAMES = {"cmn": "Mandarin Chinese", "yue": "Cantonese"}
# Two repeat a voice for a second script, one is for testing, and two come with no dictionary.
_HIDDEN = ("cmn-Latn-pinyin", "en-Shaw", "xex", "fo", "kaa")
_ALIASES = {
    "en-US": "en, english, american english, us english",
    "en-GB": "en-uk, en-au, en-nz, en-ie, en-in, en-za, british english, uk english",
    "pt-BR": "pt, ptbr, portuguese, brazilian, brazilian portuguese, português, portugues",
    "pt-PT": "european portuguese, pt-ao, pt-mz",
    "hu": "magyar",
    "uk": "ua, українська",
    "cmn": "zh, chinese, mandarin, pinyin, putonghua, 中文, 普通话",
    "yue": "zh-yue, zh-hk, zh-hant-hk",
    "es": "spanish",
    "es-419": "es-mx, es-us, es-ar, es-co, es-cl, es-pe",
    "nb": "no, norwegian",
    "ga": "irish",
    "gd": "scottish gaelic",
    "fa": "farsi",
    "ja": "jp",
}


@cache
def all_languages() -> tuple[Language, ...]:
    """Every language, in the order of the tags."""
    languages = []
    for path in (DATA / "lang").rglob("*"):
        if path.is_file() and path.name not in _HIDDEN:
            name = re.findall(rb"(?m)^name\s+([^/\r\n]+)", path.read_bytes())[0].decode().strip()
            code = _CODES.get(path.name, path.name)
            languages.append(Language(code, _NAMES.get(code, name), path.name))
    return tuple(sorted(languages, key=lambda language: language.code))


def _key(name: str) -> str:
    """One spelling for "pt_BR", "PT-br" and "pt_BR.UTF-8"."""
    return "-".join(re.findall(r"[^\W_]+", name.partition(".")[0].casefold()))


@cache
def _spellings() -> dict[str, Language]:
    spellings: dict[str, Language] = {}
    for language in all_languages():
        spellings.setdefault(_key(language.name.partition("(")[0]), language)
    for language in all_languages():
        for name in (language.code, language.name, *_ALIASES.get(language.code, "").split(",")):
            spellings[_key(name)] = language
    del spellings[""]
    return spellings


def _standard(key: str) -> str:
    """The shortest tag for an ISO 639 code: "por-br" gives "pt-br"."""
    import langcodes

    return _key(langcodes.standardize_tag(key)) if langcodes.tag_is_valid(key) else key


def _by_tag(key: str) -> Language | None:
    """The language of the longest known beginning of a tag: "uk-ua" gives Ukrainian."""
    while key and key not in _spellings():
        key = key.rpartition("-")[0]
    return _spellings().get(key)


def find_language(name: str) -> Language:
    """The language that a tag, a locale, an ISO 639 code or an English name stands for.

    "en" is American, "pt" is Brazilian and "zh" is Mandarin. An unknown name raises `MimikaError`.
    """
    key = _key(name[:80])
    if language := _by_tag(key) or _by_tag(_standard(key)):
        return language
    hint = "use a tag such as en, pt-BR, hu, uk or zh"
    for nearest in difflib.get_close_matches(key, _spellings(), n=1, cutoff=0.6):
        language = _spellings()[nearest]
        hint = f"did you mean {language.code} ({language.name})?"
    raise MimikaError(f"unknown language {name[:40]!r}: {hint}")
