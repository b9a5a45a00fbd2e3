"""Recognition and alignment on made-up hearings, whose truth is known. No weights are needed."""

import tracemalloc
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimika.speech import recognition
from mimika.speech.acoustic import Heard
from mimika.speech.alignment import align
from mimika.speech.classes import CLASSES, REST, class_of
from mimika.speech.dictation import passages
from mimika.speech.pairing import pair_up
from mimika.speech.recognition import best_path, recognise, runs
from mimika.speech.timeline import Phone

ONSETS, VOWELS = ["p", "m", "f", "θ", "s", "l", "ʃ", "k"], ["a", "i", "u", "ɔɪ", "e"]


def invent(count, seed=0):
    """Words of two or three syllables, each spelt with its number."""
    random = np.random.default_rng(seed)
    sounds = [
        [str(random.choice(kind)) for kind in (ONSETS, VOWELS) * random.integers(2, 4)]
        for _ in range(count)
    ]
    return [(f"w{seed}.{i}", [Phone(ipa, 0, 0) for ipa in own]) for i, own in enumerate(sounds)]


def perform(script, misheard=0.15):
    """The hearing of some words and pauses in seconds, and when each word starts and ends."""
    random = np.random.default_rng(1)
    frames, truth = [], []
    for item in script:
        if not isinstance(item, tuple):
            frames += [REST] * round(item * 100)
            continue
        start = len(frames)
        for sound in (sound for phone in item[1] for sound in class_of(phone.ipa)):
            frames += [sound] * random.integers(4, 12)
        truth.append((item[0], start / 100, len(frames) / 100))
    chances = np.full((len(frames), len(CLASSES)), 0.002, np.float32)
    chances[np.arange(len(frames)), frames] = 0.3
    for sound, start, end in zip(runs(np.array(frames))[0], *edges_of(frames), strict=True):
        wrong = sound != REST and random.random() < misheard
        chances[start:end, random.integers(1, len(CLASSES)) if wrong else sound] += 0.6
    return recognise([Heard(np.log(chances), {})], len(frames)), truth


def edges_of(frames):
    edges = runs(np.array(frames))[1]
    return edges[:-1], edges[1:]


def times(alignment):
    return [(word.text, word.start, word.end) for word in alignment.words]


def share_on_time(alignment, truth):
    return len(set(times(alignment)) & set(truth)) / len(truth)


def test_recognition_gives_the_phones_and_their_times():
    words = invent(300)  # several stretches of the search
    hearing, truth = perform([0.5, *words, 0.5], misheard=0)
    phones = hearing.phones()
    wanted = [CLASSES[c] for _, own in words for phone in own for c in class_of(phone.ipa)]
    assert [phone.ipa for phone in phones] == wanted
    assert (phones[0].start, phones[-1].end) == (0.5, truth[-1][2])


def test_a_flicker_is_no_phone_and_a_held_vowel_is_one():
    a, near = CLASSES.index("a"), CLASSES.index("ɑ")
    chances = np.full((3000, len(CLASSES)), 0.002)
    chances[:500, REST] = chances[500:, a] = 0.9
    chances[200:202, [REST, a]] = 0.1, 0.8
    chances[700::40, [a, near]] = 0.2, 0.7
    assert recognise([Heard(np.log(chances), {})], 3000).phones() == [Phone("a", 5, 30)]


@given(st.integers(0, 10**6))
def test_no_path_beats_the_best_one(seed):
    choices = [REST, CLASSES.index("m"), CLASSES.index("a")]
    scores = np.full((3 * recognition.SHORTEST, len(CLASSES)), -99, np.float32)
    scores[:, choices] = np.random.default_rng(seed).normal(0, 4, (len(scores), 3))

    def total(path):
        kinds = recognition._KINDS[runs(path)[0]]
        changes = recognition._CHANGES[kinds[:-1], kinds[1:]].sum()
        return scores[np.arange(len(path)), path].sum() + recognition._FAVOUR[path].sum() - changes

    rivals = (np.repeat(path, recognition.SHORTEST) for path in product(choices, repeat=3))
    assert total(best_path(scores)) >= max(map(total, rivals)) - 1e-3


def test_pairs_bridge_a_passage_that_either_row_lacks():
    common, unsaid, unwritten = np.random.default_rng(0).integers(1, len(CLASSES), (3, 2000))
    written = np.r_[common[:500], unsaid, common[500:]]
    heard = np.r_[common[:1500], unwritten, common[1500:]]
    pairs = set(map(tuple, pair_up(written, heard).tolist()))
    assert {(i + 2000 * (i >= 500), i + 2000 * (i >= 1500)) for i in range(2000)} <= pairs
    assert len(pairs) < 2050


def test_words_are_timed_across_a_long_start_and_long_pauses():
    words = invent(60)
    hearing, truth = perform([90, *words[:20], 0.2, *words[20:40], 600, *words[40:], 30])
    alignment = align(words, hearing)
    assert share_on_time(alignment, truth) > 0.95 and not alignment.mismatches
    assert [p.ipa for p in alignment.phones] == [p.ipa for _, own in words for p in own]


def test_a_text_that_repeats_keeps_its_place():
    words = invent(6) * 150
    hearing, truth = perform(words, misheard=0.4)
    assert share_on_time(align(words, hearing), truth) > 0.95


def test_wrong_words_are_named_and_the_sound_is_followed():
    words, wrong = invent(30), invent(2, seed=1)
    hearing, truth = perform([0.3, *words, 0.3], misheard=0)
    alignment = align([*words[:10], *wrong, *words[12:]], hearing)
    (mismatch,) = alignment.mismatches
    assert mismatch.written == ("w1.0", "w1.1") and mismatch.before[-1] == "w0.9"
    assert (mismatch.start, mismatch.end) == (truth[10][1], truth[11][2])
    shown = [c for phone in alignment.phones for c in class_of(phone.ipa)]
    assert shown == [c for _, own in words for phone in own for c in class_of(phone.ipa)]
    assert len(alignment.words) == 30


@pytest.mark.parametrize("count", [1, 400])
@pytest.mark.parametrize("place", [0, 15, 30])
def test_words_that_are_not_said_are_named_and_left_out(place, count):
    words, extra = invent(30), invent(count, seed=1)
    hearing, truth = perform([0.3, *words, 0.3])
    alignment = align([*words[:place], *extra, *words[place:]], hearing)
    assert times(alignment) == truth
    (mismatch,) = alignment.mismatches
    assert mismatch.written == tuple(text for text, _ in extra)
    assert mismatch.start == mismatch.end


@pytest.mark.parametrize("count", [1, 400])
@pytest.mark.parametrize("place", [0, 15, 30])
def test_speech_that_is_not_written_is_named_and_shown(place, count):
    words, extra = invent(30), invent(count, seed=1)
    hearing, truth = perform([0.3, *words[:place], *extra, *words[place:], 0.3])
    alignment = align(words, hearing)
    assert times(alignment) == truth[:place] + truth[place + count :]
    (mismatch,) = alignment.mismatches
    assert (mismatch.start, mismatch.end) == (truth[place][1], truth[place + count - 1][2])
    assert sum(p.end - p.start for p in alignment.phones) == pytest.approx(truth[-1][2] - 0.3)


def test_another_text_altogether_is_named_in_few_lines():
    hearing, _ = perform(invent(200))
    alignment = align(invent(200, seed=1), hearing)
    assert 1 <= len(alignment.mismatches) <= 5
    assert sum(len(mismatch.written) for mismatch in alignment.mismatches) > 180


def test_without_doubt_the_words_stand():
    words = invent(10)
    hearing, _ = perform([*words[:5], *invent(1, seed=1), *words[6:]])
    alignment = align(words, hearing, doubt=False)
    assert len(alignment.words) == 10 and not alignment.mismatches


@given(
    st.lists(st.integers(0, 9), min_size=1, max_size=8), st.lists(st.integers(-9, 9), max_size=8)
)
def test_any_text_on_any_sound_is_in_order_and_loses_no_word_unnamed(written, said):
    words = invent(10)
    hearing, _ = perform([words[i] if i >= 0 else i**3 / -200 for i in said])
    alignment = align([(str(k), words[i][1]) for k, i in enumerate(written)], hearing)
    for spans in (alignment.phones, alignment.words):
        assert all(0 <= span.start < span.end <= len(hearing.classes) / 100 for span in spans)
        assert all(a.end <= b.start for a, b in pairwise(spans))
    named = {text for mismatch in alignment.mismatches for text in mismatch.written}
    assert named | {word.text for word in alignment.words} == set(map(str, range(len(written))))


def test_memory_grows_linearly():
    def peak(count):
        words = invent(count)
        hearing, truth = perform(words)
        tracemalloc.start()
        alignment = align(words, hearing)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert share_on_time(alignment, truth) > 0.95
        return most

    assert peak(1800) < 3.3 * peak(600)


def test_whisper_gets_all_speech_in_short_passages_and_no_long_silence():
    script = [item for word in invent(150) for item in (word, 0.1)]
    hearing, truth = perform([60, *script[:200], 60, *script[200:], 60])
    spans = np.array(list(passages(hearing.classes))) / 100
    assert (np.diff(spans) <= 30).all() and (spans[1:, 0] >= spans[:-1, 1]).all()
    for _, start, end in truth:
        assert ((spans[:, 0] <= start) & (end <= spans[:, 1])).any()
    assert np.diff(spans).sum() < len(hearing.classes) / 100 - 175
    assert not list(passages(np.zeros(1000, int)))


def test_a_lone_burst_is_shown_but_is_no_missing_word():
    words, burst = invent(6), ("", [Phone("t", 0, 0)])
    hearing, truth = perform([*words[:3], 0.3, burst, 0.3, *words[3:]], misheard=0)
    _, start, end = truth[3]
    hearing.scores[round(start * 100) : round(end * 100), REST] = -20
    aligned = align(words, hearing)
    assert Phone("t", start, end) in aligned.phones
    assert not aligned.mismatches
