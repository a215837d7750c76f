"""Fourier transforms, and complex numbers."""

from __future__ import annotations

from functools import partial

from shapelint.frameworks.arrays.arguments import axis_of, need_rank, sequence, size_at
from shapelint.frameworks.arrays.dtypes import category, promoted
from shapelint.tracing.recorder import Argument, Array, Recorder

from .elementwise import absolute, along, broadcast
from .table import lowers

_REAL_OF = {"complex64": "float32", "complex128": "float64"}
_COMPLEX_OF = {real: name for name, real in _REAL_OF.items()}


def _complex(dtype: str | None) -> str | None:
    return dtype if dtype is None or category(dtype) == 3 else _COMPLEX_OF.get(dtype, "complex64")


def _transform(
    last: str,
    count: int | None,
    rec: Recorder,
    input: Argument,
    s: Argument = None,
    dim: Argument = None,
    norm: Argument = None,
    n: Argument = None,
) -> Array:
    """`last` says what becomes of the last axis: "whole", "halved" or "doubled"."""
    array, stated = rec.array(input), n if s is None else s
    sizes, lengths = list(array.shape), () if stated is None else sequence(stated)
    axes = [
        axis_of(rec, each, array.rank)
        for each in (
            range(-(count or len(lengths) or array.rank), 0) if dim is None else sequence(dim)
        )
    ]
    if not axes and last == "whole":
        return rec.shaped(array, sizes).alias(_complex(array.dtype))
    size_at(rec, array, 0)
    if last == "doubled":
        sizes[axes[-1]] = 2 * (sizes[axes[-1]] - 1)
    for axis, length in zip(axes, lengths, strict=bool(lengths)):
        sizes[axis] = sizes[axis] if type(length) is int and length == -1 else length
    rec.require(sizes[axes[-1]] >= 1, "transforms an axis of {} points", sizes[axes[-1]])
    if last == "halved":
        sizes[axes[-1]] = sizes[axes[-1]] // 2 + 1
    dtype = _complex(array.dtype)
    return rec.shaped(array, sizes).alias(_REAL_OF.get(dtype or "") if last == "doubled" else dtype)


for _last, _stems in {"whole": "fft ifft", "halved": "rfft ihfft", "doubled": "irfft hfft"}.items():
    for _suffix, _count in {"": 1, "2": 2, "n": None}.items():
        lowers(fft=" ".join(stem + _suffix for stem in _stems.split()))(
            partial(_transform, _last, _count)
        )
lowers(fft="fftshift ifftshift")(lambda rec, input, dim=None: along(rec, input, dim))
lowers(fft="fftfreq")(lambda rec, n, d=1.0: rec.create((n,), rec.default_float))
lowers(fft="rfftfreq")(lambda rec, n, d=1.0: rec.create((n // 2 + 1,), rec.default_float))
lowers(torch="real imag", Tensor="@real @imag")(absolute)
lowers(both="angle")(
    lambda rec, input: absolute(rec, input).alias(
        _REAL_OF.get(_complex(rec.array(input).dtype) or "")
    )
)
lowers(torch="complex polar")(
    lambda rec, first, second: broadcast(rec, first, second).alias(_complex(rec.array(first).dtype))
)


@lowers(both="stft")
def stft(
    rec: Recorder,
    input: Argument,
    n_fft: Argument,
    hop_length: Argument = None,
    win_length: Argument = None,
    window: Argument = None,
    center: Argument = True,
    pad_mode: Argument = "reflect",
    normalized: Argument = False,
    onesided: Argument = None,
    return_complex: Argument = None,
) -> Array:
    need_rank(rec, array := rec.array(input), 1, 2)
    *batch, length = array.shape
    if center and pad_mode == "reflect":
        rec.require(
            n_fft // 2 < length,
            "reflects {} samples of only {}",
            n_fft // 2,
            length,
            fault="padding",
        )
    padded = length + 2 * (n_fft // 2) if center else length
    rec.require(
        padded >= n_fft, "takes frames of {} from {} samples", n_fft, padded, fault="window"
    )
    dtype = promoted(array, array if window is None else window)
    is_complex = any(getattr(each, "dtype", None) in _REAL_OF for each in (array, window))
    bins = n_fft // 2 + 1 if (not is_complex if onesided is None else onesided) else n_fft
    sizes = (
        *batch,
        bins,
        (padded - n_fft) // (n_fft // 4 if hop_length is None else hop_length) + 1,
    )
    return (
        rec.shaped(array, sizes).alias(_complex(dtype))
        if return_complex or is_complex
        else rec.shaped(array, (*sizes, 2))
    )


@lowers(both="istft")
def istft(
    rec: Recorder,
    input: Argument,
    n_fft: Argument,
    hop_length: Argument = None,
    win_length: Argument = None,
    window: Argument = None,
    center: Argument = True,
    normalized: Argument = False,
    onesided: Argument = None,
    length: Argument = None,
    return_complex: Argument = False,
) -> Array:
    need_rank(rec, array := rec.array(input), 2, 3)
    *batch, _, frames = array.shape
    whole = (
        n_fft
        + (n_fft // 4 if hop_length is None else hop_length) * (frames - 1)
        - (2 * (n_fft // 2) if center else 0)
    )
    return rec.shaped(array, (*batch, whole if length is None else length)).alias(None)
