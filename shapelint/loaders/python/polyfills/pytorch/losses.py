"""The losses as layers."""

from typing import Any

from ..intrinsics import F
from .module import Module


class _Loss(Module):
    """`_options` are its constructor's parameters, in order, which `_function` takes too."""

    _spelling: Any = {}
    _options = "size_average reduce reduction"
    _function = ""
    reduction = "mean"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._given = dict(zip(self._options.split(), args, strict=False), **kwargs)
        vars(self).update(self._given)

    def forward(self, input: Any, target: Any, *more: Any) -> Any:
        return getattr(F, self._function)(
            input, target, *more, **{**self._given, "reduction": self.reduction}
        )


class _WeightedLoss(_Loss):
    _options = "weight size_average reduce reduction"
    weight = None


def _loss(name: str, function: str, options: str = _Loss._options) -> Any:
    return type(
        name,
        (_WeightedLoss if "weight" in options else _Loss,),
        {"_function": function, "_options": options},
    )


_CLASSES = "weight size_average ignore_index reduce reduction label_smoothing"
CrossEntropyLoss = _loss("CrossEntropyLoss", "cross_entropy", _CLASSES)
NLLLoss = _loss("NLLLoss", "nll_loss", _CLASSES)
BCELoss = _loss("BCELoss", "binary_cross_entropy", _WeightedLoss._options)
BCEWithLogitsLoss = _loss(
    "BCEWithLogitsLoss", "binary_cross_entropy_with_logits", f"{_WeightedLoss._options} pos_weight"
)
MSELoss = _loss("MSELoss", "mse_loss")
L1Loss = _loss("L1Loss", "l1_loss")
SmoothL1Loss = _loss("SmoothL1Loss", "smooth_l1_loss", f"{_Loss._options} beta")
HuberLoss = _loss("HuberLoss", "huber_loss", "reduction delta")
KLDivLoss = _loss("KLDivLoss", "kl_div", f"{_Loss._options} log_target")
