"""Source that asks for more work or memory than any machine has, by what it asks of."""

# Each text may use these.
PRELUDE = """
import collections, copy, functools, itertools, json, math, os, re, tomllib, yaml, einops
from pathlib import Path
def doubled(leaf, times=99):
    for _ in range(times): leaf = (leaf, leaf)
    return leaf
def wrapped(leaf, wrap):
    for _ in range(9):
        for _ in range(3000): leaf = wrap(leaf)
    return leaf
HUGE, TEXT, x = 10**11, "a" * 190_000, torch.ones(2, 4, 4)
"""
OFTEN = "for _ in range(10**6): "

FLOW = [
    "while True: pass",
    "n = 0\nwhile n >= 0: n += 1",
    "for a in range(10**9):\n  for b in range(10**9):\n    for c in range(60): n = a + b + c",
    "def f(n): return f(n + 1)\nf(0)",
    "def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\nf(100)",
    "class A:\n  def f(self): return self.f() + self.f()\nA().f()",
    "class A:\n  def __getattr__(self, name): return self.other\nA().x",
    "def g():\n  while True: yield from g()\nlist(g())",
    "f = lambda: 0\nfor _ in range(60): f = (lambda g: lambda: (g(), g()))(f)\nf()",
    "def f0(): pass\n" + "".join(f"def f{n + 1}(): f{n}(); f{n}()\n" for n in range(60)) + "f60()",
    "list(wrapped([1], lambda items: map(abs, items)))",
    "list(wrapped([1], lambda items: (each for each in items)))",
    "A = object\nfor _ in range(10**6):\n  class A(A): pass",
    "A = object\nfor _ in range(10**6):\n  class B: pass\n  class A(A, B): pass",
]
NUMBERS = [
    "n = 9**9**9; m = 1 << 10**12; pow(9, HUGE, 7); round(1, -HUGE)",
    "math.fsum(range(HUGE))",
    "math.factorial(10**9); math.comb(HUGE, 10**9); math.prod(range(1, HUGE))",
    "math.lcm(*range(2**4000, 2**4000 + 3000))",
    f"n = int(TEXT, 16)\n{OFTEN}n // (n >> 400_000)",
    f"n = 0x{'f' * 400_000}\n{OFTEN}n // (n >> 800_000)",
    f"n = 2**2000\n{OFTEN}math.comb(400, 200); str(n)",
    "{n * (2**61 - 1) for n in range(10**6)}; set(range(0, 19_000 * (2**61 - 1), 2**61 - 1))",
    "1.5 in range(HUGE); True in range(2, HUGE); range(HUGE).count(1); max(range(HUGE))",
]
TEXTS = [
    "s = 'x' * 10**12; t = [0] * 10**12; u = 'x'.ljust(10**12); v = f'{1:1000000000000}'",
    "s = 'x'\nfor _ in range(99): s += s",
    f"{OFTEN}TEXT.count('aa')",
    f"{OFTEN}TEXT.isalpha()",
    f"{OFTEN}'ab' in TEXT",
    f"{OFTEN}TEXT.rfind('ab' + 'a' * 90_000)",
    f"{OFTEN}TEXT.strip('\\u0161' * 90_000 + 'a')",
    "''.join(map(chr, range(300, 19_000))).encode('punycode')",
    "str([TEXT] * 100_000)",
    "('{0}' * 60_000).format(TEXT)",
    "('%' + '0' * 190_000) % ()",
    "('%s' * 90_000) % (('',) * 90_000)",
    "f'{1:0000000000000999999999}'",
    "{}[(TEXT,) * 100_000]",
    "os.path.join(*['a'] * 190_000); os.path.join(*[TEXT] * 100_000)",
    "open('a/' * 90_000 + 'b.json').read()",
    "import sys; sys.path.append('a/' * 90_000)",
    f"import importlib\n{OFTEN}importlib.import_module('a.' * 90_000 + 'a')",
    "import sys\nfor n in range(10**6): sys.path.append(str(n)); sys.modules.get(f'm{n}')",
    f"{OFTEN}os.path.exists('a/' * 100 + 'b.json')",
    "import argparse as a; p = a.ArgumentParser(); p.add_argument('a',nargs=10**9); p.parse_args()",
    "import argparse; argparse.ArgumentParser().parse_known_args(['-a'] * 100_000)",
    "from docopt import docopt; docopt('usage: a ' + '(a|b) ' * 40, [])",
    "from omegaconf import OmegaConf; OmegaConf.create({'a': '${' * 50_000}).a",
    "eval('x' + '.T' * 90_000)",
]
PATTERNS = [
    "re.match('(a+)+$', 'a' * 50 + '!')",
    "re.match('(a|a)' * 40 + 'b', 'a' * 40)",
    "re.match('(?x)(a|a) * b', 'a' * 40)",
    "re.match('a?' * 40 + 'a' * 40, 'a' * 40)",
    "re.match(r'\\\\*' * 30 + 'b', '\\\\' * 40)",
    "re.match('(?:(?:){60000}){60000}', '')",
    "re.search('a*a*b', TEXT)",
    "re.search('(?=(a*))\\\\1b', TEXT)",
    "re.sub('', TEXT, 'a' * 1000)",
    "re.sub('a+', r'\\g<0>' * 30_000, 'a' * 300)",
    "re.findall('(?=' + '(' * 90 + 'a*' + ')' * 90 + ')', 'a' * 900)",
    f"{OFTEN}re.match('(a|a)' * 18 + 'b', 'a' * 18)",
    "for n in range(10**6): re.match('(?i)' + '[\\0-\\uffff]' * 300 + str(n), '')",
]
CONTAINERS = [
    "s = [1]\nfor _ in range(99): s.extend(s)",
    "d = {doubled(()): 1}",
    "doubled(()) == doubled(()); str(doubled(()))",
    "isinstance(1, doubled(str))",
    "issubclass(int, doubled(str))",
    "copy.deepcopy(doubled(()))",
    "math.fsum(doubled(1.0))",
    "functools.lru_cache(lambda key: 1)(doubled(1))",
    "ValueError(doubled(1)).args; slice(doubled(1)) == slice(doubled(1))",
    "math.fsum([slice(doubled(1))]); {}[slice(doubled(1))]",
    "hash(wrapped((), lambda inner: (inner,)))",
    "t = wrapped((), lambda inner: (inner,)); str(t); copy.deepcopy(t); torch.tensor(t)",
    "t = []; t.append(t); str(t); t == [t]; torch.tensor(t); math.fsum(t)",
    "list(itertools.count()); sum(range(10**12)); sorted(range(10**12))",
    "list(itertools.product(range(99), repeat=HUGE)); list(itertools.repeat(0, HUGE))",
    "list(itertools.combinations(range(99), 50)); collections.deque(range(HUGE))",
    "bytes(HUGE); bytearray(HUGE); dict.fromkeys(range(HUGE))",
    "t = [0] * 190_000\nprint(" + "*t, " * 2000 + ")",
    f"t = [0] * 190_000\n{OFTEN}t.insert(0, t.pop(0))",
    f"t = [0] * 190_000\n{OFTEN}t.pop(0)",
    f"t = [0] * 190_000\n{OFTEN}copy.copy(t)",
    f"d = dict.fromkeys(range(19_000))\n{OFTEN}d | d",
    f"d = dict.fromkeys(range(19_000))\n{OFTEN}next(iter(d))",
    f"d = dict.fromkeys(map(str, range(19_000)))\n{OFTEN}print(**d)",
    f"s = set(map(str, range(19_000)))\n{OFTEN}next(iter(s))",
    f"t = (0,) * 190_000\n{OFTEN}unheard_of(t)",
    f"t = [0] * 190_000\n{OFTEN}\n  if input(): t[0] = 1",
    "t = int\nfor _ in range(99): t = t | t",
    "torch.Size([2**4000] * 100_000).numel()",
]
SETTINGS = [
    "json.loads('[' * 90_000 + ']' * 90_000)",
    "json.loads('[' * 19_000 + ']' * 19_000)",
    "yaml.safe_load('[' * 90_000 + ']' * 90_000)",
    "yaml.safe_load('- ' * 90_000 + '1')",
    "yaml.safe_load('[' + '1,' * 90_000 + ']')",
    "yaml.safe_load('1' + ':1' * 90_000)",
    "yaml.safe_load('- &a0 [1]\\n' + ''.join(f'- &a{n + 1} [*a{n}, *a{n}]\\n' for n in range(99)))",
    "yaml.safe_load('- &a0 {k: 1}\\n' + "
    "''.join(f'- &a{n + 1} {{<<: [*a{n}, *a{n}]}}\\n' for n in range(99)))",
    "yaml.safe_load('&a [*a]')",
    "tomllib.loads('a = ' + '[' * 90_000 + ']' * 90_000)",
    "tomllib.loads('a.' * 90_000 + 'a = 1')",
    "tomllib.loads('[' + 'a.' * 90_000 + 'a]')",
]
TENSORS = [
    "nn.LSTM(4, 4, num_layers=10**8)(x)",
    f"net = nn.LSTM(4, 4, num_layers=1000)\n{OFTEN}net(x + 1)",
    "nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2), HUGE)(x)",
    "y = torch.ones(2)\nfor _ in range(10**6): y = torch.cat([y, y])",
    "net = nn.Sequential(*[nn.ReLU() for _ in range(10**7)])",
    "net = nn.ReLU()\nfor _ in range(60): net = nn.Sequential(net, net)\nnet(x); net.eval()",
    "torch.ones(range(HUGE)); x.permute(range(HUGE)); torch.tensordot(x, x, HUGE)",
    "torch.tensor(doubled(1.0)); x[doubled(0)]",
    "torch.tensor([range(200)] * 190_000)",
    "torch.utils.data.default_collate([[[[x] * 1000] * 1000] * 1000])",
    "nn.Linear(4, 4)([[[x] * 1000] * 1000] * 1000)",
    "torch.cat([x] * 190_000); torch.stack([x] * 190_000)",
    "x.view([1] * 190_000); x[(None,) * 190_000]; x.repeat([2] * 190_000)",
    "torch.ones(190_000).split([1] * 190_000); torch.ones(HUGE).chunk(HUGE)",
    "torch.ones(HUGE).unbind(); list(torch.ones(HUGE)); torch.arange(HUGE).tolist()",
    "torch.meshgrid([torch.ones(2)] * 19_000); torch.broadcast_tensors(*[x] * 19_000)",
    "torch.tensor(9) ** torch.tensor(HUGE); torch.tensor(1) << HUGE",
    "names = ' '.join(f'a{n}' for n in range(19_000))\n"
    "einops.repeat(x, f'a b c -> a b c ({names})', **dict.fromkeys(names.split(), 2**60))",
    "if input(): einops.rearrange(x, '(' * 190_000 + '->')\nif input(): torch.einsum(TEXT, x)",
    "einops.repeat(x, 'a b c -> a b c (' + '9 ' * 90_000 + ')')",
    f"n = next(iter(torch.utils.data.DataLoader([x] * 9, 2))).shape[0]\n{OFTEN}n = n * n + n // 3",
    "from tensorflow import keras\nkeras.layers.Reshape(range(HUGE))(keras.Input((4,)))",
    "from tensorflow import keras\nkeras.layers.Dense(doubled(1))(keras.Input((4,)))",
    "from tensorflow import keras\nkeras.layers.Dense(1)(doubled(keras.Input((4,))))",
    "import tensorflow as tf\ntf.split(tf.ones([HUGE]), HUGE); tf.unstack(tf.ones([HUGE]))",
    "import tensorflow as tf\ntf.constant(doubled(1)); tf.constant(range(HUGE))",
    "import tensorflow as tf\ntf.split(tf.ones([190_000]), 190_000)",
]

STALLS = [*FLOW, *NUMBERS, *TEXTS, *PATTERNS, *CONTAINERS, *SETTINGS, *TENSORS]
