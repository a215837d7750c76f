"""The ranks at which torch's functions take their input, the usual one first."""

from __future__ import annotations

import re

_WINDOW = re.compile(r"(?:conv|conv_transpose|pool)([123])d")
_ANY = (2, 3, 4, 1, 5)
_RANKS = {
    "embedding": (2, 1, 3, 4, 0),
    "layer_norm": (3, 2, 4, 1, 5),
    "batch_norm": (4, 2, 3, 5),
    "group_norm": (4, 3, 5, 2),
    "instance_norm": (4, 3, 5, 2),
    "interpolate": (4, 3, 5),
    "pixel_shuffle": (4, 3, 5),
    "recurrent": (3, 2),
}


def ranks_for(function: str, known: int = 0) -> tuple[int, ...]:
    """`known` counts the first axes whose sizes are known, as a batch's and a window's are."""
    if function.endswith(".linear"):  # the features are seldom one of those
        return tuple(sorted(_ANY, key=lambda rank: rank <= known))
    if window := _WINDOW.search(function):
        return int(window[1]) + 2, int(window[1]) + 1
    return _RANKS.get(function.rpartition(".")[2], ())
