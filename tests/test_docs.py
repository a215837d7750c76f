"""Runs every ```console and ```python block of the documentation.

In a console block, each `$ shapelint ...` line is run, and the lines after it are its output,
failures first; a line `...` stands for any lines. A ```diff block between them is applied.
The Python blocks of a page are one program.
"""

import re
import shlex
import shutil
import sys
import textwrap
from pathlib import Path

import pytest

from tests.support.cli import ROOT, run, run_process

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    pattern = rf"^( *)```{language}\n(.*?)^\1```$"
    matches = re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(body) for _, body in matches]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def is_shown_by(shown, output):
    lines = [line.rstrip() for line in shown.rstrip().splitlines()]
    pattern = "".join(r"(.*\n)*?" if line == "..." else re.escape(line) + "\n" for line in lines)
    actual = "".join(f"{line.rstrip()}\n" for line in output.rstrip().splitlines())
    return re.fullmatch(pattern, actual) is not None


@pytest.fixture
def checkout(project):
    """A stand-in for the repository's root, in which commands may write files."""
    shutil.copytree(ROOT / "examples", project / "examples")


def apply(diff):
    for part in re.split(r"^--- ", diff, flags=re.MULTILINE)[1:]:
        name, *lines = part.splitlines(keepends=True)
        old, new = ("".join(each[1:] for each in lines if each[0] == sign) for sign in "-+")
        text = (file := Path(name.strip())).read_text("utf-8")
        assert text.count(old) == 1
        file.write_text(text.replace(old, new), "utf-8")


def play(block, monkeypatch):
    before, *sessions = re.split(r"^\$ ", block, flags=re.MULTILINE)
    assert not before, "a console block starts with a command"
    for session in sessions:
        command, _, shown = session.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        assert program == "shapelint", "other commands belong in an sh block"
        _, out, err = run(*arguments)
        assert is_shown_by(shown, err + out), f"$ {command}\n{err}{out}"


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_is_shown(page, checkout, monkeypatch):
    for block in blocks(page, "(?:console|diff)"):
        if block.startswith("--- "):
            apply(block)
        else:
            play(block, monkeypatch)


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_runs(page, checkout, project):
    # In a process of its own, since an example may register a rule or an operator.
    (project / "page.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    status, _, err = run_process("page.py", command=[sys.executable])
    assert status == 0, err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


MATCHES = {
    "same": ("a\nb", True),
    "skipping": ("...\nb", True),
    "skipping nothing": ("a\n...\nb", True),
    "too short": ("a", False),
    "different": ("...\nc", False),
}


@pytest.mark.parametrize(("shown", "expected"), MATCHES.values(), ids=MATCHES)
def test_matching(shown, expected):
    assert is_shown_by(shown, "a\nb\n") == expected
