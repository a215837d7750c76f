"""`cv2.dnn`, whose networks take any size at which their layers work."""

# ruff: noqa: N802, N803 (OpenCV's own names)

from typing import Any

from ...intrinsics import native, np


class _Net:
    def __init__(self, path: Any) -> None:
        self._path, self._fed = path, None

    def setInput(self, blob: Any, *args: Any, **kwargs: Any) -> None:
        self._fed = blob

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs:
            return native.unknown("outputs that are asked for by name are not followed", object)
        return native.stored.run("forward", self._path, [self._fed], "numpy.ndarray")[0]

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a network's {name} is not modelled", object)


def readNetFromONNX(onnxFile: Any) -> Any:
    found = native.stored.signature(onnxFile)
    if not native.is_known(found):
        return found
    if len(found[0]) != 1 or len(found[1]) != 1:
        return native.unknown("a network of several inputs or outputs is not followed", object)
    return _Net(str(onnxFile))


def blobFromImage(
    image: Any,
    scalefactor: Any = None,
    size: Any = None,
    mean: Any = None,
    swapRB: Any = None,
    crop: Any = None,
) -> Any:
    height, width, channels = (*image.shape, 1)[:3]
    if size is not None and size[0] != 0:
        width, height = size
    return np.zeros((1, channels, height, width), np.float32)
