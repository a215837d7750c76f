"""Which modules are modelled, which are passed over, and which are read with a summary."""

from __future__ import annotations

import sys

from .data import catalog as data
from .keras import catalog as keras
from .libraries import catalog as libraries
from .numpy import catalog as numpy
from .settings import catalog as settings
from .stand_in import StandIn
from .stdlib import catalog as stdlib
from .stored import catalog as stored
from .tensorflow import catalog as tensorflow
from .torch import catalog as torch

MODELS = stdlib.MODELS | settings.MODELS | data.MODELS | torch.MODELS | keras.MODELS
MODELS |= stored.MODELS | numpy.MODELS | tensorflow.MODELS | libraries.MODELS
ALIASES = stdlib.ALIASES | torch.ALIASES | data.ALIASES | libraries.ALIASES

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
        "hydra",
        "imageio",
        "librosa",
        "loguru",
        "matplotlib",
        "mlflow",
        "neptune",
        "numpy",
        "oyaml",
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


# Of the standard library: these fill the containers that they are given, or hand them on.
_CHANGES_ARGUMENTS = frozenset(
    [
        "_thread",
        "array",
        "asyncio",
        "atexit",
        "bisect",
        "concurrent",
        "ctypes",
        "gc",
        "heapq",
        "multiprocessing",
        "queue",
        "sched",
        "shelve",
        "threading",
        "timeit",
    ]
)


def model_of(name: str) -> StandIn | None:
    prefixes = (name[:at] for at in range(len(name), 0, -1) if name[at : at + 1] in ("", "."))
    return MODELS.get(name) or next((ALIASES[each] for each in prefixes if each in ALIASES), None)


def has_modelled_parts(package: str) -> bool:
    return any(name.startswith(f"{package}.") for name in (*MODELS, *ALIASES))


def is_passed_over(name: str) -> bool:
    root = name.partition(".")[0]
    return root in _HARMLESS or root in libraries.PASSED_OVER or root in sys.stdlib_module_names


def is_harmless(name: str) -> bool:
    return name.partition(".")[0] not in _CHANGES_ARGUMENTS
