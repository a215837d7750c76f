"""`data[i : i + n]` has n items only where `i` is known to leave room."""
# ruff: noqa: E501

import pytest

HEAD = """
import random, elsewhere
from torch.utils.data import DataLoader
def use(window): nn.Linear(7, 2)(window)
"""
DATASET = """
class Windows:
    def __len__(self): return len(elsewhere.text) - 8
    def __getitem__(self, at): return torch.tensor(elsewhere.text[{}])
for batch in DataLoader(Windows(), batch_size=4): batch.permute(0, 1) + torch.ones(7)
"""
WHOLE = {
    "a draw": "x = torch.ones(99)\ni = random.randrange(len(x) - 8)\nuse(x[i + 1 : i + 9])",
    "a tensor of draws": (
        "x = np.memmap('a.bin', dtype=np.float32)\n"
        "for i in torch.randint(len(x) - 8, (2,)): use(torch.from_numpy(x[i : i + 8]))"
    ),
    "a counter over unknown data": (
        "x = elsewhere.tokens\nfor i in range(len(x) - 8): torch.tensor(x[i : i + 8]).permute(0) + torch.ones(7)"
    ),
    "whole chunks": "x = torch.ones(int(elsewhere.n))\nfor i in range(len(x) // 8): use(x[i * 8 : (i + 1) * 8])",
    "a draw made whole": "x = torch.ones(99)\ni = int(random.randrange(len(x) - 8))\nuse(x[i : i + 8])",
    "the last axis": "x = torch.ones(2, 3, 99)\ni = random.randrange(91)\nuse(x[..., i : i + 8])",
    "a loader's sample": DATASET.format("at : at + 8"),
}
PERHAPS_SHORT = {
    "a draw near the end": "x = torch.ones(10)\ni = torch.randint(3, 4, ())\nuse(x[i : i + 8])",
    "the last chunk": "x = torch.ones(int(elsewhere.n))\nfor i in range(0, len(x), 8): use(x[i : i + 8])",
    "another's length": (
        "x, y = elsewhere.load()\n"
        "for i in range(len(y) - 8): torch.tensor(x[i : i + 8]).permute(0) + torch.ones(7)"
    ),
    "a draw that was changed": "x = torch.ones(20)\ni = torch.randint(5, ())\ni.fill_(13)\nuse(x[i : i + 8])",
    "a sample that is only cut": DATASET.format(":8"),
}


@pytest.mark.parametrize("text", WHOLE.values(), ids=WHOLE)
def test_a_whole_window_has_its_length(text, check):
    (finding,) = check(HEAD + text)
    assert "8" in finding["message"]


@pytest.mark.parametrize("text", PERHAPS_SHORT.values(), ids=PERHAPS_SHORT)
def test_one_that_may_be_short_makes_no_error(text, check):
    assert check(HEAD + text) == []


SEQUENCE = """
x, y = (torch.ones(n, 4) for n in [len(elsewhere.text)] * 2)
for i in range(0, len(x) - 1, 8):
    n = min(8, len(x) - 1 - i)
    torch.cat([{0}.view(-1, {2}), {1}], 1)
"""
ALIKE = {
    "one step apart": ("x[i : i + n]", "x[i + 1 : i + 1 + n]"),
    "of two tensors": ("x[i : i + 8]", "y[i : i + 8]"),
}


@pytest.mark.parametrize("windows", ALIKE.values(), ids=ALIKE)
def test_windows_that_may_be_short_are_as_long_as_each_other(windows, check):
    assert check(HEAD + SEQUENCE.format(*windows, 4)) == []
    (finding,) = check(HEAD + SEQUENCE.format(*windows, 2))
    assert "cat" in finding["message"]


@pytest.mark.parametrize("other", ["x[i + 2 : i + 2 + n]", "x[i + 1 : i + 9]"])
def test_a_window_that_the_end_may_cut_more_is_not_as_long(other, check):
    assert check(HEAD + SEQUENCE.format(other, "x[i : i + n]", 2)) == []


def test_a_size_is_followed_back_through_a_window_and_a_join(check):
    (finding,) = check(
        HEAD + "labels = np.zeros((len(elsewhere.y), 20))\n"
        "for i in range(len(labels) // 4):\n"
        "    rows = labels[i * 4 : (i + 1) * 4]\n"
        "    np.concatenate((rows, np.ones((4, 2))), axis=1) @ np.ones((12, 3))"
    )
    assert "this makes ?×20" in str(finding)
