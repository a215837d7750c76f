"""A file becomes graphs. Each format's loader is imported when a file first needs it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from shapelint.errors import LoadError, NotAModel, explain_os_error
from shapelint.source import SourceFile

from .detection import identify
from .registry import LoadOptions, suffixes

if TYPE_CHECKING:
    from shapelint.graph import Graph

__all__ = ["LoadOptions", "is_unrelated", "load_models", "suffixes"]


def load_models(source: SourceFile, options: LoadOptions = LoadOptions()) -> list[Graph]:  # noqa: B008 (immutable)
    """The models in a file of any format. Raises `LoadError`, or `NotAModel` for other data."""
    source, refusals = _saved_model_in(source), []
    try:
        for candidate in identify(source, options.is_named):
            try:
                return candidate.load(source, options)
            except NotAModel as refusal:
                refusals.append(refusal)
    except OSError as error:
        raise LoadError(explain_os_error(error)) from error
    raise refusals[0]


def _saved_model_in(source: SourceFile) -> SourceFile:
    """A SavedModel goes by its folder."""
    paths = (f"{source.path}/saved_model.{suffix}" for suffix in ("pb", "pbtxt"))
    return next((SourceFile(path) for path in paths if os.path.isfile(path)), source)  # noqa: PTH113


def is_unrelated(path: str) -> bool:
    """Whether a glance shows that a file is no model. Where it cannot tell, loading will."""
    try:
        return not identify(SourceFile(path), is_named=False)
    except (LoadError, OSError) as error:
        return isinstance(error, NotAModel)
