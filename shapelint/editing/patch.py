"""A unified diff that `patch` and `git apply` take, whatever a file's name and encoding."""

from __future__ import annotations

import difflib
import io
import os
import re

_NEEDS_QUOTES = re.compile(rb'[\x00-\x1f\x7f"\\]|^ | $')


def unified_diff(path: str, old: bytes, new: bytes) -> bytes:
    name = _header(os.fsencode(path))
    versions = (io.BytesIO(each).readlines() for each in (old, new))
    lines = difflib.diff_bytes(difflib.unified_diff, next(versions), next(versions), name, name)
    ending = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + ending for line in lines)


def _header(name: bytes) -> bytes:
    """As Git writes it: a tab ends a name that has a space, and quotes hold any other."""
    if _NEEDS_QUOTES.search(name):
        return b'"%s"' % _NEEDS_QUOTES.sub(lambda match: b"\\%03o" % ord(match[0]), name)
    return name + b"\t" * (b" " in name)
