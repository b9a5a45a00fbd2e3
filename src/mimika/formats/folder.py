"""The files that a model names. They must lie in its own folder, or below it."""

import io
import os
import re
import warnings
from pathlib import Path

from PIL import Image

from mimika.errors import MimikaError

TEXTURE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")
MAX_TEXELS = 8192 * 8192
MAX_MODEL_TEXELS = 4 * MAX_TEXELS


def beside(model: Path, name: str, line: int | None = None) -> Path:
    """The file that `model` calls `name`, found in any letter case, as on Windows."""
    shown = f"{model}{f', line {line}' if line else ''}: {name[:200]!r}"
    if re.match(r"[A-Za-z][\w+.-]*:|[/\\]", name) or "\0" in name:
        raise MimikaError(f"{shown} is a URL or a full path; put the file in the model's folder")
    outside = MimikaError(f"{shown} is outside the model's folder; put the file in it")
    steps = Path(os.path.normpath(name.replace("\\", "/"))).parts
    if ".." in steps:
        raise outside
    path = model.parent
    try:
        for step in steps:
            alike = (entry for entry in path.iterdir() if entry.name.lower() == step.lower())
            path = path / step if (path / step).exists() else next(alike, path / step)
            if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(model.parent)):
                raise outside
        if path.is_file():
            return path
    except (OSError, ValueError):
        pass
    raise MissingFileError(f"{shown} is missing from the model's folder")


class MissingFileError(MimikaError):
    """A model names a file that its folder does not hold."""


def read_texture(source: Path | bytes, label: object) -> Image.Image:
    """A picture as RGB, or as RGBA if it has clear parts. `label` names it in an error."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(
                io.BytesIO(source) if isinstance(source, bytes) else source, formats=TEXTURE_FORMATS
            ) as image,
        ):
            if image.width * image.height > MAX_TEXELS:
                raise MimikaError(f"{label}: a texture has at most {MAX_TEXELS:,} pixels")
            return image.convert("RGBA" if image.has_transparency_data else "RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        kinds = ", ".join(TEXTURE_FORMATS)
        raise MimikaError(f"{label}: the texture is damaged, or is not one of {kinds}") from None


class Textures(dict[Path, Image.Image]):
    """The textures of one model, each read when it is first asked for."""

    def __missing__(self, path: Path) -> Image.Image:
        self[path] = read_texture(path, path)
        if sum(image.width * image.height for image in self.values()) > MAX_MODEL_TEXELS:
            raise MimikaError(
                f"{path}: a model's textures have at most {MAX_MODEL_TEXELS:,} pixels"
            )
        return self[path]
