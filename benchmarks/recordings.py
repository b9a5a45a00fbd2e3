"""Measure `mimika sync` on real speech. Prints the tables of docs/recordings.md.

    python benchmarks/recordings.py lips|edges|mismatches|speed|memory FOLDER [--peers PYTHON]

FOLDER holds clips of the GRID corpus with their tracked lips and `judge.py`. `speed` also times
pocketsphinx and pylipsync, which PYTHON must have. `speed` and `memory` need Linux.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from itertools import cycle
from pathlib import Path

import av
import numpy as np
from scipy import signal
from scipy.io import wavfile

import mimika
from mimika.formats.recording import read
from mimika.speech.alignment import align
from mimika.speech.recognition import RATE, at_model_rate, hear
from mimika.speech.synthesis import pronounce
from mimika.speech.timeline import Sound

NEAR = 0.025  # seconds between a word's edge and the corpus's
TALKERS, BABBLE_DB = 6, 10
MARGIN = 0.15  # seconds of silence that a clip keeps at each end in a long recording
STRANGERS = ("window", "market", "usually", "chicken", "yellow", "family", "house", "Thursday")

# Each peer is given the WAV file's samples whole, and keeps what it finds.
PEERS = {
    "`pocketsphinx`, phone loop": """
import sys, wave, pocketsphinx as ps
loop = ps.get_model_path("en-us/en-us-phone.lm.bin")
decoder = ps.Decoder(allphone=loop, lm=None, beam=1e-20, pbeam=1e-20, lw=2.0, loglevel="FATAL")
decoder.start_utt()
decoder.process_raw(wave.open(sys.argv[1]).readframes(10**9), full_utt=True)
decoder.end_utt()
assert list(decoder.seg())
""",
    "`pylipsync`": """
import sys, pylipsync, soundfile
assert pylipsync.PhonemeAnalyzer().extract_phoneme_segments(*soundfile.read(sys.argv[1]))
""",
}
# Feeds the WAV file to `Live` as a sound card would, over and over for some seconds.
STREAM = """
import sys, wave, numpy, mimika
samples = numpy.frombuffer(wave.open(sys.argv[1]).readframes(10**9), "<i2")
live, pieces, seconds = mimika.Live(), samples.reshape(-1, 640), int(sys.argv[2])
frames = sum(len(live.push(pieces[i % len(pieces)])) for i in range(25 * seconds))
assert frames + len(live.flush()) == seconds * live.fps
"""
# A child starts with its parent's peak memory, so a small process starts the one that is measured.
METER = """
import json, resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024e-6]))
"""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def samples_of(clip) -> np.ndarray:
    return np.concatenate(list(at_model_rate(read(clip.audio))))


def spoken_part(clip, margin: float = 0.0) -> np.ndarray:
    start, end = max(clip.words[0][1] - margin, 0), clip.words[-1][2] + margin
    return samples_of(clip)[round(start * RATE) : round(end * RATE)]


def words_of(judge, clip) -> list[str]:
    return [judge.SPELLED.get(word, word) for word, _, _ in clip.words]


def spoilt(clips: list, index: int, how: str) -> tuple[int, np.ndarray]:
    """The rate and the 16-bit samples of a clip in a worse recording."""
    samples, rate = samples_of(clips[index]), RATE
    if how == "telephone band":
        band = signal.butter(6, (300, 3400), "band", fs=RATE, output="sos")
        samples, rate = signal.sosfilt(band, samples)[::2], RATE // 2
    elif how == "babble at 10 dB":
        random = np.random.default_rng(index)
        others = [clip for clip in clips if clip is not clips[index]]
        voices = [spoken_part(others[i]) for i in random.choice(len(others), TALKERS, False)]
        babble = sum(
            np.resize(np.roll(voice, random.integers(len(voice))), len(samples)) / voice.std()
            for voice in voices
        )
        level = spoken_part(clips[index]).std() * 10 ** (-BABBLE_DB / 20)
        samples = samples + babble * level / babble.std()
    gain = 10 if how == "clipped by 20 dB" else 1
    samples = np.clip(samples / np.abs(samples).max() * gain, -1, 1)
    return rate, np.rint(samples * (2**15 - 1)).astype(np.int16)


def lips(judge, clips: list, folder: Path, args: argparse.Namespace) -> None:
    heading("way", "sound", "opening_r", "width_r", "words_read", "closures", "false_closures")
    sets = {"as recorded": clips}
    for how in ("telephone band", "babble at 10 dB", "clipped by 20 dB"):
        sets[how] = [replace(c, audio=folder / f"{how} {i}.wav") for i, c in enumerate(clips)]
        for index, clip in enumerate(sets[how]):
            wavfile.write(clip.audio, *spoilt(clips, index, how))
    for mode in ("text", "audio", "live"):
        for how, own in sets.items():
            figures = judge.score(own, judge.animate(own, mode))
            row(f"`{mode}`", how, *(f"{figure:.3f}" for figure in figures.values()))


def edges(judge, clips: list, folder: Path, args: argparse.Namespace) -> None:
    errors = []
    for clip in clips:
        found = mimika.sync(clip.audio, text=" ".join(words_of(judge, clip))).speech.words
        if len(found) != len(clip.words):
            errors += [(np.inf, np.inf)] * len(clip.words)
            continue
        pairs = zip(found, clip.words, strict=True)
        errors += [(word.start - start, word.end - end) for word, (_, start, end) in pairs]
    near = np.mean(np.abs(errors).round(6) <= NEAR)
    print(f"{near:.1%} of {np.size(errors)} word edges are within {NEAR * 1000:g} ms")

    # The clips' phones are PocketSphinx's. Any of their edges may stand for the word's.
    gaps = [
        min(abs(edge - time) for _, *times in clip.phones for time in times)
        for clip in clips
        for _, *own in clip.words
        for edge in own
    ]
    print(f"{np.mean(np.round(gaps, 6) <= NEAR):.1%} have an edge of PocketSphinx's phones so near")


def mismatches(judge, clips: list, folder: Path, args: argparse.Namespace) -> None:
    """All the clips as one recording, with one fault in the text of every third sentence."""
    pieces = [samples_of(clip) for clip in clips]
    starts = np.cumsum([0, *map(len, pieces)]) / RATE
    hearing = hear(Sound(np.concatenate(pieces), RATE))
    faults = {
        "none": lambda words, new: words,
        "a wrong word": lambda words, new: [words[0], new, *words[2:]],
        "a word that is not said": lambda words, new: [*words[:2], new, *words[2:]],
        "a missing word": lambda words, new: [words[0], *words[2:]],
        "a missing sentence": lambda words, new: [],
    }
    heading("fault in the text", "faulty sentences named", "right sentences named")
    for name, fault in faults.items():
        faulty = np.arange(len(clips)) % 3 * (name != "none") == 1
        sentences = (
            fault(words_of(judge, clip), new) if wrong else words_of(judge, clip)
            for clip, wrong, new in zip(clips, faulty, cycle(np.repeat(STRANGERS, 3)))
        )
        words = pronounce(". ".join(map(" ".join, filter(None, sentences))), lang="en")
        places = [(each.start + each.end) / 2 for each in align(words, hearing).mismatches]
        named = np.histogram(places, starts)[0] > 0
        row(name, *(f"{named[own].sum()} of {own.sum()}" for own in (faulty, ~faulty)))


def long_recording(judge, clips: list, folder: Path, seconds: int, *forms: tuple) -> None:
    """Write talk.txt, and the sound in each form: a name, an encoder, a rate and a layout."""
    sentences = [(" ".join(words_of(judge, clip)), spoken_part(clip, MARGIN)) for clip in clips]

    def talk() -> Iterator[tuple[str, np.ndarray]]:
        left = seconds * RATE
        for text, samples in cycle(sentences):
            if left <= len(samples):
                yield "", np.zeros(left, np.float32)
                return
            left -= len(samples)
            yield f"{text}.", samples

    (folder / "talk.txt").write_text(" ".join(text for text, _ in talk()))
    for name, encoder, rate, layout in forms:
        with av.open(folder / name, "w") as container:
            stream = container.add_stream(encoder, rate=rate, layout=layout)
            for _, samples in talk():
                channels = np.tile(samples, (av.AudioLayout(layout).nb_channels, 1))
                frame = av.AudioFrame.from_ndarray(channels, "fltp", layout)
                frame.sample_rate = RATE
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))


def measure(command: list[str], folder: Path) -> tuple[float, float, float]:
    """The seconds on the clock, the CPU seconds and the peak megabytes, on one core."""
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    start = time.perf_counter()
    report = subprocess.check_output([sys.executable, "-c", METER, *command], cwd=folder)
    return time.perf_counter() - start, *json.loads(report)


def commands(name: str) -> dict[str, list[str]]:
    ways = ("", " --text-file talk.txt", " --live")
    lines = [f"mimika sync {name}{way} -o x.fap" for way in ways]
    return {f"`{line}`": [sys.executable, "-m", *line.split()] for line in lines}


def stream(seconds: int) -> dict[str, list[str]]:
    command = [sys.executable, "-c", STREAM, "talk.wav", str(seconds)]
    return {f"`Live`, {seconds // 60} min in 40 ms pieces": command}


def speed(judge, clips: list, folder: Path, args: argparse.Namespace) -> None:
    seconds = 600
    forms = ("talk.wav", "pcm_s16le", RATE, "mono"), ("talk.m4a", "aac", 44_100, "stereo")
    long_recording(judge, clips, folder, seconds, *forms)
    heading("ten minutes", "times real time, by CPU time", "by the clock")
    for name, command in (commands("talk.wav") | commands("talk.m4a") | stream(seconds)).items():
        clock, cpu, _ = np.median([measure(command, folder) for _ in range(3)], axis=0)
        row(name, round(seconds / cpu), round(seconds / clock))
    for name, program in PEERS.items():
        clock, cpu, _ = measure([args.peers, "-c", program, "talk.wav"], folder)
        row(name, round(seconds / cpu), round(seconds / clock))


def memory(judge, clips: list, folder: Path, args: argparse.Namespace) -> None:
    seconds = 3600
    long_recording(judge, clips, folder, seconds, ("hour.wav", "pcm_s16le", 48_000, "stereo"))
    heading("an hour of 48 kHz stereo", "peak memory, MB", "times real time, by CPU time")
    for name, command in commands("hour.wav").items():
        _, cpu, megabytes = measure(command, folder)
        row(name, round(megabytes), round(seconds / cpu))

    long_recording(judge, clips, folder, 60, ("talk.wav", "pcm_s16le", RATE, "mono"))
    heading("a stream", "peak memory, MB")
    for name, command in (stream(60) | stream(seconds)).items():
        row(name, round(measure(command, folder)[2]))


def main() -> None:
    tables = {table.__name__: table for table in (lips, edges, mismatches, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="others", help="`train` is the one to tune on")
    parser.add_argument("--peers", default=sys.executable, metavar="PYTHON")
    args = parser.parse_args()

    sys.path.insert(0, str(args.folder))
    judge = import_module("judge")
    clips = [clip for clip in judge.load_clips(args.folder) if clip.split == args.split]
    warnings.simplefilter("ignore", mimika.TranscriptWarning)
    with tempfile.TemporaryDirectory() as scratch:
        tables[args.table](judge, clips, Path(scratch), args)


if __name__ == "__main__":
    main()
