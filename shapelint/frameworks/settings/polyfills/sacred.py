"""Sacred."""

import inspect
from ast import literal_eval
from typing import Any

from ...intrinsics import native
from .common import command_line, is_a


def _merged(table: Any, more: Any) -> Any:
    made = dict(table)
    for key, value in more.items():
        is_nested = is_a(value, dict) and is_a(made.get(key), dict)
        made[key] = _merged(made[key], value) if is_nested else value
    return made


def _table(source: Any) -> Any:
    if not isinstance(source, str):
        return source
    language = "json" if source.endswith(".json") else "yaml"
    return native.files.parse(language, native.files.read(source))


def _evaluated(source: Any, fixed: Any, earlier: Any) -> Any:
    if not native.is_function(source):
        return _table(source)
    given = {name: earlier[name] for name in inspect.signature(source).parameters}
    return native.sacred.variables(source, given, fixed, _merged)


class Experiment:
    __lacks__ = "*"

    def __init__(self, name: Any = None, ingredients: Any = (), **options: Any) -> None:
        self.observers: Any = []
        self._sources: Any = []
        self._named: Any = {}
        self._commands: Any = {}
        self._config: Any = native.unknown("no experiment is running")

    def config(self, function: Any) -> Any:
        self._sources.append(function)
        return function

    def add_config(self, cfg_or_file: Any = None, **kw_conf: Any) -> None:
        self._sources.append(_table(kw_conf or cfg_or_file))

    def named_config(self, func: Any) -> Any:
        self._named[func.__name__] = func
        return func

    def add_named_config(self, name: str, cfg_or_file: Any = None, **kw_conf: Any) -> None:
        self._named[name] = _table(kw_conf or cfg_or_file)

    def capture(self, function: Any = None, prefix: Any = None) -> Any:
        if function is None:
            return lambda function: self.capture(function, prefix)

        def captured(*args: Any, **kwargs: Any) -> Any:
            config = self._config
            for part in prefix.split(".") if prefix else ():
                config = config[part]
            for name in list(inspect.signature(function).parameters)[len(args) :]:
                if name not in kwargs and name == "_config":
                    kwargs[name] = config
                elif name not in kwargs and name in ("_run", "_log", "_seed", "_rnd"):
                    kwargs[name] = native.unknown(f"Sacred's {name} is not modelled", object)
                elif name not in kwargs and name in config:
                    kwargs[name] = config[name]
            return function(*args, **kwargs)

        return captured

    def command(self, function: Any) -> Any:
        self._commands[function.__name__] = self.capture(function)
        return self._commands[function.__name__]

    def main(self, function: Any) -> Any:
        self._commands[None] = self.command(function)
        return self._commands[None]

    def automain(self, function: Any) -> Any:
        captured = self.main(function)
        if native.sacred.is_in_main():
            self.run_commandline()
        return captured

    def run(
        self, command_name: Any = None, config_updates: Any = None, named_configs: Any = ()
    ) -> Any:
        fixed, config = config_updates or {}, {"seed": native.varies("Sacred draws a seed", int)}
        chosen: Any = {}
        for name in named_configs:
            chosen = _merged(chosen, _evaluated(self._named.get(name, name), fixed, chosen))
        fixed = _merged(chosen, fixed)
        for source in self._sources:
            config = _merged(_merged(config, _evaluated(source, fixed, config)), fixed)
        self._config = _merged(config, fixed)
        self._commands[command_name]()
        return native.unknown("Sacred's run is not modelled", object)

    def run_commandline(self, argv: Any = None) -> Any:
        words = command_line(argv and argv[1:])
        if not native.is_known(words):
            return self._commands[None]()
        name = words[0] if words and words[0] in self._commands else None
        updates: Any = {}
        named = []
        for word in words[words.index("with") + 1 :] if "with" in words else ():
            key, is_update, text = word.partition("=")
            if word.startswith("-"):
                break
            if not is_update:
                named.append(word)
                continue
            try:
                value = literal_eval(text)
            except (ValueError, SyntaxError):
                value = text
            for part in reversed(key.split(".")):
                value = {part: value}
            updates = _merged(updates, value)
        return self.run(name, updates, named)
