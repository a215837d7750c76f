"""pandas tables of numbers, as far as choosing their columns."""

from typing import Any

from ...intrinsics import native, np


def _count() -> Any:
    return native.unknown("the size of a table is not known", int)


def _are_names(key: Any) -> bool:
    return bool(
        native.is_known(key)
        and type(key) is list
        and native.is_fixed(len(key) > 0)
        and all(native.is_known(each) and type(each) is str for each in key)
    )


def _is_array(value: Any) -> bool:
    return bool(native.is_known(value) and isinstance(value, np.ndarray))


class _Table:
    """`names` are those of its columns, if each is known to hold numbers."""

    def __init__(self, shape: Any, names: Any = None) -> None:
        self.shape, self._names = shape, names

    def __getitem__(self, key: Any) -> Any:
        if _are_names(key) and len(self.shape) == 2:
            return _Table((self.shape[0], len(key)), self._names and key)
        if native.is_known(key) and type(key) is slice:
            return _Table((len(np.zeros(self.shape[0])[key]), *self.shape[1:]), self._names)
        if self._names and _are_names([key]):
            return _Table(self.shape[:1])
        return native.unknown("this part of a table is not modelled")

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._names and _are_names([key]) and _is_array(value):
            self._names = self._names if key in self._names else [*self._names, key]
            self.shape = self.shape[0], len(self._names)
        else:
            self._forget()

    def __delitem__(self, key: Any) -> None:
        self._forget()

    def __len__(self) -> Any:
        return self.shape[0]

    def __array__(self, dtype: Any = None, **options: Any) -> Any:
        return np.zeros(self.shape, native.varies("it depends on the data"))

    to_numpy = __array__
    values = property(__array__)

    def drop(self, labels: Any = None, axis: Any = 0, columns: Any = None, **options: Any) -> Any:
        gone = labels if axis in (1, "columns") else columns
        gone = [gone] if _are_names([gone]) else gone
        if options or not self._names or not _are_names(gone):
            return self.__getattr__("drop")
        return self[[each for each in self._names if each not in gone]]

    def __getattr__(self, name: str) -> Any:
        if name not in ("head", "tail", "info", "describe"):
            self._forget()  # it may work in place
        return native.unknown(f"a table's {name} is not modelled")

    def _forget(self) -> None:
        self.shape, self._names = tuple(_count() for _ in self.shape), None


def _frame(data: Any = None, *args: Any, columns: Any = None, **options: Any) -> Any:
    if _is_array(data) and data.ndim == 2:
        return _Table(data.shape, columns if _are_names(columns) else None)
    is_dict = native.is_known(data) and type(data) is dict and columns is None
    if is_dict and _are_names(list(data)) and all(map(_is_array, data.values())):
        return _Table((len(next(iter(data.values()))), len(data)), list(data))
    return _Table((_count(), _count()))


DataFrame = _frame


def read_csv(*args: Any, **options: Any) -> Any:
    if {"chunksize", "iterator", "squeeze"} & set(options):
        return native.unknown("what is read is no plain table")
    return _frame()
