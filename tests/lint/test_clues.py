"""An error shows the line that should change, which is marked `# !` here."""
# ruff: noqa: E501

import subprocess
from pathlib import Path

import pytest

from tests.support.cli import run, write

BLOCK = """
class Block(nn.Module):
    def __init__(self, takes, gives=8):
        super().__init__()
        self.width = gives

        self.fc = nn.Linear(takes, self.width)
    def forward(self, x): return self.fc(x)

"""
USE = "\n\ny = block(torch.ones(2, 4))\n\nnn.Linear(6, 2)(y)"
MISTAKES = {
    "an argument": BLOCK + "block = Block(4, 7)  # !" + USE,
    "a default": BLOCK.replace("=8):", "=8):  # !") + "block = Block(4)" + USE,
    "a constant": BLOCK + "WIDE = 7  # !\n\nblock = Block(4, gives=WIDE)" + USE,
    "an option": BLOCK
    + "import argparse\np = argparse.ArgumentParser()\np.add_argument('--wide', default=7)  # !\n\nblock = Block(4, p.parse_args().wide)"
    + USE,
    "an entry": BLOCK + "cfg = {'wide': 7}  # !\n\nblock = Block(4, cfg['wide'])" + USE,
    "a weight": "\nw = [nn.Parameter(torch.ones(3, 5))]  # !\n\nF.linear(torch.ones(2, 4), w[0])",
    "a forgotten flatten": "\ndef features(x):\n    x = F.max_pool2d(x, 2)\n\n    return x  # !\n\nnn.Linear(12, 2)(features(torch.ones(1, 3, 4, 4)))",
    "a transform": (
        "\nfrom torchvision import datasets, transforms as T\nsize = 14  # !\n\nt = T.Compose([T.Resize(size), T.ToTensor()])\n\n"
        "for x, _ in torch.utils.data.DataLoader(datasets.MNIST('.', transform=t), 8): nn.Linear(784, 2)(x.flatten(1))"
    ),
    "a tensor made in a model": (
        "\nclass Net(nn.Module):\n    def forward(self, x):\n        mask = torch.ones(5, 1)  # !\n\n"
        "        mask = 2 * (1 - mask.repeat(1, 3))\n\n        return x * mask\n\nNet()(torch.ones(4, 3))"
    ),
    "noise for each sample": (
        "\nfrom torchvision import datasets, transforms as T\nup = nn.Sequential(*(nn.Upsample(scale_factor=2) for _ in range(4)))\n"
        "for x, _ in torch.utils.data.DataLoader(datasets.MNIST('.', transform=T.ToTensor()), 8):\n"
        "    z = torch.randn(x.size(0), 1, 2, 1)  # !\n\n    nn.Linear(256, 2)(up(z).flatten(1))"
    ),
    "the second operand of a product": "\nk = torch.ones(2, 4, 3) + 1  # !\n\na = (torch.ones(2, 5, 4) + 1) @ k\n\na + torch.ones(5, 5)",
    "a test of settings": "\nwide, heads = 10, 4  # !\n\nassert torch.ones(wide).shape[0] % heads == 0",
}


def shown(finding):
    return [Path(e["file"]).read_text().split("\n")[e["line"] - 1] for e in finding["related"]]


@pytest.mark.parametrize("text", MISTAKES.values(), ids=MISTAKES)
def test_the_line_to_change_is_shown(text, check):
    (finding,) = check(text)
    assert any("# !" in line for line in shown(finding))


def test_a_size_is_followed_into_a_file_of_settings(check):
    text = (
        BLOCK + "import yaml\nblock = Block(4, yaml.safe_load(open('a.yaml'))['net']['wide'])" + USE
    )
    (finding,) = check(text, a__yaml="other:\n  wide: 9\nnet:\n  wide: 7\n")
    assert [line for line in shown(finding) if "wide:" in line] == ["  wide: 7"]


def test_a_line_that_the_last_commit_lacks_comes_first(check):
    text = BLOCK + "WIDE = 6\n\nblock = Block(4, WIDE)" + USE
    assert check(text) == []
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Work"]):
        subprocess.run([*git, *words], check=True)
    (finding,) = check(text.replace("WIDE = 6", "WIDE = 7"))
    assert finding["related"][0]["label"] == "WIDE is 7; changed since the last commit"


def test_few_places_are_shown_however_deep_the_model(check):
    layers = "".join("x = F.pad(x, (0, 1))\n\n" for _ in range(40))
    (finding,) = check(f"\nx = torch.ones(4)\n{layers}nn.Linear(4, 2)(x)")
    assert len(finding["related"]) <= 11
    assert run("train.py").out.count("---- ") == 4


def test_no_line_from_outside_the_project_is_shown(check, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "secret.py"
    write({str(outside): "PRIVATE_NAME = 7\nwide = PRIVATE_NAME * 1"})
    Path("linked.py").symlink_to(outside)
    (finding,) = check(BLOCK + "import linked\nblock = Block(4, linked.wide)" + USE)
    assert "PRIVATE_NAME" not in str(finding)


def test_one_cause_is_one_finding(check):
    text = "\nside = 5\nfor _ in 'a': torch.ones(4, 4).view(-1, side)\n\ntorch.ones(8, 4).view(-1, side)"
    assert len(check(text)) == 1
    forgotten = "\ny = nn.Linear(12, 2)(torch.ones(5, 3, 4).transpose(1, 1))\ny + torch.ones(5, 2)"
    assert len(check(forgotten)) == 1


def test_two_mistakes_are_two_findings(check):
    assert len(check("\ny = nn.Linear(5, 8)(torch.ones(4))\nnn.Linear(9, 2)(y)")) == 2


def test_a_setting_that_exec_overrides_is_shown_in_its_own_file(project):
    script = "import torch\nwide = 8\nexec(open('small.py').read())\n"
    script += "torch.nn.Linear(4, 2)(torch.ones(3, wide))\n"
    write({"train.py": script, "small.py": "\n\nwide = 5\n"})
    out = run("train.py", "--verbose")[1]
    assert "small.py:3" in out
    assert out.count("wide is 5") == 1
