"""Hugging Face's `datasets`, which is not read. Of a row, only what `map` adds is known."""

import copy
from typing import Any

from ...intrinsics import native, plumbing, torch


def _column(name: Any) -> Any:
    return native.in_file("a data set's columns are not read", object)


class Row(dict[Any, Any]):
    def __missing__(self, name: Any) -> Any:
        return _column(name)

    def __contains__(self, name: Any) -> Any:
        return name in self.keys() or native.in_file("a data set's columns are not read", bool)

    def get(self, name: Any, default: Any = None) -> Any:
        return self[name]


def _several(value: Any) -> Any:
    return native.any_number_of(value, "the number of rows is data")


class _Rows(Row):
    def __missing__(self, name: Any) -> Any:
        return _several(_column(name))


class Dataset:
    """It is also a dictionary of splits, which all have the same columns."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._columns: Any = {}
        self._is_torch, self._is_split = False, True

    def _with(self, **changes: Any) -> Any:
        other = copy.copy(self)
        vars(other).update(changes)
        return other

    def __len__(self) -> Any:
        return native.in_file("the size of a data set is not known", int)

    def __getitem__(self, key: Any) -> Any:
        if not self._is_split:
            return self._with(_is_split=True)
        is_row = isinstance(key, int)
        if not native.is_fixed(is_row) or not is_row or not native.is_known(self._columns):
            return _column(key)
        return Row({name: self._formatted(each) for name, each in self._columns.items()})

    def _formatted(self, value: Any) -> Any:
        """It is stored as lists, whatever `map` gave."""
        if not native.is_known(value) and not native.is_fixed(isinstance(value, list | int)):
            return value
        if torch.is_tensor(value):
            wide = torch.float32 if value.is_floating_point() else torch.long
            return value.to(wide) if self._is_torch else plumbing.as_lists(value)
        if not isinstance(value, list | int | float):
            return _column(None)
        return torch.tensor(value) if self._is_torch else value

    def __iter__(self) -> Any:
        return iter(native.any_number_of(self[0] if self._is_split else _column(0), "it is data"))

    def map(self, function: Any = None, *, batched: Any = False, **options: Any) -> Any:
        if not _MAP_OPTIONS.issuperset(options) or not native.is_known(self._columns):
            return self._with(_columns=_column(None))
        row = self._with(_is_split=True)[0]
        if batched:
            row = _Rows({name: _several(each) for name, each in row.items()})
        result = function(row, **options.get("fn_kwargs", {}))
        kept = {} if options.get("remove_columns") is not None else self._columns
        if not native.is_known(result) or not isinstance(result, dict):
            return self._with(_columns={})
        anywhere = native.varies("it is any row", int)
        added = {name: each[anywhere] if batched else each for name, each in result.items()}
        return self._with(_columns={**kept, **added})

    def select(self, *args: Any, **kwargs: Any) -> Any:
        return self._with()

    shuffle = sort = shard = filter = take = skip = select

    def train_test_split(self, *args: Any, **kwargs: Any) -> Any:
        return self._with(_is_split=False)

    def remove_columns(self, column_names: Any) -> Any:
        if not native.is_known(column_names) or not native.is_known(self._columns):
            return self._with(_columns={})
        names = [column_names] if isinstance(column_names, str) else column_names
        return self._with(_columns={k: v for k, v in self._columns.items() if k not in names})

    def rename_column(self, original_column_name: Any, new_column_name: Any) -> Any:
        other = self.remove_columns(original_column_name)
        known = self._columns if native.is_known(self._columns) else {}
        other._columns[new_column_name] = known.get(original_column_name, _column(None))
        return other

    def set_format(self, type: Any = None, columns: Any = None, **options: Any) -> None:
        self._is_torch = type in ("torch", "pt")
        if type is not None and not self._is_torch:
            self._columns = _column(None)
        elif columns is not None and native.is_known(self._columns):
            self._columns = {name: self._columns.get(name, _column(name)) for name in columns}

    def with_format(self, *args: Any, **options: Any) -> Any:
        other = self._with()
        other.set_format(*args, **options)
        return other

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("set_", "reset_")):
            self._columns = _column(None)
        return native.in_file(f"a data set's {name} is not modelled")


_MAP_OPTIONS = {
    "batch_size",
    "desc",
    "fn_kwargs",
    "keep_in_memory",
    "load_from_cache_file",
    "num_proc",
    "remove_columns",
}


def load_dataset(path: Any, *args: Any, split: Any = None, **options: Any) -> Any:
    if not native.is_known(split) or isinstance(split, list | dict) or len(args) > 3:
        return native.unknown("it is not known which splits are loaded", object)
    return Dataset()._with(_is_split=split is not None)
