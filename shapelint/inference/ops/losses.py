"""Classification losses, over scores of batch × classes × any further axes."""

from __future__ import annotations

from ..analysis import Fault
from ..contracts import expect_input
from ..op import Op
from ..registry import Result, shape_rule
from ..traits import Trait


@shape_rule("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss", traits=Trait.LOSS)
def classification_loss(op: Op) -> Result:
    scores = op.shape(0, min_rank=2)
    labels = scores[:1] + scores[2:]
    expect_input(op, 1, "labels", labels, Fault.MERGE)
    expect_input(op, 2, "class weights", scores[1:2], Fault.CHANNELS)
    return [labels if op.text("reduction", "mean") == "none" else (), scores]
