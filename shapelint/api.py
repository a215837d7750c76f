"""Checking a model from Python, as a test or an export script would. See docs/api.md."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from shapelint.checking.checker import Checker
from shapelint.checking.results import Coverage, Run, Status
from shapelint.checking.settings import Settings
from shapelint.errors import LoadError, ShapelintError, place
from shapelint.graph import Graph
from shapelint.inference import Analysis
from shapelint.input_spec import InputSpec, parse_dims, parse_inputs
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.plugins import load_plugins
from shapelint.loaders import load
from shapelint.reporters import text
from shapelint.reporters.shapes_json import PlainShape, plain_inputs, plain_shape
from shapelint.reporters.style import Styler

if TYPE_CHECKING:
    from onnx import ModelProto

ModelLike: TypeAlias = "str | os.PathLike[str] | ModelProto | Mapping[str, Any]"
ShapeLike: TypeAlias = Sequence[int | str | None]


class Report:
    """What `check` found. As a string, it is what the command line prints."""

    def __init__(self, run: Run, analysis: Analysis) -> None:
        self._run, self._analysis = run, analysis

    @property
    def passed(self) -> bool:
        """No finding reaches `fail_on`, and the coverage reaches `min_coverage`."""
        return self._run.status is Status.PASSED

    @property
    def findings(self) -> list[Finding]:
        """One per rule and node, in running order."""
        return list(self._run.files[0].findings)

    @property
    def coverage(self) -> Coverage:
        return self._run.files[0].coverage

    @cached_property
    def shapes(self) -> dict[str, PlainShape]:
        """The inputs and every node's outputs, by name."""
        tensors = self._analysis.visible_tensors()
        return plain_inputs(self._analysis) | {name: plain_shape(t.shape) for name, t in tensors}

    def __bool__(self) -> bool:
        """So that `assert shapelint.check(model)` can fail."""
        return self.passed

    def __repr__(self) -> str:
        return text.render(self._run, Styler())


def check(
    model: ModelLike,
    *,
    inputs: ShapeLike | Mapping[str, ShapeLike] | None = None,
    dims: Mapping[str, int | Iterable[int]] | None = None,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    fail_on: Severity | str = Severity.ERROR,
    min_coverage: float = 0,
) -> Report:
    """Check a file, an `onnx.ModelProto`, or a Keras config.

    The keywords mean what the flags of the same names do; no configuration file is read.
    Raises `LoadError` for a model that cannot be read, `UsageError` for an argument that does
    not fit it, and their base `ShapelintError` where a plugin fails.
    """
    rules, failures = load_plugins()
    if failures:
        raise ShapelintError("; ".join(failures))
    settings = Settings().overridden(select, ignore, fail_on, min_coverage)
    settings.check_rule_names(rules)
    input_spec = InputSpec({} if inputs is None else parse_inputs(inputs), parse_dims(dims or {}))
    result, analysis = Checker(settings, input_spec).check_graph(*_graph_and_name(model))
    if result.failures:
        raise ShapelintError("; ".join(result.failures))
    return Report(Run([result], rules, settings.fail_on, settings.min_coverage), analysis)


def _graph_and_name(model: ModelLike) -> tuple[Graph, str]:
    if isinstance(model, str | os.PathLike):
        path = os.fspath(model)
        try:
            return load(path), path
        except LoadError as error:
            raise LoadError(f"{place(path, error.line)}: {error}", error.line) from error
    if isinstance(model, Mapping):
        from shapelint.loaders.keras import load_keras_config

        return load_keras_config(model), "<Keras config>"
    if type(model).__name__ != "ModelProto":
        raise TypeError(
            f"expected a path, an onnx.ModelProto or a Keras config, not {type(model).__name__}"
        )
    from shapelint.loaders.onnx import load_onnx_model

    return load_onnx_model(model), "<ONNX model>"
