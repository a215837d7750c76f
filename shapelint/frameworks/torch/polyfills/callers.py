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
