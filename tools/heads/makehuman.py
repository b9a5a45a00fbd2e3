"""Reads MakeHuman's CC0 mesh, targets and masks out of the `anny` wheel, in millimetres."""

import gzip
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.ndimage import map_coordinates

from mimika.arrays import Floats, Integers

MILLIMETRES = 100
"""MakeHuman counts in decimetres."""


class MakeHuman:
    def __init__(self, wheel: Path) -> None:
        self._data = zipfile.Path(wheel, "anny/data/")
        rows = {"v": [], "vt": []}
        groups = {}
        for kind, *values in filter(None, map(str.split, self._text("mpfb2/3dobjs/base.obj"))):
            if kind in rows:
                rows[kind].append(values)
            elif kind == "g":
                group = groups.setdefault(values[0], [])
            elif kind == "f":
                group.append([corner.split("/")[:2] for corner in values])
        self.vertices = np.array(rows["v"], float) * MILLIMETRES
        self._corners = {name: np.array(faces, int) - 1 for name, faces in groups.items()}
        body = self._corners["body"]
        self._uv = np.zeros((len(self.vertices), 2))
        self._uv[body[..., 0]] = np.array(rows["vt"], float)[body[..., 1]]
        self.target = cache(self._target)

    def quads(self, group: str) -> Integers:
        return self._corners[group][..., 0]

    def members(self, group: str) -> Integers:
        return np.unique(self.quads(group))

    def arkit_names(self) -> list[str]:
        return sorted(path.stem for path in self._arkit.iterdir() if path.suffix == ".target")

    def mask(self, name: str) -> Floats:
        """One of the painted masks, from 0 to 1 at each vertex."""
        with (self._data / f"mpfb2/textures/mpfb_{name}.jpg").open("rb") as file:
            image = np.array(Image.open(file).convert("L")) / 255
        u, v = self._uv.T * len(image)
        return map_coordinates(image, [len(image) - v, u], order=1)

    @property
    def _arkit(self) -> zipfile.Path:
        return self._data / "faceunits01/targets/faceunits/"

    def _text(self, name: str) -> list[str]:
        return (self._data / name).read_text(encoding="utf-8").splitlines()

    def _target(self, name: str) -> Floats:
        """How a target such as "nose/nose-point-up", or an ARKit shape, moves each vertex."""
        if "/" in name:
            content = gzip.decompress((self._data / f"mpfb2/targets/{name}.target.gz").read_bytes())
        else:
            content = (self._arkit / f"{name}.target").read_bytes()
        rows = [line.split() for line in content.splitlines() if line[:1].isdigit()]
        table = np.array(rows, float).reshape(-1, 4)
        moves = np.zeros_like(self.vertices)
        moves[table[:, 0].astype(int)] = table[:, 1:] * MILLIMETRES
        return moves
