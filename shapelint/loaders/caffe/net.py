"""From a Caffe net to a graph: the layers of its TEST phase, joined by their blobs."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from shapelint.errors import LoadError
from shapelint.frameworks.caffe.layers import find_layer
from shapelint.frameworks.layers.layer import Call, Layer
from shapelint.graph import Framework, Graph, Input, Origin
from shapelint.input_spec import InputSpec
from shapelint.tracing.builder import Collector, check_node_count

from .inputs import data_inputs, net_inputs
from .prototxt import Message

_MOST_STAGES = 16
_WORDS = {"in_features": "", "in_channels": "", "ceil_mode": "round_mode"}


class _State(NamedTuple):
    """What a layer's `include` and `exclude` rules are held against."""

    phase: str
    level: int
    stages: frozenset[str]

    def meets(self, rule: Message) -> bool:
        phase, least, most = (rule.one(each) for each in ("phase", "min_level", "max_level"))
        return (
            (phase is None or str(phase) in (self.phase, str(int(self.phase == "TEST"))))
            and not (isinstance(least, int) and self.level < least)
            and not (isinstance(most, int) and self.level > most)
            and self.stages.issuperset(rule.texts("stage"))
            and self.stages.isdisjoint(rule.texts("not_stage"))
        )

    def keeps(self, layer: Message) -> bool:
        if rules := layer.messages("include"):
            return any(map(self.meets, rules))
        return not any(map(self.meets, layer.messages("exclude")))


def layers_of(net: Message) -> list[Message]:
    """In any of the three syntaxes. The oldest wraps all but the blobs in a further `layer`."""
    layers = net.messages("layer") + net.messages("layers")
    check_node_count(len(layers))
    for layer in layers:
        for inner in layer.messages("layer"):
            layer.update(inner)
    return _without_padding_layers(layers)


def _without_padding_layers(layers: list[Message]) -> list[Message]:
    """Caffe folds the oldest syntax's padding layers into the windows that read them."""
    kept = []
    paddings: dict[str, Message] = {}  # by their top
    for layer in layers:
        for padding in (paddings[each] for each in layer.texts("bottom") if each in paddings):
            if layer.one("type") not in ("conv", "pool") or len(layer["bottom"]) > 1:
                raise LoadError("only a conv or a pool can read a padding layer", layer.line)
            layer["bottom"] = padding.texts("bottom")
            layer.message("layer")["pad"] = padding.get("pad", [0])
        is_padding = "layer" in layer and layer.one("type") == "padding"
        for top in layer.texts("top"):
            paddings.pop(top, None)
            if is_padding:
                paddings[top] = layer
        if not is_padding:
            kept.append(layer)
    return kept


def build_graph(net: Message, layers: list[Message], wanted: InputSpec) -> Graph:
    inputs, builder = net_inputs(net), Collector()
    blobs = {each.name: each.name for each in inputs}  # the latest tensor in each
    unread = dict.fromkeys(blobs)
    names: Counter[str] = Counter()
    for layer in _in_phase(net, layers, inputs):
        bottoms, tops = layer.texts("bottom"), layer.texts("top")
        name = str(layer.one("name") or next(iter(tops), layer.one("type")))
        names[name] += 1
        name = name if names[name] == 1 else f"{name}@{names[name] - 1}"
        for blob in bottoms:
            unread.pop(blob, None)
        if (fed := data_inputs(layer, wanted)) is not None:
            inputs += fed
            outputs = tuple(tops)
        else:
            # A blob written in place keeps its name for the first of its values.
            outputs = tuple(f"{top}@{name}" if top in bottoms else top for top in tops)
            reads = tuple(blobs.get(each, each) for each in bottoms)
            call = Call(builder, _read_layer(layer), name, reads, outputs_read=len(tops))
            builder.add_as(outputs or (f"{name}@top",), call.lower)
        blobs.update(zip(tops, outputs, strict=True))
        unread.update(dict.fromkeys(tops))
    return Graph(
        inputs,
        builder.nodes,
        [blobs[each] for each in unread],
        builder.constants,
        framework=Framework.CAFFE,
        is_built=True,
    )


def _in_phase(net: Message, layers: list[Message], inputs: list[Input]) -> list[Message]:
    """The layers of the TEST phase. A net that is whole only in a stage, or in TRAIN, gets that."""
    stated = net.message("state")
    level, own = stated.one("level"), frozenset(stated.texts("stage"))
    stages = [
        stage for each in layers for r in each.messages("include") for stage in r.texts("stage")
    ]
    choices = [own, *(own | {stage} for stage in [*dict.fromkeys(stages)][:_MOST_STAGES])]
    nets = [
        [*filter(_State(phase, level if isinstance(level, int) else 0, choice).keeps, layers)]
        for phase in ("TEST", "TRAIN")
        for choice in choices
    ]

    def has_data(kept: list[Message]) -> bool:
        return bool(inputs) or any("bottom" not in each for each in kept)

    return next(filter(has_data, nets), nets[0])


def _read_layer(layer: Message) -> Layer:
    written = layer.one("type")
    if not isinstance(written, str):
        raise LoadError('this layer has no type; add one, such as `type: "ReLU"`', layer.line)
    kind, group = find_layer(written)
    # Only a layer's own group counts. One that we do not know keeps them all, for a plugin.
    groups = [group] if group else [name for name in layer if name.endswith("_param")]
    arguments: dict[str, object] = {}
    lines: dict[str, int] = {}
    for message in (each for name in [*groups, "layer"] for each in layer.messages(name)):
        arguments |= message.plain()
        lines |= message.lines
    origin = Origin(Framework.CAFFE, written, layer.line, spelling=_WORDS)
    return Layer(kind, arguments, origin, argument_lines=lines)
