"""TensorFlow's raw operators, as `tf.raw_ops` names them. GraphDef and TFLite are made of these.

A call's inputs are the operator's, in order, and its arguments are the operator's attributes.
"""

from __future__ import annotations

from shapelint.frameworks.layers.layer import BadArgument, Call, Tensors
from shapelint.frameworks.layers.wrappers import opaque

from . import arithmetic, arrays, lists, networks, patterns
from .table import RAW_OPS, RawOp

__all__ = ["RAW_OPS", "arithmetic", "arrays", "lists", "lower_raw", "networks", "patterns"]


def lower_raw(call: Call, op: RawOp | None, domain: str) -> Tensors:
    """Add a call's nodes. An operator or a form that we do not know becomes a node of `domain`."""
    if op is not None and len(call.inputs) >= op.inputs:
        try:
            return op.lower(call)
        except BadArgument:
            pass
    return opaque(call, domain)
