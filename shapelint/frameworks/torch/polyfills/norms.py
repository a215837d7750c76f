"""Normalisation layers."""

from typing import Any

from ...intrinsics import F, native
from .module import Module
from .ranks import _lazy, _ranked


class _NormBase(Module):
    _spelling: Any = {"in_channels": "num_features"}
    _rank: Any = None
    _buffer_names = ("running_mean", "running_var", "num_batches_tracked")

    def __init__(
        self,
        num_features: Any,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        self.weight = native.weight(num_features, dtype=dtype) if affine else None
        self.bias = native.weight(num_features, dtype=dtype) if affine and bias else None
        statistics = (
            native.weight(num_features, dtype=dtype, kind="torch.Tensor")
            if track_running_stats
            else None
        )
        self.running_mean = self.running_var = statistics
        self.num_batches_tracked = (
            native.weight(kind="torch.Tensor") if track_running_stats else None
        )
        self.reset_parameters()

    def reset_parameters(self) -> None:
        pass

    reset_running_stats = reset_parameters

    def _channel_axis(self) -> int:
        return 1

    def _check_input_dim(self, input: Any) -> None:
        pass

    def _checked_rank(self, input: Any) -> Any:
        """None where a subclass has a test of its own."""
        if type(self)._check_input_dim is _NormBase._check_input_dim:
            return self._rank
        self._check_input_dim(input)
        return None


class _BatchNorm(_NormBase):
    def forward(self, input: Any) -> Any:
        is_tracked = self.track_running_stats or not self.training
        statistics = (self.running_mean, self.running_var) if is_tracked else (None, None)
        return F.batch_norm(
            input,
            *statistics,
            self.weight,
            self.bias,
            self.training,
            0.1,
            self.eps,
            self._checked_rank(input),
        )


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: Any,
        eps: float = 1e-5,
        momentum: Any = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(
            num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias
        )

    def forward(self, input: Any) -> Any:
        vectors = self.running_mean, self.running_var, self.weight, self.bias
        return F.instance_norm(input, *vectors, True, 0.1, self.eps, self._checked_rank(input))


BatchNorm1d, BatchNorm2d, BatchNorm3d = _ranked("BatchNorm", _BatchNorm)
InstanceNorm1d, InstanceNorm2d, InstanceNorm3d = _ranked("InstanceNorm", _InstanceNorm)
LazyBatchNorm1d, LazyBatchNorm2d, LazyBatchNorm3d = _lazy(BatchNorm1d, BatchNorm2d, BatchNorm3d)
LazyInstanceNorm1d, LazyInstanceNorm2d, LazyInstanceNorm3d = _lazy(
    InstanceNorm1d, InstanceNorm2d, InstanceNorm3d
)


class SyncBatchNorm(_BatchNorm):
    def __init__(
        self, num_features: Any, *args: Any, process_group: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(num_features, *args[:4], *args[5:], **kwargs)
        self.process_group = process_group

    @classmethod
    def convert_sync_batchnorm(cls, module: Any, process_group: Any = None) -> Any:
        return module


class GroupNorm(Module):
    _spelling: Any = {"in_channels": "num_channels"}

    def __init__(
        self,
        num_groups: Any,
        num_channels: Any,
        eps: float = 1e-5,
        affine: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        message = "has {} channels, which do not split into {} groups"
        is_even = num_channels % num_groups == 0
        native.refuse(self, is_even, message, num_channels, num_groups, fault="channels")
        self.num_groups, self.num_channels = num_groups, num_channels
        self.eps, self.affine = eps, affine
        self.weight = native.weight(num_channels, dtype=dtype) if affine else None
        self.bias = native.weight(num_channels, dtype=dtype) if affine and bias else None

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class LayerNorm(Module):
    _spelling: Any = {"in_features": "normalized_shape"}

    def __init__(
        self,
        normalized_shape: Any,
        eps: Any = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.normalized_shape = (
            (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
        )
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self.weight = (
            native.weight(*self.normalized_shape, dtype=dtype) if elementwise_affine else None
        )
        self.bias = (
            native.weight(*self.normalized_shape, dtype=dtype)
            if elementwise_affine and bias
            else None
        )

    def reset_parameters(self) -> None:
        pass

    def forward(self, input: Any) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(Module):
    __lacks__ = "elementwise_affine eps weight"
    _spelling: Any = {"in_features": "normalized_shape"}

    def __init__(
        self,
        normalized_shape: Any,
        eps: Any = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        LayerNorm.__init__(self, normalized_shape, eps, elementwise_affine, False, device, dtype)  # type: ignore[arg-type]

    reset_parameters = LayerNorm.reset_parameters
    forward = LayerNorm.forward
