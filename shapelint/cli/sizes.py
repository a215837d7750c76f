"""`shapelint sizes`."""

from __future__ import annotations

from typing import Any

import click

from .model import finish, open_model
from .options import ScriptCommand, format_option, model_options
from .terminal import echo, styler


@click.command("sizes", ScriptCommand)
@click.argument("file")
@click.option(
    "--free",
    "frees_spatial",
    is_flag=True,
    help="Free the fixed spatial axes, and say what else the same weights would take.",
)
@model_options
@format_option()
def command(file: str, frees_spatial: bool, output_format: str, **options: Any) -> int:
    """Say which input sizes the model accepts."""
    from shapelint.reporters import sizes
    from shapelint.sizes.summary import survey

    with open_model(file, **options) as model:
        result = survey(model.graph, model.input_spec, frees_spatial)
    echo(
        sizes.render_json(result)
        if output_format == "json"
        else sizes.render_text(result, styler())
    )
    return finish()
