"""The NumPy function that computes what a function of torch, TensorFlow or Keras does.

An entry takes the arguments that it is right for. Any other raises, and the values stay unknown.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

_Function: TypeAlias = Callable[..., Any]

# By NumPy's name, the other names of functions that work cell by cell.
_CELLWISE = {
    "abs": "absolute",
    "add": "",
    "arccos": "acos",
    "arcsin": "asin",
    "arctan": "atan",
    "arctan2": "atan2",
    "divide": "div true_divide truediv",
    "equal": "eq",
    "floor_divide": "floordiv",
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
    "mod": "remainder floormod",
    "multiply": "mul",
    "negative": "neg",
    "not_equal": "ne",
    "power": "pow",
    "rint": "round",
    "subtract": "sub",
    **dict.fromkeys(
        """ceil cos cosh exp exp2 expm1 floor fmod gcd hypot lcm log log10 log1p log2 logical_and
        logical_not logical_or matmul maximum minimum sign sin sinh sqrt square tan tanh trunc
        """.split(),  # noqa: SIM905
        "",
    ),
}
_REDUCTIONS = (
    "all",
    "amax",
    "amin",
    "any",
    "argmax",
    "argmin",
    "max",
    "mean",
    "min",
    "prod",
    "sum",
)


def equivalent(name: str) -> _Function:
    """For a dotted name that has a lowering, so source cannot reach any other part of NumPy."""
    library, word = name.partition(".")[0], name.rpartition(".")[2]
    if word in _CONTAINER:
        return _CONTAINER[word]
    if library == "numpy":
        return partial(_numpy_own, name)
    if name == "torch.Tensor.where":  # whose condition comes second
        return _unknown
    is_plain = name.count(".") == 1 or name.startswith(("torch.Tensor.", "tf.math."))
    table = {"torch": _TORCH, "tf": _TENSORFLOW, "ops": _KERAS}.get(library, {}) if is_plain else {}
    if word.startswith("__r") and word[3:-2] in table:
        return lambda x, y: table[word[3:-2]](y, x)
    return table.get(word[2:-2] if word.startswith("__") else word, _unknown)


def _unknown(*args: Any, **kwargs: Any) -> Any:
    raise LookupError("it has no equivalent")


def _numpy_own(name: str, *args: Any, **kwargs: Any) -> Any:
    word = name.rpartition(".")[2]
    if "partition" in word or (word == "argsort" and _has_ties(args[0])):
        return _unknown()  # the order depends on the processor
    if word == "isscalar":
        return _unknown()  # here a scalar is an array without axes
    if not name.startswith("numpy.ndarray."):
        return operator.attrgetter(name.removeprefix("numpy."))(np)(*args, **kwargs)
    member = getattr(args[0], word.lstrip("@"))
    return member if word[0] == "@" else member(*args[1:], **kwargs)


def _has_ties(x: Any) -> bool:
    return bool(np.unique(x).size < np.size(x))


def _order(x: Any, axis: int, descending: bool) -> Any:
    return None if _has_ties(x) else np.argsort(-x if descending else x, axis)


def _sorted(x: Any, axis: int, descending: bool) -> Any:
    return np.flip(np.sort(x, axis), axis) if descending else np.sort(x, axis)


def _operands_only(function: Any, *operands: Any) -> Any:
    return function(*operands) if len(operands) == function.nin else _unknown()


def _same(x: Any, *args: Any, **kwargs: Any) -> Any:
    """The lowering has read the arguments, and knows the type."""
    return x


def _reduce(function: _Function, x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return function(x, tuple(axis) if isinstance(axis, list) else axis, keepdims=keepdims)


def _torch_reduce(word: str, x: Any, dim: Any = None, keepdim: bool = False) -> Any:
    if word in ("max", "min") and isinstance(dim, np.ndarray):
        return _SHARED[f"{word}imum"](x, dim)
    found = _reduce(getattr(np, word), x, dim, keepdim) if dim not in ((), []) else _unknown()
    if word in ("max", "min") and dim is not None:
        return found, _reduce(getattr(np, f"arg{word}"), x, dim, keepdim)
    return found


def _torch_diff(x: Any, n: int = 1, dim: int = -1, prepend: Any = None, append: Any = None) -> Any:
    ends = [each for each in (prepend, x, append) if each is not None]
    return np.diff(np.concatenate(ends, dim) if n else x, n, dim)


def _torch_divide(x: Any, y: Any, *, rounding_mode: str | None = None) -> Any:
    return {None: np.divide, "floor": np.floor_divide}[rounding_mode](x, y)


def _spread(sizes: tuple[Any, ...]) -> Any:
    return sizes[0] if len(sizes) == 1 else sizes


def _along(function: _Function, axis: int | None) -> _Function:
    return lambda x, axis=axis: function(x, axis)


_CONTAINER: dict[str, _Function] = {
    "__getitem__": lambda x, key: x[key],
    "__unpack__": lambda x, count: list(x),
    "rows": list,
}
_SHARED: dict[str, _Function] = {
    word: partial(_operands_only, getattr(np, name))
    for name, others in _CELLWISE.items()
    for word in (name, *others.split())
}
_SHARED |= {
    "reciprocal": lambda x: 1 / x,
    "relu": lambda x: np.maximum(x, 0),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "where": lambda condition, x, y: np.where(condition, x, y),
}
_TORCH: dict[str, _Function] = {
    **_SHARED,
    **{word: partial(_torch_reduce, word) for word in _REDUCTIONS},
    **dict.fromkeys(("tensor", "as_tensor", "from_numpy", "clone", "detach", "contiguous"), _same),
    **dict.fromkeys(("cpu", "cuda", "numpy", "@data", "to", "type", "float", "double"), _same),
    **dict.fromkeys(("long", "int"), _same),
    **dict.fromkeys(("clamp", "clip"), lambda x, min=None, max=None: np.clip(x, min, max)),
    **dict.fromkeys(("view", "reshape"), lambda x, *sizes: x.reshape(_spread(sizes))),
    **dict.fromkeys(("div", "divide"), _torch_divide),
    "argsort": lambda x, dim=-1, descending=False: _order(x, dim, descending),
    "bincount": lambda x, *, minlength=0: np.bincount(x, minlength=minlength),
    "cat": lambda tensors, dim=0: np.concatenate(tensors, dim),
    "clamp_max": lambda x, max: np.minimum(x, max),
    "clamp_min": lambda x, min: np.maximum(x, min),
    "cumprod": lambda x, dim: np.cumprod(x, dim),
    "cumsum": lambda x, dim: np.cumsum(x, dim),
    "diff": _torch_diff,
    "dot": lambda x, y: np.dot(x, y),
    "equal": lambda x, y: np.array_equal(x, y),
    "flatten": lambda x: x.ravel(),
    "flip": lambda x, *axes, dims=None: np.flip(x, _spread(axes) if dims is None else dims),
    "full": lambda size, fill_value, dtype=None: np.full(size, fill_value),
    "gather": lambda x, dim, index: np.take_along_axis(x, index, dim),
    "index_select": lambda x, dim, index: np.take(x, index, dim),
    "logspace": lambda start, end, steps, base=10.0: np.logspace(start, end, steps, base=base),
    "masked_fill": lambda x, mask, value: np.where(mask, value, x),
    "masked_select": lambda x, mask: x[mask] if x.shape == mask.shape else None,
    "median": lambda x: np.sort(x, None)[(x.size - 1) // 2],
    "nonzero": lambda x: np.argwhere(x),
    "ones": lambda *sizes, dtype=None: np.ones(_spread(sizes)),
    "outer": lambda x, y: np.outer(x, y),
    "repeat": lambda x, *sizes: np.tile(x, _spread(sizes)),
    "repeat_interleave": lambda x, repeats, dim=None: np.repeat(x, repeats, dim),
    "roll": lambda x, shifts, dims=None: np.roll(x, shifts, dims),
    "sort": lambda x, dim=-1, descending=False: (
        _sorted(x, dim, descending),
        _order(x, dim, descending),
    ),
    "squeeze": lambda x, dim=None: np.squeeze(x, dim),
    "stack": lambda tensors, dim=0: np.stack(tensors, dim),
    "transpose": np.swapaxes,
    "unbind": lambda x, dim=0: list(np.moveaxis(x, dim, 0)),
    "unique": lambda x: np.unique(x),
    "unsqueeze": lambda x, dim: np.expand_dims(x, dim),
}
_BOTH_OF_KERAS: dict[str, _Function] = {
    **_SHARED,
    **dict.fromkeys(("constant", "convert_to_tensor", "array"), lambda x, dtype=None: x),
    "cast": lambda x, dtype: x,
    "expand_dims": np.expand_dims,
    "linspace": lambda start, stop, num: np.linspace(start, stop, num),
    "repeat": lambda x, repeats, axis=None: np.repeat(x, repeats, axis),
    "reshape": lambda x, shape: np.reshape(x, shape),
    "roll": lambda x, shift, axis=None: np.roll(x, shift, axis),
    "squeeze": np.squeeze,
    "stack": lambda x, axis=0: np.stack(x, axis),
    "tile": np.tile,
}
_TENSORFLOW: dict[str, _Function] = {
    **_BOTH_OF_KERAS,
    **{f"reduce_{word}": partial(_reduce, getattr(np, word)) for word in _REDUCTIONS},
    "reduce_mean": lambda x: np.mean(x) if x.dtype.kind == "f" else None,
    "clip_by_value": lambda x, low, high: np.clip(x, low, high),
    "concat": lambda values, axis: np.concatenate(values, axis),
    "cumprod": _along(np.cumprod, 0),
    "cumsum": _along(np.cumsum, 0),
    "gather": lambda x, indices, *, axis=0: np.take(x, indices, axis),
    "reverse": lambda x, axis: np.flip(x, axis),
    "sort": lambda x, axis=-1, direction="ASCENDING": _sorted(x, axis, direction != "ASCENDING"),
}
_KERAS: dict[str, _Function] = {
    **_BOTH_OF_KERAS,
    **{word: partial(_reduce, getattr(np, word)) for word in _REDUCTIONS},
    "clip": lambda x, x_min, x_max: np.clip(x, x_min, x_max),
    "concatenate": _along(np.concatenate, 0),
    "cumprod": _along(np.cumprod, None),
    "cumsum": _along(np.cumsum, None),
    "diff": lambda x, n=1, axis=-1: np.diff(x, n, axis),
    "flip": _along(np.flip, None),
    "sort": _along(np.sort, -1),
    "take": lambda x, indices, axis=None: np.take(x, indices, axis),
}
