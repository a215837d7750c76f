"""NumPy's random generators, which draw what the functions of `numpy.random` do."""

import random
from typing import Any

from ...intrinsics import native, np


def shuffle(x: Any, axis: Any = 0) -> None:
    if not native.is_known(x):
        return
    if isinstance(x, np.ndarray):
        x.sort()  # to us, that too only moves values
    elif isinstance(x, list):
        random.shuffle(x)


class RandomState:
    __immutable__ = True

    def __init__(self, seed: Any = None) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(np.random, name)


class Generator:
    __immutable__ = True

    def __init__(self, bit_generator: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(
            np.random, f"_{name}" if name in ("integers", "choice", "permuted") else name
        )


def default_rng(seed: Any = None) -> Any:
    return Generator(seed)
