"""Which models a script has called, in whichever framework."""

from __future__ import annotations

from shapelint.python.values import Class, Instance


class Models:
    def __init__(self) -> None:
        self.called: list[Instance] = []  # from outside any other
        self.reached: set[Class] = set()  # those that got a tensor of known rank
        # Those that failed under an open condition. Their layers may disagree whatever they get.
        self.unproven: set[Class] = set()
