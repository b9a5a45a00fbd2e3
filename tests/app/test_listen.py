"""Listen, with a WAV file as Chromium's microphone."""

import json
from pathlib import Path

import numpy as np
import pytest
from hearing import RATE, chatter
from playwright.sync_api import expect
from scipy import signal
from scipy.io import wavfile

import mimika
from mimika.server.listening import live_facts

TAP = Path(__file__).with_name("tap.js")
DEVICE_RATE = 48_000
VOICE = signal.resample_poly(chatter(3) / 2, DEVICE_RATE, RATE)
# The network's 16 kHz would fold this whistle down to 4 kHz, unless it is filtered out first.
WHISTLE = 0.1 * np.sin(2 * np.pi * 12_000 * np.arange(len(VOICE)) / DEVICE_RATE)
LOUDSPEAKER = 0.02  # seconds, as the tap has it
RELEASED = "() => tapped.tracks.length && tapped.tracks.every(t => t.readyState == 'ended')"
SHOWS_A_CUE = """() => {
    const canvas = document.querySelector("canvas"), { width, height } = canvas;
    return canvas.getContext("2d").getImageData(0, 0, width, height).data.some(Boolean);
}"""


@pytest.fixture(scope="module")
def browser(launch, tmp_path_factory):
    wav = tmp_path_factory.mktemp("microphone") / "voice.wav"
    wavfile.write(wav, DEVICE_RATE, ((VOICE + WHISTLE) * 2**15).astype(np.int16))
    return launch("--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={wav}")


@pytest.fixture
def page(page):
    page.add_init_script(path=TAP)
    page.add_init_script(path=TAP.with_name("undrawn.js"))
    page.goto("/#listen")
    return page


def start(page):
    page.context.grant_permissions(["microphone"])
    page.get_by_role("button", name="Start the microphone").click()
    expect(page.get_by_role("status")).to_have_text("Listening")


def wait_for_steps(page, count):
    page.wait_for_function("n => tapped.samples.flat().length >= n * 320", arg=count, polling=100)


def recorded(page, side):
    """A third of a second from both ends of the page, in which one side never falls silent."""
    loud = """side => [0, -500].every(from => tapped.sound?.[side].slice(from).slice(0, 500)
        .some(x => x > 0.01)) && tapped.sound"""
    sound = page.wait_for_function(loud, arg=side, polling=100).json_value()
    return {name: np.array(value) for name, value in sound.items()}


def likeness(step):
    """How well 20 ms at 16 kHz match their best place in the voice, from 0 to 1."""
    spread = signal.upfirdn([1], step, DEVICE_RATE // RATE)
    comb = signal.upfirdn([1], np.ones(len(step)), DEVICE_RATE // RATE)
    energy = signal.correlate(VOICE**2, comb, "valid") * (step @ step)
    return (signal.correlate(VOICE, spread, "valid") / np.sqrt(energy + 1e-12)).max()


def test_the_lips_follow_the_microphone_as_in_python(page, accessible):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: pytest.fail(socket.url))
    expect(page.locator(".stage")).to_have_attribute("aria-busy", "false")
    assert not page.evaluate(SHOWS_A_CUE)
    assert not page.workers
    start(page)
    before = len(requests)
    wait_for_steps(page, 100)
    page.wait_for_function("() => document.querySelector('meter').value > 0")
    page.wait_for_function(SHOWS_A_CUE, polling=100)
    page.get_by_role("button", name="Stop").click()
    assert page.evaluate(RELEASED)
    samples, rows = page.evaluate("[tapped.samples.flat(), tapped.rows.flat()]")

    expected = mimika.Live().push(np.float32(samples))
    found = np.reshape(rows, (-1, len(expected.channels)))[-len(expected) :]
    assert np.ptp(expected["jawOpen"]) > 0.1
    assert np.abs(found - expected.values).max() < 1e-3

    # A busy machine may lose some sound, so each step is looked for by itself.
    steps = [step for step in np.reshape(samples, (-1, 320)) if step.any()]
    assert np.median([likeness(step) for step in steps[:: len(steps) // 15]]) > 0.98

    assert {(request.method, request.post_data_buffer) for request in requests} == {("GET", None)}
    assert not requests[before:]
    assert not page.evaluate("navigator.serviceWorker.getRegistrations().then(all => all.length)")
    accessible(page)


def test_it_outlasts_a_stall_and_an_unplugged_microphone_and_lets_go(page):
    start(page)
    (worker,) = page.workers
    worker.evaluate("for (const end = Date.now() + 1000; Date.now() < end; );")
    page.wait_for_function("() => tapped.samples.some(piece => piece.length >= 10 * 320)")
    assert page.evaluate("Math.max(...tapped.samples.map(piece => piece.length))") <= 0.2 * RATE

    # A hidden tab is given no frames to draw.
    page.evaluate("() => { window.shown = requestAnimationFrame; requestAnimationFrame = () => 0 }")
    wait_for_steps(page, page.evaluate("tapped.samples.flat().length / 320") + 10)
    page.evaluate("() => { requestAnimationFrame = shown }")

    passing = page.get_by_label("Play the sound in step with the lips")
    expect(passing).not_to_be_checked()
    assert not recorded(page, "heard")["played"].any()
    passing.check()
    sound = recorded(page, "played")
    # A held vowel repeats itself, so what is matched is longer than any of them.
    heard, last = sound["heard"], sound["played"][-round(0.22 * sound["rate"]) :]
    energy = signal.correlate(heard**2, np.ones(len(last)), "valid")
    lag = (energy - 2 * signal.correlate(heard, last, "valid"))[::-1].argmin()
    assert 0.08 < lag / sound["rate"] + LOUDSPEAKER < 0.13

    with worker.expect_event("close"):
        page.evaluate("tapped.tracks[0].dispatchEvent(new Event('ended'))")
    expect(page.get_by_role("alert")).to_contain_text("unplugged")

    start(page)
    expect(page.get_by_role("alert")).to_be_empty()
    expect(passing).not_to_be_checked()
    page.get_by_role("link", name="Practise").click()
    page.wait_for_function(RELEASED)


def test_it_listens_where_settings_cannot_be_stored(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException() } }")
    start(page)
    page.get_by_label("Head").select_option("man")
    expect(page.get_by_label("Head")).to_have_value("man")


def test_each_failure_is_named(page):
    button, alert = (
        page.get_by_role("button", name="Start the microphone"),
        page.get_by_role("alert"),
    )
    page.context.grant_permissions([])  # which refuses all the others
    button.click()
    expect(alert).to_contain_text("not allowed")

    page.context.grant_permissions(["microphone"])
    page.route("**/live.onnx", lambda route: route.fulfill(status=404))
    button.click()
    expect(alert).to_contain_text("stopped working")
    assert page.evaluate(RELEASED)

    page.evaluate("""() => {
        navigator.mediaDevices.getUserMedia = async () => {
            throw new DOMException("", "NotFoundError");
        };
        navigator.mediaDevices.getDisplayMedia = async () => new MediaStream();
    }""")
    button.click()
    expect(alert).to_contain_text("No microphone was found")
    page.get_by_role("button", name="Use another tab").click()
    expect(alert).to_contain_text("shared without sound")

    page.evaluate("Object.defineProperty(window, 'isSecureContext', {value: false})")
    button.click()
    expect(alert).to_contain_text("https://")


def test_the_idle_loop_blinks_has_no_seam_and_leaves_the_mouth_alone():
    curves = json.loads(live_facts())["idle"]["curves"]
    assert max(curves["eyeBlinkLeft"]) == 1
    assert all(abs(curve[-1] - curve[0]) < 0.002 for curve in curves.values())
    assert not set(curves) & set(mimika.Live().channels)
