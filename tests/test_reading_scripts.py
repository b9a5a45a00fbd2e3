"""Each reading script has its language's visible consonants beside each kind of vowel."""

from itertools import pairwise, product

import pytest

from mimika.cli import main
from mimika.speech.classes import CLASSES, class_of
from mimika.speech.languages import find_language
from mimika.speech.synthesis import pronounce

VOWELS = {"a": "a æ ɑ ɐ̃", "e": "e ɛ ẽ ə ɚ", "i": "i ɪ ɨ", "o": "o ɔ õ ø", "u": "u ʊ y"}
CONSONANTS = {
    "p": "p b m",
    "f": "f v",
    "t": "t d n",
    "l": "l",
    "s": "s z ts",
    "ʃ": "ʃ ʒ tʃ dʒ ɕ tɕ",
    "k": "k ɡ ŋ x h",
}
KINDS = {ipa: kind for kind, sounds in (VOWELS | CONSONANTS).items() for ipa in sounds.split()}
NOT_IN_THE_LANGUAGE = {"zh": {("f", "i"), ("k", "i")}}


@pytest.mark.parametrize("lang", ["en", "pt-BR", "hu", "uk", "zh"])
def test_a_script_has_every_pair(lang, capsys):
    assert main(["train", "--script", lang]) == 0
    found = set()
    for line in filter(None, capsys.readouterr().out.splitlines()):
        phones = [p for _, word in pronounce(line, lang=find_language(lang).code) for p in word]
        found |= set(pairwise(KINDS.get(CLASSES[c]) for p in phones for c in class_of(p.ipa)))
    wanted = {*product(CONSONANTS, VOWELS), *product(VOWELS, CONSONANTS)}
    assert wanted - found <= NOT_IN_THE_LANGUAGE.get(lang, set())


def test_another_language_is_told_what_to_read(capsys):
    assert main(["train", "--script", "de"]) == 2
    assert "read any varied text" in capsys.readouterr().err
