"""`csv`."""

from typing import Any

from ...intrinsics import native

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE = 0, 1, 2, 3


def reader(csvfile: Any, dialect: Any = "excel", **options: Any) -> Any:
    return iter(native.stored.records(csvfile, {"dialect": dialect, **options}))


def DictReader(f: Any, fieldnames: Any = None, **options: Any) -> Any:  # noqa: N802
    rows = native.stored.records(f, options)
    if not native.is_known(rows):
        return rows
    names, rows = (rows[0], rows[1:]) if fieldnames is None else (fieldnames, rows)
    if any(len(row) not in (0, len(names)) for row in rows):
        return native.in_file("a table has rows of different lengths", object)
    return _Rows(names, [dict(zip(names, row, strict=False)) for row in rows if row])


class _Rows:
    __lacks__ = "*"

    def __init__(self, names: Any, rows: Any) -> None:
        self.fieldnames, self._rows = names, iter(rows)

    def __iter__(self) -> Any:
        return self._rows

    def __next__(self) -> Any:
        return next(self._rows)
