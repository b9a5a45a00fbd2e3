"""Sounds, Practise and Listen as static files, which install on a phone and work offline."""

import json
import shutil
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib.metadata import distribution
from multiprocessing import get_context
from pathlib import Path

from mimika.cores import cores
from mimika.errors import MimikaError
from mimika.lessons.content import FOLDER, LANGUAGES
from mimika.progress import progress
from mimika.server.data import APP, data_files
from mimika.server.guard import POLICY
from mimika.server.packs import Pack, grouped, write_pack
from mimika.server.site_folder import names, replacing
from mimika.speech.languages import find_language

EXTRAS = APP.with_name("site")
"""What only a site has: its manifest and its icons."""

_AT_A_TIME = 16  # files for a process: enough to be worth the call, and few enough to stop soon

_HEAD = """<meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="{policy}">
    <link rel="manifest" href="manifest.json">
    <link rel="apple-touch-icon" href="icon-maskable.png">"""


def write_site(folder: Path, languages: Sequence[str]) -> list[Pack]:
    """Write the site in some of the app's languages, and return what a phone will fetch."""
    languages = list(dict.fromkeys(map(_with_lessons, languages)))
    if not APP.is_dir():
        raise MimikaError("the app has not been built: install Mimika with pip")
    with replacing(folder) as site:
        # Not `copytree`, which would keep the modes of a read-only install.
        for source in (*APP.iterdir(), *EXTRAS.iterdir()):
            shutil.copyfile(source, site / source.name)
        _make_page_static(site / "index.html", languages)
        _add_runtime_licences(site / "licences.txt")
        _write_data(site / "data", languages)
        return _make_offline(site)


def _with_lessons(name: str) -> str:
    language = find_language(name)
    for ours in LANGUAGES:
        if find_language(ours).base == language.base:
            return ours
    raise MimikaError(f"there are no lessons in {language.name}: use {', '.join(LANGUAGES)}")


def _make_page_static(page: Path, languages: Sequence[str]) -> None:
    # A meta tag may not say who can frame a page.
    policy = "; ".join(rule for rule in POLICY.split("; ") if not rule.startswith("frame-anc"))
    html = page.read_text(encoding="utf-8")
    html = html.replace("<html", f'<html data-static data-languages="{" ".join(languages)}"')
    html = html.replace('<meta charset="utf-8">', _HEAD.format(policy=policy))
    page.write_text(html, encoding="utf-8")


def _add_runtime_licences(licences: Path) -> None:
    """onnxruntime's package for browsers comes without them, and that for Python has them."""
    runtime = distribution("onnxruntime")
    with licences.open("ab") as file:
        for name in ("LICENSE", "ThirdPartyNotices.txt"):
            file.write(f"\n\n# onnxruntime: {name}\n\n".encode())
            file.write(Path(str(runtime.locate_file("onnxruntime")), name).read_bytes())


def _write_data(folder: Path, languages: Sequence[str]) -> None:
    own = tuple(f"{FOLDER}/{language}/" for language in languages)
    paths = [path for path in data_files() if path.startswith(own) or not path.startswith(FOLDER)]
    with _processes() as pool:
        with _ctrl_c_held():
            written = pool.map(partial(_write_file, folder), paths, chunksize=_AT_A_TIME)
        with progress(written, len(paths), "files") as counted:
            for _ in counted:
                pass


@contextmanager
def _processes() -> Iterator[ProcessPoolExecutor]:
    """One for each core. They leave Ctrl-C to this one, which drops the work that waits."""
    pool = ProcessPoolExecutor(
        cores(),
        mp_context=get_context("spawn"),
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Processes that start meanwhile do not hear it, even before their `initializer` has run."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


_makers = cache(data_files)


def _write_file(folder: Path, path: str) -> None:
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(_makers()[path]())


def _make_offline(site: Path) -> list[Pack]:
    script = (site / "offline-worker.js").read_text(encoding="utf-8")
    for name in ("offline-worker.js", "sw.js"):
        (site / name).unlink()
    with ThreadPoolExecutor(cores()) as pool:
        packs = list(pool.map(partial(write_pack, site), grouped(site, names(site))))
    listing = json.dumps(packs, separators=(",", ":"))
    (site / "sw.js").write_text(f"const PACKS = {listing};\n{script}", encoding="utf-8")
    return packs
