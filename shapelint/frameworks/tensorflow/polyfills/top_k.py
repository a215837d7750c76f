"""`top_k`, whose results have names."""

from collections import namedtuple
from typing import Any

from ...intrinsics import native

_TopK = namedtuple("_TopK", "values indices")


def top_k(*args: Any, **kwargs: Any) -> Any:
    values, indices = native.top_k(*args, **kwargs)
    return _TopK(values, indices)
