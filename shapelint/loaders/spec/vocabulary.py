"""The words that a spec may use, and the nearest one to a word that it may not."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from shapelint.errors import closest
from shapelint.frameworks.layers.catalog import all_types
from shapelint.frameworks.layers.layer import LayerType
from shapelint.frameworks.layers.parameters import Parameter
from shapelint.graph import Framework

FRAMEWORKS = {
    "tensorflow": Framework.TENSORFLOW,
    "keras": Framework.TENSORFLOW,
    "tf": Framework.TENSORFLOW,
    "pytorch": Framework.PYTORCH,
    "torch": Framework.PYTORCH,
    "caffe": Framework.CAFFE,
    "onnx": Framework.ONNX,
}
TOP_KEYS = ("framework", "input", "inputs", "layers", "version", "name", "description", "with")
ENTRY_KEYS = ("name", "type", "from", "expect", "repeat", "ignore", "with", "description")
BLOCK_TYPES = ("Block", "Sequential")
BLOCK_INPUT = "block_input"

# Arguments that many layers take, and that bear on no shape.
HARMLESS = (
    *("activation", "bias", "use_bias", "inplace", "dtype", "device", "trainable", "seed"),
    *("autocast", "lora_rank", "lora_alpha", "weight_filler", "bias_filler", "engine", "param"),
    *(
        f"{weight}_{option}"
        for weight in (
            *("kernel", "bias", "recurrent", "depthwise", "pointwise", "embeddings", "alpha"),
            *("beta", "gamma", "moving_mean", "moving_variance", "activity"),
        )
        for option in ("initializer", "regularizer", "constraint")
    ),
)
MODULES = r"((torch|nn|F|functional|tf|tensorflow|keras|layers|L)\.)*"


@lru_cache(1024)
def plain(type_name: str) -> str:
    """A type without its module, case, underscores or empty call: `nn.Max_Pool2d()`."""
    return re.sub(f"^{MODULES}", "", type_name.strip()).removesuffix("()").replace("_", "").lower()


@cache
def types() -> Mapping[str, LayerType]:
    return {plain(name): kind for name, kind in all_types().items()}


@cache
def argument_names(kind: LayerType) -> Mapping[str, Parameter[object] | None]:
    """The keys that an entry of this type takes, each with its parameter if it bears on shapes."""
    parameters = {name: each for each in kind.parameters for name in each.names}
    return dict.fromkeys((*ENTRY_KEYS, *kind.ignored, *HARMLESS)) | parameters


def nearest_type(word: str, framework: Framework) -> str | None:
    names = list(all_types())
    # Of two that differ only in case, the later one stays: Conv2D for Keras, else Conv2d.
    is_keras = framework is Framework.TENSORFLOW
    names.sort(key=lambda name: bool(re.search(r"\dD", name)) == is_keras)
    return nearest(word, names)


def nearest(word: str, known: Iterable[str]) -> str | None:
    return closest(plain(word[:100]) or word, known)


def advice(suggestion: str | None, otherwise: str) -> str:
    return f"did you mean {suggestion}?" if suggestion else otherwise
