"""Binary glTF: a head that plays its morph targets. `formats/gltf/` holds the parts."""

from pathlib import Path

from mimika.formats.gltf.avatars import Avatar, animate
from mimika.formats.gltf.baking import bake
from mimika.formats.gltf.playing import read
from mimika.formats.heads import find_head
from mimika.formats.options import Take

__all__ = ["read", "write"]


def write(take: Take, path: Path) -> None:
    head, motion = find_head(take.options.head), take.frames()
    (animate(head, motion) if isinstance(head, Avatar) else bake(head, motion)).save(path)
