"""A model's layers grouped by module, and folded so that a large one fits a screen."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from shapelint.lint.finding import Finding, Severity

from .layers import Layer

SCREEN = 50  # rows

_USE = re.compile(r"@\d+|:more")
_Path = tuple[str, ...]  # each part ends in its separator


class Row(NamedTuple):
    """One layer, the heading of an open module, or all the layers of what is folded."""

    name: str
    label: str  # what is left of the name below its heading
    level: int
    layers: Sequence[Layer]
    copies: int = 1  # of like blocks in a row
    is_heading: bool = False

    @property
    def is_layer(self) -> bool:
        return len(self.layers) == 1 and not self.is_heading

    @property
    def findings(self) -> list[Finding]:
        return [] if self.is_heading else [f for each in self.layers for f in each.findings]

    @property
    def contents(self) -> str:
        if self.is_layer:
            return self.layers[0].step.node.type
        each = len(self.layers) // self.copies
        return f"{self.copies} × " * (self.copies > 1) + f"{each:,} layer{'s' * (each > 1)}"


class _Module(NamedTuple):
    path: _Path
    layers: Sequence[Layer]
    parts: list[_Module]

    def holds(self, names: Collection[str]) -> bool:
        return any(each.step.name in names for each in self.layers)


def flat_rows(layers: Sequence[Layer]) -> list[Row]:
    return [Row(each.step.name, each.step.name, 0, [each]) for each in layers]


def rows_of(layers: Sequence[Layer], findings: Sequence[Finding], depth: int | None) -> list[Row]:
    """Without a `depth`, at the greatest that fits. The way to each finding is open at any."""
    if depth is None and len(layers) <= SCREEN:
        return flat_rows(layers)
    paths = _paths(layers)
    modules, folding = _modules([*zip(paths, layers, strict=True)], 0), _Folding(findings)
    rows = list(folding.rows(modules, depth or 1))
    for deeper in range(2, 0 if depth else max(map(len, paths)) + 1):
        if len(more := list(folding.rows(modules, deeper))) > SCREEN:
            break
        rows = more
    return rows


def _paths(layers: Sequence[Layer]) -> list[_Path]:
    names = [_USE.sub("", each.step.name) for each in layers]
    # Keras has no modules, and its applications write `block1_conv2`.
    marks = "./" if 2 * sum(bool(re.search("[./]", each)) for each in names) > len(names) else "./_"
    paths = [tuple(re.findall(f"[{marks}]*[^{marks}]+[{marks}]?", each)) for each in names]
    is_again = [name != each.step.name for name, each in zip(names, layers, strict=True)]
    for at in range(1, len(paths)):
        own, before = paths[at], paths[at - 1]
        if names[at - 1].startswith((f"{names[at]}.", f"{names[at]}/")):  # a block's own result
            paths[at] = (*before[: len(own)], layers[at].step.node.type)
        elif is_again[at] and not is_again[at - 1] and not any(is_again[at + 1 : at + 2]):
            paths[at] = (*before[:-1], *own[-1:])  # as an activation that many modules share
    return paths


def _shared(*paths: _Path) -> _Path:
    columns = takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))
    return tuple(parts[0] for parts in columns)


def _modules(named: list[tuple[_Path, Layer]], start: int) -> list[_Module]:
    """Those among layers whose paths agree up to `start`. A module of one part is that part."""
    found = []
    for _, run in groupby(named, lambda each: each[0][:-1][start : start + 1]):
        members = list(run)
        path = _shared(*(path[:-1] for path, _ in members))
        if len(members) == 1 or len(path) <= start:
            found += [_Module(path, [layer], []) for path, layer in members]
        else:
            found.append(_Module(path, [each for _, each in members], _modules(members, len(path))))
    return found[0].parts if not start and len(found) == 1 and found[0].parts else found


class _Folding:
    def __init__(self, findings: Sequence[Finding]) -> None:
        errors = (each for each in findings if each.severity is Severity.ERROR)
        self._at_fault = {name for each in errors for name in (each.node, *each.causes)}
        self._warned_of = {each.node for each in findings if each.severity is Severity.WARNING}

    def rows(
        self, modules: list[_Module], depth: int, above: _Path = (), level: int = 0
    ) -> Iterator[Row]:
        """Of like blocks in a row, at most the first is opened."""

        def row(run: list[_Module], is_heading: bool = False) -> Row:
            layers = [layer for each in run for layer in each.layers]
            return Row(_written(run, ()), _written(run, above), level, layers, len(run), is_heading)

        for _, like in groupby(modules, self._likeness):
            first, *rest = run = list(like)
            is_marked = first.holds(self._at_fault) or first.holds(self._warned_of)
            if first.parts and (level + 1 < depth or is_marked):
                yield row([first], is_heading=True)
                yield from self.rows(first.parts, depth, first.path, level + 1)
                run = rest
            if run:
                yield row(run)

    def _likeness(self, module: _Module) -> object:
        if not module.parts or module.holds(self._at_fault):
            return id(module)
        return [
            (each.step.node.type, each.shapes, each.parameters, [f.rule for f in each.findings])
            for each in module.layers
        ]


def _written(run: list[_Module], above: _Path) -> str:
    """`blocks.1 to 11`, for several."""
    first, last = run[0].path, run[-1].path
    name = "".join(first[len(above) :]).strip("./_") or "".join(first)
    end = "".join(last[len(_shared(first, last)) :]).strip("./_")
    return f"{name} to {end}" if end else name
