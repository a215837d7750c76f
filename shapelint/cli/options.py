"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

import click

from shapelint.checking.launches import Asked
from shapelint.checking.targets import Target
from shapelint.errors import UsageError
from shapelint.input_spec import InputSpec, parse_dim, parse_input

_Command: TypeAlias = Callable[..., Any]


class ScriptCommand(click.Command):
    """After its one script, `--` starts the script's own command line."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = None
        if "--" in args and self._ends_with_script(ctx, args[: (at := args.index("--"))]):
            args, own = args[:at], tuple(args[at + 1 :])
        rest = super().parse_args(ctx, args)
        ctx.params["arguments"] = own
        return rest

    def _ends_with_script(self, ctx: click.Context, args: list[str]) -> bool:
        values = self.make_parser(ctx).parse_args(args)[0]
        names = [each.name for each in self.params if isinstance(each, click.Argument)]
        given = (values.get(str(name)) for name in names)
        words = (word for each in given for word in (each if isinstance(each, tuple) else [each]))
        paths = [each for each in words if isinstance(each, str)]
        return len(paths) == len(names) and any(Target.parse(each).is_source for each in paths)

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- SCRIPT-ARGS]"]


depth_option = click.option(
    "--depth",
    type=click.IntRange(1),
    metavar="N",
    help="Fold the modules that lie deeper than this.  [default: what fits a screen]",
)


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
    """`--model`, `--python-path`, `--input` and `--dim` as `flags`, and the launch as `asked`."""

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
    @click.option(
        "--env",
        multiple=True,
        metavar="NAME=VALUE",
        help="Set a variable for the script; any other is unset. Repeatable.",
    )
    @wraps(command)
    def with_flags(
        inputs: tuple[str, ...],
        dims: tuple[str, ...],
        env: tuple[str, ...],
        arguments: tuple[str, ...] | None,
        **others: object,
    ) -> object:
        shapes, sizes = _by_name("--input", inputs, parse_input), _by_name("--dim", dims, parse_dim)
        asked = Asked(arguments, _by_name("--env", env, _variable))
        return command(flags=InputSpec.of(shapes, sizes), asked=asked, **others)

    return with_flags


def _variable(text: str) -> tuple[str, str]:
    name, is_assigned, value = text.partition("=")
    if not (name and is_assigned):
        raise UsageError(f"expected NAME=VALUE, not {text!r}")
    return name, value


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
