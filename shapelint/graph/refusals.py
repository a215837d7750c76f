"""The windows that each framework refuses to run, whatever the input."""

from __future__ import annotations

from collections.abc import Iterator

from .model import Framework
from .window import Padding, Window, WindowKind


def malformation(window: Window) -> str | None:
    """Why `window` is no window at all, in any framework."""
    lengths = {
        "stride": len(window.stride),
        "dilation": len(window.dilation),
        "padding": len(window.pads) if window.padding is Padding.EXPLICIT else window.rank,
        "output padding": len(window.output_padding or window.kernel),
    }
    for name, length in lengths.items():
        if length != window.rank:
            return f"has a {window.rank}-D kernel, but gives its {name} for {length} axes"
    for name in ("kernel", "stride", "dilation"):
        if (least := min(getattr(window, name), default=0)) < 1:
            return f"has a {name} of {least}, where the least is 1"
    return None


def refusal(window: Window) -> str | None:
    """Why its framework refuses `window`, as the rest of a sentence that opens with the layer."""
    for axis in range(window.rank):
        pads = window.pads[axis] if window.padding is Padding.EXPLICIT else (0, 0)
        extra = window.output_padding[axis] if window.output_padding else None
        if min(*pads, extra or 0) < 0:
            return f"has a negative padding ({min(*pads, extra or 0)})"
        for reason in _REFUSALS[window.framework](window, axis, max(pads), extra):
            return reason
    return None


def _tensorflow(window: Window, axis: int, _pad: int, extra: int | None) -> Iterator[str]:
    stride, dilation = max(window.stride), max(window.dilation)
    if stride > 1 and dilation > 1 and not (window.is_pool or window.may_stride_dilated):
        yield f"has both stride {stride} and dilation {dilation}, which Keras refuses"
    if window.padding is Padding.CAUSAL and (window.kind is not WindowKind.CONV or window.rank > 1):
        yield "asks for causal padding, which Keras allows only on 1-D convolutions"
    if window.is_pool and window.is_same and dilation > 1:
        yield f"asks for SAME padding with dilation {dilation}, which TensorFlow's pools refuse"
    if extra is not None and extra >= window.stride[axis]:
        yield f"has output padding {extra}, but Keras needs it below the stride ({stride})"
    if extra == 0 and window.is_same and window.reach(axis) % 2 == 0:
        yield (
            f"has output padding 0 with SAME padding and an even kernel ({window.kernel[axis]}), "
            "which Keras builds but cannot run"
        )


def _pytorch(window: Window, axis: int, pad: int, extra: int | None) -> Iterator[str]:
    kernel, stride = window.kernel[axis], window.stride[axis]
    if window.kind is not WindowKind.CONV and window.padding in (Padding.SAME, Padding.VALID):
        yield f"asks for padding '{window.padding}', but a PyTorch {window.kind} takes only numbers"
    if window.padding is Padding.SAME and stride > 1:
        yield f"asks for padding 'same' with stride {stride}, which PyTorch allows only at stride 1"
    if window.is_pool and pad > kernel // 2:
        yield f"pads by {pad}, but PyTorch allows only {kernel // 2}, half its kernel of {kernel}"
    if extra is not None and extra >= max(stride, window.dilation[axis]):
        yield (
            f"has output padding {extra}, but PyTorch needs it below the stride ({stride}) "
            f"or the dilation ({window.dilation[axis]})"
        )


def _onnx(window: Window, axis: int, pad: int, extra: int | None) -> Iterator[str]:
    kernel, stride, dilation = window.kernel[axis], window.stride[axis], window.dilation[axis]
    if window.is_pool and pad >= kernel:
        yield f"pads by {pad}, but onnxruntime needs a pool's padding below its kernel ({kernel})"
    if window.kind is WindowKind.CONV and window.is_same and dilation > 1:
        yield f"asks for SAME padding with dilation {dilation}, which onnxruntime refuses"
    if extra is not None and extra >= stride:
        yield f"has output padding {extra}, but onnxruntime needs it below the stride ({stride})"


def _caffe(window: Window, axis: int, pad: int, extra: int | None) -> Iterator[str]:
    kernel = window.kernel[axis]
    if window.padding is Padding.EXPLICIT and len(set(window.pads[axis])) > 1:
        yield f"pads {window.pads[axis]}, but Caffe can only pad both sides alike"
    if window.is_pool and pad >= kernel:
        yield f"pads by {pad}, but Caffe needs a pool's padding below its kernel ({kernel})"
    if window.is_pool and window.dilation[axis] > 1:
        yield f"has dilation {window.dilation[axis]}, which Caffe's pools lack"
    if extra:
        yield f"has output padding {extra}, which Caffe lacks"


_REFUSALS = {
    Framework.TENSORFLOW: _tensorflow,
    Framework.PYTORCH: _pytorch,
    Framework.ONNX: _onnx,
    Framework.CAFFE: _caffe,
}
