"""`torch.optim.swa_utils`."""

from typing import Any

from ...intrinsics import nn


class AveragedModel(nn.Module):  # type: ignore[misc]
    __lacks__ = "avg_fn multi_avg_fn n_averaged use_buffers"

    def __init__(self, model: Any, *args: Any, **kwargs: Any) -> None:
        import copy

        self.module = copy.deepcopy(model)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    def update_parameters(self, model: Any) -> None:
        pass
