"""A failure is an error by its path conditions, and not knowing one thing costs only that thing."""
# ruff: noqa: E501

import pytest

from tests.support.cli import run
from tests.support.programs import evaluated

HEAD = """
import os, random, elsewhere
def fails(): nn.Linear(4, 2)(torch.ones(5))
gpu, unread = torch.cuda.is_available(), elsewhere.flag
"""
USE = "\nnn.Linear(size, 2)(torch.ones(4))"
LOADER = "from torch.utils.data import DataLoader, TensorDataset\n"
TRAIN = "net = nn.Linear(4, 2)\nfor step in range({}):\n  net(torch.ones(4)).sum().backward()\n"

ERRORS = {
    "a progress bar": "from tqdm import tqdm\nwith tqdm(total=3) as bar: fails()",
    "the second of two phases": (
        "net = nn.Linear(4, 2)\nfor phase in ['train', 'val']:\n"
        "  if phase == 'train': net(torch.ones(4)).sum().backward()\n  else: fails()"
    ),
    "a count of batches": (
        "for at, _ in enumerate(elsewhere.data):\n  if (len(elsewhere.data) + at) % 9 == 0: fails()"
    ),
    "the channels of any window": "nn.Conv1d(4, 2, 3, padding=int(elsewhere.pad))(torch.ones(1, 5, 9))",
    "a picture that is not known": (
        "from torchvision import transforms as T\nx = T.ToTensor()(T.Resize((5, 5))(elsewhere.picture))\n"
        "nn.Linear(4, 2)(x)"
    ),
    "a picture from either way": (
        "from torchvision import transforms as T\nfrom PIL import Image\np = Image.open('a.png')\n"
        "if gpu: p = p.rotate(9)\nnn.Linear(4, 2)(T.ToTensor()(p.resize((5, 5))))"
    ),
    "a tensor of unknown rank, permuted": "nn.Conv1d(4, 2, 1)(elsewhere.load().permute(1, 0)[None, None, None])",
    "a sum with what is not known": "nn.Linear(4, 2)(torch.ones(3, 5) + elsewhere.load())",
    "a mask that is not known": "nn.Linear(4, 2)(torch.ones(3, 5).masked_fill(elsewhere.load(), 0))",
    "a product with what is not known": "nn.Linear(4, 2)(torch.mm(elsewhere.load(), torch.ones(3, 5)))",
    "a pool of any window": "nn.Conv1d(4, 2, 1)(F.max_pool1d(torch.ones(1, 5, 9), int(elsewhere.n)))",
    "any number of rows": "nn.Linear(4, 2)(torch.tensor([[0.0] * 5 for _ in elsewhere.data]))",
    "an average of weights": "torch.optim.swa_utils.AveragedModel(nn.Linear(4, 2))(torch.ones(5))",
    "several devices": "nn.parallel.data_parallel(nn.Linear(4, 2), torch.ones(2, 5), [0, 1])",
    "the rows of a packed sequence": "nn.Linear(4, 2)(nn.utils.rnn.pack_padded_sequence(torch.ones(3, 2, 5), [3, 1])[0])",
    "an iterator that is started again": (
        LOADER + "data = DataLoader(TensorDataset(torch.ones(64, 5)), 8)\nbatches = iter(data)\n"
        "for step in range(9):\n  try: (x,) = next(batches)\n  except StopIteration:\n"
        "    batches = iter(data)\n    (x,) = next(batches)\nnn.Linear(4, 2)(x)"
    ),
    "an old iterator": LOADER + "nn.Linear(4, 2)(iter(DataLoader(TensorDataset(torch.ones(8, 5)))).next()[0])",
    "any padding": "nn.Linear(4, 2)(torch.tensor(np.pad(np.ones((3, 5), 'f4'), ((int(elsewhere.n), 0), (0, 0)))))",
    "a flip of any axis": "nn.Linear(4, 2)(torch.tensor(np.flip(np.ones((3, 5), 'f4'), int(elsewhere.n))))",
    "any turn of a square": "nn.Linear(4, 2)(torch.rot90(torch.ones(5, 5), int(elsewhere.n)))",
    "a part from any place": "nn.Linear(4, 2)(torch.ones(9).narrow(0, int(elsewhere.n), 5))",
    "a count of equal sizes": (
        "sizes = torch.tensor([torch.ones(9).shape[0]] * 5)\n"
        "nn.Linear(4, 2)(torch.ones(sizes.unique_consecutive(return_counts=True)[1].item()))"
    ),
    "two windows on a size of either way": (
        "x = torch.ones(1, 2, 8) if gpu else torch.ones(1, 2, 12)\n"
        "torch.cat([F.max_pool1d(x, 3, 1), F.max_pool1d(x, 5, 1)], 1)"
    ),
    "the columns of any number of rows": (
        "xs, ys = zip(*[(torch.ones(5), 1) for _ in elsewhere.data])\nnn.Linear(4, 2)(torch.stack(xs))"
    ),
    "one of many augmentations": (
        "pool = [lambda x, by=by: x * by for by in range(12)]\nnn.Linear(4, 2)(random.choice(pool)(torch.ones(5)))"
    ),
    "a rank that no guess allows": "a, b = nn.Conv2d(3, 3, 1)(elsewhere.load()).shape",
    "a folder's own loader": (
        "from torchvision import datasets, transforms as T\n"
        "nn.Conv2d(1, 2, 1)(T.ToTensor()(datasets.ImageFolder('absent').loader('a.png'))[None])"
    ),
    "a clock": "import time\nstart = time.time()\ntime.sleep(1)\nif time.time() - start > 60: fails()",
    "the last batch": LOADER + "data = DataLoader(elsewhere.data)\nfor at, _ in enumerate(data):\n  if at == len(data) - 1: fails()",
    "a full batch": LOADER + "for (x,) in DataLoader(TensorDataset(torch.ones(50)), 16):\n  if len(x) == 16: fails()",
    "a GPU": "if gpu: fails()",
    "no GPU": "if gpu: pass\nelse: fails()",
    "a draw": "if random.random() < 0.1: fails()",
    "a rank": "if torch.distributed.get_rank() == 0: fails()",
    "a loss": "if nn.Linear(4, 1)(torch.rand(4)).item() > 2: fails()",
    "a step": TRAIN.format(1000) + "  if step % 100 == 99: fails()",
    "a step, or what is unread": TRAIN.format(1000) + "  if step % 100 == 99 or unread: fails()",
    "a step past the budget": "for step in range(10**6):\n  if step >= 500_000: fails()",
    "the sizes of a tensor that loops fill": (
        "x, y, at = torch.ones(90, 90, 5), torch.zeros(8100, 5), 0\nfor i in range(90):\n"
        "  for j in range(90):\n    part = x[i, j]\n    y[at] = part\n    at = at + 1\nnn.Linear(4, 2)(y)"
    ),
    "a batch's number": "for at, _ in enumerate(elsewhere.data):\n  if at % 10 == 9: fails()",
    "a count": "n = 0\nwhile unread:\n  n += 1\n  if n % 50 == 0: fails()",
    "two ordinary conditions": "if gpu and random.random() > 0.5: fails()",
    "after an ordinary exit": "def f():\n  if gpu: return 1\n  fails()\nf()",
    "both arms": "if unread: fails()\nelse: nn.Linear(3, 2)(torch.ones(5))",
    "a lack of memory": "try: fails()\nexcept torch.cuda.OutOfMemoryError: pass",
    "a handler that looks at the message": (
        "try: fails()\nexcept RuntimeError as e:\n"
        "  if 'out of memory' in str(e): pass\n  else: raise e"
    ),
    "another library's exception": "import json\ntry: fails()\nexcept json.JSONDecodeError: pass",
    "either of two models": "(nn.Linear(4, 2) if unread else nn.Linear(3, 2))(torch.ones(5))",
    "either of two classes": "(nn.Conv1d if unread else nn.ConvTranspose1d)(4, 2, 1)(torch.ones(5, 3))",
    "a model or None": "net = nn.Linear(4, 2) if unread else None\nnet(torch.ones(5))",
    "an optional key": (
        "kw = {'in_features': 4}\nif unread: kw['bias'] = False\n"
        "nn.Linear(out_features=2, **kw)(torch.ones(5))"
    ),
    "a key that is absent either way": "kw = {}\nif unread: kw['a'] = 1\nsize = kw.get('b', 5)" + USE,
    "an optional attribute": (
        "class S: size = 5\ns = S()\nif unread: s.other = 1\nsize = s.size" + USE
    ),
    "twice a width": "d = elsewhere.width\nnn.Linear(2 * d, 2)(nn.Linear(4, d)(torch.ones(4)))",
    "one more than a length": "n = len(elsewhere.data)\ntorch.ones(n + 2, 3) + torch.ones(n + 3, 3)",
    "any input": "nn.Sequential(nn.Linear(4, 8), nn.Linear(9, 2))(elsewhere.x)",
    "any picture": "nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(9))(elsewhere.x)",
    "a rank that is unpacked": (
        "x = elsewhere.load()\nb, t = x.size()\nnn.Embedding(9, 4)(x).view(b, t, 5)"
    ),
    "a view of anything": "nn.Linear(4, 2)(elsewhere.load().to('cuda').view(-1, 5).float())",
    "a batch of anything": (
        LOADER + "for x, y in DataLoader(elsewhere.data, 8, drop_last=True):\n"
        "  nn.Conv2d(3, 4, 1)(x).mean((2, 3)) + torch.ones(7, 4)"
    ),
    "a model that was handed on": "net = nn.Linear(4, 2)\nelsewhere.watch(net)\nnet(torch.ones(5))",
    "a callback that writes something else": (
        "size, log = 5, []\nelsewhere.on_end(lambda: log.append(1))" + USE
    ),
    "text that is evaluated": "size = eval('2 + 3')" + USE,
    "text that is executed": "size = 4\nexec('size += 1')" + USE,
    "text with its own names": "names = {'n': 2}\nexec('size = n + 3', names)\nsize = names['size']" + USE,
    "a class with required arguments": (
        "class Net(nn.Module):\n  def __init__(self, n):\n    super().__init__()\n"
        "    self.a, self.b = nn.Linear(8, n), nn.Linear(n + 1, 2)\n"
        "  def forward(self, x): return self.b(self.a(x))"
    ),
    "layers that disagree under an unread condition": (
        "class Net(nn.Module):\n  def __init__(self):\n    super().__init__()\n"
        "    self.a, self.b = nn.Linear(8, 4), nn.Linear(5, 2)\n"
        "  def forward(self, x): return self.b(self.a(x))\n"
        "if unread: Net()(torch.ones(8))"
    ),
}  # fmt: skip

MAY_RUN = {
    "an unread condition": "if unread: fails()",
    "a batch of a size that need not come": LOADER + "for (x,) in DataLoader(TensorDataset(torch.ones(50)), 16):\n  if len(x) == 1: fails()",
    "an empty loader": LOADER + "if len(DataLoader(elsewhere.data)) == 0: fails()",
    "a guessed rank that is unpacked": "a, b, c = nn.Linear(3, 3)(elsewhere.load()).shape",
    "a guessed rank that is asserted": "assert nn.Linear(3, 3)(elsewhere.load()).dim() == 3",
    "any turn of an oblong": "nn.Linear(4, 2)(torch.rot90(torch.ones(4, 5), int(elsewhere.n)))",
    "its other arm": "if unread: pass\nelse: fails()",
    "an unread one in an ordinary one": "if gpu:\n  if unread: fails()",
    "an ordinary one in an unread one": "if unread:\n  if gpu: fails()",
    "a draw against an unread number": "if random.random() < elsewhere.rate: fails()",
    "after an unread result": "def f():\n  if unread: return 1\n  fails()\nif gpu: f()",
    "caught under a GPU": "if gpu:\n  try: fails()\n  except RuntimeError: pass",
    "a handler that may go on": "try: fails()\nexcept RuntimeError:\n  if unread: raise",
    "an exception that is not known": "try: fails()\nexcept elsewhere.Error: pass",
    "neither a step nor what is unread": TRAIN.format(1000) + "  if step % 9 or unread: pass\n  else: fails()",
    "a step that never comes": TRAIN.format(10) + "  if step % 100 == 99: fails()",
    "a state of later rounds": (
        "last = torch.ones(1)\nfor at, _ in enumerate(elsewhere.data):\n"
        "  if at > 0: nn.Linear(4, 2)(last)\n  last = torch.ones(4)"
    ),
    "one of two models": "(nn.Linear(4, 2) if gpu else nn.Linear(5, 2))(torch.ones(5))",
    "two choices that go together": (
        "a = nn.Linear(4, 3) if gpu else nn.Linear(4, 5)\n"
        "b = nn.Linear(3, 1) if gpu else nn.Linear(5, 1)\nb(a(torch.ones(4)))"
    ),
    "a size for each arm": (
        "d = 3 if gpu else 5\nif gpu: nn.Linear(3, 1)(torch.ones(d))\n"
        "else: nn.Linear(5, 1)(torch.ones(d))"
    ),
    "an optional size": "kw = {}\nif unread: kw['n'] = 4\nsize = kw.get('n', 5)" + USE,
    "an optional argument": (
        "def f(size=5): return size\nkw = {}\nif unread: kw.update(size=4)\nsize = f(**kw)" + USE
    ),
    "an attribute that hides the class's": (
        "class S: size = 5\ns = S()\nif unread: s.size = 4\nsize = s.size" + USE
    ),
    "a width that may be doubled": (
        "d = e = elsewhere.width\nif unread: e = 2 * d\n"
        "nn.Linear(d, 1)(nn.Linear(4, e)(torch.ones(4)))"
    ),
    "two items": "a, b = elsewhere.sizes\nnn.Linear(2 * a, 1)(nn.Linear(4, b)(torch.ones(4)))",
    "an extra that may be empty": (
        "nn.Linear(4, 1)(torch.cat([torch.ones(4), torch.ones(elsewhere.n)]))"
    ),
    "a picture without a batch": "nn.Conv2d(3, 8, 3)(elsewhere.x).permute(1, 2, 0)",
    "a sequence": "nn.Linear(4, 2)(elsewhere.x).transpose(1, 2)",
    "a rank that one arm needs": (
        "x = elsewhere.x\nif unread: nn.Conv2d(3, 8, 1)(x)\nb, c = x.shape"
    ),
    "a name that a callback binds": (
        "size = 5\ndef f():\n  global size\n  size = 4\nelsewhere.run(f)" + USE
    ),
    "a list that a callback's helper fills": (
        "import timeit\nrows = [0] * 3\ndef add(): rows.append(0)\n"
        "timeit.timeit(lambda: add())\nsize = len(rows)" + USE
    ),
    "an attribute that a method sets": (
        "class S:\n  size = 5\n  def tune(self): self.size = 4\n"
        "s = S()\nelsewhere.hooks([s.tune])\nsize = s.size" + USE
    ),
    "a coroutine": (
        "import asyncio\nclass S: size = 5\nasync def f(): S.size = 4\n"
        "asyncio.run(f())\nsize = S.size" + USE
    ),
    "a list that the standard library fills": (
        "import heapq\nrows = [0] * 3\nheapq.heappush(rows, 1)\nsize = len(rows)" + USE
    ),
    "text that is not known": "size = 5\nexec(elsewhere.text)" + USE,
    "too few samples for a batch": (
        LOADER + "data = TensorDataset(torch.ones(elsewhere.n, 4))\n"
        "for x, in DataLoader(data, 64): x.view(3, 4)"
    ),
    "samples of several lengths": (
        LOADER + "rows = [torch.ones(2), torch.ones(4), torch.ones(2)]\n"
        "pad = lambda batch: nn.utils.rnn.pad_sequence(batch, True)\n"
        "for x in DataLoader(rows, 3, collate_fn=pad): nn.Linear(4, 1)(x)"
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", ERRORS)
def test_it_is_an_error(name, check):
    assert check(HEAD + ERRORS[name])


@pytest.mark.parametrize("name", MAY_RUN)
def test_it_may_run(name, check):
    assert check(HEAD + MAY_RUN[name]) == []


SIZED = """
class Net(nn.Module):
    def forward(self, x):
        {}
"""
CONTRACTS = {
    "a raise on one way": "if x.shape[1] % 2: raise ValueError\n        return x + 1",
    "a raise on the other": "if x.shape[1] > 3: return x + 1\n        else: raise ValueError",
}


@pytest.mark.parametrize("body", CONTRACTS.values(), ids=CONTRACTS)
def test_a_raise_on_sizes_is_a_requirement(body, check):
    check(SIZED.format(body))
    assert "any size" not in run("sizes", "train.py::Net", "--input=2,C").out


def test_a_raise_that_is_caught_is_none(check):
    check(
        SIZED.format(
            "try:\n          if x.shape[1] % 2: raise ValueError\n        except ValueError: pass\n        return x + 1"
        )
    )
    assert "any size" in run("sizes", "train.py::Net", "--input=2,C").out


FLOWS = {
    "an early return on sizes": (
        "def f():\n  if x.shape[1] > 4: return 3\n  return 2\nreturn x[:, : f()]",
        {5: 3, 4: 2},
    ),
    "a return on the second way": (
        "def f():\n  if x.shape[1] > 4: n = 3\n  else: return 2\n  return n\nreturn x[:, : f()]",
        {5: 3, 4: 2},
    ),
    "a break on sizes": (
        "n = 0\nfor _ in range(3):\n  if x.shape[1] > 4 and n: break\n  n += 1\nreturn x[:, :1].repeat(1, n)",
        {5: 1, 4: 3},
    ),
    "a continue on sizes": (
        "n = 1\nfor _ in range(2):\n  if x.shape[1] > 4: continue\n  n += 1\nreturn x[:, :1].repeat(1, n)",
        {5: 1, 4: 3},
    ),
}


@pytest.mark.parametrize(("body", "widths"), FLOWS.values(), ids=FLOWS)
def test_ways_that_sizes_decide_are_joined_by_their_condition(body, widths, check):
    check(SIZED.format(body.replace("\n", "\n        ")))
    ((_, width),) = run("shapes", "train.py::Net", "--input=2,C", "--format=json").json["outputs"]
    assert {size: eval(width, {"C": size}) for size in widths} == widths


PLAIN_LOOPS = {
    "else": "for _ in range(2): pass\nelse: size = 5",
    "a break in an else": "for size in (5, 4):\n  for _ in range(2): pass\n  else: break",
    "a generator": "def sizes():\n  yield 4\n  yield 5\nfor size in sizes(): pass",
    "more keywords": "def f(**more): return more['size']\nsize = f(size=5)",
    "an early return, and a write after it": "box = [5]\ndef f():\n  if unread: return\n  box[0] = 5\nf()\nsize = box[0]",
}


@pytest.mark.parametrize("text", PLAIN_LOOPS.values(), ids=PLAIN_LOOPS)
def test_plain_control_flow_is_exact(text, check):
    assert len(check(f"{HEAD}size = 4\n{text}{USE}")) == 1


LATER_ROUNDS = {
    "a state that takes many rounds to settle": "a = b = c = d = e = f = g = size = 5\nwhile unread: a, b, c, d, e, f, g, size = 4, a, b, c, d, e, f, g",
    "a return from a loop of any length": "def f():\n  for _ in elsewhere.data: return 4\n  return 5\nsize = f()",
    "after a result that may be the one": "def f():\n  if unread: return 1\n  fails()\nif gpu: f()\nsize = 4",
    "a call with any number of arguments": "def f(a=5, b=5): return b\nsize = f(*elsewhere.data)",
    "a function that works in place": "x = torch.tensor([5])\nelsewhere.fill_(x)\nsize = int(x[0])",
    "a result that goes to out": "x = torch.ones(5)\nelsewhere.make(out=x)\nsize = len(x)",
}


@pytest.mark.parametrize("text", LATER_ROUNDS.values(), ids=LATER_ROUNDS)
def test_what_another_way_may_change_is_no_error(text, check):
    assert check(f"{HEAD}{text}{USE}") == []


STEADY = "x, kept = torch.ones(3, 4), []\nfor at in range(500):\n  x = x.relu() + 1\n  {}\n"


def test_a_steady_loop_costs_what_a_short_one_does_and_its_list_keeps_its_length():
    program = evaluated(f"import torch\n{STEADY.format('kept.append(x)')}y = torch.stack(kept)")
    assert program.module.variables["y"].sizes == (500, 3, 4)
    assert len(program.vm.tracer.records) < 30


@pytest.mark.parametrize("body", ["if at == 400: x = x[:, :2]", "if at % 2: kept.append(x)"])
def test_what_only_later_rounds_do_makes_no_error(body, check):
    after = "x + torch.ones(2) if not kept else torch.stack(kept) + torch.ones(250, 1, 1)"
    assert check(f"\n{STEADY.format(body)}{after}") == []


def test_nested_loops_that_fill_a_tensor_are_not_followed_round_by_round(project):
    text = """
    import torch
    x, y, at = torch.ones(40, 40, 5), torch.zeros(1600, 5), 0
    for i in range(40):
        for j in range(40):
            part = x[i, j]
            y[at] = part
            at = at + 1
    """
    assert len(evaluated(text).vm.tracer.records) < 100


def test_a_list_is_extended_by_a_generator_that_reads_it(check):
    layers = "\nmaps = [torch.ones(2, 3)]\nlayers = [nn.Linear(3, 4), nn.Linear(4, 5)]\n"
    assert check(layers + "maps.extend(each(maps[-1]) for each in layers)") == []
    assert len(check(layers + "maps.extend([each(maps[-1]) for each in layers])")) == 1


def test_a_choice_of_managers_that_swallow_nothing_hides_nothing(check):
    choice = "\nimport contextlib\n"
    choice += "mixed = torch.autocast('cuda') if torch.cuda.is_available() else {}\n"
    use = "with mixed:\n    torch.ones(2) + torch.ones(3)"
    assert len(check(choice.format("contextlib.nullcontext()") + use)) == 1
    assert check(choice.format("contextlib.suppress(RuntimeError)") + use) == []


def test_a_manager_of_a_choice_is_left_as_it_is_entered(check):
    text = """
    import contextlib, torch
    sizes = {"width": 4}
    @contextlib.contextmanager
    def wider():
        sizes["width"] = 8
        yield
        sizes["width"] = 4
    class Net(torch.nn.Module):
        def forward(self, x):
            manager = wider() if x.sum() == 0 else torch.no_grad()
            with manager:
                torch.nn.Linear(8, 2)(torch.ones(sizes["width"]))
            return torch.nn.Linear(4, 2)(torch.ones(sizes["width"]))
    Net()(torch.rand(2))
    """
    assert check(text) == []


@pytest.mark.parametrize("axes", ["0, 3, 1, 2", "0, 4, 1, 2, 3"])
def test_unknown_data_that_meets_a_vector_may_have_many_more_axes(axes, check):
    text = "\nimport pickle\nx = pickle.load(open('absent.pk', 'rb'))\n"
    found = check(f"{text}(x - torch.ones(3)).permute({axes})")
    assert [each for each in found if each["severity"] == "error"] == []


def test_a_running_variance_has_one_value_for_each_channel(check):
    call = "\nF.batch_norm(torch.ones(2, 4, 3), torch.zeros(4), torch.ones({}))"
    assert (len(check(call.format(4))), len(check(call.format(8)))) == (0, 1)
