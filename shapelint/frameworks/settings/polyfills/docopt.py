"""docopt."""

from typing import Any

from ...intrinsics import native
from .common import command_line, read, refuse


class _Arguments(dict[str, Any]):
    _defaults: Any

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        is_default = (
            native.is_known(value) and name in self._defaults and self._defaults[name] == value
        )
        return read(name, value, is_default)


class _Incomplete(_Arguments):
    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name) if name in self else native.options.left_out(name)


def docopt(
    doc: str, argv: Any = None, help: bool = True, version: Any = None, options_first: bool = False
) -> Any:
    words = command_line(argv.split() if isinstance(argv, str) else argv)
    result = native.docopt.parse(doc, words, options_first)
    if not native.is_known(result):
        return result
    values, defaults, options = result
    flags = [word.partition("=")[0] if word[:2] == "--" else word[:2] for word in words]
    if values is None and any(flag[:1] == "-" and flag not in doc for flag in flags):
        refuse("found unmatched (duplicate?) arguments")
    if values is None:
        made: Any = _Incomplete({k: v for k, v in options.items() if isinstance(v, str)})
    else:
        made = _Arguments(values)
    made._defaults = defaults
    return made
