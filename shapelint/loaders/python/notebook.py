"""A notebook as one program: its code cells, from top to bottom."""

from __future__ import annotations

import json
import re

from shapelint.errors import LoadError, NotAModel
from shapelint.python.code import Code, Owner, parse

from .cell_offsets import cell_offsets
from .ipython import python_of


def read_notebook(path: str, data: bytes) -> Code:
    """Raises `LoadError`, `SyntaxError`, or `NotAModel` for a notebook in another language."""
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
    text, line, cells = "", 1, []
    for number, source in sources.items():
        python = python_of(re.sub(r"^\ufeff", "\f", re.sub(r"\r\n?", "\n", source)), text)
        try:
            parse(python, path)
        except SyntaxError as error:
            message = f"in cell {number}, line {error.lineno or 1}: {error.msg}"
            place = path, error.lineno and _line_in_file(data, number, error.lineno), 0, ""
            raise type(error)(message, place) from None
        cells.append((line, number))
        text += python + "\n"
        line += python.count("\n") + 1
    return Code(path, text.removesuffix("\n"), Owner.USER, cells or [(1, 1)])


def _line_in_file(data: bytes, cell: int, line: int) -> int:
    text = data.decode(json.detect_encoding(data), "surrogatepass")
    source, offsets = cell_offsets(text, cell)
    start = sum(len(each) + 1 for each in source.split("\n")[: line - 1])
    return text.count("\n", 0, offsets[min(2 * start, len(offsets) - 1)]) + 1
