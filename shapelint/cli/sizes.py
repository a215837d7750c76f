"""`shapelint sizes`."""

from __future__ import annotations

import click

from shapelint.input_spec import InputSpec

from .model import finish, open_model
from .options import format_option, size_options
from .terminal import echo, styler


@click.command("sizes")
@click.argument("file")
@click.option(
    "--free",
    "frees_spatial",
    is_flag=True,
    help="Free the fixed spatial axes, and say what else the same weights would take.",
)
@size_options
@format_option()
def command(file: str, frees_spatial: bool, input_spec: InputSpec, output_format: str) -> int:
    """Say which input sizes the model accepts."""
    from shapelint.reporters import sizes
    from shapelint.sizes.summary import survey

    with open_model(file, input_spec) as (graph, input_spec):
        result = survey(graph, input_spec, frees_spatial)
    echo(
        sizes.render_json(result)
        if output_format == "json"
        else sizes.render_text(result, styler())
    )
    return finish()
