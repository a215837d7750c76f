"""Telling a file's format from its bytes and its suffix."""

from __future__ import annotations

import os
import re
import stat
from pathlib import Path

from shapelint.errors import LoadError, NotAModel
from shapelint.source import SourceFile

from .foreign import foreign_content, foreign_name
from .registry import FORMATS, Format, suffixes

_HEAD_BYTES = 512
_GLANCE_BYTES = 1 << 20  # of a text file too large to load
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#!.*(?:python|pypy|torchrun|\b(?:uv|pipx) run\b)")


def is_source(path: str) -> bool:
    """Whether the file holds Python code, rather than a saved model."""
    return path.lower().endswith((".py", ".ipynb")) or _is_script(path)


def _is_script(path: str) -> bool:
    """Whether it has no format's suffix, and a first line that asks for Python."""
    if path.lower().endswith(suffixes()) or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    try:
        with SourceFile(path).open() as file:
            return _SHEBANG.match(file.read(_HEAD_BYTES)) is not None
    except OSError:
        return False


def identify(source: SourceFile, is_named: bool) -> list[Format]:
    """The formats that a file may be in, the likeliest first.

    Raises `NotAModel` if there is none, `LoadError` if the file is unfit for any, and `OSError`.
    """
    path, size = Path(source.path), _size_of(source)
    name = ".py" if _is_script(source.path) else path.name.lower()
    by_suffix = [each for each in FORMATS if name.endswith(each.suffixes)]
    owners = [each for each in by_suffix if each.owns_suffixes]
    refusal = NotAModel if by_suffix and not owners else LoadError
    if not size:
        raise refusal("the file is empty")
    with source.open() as file:
        head = file.read(_HEAD_BYTES)
        if head.startswith(b"version https://git-lfs"):
            raise LoadError("this is a Git LFS pointer, not the file itself; run `git lfs pull`")
        if cause := foreign_content(head):
            raise refusal(cause)
        eligible = [*by_suffix, *(each for each in FORMATS if not each.needs_suffix)]
        signed = [each for each in eligible if not each.text_limit and each.matches(head)]
        if signed or owners:
            return (signed or owners)[:1]
        if not by_suffix and (cause := foreign_name(path)):
            raise LoadError(cause)
        texts = [each for each in by_suffix or eligible if each.text_limit]
        limit = max((each.text_limit or 0 for each in texts), default=0)
        data = head + file.read(size if size <= limit else _GLANCE_BYTES)
    data = data.replace(b"\0", b"")  # which leaves the ASCII of UTF-16
    matching = [each for each in texts if each.matches(data)]
    # A loader says better than a glance what a file lacks.
    formats = matching or (by_suffix[:1] if is_named else [])
    if not formats:
        raise NotAModel(f"not a format that shapelint reads ({', '.join(suffixes())})")
    fitting = [each for each in formats if size <= (each.text_limit or size)]
    if not fitting:
        limit = formats[0].text_limit or 0
        raise (LoadError if matching else NotAModel)(
            f"the file holds {size >> 20} MiB of text, and the limit is {limit >> 20} MiB"
        )
    return fitting


def _size_of(source: SourceFile) -> int:
    """Looks before opening, since opening a pipe would wait for its writer."""
    if source.data is not None:
        return len(source.data)
    status = Path(source.path).stat()
    if stat.S_ISDIR(status.st_mode):
        raise LoadError("this is a folder; name one model in it")
    if not stat.S_ISREG(status.st_mode):
        raise LoadError("this is a pipe or a device; save the model to a file first")
    return status.st_size
