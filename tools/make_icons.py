"""Draw the icons that a phone installs, from the app's own. It needs Chromium.

python -m tools.make_icons
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from mimika.server.site import EXTRAS

SOURCE = Path(__file__).parents[1] / "web/public/icon.svg"
NIGHT = "#1c2b3a"
# A phone cuts its own shape from the last, so that one fills its corners and keeps a margin.
ICONS = {"192": (192, "none", 0), "512": (512, "none", 0), "maskable": (512, NIGHT, 32)}


def main() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (size, background, margin) in ICONS.items():
            page.set_viewport_size({"width": size, "height": size})
            style = f"margin: {margin}px; background: {background}"
            page.set_content(f'<body style="{style}">{SOURCE.read_text(encoding="utf-8")}')
            page.screenshot(path=EXTRAS / f"icon-{name}.png", omit_background=True)


if __name__ == "__main__":
    main()
