"""Opening one model, for the commands that take one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from shapelint.errors import LoadError, ShapelintError, explain, place

from .terminal import complain

if TYPE_CHECKING:
    from shapelint.gate.wishes import Wishes
    from shapelint.graph import Graph
    from shapelint.inference import Request


@contextmanager
def open_model(path: str, wishes: Wishes) -> Iterator[tuple[Graph, Request]]:
    """The model, and the request that the flags and the configuration make of it.

    Any failure, here or in the block, ends the command with one line that names the file.
    """
    from shapelint.gate.config import find_settings
    from shapelint.gate.requests import request_for
    from shapelint.lint.plugins import load_plugins
    from shapelint.loaders import load

    configured = find_settings().wishes_for(path)
    load_plugins()  # they bring shape rules and layers too
    try:
        graph = load(path)
        yield graph, request_for(graph, wishes, configured)
    except Exception as error:
        line = error.line if isinstance(error, LoadError) else None
        raise ShapelintError(f"{place(path, line)}: {explain(error)}") from error


def finish(status: int = 0) -> int:
    """A command's exit status: `status`, or 2 once any plugin that failed has been named."""
    from shapelint.gate.results import Status
    from shapelint.lint.plugins import load_plugins

    failures = load_plugins().failures
    for failure in failures:
        complain(failure)
    return Status.TROUBLE if failures else status
