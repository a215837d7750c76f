import pytest

from shapelint.graph import Framework, Padding, Window, WindowKind
from shapelint.graph.refusals import refusal
from shapelint.symbolic import symbol
from tests.support.points import evaluate, holds_at

CONV, UP, POOL = WindowKind.CONV, WindowKind.TRANSPOSED, WindowKind.MAX_POOL
TF, TORCH, CAFFE, ONNX = Framework.TENSORFLOW, Framework.PYTORCH, Framework.CAFFE, Framework.ONNX


def window(framework, kind, kernel, stride=1, padding="valid", dilation=1, extra=None, **more):
    pads = () if isinstance(padding, str) else ((padding, padding),)
    mode = Padding.EXPLICIT if pads else Padding(padding)
    more["output_padding"] = None if extra is None else (extra,)
    return Window(kind, (kernel,), (stride,), (dilation,), mode, pads, framework=framework, **more)


# The window, the input size, and then the output size and the two pads.
PLACEMENTS = {
    "nine cells, SAME": (window(TF, POOL, 4, 4, "same"), 9, (3, 1, 2)),
    "nine cells, VALID": (window(TF, POOL, 4, 4), 9, (2, 0, 0)),
    "nine cells, padding=1": (window(TORCH, POOL, 4, 4, 1), 9, (2, 1, 1)),
    "nine cells, padding=1 rounding up": (
        window(TORCH, POOL, 4, 4, 1, ceil_mode=True),
        9,
        (3, 1, 1),
    ),
    "nine cells, SAME at stride 1": (window(TF, POOL, 4, 1, "same"), 9, (9, 1, 2)),
    "nine cells, VALID at stride 1": (window(TF, POOL, 4), 9, (6, 0, 0)),
    "SAME on an even size": (window(TF, CONV, 7, 2, "same"), 224, (112, 2, 3)),
    "SAME on an odd size": (window(TF, CONV, 7, 2, "same"), 225, (113, 3, 3)),
    "SAME never pads below zero": (window(TF, CONV, 1, 4, "same"), 8, (2, 0, 0)),
    "SAME_LOWER": (window(ONNX, CONV, 4, 4, "same_lower"), 9, (3, 2, 1)),
    "FULL": (window(TF, CONV, 3, 1, "full"), 5, (7, 2, 2)),
    "causal with dilation": (window(TF, CONV, 3, 1, "causal", 2), 10, (10, 4, 0)),
    "ceil_mode drops a window in the padding": (
        window(TORCH, POOL, 1, 2, 0, ceil_mode=True),
        4,
        (2, 0, 0),
    ),
    "ceil_mode takes an overhang": (window(TORCH, POOL, 3, 2, 0, ceil_mode=True), 2, (1, 0, 0)),
    "Caffe keeps it when unpadded": (window(CAFFE, POOL, 1, 2, 0, ceil_mode=True), 4, (3, 0, 0)),
    "Caffe truncates toward zero": (window(CAFFE, CONV, 3, 2, 0), 2, (1, 0, 0)),
    "onnxruntime pads a SAME pool undilated": (window(ONNX, POOL, 3, 1, "same", 2), 5, (3, 1, 1)),
    "and lets it overhang": (window(ONNX, POOL, 4, 4, "same_lower", 2), 3, (1, 1, 0)),
    "transposed": (window(TORCH, UP, 3, 2, 1, extra=1), 14, (28, 1, 1)),
    "Keras transposed SAME": (window(TF, UP, 3, 2, "same"), 14, (28, 0, 1)),
    "Keras transposed SAME, output padding 0": (
        window(TF, UP, 3, 2, "same", extra=0),
        14,
        (27, 1, 1),
    ),
    "Keras transposed, short kernel": (window(TF, UP, 1, 2), 3, (6, 0, 0)),
    "ONNX transposed SAME, short kernel": (window(ONNX, UP, 1, 2, "same"), 2, (3, 0, 0)),
}


@pytest.mark.parametrize(("subject", "size", "expected"), PLACEMENTS.values(), ids=PLACEMENTS)
def test_placement(subject, size, expected):
    assert subject.place(0, size)[1:] == (*expected, True)


@pytest.mark.parametrize("subject", [case[0] for case in PLACEMENTS.values()], ids=PLACEMENTS)
def test_a_symbolic_placement_is_the_fixed_one_at_every_size(subject):
    (length,) = symbol("L").symbols
    *sizes, fits = subject.place(0, symbol("L"))
    for size in range(1, 40):
        point = {length: size}
        placed = (*(evaluate(each, point) for each in sizes), holds_at(fits, point))
        assert placed == subject.place(0, size)


# A refused window, a part of the reason, and the nearest window that runs.
REFUSALS = {
    "Keras stride with dilation": (
        window(TF, CONV, 3, 2, dilation=2),
        "both stride 2",
        window(TF, CONV, 3, dilation=2),
    ),
    "Keras causal pool": (
        window(TF, POOL, 2, 1, "causal"),
        "causal",
        window(TF, CONV, 2, 1, "causal"),
    ),
    "Keras even SAME transposed": (
        window(TF, UP, 2, 2, "same", extra=0),
        "cannot run",
        window(TF, UP, 2, 2, "same"),
    ),
    "PyTorch strided same": (
        window(TORCH, CONV, 3, 2, "same"),
        "stride 2",
        window(TORCH, CONV, 3, 1, "same"),
    ),
    "PyTorch pool over half": (
        window(TORCH, POOL, 4, 4, 3),
        "only 2",
        window(TORCH, POOL, 4, 4, 2),
    ),
    "PyTorch output padding": (
        window(TORCH, UP, 2, 1, 0, extra=1),
        "output padding 1",
        window(TORCH, UP, 2, 1, 0, 2, 1),
    ),
    "onnxruntime dilated SAME": (
        window(ONNX, CONV, 3, 1, "same", 2),
        "dilation 2",
        window(ONNX, CONV, 3, 1, 2, 2),
    ),
    "Caffe pool": (window(CAFFE, POOL, 2, 2, 2), "below its kernel", window(CAFFE, POOL, 2, 2, 1)),
    "negative": (window(ONNX, CONV, 3, 1, -1), "negative", window(ONNX, CONV, 3, 1, 0)),
}


@pytest.mark.parametrize(("refused", "reason", "accepted"), REFUSALS.values(), ids=REFUSALS)
def test_refusal(refused, reason, accepted):
    assert reason in refusal(refused)
    assert refusal(accepted) is None
