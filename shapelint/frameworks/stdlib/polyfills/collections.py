"""`collections`."""

from typing import Any

from ...intrinsics import native


class OrderedDict(dict[Any, Any]):
    def copy(self) -> Any:
        return type(self)(self)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        moved = {key: self.pop(key)}
        entries = {**self, **moved} if last else {**moved, **self}
        self.clear()
        dict.update(self, entries)


class defaultdict(dict[Any, Any]):  # noqa: N801
    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.default_factory = default_factory

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value


class Counter(dict[Any, Any]):
    def __init__(self, items: Any = ()) -> None:
        self.update(items)

    def update(self, items: Any = ()) -> None:  # type: ignore[override]
        for key in items:
            self[key] += items[key] if isinstance(items, dict) else 1

    def __missing__(self, key: Any) -> int:
        return 0


class UserDict(dict[Any, Any]):
    @property
    def data(self) -> Any:
        return self


class deque(list[Any]):  # noqa: N801
    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        self.maxlen = maxlen
        self.extend(iterable)

    def append(self, item: Any) -> None:
        self.extend([item])

    def extend(self, items: Any) -> None:
        super().extend(items)
        if self.maxlen is None:
            return
        if native.is_known(self):
            del self[: max(len(self) - self.maxlen, 0)]
        else:
            members = self[1:]  # any number of them, since the oldest may be dropped
            self.clear()
            super().extend(members)

    def appendleft(self, item: Any) -> None:
        self.insert(0, item)
        if self.maxlen is not None:
            del self[self.maxlen :]

    def extendleft(self, items: Any) -> None:
        for item in items:
            self.appendleft(item)

    def popleft(self) -> Any:
        return self.pop(0)


class _NamedTuple(tuple[Any, ...]):
    _fields: Any
    _field_defaults: Any

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        given = {**cls._field_defaults, **dict(zip(cls._fields, args, strict=False)), **kwargs}
        if len(args) > len(cls._fields) or len(given) != len(cls._fields):
            raise TypeError(f"{cls.__name__} takes {cls._fields}")
        return tuple.__new__(cls, [given[name] for name in cls._fields])

    @classmethod
    def _make(cls, items: Any) -> Any:
        return cls(*items)

    def _asdict(self) -> Any:
        return dict(zip(self._fields, self, strict=False))

    def _replace(self, /, **changes: Any) -> Any:
        return type(self)(**{**self._asdict(), **changes})

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self._asdict().items())})"
        )


def _field(at: int) -> Any:
    return property(lambda self: tuple.__getitem__(self, at))


def namedtuple(
    typename: str,
    field_names: Any,
    *,
    rename: bool = False,
    defaults: Any = None,
    module: Any = None,
) -> Any:
    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names
    fields = tuple(names)
    members: Any = {name: _field(at) for at, name in enumerate(fields)}
    members["_fields"] = members["__match_args__"] = fields
    members["_field_defaults"] = dict(zip(fields[::-1], tuple(defaults or ())[::-1], strict=False))
    return type(typename, (_NamedTuple,), members)
