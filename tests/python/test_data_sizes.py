"""Sizes that only the data decides are symbols, which an error has to hold for."""
# ruff: noqa: E501

import pytest

HEAD = "\nimport elsewhere\nn = int(elsewhere.n)\n"
FAILS = {
    "twice a count": "torch.cat([torch.ones(n, 3), torch.ones(2 * n, 3)], 1)",
    "a batch that is cut out": (
        "x = torch.ones(99, 6)[int(elsewhere.a) : int(elsewhere.b)]\n"
        "torch.cat([x, x.reshape(-1, 3)], 1)"
    ),
    "reshaped data": "torch.tensor(elsewhere.load()).view(-1, 3).sum(0) + torch.ones(4)",
    "cut or padded to a length": (
        "x = torch.ones(2, n)\nif x.shape[1] > 9: x = x[:, :9]\n"
        "if x.shape[1] < 9: x = F.pad(x, (0, 9 - x.shape[1]))\nnn.Linear(8, 2)(x)"
    ),
    "a part of a list": "rows = [[len(w), 1] for w in elsewhere.words]\ntorch.tensor(rows[n : 2 * n]).sum(2)",
    "scaled data": "x = torch.tensor([elsewhere.a, elsewhere.b])\n(x / 2 != 0).permute(0) + torch.ones(3)",
    "a width that is read off the data": (
        "x = elsewhere.load()\nwidth = x.shape[1]\nnn.Linear(2 * width, 3)(torch.tensor(x[:9]).permute(0, 1))"
    ),
    "a length that is asked twice": (
        "words = list(elsewhere.words)\nnn.Linear(2 * len(words), 3)(torch.ones(len(words)))"
    ),
    "a part of reshaped data": "nn.Linear(4, 2)(torch.tensor(elsewhere.load().reshape(-1, 3)[n:, :]))",
    "scaled columns": (
        "from sklearn.preprocessing import MinMaxScaler\n"
        "MinMaxScaler().fit_transform(elsewhere.load()).sum(2)"
    ),
    "an equation's operand": "nn.Linear(4, 2)(torch.einsum('ij,jk->ik', [elsewhere.a, torch.ones(5, 3)]))",
    "a sparse product": "nn.Linear(4, 2)(torch.sparse.mm(elsewhere.a, torch.ones(5, 3)))",
    "rows that are picked": "nn.Linear(4, 2)(torch.ones(5, 3)[elsewhere.load().reshape(-1)])",
    "tokens": "import tiktoken\ntorch.tensor(tiktoken.get_encoding('gpt2').encode('a b'))[:, 0]",
    "Lightning's digits": (
        "from lightning.pytorch.demos.mnist_datamodule import MNIST\nfrom torchvision import transforms\n"
        "nn.Linear(784, 2)(MNIST('.', transform=transforms.ToTensor())[0][0])"
    ),
    "the first process's part": (
        "from lightning.pytorch.utilities import rank_zero_only\n"
        "rank_zero_only(lambda x: x.sum(1))(torch.ones(n))"
    ),
    "either of two, cut or padded": (
        "x = torch.ones(2, n) if elsewhere.test() else torch.ones(2, 3 * n)\n"
        "if x.shape[1] > 9: x = x[:, :9]\n"
        "if x.shape[1] < 9: x = F.pad(x, (0, 9 - x.shape[1]))\nnn.Linear(8, 2)(x)"
    ),
    "a tuple of counts": "np.array((0, *(len(w) for w in elsewhere.words))).sum(1)",
    "a sum of counts": "torch.ones(sum(len(w) for w in elsewhere.words)).sum(1)",
}
MAY_WORK = {
    "a count that may be 0": "torch.cat([torch.ones(n + 5, 3), torch.ones(5, 3)], 1)",
    "only cut": "x = torch.ones(2, n)\nif x.shape[1] > 9: x = x[:, :9]\nnn.Linear(8, 2)(x)",
    "a test that is denied": (
        "x = torch.ones(2, 9 + n)\nif not x.shape[1] > 12: x = x[:, :8]\nnn.Linear(8, 2)(x)"
    ),
    "a list that has grown": (
        "words = list(elsewhere.words)\nlayer = nn.Linear(len(words) + 1, 3)\n"
        "words.append('end')\nlayer(torch.ones(len(words)))"
    ),
    "an axis that one path reads": (
        "x = elsewhere.load()\nif elsewhere.is_deep: print(x.shape[3])\nx.permute(1, 0).sum(0).permute(0)"
    ),
    "one that may stretch": "torch.ones(n, 3) + torch.ones(2 * n, 3)",
}


@pytest.mark.parametrize("text", FAILS.values(), ids=FAILS)
def test_it_fails_for_any_data(text, check):
    assert len(check(HEAD + text)) == 1


@pytest.mark.parametrize("text", MAY_WORK.values(), ids=MAY_WORK)
def test_some_data_fits(text, check):
    assert check(HEAD + text) == []
