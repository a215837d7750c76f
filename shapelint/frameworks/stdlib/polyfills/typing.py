"""The parts of `typing` that have a meaning at run time."""

import collections
from typing import Any as _Any

TYPE_CHECKING = False


def cast(kind: _Any, value: _Any) -> _Any:
    return value


class _NamedTupleMeta(type):
    def __new__(mcs, name: str, bases: _Any, namespace: _Any) -> _Any:
        if not any(base.__name__ == "NamedTuple" for base in bases):
            return super().__new__(mcs, name, bases, namespace)
        fields = list(namespace.get("__annotations__", {}))
        defaults = [namespace.pop(field) for field in fields if field in namespace]
        make: _Any = collections.namedtuple
        return type(name, (make(name, fields, defaults=defaults),), namespace)


class NamedTuple(metaclass=_NamedTupleMeta):
    def __new__(cls, name: str, fields: _Any) -> _Any:
        make: _Any = collections.namedtuple
        return make(name, [field for field, _ in fields])


class TypedDict(dict[str, _Any]):
    pass


OrderedDict = collections.OrderedDict
