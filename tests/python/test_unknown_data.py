"""Lists, tables and texts whose content is not known still give tensors of a known rank."""
# ruff: noqa: E501

import pytest

from tests.support.programs import evaluated

HEAD = """
import elsewhere, pandas as pd
words = elsewhere.words
table = pd.read_csv("absent.csv")
"""
# Each makes `x`, of this rank.
RANKS = {
    "a vocabulary": ("ids = {w: i for i, w in enumerate(sorted(set(words)))}\nx = torch.tensor([ids[w] for w in words])", 1),
    "one that grows": ("ids = {}\nfor w in words:\n    if w not in ids: ids[w] = len(ids)\nx = torch.tensor([ids.get(w, 0) for w in words])", 1),
    "a known one": ("ids = {'a': 0, 'b': 1}\nx = torch.LongTensor([[ids[c] for c in w] for w in words])", 2),
    "a filter": ("x = torch.tensor([len(w) for w in words if w])", 1),
    "two loops": ("x = torch.tensor([len(c) for w in words for c in w])", 1),
    "padding": ("x = torch.tensor([[len(w) for w in words] + [0] * len(words)])", 2),
    "the longest": ("x = torch.zeros(max(len(w) for w in words))", 1),
    "columns by place": ("x = torch.tensor(table[table.columns[1:]].values)", 2),
    "a column by name": ("x = torch.tensor(table['y'].values)", 1),
    "the other columns": ("x = torch.tensor(table.drop('y', axis=1).sort_values('t').values)", 2),
    "stacked rows": ("x = torch.tensor(np.vstack(words).transpose(1, 0))", 2),
}  # fmt: skip


@pytest.mark.parametrize(("text", "rank"), RANKS.values(), ids=RANKS)
def test_the_rank_is_known(text, rank, check):
    assert check(f"{HEAD}{text}\nx.sum({rank - 1})") == []
    (finding,) = check(f"{HEAD}{text}\nx.sum({rank})")
    assert f"axis {rank}" in finding["message"]


def test_a_list_of_constants_has_no_known_length(check):
    assert check(HEAD + "torch.tensor([1 for w in words]).view(2, 3)") == []


def test_a_filter_guards_its_element(check):
    assert check(HEAD + "[torch.ones(2) + torch.ones(3) for w in words if w]") == []


def test_a_table_of_several_kinds_is_not_known(check):
    assert check(HEAD + "t = {'a': 0, 'b': [1]}\ntorch.tensor([t[w] for w in words]).sum(1)") == []


def test_an_error_after_a_squeeze_holds_whether_or_not_the_axis_goes(check):
    head = HEAD + "x = torch.ones(4, len(words), 8).squeeze(1)\n"
    assert check(head + "x.permute(0, 2, 1)") == []
    assert check(head + "x.permute(1, 0)") == []
    (finding,) = check(head + "nn.Linear(7, 2)(x)")
    assert "8" in finding["message"]


def test_a_rank_that_was_only_tried_is_no_error(check):
    text = (
        "x = nn.Linear(4, 8)(elsewhere.data)\nbatch, length, width = x.shape\nnn.Linear({}, 2)(x)"
    )
    assert check(HEAD + text.format(8)) == []
    assert [each["rule"] for each in check(HEAD + text.format(9))] == ["matmul-mismatch"]


def test_a_loop_that_fails_is_not_taken_for_one_that_never_ran(check):
    loop = "rows = []\nfor w in words:\n    a, b = torch.ones(2, 3, 4).shape\n    rows.append(a)\n"
    (finding,) = check(HEAD + loop + "torch.tensor(rows).view(-1, 0)")
    assert "3 axes" in finding["message"]


def test_values_that_pass_one_line_may_differ_in_rank(check):
    text = HEAD + (
        "def halved(x): return nn.functional.max_pool2d(x, 2)\n"
        "images = halved(elsewhere.images()).permute(0, 2, 3, 1)\n"
        "masks = halved(elsewhere.masks()).permute(1, 2, 0)\n"
    )
    assert check(text) == []
    (finding,) = check(text + "masks.sum(4)")
    assert "axis 4" in finding["message"]


def test_an_error_is_found_behind_several_guesses(check):
    text = HEAD + (
        "order = torch.sort(elsewhere.lengths())[1]\n"
        "states, last = nn.GRU(6, 8, batch_first=True)(nn.Embedding(9, 6)(elsewhere.tokens()))\n"
        "rows, steps, width = states[order].shape\n"
        "nn.Linear({}, 2)(states[order] + last.squeeze().sum())"
    )
    assert check(text.format(8)) == []
    (finding,) = check(text.format(7))
    assert "expects 7 features, but gets 8" in finding["message"]


def test_the_first_guess_is_the_rank_at_which_the_call_last_worked():
    text = "import torch, absent\ndef top(x):\n    return torch.sort(x)[0]\n"
    text += "top(torch.rand(2, 3, 4))\ny = top(torch.relu(torch.tensor(absent.load())))"
    assert len(evaluated(text).module.variables["y"].sizes) == 3
