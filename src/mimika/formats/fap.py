"""MPEG-4 facial animation parameters, as text.

Players disagree on a parameter that a frame leaves out, so every frame has them all, but for
the two high-level ones: visemes and expressions.
"""

from pathlib import Path

import numpy as np

from mimika.face.head import load_head
from mimika.face.mpeg4 import measure_faps
from mimika.formats.heads import built_in
from mimika.formats.options import Take

VERSION = "2.1"
HIGH_LEVEL, LOW_LEVEL = 2, 66
MASK = " ".join("0" * HIGH_LEVEL + "1" * LOW_LEVEL)


def write(take: Take, path: Path) -> None:
    motion = take.frames()
    faps = measure_faps(load_head(built_in(take.options.head)), motion)[:, HIGH_LEVEL:]
    frame = f"{MASK}\n%d{' %d' * LOW_LEVEL}\n"
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write(f"{VERSION} mimika {motion.fps:g} {len(motion)}\n")
        for number, values in enumerate(np.rint(faps).astype(np.int32)):
            file.write(frame % (number, *values.tolist()))
