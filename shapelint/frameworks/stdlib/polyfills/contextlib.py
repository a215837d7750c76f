"""`contextlib`. `__swallows__` tells the evaluator which exceptions a manager may catch."""

from typing import Any

from ...intrinsics import native


class AbstractContextManager:
    __swallows__: Any = ()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> Any:
        return None


class ContextDecorator:
    def __call__(self: Any, function: Any) -> Any:
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            with self._again():
                return function(*args, **kwargs)

        return wrapper

    def _again(self) -> Any:
        return self


class nullcontext(AbstractContextManager):  # noqa: N801
    def __init__(self, enter_result: Any = None) -> None:
        self._result = enter_result

    def __enter__(self) -> Any:
        return self._result


class suppress(AbstractContextManager):  # noqa: N801
    def __init__(self, *exceptions: Any) -> None:
        self.__swallows__ = exceptions

    def __exit__(self, *details: Any) -> Any:
        return details[0] is not None and issubclass(details[0], self.__swallows__)


class ExitStack(AbstractContextManager):
    def __init__(self) -> None:
        self._entered: list[Any] = []

    def enter_context(self, manager: Any) -> Any:
        self._entered.append(manager)
        return manager.__enter__()

    def __exit__(self, *details: Any) -> Any:
        for manager in reversed(self._entered):
            manager.__exit__(None, None, None)


class _Generated(ContextDecorator):
    def __init__(self, function: Any, args: Any, kwargs: Any) -> None:
        self._call = function, args, kwargs
        self.__swallows__ = (BaseException,) if native.has_handler(function) else ()

    def _again(self) -> Any:
        return _Generated(*self._call)

    def __enter__(self) -> Any:
        function, args, kwargs = self._call
        self._steps = function(*args, **kwargs)
        return next(self._steps)

    def __exit__(self, *details: Any) -> Any:
        next(self._steps, None)
        return bool(self.__swallows__)


def contextmanager(function: Any) -> Any:
    return lambda *args, **kwargs: _Generated(function, args, kwargs)


class chdir:  # noqa: N801
    def __init__(self, path: Any) -> None:
        self.path = path

    def __enter__(self) -> None:
        self._before = native.system.enter_folder(self.path)

    def __exit__(self, *details: Any) -> None:
        native.system.return_to(self._before)
