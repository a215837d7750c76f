"""`skimage.transform`."""

from typing import Any

from ...intrinsics import native, np


def resize(
    image: Any,
    output_shape: Any,
    order: Any = None,
    mode: Any = "reflect",
    cval: Any = 0,
    clip: Any = True,
    preserve_range: Any = False,
    anti_aliasing: Any = None,
    anti_aliasing_sigma: Any = None,
) -> Any:
    """The channels, where they are not stated, stay."""
    sizes = [each if isinstance(each, int) else round(each) for each in output_shape]
    if not native.is_known(image.ndim):
        return native.batches.with_first_sizes(image, sizes)
    dtype = native.varies("it depends on the release")
    return np.zeros((*sizes, *image.shape[len(sizes) :]), dtype)
