"""The machine, with its operations supplied."""

from __future__ import annotations

from . import builtins, calls, expressions, generators, statements
from .machine import Machine

__all__ = ["Interpreter", "builtins"]


class Interpreter(Machine):
    """What is left to say is where modules come from."""

    evaluate = expressions.evaluate
    execute = statements.execute
    assign = statements.assign
    call = calls.call
    generate = generators.generate
