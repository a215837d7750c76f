"""What every reader gives, and how it declines."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from shapelint.limits import MAX_INTEGER, MAX_LABEL, MAX_RANK

Labels = tuple[int, int, int]  # the least, the greatest, and how many differ


class NotRead(Exception):
    """The file may be sound. The argument ends a sentence that opens with its name."""


@dataclass(frozen=True)
class Header:
    """An array in a file."""

    shape: tuple[int, ...]
    dtype: str | None
    kind: str = "numpy.ndarray"
    labels: Labels | None = None

    def __post_init__(self) -> None:
        are_sizes = all(type(each) is int and 0 <= each < MAX_INTEGER for each in self.shape)
        if not are_sizes or len(self.shape) > MAX_RANK:
            raise ValueError("no shape")


def labels_among(values: Collection[float]) -> Labels | None:
    """Of distinct values, if they may be labels or tokens."""
    are_labels = values and all(-1 <= each <= MAX_LABEL and each % 1 == 0 for each in values)
    return (int(min(values)), int(max(values)), len(values)) if are_labels else None
