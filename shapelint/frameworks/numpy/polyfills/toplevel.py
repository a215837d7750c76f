"""The NumPy that is simplest to say in other NumPy."""

from typing import Any

from ...intrinsics import native, np


class _Joiner:
    def __init__(self, join: Any) -> None:
        self._join = join

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if any(isinstance(each, str | slice) for each in parts if native.is_known(each)):
            return native.unknown("directives and slices in np.r_ and np.c_ are not modelled")
        arrays = [np.atleast_1d(each) for each in parts]
        if any(isinstance(each, int | float) for each in parts if native.is_known(each)):
            # Numbers take the type of the arrays beside them.
            return self._join(arrays).astype(np.result_type(*parts))
        return self._join(arrays)


r_ = _Joiner(np.concatenate)
c_ = _Joiner(lambda arrays: np.concatenate([x[:, None] if x.ndim == 1 else x for x in arrays], -1))


class finfo:  # noqa: N801
    __lacks__ = "*"

    def __init__(self, dtype: Any) -> None:
        self.min, self.max, self.eps, self.tiny = (
            native.varies("it depends on the type", float) for _ in range(4)
        )
