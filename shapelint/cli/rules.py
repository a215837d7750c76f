"""`shapelint rules`."""

from __future__ import annotations

import click

from .model import finish
from .options import format_option
from .terminal import echo, styler


@click.command("rules")
@click.argument("name", required=False)
@format_option()
def command(name: str | None, output_format: str) -> int:
    """List the rules, or explain one."""
    from shapelint.checking.settings import unknown_rule
    from shapelint.lint.plugins import load_plugins
    from shapelint.reporters.rules import render_json, render_list, render_manual

    rules = load_plugins().rules
    status = finish()
    if name is not None and name not in rules:
        raise unknown_rule(name, rules)
    if output_format == "json":
        echo(render_json([rules[name]] if name else rules.values()))
    else:
        echo(
            render_manual(rules[name], styler()) if name else render_list(rules.values(), styler())
        )
    return status
