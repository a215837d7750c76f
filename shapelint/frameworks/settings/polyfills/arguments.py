"""`argparse`: every argument is at its default."""

from typing import Any

from ...intrinsics import native

SUPPRESS = "==SUPPRESS=="
_IMPLIED = {"store_true": False, "store_false": True}


class Namespace:
    _flags: Any = {}  # by attribute, while it holds its default

    def __init__(self, **kwargs: Any) -> None:
        vars(self).update(kwargs)

    def __contains__(self, name: str) -> bool:
        return name in vars(self)


def _watched(flags: Any) -> Any:
    """A namespace that says which defaults the program reads."""

    class Defaults(Namespace):
        def __getattribute__(self, name: str) -> Any:
            value = object.__getattribute__(self, name)
            for each in flags if name == "__dict__" else [name]:
                if each in flags:
                    native.files.rests_on(*flags[each])
            return value

        def __setattr__(self, name: str, value: Any) -> None:
            flags.pop(name, None)
            object.__setattr__(self, name, value)

    return Defaults()


class ArgumentParser:
    def __init__(self, *args: Any, parents: Any = (), **kwargs: Any) -> None:
        self._options: Any = {
            dest: each for parent in parents for dest, each in parent._options.items()
        }
        self._has_commands = False

    def add_argument(
        self, *names: str, dest: Any = None, action: Any = None, **options: Any
    ) -> None:
        flag = next((name for name in names if name.startswith("--")), names[0])
        dest = dest or flag.lstrip("-").replace("-", "_")
        earlier = self._options.get(dest)
        is_needed = options.get("required") or (
            flag[0] != "-" and options.get("nargs") not in ("?", "*")
        )
        implied = (
            _IMPLIED.get(action) if native.is_known(action) and isinstance(action, str) else None
        )
        default, convert = (
            options.get("default", implied if earlier is None else earlier[1]),
            options.get("type"),
        )
        if is_needed:
            kind = convert if convert in (int, float) and "nargs" not in options else object
            default = native.not_given(f"{flag} has no default", kind)
        elif isinstance(default, str) and default == SUPPRESS:
            return
        elif convert is not None and native.is_known(default) and isinstance(default, str):
            default = convert(default)
        self._options[dest] = flag, default

    def add_argument_group(self, *args: Any, **kwargs: Any) -> Any:
        return self

    add_mutually_exclusive_group = add_argument_group

    def add_subparsers(self, *args: Any, **kwargs: Any) -> Any:
        self._has_commands = True
        return native.unknown("it is not known which command is given", object)

    def set_defaults(self, **defaults: Any) -> None:
        for dest, default in defaults.items():
            self._options[dest] = self._options.get(dest, (f"--{dest}",))[0], default

    def get_default(self, dest: str) -> Any:
        return self._options.get(dest, (None, None))[1]

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._has_commands or namespace is not None or (native.is_known(args) and args):
            native.forget("arguments are parsed into it", namespace)
            return native.unknown("the arguments are not all at their defaults", object)
        made = _watched(dict(self._options))
        for dest, (flag, default) in self._options.items():
            object.__setattr__(made, dest, native.files.option(flag, default))
        return made

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return self.parse_args(args, namespace), []

    def error(self, message: str) -> None:
        raise SystemExit(2)

    def print_help(self, *args: Any) -> None:
        pass
