"""The static app: its folder, and Chromium with the network off."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from mimika.cli import main
from mimika.errors import MimikaError
from mimika.lessons.content import entries
from mimika.server import site as sites
from mimika.server.site_folder import RECORD, names, replacing


def write(folder, **files):
    with replacing(folder) as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def contents(folder):
    return {name: (folder / name).read_bytes() for name in names(folder)}


def test_a_site_replaces_an_empty_folder_or_an_earlier_site(tmp_path):
    (folder := tmp_path / "site").mkdir()
    write(folder, old="1", both="1")
    (folder / ".DS_Store").touch()
    write(folder, both="2", new="2")
    assert set(names(tmp_path)) == {"site/both", "site/new", f"site/{RECORD}"}
    assert (folder / "both").read_text() == "2"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("CNAME", "example.org", "holds 'CNAME'"),
        (".git/HEAD", "", "holds '.git/HEAD'"),
        ("page", "edited", "'page' in it has been changed"),
        (RECORD, "{", "damaged"),
        (RECORD, '{"version": 2, "files": {}}', "newer"),
    ],
)
def test_a_folder_with_anything_else_is_left_alone(tmp_path, capsys, name, text, cause):
    write(folder := tmp_path / "site", page="ours")
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    before = contents(tmp_path)
    assert main(["site", "-o", str(folder)]) == 2
    assert cause in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_other_mistakes_get_one_line(tmp_path, capsys, monkeypatch):
    (tmp_path / "file").touch()
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    causes = {
        "../file": "not a folder",
        "a/b": "there is no folder",
        ".": "from outside",
        "new --lang de": "no lessons in German",
    }
    for arguments, cause in causes.items():
        assert main(["site", "-o", *arguments.split()]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
    assert list(names(tmp_path)) == ["file"]


def test_a_failure_keeps_the_earlier_site_and_a_file_that_came_meanwhile(tmp_path):
    write(folder := tmp_path / "site", page="ours")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), replacing(folder) as draft:
        (draft / "page").write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == before
    with pytest.raises(MimikaError, match="holds 'notes'"), replacing(folder):
        (folder / "notes").touch()
    assert contents(tmp_path) == before | {"site/notes": b""}


class Host(SimpleHTTPRequestHandler):
    """A plain static host, which notes what it is asked for, and can drop every connection."""

    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.is_up:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("host")


@pytest.fixture(scope="module")
def host(root):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=root)) as host:
        host.asked, host.is_up = [], True
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


@pytest.fixture(scope="module")
def server(host):
    return f"http://127.0.0.1:{host.server_port}"


@pytest.fixture(scope="module")
def browser(launch):
    return launch("--use-fake-device-for-media-stream")


def publish(folder, keep, app=sites.APP):
    """Write an English site with only some of its data, to save time."""
    paths = [path for path in sites.data_files() if keep(path)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sites, "data_files", lambda: paths)
        patch.setattr(sites, "APP", app)
        assert main(["site", "-o", str(folder), "--lang", "English"]) == 0


def test_the_site_works_with_the_network_off(page, root, host, accessible):
    lessons = {entry.clip for entry in entries("en", "syllables")}
    lessons |= {"lessons/en/sounds.json", "lessons/en/syllables.json", "lessons/hu/sounds.json"}
    publish(root / "our school", lambda path: path in lessons or not path.startswith("lessons/"))
    assert [each.name for each in (root / "our school/data/lessons").iterdir()] == ["en"]
    page.add_init_script(path=Path(__file__).with_name("undrawn.js"))
    page.goto("/our school/")
    expect(page.get_by_text("ready to use offline")).to_be_visible()
    accessible(page)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert not found["errors"]
    assert found["manifest"]["startUrl"] == page.url
    icons = json.loads(found["data"])["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        with Image.open(root / "our school" / icon["src"]) as image:
            assert "{}x{}".format(*image.size) == icon["sizes"]

    host.is_up = False
    page.context.set_offline(True)
    page.context.grant_permissions(["microphone"])
    page.goto("/our school/?from=home")
    expect(page.get_by_role("button", name="p pig")).to_be_visible()
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_count(3)
    expect(page.get_by_label("Language").first.get_by_role("option")).to_have_text(["English"])

    page.get_by_role("link", name="Practise").click()
    page.get_by_role("button", name="Watch").click()
    page.get_by_role("group", name="What was said?").get_by_role("button").first.click()
    expect(page.get_by_role("img", name="1 of")).to_be_visible()

    page.get_by_role("link", name="Listen").click()
    for head in ("man", "child"):
        page.get_by_label("Head").select_option(head)
        expect(page.locator(".stage")).to_have_attribute("aria-busy", "false")
        expect(page.locator(".stage-problem")).to_have_count(0)
    page.get_by_role("button", name="Start the microphone").click()
    page.wait_for_function("() => document.querySelector('meter').value > 0")
    page.get_by_role("link", name="Licences").click()
    for owner in ("preact", "Microsoft Corporation", "LibriSpeech"):
        expect(page.locator("body")).to_contain_text(owner)


def test_an_update_comes_whole_and_fetches_only_what_changed(page, root, host, tmp_path):
    host.is_up = True
    app = shutil.copytree(sites.APP, tmp_path / "app", ignore=shutil.ignore_patterns("*.wasm"))
    publish(folder := root / "updated", lambda path: path.endswith(".onnx"), app)
    broken = max((folder / "offline").iterdir(), key=lambda pack: pack.stat().st_size)
    whole = broken.read_bytes()
    broken.write_bytes(whole[:-100])
    page.goto("/updated/#listen")
    expect(page.get_by_text("could not be saved")).to_be_visible()
    broken.write_bytes(whole)
    page.get_by_label("Offline use").get_by_role("button", name="Try again").click()
    expect(page.get_by_text("ready to use offline")).to_be_visible()

    before = {f"/updated/offline/{name}" for name in names(folder / "offline")}
    with (app / "main.css").open("a") as style:
        style.write("body { opacity: 0.99 }")
    publish(folder, lambda path: path.endswith(".onnx"), app)
    after = {f"/updated/offline/{name}" for name in names(folder / "offline")}
    host.asked.clear()
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("body")).to_have_css("opacity", "1")
    page.get_by_role("button", name="Update").click()
    expect(page.locator("body")).to_have_css("opacity", "0.99")
    asked = {path for path in host.asked if "/data/" not in path}  # this site lacks most data
    assert asked == {"/updated/sw.js", *after - before}
    assert len(after - before) == 1
    kept = "async () => (await (await caches.open((await caches.keys())[0])).keys()).length"
    assert page.evaluate(kept) == len(after)
