"""Random tensors: their shapes are certain, and their values count as data."""

from __future__ import annotations

from shapelint.graph import dtype as types

from ..analysis import Fault
from ..op import Op
from ..registry import Result, shape_rule
from ..tensor import Basis, Tensor


@shape_rule("RandomNormal", "RandomUniform")
def random_tensor(op: Op) -> Result:
    shape = op.integers("shape")
    if any(size < 0 for size in shape):
        op.fail(Fault.SHAPE, "asks for a negative size")
    return Tensor(shape, op.integer("dtype", types.FLOAT), basis=Basis.DATA)


@shape_rule("Bernoulli", "RandomNormalLike", "RandomUniformLike")
def random_like(op: Op) -> Result:
    return Tensor(op.input(0).shape, op.integer("dtype", 0), basis=Basis.DATA)


@shape_rule("Multinomial")
def multinomial(op: Op) -> Result:
    shape = op.shape(0, rank=2)[0], op.integer("sample_size", 1)
    return Tensor(shape, op.integer("dtype", types.INT32), basis=Basis.DATA)
