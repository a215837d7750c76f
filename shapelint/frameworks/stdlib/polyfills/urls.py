"""`urllib.parse`, by which libraries split a source from a model's name."""

from typing import Any, NamedTuple

from ...intrinsics import native


class SplitResult(NamedTuple):
    scheme: str
    netloc: str
    path: str
    query: str
    fragment: str


def urlsplit(url: str) -> Any:
    parts = native.split_url(url)
    return SplitResult(*parts) if native.is_known(parts) else parts
