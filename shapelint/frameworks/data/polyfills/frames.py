"""pandas tables of numbers, as far as choosing their rows and columns."""

from typing import Any

from ...intrinsics import native, np

# These change nothing, and give nothing by which a table could be changed.
_ONLY_READ = (
    "tail",
    "info",
    "describe",
    "dtypes",
    "isna",
    "isnull",
    "mean",
    "std",
    "min",
    "max",
    "sum",
    "corr",
    "nunique",
    "value_counts",
    *("apply", "groupby", "hist", "map", "median", "plot", "unique"),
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
        and all(native.is_known(each) and type(each) is str for each in key)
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


def _table(shape: Any, names: Any = None) -> Any:
    table = object.__new__(DataFrame if len(shape) == 2 else Series)
    table.shape, table._names = shape, names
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
        names = self._table._names if len(keys) == 1 and len(sizes) == 2 else None
        return _table(tuple(sizes), names) if sizes else native.varies("it is data")

    def __setitem__(self, key: Any, value: Any) -> None:
        pass


class _Labels:
    """What `loc` gives. Rows go by their labels, which are not followed."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        names = self._table._names
        if names and type(key) is tuple and len(key) == 2 and _is_span(key[0]):
            rows, part = key
            if type(part) is slice and part.step is None:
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

    def __getitem__(self, key: Any) -> Any:
        key = key.tolist() if native.is_known(key) and type(key) is _Columns else key
        if _are_names(key) and len(set(key)) == len(key) and len(self.shape) == 2:
            return _table((self.shape[0], len(key)), self._names and key[:])
        if _is_span(key):
            return self.iloc[key]
        if native.is_known(key) and type(key) is Series and "_is_mask" in vars(key):
            return _table((_count(), *self.shape[1:]), self._names)
        if len(self.shape) == 2 and _is_name(key):
            return _table(self.shape[:1])
        if native.is_fixed(isinstance(key, list)) and isinstance(key, list) and not _are_names(key):
            are_names = len(self.shape) == 2 and _is_name(next(iter(key), None))
            return _table((self.shape[0] if are_names else _count(), _count())[: len(self.shape)])
        return _part()

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._names and _are_names([key]) and native.is_fixed(len(self) > 0) and len(self):
            self._names = self._names if key in self._names else [*self._names, key]
            self.shape = self.shape[0], len(self._names)
        else:
            self._forget()

    def __delitem__(self, key: Any) -> None:
        self._forget()

    def __len__(self) -> Any:
        return self.shape[0]

    def __iter__(self) -> Any:
        return iter(self._names or native.varies("it is data"))

    def __array__(self) -> Any:
        return self.to_numpy()

    def to_numpy(self, dtype: Any = None, copy: Any = False, na_value: Any = None) -> Any:
        return np.zeros(
            self.shape, native.varies("it depends on the data") if dtype is None else dtype
        )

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
        return _table(self.shape, self._names)

    def astype(self, dtype: Any, copy: Any = None, errors: Any = None) -> Any:
        return self.copy()

    def to_csv(self, path_or_buf: Any = None, *args: Any, **kwargs: Any) -> Any:
        native.stored.note_written(path_or_buf, "text")
        return native.in_file("files are not written")

    def fillna(self, value: Any = None, *, inplace: Any = False, **options: Any) -> Any:
        return None if inplace else self.copy()

    def dropna(self, axis: Any = 0, *, inplace: Any = False, **options: Any) -> Any:
        if axis != 0:
            return self.__getattr__("dropna")
        table = self if inplace else self.copy()
        table.shape = (_count(), *self.shape[1:])
        return None if inplace else table

    def sample(self, *, frac: Any, random_state: Any = None) -> Any:
        is_all = native.is_known(frac) and frac == 1
        return _table((self.shape[0] if is_all else _count(), *self.shape[1:]), self._names)

    def reset_index(self, *, drop: Any = False, inplace: Any = False) -> Any:
        if drop is not True:
            return self.__getattr__("reset_index")
        return None if inplace else self.copy()

    def pop(self, item: Any) -> Any:
        if not self._names or not _are_names([item]):
            return self.__getattr__("pop")
        self._names = [each for each in self._names if each != item]
        self.shape = self.shape[0], len(self._names)
        return _table(self.shape[:1])

    def _reordered(self, *args: Any, inplace: Any = False, **options: Any) -> Any:
        """It keeps the axes, of whatever sizes."""
        table = self if inplace else self.copy()
        table._forget()
        return None if inplace else table

    sort_values = sort_index = drop_duplicates = rename = replace = set_index = _reordered
    interpolate = ffill = bfill = select_dtypes = query = _reordered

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
            table._names = [each for each in self._names if each not in gone]
            table.shape = self.shape[0], len(table._names)
        return None if is_in_place else table

    def _combined(self, other: Any) -> Any:
        """Another table is lined up by its labels, and may add rows and columns."""
        is_number = native.is_known(other) and isinstance(other, int | float)
        return self.copy() if is_number else native.unknown("arithmetic on tables is not modelled")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _combined
    __rtruediv__ = __floordiv__ = __mod__ = __pow__ = __and__ = __or__ = _combined

    def _compared(self, other: Any) -> Any:
        if not native.is_known(other) or not isinstance(other, int | float | str):
            return self._combined(other)
        mask = self.copy()
        mask._is_mask = True
        return mask

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _compared
    __neg__ = __invert__ = __abs__ = copy

    def __getattr__(self, name: str) -> Any:
        if self._names and name in self._names and name not in _NAMED_LIKE_COLUMNS.split():
            return self[name]
        if len(self.shape) == 2 and name != "T" and not name.islower():  # as no member is named
            return self[name]
        if name not in _ONLY_READ:
            self._forget()  # it may work in place
        return native.unknown(f"a table's {name} is not modelled")

    def _forget(self) -> None:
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


# Options that change values alone.
_OF_VALUES = """converters date_format dayfirst decimal dtype encoding_errors engine false_values
    float_precision keep_default_na low_memory memory_map na_filter na_values thousands
    true_values"""


def read_csv(
    filepath_or_buffer: Any,
    sep: Any = ",",
    *,
    delimiter: Any = None,
    header: Any = "infer",
    names: Any = None,
    index_col: Any = None,
    usecols: Any = None,
    skiprows: Any = None,
    nrows: Any = None,
    encoding: Any = None,
    parse_dates: Any = None,
    delim_whitespace: Any = False,
    **options: Any,
) -> Any:
    if isinstance(header, list | tuple) or {"chunksize", "iterator", "squeeze"} & set(options):
        return native.unknown("what is read is no plain table")
    sep = r"\s+" if delim_whitespace else delimiter or sep
    given = sep, header, names, index_col, usecols, skiprows, nrows, parse_dates
    if (
        not all(map(native.is_known, given))
        or not set(options) <= set(_OF_VALUES.split())
        or not (sep == r"\s+" or (isinstance(sep, str) and len(sep) == 1))
        or header not in ("infer", 0, None)
        or not isinstance(skiprows or 0, int)
        or callable(usecols)
        or not (parse_dates in (None, True, False) or _are_keys(parse_dates))
    ):
        return DataFrame()
    found = native.stored.frame(
        filepath_or_buffer, encoding, None if sep == r"\s+" else sep, skiprows or 0
    )
    if not native.is_known(found):
        return _table((native.stored.count_for(found), native.stored.count_for(found)))
    first, width, rows = found
    has_header = header == 0 or (header == "infer" and names is None)
    own = [each or f"Unnamed: {at}" for at, each in enumerate(first)]
    labels = list(names) if names is not None else own if has_header else list(range(len(first)))
    if len(labels) != len(first) or width > len(first) or len(set(labels)) != len(labels):
        return DataFrame()
    if usecols is not None:
        are_places = all(type(each) is int for each in usecols)
        labels = [x for at, x in enumerate(labels) if (at if are_places else x) in usecols]
        if len(labels) != len(usecols):
            return DataFrame()
    if index_col is not None and index_col is not False:
        keys = index_col if isinstance(index_col, list | tuple) else [index_col]
        gone = [labels[each] if type(each) is int else each for each in keys]
        labels = [each for each in labels if each not in gone]
    if rows is None:
        rows = native.in_file("a table is too long to count", int)
    else:
        rows = rows - has_header if nrows is None else min(rows - has_header, nrows)
    return _table((rows, len(labels)), labels if _are_names(labels) else None)


def _are_keys(keys: Any) -> bool:
    return type(keys) is list and all(isinstance(each, int | str) for each in keys)


def read_table(filepath_or_buffer: Any, sep: Any = "\t", **options: Any) -> Any:
    return read_csv(filepath_or_buffer, sep, **options)
