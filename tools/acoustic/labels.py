"""The targets: each clip's phones, timed by the model itself, and the motion that they make."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import torch
from numpy.random import Generator

from mimika.errors import MimikaError
from mimika.motion.articulation import articulate
from mimika.motion.delivery import with_effort
from mimika.motion.resampling import resample
from mimika.speech.classes import CLASSES, REST, class_of, likeness
from mimika.speech.phonetics import features
from mimika.speech.synthesis import pronounce
from mimika.speech.timeline import Phone, Speech

from . import sounds
from .corpora import RATE, STEP, Clip, at_half_scale
from .ear import HOP, band_power, brightness, mel_filters
from .network import CHANNELS
from .viterbi import best_edges

FRAME_S = HOP / RATE
SHORTEST_PHONE, SHORTEST_PART, SHORTEST_PAUSE = 3, 2, 9  # frames; a part is half a diphthong
LENIENCE = 0.15  # the share of its probability that a class takes from those like it
PRIOR_POWER = 0.5  # keeps common classes from swallowing their neighbours, round by round
PRIOR_STRIDE = 30  # one clip in so many tells how common each class is
MISFITS = 0.08  # the share of each corpus that fits its text worst, and is left out
HELD_VOWELS = 1500
MERGED = class_of("ɔ")  # many speakers of English say it as /ɑ/, so theirs is not held
RARE = [CLASSES.index(ipa) for ipa in "yø"]  # a clip with one of these counts twice
READ_TOGETHER, DIVIDER = 100, "/ʘʘ/"  # a word that no text has


@dataclass
class Tape:
    """Clips end to end, with their targets."""

    samples: np.ndarray  # int16
    classes: np.ndarray  # one for each HOP
    poses: np.ndarray  # (steps, channels), at the start of each STEP


def transcribe(clips: list[Clip]) -> None:
    """Give each clip the phones of its text, or none if the text cannot be read."""
    for lang in {clip.lang for clip in clips}:
        own = [clip for clip in clips if clip.lang == lang]
        for first in range(0, len(own), READ_TOGETHER):
            read_together(own[first : first + READ_TOGETHER])


def read_together(clips: list[Clip]) -> None:
    """Read many texts as one, since the synthesiser takes longer to start than to read."""
    try:
        words = pronounce(f". {DIVIDER}. ".join(clip.text for clip in clips), lang=clips[0].lang)
    except MimikaError:
        if len(clips) > 1:
            read_together(clips[::2])
            read_together(clips[1::2])
        return
    texts = [[]]
    for written, phones in words:
        if DIVIDER in written:
            texts.append([])
        else:
            texts[-1].append(phones)
    for clip, text in zip(clips, texts, strict=True):
        clip.words = text


def realign(clips: list[Clip], listen: Callable[[np.ndarray], np.ndarray]) -> None:
    """Time the clips' phones. `listen` gives the (frames, classes) probabilities of samples."""
    heard = np.concatenate([listen(clip.samples) for clip in clips[::PRIOR_STRIDE]])
    prior = heard.mean(axis=0) + 0.1 / len(CLASSES)
    lenient = (1 - LENIENCE) * np.eye(len(CLASSES)) + LENIENCE * likeness().T
    for clip in clips:
        if clip.words:
            align(clip, np.log(listen(clip.samples) @ lenient / prior**PRIOR_POWER + 1e-6))


def align(clip: Clip, scores: np.ndarray) -> None:
    if clip.word_times:
        scores, row = within_words(clip, scores)
    else:
        row = [sound for word in clip.words for sound in (REST, *word_classes(word))] + [REST]
    phones = [phone for word in clip.words for phone in word]
    parts = [len(class_of(phone.ipa)) for phone in phones]
    spoken = np.flatnonzero(np.array(row) != REST)
    shortest = np.full(len(row), SHORTEST_PAUSE)
    shortest[spoken] = np.repeat([SHORTEST_PART if n > 1 else SHORTEST_PHONE for n in parts], parts)
    shortest[[0, -1]] = 1
    if clip.word_times:
        shortest[:] = 1  # some of the corpus's words are very short

    edges, total = best_edges(scores, row, shortest=shortest, optional=np.array(row) == REST)
    if total == -np.inf:
        clip.phones, clip.classes = [], None
        return
    starts, ends = edges[spoken] * FRAME_S, edges[spoken + 1] * FRAME_S
    clip.phones = [
        replace(phone, start=starts[after - n], end=ends[after - 1])
        for phone, n, after in zip(phones, parts, accumulate(parts), strict=True)
    ]
    clip.classes = (np.repeat(row, np.diff(edges)) % len(CLASSES)).astype(np.uint8)
    clip.misfit = (scores.max(axis=1).sum() - total) / np.count_nonzero(clip.classes)


def word_classes(word: list[Phone]) -> list[int]:
    return [sound for phone in word for sound in class_of(phone.ipa)]


def within_words(clip: Clip, scores: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Hold each word to the times that its corpus gives, by giving it classes of its own."""
    barred = -100
    times = (np.arange(len(scores)) + 0.5) * FRAME_S
    inside = [(start <= times) & (times < end) for start, end in clip.word_times]
    masks = [~np.any(inside, axis=0), *inside]
    row = [REST]
    for number, word in enumerate(clip.words, 1):
        row += [*(number * len(CLASSES) + sound for sound in word_classes(word)), REST]
    return np.hstack([np.where(mask[:, None], scores, barred) for mask in masks]), row


def frame_classes(clip: Clip) -> np.ndarray:
    if clip.classes is not None:
        return clip.classes
    return spread(clip.phones, len(np.load(clip.stored, mmap_mode="r")) // HOP)


def spread(phones: list[Phone], frames: int) -> np.ndarray:
    """The class of each frame, the parts of a diphthong sharing its time equally."""
    classes = np.full(frames, REST, np.uint8)
    for phone in phones:
        parts = class_of(phone.ipa)
        edges = np.linspace(phone.start, phone.end, len(parts) + 1) / FRAME_S
        for sound, start, end in zip(parts, edges, edges[1:], strict=False):
            classes[round(start) : round(end)] = sound
    return classes


def poses(phones: list[Phone], samples: np.ndarray) -> np.ndarray:
    """What `mimika sync` makes of a clip whose phones it knows, at the start of each step."""
    steps = len(samples) // STEP
    motion = resample(articulate(Speech(tuple(phones), (), steps * STEP / RATE)), RATE / STEP)
    power = band_power(torch.tensor(samples[None], dtype=torch.float32), mel_filters())
    motion = with_effort(motion, brightness(power)[0].numpy())
    return np.stack([motion[channel][:steps] for channel in CHANNELS], axis=1)


def resting() -> np.ndarray:
    return poses([], np.zeros(STEP))[0]


def tapes(clips: list[Clip], rng: Generator) -> dict[str, Tape]:
    """One tape for each corpus that may be trained on, and one of held vowels."""
    usable = [clip for clip in clips if clip.phones and not clip.held_out]
    made = {}
    for corpus in dict.fromkeys(clip.corpus for clip in usable):
        own = [clip for clip in usable if clip.corpus == corpus]
        worst = np.quantile([clip.misfit for clip in own], 1 - MISFITS)
        pieces = [trimmed(clip, rng) for clip in own if clip.misfit <= worst]
        made[corpus] = join(pieces + [p for p in pieces if np.isin(p.classes, RARE).any()], rng)
    return made | {"held vowels": held_vowels(usable, rng)}


def held_vowels(clips: list[Clip], rng: Generator) -> Tape:
    vowels = {}
    for clip in clips:
        for phone in filter(is_steady_vowel, clip.phones):
            if not (clip.lang == "en" and class_of(phone.ipa) == MERGED):
                vowels.setdefault(class_of(phone.ipa), []).append((clip, phone))
    # Every vowel has its turn, the common ones more often.
    kinds = list(vowels.values())
    shares = np.sqrt([len(kind) for kind in kinds])
    chosen = (kinds[i] for i in rng.choice(len(kinds), HELD_VOWELS, p=shares / shares.sum()))
    return join([sustained(*kind[rng.integers(len(kind))], rng) for kind in chosen], rng)


def join(pieces: list[Tape], rng: Generator) -> Tape:
    order = [pieces[i] for i in rng.permutation(len(pieces))]
    return Tape(
        *(np.concatenate([vars(piece)[name] for piece in order]) for name in vars(order[0]))
    )


def trimmed(clip: Clip, rng: Generator) -> Tape:
    """Most of the silence around a clip goes: it teaches little for its cost."""
    samples = np.load(clip.stored)
    before, after = 0.12 + 0.8 * rng.random(2) ** 3
    first = max(int((clip.phones[0].start - before) * RATE / STEP), 0)
    last = int((clip.phones[-1].end + after) * RATE / STEP)
    return Tape(
        samples[first * STEP : last * STEP],
        frame_classes(clip)[2 * first : 2 * last],
        poses(clip.phones, samples)[first:last].astype(np.float16),
    )


def is_steady_vowel(phone: Phone) -> bool:
    parts = features(phone.ipa)
    return len(parts) == 1 and parts[0].is_vowel and 0.1 <= phone.end - phone.start <= 0.4


def sustained(clip: Clip, phone: Phone, rng: Generator) -> Tape:
    """The middle of a spoken vowel, held for up to four seconds."""
    middle, margin, steps = int((phone.start + phone.end) / 2 * RATE), 8, rng.integers(20, 200)
    vowel = np.load(clip.stored, mmap_mode="r")[middle - STEP : middle + STEP]
    voice = sounds.held_vowel(rng, vowel + rng.normal(size=len(vowel)), steps * STEP)
    held = [replace(phone, start=margin * STEP / RATE, end=(margin + steps) * STEP / RATE)]
    samples = (np.pad(at_half_scale(voice), margin * STEP) * 2**15).astype(np.int16)
    return Tape(samples, spread(held, len(samples) // HOP), poses(held, samples).astype(np.float16))
