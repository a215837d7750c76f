"""Losses, which refuse a prediction and a target that do not belong together."""

from __future__ import annotations

from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import need_rank, need_stretch
from shapelint.frameworks.arrays.dtypes import (
    floated,
    is_float,
    need_floats,
    need_same_type,
)
from shapelint.frameworks.arrays.table import Lowering
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided

from .elementwise import broadcast
from .reductions import reduce as reduce_axes
from .table import lowers


def _loss(
    rec: Recorder, form: str, input: Argument, target: Argument, reduction: Argument, **more: object
) -> Array:
    """`form` is how the two must fit, as `inference/ops/losses.py` has it."""
    return _reduced(rec, rec.emit("Loss", input, target, form=form, **more), reduction)


def _reduced(rec: Recorder, cells: Array, reduction: Argument) -> Array:
    return cells if reduction == "none" else rec.shaped(cells, ())


def _older(size_average: Argument, reduce: Argument, reduction: Argument) -> Argument:
    """Either of the two older arguments overrides `reduction`."""
    if size_average is None and reduce is None:
        return reduction
    return "mean" if reduce is None or reduce else "none"


def _typed(loss: Array, *operands: Array) -> Array:
    """Each loss has its own way with mixed types, so only one that all share is known."""
    types = {floated(each.dtype) for each in operands}
    return loss.alias(types.pop() if len(types) == 1 and is_float(operands[0].dtype) else None)


@lowers(F="cross_entropy")
def cross_entropy(
    rec: Recorder,
    input: Argument,
    target: Argument,
    weight: Argument = None,
    size_average: Argument = None,
    ignore_index: Argument = -100,
    reduce: Argument = None,
    reduction: Argument = "mean",
    label_smoothing: Argument = 0.0,
    form: str = "classes or probabilities",
) -> Array:
    scores, labels = rec.array(input), rec.array(target)
    if isinstance(weight, Array) and weight.sizes and scores.sizes:
        classes = scores.shape[min(1, scores.rank - 1)]
        rec.require(
            weight.shape[0] == classes,
            "has weights for {} classes, but gets scores for {}",
            weight.shape[0],
            classes,
            fault="loss",
        )
    holds = None if labels.dtype is None else "floats" if is_float(labels.dtype) else "integers"
    need_floats(rec, scores)
    if isinstance(weight, Array) and holds == "integers":
        need_same_type(rec, scores, weight, "class weights")
    if labels.dtype in ("bool", "int8", "int16", "int32"):
        rec.refuse(f"needs int64 class indices, but gets {labels.dtype}", fault="type")
    reduction = _older(size_average, reduce, reduction)
    checks = {"checks_labels": True, "ignored": ignore_index} if type(ignore_index) is int else {}
    loss = _loss(rec, form, scores, labels, reduction, target_holds=holds, **checks)
    return loss if holds == "integers" else _typed(loss, scores, labels)


@lowers(F="nll_loss")
def nll_loss(
    rec: Recorder,
    input: Argument,
    target: Argument,
    weight: Argument = None,
    size_average: Argument = None,
    ignore_index: Argument = -100,
    reduce: Argument = None,
    reduction: Argument = "mean",
) -> Array:
    return cross_entropy(
        rec, input, target, weight, size_average, ignore_index, reduce, reduction, form="classes"
    )


@lowers(F="binary_cross_entropy")
def binary_cross_entropy(
    rec: Recorder,
    input: Argument,
    target: Argument,
    weight: Argument = None,
    size_average: Argument = None,
    reduce: Argument = None,
    reduction: Argument = "mean",
) -> Array:
    scores, labels = rec.array(input), rec.array(target)
    if _may_be_alike(scores, labels):
        need_same_type(rec, scores, labels, "targets")
    return with_logits(rec, scores, labels, weight, size_average, reduce, reduction)


def _may_be_alike(scores: Array, labels: Array) -> bool:
    """Shapes that differ are the fault to name first."""
    if scores.sizes is None or labels.sizes is None:
        return True
    pairs = zip(scores.sizes, labels.sizes, strict=False)
    differ = any(type(a) is int and type(b) is int and a != b for a, b in pairs)
    return len(scores.sizes) == len(labels.sizes) and not differ


@lowers(F="binary_cross_entropy_with_logits")
def with_logits(
    rec: Recorder,
    input: Argument,
    target: Argument,
    weight: Argument = None,
    size_average: Argument = None,
    reduce: Argument = None,
    reduction: Argument = "mean",
    pos_weight: Argument = None,
) -> Array:
    scores, labels = rec.array(input), rec.array(target)
    if _may_be_alike(scores, labels):
        need_floats(rec, scores)
        need_floats(rec, labels, "targets")
        for what, each in (("a weight", weight), ("a pos_weight", pos_weight)):
            if isinstance(each, Array) and None not in (each.sizes, scores.sizes):
                need_stretch(rec, each, scores.shape, what)
    loss = _loss(rec, "alike", scores, labels, _older(size_average, reduce, reduction))
    return _typed(loss, scores, labels)


def _cellwise(rec: Recorder, reduction: Argument, *operands: Argument) -> Array:
    first, second, *others = arrays = [rec.array(each) for each in operands]
    cells = rec.emit("Loss", first, second, form="broadcast")
    return _typed(
        _reduced(rec, broadcast(rec, cells, *others) if others else cells, reduction), *arrays
    )


@lowers(F="smooth_l1_loss kl_div")
def distance(
    rec: Recorder,
    input: Argument,
    target: Argument,
    size_average: Argument = None,
    reduce: Argument = None,
    reduction: Argument = "mean",
    *_: Argument,
    **__: Argument,
) -> Array:
    return _cellwise(rec, _older(size_average, reduce, reduction), input, target)


@lowers(F="mse_loss l1_loss")
def weighted_distance(
    rec: Recorder,
    input: Argument,
    target: Argument,
    size_average: Argument = None,
    reduce: Argument = None,
    reduction: Argument = "mean",
    weight: Argument = None,
) -> Array:
    return huber_loss(rec, input, target, _older(size_average, reduce, reduction), weight=weight)


@lowers(F="huber_loss")
def huber_loss(
    rec: Recorder,
    input: Argument,
    target: Argument,
    reduction: Argument = "mean",
    delta: Argument = 1.0,
    weight: Argument = None,
) -> Array:
    return _cellwise(rec, reduction, input, target, *([] if weight is None else [weight]))


def _soft_margin(rec: Recorder, reduction: Argument, input: Argument, target: Argument) -> Array:
    scores, labels = rec.array(input), rec.array(target)
    need_stretch(rec, labels, scores.shape, "a target")
    return _cellwise(rec, reduction, scores, labels)


def _multilabel(rec: Recorder, reduction: Argument, input: Argument, target: Argument) -> Array:
    scores = rec.array(input)
    if not scores.rank:
        rec.refuse("gets a scalar, where it needs a score for each class", fault="loss")
    cells = _cellwise(rec, "none", scores, target)
    return _reduced(rec, reduce_axes("ReduceSum", rec, cells, scores.rank - 1, False), reduction)


def _triplet(rec: Recorder, reduction: Argument, *operands: Argument) -> Array:
    cells = _cellwise(rec, "none", *operands)
    return _reduced(rec, reduce_axes("ReduceL2", rec, cells, -1, False), reduction)


def _of_classes(
    is_multilabel: bool, rec: Recorder, reduction: Argument, input: Argument, target: Argument
) -> Array:
    need_rank(rec, scores := rec.array(input), 0, 1, 2)
    if scores.rank == 2 and not is_multilabel and rec.array(target).sizes == ():
        rec.require(scores.shape[0] == 1, "gets one target for {}", scores.shape, fault="loss")
    elif scores.rank == 2:
        rec.emit("Loss", scores, target, form="alike" if is_multilabel else "classes")
    elif reduction == "none":
        raise Undecided("the loss of a lone sample is asked for")
    return _reduced(rec, rec.shaped(scores, scores.shape[:1], target), reduction)


def _cosine(
    rec: Recorder, reduction: Argument, input1: Argument, input2: Argument, target: Argument
) -> Array:
    cells = _cellwise(rec, "none", input1, input2)
    need_rank(rec, cells, rec.array(target).rank + 1)
    return _cellwise(rec, reduction, reduce_axes("ReduceSum", rec, cells, -1, False), target)


def _per_sample(rec: Recorder, reduction: Argument, first: Argument, *others: Argument) -> Array:
    """Only the reduced result is modelled."""
    if reduction == "none":
        raise Undecided("the loss of each sample is asked for")
    return rec.shaped(first, (), *(each for each in others if isinstance(each, Array))).alias(None)


def _with_options(name: str, rec: Recorder, *args: Argument, **kwargs: Argument) -> Any:
    """For a loss of whose options only those that reduce bear on its shape."""
    lowering, inputs, options = _LOSSES[name]
    names = f"{inputs} {options}".split()
    given = dict(zip(names, args, strict=False), **kwargs)
    if len(args) > len(names) or not set(inputs.split()) <= set(given) <= set(names):
        raise Undecided("a loss is not modelled for these arguments")
    reduction = _older(
        given.get("size_average"), given.get("reduce"), given.get("reduction", "mean")
    )
    return lowering(rec, reduction, *(given[name] for name in inputs.split()))


_REDUCING = "size_average reduce reduction"
_LOSSES: dict[str, tuple[Lowering, str, str]] = {
    "poisson_nll": (_cellwise, "input target", "log_input full size_average eps reduce reduction"),
    "gaussian_nll": (_cellwise, "input target", "var full eps reduction"),
    "hinge_embedding": (_cellwise, "input target", f"margin {_REDUCING}"),
    "margin_ranking": (_cellwise, "input1 input2 target", f"margin {_REDUCING}"),
    "soft_margin": (_soft_margin, "input target", _REDUCING),
    "multilabel_soft_margin": (_multilabel, "input target", f"weight {_REDUCING}"),
    "multilabel_margin": (partial(_of_classes, True), "input target", _REDUCING),
    "multi_margin": (partial(_of_classes, False), "input target", f"p margin weight {_REDUCING}"),
    "cosine_embedding": (_cosine, "input1 input2 target", f"margin {_REDUCING}"),
    "ctc": (
        _per_sample,
        "log_probs targets",
        "input_lengths target_lengths blank reduction zero_infinity",
    ),
    "triplet_margin": (_triplet, "anchor positive negative", f"margin p eps swap {_REDUCING}"),
    "triplet_margin_with_distance": (
        _per_sample,
        "anchor positive negative",
        "distance_function margin swap reduction",
    ),
}
for _name in _LOSSES:
    lowers(F=f"{_name}_loss")(partial(_with_options, _name))
