from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, rule, write_shape


@rule("fixed-input", Severity.WARNING)
def fixed_input(model: Model) -> Iterator[Problem]:
    """The file is fixed at another size than `--input` gives, so its runtime refuses that input.

    The layers are still checked at the given size, which tells whether a new export would work.
    This holds for ONNX, GraphDef, SavedModel and saved functional Keras models, which take any
    batch. A Keras Sequential takes other sizes, and TFLite and Caffe can resize their inputs. To
    fail on it, use `--fail-on warning` or `severity`.

    Fails:

    ```onnx
    <ir_version: 8, opset_import: ["" : 17]>
    net (float[1, 3, 224, 224] image) => (float[1, 3, H, W] y) { y = Relu(image) }
    # --input 1,3,256,256
    ```

    Repaired:

    ```onnx
    <ir_version: 8, opset_import: ["" : 17]>
    net (float[1, 3, H, W] image) => (float[1, 3, H, W] y) { y = Relu(image) }
    # --input 1,3,256,256
    ```
    """
    for name, own, given in model.refused_inputs():
        yield Problem(
            name,
            f"the file fixes {name} at {write_shape(own)}, "
            f"so its runtime refuses {write_shape(given)}",
            "feed the file's size, or export the model again at the new size or with dynamic axes",
        )
