"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

import click

from shapelint.errors import UsageError
from shapelint.input_spec import InputSpec, parse_dim, parse_input

_Command: TypeAlias = Callable[..., Any]


def format_option(*more_formats: str) -> Callable[[_Command], _Command]:
    """`--format`, passed on as `output_format`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", *more_formats]),
        default="text",
        help="How to write the result.",
    )


def model_options(command: _Command) -> _Command:
    """`--model`, `--python-path`, and `--input` and `--dim` together as `flags`."""

    @click.option(
        "--input",
        "inputs",
        multiple=True,
        metavar="[NAME=]SHAPE",
        help="Analyse at this input shape, as in 1,3,224,224 or image=N,3,H,W. Repeatable.",
    )
    @click.option(
        "--dim",
        "dims",
        multiple=True,
        metavar="NAME=SIZES",
        help="Bind a symbol (H=224), promise sizes (H=224,256 or H=320..1280:32), "
        "or relate it to others (W=H). Repeatable.",
    )
    @click.option(
        "--model",
        metavar="EXPR",
        help="The model within the file: its name, or in Python an expression such as "
        "'Net(width=64)'. FILE::EXPR says the same.",
    )
    @click.option(
        "--python-path",
        multiple=True,
        type=click.Path(exists=True, file_okay=False),
        metavar="DIR",
        help="Look up Python imports here too. Repeatable.",
    )
    @wraps(command)
    def with_flags(inputs: tuple[str, ...], dims: tuple[str, ...], **others: object) -> object:
        shapes, sizes = _by_name("--input", inputs, parse_input), _by_name("--dim", dims, parse_dim)
        return command(flags=InputSpec.of(shapes, sizes), **others)

    return with_flags


def _by_name(
    option: str, flags: tuple[str, ...], parse: Callable[[str], tuple[Any, Any]]
) -> dict[Any, Any]:
    values: dict[Any, Any] = {}
    for flag in flags:
        try:
            name, value = parse(flag)
        except UsageError as error:
            raise UsageError(f"{option}: {error}") from error
        if values.setdefault(name, value) != value:
            what = f"for {name}" if name else "without a name"
            raise UsageError(f"{option} is given twice {what}")
    return values
