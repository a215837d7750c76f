"""`shapelint shapes`."""

from __future__ import annotations

import click

from shapelint.input_spec import InputSpec

from .model import check_model, finish, open_model
from .options import format_option, size_options
from .terminal import echo, styler


@click.command("shapes")
@click.argument("file")
@size_options
@format_option()
@click.option("--all", "shows_all", is_flag=True, help="Show an exporter's shape arithmetic too.")
def command(file: str, input_spec: InputSpec, output_format: str, shows_all: bool) -> int:
    """Show every layer's output shape, padding, parameters and receptive field."""
    if output_format == "json":
        from shapelint.inference.ranks import analyze_assuming_ranks
        from shapelint.reporters import shapes_json

        with open_model(file, input_spec) as (graph, input_spec):
            analysis = analyze_assuming_ranks(graph, input_spec)
        echo(shapes_json.render(analysis))
        return finish()

    from shapelint.reporters import shapes_text

    analysis, findings, status = check_model(file, input_spec)
    echo(shapes_text.render(analysis, findings, styler(), shows_all))
    return finish(status)
