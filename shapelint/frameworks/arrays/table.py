"""A library's modelled functions. Each takes a `Recorder`, then the real function's arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

Lowering: TypeAlias = Callable[..., Any]
_Lowering = TypeVar("_Lowering", bound=Lowering)


class Table(dict[str, Lowering]):
    """By dotted name. A method is `torch.Tensor.view`, and a property `torch.Tensor.@shape`."""

    def __init__(self, **places: str) -> None:
        """For each keyword of `lowers`, the modules and classes that it stands for."""
        self._places = places

    def lowers(self, **names: str) -> Callable[[_Lowering], _Lowering]:
        """Register a function, as in `@lowers(both="flatten", F="relu gelu")`."""

        def register(function: _Lowering) -> _Lowering:
            for place, listed in names.items():
                for prefix in self._places[place].split():
                    self.update({f"{prefix}.{name}": function for name in listed.split()})
            return function

        return register
