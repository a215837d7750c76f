"""NumPy's functions that read and write files."""

from typing import Any

from ...intrinsics import native, np


class _Archive(dict[str, Any]):
    __lacks__ = "*"

    @property
    def files(self) -> Any:
        return list(self)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    close = __exit__


def load(
    file: Any,
    mmap_mode: Any = None,
    allow_pickle: Any = False,
    fix_imports: Any = True,
    encoding: Any = "ASCII",
) -> Any:
    found = native.stored.arrays(file)
    if not native.is_known(found) and str(file).endswith(".npy") is True and not allow_pickle:
        return native.stored.array_for(found)
    return _Archive(found) if native.is_known(found) and isinstance(found, dict) else found


def save(file: Any, arr: Any, allow_pickle: Any = True) -> None:
    native.stored.note_written(file, "arrays", ".npy")


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    native.stored.note_written(file, "arrays", ".npz")


savez_compressed = savez


def savetxt(fname: Any, *args: Any, **kwargs: Any) -> None:
    native.stored.note_written(fname, "text")


def _length(file: Any, dtype: Any, offset: Any) -> Any:
    size, width = native.stored.size(file), np.zeros(0, dtype).dtype.itemsize
    return (size - offset) // width if native.is_known(size) else size


def memmap(
    filename: Any,
    dtype: Any = "uint8",
    mode: Any = "r+",
    offset: Any = 0,
    shape: Any = None,
    order: Any = "C",
) -> Any:
    if mode == "w+":
        native.stored.note_written(filename, "arrays")
    return np.zeros((_length(filename, dtype, offset),) if shape is None else shape, dtype)


def fromfile(file: Any, dtype: Any = float, count: Any = -1, *, offset: Any = 0) -> Any:
    length = _length(file, dtype, offset)
    if count >= 0:
        length = min(length, count) if native.is_known(length) else length
    return np.zeros((length,), dtype)


def frombuffer(buffer: Any, dtype: Any = float, count: Any = -1, offset: Any = 0) -> Any:
    length = native.in_file("the bytes of a buffer are not counted", int) if count < 0 else count
    return np.zeros((length,), dtype)


def _grid(found: Any, dtype: Any, usecols: Any, unpack: Any, ndmin: Any, most: Any) -> Any:
    if not native.is_known(found):
        return native.stored.array_for(found) if dtype in (float, int) else found
    is_plain = dtype in (float, int) or native.is_known(np.zeros(0, dtype or object).dtype)
    if not is_plain:
        return native.in_file("a table holds no plain numbers", object)
    rows, columns = found
    if usecols is not None:
        columns = 1 if isinstance(usecols, int) else len(usecols)
    if rows is None and most is not None:
        return native.in_file("a table is too long to count", object)
    if rows is None:
        sizes = [native.in_file("a table is too long to count", int), columns]
    else:
        sizes = [rows if most is None else min(rows, most), columns]
    if ndmin < 2:
        sizes = [each for each in sizes if not native.is_known(each) or each != 1] or [1] * ndmin
    return np.zeros(sizes[::-1] if unpack else sizes, dtype)


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: Any = None,
    converters: Any = None,
    skiprows: Any = 0,
    usecols: Any = None,
    unpack: Any = False,
    ndmin: Any = 0,
    encoding: Any = None,
    max_rows: Any = None,
) -> Any:
    native.may_call(converters)
    if isinstance(comments, list | tuple):
        return native.unknown("several marks of comments are not modelled", object)
    found = native.stored.grid(fname, encoding, delimiter, skiprows, comments)
    return _grid(found, dtype, usecols, unpack, ndmin, max_rows)


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: Any = None,
    skip_header: Any = 0,
    *,
    missing_values: Any = None,
    filling_values: Any = None,
    usecols: Any = None,
    unpack: Any = None,
    max_rows: Any = None,
    encoding: Any = None,
    ndmin: Any = 0,
) -> Any:
    if delimiter is not None and not isinstance(delimiter, str):
        return native.unknown("columns of fixed width are not modelled", object)
    found = native.stored.grid(fname, encoding, delimiter, skip_header, comments)
    return _grid(found, dtype, usecols, unpack, ndmin, max_rows)
