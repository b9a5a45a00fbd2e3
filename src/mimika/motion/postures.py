"""The 63 mouth postures of Baptista's thesis (2005), as printed, and their sounds.

A posture gives values to `Jaw`, `Tongue` and muscles, under the thesis's names and in its units.
"""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from mimika.errors import MimikaError
from mimika.speech.alphabets import pairs
from mimika.speech.phonetics import split_ipa

Posture = Mapping[str, float]

TABLE_FILE = Path(__file__).parents[1] / "assets" / "postures.csv"
NORMAL, SILENCE, PAUSE = "normal", "silence", "pause"

# Five Portuguese vowels, and then the thesis's labels read as ARPAbet and its kin. Of two labels
# for one sound, the first is written.
_SOUNDS = pairs("""
    a a  e e  i i  o o  u u
    p p  b b  m m  f f  v v  t t  d d  n n  s s  z z  l l  r r  k k  g ɡ  w w  y j  q ʔ
    th θ  dh ð  sh ʃ  zh ʒ  ch tʃ  jh dʒ  nx ŋ  hx h  dx ɾ  tx t  rx ɹ  ll l  lx ɫ  el l̩  en n̩
    iy i  ih ɪ  ey eɪ  eh ɛ  ae æ  aa ɑ  ay aɪ  aw aʊ  ah ʌ  ao ɔ  ow oʊ  oy ɔɪ  uh ʊ  uw u
    rr ɝ  ax ə  ix ɨ  yu ju  ir ɪɹ  er ɛɹ  ar ɑɹ  or ɔɹ  ur ʊɹ
""")
_LABELS = {ipa: label for label, ipa in reversed(_SOUNDS.items())}
_LONGEST_CLUSTER = 2
"""Letters in a bare label such as "mb". A longer one, such as "joy", is a name and not sounds."""
_LONGEST_IPA = 40


@cache
def postures() -> dict[str, Posture]:
    """The table, by label. A posture leaves out the muscles that the thesis does not list."""
    with TABLE_FILE.open(encoding="ascii", newline="") as file:
        rows = {row.pop("phoneme"): row for row in csv.DictReader(file)}
    return {label: {k: float(v) for k, v in row.items() if v} for label, row in rows.items()}


def posture_of(label: str) -> Posture | None:
    """The posture for "b", "/b/" or "/ʃ/"; or for "mb", whose two sounds have the same one."""
    table = postures()
    if (name := label.strip("/").lower()) in table:
        return table[name]
    found = [table.get(label_of(ipa)) for ipa in sounds_of(label)]
    return found[0] if found and found.count(found[0]) == len(found) else None


def sounds_of(label: str) -> tuple[str, ...]:
    """The IPA phones that a label stands for. Rest and a name such as "Happiness" have none."""
    name = label.strip("/").lower()
    slashed = label.startswith("/")
    if name in postures() and not (slashed and len(name) == 1):
        return (_SOUNDS[name],) if name in _SOUNDS else ()
    if len(name) > (_LONGEST_IPA if slashed else _LONGEST_CLUSTER):
        return ()
    try:
        return tuple(phone.lstrip("ˈˌ") for phone in split_ipa(name))
    except MimikaError:
        return ()


def label_of(ipa: str) -> str:
    """The table's label for a phone, or else the phone between slashes."""
    return _LABELS.get(ipa, f"/{''.join(ipa.split())}/")
