"""Reduce the 2.9 million word forms of lang-uk's stress dictionary to the table that Mimika ships.

    pip install --no-deps ukrainian-word-stress==2.1.0 marisa-trie
    python tools/make_ukrainian_stress.py

The dictionary is under the MIT licence. In alphabetical order, long runs of forms have the stress
on the same vowel, so the table keeps only the shortest beginning of the first form of each run.
"""

import lzma
from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from statistics import mode

import marisa_trie

from mimika.speech.lang.ukrainian import count_vowels

TABLE = Path(__file__).resolve().parents[1] / "src/mimika/assets/ukrainian-stress.txt.xz"
END_OF_READING, START_OF_GRAMMAR = b"\xff", b"\xfe"


def read_dictionary() -> dict[str, int]:
    """The stressed vowel of each form, from 0. A form with several readings takes the commonest."""
    trie = marisa_trie.BytesTrie()
    trie.load(str(resources.files("ukrainian_word_stress") / "data/stress.trie"))
    stresses = {}
    for form, record in trie.iteritems():
        word = form.lower()
        readings = [each.partition(START_OF_GRAMMAR)[0] for each in record.split(END_OF_READING)]
        positions = [accents[-1] for accents in readings if accents]
        is_name_of_known_word = word != form and word in stresses
        if positions and word.replace("'", "").isalpha() and not is_name_of_known_word:
            stresses[word] = count_vowels(word[: mode(positions)]) - 1
    return {word: stress for word, stress in stresses.items() if count_vowels(word) > 1}


def runs(stresses: dict[str, int]) -> Iterator[str]:
    last_word, last_stress = "", None
    for word, stress in sorted(stresses.items()):
        if stress != last_stress:
            beginnings = (word[:length] for length in range(1, len(word) + 1))
            yield f"{next(each for each in beginnings if each > last_word)} {stress}"
        last_word, last_stress = word, stress


if __name__ == "__main__":
    TABLE.write_bytes(lzma.compress("\n".join(runs(read_dictionary())).encode()))
