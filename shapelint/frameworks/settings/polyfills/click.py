"""click. Our own click splits and converts the words."""

import os
from typing import Any

from ...intrinsics import native
from .common import command_line, is_a, read, refuse
from .typed import ABSENT, is_absent

INT, FLOAT, STRING, BOOL = int, float, str, bool
_PLAIN = (int, float, str, bool)


def IntRange(*args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return int


def FloatRange(*args: Any, **kwargs: Any) -> Any:  # noqa: N802
    return float


def Path(*args: Any, path_type: Any = str, **kwargs: Any) -> Any:  # noqa: N802
    return path_type


class Choice:
    def __init__(self, choices: Any, case_sensitive: bool = True) -> None:
        self.choices = list(choices)


class Context:
    __lacks__ = "*"

    def __init__(self, obj: Any) -> None:
        self.obj, self.invoked_subcommand = obj, None
        self.params: Any = {}
        self.args: Any = []

    def ensure_object(self, object_type: Any) -> Any:
        self.obj = object_type() if self.obj is None else self.obj
        return self.obj

    def fail(self, message: str) -> None:
        refuse(message)

    def exit(self, code: int = 0) -> None:
        raise SystemExit(code)


_CONTEXTS: list[Any] = []


def get_current_context() -> Any:
    return _CONTEXTS[-1]


def pass_context(function: Any) -> Any:
    return _passing(function, get_current_context)


def pass_obj(function: Any) -> Any:
    return _passing(function, lambda: get_current_context().obj)


def _passing(function: Any, first: Any) -> Any:
    def passing(**kwargs: Any) -> Any:
        return function(first(), **kwargs)

    vars(passing).update(vars(function), __name__=function.__name__)
    return passing


class _Parameter:
    def __init__(self, names: Any, is_option: bool, how: Any) -> None:
        self.flags = [each for each in names if not each.isidentifier()] if is_option else []
        first = [each.partition("/")[0].strip() for each in self.flags]
        self.flag = next((each for each in first if each.startswith("--")), [*first, *names][0])
        plain = self.flag.lstrip("-").replace("-", "_").lower()
        self.name = next((each for each in names if each.isidentifier() and is_option), plain)
        self.how, default = how, how.get("default")
        is_switch = how.get("is_flag") or "flag_value" in how or "/" in "".join(self.flags)
        self.action = "count" if how.get("count") else "switch" if is_switch else "value"
        self.is_required = how.get(
            "required", not is_option and default is None and "nargs" not in how
        )
        self.kind = how.get("type")
        if self.kind is None:
            many = is_a(default, list | tuple) and default
            example = default[0] if many else default
            self.kind = type(example) if is_a(example, int | float) else str
        self.nargs = how.get("nargs", len(self.kind) if is_a(self.kind, tuple) else 1)

    def described(self) -> Any:
        kind = self.kind.choices if is_a(self.kind, Choice) else None
        if native.is_known(self.kind) and self.kind in _PLAIN:
            kind = self.kind.__name__
        is_repeated = bool(self.how.get("multiple"))
        return self.name, self.flags, self.action, kind, self.nargs, is_repeated

    def value(self, given: Any) -> Any:
        how, default = self.how, self.how.get("default")
        if self.action == "switch" and "flag_value" in how:
            return how["flag_value"] if given is not None or default is True else default
        if given is not None:
            is_inverted = (
                self.action == "switch" and default is True and "/" not in "".join(self.flags)
            )
            return False if is_inverted else self._converted(given)
        names = [how["envvar"]] if isinstance(how.get("envvar"), str) else how.get("envvar") or []
        for name in names:
            if os.environ.get(name, ""):
                is_single = self.action == "value" and self.nargs == 1 and not how.get("multiple")
                if is_single and self.kind in (int, float, str):
                    return self._converted(os.environ[name])
                return native.unknown(f"{self.flag} is read from {name}")
        if how.get("prompt") or (self.is_required and default is None):
            return native.options.left_out(self.flag, self.kind if self.nargs == 1 else None)
        if default is None:
            empty = () if how.get("multiple") or self.nargs == -1 else None
            return {"count": 0, "switch": how.get("default", False)}.get(self.action, empty)
        default = default() if native.is_function(default) else default
        return default if self.action != "value" else self._converted(default)

    def _converted(self, value: Any, kind: Any = ABSENT) -> Any:
        kind = self.kind if is_absent(kind) else kind
        if self.action != "value" or not native.is_known(value) or is_a(kind, Choice):
            return value
        if is_a(kind, tuple) and not isinstance(value[0], tuple):
            return tuple([self._converted(each, kind[at]) for at, each in enumerate(value)])
        if isinstance(value, list | tuple) and (self.nargs != 1 or self.how.get("multiple")):
            return tuple([self._converted(each, kind) for each in value])
        if native.is_known(kind) and hasattr(kind, "convert"):
            return kind.convert(value, self, get_current_context())
        return (
            native.unknown("a truth is given as text", bool)
            if kind is bool and isinstance(value, str)
            else kind(value)
        )


def _declares(is_option: bool) -> Any:
    def declare(*names: str, **how: Any) -> Any:
        def decorate(function: Any) -> Any:
            made = _Parameter(names, is_option, how)
            if is_a(function, Command):
                function.params.append(made)
            else:
                function.__click_params__ = [made, *getattr(function, "__click_params__", [])]
            return function

        return decorate

    return declare


option, argument = _declares(True), _declares(False)


def version_option(*args: Any, **kwargs: Any) -> Any:
    return lambda function: function


help_option = version_option


class Command:
    __lacks__ = "*"
    commands: Any = None

    def __init__(
        self,
        name: Any,
        callback: Any = None,
        context_settings: Any = None,
        invoke_without_command: bool = False,
        **wording: Any,
    ) -> None:
        self.name, self.callback, self._runs_alone = name, callback, invoke_without_command
        self.params = list(getattr(callback, "__click_params__", []))
        self._settings = context_settings or {}

    def main(
        self, args: Any = None, standalone_mode: bool = True, obj: Any = None, **more: Any
    ) -> Any:
        result = self._run(command_line(args), obj, {**self._settings, **more})
        if standalone_mode:
            raise SystemExit(0)
        return result

    __call__ = main

    def _run(self, words: Any, obj: Any, settings: Any) -> Any:
        described, is_group = [each.described() for each in self.params], self.commands is not None
        split = native.click.split(described, words, is_group, settings)
        if not native.is_known(split):
            self.callback(**{each.name: split.value for each in self.params})
            return split.result
        given, rest, refusal = split
        if refusal:
            refuse(refusal)
        _CONTEXTS.append(context := Context(obj))
        for each, found in zip(self.params, given, strict=True):
            value = each.value(found)
            if found is not None or context.params.get(each.name) is None:
                value = read(each.flag, value, found is None)
                if each.how.get("callback") is not None:
                    value = each.how["callback"](context, each, value)
                if each.how.get("expose_value", True):
                    context.params[each.name] = value
        if is_group and rest and rest[0] not in self.commands:
            refuse(f"No such command {rest[0]!r}.")
        if is_group and not rest and not self._runs_alone:
            return native.options.left_out("COMMAND")
        context.args, context.invoked_subcommand = rest, rest[0] if is_group and rest else None
        result = self.callback and self.callback(**context.params)
        if is_group and rest:
            chosen = self.commands[rest[0]]
            result = chosen._run(rest[1:], context.obj, chosen._settings)
        return result


class Group(Command):
    def __init__(self, name: Any = None, callback: Any = None, **options: Any) -> None:
        super().__init__(name, callback, **options)
        self.commands = {}

    def add_command(self, cmd: Any, name: Any = None) -> Any:
        self.commands[name or cmd.name] = cmd
        return cmd

    def command(self, name: Any = None, **options: Any) -> Any:
        return _maker(Command, self.add_command)(name, **options)

    def group(self, name: Any = None, **options: Any) -> Any:
        return _maker(Group, self.add_command)(name, **options)


def _maker(kind: Any, then: Any = lambda made: made) -> Any:
    def declare(name: Any = None, **options: Any) -> Any:
        if native.is_function(name):
            return declare(**options)(name)

        def decorate(function: Any) -> Any:
            stem, _, last = (own := function.__name__.lower().replace("_", "-")).rpartition("-")
            own = stem if stem and last in ("command", "cmd", "group", "grp") else own
            return then(kind(name or own, function, **options))

        return decorate

    return declare


command, group = _maker(Command), _maker(Group)
