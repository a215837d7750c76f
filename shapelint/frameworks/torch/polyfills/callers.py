"""The parts of `torch.optim` and `torch.multiprocessing` that call the user's code."""

from typing import Any

from ...intrinsics import native


class LBFGS:
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def step(self, closure: Any) -> Any:
        return closure()

    def zero_grad(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return native.unknown("an optimiser's state is not followed")


def spawn(fn: Any, args: Any = (), *more: Any, **options: Any) -> None:
    fn(0, *args)


class Process:
    __lacks__ = "*"

    def __init__(
        self,
        group: Any = None,
        target: Any = None,
        name: Any = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: Any = None,
    ) -> None:
        self._target, self._args, self._kwargs = target, args, kwargs or {}

    def run(self) -> None:
        if self._target is not None:
            self._target(*self._args, **self._kwargs)

    def start(self) -> None:
        """The parent goes on as it was, whether or not the child ever ends."""
        if native.varies("it depends on the process", bool):
            self.run()
            raise SystemExit

    def join(self, timeout: Any = None) -> None:
        pass
