"""`shapelint report`."""

from __future__ import annotations

from pathlib import Path
from stat import S_ISREG
from typing import Any

import click

from shapelint.account import Account, combined
from shapelint.checking.replacing import replace_file
from shapelint.checking.targets import Target
from shapelint.errors import UsageError, explain_os_error

from .model import check_model, finish
from .options import ScriptCommand, depth_option, model_options
from .terminal import echo, styler


@click.command("report", ScriptCommand)
@click.argument("file")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    metavar="PAGE",
    help="Where to write it, or - for standard output.  [default: the model's name, as .html]",
)
@model_options
@depth_option
def command(file: str, output: Path | None, depth: int | None, **options: Any) -> int:
    """Draw the graph, with its findings in place, as one HTML page.

    It replaces an earlier report, and never any other file.
    """
    from shapelint.reporters.gaps import notes_by_gap
    from shapelint.reporters.html import page

    accounts: list[Account] = []
    analysis, findings, status = check_model(file, accounts=accounts, **options)
    if accounts:  # their gaps tell the same, with the lines that each costs
        findings = [each for each in findings if each.rule != "unknown-op"]
    findings = [*findings, *notes_by_gap(combined(accounts))]
    file = Target.parse(file).path
    text = page.render(file, analysis, findings, depth)
    output = output or Path(f"{Path(file).stem}.html")
    if str(output) == "-":
        echo(text)
        return finish(status)
    try:
        _refuse_other_files(output, page.OPENING.encode())
        replace_file(output, text)
    except OSError as error:
        raise UsageError(f"{output}: {explain_os_error(error)}") from error
    echo(styler()(f"wrote {output}"))
    return finish(status)


def _refuse_other_files(path: Path, opening: bytes) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    if S_ISREG(mode):
        with path.open("rb") as stream:
            if stream.read(len(opening)) in (b"", opening):
                return
    raise UsageError(f"{path}: not a shapelint report, so it was not overwritten")
