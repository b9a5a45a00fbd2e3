"""python -m tools.acoustic DATA COMMAND. docs/acoustic-model.md gives the commands in order."""

import argparse
import os
from functools import partial
from pathlib import Path

import numpy as np

from . import augment, corpora, evaluate, export, labels, restore, seed, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("restore", help="start from the package's network, not from nothing")
    commands.add_parser("prepare", help="decode the corpora, and make the first labels")
    commands.add_parser("align", help="time every clip's phones with the model as it is")
    training = commands.add_parser("train", help="go on training for some minutes")
    training.add_argument("minutes", type=float)
    training.add_argument("--rates", type=float, nargs=2, default=(1, 1), metavar=("FROM", "TO"))
    training.add_argument("--workers", type=int, default=os.cpu_count())
    commands.add_parser("export", help="write the ONNX files into the package")
    commands.add_parser("evaluate", help="score the package's files on the speech held out")
    args = parser.parse_args()
    data, weights = args.data, args.data / "network.pt"

    if args.command == "restore":
        train.save(restore.restore(), weights)
    elif args.command == "prepare":
        clips = corpora.gather(data)
        labels.transcribe(clips)
        if not weights.exists():
            seed.seed(clips, data)
        corpora.save(clips, data)
    elif args.command == "align":
        clips = corpora.load(data)
        labels.realign(clips, partial(train.listen, train.load(weights)))
        corpora.save(clips, data)
    elif args.command == "train":
        rng = np.random.default_rng()
        tapes = labels.tapes(corpora.load(data), rng)
        print(
            {
                name: f"{len(tape.samples) / corpora.RATE / 3600:.2f} h"
                for name, tape in tapes.items()
            },
            flush=True,
        )
        others = augment.backgrounds(data, tapes, rng)
        train.train(weights, tapes, others, train.Plan(args.minutes * 60, args.rates, args.workers))
    elif args.command == "export":
        export.export(train.load(weights))
    else:
        evaluate.report(corpora.load(data), data)


if __name__ == "__main__":
    main()
