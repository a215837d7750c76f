"""`glob`."""

from typing import Any

from ...intrinsics import native


def glob(pathname: Any, *, recursive: Any = False, include_hidden: Any = False) -> Any:
    return native.stored.glob(pathname, recursive, include_hidden)


def iglob(pathname: Any, *, recursive: Any = False, include_hidden: Any = False) -> Any:
    return iter(native.stored.glob(pathname, recursive, include_hidden))
