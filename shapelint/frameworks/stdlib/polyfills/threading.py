"""`threading`. A thread that waits for no other may run to its end as soon as it starts."""

from typing import Any

from ...intrinsics import native


class Thread:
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
        is_plain = type(self).run is Thread.run
        work = self._target if is_plain else self.run
        if native.may_wait(work):
            native.unknown("a thread that may wait is not followed")(
                work, self._args, self._kwargs, None if is_plain else self
            )
            return
        if native.varies("it is not known how far a thread has got", bool):
            self.run()
        native.may_call(work)  # it goes on beside what follows

    def join(self, timeout: Any = None) -> None:
        pass


class Lock:
    __lacks__ = "*"

    def __enter__(self) -> bool:
        return True

    def __exit__(self, *failure: Any) -> None:
        pass


RLock = Lock
