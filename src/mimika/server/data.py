"""The files under `data/`. The server makes each when asked, and `mimika site` writes them all."""

from collections.abc import Callable
from pathlib import Path

from mimika.server.lessons import lesson_files
from mimika.server.listening import live_facts, live_graph
from mimika.server.stage import stage_files

APP = Path(__file__).parents[1] / "assets" / "app"
"""The bundle, which the package's build makes from `web/`."""

Files = dict[str, Callable[[], bytes]]
"""What makes each file, by its path."""


def data_files() -> Files:
    listening = {"listen/live.onnx": live_graph, "listen/live.json": live_facts}
    return {**listening, **stage_files(), **lesson_files()}
