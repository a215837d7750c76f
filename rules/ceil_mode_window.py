from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, Slides, at_least, rule


@rule("ceil-mode-window", Severity.WARNING)
def ceil_mode_window(model: Model) -> Iterator[Problem]:
    """With `ceil_mode`, the last window would start in the padding, where runtimes disagree.

    PyTorch and onnxruntime drop such a window. ONNX's own shape inference keeps it before
    opset 22, and so does Caffe when nothing is padded, so a converted model can be one cell
    off. The size inferred is the one that the file's own runtime gives: onnxruntime's for ONNX.

    Fails: a fourth window over 5 cells would read only padding.

    ```yaml
    framework: pytorch
    input: [N, 8, 5, 5]
    layers:
      - {name: pool, type: MaxPool2d, kernel_size: 2, padding: 1, ceil_mode: true}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 8, 5, 5]
    layers:
      - {name: pool, type: MaxPool2d, kernel_size: 2, padding: 1}
    ```
    """
    for step, slides in model.each(Slides):
        window = slides.window
        for axis, placement in enumerate(slides.placements if window.ceil_mode else ()):
            size, output, before, after, _ = placement
            stride = window.stride[axis]
            with_it = (size + before + after - window.reach(axis) + stride - 1) // stride + 1
            starts_past = at_least((with_it - 1) * stride, size + before)
            if isinstance(with_it, int) and starts_past is True:
                sizes = f"runtimes give {with_it - 1} or {with_it}, and this file's gives {output}"
                where = f"over {size} cells"
            elif starts_past is not False and (example := model.example(starts_past)):
                sizes = "runtimes differ by one on the output's size"
                where = "".join(f"at {name}={value}, for one" for name, value in example.items())
            elif model.always(starts_past):
                sizes, where = "runtimes differ by one on the output's size", "at every size"
            else:
                continue
            message = f"{step.name} has a last window that starts past its input {where}: {sizes}"
            yield Problem(step, message, _ADVICE, brief=where)
            break


_ADVICE = "rounding down gives the smaller size in every runtime; otherwise pad the end explicitly"
