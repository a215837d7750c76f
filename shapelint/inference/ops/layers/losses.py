"""How the prediction and the target of a Keras or TensorFlow loss or metric must fit."""

from __future__ import annotations

from shapelint.symbolic import Size, any_of, equal, product

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_shape, write_size
from ...traits import Trait
from .common import layer_rule

_NEEDS = {
    "alike": "they must be alike",
    "one-hot": "it needs one-hot targets, of the prediction's shape",
    "indices": "it needs one class index for each row of scores",
    "best index": "it needs one class index for each row of scores",
    "count": "it needs one target for each score",
}


@layer_rule("Compare", traits=Trait.LOSS)
def compare(op: Op) -> Result:
    """The inputs are a prediction and a target. The result is the loss of each row, or with
    `keeps_cells` of each cell. With `evens_ranks`, a last axis of 1 may be on one side only.
    """
    scores, target, form = op.shape(0), op.shape(1), op.text("form")
    if op.flag("evens_ranks"):
        scores, target = _evened(op, scores, target, form)
    if form in ("indices", "best index", "index count"):
        is_column = len(target) == len(scores) and op.decide(equal(product(target[-1:]), 1))
        if is_column is not False and (op.flag("evens_ranks") or op.flag("takes_columns")):
            target = target[:-1]
        if form == "best index":
            return _paired(op, scores[:-1], target, stretches=True)
        if form == "index count" and len(target) != len(scores) - 1:
            _paired(op, (product(scores[:-1]),), (product(target),))
            return target
        return _paired(op, scores[:-1], target)
    if form == "count":
        _paired(op, (product(scores),), (product(target),))
        return ()
    if form == "best":
        return _paired(op, scores[:-1], target[:-1], stretches=True)
    if form == "rows":
        rows = [(product(each[:-1]), *each[-1:]) for each in (scores, target)]
        return (*scores[:-1],) if _paired(op, rows[0], rows[1], stretches=True) else None
    cells = _paired(op, scores, target, stretches=form == "broadcast")
    return cells if op.flag("keeps_cells") else cells[:-1]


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


def _paired(op: Op, scores: Shape, target: Shape, stretches: bool = False) -> Shape:
    need = _NEEDS.get(op.text("form"), "they do not fit")
    given = [_written(op.shape(index)) for index in (0, 1)]
    message = f"gets a prediction of {given[0]} and a target of {given[1]}: {need}"
    if len(scores) != len(target) and not stretches:
        op.fail(Fault.LOSS, message)
    rank = max(len(scores), len(target))
    sizes: list[Size] = []
    for axis in range(rank):
        at = [axis - rank + len(each) for each in (scores, target)]
        mine, theirs = (s[n] if n >= 0 else 1 for s, n in zip((scores, target), at, strict=True))
        ways = [equal(mine, theirs), *((equal(mine, 1), equal(theirs, 1)) if stretches else ())]
        places = [Place(i, n) for i, n in enumerate(at) if 0 <= n < len(op.shape(i))]
        if not op.require(any_of(ways), Fault.LOSS, message, *places, actual=mine, expected=theirs):
            return tuple(op.doubt() for _ in range(rank))
        is_plain = mine == theirs or theirs == 1 or isinstance(mine, int) or not stretches
        sizes.append(theirs if mine == 1 else mine if is_plain else op.maximum(mine, theirs))
    return tuple(sizes)


def _written(shape: Shape) -> str:
    return f"({write_size(shape[0])},)" if len(shape) == 1 else write_shape(shape)
