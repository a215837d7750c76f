"""Ultralytics: finding a model's file, its logging, and all that needs data or weights."""

import re
from typing import Any

from ...intrinsics import native, plumbing
from .common import Logger, gives, nothing, replaces

_TASKS = "ultralytics.nn.tasks"


@gives("ultralytics.utils", "LOGGER")
def _logger(name: str) -> Any:
    return Logger()


@gives("ultralytics.utils", "RANK", "LOCAL_RANK")
def _one_process(name: str) -> int:
    return -1


@gives("ultralytics.utils", "DEFAULT_CFG_DICT", "SETTINGS")
def _no_settings(name: str) -> Any:
    return {}


@gives("ultralytics.utils*", "TORCH_?_*")
def _recent_torch(name: str) -> bool:
    return True


@replaces("ultralytics.utils.torch_utils", "initialize_weights", "model_info")
@replaces("ultralytics.utils.callbacks.base", "get_default_callbacks")
@replaces("ultralytics.nn.modules.*", "*.bias_init", "*._reset_parameters")
@replaces("ultralytics.nn.tasks", "_SafeLoad.restricted")
@replaces("ultralytics.engine.model", "Model.is_triton_model")
def _nothing(*args: Any, **kwargs: Any) -> None:
    nothing()


@replaces("ultralytics.nn.tasks", "yaml_model_load")
def _yaml_model_load(path: Any) -> Any:
    """A name such as `yolo11n.yaml` means the file `yolo11.yaml`, at the scale `n`."""
    name, package = str(path), native.import_module("ultralytics")
    settings = plumbing.model_file(name, package)
    if settings is None:
        unscaled = re.sub(r"(\d)[nslmx](?=[^/]*$)", r"\1", name, count=1)
        settings = plumbing.model_file(unscaled, package)
    if settings is None:
        return native.in_file(f"{name} is not here")
    scale = native.import_module(_TASKS).guess_model_scale(name)
    return {**settings, "scale": scale, "yaml_file": name}


@replaces("ultralytics.engine.model", "Model._load")
def _load(self: Any, /, *args: Any, **kwargs: Any) -> None:
    self.model = native.unknown("a model that Ultralytics has pickled is not read")


@replaces("ultralytics.engine.model", "Model.load", "Model.fuse", "Model.reset_weights")
def _itself(self: Any, /, *args: Any, **kwargs: Any) -> Any:
    return self


@replaces(
    "ultralytics.engine.model",
    "Model.benchmark",
    "Model.embed",
    "Model.export",
    "Model.info",
    "Model.predict",
    "Model.save",
    "Model.track",
    "Model.train",
    "Model.tune",
    "Model.val",
)
def _not_followed(*args: Any, **kwargs: Any) -> Any:
    """These size their pictures to the model's stride, so they meet no other mistake."""
    return native.unknown("Ultralytics' trainers and predictors are not followed")
