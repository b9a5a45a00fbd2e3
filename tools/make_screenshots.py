"""Photograph the app in Chromium: the README's picture, or every page at two widths.

python tools/make_screenshots.py [--pages FOLDER]
"""

import argparse
import shutil
import sys
from itertools import product
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
from run import served

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "app.jpg"
PAGES = ("speak", "sounds", "practise", "listen", "edit")
SCREENS = ((360, 740), (1280, 800))


def settle(page: Page) -> None:
    page.wait_for_load_state("networkidle")
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=60_000)
    page.wait_for_timeout(2000)  # a frame takes this long with no GPU


def speaking(page: Page) -> None:
    page.goto("/")
    settle(page)
    page.locator(".timeline div button", has_text="a").first.click()
    settle(page)
    page.screenshot(path=PICTURE, quality=85)


def every_page(page: Page, folder: Path) -> None:
    for name, (width, height) in product(PAGES, SCREENS):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(f"/#{name}")
        settle(page)
        page.screenshot(path=folder / f"{name}-{width}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, metavar="FOLDER")
    folder = parser.parse_args().pages
    with served() as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=link, viewport={"width": 1280, "height": 800})
        if folder:
            every_page(page, folder)
        else:
            speaking(page)


if __name__ == "__main__":
    main()
