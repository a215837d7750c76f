"""Making the fixed sizes of an input symbolic again, to ask what else would work."""

from __future__ import annotations

from collections.abc import Mapping

from shapelint.graph import Node
from shapelint.inference import Analysis, Shape
from shapelint.inference.inputs import SPATIAL_NAMES, resolve_inputs
from shapelint.inference.layout import spatial_input_axes
from shapelint.inference.propagator import Propagator
from shapelint.input_spec import InputSpec
from shapelint.symbolic import Size, Symbol, symbol, symbols_of


def freed_inputs(
    analysis: Analysis, spatial: bool
) -> tuple[dict[str, Shape | None], dict[Symbol, int]]:
    """The inputs with the file's dynamic sizes symbolic again, and the spatial ones if asked.

    With them come the sizes that the new symbols had.
    """
    own, _ = resolve_inputs(analysis.graph, InputSpec())
    axes = spatial_input_axes(analysis) if spatial else {}
    shapes = [*own.values(), *analysis.inputs.values()]
    taken = {s.name for shape in shapes for size in shape or () for s in symbols_of(size)}
    made: dict[tuple[str, int], Size] = {}
    point: dict[Symbol, int] = {}

    def freed(name: str, axis: int, size: Size) -> Size:
        declared = (own[name] or (0,) * (axis + 1))[axis]
        if not isinstance(size, int) or (
            isinstance(declared, int) and axis not in axes.get(name, ())
        ):
            return size
        if isinstance(declared, int):
            letter = SPATIAL_NAMES.get(len(axes[name]), "D" * 99)[axes[name].index(axis)]
        else:
            letter = str(declared)
        # Axes share a symbol where they agree in name and in size.
        if (letter, size) not in made:
            is_first = not isinstance(declared, int) and not any(key[0] == letter for key in made)
            made[letter, size] = declared if is_first else symbol(_unused(letter, taken))
            point.update(dict.fromkeys(symbols_of(made[letter, size]), size))
        return made[letter, size]

    inputs: dict[str, Shape | None] = {
        name: None if shape is None else tuple(freed(name, *each) for each in enumerate(shape))
        for name, shape in analysis.inputs.items()
    }
    return inputs, point


def weight_sizes(analysis: Analysis) -> Mapping[tuple[Node, str], int]:
    """The size of every layer's weights, as building the model at this input would make them."""
    met_sizes = Propagator(analysis.graph, analysis.scenario).met_sizes()
    return {**met_sizes, **analysis.scenario.built_sizes}


def _unused(stem: str, taken: set[str]) -> str:
    names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(taken) + 2))
    name = next(each for each in names if each not in taken)
    taken.add(name)
    return name
