import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import pytest

import mimika
from mimika.cli import main

MIMIKA = [sys.executable, "-m", "mimika"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return sorted(path.name for path in Path().iterdir())


def test_options_do_what_they_do_in_python():
    options = "--lang pt_br --head child --clarity casual --seed 3 --fps 25 --speed 0.5"
    assert main(["say", "Bom dia!", "-o", "cli.fap", "-o", "cli.wav", *options.split()]) == 0
    animation = mimika.say("Bom dia!", lang="pt-BR", head="child", clarity=0, seed=3)
    animation.save("python.fap", "python.wav", fps=25, speed=0.5)
    for extension in ("fap", "wav"):
        assert Path(f"cli.{extension}").read_bytes() == Path(f"python.{extension}").read_bytes()


def test_numbers_may_have_a_decimal_comma():
    assert main(["say", "Hi", "-o", "cli.fap", "--speed", "0,5", "--fps", "29,97"]) == 0
    mimika.say("Hi").save("python.fap", speed=0.5, fps=29.97)
    assert Path("cli.fap").read_bytes() == Path("python.fap").read_bytes()


def test_captions_with_no_words_say_how_to_get_them(capsys):
    mimika.say("Hi").save("hi.wav")
    command = ["sync", "hi.wav", "--captions", "-o", "x.vtt"]
    assert main(command) == 0
    assert "--text, or use --transcribe" in capsys.readouterr().err
    assert main([*command, "--text", "Hi"]) == 0
    assert not capsys.readouterr().err


def test_a_file_is_said_and_its_textgrid_converted():
    Path("text.txt").write_text("Мама\r\n", encoding="utf-16")
    assert main(["say", "-f", "text.txt", "--lang", "uk", "-o", "x.TextGrid"]) == 0
    options = "--size 64x48 --fps 10 --view front,mouth --cues --captions --still"
    assert main(["convert", "x.TextGrid", "-o", "x.mp4", "-o", "x.vtt", *options.split()]) == 0
    assert "Мама" in Path("x.vtt").read_text(encoding="utf-8")
    with av.open("x.mp4") as container:
        (stream,) = container.streams
        assert stream.average_rate == 10
        assert next(container.decode(stream)).to_image().size == (64, 48)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give a command"),
        (["sing"], "invalid choice"),
        (["say", "hi"], "-o/--output"),
        (["say", "-o", "x.fap"], "TEXT -f/--file"),
        (["say", "hi", "-o", "x.fap", "--fps", "many"], "--fps"),
        (["say", "hi", "-o", "x.fap", "--speed", "nan"], "speed must"),
        (["say", "hi", "-o", "x.fap", "--clarity", "9"], "clarity must"),
        (["say", "hi", "-o", "x.fap", "--lang", "klingonese"], "unknown language"),
        (["say", "hi", "-o", "x.fap", "-o", "two\nlines.xyz"], "use one of"),
        (["say", "hi", "-o", "nowhere/x.fap"], "no folder"),
        (["say", "", "-o", "x.fap"], "nothing to say"),
        (["say", "?!… 😀", "-o", "x.fap"], "nothing to say"),
        (
            ["say", "नमस्ते", "--lang", "hi", "--captions", "-o", "x.fap", "-o", "x.mp4"],
            "cannot draw",
        ),
        (["say", "banana " * 30, "-o", "x.fap", "-o", "x.png"], "to 120 sounds"),
        (["say", "-f", "absent.txt", "-o", "x.fap"], "absent.txt"),
        (["say", "-f", "in.vtt", "-o", "in.vtt"], "it is the input"),
        (["convert", "absent.TextGrid", "-o", "x.fap"], "absent.TextGrid"),
        (["convert", "in.vtt", "-o", "x.fap"], "reads .TextGrid"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(capfd, arguments, cause):
    Path("in.vtt").write_text("mine")
    assert main(arguments) == 2
    output, errors = capfd.readouterr()
    assert not output
    assert cause in errors
    assert errors.count("\n") == 1
    assert files() == ["in.vtt"]
    assert Path("in.vtt").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [("--help", {"numpy"}), ("say Hello -o x.fap", {"numba", "av", "PIL", "tqdm"})],
)
def test_slow_imports_wait_until_they_are_needed(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "mimika", *arguments.split()]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "argparse" in imported
    assert not imported & unwanted


@posix
def test_a_terminal_shows_progress_and_ctrl_c_leaves_nothing():
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [*MIMIKA, "say", "Mama made muffins. " * 60, "-o", "x.mp4", "--size", "64x64"]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        shown = os.read(screen, 4096)
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        while not shown.endswith(b"\n"):
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 130
    assert b" frames/s" in shown
    assert shown.endswith(b"mimika: interrupted\r\n")
    assert shown.count(b"\n") == 1
    assert files() == []


@posix
@pytest.mark.parametrize("extension", ["mp4", "webm", "gif", "png", "wav", "fap"])
def test_a_write_that_runs_out_of_room_gets_one_line(capfd, extension):
    import resource

    command = ["say", "Hi", "-o", f"x.{extension}", "--size", "64x64", "--fps", "10"]
    assert main(command) == 0
    before = Path(f"x.{extension}").read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        status = main(command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 2
    assert capfd.readouterr().err == f"mimika: cannot write 'x.{extension}': File too large\n"
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_an_install_folder_may_have_spaces_and_accents(tmp_path):
    import espeakng_loader

    folder = tmp_path / "Área de trabalho" / "мої програми"
    for package in (mimika, espeakng_loader):
        shutil.copytree(Path(package.__file__).parent, folder / package.__name__)
    script = (
        "import mimika; print(ascii(mimika.__file__)); "
        "mimika.say('Olá', lang='pt').save('x.mp4', size='64x64', fps=5, captions=True)"
    )
    environment = os.environ | {"PYTHONPATH": str(folder)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert "rea de trabalho" in output
    with av.open("x.mp4") as container:
        assert [stream.type for stream in container.streams] == ["video", "audio"]
