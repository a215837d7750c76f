"""The parts of `torch.optim` and `torch.multiprocessing` that call the user's code."""

import threading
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


class Process(threading.Thread):
    def start(self) -> None:
        """The parent goes on as it was, whether or not the child ever ends."""
        if native.varies("it depends on the process", bool):
            self.run()
            raise SystemExit
