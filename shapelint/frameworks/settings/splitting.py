"""Which words go to which argument, as our own argparse tells with actions that do nothing."""

from __future__ import annotations

import argparse
from typing import Any, NoReturn

from shapelint.python.machine import Machine
from shapelint.python.native import frozen, native
from shapelint.python.values import Value
from shapelint.tracing.unknown import Kind, Undecided

_MOST_VALUES = 1000
_NOTHING = object()


class _RefusedError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _RefusedError(message)


class _Noted(argparse.Action):
    number = 0

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        words = [] if values is _NOTHING else values if type(values) is list else [values]
        namespace.met.append((self.number, option_string, words))


@native("native.argparse.split")
def _split(vm: Machine, arguments: Value, words: Value, how: Value) -> Value:
    """Each argument is its flags, name, `nargs` and exclusive group.

    Gives those that are met, each by number with its flag and words; the rest; and any refusal.
    """
    listed, given, options = frozen(vm, (arguments, words, how))
    vm.spend((len(listed) + len(given)) * (1 + len(given)) // 4 + len(listed))
    is_intermixed = options.pop("is_intermixed")
    if any(word[:1] in tuple(options["fromfile_prefix_chars"] or "") for word in given):
        raise Undecided("arguments are read from a file", kind=Kind.FILE)
    if any(type(nargs) is int and nargs > _MOST_VALUES for _, _, nargs, _ in listed):
        raise Undecided("an argument takes too many values to follow", kind=Kind.BUDGET)
    try:
        parser = _parser(listed, options)
        parse = parser.parse_known_intermixed_args if is_intermixed else parser.parse_known_args
        found, rest = parse(given, argparse.Namespace(met=[]))
    except _RefusedError as error:
        return [], [], str(error)
    except (ValueError, TypeError, argparse.ArgumentError):
        raise Undecided("argparse refuses the script's own arguments", kind=Kind.RAISES) from None
    others: list[Value] = [*rest]
    return found.met, others, None


def _parser(arguments: list[Any], options: dict[str, Any]) -> _Parser:
    parser = _Parser("script", "", add_help=False, **options)
    groups: dict[object, Any] = {None: parser}
    for number, (flags, name, nargs, group) in enumerate(arguments):
        if group not in groups:
            groups[group] = parser.add_mutually_exclusive_group()
        action = groups[group].add_argument(
            *flags or [f"_{number}"], action=_Noted, nargs=nargs, metavar=name, const=_NOTHING
        )
        action.number, action.dest, action.required = number, f"_{number}", False
        action.default = None if flags or nargs != "?" else _NOTHING
    return parser
