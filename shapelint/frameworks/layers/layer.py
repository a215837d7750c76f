"""A layer as a file or source states it, and one call of it on its way to becoming nodes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn, TypeAlias, TypeVar, overload

from shapelint.errors import LoadError
from shapelint.graph import LAYER, Constant, Framework, Origin
from shapelint.limits import MAX_NODES
from shapelint.source import Span
from shapelint.tracing.builder import Builder, Label, output_name
from shapelint.tracing.builder import Tensors as Tensors

from .kinds import Unfit, dtype_named, instance_of
from .parameters import DATA_FORMAT, Parameter

_Value = TypeVar("_Value")

Lowering: TypeAlias = Callable[["Call"], Tensors]

POSITIONAL = "@args"  # the argument that carries a function's positional ones
_PLAIN = (str, int, float)

ONE, TWO, UP_TO_THREE = range(1, 2), range(2, 3), range(1, 4)
ONE_OR_MORE, TWO_OR_MORE = range(1, MAX_NODES), range(2, MAX_NODES)


class BadArgument(LoadError):
    """A layer cannot be lowered as it is stated."""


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

    def spelling(self, parameter: Parameter[object]) -> str:
        """The name that the file uses for `parameter`, or else the one its framework does."""
        for name in parameter.names:
            if name in self.arguments:
                return name
        return parameter.name_in(self.origin.framework)

    def described(self) -> Origin:
        """Its origin, with the word and the span of each setting.

        A loader's own `spelling` goes first, and "" there leaves a setting unnamed.
        """
        names: dict[str, str] = {}
        for each in self.type.parameters:
            if each.role and (each.role not in names or self.spelling(each) in self.arguments):
                names[each.role] = self.spelling(each)
        spans = {role: self.spans[name] for role, name in names.items() if name in self.spans}
        return self.origin._replace(
            spelling={role: w for role, w in (names | {**self.origin.spelling}).items() if w},
            settings={**self.origin.settings, **spans},
        )


WRAPPED = instance_of(Layer, "a layer", {"$ref": "#/$defs/entry"})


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
        value = self.layer.arguments.get(self.layer.spelling(parameter))
        if value is None:
            return default
        try:
            return parameter.kind.parse(value)
        except Unfit:
            self.refuse(parameter, f"must be {parameter.kind.description}, not {abridged(value)}")

    def need(self, parameter: Parameter[_Value]) -> _Value:
        value = self.get(parameter)
        if value is None:
            self.refuse(parameter, "is missing")
        return value

    def spelling(self, parameter: Parameter[object]) -> str:
        return self.layer.spelling(parameter)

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
        arguments = self.layer.arguments
        if domain == LAYER or arguments.get("activation"):
            stated["arguments"] = {  # `diff` compares activations and the like
                name: value for name, value in arguments.items() if isinstance(value, _PLAIN)
            }
            if dtype := dtype_named(arguments.get("dtype")):
                stated["dtype"] = dtype
        if self.is_reused:
            stated["is_reused"] = True
        sources = self.inputs if inputs is None else inputs
        label = Label(self.name, self.layer.described(), self.part_of)
        return self.builder.add(op, domain, sources, stated, outputs, label)

    def piece(self, inputs: Sequence[str] | None = None) -> Call:
        """A call for a step that the user does not see as a layer of its own."""
        name = self.builder.hidden_name(self.label)
        sources = self.inputs if inputs is None else tuple(inputs)
        return self._replace(name=name, inputs=sources, part_of=self.label)

    def wrapping(self, layer: Layer) -> Call:
        """This call, of the layer that a wrapper holds."""
        return self._replace(layer=layer)

    def constant(self, value: Constant) -> str:
        return self.builder.store(value, self.label)

    def expose(self, tensors: Tensors) -> Tensors:
        """Give the outputs of a nested model or a block this call's name."""
        calls = (self._replace(name=output_name(self.name, at)) for at in range(len(tensors)))
        return tuple(
            call.emit("Identity", [tensor], domain="")[0]
            for call, tensor in zip(calls, tensors, strict=True)
        )


def abridged(value: object) -> str:
    """A value from a file, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
