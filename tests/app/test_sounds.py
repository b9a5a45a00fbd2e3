"""The Sounds page."""

from playwright.sync_api import expect


def test_a_sound_is_described_played_and_set_beside_its_look_alike(page, accessible):
    page.goto("/#sounds")
    page.get_by_role("group", name="With the lips").get_by_role("button", name="p pig").click()
    expect(page.get_by_text("The lips press together")).to_contain_text("the voice is off")
    expect(page.locator(".stage[aria-busy=false]")).to_have_count(2)
    for view in ("From the front", "Inside"):
        expect(page.get_by_role("img", name=f"p: {view}")).to_be_in_viewport()
    accessible(page)

    page.get_by_role("group", name="Looks the same as").get_by_role("button", name="b ball").click()
    verdict = page.get_by_role("status")
    expect(verdict).to_contain_text("They look the same")
    expect(verdict.locator(".cue-sign")).to_have_text(["voice"])
    expect(page.locator("section:focus")).to_contain_text("Stop comparing")
    page.get_by_role("button", name="w water").click()
    expect(verdict).to_contain_text("They look different")
    accessible(page)

    page.evaluate("""() => {
        const play = HTMLMediaElement.prototype.play;
        window.played = new Promise((resolve) => {
            HTMLMediaElement.prototype.play = function () {
                const caption = () => document.querySelector("figcaption b").textContent;
                return play.call(this).then(() => resolve([this.playbackRate, caption()]));
            };
        });
    }""")
    page.get_by_role("button", name="apple").click()
    assert page.evaluate("played") == [0.5, "apple"]
    expect(page.locator("figcaption b")).to_have_text(["p", "w"])


def test_the_sounds_of_one_language_are_told_of_in_another(page):
    page.route("**/data/heads/*", lambda route: route.abort())  # no face is needed, and it is slow
    page.route("**/zh/sounds.json", lambda route: route.abort(), times=1)
    page.goto("/#sounds")
    page.get_by_label("Language of the sounds").select_option("zh")
    page.get_by_role("alert").filter(has_text="That could not be loaded").get_by_role(
        "button"
    ).click()
    expect(page.get_by_role("button", name="马 mǎ")).to_be_visible()
    page.get_by_label("Language", exact=True).select_option("hu")
    expect(page.get_by_text("A száj nagyra nyílik")).to_be_visible()
    expect(page.get_by_role("button", name="马 mǎ")).to_be_visible()
