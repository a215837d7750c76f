"""`LightningCLI`: a model, its data and a trainer, made from the command line."""

from typing import Any

from ...intrinsics import native
from .lightning import Trainer

_COMMANDS = ("fit", "validate", "test", "predict")
_OWN_HOOKS = ("add_arguments_to_parser", "before_instantiate_classes", "instantiate_classes")


def _put(table: Any, path: Any, value: Any) -> None:
    """A key may be dotted, and a table is merged into the one that is there."""
    key, *rest = path
    if not rest and isinstance(value, dict):
        for name, each in value.items():
            _put(table, [key, *name.split(".")], each)
    elif not rest:
        table[key] = value
    else:
        own = table.get(key, {})
        table[key] = {"class_path": own} if isinstance(own, str) else own
        _put(table[key], rest, value)


def _settings(words: Any) -> Any:
    import yaml

    parts = [
        part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])
    ]
    found: Any = {}
    for flag, text in zip(parts[::2], parts[1::2], strict=True):
        if flag in ("-c", "--config"):
            with open(text) as file:  # noqa: PTH123
                given = yaml.safe_load(file)
        else:
            given = {flag[2:]: yaml.safe_load(text)}
        if not native.is_known(given):
            return given
        _put(found, ["all"], given)
    return found.get("all", {})


def _made(settings: Any, cls: Any = None) -> Any:
    """`class_path` and `init_args` describe an object, at any depth."""
    from importlib import import_module

    settings = (
        {"class_path": settings} if cls is not None and isinstance(settings, str) else settings
    )
    if not native.is_known(settings) or not isinstance(settings, dict):
        return settings
    given = {**settings}
    module, _, name = given.pop("class_path", "").rpartition(".")
    if name:
        cls = (
            getattr(import_module(module), name)
            if module
            else native.unknown("a class is named alone")
        )
    given = {**given.pop("init_args", {}), **given.pop("dict_kwargs", {}), **given}
    given = {key: _made(each) for key, each in given.items()}
    return given if cls is None else cls(**given)


class LightningCLI:
    __lacks__ = "*"

    def __init__(
        self,
        model_class: Any = None,
        datamodule_class: Any = None,
        *,
        trainer_defaults: Any = None,
        args: Any = None,
        run: bool = True,
        parser_kwargs: Any = None,
        **_: Any,
    ) -> None:
        import sys

        words = sys.argv[1:] if args is None else args
        command = words[0] if run and isinstance(words, list) and words else "fit"
        is_changed = any(name in vars(each) for each in type(self).__mro__ for name in _OWN_HOOKS)
        has_files = "default_config_files" in str(parser_kwargs)
        if is_changed or has_files or not isinstance(words, list) or command not in _COMMANDS:
            self.model = self.datamodule = self.trainer = native.unknown(
                "this way of setting up LightningCLI is not modelled"
            )
            return
        settings = _settings(words[1:] if run else words)
        unnamed = native.not_given("a class is not named", None, "name it after --")
        self.model = _made(settings.get("model", {}), model_class or unnamed)
        has_data = datamodule_class is not None or "data" in settings
        self.datamodule = (
            _made(settings.get("data", {}), datamodule_class or unnamed) if has_data else None
        )
        self.trainer = Trainer(**{**(trainer_defaults or {}), **_made(settings.get("trainer", {}))})
        if run:
            getattr(self.trainer, command)(self.model, datamodule=self.datamodule)
