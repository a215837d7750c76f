from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("checkpoint-mismatch", Severity.ERROR)
def checkpoint_mismatch(model: Model) -> Iterator[Problem]:
    """Saved weights do not fit the model that they are loaded into.

    A shape differs, or, where loading is strict, a key is missing or unexpected. Where loading is
    not strict and leaves nearly all of the model as it was, this is a warning. Only the headers of
    a checkpoint are read, and no pickle is run.

    Fails: the weights are for 10 classes, and the model has 4.

    ```py
    import torch

    trained = torch.nn.Linear(32, 10)
    torch.nn.Linear(32, 4).load_state_dict(trained.state_dict())
    ```

    Repaired:

    ```py
    import torch

    trained = torch.nn.Linear(32, 10)
    model = torch.nn.Linear(32, 10)
    model.load_state_dict(trained.state_dict())
    model(torch.randn(8, 32))
    ```
    """
    for failure in model.failures(Fault.CHECKPOINT):
        yield failure.problem()
    for step in model.steps:
        if step.node.op == "Unloaded" and step.node.is_certain:
            message, advice = (str(step.node.attributes[key]) for key in ("message", "remedy"))
            yield Problem(step, f"{step.name} {message}", advice, Severity.WARNING)
