"""NumPy's random generators, which draw what the functions of `numpy.random` do."""

from typing import Any

from ...intrinsics import np


class RandomState:
    __immutable__ = True

    def __init__(self, seed: Any = None) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(np.random, "randint" if name == "integers" else name)


default_rng = Generator = RandomState
