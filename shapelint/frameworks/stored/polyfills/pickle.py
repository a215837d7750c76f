"""`pickle`."""

from typing import Any

from ...intrinsics import native


def load(file: Any, *, fix_imports: Any = True, encoding: Any = "ASCII", errors: Any = None) -> Any:
    if encoding == "bytes":
        return native.unknown("a pickle's text is not read as bytes", object)
    return native.stored.pickle(file)
