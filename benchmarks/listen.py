"""The time from a sound to its posed frame on the page Listen, look-ahead included.

    python benchmarks/listen.py [--seconds N] [--draw]

Chromium's microphone plays a voice with clicks in it. Each click is timed from when the
microphone has it, to when the page has posed and submitted the frame that shows its moment. A real
microphone and screen add their own delays. Without --draw the triangles are not filled in, which
without a GPU takes far longer than a frame. Exits with 1 if the target is missed.
"""

import argparse
import shutil
import socket
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
import uvicorn
from playwright.sync_api import sync_playwright
from run import PASSAGE
from scipy.io import wavfile

import mimika
from mimika.server.app import create_app
from mimika.speech.graphs import STEP, load_graph

TARGET_MS = 130
APART = 0.503  # seconds between clicks, so that they fall in every part of a step and of a frame
WARM_UP = 3  # seconds

TAP = """draw => {
  const taps = (window.taps = { clicks: [], heard: [], drawn: [], offset: Infinity });
  const click = (samples) => samples.findIndex((sample) => sample > 0.3);

  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (options) => {
    const stream = await open(options);
    const track = stream.getAudioTracks()[0].clone();
    const write = (chunk) => {
      const samples = new Float32Array(chunk.numberOfFrames);
      chunk.copyTo(samples, { planeIndex: 0, format: "f32-planar" });
      const start = chunk.timestamp / 1000, at = click(samples);
      // The chunk that came soonest after its last sample ties the microphone's clock to ours.
      taps.offset = Math.min(taps.offset, performance.now() - start - chunk.duration / 1000);
      if (at >= 0) taps.clicks.push(start + (1000 * at) / chunk.sampleRate);
      chunk.close();
    };
    const { readable } = new MediaStreamTrackProcessor({ track, maxBufferSize: 1000 });
    readable.pipeTo(new WritableStream({ write }));
    return stream;
  };

  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data: { samples } }) =>
        taps.heard.push([performance.now(), samples.length, click(samples)]));
    }
  };

  const { drawElements } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.drawElements = function (...given) {
    if (draw) drawElements.apply(this, given);
    queueMicrotask(() => taps.drawn.push(performance.now()));
  };
}"""


def write_voice(path: Path) -> None:
    sound = mimika.say(PASSAGE).speech.sound
    samples = 0.2 * sound.samples / np.abs(sound.samples).max()
    for start in np.arange(APART, sound.duration - APART, APART):
        samples[round(start * sound.rate) :][:4] = 0.9
    wavfile.write(path, sound.rate, (samples * 2**15).astype(np.int16))


def listen(wav: Path, seconds: float, *, draw: bool) -> dict:
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="warning"))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={wav}"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(permissions=["microphone"], viewport={"width": 360, "height": 740})
        page.add_init_script(f"({TAP})({int(draw)})")
        page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/#listen")
        page.get_by_role("button", name="Start the microphone").click()
        page.get_by_text("Listening", exact=True).wait_for()
        page.wait_for_timeout(1000 * (WARM_UP + seconds))
        return page.evaluate("taps")


def delays(taps: dict) -> np.ndarray:
    """For each click, milliseconds until the network's answer, and until the posed frame."""
    clicks, drawn = np.add(taps["clicks"], taps["offset"]), np.array(taps["drawn"])
    times, lengths, places = np.transpose(taps["heard"])
    ends = np.cumsum(lengths)
    lag = int(load_graph("live").facts["lag"])
    rows = []
    for piece in np.flatnonzero((places >= 0) & (times > times[0] + 1000 * WARM_UP)):
        frame = round((ends[piece] - lengths[piece] + places[piece]) / STEP)
        answers = times[ends >= (frame + lag + 1) * STEP]
        if len(answers) and drawn[-1] > answers[0]:
            sounded = clicks[clicks < times[piece]][-1]
            rows.append((answers[0] - sounded, drawn[drawn > answers[0]][0] - sounded))
    return np.array(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of listening")
    parser.add_argument("--draw", action="store_true", help="fill in the triangles too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_voice(wav := Path(scratch, "voice.wav"))
        answered, posed = delays(listen(wav, args.seconds, draw=args.draw)).T

    print(f"| from a sound, over {len(posed)} clicks | median | 95th percentile | target |")
    print("| --- | --- | --- | --- |")
    row = "| {} | {:.0f} ms | {:.0f} ms | {} |".format
    print(row("to the network's answer", *np.percentile(answered, [50, 95]), ""))
    print(row("to the posed frame", *np.percentile(posed, [50, 95]), f"under {TARGET_MS} ms"))
    return int(np.median(posed) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
