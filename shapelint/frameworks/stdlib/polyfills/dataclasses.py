"""`dataclasses`."""

import copy
from typing import Any

from ...intrinsics import native

MISSING = object()
KW_ONLY = object()


class InitVar:
    pass


class Field:
    def __init__(
        self,
        *,
        default: Any = MISSING,
        default_factory: Any = MISSING,
        init: bool = True,
        kw_only: Any = MISSING,
        **options: Any,
    ) -> None:
        self.default, self.default_factory, self.init, self.kw_only = (
            default,
            default_factory,
            init,
            kw_only,
        )
        self.metadata, self.compare, self.repr = (
            options.get("metadata") or {},
            options.get("compare", True),
            True,
        )
        self.name = self.type = ""


field = Field


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    eq: bool = True,
    order: bool = False,
    frozen: bool = False,
    kw_only: bool = False,
    **options: Any,
) -> Any:
    if cls is None:
        return lambda cls: dataclass(
            cls, init=init, eq=eq, order=order, frozen=frozen, kw_only=kw_only
        )
    found: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        found.update(getattr(base, "__dataclass_fields__", {}))
    for name, annotation in cls.__annotations__.items():
        kw_only = kw_only or "KW_ONLY" in annotation
        if "ClassVar" not in annotation and "KW_ONLY" not in annotation:
            found[name] = _declare(cls, name, annotation, kw_only)
    cls.__dataclass_fields__ = found
    positional = tuple(name for name, each in found.items() if each.init and not each.kw_only)
    setattr(cls, "__match_args__", positional)  # noqa: B010 (mypy refuses the assignment)
    cls.__immutable__ = frozen
    methods = {
        "__init__": init and _initialiser(cls),
        "__eq__": eq and _equal,
        "__hash__": frozen and _hash,
        "__lt__": order and _less,
        "__repr__": _written,
    }
    for name, method in methods.items():
        if method and not native.defines(cls, name):
            setattr(cls, name, method)
    return cls


def _declare(cls: Any, name: str, annotation: str, kw_only: bool) -> Field:
    value = getattr(cls, name, MISSING)
    made = value if native.defines(cls, name) and type(value) is Field else Field(default=value)
    made.name, made.type = name, annotation
    made.kw_only = kw_only if made.kw_only is MISSING else made.kw_only
    if made is value and made.default is MISSING:
        delattr(cls, name)
    elif made is value:
        setattr(cls, name, made.default)
    return made


def _initialiser(cls: Any) -> Any:
    found, positional = cls.__dataclass_fields__, cls.__match_args__
    # Most classes only store their arguments, which takes no step for each field.
    is_plain = not hasattr(cls, "__post_init__") and not native.defines(cls, "__setattr__")
    is_plain = is_plain and len(cls.__mro__) == 2 and not cls.__immutable__
    defaults, needed = {}, set()
    for name, each in found.items():
        defaults[name] = each.default
        is_plain = is_plain and each.init and type(each.default) is not property
        is_plain = is_plain and "InitVar" not in each.type
        if each.default is MISSING:
            needed.add(name)
    cls.__plain_fields__ = is_plain and (cls, list(found))

    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:  # noqa: N807
        given = dict(zip(positional, args, strict=False), **kwargs)
        if is_plain and type(self) is cls and not args and needed <= set(given) <= set(found):
            vars(self).update(defaults, **given)
            return
        passed_on = []
        for name, each in found.items():
            if name in given:
                value = given.pop(name)
            elif each.default_factory is not MISSING:
                value = each.default_factory()
            elif each.default is not MISSING:
                value = each.default
            elif each.init:
                raise TypeError(f"{cls.__name__} lacks its argument {name}")
            else:
                continue
            if "InitVar" in each.type:
                passed_on.append(value)
            else:
                (object.__setattr__ if cls.__immutable__ else setattr)(self, name, value)
        if given or len(args) > len(positional):
            raise TypeError(f"{cls.__name__} gets arguments that it does not take")
        if hasattr(self, "__post_init__"):
            self.__post_init__(*passed_on)

    return __init__


def fields(value: Any) -> Any:
    return tuple(each for each in value.__dataclass_fields__.values() if "InitVar" not in each.type)


def is_dataclass(value: Any) -> bool:
    return hasattr(value, "__dataclass_fields__")


def _values(value: Any) -> Any:
    return tuple(getattr(value, each.name) for each in fields(value) if each.compare)


def _equal(self: Any, other: Any) -> Any:
    return _values(self) == _values(other) if type(other) is type(self) else NotImplemented


def _less(self: Any, other: Any) -> Any:
    return _values(self) < _values(other)


def _hash(self: Any) -> int:
    return len(fields(self))


def _written(self: Any) -> str:
    parts = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self))
    return f"{type(self).__name__}({', '.join(parts)})"


def replace(value: Any, /, **changes: Any) -> Any:
    if getattr(value, "__plain_fields__", None) == (type(value), list(vars(value))):
        return type(value)(**{**vars(value), **changes})
    return type(value)(
        **{**{f.name: getattr(value, f.name) for f in fields(value) if f.init}, **changes}
    )


def asdict(value: Any) -> Any:
    if is_dataclass(value):
        return {each.name: asdict(getattr(value, each.name)) for each in fields(value)}
    return type(value)(map(asdict, value)) if type(value) in (list, tuple) else copy.deepcopy(value)


def astuple(value: Any) -> Any:
    return tuple(getattr(value, each.name) for each in fields(value))
