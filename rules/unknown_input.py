from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Severity, rule


@rule("unknown-input", Severity.WARNING)
def unknown_input(model: Model) -> Iterator[Problem]:
    """The file gives no input shape, so nothing that depends on it was checked.

    A Keras Sequential that was never built is saved like this. Pass the shape with `--input`,
    the batch included, or set it in the configuration.

    Fails:

    ```json
    {"class_name": "Sequential", "config": {"layers": [
      {"class_name": "Dense", "config": {"name": "dense", "units": 10}}]}}
    ```

    Repaired:

    ```json
    {"class_name": "Sequential", "config": {"layers": [
      {"class_name": "InputLayer", "config": {"name": "x", "batch_shape": [null, 784]}},
      {"class_name": "Dense", "config": {"name": "dense", "units": 10}}]}}
    ```
    """
    for name in model.shapeless_inputs():
        from shlex import quote

        value = quote((f"{name}=" if len(model.inputs) > 1 else "") + "N,224,224,3")
        yield Problem(
            name,
            f"the file gives no shape for {name}, so the layers that read it are unchecked",
            f"pass one, the batch included, as in --input {value}",
        )
