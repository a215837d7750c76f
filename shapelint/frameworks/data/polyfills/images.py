"""PIL's images."""

from typing import Any

from ...intrinsics import native, np

# Each mode's channels, and the type of its array if that is not bytes.
_CHANNELS = {
    **dict.fromkeys(("1", "L", "P", "I", "F", "I;16"), 1),
    "LA": 2,
    "PA": 2,
    **dict.fromkeys(("RGB", "HSV", "YCbCr", "LAB"), 3),
    **dict.fromkeys(("RGBA", "RGBX", "CMYK"), 4),
}
_TYPES = {"1": np.bool_, "I": np.int32, "F": np.float32, "I;16": np.uint16}
_MODES_OF_TYPES = {"bool": "1", "uint8": "L", "uint16": "I;16", "float32": "F", "float64": "F"}


class Transpose:
    FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_90, ROTATE_180 = 0, 1, 2, 3
    ROTATE_270, TRANSPOSE, TRANSVERSE = 4, 5, 6


FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_90, ROTATE_180 = 0, 1, 2, 3
ROTATE_270, TRANSPOSE, TRANSVERSE = 4, 5, 6


def _size(header: Any = None) -> Any:
    """`header` is the unknown that a file has given."""
    if not native.is_known(header):
        return native.stored.size_for(header)
    return native.unknown(
        "the size of an image file is not known", int, "resize it to a stated size"
    )


def _computed() -> Any:
    return native.unknown("the size of a changed image is not followed", int)


class Image:
    __immutable__ = True  # to code that we do not follow
    __joins__ = True  # two from different paths become one, of what they share
    # None of these changes its size or its mode. Some belong to images that were read from files.
    __lacks__ = """_getexif alpha_composite apply_transparency close effect_spread entropy
        filename format format_description fp frombytes get_child_images get_flattened_data
        get_format_mimetype getbands getbbox getcolors getdata getexif getextrema getim getpalette
        getpixel getprojection getxmp has_transparency_data histogram im info is_animated load
        n_frames palette paste putdata putpalette putpixel readonly remap_palette show tag
        tag_v2 tell text tile tobitmap tobytes toqimage toqpixmap verify"""

    def __init__(self, channels: Any, height: Any, width: Any, mode: Any = None) -> None:
        """Without a mode it is an image of bytes."""
        self.channels, self.height, self.width, self._mode = channels, height, width, mode
        is_known = native.is_known(mode)
        self._dtype = _TYPES.get(mode, np.uint8) if is_known else native.varies("it is data")

    @property
    def size(self) -> Any:
        return self.width, self.height

    @property
    def mode(self) -> Any:
        return (
            native.in_file("an image's mode is not known", str)
            if self._mode is None
            else self._mode
        )

    def _sized(self, width: Any, height: Any) -> Any:
        return Image(self.channels, height, width, self._mode)

    def convert(
        self,
        mode: Any = None,
        matrix: Any = None,
        dither: Any = None,
        palette: Any = None,
        colors: Any = None,
    ) -> Any:
        if mode is not None:
            return new(mode, self.size)
        is_kept = self._mode is not None and native.is_known(self._mode) and self._mode != "P"
        return self.copy() if is_kept else Image(_size(), self.height, self.width)

    def copy(self) -> Any:
        return self._sized(*self.size)

    def filter(self, filter: Any) -> Any:
        return self.copy()

    def point(self, lut: Any, mode: Any = None) -> Any:
        return self.copy() if mode is None else new(mode, self.size)

    def quantize(self, *args: Any, **kwargs: Any) -> Any:
        return new("P", self.size)

    def resize(
        self, size: Any, resample: Any = None, box: Any = None, reducing_gap: Any = None
    ) -> Any:
        return self._sized(size[0], size[1])

    def transform(self, size: Any, *args: Any, **kwargs: Any) -> Any:
        return self._sized(size[0], size[1])

    def reduce(self, factor: Any) -> Any:
        across, down = factor if isinstance(factor, tuple | list) else (factor, factor)
        return self._sized((self.width + across - 1) // across, (self.height + down - 1) // down)

    def crop(self, box: Any = None) -> Any:
        if box is None:
            return self.copy()
        left, top, right, bottom = (x if isinstance(x, int) else round(x) for x in box)
        return self._sized(right - left, bottom - top)

    def transpose(self, method: Any) -> Any:
        if not native.is_known(method):
            return self._sized(_computed(), _computed())
        is_upright = method in (FLIP_LEFT_RIGHT, FLIP_TOP_BOTTOM, ROTATE_180)
        return self.copy() if is_upright else self._sized(self.height, self.width)

    def rotate(
        self,
        angle: Any,
        resample: Any = None,
        expand: Any = False,
        center: Any = None,
        translate: Any = None,
        fillcolor: Any = None,
    ) -> Any:
        return self._sized(_computed(), _computed()) if expand else self.copy()

    def getchannel(self, channel: Any) -> Any:
        is_stated = self._mode is not None and native.is_known(self._mode)
        return (
            self.copy() if is_stated and self.channels == 1 else Image(1, self.height, self.width)
        )

    def split(self) -> Any:
        return tuple(self.getchannel(each) for each in range(self.channels))

    def save(self, fp: Any, format: Any = None, **params: Any) -> None:
        native.stored.note_written(fp, "pictures")

    # These change the image itself.

    def thumbnail(self, *args: Any, **kwargs: Any) -> None:
        self.width, self.height = _computed(), _computed()

    def putalpha(self, alpha: Any) -> None:
        Image.__init__(self, _computed(), self.height, self.width)

    def seek(self, frame: Any) -> None:
        Image.__init__(self, _size(), _size(), _size())

    def draft(self, mode: Any, size: Any) -> Any:
        self.seek(0)
        return native.in_file("a decoder's choice is not known")

    def __array__(self) -> Any:
        sizes = (self.height, self.width, self.channels)
        if self.channels == 1:
            return np.zeros(sizes[:2], self._dtype)
        return np.zeros(sizes, self._dtype)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass


def open(fp: Any = None, mode: Any = "r", formats: Any = None) -> Any:
    header = None if fp is None else native.stored.picture(fp)
    if native.is_known(header) and header is not None and header[0] in _CHANNELS:
        return new(header[0], header[1:3])
    return Image(_size(header), _size(header), _size(header))


def new(mode: Any, size: Any, color: Any = 0) -> Any:
    is_listed = native.is_known(mode) and mode in _CHANNELS
    mode = mode if is_listed else native.unknown("an image's mode is not known")
    return Image(_CHANNELS[mode] if is_listed else _computed(), size[1], size[0], mode)


def frombytes(mode: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
    return new(mode, size)


def merge(mode: Any, bands: Any) -> Any:
    return new(mode, bands[0].size)


def fromarray(obj: Any, mode: Any = None) -> Any:
    if not native.is_known(obj.ndim):
        return new(mode, (_computed(), _computed()))
    shape, dtype = obj.shape, obj.dtype
    size = (shape[1] if obj.ndim > 1 else 1), shape[0]
    if mode is not None:
        return new(mode, size)
    if obj.ndim < 3:
        if native.is_known(dtype):
            return new(_MODES_OF_TYPES.get(dtype.name, "I"), size)
        return Image(1, size[1], size[0], native.varies("it is data"))
    native.refuse("fromarray", obj.ndim == 3, "needs at most 3 axes, but gets {}", shape)
    message = "needs 2, 3 or 4 channels on the last axis, but gets {}"
    native.refuse("fromarray", (shape[2] > 1) & (shape[2] < 5), message, shape, fault="channels")
    native.refuse("fromarray", dtype == np.uint8, "needs uint8 for several channels", fault="type")
    return Image(shape[2], size[1], size[0])
