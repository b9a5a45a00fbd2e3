"""Other languages in which espeak's IPA would show the wrong lips or tongue."""

from mimika.speech.lang import Reader
from mimika.speech.segments import Rule


def _relabelling(*rows: tuple[str, str, str]) -> Reader:
    return Reader(rules=[Rule(*row, same_sound=True) for row in rows])


RUSSIAN = _relabelling(
    ("y", "ɨ", "ы is not rounded"),
    ("ɭ(ʲ?)", r"l\1", "л is not retroflex"),
)
LITHUANIAN = _relabelling(
    ("ɭ", "lʲ", "the soft l is not retroflex"),
    ("l̩", "ɫ", "the hard l is no syllable"),
)
GERMAN = _relabelling(("ɜ", "ɐ", "a final er is more open"))
VIETNAMESE = _relabelling(("y", "ɯ", "ư is not rounded"))
GUARANI = _relabelling(("y", "ɨ", "y is not rounded"))
# espeak's IPA for these vowels is their spelling in Jyutping.
CANTONESE = Reader(
    labels={"oe": "œ", "oeng": "œ ŋ", "eo": "ɵ", "eoi": "ɵy̯", "yu": "y", "aa": "aː", "aai": "aɪ",
            "aau": "aʊ", "aang": "aː ŋ"}
)  # fmt: skip
