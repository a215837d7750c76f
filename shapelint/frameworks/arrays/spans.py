"""The least and the greatest value of a tensor of labels or indices.

A span holds only values that an ordinary run meets, so passing a limit is an error. A mere bound,
such as that of `argmax` or of some rows of the labels, could prove no error, and is not kept.
"""

from __future__ import annotations

from shapelint.graph import StoredSpan
from shapelint.tracing.recorder import Argument, Array, Extremes, Recorder, formula_of

from .dtypes import is_float


def counting(low: Argument, high: Argument) -> Extremes | None:
    """The span of draws from `range(low, high)`."""
    return (low, high - 1) if type(low) is int and type(high) is int and low < high else None


def extremes(rec: Recorder, value: Argument) -> Extremes | None:
    """Of a tensor or a range, for a tensor that holds all of its values in the course of a run."""
    if type(value) is range:
        return counting(value.start, value.stop)
    match rec.span(value) if type(value) is Array and not _is_stale(value) else None:
        case StoredSpan() as span:
            return StoredSpan(span, span.file)  # at any one time, it may lack a class
        case int(low), int(high):
            return low, high
    return None


def without_span(rec: Recorder, value: Argument) -> Argument:
    return rec.emit("Elementwise", value) if type(value) is Array and rec.span(value) else value


def drop_stale_span(rec: Recorder, array: Array) -> None:
    """The graph knows nothing of what was written in place, or of which values a test let by."""
    if _is_stale(array) and rec.span(array):
        array.name = without_span(rec, array).name


def _is_stale(array: Array) -> bool:
    storage, rec = array.storage, array.recorder
    return storage.is_written or (storage.is_tested and rec.values(array) is None)


def need_entries(rec: Recorder, indices: Argument, size: Argument, what: str) -> None:
    """Demand that `indices` lie in `range(size)`. `what` words that, with a `{}` for the size."""
    if type(indices) is Array and not is_float(indices.dtype) and rec.span(indices):
        formula = formula_of(rec.as_size(size))
        rec.with_formulas("Entries", (indices,), (formula,), 0, size=formula, what=what)


def classes_of(labels: Argument) -> tuple[int, int] | None:
    """Of the whole labels of a data set: how many differ, and how many a one-hot row has."""
    if type(labels) is not Array or labels.storage.is_written:
        return None
    if isinstance(span := labels.recorder.span(labels), StoredSpan) and span.classes:
        return span.classes, span[1] + 1
    count = (labels.attributes or {}).get("_classes")
    return (count, count) if count else None
