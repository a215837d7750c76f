"""Shape rules borrowed from onnx's own schemas, for standard operators that have none of ours.

onnx can only add to what we know: whatever it refuses or cannot tell stays unknown.
"""

from __future__ import annotations

from functools import partial
from math import prod
from typing import TYPE_CHECKING, Any

from shapelint.graph import Constant
from shapelint.graph import dtype as types
from shapelint.symbolic import Size

from .op import Op, Undetermined
from .registry import Output, Result, ShapeRule
from .tensor import Shape, Tensor

if TYPE_CHECKING:
    from onnx import AttributeProto, ModelProto, TensorProto, TypeProto
    from onnx.defs import OpSchema
    from onnx.onnx_cpp2py_export.checker import CheckerContext

_STANDARD_DOMAINS = ("", "ai.onnx.ml", "ai.onnx.preview", "ai.onnx.preview.training")
_LARGEST_OPSET = 2**31 - 1
_MOST_BLANKS = 1 << 20


def borrowed_rule(domain: str, name: str, opset: int) -> ShapeRule | None:
    if domain not in _STANDARD_DOMAINS:
        return None
    from onnx import defs

    try:
        schema = defs.get_schema(name, max(min(opset, _LARGEST_OPSET), 0), domain)
    except defs.SchemaError:
        return None
    return partial(_infer, schema)


def _infer(schema: OpSchema, op: Op) -> Result:
    from onnx import checker, shape_inference

    # The requirements that onnx checks on symbols, if any, do not come back to us.
    op.step.is_checked = all(
        tensor is None or (tensor.shape is not None and all(type(n) is int for n in tensor.shape))
        for tensor in op.inputs
    )
    symbols: dict[str, Size] = {}
    try:
        model = _model_of_one_node(schema, op, symbols)
        # Its inference trusts a node to fit its schema, and may crash on one that does not.
        checker.check_node(model.graph.node[0], _checker_context(schema))
        inferred = shape_inference.infer_shapes(model, strict_mode=True).graph.value_info
    except Exception as refusal:  # its C++ raises many types, and none of them is our finding
        raise Undetermined from refusal
    found = {value.name: value.type for value in inferred}
    return [
        _output(op, found[name], symbols) if name in found else None for name in op.node.outputs
    ]


def _checker_context(schema: OpSchema) -> CheckerContext:
    from onnx import IR_VERSION, checker

    context = checker.C.CheckerContext()
    context.ir_version, context.opset_imports = IR_VERSION, _opsets(schema)
    return context


def _opsets(schema: OpSchema) -> dict[str, int]:
    from onnx import defs

    return {"": defs.onnx_opset_version(), schema.domain: schema.since_version}


def _model_of_one_node(schema: OpSchema, op: Op, symbols: dict[str, Size]) -> ModelProto:
    from onnx import helper

    node = helper.make_node(schema.name, op.node.inputs, op.node.outputs, domain=schema.domain)
    node.attribute.extend(_attribute(schema, *entry) for entry in op.attributes.items())
    graph = helper.make_graph([node], "node", [], [])
    for name, tensor in dict(zip(op.node.inputs, op.inputs, strict=True)).items():
        if tensor is None:
            continue
        dims = None if tensor.shape is None else [_dim(size, symbols) for size in tensor.shape]
        graph.input.append(helper.make_tensor_value_info(name, tensor.dtype, dims))
        if (
            tensor.values
            and tensor.dtype in types.INTEGERS
            and set(map(type, tensor.values)) == {int}
        ):
            graph.initializer.append(_tensor(name, tensor))
    imports = [helper.make_opsetid(*entry) for entry in _opsets(schema).items()]
    return helper.make_model(graph, opset_imports=imports)


def _dim(size: Size, symbols: dict[str, Size]) -> int | str:
    if isinstance(size, int):
        return size
    symbols[size.key] = size
    return size.key


def _attribute(schema: OpSchema, name: str, value: object) -> AttributeProto:
    from onnx import helper

    if isinstance(value, Constant):
        return helper.make_attribute(name, _tensor(name, value))
    kind: Any = schema.attributes[name].type  # an empty list does not show its own
    return helper.make_attribute(name, value, attr_type=kind.value)


def _tensor(name: str, tensor: Tensor | Constant) -> TensorProto:
    """A tensor with its values. Those that we did not keep decide no shape, so blanks do."""
    from onnx import helper

    dims = [size for size in tensor.shape or () if isinstance(size, int)]
    if prod(dims) > _MOST_BLANKS:
        raise Undetermined
    values: Any = tensor.values or [b"" if tensor.dtype == types.STRING else 0] * prod(dims)
    return helper.make_tensor(name, tensor.dtype, dims, values)


def _output(op: Op, declared: TypeProto, symbols: dict[str, Size]) -> Output:
    tensor = declared.tensor_type
    shape: Shape | None = None
    if tensor.HasField("shape"):
        shape = tuple(
            dim.dim_value
            if dim.HasField("dim_value") and dim.dim_value >= 0
            else symbols.get(dim.dim_param) or op.unknown()
            for dim in tensor.shape.dim
        )
    return Tensor(shape, tensor.elem_type)
