"""`cv2.dnn`, whose networks take any size at which their layers work."""

# ruff: noqa: N802, N803 (OpenCV's own names)

from typing import Any

from ...intrinsics import native, np


class _Net:
    def __init__(self, source: Any, is_channels_last: bool) -> None:
        self._source, self._is_channels_last, self._fed = source, is_channels_last, None

    def setInput(self, blob: Any, *args: Any, **kwargs: Any) -> None:
        self._fed = blob

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs:
            return native.unknown("outputs that are asked for by name are not followed", object)
        fed = self._turned(self._fed)
        result = native.stored.run("forward", self._source, [fed], "numpy.ndarray")[0]
        if self._is_channels_last and not (native.is_known(result) and result.ndim == 2):
            return native.unknown("the order of this output's axes is not known", object)
        return result

    def _turned(self, blob: Any) -> Any:
        """A blob has its channels first, whatever the file has."""
        if not self._is_channels_last:
            return blob
        is_picture = native.is_known(blob) and blob is not None and blob.ndim == 4
        return blob.transpose(0, 2, 3, 1) if is_picture else None

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"a network's {name} is not modelled", object)


def _opened(source: Any, is_channels_last: bool = False) -> Any:
    found = native.stored.signature(source)
    if not native.is_known(found):
        return found
    if len(found[0]) != 1 or len(found[1]) != 1:
        return native.unknown("a network of several inputs or outputs is not followed", object)
    if is_channels_last and (found[0][0][1] or (None,))[-1] not in (1, 3):
        return native.unknown("the order of a network's axes is not known", object)
    return _Net(source, is_channels_last)


def readNetFromONNX(onnxFile: Any) -> Any:
    return _opened(str(onnxFile))


def readNetFromCaffe(prototxt: Any, caffeModel: Any = None) -> Any:
    return _opened((str(prototxt), "prototxt"))


def readNetFromTensorflow(model: Any, config: Any = "") -> Any:
    if config:
        return native.unknown("a graph in OpenCV's own text form is not read", object)
    return _opened(str(model), is_channels_last=True)


def readNet(model: Any, config: Any = "") -> Any:
    for each in (str(model), str(config)):
        if each.endswith(".onnx"):
            return readNetFromONNX(each)
        if each.endswith(".prototxt"):
            return readNetFromCaffe(each)
    if str(model).endswith(".pb"):
        return readNetFromTensorflow(model, config)
    return native.unknown("this format of OpenCV's is not read", object)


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
