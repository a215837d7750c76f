"""A layer as a file states it, and one call of it on its way to becoming nodes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn, TypeAlias, TypeVar, overload

from shapelint.errors import LoadError
from shapelint.graph import LAYER, Constant, Framework, Graph, Input, Node, Origin
from shapelint.graph.nested import leaves
from shapelint.limits import MAX_NODES
from shapelint.source import Span

from .kinds import Unfit, instance_of
from .parameters import DATA_FORMAT, Parameter
from .values import Unknown, dtype_named

_Value = TypeVar("_Value")

# The names of tensors, in order.
Tensors: TypeAlias = tuple[str, ...]
Lowering: TypeAlias = Callable[["Call"], Tensors]

POSITIONAL = "@args"  # the argument that carries a function's positional ones

ONE, TWO, UP_TO_THREE = range(1, 2), range(2, 3), range(1, 4)
ONE_OR_MORE, TWO_OR_MORE = range(1, MAX_NODES), range(2, MAX_NODES)


class BadArgument(LoadError):
    """A layer cannot be lowered as the file states it."""


class UnknownArgument(BadArgument):
    """The layer may be sound, but it needs an argument that is `UNKNOWN`."""


class LayerType(NamedTuple):
    lower: Lowering
    parameters: tuple[Parameter[object], ...] = ()
    ignored: tuple[str, ...] = ()  # arguments that it accepts, and that bear on no shape
    rank: int | None = None  # the spatial axes that its name states
    inputs: range = ONE  # how many it takes


class Built(NamedTuple):
    """What a file tells of the weights of a layer."""

    input_shapes: tuple[tuple[int | None, ...], ...] = ()  # that they were made for
    kernel: tuple[int, ...] = ()
    was_called: bool = False  # so Keras has accepted the rank of its input


class Layer(NamedTuple):
    type: LayerType
    arguments: Mapping[str, object]
    origin: Origin
    built: Built = Built()
    argument_lines: Mapping[str, int] = {}
    size: int = 1  # how many layers one call expands to
    spans: Mapping[str, Span] = {}  # where each argument's value is written


WRAPPED = instance_of(Layer, "a layer", {"$ref": "#/$defs/entry"})


def output_name(call: str, index: int) -> str:
    return f"{call}:{index}" if index else call


def check_node_count(count: int, line: int | None = None) -> None:
    if count > MAX_NODES:
        raise LoadError(f"the model expands to more than {MAX_NODES:,} layers, the limit", line)


class Builder:
    """Collects the nodes and constants of a graph."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.constants: dict[str, Constant] = {}
        self._tensor_count = 0
        self._hidden_count = 0
        self._inlined_count = 0

    def add(
        self,
        name: str,
        op: str,
        inputs: Sequence[str],
        outputs: int,
        attributes: Mapping[str, object],
        domain: str,
        origin: Origin,
        part_of: str,
    ) -> Tensors:
        self._tensor_count += outputs
        check_node_count(self._tensor_count, origin.line)
        names = tuple(output_name(name, index) for index in range(outputs))
        node = Node(name, op, tuple(inputs), names, attributes, domain, origin, part_of=part_of)
        self.nodes.append(node)
        return names

    def count(self, inlined: int) -> None:
        """Count the parts of a function against the limit, since calls can multiply them."""
        self._inlined_count += inlined
        check_node_count(self._inlined_count // 2)

    def subgraph(self, inputs: Sequence[str], fill: Callable[[], Sequence[str]]) -> Graph:
        """The nodes that `fill` adds, as a graph of their own with the outputs that it returns."""
        outer, self.nodes = self.nodes, []
        try:
            outputs = fill()
            return Graph([Input(name, None) for name in inputs], self.nodes, [*outputs])
        finally:
            self.nodes = outer

    def hidden_name(self, label: str) -> str:
        self._hidden_count += 1
        return f"{label}#{self._hidden_count}"


class Call(NamedTuple):
    """One use of a layer: its arguments by kind, and the means to add its nodes."""

    builder: Builder
    layer: Layer
    name: str
    inputs: Tensors
    part_of: str = ""  # the wrapper that this call is a hidden piece of
    is_reused: bool = False  # whether an earlier call has counted the weights
    outputs_read: int = 1  # by later layers; for those that do not say how many they have

    def lower(self) -> Tensors:
        arguments = self.layer.arguments
        if not (self.is_keras and arguments.get("activation") == "glu" and len(self.inputs) == 1):
            return self.layer.type.lower(self)
        # Alone among the activations, it changes the shape.
        plain = self.layer._replace(arguments={**arguments, "activation": None})
        return self.emit("Halve", self.piece().wrapping(plain).lower(), axis=-1)

    def lower_as(self, outputs: Tensors) -> None:
        """Lower the call, for a format in which its outputs have names of their own."""
        nodes, first = self.builder.nodes, len(self.builder.nodes)
        names = dict(zip(self.lower(), outputs, strict=False))
        for node in nodes[first:]:
            node.outputs = tuple(names.get(each, each) for each in node.outputs)

    @property
    def label(self) -> str:
        return self.part_of or self.name

    @property
    def framework(self) -> Framework:
        return self.layer.origin.framework

    @property
    def is_keras(self) -> bool:
        return self.framework is Framework.TENSORFLOW

    @property
    def channels_last(self) -> bool:
        layout = self.get(DATA_FORMAT)
        return self.is_keras if layout is None else layout.endswith(("last", "c"))

    # Arguments

    @overload
    def get(self, parameter: Parameter[_Value]) -> _Value | None: ...

    @overload
    def get(self, parameter: Parameter[_Value], default: _Value) -> _Value: ...

    def get(self, parameter: Parameter[_Value], default: _Value | None = None) -> _Value | None:
        value = self.layer.arguments.get(self.spelling(parameter))
        if value is None:
            return default
        try:
            return parameter.kind.parse(value)
        except Unfit:
            if any(leaves(value, Unknown)):
                raise UnknownArgument(f"{self.spelling(parameter)} is not known") from None
            self.refuse(parameter, f"must be {parameter.kind.description}, not {abridged(value)}")

    def need(self, parameter: Parameter[_Value]) -> _Value:
        value = self.get(parameter)
        if value is None:
            self.refuse(parameter, "is missing")
        return value

    def spelling(self, parameter: Parameter[object]) -> str:
        """The name that the file uses for `parameter`, or else the one its framework does."""
        for name in parameter.names:
            if name in self.layer.arguments:
                return name
        return parameter.name_in(self.framework)

    def per_axis(
        self, parameter: Parameter[object], values: tuple[_Value, ...], rank: int
    ) -> tuple[_Value, ...]:
        """`values` for each of `rank` axes, where a lone one stands for all."""
        if len(values) not in (1, rank):
            axes = "1 axis" if rank == 1 else f"{rank} axes"
            self.refuse(parameter, f"has {len(values)} entries, but the layer works on {axes}")
        return values * (rank // len(values))

    def built_size(self, axis: int, index: int = 0) -> int | None:
        """The size of an input's axis when the weights were made, if the file records it."""
        shapes = self.layer.built.input_shapes
        shape = shapes[index] if index < len(shapes) else ()
        return shape[axis] if -len(shape) <= axis < len(shape) else None

    def refuse(self, parameter: Parameter[object], complaint: str) -> NoReturn:
        name = self.spelling(parameter)
        self.fail(f"{name} {complaint}", self.layer.argument_lines.get(name))

    def fail(self, cause: str, line: int | None = None) -> NoReturn:
        origin = self.layer.origin
        raise BadArgument(f"{self.label} ({origin.type}): {cause}", line or origin.line)

    # Nodes

    def emit(
        self,
        op: str,
        inputs: Sequence[str] | None = None,
        /,
        *,
        outputs: int = 1,
        domain: str = LAYER,
        **attributes: object,
    ) -> Tensors:
        """Add the node that gives this call's outputs. Attributes that are None are left out."""
        stated = {name: value for name, value in attributes.items() if value is not None}
        if domain == LAYER or self.layer.arguments.get("activation"):
            stated["arguments"] = self.layer.arguments  # `diff` compares activations and the like
            if dtype := dtype_named(self.layer.arguments.get("dtype")):
                stated["dtype"] = dtype
        if self.is_reused:
            stated["is_reused"] = True
        sources = self.inputs if inputs is None else inputs
        return self.builder.add(
            self.name, op, sources, outputs, stated, domain, self.origin(), self.part_of
        )

    def piece(self, inputs: Sequence[str] | None = None) -> Call:
        """A call for a step that the user does not see as a layer of its own."""
        name = self.builder.hidden_name(self.label)
        sources = self.inputs if inputs is None else tuple(inputs)
        return self._replace(name=name, inputs=sources, part_of=self.label)

    def wrapping(self, layer: Layer) -> Call:
        """This call, of the layer that a wrapper holds."""
        return self._replace(layer=layer)

    def constant(self, value: Constant) -> str:
        name = self.builder.hidden_name(self.label)
        self.builder.constants[name] = value
        return name

    def expose(self, tensors: Tensors) -> Tensors:
        """Give the outputs of a nested model or a block this call's name."""
        for index, tensor in enumerate(tensors):
            self._replace(name=output_name(self.name, index)).emit("Identity", [tensor], domain="")
        return tuple(output_name(self.name, index) for index in range(len(tensors)))

    def origin(self) -> Origin:
        """The layer's origin, with the word and the span of each setting.

        A loader's own `spelling` goes first, and "" there leaves a setting unnamed.
        """
        layer = self.layer
        names: dict[str, str] = {}
        for each in layer.type.parameters:
            if each.role and (each.role not in names or self.spelling(each) in layer.arguments):
                names[each.role] = self.spelling(each)
        spans = {role: layer.spans[name] for role, name in names.items() if name in layer.spans}
        return layer.origin._replace(
            spelling={role: w for role, w in (names | {**layer.origin.spelling}).items() if w},
            settings={**layer.origin.settings, **spans},
        )


def abridged(value: object) -> str:
    """A value from a file, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
