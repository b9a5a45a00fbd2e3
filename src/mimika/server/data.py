"""The files under `data/`. The server makes each when asked, and `mimika site` writes them all."""

from collections.abc import Callable
from pathlib import Path

APP = Path(__file__).parents[1] / "assets" / "app"
"""The bundle, which the package's build makes from `web/`."""

Files = dict[str, Callable[[], bytes]]
"""What makes each file, by its path."""


def data_files() -> Files:
    files: Files = {}
    return files
