import io
import os
import signal
import subprocess
import sys

import pytest

from shapelint.cli import terminal
from tests.support.cli import COMMAND, run_process, write
from tests.support.plugins import install_plugin
from tests.support.samples import BROKEN, CLEAN

pytestmark = pytest.mark.usefixtures("project")
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


class Terminal(io.StringIO):
    def isatty(self):
        return True


COLOURS = {
    "terminal": (Terminal, {}, True),
    "pipe": (io.StringIO, {}, False),
    "NO_COLOR": (Terminal, {"NO_COLOR": "1"}, False),
    "empty NO_COLOR": (Terminal, {"NO_COLOR": ""}, True),
    "dumb terminal": (Terminal, {"TERM": "dumb"}, False),
    "FORCE_COLOR": (io.StringIO, {"FORCE_COLOR": "1"}, True),
    "both": (Terminal, {"FORCE_COLOR": "1", "NO_COLOR": "1"}, False),
}


@pytest.mark.parametrize(("stream", "environment", "is_coloured"), COLOURS.values(), ids=COLOURS)
def test_colour(stream, environment, is_coloured, monkeypatch):
    monkeypatch.setattr(sys, "stdout", stream())
    for name, value in {"TERM": "xterm", **environment}.items():
        monkeypatch.setenv(name, value)
    assert terminal.styler()("x", "red") == ("\x1b[31mx\x1b[0m" if is_coloured else "x")


ENCODINGS = {
    "ascii": b"3x3 \\xe9 \\u5c64 \\udcff\n",
    "latin-1": b"3\xd73 \xe9 \\u5c64 \\udcff\n",
    "utf-8": "3×3 é 層 \\udcff\n".encode(),
}


@pytest.mark.parametrize(("encoding", "expected"), ENCODINGS.items(), ids=ENCODINGS)
def test_any_encoding_takes_any_text(encoding, expected, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding, newline="\n"))
    terminal.echo("3×3 é 層 \udcff")
    assert sys.stdout.buffer.getvalue() == expected


@pytest.mark.parametrize(("stream", "is_shown"), [(Terminal, True), (io.StringIO, False)])
def test_progress_is_shown_only_on_a_terminal(stream, is_shown, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(terminal, "PATIENCE_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert list(terminal.with_progress("abcd", 4)) == list("abcd")
    assert ("75%" in sys.stderr.getvalue()) == is_shown


@on_posix
@pytest.mark.parametrize(("model", "status"), [(CLEAN, 0), (BROKEN, 1)], ids=["clean", "broken"])
def test_a_closed_pipe_keeps_the_verdict(model, status):
    write({"m.yaml": model})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "m.yaml"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@on_posix
def test_output_that_cannot_be_written_is_no_pass(project):
    write({"m.yaml": CLEAN, "report": ""})
    with (project / "report").open() as read_only:
        done = subprocess.run([*COMMAND, "m.yaml"], stdout=read_only, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr.startswith(b"error: cannot write the output")


@on_posix
def test_ctrl_c(project):
    write({"m.yaml": CLEAN})
    source = (
        "import signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.raise_signal(signal.SIGINT)"
    )
    status, out, err = run_process("m.yaml", PYTHONPATH=install_plugin(project, "slow", source))
    assert (status, out, err.strip()) == (128 + signal.SIGINT, "", "")
