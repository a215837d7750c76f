"""The table of layer types, by the names that each framework gives them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import NamedTuple

from .layer import ONE, LayerType, Lowering
from .parameters import Parameter

_FAMILIES = (
    "convolutions",
    "pools",
    "borders",
    "resizing",
    "dense",
    "normalization",
    "activations",
    "reshaping",
    "merging",
    "recurrent",
    "attention",
    "preprocessing",
    "wrappers",
)


class Definition(NamedTuple):
    """A layer type with its names, in which `#` stands for a rank of 1, 2 or 3."""

    type: LayerType
    family: str
    keras: tuple[str, ...]
    torch: tuple[str, ...]
    other: tuple[str, ...]  # Caffe's, ONNX's, and those of plain functions

    @property
    def names(self) -> tuple[str, ...]:
        return self.keras + self.torch + self.other


_definitions: list[Definition] = []


def layer_type(
    *parameters: Parameter[object],
    keras: str = "",
    torch: str = "",
    other: str = "",
    ignores: str = "",
    inputs: range = ONE,
) -> Callable[[Lowering], Lowering]:
    """Register a function as the lowering of the layers so named."""

    def register(lower: Lowering) -> Lowering:
        kind = LayerType(lower, parameters, tuple(ignores.split()), inputs=inputs)
        family = lower.__module__.rpartition(".")[2]
        names = (tuple(each.split()) for each in (keras, torch, other))
        _definitions.append(Definition(kind, family, *names))
        return lower

    return register


@cache
def definitions() -> list[Definition]:
    for family in _FAMILIES:
        import_module(f"{__package__}.{family}")
    return sorted(_definitions, key=lambda each: _FAMILIES.index(each.family))


@cache
def keras_types() -> Mapping[str, LayerType]:
    """The built-in layers of Keras, by class name."""
    return dict(pair for each in definitions() for pair in ranked(each.type, each.keras))


@cache
def all_types() -> Mapping[str, LayerType]:
    return dict(pair for each in definitions() for pair in ranked(each.type, each.names))


def ranked(kind: LayerType, names: Iterable[str]) -> Iterator[tuple[str, LayerType]]:
    for name in names:
        if "#" not in name:
            yield name, kind
            continue
        for rank in (1, 2, 3):
            yield name.replace("#", str(rank)), kind._replace(rank=rank)
