"""Which modules are modelled, which are passed over, and which are read with a summary."""

from __future__ import annotations

import sys
from typing import NamedTuple


class Model(NamedTuple):
    """A module's names come from these files under `polyfills/`, or else from natives."""

    polyfills: tuple[str, ...] = ()
    natives: str = ""  # the file under `libraries/` that declares them
    prefix: str = ""  # of the natives' names, if that is not the module's own


def _stdlib(name: str) -> Model:
    return Model((f"stdlib.{name}",), "stdlib")


_LAYERS = ("module", "containers", "windows", "layers", "norms", "recurrent", "attention", "losses")
_TORCH_NN = Model(tuple(f"pytorch.{name}" for name in _LAYERS), "pytorch", "torch.nn")

MODELS: dict[str, Model] = {
    "builtins": Model(("stdlib.builtins",)),
    "native": Model(natives="stdlib"),
    "abc": _stdlib("abc"),
    "collections": _stdlib("collections"),
    "collections.abc": _stdlib("abstract"),
    "contextlib": _stdlib("contextlib"),
    "copy": Model(natives="stdlib"),
    "dataclasses": _stdlib("dataclasses"),
    "enum": _stdlib("enum"),
    "functools": _stdlib("functools"),
    "importlib": Model(natives="stdlib"),
    "inspect": _stdlib("inspect"),
    "itertools": _stdlib("itertools"),
    "math": Model(natives="stdlib"),
    "numbers": _stdlib("abstract"),
    "operator": _stdlib("operator"),
    "random": _stdlib("random"),
    "re": _stdlib("re"),
    "string": Model(natives="stdlib"),
    "sys": _stdlib("sys"),
    "types": _stdlib("types"),
    "typing": Model(("stdlib.typing", "stdlib.abstract"), "stdlib"),
    "typing_extensions": Model(("stdlib.typing", "stdlib.abstract"), "stdlib", "typing"),
    "einops": Model(("pytorch.einops",), "pytorch"),
    "einops.einops": Model(("pytorch.einops",), "pytorch", "einops"),
    "einops.layers": Model(),
    "einops.layers.torch": Model(("pytorch.einops",), "pytorch"),
    "numpy": Model(natives="pytorch"),
    "numpy.random": Model(natives="pytorch"),
    "torch": Model(("pytorch.toplevel",), "pytorch"),
    "torch.nn": _TORCH_NN,
    "torch.nn.functional": Model(natives="pytorch"),
    "torch.nn.init": Model(natives="pytorch"),
    "torch.fft": Model(natives="pytorch"),
    "torch.linalg": Model(natives="pytorch"),
    "torch.special": Model(natives="pytorch"),
}
# A module that is only another way into one above, with all that is under it.
ALIASES: dict[str, Model] = {
    "torch.nn.modules": _TORCH_NN,
    "torch.nn.parameter": _TORCH_NN,
    "torch.nn.parallel": _TORCH_NN,
    "torch.nn.utils": Model(("pytorch.utilities",), "pytorch", "torch.nn.utils"),
    **dict.fromkeys(
        (
            f"torch.{name}"
            for name in [
                "amp",
                "autograd",
                "compiler",
                "cuda",
                "distributed",
                "fx",
                "jit",
                "onnx",
                "overrides",
                "utils",
                "_C",
                "_dynamo",
            ]
        ),
        Model(("pytorch.runtime",), "pytorch", "torch.runtime"),
    ),
}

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

# For a module that is read: the file under `polyfills/` whose names take the place of its own.
SUMMARIES: dict[str, str] = {}


def model_of(name: str) -> Model | None:
    prefixes = (name[:at] for at in range(len(name), 0, -1) if name[at : at + 1] in ("", "."))
    return MODELS.get(name) or next((ALIASES[each] for each in prefixes if each in ALIASES), None)


def is_passed_over(name: str) -> bool:
    root = name.partition(".")[0]
    return root in _HARMLESS or root in sys.stdlib_module_names
