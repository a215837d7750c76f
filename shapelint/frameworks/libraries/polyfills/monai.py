"""MONAI: its optional imports, its tests of versions, and its data."""

from typing import Any

from ...intrinsics import native
from .common import itself, replaces


@replaces("monai.utils.module", "optional_import")
def _import(module: str, *args: Any, name: str = "", **options: Any) -> Any:
    """What a model needs is taken to be installed. If it is not, that is where sight is lost."""
    found = native.import_module(module)
    return getattr(found, name) if name else found, True


@replaces("monai.utils.module", "pytorch_after")
def _is_recent(*args: Any, **kwargs: Any) -> bool:
    return True


@replaces("monai.networks.utils", "has_nvfuser_instance_norm")
def _no(*args: Any, **kwargs: Any) -> bool:
    return False


@replaces("monai.utils.deprecate_utils", "deprecated", "deprecated_arg_default")
@replaces("monai.utils.module", "export", "require_pkg")
@replaces("monai.utils.aliases", "alias")
def _decorator(*args: Any, **kwargs: Any) -> Any:
    return itself


@replaces("monai.utils.deprecate_utils", "deprecated_arg")
def _deprecated_argument(name: str, *args: Any, new_name: Any = None, **options: Any) -> Any:
    def decorate(function: Any) -> Any:
        def call(*args: Any, **kwargs: Any) -> Any:
            if name in kwargs and new_name is not None:
                return native.unknown(f"the deprecated argument {name} is not followed")
            return function(*args, **kwargs)

        call.__wrapped__ = function  # type: ignore[attr-defined]
        return call

    return decorate


@replaces("monai.data.*", "*Dataset", "*DataLoader")
@replaces("monai.transforms.*", "Compose", "LoadImage*", "SaveImage*")
def _data(*args: Any, **kwargs: Any) -> Any:
    return native.unknown("MONAI's data is not read", object)
