"""typer, which declares click's parameters by a function's own."""

from typing import Any

from ...intrinsics import native
from .click import Command, Context, Group, _Parameter, get_current_context
from .common import is_a
from .typed import ABSENT, is_absent, parameters, without_none


class Argument:
    def __init__(self, default: Any = ..., *names: str, **how: Any) -> None:
        self.default, self.names, self.how = default, names, how


class Option(Argument):
    pass


def _parameter(name: str, form: Any, default: Any) -> Any:
    info = default if is_a(default, Argument) else None
    default, names = (info.default, info.names) if info else (default, ())
    if form[0] == "Annotated":
        info = next((each for each in form[1][1:] if is_a(each, Argument)), None)
        names = (info.default, *info.names) if info and info.default is not ... else ()
        form = form[1][0]
    default = ABSENT if native.is_known(default) and default is ... else default
    how = {} if info is None else dict(info.how)
    is_option = not is_absent(default) if info is None else isinstance(info, Option)
    default = how.pop("default_factory", default)
    how.update(
        {"required": True} if is_absent(default) else {"default": default, "required": False}
    )
    kind, parts = without_none(form)
    if kind == "list":
        how.update({"multiple": True} if is_option else {"nargs": -1})
        kind = parts[0][0]
    kind = tuple([each[0] for each in parts]) if kind == "tuple" else kind
    if not isinstance(kind, type | tuple) or how.pop("callback", None) or "parser" in how:
        kind = native.unknown(f"the type of {name} is not modelled")
    flag = name.replace("_", "-")
    how["is_flag"] = is_option and native.is_known(kind) and kind is bool
    names = names or [f"--{flag}/--no-{flag}" if how["is_flag"] else f"--{flag}"]
    return _Parameter([name, *names] if is_option else [name], is_option, {**how, "type": kind})


def _command(kind: Any, function: Any, options: Any) -> Any:
    declared = parameters(function)
    contexts = [name for name, (form, _) in declared.items() if form[0] is Context]

    def call(**given: Any) -> Any:
        for each in made.params:
            value = given[each.name]
            if is_a(value, tuple) and (each.how.get("multiple") or each.nargs == -1):
                given[each.name] = list(value) or each.how.get("default")
        return function(**given, **dict.fromkeys(contexts, get_current_context()))

    made = kind(None, call, **options)
    made.params = [_parameter(n, *each) for n, each in declared.items() if n not in contexts]
    return made


class Typer:
    __lacks__ = "*"

    def __init__(self, *, name: Any = None, callback: Any = None, **options: Any) -> None:
        self._name, self._callback, self._options = name, callback, options
        self._commands: Any = {}
        self._groups: Any = {}

    def command(self, name: Any = None, **options: Any) -> Any:
        def decorate(function: Any) -> Any:
            self._commands[name or function.__name__.lower().replace("_", "-")] = function, options
            return function

        return decorate

    def callback(self, **options: Any) -> Any:
        def decorate(function: Any) -> Any:
            self._callback, self._options = function, {**self._options, **options}
            return function

        return decorate

    def add_typer(self, typer_instance: Any, *, name: Any = None, **options: Any) -> None:
        if name or typer_instance._name:
            self._groups[name or typer_instance._name] = typer_instance
        else:
            self._commands.update(typer_instance._commands)

    def _group(self) -> Any:
        group = _command(Group, self._callback or (lambda: None), self._options)
        group.commands = {name: _command(Command, *each) for name, each in self._commands.items()}
        group.commands.update({name: each._group() for name, each in self._groups.items()})
        return group

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        group = self._group()
        is_single = len(self._commands) == 1 and not self._groups and self._callback is None
        return (next(iter(group.commands.values())) if is_single else group)(*args, **kwargs)


def run(function: Any) -> None:
    _command(Command, function, {})()
