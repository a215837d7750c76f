"""`functools`."""

from typing import Any

from ...intrinsics import native

_MISSING = object()


class partial:  # noqa: N801
    __immutable__ = True
    func: Any
    args: Any
    keywords: Any

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if type(func) is partial and native.is_known(func):
            func, args, keywords = func.func, func.args + args, {**func.keywords, **keywords}
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


def partialmethod(func: Any, /, *args: Any, **keywords: Any) -> Any:
    return lambda self, /, *more, **named: func(self, *args, *more, **{**keywords, **named})


def reduce(function: Any, items: Any, initial: Any = _MISSING) -> Any:
    pending = iter(items)
    result = next(pending) if initial is _MISSING else initial
    for item in pending:
        result = function(result, item)
    return result


def update_wrapper(wrapper: Any, wrapped: Any, *args: Any, **kwargs: Any) -> Any:
    if native.is_function(wrapped):
        wrapper.__name__, wrapper.__qualname__ = wrapped.__name__, wrapped.__qualname__
        wrapper.__module__ = wrapped.__module__
        for name, value in vars(wrapped).items():
            setattr(wrapper, name, value)
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, *args: Any, **kwargs: Any) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def cache(function: Any) -> Any:
    """A result is shared, so whoever changes it changes it for all."""
    results: dict[Any, Any] = {}

    def cached(*args: Any, **kwargs: Any) -> Any:
        key = args, tuple(kwargs.items())
        if not native.is_plain(key):
            return function(*args, **kwargs)
        if key not in results:
            results[key] = function(*args, **kwargs)
        return results[key]

    cached.cache_clear = results.clear  # type: ignore[attr-defined]
    return update_wrapper(cached, function)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return cache(maxsize) if native.is_function(maxsize) else cache


class cached_property:  # noqa: N801
    def __init__(self, func: Any) -> None:
        self.func = func

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        vars(instance)[self.func.__name__] = value = self.func(instance)
        return value


def total_ordering(cls: Any) -> Any:
    if native.defines(cls, "__lt__"):
        cls.__le__ = lambda self, other: self < other or self == other
    return cls


def singledispatch(default: Any) -> Any:
    return native.unknown("singledispatch is not modelled")
