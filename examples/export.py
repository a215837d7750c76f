"""Writes `digits.onnx`, where torch and onnx are installed."""

import torch
from torch import nn

net = nn.Sequential(
    nn.Conv2d(1, 4, 5), nn.ReLU(), nn.MaxPool2d(4), nn.Flatten(), nn.Linear(4 * 6 * 6, 10)
)
torch.onnx.export(
    net,
    (torch.zeros(1, 1, 28, 28),),
    "digits.onnx",
    input_names=["image"],
    dynamic_axes={"image": {0: "N"}},
    dynamo=False,
)
