"""What every reader gives, and how it declines."""

from __future__ import annotations

from dataclasses import dataclass

from shapelint.limits import MAX_INTEGER, MAX_RANK


class NotRead(Exception):
    """The file may be sound. The argument ends a sentence that opens with its name."""


@dataclass(frozen=True)
class Header:
    """An array in a file."""

    shape: tuple[int, ...]
    dtype: str | None
    kind: str = "numpy.ndarray"

    def __post_init__(self) -> None:
        are_sizes = all(type(each) is int and 0 <= each < MAX_INTEGER for each in self.shape)
        if not are_sizes or len(self.shape) > MAX_RANK:
            raise ValueError("no shape")
