"""ONNX files for the loader's tests."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from tests.support.onnx_models import parsed


def saved(model, folder):
    """Write a model, or any bytes, to a file in `folder`."""
    path = folder / "model.onnx"
    path.write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
    return path


def heavy_model(count):
    """A model with `count` floats in each kind of place where weights can be."""
    model = parsed(
        """g (bool c, float[N, 4] x) => (float[] y) <int64[2] target = {-1, 2}> {
            k = Constant()
            f = local.F()
            b = If(c) <then_branch = t () => (float[] p) { p = Constant() },
                       else_branch = e () => (float[] q) { q = Constant() }>
            y = Reshape(x, target) }
        <domain: "local", opset_import: ["": 21]> F () => (r) { r = Constant() }"""
    )
    graph, ones = model.graph, np.ones(count, np.float32)
    branches = [attribute.g.node[0] for attribute in graph.node[2].attribute]
    for node in (graph.node[0], model.functions[0].node[0], *branches):
        node.attribute.append(helper.make_attribute("value", numpy_helper.from_array(ones)))
    graph.initializer.append(numpy_helper.from_array(ones, "raw"))
    graph.initializer.append(helper.make_tensor("typed", TensorProto.FLOAT, [count], ones))
    cells = numpy_helper.from_array(ones, "sparse"), numpy_helper.from_array(np.arange(count))
    graph.sparse_initializer.append(helper.make_sparse_tensor(*cells, [2 * count]))
    return model
