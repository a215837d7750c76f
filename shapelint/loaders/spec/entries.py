"""Reading the entries of `layers:` into layers and blocks, before any is connected."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from shapelint.errors import LoadError
from shapelint.frameworks.layers.kinds import COUNT, SHAPE, TEXT, Kind, Unfit, one_or_more
from shapelint.frameworks.layers.layer import WRAPPED, Layer, LayerType, abridged
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph import DeclaredShape, Framework, Origin
from shapelint.limits import MAX_NESTING, MAX_REPEAT
from shapelint.source import Span
from shapelint.tracing.builder import check_node_count

from .arithmetic import evaluate
from .document import Items, Table
from .vocabulary import (
    BLOCK_TYPES,
    ENTRY_KEYS,
    advice,
    argument_names,
    nearest,
    nearest_type,
    plain,
    types,
)

_Value = TypeVar("_Value")

_NAMES = one_or_more(TEXT, most=10_000)
_NAMES.description = "a name, or a list of names"
_BLOCK = LayerType(lambda call: call.expose(call.inputs))
_MISPLACED = {
    "input_shape": "put the shape, with the batch first, in `input:` at the top",
    "bottom": "name the layers that it reads in `from`",
    "top": "a layer's output goes by its `name`",
    "input": "name the layers that it reads in `from`",
    "inputs": "name the layers that it reads in `from`",
}


class Entry(NamedTuple):
    """One item of a `layers:` list. A block's own layer only names the output of its body."""

    layer: Layer
    name: str | None
    sources: tuple[str, ...]
    sources_line: int
    expect: DeclaredShape | None
    repeat: int
    body: tuple[Entry, ...]


class Context(NamedTuple):
    """What an entry inherits from the spec and the blocks around it."""

    framework: Framework
    variables: Mapping[str, object] = {}
    ignore: frozenset[str] = frozenset()
    depth: int = 0

    def within(self, table: Table) -> Context:
        """This context, with the variables and the silenced rules that `table` adds."""
        if self.depth > MAX_NESTING:
            raise LoadError(f"blocks are nested over {MAX_NESTING} deep, the limit", table.line)
        variables = self.variables
        if (bound := table.get("with")) is not None:
            if not isinstance(bound, Table):
                raise LoadError("with must be a mapping, such as {width: 64}", table.lines["with"])
            variables = {**variables, **{key: self._scalar(bound, key) for key in bound}}
        ignore = self.ignore.union(_names(table, "ignore"))
        return Context(self.framework, variables, ignore, self.depth + 1)

    def read(self, table: Table, key: str, kind: Kind[_Value]) -> _Value | None:
        """The value of a key that may hold arithmetic; None if it is left out."""
        if table.get(key) is None:
            return None
        return _checked(table, key, kind, evaluate(table[key], self.variables, table.lines[key]))

    def _scalar(self, table: Table, key: str) -> object:
        value = evaluate(table[key], self.variables, table.lines[key])
        if isinstance(value, list | dict):
            raise LoadError(f"the variable {key} must be a number or a word", table.lines[key])
        return value


def read_entries(owner: Table, context: Context) -> tuple[Entry, ...]:
    """The entries under the `layers` of a spec or a block."""
    items, line = owner.get("layers"), owner.lines.get("layers", owner.line)
    if not isinstance(items, Items) or not items:
        raise LoadError("layers must list one layer or more, each after a `- `", line)
    check_node_count(len(items), line)
    entries = tuple(map(_read_entry, items, items.spans, [context] * len(items)))
    check_node_count(_size(entries), line)
    return entries


def check_keys(table: Table, known: Iterable[str], owner: str, listed: Iterable[str]) -> None:
    for key in table:
        if key not in known:
            if ":" in key or "=" in key:
                fix = "write `key: value`, with a colon and a space"
            else:
                listing = ", ".join(listed)
                otherwise = f"it takes {listing}" if listing else "remove it"
                fix = _MISPLACED.get(key) or advice(nearest(key, known), otherwise)
            raise LoadError(f"{owner} has no {abridged(key)}; {fix}", table.lines[key])


def _size(entries: tuple[Entry, ...]) -> int:
    return sum(entry.repeat * entry.layer.size for entry in entries)


def _read_entry(item: object, span: Span, context: Context) -> Entry:
    table = _as_table(item, span)
    context = context.within(table)
    body: tuple[Entry, ...] = ()
    if _is_block(table):
        check_keys(table, (*ENTRY_KEYS, "layers"), "a block", ENTRY_KEYS)
        body = read_entries(table, context)
        origin = Origin(context.framework, "Block", table.line, ignore=context.ignore)
        layer = Layer(_BLOCK, {}, origin, size=_size(body) + 1)
    else:
        layer = _read_layer(table, context)
    repeat = context.read(table, "repeat", COUNT) or 1
    if repeat > MAX_REPEAT:
        raise LoadError(f"repeat is above {MAX_REPEAT:,}, the limit", table.lines["repeat"])
    name = None if table.get("name") is None else _checked(table, "name", TEXT, table["name"])
    sources, expect = _names(table, "from"), context.read(table, "expect", SHAPE)
    return Entry(layer, name, sources, table.lines.get("from", span.line), expect, repeat, body)


def _as_table(item: object, span: Span) -> Table:
    if isinstance(item, Table):
        return item
    if not isinstance(item, str):
        raise LoadError("a layer is a type, or a mapping such as {type: ReLU}", span.line)
    table = Table(span)
    table["type"], table.lines["type"] = item, span.line
    return table


def _is_block(table: Table) -> bool:
    written = table.get("type") or BLOCK_TYPES[0]
    return "layers" in table and plain(str(written)) in map(plain, BLOCK_TYPES)


def _read_layer(table: Table, context: Context) -> Layer:
    written, kind = _read_type(table, context.framework)
    table = _without_groups(table)
    known = argument_names(kind)
    check_keys(table, known, written, (each.name_in(context.framework) for each in kind.parameters))
    arguments: dict[str, object] = {}
    given: dict[Parameter[object], str] = {}
    for name in table:
        if parameter := known[name]:
            if (first := given.setdefault(parameter, name)) != name:
                raise LoadError(f"{first} and {name} mean the same; keep one", table.lines[name])
            arguments[name] = _argument(table, name, parameter.kind, context)
        elif name not in ENTRY_KEYS and isinstance(table[name], str):
            arguments[name] = table[name]  # bears on no shape, but `diff` compares it
    origin = Origin(context.framework, written, table.line, ignore=context.ignore, call=table.span)
    size = 1 + _held(arguments)
    return Layer(kind, arguments, origin, argument_lines=table.lines, size=size, spans=table.spans)


def _read_type(table: Table, framework: Framework) -> tuple[str, LayerType]:
    written = table.get("type")
    if not isinstance(written, str):
        raise LoadError(f"this layer has no type; {_type_advice(table)}", table.line)
    if kind := types().get(plain(written)):
        return written, kind
    stem = written.partition("(")[0]
    if plain(stem) in types():
        fix = f"give its arguments as keys, as in {{type: {stem}, ...}}"
    elif plain(written) in ("input", "inputlayer", "data"):
        fix = _MISPLACED["input_shape"]
    else:
        fix = advice(nearest_type(written, framework), "see docs/layers.md for those there are")
    raise LoadError(f"unknown layer type {abridged(written)}; {fix}", table.lines["type"])


def _type_advice(table: Table) -> str:
    for key in table:
        if plain(key) in types() and key[0].isupper():
            return f"write `type: {key}`, with its arguments beside it"
        if key.startswith("type") and key != "type":
            return "write `type: NAME`, with a colon and a space"
        if key not in ENTRY_KEYS and (meant := nearest(key, ["type", "layers"])):
            return f"did you mean {meant} for {abridged(key)}?"
    return "add one, such as `type: ReLU`"


def _without_groups(table: Table) -> Table:
    """Caffe groups its arguments, as in `convolution_param: {num_output: 20}`."""
    if not any(key.endswith("_param") for key in table):
        return table
    flat = Table(table.span)
    for key, value in table.items():
        group = value if key.endswith("_param") and isinstance(value, Table) else None
        for name in [key] if group is None else group:
            source = table if group is None else group
            if name in flat:
                raise LoadError(f"{name} is given twice; remove one", source.lines[name])
            flat.adopt(source, name)
    return flat


def _argument(table: Table, name: str, kind: Kind[object], context: Context) -> object:
    value, line = table[name], table.lines[name]
    if kind is WRAPPED and value is not None:
        return _read_layer(_as_table(value, table.spans.get(name, table.span)), context)
    if name in ("cells", "layers") and isinstance(value, Items):
        return [
            _read_layer(_as_table(*each), context) for each in zip(value, value.spans, strict=True)
        ]
    if isinstance(value, Table) and "dim" in value:
        return {**value, "dim": evaluate(value["dim"], context.variables, line)}
    return evaluate(value, context.variables, line)


def _held(arguments: Mapping[str, object]) -> int:
    """How many layers a wrapper's arguments hold."""
    values = [v for each in arguments.values() for v in (each if type(each) is list else [each])]
    return sum(2 * value.size for value in values if isinstance(value, Layer))


def _names(table: Table, key: str) -> tuple[str, ...]:
    """A list of names, which may also be written `a, b`."""
    value = table.get(key)
    if isinstance(value, str):
        value = [name.strip() for name in value.split(",")]
    return () if value is None else _checked(table, key, _NAMES, value)


def _checked(table: Table, key: str, kind: Kind[_Value], value: object) -> _Value:
    try:
        return kind.parse(value)
    except Unfit:
        cause = f"{key} must be {kind.description}, not {abridged(value)}"
        raise LoadError(cause, table.lines[key]) from None
