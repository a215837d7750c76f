"""What the parsers' polyfills share."""

import sys
from typing import Any, NoReturn

from ...intrinsics import native


def command_line(given: Any = None) -> Any:
    """The words to parse: all known, or one unknown."""
    return native.options.words(sys.argv, 1) if given is None else native.options.words(given)


def refuse(message: str) -> NoReturn:
    error: Any = SystemExit(2)
    error.refusal = message if native.is_known(message) else "the script refuses its arguments"
    raise error


def read(flag: str, parsed: Any, is_default: bool) -> Any:
    """An option's value, as the script gets it."""
    native.options.rests_on(flag, parsed, is_default)
    return native.options.value(flag, parsed)


def is_a(value: Any, kind: Any) -> bool:
    """For certain."""
    answer = isinstance(value, kind)
    return bool(native.is_fixed(answer) and answer)
