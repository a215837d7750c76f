"""The lines of source behind a graph's tensors and settings."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterable, Mapping
from functools import cached_property

from shapelint.frameworks.origins import Arguments
from shapelint.frameworks.settings.keys import options_of
from shapelint.graph import Clue, Origin
from shapelint.inference import write_shape
from shapelint.python.boundary import is_private
from shapelint.python.code import Located
from shapelint.python.history import History
from shapelint.python.project import Project
from shapelint.python.values import Frame
from shapelint.source import Span
from shapelint.tracing.recorder import Array
from shapelint.tracing.tracer import Tracer

from .numbers import Numbers, value_of


class Clues:
    """A graph's `Sources`. `names` gives the graph's name for each tensor of the trace."""

    def __init__(
        self,
        history: History,
        project: Project,
        tracer: Tracer,
        names: Mapping[str, str],
    ) -> None:
        self._history, self._project, self._tracer, self._names = history, project, tracer, names
        self._numbers = Numbers(history, project.settings)

    def behind(self, origin: Origin, settings: Iterable[str] = ()) -> list[Clue]:
        if not isinstance(arguments := origin.settings, Arguments):
            return []
        nodes = [arguments.nodes[each] for each in settings if each in arguments.nodes]
        given = _operands(self._test_of(arguments.call))
        nodes = nodes or [e for e in given if type(value_of(e, arguments.frame)) is not bool]
        return self._public(self._numbers.behind(nodes, arguments.frame))

    def factors(self, origin: Origin, size: int) -> tuple[int, ...]:
        if isinstance(arguments := origin.settings, Arguments):
            for node in (n for each in _operands(arguments.call) for n in ast.walk(each)):
                values = [value_of(each, arguments.frame) for each in _multiplied(node)]
                numbers = tuple(each for each in values if type(each) is int)
                if len(numbers) == len(values) > 1 and math.prod(numbers) == size:
                    return numbers
        return ()

    def mentioned(self, origin: Origin) -> list[str]:
        if origin.definition or not isinstance(arguments := origin.settings, Arguments):
            return []
        nodes = (n for each in _operands(self._test_of(arguments.call)) for n in ast.walk(each))
        values = (
            value_of(each, arguments.frame)
            for each in nodes
            if isinstance(each, ast.Name | ast.Attribute)
        )
        names = (self._names.get(each.name) for each in values if type(each) is Array)
        return [*dict.fromkeys(filter(None, names))]

    def _test_of(self, node: Located) -> Located:
        """The `if` that leads to a `raise`."""
        tests = self._history.statements if isinstance(node, ast.Raise) else ()
        return next(
            (e for e in tests if isinstance(e, ast.If) and node in (*e.body, *e.orelse)), node
        )

    def makers(self, tensor: str, label: str) -> list[list[Clue]]:
        calls = (self._history.makers.get(each, {}) for each in self._traced(tensor))
        return self._with_numbers({n: f for each in calls for n, f in each.items()}, label)

    def weights(self, origin: Origin) -> list[list[Clue]]:
        if origin.definition or not isinstance(arguments := origin.settings, Arguments):
            return []
        names = self._history.operands.get((arguments.call, arguments.frame), ())
        found, tracer = [], self._tracer
        for name in (each for each in names if each in tracer.constants or each not in self._names):
            if tracer.is_fed(weight := tracer.tensor(name)):
                continue
            label = f"this makes {write_shape(weight.sizes)}"
            found += self._with_numbers(self._history.makers.get(name, {}), label)
        return found

    def takers(self, size: int, label: str) -> list[list[Clue]]:
        calls = self._history.takers.get(size, {})
        return self._with_numbers(
            {n: f for n, f in calls.items() if not (_builds_layer(f) or _is_option(n))}, label
        )

    def holders(self, tensor: str) -> list[Span]:
        places = (self._history.holders.get(each, {}) for each in self._traced(tensor))
        clues = [Clue(f.code.span(n), "") for each in places for n, f in each.items()]
        return [each.span for each in reversed(self._public(clues))]

    def built_on(self, origin: Origin) -> str | None:
        own = origin.settings
        return self._names.get(own.built_on) if isinstance(own, Arguments) else None

    def sample(self, batch: str) -> str | None:
        return next(filter(None, map(self._names.get, self._traced(batch)[1:])), None)

    def _traced(self, tensor: str) -> list[str]:
        """With the sample, if it is a batch."""
        name = self._reversed.get(tensor, "")
        return [name, self._tracer.samples[name]] if name in self._tracer.samples else [name]

    @cached_property
    def _reversed(self) -> dict[str, str]:
        return {shown: traced for traced, shown in self._names.items()}

    def _with_numbers(self, calls: Mapping[Located, Frame], label: str) -> list[list[Clue]]:
        found = (
            [Clue(frame.code.span(node), label), *self._numbers.behind(_operands(node), frame)]
            for node, frame in calls.items()
        )
        return [*filter(None, map(self._public, found))]

    def _public(self, clues: Iterable[Clue]) -> list[Clue]:
        return [each for each in clues if not is_private(each.span.file, self._project.root)]


def _operands(node: Located) -> list[ast.expr]:
    match node:
        case ast.Call(_, args, keywords):
            return [*args, *(each.value for each in keywords)]
        case ast.Assert(test) | ast.If(test) | (ast.expr() as test):
            return [test]
    return []


def _multiplied(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return [*_multiplied(node.left), *_multiplied(node.right)]
    return [node] if isinstance(node, ast.expr) else []


def _is_option(node: Located) -> bool:
    return isinstance(node, ast.Call) and any(options_of(node))


def _builds_layer(frame: Frame) -> bool:
    owners = frame.function.owner if frame.function else ()
    return any("__is_layer__" in cls.attributes for owner in owners for cls in owner.mro)
