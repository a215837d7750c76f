"""`shapelint pad`."""

from __future__ import annotations

import click

from shapelint.limits import MAX_DRAWN_SIZE

from .options import format_option
from .terminal import echo, styler

_COUNT = click.IntRange(1, MAX_DRAWN_SIZE)


@click.command("pad")
@click.option("--size", type=_COUNT, required=True, metavar="N", help="The cells along the axis.")
@click.option("--kernel", type=_COUNT, required=True, metavar="N", help="The kernel's size.")
@click.option("--stride", type=_COUNT, default=1, metavar="N", help="The step between windows.")
@click.option("--dilation", type=_COUNT, default=1, metavar="N", help="The step within a window.")
@click.option(
    "--padding",
    type=click.IntRange(0, MAX_DRAWN_SIZE),
    metavar="N",
    help="What PyTorch and Caffe pad each side by.  [default: half the kernel, as ports do]",
)
@format_option()
def command(
    size: int, kernel: int, stride: int, dilation: int, padding: int | None, output_format: str
) -> int:
    """Draw one axis of a window under each padding convention."""
    from shapelint.reporters import pad

    shown = pad.conventions(size, kernel, stride, dilation, padding)
    echo(pad.render_json(shown) if output_format == "json" else pad.render_text(shown, styler()))
    return 0
