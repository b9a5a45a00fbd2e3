"""Exports as jobs: their files, their progress, and their end."""

import re
import tempfile
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import av
import numpy as np
import psutil
import pytest

import mimika
from mimika.formats.registry import FORMATS
from mimika.server import exports, limits
from tests.app.asking import (
    PAGE_OF_TEXT,
    refusal,
    samples_of,
    until,
    workers,
)

HELLO = {"text": "Hello"}


def start(client, route="say", body=None, **query):
    response = client.post(f"/api/exports/{route}", params=query, **(body or {"json": HELLO}))
    assert response.status_code == 202, response.text
    return f"/api/exports/{response.json()['id']}"


def ended(client, job):
    until(lambda: client.get(job).json()["state"] in ("done", "failed"))
    return client.get(f"{job}/file")


def test_a_video_has_what_was_asked_for(client, tmp_path):
    query = {"format": "mp4", "width": 96, "height": 48, "fps": 5, "speed": 0.5}
    job = start(client, **query, view=["front", "cutaway"], name='../"Jó"\r\nx: <b>')
    response = ended(client, job)
    assert unquote(response.headers["content-disposition"]) == (
        "attachment; filename*=utf-8''Jó-x-b.mp4"
    )
    (tmp_path / "a.mp4").write_bytes(response.content)
    with av.open(tmp_path / "a.mp4") as video:
        picture, frame = video.streams.video[0], next(video.decode(video=0))
        assert (frame.width, frame.height, picture.average_rate) == (96, 48, 5)
        spoken = mimika.say("Hello").speech.duration
        assert video.duration / av.time_base == pytest.approx(2 * spoken, abs=0.3)


def test_a_long_video_shows_progress_blocks_no_one_and_is_cancelled(client, scratch):
    film = start(client, body={"json": {"text": PAGE_OF_TEXT}}, format="mp4", width=320, height=320)
    early = until(lambda: client.get(film).json()["progress"])
    until(lambda: client.get(film).json()["progress"] > early)
    (filming,) = workers()
    filming.suspend()  # so that it cannot end first
    assert "not done" in refusal(client.get(f"{film}/file"), 409)

    assert client.post("/api/say", json=HELLO).status_code == 200
    subtitles = start(client, format="vtt")
    assert "Hello" in ended(client, subtitles).text
    assert client.get(film).json()["state"] == "running"
    assert workers() == [filming]
    assert filming.nice() == max(10, psutil.Process().nice())

    for job in (film, subtitles):
        assert client.delete(job).status_code == 204
        assert "no such export" in refusal(client.get(job), 404)
    assert not workers()
    assert not list(scratch.iterdir())


def test_uploads_are_exported_and_deleted(client, scratch, tmp_path):
    animation = mimika.say("Hello")
    animation.save(tmp_path / "a.mimika", tmp_path / "a.wav")
    saved, wav = (tmp_path / "a.mimika").read_bytes(), (tmp_path / "a.wav").read_bytes()
    sound = start(client, "mimika", {"files": {"animation": saved}}, format="wav")
    words = start(client, "sync", {"files": {"recording": wav}, "data": HELLO}, format="vtt")
    broken = start(client, "mimika", {"files": {"animation": ("b.mimika", wav)}}, format="wav")

    samples, _ = samples_of(ended(client, sound).content)
    np.testing.assert_allclose(samples, animation.speech.sound.samples, atol=1e-4)
    assert "Hello" in ended(client, words).text
    assert refusal(ended(client, broken), 409).startswith("b.mimika is not a .mimika file")
    assert sorted(path.suffix for path in scratch.glob("*/*")) == [".vtt", ".wav"]


def test_a_result_expires(client, scratch, monkeypatch):
    monkeypatch.setattr(limits, "EXPORT_KEPT", 0)
    folder = exports.scratch()
    monkeypatch.setattr(exports, "scratch", lambda: folder)  # which only the job can now delete
    assert list(scratch.iterdir())
    job = start(client, format="vtt")
    until(lambda: client.get(job).status_code == 404)
    assert not list(scratch.iterdir())


def test_a_child_that_dies_fails_its_job(client):
    job = start(client, body={"json": {"text": PAGE_OF_TEXT}}, format="mp4")
    until(workers)[0].kill()
    assert "a fault in Mimika" in refusal(ended(client, job), 409)


def test_one_export_too_many_is_refused(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPORTS", 1)
    start(client, format="vtt")
    response = client.post("/api/exports/mimika?format=vtt", files={"animation": b"a"})
    assert "too many exports" in refusal(response, 429)


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("format=exe", 422, "format"),
        ("format=mp4&view=source", 422, "view"),
        ("format=mp4&head=a.glb", 422, "head"),
        ("format=mp4&width=4096&height=16", 422, "width"),
        ("format=mp4&speed=nan", 422, "speed"),
        ("format=mp4&width=64", 400, "both width and height"),
    ],
)
def test_bad_options_start_no_job(client, scratch, query, status, cause):
    assert cause in refusal(client.post(f"/api/exports/say?{query}", json=HELLO), status)
    assert not list(scratch.iterdir())


def test_every_format_is_offered_and_written(tmp_path):
    page = (Path(__file__).parents[2] / "web/src/parts/Download.tsx").read_text(encoding="utf-8")
    offered = set(re.findall(r'([\w.-]+)"?: "[^"]*[(（][.\w]+[)）]"', page))
    assert offered == set(exports.KINDS)
    assert set(exports.KINDS.values()) == set(FORMATS)

    written = set()
    for name, kind in exports.KINDS.items():
        output = exports.Output(format=name, width=32, height=32, fps=2)
        exports.write(partial(mimika.say, "Ma"), output, path := tmp_path / output.file_name)
        assert path.suffix == kind.extension
        assert tempfile.gettempdir().encode() not in path.read_bytes()
        written.add(path.read_bytes())
    assert len(written) == len(FORMATS)
