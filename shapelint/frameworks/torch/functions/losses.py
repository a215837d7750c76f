"""Losses, which refuse a prediction and a target that do not belong together."""

from __future__ import annotations

from shapelint.frameworks.arrays.dtypes import is_float
from shapelint.tracing.recorder import Argument, Array, Recorder
from shapelint.tracing.unknown import Undecided

from .table import lowers


def _loss(
    rec: Recorder, form: str, input: Argument, target: Argument, reduction: Argument, **more: object
) -> Array:
    """`form` is how the two must fit, as `inference/ops/losses.py` has it."""
    cells = rec.emit("Loss", input, target, form=form, **more)
    return cells if reduction == "none" else rec.shaped(cells, ())


def _older(reduction: Argument, reduce: Argument) -> Argument:
    return "none" if reduce is False else reduction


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
    return _loss(rec, form, scores, labels, _older(reduction, reduce), target_holds=holds)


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
        rec, input, target, weight, reduce=reduce, reduction=reduction, form="classes"
    )


@lowers(F="binary_cross_entropy binary_cross_entropy_with_logits")
def binary_cross_entropy(
    rec: Recorder,
    input: Argument,
    target: Argument,
    weight: Argument = None,
    size_average: Argument = None,
    reduce: Argument = None,
    reduction: Argument = "mean",
    pos_weight: Argument = None,
) -> Array:
    return _loss(rec, "alike", input, target, _older(reduction, reduce))


@lowers(F="mse_loss l1_loss smooth_l1_loss kl_div")
def distance(
    rec: Recorder,
    input: Argument,
    target: Argument,
    size_average: Argument = None,
    reduce: Argument = None,
    reduction: Argument = "mean",
    **_: Argument,
) -> Array:
    return _loss(rec, "broadcast", input, target, _older(reduction, reduce))


lowers(F="huber_loss")(
    lambda rec, input, target, reduction="mean", delta=1.0: distance(
        rec, input, target, reduction=reduction
    )
)


def _cellwise(
    rec: Recorder,
    input: Argument,
    target: Argument,
    *more: Argument,
    reduction: Argument = "mean",
    **_: Argument,
) -> Array:
    """Any loss of broadcast cells. A reduction given by position is not told from other options."""
    if any(isinstance(each, str | bool) for each in more):
        raise Undecided("options are given by position")
    return _loss(rec, "broadcast", input, target, reduction)


lowers(F="poisson_nll_loss gaussian_nll_loss hinge_embedding_loss margin_ranking_loss")(_cellwise)


def _per_sample(
    rec: Recorder, *arrays: Argument, reduction: Argument = "mean", **_: Argument
) -> Array:
    """Only the reduced result is modelled."""
    if reduction == "none" or any(isinstance(each, str | bool) for each in arrays):
        raise Undecided("the loss of each sample is asked for")
    return rec.shaped(arrays[0], (), *(each for each in arrays[1:] if isinstance(each, Array)))


lowers(
    F="soft_margin_loss multilabel_soft_margin_loss multilabel_margin_loss multi_margin_loss "
    "cosine_embedding_loss ctc_loss triplet_margin_loss triplet_margin_with_distance_loss"
)(_per_sample)
