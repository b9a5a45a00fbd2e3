"""Match two readings of the same words, which differ by a few sounds."""

import numpy as np


def match_sounds(first: list[str], second: list[str]) -> dict[int, int]:
    """For each sound of `second` that has one, the index of its counterpart in `first`.

    The match has the fewest edits. `difflib` would not do: it pairs the longest equal runs, which
    in a drill such as "pa pa pa pa" may be different repeats.
    """
    if first == second:
        return {index: index for index in range(len(first))}
    unlike = np.array(first, str)[:, None] != np.array(second, str)
    steps = np.arange(len(second) + 1)
    edits = steps + np.arange(len(first) + 1)[:, None]
    for row in range(len(first)):
        edits[row + 1, 1:] = np.minimum(edits[row, :-1] + unlike[row], edits[row, 1:] + 1)
        edits[row + 1] = np.minimum.accumulate(edits[row + 1] - steps) + steps

    matches = {}
    row, column = len(first), len(second)
    while row and column:
        # Of equal ways, leave out the later sound: espeak adds its glides after a vowel.
        if edits[row, column] == edits[row, column - 1] + 1:
            column -= 1
        elif edits[row, column] == edits[row - 1, column] + 1:
            row -= 1
        else:
            row, column = row - 1, column - 1
            matches[column] = row
    return matches
