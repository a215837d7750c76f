"""The rows of an Ultralytics model file, as places in the user's code.

The library's own parser builds the model. From the moment it unpacks a row, the evaluator is in a
frame of the YAML file, so all that is made or refused has that row as its place.
"""

from __future__ import annotations

import ast
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from shapelint.errors import LoadError, NotAModel
from shapelint.frameworks.settings.documents import parse
from shapelint.python.calls import new_instance
from shapelint.python.code import Code, Owner
from shapelint.python.iteration import stream
from shapelint.python.machine import Machine, exception
from shapelint.python.native import frozen
from shapelint.python.values import (
    CLASSES,
    MISSING,
    SHAPE_ERROR,
    Builtin,
    Class,
    Frame,
    Instance,
    Thrown,
    Value,
)
from shapelint.tracing.recorder import Refused
from shapelint.tracing.unknown import Kind, Undecided

_PARTS = ("backbone", "head")
# What a row's own values cause. A name that is not found may be one that we do not model.
_SLIPS = ("TypeError", "IndexError", "SyntaxError")


class ModelFile(Code):
    is_settings = True

    @cached_property
    def body(self) -> list[ast.stmt]:
        return []

    @cached_property
    def rows(self) -> list[ast.Pass]:
        """A statement that does nothing, at the place of each. Raises `LoadError`."""
        import yaml

        try:
            top = yaml.compose(self.text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        except yaml.MarkedYAMLError as error:
            mark = error.context_mark or error.problem_mark
            raise LoadError(
                f"invalid YAML: {error.problem}", mark.line + 1 if mark else None
            ) from None
        except yaml.YAMLError:
            raise LoadError("the file holds a control character; remove it") from None
        entries = top.value if isinstance(top, yaml.MappingNode) else []
        parts = {k.value: part for k, part in entries if k.value in _PARTS}
        if len(parts) < 2 or not all(isinstance(e, yaml.SequenceNode) for e in parts.values()):
            raise NotAModel("not an Ultralytics model file, which has lists backbone and head")
        rows = [row for name in _PARTS for row in parts[name].value]
        for row in rows:
            kinds = [each.id for each in row.value] if row.id == "sequence" else []
            if kinds[1:] != ["scalar", "scalar", "sequence"]:
                message = "a row is [from, repeats, module, [arguments]]"
                raise LoadError(message, row.start_mark.line + 1)
        return list(map(self._place, rows))

    def note_failure(self, vm: Machine, frame: Frame, name: str, message: str) -> None:
        """It is an error where the parser or a constructor fails while a row is built."""
        is_read = vm.frame is not None and vm.frame.code.owner is not Owner.POLYFILL
        is_building = frame.caller is not None and not vm.tracer.scopes
        if name in _SLIPS and is_read and is_building and isinstance(frame.node, ast.Pass):
            _refuse(vm, f"{self.rows.index(frame.node)} cannot be built: {message} ({name})")

    def _place(self, row: Any) -> ast.Pass:
        (line, start), (last, end) = (
            (each.line + 1, len(self.lines[each.line][: each.column].encode()))
            for each in (row.start_mark, (row if row.flow_style else row.value[-1]).end_mark)
        )
        return ast.Pass(lineno=line, col_offset=start, end_lineno=last, end_col_offset=end)


class _Files(list[ModelFile]):
    """Those that one evaluation has read. A row holds only numbers, so that it can be copied."""


def settings_of(vm: Machine, path: str, text: str, owner: Owner) -> Value:
    """What the library's YAML reader gives. Raises `Undecided`."""
    files, file = vm.state(_Files), ModelFile(path, text, owner)
    data = frozen(vm, parse(vm, "yaml", text))
    try:
        numbers = iter(range(len(file.rows)))
    except LoadError as error:
        raise Undecided(f"{Path(path).name}: {error}", kind=Kind.FILE) from None
    files.append(file)

    def row(items: list[Value]) -> Instance:
        made = new_instance(vm, _ROW, items)
        made.attributes["place"] = len(files) - 1, next(numbers)
        return made

    return cast(Value, data | {name: [*map(row, data[name])] for name in _PARTS})


def _unpack(vm: Machine, row: Instance) -> Value:
    parser, items = vm.frame, cast(list[Any], row.payload)
    which, number = cast(tuple[int, int], row.attributes["place"])
    while parser is not None and parser.code.is_settings:
        parser = parser.caller
    if parser is not None and parser.function is not None:  # whose end restores the frame
        file = vm.state(_Files)[which]
        vm.frame = parser.placed(file, file.rows[number])
        _check(vm, number, items[0], items[2], parser)
    return stream(vm, iter(items))


def _check(vm: Machine, number: int, sources: int | list[int], module: str, parser: Frame) -> None:
    """The slips that the library meets as a failed look-up, which names no row."""
    listed = sources if isinstance(sources, list) else [sources]
    stray = [each for each in listed if type(each) is int and not -max(number, 1) <= each < number]
    is_known = type(module) is not str or not module.isidentifier() or module in parser.variables
    if stray:
        message = f"{number} takes row {stray[0]}, which does not come before it"
    elif is_known or vm.global_name(parser.module, module) is not MISSING:
        return
    else:
        message = f"{number} names {module}, which {parser.module.name} neither defines nor imports"
    _refuse(vm, message)


def _refuse(vm: Machine, message: str) -> None:
    literal = message.replace("{", "(").replace("}", ")")  # braces would stand for sizes
    try:
        vm.tracer.call("row", lambda: vm.tracer.refuse(literal, fault="graph"))
    except Refused:
        raise Thrown(exception(SHAPE_ERROR, message)) from None


_ROW = Class("list", (CLASSES[list],), {"__iter__": Builtin("__iter__", _unpack, True)})
