"""Ukrainian, read from its letters, which say all but the stress.

espeak's own reading has в as β or f, loses soft signs, and says е for many an и.
"""

import bisect
import lzma
import re
import unicodedata
from functools import cache
from importlib import resources

from mimika.speech.alphabets import pairs
from mimika.speech.lang import Reader
from mimika.speech.lang.ukrainian_figures import EXPANSIONS
from mimika.speech.segments import PRIMARY, VOWEL, Rule, Segment

_VOWELS = "аеєиіїоуюя"
_ACCENT = "\u0301"
# Everyday words that share their spelling with a rarer one, which the table may have chosen.
# They are model-labelled.
_EVERYDAY = """
    бере́ бра́ти була́ були́ бу́ти вести́ викона́ння використа́ння вона́ вони́ воно́ війни́
    ві́йська військо́ві гото́ві гро́шей гро́ші до́сі ду́мки дя́кую за́раз за́хід зв'язку́
    зв'язо́к змі́ни його́ йому́ ки́їв коли́ кому́ мі́ста мі́сця мі́сяці на́ми наро́ду ни́ми
    ніко́ли ніко́му нічо́го о́світи основні́ павло́ пе́ред пло́щі пора́ поса́ди прові́в прое́кту
    про́шу піти́ робо́та робо́ту ро́змір ро́ки рі́зні сами́й са́мі свя́та села́ селі́ се́рця
    сло́ва ста́ли стає́ сім'я́ сім'ї́ така́ таку́ тому́ ті́ла у́ряд у́чень це́ркви цьо́го цьо́му
    шляху́ яка́ яку́ іва́но її́ вели́ка зачини́ зи́му ко́штує коса́ ліні́йка обі́д пта́шка ро́ків
    роса́ сві́тить уро́к че́рга
"""
_COMMON_STRESSES = {word.replace(_ACCENT, ""): word for word in _EVERYDAY.split()}
_UNSTRESSED = re.compile("і|у|а|та|на|до|за|по|від|під|над|при|для|без|про|не|чи|бо|же|би|зі|із")

_PHONES = pairs("""
    а a  е ɛ  и ɪ  і i  о ɔ  у u  б b  в ʋ  г ɦ  ґ ɡ  д d  ж ʒ  з z  й j  к k  л l
    м m  н n  п p  р r  с s  т t  ф f  х x  ц ts  ч tʃ  ш ʃ  дж dʒ  дз dz
""")
_CONSONANT = "[бвгґджзклмнпрстфхцчш]"
# In order. Each makes the spelling say what is heard.
_RESPELLINGS = (
    ("щ", "шч"),
    (r"^(ві|пі|на|пере|о)д(?=[зж])", r"\1д'"),  # a prefix's д makes no affricate: "підземний"
    ("(?<=[сн])т(?=ськ|ств|сот|десят|надцят)", ""),  # "студентський", "шістсот"
    ("ться", "цця"),  # "сміється"
    ("шся", "сся"),  # "смієшся"
    ("[тдч]ц", "цц"),  # "річці"
    ("жц", "зц"),  # "книжці"
    ("шц", "сц"),  # "дошці"
    ("тч", "чч"),  # "вітчизна"
    ("(?<=[ея])ть?(?=десят)", ""),  # "п'ятдесят"
    ("[зс]ш", "шш"),  # "зшити"
    ("зж", "жж"),  # "безжурний"
    ("^з(?=[кптфхсцч])", "с"),  # "зцілити"
    ("г(?=к[оиіаеу]|т[іяе])", "х"),  # "легко", "нігті"
    (f"(?<={_CONSONANT})([яює])", r"ь\1"),
    ("(?<=[дтзсцлнр])і", "ьі"),  # і softens the sounds of the tongue's tip
    ("(?<![ьй])([яюєї])", r"й\1"),
)
# A double consonant is one long sound, but "вв" is a glide and then the consonant.
_SOUND = re.compile(rf"(д[жз]|.)((?<![в{_VOWELS}])\1)?(ь?)")
_PLAIN_VOWELS = str.maketrans("яюєї", "ауеі")
_LETTER_NAMES = pairs("""
    б бе  в ве  г ге  ґ ґе  д де  ж же  з зе  й йот  к ка  л ел  м ем
    н ен  п пе  р ер  с ес  т те  ф еф  х ха  ц це  ч че  ш ша  щ ща
""")
_ONE_LETTER_WORDS = ("в", "ж", "з", "й", "б")
# Latin letters that are typed for the Cyrillic ones that look the same. "á" marks the stress.
_LOOKALIKES = str.maketrans("aceiopxyïABCEHIKMOPTX", "асеіорхуїАВСЕНІКМОРТХ") | {
    ord(latin): own + _ACCENT for latin, own in zip("áéíóý", "аеіоу", strict=True)
}
# Said letter by letter, as every word without a vowel is.
_INITIALS = ("сша", "єс", "зсу", "сбу", "нбу", "кпі", "іт", "унр")


def count_vowels(letters: str) -> int:
    return sum(letter in _VOWELS for letter in letters)


@cache
def _stress_table() -> list[str]:
    table = resources.files("mimika") / "assets/ukrainian-stress.txt.xz"
    return lzma.decompress(table.read_bytes()).decode().splitlines()


def _stressed_vowel(word: str) -> int:
    """Which of a lower-case word's vowels is stressed, counting from 0. -1 for none.

    The table has a line wherever the stress changes in the alphabetical list of all word forms:
    the form's beginning, a space, and the vowel. An unlisted word goes with its neighbours.
    """
    head, accent, _ = _COMMON_STRESSES.get(word, word).partition(_ACCENT)
    if accent or count_vowels(word) < 2:
        return -1 if _UNSTRESSED.fullmatch(word) else count_vowels(head) - 1
    table = _stress_table()
    line = table[max(bisect.bisect(table, f"{word} ~") - 1, 0)]
    return min(int(line.split()[1]), count_vowels(word) - 1)


def _segments(word: str) -> list[Segment]:
    """The phones of one word. An acute accent in it marks the stress."""
    stress = _stressed_vowel(word)
    word = word.replace(_ACCENT, "")
    word = re.sub("ь(?=[яюєї])", "ь'", word)  # "мільярд" keeps its й
    for letters, heard in _RESPELLINGS:
        word = re.sub(letters, heard, word)
    segments = []
    for letters, double, soft in _SOUND.findall(word.translate(_PLAIN_VOWELS)):
        if letters in _VOWELS:
            segments.append(Segment(_PHONES[letters], stress=PRIMARY if stress == 0 else ""))
            stress -= 1
        elif letters in _PHONES:
            segments.append(Segment(_PHONES[letters] + "ʲ" * bool(soft) + "ː" * bool(double)))
    return segments


def _word(written: str) -> list[Segment] | None:
    if not re.search("[а-яєіїґ]", written.lower()):
        return None
    segments = []
    for part in re.findall("[\\w'\u0301]+", written.translate(_LOOKALIKES)):
        lower = unicodedata.normalize("NFC", part.lower())
        is_initials = not count_vowels(lower) or (lower in _INITIALS and part.isupper())
        if is_initials and lower not in _ONE_LETTER_WORDS:
            names = [_LETTER_NAMES.get(letter, letter) for letter in lower]
            segments += [segment for name in names for segment in _segments(name)]
        else:
            segments += _segments(lower)
    return segments


_DENTAL = "[dtszn]|ts|dz"
_VOICED = {"p": "b", "t": "d", "k": "ɡ", "s": "z", "ʃ": "ʒ", "ts": "dz", "tʃ": "dʒ", "x": "ɦ"}
_RULES = (
    Rule("ʋ", "w", "в rounds the lips unless a vowel follows: 'вовк'",
         before=f"(?!{VOWEL}|# {VOWEL})\\S+"),
    Rule("ʋ", "w", "a word's last в, even before a vowel: 'був у'", after=VOWEL, before="#"),
    *(Rule(f"{a}(ʲ?)", rf"{b}\1", "voiced by the next: 'вокзал'", before="(?:[bdɡzʒɦ]|dz|dʒ)ʲ?")
      for a, b in _VOICED.items()),
    Rule(f"({_DENTAL})", r"\1ʲ", "soft before a soft dental: 'пісня'",
         before=f"(?:(?:{_DENTAL}) )*(?:{_DENTAL}|l)ʲː?"),
)  # fmt: skip

READER = Reader(EXPANSIONS, spell=lambda words: list(map(_word, words)), rules=_RULES)
