"""What an HDF5 file holds of a Keras model: its config, and the shapes of its weights."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import h5py

from shapelint.errors import LoadError

from .isolation import Crashed, isolated, keep_alive

_DAMAGED = "the HDF5 data is {}, so it cannot be read"


class Contents(NamedTuple):
    config: bytes | None  # the model's JSON
    has_weights: bool
    shapes: dict[str, tuple[int, ...]]  # of the weights, by path


def read_contents(source: object, needs_config: bool) -> Contents:
    """Read a path or a file object. A file without the config it needs is not looked through."""
    try:
        # On some damaged files the HDF5 library crashes, or never returns.
        contents = isolated(partial(_read, source, needs_config))
    except Crashed as error:
        raise LoadError(_DAMAGED.format("damaged")) from error
    if isinstance(contents, str):
        raise LoadError(_DAMAGED.format(contents))
    return contents


def _read(source: object, needs_config: bool) -> Contents | str:
    """The contents, or a word for what is wrong with the file."""
    shapes: dict[str, tuple[int, ...]] = {}

    def note(path: object, member: Any) -> None:
        keep_alive()
        # Quantised kernels may be packed, so their shapes say nothing sure of the input's.
        if isinstance(member, h5py.Dataset) and member.dtype.kind not in "iu":
            shapes[str(path)] = tuple(member.shape or ())

    try:
        with h5py.File(source, "r", locking=False) as file:
            config = file.attrs.get("model_config")
            if config is not None or not needs_config:
                file.visititems(note)  # by hard links alone, so never out of the file
            has_weights = "layer_names" in file.attrs or not {"vars", "model_weights"}.isdisjoint(
                file
            )
    except (
        OSError,
        KeyError,
        ValueError,
        TypeError,
        RuntimeError,
        OverflowError,
        MemoryError,
    ) as error:
        return "cut off" if "truncated" in str(error) else "damaged"
    if config is not None and not isinstance(config, bytes):
        config = str(config).encode(errors="replace")
    return Contents(config and bytes(config), has_weights, shapes)
