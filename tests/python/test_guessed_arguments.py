"""A class that fails at defaults which the file may override is never passed over in silence."""

from tests.support.cli import run, write

NET = (
    "from torch import nn\nclass Net(nn.Module):\n    def __init__(self, width=10):\n"
    "        super().__init__()\n        self.a, self.b = nn.Conv2d(3, 8, 1), nn.Conv2d({}, 1)\n"
    "    def forward(self, x):\n        return self.b(self.a(x))\n"
    "def make(**options):\n    return Net(**options)\n"
)


def test_it_is_an_error_where_no_argument_could_help(project):
    write({"net.py": NET.format("9, width")})
    status, out, _ = run("net.py")
    assert (status, "b expects 9 channels, but gets 8" in out) == (1, True)


def test_it_is_unchecked_where_one_could(project):
    write({"net.py": NET.format("width, 2")})
    status, out, _ = run("net.py")
    assert (status, "Net fails at its defaults" in out) == (0, True)
    assert run("net.py", "--min-coverage", "100").status == 1
