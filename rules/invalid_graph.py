from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("invalid-graph", Severity.ERROR)
def invalid_graph(model: Model) -> Iterator[Problem]:
    """The graph has a cycle, reads a tensor that nothing defines, or defines one twice.

    Editing a graph by script is the usual cause. Nodes that are merely out of order are
    sorted and checked as usual.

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
