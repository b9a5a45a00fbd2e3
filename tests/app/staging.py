"""Bare stages in a browser, and Python's pictures to compare them with."""

import io
import subprocess
from base64 import b64decode
from pathlib import Path

import numpy as np
from PIL import Image

from mimika.face.head import load_head
from mimika.motion.curves import Motion
from mimika.render.cues import cue_levels, draw_cues
from mimika.render.shot import Shot

WEB = Path(__file__).parents[2] / "web"
PAGE = """<!doctype html><html lang="en"><title>Stages</title>
<meta name="viewport" content="width=device-width"><link rel="stylesheet" href="stage.css">
<script type="module" src="stage.js"></script>"""


def bundle(folder):
    options = ["--bundle", "--minify", "--format=esm", "--loader:.glsl=text", f"--outdir={folder}"]
    esbuild = WEB / "node_modules/.bin/esbuild"
    subprocess.run([esbuild, WEB / "tests/stage.tsx", *options, "--log-level=warning"], check=True)
    (folder / "stage.html").write_text(PAGE)
    return folder


def visit(page, folder):
    """Open the page of `web/tests/stage.tsx` beside the server's own."""
    for file in folder.glob("stage.*"):
        page.route(f"**/{file.name}", lambda route, _, file=file: route.fulfill(path=file))
    page.goto("/stage.html")


def show(page, *stages, width=240, language="en"):
    page.evaluate("args => show(...args)", [stages, width, language])
    page.wait_for_selector('.stage[aria-busy="true"]', state="detached")
    settle(page)


def settle(page):
    """Wait out the frames in which a change is drawn."""
    page.evaluate(
        "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
    )


def pictures(page):
    """Each stage's canvas as RGBA, without the backdrop behind it."""
    settle(page)
    urls = page.locator("canvas").evaluate_all("all => all.map(canvas => canvas.toDataURL())")
    return [np.asarray(Image.open(io.BytesIO(b64decode(url.split(",")[1])))) for url in urls]


def screenshots(page):
    """Each stage as it is seen, in RGB."""
    settle(page)
    whole = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    boxes = [stage.bounding_box().values() for stage in page.locator(".stage").all()]
    return [np.asarray(whole.crop((x, y, x + w, y + h))) for x, y, w, h in boxes]


def filmed(face, side, head="woman", view="front", cues=False):
    """The picture that a video has of a face."""
    model, motion = load_head(head), Motion.still(face)
    shot, pose = Shot(model, view, side, side), next(model.poses(motion))
    picture = shot.draw(pose)
    if cues:
        draw_cues(picture, shot, pose, cue_levels(motion)[0], 0)
    return picture
