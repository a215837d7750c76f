from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Model, Problem, Projects, Reshapes, Severity, Step, Trait, listed, rule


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
        if restriction.is_batch:
            step, size = _culprit(model, restriction.step), restriction.only
            yield Problem(
                step,
                f"{step.name} works only on a full batch of {size}, but the last may be short",
                "take the size from the batch, as `x.size(0)`, or give the loader drop_last=True",
                brief=f"only batches of {size}",
            )
        elif restriction.only is not None:
            pins = [f"{name} = {restriction.only}" for name in restriction.symbols]
            pinned.setdefault(_culprit(model, restriction.step), []).extend(pins)
    for step, pins in pinned.items():
        yield Problem(
            step,
            f"{step.name} works only at {listed(pins)}, although the model declares that dynamic",
            f"{_remedy(model, step)}; or declare the size as fixed",
            brief=f"only {listed(pins)}",
        )


def _remedy(model: Model, step: Step) -> str:
    fixed_inputs = [
        name
        for name in step.node.inputs
        if (shape := model.inputs.get(name)) and all(isinstance(size, int) for size in shape)
    ]
    if fixed_inputs:
        return f"declare the matching axis of {listed(fixed_inputs)} dynamic too, by the same name"
    if Trait.SPLITS in step.traits:
        return "a loop over this axis, or an unbind, was traced once: work on the whole tensor"
    if Trait.COMPOSITE in step.traits:
        return "build its initial state or mask from the input's own size, and export again"
    return "compute the size from the input instead of fixing it"


def _culprit(model: Model, step: Step) -> Step:
    """A dense layer objects to the batch only because `view(1, -1)` put it among the features."""
    source = model.producer(step) if isinstance(step.fact, Projects) else None
    if source and isinstance(source.fact, Reshapes) and source.fact.target == (1, -1):
        return source
    return step
