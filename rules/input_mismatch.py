from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("input-mismatch", Severity.ERROR)
def input_mismatch(model: Model) -> Iterator[Problem]:
    """A script feeds a stored model a shape, a type or a name that it refuses.

    The model is an ONNX, TensorFlow Lite or Keras file of the project, which the script opens.

    Fails: `net.onnx` was exported for N×3×4×4, and gets its channels last.

    ```py
    import numpy as np
    import onnxruntime

    session = onnxruntime.InferenceSession("net.onnx")
    session.run(None, {"image": np.zeros((1, 4, 4, 3), np.float32)})
    ```

    Repaired:

    ```py
    import numpy as np
    import onnxruntime

    session = onnxruntime.InferenceSession("net.onnx")
    session.run(None, {"image": np.zeros((1, 3, 4, 4), np.float32)})
    ```
    """
    for failure in model.failures(Fault.INPUT):
        yield failure.problem(advice="prepare the input as the file takes it, or export it again")
