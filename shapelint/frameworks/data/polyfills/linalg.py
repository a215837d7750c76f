"""The decompositions of `scipy.linalg` that weights are made from."""

from typing import Any

from ...intrinsics import native, np


def _factors(a: Any, *shapes: Any) -> Any:
    dtype = a.dtype if a.dtype in (np.float32, np.float64) else native.varies("it is promoted")
    return tuple(np.empty((*a.shape[:-2], *each), dtype) for each in shapes)


def qr(a: Any) -> Any:
    rows, columns = a.shape[-2:]
    return _factors(a, (rows, rows), (rows, columns))


def lu(a: Any) -> Any:
    rows, columns = a.shape[-2:]
    inner = min(rows, columns)
    return _factors(a, (rows, rows), (rows, inner), (inner, columns))
