"""Texts and recordings over HTTP."""

import asyncio
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import httpx
import numpy as np
import pytest
from starlette.exceptions import HTTPException

import mimika
from mimika.motion.emotions import EMOTIONS
from mimika.motion.resampling import resample
from mimika.server import app, sources, speaking
from mimika.server.clips import sound_url
from mimika.server.work import Queue
from mimika.speech.timeline import Sound
from tests.app.asking import PATIENCE, never, refusal, samples_of, until, wav_of, workers

ROOT = Path(__file__).parents[2]
GREETINGS = {
    "en": "Good morning",
    "pt-BR": "Bom dia",
    "hu": "Jó reggelt",
    "uk": "Доброго ранку",
    "zh": "早上好",
    "fr": "Bonjour",
}


def assert_plays(clip, animation):
    motion, speech = resample(animation.motion, clip["fps"]), animation.speech
    for channel in motion.channels:
        np.testing.assert_allclose(clip["curves"].get(channel, 0), motion[channel], atol=6e-4)
    assert [phone["ipa"] for phone in clip["phones"]] == [phone.ipa for phone in speech.phones]
    samples, rate = samples_of(wav_of(clip))
    assert rate == speech.sound.rate
    np.testing.assert_allclose(samples, speech.sound.samples, atol=1e-4)


def test_every_option_reaches_the_face(client):
    asked = {"text": "Você não vem?", "lang": "pt", "head": "child", "emotion": "joy:0.5"}
    asked |= {"signing": True, "clarity": "exaggerated", "seed": 7}
    assert_plays(client.post("/api/say", json=asked).json(), mimika.say(**asked))


def test_each_of_a_class_of_thirty_gets_their_own_answer(server):
    pupils = [
        {"text": f"{greeting} {number}", "lang": lang, "head": ("woman", "man")[number % 2]}
        for lang, greeting in GREETINGS.items()
        for number in range(5)
    ]
    bell = threading.Barrier(len(pupils))

    with httpx.Client(base_url=server, timeout=PATIENCE, trust_env=False) as http:

        def ask(pupil):
            bell.wait()
            return http.post("/api/say", json=pupil).json()

        with ThreadPoolExecutor(len(pupils)) as pool:
            clips = list(pool.map(ask, pupils))
    assert len(clips) == 30
    for pupil, clip in zip(pupils, clips, strict=True):
        assert_plays(clip, mimika.say(**pupil))


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"text": "  "}, 400, "nothing to say"),
        ({"text": "a " * 1501}, 422, "text: String should have at most 3000"),
        ({"text": 'a <break time="60s"/>' * 11}, 400, "over 10 minutes"),
        ({"text": None}, 422, "text"),
        ({"lang": "elvish\nx"}, 400, "unknown language"),
        ({"emotion": "jyo"}, 400, "did you mean joy"),
        ({"seed": -1}, 422, "seed"),
        ({"head": __file__}, 422, "head: Input should be 'woman', 'man' or 'child'"),
        ({"voice": __file__}, 422, "voice: Extra inputs"),
    ],
)
def test_a_bad_field_gets_one_line(client, fields, status, cause):
    assert cause in refusal(client.post("/api/say", json={"text": "Hello"} | fields), status)


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe\xfd", rb'{"text": "\ud800"}'])
def test_a_body_that_is_no_request_gets_one_line(client, body):
    response = client.post("/api/say", content=body, headers={"content-type": "application/json"})
    assert response.status_code in (400, 422)
    assert refusal(response, response.status_code)


def test_a_text_in_another_script_is_offered_a_language(client):
    response = client.post("/api/say", json={"text": "Привіт"})
    assert "--lang" not in refusal(response, 400)
    assert response.json()["lang"] == "uk"
    assert {"code": "uk", "name": "Ukrainian"} in client.get("/api/languages").json()


def test_a_recording_is_aligned_and_then_deleted(client, scratch):
    truth = client.post("/api/say", json={"text": "My brother bought five balloons"}).json()
    clip = client.post(
        "/api/sync",
        files={"recording": ("../line.wav", wav_of(truth))},
        data={"text": "My brother bought five balloons at the market on Thursday"},
    ).json()
    for heard, said in zip(clip["words"][:5], truth["words"], strict=True):
        assert heard["text"].startswith(said["text"])
        assert heard["start"] == pytest.approx(said["start"], abs=0.1)
    assert [each["written"] for each in clip["mismatches"]] == ["at the market on Thursday"]
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("length", [0, 1, 48_000])
def test_a_fine_recording_is_sent_at_a_lower_rate(length):
    def tone(count, rate):
        return np.sin(2 * np.pi * 440 * np.arange(count) / rate).astype(np.float32) / 2

    samples, rate = samples_of(wav_of({"sound": sound_url(Sound(tone(length, 48_000), 48_000))}))
    assert (len(samples), rate) == (length // 2, 24_000)
    np.testing.assert_allclose(samples[50:-50], tone(length // 2, rate)[50:-50], atol=1e-3)


def test_a_bad_upload_is_called_by_its_own_name(client, scratch):
    files = {"recording": ("C:\\Users\\ana\\<b>notes.wav", b"not a sound")}
    detail = refusal(client.post("/api/sync", files=files), 400)
    assert detail == "<b>notes.wav is not a recording that Mimika can read"
    assert not list(scratch.iterdir())


def test_a_recording_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sources, "MAX_SECONDS", 0.06)
    with pytest.raises(mimika.MimikaError, match=r"lasts over 0\.001 minutes"):
        sources.Recorded().animation(ROOT / "tests/recordings/44-khz.mp3")


def test_a_client_that_leaves_takes_its_work_along(server, scratch, monkeypatch):
    monkeypatch.setattr(speaking, "_synced", never)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)  # where the child finds `never`

    async def ask_and_leave():
        async with httpx.AsyncClient(base_url=server, timeout=None, trust_env=False) as http:
            asking = asyncio.create_task(http.post("/api/sync", files={"recording": b"a"}))
            await asyncio.to_thread(until, workers)
            assert list(scratch.iterdir())
            asking.cancel()

    asyncio.run(ask_and_leave())
    until(lambda: not workers() and not list(scratch.iterdir()))


def test_a_full_queue_refuses_at_once_and_recovers():
    queue, gate = Queue("pupils", at_once=1, most=2), threading.Event()

    async def crowd():
        waiting = [asyncio.create_task(queue.in_thread(gate.wait)) for _ in range(2)]
        await anyio.wait_all_tasks_blocked()
        with pytest.raises(HTTPException, match="429: the server has too many pupils"):
            await queue.in_thread(print)
        gate.set()
        return [*await asyncio.gather(*waiting), await queue.in_thread(abs, -3)]

    assert asyncio.run(crowd()) == [True, True, 3]


def test_a_file_of_data_is_made_once_and_fetched_once(monkeypatch):
    made = []
    monkeypatch.setattr(app, "data_files", lambda: {"a.json": lambda: made.append(1) or b"1" * 999})

    async def fetch():
        transport = httpx.ASGITransport(app.create_app())
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            first, *_ = await asyncio.gather(*(http.get("/data/a.json") for _ in range(30)))
            plain = await http.get("/data/a.json", headers={"accept-encoding": "identity"})
            again = await http.get("/data/a.json", headers={"if-none-match": first.headers["etag"]})
            return first, plain, again

    first, plain, again = asyncio.run(fetch())
    assert made == [1]
    assert first.content == plain.content == b"1" * 999
    assert int(first.headers["content-length"]) < 100 < int(plain.headers["content-length"])
    assert again.status_code == 304


def test_the_page_names_every_emotion():
    source = (ROOT / "web/src/parts/emotions.ts").read_text(encoding="utf-8")
    assert set(re.findall(r'([a-z-]+)"?: "', source)) == set(EMOTIONS)
