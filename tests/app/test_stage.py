"""The head in the page: it is the videos' head, and it is well behaved."""

from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.ndimage import maximum_filter, minimum_filter
from staging import bundle, filmed, pictures, screenshots, settle, show, visit

import mimika
from mimika.face.head import HEADS, load_head
from mimika.motion.channels import HEAD_TURN
from mimika.motion.curves import Motion
from mimika.render.signs import LEGENDS
from mimika.render.views import VIEWS
from mimika.server.parcel import Packed, pack

SIDE = 200
FACES = {
    "woman": {"jawOpen": 0.45, "tongue_lateral": 1, "browInnerUp": 1, "head_yaw": 0.1}
    | {"cue_voice": 1, "cue_friction": 1},
    "man": {"jawOpen": 0.12, "lip_bite": 1, "mouthSmileLeft": 0.6, "head_roll": 0.1}
    | {"cue_nasal": 1, "cue_burst": 1},
    "child": {"jawOpen": 0.2, "lips_close": 1, "eyeBlinkLeft": 1, "velum_open": 1}
    | {"cue_nasal": 1, "cue_voice": 0.4},
}
KEEP_CONTEXTS = """
    window.contexts = [];
    const get = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
        if (kind === "webgl2" && window.refused) return null;
        const context = get.call(this, kind, options);
        if (kind === "webgl2") contexts.push(context);
        return context;
    };
"""


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    return bundle(tmp_path_factory.mktemp("stage"))


@pytest.fixture
def stages(page, bundled):
    page.add_init_script(KEEP_CONTEXTS)
    visit(page, bundled)
    return page


def hold(page, face):
    page.evaluate("face => hold(face)", face)
    settle(page)


def covered(picture):
    return (picture[..., 3] > 0).mean()


def lopsided(picture):
    return ((picture[..., 3] > 0) != (picture[:, ::-1, 3] > 0)).mean()


def unlike(one, other):
    """The share of pixels whose shade is not within a pixel of there in the other picture."""

    def beyond(a, b):
        low, high = minimum_filter(b, (3, 3, 1)), maximum_filter(b, (3, 3, 1))
        return np.abs(a.astype(int) - a.clip(low, high)).max(axis=2)

    return (np.maximum(beyond(one, other), beyond(other, one)) > 4).mean()


def test_arrays_reach_the_page_as_they_were_packed(stages):
    random = np.random.default_rng(0)
    whole = [random.integers(0, 2**bits, (7, 3)) for bits in (0, 5, 8, 17, 30)] + [np.arange(0)]
    lengths = random.normal(0, 300, (50, 2))
    file = pack([[Packed(array) for array in whole], Packed(lengths, 0.01), b"\0\xff", "é"])
    read = """async file => {
        const [whole, lengths, bytes, text] = await unpack(new Response(new Uint8Array(file)));
        return [whole.map(array => [...array]), [...lengths], [...await bytes.bytes()], text];
    }"""
    got = stages.evaluate(read, list(file))
    assert got[0] == [array.ravel().tolist() for array in whole]
    assert got[1] == pytest.approx(lengths.ravel(), abs=0.0051)
    assert got[2:] == [[0, 255], "é"]


def test_posed_vertices_are_pythons(stages):
    spoken = mimika.say("My five thick blue shoes.", emotion="joy").motion
    spoken = replace(spoken, values=spoken.values[:: len(spoken) // 10])
    faces = [dict(zip(spoken.channels, row.tolist(), strict=True)) for row in spoken.values]
    faces += [{}, *FACES.values(), {"tongueOut": 0.7}, {"mouthClose": 1}]
    faces.append({"jawOpen": 0.3, "lip_bite": 0.8, "lips_close": 0.5})
    random = np.random.default_rng(0)
    for name in HEADS:
        head = load_head(name)
        channels = sorted({c for driver in head.drivers for ramp in driver for c in ramp.channels})
        # Every channel at once, some of them out of range.
        wild = [
            {c: random.uniform(-0.3, 1.2) for c in channels}
            | {c: random.uniform(-0.6, 0.6) for c in HEAD_TURN}
            for _ in range(3)
        ]
        url = stages.evaluate("args => pose(...args)", [name, faces + wild])
        got = np.frombuffer(b64decode(url.split(",")[1]), np.float32)
        wanted = np.array([head.turned(pose) for pose in head.poses(Motion.still(*faces, *wild))])
        assert np.linalg.norm(got.reshape(wanted.shape) - wanted, axis=2).max() < 0.01


def test_every_view_of_every_head_looks_as_in_a_video(stages):
    stages.set_viewport_size({"width": 3 * SIDE + 40, "height": 2 * SIDE + 100})
    stages.add_style_tag(content=".stage { border-radius: 0 }")
    fetched = []
    stages.on("request", lambda request: fetched.append(request.url))
    for head, face in FACES.items():
        show(stages)
        hold(stages, face)
        show(stages, *({"head": head, "view": view, "cues": True} for view in VIEWS), width=SIDE)
        for view, seen in zip(VIEWS, screenshots(stages), strict=True):
            assert unlike(seen, filmed(face, SIDE, head, view, cues=True)) < 0.03, (head, view)
    assert stages.evaluate("contexts.length") == 1
    assert sum("/heads/" in url for url in fetched) == len(HEADS)


def test_wrinkles_and_soft_edges_are_drawn(stages):
    """Both are too fine to weigh in a whole picture."""
    raised, forehead = {"browInnerUp": 1}, np.s_[60:70, 90:110, :3]
    hold(stages, raised)
    show(stages, {}, width=SIDE)
    [seen] = pictures(stages)
    wrinkled, smooth = (filmed(face, SIDE)[forehead] for face in (raised, {}))
    assert unlike(seen[forehead], wrinkled) < unlike(seen[forehead], smooth) / 4
    assert len(np.unique(seen[..., 3])) > 2


def test_a_stage_is_drawn_only_when_it_changes_in_sight(stages):
    show(stages, {"view": "mouth"}, width=100)
    [shut], drawn = pictures(stages), stages.evaluate("counts.frames")
    settle(stages)
    assert stages.evaluate("counts") == {"frames": drawn, "ready": 1}

    stages.evaluate("document.body.style.paddingTop = '2000px'")
    settle(stages)
    hold(stages, {"jawOpen": 0.6})
    assert stages.evaluate("counts.frames") == drawn
    stages.locator(".stage").scroll_into_view_if_needed()
    assert (pictures(stages)[0] != shut).any()
    assert stages.evaluate("counts") == {"frames": drawn + 1, "ready": 1}

    play = """async () => {
        const before = counts.frames;
        player.load({ ...player.clip, duration: 1000 });
        player.play();
        for (let i = 0; i < 6; i++) await new Promise(requestAnimationFrame);
        player.pause();
        return counts.frames - before;
    }"""
    assert stages.evaluate(play) >= 5  # not every other frame

    show(stages, {"view": "mouth", "head": "man"}, width=150)
    assert pictures(stages)[0].shape == (150, 150, 4)
    assert stages.evaluate("counts.ready") == 2


def test_keys_buttons_and_gestures_turn_and_zoom(stages, accessible):
    face, reset = stages.get_by_role("img").first, stages.get_by_label("Reset the view")
    show(stages, {"orbit": True, "view": "three-quarter"}, width=SIDE)
    [home] = pictures(stages)
    stages.evaluate("document.body.style.paddingBottom = '2000px'")

    # The wheel scrolls the page until the face has been clicked.
    face.hover()
    stages.mouse.wheel(0, 20)
    stages.wait_for_function("() => scrollY === 20")
    expect(reset).to_be_hidden()

    # Two steps take back 30 of the view's 32 degrees, so the face is nearly symmetric.
    face.press("ArrowRight")
    face.press("ArrowRight")
    assert lopsided(pictures(stages)[0]) < lopsided(home) / 2
    face.press("Home")
    assert (pictures(stages)[0] == home).all()

    stages.get_by_label("Turn and zoom").click()
    stages.get_by_label("Zoom out").click()
    assert covered(pictures(stages)[0]) < 0.9 * covered(home)
    accessible(stages)
    reset.click()
    expect(stages.get_by_label("Turn and zoom")).to_be_focused()
    stages.keyboard.press("Enter")

    face.drag_to(face, source_position={"x": 100, "y": 120}, target_position={"x": 60, "y": 120})
    assert (pictures(stages)[0] != home).any()
    reset.click()

    fingers = stages.context.new_cdp_session(stages)
    fingers.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})

    def touch(*steps):
        for kind, step in zip(["Start", *["Move"] * len(steps)], steps, strict=False):
            points = [{"x": x, "y": y} for x, y in step]
            fingers.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    touch([(70, 120), (130, 120)], [(50, 120), (150, 120)])
    zoomed = pictures(stages)[0]
    assert covered(zoomed) > 1.3 * covered(home)
    touch([(100, 150)], [(101, 120)], [(103, 90)])
    stages.wait_for_function("() => scrollY > 20")
    assert (pictures(stages)[0] == zoomed).all()


def test_failures_are_named_and_mended(stages, accessible):
    stages.route("**/heads/*", lambda route: route.fulfill(body="<!doctype html>"), times=1)
    stages.evaluate("window.refused = true")
    show(stages, {"view": "mouth"}, language="pt-BR")
    expect(stages.get_by_role("alert")).to_contain_text("Não foi possível carregar o rosto")
    stages.get_by_text("Tentar de novo").click()
    expect(stages.get_by_role("alert")).to_contain_text("WebGL 2")
    accessible(stages)
    assert stages.evaluate("counts.ready") == 0

    stages.evaluate("window.refused = false")
    stages.get_by_text("Tentar de novo").click()
    stages.wait_for_function("() => counts.ready")
    [shut] = pictures(stages)

    stages.evaluate("contexts[0].getExtension('WEBGL_lose_context').loseContext()")
    stages.wait_for_function("() => contexts.length === 2")
    hold(stages, {"jawOpen": 0.6})
    assert (pictures(stages)[0] != shut).any()
    hold(stages, {})
    assert (pictures(stages)[0] == shut).all()

    stages.clock.install()
    stages.evaluate("show([])")
    stages.clock.run_for("00:01")
    stages.clock.fast_forward("02:00")
    assert stages.evaluate("contexts[1].isContextLost()")
    stages.evaluate("show([{ view: 'mouth' }], 240)")
    stages.wait_for_function("() => counts.ready === 2")
    assert (pictures(stages)[0] == shut).all()


def test_the_legend_has_the_videos_words(stages):
    for language, words in zip(["en", "pt-BR", "hu", "uk", "zh"], LEGENDS.values(), strict=True):
        show(stages, language=language)
        expect(stages.get_by_role("listitem")).to_have_text(list(words))
    stages.locator("li img").evaluate_all("all => Promise.all(all.map(image => image.decode()))")
