"""The libraries that are read, and the plumbing in them that is not."""

from shapelint.frameworks.stand_in import StandIn, each

_HUB = StandIn(("libraries.huggingface_hub",))

MODELS: dict[str, StandIn] = {
    f"huggingface_hub{name}": _HUB
    for name in ("", ".dataclasses", ".errors", ".hub_mixin", ".utils")
} | {"plumbing": StandIn(natives="libraries.plumbing")}
MODELS["datasets"] = StandIn(("libraries.hub_datasets",), "torch.natives")
MODELS["peft"] = StandIn(("libraries.peft",), "torch.natives")
MODELS["tiktoken"] = StandIn(("libraries.tiktoken",))
MODELS |= each(
    "lightning.pytorch.demos.mnist_datamodule pytorch_lightning.demos.mnist_datamodule",
    StandIn(("data.datasets",), "torch.natives"),  # its MNIST is that of torchvision
)
MODELS |= each(
    "librosa librosa.core librosa.effects librosa.feature librosa.filters librosa.util",
    StandIn(("stored.librosa", "libraries.sounds")),
)
ALIASES = each("accelerate tqdm", StandIn(("libraries.trainers",), "torch.natives")) | each(
    "lightning lightning_utilities pytorch_lightning",
    StandIn(("libraries.lightning", "libraries.lightning_cli"), "torch.natives"),
)
ALIASES["albumentations"] = StandIn(("libraries.albumentations",), "torch.natives")
# Used only where the library itself is not found.
IF_ABSENT = {"torchvision.ops": StandIn(("libraries.torchvision_ops",), "torch.natives")}
# Projects often have a package of this name, which then is the one that they import.
COMMON_NAMES = frozenset({"datasets"})
# Changed in a copy beside the script, which is then read as the installed one would be.
FORKED = frozenset({"ultralytics"})
# Never read, and taken to change nothing that they are given.
PASSED_OVER = frozenset({"huggingface_hub", "packaging", "requests", "tokenizers"})
# For each library, its file under `polyfills/`.
SUMMARISED = {"gym": "gymnasium"} | {
    name: name
    for name in (
        "diffusers",
        "gymnasium",
        "monai",
        "stable_baselines3",
        "timm",
        "torch_geometric",
        "torchaudio",
        "torchvision",
        "transformers",
        "ultralytics",
    )
}
