"""The losses as layers."""

from typing import Any

from .functions import _Function


class _Loss(_Function):
    _options = "size_average reduce reduction"
    __lacks__ = (
        "ignore_index label_smoothing pos_weight beta delta log_target margin p swap full blank "
        "zero_infinity log_input distance_function"
    )
    _buffer_names = ("weight", "pos_weight")
    reduction = "mean"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        older = [vars(self).pop(name, None) for name in ("size_average", "reduce")]
        if older[0] is not None or older[1] is not None:
            self.reduction = "none" if older[1] is False else "sum" if older[0] is False else "mean"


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
NLLLoss2d = NLLLoss
PoissonNLLLoss = _loss(
    "PoissonNLLLoss", "poisson_nll_loss", "log_input full size_average eps reduce reduction"
)
GaussianNLLLoss = _loss("GaussianNLLLoss", "gaussian_nll_loss", "full eps reduction")
HingeEmbeddingLoss = _loss(
    "HingeEmbeddingLoss", "hinge_embedding_loss", "margin size_average reduce reduction"
)
MarginRankingLoss = _loss(
    "MarginRankingLoss", "margin_ranking_loss", "margin size_average reduce reduction"
)
SoftMarginLoss = _loss("SoftMarginLoss", "soft_margin_loss")
MultiLabelSoftMarginLoss = _loss(
    "MultiLabelSoftMarginLoss",
    "multilabel_soft_margin_loss",
    "weight size_average reduce reduction",
)
MultiLabelMarginLoss = _loss("MultiLabelMarginLoss", "multilabel_margin_loss")
MultiMarginLoss = _loss(
    "MultiMarginLoss", "multi_margin_loss", "p margin weight size_average reduce reduction"
)
CosineEmbeddingLoss = _loss(
    "CosineEmbeddingLoss", "cosine_embedding_loss", "margin size_average reduce reduction"
)
CTCLoss = _loss("CTCLoss", "ctc_loss", "blank reduction zero_infinity")
TripletMarginLoss = _loss(
    "TripletMarginLoss", "triplet_margin_loss", "margin p eps swap size_average reduce reduction"
)
TripletMarginWithDistanceLoss = _loss(
    "TripletMarginWithDistanceLoss",
    "triplet_margin_with_distance_loss",
    "distance_function margin swap reduction",
)
