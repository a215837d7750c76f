"""Checking a model whose input nobody has stated: it is wrong only if no input works."""

from __future__ import annotations

from collections.abc import Sequence
from shlex import quote

from shapelint.graph import Graph
from shapelint.inference import Analysis, Shape, analyze
from shapelint.inference.inputs import SPATIAL_NAMES
from shapelint.python import forks
from shapelint.python.values import Value
from shapelint.symbolic import Size, symbol
from shapelint.tracing.operation import Record
from shapelint.tracing.unknown import Kind

from .program import Program

_RANKS = (4, 2, 3, 5, 1, 6, 7)
_MOST_USUAL = 5  # a higher rank is tried only where all the others fail
_NAMES = {1: "N", 2: "NC", 3: "NLC"}


def at_free_input(program: Program, model: Value, name: str) -> Graph | None:
    """At the rank that suits it best. None if it may take something other than one tensor."""
    known = program.parameters(model)
    if known is None or not known[0]:
        return None
    attempts: list[tuple[tuple[object, ...], Graph]] = []
    pending, is_last = list(_RANKS), program.is_tensorflow(model)
    while pending:
        rank = pending.pop(0)
        if rank > _MOST_USUAL and any(order[0] for order, _ in attempts):
            break
        graph = _trace(program, model, name, _symbols(rank, is_last), known)
        if graph is None:
            return None
        analysis = analyze(graph)
        implied = _implied_rank(analysis)
        if implied == 3 == rank and not is_last:
            graph = _trace(program, model, name, tuple(map(symbol, "NCL")), known) or graph
        if implied in pending:
            pending.insert(0, pending.pop(pending.index(implied)))
        has_weights = any(step.settings for step in analysis.steps)
        first = analysis.position[analysis.failures[0]] if analysis.failures else None
        if first is None and (implied == rank or len(known[1]) > 1):
            return graph  # nothing fails, and another rank would not see more
        is_sound = first is None and analysis.coverage[0] == analysis.coverage[1]
        if is_sound and implied in (None, rank) and (implied or not has_weights or rank < 4):
            return graph
        # Failing later, at a layer and not at the rank, is closer to what the author meant.
        attempts.append(
            (
                (
                    first is None,
                    implied == rank,
                    analysis.coverage[0] if first is None else first,
                    -rank,
                ),
                graph,
            )
        )
    return max(attempts, key=lambda each: each[0])[1]


def _symbols(rank: int, is_channels_last: bool) -> Shape:
    spatial = SPATIAL_NAMES.get(rank - 2)
    names = _NAMES.get(rank) or (f"N{spatial}C" if is_channels_last else f"NC{spatial}")
    names = names if rank <= _MOST_USUAL else "NABCDEF"[:rank]
    return tuple(map(symbol, names))


def _trace(
    program: Program, model: Value, name: str, shape: Shape, known: tuple[list[str], list[str]]
) -> Graph | None:
    """Once more where the layers demand one value of a size, which then reads as that number."""
    vm, (first, *_), needed = program.vm, known[0], known[1]
    records: Sequence[Record] = ()
    for is_last in (False, True):
        journal = forks.open_journal(vm)
        start = vm.tracer.begin_model()
        source = program.input(model, first, shape)
        source.is_guessed = not program.takes_tensor(model)
        others = {
            each: vm.give_up(Kind.LAUNCH, f"the input {each} is not known", "give it with --input")
            for each in needed[1:]
        }
        graph = program.call(model, {first: source, **others}, name, start)
        forks.restore(vm, journal)
        # Only the first pass shows which layers took their input's size on trust.
        records = vm.records_of[graph] = records or vm.records_of[graph]
        if vm.tracer.has_wrong_guess:
            return None
        demanded = tuple(_only_value(program, size) for size in shape)
        if is_last or demanded == shape or vm.tracer.has_error:
            break
        shape = demanded
    graph.has_free_input = True
    flags = f"--model {quote(name)} --input {','.join(map(str, shape))}"
    why = vm.give_up(
        Kind.LAUNCH, f"the input of {name} is not stated", f"pass {flags}, with the real sizes"
    )
    vm.free_inputs |= dict.fromkeys(map(id, vm.records_of[graph]), why.cause)
    return graph


def _only_value(program: Program, size: Size) -> Size:
    low, high = program.vm.tracer.known.ranges.bounds(size)
    return int(low) if low == high else size


def _implied_rank(analysis: Analysis) -> int | None:
    for step in analysis.steps:
        if (
            window := step.node.attributes.get("window")
        ) is not None and step.input_shape() is not None:
            extra = len(step.input_shape() or ()) - len(next(iter(analysis.inputs.values())) or ())
            return int(getattr(window, "rank", 0)) + 2 - extra
        if step.settings:
            return None
    return None
