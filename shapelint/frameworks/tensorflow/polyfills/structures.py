"""Tensors in lists, tuples and dicts."""

from typing import Any

from ...intrinsics import native


def as_tuple(like: Any, items: Any) -> Any:
    """A named tuple keeps its class."""
    return type(like)(*items) if hasattr(like, "_fields") else tuple(items)


def mapped(function: Any, value: Any) -> Any:
    if native.is_unknown(value) or value is None:
        return value
    if isinstance(value, dict):
        return {key: mapped(function, each) for key, each in value.items()}
    if isinstance(value, list):
        return [mapped(function, each) for each in value]
    if isinstance(value, tuple):
        return as_tuple(value, [mapped(function, each) for each in value])
    return function(value)


def flattened(value: Any) -> Any:
    """A dict's go by sorted key."""
    if native.is_unknown(value) or not isinstance(value, (dict, list, tuple)):
        return [value]
    items = [value[key] for key in sorted(value)] if isinstance(value, dict) else value
    return [leaf for each in items for leaf in flattened(each)]


def packed(like: Any, leaves: Any) -> Any:
    """The structure of `like`, with the first of `leaves`, which it takes from that list."""
    if native.is_unknown(like) or not isinstance(like, (dict, list, tuple)):
        return leaves.pop(0)
    if isinstance(like, dict):
        found = {key: packed(like[key], leaves) for key in sorted(like)}
        return {key: found[key] for key in like}
    items = [packed(each, leaves) for each in like]
    return items if isinstance(like, list) else as_tuple(like, items)


def with_rows(value: Any, rows: Any, label: str = "batch") -> Any:
    """An array with another first axis."""
    if not native.has_rank(value) or not native.sizes(value):
        return native.unknown("the shape of the data is not known")
    return native.labelled(label, "shaped", value, (rows, *native.sizes(value)[1:]), value)


def ranked_like(value: Any, source: Any) -> Any:
    """Data of which the first sizes alone are known, at the rank of the input that takes it."""
    if not native.has_first_sizes(value) or not native.has_rank(source):
        return native.ranked(value)
    return native.ranked(native.another(value), len(native.sizes(source)))
