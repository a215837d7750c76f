LOADER = """
from torch.utils.data import DataLoader, TensorDataset
for x, in DataLoader(TensorDataset(torch.ones(50, 3)), 16, drop_last={}):
    x + torch.ones(16, 3)
"""


def test_code_that_takes_only_full_batches_is_warned_of(check):
    (warning,) = check(LOADER.format(False), severity="warning")
    assert (warning["rule"], warning["line"]) == ("frozen-dim", 4)
    assert "full batch of 16" in warning["message"]
    assert check(LOADER.format(True), severity="warning") == []
