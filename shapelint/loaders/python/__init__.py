"""Python source and notebooks, read without running them. See docs/source.md."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

from shapelint.errors import LoadError

if TYPE_CHECKING:
    from shapelint.graph import Graph
    from shapelint.source import SourceFile

    from ..registry import LoadOptions


def load(source: SourceFile, options: LoadOptions) -> list[Graph]:
    from shapelint.python.boundary import is_private, project_root
    from shapelint.python.code import Code, Owner
    from shapelint.python.project import decoded

    from .models import models_of
    from .notebook import read_notebook

    try:
        if source.path.lower().endswith(".ipynb"):
            code = read_notebook(source.path, source.read())
        else:
            code = Code(source.path, decoded(source.read()), Owner.USER)
        _ = code.body
    except SyntaxError as error:
        if is_private(source.path, project_root(source.path)):  # the message may quote it
            raise LoadError("syntax error, in a file outside the project", error.lineno) from None
        raise LoadError(f"syntax error: {error.msg}{_hint(error)}", error.lineno) from None
    except UnicodeError as error:
        raise LoadError(f"the text cannot be decoded: {error}") from None
    return models_of(code, options)


def _hint(error: SyntaxError) -> str:
    """The parser cannot tell a slip from syntax that came after it."""
    if re.search(r"\b(async|await)\s*=|\.(async|await)\b", error.text or ""):
        return "; async and await are keywords since Python 3.7, and torch now says non_blocking"
    if re.search(r"`|<>|\bur[\"']|\b\d+L\b|\b0\d+\b|^\s*raise +\w+ *,", error.text or ""):
        return ""  # Python 2
    is_slip = isinstance(error, IndentationError) or error.msg.endswith(("?", "never closed"))
    if is_slip or not error.lineno:
        return ""
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"; if a Python newer than {version} accepts this, run shapelint on that"
