"""`weakref`. Nothing is ever collected."""

from typing import Any

WeakKeyDictionary = WeakValueDictionary = dict
WeakSet = set


def ref(value: Any, callback: Any = None) -> Any:
    return lambda: value


def proxy(value: Any, callback: Any = None) -> Any:
    return value
