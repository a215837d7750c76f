"""What a subscript leaves of a shape that is known in part, whatever class the value has."""

from __future__ import annotations

from shapelint.tracing.recorder import Array, is_integer
from shapelint.tracing.unknown import OpenShape

from .values import Value


def after_subscript(shape: OpenShape, key: Value) -> OpenShape | None:
    """None unless the key stays among the axes that are known from the front."""
    if type(key) is Array and shape.kind and len(key.sizes or ()) == 1:  # it picks rows
        return shape._replace(front=(None, *shape.front[1:]), holds_for_parts=False)
    # A lone integer may name a table's column.
    is_place = is_integer(key) and not (shape.kind or shape.is_closed)
    if shape.holds_for_parts or is_place or not shape.front:
        return None
    rest, sizes = [*shape.front], list[Value]()
    for each in key if type(key) is tuple else (key,):
        if each is None:
            sizes.append(1)
        elif type(each) is slice and rest:
            is_whole = all(end is None for end in (each.start, each.stop, each.step))
            size = rest.pop(0)
            sizes.append(size if is_whole else None)
        elif is_integer(each) and rest:
            del rest[0]
        else:
            return None
    return shape._replace(front=(*sizes, *rest)) if sizes or rest else None
