"""Functions that lower to an operator tell rules and tables what any other layer would."""

from tests.support.cli import run


def layers(tmp_path, source):
    path = tmp_path / "m.py"
    path.write_text(f"import torch\nfrom torch import nn\n{source}\n")
    return run("shapes", str(path))[1]


def test_an_unpool_undoes_the_stride_of_its_pool(tmp_path):
    source = """
class Net(nn.Module):
    def forward(self, x):
        return nn.functional.max_unpool2d(*nn.functional.max_pool2d(x, 2, return_indices=True), 2)
Net()(torch.zeros(1, 3, 8, 8))"""
    rows = [line.split() for line in layers(tmp_path, source).splitlines()]
    (row,) = [each for each in rows if "max_unpool2d" in each]
    assert (row[2], row[4]) == ("1×3×8×8", "1")


def test_a_fold_that_fails_has_a_row_with_its_error(tmp_path):
    table = layers(tmp_path, "nn.Sequential(nn.Fold((4, 5), 2))(torch.zeros(1, 12, 11))")
    (row,) = [line.split() for line in table.splitlines() if line.startswith("E ")]
    assert ("Fold" in row, row[-1]) == (True, "invalid-shape")
    assert "gets 11 blocks, but its output has room for 12" in table
