"""Tensors made of lists of unknown length: only the axis that counts the items is unknown."""

from __future__ import annotations

from shapelint.python.values import Gap, Value, gap_in
from shapelint.tracing.recorder import Array, Recorder
from shapelint.tracing.unknown import Undecided, Unknown

from .arguments import axis_of, replaced
from .queries import not_known
from .table import Lowering

_MAKERS = "torch.tensor torch.as_tensor torch.FloatTensor torch.LongTensor torch.Tensor numpy.array"
_JOINS = "torch.stack torch.cat torch.concat numpy.stack numpy.concatenate"
# For each function, whether its second argument is the axis.
JOINERS = dict.fromkeys([*_MAKERS.split(), "numpy.asarray", "numpy.vstack"], False) | dict.fromkeys(
    _JOINS.split(), True
)


def samples_of(items: Value) -> list[Value] | None:
    """The known items of a list of unknown length, with one that stands for the rest."""
    if type(items) is not list or gap_in(items) is None:
        return None
    samples: list[Value] = [each.item if type(each) is Gap else each for each in items]
    if all(type(each) is Array and each.sizes is not None for each in samples):
        # The rest may be no items at all, so they must not be what fails.
        return (
            samples[:1]
            if len({each.sizes for each in samples if type(each) is Array}) == 1
            else None
        )
    if all(map(_is_number, samples)):
        return samples
    rows = [
        each for each in samples if isinstance(each, list | tuple) and all(map(_is_number, each))
    ]
    return samples[:1] if len(rows) == len(samples) and len({*map(len, rows)}) == 1 else None


def _is_number(value: Value) -> bool:
    return type(value) in (int, float) or (type(value) is Unknown and value.is_number)


def joined(
    function: Lowering, has_axis: bool, rec: Recorder, /, *args: Value, **kwargs: Value
) -> Array:
    result: Array = function(rec, *args, **kwargs)
    dim = kwargs.get("dim", kwargs.get("axis", args[1] if len(args) > 1 else 0)) if has_axis else 0
    if dim is None or kwargs.get("ndmin"):
        raise Undecided("it is not known which axis counts the items of a list")
    count = not_known("the length of a list is not known", int)
    return rec.shaped(result, replaced(result.shape, axis_of(rec, dim, result.rank), count))
