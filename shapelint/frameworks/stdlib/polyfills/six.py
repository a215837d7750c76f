"""The names by which `six` gives the builtins of Python 3."""

import builtins
from typing import Any

PY2, PY3 = False, True
string_types, integer_types, text_type = (str,), (int,), str
range = xrange = builtins.range
zip, map, filter = builtins.zip, builtins.map, builtins.filter


def iteritems(table: Any) -> Any:
    return iter(table.items())


def iterkeys(table: Any) -> Any:
    return iter(table.keys())


def itervalues(table: Any) -> Any:
    return iter(table.values())
