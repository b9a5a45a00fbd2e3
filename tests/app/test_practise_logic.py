"""How the page Practise chooses, adapts, stores and reports, over the real lessons."""

import csv
import io
import json
import shutil
import subprocess
import wave
from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from numpy.linalg import norm
from scipy.stats import binomtest, chisquare

from mimika.server.data import data_files
from tests.app.staging import WEB

LANGUAGES = ["en", "pt-BR", "hu", "uk", "zh"]
LEVELS = ["syllables", "pairs", "words", "sentences"]

# Questions for a learner who has just given `right` right answers, after the `earlier` ones.
ASK = """
const ask = (lesson, level, {cues = false, topic, right = 0, earlier = [], count}) => {
    const material = materialOf(lesson, level, {cues, topic});
    const answers = Array(right).fill({said: "", chosen: "", sounds: []});
    const rounds = [{drill: "other", answers: earlier}, {drill: level, answers}];
    const random = seeded(right);
    return Array.from({length: count}, () => nextQuestion(material, rounds, random));
};
"""


@cache
def lesson_of(language, level):
    return json.loads(data_files()[f"lessons/{language}/{level}.json"]())


def apart(lesson, one, other, cues=False):
    return lesson["cued" if cues else "plain"][max(one, other)][min(one, other)]


def nearest(lesson, choices, cues=False):
    return min(apart(lesson, *pair, cues) for pair in combinations(choices, 2))


def texts(lesson, places):
    return {lesson["items"][place]["text"] for place in places}


@pytest.fixture(scope="module")
def js():
    """Evaluates an expression among the page's functions and the given values."""
    esbuild = WEB / "node_modules/.bin/esbuild"
    if not (shutil.which("node") and esbuild.exists()):
        pytest.skip("needs Node, and `npm install` in web/")
    command = [esbuild, WEB / "tests/practise.ts", "--bundle", "--global-name=logic"]
    bundle = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def evaluate(expression, **values):
        script = f"""
            const document = {{documentElement: {{hasAttribute: () => false}}}};
            {bundle}
            Object.assign(globalThis, logic, JSON.parse({json.dumps(json.dumps(values))}));
            {ASK}
            const bytes = async (blob) => [...new Uint8Array(await blob.arrayBuffer())];
            (async () => console.log(JSON.stringify(await ({expression}))))();
        """
        done = subprocess.run(["node", "-"], input=script, capture_output=True, encoding="utf-8")
        assert not done.returncode, done.stderr[-2000:]
        return json.loads(done.stdout)

    return evaluate


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_question_has_two_choices_that_look_alike(js, language):
    """Words take the longest to measure, so only English has them here."""
    levels = [level for level in LEVELS if level != "words" or language == "en"]
    lessons = {level: lesson_of(language, level) for level in levels}
    cases = [
        {"level": level, "cues": cues, "right": right, "count": 8 if level == "words" else 40}
        for level in levels
        for cues in (False, True)
        for right in (0, 20)
    ]
    asked = js("cases.map((c) => ask(lessons[c.level], c.level, c))", cases=cases, lessons=lessons)
    for case, questions in zip(cases, asked, strict=True):
        lesson = lessons[case["level"]]
        for question in questions:
            choices = question["choices"]
            assert question["said"] in choices
            assert 2 <= len(set(choices)) == len(choices) <= 4
            assert nearest(lesson, choices, case["cues"]) >= 1
            if case["level"] == "pairs":
                assert sorted(choices) in lesson["pairs"]
            if case["level"] == "sentences":  # or the hint would rule one out
                assert len({lesson["items"][choice]["topic"] for choice in choices}) == 1


def test_pat_bat_and_mat_meet_only_with_the_cues(js):
    lesson = lesson_of("en", "pairs")
    both = js("[false, true].map((cues) => materialOf(l, 'pairs', {cues}).pairs)", l=lesson)
    plain, cued = (sum(texts(lesson, p) < {"pat", "bat", "mat"} for p in pairs) for pairs in both)
    assert plain == 0
    assert cued >= 2


def test_every_topic_has_questions_and_keeps_to_itself(js):
    lesson = lesson_of("en", "words")
    topics = list(lesson["topics"])
    asked = js("topics.map((topic) => ask(l, 'words', {topic, count: 5}))", topics=topics, l=lesson)
    for topic, questions in zip(topics, asked, strict=True):
        assert {lesson["items"][c]["topic"] for q in questions for c in q["choices"]} == {topic}


@pytest.mark.parametrize("level", ["pairs", "words"])
def test_choices_get_closer_as_the_learner_improves(js, level):
    lesson = lesson_of("en", level)
    asked = js(f"[0, 10, 20].map((right) => ask(l, '{level}', {{right, count: 15}}))", l=lesson)
    first, middle, last = (np.median([nearest(lesson, q["choices"]) for q in qs]) for qs in asked)
    assert first > 1.5 * middle > 1.5**2 * last


def test_closeness_settles_where_four_answers_in_five_are_right(js):
    """This learner is always right at the easiest, and half the time at the hardest."""
    right = js("""(() => {
        const random = seeded(1);
        let closeness = 0;
        return Array.from({length: 4000}, () => {
            const answer = {said: "a", chosen: random() < 1 - closeness / 2 ? "a" : "b"};
            closeness = closenessAfter([answer], closeness);
            return isRight(answer);
        });
    })()""")
    assert np.mean(right) == pytest.approx(0.8, abs=0.03)


def test_confused_sounds_come_back_in_other_items_until_they_are_forgotten(js):
    lesson = lesson_of("en", "syllables")
    miss = {"said": "pan", "chosen": "fan", "sounds": [["f", "p"]]}
    hit = {"said": "a", "chosen": "a", "sounds": []}
    asked = js(
        "pasts.map((earlier) => ask(l, 'syllables', {earlier, count: 200}))",
        pasts=[[hit], [miss, hit], [miss, *[hit] * 30]],
        l=lesson,
    )

    def contrasts(question):
        return {lesson["items"][choice]["phones"][0] for choice in question["choices"]}

    never, lately, long_ago = (np.mean([contrasts(q) == {"f", "p"} for q in qs]) for qs in asked)
    assert lately > 0.25
    assert max(never, long_ago) < 0.05


def test_the_right_choice_is_in_no_favourite_place_and_is_not_the_central_one(js):
    lesson = lesson_of("en", "syllables")
    questions = js("ask(l, 'syllables', {right: 20, count: 800})", l=lesson)

    def by_centrality(choices):
        return sorted(choices, key=lambda c: sum(apart(lesson, c, o) for o in choices if o != c))

    for order in (list, by_centrality):
        places = Counter(order(q["choices"]).index(q["said"]) for q in questions)
        assert chisquare([places[place] for place in range(4)]).pvalue > 0.001


def test_a_list_of_look_alikes_has_no_question_and_lone_topics_give_no_hint(js):
    items = [{"text": text, "topic": topic} for text, topic in ["ax", "bx", "cy"]]
    lesson = {"items": items, "plain": [[], [0.2], [0.9, 0]], "cued": [[], [3], [3, 3]]}
    plain, cued = js("[false, true].map((cues) => materialOf(l, 'list', {cues}))", l=lesson)
    assert plain["pairs"] == []
    assert (len(cued["pairs"]), cued["hinted"]) == (3, False)


def test_swapped_sounds_are_named_only_when_they_are_plain(js):
    pairs = [["pat", "fat"], ["pa", "fi"], ["pat", "dog"], ["pat", "pats"], ["pat", "pat"]]
    found = js("ps.map((p) => swappedSounds(...p.map((w) => ({phones: [...w]}))))", ps=pairs)
    assert found == [[["f", "p"]], [["f", "p"], ["a", "i"]], [], [], []]


@pytest.mark.parametrize("snr", [-20, 0, 12])
def test_noise_lies_at_the_stated_ratio_to_the_speech_and_adds_no_loudness(js, snr):
    """The voice fills a third of its clip. Mixing it upside down too parts it from the noise."""
    rate, span = 8000, slice(4000, 8000)
    voice = np.zeros(12_000)
    voice[span] = 0.2 * np.sin(2 * np.pi * 300 * np.arange(4000) / rate)
    files = js(
        """Promise.all(voices.map((voice) => bytes(
            wav(underNoise(Float32Array.from(voice), {...o, random: seeded(1)}), o.rate))))""",
        voices=[voice.tolist(), (-voice).tolist()],
        o={"rate": rate, "start": 0.5, "end": 1, "snr": snr},
    )

    def samples(file):
        with wave.open(io.BytesIO(bytes(file))) as sound:
            assert sound.getparams()[:4] == (1, 2, rate, len(voice))
            return np.frombuffer(sound.readframes(len(voice)), "<i2")[span] / 0x7FFF

    mix, other = map(samples, files)
    assert 20 * np.log10(norm(mix - other) / norm(mix + other)) == pytest.approx(snr, abs=0.05)
    assert norm(mix) == pytest.approx(norm(voice), rel=0.05)


ROUND = {
    "version": 1,
    "id": "a",
    "started": "2027-01-04T10:00:00.000Z",
    "language": "hu",
    "drill": "words",
    "answers": [{"said": "fű", "chosen": "tű", "sounds": [["f", "t"]], "cues": False, "voice": -5}],
}


def test_a_progress_file_is_read_whole_or_not_at_all(js):
    good = {"format": "mimika-progress", "version": 1, "rounds": [ROUND]}
    text = js("exported(rounds)", rounds=[ROUND])
    files = {
        text: [ROUND],
        "\ufeff" + json.dumps(good, indent=2).replace("\n", "\r\n"): [ROUND],
        text[:-20]: "damaged",
        json.dumps(good | {"rounds": [ROUND, ROUND | {"answers": [{}]}]}): "damaged",
        json.dumps(good | {"rounds": [ROUND | {"started": "yesterday"}]}): "damaged",
        json.dumps(good | {"version": 2, "rounds": {}}): "newer",
        "": "notProgress",
        "null": "notProgress",
        '{"version": 1}': "notProgress",
    }
    read = js("Promise.all(files.map((file) => imported(new Blob([file]))))", files=list(files))
    assert read == list(files.values())
    assert js("imported(new Blob([new Uint8Array(MAX_FILE_BYTES + 1)]))") == "tooLarge"


def test_another_copy_of_a_round_can_only_add_answers(js):
    merged = js("[[1], [7, 8, 9]].map((answers) => extended({answers: [1, 2]}, {answers}).answers)")
    assert merged == [[1, 2], [1, 2, 9]]


def test_a_video_is_matched_by_its_name_as_people_write_it(js):
    items = ["cat", "Good morning!", "room 5", "room", "kör", "kor", "м’яч", "你好。"]
    names = {
        "CAT.MOV": 0,
        "03_cat.mp4": 0,
        "cat (2).mp4": 0,
        "cat2.webm": 0,
        "1. good-morning.mp4": 1,
        "room_5.mp4": 2,
        "room_2.mp4": 3,
        "ko\u0308r.mov": 4,
        "kor.mov": 5,
        "мʼяч.mp4": 6,
        "你好.mp4": 7,
        "IMG_0042.MOV": -1,
        "cats.mp4": -1,
        ".mp4": -1,
    }
    found = js(
        "names.map((name) => itemLabelled(labelOf(name, items), items))",
        names=list(names),
        items=[{"text": text} for text in items],
    )
    assert dict(zip(names, found, strict=True)) == names


CONDITIONS = [
    {"head": "woman", "view": "front", "cues": False},
    {"head": "child", "view": "profile", "cues": True},
    "video",
]


def test_a_seed_fixes_a_test_whose_conditions_are_mixed_in_equal_shares(js):
    lesson = lesson_of("en", "words")
    filmed = [{"item": item, "id": f"{item}", "name": f"{item}.mp4"} for item in range(0, 40, 10)]
    design = {"conditions": CONDITIONS, "each": 12, "seed": 5, "filmed": filmed, "language": "en"}
    trials, again, other = js(
        "designs.map((design) => trialsOf(materialOf(l, 'words', {cues: false}), design))",
        designs=[design, design | {"filmed": filmed[::-1]}, design | {"seed": 6}],
        l=lesson,
    )
    assert trials == again != other
    order = [trial["condition"] for trial in trials]
    assert Counter(order) == {0: 12, 1: 12, 2: 12}
    assert np.count_nonzero(np.diff(order)) > 12
    assert len({trial["said"]["text"] for trial in trials if not trial["video"]}) == 24
    assert set(Counter(t["video"]["id"] for t in trials if t["video"]).values()) == {3}
    for trial in trials:
        assert trial["said"] in trial["choices"]
        assert nearest(lesson, map(lesson["items"].index, trial["choices"])) >= 1
        assert bool(trial["video"]) == (trial["condition"] == 2)
        assert not trial["video"] or lesson["items"][int(trial["video"]["id"])] == trial["said"]


def test_results_have_wilsons_interval(js):
    trial = {"said": {"text": "a"}, "choices": [1, 2, 3, 4]}
    rights = [0, 7, 10]
    test = {
        "conditions": CONDITIONS,
        "trials": [trial | {"condition": place % 3} for place in range(30)],
        "answers": [{"chosen": "ba"[place // 3 < rights[place % 3]]} for place in range(30)],
    }
    for right, result in zip(rights, js("resultsOf(test)", test=test), strict=True):
        assert (result["right"], result["count"], result["chance"]) == (right, 10, 0.25)
        truth = binomtest(right, 10).proportion_ci(method="wilson")
        assert result["interval"] == pytest.approx(truth, abs=1e-4)


def test_text_stays_text_in_a_spreadsheet_whichever_separator_it_expects(js):
    harmless = ["Kovács, Anna", 'say "hi"', "two\nlines", "м’яч", "你好", "well-known", ""]
    formulas = ["=1+1", "+1", "-1", "@A1", " =1", "\t=1", "＝1", "a;=1", 'a;"=1', "a\n=1"]
    rows = [[cell, -3] for cell in harmless + formulas]
    file = bytes(js("bytes(csv(['text', 'number'], rows))", rows=rows))
    assert file.startswith(b"\xef\xbb\xbf")

    def read(separator):
        text = io.StringIO(file.decode("utf-8-sig"), newline="")
        return list(csv.reader(text, delimiter=separator))[1:]

    assert [row[0] for row in read(",")][: len(harmless)] == harmless
    assert [row[1] for row in read(",")] == ["-3"] * len(rows)
    for separator in ",;\t":
        cells = [cell.strip() for row in read(separator) for cell in row if cell != "-3"]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@＝"))]
