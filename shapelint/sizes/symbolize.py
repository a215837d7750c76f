"""Making the fixed sizes of an input symbolic again, to ask what else would work."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice

from shapelint.graph import Framework, Node
from shapelint.graph import dtype as types
from shapelint.inference import Analysis, Shape
from shapelint.inference.facts import Slides
from shapelint.inference.inputs import SPATIAL_NAMES, is_channels_last, resolve_inputs
from shapelint.inference.propagator import Propagator
from shapelint.inference.provenance import Axis, ancestry
from shapelint.input_spec import InputSpec
from shapelint.symbolic import Size, Symbol, symbol, symbols_of

_WINDOWS_TRACED = 8


def sliding_input_axes(analysis: Analysis) -> dict[str, list[int]]:
    """For each input that windows slide over, the axes along which they do."""
    windows = (step for step in analysis.steps if isinstance(step.fact, Slides))
    starts = [
        Axis(step.node.inputs[0], axis)
        for step in islice(windows, _WINDOWS_TRACED)
        if isinstance(step.fact, Slides)
        for axis in step.fact.axes
    ]
    reached = ancestry(analysis, starts)
    traced = {
        name: [axis for axis in range(1, len(shape or ())) if axis in reached.get(name, ())]
        for name, shape in analysis.inputs.items()
    }
    return {name: axes for name, axes in traced.items() if axes}


def spatial_input_axes(analysis: Analysis) -> dict[str, list[int]]:
    """For each input, the axes that windows slide along, or else those that look like it."""
    found = sliding_input_axes(analysis)
    for source in analysis.graph.inputs:
        shape = analysis.inputs[source.name] or ()
        if source.name in found:
            continue
        if len(shape) > 3:
            framework = analysis.graph.framework
            last = framework is Framework.TENSORFLOW or (
                framework is Framework.ONNX and is_channels_last(shape, framework)
            )
            found[source.name] = [*range(2 - last, len(shape) - last)]
        elif len(shape) == 3 or (len(shape) == 2 and source.dtype in types.INTEGERS):
            found[source.name] = [1]
    return found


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
    sizing = Propagator(analysis.graph, analysis.scenario)
    sizing.run()
    return {**sizing.met_sizes, **analysis.scenario.built_sizes}


def _unused(wish: str, taken: set[str]) -> str:
    names = (wish if number == 1 else f"{wish}_{number}" for number in range(1, len(taken) + 2))
    name = next(each for each in names if each not in taken)
    taken.add(name)
    return name
