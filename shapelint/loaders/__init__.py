"""A file becomes a Graph. Each format's loader is imported when a file first needs it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from shapelint.errors import LoadError, NotAModel, explain_os_error

from .formats import Format, identify

if TYPE_CHECKING:
    from os import PathLike

    from shapelint.graph import Graph


def load(path: str | PathLike[str]) -> Graph:
    """Read a model in any format. Raises `LoadError`, or `NotAModel` for unrelated data."""
    path = Path(path)
    try:
        return _load_as(identify(path), path)
    except OSError as error:
        raise LoadError(explain_os_error(error)) from error


def is_unrelated(path: str) -> bool:
    """Whether a glance shows that a file is no model. Where it cannot tell, `load` will."""
    try:
        return identify(Path(path)) in (Format.OTHER_JSON, Format.OTHER_YAML)
    except (LoadError, OSError) as error:
        return isinstance(error, NotAModel)


def _load_as(kind: Format, path: Path) -> Graph:
    if kind is Format.ONNX:
        from .onnx import load_onnx

        return load_onnx(path)
    # A loader says better than a glance what an unrelated file lacks.
    if kind in (Format.SPEC, Format.OTHER_YAML):
        from .spec import load_spec

        return load_spec(path.read_bytes())

    from .keras import load_keras_archive, load_keras_h5, load_keras_json

    if kind is Format.KERAS_ARCHIVE:
        return load_keras_archive(path)
    if kind is Format.HDF5:
        return load_keras_h5(path)
    return load_keras_json(path.read_bytes())
