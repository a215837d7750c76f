"""Layers that come in 1, 2 and 3 dimensions."""

from typing import Any

from ...intrinsics import native


def _ranked(stem: str, base: Any) -> Any:
    """`Conv1d`, `Conv2d` and `Conv3d` for "Conv". `base` may be a class for each rank."""
    bases = base if isinstance(base, tuple) else (base,) * 3
    return [type(f"{stem}{n}d", (bases[n - 1],), {"_rank": n}) for n in (1, 2, 3)]


class _Lazy:
    """It is made at its first call, for the channels that it then gets."""

    __lacks__ = "cls_to_become has_uninitialized_params initialize_parameters"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._waiting: Any = args, kwargs
        self.weight = native.weight(0, dtype=kwargs.get("dtype"))

    def forward(self: Any, input: Any, *more: Any) -> Any:
        built: Any = super()
        if self._waiting is not None:
            (args, kwargs), self._waiting = self._waiting, None
            dtype = self.weight.dtype
            built.__init__(input.shape[self._channel_axis()], *args, **kwargs)
            self.to(dtype)
        return built.forward(input, *more)


def _lazy(*layers: Any) -> Any:
    return [type(f"Lazy{each.__name__}", (_Lazy, each), {}) for each in layers]
