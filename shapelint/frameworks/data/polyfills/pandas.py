"""The functions of pandas that make tables."""

from typing import Any

from ...intrinsics import native
from .contents import Contents, Source
from .frames import DataFrame, Series, _are_names, _count, _table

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
    has_header = header == 0 or (header == "infer" and names is None)
    found = native.stored.frame(
        filepath_or_buffer, encoding, None if sep == r"\s+" else sep, skiprows or 0, has_header
    )
    if not native.is_known(found):
        return _table((native.stored.count_for(found), native.stored.count_for(found)))
    first, width, rows, columns = found
    own = [each or f"Unnamed: {at}" for at, each in enumerate(first)]
    labels = list(names) if names is not None else own if has_header else list(range(len(first)))
    if len(labels) != len(first) or width > len(first) or len(set(labels)) != len(labels):
        return DataFrame()
    is_plain = not parse_dates and nrows is None and set(options) <= {"low_memory"}
    contents = dict(zip(labels, columns, strict=True)) if is_plain and columns else None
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
    table = _table((rows, len(labels)), labels if _are_names(labels) else None)
    if contents:
        table._contents = Contents(Source(native.stored.last()), [contents[x] for x in labels])
    return table


def _are_keys(keys: Any) -> bool:
    return type(keys) is list and all(isinstance(each, int | str) for each in keys)


def read_table(filepath_or_buffer: Any, sep: Any = "\t", **options: Any) -> Any:
    return read_csv(filepath_or_buffer, sep, **options)


def get_dummies(
    data: Any,
    prefix: Any = None,
    *,
    columns: Any = None,
    drop_first: Any = False,
    dtype: Any = None,
) -> Any:
    if not native.is_known(data) or type(data) not in (DataFrame, Series):
        return DataFrame()
    known = data._contents.columns()
    if known is None or not (columns is None or (data._names and _are_names(columns))):
        return _table((data.shape[0], _count()))
    width = 0
    for at, (kind, count, _) in enumerate(known):
        is_chosen = kind in ("text", None) if columns is None else data._names[at] in columns
        if not is_chosen and type(data) is DataFrame:
            width += 1
        else:
            width += count - bool(drop_first) if count else _count()
    return _table((data.shape[0], width))


def concat(objs: Any, axis: Any = 0, *, ignore_index: Any = False) -> Any:
    """The labels of rows are not followed, so tables side by side have any number of rows."""
    is_listed = native.is_known(objs) and type(objs) in (list, tuple) and len(objs) > 0
    if not native.is_fixed(is_listed) or not is_listed or not native.is_known(axis):
        return native.unknown("these tables are not known")
    if not all(native.is_known(each) and type(each) in (DataFrame, Series) for each in objs):
        return native.unknown("these tables are not known")
    if axis in (1, "columns"):
        table = _table((_count(), sum((*each.shape, 1)[1] for each in objs)))
        if not ignore_index and all(each._names for each in objs):
            table.columns = [name for each in objs for name in each._names]
        return table
    first, rows = objs[0], sum(len(each) for each in objs)
    if all(type(each) is Series for each in objs):
        return _table((rows,))
    are_alike = first._names and all(each._names == first._names for each in objs)
    return _table((rows, first.shape[1]), first._names) if are_alike else _table((rows, _count()))
