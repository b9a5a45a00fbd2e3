"""Make the lips meet, or the lower one meet the teeth, whatever else the face is doing.

The slit of the mouth is a row of facing vertices. Each has three shapes, which carry it and the
lip behind it 1 mm along x, y and z. Their weights are measured on the posed face, so a contact is
exact, and the lips never pass through each other.
"""

import numpy as np

from mimika.arrays import Floats, smoothstep

LIP_SHARES = np.array([-0.3, 0.7])
"""How much of a gap the upper and the lower lip each close. The lower one does most of the work."""

BITE_SPAN = (0.4, 0.8)
"""The lip is on the teeth out to the first share of the half-width, and free from the second."""

BITE_POWERS = np.array([1, 1, 3])
"""The lip finds its height before it draws back, and so goes round the teeth's edge."""


def nudges(upper: Floats, lower: Floats, bite_line: Floats, close: Floats, bite: Floats) -> Floats:
    """How far each vertex of the slit must move, as (frames, 2 lips, columns, 3) millimetres.

    `upper` and `lower` are the posed (frames, columns, 3) edges of the lips, and `bite_line` is
    the (columns, 3) edge of the upper teeth above them. `close` and `bite` run from 0 to 1.
    """
    close, bite = close[:, None, None], bite[:, None, None]
    on_teeth, beside_teeth = bite_shares(bite_line)
    to_teeth = (bite_line - lower) * on_teeth * bite**BITE_POWERS

    gap = upper - (lower + to_teeth)
    seal = np.maximum(close, bite * beside_teeth)
    closing = gap * seal
    closing[..., 1] = np.where(gap[..., 1] < 0, gap[..., 1], closing[..., 1])

    moves: Floats = closing[:, None] * LIP_SHARES[:, None, None]
    moves[:, 1] += to_teeth
    return moves


def bite_shares(bite_line: Floats) -> tuple[Floats, Floats]:
    """In a full bite, how far each of the (columns, 1) goes to the teeth, and how far it closes.

    Beside the teeth the lips meet, so that the air of an /f/ has only the middle to pass.
    """
    across = np.abs(bite_line[:, :1]) / bite_line[:, 0].max()
    return smoothstep(BITE_SPAN[1], BITE_SPAN[0], across), smoothstep(BITE_SPAN[0], 1, across)
