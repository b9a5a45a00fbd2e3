"""Whom the server answers, and how much it takes. No request here leaves the process."""

import asyncio

import httpx
import pytest
from starlette.testclient import TestClient

from mimika.server import guard, speaking
from mimika.server.app import create_app
from tests.app.asking import refusal

HELLO = {"text": "Hello"}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:9", "[::1]:8000"])
def test_loopback_is_answered(client, host):
    headers = {"host": host, "origin": f"http://{host.lower()}"}
    assert client.get("/api/languages", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "host", ["", "a.test", "localhost.a.test", "127.0.0.1.a.test", "a.test@localhost", "192.0.2.1"]
)
def test_another_name_is_refused(client, host):
    for path in ("/", "/api/languages"):
        assert "name" in refusal(client.get(path, headers={"host": host}), 403)


@pytest.mark.parametrize("origin", ["http://a.test", "null", "http://localhost:3000"])
def test_another_origin_is_refused(client, origin):
    response = client.post("/api/say", json=HELLO, headers={"origin": origin})
    assert "own pages" in refusal(response, 403)


def test_every_answer_has_the_safe_headers(client):
    for response in (client.get("/"), client.get("/none"), client.get("/", headers={"host": "a"})):
        assert "default-src 'self'" in response.headers["content-security-policy"]
        assert response.headers["x-content-type-options"] == "nosniff"
    assert client.post("/api/say", json=HELLO).headers["cache-control"] == "no-store"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_an_open_server_wants_its_token(scheme):
    app = create_app(token="sesame", names=["class.test"])
    phone = TestClient(app, base_url=f"{scheme}://192.0.2.1:8000", follow_redirects=False)
    for path in ("/", "/main.js", "/api/openapi.json", "/?token=", "/?token=sesam", "/?token=é"):
        assert "QR code" in refusal(phone.get(path), 401)
    assert phone.get("/", headers={"host": "localhost"}).status_code == 401
    bearer = {"authorization": "Bearer sesame"}
    assert phone.get("/api/languages", headers=bearer | {"host": "class.test"}).status_code == 200
    assert phone.get("/api/languages", headers=bearer | {"host": "a.test"}).status_code == 403

    welcome = phone.get("/?token=sesame")
    assert (welcome.status_code, welcome.headers["location"]) == (303, "/")
    assert "HttpOnly" in welcome.headers["set-cookie"]
    assert ("Secure" in welcome.headers["set-cookie"]) == (scheme == "https")
    assert phone.get("/api/languages").status_code == 200
    assert phone.post("/api/say", json=HELLO, headers={"origin": "null"}).status_code == 403


def run(ask):
    async def asking():
        transport = httpx.ASGITransport(create_app(), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            return await ask(http)

    return asyncio.run(asking())


@pytest.mark.parametrize(
    ("path", "kind", "declared", "limit", "most_read"),
    [
        ("/api/say", "application/json", {}, 20, 21),
        ("/api/say", "application/json", {"content-length": "20000001"}, 20, 0),
        ("/api/sync", "multipart/form-data; boundary=b", {}, 3, 3),
        ("/api/sync", "multipart/form-data; boundary=b", {"content-length": "3000001"}, 3, 0),
    ],
)
def test_a_large_body_is_not_read_on(monkeypatch, scratch, path, kind, declared, limit, most_read):
    monkeypatch.setattr(guard, "MAX_UPLOAD", 3 * 10**6)
    megabytes = []

    async def endless():
        yield b'--b\r\ncontent-disposition: form-data; name="recording"; filename="a"\r\n\r\n'
        while True:
            megabytes.append(1)
            yield b" " * 10**6

    headers = {"content-type": kind} | declared
    response = run(lambda http: http.post(path, content=endless(), headers=headers))
    assert f"larger than {limit} MB" in refusal(response, 413)
    assert len(megabytes) <= most_read


def test_a_body_that_stalls_is_given_up(monkeypatch):
    monkeypatch.setattr(guard, "MAX_SILENCE", 0.01)

    async def stalling():
        yield b"{"
        await asyncio.Event().wait()

    assert refusal(run(lambda http: http.post("/api/say", content=stalling())), 408)


def test_one_upload_too_many_is_refused(monkeypatch):
    monkeypatch.setattr(guard, "MAX_UPLOADS", 1)

    async def ask(http):
        answers = []

        async def slowly():
            answers.append(await http.post("/api/sync", files={"other": b""}))
            yield b"--b--"

        headers = {"content-type": "multipart/form-data; boundary=b"}
        await http.post("/api/sync", content=slowly(), headers=headers)
        return *answers, await http.post("/api/sync", files={"other": b""})

    during, after = run(ask)
    assert "too many uploads" in refusal(during, 429)
    assert "recording" in refusal(after, 422)


def test_a_fault_shows_the_client_nothing_of_itself(monkeypatch):
    monkeypatch.setattr(speaking, "all_languages", lambda: 1 / 0)
    response = run(lambda http: http.get("/api/languages"))
    assert refusal(response, 500) == "a fault in Mimika: the server's log has more"
