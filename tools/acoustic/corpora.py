"""Reads the public corpora into one store of 16 kHz clips, split by speaker and by language."""

import csv
import gzip
import io
import json
import pickle
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np

from mimika.speech.graphs import RATE, STEP
from mimika.speech.timeline import Phone

# Common Voice's name for each language whose spelling espeak-ng reads well, and Mimika's name.
_SAME_NAMES = """
    as ca cs cv cy de el en eo es et eu fa fi fr hi hu ia id it ka ky lt lv mt nl or pl ro ru sl ta
    tr tt vi
"""
COMMON_VOICE = {name: name for name in _SAME_NAMES.split()} | {
    "ga-IE": "ga", "pa-IN": "pa", "pt": "pt-BR", "sv-SE": "sv",
    "zh-CN": "zh", "zh-TW": "zh", "zh-HK": "yue",
}  # fmt: skip
UNHEARD_LANGUAGES = ("el", "fi", "id", "uk")
FIRST_CLASS = ("en", "pt-BR", "hu", "zh", "uk")
OLDEST_CHILD = 12
GRID_LETTERS = {"a": "eh", "z": "zed"}  # as its British speaker names them

# Encoder, container, sample rate and bits a second. One training clip in eight goes through one.
CODECS = (
    ("libopus", "ogg", 16000, 8000),
    ("libopus", "ogg", 16000, 14000),
    ("aac", "adts", 16000, 16000),
    ("libmp3lame", "mp3", 16000, 16000),
    ("pcm_mulaw", "wav", 8000, 64000),
)
CODED_SHARE = 1 / 8


@dataclass
class Clip:
    corpus: str
    speaker: str
    lang: str
    text: str
    source: Path
    held_out: bool
    child: bool = False
    word_times: list[tuple[float, float]] = field(default_factory=list)
    """Where the corpus gives them."""
    words: list[list[Phone]] = field(default_factory=list)
    """The text's phones, with no meaning to their times."""
    phones: list[Phone] = field(default_factory=list)
    """Timed; empty until the clip is aligned."""
    classes: np.ndarray | None = None
    """The class of every 10 ms."""
    misfit: float = 0.0
    """How much worse the alignment scores than the best class of each frame, per spoken frame."""
    stored: Path = Path()

    @property
    def samples(self) -> np.ndarray:
        return np.load(self.stored).astype(np.float32) / 2**15


def chance(name: str) -> float:
    """From 0 to 1, and always the same for a name."""
    return zlib.crc32(name.encode()) / 2**32


def common_voice(folder: Path) -> Iterator[Clip]:
    for name, lang in COMMON_VOICE.items():
        share = 1 if lang in UNHEARD_LANGUAGES else 0.3 if lang in FIRST_CLASS else 0
        with (folder / name / "validated.tsv").open(encoding="utf-8") as table:
            for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
                speaker, source = row["client_id"], folder / name / "clips" / row["path"]
                text = row["sentence"].replace('"', "")
                yield Clip(folder.name, speaker, lang, text, source, chance(speaker) < share)


def librispeech(folder: Path) -> Iterator[Clip]:
    for path in sorted(folder.rglob("*.trans.txt")):
        for name, text in kaldi_table(path).items():
            speaker, source = name.split("-")[0], path.with_name(f"{name}.flac")
            yield Clip(folder.name, speaker, "en", text.lower(), source, chance(speaker) < 0.1)


def speechocean(folder: Path) -> Iterator[Clip]:
    for half in (folder / "train", folder / "test"):
        files, speakers, ages = (kaldi_table(half / n) for n in ("wav.scp", "utt2spk", "spk2age"))
        for name, text in kaldi_table(half / "text").items():
            speaker, source = speakers[name], folder / files[name]
            held_out, child = chance(speaker) < 0.1, int(ages[speaker]) <= OLDEST_CHILD
            yield Clip(folder.name, speaker, "en", text.lower(), source, held_out, child)


def festvox(folder: Path) -> Iterator[Clip]:
    for line in (folder / "etc/txt.done.data").read_text(encoding="utf-8").splitlines():
        source = folder / "wav" / f"{line.split()[1]}.wav"
        yield Clip(folder.name, "nsh", "ru", line.split('"')[1].replace("+", ""), source, False)


def asterisk(folder: Path) -> Iterator[Clip]:
    """Telephone prompts. A text with brackets describes a sound, and is not what is said."""
    for voice in sorted(folder.glob("??_??_*")):
        lang, *_, speaker = voice.name.split("_")
        with gzip.open(folder / f"core-sounds-{lang}.txt.gz", "rt", encoding="utf-8-sig") as lines:
            for name, _, text in (line.strip().partition(": ") for line in lines):
                if text and not set(text) & set("[(<"):
                    yield Clip(folder.name, speaker, lang, text, voice / f"{name}.g722", False)


def audio_cmn(folder: Path) -> Iterator[Clip]:
    """Mandarin words. A character alone may be read in several ways, and is left out."""
    for source in sorted(folder.glob("64k/hsk/*.mp3")):
        text = source.stem.removeprefix("cmn-")
        if text.isalpha() and len(text) > 1:
            yield Clip(folder.name, "Yue Tan", "zh", text, source, False)


def grid(folder: Path) -> Iterator[Clip]:
    """The `train` split alone: the others are for judging."""
    for row in map(json.loads, (folder / "clips.jsonl").read_text().splitlines()):
        if row["split"] == "train":
            text = " ".join(GRID_LETTERS.get(word, word) for word, _, _ in row["words"])
            source = folder / "audio" / row["speaker"] / f"{row['clip']}.opus"
            times = [(start, end) for _, start, end in row["words"]]
            yield Clip(folder.name, row["speaker"], "en-GB", text, source, False, word_times=times)


def klettres(folder: Path) -> Iterator[Clip]:
    """Ukrainian syllables. They are under the GPL, and so only for testing."""
    for sound in ElementTree.parse(folder / "uk/sounds.xml").iterfind(".//syllables/sound"):
        text, source = sound.attrib["name"].lower(), folder / sound.attrib["file"]
        yield Clip(folder.name, "uk", "uk", text, source, True)


READERS = {
    "grid": grid,
    "librispeech": librispeech,
    "festvox-ru": festvox,
    "common-voice": common_voice,
    "speechocean762": speechocean,
    "asterisk": asterisk,
    "audio-cmn": audio_cmn,
    "klettres": klettres,
}


def kaldi_table(path: Path) -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in path.read_text().splitlines())


def decode(source: Path | io.BytesIO) -> np.ndarray:
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(source) as container:
        frames = [*container.decode(audio=0), None]
    return np.hstack([out.to_ndarray()[0] for frame in frames for out in resampler.resample(frame)])


def through_codec(samples: np.ndarray, codec: str, kind: str, rate: int, bits: int) -> np.ndarray:
    coded = io.BytesIO()
    frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
    frame.sample_rate = RATE
    with av.open(coded, "w", format=kind) as container:
        stream = container.add_stream(codec, rate, layout="mono", bit_rate=bits)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    coded.seek(0)
    return decode(coded)


def at_half_scale(samples: np.ndarray) -> np.ndarray:
    return samples * (0.5 / max(np.abs(samples).max(), 1e-6))


def gather(data: Path) -> list[Clip]:
    """Decode every corpus under `data` into `data/store`."""
    (data / "store").mkdir(exist_ok=True)
    clips = [clip for name, read in READERS.items() for clip in read(data / name)]
    testers = {clip.speaker for clip in clips if clip.held_out}
    clips = [clip for clip in clips if clip.source.exists()]
    for clip in clips:
        clip.held_out = clip.speaker in testers  # some speak several languages
        clip.stored = data / "store" / f"{'-'.join(clip.source.relative_to(data).parts)}.npy"
        if clip.stored.exists():
            continue
        samples = at_half_scale(decode(clip.source))
        draw = chance(clip.source.name) / CODED_SHARE
        if draw < 1 and not clip.held_out and not clip.word_times:
            samples = at_half_scale(through_codec(samples, *CODECS[int(draw * len(CODECS))]))
        np.save(clip.stored, (samples[: len(samples) // STEP * STEP] * 2**15).astype(np.int16))
    return clips


def save(clips: list[Clip], data: Path) -> None:
    (data / "clips.pickle").write_bytes(pickle.dumps(clips))


def load(data: Path) -> list[Clip]:
    return pickle.loads((data / "clips.pickle").read_bytes())
