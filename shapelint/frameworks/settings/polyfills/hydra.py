"""Hydra: `main`, `compose`, the ConfigStore and `instantiate`."""

import functools
import os
from typing import Any

from ...intrinsics import native
from .common import command_line, is_a, refuse
from .omegaconf import DictConfig, ListConfig, OmegaConf, plain

_UNSAID = object()
_FLAGS = {"-cn": "name", "--config-name": "name", "-cp": "path", "--config-path": "path"}
_SPECIAL = ("_target_", "_partial_", "_recursive_", "_convert_", "_args_")
_STORED: dict[str, Any] = {}
_STARTED: dict[str, Any] = {}  # the folder of `initialize`, and the one where `main` began


class ConfigStore:
    __lacks__ = "*"

    @staticmethod
    def instance() -> Any:
        return ConfigStore()

    def store(
        self, name: str, node: Any, group: Any = None, package: Any = None, provider: Any = None
    ) -> None:
        path = f"{group}/{name}" if group else name
        _STORED[path.removesuffix(".yaml")] = package, plain(OmegaConf.create(node), False)


def _beside(file: Any, path: Any) -> Any:
    return os.path.join(os.path.dirname(file), path)  # noqa: PTH118, PTH120


def _composed(folder: Any, name: Any, overrides: Any) -> Any:
    """The script's settings, and Hydra's own."""
    result = native.hydra.compose(folder, name, _STORED, overrides)
    if not native.is_known(result):
        return result.settings, result.own
    settings, refusal = result
    if refusal:
        refuse(refusal)
    own = settings.pop("hydra", {})
    return DictConfig(settings), own


def main(config_path: Any = _UNSAID, config_name: Any = None, version_base: Any = _UNSAID) -> Any:
    file, is_old = native.system.calling_file(), version_base is _UNSAID or version_base == "1.1"
    if config_path is _UNSAID:
        config_path = "." if is_old else None

    def configured() -> Any:
        given, words, overrides = {"path": config_path, "name": config_name}, command_line(), []
        if not native.is_known(words):
            return words.settings
        while words:
            flag, is_joined, value = (word := words.pop(0)).partition("=")
            if flag in _FLAGS and (is_joined or words):
                given[_FLAGS[flag]] = value if is_joined else words.pop(0)
            elif word not in ("-m", "--multirun"):
                overrides.append(word)
        folder = None if given["path"] is None else _beside(file, given["path"])
        settings, own = _composed(folder, given["name"], overrides)
        _STARTED["from"] = os.getcwd()  # noqa: PTH109
        moves = own.get("job", {}).get("chdir", is_old)
        if not native.is_fixed(moves) or moves:
            os.chdir(native.varies("Hydra makes a folder for each run", str))
        return settings

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def run(cfg_passthrough: Any = None) -> Any:
            return function(configured() if cfg_passthrough is None else cfg_passthrough)

        return run

    return decorate


class initialize:  # noqa: N801
    def __init__(
        self, config_path: Any = None, job_name: Any = None, version_base: Any = None
    ) -> None:
        _STARTED["in"] = config_path and _beside(native.system.calling_file(), config_path)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> None:
        _STARTED.pop("in", None)


def initialize_config_dir(config_dir: str, job_name: Any = None, version_base: Any = None) -> Any:
    return initialize(config_dir)


def compose(config_name: Any = None, overrides: Any = ()) -> Any:
    if "in" not in _STARTED:
        return native.unknown("it is not known where Hydra looks for settings")
    return _composed(_STARTED["in"], config_name, list(overrides))[0]


def get_original_cwd() -> Any:
    return _STARTED["from"] if "from" in _STARTED else os.getcwd()  # noqa: PTH109


def to_absolute_path(path: str) -> Any:
    return os.path.join(get_original_cwd(), path)  # noqa: PTH118


def get_class(path: str) -> Any:
    first, *names = path.split(".")
    found = native.import_module(first)
    for name in names:
        found = getattr(found, name)
    return found


get_method = get_object = get_class


def instantiate(config: Any, *args: Any, **kwargs: Any) -> Any:
    if not native.is_known(config):
        return config(*args, **kwargs)
    if config is None:
        return None
    if isinstance(config, list):
        return ListConfig([_built(each, "none") for each in config])
    config = config.copy() if isinstance(config, DictConfig) else DictConfig(config)
    # Objects are passed on as they are, and the rest is merged, for interpolations to see.
    objects = {k: v for k, v in kwargs.items() if not native.is_plain(v) and not is_a(v, dict)}
    config.merge_with({k: v for k, v in kwargs.items() if k not in objects})
    return _built(config, "none", args, objects)


call = instantiate


def _built(node: Any, convert: Any, args: Any = (), objects: Any = ()) -> Any:
    if is_a(node, ListConfig):
        items = [_built(each, convert) for each in node]
        return ListConfig(items) if convert == "none" else items
    if not is_a(node, DictConfig):
        return node
    convert, is_recursive = node.get("_convert_", convert), node.get("_recursive_", True)
    given = {}
    for key in node:
        if (
            key not in _SPECIAL
            and key not in objects
            and (key in node or not node.get("_partial_"))
        ):
            value = node[key]
            given[key] = _built(value, convert) if is_recursive else _left(value, convert)
    given.update(objects)
    if "_target_" not in node:
        return DictConfig(given) if convert == "none" else given
    target = get_class(node._target_) if is_a(node._target_, str) else node._target_
    args = args or [_built(each, convert) for each in node.get("_args_", ())]
    if node.get("_partial_"):
        return functools.partial(target, *args, **given)
    return target(*args, **given)


def _left(value: Any, convert: Any) -> Any:
    return OmegaConf.create([plain(value, True)])[0] if convert == "none" else plain(value, True)
