"""What all parsers share: the words of the command line, and which options the script reads."""

from __future__ import annotations

import re
import shlex
from typing import cast

from shapelint.frameworks.stdlib.system import NO_ARGUMENTS
from shapelint.python.iteration import listed
from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.project_machine import ProjectMachine
from shapelint.python.values import Class, Value, gap_in
from shapelint.tracing.unknown import Kind, Undecided, Unknown

_MOST_WORDS = 1000
_BEARS_ON_NO_SHAPE = re.compile(
    r"epoch|seed|\blr\b|log|worker|thread|interval|port\b|gpu|cuda|device|patience|verbose|save|"
    r"print|iter|rank|warmup|dir|path|resume"
)


@native("native.options.words")
def _words(vm: Machine, arguments: Value, start: int = 0) -> Value:
    """A copy for a parser, to which arguments that were left out are none."""
    words = list(listed(vm, arguments))
    if (why := gap_in(words)) is not None and why.cause.reason == NO_ARGUMENTS:
        words.pop()
    if len(words) > _MOST_WORDS:
        raise Undecided(
            f"more than {_MOST_WORDS:,} arguments are past the budget", kind=Kind.BUDGET
        )
    if gap_in(words) is not None:
        frozen(vm, words)  # which says why
    texts: list[Value] = [str(each) for each in frozen(vm, words[start:])]
    return vm.fresh(texts)


@native("native.options.left_out")
def _left_out(vm: Machine, flag: str, of: Value = None, choice: Value = None) -> Value:
    """A required argument. `of` is its type, if that is plain; `choice` is a value it accepts."""
    kind = of.host if type(of) is Class and of.host in (int, float, bool, str) else object
    example = f"{flag} VALUE" if flag.startswith("-") else flag if "=" in flag else flag.upper()
    if type(choice) in (str, int):
        example = shlex.join([flag, str(choice)] if flag.startswith("-") else [str(choice)])
    why = vm.give_up(Kind.LAUNCH, f"{flag.partition('=')[0]} is not given", f"add `-- {example}`")
    return Unknown(why.cause, kind, True)


@native("native.options.value")
def _value(vm: Machine, flag: str, parsed: Value) -> Value:
    """What the parser gives, unless a fix is being tried at another value."""
    assert isinstance(vm, ProjectMachine)
    if parsed is None and flag in vm.process.needed:
        return _left_out(vm, flag)
    given = vm.project.workspace.given if vm.project.workspace else {}
    return cast(Value, given.get(flag, parsed))


@native("native.options.rests_on")
def _rests_on(vm: Machine, flag: str, value: Value, is_default: bool) -> None:
    assert isinstance(vm, ProjectMachine)
    if value is None:
        vm.process.is_needed(flag)
    if vm.project.workspace:
        vm.project.workspace.options[flag] = value
    sizes = value if isinstance(value, list | tuple) else [value]
    is_plain = bool(sizes) and all(
        type(each) in (int, bool, str) and len(str(each)) < 24 for each in sizes
    )
    if is_default and is_plain and not _BEARS_ON_NO_SHAPE.search(flag.lower()):
        vm.tracer.defaults[flag] = " ".join(map(str, sizes))
