"""`operator`. The arithmetic is native."""

from typing import Any


def getitem(container: Any, key: Any) -> Any:
    return container[key]


def neg(value: Any) -> Any:
    return -value


def itemgetter(*keys: Any) -> Any:
    return lambda value: value[keys[0]] if len(keys) == 1 else tuple(value[key] for key in keys)


def attrgetter(path: str) -> Any:
    def get(value: Any) -> Any:
        for name in path.split("."):
            value = getattr(value, name)
        return value

    return get


def methodcaller(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return lambda value: getattr(value, name)(*args, **kwargs)
