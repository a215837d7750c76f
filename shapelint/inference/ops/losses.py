"""How the prediction and the target of a loss or a metric must fit."""

from __future__ import annotations

from functools import partial

from shapelint.symbolic import Size, any_of, at_least, equal, product

from ..analysis import Fault, InputAxis
from ..contracts import expect_input
from ..op import Op
from ..registry import Result, layer_rule, shape_rule
from ..tensor import Shape, write_shape, write_size
from ..traits import Trait
from .gathering import check_entries
from .joining import broadcast

_NEEDS = {
    "alike": "they must be alike",
    "one-hot": "it needs one-hot targets, of the prediction's shape",
    "indices": "it needs one class index for each row of scores",
    "best index": "it needs one class index for each row of scores",
    "count": "it needs one target for each score",
}


def fit_target(
    op: Op,
    scores: Shape,
    target: Shape,
    need: str,
    stretches: bool = False,
    class_axis: int | None = None,
) -> Shape:
    """What every loss requires: a target with the sizes of the scores, but for any `class_axis`.

    The result is the shape that the two share. With `stretches`, they broadcast.
    """
    given = [_written(op.shape(index)) for index in (0, 1)]
    message = f"gets a prediction of {given[0]} and a target of {given[1]}: {need}"
    axes = [axis for axis in range(len(scores)) if axis != class_axis]
    if len(axes) != len(target) and not stretches:
        op.fail(Fault.LOSS, message)
    is_pytorch = op.node.op == "Loss"  # which names a batch that differs, and every axis at fault
    rank, sizes = max(len(axes), len(target)), []
    for back in range(rank, 0, -1):
        at = axes[-back] if back <= len(axes) else -1, len(target) - back
        mine, theirs = (s[n] if n >= 0 else 1 for s, n in zip((scores, target), at, strict=True))
        ways = [equal(mine, theirs), *((equal(mine, 1), equal(theirs, 1)) if stretches else ())]
        places = [InputAxis(i, n) for i, n in enumerate(at) if 0 <= n < len(op.shape(i))]
        counted = f"gets {write_size(mine)} predictions for {write_size(theirs)} targets"
        text = counted if is_pytorch and at[0] == 0 and len(scores) > 1 else message
        if not op.require(any_of(ways), Fault.LOSS, text, *places, actual=mine, expected=theirs):
            if not is_pytorch:
                return tuple(op.doubt() for _ in range(rank))
            mine = op.doubt()
        is_plain = mine == theirs or theirs == 1 or isinstance(mine, int) or not stretches
        sizes.append(theirs if mine == 1 else mine if is_plain else op.maximum(mine, theirs))
    return tuple(sizes)


@shape_rule("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss", traits=Trait.LOSS)
def classification_loss(op: Op) -> Result:
    scores = op.shape(0, min_rank=2)
    labels = scores[:1] + scores[2:]
    expect_input(op, 1, "labels", labels, Fault.MERGE)
    expect_input(op, 2, "class weights", scores[1:2], Fault.CHANNELS)
    return [labels if op.text("reduction", "mean") == "none" else (), scores]


@layer_rule("Compare", traits=Trait.LOSS)
def compare(op: Op) -> Result:
    """The inputs are a prediction and a target. The result is the loss of each row, or with
    `keeps_cells` of each cell. With `evens_ranks`, a last axis of 1 may be on one side only.
    """
    scores, target, form = op.shape(0), op.shape(1), op.text("form")
    fit = partial(fit_target, op, need=_NEEDS.get(form, "they do not fit"))
    if op.flag("evens_ranks"):
        scores, target = _evened(op, scores, target, form)
    if form in ("indices", "best index", "index count"):
        is_column = len(target) == len(scores) and op.decide(equal(product(target[-1:]), 1))
        if is_column is not False and (op.flag("evens_ranks") or op.flag("takes_columns")):
            target = target[:-1]
        if form == "best index":
            return fit(scores[:-1], target, stretches=True)
        if form == "index count" and len(target) != len(scores) - 1:
            fit((product(scores[:-1]),), (product(target),))
        else:
            target = fit(scores[:-1], target)
        if scores and op.flag("checks_labels"):
            _check_labels(op, len(scores) - 1)
        return target
    if form == "count":
        fit((product(scores),), (product(target),))
        return ()
    if form == "best":
        return fit(scores[:-1], target[:-1], stretches=True)
    if form == "rows":
        rows = [(product(each[:-1]), *each[-1:]) for each in (scores, target)]
        return (*scores[:-1],) if fit(rows[0], rows[1], stretches=True) else None
    cells = fit(scores, target, stretches=form == "broadcast")
    return cells if op.flag("keeps_cells") else cells[:-1]


def _check_labels(op: Op, axis: int) -> None:
    what = "has scores for only {} classes"
    check_entries(op, 1, op.shape()[axis], what, Fault.LOSS, InputAxis(0, axis))


def _evened(op: Op, scores: Shape, target: Shape, form: str) -> tuple[Shape, Shape]:
    if abs(len(scores) - len(target)) != 1 or "index" in form or form == "indices":
        return scores, target
    longer, shorter = sorted((scores, target), key=len, reverse=True)
    if op.decide(equal(longer[-1], 1)) is False:
        return scores, target
    if len(shorter) == 1:
        longer, shorter = (*longer[:-1], 1), (*shorter, 1)
    else:
        longer = longer[:-1]
    return (longer, shorter) if len(scores) > len(target) else (shorter, longer)


def _written(shape: Shape) -> str:
    return f"({write_size(shape[0])},)" if len(shape) == 1 else write_shape(shape)


@layer_rule("Loss", traits=Trait.LOSS)
def loss(op: Op) -> Result:
    """The `form` is "broadcast", "alike", "classes", or "classes or probabilities"."""
    scores, target, form = op.shape(0), op.shape(1), op.text("form")
    if form == "broadcast":
        result = broadcast(op, [scores, target])
        op.step.violations = tuple(each._replace(fault=Fault.LOSS) for each in op.step.violations)
        return result
    if form == "alike":
        return fit_target(op, scores, target, _NEEDS[form])
    if not scores:
        op.fail(Fault.LOSS, "gets a scalar, where it needs a score for each class")
    classes, holds = min(1, len(scores) - 1), op.attributes.get("target_holds")
    if form != "classes" and len(target) == len(scores) and holds != "integers":
        fit_target(op, scores, target, "probabilities need the shape of the scores")
        return scores[:classes] + scores[classes + 1 :]
    if len(scores) == 1 and target == (1,):
        return ()
    need = "it needs one class index for each sample"
    result = fit_target(op, scores, target, need, class_axis=classes)
    if holds == "floats" and not op.step.violations:
        op.fail(Fault.LOSS, "needs integer class indices as its target, but gets floats")
    if op.flag("checks_labels"):
        _check_labels(op, classes)
    return result


@layer_rule("ClassScore", traits=Trait.LOSS)
def class_score(op: Op) -> Result:
    """A loss or an accuracy, with a label for each set of scores along `axis`."""
    shape = op.shape(0, min_rank=1)
    axis, count = op.axis(op.integer("axis"), len(shape)), op.integer("count")
    message = f"takes the top {count} of {write_size(shape[axis])} classes"
    op.require(at_least(shape[axis], count), Fault.SHAPE, message, InputAxis(0, axis))
    _match_targets(op, product(shape[:axis] + shape[axis + 1 :]), "labels")
    return [(), shape if op.text("second") == "scores" else (shape[axis],)]


@layer_rule("SampleScore", traits=Trait.LOSS)
def sample_score(op: Op) -> Result:
    """A loss with a target for each cell, or else for each sample."""
    shape = op.shape(0, min_rank=1)
    if op.flag("pairs_cells"):
        _match_targets(op, product(shape), "targets")
    if (last := op.input(len(op.inputs) - 1).shape) and not op.step.violations:
        op.match(last[0], shape[0], Fault.LOSS, "samples", InputAxis(len(op.inputs) - 1, 0))
    return ()


def _match_targets(op: Op, wanted: Size, what: str) -> None:
    targets: Shape | None = op.input(1).shape
    if targets is None:
        op.unchecked()
        return
    count = product(targets)
    message = (
        f"needs {write_size(wanted)} {what} for {write_shape(op.shape())}, "
        f"but gets {write_shape(targets)}"
    )
    op.require(equal(count, wanted), Fault.LOSS, message, actual=count, expected=wanted)
