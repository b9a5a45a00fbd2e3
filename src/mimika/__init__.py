"""A talking head that deaf and hard-of-hearing people can lip-read."""

from importlib import import_module
from typing import TYPE_CHECKING

from mimika.errors import MimikaError

__all__ = ["Animation", "MimikaError", "load", "say"]

# These need numpy, so each is imported when it is first asked for.
_HOMES = {"Animation": "mimika.animation", "load": "mimika.sources", "say": "mimika.sources"}

if TYPE_CHECKING:
    from mimika.animation import Animation
    from mimika.sources import load, say
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'mimika' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
