"""Cut the two fonts of captions and labels down to what Mimika draws.

    python tools/make_fonts.py NotoSans-Regular.ttf NotoSansCJK-Regular.ttc

Debian has the sources in `fonts-noto-core` and `fonts-noto-cjk`. Needs `fonttools`.
"""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTCollection, TTFont

FONTS = Path(__file__).resolve().parents[1] / "src/mimika/assets/fonts"
CHINESE_FAMILY = "Noto Sans CJK SC"

LETTERS = (
    range(0x0020, 0x0530),  # Latin, IPA, combining marks, Greek and Cyrillic
    range(0x1D00, 0x2190),  # more IPA, Vietnamese, polytonic Greek, punctuation and currencies
    range(0x2C60, 0x2C80),  # the labiodental flap, and letters of African languages
)
CHINESE = (
    range(0x2190, 0x2300),  # arrows and mathematical signs, which Noto Sans lacks
    range(0x3000, 0x3130),  # punctuation, kana and bopomofo
    range(0x4E00, 0xA000),  # the unified ideographs, simplified and traditional
    range(0xFF00, 0xFF66),  # full-width punctuation, digits and letters
)


def cut(font: TTFont, blocks: tuple[range, ...], path: Path) -> None:
    """Save the glyphs of `blocks`. A missing glyph is blank, which is how Mimika detects it."""
    options = subset.Options(
        hinting=False, layout_features=[], notdef_outline=False, name_IDs=["*"]
    )
    options.drop_tables += ["vhea", "vmtx", "VORG", "BASE"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=[code for block in blocks for code in block])
    subsetter.subset(font)
    font.recalcTimestamp = False
    font.save(path)
    print(f"{path.name}: {len(font.getBestCmap())} characters, {path.stat().st_size} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("letters", type=Path)
    parser.add_argument("chinese", type=Path)
    args = parser.parse_args()
    family = {font["name"].getBestFamilyName(): font for font in TTCollection(args.chinese)}
    cut(TTFont(args.letters), LETTERS, FONTS / "letters.ttf")
    cut(family[CHINESE_FAMILY], CHINESE, FONTS / "chinese.otf")


if __name__ == "__main__":
    main()
