"""Hugging Face's `datasets`, which is not read. Of a row, only what the script made is known."""

import copy
from typing import Any

from ...intrinsics import native, np, plumbing, torch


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


def _any_of(rows: Any) -> Any:
    return rows[native.varies("it is any row", int)]


def _holds_floats(value: Any) -> Any:
    if native.is_known(value) and isinstance(value, list) and value:
        return _holds_floats(value[0])
    is_float = isinstance(value, float)
    return native.is_fixed(is_float) and is_float


class _Rows(Row):
    def __missing__(self, name: Any) -> Any:
        return _several(_column(name))


class Dataset:
    """It is also a dictionary of splits, which all have the same columns."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._columns: Any = {}
        self._is_torch, self._is_split = False, True
        self._transform: Any = None

    @classmethod
    def from_dict(cls, mapping: Any, *, split: Any = None) -> Any:
        if not native.is_known(mapping):
            return cls()
        return cls()._with(_columns={name: _any_of(each) for name, each in mapping.items()})

    @classmethod
    def from_list(cls, mapping: Any, *, split: Any = None) -> Any:
        row = _any_of(mapping)
        return cls()._with(_columns=dict(row) if native.is_known(row) else {})

    @classmethod
    def from_pandas(cls, *args: Any, **options: Any) -> Any:
        return cls()

    from_csv = from_json = from_generator = from_parquet = from_pandas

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
        row = Row({name: self._formatted(each) for name, each in self._columns.items()})
        if self._transform is None:
            return row
        made = self._transform(_Rows({name: [each] for name, each in row.items()}))
        if not native.is_known(made):
            return made
        return Row({name: each[0] for name, each in made.items()})

    def _formatted(self, value: Any) -> Any:
        """It is stored as lists, whatever `map` gave."""
        if not native.is_known(value) and not native.is_fixed(isinstance(value, list | int)):
            return value
        if native.is_known(value) and isinstance(value, np.ndarray):
            value = torch.as_tensor(value)
        if native.is_known(value) and torch.is_tensor(value):
            wide = torch.float32 if value.is_floating_point() else torch.long
            wide = torch.bool if value.dtype == torch.bool else wide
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
        removed = options.get("remove_columns")
        kept = self._columns if removed is None else self.remove_columns(removed)._columns
        if not native.is_known(result) or not isinstance(result, dict):
            return self._with(_columns={})
        added = {name: _any_of(each) if batched else each for name, each in result.items()}
        for name in [name for name in added if name in kept]:
            if _holds_floats(kept[name]) is not _holds_floats(added[name]):
                added[name] = _column(name)  # it may be cast to the column's type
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
        self._is_torch, self._transform = type in ("torch", "pt"), None
        if type is not None and not self._is_torch:
            self._columns = _column(None)
        elif columns is not None and native.is_known(self._columns):
            self._columns = {name: self._columns.get(name, _column(name)) for name in columns}

    def with_format(self, *args: Any, **options: Any) -> Any:
        other = self._with()
        other.set_format(*args, **options)
        return other

    def set_transform(self, transform: Any, *args: Any, **options: Any) -> None:
        self._is_torch, self._transform = False, transform
        if args or options:
            self._columns = _column(None)

    def with_transform(self, *args: Any, **options: Any) -> Any:
        other = self._with()
        other.set_transform(*args, **options)
        return other

    def __setitem__(self, split: Any, dataset: Any) -> None:
        """The splits may differ from now on."""
        self._columns = _column(None)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("set_", "reset_")):
            self._columns = _column(None)
        return native.in_file(f"a data set's {name} is not modelled")


class DatasetDict(dict[Any, Any]):
    def __getattr__(self, name: str) -> Any:
        if name not in _FOR_EACH_SPLIT:
            if name.startswith(("set_", "reset_")):
                native.forget(f"a data set's {name} is not modelled", self)
            return native.in_file(f"a data set's {name} is not modelled")
        return lambda *args, **options: DatasetDict(
            {split: getattr(each, name)(*args, **options) for split, each in self.items()}
        )


_FOR_EACH_SPLIT = {
    "filter",
    "map",
    "remove_columns",
    "rename_column",
    "set_format",
    "set_transform",
    "shuffle",
    "with_format",
    "with_transform",
}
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
