"""Where `torchvision.transforms.v2.functional` differs."""

from typing import Any

from . import transforms_v2 as v2


def normalize(inpt: Any, mean: Any, std: Any, inplace: bool = False) -> Any:
    return v2.Normalize(mean, std, inplace)(inpt)


def to_image(inpt: Any) -> Any:
    return v2.ToImage()(inpt)
