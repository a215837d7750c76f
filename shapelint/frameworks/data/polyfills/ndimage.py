"""`scipy.ndimage`."""

from typing import Any

from ...intrinsics import native, np
from .images import _computed


def rotate(
    input: Any,
    angle: Any,
    *,
    reshape: Any = True,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0,
    prefilter: Any = True,
) -> Any:
    if not reshape:
        return input.copy()
    if not native.is_known(input.ndim):
        return native.batches.with_first_sizes(input, ())
    return np.zeros((_computed(), _computed(), *input.shape[2:]), input.dtype)


def zoom(
    input: Any,
    zoom: Any,
    *,
    order: Any = 3,
    mode: Any = "constant",
    cval: Any = 0,
    prefilter: Any = True,
    grid_mode: Any = False,
) -> Any:
    if not native.is_known(zoom):
        return native.unknown("the factors of a zoom are not known", object)
    is_listed = isinstance(zoom, tuple | list)
    if not native.is_known(input.ndim):
        if not is_listed:
            return native.batches.with_first_sizes(input, ())
        return np.zeros([_computed() for _ in zoom], input.dtype)
    factors = zoom if is_listed else np.full(input.ndim, zoom).tolist()
    message = "has {} factors, but gets {}"
    native.refuse("zoom", len(factors) == input.ndim, message, len(factors), input.shape)
    sizes = [size * by for size, by in zip(input.shape, factors, strict=False)]
    return np.zeros(
        [round(n) if native.is_fixed(n > 1) else _computed() for n in sizes], input.dtype
    )
