"""`data[i : i + n]` has n items even where the tensor `i` is a random draw."""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

from shapelint.tracing.recorder import Argument, Array, Recorder, Storage

from .table import Lowering

# By a sum's name: that of the scalar that it started from, and what was added since.
_SUMS: WeakKeyDictionary[Storage, dict[str, tuple[str, int]]] = WeakKeyDictionary()


def _origin(scalar: Array) -> tuple[str, int]:
    return _SUMS.get(scalar.storage, {}).get(scalar.name, (scalar.name, 0))


def noting_offset(add: Lowering, rec: Recorder, left: Argument, right: Argument) -> Any:
    result = add(rec, left, right)
    if type(right) is int and isinstance(result, Array) and result.sizes == ():
        start, added = _origin(left)
        _SUMS.setdefault(result.storage, {})[result.name] = start, added + right
    return result


def at_start(rec: Recorder, window: slice) -> slice:
    """A window of the same length at 0. One at a drawn place is taken to lie inside its tensor."""
    if isinstance(window.start, Array) and isinstance(window.stop, Array):
        (first, low), (second, high) = _origin(window.start), _origin(window.stop)
        if first == second and low < high and rec.values(window.start) is None:
            return slice(None, high - low, window.step)
    return window
