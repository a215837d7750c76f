"""The command line: a file per command, each with a click command named `command`."""

from __future__ import annotations

import atexit
import gc
from collections.abc import Sequence
from importlib import import_module

import click

from shapelint import __version__
from shapelint.errors import explain

from .terminal import complain

_COMMANDS = ("check", "init", "shapes", "sizes", "diff", "pad", "report", "rules", "server")
_OWN_OPTIONS = ("-h", "--help", "-V", "--version")
_TROUBLE, _INTERRUPTED = 2, 130  # not from `Status`, to spare --version its imports

# At exit, the collector would walk every object only to free what the system frees anyway.
atexit.register(gc.freeze)


class _Commands(click.Group):
    """Imports a command only to run it, and takes anything else for the arguments of `check`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*_COMMANDS, *_OWN_OPTIONS):
            args = ["check", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Commands,
    subcommand_metavar="PATH... | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, "-V", "--version", message="shapelint %(version)s")
def _shapelint() -> None:
    """Check the tensor shapes of neural networks: in source, saved models and layer specs.

    `shapelint PATH...` is short for `shapelint check PATH...`; see `shapelint check --help`.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. No failure gets out as a traceback."""
    thresholds = gc.get_threshold()
    # A run builds many objects and drops few, so frequent collections find nothing.
    gc.set_threshold(600_000)
    try:
        return int(_shapelint.main(arguments, "shapelint", standalone_mode=False) or 0)
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        complain(" ".join(error.format_message().split("\n")))
    except Exception as error:
        complain(explain(error))
    finally:
        gc.set_threshold(*thresholds)
    return _TROUBLE
