"""TensorFlow's While and If, as ONNX's Loop and If."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from shapelint.frameworks.layers.layer import Call, Tensors
from shapelint.graph import Graph
from shapelint.limits import MAX_NESTING
from shapelint.tracing.builder import Collector

from .table import literal, step


def emit_loop(
    call: Call, test: Graph, state: Sequence[str], body: Callable[[], Tensors]
) -> Tensors:
    """A loop over the call's inputs. `body` adds the nodes of one round, which read `state`.

    TensorFlow runs `test` before each round, and Loop before the first and after each.
    """

    def tested(tensors: Tensors) -> Tensors:
        verdict = call.piece(tensors).emit("LoopTest", test=test)
        _capture(call)
        return *verdict, *tensors

    arguments = tested(call.inputs)
    counter, goes_on = (call.builder.hidden_name(call.label) for _ in range(2))
    graph = _collector(call).subgraph([counter, goes_on, *state], lambda: tested(body()))
    outputs = call.emit("Loop", ["", *arguments], outputs=len(state), domain="", body=graph)
    _capture(call)
    return outputs


def emit_if(call: Call, if_true: Callable[[], Tensors], if_false: Callable[[], Tensors]) -> Tensors:
    """A choice by the call's first input. Each function adds the nodes of its branch."""
    first, second = (_collector(call).subgraph([], each) for each in (if_true, if_false))
    count = len(first.outputs)
    outputs = call.emit(
        "If", call.inputs[:1], outputs=count, domain="", then_branch=first, else_branch=second
    )
    _capture(call)
    return outputs


def emit_case(call: Call, branches: Sequence[Callable[[], Tensors]], index: int = 0) -> Tensors:
    """A chain of Ifs. The call's first input is a branch's number; any other runs the last."""
    if not 0 < len(branches) <= MAX_NESTING:
        call.fail("has no branches, or too many")
    if index == len(branches) - 1:
        return call.expose(branches[index]())
    is_chosen = step(call, "Equal", call.inputs[0], literal(call, index))
    rest = partial(emit_case, call.piece(), branches, index + 1)
    return emit_if(call._replace(inputs=(is_chosen,)), branches[index], rest)


def _collector(call: Call) -> Collector:
    assert isinstance(call.builder, Collector), "the evaluator follows source's control flow"
    return call.builder


def _capture(call: Call) -> None:
    """Tell the node just added which outer tensors its subgraphs read."""
    node = _collector(call).nodes[-1]
    read: dict[str, None] = {}
    for graph in node.subgraphs():
        own = {"", *(each.name for each in graph.inputs)}
        own.update(name for each in graph.nodes for name in each.outputs)
        names = [name for each in graph.nodes for name in each.inputs + each.captures]
        read |= dict.fromkeys(name for name in [*names, *graph.outputs] if name not in own)
    node.captures = tuple(read)
