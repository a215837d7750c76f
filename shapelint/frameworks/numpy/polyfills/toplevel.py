"""The NumPy that is simplest to say in other NumPy."""

from typing import Any

from ...intrinsics import np


class _Columns:
    def __getitem__(self, arrays: Any) -> Any:
        columns = [np.asarray(each) for each in arrays]
        return np.concatenate([x[:, None] if x.ndim == 1 else x for x in columns], -1)


c_ = _Columns()


def append(arr: Any, values: Any, axis: Any = None) -> Any:
    parts = [np.asarray(arr), np.asarray(values)]
    return np.concatenate([x.ravel() for x in parts] if axis is None else parts, axis or 0)
