"""What a batch reads, makes, skips and refuses. The jobs run in this process, which is quicker."""

import csv
import os
import shutil
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_manual import examples

import mimika
from mimika import BatchWarning, MimikaError
from mimika.batch import jobs, ledger, running
from mimika.batch.manifest import read_manifest
from mimika.batch.names import file_name, name_from
from mimika.cli import main

OUT = Path("out")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_turn = lambda given, _: ((i, jobs.run(job)) for i, job in enumerate(given))  # noqa: E731
    monkeypatch.setattr(running, "run_locally", in_turn)


def batch(manifest=None, *, source="m.csv", out=OUT, format="vtt", **options):
    if manifest is not None:
        Path(source).write_text(manifest, encoding="utf-8")
    return mimika.run_batch(source, out=out, format=format, **options).results


def statuses(*arguments, **options):
    return [result.status for result in batch(*arguments, **options)]


def record(path, text="Good morning"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    mimika.say(text).save(path, format="wav")


def test_each_row_is_what_python_makes_of_it():
    record("lines/a.wav")
    Path("lines/m.csv").write_text(
        "name,text,audio,lang,head,speed,still,seed,format\n"
        "dia,Bom dia!,,pt-BR,child,0.5,yes,,\n"
        "npc/guard/halt.fap,Halt!,,,,,,7,\n"
        "heard,Good morning,a.wav,,,,,,\n"
        ",,a.wav,,,,,,rhubarb.json\n",
        encoding="utf-8",
    )
    command = "batch lines/m.csv --out out --format fap --fps 25 --head man --emotion joy"
    assert main(command.split()) == 0
    usual = {"head": "man", "emotion": "joy"}
    child = mimika.say("Bom dia!", lang="pt-BR", head="child", still=True, emotion="joy")
    for name, animation, speed in [
        ("dia.fap", child, 0.5),
        ("npc/guard/halt.fap", mimika.say("Halt!", seed=7, **usual), 1),
        ("heard.fap", mimika.sync("lines/a.wav", text="Good morning", **usual), 1),
        ("a.json", mimika.sync("lines/a.wav", **usual), 1),
    ]:
        own = Path(Path(name).name)
        animation.save(own, fps=25, speed=speed, format="rhubarb" if ".json" in name else None)
        assert (OUT / name).read_bytes() == own.read_bytes(), name


@pytest.mark.parametrize(
    "saved",
    [
        'name,text,lang,speed,cues\r\ndia,"Olá, mãe",pt,0.5,TRUE\r\n'.encode("utf-8-sig"),
        "Name;Text;Language;Speed;Cues;;\ndia;Olá, mãe;pt;0,5;VERDADEIRO;;\n;;;;;;\n".encode(),
        "NAME\tTEXT\tLANG\tSPEED\tCUES\r\ndia\tOlá, mãe\tpt\t0.50\t1\r\n".encode("utf-16"),
        'sep=,\nOur words,,\n\nname, text, lang, --speed, cues\rdia , "Olá, mãe",pt,.5,x'.encode(),
    ],
)
def test_a_manifest_as_spreadsheets_save_it(saved):
    Path("m.csv").write_bytes(saved)
    [row] = read_manifest(Path("m.csv"))
    assert (row.name, row.fault) == ("dia", "")
    assert row.options == {"text": "Olá, mãe", "lang": "pt", "speed": 0.5, "cues": True}


@pytest.mark.parametrize(
    ("name", "saved", "texts"),
    [
        ("m.csv", "mãe\npai\n\navó;;\n", ["mãe", "pai", "avó"]),
        ("m.csv", '"Sim, obrigado"\n"Oi, mãe"\n', ["Sim, obrigado", "Oi, mãe"]),
        ("m.txt", "Sim, por favor\nOi, tudo bem?\n", ["Sim, por favor", "Oi, tudo bem?"]),
        ("m.txt", "cat\ntext\nword\nWord, please!\n", ["cat", "text", "word", "Word, please!"]),
        ("m.txt", "```\n1. mãe\n2. pai\n```\n", ["mãe", "pai"]),
        ("m.csv", "Aula 1\n\nPalavras\nmãe\nfrase\n", ["mãe", "frase"]),
        ("m.csv", "Palavra;Categoria\nmãe;\n", ["mãe"]),
        ("m.csv", "word,text\n,Hi\n", ["Hi"]),
    ],
)
def test_a_teachers_list(name, saved, texts):
    Path(name).write_text(saved, encoding="utf-8")
    assert [row.options for row in read_manifest(Path(name))] == [{"text": t} for t in texts]


@pytest.mark.parametrize(
    "header",
    [
        "Palavras\nNome;Texto;Idioma;Gravação",
        "Név;Mondat;Nyelv;Felvétel",
        "Назва;Слово;Мова;Запис",
        "名称;句子;语言;录音",
    ],
)
def test_a_header_in_each_language(header):
    Path("m.csv").write_text(f"{header}\na;Oi;pt;a.wav\n", encoding="utf-8")
    [row] = read_manifest(Path("m.csv"))
    assert row.name == "a"
    assert row.options == {"text": "Oi", "lang": "pt", "audio": Path("a.wav").absolute()}


@pytest.mark.parametrize(
    ("name", "saved", "cause"),
    [
        ("m.txt", b"nmae,txet\na,Hi!\n", "expected a header"),
        ("m.txt", b"name, txet\na, Hi!\n", "expected a header"),
        ("m.txt", b"nmae\ttxet\na\tHi!\n", "expected a header"),
        ("m.csv", "Palavra\nmãe\n".encode("cp1252"), 'line 2: .* "CSV UTF-8" in Excel'),
    ],
)
def test_a_file_that_would_be_misread_is_refused(name, saved, cause):
    Path(name).write_bytes(saved)
    with pytest.raises(MimikaError, match=cause):
        read_manifest(Path(name))


def test_a_cell_of_two_lines_keeps_its_words_apart():
    Path("m.csv").write_text('name,text\na,"Good\nmorning"\nb,Hi\n')
    found = [(row.place, row.options["text"]) for row in read_manifest(Path("m.csv"))]
    assert found == [("line 2", "Good\nmorning"), ("line 4", "Hi")]


@pytest.mark.parametrize(
    ("manifest", "options", "cause"),
    [
        ("", {}, "expected a header"),
        ("hello,Hello\n", {}, "expected a header"),
        ("Palavar;Categoria\nmãe;básico\n", {}, "expected a header"),
        ("Words\nnmae,txet\na,Hi!\nb,Ho!\n", {}, "expected a header"),
        ("gato\nmãe\npai\navó\n", {}, "'mãe' does not look like English: try --lang pt-BR"),
        ("name,text\n", {}, "no rows"),
        ("text,Text\na,b\n", {}, "two columns for text"),
        ('name,text\na,"Hi\nb,Ho\nc,"Ha"\n', {}, "line 2: a quote opens"),
        ("text\nHi\n", {"format": "exe"}, "unknown format"),
        ("text\nHi\n", {"lang": "xx"}, "unknown language"),
        ("text\nHi\n", {"fps": 0}, "fps must be"),
        ("text\nHi\n", {"sped": 1}, "did you mean speed"),
        ("text\nHi\n", {"workers": 0}, "workers must be"),
    ],
)
def test_what_is_wrong_with_every_row_stops_the_batch_at_once(manifest, options, cause):
    with pytest.raises(MimikaError, match=cause):
        batch(manifest, **options)
    assert not OUT.exists()


def test_a_column_that_is_left_out_is_named():
    with pytest.warns(BatchWarning, match="'emtion'"):
        assert statuses("text,emtion\nHi,joy\n") == ["made"]


def test_bad_rows_fail_alone_and_the_report_runs_no_formula(capsys):
    Path("m.csv").write_text(
        "name,text,audio,fps\n"
        "first,Hi\n=1+1,,,\n@a;=b,#N/A\nlost,,gone.wav\nslow,Hi,,fast\nwide,Hi,,,there\n"
        "odd,,m.csv\nlast,Bye\n"
    )
    assert main(["batch", "m.csv", "--out", "out", "--format", "vtt"]) == 2
    assert sorted(path.name for path in OUT.glob("*.vtt")) == ["first.vtt", "last.vtt"]
    with (OUT / "batch-report.csv").open(encoding="utf-8-sig") as file:
        failed = [row for row in csv.DictReader(file) if row["status"] == "failed"]
    assert [row["name"] for row in failed] == ["'=1+1", "'@a;'=b", "lost", "slow", "wide", "odd"]
    causes = "no text", "#N/A", "gone.wav", "a number", "more cells", "not a recording"
    errors = capsys.readouterr().err.splitlines()
    for line, (row, cause) in enumerate(zip(failed, causes, strict=True), 3):
        assert row["row"] == f"line {line}"
        assert cause in row["message"]
        assert cause in errors[line - 3]
    assert "2 made, 0 up to date, 6 failed" in errors[-1]


def test_only_what_has_changed_is_made_again(monkeypatch):
    record("a.wav")
    manifest = "name,text,audio\none,One,\ntwo,Two,\nsaid,Good morning,a.wav\n"
    made, kept = "made", "up to date"
    assert statuses(manifest) == [made] * 3
    times = [path.stat().st_mtime_ns for path in OUT.glob("*.vtt")]
    os.utime("a.wav", (0, 0))
    assert statuses(manifest) == [kept] * 3
    assert [path.stat().st_mtime_ns for path in OUT.glob("*.vtt")] == times

    assert statuses(manifest := manifest.replace("Two", "Too")) == [kept, made, kept]
    assert "Too" in (OUT / "two.vtt").read_text()
    record("a.wav", "Good morning!")
    os.utime("a.wav", (0, 0))
    (OUT / "one.vtt").unlink()
    assert statuses() == [made, kept, made]
    assert statuses(speed=0.5) == [made] * 3
    monkeypatch.setattr(jobs, "version", lambda _: "99")
    assert statuses(speed=0.5) == [made] * 3


def test_a_folder_of_recordings():
    for name in ("in/a.wav", "in/deep/É.WAV", "in/bare.wav", "in/._a.wav"):
        record(name)
    Path("in/a.txt").write_text("Good morning")
    cue = "1\n00:00:00,000 --> 00:00:01,000\nGood mourning\n"
    Path(unicodedata.normalize("NFD", "in/deep/é.SRT")).write_text(cue)
    Path("in/lone.txt").write_text("Nobody says this")
    with pytest.warns(BatchWarning, match="lone.txt"):
        results = batch(source="in")
    assert [(each.name, each.message) for each in results] == [
        ("a", ""),
        ("bare", "no transcript"),
        ("deep/É", ""),
    ]
    assert "morning" in (OUT / "a.vtt").read_text()
    assert "mourning" in (OUT / "deep/É.vtt").read_text()


def test_a_default_that_one_row_has_no_use_for_serves_the_others():
    record("a.wav", text := "Good morning?")
    manifest = f"name,text,audio,live\nwritten,{text},a.wav,\nbare,,a.wav,\nlive,,a.wav,yes\n"
    assert statuses(manifest, format="fap", signing=True, clarity="casual") == ["made"] * 3
    for name, options in {
        "written.fap": {"text": text, "signing": True, "clarity": "casual"},
        "bare.fap": {"clarity": "casual"},
        "live.fap": {"live": True},
    }.items():
        mimika.sync("a.wav", **options).save(name)
        assert (OUT / name).read_bytes() == Path(name).read_bytes(), name


@pytest.mark.parametrize(("out", "format"), [("in/made", "wav"), ("in", "vtt")])
def test_outputs_among_the_recordings_do_not_become_inputs(out, format):
    record("in/a.wav")
    assert statuses(source="in", out=out, format=format) == ["made"]
    assert statuses(source="in", out=out, format=format) == ["up to date"]


@pytest.mark.parametrize(
    "name",
    ["../x", "a/../../x", "..\\x", "/x", "C:x", "C:\\x", "a:b", "NUL", "com1.a", "aux/x", "a./x",
     ".mimika-batch/x", "x" * 252, "a\tb"],
)  # fmt: skip
def test_names_that_are_refused(name):
    with pytest.raises(MimikaError):
        file_name(name, ".vtt")


@given(st.text(st.sampled_from("./\\: aCONnul1\0é?<>\n\u200b"), max_size=8))
def test_no_name_leaves_the_folder_and_every_text_gives_a_name(text):
    if derived := name_from(text):
        assert len(file_name(derived, ".vtt").parts) == 1
    try:
        file = file_name(text, ".vtt")
    except MimikaError:
        return
    assert os.path.normpath(f"/out/{file}") == f"/out/{file}"
    assert PureWindowsPath("C:/out", file).parts == ("C:\\", "out", *file.parts)


@pytest.mark.parametrize(
    ("first", "second"),
    [("a", "a"), ("Pál", "pál"), ("é", "e\u0301"), ("a", "a.VTT"), ("A/b", "a\\B"),
     ("a", "a.vtt/b"), ("a.vtt/b", "a")],
)  # fmt: skip
def test_the_first_row_keeps_a_name(first, second):
    one, other = batch(f"name,text\n{first},One\n{second},Other\n")
    assert "taken by line 2" in other.message
    assert "One" in one.file.read_text()


@pytest.mark.skipif(os.name != "posix", reason="makes links")
def test_links_are_not_followed():
    Path("away").mkdir()
    OUT.mkdir()
    Path("away/kept").write_text("mine")
    (OUT / "door").symlink_to("../away")
    (OUT / "a.vtt").symlink_to("../away/kept")
    (OUT / "b.vtt").symlink_to("../away/new")
    (OUT / "c.vtt").hardlink_to("away/kept")
    found = statuses("name,text\ndoor/x,Hi\na,Hi\nb,Hi\nc,Hi\n", overwrite=True)
    assert found == ["failed", "failed", "failed", "made"]
    assert [path.read_text() for path in Path("away").iterdir()] == ["mine"]


def test_no_input_is_written_over():
    record("a.wav")
    shutil.copy("a.wav", "b.wav")
    before = Path("a.wav").read_bytes()
    manifest = "name,text,audio,fps,format\na,,a.wav\nb,Hi\nbad,,b.wav,fast\nm,Hi,,,csv\n"
    manifest += "batch-report,Hi,,,csv\n"
    results = batch(manifest, out=".", format="wav", speed=2, overwrite=True)
    assert ["is an input" in each.message for each in results] == [True, True, False, True, False]
    assert "taken by the report" in results[-1].message
    assert Path("a.wav").read_bytes() == Path("b.wav").read_bytes() == before
    assert Path("m.csv").read_text() == manifest


def test_a_file_that_is_not_as_a_batch_made_it_is_kept():
    batch("name,text\nedited,Hi\n")
    for name in ("edited", "own"):
        (OUT / f"{name}.vtt").write_text("mine")
    results = batch("name,text\nedited,Ho\nown,Ho\n")
    assert all("--overwrite" in each.message for each in results)
    assert [path.read_text() for path in OUT.glob("*.vtt")] == ["mine"] * 2
    assert [each.message for each in batch(overwrite=True)] == [
        "replaced a file that was there"
    ] * 2
    [other] = batch("name,text\nown,Ha\n", source="other.csv")
    assert other.message == "replaced the file made from m.csv"

    (OUT / "batch-report.csv").write_text("mine")
    with pytest.raises(MimikaError, match="no report"):
        batch()
    assert (OUT / "batch-report.csv").read_text() == "mine"


def test_a_stop_between_the_ledger_and_the_file_is_resumed(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    batch("name,text\na,Old\n")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ledger.Path, "mkdir", lambda path, **_: path == OUT and stop())
        patch.setattr(running, "make_job", lambda o, f, _: jobs.make_job(o, f, Path("draft.vtt")))
        batch("name,text\na,New\n")
    assert "Old" in (OUT / "a.vtt").read_text()
    assert statuses() == ["made"]
    assert "New" in (OUT / "a.vtt").read_text()


def test_a_ledger_that_is_busy_newer_or_damaged_is_refused():
    batch("text\nHi\n")
    with ledger.open_ledger(OUT), pytest.raises(MimikaError, match="another batch"):
        batch()
    path = OUT / ledger.HOME / "ledger.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    for content, cause in [(path.read_bytes(), "newer"), (b"rubbish" * 100, "damaged")]:
        path.write_bytes(content)
        with pytest.raises(MimikaError, match=cause):
            batch()
        assert path.read_bytes() == content


def test_the_manual_runs():
    Path("words.csv").write_text(examples("batch.md", "csv")[0], encoding="utf-8")
    record("takes/halt.wav", "Halt! Who goes there?")
    Path("takes/halt.txt").write_text("Halt! Who goes there?")
    for line in examples("batch.md", "sh")[0].splitlines():
        assert main([*line.split()[1:], "--size", "32x32", "--fps", "1"]) == 0, line
    exec(examples("batch.md", "python")[0], {})
    assert Path("videos/animais/borboleta.mp4").is_file()
    assert Path("lips/halt.json").is_file()
