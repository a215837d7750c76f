"""Seeded changes to valid models: a size, rank, type, value, attribute, input, or the opset.

The models are the operator test cases of the onnx package, and our own of com.microsoft.
"""

import random
from functools import cache
from typing import NamedTuple

import numpy as np
from onnx import AttributeProto, ModelProto, defs, helper, numpy_helper

from shapelint.limits import MAX_TRACKED_VALUES
from tests.support.conformance import as_array, backend_cases

_DTYPES = [np.float32, np.float16, np.float64, np.int64, np.int32, np.uint8, np.int8, np.bool_]
_NEWEST_RUNNABLE_OPSET, _IR_VERSION = 26, 10


class Sample(NamedTuple):
    model: ModelProto  # of one node, with no inputs or initializers yet
    arrays: dict


@cache
def samples():
    """The valid models, by operator."""
    found = {}
    for model, arrays in (*_standard(), *_contributed()):
        names = [each.name for each in model.graph.output]
        for field in ("input", "output", "initializer", "value_info"):
            model.graph.ClearField(field)
        model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
        model.ir_version = _IR_VERSION
        for opset in model.opset_import:
            opset.version = min(opset.version, _NEWEST_RUNNABLE_OPSET)
        node = model.graph.node[0]
        found.setdefault(f"{node.domain}:{node.op_type}", []).append(Sample(model, arrays))
    return dict(sorted(found.items()))


def _standard():
    for case in backend_cases():
        arrays = [as_array(each) for each in case.data_sets[0][0]]
        is_plain = all(isinstance(a, np.ndarray) and a.dtype.type in _DTYPES for a in arrays)
        nodes = case.model.graph.node
        is_runnable = len(nodes) == 1 and "preview" not in nodes[0].domain
        if is_runnable and is_plain and sum(a.size for a in arrays) < 20_000:
            names = [each.name for each in case.model.graph.input]
            yield _copy(case.model), dict(zip(names, arrays, strict=True))


def _contributed():
    from tests.inference.ops import test_classical, test_microsoft, test_networks
    from tests.support.operator_cases import SIZES

    for module in (test_classical, test_microsoft, test_networks):
        for model, *_ in module.SHAPES.values():
            arrays = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
            for each in model.graph.input:
                declared = each.type.tensor_type
                shape = [SIZES.get(dim.dim_param, dim.dim_value) for dim in declared.shape.dim]
                dtype = helper.tensor_dtype_to_np_dtype(declared.elem_type)
                arrays[each.name] = np.zeros(shape, dtype)
            if len(model.graph.node) == 1 and all(a.dtype != object for a in arrays.values()):
                yield _copy(model), arrays


def _copy(model):
    return ModelProto.FromString(model.SerializeToString())


def mutant(seed):
    """The operator, what was changed, the model, and the arrays to feed it."""
    rng = random.Random(seed)
    operator = rng.choice(list(samples()))
    sample = rng.choice(samples()[operator])
    model, arrays = _copy(sample.model), dict(sample.arrays)
    changes = [_attribute, _attribute, _input, _output, _opset]
    changes += [_size, _size, _size, _rank, _rank, _rank, _type, _value, _value] * bool(arrays)
    change = rng.choice(changes)(model, arrays, rng)
    feeds = {}
    for name, array in arrays.items():
        # Whatever could be an index or a size is a constant, so that the file alone decides.
        if array.size <= (16 if array.dtype.kind == "f" else MAX_TRACKED_VALUES):
            model.graph.initializer.append(numpy_helper.from_array(array, name))
        else:
            dtype = helper.np_dtype_to_tensor_dtype(array.dtype)
            model.graph.input.append(helper.make_tensor_value_info(name, dtype, array.shape))
            feeds[name] = array
    return operator, change, model, feeds


def _reshaped(arrays, name, shape):
    old = arrays[name]
    arrays[name] = np.resize(old, shape)
    return f"{name}: {old.shape} to {tuple(shape)}"


def _size(model, arrays, rng):
    name = rng.choice(list(arrays))
    shape = list(arrays[name].shape) or [1]
    axis = rng.randrange(len(shape))
    shape[axis] = rng.choice([1, shape[axis] + 1, max(shape[axis] - 1, 1), 2 * shape[axis]])
    return _reshaped(arrays, name, shape)


def _rank(model, arrays, rng):
    name = rng.choice(list(arrays))
    old = arrays[name].shape
    shapes = [(1, *old), (*old, 1), old[1:], old[:-1], (), (arrays[name].size,), (1, 1, *old)]
    return _reshaped(arrays, name, rng.choice(shapes))


def _type(model, arrays, rng):
    name, dtype = rng.choice(list(arrays)), rng.choice(_DTYPES)
    old = arrays[name].dtype
    names = rng.choice([[name], [each for each in arrays if arrays[each].dtype == old]])
    with np.errstate(all="ignore"):
        arrays.update({each: arrays[each].astype(dtype) for each in names})
    return f"{names}: {old} to {dtype.__name__}"


def _value(model, arrays, rng):
    name = min(arrays, key=lambda each: (arrays[each].size > 16, rng.random()))
    array = arrays[name] = arrays[name].copy()
    if array.size:
        value = rng.choice([0, 1, -1, 2, 3, 7, -5])
        array.flat[rng.randrange(array.size)] = abs(value) if array.dtype.kind == "u" else value
    return f"{name} holds {array.ravel()[:8]}"


def _attribute(model, arrays, rng):
    node = model.graph.node[0]
    stated = {each.name: each for each in node.attribute}
    kinds = {name: each.type for name, each in stated.items()} | {"stride": AttributeProto.INT}
    if defs.has(node.op_type, node.domain):
        attributes = defs.get_schema(node.op_type, domain=node.domain).attributes
        kinds |= {name: attributes[name].type.value for name in sorted(attributes)}
    name = rng.choice([*kinds, *stated])
    old = helper.get_attribute_value(stated[name]) if name in stated else None
    if name in stated:
        node.attribute.remove(stated[name])
    number = rng.choice([0, 1, -1, 2, 3, 5, -4])
    if isinstance(old, list) and old:
        index, other = rng.randrange(len(old)), number if isinstance(old[0], int) else old[0]
        values = [old[1:] or None, old + old[:1], [*old[:index], other, *old[index + 1 :]]] * 2
    else:
        by_kind = {AttributeProto.INT: number, AttributeProto.FLOAT: number / 2}
        by_kind |= {AttributeProto.INTS: [number] * rng.choice([1, 2, 4])}
        by_kind |= {AttributeProto.STRING: rng.choice(["odd", "SAME_UPPER", "linear", "cubic"])}
        values = [by_kind.get(kinds[name])] * 6
    value = rng.choice([*values, None, 1.5])
    if value is not None:
        node.attribute.append(helper.make_attribute(name, value))
    return f"{name}: {str(old)[:40]} to {str(value)[:40]}"


def _input(model, arrays, rng):
    inputs, action = model.graph.node[0].input, rng.choice(["add", "drop", "blank"])
    if action == "add" or not inputs:
        inputs.append(rng.choice(list(arrays) or [""]))
    elif action == "drop":
        inputs.pop()
    else:
        inputs[rng.randrange(len(inputs))] = ""
    for name in set(arrays) - set(inputs):
        del arrays[name]
    return f"inputs: {action}, to {inputs}"


def _output(model, arrays, rng):
    graph = model.graph
    if len(graph.output) > 1 and rng.random() < 0.5:
        graph.node[0].output.remove(graph.output.pop().name)
        return "an output fewer"
    graph.node[0].output.append("extra")
    graph.output.append(helper.make_empty_tensor_value_info("extra"))
    return "an output more"


def _opset(model, arrays, rng):
    opset = next((each for each in model.opset_import if not each.domain), None)
    if opset is None:
        return "nothing"
    opset.version = rng.randint(7, _NEWEST_RUNNABLE_OPSET)
    return f"opset {opset.version}"
