"""The modelled modules that training scripts use around the model."""

from . import stdlib
from .model import Model


def _polyfill(name: str) -> Model:
    return Model(
        (f"scripts.{name}",),
        "pytorch" if name in ("data", "images", "datasets", "trainers") else "",
    )


def _each(names: str, model: Model) -> dict[str, Model]:
    return dict.fromkeys(names.split(), model)


_BUILTINS = stdlib.MODELS["builtins"]
MODELS = {
    "builtins": _BUILTINS._replace(polyfills=(*_BUILTINS.polyfills, "scripts.opening")),
    "native.batches": Model(natives="batches"),
    **_each(
        "native.files os os.path json yaml toml torchinfo torchsummary", Model(natives="files")
    ),
    **_each("tomllib tomli", Model(natives="files", prefix="toml")),
    "pathlib": _polyfill("paths"),
    "argparse": _polyfill("arguments"),
    **_each(
        "absl.app absl.flags click easydict fire hydra omegaconf typer tyro", _polyfill("commands")
    ),
    **_each("sklearn.datasets sklearn.model_selection sklearn.preprocessing", _polyfill("tables")),
    "pandas": _polyfill("frames"),
    "cv2": _polyfill("opencv"),
    "PIL.Image": _polyfill("images"),
    **_each("absl PIL sklearn", Model()),
}
ALIASES = {
    "torch.utils.data": _polyfill("data"),
    "torchvision.datasets": _polyfill("datasets"),
    **_each(
        "torchvision.transforms.functional torchvision.transforms.v2.functional torchvision.utils",
        _polyfill("image_functions"),
    ),
    "torchvision.transforms": _polyfill("images"),
    **_each("accelerate lightning pytorch_lightning tqdm", _polyfill("trainers")),
    **_each("mock pytest unittest", _polyfill("testing")),
}
