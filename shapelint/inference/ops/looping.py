"""Loop, Scan and SequenceMap.

What a loop carries is found by induction. The first round suggests that each size changes by
a fixed step per round; round `i`, analysed symbolically, confirms that or frees the size.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from shapelint.graph import Graph
from shapelint.graph import dtype as types
from shapelint.symbolic import (
    Condition,
    Predicate,
    Size,
    Symbol,
    all_of,
    at_least,
    at_most,
    equal,
    select,
    substitute,
    substitute_in,
    symbols_of,
)
from shapelint.symbolic.condition import Comparison, Junction
from shapelint.symbolic.size import sole_factor

from ..analysis import Fault, Requirement, Step, Violation
from ..branch_merge import Blend
from ..op import Op
from ..registry import Output, Result, shape_rule
from ..subgraphs import (
    Run,
    acquit,
    differ_in_type,
    has_steps_to_spare,
    is_on_inputs,
    require_only_when,
    run_body,
)
from ..tensor import UNKNOWN, Basis, Element, Items, Shape, Tensor, counted, write_shape

_MAX_GUESSES = 4
_MOST_ROUNDS_UNROLLED = 32
_NO_LIMIT = 2**31 - 1


class _Rounds(NamedTuple):
    """A body analysed at round `counter`, entered with `state`."""

    counter: Symbol
    state: list[Tensor]
    run: Run


def _induce(
    op: Op,
    initial: list[Tensor],
    most: Size | None,
    run_round: Callable[[Size, list[Tensor], Condition], Run],
    skip: int = 0,
) -> _Rounds:
    """Find the state at any round. The body returns it after its first `skip` outputs."""
    index = op.data_dependent()
    (counter,) = index.symbols
    free: set[Size] = set()

    def kept(now: Size, then: Size) -> Size | None:
        return now if substitute(now, {counter: index + 1}) == then else None

    def kept_or_freed(now: Size, then: Size) -> Size:
        if now in free or kept(now, then) is not None:
            return now
        free.add(size := op.data_dependent())
        return size

    def stepped(first: Size, second: Size) -> Size:
        return first + index * (second - first)

    def blend(rule: Blend, state: list[Tensor], run: Run) -> list[Tensor]:
        return list(map(rule.tensors, state, run.outputs[skip:]))

    def abandoned(run: Run) -> _Rounds:
        return _Rounds(counter, [UNKNOWN] * len(initial), run)

    run = run_round(0, initial, True)
    if skip and run.outputs and (clash := differ_in_type(op, run.outputs[0].dtype, types.BOOL)):
        op.fail(Fault.TYPE, f"has a body whose condition is {clash[0]}, where it must be bool")
    _check_outputs(op, initial, run.outputs[skip:])
    if run.fails:
        return abandoned(run)
    state = blend(Blend(stepped, stepped), initial, run)
    # What a round changes may be freed below, where nothing could be proved wrong.
    before, after = initial, run.outputs[skip : skip + len(initial)]
    for number in range(1, _MOST_ROUNDS_UNROLLED):
        is_worth_it = number == 1 or (has_steps_to_spare(op) and not op.propagator.is_in_loop)
        goes_on = not skip or run.outputs[0].values == (True,)
        has_round = goes_on and (most is None or op.decide(at_least(most, number + 1)) is True)
        if not (is_worth_it and has_round) or _shapes(after) == _shapes(before):
            break
        previous, run = run, run_round(number, after, True)
        if run.fails:
            return abandoned(run)
        first_item = skip + len(initial)
        if not op.has(1) or op.input(1).values == (True,):
            _check_steady(op, previous.outputs[first_item:], run.outputs[first_item:], "stacks")
        before, after = after, run.outputs[skip:first_item]
    in_range = True if most is None else at_most(index + 1, most)
    for _ in range(_MAX_GUESSES):
        run = run_round(index, state, in_range)
        confirmed = blend(Blend(kept_or_freed, kept), state, run)
        if confirmed == state:
            return _Rounds(counter, state, run)
        state = confirmed
    state = [Tensor(None, tensor.dtype, basis=Basis.DATA) for tensor in state]
    return _Rounds(counter, state, run_round(index, state, in_range))


def _check_outputs(op: Op, state: list[Tensor], results: list[Tensor]) -> None:
    """Hold what the body returns, less its condition, against the state and the node's outputs."""
    if len(results) < len(state):
        op.fail(Fault.SHAPE, f"carries {len(state)} values, but its body returns fewer")
    if len(results) != len(op.node.outputs) and op.is_in_onnx_file:
        has = counted(len(op.node.outputs), "outputs")
        op.fail(Fault.GRAPH, f"has {has}, but its body gives values for {len(results)}")
    for old, new in zip(state, results, strict=False):
        if clash := differ_in_type(op, old.dtype, new.dtype):
            op.fail(Fault.TYPE, f"carries {clash[0]}, but its body returns {clash[1]}")


def _check_steady(op: Op, earlier: list[Tensor], later: list[Tensor], verb: str) -> None:
    """Demand that tensors have the same shapes in one round as in the next."""
    for old, new in zip(_shapes(earlier), _shapes(later), strict=False):
        if old is None or new is None or not op.is_in_onnx_file:
            continue
        if len(old) != len(new) or op.decide(all_of(map(equal, old, new))) is False:
            shapes = f"{write_shape(old)} in one round and {write_shape(new)} in the next"
            op.fail(Fault.SHAPE, f"{verb} {shapes}, but the shape has to stay the same")


def _shapes(tensors: list[Tensor]) -> list[Shape | None]:
    return [tensor.shape for tensor in tensors]


def _run_round(op: Op, arguments: list[Tensor], given: Condition) -> Run:
    propagator = op.propagator
    was_in_loop, propagator.is_in_loop = propagator.is_in_loop, True
    try:
        return run_body(op, op.attribute("body", Graph), arguments, given)
    finally:
        propagator.is_in_loop = was_in_loop


def _finish(op: Op, rounds: _Rounds, trips: Size) -> list[Output]:
    """Keep the body's steps and contracts, and return the state after the last round."""
    steps = op.step.substeps = rounds.run.steps
    runs = op.decide(at_least(trips, 1))
    if runs is False or not is_on_inputs(runs):
        op.step.is_checked = runs is False or rounds.run.condition is True
        op.step.hazard = "" if runs is False else rounds.run.hazard
        acquit(steps)
    for step in steps:
        _require_at_both_ends(step, rounds.counter, trips)
    require_only_when(steps, runs)
    last = {rounds.counter: trips}

    def at_end(size: Size, _: Size) -> Size:
        return substitute(size, last)

    return [Blend(at_end, at_end).tensors(tensor, tensor) for tensor in rounds.state]


def _require_at_both_ends(step: Step, counter: Symbol, trips: Size) -> None:
    """Indices that follow the counter are largest in the first round or the last."""
    needs = []
    for need, fault in step.requirements:
        ends = all_of(substitute_in(need, {counter: index}) for index in (0, trips - 1))
        if ends is False:
            step.violations += (Violation(fault, f"needs {need} in every round of its loop"),)
        elif isinstance(ends, Predicate) and is_on_inputs(ends):
            needs.append(Requirement(ends, fault))
        if not is_on_inputs(ends) or not _is_monotonic(need, counter):
            step.is_checked = False
    step.requirements = tuple(needs)


def _is_monotonic(need: Predicate, counter: Symbol) -> bool:
    """Whether holding in the first round and the last implies holding in between."""
    if isinstance(need, Junction) and need.is_all:
        return all(_is_monotonic(part, counter) for part in need.parts)
    if isinstance(need, Comparison) and need.operator != "!=":
        terms = need.difference.terms
        return all(m == (counter,) or not any(counter in f.symbols for f in m) for m in terms)
    return counter not in need.symbols


def _stacked(op: Op, rounds: _Rounds, item: Tensor, count: Size, axis: int = 0) -> Output:
    if item.shape is None:
        return Tensor(None, item.dtype)
    sizes = [op.data_dependent() if rounds.counter in symbols_of(n) else n for n in item.shape]
    sizes.insert(op.axis(axis, len(sizes) + 1), count)
    return Tensor(tuple(sizes), item.dtype, basis=item.basis)


@shape_rule("Loop")
def loop(op: Op) -> Result:
    limit = op.size_in(0) if op.has(0) else _NO_LIMIT
    most = None if isinstance(limit, int) and limit >= _NO_LIMIT else op.maximum(limit, 0)

    def run_round(index: Size, state: list[Tensor], given: Condition) -> Run:
        counter = Tensor((), types.INT64, (index,), basis=Basis.SHAPES)
        return _run_round(op, [counter, Tensor((), types.BOOL, (True,)), *state], given)

    initial = [op.input(index) for index in range(2, len(op.inputs))]
    rounds = _induce(op, initial, most, run_round, skip=1)
    starts = (op.input(1).values or (None,))[0] if op.has(1) else True
    goes_on = (rounds.run.outputs[0].values or (None,))[0] if rounds.run.outputs else None
    trips = _trips(op, most, starts, goes_on, rounds.counter)
    scanned = rounds.run.outputs[1 + len(initial) :]
    return _finish(op, rounds, trips) + [_stacked(op, rounds, item, trips) for item in scanned]


def _trips(op: Op, most: Size | None, starts: Element, goes_on: Element, counter: Symbol) -> Size:
    """How often the body runs, from its limit and its conditions before and after a round."""
    limits = [] if most is None else [most]
    if goes_on is False:
        limits.append(1)
    elif isinstance(goes_on, Comparison) and goes_on.operator == ">=":
        # `last - i >= 0` holds through round `last`, and one more round follows that.
        last = substitute(goes_on.difference, {counter: 0})
        is_countdown = sole_factor(last - goes_on.difference) is counter
        limits = [*limits, op.maximum(last + 2, 1)] if is_countdown else []
    elif goes_on is not True:
        limits = []
    if starts is False:
        return 0
    if not limits or not isinstance(starts, bool | Predicate):
        return op.data_dependent(least=int(starts is True and most is None))
    return select(op.decide(starts), op.minimum(*limits), 0)


@shape_rule("Scan", since=9)
def scan(op: Op) -> Result:
    return _scan(op, [op.input(index) for index in range(len(op.inputs))])


@shape_rule("Scan", since=8)
def batched_scan(op: Op) -> Result:
    shapes = [op.shape(index, min_rank=1) for index in range(1, len(op.inputs) or 2)]
    samples = [Tensor(s[1:], op.input(i).dtype, basis=Basis.DATA) for i, s in enumerate(shapes, 1)]
    return [
        each._replace(shape=(shapes[0][0], *each.shape))
        if isinstance(each, Tensor) and each.shape is not None
        else None
        for each in _scan(op, samples)
    ]


def _scan(op: Op, inputs: list[Tensor]) -> list[Output]:
    count = op.integer("num_scan_inputs")
    axes = op.integers("scan_input_axes", ()) or (0,) * min(count, len(inputs))
    if not 0 < count == len(axes) <= len(inputs):
        op.fail(Fault.SHAPE, f"scans {count} of its {len(inputs)} inputs along {len(axes)} axes")
    initial, slices = inputs[:-count], []
    length: Size | None = None
    for tensor, axis in zip(inputs[-count:], axes, strict=True):
        rest: Shape | None = None
        if tensor.shape is not None:
            axis = op.axis(axis, len(tensor.shape))
            size, rest = tensor.shape[axis], tensor.shape[:axis] + tensor.shape[axis + 1 :]
            length = size if length is None else op.match(size, length, Fault.MERGE, "steps")
        slices.append(Tensor(rest, tensor.dtype, basis=Basis.DATA))
    trips = op.unknown() if length is None else length

    def run_round(_: Size, state: list[Tensor], given: Condition) -> Run:
        run = _run_round(op, state + slices, given)
        _check_steady(op, state, run.outputs, "carries")
        return run

    rounds = _induce(op, initial, trips, run_round)
    scanned = rounds.run.outputs[len(initial) :]
    places = op.integers("scan_output_axes", ()) or (0,) * len(scanned)
    stacks = [
        _stacked(op, rounds, item, trips, a) for item, a in zip(scanned, places, strict=False)
    ]
    return _finish(op, rounds, trips) + stacks


@shape_rule("SequenceMap")
def sequence_map(op: Op) -> Result:
    inputs = [op.input(index) for index in range(len(op.inputs) or 1)]
    if (items := inputs[0].items) is None:
        return None
    arguments = [each if each.items is None else each.items.typical or Tensor() for each in inputs]
    run = run_body(op, op.attribute("body", Graph), arguments)
    op.step.substeps = run.steps
    # Sizes that differ between items are symbols of their own, so their contracts stay open.
    if op.decide(at_least(items.length, 1)) is not True:
        acquit(run.steps)
    return [Tensor(None, out.dtype, items=Items(None, out, items.length)) for out in run.outputs]
