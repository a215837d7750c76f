from __future__ import annotations

from collections.abc import Iterator

from shapelint.plugin import Fault, Model, Problem, Severity, rule


@rule("loss-mismatch", Severity.ERROR)
def loss_mismatch(model: Model) -> Iterator[Problem]:
    """A loss or a metric refuses its prediction and its target.

    The batch sizes or the class counts differ, the labels are one-hot where it takes indices or
    the other way round, or a column `(N, 1)` meets a vector `(N,)` in a loss that does not
    broadcast. Or a label lies beyond the classes that the prediction scores, as those of a
    standard data set or of `randint` may.

    Fails: the prediction is a column, and the target a vector.

    ```py
    import torch

    scores = torch.nn.Linear(20, 1)(torch.randn(64, 20))
    torch.nn.BCEWithLogitsLoss()(scores, torch.ones(64))
    ```

    Repaired:

    ```py
    import torch

    scores = torch.nn.Linear(20, 1)(torch.randn(64, 20))
    torch.nn.BCEWithLogitsLoss()(scores.squeeze(1), torch.ones(64))
    ```
    """
    for failure in model.failures(Fault.LOSS):
        scores, target = failure.step.input_shape(0) or (), failure.step.input_shape(1) or ()
        if failure.violation.message.startswith("gets the label"):
            advice = "give the last layer a score for each class, and count the labels from 0"
        elif scores and scores == (*target, 1):
            advice = "squeeze the prediction's last axis, or give the target a last axis of 1"
        elif len(scores) > 2 and scores[:-1] == target:
            advice = (
                "the classes belong on axis 1: pass scores.transpose(1, 2), "
                "or scores.flatten(0, 1) with target.flatten()"
                if len(scores) == 3
                else "the classes belong on axis 1: pass scores.movedim(-1, 1)"
            )
        elif target and target == (*scores, 1):
            advice = "squeeze the target's last axis, or give the prediction a last axis of 1"
        elif len(target) > 1 and target == (*scores[:-1], 1):
            advice = "squeeze the target's last axis, so that it holds one class for each sample"
        elif len(target) == len(scores) and target[1:] == scores[1:]:
            advice = "the two hold different numbers of samples; take both from one batch"
        else:
            advice = "give the prediction and the target the shapes that this loss takes"
        yield failure.problem(advice=advice)
