"""The table of `shapelint shapes`."""

import re

import pytest

from tests.support.cli import ROOT, run, write
from tests.support.onnx_models import Builder, floats, weights
from tests.support.specs import keras, saved, torch

pytestmark = pytest.mark.usefixtures("project")


def table(model, *flags):
    return run("shapes", saved("m", model), *flags).out


def row(text, name):
    """The cells of a layer's row that are not empty, after its name."""
    rows = (re.split(r"  +", re.sub(r"^[EWn ] ", "", line)) for line in text.splitlines())
    return next(cells[1:] for cells in rows if cells[0] == name)


def conv(name, more=""):
    return f"{name} Conv2d, out_channels: 3, kernel_size: 3{more}"


POOL = "p MaxPool2d, kernel_size: 2"
# The receptive field and the total stride of the layer named z.
FIELDS = {
    "two convolutions": (torch(conv("a"), conv("z")), "5", "1"),
    "after a stride": (torch(conv("a"), POOL, conv("z")), "8", "2"),
    "dilated": (torch(conv("z", ", dilation: 3")), "7", "1"),
    "unequal axes": (torch("z MaxPool2d, kernel_size: [1, 2]"), "1×2", "1×2"),
    "the wider branch": (torch(conv("a", ", padding: 1"), "z Add, from: [input, a]"), "3", "1"),
    "upsampled": (torch(POOL, "u Upsample, scale_factor: 4", conv("z")), "3", "1/2"),
    "upsampled at any size": (
        torch(POOL, "u Upsample, scale_factor: 2", conv("z"), shape="N, 3, H, W"),
        "4",
        "1",
    ),
    "transposed": (
        torch(POOL, "z ConvTranspose2d, out_channels: 3, kernel_size: 4, stride: 2"),
        "4",
        "1",
    ),
    "adaptive": (torch("z AdaptiveAvgPool2d, output_size: 4"), "4", "4"),
    "past a gate that sees everything": (
        torch(conv("a"), "g AdaptiveAvgPool2d, output_size: 1", "z Multiply, from: [a, g]"),
        "3",
        "1",
    ),
}


@pytest.mark.parametrize(("model", "size", "stride"), FIELDS.values(), ids=FIELDS)
def test_receptive_field(model, size, stride):
    assert row(table(model), "z")[-2:] == [size, stride]


def test_lenet():
    text = run("shapes", ROOT / "examples/lenet.yaml").out
    assert row(text, "conv2") == ["Conv2d", "N×16×10×10", "(0, 0)", "2,416", "14", "2"]
    assert row(text, "fc1") == ["Linear", "N×120", "48,120", "all"]
    assert text.endswith("12 layers, 61,706 parameters\n")


def exported():
    builder = Builder()
    shared = builder.operand(weights(12, 12))
    image = builder.add("Conv", ("N", 3, 3, 3), weights(3, 3, 2, 2), weights(3))
    batch = builder.add("Slice", builder.add("Shape", image), [0], [1])
    flat = builder.add("Reshape", image, builder.add("Concat", batch, [-1], axis=0))
    dense = builder.add("Mul", builder.add("MatMul", flat, shared), floats(2))
    builder.add("MatMul", dense, builder.add("Transpose", shared))
    return builder.model()


def test_onnx_weights_count_once_and_numbers_not_at_all():
    assert f"5 layers, {36 + 3 + 144} parameters" in table(exported())


def test_shape_arithmetic_is_folded_unless_asked_for():
    assert "Concat" not in table(exported())
    assert "4 nodes of shape arithmetic folded" in table(exported())
    assert "Concat" in table(exported(), "--all")


BROKEN = keras(
    "p MaxPooling2D, pool_size: 3",
    "s Add, from: [input, p]",
    "c Conv2D, filters: 8, kernel_size: 1",
)


def test_a_broken_model_shows_what_is_known():
    status, text, _ = run("shapes", saved("m", BROKEN))
    assert status == 0
    assert re.search(r"^W p .* dropped-input\nE s .* merge-mismatch$", text, re.MULTILINE)
    assert row(text, "c")[:2] == ["Conv2D", "N×?×?×8"]
    assert "error[merge-mismatch]: s gets" in text


def test_the_configuration_silences_marks():
    write({"shapelint.toml": 'ignore = ["dropped-input"]'})
    assert "dropped-input" not in table(BROKEN)
