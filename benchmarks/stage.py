"""What the page fetches before its first face, and the script that each frame takes.

    python benchmarks/stage.py

Needs the app's bundle, `npm install` in web/, and Chromium. Script is counted as the CPU time of
the page's thread, which leaves out the drawing that a GPU does. Exits with 1 if a target is missed.
"""

import os
import platform
import shutil
import socket
import sys
import tempfile
import threading
from pathlib import Path

import uvicorn
from playwright.sync_api import Page, sync_playwright

import mimika
from mimika.server.app import create_app
from mimika.server.clips import clip_of

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "app"))
from staging import bundle, show, visit

SENTENCE = "My brother bought five blue balloons."
MOST_MEGABYTES, MOST_MILLISECONDS = 5, 4
WARM_UP, FRAMES = 10, 20
STAGE_WIDTH = 330
"""As on a phone."""
CASES = {
    "front": [{"view": "front"}],
    "cutaway": [{"view": "cutaway"}],
    "glass": [{"view": "glass"}],
    "front and cutaway at once": [{"view": "front"}, {"view": "cutaway"}],
}
STEP_THROUGH = """async frames => {
    for (let i = 0; i < frames; i++) {
        player.seek(player.clip.duration * (i + 0.5) / frames);
        await new Promise(requestAnimationFrame);
    }
}"""


def megabytes_before_the_face(page: Page) -> float:
    """All that the app's first page has asked for by then, as it is sent."""
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto("/")
    page.locator('.stage[aria-busy="false"]').first.wait_for()
    sizes = [request.sizes() for request in list(requests) if request.url.startswith("http")]
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) / 1e6


def milliseconds_a_frame(page: Page, stages: list[dict]) -> float:
    show(page, *({**stage, "cues": True} for stage in stages), width=STAGE_WIDTH)
    page.evaluate(STEP_THROUGH, WARM_UP)
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    before = page.evaluate("counts.frames")
    page.evaluate(STEP_THROUGH, FRAMES)
    metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
    frames = (page.evaluate("counts.frames") - before) / len(stages)
    tools.detach()
    return 1000 * metrics["ScriptDuration"] / frames


def main() -> int:
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(create_app(), log_level="warning"))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    clip = clip_of(mimika.say(SENTENCE, emotion="joy")).model_dump()

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"{platform.platform()}, {os.cpu_count()} cores, Chromium {browser.version}\n")
        page = browser.new_page(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}")
        fetched = megabytes_before_the_face(page)
        rows = [("fetched before the first face", fetched, "MB", MOST_MEGABYTES)]
        visit(page, bundle(Path(folder)))
        page.evaluate("clip => player.load(clip)", clip)
        for name, stages in CASES.items():
            script = milliseconds_a_frame(page, stages)
            rows.append((f"script for each frame, {name}", script, "ms", MOST_MILLISECONDS))

    print("| case | measured | target |\n| --- | --- | --- |")
    for name, figure, unit, target in rows:
        verdict = "" if figure < target else ": **missed**"
        print(f"| {name} | {figure:.2f} {unit} | under {target}{verdict} |")
    return int(any(figure >= target for _, figure, _, target in rows))


if __name__ == "__main__":
    sys.exit(main())
