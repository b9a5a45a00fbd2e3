"""The page Practise. A face is slow to draw without a GPU, so few of these tests show one."""

import csv
import json

import pytest
from playwright.sync_api import expect

import mimika

PLAYED = """
    window.played = [];
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
        const started = play.call(this);
        played.push({src: this.src, muted: this.muted, rate: this.playbackRate});
        return started;
    };
"""


def visit(page, part):
    page.emulate_media(reduced_motion="reduce")  # nothing then plays by itself
    page.add_init_script(f"localStorage['mimika.practise.part'] ??= '\"{part}\"'; {PLAYED}")
    page.goto("/#practise")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def watch(page):
    button(page, "Watch").click()  # this waits until it is enabled
    expect(button(page, "Again")).to_be_visible()
    return page.locator(".choices .text").all_inner_texts()


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def upload(page, label, **files):
    given = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label(label, exact=True).set_input_files(given)


def progress_file(*ids, version=1):
    miss = {"said": "pan", "chosen": "fan", "sounds": [["f", "p"]], "cues": False, "voice": False}
    answers = [miss | {"chosen": "pan", "sounds": []}] * 3 + [miss]
    shared = {"version": 1, "language": "en", "drill": "pairs", "answers": answers}
    rounds = [shared | {"id": id, "started": "2027-01-04T10:00:00.000Z"} for id in ids]
    return json.dumps({"format": "mimika-progress", "version": version, "rounds": rounds}).encode()


def test_a_teachers_list_is_played_for_a_round_and_the_answers_are_kept(page, accessible):
    said = []
    page.on(
        "request", lambda r: r.url.endswith("api/say") and said.append(r.post_data_json["text"])
    )
    visit(page, "lists")
    page.get_by_label("Words or sentences").fill("pat")
    button(page, "Add the list").click()
    expect(page.get_by_role("alert")).to_contain_text("at least two")
    expect(page.get_by_label("Words or sentences")).to_have_value("pat")
    upload(page, "From a file", **{"<b>Week 1.csv": b"\xef\xbb\xbfpat\r\nbat\r\n\r\nshoe\r\n"})
    saved = page.locator("section", has=page.get_by_role("heading", name="<b>Week 1"))
    expect(saved).to_contain_text("pat / bat")
    accessible(page)

    saved.get_by_role("button", name="Play").click()
    page.get_by_text("Options").click()
    page.get_by_label("Head").select_option("woman")
    page.get_by_role("combobox", name="Voice").select_option("noisy")
    choices = watch(page)
    assert sorted(choices) in (["bat", "shoe"], ["pat", "shoe"])
    assert [page.content().count(f">{choice}<") for choice in choices] == [1, 1]
    assert said[-1] not in page.get_by_role("img", name="A face").evaluate("c => c.outerHTML")
    sound = page.evaluate("fetch(played[0].src).then((file) => file.blob()).then((b) => b.type)")
    assert sound == "audio/wav"  # the mix, and not the clip's own sound
    accessible(page)

    right = said[-1]
    wrong = choices[1 - choices.index(right)]
    page.keyboard.press(str(choices.index(wrong) + 1))
    expect(page.locator("figcaption .text")).to_have_text([right, wrong])
    expect(button(page, "Next")).to_be_focused()
    button(page, "Slowly").click()
    assert page.evaluate("played.at(-1).rate") == 0.5
    accessible(page)

    page.get_by_role("combobox", name="Voice").select_option("off")
    for _ in range(7):
        button(page, "Next").press("Enter")
        page.keyboard.press(str(watch(page).index(said[-1]) + 1))
        expect(page.locator(".verdict")).to_contain_text("Yes!")
    page.keyboard.press("Enter")
    expect(page.get_by_text("7 of 8 right")).to_be_visible()
    expect(page.get_by_role("img", name="Stars: 3 / 3")).to_be_visible()

    button(page, "Progress").click()
    expect(page.locator(".totals dd")).to_have_text(["3", "8", "88%"])  # the last answer is stored
    page.reload()
    (round,) = json.loads(downloaded(page, "Export"))["rounds"]
    assert len(round["answers"]) == 8
    assert [round["answers"][0][key] for key in ("said", "chosen", "voice")] == [right, wrong, 0]


def test_tabs_and_imports_add_to_progress_and_a_bad_file_changes_nothing(page, accessible):
    visit(page, "progress")
    other = page.context.new_page()
    visit(other, "progress")
    upload(page, "Import", **{"one.json": progress_file("a", "b")})
    expect(page.get_by_role("status").last).to_contain_text("New rounds: 2")
    expect(other.locator(".chart rect")).to_have_count(2)
    upload(other, "Import", **{"two.json": progress_file("b", "c")})
    expect(other.get_by_role("status").last).to_contain_text("New rounds: 1")
    expect(page.locator(".chart rect")).to_have_count(3)
    expect(page.get_by_role("img", name="The last: 75% right")).to_be_visible()
    expect(page.get_by_role("row", name="/f/ – /p/ pan – fan 3")).to_be_visible()

    upload(page, "Import", **{"new.json": progress_file("d", version=2)})
    expect(page.get_by_role("alert")).to_contain_text("from a newer Mimika. Nothing was changed")
    assert json.loads(downloaded(page, "Export")) == json.loads(progress_file("a", "b", "c"))
    page.get_by_text("As a table").click()
    accessible(page)

    rounds = """(use) => new Promise((done) => {
        indexedDB.open("mimika.rounds").onsuccess = ({target: {result: base}}) => {
            const store = base.transaction("rounds", "readwrite").objectStore("rounds");
            if (use) store.put(use, use.id);
            store.getAll().onsuccess = ({target}) => done(target.result);
        };
    })"""
    newer = {"version": 2, "id": "a"}
    page.evaluate(rounds, newer)
    upload(page, "Import", **{"one.json": progress_file("a")})
    expect(page.get_by_text("are left untouched: 1")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(other.get_by_text("Play a round")).to_be_visible()
    assert page.evaluate(rounds, None) == [newer]


@pytest.fixture
def video(tmp_path):
    """With a sound track, which the test must not play."""
    mimika.say("cat").save(tmp_path / "cat.webm", size=(64, 64), fps=10)
    return (tmp_path / "cat.webm").read_bytes()


def test_a_silent_test_with_a_teachers_video_outlasts_a_reload(page, accessible, video):
    sent = []
    page.on("request", lambda request: request.method != "GET" and sent.append(request.url))
    visit(page, "test")
    page.get_by_label("Name or code").fill("=Anna")
    page.get_by_label("Clips per condition").fill("1")
    button(page, "Delete: Condition 3").click()
    page.get_by_label("My videos").check()
    upload(page, "Add videos", **{"@IMG_7.webm": video, "dog.mp4": b"not a video"})
    expect(page.get_by_role("alert").first).to_contain_text("dog.mp4")
    expect(page.get_by_text("Left out")).to_be_visible()
    page.get_by_label("@IMG_7.webm", exact=True).fill("Cat")
    expect(page.get_by_text("In the test")).to_be_visible()
    accessible(page)
    button(page, "Start the test (clips: 3)").click()

    chosen, played = [], []
    for clip in (1, 2, 3):
        expect(page.get_by_text(f"Clip {clip} of 3")).to_be_visible()
        choices = watch(page)
        assert "IMG_7" not in page.content()
        if filmed := page.locator("video").count():
            accessible(page)
        chosen.append("cat" if filmed else choices[0])
        played += page.evaluate("played.splice(0)")
        page.keyboard.press(str(choices.index(chosen[-1]) + 1))
        if clip == 1:
            expect(page.get_by_text("Clip 2 of 3")).to_be_visible()
            page.reload()

    expect(page.get_by_role("row", name="My videos")).to_contain_text("1 / 1")
    accessible(page)
    assert [media["muted"] for media in played] == [True]
    assert not sent
    rows = list(csv.DictReader(downloaded(page, "Download CSV").splitlines()))
    assert [row["chosen"] for row in rows] == chosen
    assert [row["right"] for row in rows] == [f"{row['said'] == row['chosen']:d}" for row in rows]
    assert {row["participant"] for row in rows} == {"'=Anna"}
    assert {(row["condition"], row["video"]) for row in rows} == {
        ("woman front", ""),
        ("woman front cues", ""),
        ("video", "'@IMG_7.webm"),
    }
