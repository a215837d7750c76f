"""`pickle`."""

from typing import Any

from ...intrinsics import native


def load(file: Any, *, fix_imports: Any = True, encoding: Any = "ASCII", errors: Any = None) -> Any:
    return native.stored.pickle(file, "bytes" if encoding == "bytes" else "latin1")
