"""Opening one model, for the commands that show it rather than judge it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from shapelint.checking.config import find_settings
from shapelint.checking.results import Status
from shapelint.errors import LoadError, ShapelintError, explain, place
from shapelint.loaders import load

from .terminal import complain

if TYPE_CHECKING:
    from shapelint.graph import Graph
    from shapelint.inference import Analysis
    from shapelint.input_spec import InputSpec
    from shapelint.lint.finding import Finding


@contextmanager
def blamed_on(path: str) -> Iterator[None]:
    """Any failure in the block ends the command with one line that names the file."""
    try:
        yield
    except Exception as error:
        line = error.line if isinstance(error, LoadError) else None
        raise ShapelintError(f"{place(path, line)}: {explain(error)}") from error


def load_with_plugins(path: str) -> Graph:
    """Plugins bring layers and shape rules too."""
    from shapelint.lint.plugins import load_plugins

    load_plugins()
    return load(path)


@contextmanager
def open_model(path: str, input_spec: InputSpec) -> Iterator[tuple[Graph, InputSpec]]:
    """The model, and the input_spec that the flags and the configuration make of it."""
    from shapelint.checking.requests import request_for

    configured = find_settings().input_spec_for(path)
    with blamed_on(path):
        graph = load_with_plugins(path)
        yield graph, request_for(graph, input_spec, configured)


def check_model(path: str, input_spec: InputSpec) -> tuple[Analysis, Sequence[Finding], Status]:
    """Its analysis, its findings under the configuration, and whether every rule ran."""
    from shapelint.checking.checker import Checker

    checker = Checker(find_settings(), input_spec)
    with blamed_on(path):
        result, analysis = checker.check_graph(load_with_plugins(path), path)
    for failure in result.failures:
        complain(f"{path}: {failure}")
    return analysis, result.findings, Status.TROUBLE if result.failures else Status.PASSED


def finish(status: Status = Status.PASSED) -> Status:
    """A command's exit status, once any plugin that failed has been named."""
    from shapelint.lint.plugins import load_plugins

    failures = load_plugins().failures
    for failure in failures:
        complain(failure)
    return Status.TROUBLE if failures else status
