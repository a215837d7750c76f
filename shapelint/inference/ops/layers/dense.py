"""Dense layers and embeddings."""

from __future__ import annotations

import re

from shapelint.graph import DType
from shapelint.symbolic import Size, product

from ...analysis import Fault, Place
from ...facts import Projects
from ...op import Op
from ...registry import Result
from ...tensor import Tensor
from ...traits import Trait
from .common import built_axes, computed, count_parameters, features_in, held_axis, layer_rule

# The forms that Keras takes: no ellipsis, or one on the left or the right of input and output.
_EQUATION = re.compile(
    r"(\.\.\.)?([a-zA-Z]+)(\.\.\.)?,([a-zA-Z]+)->(?(1)\.\.\.)([a-zA-Z]+)(?(3)\.\.\.)"
)


@layer_rule("Dense", traits=Trait.DENSE)
def dense(op: Op) -> Result:
    shape = op.shape(0, min_rank=1)
    takes, gives = features_in(op, shape), op.setting("out_features", op.integer("out_features"))
    op.note(Projects(takes, gives))
    count_parameters(op, (takes + op.flag("bias")) * gives)
    return computed(op, (*shape[:-1], gives))


@layer_rule("Bilinear", traits=Trait.COMPOSITE)
def bilinear(op: Op) -> Result:
    left = op.shape(0, min_rank=1)
    right, gives = op.shape(1, rank=len(left)), op.integer("out_features")
    takes = features_in(op, left, "in1_features") * features_in(op, right, "in2_features", 1)
    count_parameters(op, (takes + op.flag("bias")) * gives)
    leading = [
        op.match(right[axis], left[axis], Fault.MERGE, f"cells on axis {axis}", Place(1, axis))
        for axis in range(len(left) - 1)
    ]
    return (*leading, gives)


@layer_rule("Embedding")
def embedding(op: Op) -> Result:
    width = op.setting("out_features", op.integer("out_features"))
    count_parameters(op, op.integer("rows") * width)
    leading = op.shape(0, rank=2)[:1] if op.flag("is_bag") else op.shape()
    return Tensor((*leading, width), op.attribute("dtype", DType, DType.UNKNOWN))


@layer_rule("EinsumDense", traits=Trait.COMPOSITE)
def einsum_dense(op: Op) -> Result:
    equation = op.text("equation")
    parsed = _EQUATION.fullmatch(equation)
    if parsed is None:
        op.fail(Fault.SHAPE, f"has the equation {equation}, which is not a dense layer's")
    opens, reads, closes, weights, writes = parsed.groups()
    shape = op.shape(0, rank=None if opens or closes else len(reads), min_rank=len(reads))
    first = len(shape) - len(reads) if opens else 0
    # The stated sizes leave out the batch, unless an ellipsis stands for that.
    stated = op.attribute("sizes", tuple)
    sizes: dict[str, Size | None] = dict(zip(writes[::-1], stated[::-1], strict=False))
    built = built_axes(op, shape)
    for axis, letter in enumerate(reads, first):
        fixed = sizes.get(letter) or built[axis]
        is_held = letter in weights
        sizes[letter] = held_axis(op, shape, axis, fixed, Fault.MATMUL) if is_held else shape[axis]

    def size_of(letter: str) -> Size:
        size = sizes.get(letter)
        if size is None:
            op.fail(Fault.SHAPE, f"gives no size for {letter} in {equation}")
        return size

    bias_axes = op.text("bias_axes", "")
    biases = product(map(size_of, bias_axes)) if bias_axes else 0
    count_parameters(op, product(map(size_of, weights)) + biases)
    return (*shape[:first], *map(size_of, writes), *shape[first + len(reads) :])
