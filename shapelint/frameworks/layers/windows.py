"""Reading the window of a convolution or pool."""

from __future__ import annotations

from shapelint.graph import LAYER, Framework, Padding, Window, WindowKind

from .borders import both_sides
from .kinds import COUNT, COUNTS, FLAG, INTEGER, INTEGERS, SIDES, choice, either
from .layer import Call, Tensors
from .parameters import DATA_FORMAT, KERNEL, Parameter

_MODES = choice("same", "valid", "same_upper", "same_lower", "full", "causal", "notset")
POOL_SIZE = Parameter(COUNTS, " ".join(KERNEL.names), keras="pool_size", role="kernel")
STRIDE = Parameter(COUNTS, "stride", keras="strides", role="stride")
DILATION = Parameter(COUNTS, "dilation dilations", keras="dilation_rate", role="dilation")
PADDING = Parameter(
    either(_MODES, SIDES, f"same, valid, same_lower, full, causal, {SIDES.description}"),
    "padding auto_pad",
    caffe="pad",
    role="padding",
)
PADS = Parameter(INTEGERS, "pads")
PAD_MODE = Parameter(choice("zeros", "reflect", "replicate", "circular"), "padding_mode")
OUTPUT_PADDING = Parameter(INTEGERS, "output_padding", role="output_padding")
CEIL_MODE = Parameter(FLAG, "ceil_mode", role="ceil_mode")
ROUND_MODE = Parameter(choice("ceil", "floor"), "round_mode", role="ceil_mode")
COUNTS_PADDING = Parameter(FLAG, "count_include_pad")

# Caffe states a window that is not square by height and width.
_BY_SIDE: dict[Parameter[object], tuple[Parameter[int], ...]] = {
    whole: (Parameter(kind, f"{stem}_h"), Parameter(kind, f"{stem}_w"))
    for whole, stem, kind in [
        (KERNEL, "kernel", COUNT),
        (STRIDE, "stride", COUNT),
        (PADDING, "pad", INTEGER),
    ]
}
SLIDING = (
    STRIDE,
    PADDING,
    PADS,
    DILATION,
    DATA_FORMAT,
    *(p for ps in _BY_SIDE.values() for p in ps),
)


def read_window(call: Call, kind: WindowKind, rank: int | None = None) -> Window:
    """The window that `call` states, with its framework's defaults.

    Where neither the type nor a list tells the rank, the window is 1-D and the rule widens it.
    """
    is_pool = kind in (WindowKind.MAX_POOL, WindowKind.AVERAGE_POOL)
    size = POOL_SIZE if is_pool else KERNEL
    kernel = _by_side(call, KERNEL) or call.get(size)
    kernel = kernel or ((2,) if is_pool and call.is_keras else call.need(size))
    steps_by_kernel = is_pool and call.framework in (Framework.TENSORFLOW, Framework.PYTORCH)
    stride = _by_side(call, STRIDE) or call.get(STRIDE) or (kernel if steps_by_kernel else (1,))
    dilation, extra = call.get(DILATION, (1,)), call.get(OUTPUT_PADDING)
    padding, pads = _read_padding(call)
    rank = rank or call.layer.type.rank or max(1, *map(len, (kernel, stride, dilation, pads)))
    if rank == 1 and len(pads) == 2:
        call.refuse(
            PADDING, "has 2 entries, but the layer works on 1 axis; write [[before, after]]"
        )
    return Window(
        kind,
        call.per_axis(size, kernel, rank),
        call.per_axis(STRIDE, stride, rank),
        call.per_axis(DILATION, dilation, rank),
        padding,
        call.per_axis(PADDING, pads, rank) if padding is Padding.EXPLICIT else (),
        is_pool and _rounds_up(call),
        call.per_axis(OUTPUT_PADDING, extra, rank) if extra else None,
        call.framework,
        call.get(PAD_MODE, "zeros"),
        kind is WindowKind.AVERAGE_POOL
        and call.get(COUNTS_PADDING, call.framework in (Framework.PYTORCH, Framework.CAFFE)),
    )


def _read_padding(call: Call) -> tuple[Padding, tuple[tuple[int, int], ...]]:
    padding: str | tuple[int | tuple[int, ...], ...] | None = call.get(PADDING)
    padding = _by_side(call, PADDING) or padding
    if padding in (None, "notset") and (flat := call.get(PADS)):
        if len(flat) % 2:
            call.refuse(PADS, "must list every axis's padding before, then every axis's after")
        half = len(flat) // 2
        return Padding.EXPLICIT, tuple(zip(flat[:half], flat[half:], strict=True))
    if padding in (None, "notset"):
        return (Padding.VALID, ()) if call.is_keras else (Padding.EXPLICIT, ((0, 0),))
    if isinstance(padding, str):
        return Padding(padding.removesuffix("_upper")), ()
    return Padding.EXPLICIT, both_sides(call, PADDING, padding or ())


def _by_side(call: Call, whole: Parameter[object]) -> tuple[int, ...]:
    sides = _BY_SIDE[whole]
    if all(call.get(side) is None for side in sides):
        return ()
    return tuple(call.get(side, 0) if whole is PADDING else call.need(side) for side in sides)


def _rounds_up(call: Call) -> bool:
    mode = call.get(ROUND_MODE)
    return call.get(CEIL_MODE, mode == "ceil" if mode else call.framework is Framework.CAFFE)


def emit_sliding(
    call: Call, op: str, window: Window, outputs: int = 1, **attributes: int | None
) -> Tensors:
    return call.emit(
        op,
        outputs=outputs,
        domain=LAYER,
        window=window,
        channels_last=call.channels_last,
        fits_any_rank=call.layer.type.rank is None and window.rank == 1,
        **attributes,
    )
