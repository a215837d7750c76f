"""`shapelint shapes`."""

from __future__ import annotations

from typing import Any

import click

from .model import check_model, finish, open_model
from .options import ScriptCommand, depth_option, format_option, model_options
from .terminal import echo, styler


@click.command("shapes", ScriptCommand)
@click.argument("file")
@model_options
@format_option()
@depth_option
@click.option("--all", "shows_all", is_flag=True, help="Show every node, shape arithmetic too.")
def command(
    file: str, output_format: str, depth: int | None, shows_all: bool, **options: Any
) -> int:
    """Show every layer's output shape, padding, parameters and receptive field."""
    if output_format == "json":
        from shapelint.inference.ranks import analyze_assuming_ranks
        from shapelint.reporters import shapes_json

        with open_model(file, **options) as model:
            analysis = analyze_assuming_ranks(model.graph, model.input_spec)
        echo(shapes_json.render(analysis))
        return finish()

    from shapelint.reporters import shapes_text

    analysis, findings, status = check_model(file, **options)
    echo(shapes_text.render(analysis, findings, styler(), shows_all, depth))
    return finish(status)
