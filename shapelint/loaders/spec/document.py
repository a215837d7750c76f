"""YAML text becomes lists, tables and strings that remember their lines.

The tree is built from the parser's events, so nothing in the file can construct an object, and
every limit is met before the memory is spent. Scalars stay text: `N` and `no` are names here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from shapelint.errors import LoadError
from shapelint.limits import MAX_ALIASED_VALUES, MAX_NESTING, MAX_YAML_VALUES

from .tuples import as_yaml_lists

_NULLS = frozenset({"", "~", "null", "Null", "NULL", "None", "none"})
_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|seq|map|merge|python/tuple)")
# A block of layers takes two levels, and the innermost layer a few for its arguments.
_MAX_DEPTH = 2 * MAX_NESTING + 8
_TOO_MANY_VALUES = f"the file holds more than {MAX_YAML_VALUES:,} values, the limit"
_HINTS = {
    "mapping values are not allowed": "check the indentation, and that each key has its own line",
    "expected ',' or '}'": "look for a missing comma or }",
    "expected ',' or ']'": "look for a missing comma or ]",
    "expected key": "check the indentation",
    "expected '-'": "check the indentation",
    "expected ':'": "look for a missing colon, or a missing space after one",
    "cannot start any token": "remove any ``` fence, and quote a value that opens with @ or %",
    "end of stream": "look for a quote that is never closed",
}


class Table(dict[str, object]):
    """A mapping, with the line where it starts and that of each key."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}
        self.anchored: set[str] = set()  # the keys whose values define an anchor


class Items(list[object]):
    """A list, with the line of each item."""

    def __init__(self) -> None:
        self.lines: list[int] = []


def read_document(text: str) -> Table:
    if text.count("(") + text.count(",") > MAX_YAML_VALUES:
        raise LoadError(_TOO_MANY_VALUES)
    # Word processors and web pages leave these behind.
    text = text.translate(str.maketrans("\u00a0‘’“”−", " ''\"\"-", "\u200b\ufeff"))
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        documents = _Composer(yaml.parse(as_yaml_lists(text), loader)).documents()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.split("\n")) from error
    except yaml.YAMLError as error:
        control = re.search(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", text)
        line = control and text.count("\n", 0, control.start()) + 1
        raise LoadError("the file holds a control character; remove it", line) from error
    if len(documents) > 1:
        raise LoadError("a second YAML document starts here; keep one spec a file", documents[1][1])
    if not documents or not isinstance(documents[0][0], Table):
        raise LoadError("a spec is a mapping with the keys framework, input and layers", 1)
    return documents[0][0]


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str]) -> LoadError:
    problem, marks = error.problem or "", (error.problem_mark, error.context_mark)
    found, opened = (min(mark.line, len(lines) - 1) if mark else 0 for mark in marks)
    if re.match(r"[ -]*\t", lines[found]):
        return LoadError("this line is indented with a tab; YAML takes only spaces", found + 1)
    hint = next((f"; {hint}" for cue, hint in _HINTS.items() if cue in problem), "")
    # An unclosed bracket or quote is noticed only further down.
    is_late = re.search("flow (mapping|sequence)|simple key|quoted", error.context or "")
    return LoadError(f"invalid YAML: {problem}{hint}", (opened if is_late else found) + 1)


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


class _Composer:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[object, int, int]] = {}  # value, its count, its depth
        self._count = 0  # of values, with aliases expanded
        self._aliased = 0
        self._deepest = 0

    def documents(self) -> list[tuple[object, int]]:
        """Each document that is not empty, with its line."""
        found = [
            (self._value(event, 0), _line(event))
            for event in self._events
            if isinstance(event, yaml.NodeEvent)
        ]
        return [(value, line) for value, line in found if value is not None]

    def _value(self, event: yaml.Event, depth: int) -> object:
        assert isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        tag = getattr(event, "tag", None)
        if tag and not _TAGS.fullmatch(tag):
            raise LoadError(f"a spec takes no YAML tags, and this is {tag}", _line(event))
        count, deepest, self._deepest = self._count, self._deepest, 0
        self._grow(1, depth, event)
        value: object
        if isinstance(event, yaml.ScalarEvent):
            value = None if event.value in _NULLS and not event.style else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._items(depth + 1)
        else:
            value = self._table(_line(event), depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - count, self._deepest - depth
        self._deepest = max(self._deepest, deepest)
        return value

    def _alias(self, event: yaml.AliasEvent, depth: int) -> object:
        if event.anchor not in self._anchors:
            cause = (
                f"*{event.anchor} names no anchor that ends above it; define &{event.anchor} first"
            )
            raise LoadError(cause, _line(event))
        value, count, height = self._anchors[event.anchor]
        self._aliased += count
        if self._aliased > MAX_ALIASED_VALUES:
            cause = f"aliases expand to more than {MAX_ALIASED_VALUES:,} values, the limit"
            raise LoadError(cause, _line(event))
        self._grow(count, depth + height, event)
        return value

    def _grow(self, count: int, depth: int, event: yaml.Event) -> None:
        self._count += count
        self._deepest = max(self._deepest, depth)
        if self._count > MAX_YAML_VALUES:
            raise LoadError(_TOO_MANY_VALUES, _line(event))
        if depth > _MAX_DEPTH:
            raise LoadError(f"the YAML is nested over {_MAX_DEPTH} deep, the limit", _line(event))

    def _items(self, depth: int) -> Items:
        items = Items()
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.lines.append(_line(event))
            items.append(self._value(event, depth))
        return items

    def _table(self, line: int, depth: int) -> Table:
        table = Table(line)
        bases: list[object] = []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key, anchors = self._value(event, depth), len(self._anchors)
            value = self._value(next(self._events), depth)
            if key == "<<":
                bases += value if isinstance(value, Items) else [value]
                continue
            if not isinstance(key, str):
                raise LoadError(
                    "a key must be a name; look for a stray comma or bracket", _line(event)
                )
            if key in table:
                cause = f"{key} is given twice, here and on line {table.lines[key]}; remove one"
                hint = ", or start a new layer with `- `" if key in ("type", "name") else ""
                raise LoadError(cause + hint, _line(event))
            table[key], table.lines[key] = value, _line(event)
            if len(self._anchors) > anchors:
                table.anchored.add(key)
        for base in bases:
            if not isinstance(base, Table):
                raise LoadError("<< merges a mapping, as in `<<: *defaults`", line)
            for key in (each for each in base if each not in table):
                table[key], table.lines[key] = base[key], base.lines[key]
        return table
