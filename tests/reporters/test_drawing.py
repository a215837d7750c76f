"""`shapelint pad`, and the same drawing under verbose findings."""

import itertools

import pytest

from tests.support.cli import run
from tests.support.specs import keras, saved, torch


def pad(size, kernel, *flags):
    return run("pad", "--size", size, "--kernel", kernel, *flags)


def section(text, title):
    return next(part for part in text.split("\n\n") if part.startswith(title)).splitlines()[1:]


def test_same_is_drawn_and_worked_out():
    assert section(pad(9, 4, "--stride", 4).out, "TensorFlow SAME") == [
        "  output = ceil(9 / 4) = 3",
        "  padding = max((3 - 1)×4 + 4 - 9, 0) = 3: 1 before, 2 after",
        "        ░ 1 2 3 4 5 6 7 8 9 ░ ░",
        "        ■ ■ ■ ■                    reads 1-3",
        "                ■ ■ ■ ■            reads 4-7",
        "                        ■ ■ ■ ■    reads 8-9",
    ]


def test_every_convention_as_data():
    listed = pad(9, 4, "--stride", 4, "--format=json").json["conventions"]
    assert {e["name"]: (e["output"], *e["pads"], e["dropped"]) for e in listed} == {
        "same": (3, 1, 2, 0),
        "valid": (2, 0, 0, 1),
        "same_lower": (3, 2, 1, 0),
        "full": (3, 3, 3, 0),
        "pytorch": (2, 1, 1, 2),
        "pytorch_ceil": (3, 1, 1, 0),
        "caffe": (2, 1, 1, 2),
        "caffe_pool": (3, 1, 1, 0),
    }


def test_the_formulas_arrive_at_the_output():
    for size, kernel, stride, amount in itertools.product((2, 5), (1, 2, 3), (1, 2, 3), (0, 1)):
        flags = "--stride", stride, "--padding", amount, "--format=json"
        for each in pad(size, kernel, *flags).json["conventions"]:
            results = [f.split()[-1] for f in each["formulas"] if not f.startswith("padding")]
            assert each["refusal"] or int(results[-1]) == each["output"]


LINES = {
    "dropped cells": ((9, 4, "--stride", 4), "TensorFlow VALID", "×        drops 9"),
    "dilation": ((7, 3, "--dilation", 2), "TensorFlow VALID", "reads 1, 3, 5"),
    "dilation into the padding": ((7, 3, "--dilation", 2), "TensorFlow SAME", "reads 2, 4"),
    "too large a kernel": ((2, 3), "TensorFlow VALID", "refused: its window does not fit"),
    "too much padding": ((9, 2, "--padding", 2), "PyTorch pool", "PyTorch allows only 1"),
    "nothing but padding": ((9, 2, "--padding", 2), "PyTorch padding", "reads only padding"),
    "a huge size": ((10**9, 10**8), "TensorFlow VALID", "… 899,999,985 more windows"),
}


@pytest.mark.parametrize(("arguments", "title", "expected"), LINES.values(), ids=LINES)
def test_drawings_tell(arguments, title, expected):
    assert expected in "\n".join(section(pad(*arguments).out, title))


def test_a_stride_of_zero_is_refused():
    status, out, err = pad(9, 3, "--stride", 0)
    assert (status, out, "--stride" in err) == (2, "", True)


FINDINGS = {
    "same-stride": (
        keras(
            "c Conv2D, filters: 1, kernel_size: 3, strides: 2, padding: same", shape="N, H, W, 3"
        ),
        ["height and width, at H=256, W=256", "1 2 3 4 5 6 7 8 … 250 251 252 253 254 255 256 ░"],
    ),
    "a pad layer": (
        torch("z ZeroPad2d, padding: [0, 1, 0, 0]", "c Conv2d, out_channels: 1, kernel_size: 3"),
        ["|  height\n", "|  width\n", "15 16 ░"],
    ),
    "dropped-input": (torch("p MaxPool1d, kernel_size: 2", shape="N, 3, 5"), ["×  drops 5"]),
    "ceil-mode-window": (
        torch("p MaxPool1d, kernel_size: 2, padding: 1, ceil_mode: true", shape="N, 3, 5"),
        ["░ 1 2 3 4 5 ░"],
    ),
    "window-too-large": (
        torch("c Conv1d, out_channels: 1, kernel_size: 4", shape="N, 3, 2"),
        ["1 2 · ·", "■ ■ ■ ■  does not fit"],
    ),
}


@pytest.mark.parametrize(("model", "parts"), FINDINGS.values(), ids=FINDINGS)
def test_verbose_findings_are_drawn(model, parts, project):
    path = saved("m", model)
    assert [part for part in parts if part not in run(path, "--verbose").out] == []
    assert "■" not in run(path).out
