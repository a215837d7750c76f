"""The actions of `argparse`."""

from typing import Any

from ...intrinsics import native

SUPPRESS = "==SUPPRESS=="
OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, REMAINDER, PARSER = "?", "*", "+", "...", "A..."


def is_suppressed(value: Any) -> bool:
    return bool(native.is_known(value) and isinstance(value, str) and value == SUPPRESS)


class Action:
    _group: Any = None  # of those that exclude each other

    def __init__(
        self,
        option_strings: Any,
        dest: str,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        self.option_strings, self.dest, self.nargs, self.const = option_strings, dest, nargs, const
        self.default, self.type, self.choices, self.required = default, type, choices, required
        self.help, self.metavar = help, metavar


class _StoreAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, values)


class _StoreConstAction(Action):
    def __init__(self, option_strings: Any, dest: str, const: Any = None, **options: Any) -> None:
        super().__init__(option_strings, dest, 0, const, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self.const)


class _StoreTrueAction(_StoreConstAction):
    def __init__(self, option_strings: Any, dest: str, default: Any = False, **more: Any) -> None:
        super().__init__(option_strings, dest, True, default=default, **more)


class _StoreFalseAction(_StoreConstAction):
    def __init__(self, option_strings: Any, dest: str, default: Any = True, **more: Any) -> None:
        super().__init__(option_strings, dest, False, default=default, **more)


class _ExtendAction(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest, None) or []), *values])


class _AppendAction(_ExtendAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        super().__call__(parser, namespace, [values])


class _AppendConstAction(_StoreConstAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, [*(getattr(namespace, self.dest, None) or []), self.const])


class _CountAction(_StoreConstAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest, None) or 0) + 1)


class _HelpAction(Action):
    def __init__(self, option_strings: Any, **options: Any) -> None:
        super().__init__(option_strings, SUPPRESS, 0, default=SUPPRESS)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.exit()


class BooleanOptionalAction(Action):
    def __init__(self, option_strings: Any, dest: str, **options: Any) -> None:
        negated = [f"--no-{each[2:]}" for each in option_strings if each.startswith("--")]
        super().__init__([*option_strings, *negated], dest, 0, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, not option_string.startswith("--no-"))


ACTIONS = {
    None: _StoreAction,
    "store": _StoreAction,
    "store_const": _StoreConstAction,
    "store_true": _StoreTrueAction,
    "store_false": _StoreFalseAction,
    "append": _AppendAction,
    "append_const": _AppendConstAction,
    "extend": _ExtendAction,
    "count": _CountAction,
    "help": _HelpAction,
    "version": _HelpAction,
}
