"""From the subgraphs of a .tflite file to graphs."""

from __future__ import annotations

import struct
from collections import Counter
from functools import partial

from flatbuffers import flexbuffers  # type: ignore[import-untyped]

from shapelint.frameworks.layers.layer import Built, Call, Layer, LayerType, Tensors
from shapelint.frameworks.tensorflow.raw_ops import lower_raw
from shapelint.frameworks.tensorflow.raw_ops.control_flow import emit_if, emit_loop
from shapelint.frameworks.tensorflow.raw_ops.table import RawOp, integer
from shapelint.graph import DeclaredShape, Framework, Graph, Input, Origin
from shapelint.limits import MAX_NESTING
from shapelint.loaders.wire import too_deep
from shapelint.tracing.builder import Collector

from .builtins import NAMES, read_options
from .operators import find_operator
from .schema import ModelFile, Operator, TensorEntry

# The domain of operators that have no lowering. A plugin gives one a shape rule under its name.
CUSTOM = "tflite"
_WORDS = {
    "stride": "stride_h and stride_w",
    "dilation": "dilation_h_factor and dilation_w_factor",
    "kernel": "a filter of size",
    "shape": "new_shape",
}
_DETECTION = "TFLite_Detection_PostProcess"


def build_graphs(file: ModelFile) -> list[Graph]:
    """Those of the signatures, the first subgraph's first."""
    names = {0: ""} | {index: name for name, index in sorted(file.signatures.items())}
    return [
        _Lowering(file).graph(index, name if len(names) > 1 else "")
        for index, name in names.items()
    ]


class _Lowering:
    def __init__(self, file: ModelFile) -> None:
        self._file, self._builder = file, Collector()
        self._recorded: dict[str, DeclaredShape] = {}
        self._variables: dict[str, object] = {}  # the variable that each handle names
        self._depth = 0

    def graph(self, index: int, name: str) -> Graph:
        subgraph, names = self._file.subgraph(index), self._names(index, "")
        inputs = [_input(names[each], subgraph.tensors[each]) for each in subgraph.inputs]
        outputs = self._inline(index, "", tuple(each.name for each in inputs))
        nodes, constants = self._builder.nodes, self._builder.constants
        return Graph(
            inputs,
            nodes,
            [*outputs],
            constants,
            self._recorded,
            framework=Framework.TENSORFLOW,
            name=name,
        )

    def _names(self, index: int, prefix: str) -> list[str]:
        """A tensor goes by its own name, with its number if that is empty or not its alone."""
        names = [tensor.name for tensor in self._file.subgraph(index).tensors]
        counts = Counter(["", *names])
        return [
            prefix + (name if counts[name] == 1 else f"{name}@{n}") for n, name in enumerate(names)
        ]

    def _inline(self, index: int, prefix: str, arguments: Tensors) -> Tensors:
        """Add the nodes of a subgraph, and return its outputs."""
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep()
        subgraph, names = self._file.subgraph(index), self._names(index, prefix)
        self._builder.count(len(names) + len(subgraph.operators))
        given = dict(zip(subgraph.inputs, arguments, strict=False))
        made = {each for operator in subgraph.operators for each in operator.outputs}
        for number, tensor in enumerate(subgraph.tensors):
            if number in given:
                names[number] = given[number]
            elif number not in made:
                self._builder.constants[names[number]] = tensor.constant
            elif tensor.shape is not None and not prefix:
                self._recorded[names[number]] = tensor.shape
        assigned: dict[object, str] = {}
        labels = _labels(names)
        for operator in subgraph.operators:
            self._add(operator, subgraph.tensors, names, labels, assigned)
        self._depth -= 1
        return tuple(names[each] for each in subgraph.outputs)

    def _add(
        self,
        operator: Operator,
        tensors: list[TensorEntry],
        names: list[str],
        labels: list[str],
        assigned: dict[object, str],
    ) -> None:
        """`assigned` has the latest value of each variable that this subgraph has set."""
        name = NAMES[operator.code] if 0 <= operator.code < len(NAMES) else f"code {operator.code}"
        inputs = tuple("" if each < 0 else names[each] for each in operator.inputs)
        outputs = tuple(names[each] for each in operator.outputs)
        if name == "ASSIGN_VARIABLE":
            assigned[self._variables.get(inputs[0], inputs[0])] = inputs[1]
        if not outputs:
            if name in ("CALL", "IF", "WHILE"):  # which may set variables
                assigned.clear()
            return
        result = tensors[operator.outputs[0]]
        options = read_options(name, operator.options)
        if name == "CUSTOM":
            name = operator.custom_code
            options = _custom_options(operator.custom_options) if name == _DETECTION else {}
            kind = find_operator(name) if name == _DETECTION else None
        elif name == "READ_VARIABLE":
            value = assigned.get(self._variables.get(inputs[0], inputs[0]))
            kind = RawOp(partial(_read_variable, value, result), 1)
        else:
            kind = self._control_flow(name, assigned) or find_operator(name)
        if name == "VAR_HANDLE":
            self._variables[outputs[0]] = tuple(options.values())
        sources = [tensors[each] for each in operator.inputs]
        if name in ("BITCAST", "CAST", "DEQUANTIZE", "QUANTIZE", "STABLEHLO_CONVERT"):
            to = int(result.constant.dtype)
            options = {"T": int(sources[0].constant.dtype), "DstT": to, "type": to}
        layer = Layer(
            LayerType(partial(lower_raw, op=kind, domain=CUSTOM)),
            options,
            Origin(Framework.TENSORFLOW, name, spelling=_WORDS),
            Built(tuple(each.shape or () for each in sources)),
        )
        call = Call(
            self._builder, layer, labels[operator.outputs[0]], inputs, outputs_read=len(outputs)
        )
        self._builder.add_as(outputs, call.lower)

    def _control_flow(self, name: str, assigned: dict[object, str]) -> RawOp | None:
        lowerings = {"CALL": self._call, "STABLEHLO_COMPOSITE": self._call}
        if lower := (lowerings | {"IF": self._if, "WHILE": self._while}).get(name):
            assigned.clear()
            return RawOp(lower, 0)
        return None

    def _part(self, call: Call, part: str, arguments: Tensors) -> Tensors:
        index = integer(call, f"{part}_subgraph")
        return self._inline(index, f"{call.name}/{part}/", arguments)

    def _call(self, call: Call) -> Tensors:
        return call.expose(self._inline(integer(call, "subgraph"), f"{call.name}/", call.inputs))

    def _if(self, call: Call) -> Tensors:
        sides = (partial(self._part, call, side, call.inputs[1:]) for side in ("then", "else"))
        return emit_if(call, *sides)

    def _while(self, call: Call) -> Tensors:
        state = tuple(self._builder.hidden_name(call.name) for _ in call.inputs)
        test = self._builder.subgraph(state, partial(self._part, call, "cond", state))
        return emit_loop(call, test, state, partial(self._part, call, "body", state))


def _labels(names: list[str]) -> list[str]:
    """The converter joins the names of all that it fuses. A node goes by the first, if it can."""
    firsts = [name.partition(";")[0] for name in names]
    counts = Counter(["", *firsts])
    return [
        first if counts[first] == 1 else name for first, name in zip(firsts, names, strict=True)
    ]


def _input(name: str, tensor: TensorEntry) -> Input:
    """Inputs with a dynamic batch share it."""
    shape = tensor.constant.shape if tensor.shape is None else tensor.shape
    return Input(name, ("N", *shape[1:]) if shape[:1] == (None,) else shape, tensor.constant.dtype)


def _read_variable(value: str | None, tensor: TensorEntry, call: Call) -> Tensors:
    """Until the subgraph sets a variable, it has the shape that the file records."""
    if value is None:
        return call.emit("Supplied", [], shapes=(tensor.shape,))
    return call.emit("Identity", [value], domain="")


def _custom_options(data: bytes) -> dict[str, object]:
    """The whole numbers in a FlexBuffers map."""
    try:
        options = flexbuffers.GetRoot(data).AsMap
        keys = [key.AsKey for key in options.Keys]
        return {key: options[key].AsInt for key in keys if key.startswith("max_")}
    except (KeyError, TypeError, ValueError, AssertionError, NotImplementedError) as error:
        raise struct.error from error
