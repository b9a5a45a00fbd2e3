"""Measure tracking, analysis and training: the figures of docs/video.md and docs/speakers.md.

    python benchmarks/video.py [PART ...] [--grid FOLDER] [--speaker MODEL]

The parts `speaker` and `three-way` need FOLDER, which holds GRID's videos of speaker s1. `speaker`
writes MODEL, and `three-way` reads it. All but `speed` and `naming` need ../shared/lipreading.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from fractions import Fraction
from importlib import import_module
from itertools import cycle, islice, product
from pathlib import Path

import av
import numpy as np
from PIL import Image

import mimika
from mimika.face.head import HEADS
from mimika.formats.pictures import read_pictures
from mimika.motion.expressions import BASE_EMOTIONS
from mimika.motion.markers import MARKERS
from mimika.vision.points import BROWS, EYES, MOUTH
from mimika.vision.puppet import OPENING, WIDTH, total

LIPREADING = Path(__file__).resolve().parents[2] / "shared" / "lipreading"
SMALL = (320, 360)
SENTENCES = ("The train leaves at six.", "My sister found the keys.", "Put it on the blue table.")
TRAINING_CLIPS = 200
"""Ten minutes."""
VISEMES = {
    "а": "AA AE AH AY AW", "е": "EH EY ER", "о": "AO OW OY", "у": "UW UH W", "і и": "IY IH",
    "й": "Y", "ш ж ч дж": "SH ZH CH JH", "к г х ґ": "K G NG HH", "п б м": "P B M", "в ф": "F V",
    "т д н л": "T D N L TH DH", "с з ц дз": "S Z", "р": "R",
}  # fmt: skip
"""The English phones that are taken for each Ukrainian viseme. Model-labelled."""


def the_judge():
    sys.path.insert(0, str(LIPREADING))
    return import_module("judge")


def clips_of(split):
    return [clip for clip in the_judge().load_clips(LIPREADING) if clip.split == split]


def filmed():
    """The clips that come with their video."""
    clips = the_judge().load_clips(LIPREADING)
    pairs = ((clip, LIPREADING / "video" / f"{clip.speaker}_{clip.name}.mpg") for clip in clips)
    return [(clip, path) for clip, path in pairs if path.exists()]


def faps(animation):
    animation.save("out.fap", fps=25)
    return the_judge().read_fap(Path("out.fap"))[1]


def lips(table, clip):
    return the_judge().resample(the_judge().mouth(table), clip.times)


def film(pictures, path, quality, fps=25):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, {"crf": str(quality), "preset": "veryfast"})
        for index, picture in enumerate(pictures):
            if not index:
                stream.codec_context.width, stream.codec_context.height = picture.size
            frame = av.VideoFrame.from_image(picture)
            frame.pts, frame.time_base = index, Fraction(1, fps)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def images(path):
    return (Image.fromarray(picture.pixels) for picture in read_pictures(Path(path)))


def real(_):
    clips, paths = zip(*filmed(), strict=True)
    tables = [faps(mimika.track(path)) for path in paths]
    curves = list(map(lips, tables, clips))
    for column, name in enumerate(("opening", "width")):
        print(
            f"{name}_r on {len(clips)} clips: {the_judge().correlation(clips, curves, column):.3f}"
        )

    changes = {
        "turned by 15 degrees": lambda image: image.rotate(15, Image.Resampling.BICUBIC),
        "at half size": lambda image: image.reduce(2),
    }
    groups = {"mouth": MOUTH, "eyes": EYES, "brows": BROWS, "head": (48, 49, 50)}
    before = np.vstack(tables)
    for (name, change), quality in product(changes.items(), (4, 18)):
        videos = (film(map(change, images(path)), "changed.mp4", quality) for path in paths)
        after = np.vstack([faps(mimika.track(video)) for video in videos])
        shares = np.abs(after - before).mean(axis=0) / np.maximum(np.ptp(before, axis=0), 1)
        parts = (
            f"{g} {shares[[*n]].mean():.1%} ({shares[[*n]].max():.1%})" for g, n in groups.items()
        )
        print(f"{name}, crf {quality}, mean change over range (worst FAP):", ", ".join(parts))
        for label, parts in (("opening", OPENING), ("width", WIDTH)):
            pairs = (np.split(total(each, parts), len(paths)) for each in (before, after))
            own = [np.abs(a - b).mean() / np.ptp(a) for a, b in zip(*pairs, strict=True)]
            print(f"  {label}, over its range in the same clip: {np.mean(own):.1%}")


def visemes(_):
    group_of = {phone: name for name, phones in VISEMES.items() for phone in phones.split()}
    said, named, faces = [], [], Counter()
    for clip, path in filmed():
        analysis = mimika.analyze(path)
        faces.update(analysis.emotions.names + analysis.markers.names + ["frames"] * len(clip.lips))
        for phone, start, end in clip.phones:
            if phone in group_of:
                said.append(group_of[phone])
                named.append(analysis.visemes.names[round((start + end) / 2 * analysis.track.fps)])
    said, right = np.array(said), np.equal(said, named)
    recalls = {str(name): round(float(right[said == name].mean()), 2) for name in np.unique(said)}
    print(f"visemes at the middles of {len(said)} phones: {right.mean():.2f} right")
    print(f"  mean over {len(recalls)} groups {np.mean(list(recalls.values())):.2f}: {recalls}")
    print(f"  always naming the commonest: {max(Counter(said).values()) / len(said):.2f}")
    shares = (faces[name] / faces["frames"] for name in ("neutral", "none"))
    print("frames of these plain readers with no emotion {:.2f}, no marker {:.2f}".format(*shares))


def loop(_):
    judge, clips = the_judge(), clips_of("others")
    direct, tracked = [], []
    for clip, head in zip(clips, cycle(HEADS)):
        animation = mimika.load(judge.write_textgrid(clip.phones, Path("in.TextGrid")), head=head)
        animation.save("loop.mp4", size=SMALL, fps=25)
        direct.append(lips(faps(animation), clip))
        tracked.append(lips(faps(mimika.track("loop.mp4", head=head)), clip))
    for column, name in enumerate(("opening", "width")):
        pairs = zip(clips, direct, tracked, strict=True)
        r = [np.corrcoef(a[c.spoken, column], b[c.spoken, column])[0, 1] for c, a, b in pairs]
        print(f"{name} through pixels, {len(r)} clips: r {np.mean(r):.3f}, least {min(r):.3f}")
    print("from .fap:", judge.score(clips, direct))
    print("from pixels:", judge.score(clips, tracked))


def naming(_):
    names = [*BASE_EMOTIONS, *MARKERS]
    clips, frames, extra = Counter(), {}, Counter()
    for seed, (head, name) in enumerate(product(HEADS, names), start=100):
        tag = "marker" if name in MARKERS else "emotion"
        text, mark = SENTENCES[seed % len(SENTENCES)], f'<{tag} name="{name}">{{}}</{tag}>'
        texts = {
            "in a pause": 'So. <break time="0.6s"/>' + mark.format('<break time="1s"/>'),
            "in speech": 'So. <break time="0.6s"/>' + mark.format(text),
            "throughout": mark.format(text) if name in MARKERS else text,
        }
        analyses = {}
        for way, words in texts.items():
            emotion = name if words == text else None
            animation = mimika.say(words, head=head, seed=seed, emotion=emotion)
            animation.save("face.mp4", size=SMALL, fps=15)
            shown = animation.spans
            start, end = (shown[0].start, shown[0].end) if shown else (0, animation.speech.duration)
            analyses[way] = mimika.analyze("face.mp4"), slice(round(start * 15), round(end * 15))
            if way == "in a pause" and name in BASE_EMOTIONS:
                pictures = list(images("face.mp4"))
                pictures[0].save("rest.png")
                pictures[round((start + end) / 2 * 15)].save("face.png")
                analyses["image"] = mimika.analyze("face.png"), slice(1)
                analyses["image, --neutral"] = (
                    mimika.analyze("face.png", neutral="rest.png"),
                    slice(1),
                )
        for way, (analysis, span) in analyses.items():
            given = analysis.parts[tag].names[span]
            other = analysis.parts["emotion" if tag == "marker" else "marker"].names[span]
            right = Counter(given).most_common(1)[0][0] == name
            clips[way] += right
            extra[way] += Counter(other).most_common(1)[0][0] not in ("neutral", "none")
            frames.setdefault(way, []).append(given.count(name) / len(given))
            if not right:
                print(f"  missed {way}: {head}, {name}: {Counter(given).most_common(2)}")
    for way, shares in frames.items():
        print(
            f"{way}: {clips[way]} of {len(shares)} clips, {np.mean(shares):.2f} of frames;", end=" "
        )
        print(f"{extra[way]} also get a name of the other kind")


def child(*arguments):
    """The seconds, the CPU seconds and the peak megabytes of a command."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "mimika", *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: mimika {arguments[0]}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def speed(_):
    """Children do all the work here, since a child starts with its parent's peak of memory."""
    child("say", " ".join(SENTENCES), "-o", "720.mp4", "--size", "1280x720", "--fps", "25")
    results = []
    for frames in (200, 2000):
        with av.open("720.mp4") as source, av.open("long.mp4", "w") as target:
            stream = target.add_stream_from_template(source.streams.video[0])
            packets = [bytes(packet) for packet in source.demux(video=0) if packet.size]
            for index, data in enumerate(islice(cycle(packets), frames)):
                packet = av.Packet(data)
                packet.stream, packet.time_base = stream, Fraction(1, 25)
                packet.pts = packet.dts = index
                target.mux(packet)
        results.append(child("track", "long.mp4", "-o", "long.fap"))
        print("{} frames: {:.1f} s, {:.1f} CPU s, {:.0f} MB".format(frames, *results[-1]))
    wall, cpu, _ = np.subtract(*results[::-1])
    print(f"after start-up: {1800 / wall:.0f} frames a second, {1800 / cpu:.0f} a CPU second")
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores; this script {own:.0f} MB")


def speaker(args):
    clips = clips_of("train")
    chosen = (clips[i * len(clips) // TRAINING_CLIPS] for i in range(TRAINING_CLIPS))
    spent = child("train", *(args.grid / f"{clip.name}.mpg" for clip in chosen), "-o", args.speaker)
    print("training: {:.0f} s, {:.0f} CPU s, {:.0f} MB".format(*spent))


def three_way(args):
    judge, clips = the_judge(), clips_of("same")
    rows = {
        "real lips": lambda: [clip.lips for clip in clips],
        "from video": lambda: [
            lips(faps(mimika.track(args.grid / f"{c.name}.mpg")), c) for c in clips
        ],
        "from sound": lambda: judge.animate(clips, "audio"),
        "from sound, --speaker": lambda: judge.animate(clips, "audio", speaker=args.speaker),
        "live": lambda: judge.animate(clips, "live"),
        "live, --speaker": lambda: judge.animate(clips, "live", speaker=args.speaker),
    }
    for name, curves in rows.items():
        print(f"{name}:", judge.score(clips, curves()))


PARTS = {
    "speed": speed,
    "speaker": speaker,
    "real": real,
    "visemes": visemes,
    "loop": loop,
    "naming": naming,
    "three-way": three_way,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--grid", type=lambda text: Path(text).absolute())
    parser.add_argument("--speaker", type=lambda text: Path(text).absolute(), default="s1.speaker")
    args = parser.parse_args()
    needy = {"speaker", "three-way"}
    wanted = set(args.parts) or PARTS.keys() - (set() if args.grid else needy)
    if wanted - PARTS.keys() or (wanted & needy and not args.grid):
        parser.error(f"the parts are {', '.join(PARTS)}; speaker and three-way need --grid")
    warnings.simplefilter("ignore", mimika.VideoWarning)
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, part in PARTS.items():
            if name in wanted:
                print(f"== {name}")
                part(args)


if __name__ == "__main__":
    main()
