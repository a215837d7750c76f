"""Layers that only keep a function's arguments."""

from typing import Any

from ...intrinsics import F, native
from .module import Module


class _Function(Module):
    """`_options` are its constructor's parameters, in order, which `_function` takes too."""

    _spelling: Any = {}
    _options: str
    _function: str
    __lacks__ = (
        "kernel_size stride padding ceil_mode output_size output_ratio return_indices dim eps "
        "norm keepdim"
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._given = dict(zip(self._options.split(), args, strict=False), **kwargs)
        vars(self).update(self._given)

    def _settings(self) -> Any:
        """As they are now, since a script may change one."""
        own = vars(self)
        return {name: own[name] for name in [*self._options.split(), *self._given] if name in own}

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return getattr(F, self._function)(*args, **self._settings(), **kwargs)


class _Unpool(_Function):
    _options = "kernel_size stride padding"

    def forward(self, input: Any, indices: Any, output_size: Any = None) -> Any:
        return super().forward(input, indices, output_size=output_size)


def _layer(name: str, function: str, options: str, base: Any = _Function) -> Any:
    return type(name, (base,), {"_function": function, "_options": options})


_LP = "norm_type kernel_size stride ceil_mode"
_FRACTIONAL = "kernel_size output_size output_ratio return_indices"
LPPool1d = _layer("LPPool1d", "lp_pool1d", _LP)
LPPool2d = _layer("LPPool2d", "lp_pool2d", _LP)
LPPool3d = _layer("LPPool3d", "lp_pool3d", _LP)
MaxUnpool1d = _layer("MaxUnpool1d", "max_unpool1d", _Unpool._options, _Unpool)
MaxUnpool2d = _layer("MaxUnpool2d", "max_unpool2d", _Unpool._options, _Unpool)
MaxUnpool3d = _layer("MaxUnpool3d", "max_unpool3d", _Unpool._options, _Unpool)
FractionalMaxPool2d = _layer("FractionalMaxPool2d", "fractional_max_pool2d", _FRACTIONAL)
FractionalMaxPool3d = _layer("FractionalMaxPool3d", "fractional_max_pool3d", _FRACTIONAL)
ChannelShuffle = _layer("ChannelShuffle", "channel_shuffle", "groups")
CosineSimilarity = _layer("CosineSimilarity", "cosine_similarity", "dim eps")
PairwiseDistance = _layer("PairwiseDistance", "pairwise_distance", "p eps keepdim")


class Bilinear(Module):
    _spelling: Any = {"out_features": "out_features"}

    def __init__(
        self,
        in1_features: Any,
        in2_features: Any,
        out_features: Any,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.in1_features, self.in2_features, self.out_features = (
            in1_features,
            in2_features,
            out_features,
        )
        self.weight = native.weight(out_features, in1_features, in2_features, dtype=dtype)
        self.bias = native.weight(out_features, dtype=dtype) if bias else None

    def reset_parameters(self) -> None:
        pass

    def forward(self, input1: Any, input2: Any) -> Any:
        return F.bilinear(input1, input2, self.weight, self.bias)


class EmbeddingBag(Module):
    __lacks__ = "from_pretrained max_norm mode norm_type padding_idx scale_grad_by_freq sparse"
    _spelling: Any = {}

    def __init__(
        self,
        num_embeddings: Any,
        embedding_dim: Any,
        max_norm: Any = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Any = None,
        include_last_offset: bool = False,
        padding_idx: Any = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.include_last_offset = include_last_offset
        dtype = dtype if _weight is None else _weight.dtype
        self.weight = native.weight(num_embeddings, embedding_dim, dtype=dtype)

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any, offsets: Any = None, per_sample_weights: Any = None) -> Any:
        return F.embedding_bag(
            input, self.weight, offsets, include_last_offset=self.include_last_offset
        )
