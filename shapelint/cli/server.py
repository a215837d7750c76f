"""`shapelint server`."""

from __future__ import annotations

import click


@click.command("server")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it
def command() -> int:
    """Serve an editor: a language server on standard input and output."""
    from shapelint.server.protocol import serve

    return serve()
