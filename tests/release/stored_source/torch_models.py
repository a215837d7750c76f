import torch
import torch.nn.functional as F  # noqa: N812
from torch import nn


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(8, 8, 3, stride=2)

    def forward(self, x):
        return self.conv(self.conv(x))


class Layers(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 8, 4, padding="same"), nn.MaxPool2d(2))
        self.blocks = nn.ModuleList([Block(), Block()])
        self.head = nn.Linear(100, 10)

    def forward(self, x):
        x = self.stem(x)
        for block in self.blocks:
            x = block(x)
        return self.head(x.flatten(1))


class Functions(nn.Module):
    def forward(self, x):
        small = F.max_pool2d(F.max_pool2d(x, 2), 2)
        joined = torch.cat([x, small], 1)
        return joined, x + small, small + x, x.view(1, 7), x @ torch.ones(5, 5)


class Repeated(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 4, 3)
        self.inner = Functions()

    def forward(self, x):
        return self.conv(self.conv(x)), self.inner(x)


image = torch.zeros(1, 3, 67, 67)
Layers()(image)
Functions()(image)
Repeated()(image)
F.mse_loss(torch.zeros(4, 1), torch.zeros(4))
