"""Dense layers, embeddings, activations and reshaping."""

from typing import Any

from ...intrinsics import F, native, torch
from .module import Module


class Linear(Module):
    _spelling: Any = {"in_features": "in_features", "out_features": "out_features"}

    def __init__(
        self,
        in_features: Any,
        out_features: Any,
        bias: Any = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.in_features, self.out_features = in_features, out_features
        self.weight = native.weight(out_features, in_features, dtype=dtype)
        self.bias = native.weight(out_features, dtype=dtype) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.linear(input, self.weight, self.bias)


class LazyLinear(Linear):
    __lacks__ = "cls_to_become has_uninitialized_params initialize_parameters"

    def __init__(
        self, out_features: Any, bias: Any = True, device: Any = None, dtype: Any = None
    ) -> None:
        super().__init__(0, out_features, bias, device, dtype)
        self._waiting = True

    def forward(self, input: Any) -> Any:
        if self._waiting:
            self._waiting = False
            super().__init__(
                input.shape[-1], self.out_features, self.bias is not None, None, self.weight.dtype
            )
        return super().forward(input)


class Embedding(Module):
    _spelling: Any = {"out_features": "embedding_dim"}

    def __init__(
        self,
        num_embeddings: Any,
        embedding_dim: Any,
        padding_idx: Any = None,
        max_norm: Any = None,
        norm_type: Any = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Any = None,
        _freeze: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.num_embeddings, self.embedding_dim, self.padding_idx = (
            num_embeddings,
            embedding_dim,
            padding_idx,
        )
        self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse = (
            max_norm,
            norm_type,
            scale_grad_by_freq,
            sparse,
        )
        self.weight = (
            native.weight(num_embeddings, embedding_dim, dtype=dtype)
            if _weight is None
            else torch.nn.Parameter(_weight)
        )
        if _weight is None:
            self.reset_parameters()

    @classmethod
    def from_pretrained(cls, embeddings: Any, *args: Any, **kwargs: Any) -> Any:
        rows, width = embeddings.shape
        return cls(rows, width, dtype=embeddings.dtype)

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.embedding(input, self.weight)


class Identity(Module):
    def forward(self, input: Any) -> Any:
        return input


class Flatten(Module):
    _spelling: Any = {}

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Any) -> Any:
        return torch.flatten(input, self.start_dim, self.end_dim)


class Unflatten(Module):
    _spelling: Any = {"shape": "unflattened_size"}

    def __init__(self, dim: int, unflattened_size: Any) -> None:
        self.dim, self.unflattened_size = dim, unflattened_size

    def forward(self, input: Any) -> Any:
        return torch.unflatten(input, self.dim, self.unflattened_size)


class _Cellwise(Module):
    """`_defaults` are its constructor's parameters, in order."""

    _spelling: Any = {}
    _defaults: Any
    _function: Any
    _ranks: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        vars(self).update(self._defaults, **kwargs)
        vars(self).update(zip(self._defaults, args, strict=False))

    def forward(self, input: Any) -> Any:
        if self._ranks:
            message = f"needs {self._ranks[0]} or {self._ranks[1]} axes, but gets {{}}"
            native.refuse(self, input.ndim in self._ranks, message, input.ndim)
        return self._function(input, inplace=vars(self).get("inplace", False))


def _cellwise(name: str, function: Any = F.relu, ranks: Any = None, **defaults: Any) -> Any:
    members = {"_defaults": defaults, "_function": staticmethod(function), "_ranks": ranks}
    return type(name, (_Cellwise,), members)


ReLU = _cellwise("ReLU", inplace=False)
ReLU6 = _cellwise("ReLU6", inplace=False)
LeakyReLU = _cellwise("LeakyReLU", F.elu, negative_slope=0.01, inplace=False)
RReLU = _cellwise("RReLU", F.elu, lower=0.125, upper=1 / 3, inplace=False)
ELU = _cellwise("ELU", F.elu, alpha=1.0, inplace=False)
CELU = _cellwise("CELU", F.elu, alpha=1.0, inplace=False)
SELU = _cellwise("SELU", F.elu, inplace=False)
GELU = _cellwise("GELU", F.elu, approximate="none")
SiLU = _cellwise("SiLU", F.elu, inplace=False)
Mish = _cellwise("Mish", F.elu, inplace=False)
Hardswish = _cellwise("Hardswish", F.elu, inplace=False)
Hardsigmoid = _cellwise("Hardsigmoid", F.elu, inplace=False)
Hardtanh = _cellwise("Hardtanh", min_val=-1.0, max_val=1.0, inplace=False)
Hardshrink = _cellwise("Hardshrink", F.elu, lambd=0.5)
Softshrink = _cellwise("Softshrink", F.elu, lambd=0.5)
Tanhshrink = _cellwise("Tanhshrink", F.sigmoid)
Softplus = _cellwise("Softplus", F.elu, beta=1.0, threshold=20.0)
Softsign = _cellwise("Softsign", F.sigmoid)
Sigmoid = _cellwise("Sigmoid", F.sigmoid)
LogSigmoid = _cellwise("LogSigmoid", F.elu)
Tanh = _cellwise("Tanh", F.sigmoid)
Threshold = _cellwise("Threshold", threshold=None, value=None, inplace=False)
CrossMapLRN2d = _cellwise("CrossMapLRN2d", size=None, alpha=1e-4, beta=0.75, k=1.0)
Softmax2d = _cellwise("Softmax2d", ranks=(3, 4))
LocalResponseNorm = _cellwise(
    "LocalResponseNorm", F.sigmoid, size=None, alpha=1e-4, beta=0.75, k=1.0
)
Dropout = _cellwise("Dropout", p=0.5, inplace=False)
Dropout1d = _cellwise("Dropout1d", ranks=(2, 3), p=0.5, inplace=False)
Dropout2d = _cellwise("Dropout2d", p=0.5, inplace=False)
Dropout3d = _cellwise("Dropout3d", p=0.5, inplace=False)
AlphaDropout = _cellwise("AlphaDropout", p=0.5, inplace=False)
FeatureAlphaDropout = _cellwise("FeatureAlphaDropout", p=0.5, inplace=False)


class Softmax(Module):
    _spelling: Any = {}

    def __init__(self, dim: Any = None) -> None:
        self.dim = dim

    def forward(self, input: Any) -> Any:
        return F.softmax(input, self.dim)


class LogSoftmax(Softmax):
    pass


class Softmin(Softmax):
    pass


class GLU(Module):
    _spelling: Any = {}

    def __init__(self, dim: int = -1) -> None:
        self.dim = dim

    def forward(self, input: Any) -> Any:
        return F.glu(input, self.dim)


class PReLU(Module):
    _spelling: Any = {"in_channels": "num_parameters"}

    def __init__(
        self, num_parameters: int = 1, init: float = 0.25, device: Any = None, dtype: Any = None
    ) -> None:
        self.num_parameters, self.init = num_parameters, init
        self.weight = native.weight(num_parameters, dtype=dtype)

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.prelu(input, self.weight)
