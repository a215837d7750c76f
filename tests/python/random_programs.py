"""Seeded Python programs that end, and leave what they compute in the list `out`.

With `has_secrets`, some conditions and numbers come from the environment, which the evaluator
cannot know.
"""

import random

# They are read where no handler gives a default.
SECRETS = 'secrets = [os.environ[f"SECRET_{n}"] for n in range(3)]\n'
PRELUDE = """
import collections, copy, dataclasses, enum, functools, itertools, math, operator, os, typing
from contextlib import contextmanager, suppress
out = []
def secret(n): return int(secrets[n])
def twice(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs): return function(*args, **kwargs) * 2
    return wrapper
def counter(start):
    def step(by=1):
        nonlocal start
        start += by
        return start
    return step
def spread(a, b=2, /, *rest, key=3, **more): return a + b + sum(rest) * key + len(more)
def evens(limit):
    for n in itertools.count():
        if n >= limit % 5: return
        yield n * 2
@contextmanager
def logged(n):
    out.append(n)
    yield n + 1
    out.append(-n)
class Colour(enum.Enum):
    RED = enum.auto()
    GREEN = enum.auto()
    BLUE = 7
Point = collections.namedtuple("Point", "x y", defaults=[5])
class Pair(typing.NamedTuple):
    left: int
    right: int = 1
    def total(self): return self.left + self.right
@dataclasses.dataclass
class Box:
    size: int
    items: list = dataclasses.field(default_factory=list)
    def __post_init__(self): self.area = self.size * self.size
class Base:
    scale = 2
    def __init__(self, n): self._n = n
    @property
    def n(self): return self._n
    @n.setter
    def n(self, value): self._n = value % 11
    def value(self): return self.n * self.scale
    @classmethod
    def unit(cls): return cls(cls.scale)
    @staticmethod
    def clip(n): return max(-9, min(n, 9))
    def __add__(self, other): return type(self)(self.n + other)
    def __radd__(self, other): return other - self.n
    def __len__(self): return 3
    def __getitem__(self, at): return [self.n, 1, 2][at]
class Left(Base):
    def value(self): return super().value() + 1
class Right(Base):
    scale = 3
    def value(self): return super().value() * 5
class Both(Left, Right):
    def value(self): return super(Both, self).value() - 4
total = 0
"""
_NUMBERS = [
    "({n} + {n})", "({n} - {n})", "({n} * {n} % 97)", "({n} // ({n} % 4 + 1))", "-{n}", "~{n}",
    "({n} & {n} | 2)", "({n} % 5) ** 2", "({n} if {c} else {n})", "({n} or {n})", "({n} and {n})",
    "len({l})", "sum({l})", "max({l}, default={n})", "min({n}, {n})", "abs({n})", "int({c})",
    "round({n} / 4)", "math.ceil({n} / 3)", "divmod({n}, 7)[1]", "len({s})", "table.get({k}, {n})",
    "(lambda v, w={n}: v - w)({n})", "spread({n}, *{l}, key={n})", "spread({n}, **table)",
    "twice(abs)({n})", "counter({n})({n})", "functools.partial(spread, {n}, key=1)({n}, {n})",
    "functools.reduce(operator.add, {l}, {n})", "Both({n}).value()", "Right.unit().value()",
    "(Left({n}) + {n}).n", "({n} + Base({n}))", "Base.clip({n})", "thing.n", "thing.value()",
    "Point({n}).y", "Point({n}, {n})._replace(x={n})[0]", "Pair({n}).total()", "Box({n}).area",
    "dataclasses.replace(Box(1), size={n}).area", "list(Colour)[{n} % 3].value",
    "next(iter({l}), {n})", "sum(v * {n} for v in {l} if v % 2)", "[*{l}, {n}][0]",
    "{l}.count({n})",
    "collections.Counter({l})[{n}]", "int(f'{{a:+d}}')", "len({{v % 3 for v in {l}}})", "total",
]  # fmt: skip
_CONDITIONS = [
    "{n} < {n}", "{n} == {n}", "{n} <= {n} < {n}", "not ({c})", "({c} and {c})", "({c} or {c})",
    "{n} in {l}", "{k} not in table", "{l} == {l}", "any(v > {n} for v in {l})", "all({l})",
    "isinstance(thing, Left)", "hasattr(thing, 'extra')", "({n}, {n}) < ({n}, {n})", "bool({l})",
    "Box({n}) == Box({n})", "Colour(7) is Colour.BLUE", "{s}.startswith('-')",
]  # fmt: skip
_LISTS = [
    "[{n}, {n}]", "[]", "items[:]", "list(range({n} % 4))", "({l} + {l})[:4]", "{l}[::-1]",
    "[v + {n} for v in {l}]", "[v for v in {l} if {c}]", "sorted({l}, reverse={c})", "[{n}] * 2",
    "list(evens({n}))", "[i * v for i, v in enumerate({l}, 1)]", "list(map(abs, {l}))", "{l}[1:]",
    "[p - q for p, q in zip({l}, {l})]", "list(itertools.accumulate({l}))", "list(table.values())",
    "list(itertools.chain({l}, {l}))[:3]", "copy.deepcopy([{l}])[0]", "list(Base({n}))",
    "list(reversed({l}))", "[p + q for p in {l}[:2] for q in (1, 2)]", "list(filter(None, {l}))",
]  # fmt: skip
_TEXTS = ["str({n})", "'%d:%s' % ({n}, {l})", "'-'.join(map(str, {l}))", "format({n}, '03d')"]
_STATEMENTS = [
    "{v} = {n}", "{v} += {n} % 7", "{v}, {v} = {n}, {n}", "{v}, *items = [{n}, *{l}]",
    "items = {l}",
    "items.append({n})", "items += {l}[:2]", "table[{k}] = {n}", "table.pop({k}, None)",
    "thing.n = {n}", "thing.extra = {n}", "thing = Both({n})", "total = (w := {n}) + w",
    "out.append({n})",
    "out.append({l})", "out.append({s})", "out.append({c})", "table.update(p={n})",
]  # fmt: skip
_BLOCKS = [
    "if {c}:{b}", "if {c}:{b}\nelse:{b}", "if {c}:{b}\nelif {c}:{b}\nelse:{b}",
    "if {c}: return {n}",
    "for {v} in {l}[:3]:{o}", "for {v} in range({n} % 3):{o}\nelse:{b}",
    "with logged({n}) as {v}:{b}",
    "for _ in range(2):{o}", "with suppress(KeyError):\n    {v} = table[{k}]{b}",
    "try:\n    {v} = 9 // ({n} % 2){b}\nexcept ZeroDivisionError:{b}\nfinally:\n    total += 1",
    "try:\n    if {c}: raise ValueError({n})\nexcept ValueError:{b}\nelse:{b}",
    "match {l}:\n  case []:{b}\n  case [{v}] if {c}:{b}\n  case [_, *_, 0 | 1]:{b}",
    "match Point({n} % 2):\n  case Point(0, y={v}):{b}\n  case _:{b}",
]  # fmt: skip


def program(seed, has_secrets=False):
    writer = _Writer(random.Random(seed), has_secrets)
    return (
        f"{PRELUDE}{SECRETS * has_secrets}def main(a, b, c):\n    global total\n"
        "    items, table, thing = [1, 2], {'p': 1}, Base(3)"
        f"{writer.block(2, False, 6)}\n    return a, b, c, items, table, thing.n\n"
        "result = main(1, -2, 5)\n"
    )


class _Writer:
    def __init__(self, chance, has_secrets):
        self._chance, self._has_secrets = chance, has_secrets

    def block(self, depth, is_in_loop, count=2):
        jumps = ["if {c}: break", "if {c}: continue"] * 4 * is_in_loop
        choices = _STATEMENTS + jumps + _BLOCKS * 2 * (depth > 0)
        lines = (
            self._filled(self._chance.choice(choices), 2, depth, is_in_loop) for _ in range(count)
        )
        return "".join(f"\n{each}" for each in lines).replace("\n", "\n    ")

    def _filled(self, template, size, depth=0, is_in_loop=False):
        pick = self._chance.choice

        def made(choices, plain, secret=""):
            if secret and self._has_secrets and self._chance.random() < 0.15:
                return secret.format(pick(range(3)))
            if size <= 0 or self._chance.random() < 0.3:
                return pick(plain)
            return f"({self._filled(pick(choices), size - 1)})"

        class Holes(dict):
            def __missing__(_, hole):  # noqa: N805
                return {
                    "n": lambda: made(
                        _NUMBERS, "abc0123", "secret({})" * (self._chance.random() < 0.3)
                    ),
                    "c": lambda: made(_CONDITIONS, ["(a < b)", "(c > 2)"], "(secret({}) > 0)"),
                    "l": lambda: made(_LISTS, ["items[:]", "[3, 0]"]),
                    "s": lambda: made(_TEXTS, ["'x'"]),
                    "v": lambda: pick("abc"),
                    "k": lambda: pick(["'p'", "'q'"]),
                    "b": lambda: self.block(depth - 1, is_in_loop),
                    "o": lambda: self.block(depth - 1, True),
                }[hole]()

        return template.format_map(Holes())
