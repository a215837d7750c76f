"""soundfile, which is not read."""

from typing import Any

from . import sounds


def read(file: Any, *, dtype: Any = None) -> Any:
    return sounds.read(file)[::-1]
