"""Texts in which `«old|new»` marks what a fix must change. Nothing else may."""

import re
from pathlib import Path

from tests.support.cli import run, write


def before(text):
    return re.sub(r"«([^|]*)\|[^»]*»", r"\1", text)


def after(text):
    return re.sub(r"«[^|]*\|([^»]*)»", r"\1", text)


def assert_fixed(files, *arguments, encoding="utf-8"):
    write({name: before(text).encode(encoding) for name, text in files.items()})
    result = run(*arguments, "--fix")
    written = {name: Path(name).read_bytes().decode(encoding) for name in files}
    assert written == {name: after(text) for name, text in files.items()}, result.out
    assert (result.status, result.err) == (0, "")
