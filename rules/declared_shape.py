from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapelint.plugin import (
    Fault,
    Model,
    Problem,
    Severity,
    Shape,
    Slides,
    Step,
    equal,
    rule,
    write_shape,
)


@rule("declared-shape", Severity.ERROR)
def declared_shape(model: Model) -> Iterator[Problem]:
    """A declared shape contradicts the inferred one.

    An `expect:` in a spec that does not hold is an error. A stale shape recorded in a file is
    a warning, given once where it starts: most runtimes ignore it, but checkers, converters
    and viewers believe it. Recorded shapes stop counting under `--input`.

    Fails: the pool rounds 23 down to 11, which comes back as 22.

    ```yaml
    framework: keras
    input: [N, 23, 23, 1]
    layers:
      - {name: pool, type: MaxPooling2D}
      - {name: decoded, type: UpSampling2D, expect: [N, 23, 23, 1]}
    ```

    Repaired:

    ```yaml
    framework: keras
    input: [N, 24, 24, 1]
    layers:
      - {name: pool, type: MaxPooling2D}
      - {name: decoded, type: UpSampling2D, expect: [N, 24, 24, 1]}
    ```
    """
    for failure in model.failures(Fault.EXPECTATION):
        yield failure.problem(advice="change the layers above it, or the expectation")
    recorded = model.recorded_shapes()
    names = set(recorded)
    stale: set[str] = set()
    for step in model.steps if recorded else ():
        if not stale and names.isdisjoint(step.node.outputs):
            continue
        follows = not stale.isdisjoint(step.node.inputs)
        for name, tensor in zip(step.node.outputs, step.outputs, strict=True):
            claim = recorded.get(name)
            if claim is None or tensor.shape is None:
                stale.update([name] * follows)
            elif _contradicts(claim, tensor.shape):
                stale.add(name)
                if not follows and not step.violations and not _rounds_up(step, claim):
                    yield _stale_record(step, tensor.shape, claim)


def _contradicts(claim: Sequence[int | str | None], shape: Shape) -> bool:
    return len(claim) != len(shape) or any(
        isinstance(stated, int) and stated >= 0 and equal(stated, size) is False
        for stated, size in zip(claim, shape, strict=True)
    )


def _rounds_up(step: Step, claim: Sequence[int | str | None]) -> bool:
    """ONNX's inference keeps a window that runtimes drop, which is `ceil-mode-window`'s news."""
    if not isinstance(step.fact, Slides) or not step.fact.window.ceil_mode or not step.shape:
        return False
    pairs = zip(claim, step.shape, strict=False)
    return all(not isinstance(stated, int) or stated - size in (0, 1) for stated, size in pairs)


def _stale_record(step: Step, shape: Shape, claim: Sequence[int | str | None]) -> Problem:
    return Problem(
        step,
        f"{step.name} gives {write_shape(shape)}, but the file records {write_shape(claim)}",
        "export the model again, or remove the shapes that it records",
        Severity.WARNING,
        f"{write_shape(shape)}, recorded as {write_shape(claim)}",
    )
