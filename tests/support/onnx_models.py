"""A tiny builder of ONNX models, and the runtime to hold our answers against."""

from typing import NamedTuple

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper, parser

from shapelint.inference import analyze
from shapelint.input_spec import InputSpec
from shapelint.loaders.onnx import load_onnx_model
from shapelint.symbolic import is_known

OPSET = 21
MICROSOFT = "com.microsoft"
_IR_VERSION = 10


class Fed(NamedTuple):
    """A graph input. A plain tuple stands for one of floats."""

    shape: tuple | None
    dtype: type = np.float32


def weights(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


def floats(*values):
    return np.array(values, np.float32)


class Builder:
    """Collects nodes. An operand is a tensor's name, a `Fed` or shape, a constant, or None."""

    def __init__(self, opset=OPSET):
        self.opset = opset
        self.nodes, self.inputs, self.constants = [], [], []

    def add(self, op, *operands, outputs=1, **attributes):
        """Append a node, and return the name of its first output."""
        name = f"n{len(self.nodes)}"
        names = [name, *(f"{name}:{index}" for index in range(1, outputs))]
        domain, _, op = op.rpartition(":")
        inputs = [self.operand(each) for each in operands]
        self.nodes.append(helper.make_node(op, inputs, names, name, domain=domain, **attributes))
        return name

    def operand(self, value):
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, tuple):
            shape, dtype = value if isinstance(value, Fed) else Fed(value)
            name, kind = f"x{len(self.inputs)}", helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
            self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
            return name
        array = np.asarray(value, np.int64 if isinstance(value, list | int) else None)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def model(self):
        """The model so far, with every node's outputs as its own."""
        names = [name for node in self.nodes for name in node.output]
        outputs = [helper.make_empty_tensor_value_info(name) for name in names]
        graph = helper.make_graph(self.nodes, "test", self.inputs, outputs, self.constants)
        versions = {node.domain: 1 for node in self.nodes} | {"": self.opset}
        opsets = [helper.make_opsetid(*entry) for entry in versions.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)


def one_node(op, *operands, opset=OPSET, **attributes):
    """A model of a single node, named n0. Write an operator of another domain `domain:Name`."""
    builder = Builder(opset)
    builder.add(op, *operands, **attributes)
    return builder.model()


def parsed(text, opset=OPSET):
    """A model from ONNX's text syntax, less the header. Its functions are in the domain `local`."""
    header = f'<ir_version: {_IR_VERSION}, opset_import: ["": {opset}, "local": 1]>'
    return parser.parse_model(header + text)


def analysed(model, **dims):
    request = InputSpec(dims={name: [size] for name, size in dims.items()})
    return analyze(load_onnx_model(model), request)


def evaluated(shape, sizes):
    """A shape at these sizes of its symbols, with None wherever it rests on something else."""

    def value(size):
        try:
            return eval(str(size), {}, sizes) if is_known(size) else None
        except NameError:
            return None

    return None if shape is None else tuple(map(value, shape))


def contradicts(shape, real):
    if shape is None:
        return False
    return len(shape) != len(real) or any(
        size not in (None, other) for size, other in zip(shape, real, strict=True)
    )


def accepts(analysis, sizes):
    """Whether an analysis lets the model run at these sizes of its symbols."""
    conditions = (each.condition for step in analysis.steps for each in step.requirements)
    return not analysis.failures and all(eval(str(each), {}, sizes) for each in conditions)


class Runtime:
    """A model in onnxruntime, which optimises nothing away."""

    def __init__(self, model):
        self._inputs = model.graph.input
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(
                model.SerializeToString(), options, ["CPUExecutionProvider"], enable_fallback=False
            )
            self.refusal = None
        except Exception as refusal:
            self._session, self.refusal = None, str(refusal)

    def run(self, feeds):
        """Each output by name, or None if the model does not run."""
        if self._session is None:
            return None
        try:
            results = self._session.run(None, feeds)
        except Exception as refusal:
            self.refusal = str(refusal)
            return None
        return {o.name: each for o, each in zip(self._session.get_outputs(), results, strict=True)}

    def shapes(self, **sizes):
        """The real shape of each output that is a tensor, or None if the model does not run."""
        results = self.run(
            {each.name: _blank(each.type.tensor_type, sizes) for each in self._inputs}
        )
        if results is None:
            return None
        return {name: each.shape for name, each in results.items() if isinstance(each, np.ndarray)}


def _blank(declared, sizes):
    shape = [sizes.get(dim.dim_param, dim.dim_value) for dim in declared.shape.dim]
    return np.zeros(shape, helper.tensor_dtype_to_np_dtype(declared.elem_type))
