"""Functions that only source calls. Each takes a `Recorder`, then the real function's arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

# By path, as in `tf.nn.conv2d_transpose` or `ops.zeros`. Those under `native.` are for polyfills.
FUNCTIONS: dict[str, Callable[..., Any]] = {}


def lowers(**names: str) -> Callable[[_Function], _Function]:
    """Register a function, as in `@lowers(tf="zeros random.normal", ops="zeros")`."""

    def register(function: _Function) -> _Function:
        for root, listed in names.items():
            FUNCTIONS.update({f"{root}.{name}": function for name in listed.split()})
        return function

    return register
