"""`shapelint diff`."""

from __future__ import annotations

import click

from shapelint.errors import ShapelintError
from shapelint.gate.wishes import Wishes

from .model import finish, open_model
from .options import format_option, size_options
from .terminal import echo, ink


@click.command("diff")
@click.argument("paths", nargs=2, metavar="A B")
@size_options
@format_option()
@click.option("-v", "--verbose", is_flag=True, help="Tell and draw every difference in full.")
def command(paths: tuple[str, str], wishes: Wishes, output_format: str, verbose: bool) -> int:
    """Find where B, a port or a conversion, departs from A.

    --input applies to both models, in either's layout. Exits with 1 where they differ.
    """
    from shapelint.compare.comparing import compare
    from shapelint.compare.feeding import analyze_again, fed_alike
    from shapelint.inference import Request, analyze
    from shapelint.reporters import diff

    own = []
    for path in paths:
        with open_model(path, Wishes()) as (graph, _):
            own.append(analyze(graph))
    fed = []
    requests = fed_alike(own[0], own[1], Request(*wishes))
    for path, analysis, request in zip(paths, own, requests, strict=True):
        try:
            fed.append(analyze_again(analysis, request))
        except ShapelintError as error:
            raise ShapelintError(f"{path}: {error}") from error
    comparison = compare(fed[0], fed[1], wishes.dims)
    if output_format == "json":
        echo(diff.render_json(comparison))
    else:
        echo(diff.render_text(comparison, paths, ink(), verbose))
    return finish(1 if comparison.differences else 0)
