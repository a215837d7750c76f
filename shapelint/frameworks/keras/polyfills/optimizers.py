"""An optimizer only counts its steps, by which scripts decide when to draw samples or to test."""

from typing import Any

from ...intrinsics import native


class _Optimizer:
    __lacks__ = "*"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    @property
    def iterations(self) -> Any:
        return native.varies("it depends on the step", object)

    def apply_gradients(self, *args: Any, **kwargs: Any) -> Any:
        return self.iterations


Adam = AdamW = Adadelta = Adagrad = Adamax = Nadam = RMSprop = SGD = _Optimizer
