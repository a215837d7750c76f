"""Attention and recurrent layers, described alike whether they are one node or many."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shapelint.graph import LAYER
from shapelint.inference import Analysis, Basis, Step
from shapelint.inference.traits import Trait
from shapelint.symbolic import Size

from .arguments import argument
from .difference import Kind

_CELLS = {1: "plain RNN", 3: "GRU", 4: "LSTM"}  # by their gates
_MOST_HOPS = 8  # of scaling and masking, between a softmax and the products around it


class SequenceLayer(NamedTuple):
    kind: Kind
    step: Step
    settings: Mapping[str, object]  # by the words that a message uses; None where not known
    steps: Size | None = None  # the size of the axis that it runs along
    batch_first: bool | None = None  # where that is a setting of the layer
    depth: int = 0  # how many such layers the data has passed before it


def sequence_layers(analysis: Analysis, batch: Size) -> list[SequenceLayer]:
    """In order of depth. A stack gives one for each layer, and a bidirectional pair one in all."""
    found: dict[tuple[str, int], SequenceLayer] = {}
    depths: dict[str, int] = {}
    for step in analysis.steps:
        depth = max((depths.get(name, 0) for name in step.node.inputs), default=0)
        if not step.violations and step.shape is not None:
            for layer in _described(step, analysis, batch):
                if (step.name, depth) in found and step.node.part_of:  # Keras's Bidirectional
                    layer = layer._replace(
                        settings={**layer.settings, "direction": "bidirectional"}
                    )
                found[step.name, depth] = layer._replace(depth=depth)
                depth += 1
        depths.update(dict.fromkeys(filter(None, step.node.outputs), depth))
    return sorted(found.values(), key=lambda layer: (layer.depth, str(layer.settings)))


def _described(step: Step, analysis: Analysis, batch: Size) -> Iterator[SequenceLayer]:
    node, attributes = step.node, step.node.attributes
    shape = step.input_shape() or ()
    if node.domain == LAYER and node.op == "Recurrent":
        yield from _recurrent_layers(step)
    elif Trait.COMPOSITE in step.traits and node.op.endswith(("RNN", "GRU", "LSTM")):
        yield _recurrent_node(step)
    elif "heads" in attributes and node.domain == LAYER and len(shape) > 1:
        yield _attention_layer(step)
    elif Trait.COMPOSITE in step.traits and "attention" in node.op.lower() and len(shape) in (3, 4):
        heads = attributes.get("num_heads") or attributes.get("q_num_heads")
        if len(shape) == 4:
            keys = step.input_shape(1) or ()
            more = {"key heads": keys[1]} if len(keys) == 4 and isinstance(keys[1], int) else {}
            yield _attention(step, shape[1], shape[3], shape[2], **more)
        elif isinstance(heads, int) and heads > 0:
            yield _attention(step, heads, step.shape[-1] // heads if step.shape else None, shape[1])
    elif node.type.lower() == "softmax" and (layer := _written_out(step, analysis, batch)):
        yield layer


def _attention(
    step: Step, heads: object, size: object, steps: Size | None, **more: object
) -> SequenceLayer:
    settings = {"heads": heads, "head size": size}
    known = {name: value if isinstance(value, int) else None for name, value in settings.items()}
    more.setdefault("key heads", step.node.attributes.get("kv_num_heads"))
    return SequenceLayer(Kind.ATTENTION, step, known | more, steps)


def _attention_layer(step: Step) -> SequenceLayer:
    attributes, shape = step.node.attributes, step.input_shape() or ()
    heads, batch_first = attributes["heads"], attributes.get("batch_first")
    assert isinstance(heads, int)
    size = attributes.get("key_dim") or shape[-1] // heads
    more = {
        "key heads": attributes.get("key_heads", heads),
        "value size": attributes.get("value_dim", size),
        "feed-forward size": attributes.get("feedforward"),
        "norm_first": bool(argument(step, "norm_first")) if "feedforward" in attributes else None,
    }
    steps = shape[0 if batch_first is False else 1] if len(shape) == 3 else None
    layer = _attention(step, heads, size, steps, **more)
    return layer._replace(batch_first=None if batch_first is None else bool(batch_first))


def _written_out(softmax: Step, analysis: Analysis, batch: Size) -> SequenceLayer | None:
    """A softmax of the product of two tensors of data, which then weighs a third."""
    scores = _nearest_product(softmax, analysis, is_upstream=True)
    if not (scores and _nearest_product(softmax, analysis, is_upstream=False)):
        return None
    query, shape = scores.input_shape(), scores.shape
    if not query or not shape or len(shape) not in (3, 4):
        return None
    heads: Size | None = shape[1]
    if len(shape) == 3:  # the heads are folded into the batch, and a sample has to be told apart
        is_whole = batch != 0 and shape[-2] != batch and shape[0] % batch == 0
        heads = shape[0] // batch if is_whole else None
    return _attention(softmax, heads, query[-1], shape[-2])


def _nearest_product(start: Step, analysis: Analysis, is_upstream: bool) -> Step | None:
    level = [start]
    for _ in range(_MOST_HOPS):
        if is_upstream:
            found = [analysis.producer(name) for each in level for name in each.node.inputs]
        else:
            found = [s for each in level for s in analysis.consumers(each.node.outputs[0])]
        steps = [s for s in dict.fromkeys(found) if s and s.outputs]
        for step in steps:
            operands = [each for each in step.inputs if each and each.basis is Basis.DATA]
            if Trait.DENSE in step.traits and len(operands) == 2:
                return step
        level = [
            s for s in steps if Trait.DENSE not in s.traits and s.outputs[0].basis is Basis.DATA
        ]
    return None


def _recurrent_layers(step: Step) -> Iterator[SequenceLayer]:
    attributes, shape = step.node.attributes, step.input_shape() or (None, None)
    cells, batch_first = attributes["cells"], bool(attributes.get("batch_first"))
    assert isinstance(cells, tuple)
    direction = "reverse" if argument(step, "go_backwards") else "forward"
    for gates, units, width, biases in cells:
        settings = {
            "cell": _CELLS[gates],
            "units": units,
            "direction": "bidirectional" if attributes["directions"] == 2 else direction,
            "output size": width if width != units else "its units",
            "reset_after": biases == 2 if gates == 3 and biases else None,
        }
        yield SequenceLayer(Kind.RECURRENT, step, settings, shape[batch_first], batch_first)


def _recurrent_node(step: Step) -> SequenceLayer:
    op, attributes = step.node.op, step.node.attributes
    cell = next(name for name in _CELLS.values() if op.endswith(name.split()[-1]))
    settings = {
        "cell": cell,
        "units": (step.shape or (None,))[-1],
        "direction": attributes.get("direction", "forward"),
        "output size": "its units",
        "reset_after": bool(attributes.get("linear_before_reset")) if cell == "GRU" else None,
    }
    shape = step.input_shape() or (None, None)
    return SequenceLayer(Kind.RECURRENT, step, settings, shape[bool(attributes.get("layout"))])
