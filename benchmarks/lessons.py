"""How long the lessons take to make, and how much a phone fetches for each language.

    python benchmarks/lessons.py

Prints the figures of docs/app.md, and exits with 1 if a target is missed.
"""

import gzip
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import mean

from mimika.lessons import content
from mimika.lessons.content import Entry
from mimika.lessons.lesson import make_lesson
from mimika.server.lessons import lesson_files

MOST_SECONDS, MOST_MEGABYTES = 2.0, 5.0


def timed(make: Callable[[], object]) -> float:
    start = time.perf_counter()
    make()
    return time.perf_counter() - start


def main() -> int:
    files, missed = lesson_files(), False
    make_lesson([Entry("pat"), Entry("bat")], "en")  # loads the head, and compiles after an install
    print("| language | sounds | words | sentences | slowest list | a clip | all files, gzipped |")
    print("| --- " * 7 + "|")
    for lang in content.LANGUAGES:
        own = {path: make for path, make in files.items() if f"/{lang}/" in path}
        clips, indexes, size = [], [], 0
        for path, make in own.items():
            start, made = time.perf_counter(), make()
            (clips if "/clips/" in path else indexes).append(time.perf_counter() - start)
            size += len(gzip.compress(made))
        missed |= max(indexes) > MOST_SECONDS or size > MOST_MEGABYTES * 1e6
        words, sentences = (len(content.entries(lang, level)) for level in ("words", "sentences"))
        print(
            f"| {lang} | {len(content.sound_entries(lang))} | {words} | {sentences} "
            f"| {max(indexes):.1f} s | {1000 * mean(clips):.0f} ms | {size / 1e6:.1f} MB |",
            flush=True,
        )

    words = [entry.text for entry in content.entries("en", "words")]
    lists = {
        "30 words": words[:30],
        "500 pairs of words": [f"{one} {other}" for one in words[:25] for other in words[25:45]],
        "200 sentences that begin alike": [
            f"Yesterday my sister found a {w}." for w in words[:200]
        ],
    }
    print("\n| a teacher's list | time |\n| --- | --- |")
    for name, texts in lists.items():
        print(f"| {name} | {timed(partial(make_lesson, [*map(Entry, texts)], 'en')):.1f} s |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
