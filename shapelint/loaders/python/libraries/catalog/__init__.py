"""Which modules are modelled, which are passed over, and which are read with a summary."""

from __future__ import annotations

import sys

from . import keras, pytorch, scripts, stdlib, summaries
from .model import Model
from .summaries import SUMMARISED

__all__ = ["SUMMARISED", "Model", "has_modelled_parts", "is_passed_over", "model_of"]

MODELS = stdlib.MODELS | scripts.MODELS | pytorch.MODELS | keras.MODELS | summaries.MODELS
ALIASES = pytorch.ALIASES | scripts.ALIASES | keras.ALIASES

# Never read, and taken to change nothing that they are given.
_HARMLESS = frozenset(
    [
        "IPython",
        "PIL",
        "absl",
        "clearml",
        "comet_ml",
        "cv2",
        "einops",
        "h5py",
        "imageio",
        "librosa",
        "loguru",
        "matplotlib",
        "mlflow",
        "neptune",
        "numpy",
        "pandas",
        "plotly",
        "rich",
        "safetensors",
        "scipy",
        "seaborn",
        "skimage",
        "sklearn",
        "soundfile",
        "tabulate",
        "tensorboard",
        "tensorboardX",
        "termcolor",
        "torch",
        "torchmetrics",
        "tqdm",
        "wandb",
        "yaml",
    ]
)


def model_of(name: str) -> Model | None:
    prefixes = (name[:at] for at in range(len(name), 0, -1) if name[at : at + 1] in ("", "."))
    return MODELS.get(name) or next((ALIASES[each] for each in prefixes if each in ALIASES), None)


def has_modelled_parts(package: str) -> bool:
    return any(name.startswith(f"{package}.") for name in (*MODELS, *ALIASES))


def is_passed_over(name: str) -> bool:
    root = name.partition(".")[0]
    return root in _HARMLESS or root in summaries.PASSED_OVER or root in sys.stdlib_module_names
