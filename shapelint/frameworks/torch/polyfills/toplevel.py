"""The names directly under `torch` that are no tensor functions."""

from typing import Any

from ...intrinsics import native


class device:  # noqa: N801
    """There is one, since no shape depends on which it is."""

    __immutable__ = True

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return _DEVICE

    @property
    def type(self) -> Any:
        return native.varies("it depends on the machine", str)

    index = type

    def __eq__(self, other: Any) -> Any:
        return native.varies("it depends on the machine", bool)

    def __repr__(self) -> Any:
        return "cpu" if native.is_in_library() else native.varies("it depends on the machine", str)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass


_DEVICE = object.__new__(device)


class no_grad:  # noqa: N801
    """A manager or decorator that changes no shape."""

    __lacks__ = "*"

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return args[0] if args and native.is_function(args[0]) else object.__new__(cls)

    def __call__(self, function: Any) -> Any:
        return function

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> None:
        pass


enable_grad = inference_mode = set_grad_enabled = no_grad


class autocast(no_grad):  # noqa: N801
    def __init__(self, *args: Any, enabled: Any = True, **kwargs: Any) -> None:
        if enabled is not False and not any(each is False for each in args):
            native.mix_precision()


def compile(model: Any = None, **options: Any) -> Any:
    native.stored.may_be_wrapped(model, "_orig_mod.")
    return compile if model is None else model


def _assert(condition: Any, message: str) -> None:
    assert condition, message


def _check(cond: Any, message: Any = None) -> None:
    assert cond, message and message()


def is_grad_enabled(*args: Any) -> Any:
    return native.unknown("it depends on how the program is run", bool)


is_autocast_enabled = is_inference_mode_enabled = is_grad_enabled


def get_default_dtype() -> Any:
    return native.weight().dtype


class finfo:  # noqa: N801
    __lacks__ = "*"

    def __init__(self, dtype: Any = None) -> None:
        self.min = self.max = self.eps = self.tiny = native.unknown("it depends on the type", float)


class iinfo:  # noqa: N801
    __lacks__ = "*"

    def __init__(self, dtype: Any = None) -> None:
        self.min = self.max = native.unknown("it depends on the type", int)


class _ValuesAndIndices(tuple[Any, ...]):
    values = property(lambda self: self[0])
    indices = property(lambda self: self[1])
