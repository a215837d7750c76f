"""argparse's kin, at their defaults: absl, click, typer, fire, tyro, Hydra and OmegaConf."""

import inspect
from typing import Any

from ...intrinsics import native


def _option(flag: str, default: Any) -> Any:
    native.options.rests_on(flag, default, True)
    return native.options.value(flag, default)


def _at_defaults(function: Any, *args: Any, **kwargs: Any) -> Any:
    """`fire.Fire`, `typer.run` and `tyro.cli`."""
    if hasattr(function, "__dataclass_fields__"):
        fields = [(n, f.default) for n, f in function.__dataclass_fields__.items() if f.init]
        plain = [(n, d) for n, d in fields if native.is_known(d) and isinstance(d, int | str)]
        return function(**{name: _option(f"--{name}", default) for name, default in plain})
    if not native.is_function(function):
        return native.unknown("it is not known which command is given")
    given = {}
    for name, each in inspect.signature(function).parameters.items():
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            given[name] = (
                native.not_given(f"{name} has no default")
                if each.default is each.empty
                else _option(f"--{name}", each.default)
            )
    return function(**given)


Fire = cli = _at_defaults


def Option(default: Any = ..., *names: Any, **options: Any) -> Any:  # noqa: N802
    return native.not_given("an option has no default") if default is ... else default


Argument = Option

# absl


class _Flags:
    def __getattr__(self, name: str) -> Any:
        if name not in _DEFINED:
            return native.unknown(f"the flag {name} is defined elsewhere")
        return _option(f"--{name}", _DEFINED[name])


_DEFINED: dict[str, Any] = {}
FLAGS = _Flags()


class _Holder:
    def __init__(self, name: str, default: Any, *args: Any, **kwargs: Any) -> None:
        self._name = name
        _DEFINED[name] = (
            native.not_given(f"--{name} has no default") if default is None else default
        )

    @property
    def value(self) -> Any:
        return getattr(FLAGS, self._name)


DEFINE_integer = DEFINE_float = DEFINE_string = DEFINE_bool = DEFINE_boolean = DEFINE_enum = _Holder


def run(main: Any, *args: Any) -> Any:
    """absl's passes the command line on, and typer's does not."""
    return (
        main([])
        if list(inspect.signature(main).parameters) in (["argv"], ["_"], ["unused_argv"])
        else _at_defaults(main)
    )


# click


def option(*names: str, **options: Any) -> Any:
    name = next((each for each in names if each[0] != "-"), max(names, key=len))
    is_plain = native.is_known(options.get("default")) and not {
        "callback",
        "multiple",
        "envvar",
        "nargs",
        "flag_value",
    } & set(options)
    default = options.get("default", False if options.get("is_flag") else None)
    if (
        not is_plain
        or default is None
        or callable(default)
        or (isinstance(default, str) and "type" in options)
    ):
        default = native.not_given(f"{name} has no plain default")

    def decorate(function: Any) -> Any:
        function.__options__ = {
            **getattr(function, "__options__", {}),
            name.partition("/")[0]: default,
        }
        return function

    return decorate


argument = option


def command(*args: Any, **kwargs: Any) -> Any:
    def decorate(function: Any) -> Any:
        def main() -> Any:
            options = getattr(function, "__options__", {})
            return function(
                **{
                    flag.lstrip("-").replace("-", "_").lower(): _option(flag, default)
                    for flag, default in options.items()
                }
            )

        return main

    return decorate(args[0]) if args and native.is_function(args[0]) else decorate


# Hydra, OmegaConf and EasyDict


class DictConfig(dict[Any, Any]):
    def __init__(self, entries: Any = None, /, **more: Any) -> None:
        for key, value in dict(entries or {}, **more).items():
            self[key] = _configured(value)

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = _configured(value)


EasyDict = DictConfig


def _configured(value: Any) -> Any:
    if not native.is_known(value):
        return value
    if isinstance(value, str) and ("${" in value or value == "???"):
        return native.unknown("a setting is interpolated")
    if isinstance(value, list):
        return [_configured(each) for each in value]
    return DictConfig(value) if isinstance(value, dict) else value


class _OmegaConf:
    create = staticmethod(_configured)

    def load(self, file: Any) -> Any:
        return _configured(native.files.parse("yaml", native.files.read(str(file))))

    def to_container(self, config: Any, **options: Any) -> Any:
        return config

    def update(self, config: Any, *args: Any, **kwargs: Any) -> None:
        native.forget("OmegaConf.update is not modelled", config)

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"OmegaConf.{name} is not modelled")


OmegaConf = _OmegaConf()


def main(config_path: Any = None, config_name: Any = None, version_base: Any = None) -> Any:
    def configured() -> Any:
        config = OmegaConf.load(f"{config_path or '.'}/{config_name.removesuffix('.yaml')}.yaml")
        return native.unknown("Hydra composes the settings") if "defaults" in config else config

    return lambda function: lambda: function(configured())
