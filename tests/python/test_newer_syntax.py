"""Syntax of later Pythons is read on every one."""

from pathlib import Path

import pytest

from tests.support.cli import run, run_process, write

# Each leaves `width` at 6, which the layer below refuses.
PROGRAMS = {
    "quotes": 'd = {"é": 3}\nwidth = len(f"{d["é"]:>{d["é"]}}{"\\n".join("ab")}")',
    "nested": 'width = int(f"{f"{\n  2 * 3  # six\n}"}" "")',
    "class": "class Box[T: int, *U](list[T]):\n    n = 6\nwidth = Box.n",
    "function": "def same[\n  T = int,\n](x: T) -> T: return (x, T)[0]\nwidth = same(6)",
    "alias": "type Sizes[T] = (\n  list[T] | Later)\nwidth = (6, Sizes)[0]",
    "except": "try: width = {}[0]\nexcept ValueError, KeyError: width = 6",
    "template": 'width = (6, t"{1 + 1!r} items")[0]',
}
pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_it_is_evaluated_and_places_stay_true(program):
    write({"net.py": f"import torch\n{program}; torch.nn.Linear(8, 4)(torch.zeros(2, width))\n"})
    (finding,) = run(".", "--format=json").json["files"][0]["findings"]
    assert (finding["line"], "6" in finding["message"]) == (program.count("\n") + 2, True)
    line = Path("net.py").read_text("utf-8").splitlines()[-1]
    assert line[finding["column"] - 1 :].startswith("torch.nn.Linear")


def test_a_fix_within_it_lands_in_place():
    text = 'import torch\nprint(f"é{"a"} {torch.nn.Linear(8, 4)(torch.zeros(2, 6))}")\n'
    write({"net.py": text})
    assert run("net.py", "--fix").status == 0
    assert Path("net.py").read_text("utf-8") == text.replace("(8, 4)", "(6, 4)")


def test_a_slip_beside_it_is_reported_at_its_own_line():
    write({"net.py": "import torch\ntype Size = int\nx = = 1\n"})
    status, _, err = run("net.py")
    assert (status, "net.py:3: syntax error" in err, "Python newer than" in err) == (2, True, True)


def test_deep_indentation_does_not_crash_the_second_parser():
    blocks = "".join(" " * depth + "if x:\n" for depth in range(600))
    write({"net.py": f'import torch\ntype Size = int\n{blocks}{" " * 600}f"{{x}}"\n'})
    assert run_process("net.py").status == 2


def test_old_syntax_is_not_taken_for_newer():
    write({"net.py": "import torch\nx.cuda(async=True)\n"})
    err = run("net.py").err
    assert ("non_blocking" in err, "newer" in err) == (True, False)
