"""Our answers on the operator test cases that come with the onnx package."""

import warnings
from collections import defaultdict
from functools import cache

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from shapelint.limits import MAX_TRACKED_VALUES
from tests.support.onnx_models import accepts, analysed, contradicts, evaluated


@cache
def backend_cases():
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return collect_testcases()


@cache
def outcomes(*, is_symbolic):
    """The names of the cases that are "exact", "unknown", "wrong" and "refused"."""
    names = defaultdict(list)
    for case in backend_cases():
        names[_judge(case, is_symbolic)].append(case.name)
    return names


def _judge(case, is_symbolic):
    inputs, outputs = case.data_sets[0]
    model, sizes = _prepared(case.model, inputs, is_symbolic)
    analysis = analysed(model)
    if not accepts(analysis, sizes):
        return "refused"
    verdicts = {
        _verdict(analysis.tensor(declared.name), real, sizes)
        for declared, real in zip(model.graph.output, outputs, strict=True)
    }
    return next(verdict for verdict in ("wrong", "unknown", "exact") if verdict in verdicts)


def _prepared(original, inputs, is_symbolic):
    """The model without its answers. Inputs that could be axes, sizes or scales are constants."""
    model = ModelProto()
    model.CopyFrom(original)
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.ClearField("type")
    sizes = {}
    for declared, value in zip(model.graph.input, map(as_array, inputs), strict=False):
        if not isinstance(value, np.ndarray) or not declared.type.HasField("tensor_type"):
            continue
        if value.ndim < 2 and value.size <= MAX_TRACKED_VALUES:
            model.graph.initializer.append(numpy_helper.from_array(value, declared.name))
        elif is_symbolic:
            for dim, size in zip(declared.type.tensor_type.shape.dim, value.shape, strict=False):
                if size > 1:
                    dim.dim_param = f"d{len(sizes)}"
                    sizes[dim.dim_param] = size
    return model, sizes


def as_array(value):
    if isinstance(value, TensorProto):
        return numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic | int | float) else value


def _verdict(tensor, real, sizes):
    real = as_array(real)
    if real is None:  # an empty optional
        return "exact"
    if isinstance(real, list):
        return _sequence_verdict(tensor.items, real, sizes)
    shape = evaluated(tensor.shape, sizes)
    is_typed = shape is not None and tensor.dtype and real.dtype.kind not in "OUS"
    if contradicts(shape, real.shape) or (
        is_typed and tensor.dtype != helper.np_dtype_to_tensor_dtype(real.dtype)
    ):
        return "wrong"
    return "exact" if shape == real.shape else "unknown"


def _sequence_verdict(items, real, sizes):
    if items is None:
        return "unknown"
    (length,) = evaluated((items.length,), sizes)
    if length not in (None, len(real)):
        return "wrong"
    each = items.each or [items.typical] * len(real)
    verdicts = {_verdict(*pair, sizes) for pair in zip(each, real, strict=True)}
    return (
        "wrong"
        if "wrong" in verdicts
        else "unknown"
        if length is None
        else max({"exact"} | verdicts)
    )
