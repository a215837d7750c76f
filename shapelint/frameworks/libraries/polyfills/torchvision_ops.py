"""The layers of `torchvision.ops` that model files name, for where torchvision is not installed."""

from typing import Any

from ...intrinsics import nn


class SqueezeExcitation(nn.Module):  # type: ignore[misc]
    def __init__(
        self,
        input_channels: int,
        squeeze_channels: int,
        activation: Any = None,
        scale_activation: Any = None,
    ) -> None:
        super().__init__()
        self.fc1 = nn.Conv2d(input_channels, squeeze_channels, 1)
        self.fc2 = nn.Conv2d(squeeze_channels, input_channels, 1)

    def forward(self, input: Any) -> Any:
        return self.fc2(self.fc1(input.mean((-2, -1), keepdim=True))) * input


class Permute(nn.Module):  # type: ignore[misc]
    def __init__(self, dims: Any) -> None:
        super().__init__()
        self.dims = dims

    def forward(self, x: Any) -> Any:
        return x.permute(self.dims)
