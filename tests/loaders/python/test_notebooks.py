"""IPython's syntax, and where a notebook's findings are reported."""

import json
from pathlib import Path

import pytest

from tests.support.cli import run, write

START = "import torch\nx = torch.ones(4)"
USE = "torch.nn.Linear(3, 2)(x)"
SET = "x = torch.ones(5)"
# After each of these IPython has an `x` of 5 cells.
SETTERS = [
    f"  {SET}\n  if x is None:\n      pass",
    f"\n\t{SET}",
    f">>> if True:\n...     {SET}",
    f"In [1]: if True:\n   ...:     {SET}",
    f"%time {SET}",
    f"time {SET}",
    f"%time for _ in range(2): {SET}",
    f"if True:\n    %time {SET}",
    "%time x = torch.ones(\\\n  5)",
    "x = %time torch.ones(5)",
    f"%prun -q -l 3 {SET}",
    f"\n%%time\n{SET}",
    f"%%time\n  {SET}",
    f"%%capture out --no-stderr\n%%time\n!true\n{SET}",
    f"%precision 3\ny = ('%d'\n     %len(x))\n{SET}",
    f"%precision 3\ny = (1\n     !=2)\ny = 3 \\\n  %2\n{SET}",
    "!true\nx = torch.ones(len('''\n%ab\n'''))",
    f"!echo it's (\n{SET}",
    f"!echo a \\\n  b\n{SET}  # why?",
    f"for _ in range(2):\n    !true\n    {SET}",
    f"d = {{}}\nd['a=b'] = !true\n(a, b) = !ls -d . ..\nx.a = %pwd\n{SET}",
    f"x?\n??x\ntorch.*zeros*?\n%time?\n{SET}",
    f",print a b\n;print a b\n{SET}",
    "y = []\n/y.append  5\nx = torch.ones(y)",
    "ls = [5]\nls [0] = 5\nx = torch.ones(ls)",
    f"!true\r\n{SET}\r\n",
]
# And after these, still one of 4.
BYSTANDERS = [
    *("load_ext autoreload", "matplotlib inline", "env A=1", "cd ..", "ls -la", "pwd", "who"),
    *("pip --version", "cat a/b.txt", "rm -rf ./absent", "!!true", "?", "%%time?"),
    f"%timeit -n 1 -r1 {SET}",
    f"%%timeit -n1 -r1\n{SET}",
    "y = %timeit -o -n1 -r1 x",
    f"%%writefile a.py\n{SET}",
    "%%bash\necho $HOME",
    "  %%html\n  <b>",
]


def notebook(*sources):
    cells = [{"cell_type": "code", "source": each.splitlines(True)} for each in sources]
    write({"a.ipynb": json.dumps({"cells": cells, "nbformat": 4}, indent=1)})


def findings(*sources):
    notebook(*sources)
    (file,) = run("a.ipynb", "--format=json").json["files"]
    assert file["error"] is None
    return file["findings"]


@pytest.mark.parametrize(
    ("cell", "size"), [*((each, 5) for each in SETTERS), *((each, 4) for each in BYSTANDERS)]
)
def test_a_cell_does_what_it_does_in_ipython(project, cell, size):
    (error,) = findings(START, cell, USE)
    assert (error["cell"], error["line"]) == (3, 1)
    assert error["message"].endswith(f"gets {size}")


@pytest.mark.parametrize(
    "before",
    [
        "  ",
        ">>> ",
        "%timeit -n1 ",
        "y = %time ",
        "!a \\\nb\n",
        "%%timeit\n",
        "if x.ndim:\n  %time ",
    ],
)
def test_code_keeps_its_place_and_can_be_fixed(project, before):
    (error,) = findings(START, before + USE)
    lines = before.split("\n")
    assert (error["line"], error["column"]) == (len(lines), len(lines[-1]) + 1)
    text = Path("a.ipynb").read_text("utf-8")
    assert run("a.ipynb", "--fix").status == 0
    assert Path("a.ipynb").read_text("utf-8") == text.replace("(3, 2)", "(4, 2)")


def test_a_syntax_error_stays_one(project):
    notebook(START, "!true\nx = = 1")
    (issue,) = run("a.ipynb", "--format=gitlab").json
    assert "in cell 2, line 2: invalid syntax" in issue["description"]
    lines = Path("a.ipynb").read_text("utf-8").split("\n")
    assert "x = = 1" in lines[issue["location"]["lines"]["begin"] - 1]


def test_code_hosts_get_the_line_of_the_file(project):
    notebook(START, f'"é"\n"é"; {USE}')
    lines = Path("a.ipynb").read_text("utf-8").split("\n")
    (result,) = run("a.ipynb", "--format=sarif").json["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    line = region["startLine"]
    assert lines[line - 1][region["startColumn"] - 1 : region["endColumn"] - 1] == USE
    (issue,) = run("a.ipynb", "--format=gitlab").json
    assert issue["location"]["lines"]["begin"] == line
    assert issue["description"].startswith("cell 2, line 2: ")
