"""`types`."""

from typing import Any


class SimpleNamespace:
    def __init__(self, /, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def __eq__(self, other: Any) -> Any:
        return type(other) is type(self) and vars(self) == vars(other)


MappingProxyType = dict
