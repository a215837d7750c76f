"""The libraries that are read, and the plumbing in them that is not."""

from .model import Model

_HUB = Model(("summaries.huggingface_hub",))

MODELS: dict[str, Model] = {
    f"huggingface_hub{name}": _HUB
    for name in ("", ".dataclasses", ".errors", ".hub_mixin", ".utils")
} | {"plumbing": Model(natives="plumbing")}
# Never read, and taken to change nothing that they are given.
PASSED_OVER = frozenset({"huggingface_hub", "packaging", "requests", "tokenizers"})
# Each has a file under `polyfills/summaries/`.
SUMMARISED = frozenset({"diffusers", "monai", "timm", "torchvision", "transformers"})
