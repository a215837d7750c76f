"""Opening one model, for the commands that show it rather than judge it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from shapelint.checking.config import find_settings
from shapelint.checking.launches import Asked, launched
from shapelint.checking.results import Status
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.errors import LoadError, ShapelintError, explain, place

from .terminal import complain, warn

if TYPE_CHECKING:
    from shapelint.account import Account
    from shapelint.checking.models import LoadedModel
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


def one_target(file: str, model: str | None, settings: Settings, asked: Asked) -> Target:
    first, *others = launched(Target.parse(file, model), settings, asked)
    if others:
        warn(
            f"{first.path} has {len(others) + 1} runs, and `{first.run}` was taken; "
            "give another's arguments after --"
        )
    return first


@contextmanager
def _opened(
    file: str,
    flags: InputSpec,
    asked: Asked,
    model: str | None,
    python_path: Sequence[str],
    accounts: list[Account] | None = None,
) -> Iterator[tuple[LoadedModel, Target, Settings]]:
    from shapelint.checking.models import load_one

    settings = find_settings(warn).overridden(python_path=python_path)
    target = one_target(file, model, settings, asked)
    with blamed_on(target.path):
        yield load_one(target, settings, flags, warn, accounts), target, settings


@contextmanager
def open_model(file: str, **options: Any) -> Iterator[LoadedModel]:
    """The one model that the arguments name, under the flags and the configuration."""
    with _opened(file, **options) as (loaded, _, _):
        yield loaded


def check_model(
    file: str, flags: InputSpec, **options: Any
) -> tuple[Analysis, Sequence[Finding], Status]:
    """Its analysis, its findings under the configuration, and whether every rule ran."""
    from shapelint.checking.checker import Checker

    with _opened(file, flags, **options) as (loaded, target, settings):
        result, analysis = Checker(settings, flags).check_model(loaded, target)
    for crash in result.crashes:
        complain(f"{target.path}: {crash}")
    # A finding in source is at `Net/fc`, and its step is `fc`.
    steps = {f"{analysis.graph.scope}/{step.name}": step.name for step in analysis.steps}
    findings = [each._replace(node=steps.get(each.node, each.node)) for each in result.findings]
    return analysis, findings, Status.TROUBLE if result.crashes else Status.PASSED


def finish(status: Status = Status.PASSED) -> Status:
    """A command's exit status, once any plugin that failed has been named."""
    from shapelint.lint.plugins import load_plugins

    _, troubles = load_plugins()
    for trouble in troubles:
        complain(trouble)
    return Status.TROUBLE if troubles else status
