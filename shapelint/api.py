"""Checking a model from Python, as a test or an export script would. See docs/api.md."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from shapelint.checking.checker import Checker
from shapelint.checking.launches import Asked, launched
from shapelint.checking.models import prepare
from shapelint.checking.results import Coverage, Run, Status, stray_flags, without_echoes
from shapelint.checking.settings import ModelSettings, Settings
from shapelint.checking.targets import Target
from shapelint.errors import LoadError, ShapelintError, UsageError, place
from shapelint.graph import Graph
from shapelint.inference import Analysis
from shapelint.input_spec import InputSpec, parse_dims, parse_inputs
from shapelint.lint.finding import Finding, Severity
from shapelint.lint.plugins import load_plugins
from shapelint.reporters import text
from shapelint.reporters.shapes_json import PlainShape, plain_shape
from shapelint.reporters.style import Styler
from shapelint.source import SourceFile

if TYPE_CHECKING:
    from onnx import ModelProto

ModelLike: TypeAlias = "str | os.PathLike[str] | ModelProto | Mapping[str, Any]"
ShapeLike: TypeAlias = Sequence[int | str | None]


class Report:
    """What `check` found. As a string, it is what the command line prints."""

    def __init__(self, run: Run, analyses: Sequence[Analysis]) -> None:
        self._run, self._analyses = run, analyses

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
        """The inputs and every node's outputs, by name; as `MODEL/NAME` among several models."""
        shapes = {}
        for analysis in self._analyses:
            prefix = f"{analysis.graph.name}/" if len(self._analyses) > 1 else ""
            own = {**analysis.inputs, **{name: t.shape for name, t in analysis.visible_tensors()}}
            for name, shape in own.items():
                shapes[prefix + name.removeprefix(prefix)] = plain_shape(shape)
        return shapes

    def __bool__(self) -> bool:
        """So that `assert shapelint.check(model)` can fail."""
        return self.passed

    def __repr__(self) -> str:
        return text.render(self._run, Styler())


def check(
    model: ModelLike,
    *,
    inputs: ShapeLike | Mapping[str, ShapeLike] | None = None,
    dims: Mapping[str, int | str | Iterable[int]] | None = None,
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
    fail_on: Severity | str = Severity.ERROR,
    min_coverage: float = 0,
    same_shape: Iterable[str] = (),
    python_path: Iterable[str | os.PathLike[str]] = (),
    args: str | Iterable[str] = (),
    env: Mapping[str, str] | None = None,
) -> Report:
    """Check a file (or `FILE::EXPR`, one model in it), an `onnx.ModelProto`, or a Keras config.

    The keywords mean what the settings of the same names do; no configuration file is read.
    `args` is a script's own command line.
    Raises `LoadError` for a model that cannot be read, `UsageError` for an argument that does
    not fit it, and their base `ShapelintError` where a plugin fails.
    """
    rules, troubles = load_plugins()
    if troubles:
        raise ShapelintError("; ".join(troubles))
    is_one = isinstance(python_path, str | os.PathLike)
    folders = [str(python_path)] if is_one else [os.fspath(each) for each in python_path]
    settings = Settings().overridden(select, ignore, fail_on, min_coverage, python_path=folders)
    settings.check_rule_names(rules)
    flags = InputSpec.of({} if inputs is None else parse_inputs(inputs), parse_dims(dims or {}))
    own = ModelSettings(same_shape=(same_shape,) if isinstance(same_shape, str) else (*same_shape,))
    checker = Checker(settings._replace(models=(own,)), flags)
    if isinstance(model, str | os.PathLike):
        words = shlex.split(args) if isinstance(args, str) else map(str, args)
        asked = Asked(tuple(words), {name: str(value) for name, value in (env or {}).items()})
        (target,) = launched(Target.parse(os.fspath(model)), settings, asked)
        try:
            result, analyses = checker.check(target)
            if not analyses:
                raise LoadError("holds no model")
        except LoadError as error:
            raise LoadError(f"{place(target.path, error.line)}: {error}", error.line) from error
    else:
        graph, name = _graph_and_name(model)
        result, analysis = checker.check_model(prepare(graph, own, flags), Target(SourceFile(name)))
        analyses = [analysis]
    if result.crashes:
        raise ShapelintError("; ".join(result.crashes))
    if stray := stray_flags([result]):
        raise UsageError(stray[0])
    return Report(Run([without_echoes(result)], rules, settings.fail_on), analyses)


def _graph_and_name(model: ModelProto | Mapping[str, Any]) -> tuple[Graph, str]:
    if isinstance(model, Mapping):
        from shapelint.loaders.keras import load_keras_config

        return load_keras_config(model), "<Keras config>"
    if type(model).__name__ != "ModelProto":
        raise TypeError(
            f"expected a path, an onnx.ModelProto or a Keras config, not {type(model).__name__}"
        )
    from shapelint.loaders.onnx import load_onnx_model

    return load_onnx_model(model), "<ONNX model>"
