"""The page Speak, in Chromium."""

import codecs
import re

from playwright.sync_api import expect

import mimika

CURRENT_SOUND = ".timeline [aria-current]"


def visit(page):
    page.emulate_media(reduced_motion="reduce")
    page.goto("/")
    return page.locator(".captions button")


def test_a_text_is_typed_said_stepped_through_and_downloaded(page, accessible):
    words = visit(page)
    expect(words).to_have_text(["Good", "morning!", "How", "are", "you", "today?"])
    expect(page.locator(".stage")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_label("Position")).to_have_value("0")  # nothing moves until it is asked to
    page.get_by_label("Language", exact=True).select_option("hu")
    expect(words.first).to_have_text("Jó")
    page.get_by_label("Nyelv", exact=True).select_option("en")

    field = page.get_by_label("Type anything")
    field.fill("Мама, &lt;b&gt;")
    field.press("Enter")
    page.get_by_role("button", name="Switch to Ukrainian").click()
    expect(words).to_have_text(["Мама,", "&lt;b&gt;"])  # as HTML it would read "<b>"
    expect(page.get_by_label("Position")).not_to_have_value("0")

    sounds = [phone.ipa for phone in mimika.say("Мама, &lt;b&gt;", lang="uk").speech.phones]
    expect(page.locator(".timeline div button")).to_have_text(sounds)
    page.locator(".timeline div button").first.click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(CURRENT_SOUND)).to_have_text(sounds[1])
    expect(page.locator(".captions [aria-current]")).to_have_text("Мама,")
    page.get_by_label("Previous sound").click()
    expect(page.locator(CURRENT_SOUND)).to_have_text(sounds[0])

    with page.expect_request("**/api/say") as asked:
        page.get_by_label("Emotion").select_option("joy")
    assert asked.value.post_data_json.items() >= {"emotion": "joy", "lang": "uk"}.items()
    page.get_by_label("Format").select_option("vtt")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "Мама-lt-b-gt.vtt"
    assert "Мама" in download.value.path().read_text(encoding="utf-8")
    accessible(page)


def test_a_recording_is_given_with_its_subtitles(page, accessible, tmp_path):
    mimika.say("Five balloons").save(tmp_path / "<i>.wav")
    srt = "1\r\n00:00:00,000 --> 00:00:02,000\r\nFive balloons at the market\r\n"
    (tmp_path / "a.SRT").write_bytes(codecs.BOM_UTF16_LE + srt.encode("utf-16-le"))
    (tmp_path / "old.txt").write_bytes("Jó reggelt".encode("cp1250"))
    page.route("**/data/heads/*", lambda route: route.abort())  # drawing is dear, and not at stake
    words, chooser = visit(page), page.locator("input[type=file]")

    chooser.set_input_files(tmp_path / "old.txt")
    expect(page.locator(".composer [role=alert]")).to_contain_text("UTF-8")
    chooser.set_input_files([tmp_path / "a.SRT", tmp_path / "<i>.wav"])
    expect(page.locator(".mismatches li")).to_contain_text("“at the market” is not heard")
    expect(page.locator(".recording")).to_have_text("<i>.wav")
    expect(words.first).to_have_text("Five")
    accessible(page)

    # The page is not told how the job goes, so that the job cannot end before it is cancelled.
    job = re.compile(r"/api/exports/[\w-]+$")
    page.route(job, lambda route: route.request.method == "GET" or route.fallback())
    with page.expect_request(job):
        page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    with page.expect_response(lambda response: response.request.method == "DELETE") as deleted:
        page.get_by_role("button", name="Cancel").click()
    assert deleted.value.status == 204

    page.get_by_label("Remove the recording").click()
    expect(words.first).to_have_text("Good")
