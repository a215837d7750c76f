"""`shapelint diff`."""

from __future__ import annotations

import click

from shapelint.checking.results import Status
from shapelint.input_spec import InputSpec

from .model import blamed_on, finish, load_with_plugins
from .options import format_option, size_options
from .terminal import echo, styler


@click.command("diff")
@click.argument("a")
@click.argument("b")
@size_options
@format_option()
@click.option("-v", "--verbose", is_flag=True, help="Tell and draw every difference in full.")
def command(a: str, b: str, input_spec: InputSpec, output_format: str, verbose: bool) -> int:
    """Find where B, a port or a conversion, departs from A.

    --input applies to both models, in either's layout. Exits with 1 where they differ.
    """
    from shapelint.compare.common_input import fed_alike
    from shapelint.compare.comparing import compare
    from shapelint.inference import analyze
    from shapelint.input_spec import InputSpec
    from shapelint.reporters import diff

    paths, own = (a, b), []
    for path in paths:
        with blamed_on(path):
            own.append(analyze(load_with_plugins(path)))
    fed = []
    input_specs = fed_alike(own[0], own[1], InputSpec(*input_spec))
    for path, analysis, input_spec in zip(paths, own, input_specs, strict=True):
        with blamed_on(path):
            is_asked = input_spec.inputs or input_spec.dims
            fed.append(analyze(analysis.graph, input_spec) if is_asked else analysis)
    comparison = compare(fed[0], fed[1], input_spec.dims)
    if output_format == "json":
        echo(diff.render_json(comparison))
    else:
        echo(diff.render_text(comparison, paths, styler(), verbose))
    return finish(Status.FAILED if comparison.differences else Status.PASSED)
