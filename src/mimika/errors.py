"""The one exception that bad input raises, and the warnings."""

from collections.abc import Iterable


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that a mistaken one is most like."""
    from difflib import SequenceMatcher

    typed = name[:100].lower()
    return max(known, key=lambda other: SequenceMatcher(None, typed, other.lower()).ratio())


class MimikaError(Exception):
    """Input that Mimika cannot use. The message is one line, and names the cause."""


class WrongScriptError(MimikaError):
    """A text that is not written as its language is. `lang` is one that may be meant."""

    lang: str | None = None


def too_long(what: str, seconds: float) -> MimikaError:
    limit = f"{seconds / 3600:g} hours" if seconds > 3600 else f"{seconds / 60:g} minutes"
    return MimikaError(f"{what} lasts over {limit}: split it")


class BatchWarning(UserWarning):
    """Something in a manifest or a folder that a batch leaves out. The message is one line."""


class TranscriptWarning(UserWarning):
    """A place where a transcript does not match the recording. The message is one line."""

    start: float = 0.0
    end: float = 0.0
    """Seconds. They are equal where words are not heard at all."""
    written: str = ""
    """Empty for speech that the transcript lacks."""


class UnplayedWarning(UserWarning):
    """What a file asks for that a head cannot do. The message is one line."""


class VideoWarning(UserWarning):
    """Something in a video that makes its result less than it could be. The message is one line."""
