"""Python source and notebooks, read without running them. See docs/source.md."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapelint.errors import LoadError, NotAModel

if TYPE_CHECKING:
    from shapelint.graph import Graph
    from shapelint.source import SourceFile

    from ..registry import LoadOptions


def load(source: SourceFile, options: LoadOptions) -> list[Graph]:
    from .evaluator.code import Code, Owner
    from .models import models_of
    from .notebook import read_notebook
    from .project import decoded

    try:
        if source.path.lower().endswith(".ipynb"):
            code = read_notebook(source.path, source.read())
        else:
            code = Code(source.path, decoded(source.read()), Owner.USER)
        _ = code.body
    except (SyntaxError, UnicodeError, LoadError) as error:
        if not options.is_named:
            raise NotAModel(str(error)) from None
        if isinstance(error, SyntaxError):
            raise LoadError(f"syntax error: {error.msg}", error.lineno) from None
        raise (
            error
            if isinstance(error, LoadError)
            else LoadError(f"the text cannot be decoded: {error}")
        ) from None
    return models_of(code, options)
