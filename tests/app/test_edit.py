"""The editor's page and routes."""

import io
import json
import re
import zipfile
from base64 import b64decode

import httpx
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import mimika
from mimika.formats import macro
from mimika.motion.key_poses import CONTROLS
from tests.app.asking import PATIENCE, until

SCRIPT = "{MACRO} normal 0 {/MACRO} {MACRO} a 8 {/MACRO} {MACRO} l 16 Jaw 99 {/MACRO}\n"


@pytest.fixture(scope="module")
def api(server):
    with httpx.Client(base_url=f"{server}/api/edit/", timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def opened(api):
    return api.post("say", json={"text": "Say ah"}).json()


def post(api, route, opened, *, file=None, **changes):
    files = {"original": b64decode(opened["original"]) if file is None else file}
    return api.post(route, files=files, data={"draft": json.dumps(opened["draft"] | changes)})


def test_the_waveform_is_loud_in_a_vowel_and_quiet_before_the_first_sound(opened):
    peaks, phones = np.array(opened["peaks"]), opened["draft"]["phones"]
    times = np.arange(len(peaks)) / len(peaks) * opened["duration"]
    assert peaks[times < phones[0]["start"] - 0.02].max() < 0.02
    assert peaks[(times > phones[-1]["start"]) & (times < phones[-1]["end"])].mean() > 0.2


def test_a_text_that_is_saved_unedited_is_the_file_of_mimika_say(api, opened, tmp_path):
    mimika.say("Say ah").save(tmp_path / "said.mimika")
    assert post(api, "save", opened).content == (tmp_path / "said.mimika").read_bytes()


def test_typed_ipa_is_cut_into_sounds(api):
    assert api.post("sounds", json={"ipa": "/ˈtʃaɪm/"}).json() == ["tʃ", "aɪ", "m"]


def test_bad_input_gets_one_line(api, opened):
    phone = opened["draft"]["phones"][0]
    answers = {
        "not IPA": api.post("sounds", json={"ipa": "?"}),
        "names no sound": api.post("sounds", json={"ipa": "//"}),
        "opens .mimika and .macro": api.post("open", files={"file": ("x.gltf", b"{}")}),
        "^x.MIMIKA is not a .mimika": api.post("open", files={"file": ("x.MIMIKA", b"PK")}),
        "40 MB": api.post("open", files={"file": ("x.mimika", bytes(40_000_001))}),
        "2 minutes": api.post("say", json={"text": 'a <break time="10s"/> ' * 13}),
        "is not a .mimika": post(api, "play", opened, file=b"text"),
        "version 1": post(api, "play", opened, version=2),
        "unknown head": post(api, "save", opened, head="head.obj"),
        "phones.0.start": post(api, "play", opened, phones=[phone | {"start": float("nan")}]),
    }
    for message, answer in answers.items():
        assert 400 <= answer.status_code < 500
        assert re.search(message, answer.json()["detail"])


def test_a_file_whose_words_are_not_unicode_still_plays(api, opened):
    silent, file = io.BytesIO(b64decode(opened["silent"])), io.BytesIO()
    with zipfile.ZipFile(silent) as old, zipfile.ZipFile(file, "w") as new:
        new.writestr("motion.f32", old.read("motion.f32"))
        about = old.read("animation.json").replace(b'"Say"', rb'"\ud800"')
        new.writestr("animation.json", about.replace(b'"head_roll"', rb'"\ud800"'))
    assert post(api, "play", opened, file=file.getvalue()).json()["words"][1]["text"] == "ah"


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def begin(page, text):
    page.get_by_label("What should it say?").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".wave")).to_contain_text(text.split()[-1])


def saved(page, tmp_path, kind=".mimika"):
    button(page, "Save").click()
    with page.expect_download() as download:
        button(page, f"Save as {kind}").click()
    button(page, "Save").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    return path


def wait_until_kept(page):
    expect(page.get_by_text("Kept in this browser", exact=True)).to_be_visible()


def reload(page):
    wait_until_kept(page)
    page.reload()
    expect(page.locator(".edit:not(.empty)")).to_have_attribute("aria-busy", "false")


@pytest.fixture
def editor(page):
    """The page without its head, which has tests of its own and is slow to draw with no GPU."""
    page.context.route("**/data/heads/*", lambda route: None)
    page.goto("/#edit")
    return page


def test_a_line_is_edited_reloaded_undone_and_saved(editor, accessible, tmp_path):
    page, plain = editor, mimika.say("Say ah now")
    expect(page.locator("optgroup option").first).to_be_attached()
    accessible(page)
    begin(page, "Say ah now")
    sounds = page.get_by_role("toolbar", name="Sounds").get_by_role("button")

    # By keyboard: the third sound becomes /m/, and ends 20 ms later.
    sounds.first.focus()
    for key in ("Enter", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.get_by_role("radio", name="m", exact=True).press("Space")
    for _ in range(2):
        page.get_by_role("slider", name="Right edge").press("ArrowRight")
    # By pointer: it starts 50 ms earlier.
    grip = page.get_by_role("slider", name="Left edge")
    grip.hover()
    box = grip.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 - 24, box["y"], steps=3)
    page.mouse.up()
    accessible(page)

    button(page, "Emotions").click()
    button(page, "Emotion").click()
    page.get_by_label("To the word").select_option(label="now")
    button(page, "Grammar").click()
    accessible(page)

    button(page, "Pose").click()
    page.get_by_text("Muscles of the face").click()
    page.get_by_role("slider", name="Frown").fill("50")
    page.get_by_label("Time (ms)").fill("500")
    wait_until_kept(page)  # the page is drawn again, and what is typed must stay
    page.keyboard.press("Enter")
    sides = {re.sub("_left$|_right$", "", name) for name in CONTROLS}
    expect(page.locator(".slider")).to_have_count(len(sides))
    accessible(page)

    reload(page)
    file = saved(page, tmp_path)
    after = mimika.load(file)
    was, now = plain.speech.phones[2], after.speech.phones[2]
    assert now.ipa == "m"
    assert (now.start, now.end) == pytest.approx((was.start - 0.05, was.end + 0.02), abs=0.003)
    assert after.motion["lips_close"][round((now.start + now.end) / 2 * 200)] == 1
    assert [span.name for span in after.spans] == ["happiness", "yes-no-question"]
    assert after.spans[0].end == after.speech.words[2].end
    assert after.motion["lateral_corrugator_left"][100] == 1.5
    assert np.array_equal(after.speech.sound.samples, plain.speech.sound.samples)

    # Eight steps were made before the reload, and a drag or a run of keys is one.
    for _ in range(8):
        expect(button(page, "Undo")).to_be_enabled()
        page.keyboard.press("Control+z")
    expect(button(page, "Undo")).to_be_disabled()
    expect(sounds.nth(2)).to_have_text(was.ipa)
    page.keyboard.press("Control+Shift+z")
    expect(sounds.nth(2)).to_have_text("m")

    page.set_input_files("[type=file]", file)
    expect(page.get_by_role("button", name=re.compile("^Key, from 500"))).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("^Happiness"))).to_be_visible()


def test_no_work_is_lost_to_a_file_a_new_text_or_a_slow_answer(editor, tmp_path):
    page = editor
    begin(page, "Hello")
    sounds = page.get_by_role("toolbar", name="Sounds").get_by_role("button")
    held = []
    page.route("**/api/edit/play", lambda route: held.append(route), times=1)
    sounds.first.click()
    page.get_by_label("The sound, in IPA").fill("?")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert").filter(has_text="not IPA")).to_be_visible()
    page.get_by_label("The sound, in IPA").fill("bɹ")
    page.keyboard.press("Enter")
    expect(sounds.nth(1)).to_have_text("ɹ")

    (tmp_path / "la.macro").write_text(SCRIPT)
    page.set_input_files("[type=file]", tmp_path / "la.macro")
    expect(page.get_by_role("status").filter(has_text="la.macro: held within")).to_be_visible()
    held[0].continue_()
    expect(page.locator(".edit")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".wave")).to_have_text("")
    assert macro.parse(saved(page, tmp_path, "MACRO").read_text()) == macro.parse(SCRIPT)

    # The first text comes back by undo. An edit then gives up the redo, but not the script.
    button(page, "Undo").click()
    sounds.nth(1).press("Delete")
    wait_until_kept(page)
    other = page.context.new_page()
    other.goto("/#edit")
    button(other, "New").click()
    button(other, "la").click()
    expect(sounds).to_have_text(["a", "l"])


def test_the_face_follows_a_slider_before_the_server_answers(page):
    page.goto("/#edit")
    begin(page, "Ah")
    button(page, "Pose").click()
    expect(page.locator(".stage")).to_have_attribute("aria-busy", "false")
    page.route("**/api/edit/play", lambda route: None)

    def darkness():
        picture = Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("L")
        width, height = picture.size
        mouth = picture.crop((0.45 * width, 0.6 * height, 0.55 * width, 0.85 * height))
        return (np.array(mouth) < 70).mean()

    jaw, shut = page.get_by_role("slider", name="Open the jaw"), darkness()
    jaw.fill("100")
    until(lambda: darkness() > shut + 0.05)
    wide = darkness()
    jaw.fill("0")
    until(lambda: darkness() < wide - 0.05)


def test_work_from_a_newer_mimika_is_left_alone(editor):
    page = editor
    stored = """value => new Promise(done => {
        indexedDB.open("mimika-edit").onsuccess = ({target}) => {
            const desk = target.result.transaction("desk", "readwrite").objectStore("desk");
            if (value) desk.put(value, "history");
            desk.get("history").onsuccess = ({target}) => done(target.result);
        };
    })"""
    expect(button(page, "Start")).to_be_visible()
    page.evaluate(stored, {"version": 2})
    page.reload()
    begin(page, "Hello")
    expect(page.get_by_role("alert").filter(has_text="newer Mimika")).to_be_visible()
    assert page.evaluate(stored) == {"version": 2}
    button(page, "Delete it").click()
    reload(page)
