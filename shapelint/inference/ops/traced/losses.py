"""How a loss's prediction and target must fit. The result is the loss of each cell."""

from __future__ import annotations

from shapelint.symbolic import Size, equal

from ...analysis import Fault, Place
from ...op import Op
from ...registry import Result
from ...tensor import Shape, write_shape, write_size
from ...traits import Trait
from ..joining import broadcast
from .formulas import traced_rule


@traced_rule("Loss", traits=Trait.LOSS)
def loss(op: Op) -> Result:
    """The `form` is "broadcast", "alike", "classes", or "classes or probabilities"."""
    scores, target, form = op.shape(0), op.shape(1), op.text("form")
    if form == "broadcast":
        result = broadcast(op, [scores, target])
        op.step.violations = tuple(each._replace(fault=Fault.LOSS) for each in op.step.violations)
        return result
    if form == "alike":
        return _fitted(op, scores, target, list(range(len(scores))), "they must be alike")
    if not scores:
        op.fail(Fault.LOSS, "gets a scalar, where it needs a score for each class")
    classes, holds = min(1, len(scores) - 1), op.attributes.get("target_holds")
    others = [axis for axis in range(len(scores)) if axis != classes]
    if form != "classes" and len(target) == len(scores) and holds != "integers":
        _fitted(
            op,
            scores,
            target,
            list(range(len(scores))),
            "probabilities need the shape of the scores",
        )
        return tuple(scores[axis] for axis in others)
    if len(scores) == 1 and target == (1,):
        return ()
    result = _fitted(op, scores, target, others, "it needs one class index for each sample")
    if holds == "floats" and not op.step.violations:
        op.fail(Fault.LOSS, "needs integer class indices as its target, but gets floats")
    return result


def _fitted(op: Op, scores: Shape, target: Shape, axes: list[int], need: str) -> Shape:
    """Hold the target against these axes of the scores."""
    message = f"gets a prediction of {_written(scores)} and a target of {_written(target)}: {need}"
    if len(target) != len(axes):
        op.fail(Fault.LOSS, message)
    sizes: list[Size] = []
    for at, axis in enumerate(axes):
        mine, theirs = scores[axis], target[at]
        text = message
        if axis == 0 and len(scores) > 1:
            text = f"gets {write_size(mine)} predictions for {write_size(theirs)} targets"
        places = Place(0, axis), Place(1, at)
        holds = op.require(
            equal(mine, theirs), Fault.LOSS, text, *places, actual=mine, expected=theirs
        )
        sizes.append(mine if holds else op.doubt())
    return tuple(sizes)


def _written(shape: Shape) -> str:
    return f"({write_size(shape[0])},)" if len(shape) == 1 else write_shape(shape)
