"""`shapelint shapes`."""

from __future__ import annotations

import click

from shapelint.gate.wishes import Wishes

from .model import finish, open_model
from .options import format_option, size_options
from .terminal import echo, ink


@click.command("shapes")
@click.argument("file")
@size_options
@format_option()
def command(file: str, wishes: Wishes, output_format: str) -> int:
    """Show the output shape and the padding of every layer."""
    from shapelint.inference import analyze

    with open_model(file, wishes) as (graph, request):
        analysis = analyze(graph, request)
    if output_format == "json":
        from shapelint.reporters import shapes_json

        echo(shapes_json.render(analysis))
    else:
        from shapelint.reporters import shapes_text

        echo(shapes_text.render(analysis, ink()))
    return finish()
