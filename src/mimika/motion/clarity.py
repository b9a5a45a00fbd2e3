"""How plainly the head speaks: from 0, casual, to 1, as an interpreter mouths."""

import numpy as np

from mimika.errors import MimikaError

CLARITIES = {"casual": 0.0, "clear": 0.5, "exaggerated": 1.0}
DEFAULT_CLARITY = CLARITIES["clear"]


def parse_clarity(clarity: str | float) -> float:
    """The number for a name such as "clear", or for a number from 0 to 1 in any form."""
    text = str(clarity).strip().lower()
    try:
        number = CLARITIES[text] if text in CLARITIES else float(text.replace(",", "."))
    except ValueError:
        number = np.nan
    if not 0 <= number <= 1:
        names = ", ".join(CLARITIES)
        raise MimikaError(f"clarity must be {names} or a number from 0 to 1, not {clarity!r}")
    return number


def vigour(clarity: float) -> float:
    """The factor on how far the jaw and lips move."""
    return float(np.interp(clarity, list(CLARITIES.values()), (0.7, 1.0, 1.3)))


def sluggishness(clarity: float) -> float:
    """The factor on how far in time a sound colours its neighbours."""
    return float(np.interp(clarity, list(CLARITIES.values()), (1.15, 1.0, 0.75)))


def haste(clarity: float) -> float:
    """How far sounds take the postures of running speech, and not their careful ones."""
    return float(np.interp(clarity, list(CLARITIES.values()), (1.0, 1.0, 0.0)))
