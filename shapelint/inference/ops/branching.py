"""If: the branch that is decided, or else what the two have in common."""

from __future__ import annotations

from shapelint.graph import Graph
from shapelint.symbolic import (
    Condition,
    Predicate,
    Size,
    any_of,
    indicator,
    is_known,
    negate,
    select,
)

from ..analysis import Fault
from ..branch_merge import Blend
from ..op import Op
from ..registry import Result, shape_rule
from ..subgraphs import (
    Run,
    acquit,
    differ_in_type,
    has_steps_to_spare,
    is_on_inputs,
    require_only_when,
    run_body,
)
from ..tensor import Tensor, counted

_BRANCHES = {True: "then_branch", False: "else_branch"}


@shape_rule("If")
def if_op(op: Op) -> Result:
    for name in _BRANCHES.values():
        count, wanted = len(op.attribute(name, Graph).outputs), len(op.node.outputs)
        if count != wanted and op.is_in_onnx_file:
            op.fail(Fault.GRAPH, f"has {counted(wanted, 'outputs')}, but its {name} gives {count}")
    (value, *_) = op.input(0).values or (None,)
    test = op.decide(value) if isinstance(value, bool | Predicate) else None
    side = test if isinstance(test, bool) else op.propagator.scenario.branches.get(op.node)
    if side is not None:
        outputs = _follow(op, side, test)
        if op.is_in_onnx_file and has_steps_to_spare(op):
            _check_untaken(op, not side, outputs)
        return [*outputs]
    guards = {side: True if test is None else _guard(test, side) for side in _BRANCHES}
    runs = {
        s: run_body(op, op.attribute(name, Graph), [], guards[s]) for s, name in _BRANCHES.items()
    }
    if malformed := runs[True].malformed + runs[False].malformed:
        op.step.substeps = malformed
        return None
    _check_types(op, runs[True].outputs, runs[False].outputs)
    sound = [side for side, run in runs.items() if not run.fails]
    if not sound:
        # Whichever way it goes it fails, and one account of that is enough.
        op.step.substeps = runs[True].steps
        return None
    if len(sound) == 1:
        if not is_on_inputs(test):
            op.unchecked()
            op.step.hazard = runs[not sound[0]].hazard
        return [*_follow(op, sound[0], test)]
    op.step.substeps = runs[True].steps + runs[False].steps
    if is_on_inputs(test):
        for side, run in runs.items():
            require_only_when(run.steps, guards[side])
    else:
        _require_either(op, runs[True], runs[False])
    return [
        _either(op, test, *pair)
        for pair in zip(runs[True].outputs, runs[False].outputs, strict=False)
    ]


def _guard(test: Condition, side: bool) -> Condition:
    return test if side else negate(test)


def _follow(op: Op, side: bool, test: Condition | None) -> list[Tensor]:
    if test is not None:
        op.require(_guard(test, side), Fault.SHAPE, "takes a branch that cannot work")
    run = run_body(op, op.attribute(_BRANCHES[side], Graph), [], is_certain=True)
    op.step.substeps = run.steps
    return run.outputs


def _check_untaken(op: Op, side: bool, taken: list[Tensor]) -> None:
    """A runtime checks schemas and types on loading, in a branch that never runs too."""
    open_branches = list(op.propagator.open_branches)
    run = run_body(op, op.attribute(_BRANCHES[side], Graph), [])
    op.propagator.open_branches[:] = open_branches
    op.step.substeps += run.malformed
    _check_types(op, taken, run.outputs)


def _check_types(op: Op, first: list[Tensor], second: list[Tensor]) -> None:
    for one, other in zip(first, second, strict=False):
        if types := differ_in_type(op, one.dtype, other.dtype):
            op.fail(Fault.TYPE, f"gives {types[0]} in one branch and {types[1]} in the other")


def _require_either(op: Op, first: Run, second: Run) -> None:
    """Data picks the branch, so sizes are certainly wrong only where both would fail."""
    conditions = first.condition, second.condition
    acquit(first.steps + second.steps)
    op.require(any_of(conditions), Fault.SHAPE, "fails in both of its branches")
    op.step.is_checked = conditions[0] == conditions[1]


def _either(op: Op, test: Condition | None, first: Tensor, second: Tensor) -> Tensor:
    def integer(a: Size, b: Size) -> Size | None:
        return (
            a if a == b else select(test, a, b) if test is not None and is_on_inputs(test) else None
        )

    def size(a: Size, b: Size) -> Size:
        chosen = integer(a, b)
        if chosen is not None:
            return chosen
        is_data = isinstance(test, Predicate) and all(map(is_known, (a, b, indicator(test))))
        return op.data_dependent() if is_data else op.unknown_from(0)

    result = Blend(size, integer).tensors(first, second)
    if result.shape is None and first.shape is not None and second.shape is not None:
        op.propagator.open_branches.append(op.node)
    return result
