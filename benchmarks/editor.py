"""The processor time in which the editor's server turns a changed sound into a clip.

python benchmarks/editor.py
"""

import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import mimika
from mimika.editing import draft_of, edited
from mimika.server.clips import clip_of

SENTENCE = "Mom bought five blue shoes for the party. "
ROUNDS = 7


def measure(sentences: int, path: Path) -> None:
    said = mimika.say(SENTENCE * sentences, emotion="joy")
    replace(said, speech=replace(said.speech, sound=None)).save(path)
    draft = draft_of(said)
    first, *others = draft.phones
    draft = replace(draft, phones=(replace(first, ipa="f"), *others))
    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        clip_of(edited(mimika.load(path), draft)).model_dump_json()
        seconds.append(time.process_time() - start)
    print(f"{said.speech.duration:6.1f} s of speech: {median(seconds) * 1000:4.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for count in (1, 32):
            measure(count, Path(folder, "original.mimika"))
