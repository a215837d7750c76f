"""Writing to whatever is there: a terminal, a pipe that may close, a stream that is not UTF-8."""

from __future__ import annotations

import codecs
import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import monotonic
from typing import TextIO, TypeVar

import click

from shapelint.errors import ShapelintError, explain_os_error
from shapelint.reporters.style import Styler

_Item = TypeVar("_Item")

PATIENCE_SECONDS = 0.5  # a run that is over by then shows no progress bar
# One character each, so that tables and drawings stay aligned.
_LOOKALIKES = dict(zip("×·−–—…→←│─█■□░", "x.---.><|-##..", strict=True))


def echo(text: str) -> None:
    """Print a result. Anything from a model must have gone through an `Styler` or be JSON."""
    _write(sys.stdout, text)


def echo_diff(diff: bytes) -> None:
    """Byte for byte into a pipe or a file. A terminal gets colour, and no control characters."""
    if not hasattr(sys.stdout, "buffer") or sys.stdout.isatty():
        paint, colours = styler(), {"+": ("green",), "-": ("red",), "@": ("blue",)}
        lines = (each.decode(errors="replace").expandtabs() for each in diff.splitlines())
        echo("\n".join(paint(line, *colours.get(line[:1], ())) for line in lines))
    else:
        with suppress(BrokenPipeError):
            click.echo(diff, nl=False)


def complain(message: str) -> None:
    """Print a failure, as one line on standard error."""
    paint = _styler_for(sys.stderr)
    _write(sys.stderr, f"{paint('error', 'red', 'bold')}: {paint(message)}")


def warn(message: str) -> None:
    """Print something that is amiss but fails nothing, as one line on standard error."""
    paint = _styler_for(sys.stderr)
    _write(sys.stderr, f"{paint('warning', 'yellow', 'bold')}: {paint(message)}")


def styler() -> Styler:
    """For text on its way to `echo`: coloured on a terminal, unless the environment objects."""
    return _styler_for(sys.stdout)


def with_progress(items: Iterable[_Item], total: int) -> Iterator[_Item]:
    """Pass `items` through, with a bar on the terminal once they prove slow."""
    remaining, done, start = iter(items), 0, monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and monotonic() - start >= PATIENCE_SECONDS and _is_terminal(sys.stderr):
            break
    else:
        return

    from rich.console import Console
    from rich.progress import Progress

    # Refreshing by hand needs no thread, which would be unsafe to fork workers from.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("checking", total=total, completed=done)
        for item in remaining:
            bar.update(task, advance=1, refresh=True)
            yield item


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def _styler_for(stream: TextIO | None) -> Styler:
    if os.environ.get("NO_COLOR"):
        return Styler(False)
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return Styler(True)
    # The old Windows console prints escape codes as they are; newer hosts name themselves.
    knows_colour = os.name != "nt" or any(
        name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM")
    )
    return Styler(knows_colour and _is_terminal(stream))


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:  # closed before we started
        return
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(f"{text}\n".encode(encoding, "shapelint").decode(encoding))
        stream.flush()
    except OSError as error:
        # Python flushes again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        # A reader that has seen enough (EINVAL on Windows) does not change the verdict.
        if stream is sys.stdout and error.errno not in (errno.EPIPE, errno.EINVAL):
            raise ShapelintError(f"cannot write the output: {explain_os_error(error)}") from error


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _LOOKALIKES.get(character) or ascii(character)[1:-1], error.start + 1


codecs.register_error("shapelint", _spell_out)
