"""What the user's code did, so that a finding can point at the lines that led to it."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable

from shapelint.tracing.recorder import Array

from .code import Located
from .values import Frame, Instance, Value

_MOST_FRAMES = 64  # of one statement
_LONGEST_ROW = 8


class History:
    """Tensors go by their names in the trace."""

    def __init__(self) -> None:
        self.statements: dict[ast.stmt, list[Frame]] = {}
        self.makers: dict[str, dict[Located, Frame]] = defaultdict(dict)  # the calls that gave it
        self.holders: dict[str, dict[Located, Frame]] = defaultdict(dict)  # where it was passed on
        self.operands: dict[tuple[Located, Frame], dict[str, None]] = defaultdict(dict)
        self.takers: dict[int, dict[Located, Frame]] = defaultdict(dict)  # objects made of a number

    def ran(self, statement: ast.stmt, frame: Frame) -> None:
        frames = self.statements.setdefault(statement, [frame])
        if frames[-1] is not frame and len(frames) < _MOST_FRAMES:
            frames.append(frame)

    def passed(self, node: Located, frame: Frame, values: Iterable[Value]) -> None:
        for each in _parts(values):
            if type(each) is Array:
                self.holders[each.name][node] = frame
                self.operands[node, frame][each.name] = None

    def called(self, node: ast.Call, frame: Frame, given: list[Value], result: Value) -> None:
        if type(result) is Array:
            self.makers[result.name][node] = frame
        elif type(result) is Instance:
            for each in _parts(given):
                if type(each) is int:
                    self.takers[each][node] = frame


def _parts(values: Iterable[Value]) -> list[Value]:
    found: list[Value] = []
    for each in values:
        found += each[:_LONGEST_ROW] if isinstance(each, tuple | list) else (each,)
    return found
