"""What is known of the values in a table's columns."""

from typing import Any

from ...intrinsics import native, np

UNREAD = None, None, None
NUMBERS = {"int64", "float64"}


class Source:
    """A file that tables came from. They may be views of each other."""

    def __init__(self, name: Any) -> None:
        self.name, self.is_changed = name, False


class Contents:
    """For each column: its type or "text", how many of its values differ, and its labels."""

    __immutable__ = True

    def __init__(self, source: Any = None, columns: Any = None) -> None:
        self._source, self._columns = source, columns

    def columns(self) -> Any:
        source = self._source
        is_valid = source is not None and native.is_fixed(source.is_changed)
        return self._columns if is_valid and not source.is_changed else None

    def forget(self) -> None:
        if self._source is not None:
            self._source.is_changed = True

    def at(self, places: Any) -> Any:
        """Of these columns. A place of None is that of a new one."""
        if (columns := self.columns()) is None or not native.is_known(places):
            return NOTHING
        return Contents(self._source, [UNREAD if at is None else columns[at] for at in places])

    def of_some_rows(self) -> Any:
        if (columns := self.columns()) is None:
            return NOTHING
        # The words among numbers may be in the rows that are left out.
        kinds = [None if kind == "text" and not count else kind for kind, count, _ in columns]
        return Contents(self._source, [(each, None, None) for each in kinds])

    def text(self) -> str:
        """Words for a column of text, if there is one. Its name is the file's own."""
        if "text" not in [each[0] for each in self.columns() or ()]:
            return ""
        return f"a column of text from {self._source.name.rpartition('/')[2]}"

    def need_numbers(self, function: str) -> None:
        if words := self.text():
            advice = "drop that column, or encode it as numbers"
            native.stored.refuse(function, "type", f"gets {words}", advice)

    def array(self, shape: Any, dtype: Any) -> Any:
        kinds = {each[0] for each in self.columns() or [UNREAD]}
        if not kinds <= NUMBERS:
            array = np.zeros(
                shape, native.varies("it depends on the data") if dtype is None else dtype
            )
            if dtype is None and (words := self.text()):
                native.stored.note_text(array, words)
            return array
        own = "float64" if "float64" in kinds else "int64"
        if len(self._columns) == 1 and (labels := self._columns[0][2]):
            array = native.stored.data(self._source.name, shape, own, labels)
            return array if dtype is None else array.astype(dtype)
        return np.zeros(shape, own if dtype is None else dtype)


NOTHING = Contents()
