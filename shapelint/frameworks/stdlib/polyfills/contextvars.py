"""`contextvars`, with one context."""

from typing import Any


class ContextVar:
    def __init__(self, name: str, **options: Any) -> None:
        self.name, self._values = name, tuple(options.values())

    def get(self, *default: Any) -> Any:
        return (self._values or default)[0]

    def set(self, value: Any) -> Any:
        token, self._values = self._values, (value,)
        return token

    def reset(self, token: Any) -> None:
        self._values = token
