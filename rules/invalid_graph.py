from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("invalid-graph", Severity.ERROR)
def invalid_graph(model: Model) -> Iterator[Problem]:
    """The graph has a cycle, a tensor defined never or twice, or a node that breaks its schema.

    Editing a graph by script is the usual cause. Nodes that are merely out of order are
    sorted and checked as usual. In an ONNX file each node must also fit its operator at the
    file's opset: the inputs, the outputs, and the names, types and values of the attributes.
    That holds in a branch that never runs too, since runtimes check it on loading.

    Fails: every reader of `a` was rewired to the new node's output, the new node included.

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    edited (float[N, 4] x) => (float[] y) {
      a = Relu(x)
      inserted = Neg(inserted)
      y = Tanh(inserted)
    }
    ```

    Repaired:

    ```onnx
    <ir_version: 8, opset_import: ["": 17]>
    edited (float[N, 4] x) => (float[] y) {
      a = Relu(x)
      inserted = Neg(a)
      y = Tanh(inserted)
    }
    ```
    """
    for failure in model.failures(Fault.GRAPH):
        yield failure.problem()
