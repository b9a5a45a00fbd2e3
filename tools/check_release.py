"""Check what the last commit would give a new user. It takes some minutes.

    python tools/check_release.py [resolve] [wheel] [git]

resolve   every system and Python finds wheels for the dependencies, and for each extra
wheel     the sdist builds, its wheel installs, and every default command passes the trials
git       the same install from a git URL makes an MP4 and serves the app

The trials run as the user `nobody`, from a read-only install, in namespaces with no network and a
tiny disk. They need Linux, root, unshare, ip, strace, the extra 'release', and a Python that
`nobody` can run. Exits with 1 if a check fails.
"""

import argparse
import json
import os
import pwd
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
UV = [sys.executable, "-m", "uv", "--quiet"]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
)
OLDEST_MACOS = "14.0"
"""Of PyAV's wheels for Apple's chips."""
UNSUPPORTED = {("x86_64-apple-darwin", "3.14")}
"""onnxruntime has stopped making wheels for Intel Macs."""
EXTRAS = ("cluster", "transcribe", "video", "voices")
LARGEST_WHEEL = 40e6
LONG = "Mama made muffins. " * 100

COMMANDS = [
    "say 'Good morning' -o {out}/a.wav -o {out}/a.TextGrid -o {out}/a.fap",
    *(f"say Hello --captions --cues -o {{out}}/a.{end}" for end in ("webm", "gif", "png", "glb")),
    *(f"say {text} -o {{out}}/b.wav" for text in ("你好 --lang zh", "Привіт --lang uk")),
    "sync a.wav --text 'Good morning' -o {out}/c.mp4",
    "sync a.wav --live -o {out}/c.mimika",
    "convert a.fap -o {out}/d.mp4",
    "inspect -o {out}/a.html",
    "batch short.csv --out {out}/batch --format mp4",
    "site --lang en -o {out}/site",
]
SLOW_COMMANDS = [
    "say -f long.txt -o {out}/a.mp4",
    "say -f long.txt -o {out}/a.gif",
    "sync long.wav --text-file long.txt -o {out}/a.webm",
    "convert long.fap -o {out}/a.mp4",
    "inspect --motion long.fap -o {out}/a.html",
    "batch long.csv --out {out} --format mp4",
    "site -o {out}/site",
]
MOMENTS = (0.3, 0.8, 2)
"""Seconds of CPU after which Ctrl-C comes: in the imports, at the start of the work, and in it."""

failures: list[str] = []


def check(passed: object, claim: str, evidence: object = "") -> None:
    print("ok    " if passed else "FAILED", claim, "" if passed else evidence, flush=True)
    if not passed:
        failures.append(claim)


def resolve() -> None:
    def resolves(system: str, python: str, *extras: str) -> bool:
        command = [*UV, "pip", "compile", ROOT / "pyproject.toml", "--only-binary", ":all:"]
        command += ["--python-platform", system, "--python-version", python]
        command += [f"--extra={extra}" for extra in extras]
        macos = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
        return not subprocess.run(command, env=macos, capture_output=True).returncode

    for case in product(SYSTEMS, PYTHONS):
        claim = "wheels for {}, Python {}".format(*case)
        if resolves(*case, *EXTRAS):
            check(True, f"{claim}, with every extra")
        elif case not in UNSUPPORTED:
            lacking = ", ".join(extra for extra in EXTRAS if not resolves(*case, extra))
            check(resolves(*case), f"{claim}, but not for the extras {lacking}")


def build(clone: Path) -> Path:
    """uv builds the sdist, and then the wheel from that."""
    subprocess.run([*UV, "build", clone], check=True)
    [wheel] = (clone / "dist").glob("*.whl")
    size = wheel.stat().st_size
    check(size < LARGEST_WHEEL, f"the wheel, of {size / 1e6:.1f} MB, is under 40 MB")
    with zipfile.ZipFile(wheel) as archive:
        check("mimika/assets/app/main.js" in archive.namelist(), "it holds the app")
    return wheel


def install(source: object, folder: Path, python: str, part: str) -> None:
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", str(source)], check=True)
    listed = json.loads(subprocess.check_output([*pip, "list", "--format=json"]))
    check("torch" not in {each["name"] for each in listed}, f"{source} installs, with no torch")
    inside = [sys.executable, __file__, "--inside", folder, part]
    check(not subprocess.run(["unshare", "--net", "--mount", *inside]).returncode, "its trials")


class User:
    """Runs an install as `nobody`, who owns a home and a working folder, and nothing else."""

    def __init__(self, folder: Path) -> None:
        self.account = pwd.getpwnam("nobody")
        self.mimika, self.folder = folder / "venv/bin/mimika", folder
        self.home, self.work = self.own("home"), self.own("work")
        self.trace = self.home / "trace"

    def own(self, name: str) -> Path:
        (path := self.folder / name).mkdir(exist_ok=True)
        os.chown(path, self.account.pw_uid, self.account.pw_gid)
        return path

    def start(self, line: str, *, traced: bool = False, **variables: str) -> subprocess.Popen[str]:
        strace = ["strace", "-f", "--seccomp-bpf", "-e", "connect,sendto,sendmsg,sendmmsg,bind"]
        return subprocess.Popen(
            [*[*strace, "-o", self.trace] * traced, self.mimika, *shlex.split(line)],
            cwd=self.work,
            env={"PATH": os.defpath, "HOME": str(self.home), "LANG": "C.UTF-8"} | variables,
            user=self.account.pw_uid,
            group=self.account.pw_gid,
            extra_groups=[],
            start_new_session=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, line: str, **options) -> tuple[int, str, str]:
        process = self.start(line, **options)
        output, errors = process.communicate()
        return process.returncode, output, errors

    def calls(self) -> list[str]:
        """Those of the last traced command, and of its children, that name an internet address."""
        return re.findall(r"(\w+)\(.*AF_INET", self.trace.read_text(errors="replace"))


def try_first_steps(user: User) -> None:
    for run in ("first", "second"):
        status, log, errors = user.run("say Hello -o hello.mp4", NUMBA_DEBUG_CACHE="1")
        film = user.work / "hello.mp4"
        check(not status and b"avc1" in film.read_bytes(), f"the {run} run makes an MP4", errors)
    check("data loaded" in log and "data saved" not in log, "it compiles nothing again", log)
    status, _, errors = user.run("say Hi --size 64x64 -o homeless.mp4", HOME="/nonexistent")
    check(not status, "a user with no home makes one too", errors)

    server = user.start("serve --port 0", traced=True)
    try:
        link = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        check(b"main.js" in fetch(link).read(), "serve gives the page")
        check(b"Mimika" in fetch(f"{link}main.js").read(), "and its script")
        asked = f"{link}api/say", b'{"text": "Hello"}', {"Content-Type": "application/json"}
        check(b"Hello" in fetch(urllib.request.Request(*asked)).read(), "and speaks")
    finally:
        os.killpg(server.pid, signal.SIGINT)
    errors = server.communicate()[1]
    check(not errors, "Ctrl-C ends it quietly", errors)
    check(set(user.calls()) == {"bind"}, "it listens, and connects to nothing", user.calls())


def try_offline(user: User) -> None:
    (user.work / "short.csv").write_text("name,text,audio\na,Hello\nb,Good morning,a.wav\n")
    for line in COMMANDS:
        status, _, errors = user.run(line := line.format(out="."), traced=True)
        check(not status and not user.calls(), f"offline: {line}", (errors, user.calls()))


def try_full_disk(user: User) -> None:
    for line, room in product(COMMANDS, (0, 4096 * 12)):
        with small_disk(user, room) as disk:
            status, _, errors = user.run(line.format(out=disk))
            if room and not status:
                continue
            # What is there must be what the same command wrote when it had room.
            parts = [
                path
                for path in outputs(disk)
                if not (whole := user.work / path.relative_to(disk)).is_file()
                or whole.stat().st_size > path.stat().st_size * 1.1
            ]
            passed = status == 2 and errors.count("\n") == 1 and not parts
            claim = f"{room} bytes free: {line.format(out='.')}"
            check(passed and re.search("space|full", errors), claim, (status, errors, parts))


@contextmanager
def small_disk(user: User, room: int) -> Iterator[Path]:
    disk = user.own("disk")
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={room + 4096}", "tmpfs", disk], check=True)
    try:
        (disk / "ballast").write_bytes(bytes(4096))  # a size of 0 would mean no limit
        yield disk
    finally:
        subprocess.run(["umount", disk], check=True)


def outputs(folder: Path) -> list[Path]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if not path.name.startswith(("ballast", "ledger.sqlite"))]


def try_ctrl_c(user: User) -> None:
    (user.work / "long.txt").write_text(LONG)
    (user.work / "long.csv").write_text(f"name,text\na,{LONG}\nb,{LONG}\nc,{LONG}\n")
    user.run("say -f long.txt -o long.wav -o long.fap")
    for number, (line, moment) in enumerate(product(SLOW_COMMANDS, MOMENTS)):
        out = user.own(f"stopped-{number}")
        process = user.start(line.format(out=out))
        while process.poll() is None and sum(cpu_seconds(process.pid)) < moment:
            time.sleep(0.02)
        if process.returncode == 0:
            continue
        os.killpg(process.pid, signal.SIGINT)
        found = process.communicate()[1], process.returncode, outputs(out)
        time.sleep(0.5)
        found += (cpu_seconds(process.pid),)
        claim = f"Ctrl-C after {moment} s: {line.format(out='.')}"
        check(found == ("mimika: interrupted\n", 130, [], []), claim, found)


def cpu_seconds(group: int) -> list[float]:
    """Of each living process in a group."""
    seconds = []
    for process in psutil.process_iter(["cpu_times", "status"]):
        with suppress(ProcessLookupError):
            if os.getpgid(process.pid) == group and process.info["status"] != psutil.STATUS_ZOMBIE:
                seconds.append(sum(process.info["cpu_times"][:2]))
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default=["resolve", "wheel", "git"])
    parser.add_argument("--python", default="/usr/bin/python3", help="to install into")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := set(args.parts) - {"resolve", "wheel", "git"}:
        parser.error(f"unknown part {min(unknown)}")
    os.environ.pop("PYTHONPATH", None)
    # A job in the background ignores Ctrl-C, and its children would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    if args.inside:
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        user = User(args.inside)
        try_first_steps(user)
        if "wheel" in args.parts:
            for trial in (try_offline, try_full_disk, try_ctrl_c):
                trial(user)
        return int(bool(failures))

    if "resolve" in args.parts:
        resolve()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        subprocess.run(
            ["git", "clone", "--quiet", ROOT, clone := Path(scratch, "clone")], check=True
        )
        if "wheel" in args.parts:
            install(build(clone), Path(scratch, "wheel"), args.python, "wheel")
        if "git" in args.parts:
            install(f"git+{clone.as_uri()}", Path(scratch, "git"), args.python, "git")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
