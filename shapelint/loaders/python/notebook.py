"""A notebook as one program: its code cells, from top to bottom."""

from __future__ import annotations

import json
import re

from shapelint.errors import LoadError, NotAModel
from shapelint.python.code import Code, Owner, parse

# The body of these cell magics is Python.
_PYTHON_MAGICS = re.compile(r"\s*%%(?:time|timeit|capture|prun)\b")
_ESCAPE = re.compile(
    r"^([ \t]*)(?:([\w, ]+=)[ \t]*[!%](?!=)|[!?%](?![= ])|!(?!=)|[\w.]+\?\??[ \t]*$)(?:.*\\\n)*.*",
    re.MULTILINE,
)
_BARE_COMMAND = re.compile(
    r"^()()(?:pip|conda|cd|ls|pwd|mkdir)\b(?![ \t]*[=(.\[,]).*", re.MULTILINE
)


def read_notebook(path: str, data: bytes) -> Code:
    """Raises `LoadError`, or `NotAModel` for a notebook in another language."""
    try:
        document = json.loads(data)
        language = document.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        sources = {
            n: "".join(c["source"])
            for n, c in enumerate(document["cells"], 1)
            if c["cell_type"] == "code"
        }
    except json.JSONDecodeError as error:
        raise LoadError(f"the notebook is not valid JSON: {error.msg}", error.lineno) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise LoadError("this is no notebook of format 4: it has no list of cells") from None
    if not str(language).lower().startswith("python"):
        raise NotAModel(f"the notebook is in {language}, not Python")
    lines: list[str] = []
    cells = []
    for number, source in sources.items():
        cells.append((len(lines) + 1, number))
        lines += _python_of(source.replace("\r\n", "\n"), path, number).split("\n")
    return Code(path, "\n".join(lines), Owner.USER, cells or [(1, 1)])


def _python_of(source: str, path: str, number: int) -> str:
    """The cell with its magics and shell lines made harmless. Raises `SyntaxError`."""
    if source.lstrip().startswith("%%") and not _PYTHON_MAGICS.match(source):
        return ""
    try:
        if not _BARE_COMMAND.search(source):
            parse(source, path)
            return source
    except SyntaxError:
        pass

    def harmless(match: re.Match[str]) -> str:
        timed = re.match(r"\s*%time(?:it)? +(?!-)", match[0])
        if timed and not match[1]:
            return f"if{' ' * (timed.end() - 5)}1: {match[0][timed.end() :]}"  # the columns stay
        return f"{match[1]}{match[2] + 'input()' if match[2] else 'pass'}" + "\n" * match[0].count(
            "\n"
        )

    source = _BARE_COMMAND.sub(harmless, _ESCAPE.sub(harmless, source))
    try:
        parse(source, path)
    except SyntaxError as error:
        raise type(error)(f"in cell {number}: {error.msg}", (path, error.lineno, 0, "")) from None
    return source
