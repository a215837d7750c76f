"""The layers of einops."""

from typing import Any

from ...intrinsics import einops
from .module import Module


class Rearrange(Module):
    _spelling: Any = {}

    def __init__(self, pattern: str, **axes_lengths: Any) -> None:
        self.pattern, self.axes_lengths = pattern, axes_lengths

    def forward(self, input: Any) -> Any:
        return einops.rearrange(input, self.pattern, **self.axes_lengths)


class Reduce(Rearrange):
    def __init__(self, pattern: str, reduction: str, **axes_lengths: Any) -> None:
        super().__init__(pattern, **axes_lengths)
        self.reduction = reduction

    def forward(self, input: Any) -> Any:
        return einops.reduce(input, self.pattern, self.reduction, **self.axes_lengths)


def parse_shape(x: Any, pattern: str) -> Any:
    names = pattern.split()
    at = names.index("...") if "..." in names else len(names)
    sizes = {
        **dict(zip(names[:at], x.shape, strict=False)),
        **dict(zip(names[:at:-1], x.shape[::-1], strict=False)),
    }
    return {name: size for name, size in sizes.items() if name != "_" and not name.isdigit()}
