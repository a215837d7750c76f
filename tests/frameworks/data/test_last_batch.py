import pytest

LOADER = """
from torch.utils.data import DataLoader, TensorDataset
for x, in DataLoader(TensorDataset(torch.ones(50, 3)), 16, drop_last={}):
    x + torch.ones(16, 3)
"""


SKIPS = """
from torch.utils.data import DataLoader, TensorDataset
for x, in DataLoader(TensorDataset(torch.ones(50, 3)), 16):
    if {}
    x + torch.ones({})
"""


@pytest.mark.parametrize("skip", ["x.size(0) != 16: continue", "len(x) < 16: break"])
def test_a_loop_that_skips_short_batches_is_checked_at_full_ones(skip, check):
    for sizes in ("16, 4", "32, 3"):
        assert [each["line"] for each in check(SKIPS.format(skip, sizes))] == [5]
    assert check(SKIPS.format(skip, "16, 3")) == []
    assert check(SKIPS.format(skip, "16, 3"), severity="warning") == []


def test_what_only_the_short_batch_gets_to_is_not_held_to_a_full_one(check):
    assert check(SKIPS.format("len(x) == 16: continue", "2, 3")) == []


def test_code_that_takes_only_full_batches_is_warned_of(check):
    (warning,) = check(LOADER.format(False), severity="warning")
    assert (warning["rule"], warning["line"]) == ("frozen-dim", 4)
    assert "full batch of 16" in warning["message"]
    assert check(LOADER.format(True), severity="warning") == []
