import argparse

import torch
from model import LeafNet

parser = argparse.ArgumentParser()
parser.add_argument("--size", type=int, default=32)
parser.add_argument("--width", type=int, default=8)
args = parser.parse_args()

net = LeafNet(args.size, args.width)
optimizer = torch.optim.Adam(net.parameters())
for pictures, kinds in torch.load("batches.pt"):
    pictures = torch.nn.functional.interpolate(pictures, args.size)
    loss = torch.nn.functional.cross_entropy(net(pictures), kinds)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
