"""The abstract classes of `collections.abc`, `typing` and `numbers`."""

from typing import Any as _Any


def _having(*names: str) -> _Any:
    def hook(cls: _Any, other: _Any) -> _Any:
        return all(hasattr(other, name) for name in names)

    return classmethod(hook)


def _among(*kinds: type) -> _Any:
    return classmethod(lambda cls, other: issubclass(other, kinds))


class Iterable:
    __subclasshook__ = _having("__iter__")


class Iterator(Iterable):
    __subclasshook__ = _having("__iter__", "__next__")


class Generator(Iterator):
    __subclasshook__ = _having("__iter__", "__next__", "close")


class Hashable:
    __subclasshook__ = classmethod(lambda cls, other: not issubclass(other, (list, dict, set)))


class Sized:
    __subclasshook__ = _having("__len__")


class Collection(Iterable):
    __subclasshook__ = _having("__iter__", "__len__")


class Callable:
    __subclasshook__ = classmethod(
        lambda cls, other: any("__call__" in vars(c) for c in other.__mro__)
    )


class Sequence(Collection):
    __subclasshook__ = _among(list, tuple, str, bytes, range)

    def __iter__(self: _Any) -> _Any:
        return iter([self[at] for at in range(len(self))])


class MutableSequence(Sequence):
    __subclasshook__ = _among(list)


class Set(Collection):
    __subclasshook__ = _among(set, frozenset)


class Mapping(Collection):
    __subclasshook__ = _among(dict)

    def keys(self: _Any) -> _Any:
        return list(self)

    def values(self: _Any) -> _Any:
        return [self[key] for key in self]

    def items(self: _Any) -> _Any:
        return [(key, self[key]) for key in self]

    def __contains__(self: _Any, key: _Any) -> bool:
        return key in self.keys()

    def get(self: _Any, key: _Any, default: _Any = None) -> _Any:
        return self[key] if key in self else default  # noqa: SIM401 (this is `get`)


class MutableMapping(Mapping):
    __subclasshook__ = _among(dict)

    def update(self: _Any, other: _Any = (), /, **more: _Any) -> None:
        for key, value in dict(other, **more).items():
            self[key] = value


class Number:
    __subclasshook__ = _among(int, float, complex)


class Real(Number):
    __subclasshook__ = _among(int, float)


class Integral(Real):
    __subclasshook__ = _among(int)
