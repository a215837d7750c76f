"""The table of modelled functions. Each takes a `Recorder`, then the real function's arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

# By dotted name. A method is `torch.Tensor.view`, and a property `torch.Tensor.@shape`.
FUNCTIONS: dict[str, Callable[..., Any]] = {}

_PLACES = {
    "torch": ("torch",),
    "Tensor": ("torch.Tensor",),
    "both": ("torch", "torch.Tensor"),
    "F": ("torch.nn.functional",),
    "np": ("numpy",),
    "ndarray": ("numpy.ndarray",),
    "layer": ("native",),  # what only the polyfills of `torch.nn` call
}


def lowers(**names: str) -> Callable[[_Function], _Function]:
    """Register a function, as in `@lowers(both="flatten", F="relu gelu", linalg="norm")`."""

    def register(function: _Function) -> _Function:
        for place, listed in names.items():
            for prefix in _PLACES.get(place, (place if place == "einops" else f"torch.{place}",)):
                FUNCTIONS.update({f"{prefix}.{name}": function for name in listed.split()})
        return function

    return register
