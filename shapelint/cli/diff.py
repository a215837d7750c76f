"""`shapelint diff`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

import click

from shapelint.checking.config import find_settings
from shapelint.checking.launches import Asked
from shapelint.checking.results import Status
from shapelint.checking.settings import Settings
from shapelint.checking.targets import Target
from shapelint.input_spec import InputSpec

from .model import blamed_on, finish, one_target
from .options import ScriptCommand, format_option, model_options
from .terminal import echo, styler, warn

if TYPE_CHECKING:
    from shapelint.inference import Analysis


@click.command("diff", ScriptCommand)
@click.argument("a")
@click.argument("b")
@model_options
@format_option()
@click.option("--strict", is_flag=True, help="Count other activations and norms as differences.")
@click.option(
    "--accept",
    multiple=True,
    metavar="[KIND:]LAYER",
    help="Accept a known difference at this layer of either model; * is any text. Repeatable.",
)
@click.option("-v", "--verbose", is_flag=True, help="Tell and draw every difference in full.")
def command(
    a: str,
    b: str,
    flags: InputSpec,
    asked: Asked,
    model: str | None,
    python_path: tuple[str, ...],
    output_format: str,
    strict: bool,
    accept: tuple[str, ...],
    verbose: bool,
) -> int:
    """Find where B, a port or a conversion, departs from A.

    --input applies to both models, in either's layout, and --model to each that is not written
    FILE::EXPR. Exits with 1 where they differ.
    """
    from shapelint.compare.comparing import compare
    from shapelint.reporters import diff

    settings = find_settings(warn).overridden(python_path=python_path)
    targets = [
        one_target(each, None if "::" in each else model, settings, asked) for each in (a, b)
    ]
    # The configured sizes are for one model or the other, and both must get the same.
    tables = tuple(each._replace(input_spec=InputSpec()) for each in settings.models)
    runs = tuple(r._replace(own=r.own._replace(input_spec=InputSpec())) for r in settings.runs)
    analyses = _analyses(targets, settings._replace(models=tables, runs=runs), flags)
    comparison = compare(*analyses, flags.dims, strict, accept)
    for pattern in accept:
        if not any(each.is_named_by(pattern) for each in comparison.accepted):
            warn(f"--accept {shlex.quote(pattern)} matches no difference")
    if output_format == "json":
        echo(diff.render_json(comparison))
    else:
        echo(diff.render_text(comparison, (targets[0].path, targets[1].path), styler(), verbose))
    return finish(Status.FAILED if comparison.differences else Status.PASSED)


def _analyses(
    targets: list[Target], settings: Settings, flags: InputSpec
) -> tuple[Analysis, Analysis]:
    """Both models at the same input."""
    from shapelint.checking.models import load_one
    from shapelint.compare.common_input import fed_alike
    from shapelint.inference import analyze

    own, fed = [], []
    for target in targets:
        with blamed_on(target.path):
            # Source states no input, so it is traced at the one that the user gives.
            given = InputSpec(flags.inputs if target.is_source else {})
            own.append(analyze(load_one(target, settings, given, warn).graph))
    for target, analysis, asked in zip(targets, own, fed_alike(own[0], own[1], flags), strict=True):
        with blamed_on(target.path):
            fed.append(analyze(analysis.graph, asked) if any(asked) else analysis)
    return fed[0], fed[1]
