"""Time `mimika serve` from outside: in the page, over HTTP, and for a class of 30.

    python benchmarks/server.py [--no-page]

Prints the table of docs/server.md, and exits with 1 if a target is missed. It needs the extra
`dev`, and Chromium on the PATH.
"""

import argparse
import asyncio
import base64
import os
import platform
import shutil
import statistics
import sys
import time
from collections.abc import Iterator

import httpx
import numpy as np
from playwright.sync_api import sync_playwright
from run import served

SENTENCES = {
    "en": "My brother bought {} blue balloons at the market.",
    "pt-BR": "Meu irmão comprou {} balões azuis na feira.",
    "hu": "A bátyám {} kék lufit vett a piacon.",
    "uk": "Мій брат купив {} синіх кульок на ринку.",
    "zh": "我哥哥在市场上买了{}个蓝色的气球。",
}
PAGE = " ".join(SENTENCES["en"].format(number) for number in range(10, 69))
PUPILS, ROUNDS, REPEATS, ENTERS = 30, 5, 15, 9
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]

# From the key's own time stamp until the player starts, and until the sound is decoded too.
TIME_ENTER = """() => {
  const play = HTMLMediaElement.prototype.play;
  addEventListener("keydown", (key) => {
    window.playable = new Promise((done) => {
      HTMLMediaElement.prototype.play = function () {
        const since = () => performance.now() - key.timeStamp;
        const started = since();
        const words = () => document.querySelector(".captions").textContent;
        this.oncanplay = () => done([started, since(), words()]);
        return play.call(this);
      };
    });
  }, true);
}"""

Row = tuple[str, float, float | None]
"""A case, its milliseconds, and its target."""


def sentence(number: int) -> dict[str, str]:
    lang = list(SENTENCES)[number % len(SENTENCES)]
    return {"text": SENTENCES[lang].format(number + 5), "lang": lang}


def in_page(link: str) -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for is_drawn in (True, False):
            page = browser.new_page(viewport={"width": 360, "height": 740})
            if not is_drawn:
                page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
            page.goto(link)
            page.wait_for_selector(".stage[aria-busy=false]")
            page.evaluate(TIME_ENTER)
            times = []
            for number in range(100, 100 + ENTERS):
                page.fill("textarea", SENTENCES["en"].format(number))
                page.wait_for_timeout(700)  # as a typist does, while the last frames are drawn
                page.keyboard.press("Enter")
                *milliseconds, words = page.evaluate("playable")
                assert str(number) in words
                times.append(milliseconds)
                page.locator(".transport input").fill("0")
            started, decoded = np.median(times, axis=0)
            if is_drawn:
                yield "Enter until the sentence starts to play", started, 150
                yield "Enter until its sound is decoded, behind the first frames", decoded, None
            else:
                yield "Enter until its sound is decoded, with no head to draw", decoded, 150
            page.close()


async def timed(http: httpx.AsyncClient, path: str, **request) -> tuple[float, httpx.Response]:
    start = time.perf_counter()
    response = await http.post(path, **request)
    return 1000 * (time.perf_counter() - start), response.raise_for_status()


async def class_at_once(http: httpx.AsyncClient) -> float:
    """The time within which 95% are answered."""
    times = []
    for first in range(0, ROUNDS * PUPILS, PUPILS):
        asked = [sentence(first + pupil) for pupil in range(PUPILS)]
        answers = await asyncio.gather(*(timed(http, "api/say", json=each) for each in asked))
        for each, (milliseconds, response) in zip(asked, answers, strict=True):
            said = "".join(word["text"] for word in response.json()["words"])
            assert said.replace(" ", "") == each["text"].replace(" ", "")
            times.append(milliseconds)
    return float(np.percentile(times, 95))


async def over_http(link: str) -> list[Row]:
    limits = httpx.Limits(max_keepalive_connections=PUPILS)
    async with httpx.AsyncClient(
        base_url=link, timeout=120, limits=limits, trust_env=False
    ) as http:
        first, _ = await timed(http, "api/say", json=sentence(3))
        small = [await timed(http, "api/say", json=sentence(each)) for each in range(REPEATS)]
        large = await timed(http, "api/say", json={"text": PAGE})
        rows: list[Row] = [
            ("`api/say`, the first sentence after the start", first, None),
            ("`api/say`, a sentence", statistics.median(each for each, _ in small), None),
            (f"`api/say`, {len(PAGE):,} characters", large[0], None),
        ]
        for text, (_, said) in ((sentence(0)["text"], small[0]), (PAGE, large)):
            clip = said.json()
            files = {"recording": base64.b64decode(clip["sound"].partition(",")[2])}
            milliseconds, _ = await timed(http, "api/sync", files=files, data={"text": text})
            rows.append((f"`api/sync`, {clip['duration']:.0f} s with its text", milliseconds, None))
        rows.append(("a class of 30 at once, 95th percentile", await class_at_once(http), 1000))

        _, started = await timed(http, "api/exports/say?format=mp4", json={"text": PAGE})
        job = f"api/exports/{started.json()['id']}"
        while not (state := (await http.get(job)).json())["progress"]:
            assert state["state"] != "failed"
            await asyncio.sleep(0.2)
        rows.append(("the same, during a video's export", await class_at_once(http), 1000))
        assert (await http.get(job)).json()["state"] == "running"
        start = time.perf_counter()
        await http.delete(job)
        return [*rows, ("cancelling that export", 1000 * (time.perf_counter() - start), None)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-page", action="store_true", help="leave out Chromium")
    args = parser.parse_args()

    start = time.perf_counter()
    with served() as link:
        rows: list[Row] = [("starting", 1000 * (time.perf_counter() - start), None)]
        rows += asyncio.run(over_http(link))
        rows += [] if args.no_page else in_page(link)

    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| case | measured | target |\n| --- | --- | --- |")
    missed = [name for name, figure, target in rows if target and figure >= target]
    for name, figure, target in rows:
        aim = f"under {target:,}{': **missed**' * (name in missed)}" if target else ""
        print(f"| {name} | {figure:,.0f} ms | {aim} |")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
