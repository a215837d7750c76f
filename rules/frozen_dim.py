from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Projects, Reshapes, Severity, Step, listed, rule


@rule("frozen-dim", Severity.WARNING)
def frozen_dim(model: Model) -> Iterator[Problem]:
    """A dimension is declared dynamic, but only one value works.

    An exporter that traces a model writes the sizes it sees as constants, so the file promises
    more than it keeps. The finding is at the node that pins the size. A size of 1 that gets by
    through broadcasting does not count as a second value.

    Fails: the reshape has the batch written into it.

    ```yaml
    framework: pytorch
    input: [N, 255, 13, 13]
    layers:
      - {name: head, type: Reshape, shape: [1, 3, 85, 13, 13]}
    ```

    Repaired:

    ```yaml
    framework: pytorch
    input: [N, 255, 13, 13]
    layers:
      - {name: head, type: Reshape, shape: [-1, 3, 85, 13, 13]}
    ```
    """
    pinned: dict[Step, list[str]] = {}
    for restriction in model.restrictions():
        if restriction.only is not None:
            pins = [f"{name} = {restriction.only}" for name in restriction.symbols]
            pinned.setdefault(_culprit(model, restriction.step), []).extend(pins)
    for step, pins in pinned.items():
        yield Problem(
            step,
            f"{step.name} works only at {listed(pins)}, although the model declares that dynamic",
            "compute the size from the input instead of fixing it, or declare it as fixed",
            brief=f"only {listed(pins)}",
        )


def _culprit(model: Model, step: Step) -> Step:
    """A dense layer objects to the batch only because `view(1, -1)` put it among the features."""
    source = model.producer(step) if isinstance(step.fact, Projects) else None
    if source and isinstance(source.fact, Reshapes) and source.fact.target == (1, -1):
        return source
    return step
