"""Ways to give an expression another value, in its author's form: `64 * 7 * 7` to `64 * 4 * 4`."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shapelint.checking.results import TextEdit

from .written import Written

# What an option costs, by how much of the author's meaning it loses.
_NUMBER = 0  # a literal gets another value
_OTHER_NAME = 2  # `channels` becomes `hidden`, which is what the layer before it gives
_MULTIPLE = 3  # `hidden` becomes `hidden * 2`
_COINCIDENCE = 4  # `n + 4` becomes `n + 61`: the sum is right, though nothing explains the term
_NAME_LOST = 5  # a name becomes a number
_FORM_LOST = 8  # arithmetic becomes a number; it costs more where that is all of it

_MOST_OPTIONS = 8
_MOST_DEPTH = 24
_MOST_VISITS = 2000
_MULTIPLES = (2, 3, 4)  # as of two directions, or of a few branches joined


class Option(NamedTuple):
    cost: int
    edits: tuple[TextEdit, ...]
    shared: frozenset[str] = frozenset()  # the constants and settings that it changes
    renames: bool = False  # it puts one name for another


def best(options: Iterable[Option]) -> list[Option]:
    distinct: dict[frozenset[TextEdit], Option] = {}
    for each in sorted(options, key=lambda option: option.cost):
        distinct.setdefault(frozenset(each.edits), each)
    return list(distinct.values())[:_MOST_OPTIONS]


def together(parts: Iterable[Iterable[Option]]) -> list[Option]:
    """One option from each part, where they agree on the text that they share."""
    found = [Option(0, ())]
    for part in parts:
        pairs = itertools.product(found, part)
        joined = (
            Option(
                a.cost + b.cost,
                tuple(dict.fromkeys(a.edits + b.edits)),
                a.shared | b.shared,
                a.renames or b.renames,
            )
            for a, b in pairs
        )
        found = best(each for each in joined if len(dict(each.edits)) == len(each.edits))
    return found


class Rewriter:
    """`factors` are the sizes of a flattened map; `upstream`, what earlier layers are sized by.

    `outputs` are the widths of the last layers.
    """

    def __init__(
        self, factors: Sequence[int], upstream: Sequence[Written], outputs: Sequence[object]
    ) -> None:
        self._factors, self._upstream, self._outputs = factors, upstream, outputs
        self._path: list[object] = []
        self._visits = 0

    def options(self, at: Written, old: object, new: object, is_it: bool = True) -> list[Option]:
        """Without `is_it`, `at` may only hold the value somewhere, as a list or a call does."""
        key = at.span, type(at.node), getattr(at, "frame", None)
        self._visits += 1
        if key in self._path or len(self._path) > _MOST_DEPTH or self._visits > _MOST_VISITS:
            return []
        self._path.append(key)
        try:
            return best(self._options(at, old, new, is_it or _is_same(at.value, old)))
        finally:
            self._path.pop()

    def _options(self, at: Written, old: object, new: object, is_it: bool) -> Iterator[Option]:
        node = at.node
        if isinstance(node, ast.Constant | ast.UnaryOp):
            if is_it:
                yield Option(_NUMBER, (TextEdit(at.span, at.spell(new)),))
            # Where one line makes layers of several sizes, no number is right for all.
            for name in at.parameters() if is_it and len(self._path) == 1 else ():
                if _is_same(name.value, new):
                    yield Option(_NAME_LOST, (TextEdit(at.span, name.text),), renames=True)
            return
        if isinstance(node, ast.Tuple | ast.List) and is_it and not isinstance(new, str):
            yield from self._items(at, node.elts, old, new)
        elif isinstance(node, ast.BinOp) and is_it and type(old) is int and type(new) is int:
            yield from self._arithmetic(at, node, old, new)
        elif sources := list(at.sources()):
            shared = frozenset(filter(None, [at.shared_name]))
            # The slip may be in which name is used, and then the name's own value is right.
            is_count = at.names_classes or (bool(shared) and is_it and old in self._outputs)
            has_rival = bool(shared) and any(
                each.renames for each in self._replacements(at, old, new)
            )
            for source in () if is_count else sources:
                # A constant may have been given its value by arithmetic that we cannot redo.
                is_formula = is_it and isinstance(source.node, ast.BinOp) and source.value is None
                for each in self.options(source, old, new, is_formula):
                    cost = each.cost + (_OTHER_NAME + 1) * has_rival
                    yield each._replace(cost=cost, shared=each.shared | shared)
        else:
            for child in _operands(node):
                yield from self.options(at.part(child), old, new, is_it=False)
        if is_it and node.lineno == node.end_lineno:
            yield from self._replacements(at, old, new)

    def _replacements(self, at: Written, old: object, new: object) -> Iterator[Option]:
        def instead(cost: int, text: str) -> Option:
            return Option(cost, (TextEdit(at.span, text),))

        is_name = isinstance(at.node, ast.Name | ast.Attribute | ast.Subscript)
        text, is_argument = at.spell(new), len(self._path) == 1
        if type(old) is int and type(new) is int:
            for other in self._upstream:
                is_atom = not isinstance(other.node, ast.BinOp)
                if (is_atom or is_argument) and _is_same(other.value, new) and at.can_say(other):
                    yield instead(_OTHER_NAME, other.text)._replace(renames=True)
            if is_argument and math.prod(self._factors) == new > max(self._factors, default=new):
                text = " * ".join(map(str, self._factors))
                if is_name and self._factors[0] == old:
                    yield instead(_MULTIPLE, " * ".join(map(str, [at.text, *self._factors[1:]])))
            elif is_name and is_argument and new in (old * times for times in _MULTIPLES):
                yield instead(_MULTIPLE, f"{at.text} * {new // old}")
        yield instead(_NAME_LOST if is_name else _FORM_LOST + 2 * is_argument, text)

    def _items(self, at: Written, items: list[ast.expr], old: object, new: object) -> list[Option]:
        if not isinstance(old, tuple) and any(at.part(e).value not in (old, None) for e in items):
            return []
        olds = old if isinstance(old, tuple) else (old,) * len(items)
        news = new if isinstance(new, tuple) else (new,) * len(items)
        if not len(items) == len(olds) == len(news):
            return []
        return self.each([at.part(each) for each in items], olds, news)

    def each(
        self, parts: Sequence[Written], olds: Sequence[object], news: Sequence[object]
    ) -> list[Option]:
        """Give every part its new value."""
        rows = zip(parts, olds, news, strict=True)
        changed = {(p.node, new): (p, old, new) for p, old, new in rows if old != new}.values()
        return [each for each in together(self.options(*c) for c in changed) if each.edits]

    def _arithmetic(self, at: Written, node: ast.BinOp, old: int, new: int) -> Iterator[Option]:
        if isinstance(node.op, ast.Mult) and isinstance(node.right, ast.Constant):
            kept = at.part(node.left)  # a factor that would become 1 goes
            if kept.value == new and kept.node.lineno == node.end_lineno:
                yield Option(_NUMBER, (TextEdit(at.span, kept.text),))
        if isinstance(node.op, ast.Mult | ast.Pow):
            yield from self._product(list(_factors_of(at)), old, new)
            return
        left, right = at.part(node.left), at.part(node.right)
        first, second = left.value, right.value
        if type(first) is not int or type(second) is not int:
            return
        if isinstance(node.op, ast.Add) and left.text == right.text and new % 2 == 0:
            yield from self.each([left, right], [first] * 2, [new // 2] * 2)
        changes = []
        if isinstance(node.op, ast.Add | ast.Sub):
            gain = new - old
            changes = [(left, first, first + gain)]
            changes += [(right, second, second + (gain if isinstance(node.op, ast.Add) else -gain))]
        elif isinstance(node.op, ast.FloorDiv) and new > 0 and first % new == 0:
            changes = [(right, second, first // new)]
        known = [*self._factors, *(each.value for each in self._upstream)]
        for part, before, after in changes:
            is_explained = after in known or isinstance(node.op, ast.FloorDiv)
            for each in self.options(part, before, after) if after > 0 else ():
                yield each._replace(cost=each.cost + _COINCIDENCE * (not is_explained))

    def _product(self, parts: list[Written], old: int, new: int) -> Iterator[Option]:
        values = [value if type(value := each.value) is int else 0 for each in parts]
        if values.count(0) == 1:
            values[values.index(0)] = old // math.prod(filter(None, values))
        if not old or math.prod(values) != old:
            return
        is_map = len(self._factors) > 1 and math.prod(self._factors) == new
        if is_map and len(self._factors) == len(parts):
            channels, *rest = self._factors
            *others, last = self._factors
            orders = [self._factors, (*rest, channels), (last, *others)]
            nearest = min(orders, key=lambda order: _distance(values, order))
            yield from self.each(parts, values, nearest)
        known = [*self._factors, *(each.value for each in self._upstream)]
        # One factor, or all that are equal, as a map's height and width are.
        groups = [[at] for at in range(len(parts))]
        groups += [[at for at, v in enumerate(values) if v == each] for each in set(values)]
        for group in sorted(groups, key=len, reverse=True):
            before = values[group[0]]
            whole, remainder = divmod(new, old // before ** len(group))
            after = round(whole ** (1 / len(group))) if whole > 0 else 0
            if not remainder and after and after ** len(group) == whole:
                news = [after if at in group else v for at, v in enumerate(values)]
                is_explained = after in known or (is_map and before not in self._factors)
                for each in self.each(parts, values, news):
                    yield each._replace(cost=each.cost + (1 if is_explained else _COINCIDENCE))


def _distance(olds: Sequence[int], news: Sequence[int]) -> tuple[int, float]:
    pairs = list(zip(olds, news, strict=True))
    return sum(a != b for a, b in pairs), sum(abs(math.log(abs(a / b))) for a, b in pairs)


def _factors_of(at: Written) -> Iterator[Written]:
    match at.node:
        case ast.BinOp(left, ast.Mult(), right):
            yield from _factors_of(at.part(left))
            yield from _factors_of(at.part(right))
        case ast.BinOp(base, ast.Pow(), ast.Constant(2 | 3 as exponent)):
            yield from [at.part(base)] * (2 if exponent == 2 else 3)
        case ast.BinOp(_, ast.Pow(), _):
            pass
        case _:
            yield at


def _operands(node: ast.expr) -> list[ast.expr]:
    """The parts of an expression that a value may pass through unchanged."""
    match node:
        case ast.Call(ast.Attribute(ast.Call() as receiver), args, keywords):
            return [receiver, *args, *(each.value for each in keywords)]
        case ast.Call(_, args, keywords):
            return [*args, *(each.value for each in keywords)]
        case ast.Tuple(items) | ast.List(items) | ast.Dict(_, items) | ast.BoolOp(_, items):
            return items
        case ast.IfExp(_, first, second) | ast.BinOp(first, _, second):
            return [first, second]
        case ast.Starred(value):
            return [value]
    return []


def _is_same(value: object, other: object) -> bool:
    if isinstance(value, str) and isinstance(other, str):
        return value.lower() == other.lower()
    is_plain = isinstance(value, int | tuple) and type(value) is type(other)
    if isinstance(value, tuple) and not all(type(each) is int for each in value):
        return False  # comparing what is not known would ask the evaluator
    return is_plain and value == other
