"""pandas tables of numbers, as far as choosing their rows and columns."""

from typing import Any

from ...intrinsics import native, np
from .contents import NOTHING, NUMBERS

# These change nothing, and give nothing by which a table could be changed.
_ONLY_READ = (
    "tail",
    "info",
    "describe",
    "dtypes",
    "isna",
    "isnull",
    "sum",
    "corr",
    "index",
    "value_counts",
    *("apply", "groupby", "hist", "map", "plot"),
)
# A table's own members go before its columns.
_NAMED_LIKE_COLUMNS = """all any at count cov diff empty filter first flags index items keys last
    mask max mean median min mode product query rank shift size skew std style sum var"""
_LONGEST_LIST = 20_000


def _count() -> Any:
    return native.unknown("the size of a table is not known", int)


def _part() -> Any:
    return native.unknown("this part of a table is not modelled")


def _are_names(key: Any) -> bool:
    return bool(
        native.is_known(key)
        and type(key) is list
        and native.is_fixed(len(key) > 0)
        and all(native.is_known(each) and type(each) in (str, int) for each in key)
    )


def _is_name(key: Any) -> bool:
    return bool(native.is_fixed(isinstance(key, str)) and isinstance(key, str))


def _is_array(value: Any) -> bool:
    return bool(native.is_known(value) and isinstance(value, np.ndarray))


def _is_span(key: Any) -> bool:
    """A slice of places, and not of labels."""
    return bool(
        native.is_known(key)
        and type(key) is slice
        and all(end is None or isinstance(end, int) is True for end in (key.start, key.stop))
    )


def _is_number_type(dtype: Any) -> bool:
    """pandas has types of its own too, such as "category"."""
    if not native.is_known(dtype) or isinstance(dtype, str):
        return bool(native.is_known(dtype) and dtype.startswith(("float", "int")))
    return dtype in (float, int, np.float32, np.float64, np.int32, np.int64)


def _table(shape: Any, names: Any = None, contents: Any = NOTHING) -> Any:
    table = object.__new__(DataFrame if len(shape) == 2 else Series)
    table.shape, table._names, table._contents = shape, names, contents
    return table


class _Places:
    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        keys, shape = key if type(key) is tuple else (key,), self._table.shape
        if len(keys) > len(shape) or not all(
            native.is_known(each) and isinstance(each, int | slice | list | np.ndarray)
            for each in keys
        ):
            return _part()
        # Each key picks along its own axis.
        pairs = zip(shape, (*keys, slice(None)), strict=False)
        sizes = [
            size if type(each) is slice and each == slice(None) else len(np.zeros(size)[each])
            for size, each in pairs
            if not isinstance(each, int)
        ]
        if not sizes:
            return native.varies("it is data")
        rows, columns = (*keys, slice(None))[:2]
        names, contents = self._table._names, self._table._contents
        if isinstance(rows, int):
            return _table(tuple(sizes))
        if len(keys) == 2:
            is_plain = type(columns) is int or _is_span(columns)
            if not is_plain or not native.is_known(shape[1]):
                return _table(tuple(sizes))
            places = list(range(shape[1]))[columns]
            contents = contents.at([places] if type(columns) is int else places)
            names = names[columns] if names and len(sizes) == 2 else None
        is_whole = type(rows) is slice and rows == slice(None)
        return _table(tuple(sizes), names, contents if is_whole else contents.of_some_rows())

    def __setitem__(self, key: Any, value: Any) -> None:
        self._table._contents.forget()


class _Labels:
    """What `loc` gives. Rows go by their labels, which are not followed."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        names = self._table._names
        if names and type(key) is tuple and len(key) == 2 and _is_span(key[0]):
            rows, part = key
            if type(part) is slice:
                ends = (part.start, part.stop)
                if part.step is not None or not all(end in (None, *names) for end in ends):
                    return _part()
                start = 0 if part.start is None else names.index(part.start)
                part = names[start : None if part.stop is None else names.index(part.stop) + 1]
            if rows == slice(None):
                return self._table[part]
        elif type(key) is tuple and len(key) == 2 and _is_span(key[0]) and key[0] == slice(None):
            are_named = isinstance(key[1], list | str)
            return self._table[key[1]] if native.is_fixed(are_named) and are_named else _part()
        return _part()

    def __setitem__(self, key: Any, value: Any) -> None:
        self._table._forget()


class _Columns:
    __lacks__ = "*"

    def __init__(self, names: Any) -> None:
        self._names, self.shape, self.size = names, (len(names),), len(names)

    def __len__(self) -> Any:
        return self.size

    def __iter__(self) -> Any:
        return iter(self._names)

    def __getitem__(self, key: Any) -> Any:
        if _is_span(key):
            return _Columns(self._names[key])
        is_place = native.is_known(key) and type(key) is int
        return self._names[key] if is_place else native.unknown("these columns are not known")

    def tolist(self) -> Any:
        return self._names[:]

    to_list = tolist

    def _compared(self, other: Any) -> Any:
        return native.unknown("these columns are not known")

    __eq__ = __ne__ = _compared


class _Table:
    """`_names` are those of its columns, if they are known and distinct."""

    shape: Any
    _names: Any
    _contents: Any = NOTHING
    _rows: Any = None  # of a summary: the names of the columns that it is of

    def _with_columns(self, names: Any) -> Any:
        """The contents of the columns of these names."""
        own = self._names or []
        return self._contents.at([own.index(each) if each in own else None for each in names])

    def _keep(self, names: Any) -> None:
        self._contents, self._names = self._with_columns(names), names
        self.shape = self.shape[0], len(names)

    def __getitem__(self, key: Any) -> Any:
        key = key.tolist() if native.is_known(key) and type(key) is _Columns else key
        if _are_names(key) and len(set(key)) == len(key) and len(self.shape) == 2:
            return _table(
                (self.shape[0], len(key)), self._names and key[:], self._with_columns(key)
            )
        if _is_span(key):
            return self.iloc[key]
        if native.is_known(key) and type(key) is Series and "_is_mask" in vars(key):
            return _table((_count(), *self.shape[1:]), self._names, self._contents.of_some_rows())
        if len(self.shape) == 2 and (_is_name(key) or _are_names([key])):
            contents = self._with_columns([key]) if native.is_known(key) else NOTHING
            return _table(self.shape[:1], None, contents)
        if native.is_fixed(isinstance(key, list)) and isinstance(key, list) and not _are_names(key):
            are_names = len(self.shape) == 2 and _is_name(next(iter(key), None))
            return _table((self.shape[0] if are_names else _count(), _count())[: len(self.shape)])
        return _part()

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._names and _are_names([key]) and native.is_fixed(len(self) > 0) and len(self):
            self._names = self._names if key in self._names else [*self._names, key]
            places = [None if each == key else at for at, each in enumerate(self._names)]
            self._contents = self._contents.at(places)
            self.shape = self.shape[0], len(self._names)
        else:
            self._forget()

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("shape", "columns", "index") or name.startswith("_"):
            object.__setattr__(self, name, value)
        elif self._names and name in self._names:
            self[name] = value
        else:
            self._contents.forget()
            object.__setattr__(self, name, value)

    def __delitem__(self, key: Any) -> None:
        self.drop(columns=key, inplace=True)

    def __len__(self) -> Any:
        return self.shape[0]

    def __iter__(self) -> Any:
        return iter(self._names or native.varies("it is data"))

    def __array__(self) -> Any:
        return self.to_numpy()

    def to_numpy(self, dtype: Any = None, copy: Any = False, na_value: Any = None) -> Any:
        if _is_number_type(dtype):
            self._contents.need_numbers("to_numpy")
        return self._contents.array(self.shape, dtype)

    values = property(__array__)
    iloc, loc = property(_Places), property(_Labels)
    ndim = property(lambda self: len(self.shape))

    @property
    def columns(self) -> Any:
        name = native.unknown("the name of a column is not known", object)
        return _Columns(self._names or native.any_number_of(name, "a table is not known"))

    @columns.setter
    def columns(self, names: Any) -> None:
        self._names = names[:] if _are_names(names) and len(set(names)) == len(names) else None

    def copy(self, deep: Any = True) -> Any:
        return _table(self.shape, self._names, self._contents)

    def _with_other_values(self) -> Any:
        return _table(self.shape, self._names)

    def _changed(self, is_in_place: Any) -> Any:
        """What a method gives that changes values alone."""
        if not is_in_place:
            return self._with_other_values()
        self._contents.forget()
        return None

    def astype(self, dtype: Any, copy: Any = None, errors: Any = None) -> Any:
        if errors is None and _is_number_type(dtype):
            self._contents.need_numbers("astype")
        return self._with_other_values()

    def to_csv(self, path_or_buf: Any = None, *args: Any, **kwargs: Any) -> Any:
        native.stored.note_written(path_or_buf, "text")
        return native.in_file("files are not written")

    def fillna(self, value: Any = None, *, inplace: Any = False, **options: Any) -> Any:
        return self._changed(inplace)

    def replace(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        return self._changed(inplace)

    interpolate = ffill = bfill = clip = round = replace

    def dropna(self, axis: Any = 0, *, inplace: Any = False, **options: Any) -> Any:
        if axis != 0:
            return self.__getattr__("dropna")
        return self.drop_duplicates(inplace=inplace)

    def drop_duplicates(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        table = self if inplace else self.copy()
        table.shape, table._contents = (_count(), *self.shape[1:]), self._contents.of_some_rows()
        return None if inplace else table

    query = drop_duplicates

    def sample(self, *, frac: Any, random_state: Any = None) -> Any:
        is_all = native.is_known(frac) and frac == 1
        return self.copy() if is_all else self.drop_duplicates()

    def reset_index(self, *, drop: Any = False, inplace: Any = False) -> Any:
        if drop is not True:
            return self.__getattr__("reset_index")
        return None if inplace else self.copy()

    def pop(self, item: Any) -> Any:
        if not self._names or not _are_names([item]):
            return self.__getattr__("pop")
        column = self[item]
        self._keep([each for each in self._names if each != item])
        return column

    def sort_values(self, by: Any = None, *, inplace: Any = False, **options: Any) -> Any:
        table = self if inplace else self.copy()
        if options.get("axis", 0) != 0:
            table._names, table._contents = None, NOTHING
        return None if inplace else table

    sort_index = sort_values

    def rename(self, *args: Any, columns: Any = None, inplace: Any = False, **options: Any) -> Any:
        table = self if inplace else self.copy()
        is_plain = self._names and not args and native.is_known(columns) and type(columns) is dict
        table.columns = [columns.get(each, each) for each in self._names] if is_plain else None
        return None if inplace else table

    def set_index(self, keys: Any, *, inplace: Any = False, **options: Any) -> Any:
        return self.drop(columns=keys, inplace=inplace, **options)

    def select_dtypes(self, include: Any = None, exclude: Any = None) -> Any:
        kinds = [each[0] for each in self._contents.columns() or [(None,)]]
        wanted = include[0] if type(include) is list and len(include) == 1 else include
        are_numbers = native.is_known(wanted) and isinstance(wanted, str) and wanted == "number"
        if not are_numbers or exclude is not None or None in kinds or not self._names:
            return _table((self.shape[0], _count()))
        return self[[name for name, kind in zip(self._names, kinds, strict=True) if kind != "text"]]

    def unique(self) -> Any:
        count = self.nunique()
        return np.zeros(count, native.varies("it is data")) if native.is_known(count) else count

    def nunique(self, axis: Any = 0, dropna: Any = True) -> Any:
        columns = self._contents.columns() if len(self.shape) == 1 else None
        return (columns and columns[0][1]) or native.varies("it depends on the data")

    def head(self, n: Any = 5) -> Any:
        return self.iloc[:n]

    def drop(
        self, labels: Any = None, *, axis: Any = 0, columns: Any = None, **options: Any
    ) -> Any:
        gone = labels if axis in (1, "columns") else columns
        gone = [gone] if _are_names([gone]) else gone
        is_in_place = options.pop("inplace", False)
        table = self if is_in_place else self.copy()
        if options or not self._names or not _are_names(gone):
            table._forget()
        else:
            table._keep([each for each in self._names if each not in gone])
        return None if is_in_place else table

    def _combined(self, other: Any) -> Any:
        """Another table is lined up by its labels, and may add rows and columns."""
        is_known = native.is_known(other)
        is_own = is_known and type(other) is Series and self._is_summed_up_by(other)
        if is_own or (is_known and isinstance(other, int | float)):
            result = self._with_other_values()
            result._rows = self._rows
            return result
        return native.unknown("arithmetic on tables is not modelled")

    def _summary(self, *args: Any, **options: Any) -> Any:
        """One value for each column. Old versions of pandas leave out those of text."""
        kinds = {each[0] for each in self._contents.columns() or [(None,)]}
        if len(self.shape) != 2 or args or options or not self._names or not kinds <= NUMBERS:
            return native.unknown("a summary of this table is not modelled")
        summary = _table(self.shape[1:])
        summary._rows = self._names
        return summary

    mean = std = min = max = median = _summary

    def _is_summed_up_by(self, other: Any) -> bool:
        own = self._names if len(self.shape) == 2 else self._rows
        return bool(own and native.is_fixed(own == other._rows) and own == other._rows)

    def _updated(self, other: Any) -> Any:
        self._contents.forget()
        return self._combined(other)

    __iadd__ = __isub__ = __imul__ = __itruediv__ = __ifloordiv__ = __imod__ = _updated

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _combined
    __rtruediv__ = __floordiv__ = __mod__ = __pow__ = __and__ = __or__ = _combined

    def _compared(self, other: Any) -> Any:
        if not native.is_known(other) or not isinstance(other, int | float | str):
            return self._combined(other)
        mask = self._with_other_values()
        mask._is_mask = True
        return mask

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _compared
    __neg__ = __invert__ = __abs__ = _with_other_values

    def __getattr__(self, name: str) -> Any:
        if self._names and name in self._names and name not in _NAMED_LIKE_COLUMNS.split():
            return self[name]
        if len(self.shape) == 2 and name != "T" and not name.islower():  # as no member is named
            return self[name]
        if name not in _ONLY_READ:
            self._forget()  # it may work in place
        return native.unknown(f"a table's {name} is not modelled")

    def _forget(self) -> None:
        self._contents.forget()
        self._rows = None
        self.shape, self._names = tuple(_count() for _ in self.shape), None


class _Column(list[Any]):
    """Its items are numbers or texts, so an array of them has one axis."""

    def __array__(self) -> Any:
        return np.zeros(len(self), native.varies("it depends on the data"))


class Series(_Table):
    def tolist(self) -> Any:
        if not native.is_fixed(len(self) > 0) or len(self) > _LONGEST_LIST:
            return native.any_number_of(native.varies("it is data"), "a column is not counted")
        return _Column([native.varies("it is data")] * len(self))

    to_list = tolist

    def __init__(
        self,
        data: Any = None,
        index: Any = None,
        dtype: Any = None,
        name: Any = None,
        copy: Any = None,
    ) -> None:
        self.shape, self._names = (
            data.shape[:1] if _is_array(data) and data.ndim else (_count(),),
            None,
        )


class DataFrame(_Table):
    def __init__(
        self,
        data: Any = None,
        index: Any = None,
        columns: Any = None,
        dtype: Any = None,
        copy: Any = None,
    ) -> None:
        self.shape, self._names = (_count(), _count()), None
        is_dict = native.is_known(data) and type(data) is dict and columns is None
        if _is_array(data) and data.ndim in (1, 2):
            self.shape, self.columns = (*data.shape, 1)[:2], columns
        elif (
            is_dict
            and _are_names(list(data))
            and all(_is_array(each) and each.ndim == 1 for each in data.values())
        ):
            self.shape, self.columns = (len(next(iter(data.values()))), len(data)), list(data)
