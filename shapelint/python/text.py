"""Turning values into text: `str`, `repr`, f-strings, `format` and `%`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from shapelint.tracing.recorder import Dim
from shapelint.tracing.unknown import Kind, Undecided, Unknown

from .attributes import get_attribute, special
from .costs import weigh
from .machine import MAX_ITEMS, Machine
from .values import (
    MISSING,
    Class,
    Function,
    Instance,
    Keywords,
    Method,
    TensorShape,
    Value,
    gap_in,
    plain,
)

_ATOMS = (int, float, bool, complex, str, bytes, type(None), range, type(...))
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}"}
_PLACEHOLDER = re.compile(r"%(?:\((\w+)\))?([-#0 +]*+\d*+(?:\.\d++)?)([a-zA-Z%])")


def written(vm: Machine, value: Value, is_repr: bool = False) -> str:
    """Raises `Undecided` for a value that is not known."""
    if type(value) is not str:
        weigh(vm, value, walks_ranges=False)
    return _written(vm, value, is_repr)


def _written(vm: Machine, value: Value, is_repr: bool) -> str:
    if (why := value if type(value) is Unknown else gap_in(value)) is not None:
        raise Undecided(why.cause)
    if type(value) in _ATOMS or isinstance(value, Dim | Class):
        text = repr(value) if is_repr else str(value)
    elif isinstance(value, Instance | TensorShape):
        text = _instance(vm, value, is_repr)
    elif type(value) is dict:
        pairs = (f"{_written(vm, k, True)}: {_written(vm, v, True)}" for k, v in value.items())
        text = f"{{{', '.join(pairs)}}}"
    elif isinstance(value, list | tuple | set) and (brackets := _BRACKETS.get(type(value))):
        inner = ", ".join(_written(vm, each, True) for each in value)
        comma = "," * (type(value) is tuple and len(value) == 1)
        text = (
            f"{brackets[0]}{inner}{comma}{brackets[1]}"
            if value or type(value) is not set
            else "set()"
        )
    else:
        raise Undecided("the text of an object is not known")
    vm.spend()
    vm.allocate(len(text))
    return text


def _instance(vm: Machine, instance: Instance | TensorShape, is_repr: bool) -> str:
    for name in ("__repr__",) if is_repr else ("__str__", "__repr__"):
        if (method := special(vm, instance, name)) is not MISSING:
            return written(vm, plain(vm.call(method, [], {})))
    if plain(instance) is instance:
        raise Undecided("the text of an object is not known")
    return written(vm, plain(instance), is_repr)


def formatted(vm: Machine, value: Value, spec: str, conversion: str | None = None) -> str:
    if conversion:
        value = written(vm, value, conversion != "s")
    method = special(vm, value, "__format__") if type(value) is Instance else MISSING
    if type(method) is Method and type(method.function) is Function:
        return written(vm, vm.call(method, [spec], {}))
    if not spec:
        return written(vm, value)
    return _padded(vm, spec, lambda atom: format(atom, spec), value)


def _padded(vm: Machine, spec: str, write: Callable[[object], object], value: Value) -> str:
    for width in re.findall(r"\d+", spec):
        vm.allocate(int(width.lstrip("0")[:12] or 0))
    atom = value.value if type(value) is Dim else plain(value)
    try:
        return str(write(atom if type(atom) in _ATOMS else written(vm, value)))
    except (TypeError, ValueError, OverflowError) as error:
        raise Undecided(str(error)) from None


def format_text(vm: Machine, template: str, args: Sequence[Value], kwargs: Keywords) -> str:
    """`str.format`. The host only splits the template: a field's attributes are looked up here."""
    from string import Formatter

    parts, position, length = [], 0, 0
    for literal, field, spec, conversion in Formatter().parse(template):
        parts.append(literal)
        if field is None:
            continue
        first, *names = field.split(".")
        if "[" in field or "{" in (spec or ""):
            raise Undecided("a format field is too involved to follow", kind=Kind.BUDGET)
        value = kwargs[first] if first and not first.isdigit() else args[int(first or position)]
        position += not first
        for name in names:
            value = get_attribute(vm, value, name)
        parts.append(formatted(vm, value, spec or "", conversion))
        if (length := length + len(parts[-1])) > MAX_ITEMS:
            break
    vm.allocate(sum(map(len, parts)))
    return "".join(parts)


def interpolate(vm: Machine, template: str, values: Value) -> Value:
    """`template % values`."""
    pending = list(reversed(values)) if type(values) is tuple else [values]
    length = len(template)
    vm.copies(length + len(pending))

    def fill(match: re.Match[str]) -> str:
        nonlocal length
        key, spec, kind = match.groups()
        if kind == "%":
            return "%"
        if not pending or (key and (type(values) is not dict or key not in values)):
            raise Undecided("a format lacks a value")
        value = values[key] if key and type(values) is dict else pending.pop()
        if kind in "sra":
            value, kind = written(vm, value, kind != "s"), "s"
        text = _padded(vm, spec, lambda atom: f"%{spec}{kind}" % (atom,), value)
        length += len(text)
        vm.allocate(length if length > MAX_ITEMS else len(text))
        return text

    try:
        return _PLACEHOLDER.sub(fill, template)
    except Undecided as error:
        return vm.undecided(error, str)
