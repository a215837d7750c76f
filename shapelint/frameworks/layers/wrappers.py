"""Layers that hold other layers, or code that we never run."""

from __future__ import annotations

from collections.abc import Mapping

from shapelint.limits import MAX_NODES
from shapelint.tracing.builder import Label

from .catalog import layer_type
from .dense import dense
from .kinds import ANYTHING, SHAPE, Unfit, list_of
from .layer import ONE_OR_MORE, WRAPPED, Call, LayerType, Tensors
from .parameters import Parameter

# The domain of layers that have no lowering. A plugin gives one a shape rule under its class name.
CUSTOM = "keras"

LAYER = Parameter(WRAPPED, "layer module")
STAGES = Parameter(list_of(WRAPPED, "a list of layers", MAX_NODES), "layers")
DECLARED = Parameter(ANYTHING, "output_shape")


def opaque(call: Call, domain: str = CUSTOM) -> Tensors:
    """A node named for the layer's class, with its configuration as attributes."""
    if call.builder.propagates:  # and so gives up here, where it can say why
        call.fail("it is not modelled")
    origin = call.layer.origin
    attributes = {name: _frozen(value) for name, value in call.layer.arguments.items()}
    label = Label(call.name, origin, call.part_of)
    return call.builder.add(origin.type, domain, call.inputs, attributes, call.outputs_read, label)


OPAQUE = LayerType(opaque)


@layer_type(LAYER, keras="TimeDistributed", inputs=ONE_OR_MORE)
def time_distributed(call: Call) -> Tensors:
    layer = call.need(LAYER)
    if layer.type.lower is dense:  # which works on the last axis as it is
        return call.wrapping(layer).lower()
    folded = [tensor for each in call.inputs for tensor in call.piece([each]).emit("FoldTime")]
    results = call.piece(folded).wrapping(layer).lower()
    return call.emit("UnfoldTime", [*call.inputs[:1], *results], outputs=len(results))


@layer_type(LAYER, keras="SpectralNormalization", ignores="power_iterations")
def spectral_normalization(call: Call) -> Tensors:
    return call.wrapping(call.need(LAYER)).lower()


@layer_type(STAGES, keras="Pipeline")
def pipeline(call: Call) -> Tensors:
    tensors = call.inputs
    for number, stage in enumerate(call.need(STAGES), 1):
        tensors = call._replace(layer=stage, name=f"{call.name}/{number}", inputs=tensors).lower()
    return call.expose(tensors)


@layer_type(
    DECLARED,
    keras="Lambda TorchModuleWrapper",
    ignores="function mask arguments module",
    inputs=ONE_OR_MORE,
)
def declared(call: Call) -> Tensors:
    """Code stands behind it, so all that we know is the output shape that it may declare."""
    shapes = _declared_shapes(call.get(DECLARED))
    if shapes is None or len(shapes) < call.outputs_read:
        return opaque(call)
    if call.layer.origin.type == "TorchModuleWrapper":  # whose shapes include the batch
        shapes = tuple(shape[1:] for shape in shapes)
    return call.emit("Declared", outputs=len(shapes), shapes=shapes)


def _declared_shapes(value: object) -> tuple[tuple[int | None, ...], ...] | None:
    """One shape or several. Anything else, such as a function that computes one, is None."""
    listed = [value] if isinstance(value, int) else value
    for candidate in ([listed], listed):
        try:
            shapes = list_of(SHAPE, "").parse(candidate)
        except Unfit:
            continue
        if not any(isinstance(size, str) for shape in shapes for size in shape):
            return tuple(
                tuple(size if isinstance(size, int) and size >= 0 else None for size in shape)
                for shape in shapes
            )
    return None


def _frozen(value: object) -> object:
    """A value as attributes hold them, with tuples for lists."""
    if type(value) is list:
        return tuple(map(_frozen, value))
    if isinstance(value, Mapping):
        return {name: _frozen(each) for name, each in value.items()}
    return value
