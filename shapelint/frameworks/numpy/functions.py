"""The NumPy that model code uses. Where PyTorch has the same function, that one serves."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from shapelint.frameworks.arrays.arguments import multiplied, per_axis, sequence, spread
from shapelint.frameworks.arrays.creation import tensor
from shapelint.frameworks.arrays.dtypes import promoted, stated
from shapelint.frameworks.arrays.table import Table
from shapelint.frameworks.torch.functions import FUNCTIONS as TORCH
from shapelint.frameworks.torch.functions.creation import filled, linspace
from shapelint.frameworks.torch.functions.elementwise import mapped
from shapelint.frameworks.torch.functions.views import permute, reshape, reversed_axes
from shapelint.tracing.recorder import Argument, Array, Dim, Recorder, is_integer
from shapelint.tracing.unknown import Undecided, Unknown

FUNCTIONS = Table(np="numpy", ndarray="numpy.ndarray")
lowers = FUNCTIONS.lowers

# NumPy's name, and after a `=` PyTorch's if that is another.
_REDUCTIONS = (
    "sum nansum prod mean nanmean amax amin logsumexp argmax argmin count_nonzero max=amax "
    "min=amin std=mean var=mean median=mean"
)
_VIEWS = "reshape ravel squeeze swapaxes repeat=repeat_interleave"
_FUNCTIONS = (
    "array=tensor asarray ascontiguousarray=tensor zeros_like ones_like empty_like full_like eye "
    "identity=eye arange meshgrid concatenate stack hstack vstack dstack column_stack "
    "split=tensor_split array_split=tensor_split expand_dims=unsqueeze broadcast_to moveaxis tile "
    "atleast_1d atleast_2d atleast_3d diag diagonal fliplr flipud sort=msort unique matmul einsum "
    "tensordot allclose array_equal=equal"
)
_METHODS = (
    "@shape @ndim @dtype @T @size=numel item tolist clip copy=clone astype=type fill=fill_ "
    "flatten=ravel"
)
for _ours, _theirs, _names in (
    ("numpy", "torch", _FUNCTIONS),
    ("numpy.ndarray", "torch.Tensor", _METHODS),
):
    for _word in f"{_names} {_REDUCTIONS} {_VIEWS}".split():
        _name, _, _like = _word.partition("=")
        FUNCTIONS[f"{_ours}.{_name}"] = TORCH[f"{_theirs}.{_like or _name}"]
for _name, _function in TORCH.items():
    if _name.startswith("torch.Tensor.__"):
        FUNCTIONS[_name.replace("torch.Tensor", "numpy.ndarray")] = _function

lowers(np="zeros ones empty")(lambda rec, shape, dtype=None: filled(rec, shape, dtype=dtype))
lowers(np="full")(
    lambda rec, shape, fill_value, dtype=None: TORCH["torch.full"](rec, shape, fill_value, dtype)
)
lowers(np="random.rand random.randn")(
    lambda rec, *sizes: filled(rec, sizes) if sizes else rec.item(filled(rec, ()))
)
lowers(np="shape")(lambda rec, a: tensor(rec, a).shape)
lowers(np="ndim")(lambda rec, a: tensor(rec, a).rank)


def _sampled(
    position: int,
    own: str,
    rec: Recorder,
    *args: Argument,
    size: Argument = None,
    dtype: Argument = None,
    **_: Argument,
) -> Any:
    size = args[position] if len(args) > position else size
    if size is None and any(isinstance(each, Array | list | Unknown) for each in args):
        raise Undecided("the parameters have a shape")
    made = rec.create(() if size is None else sequence(size), stated(dtype, own))
    return rec.item(made) if size is None else made


lowers(np="random.random random.random_sample random.standard_normal")(
    partial(_sampled, 0, "float64")
)
lowers(np="random.exponential")(partial(_sampled, 1, "float64"))
lowers(np="random.poisson")(partial(_sampled, 1, "int64"))
lowers(np="random.binomial")(partial(_sampled, 2, "int64"))
lowers(np="random.normal random.uniform random.beta random.gamma random.lognormal")(
    partial(_sampled, 2, "float64")
)
lowers(np="random.randint")(partial(_sampled, 2, "int64"))


@lowers(np="linspace")
def evenly_spaced(
    rec: Recorder, start: Argument, stop: Argument, num: Argument = 50, dtype: Argument = None
) -> Array:
    return linspace(rec, start, stop, num, dtype)


@lowers(np="transpose", ndarray="transpose")
def transpose(rec: Recorder, a: Argument, *order: Argument, axes: Argument = None) -> Array:
    array = tensor(rec, a)
    return (
        permute(rec, array, spread(order or (axes,)))
        if order or axes
        else reversed_axes(rec, array)
    )


def _on_numbers(
    apply: Callable[..., Any],
    on_arrays: Callable[..., Any],
    rec: Recorder,
    *args: Argument,
    **kwargs: Argument,
) -> Any:
    """NumPy's scalars are plain numbers here."""
    if not kwargs and all(isinstance(each, int | float | Dim) for each in args):
        return apply(rec, *args)
    return on_arrays(rec, tensor(rec, args[0]), *args[1:], **kwargs)


def _whole(name: str, rec: Recorder, x: Argument) -> Any:
    return rec.compute("float", rec.compute(name, x))


_SCALAR: dict[str, Callable[..., Any]] = {
    **{name: partial(_whole, name) for name in ("ceil", "floor", "round")},
    **{name: partial(lambda n, rec, *xs: rec.compute(n, *xs), name) for name in ("sqrt", "abs")},
    **{
        name: partial(lambda f, rec, x: f(x), getattr(math, name))
        for name in ("log", "log2", "log10", "exp", "sin", "cos", "tanh")
    },
    "maximum": lambda rec, a, b: rec.compute("max", a, b),
    "minimum": lambda rec, a, b: rec.compute("min", a, b),
    "clip": lambda rec, x, low, high: rec.compute("min", rec.compute("max", x, low), high),
}
for _name, _apply in _SCALAR.items():
    lowers(np=_name)(partial(_on_numbers, _apply, TORCH[f"torch.{_name}"]))
lowers(np="power")(
    partial(_on_numbers, lambda rec, a, b: rec.compute("**", a, b), TORCH["torch.pow"])
)


def _folded(
    fold: Callable[[Any], Any],
    on_arrays: Callable[..., Any],
    rec: Recorder,
    a: Argument,
    *args: Argument,
    **kwargs: Argument,
) -> Any:
    if isinstance(a, int | float | Dim) or (isinstance(a, Array) and not args and rec.values(a)):
        a = rec.values(a) if isinstance(a, Array) else [a]
    is_flat = isinstance(a, list | tuple) and all(isinstance(each, int | float | Dim) for each in a)
    if is_flat and not args and kwargs.keys() <= {"dtype"}:
        return fold(a)
    result = on_arrays(rec, tensor(rec, a), *args, **kwargs)
    return rec.item(result) if result.sizes == () else result


lowers(np="prod product")(partial(_folded, multiplied, TORCH["torch.prod"]))
lowers(np="sum")(partial(_folded, sum, TORCH["torch.sum"]))
lowers(np="max")(partial(_folded, max, TORCH["torch.amax"]))
lowers(np="min")(partial(_folded, min, TORCH["torch.amin"]))


def _tested(
    fold: Callable[[Any], bool],
    on_arrays: Callable[..., Any],
    rec: Recorder,
    a: Argument,
    *args: Argument,
    **kwargs: Argument,
) -> Any:
    array = tensor(rec, a)
    values = None if args or kwargs else rec.values(array)
    return on_arrays(rec, array, *args, **kwargs) if values is None else fold(values)


for _fold in (all, any):
    _test = partial(_tested, _fold, TORCH[f"torch.{_fold.__name__}"])
    lowers(np=_fold.__name__, ndarray=_fold.__name__)(_test)
_TAKE_LISTS = (
    "add subtract multiply divide floor_divide square where isnan isinf isfinite logical_and "
    "logical_or logical_not outer sign triu tril"
)
for _name in _TAKE_LISTS.split():
    lowers(np=_name)(
        partial(
            lambda f, rec, first, *rest, **named: f(rec, tensor(rec, first), *rest, **named),
            TORCH[f"torch.{_name}"],
        )
    )
lowers(np="around round_ rint", ndarray="round")(FUNCTIONS["numpy.round"])
lowers(np="flip nan_to_num copy")(lambda rec, a, *_, **__: mapped(rec, tensor(rec, a)))
lowers(np="roll")(lambda rec, a, shift, dim=None: mapped(rec, tensor(rec, a)))
lowers(np="isscalar")(
    lambda rec, value: (
        value.derived(bool)
        if isinstance(value, Unknown)
        else isinstance(value, int | float | str | Dim)
    )
)


@lowers(np="cumsum", ndarray="cumsum")
def cumulative_sum(rec: Recorder, a: Argument, dim: Argument = None) -> Any:
    array = tensor(rec, a)
    return TORCH["torch.cumsum"](rec, reshape(rec, array, -1) if dim is None else array, dim or 0)


@lowers(np="pad")
def pad(rec: Recorder, array: Argument, pad_width: Argument, *_: Argument, **__: Argument) -> Array:
    source, widths = tensor(rec, array), [sequence(each) for each in sequence(pad_width)]
    if all(not isinstance(each, list | tuple) for each in sequence(pad_width)):
        widths = [sequence(pad_width)]
    added = [pair[0] + pair[-1] for pair in per_axis(rec, widths, source.rank, "pad_width")]
    return rec.shaped(source, [size + more for size, more in zip(source.shape, added, strict=True)])


@lowers(np="random.permutation")
def permutation(rec: Recorder, x: Argument) -> Array:
    return rec.create((x,), "int64") if is_integer(x) else mapped(rec, tensor(rec, x))


@lowers(np="random.choice")
def choice(rec: Recorder, a: Argument, size: Argument = None, *_: Argument, **__: Argument) -> Any:
    dtype = "int64" if is_integer(a) else tensor(rec, a).dtype
    return rec.create(() if size is None else sequence(size), dtype)


@lowers(np="linalg.norm")
def norm(
    rec: Recorder, x: Argument, ord: Argument = None, dim: Argument = None, keepdim: bool = False
) -> Any:
    return FUNCTIONS["numpy.std"](rec, tensor(rec, x), dim=dim, keepdim=keepdim)


@lowers(np="dot", ndarray="dot")
def dot(rec: Recorder, a: Argument, b: Argument) -> Array:
    return rec.emit("Dot", a, b).alias(promoted(rec.array(a), rec.array(b)))
