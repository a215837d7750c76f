"""YAML text becomes lists, tables and strings that remember where they are written.

The tree is built from the parser's events, so nothing in the file can construct an object, and
every limit is met before the memory is spent. Scalars stay text: `N` and `no` are names here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from shapelint.errors import LoadError
from shapelint.limits import MAX_ALIASED_VALUES, MAX_NESTING, MAX_YAML_VALUES
from shapelint.source import Span

from .tuples import as_yaml_lists

_NULLS = frozenset({"", "~", "null", "Null", "NULL", "None", "none"})
_TAGS = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|seq|map|merge|python/tuple)")
# A block of layers takes two levels, and the innermost layer a few for its arguments.
_MAX_DEPTH = 2 * MAX_NESTING + 8
_TOO_MANY_VALUES = f"the file holds more than {MAX_YAML_VALUES:,} values, the limit"
_INVISIBLE = re.compile("[\u200b\ufeff]")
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
    """A mapping, with its own place, the line of each key and the span of each value."""

    def __init__(self, span: Span) -> None:
        self.span, self.line = span, span.line
        self.lines: dict[str, int] = {}
        self.spans: dict[str, Span] = {}  # only of the values that other text could replace
        self.anchored: set[str] = set()  # the keys whose values define an anchor

    def adopt(self, source: Table, key: str) -> None:
        """Take a key from another table, where it stays written."""
        self[key], self.lines[key] = source[key], source.lines[key]
        if key in source.spans:
            self.spans[key] = source.spans[key]


class Items(list[object]):
    """A list, with the span of each item."""

    def __init__(self) -> None:
        self.spans: list[Span] = []


def read_documents(text: str, path: str) -> list[Table]:
    """The documents that are mappings."""
    if text.count("(") + text.count(",") > MAX_YAML_VALUES:
        raise LoadError(_TOO_MANY_VALUES)
    # Word processors and web pages leave odd characters behind.
    shifted = {n for n, line in enumerate(text.split("\n"), 1) if _INVISIBLE.search(line)}
    text = _INVISIBLE.sub("", text).translate(str.maketrans("\u00a0‘’“”−", " ''\"\"-"))
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        return _Composer(yaml.parse(as_yaml_lists(text), loader), path, shifted).documents()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.split("\n")) from error
    except yaml.YAMLError as error:
        control = re.search(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", text)
        line = control and text.count("\n", 0, control.start()) + 1
        raise LoadError("the file holds a control character; remove it", line) from error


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
    def __init__(self, events: Iterator[yaml.Event], path: str, shifted: set[int]) -> None:
        self._events, self._path = events, path
        self._shifted = shifted  # the lines whose columns differ from the file's
        self._last: yaml.Event = yaml.StreamStartEvent()  # the latest event that covers text
        self._anchors: dict[str, tuple[object, int, int]] = {}  # value, its count, its depth
        self._count = 0  # of values, with aliases expanded
        self._aliased = 0
        self._deepest = 0

    def documents(self) -> list[Table]:
        found = (self._value(e, 0) for e in self._events if isinstance(e, yaml.NodeEvent))
        return [value for value in found if isinstance(value, Table)]

    def _span(self, first: yaml.Event) -> Span:
        """From `first` to the end of what has been read."""
        start, end = first.start_mark, self._last.end_mark or first.start_mark
        assert start and end
        return Span(self._path, start.line + 1, start.column + 1, end.line + 1, end.column + 1)

    def _scalar(self, event: yaml.ScalarEvent) -> str | None:
        before, after = self._last.end_mark, event.start_mark
        if event.value[:1] == "0" and before and after and after.index == before.index + 1:
            number = f"{getattr(self._last, 'value', '')},{event.value}"
            if re.fullmatch(r"\d{1,3},\d{3}", number):
                cause = f"{number} would be read as two numbers; write {number.replace(',', '')}"
                raise LoadError(cause, _line(event))
        self._last = event
        return None if event.value in _NULLS and not event.style else event.value

    def _close(self, end: yaml.Event) -> None:
        """A bracket ends a flow collection. A block one ends with its last value."""
        if end.start_mark and end.end_mark and end.end_mark.index > end.start_mark.index:
            self._last = end

    def _value(self, event: yaml.Event, depth: int) -> object:
        assert isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.AliasEvent):
            self._last = event
            return self._alias(event, depth)
        tag = getattr(event, "tag", None)
        if tag and not _TAGS.fullmatch(tag):
            raise LoadError(f"a spec takes no YAML tags, and this is {tag}", _line(event))
        count, deepest, self._deepest = self._count, self._deepest, 0
        self._grow(1, depth, event)
        value: object
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._items(depth + 1)
        else:
            value = self._table(event, depth + 1)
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
            items.append(self._value(event, depth))
            items.spans.append(self._span(event))
        self._close(event)
        return items

    def _table(self, start: yaml.Event, depth: int) -> Table:
        table = Table(self._span(start))
        bases: list[object] = []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key, anchors = self._value(event, depth), len(self._anchors)
            value = self._value(first := next(self._events), depth)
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
            elif self._can_replace(span := self._span(first), event):
                table.spans[key] = span
        self._close(event)
        table.span = self._span(start)
        for base in bases:
            if not isinstance(base, Table):
                raise LoadError("<< merges a mapping, as in `<<: *defaults`", table.line)
            for key in (each for each in base if each not in table):
                table.adopt(base, key)
        return table

    def _can_replace(self, value: Span, key: yaml.Event) -> bool:
        """Not where it is empty, or a list whose dashes stand under the key."""
        is_under = key.start_mark is not None and value.column <= key.start_mark.column + 1
        is_empty = (value.line, value.column) == (value.end_line, value.end_column)
        return not (is_under or is_empty or value.line in self._shifted)
