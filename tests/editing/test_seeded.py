"""Break one number of a working model, run `--fix`, and find the model sound again."""

import random
import re
from pathlib import Path

import pytest

from tests.support.cli import run, write

PYTHON = "import torch\nfrom torch import nn\n\nnet = nn.Sequential(\n{})\nnet(torch.zeros({}))\n"
SPEC = "framework: pytorch\nlayers:\n{}input: [{}]\n"


def layers_of(rng, side):
    """Those of a classifier. `<n>` marks a number that may be broken: any but the classes."""
    channels = 3
    for _ in range(rng.randint(1, 3)):
        width, kernel, padding = rng.choice([6, 10, 18, 24]), rng.choice([3, 5]), rng.randint(1, 2)
        sizes = {"in_channels": channels, "out_channels": width, "kernel_size": kernel}
        yield "Conv2d", {k: f"<{v}>" for k, v in {**sizes, "padding": padding}.items()}
        if rng.random() < 0.5:
            yield "BatchNorm2d", {"num_features": f"<{width}>"}
        yield "MaxPool2d", {"kernel_size": "<2>"}
        channels, side = width, (side + 2 * padding - kernel + 1) // 2
    hidden = rng.choice([32, 50, 84])
    yield "Flatten", {}
    yield (
        "Linear",
        {"in_features": f"<{channels}> * <{side}> * {side}", "out_features": f"<{hidden}>"},
    )
    yield "Linear", {"in_features": f"<{hidden}>", "out_features": "7"}


def written(name, layers, shape):
    if name.endswith(".py"):
        calls = (f"nn.{kind}({', '.join(map('='.join, given.items()))})" for kind, given in layers)
        return PYTHON.format("".join(f"    {each},\n" for each in calls), shape)
    entries = (", ".join(map(": ".join, {"type": kind, **given}.items())) for kind, given in layers)
    return SPEC.format("".join(f"- {{{each}}}\n" for each in entries), shape)


def unmarked(text):
    return re.sub("[<>]", "", text)


@pytest.mark.parametrize("name", ["net.py", "net.yaml"])
@pytest.mark.parametrize("seed", range(25))
def test_one_broken_number(seed, name, project):
    rng = random.Random(seed)
    side = rng.choice([64, 75, 96])
    marked = written(name, layers_of(rng, side), f"2, 3, {side}, {side}")
    write({name: unmarked(marked)})
    assert run(name).status == 0
    while run(name).status == 0:  # a pool may round a small change away
        at = rng.choice(list(re.finditer(r"<(\d+)>", marked)))
        broken = unmarked(
            f"{marked[: at.start()]}{int(at[1]) + rng.randint(1, 2)}{marked[at.end() :]}"
        )
        write({name: broken})

    assert run(name, "--fix").status == 0, broken
    lines = zip(broken.splitlines(), Path(name).read_text().splitlines(), strict=True)
    assert 1 <= sum(old != new for old, new in lines) <= 2
    assert Path(name).read_text().endswith(broken.splitlines(keepends=True)[-1])
    assert run("shapes", name, "--format=json").json["outputs"] == [[2, 7]]
