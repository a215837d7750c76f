"""Lowering the operations of a graph or of one call of a function."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from shapelint.errors import LoadError
from shapelint.frameworks.layers.kinds import TEXT, list_of
from shapelint.frameworks.layers.layer import Call, Layer, LayerType, Tensors
from shapelint.frameworks.tensorflow.raw_ops import RAW_OPS, lower_raw
from shapelint.frameworks.tensorflow.raw_ops.control_flow import emit_case, emit_if, emit_loop
from shapelint.frameworks.tensorflow.raw_ops.table import RawOp, attribute, count
from shapelint.graph import Constant, Framework, Origin
from shapelint.limits import MAX_NESTING, MAX_REPEATED_NODES
from shapelint.loaders.wire import too_deep
from shapelint.tracing.builder import Collector

from .operations import Function, Operation, node_of, output_index
from .regions import Branch, Region, Structure, depth_first, kind_of

# The domain of operators that have no lowering. A plugin gives one a shape rule under its name.
CUSTOM = "tensorflow"
_WORDS = {"stride": "strides", "dilation": "dilations", "kernel": "ksize"}
_VARIABLES = ("VarHandleOp", "Variable", "VariableV2")
# These give no tensor.
_EFFECT_NAMES = """
    NoOp ControlTrigger PrintV2 AssignVariableOp AssignAddVariableOp AssignSubVariableOp
    DisableCopyOnRead Save SaveSlices SaveV2 MergeV2Checkpoints InitializeTableV2
    InitializeTableFromTextFileV2 LookupTableImportV2 TensorArrayCloseV3
"""
_EFFECTS = frozenset(_EFFECT_NAMES.split())


class Repeats:
    """Counts the nodes of a file that are inlined once more, by which a small one can grow huge."""

    count = 0

    def add(self, function: Function) -> None:
        self.count += len(function.operations) + 1
        if self.count > MAX_REPEATED_NODES:
            raise LoadError(
                f"repeated calls of functions expand to more than {MAX_REPEATED_NODES:,} nodes, "
                "the limit"
            )


class Context(NamedTuple):
    """What all the scopes of one model share."""

    builder: Collector
    functions: Callable[[str], Function | None]
    taken: set[str]  # the names of nodes so far
    inlined: set[str]  # the functions so far
    repeats: Repeats


class Scope:
    """`bindings` has the tensor that stands for each argument, and `names` each node's new name."""

    def __init__(
        self,
        context: Context,
        body: Function,
        bindings: Mapping[str, str] = {},
        names: Mapping[str, str] = {},
        depth: int = 0,
    ) -> None:
        if depth > MAX_NESTING:
            raise too_deep()
        context.builder.count(len(body.operations) + 1)
        self._context, self._builder, self._body = context, context.builder, body
        self._bindings, self._names, self._depth = {**bindings}, names, depth
        self._structure = Structure(body.operations)
        self._outputs_read: Counter[str] = Counter()
        for tensor in (*body.outputs, *(name for each in body.operations for name in each.inputs)):
            node = node_of(tensor)
            self._outputs_read[node] = max(self._outputs_read[node], output_index(tensor) + 1)

    def lower(self) -> Tensors:
        return self._add_all(self._body.operations, 0, self._body.outputs)

    def _tensors(self, names: Tensors) -> Tensors:
        return tuple(self._bindings.get(name) or self._renamed(name) for name in names)

    def _renamed(self, tensor: str) -> str:
        node = node_of(tensor)
        return self._names.get(node, node) + tensor[len(node) :]

    def _add_all(self, operations: list[Operation], depth: int, outputs: Tensors) -> Tensors:
        for unit in self._structure.units(operations, depth):
            if isinstance(unit, Operation):
                self._add(unit)
            elif any(map(self._structure.is_loop_switch, self._at(unit, depth + 1))):
                self._add_loop(unit, depth)
            else:
                self._add_condition(unit, depth)
        return self._tensors(outputs)

    def _call(self, operation: Operation, inputs: Tensors) -> Call:
        kind = partial(lower_raw, op=self._find(operation), domain=CUSTOM)
        origin = Origin(Framework.TENSORFLOW, operation.type, spelling=_WORDS)
        layer = Layer(LayerType(kind), operation.attributes, origin)
        name, reads = self._renamed(operation.name), self._outputs_read[operation.name] or 1
        return Call(self._builder, layer, name, self._tensors(inputs), outputs_read=reads)

    def _add(self, operation: Operation) -> None:
        value = operation.attributes.get("value")
        if operation.type in _VARIABLES:
            value = _variable(operation)
        if isinstance(value, Constant) and not operation.inputs:
            self._builder.constants[self._renamed(operation.name)] = value
        elif operation.type not in _EFFECTS:
            self._call(operation, operation.inputs).lower()

    def _find(self, operation: Operation) -> RawOp | None:
        match kind_of(operation).removeprefix("Stateless"):
            case "PartitionedCall" | "StatefulPartitionedCall":
                return RawOp(lambda call: call.expose(self._run(call, "f", call.inputs)), 0)
            case "If":
                return RawOp(self._if, 1)
            case "Case":
                return RawOp(self._case, 1)
            case "While":
                return RawOp(self._while, 0)
            case "Switch":
                return RawOp(_switch, 2)
            case "Merge" | "Exit" if len(operation.inputs) == 1:
                return RAW_OPS["Identity"]
            case "Variable" | "VariableV2" | "VarHandleOp":
                shapes = (operation.attributes.get("shape"),)
                return RawOp(lambda call: call.emit("Supplied", shapes=shapes), 0)
        if self._context.functions(operation.type) is None:
            return RAW_OPS.get(operation.type)
        return RawOp(lambda call: call.expose(self._inline(call, operation.type, call.inputs)), 0)

    # TensorFlow 2: functions

    def _inline(self, call: Call, name: object, arguments: Tensors, part: str = "") -> Tensors:
        function = self._context.functions(str(name))
        if function is None or len(function.inputs) != len(arguments):
            call.fail(f"has no function {name} of {len(arguments)} inputs")
        if str(name) in self._context.inlined:
            self._context.repeats.add(function)
        self._context.inlined.add(str(name))
        bindings = dict(zip(function.inputs, arguments, strict=True))
        prefix = f"{call.label}/{part}/" if part else f"{call.label}/"
        # Keras wraps a model in calls that say nothing, so there a name stays as it is if it can.
        taken = self._context.taken
        names = {
            each.name: prefix + each.name if part or each.name in taken else each.name
            for each in function.operations
        }
        taken.update(names.values())
        return Scope(self._context, function, bindings, names, self._depth + 1).lower()

    def _run(self, call: Call, key: str, arguments: Tensors) -> Tensors:
        part = "" if key == "f" else key
        return self._inline(call, call.layer.arguments.get(key), arguments, part)

    def _if(self, call: Call) -> Tensors:
        sides = ("then_branch", "else_branch")
        return emit_if(call, *(partial(self._run, call, each, call.inputs[1:]) for each in sides))

    def _case(self, call: Call) -> Tensors:
        names = enumerate(attribute(call, "branches", list_of(TEXT, "a list of functions")))
        arguments = call.inputs[1:]
        return emit_case(
            call, [partial(self._inline, call, f, arguments, str(n)) for n, f in names]
        )

    def _while(self, call: Call) -> Tensors:
        state = tuple(self._builder.hidden_name(call.name) for _ in call.inputs)
        test = self._builder.subgraph(state, partial(self._run, call, "cond", state))
        return emit_loop(call, test, state, partial(self._run, call, "body", state))

    # TensorFlow 1: regions

    def _at(self, region: Region, depth: int) -> list[Operation]:
        return [each for each in region.inner if len(self._structure.place(each)) == depth]

    def _add_loop(self, region: Region, depth: int) -> None:
        """Each variable goes Enter, Merge, Switch, and then to Exit or through the body."""
        structure = self._structure
        own = self._at(region, depth + 1)
        switches = [*filter(structure.is_loop_switch, own)]
        merges = [structure.producer(each.inputs[0]) or each for each in switches]
        ends = [
            sorted(merge.inputs, key=lambda name: structure.is_from(name, "NextIteration"))
            or [merge.name]
            for merge in merges
        ]
        state = self._tensors(tuple(each.name for each in merges))
        for switch, variable in zip(switches, state, strict=True):
            self._bindings[f"{switch.name}:1"] = variable
        frame = {each.name for each in switches + merges}
        rest = {each.name: each for each in region.inner if each.name not in frame}
        condition = switches[0].inputs[1]

        def part(outputs: Tensors) -> Tensors:
            needed = depth_first(
                [name for name in map(node_of, outputs) if name in rest],
                lambda name: [each for each in rest[name].sources if each in rest],
            )
            return self._add_all([rest[name] for name in needed], depth + 1, outputs)

        test = self._builder.subgraph(state, partial(part, (condition,)))
        loop = self._call(switches[0], tuple(each[0] for each in ends))
        loop = _named(loop, self._renamed(node_of(condition)).removesuffix("/LoopCond"), "While")
        results = emit_loop(
            loop.piece(), test, state, partial(part, tuple(each[-1] for each in ends))
        )
        self._bindings.update(zip((each.name for each in switches), results, strict=True))
        for closer in region.closers:
            self._call(closer, closer.inputs[:1]).emit("LoopExit")

    def _add_condition(self, region: Region, depth: int) -> None:
        """Each Merge takes one tensor from each branch."""
        structure = self._structure
        merged = [
            {
                branch.side: (branch, name)
                for name in each.inputs
                for branch in structure.place_of(name)[depth:][:1]
                if isinstance(branch, Branch)
            }
            for each in region.closers
        ]
        if not merged:  # the branches only check or print
            return
        first, _ = next(iter(merged[0].values()), (Branch("", 0), ""))
        if any(len(each) != first.ways or max(each, default=0) >= first.ways for each in merged):
            self._add_all(region.inner, depth + 1, ())  # the other side was pruned
            for closer in region.closers:
                self._add(closer)
            return

        def part(side: int) -> Tensors:
            inner = [each for each in region.inner if structure.place(each)[depth][1] == side]
            return self._add_all(inner, depth + 1, tuple(each[side][1] for each in merged))

        choice = self._call(region.closers[0], (first.predicate,)).piece()
        parts = [partial(part, side) for side in range(first.ways)]
        results = emit_case(choice, parts) if first.is_case else emit_if(choice, *parts[::-1])
        for closer, result in zip(region.closers, results, strict=True):
            merge = self._call(closer, ())._replace(inputs=(result,))
            if merge.outputs_read > 1:  # the number of the input that it took
                merge.expose((result, *merge.piece().emit("Pattern", pattern="- ->")))
            else:
                merge.emit("LoopExit")


def _switch(call: Call) -> Tensors:
    return call.expose(call.inputs[:1] * min(count(call, "num_outs", 2), MAX_NESTING))


def _named(call: Call, name: str, kind: str) -> Call:
    layer = call.layer._replace(origin=call.layer.origin._replace(type=kind))
    return call._replace(name=name, layer=layer)


def _variable(operation: Operation) -> Constant | None:
    """A variable of a fixed shape is a weight like any other."""
    shape, dtype = (operation.attributes.get(name) for name in ("shape", "dtype"))
    if not isinstance(shape, tuple) or not all(type(size) is int for size in shape):
        return None
    return Constant(shape, dtype if isinstance(dtype, int) else 0)
