"""Giving a file new content, and keeping all else about it."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from stat import S_IMODE


def replace_file(path: Path, content: str | bytes, expected: bytes | None = None) -> None:
    """Through a link, and in one step wherever a new file can pass for the old one.

    Raises `OSError`, also if the file no longer holds what is `expected`.
    """
    file = Path(os.path.realpath(path))
    data = content.encode() if isinstance(content, str) else content
    status = file.stat() if file.exists() else None
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}")
    mode = 0o600 if status else 0o666  # until it has the file's own, nobody else may read it
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())  # some file systems admit to a full disk only now
        if expected is not None and file.read_bytes() != expected:
            raise OSError("it changed meanwhile")
        if status is None or (status.st_nlink == 1 and _passes_for(draft, file, status)):
            draft.replace(file)
        else:  # the draft has shown that there is room
            with file.open("r+b") as stream:
                stream.write(data)
                stream.truncate()
    finally:
        with suppress(OSError):
            draft.unlink()


def _passes_for(draft: Path, file: Path, status: os.stat_result) -> bool:
    """Give it the file's owner, extended attributes and mode, if this system lets us."""
    if not hasattr(os, "listxattr"):
        return False
    try:
        os.chown(draft, status.st_uid, status.st_gid)
        kept = os.listxattr(file)
        for name in set(os.listxattr(draft)).difference(kept):  # such as its folder's access list
            os.removexattr(draft, name)
        for name in kept:
            os.setxattr(draft, name, os.getxattr(file, name))
        draft.chmod(S_IMODE(status.st_mode))
    except OSError:
        return False
    return True
