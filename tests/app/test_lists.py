"""A teacher's list, and the files of the built-in lessons, through the server."""

import re
from base64 import b64decode
from io import BytesIO

import av
import numpy as np
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

import mimika
from mimika.errors import MimikaError
from mimika.lessons.lists import MAX_BYTES, MAX_ITEMS, read_list
from mimika.server.app import create_app
from mimika.speech.espeak import RATE

BY_TOPIC = [("apple", "food"), ("Yes, please.", "manners"), ("café", "town")]
ALONE = [(text, None) for text, _ in BY_TOPIC]


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(), base_url="http://localhost")


def post(client, data, lang="en"):
    return client.post("/api/lessons", files={"file": ("list.csv", data)}, data={"lang": lang})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("apple\nYes, please.\ncafé", ALONE),
        ("Words\r\n\r\n apple \r\nYes,  please.\rcafe\u0301\r\nAPPLE\r\n", ALONE),
        ('apple\n"Yes, please."\ncafé\n', ALONE),
        ("1. apple\n2. Yes, please.\n3. café", ALONE),
        ("# week 3\n•\tapple\n•\tYes, please.\n•\tcafé", ALONE),
        ("No.;Word\n1;apple\n2;Yes, please.\n3;café", ALONE),
        ('apple,food\n"Yes, please.",manners\n,\ncafé, town', BY_TOPIC),
        ("apple;food\nYes, please.;manners\ncafé;town;", BY_TOPIC),
        ("apple\tfood\nYes, please.\tmanners\ncafé\ttown", BY_TOPIC),
        ("sep=;\napple;food\nYes, please.;manners\ncafé;town", BY_TOPIC),
        ("3. hét;;\n\nTÉMA;Szó;x\nfood;apple;1\nmanners;Yes, please.\ntown;café;", BY_TOPIC),
        ('```csv\napple,food\n"Yes,\tplease.",manners\ncafé,town\n```', BY_TOPIC),
        ("apple | food\nword", [("apple", "food"), ("word", None)]),
        ("word;school\ntext;School", [("word", "school"), ("text", "school")]),
    ],
)
def test_a_list_is_read_as_people_save_it(text, expected, encoding):
    assert [(entry.text, entry.topic) for entry in read_list(text.encode(encoding))] == expected


@given(st.text('ab ,;|\t\n"#.-1\0é', max_size=40))
def test_any_text_is_a_list_or_is_refused(text):
    try:
        entries = read_list(text.encode())
    except MimikaError as error:
        assert "\n" not in str(error)
    else:
        assert len({entry.text for entry in entries if entry.text}) == len(entries) >= 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "at least two"),
        (b"cat, dog, bird", "line 1: .*more cells"),
        (b"cat\n\n?!\ndog", "line 3: nothing to say"),
        ("cat\nкіт".encode(), "line 2: .*try the language uk"),
        (b"cat;pets\n;pets", "line 2: .*no word"),
        (b'cat\n"dog\nbird\nfish', "line 2: a quotation mark"),
        (b"cat\n" + b"dog " * 60, "line 2: .*200 characters"),
        ("cat\ncafé".encode("cp1252"), "line 2: .*UTF-8"),
        (b"PK\x03\x04 a workbook", "save it as CSV"),
        (b"cat\n" * (MAX_ITEMS + 1), f"line {MAX_ITEMS + 1}: .*at most"),
        (b"\n" * (MAX_BYTES + 1), "larger than"),
        ("\n".join(f"{n} " + "777777 " * 25 for n in range(30)).encode(), "line .*10 minutes"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_list_gets_one_line_with_its_cause(client, data, cause):
    answer = post(client, data)
    assert answer.status_code == 400
    assert re.search(cause, answer.json()["detail"])


def test_a_list_becomes_a_lesson_whose_items_the_server_can_say(client):
    lesson = post(client, "爸\t<b>家</b>\n妈\n很长".encode(), "zh").json()
    father, _, long = lesson["items"]
    assert father == {
        "text": "爸", "reading": "bà", "topic": "<b>家</b>", "phones": ["p", "a"], "clip": None
    }  # fmt: skip
    assert long["reading"] == "hěn cháng"
    assert lesson["pairs"] == [[0, 1]] and lesson["plain"][1][0] < 1 <= lesson["cued"][1][0]
    clip = client.post("/api/say", json={"text": "很长", "lang": "zh", "still": True}).json()
    assert [phone["ipa"] for phone in clip["phones"]] == long["phones"]
    assert "line" not in post(client, b"cat\ndog", "elvish").json()["detail"]


def test_a_built_in_clip_is_still_and_its_small_sound_is_in_step(client):
    item = client.get("/data/lessons/hu/sentences.json").json()["items"][0]
    clip = client.get(item["clip"]).json()
    assert [phone["ipa"] for phone in clip["phones"]] == item["phones"]
    assert not [name for name in clip["curves"] if name.startswith(("eye", "head_"))]

    packed = b64decode(clip["sound"].removeprefix("data:audio/mpeg;base64,"))
    with av.open(BytesIO(packed)) as container:
        heard = np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    spoken = mimika.say(item["text"], lang="hu").speech.sound.samples
    assert len(packed) < len(spoken) / 4
    lag = correlate(heard, spoken).argmax() - len(spoken) + 1
    assert 0 <= lag / RATE < 0.03
    assert np.corrcoef(heard[lag : lag + len(spoken)], spoken)[0, 1] > 0.95
