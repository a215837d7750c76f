"""`inspect`: signatures, by which libraries decide what to pass on."""

from typing import Any

from ...intrinsics import native


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)
    empty = object()

    def __init__(self, name: str, kind: int, *default: Any) -> None:
        self.name, self.kind, self._default = name, kind, default

    @property
    def default(self) -> Any:
        return self._default[0]() if self._default else self.empty


class Signature:
    empty = Parameter.empty

    def __init__(self, parameters: Any) -> None:
        self.parameters = {each[0]: Parameter(*each) for each in parameters}


def signature(function: Any) -> Any:
    return Signature(native.parameters(function))


def isclass(value: Any) -> bool:
    return isinstance(value, type)


def isfunction(value: Any) -> Any:
    return (
        native.is_function(value)
        if native.is_known(value)
        else native.unknown("a value is not known", bool)
    )
