"""PIL's images, and torchvision's transforms of them and of tensors."""

from typing import Any

from ...intrinsics import native, torch

_CHANNELS = {
    "L": 1,
    "1": 1,
    "P": 1,
    "I": 1,
    "F": 1,
    "LA": 2,
    "RGB": 3,
    "HSV": 3,
    "YCbCr": 3,
    "RGBA": 4,
    "CMYK": 4,
}


def _size() -> Any:
    return native.unknown(
        "the size of an image file is not known", int, "resize it to a stated size"
    )


class Image:
    __immutable__ = True

    def __init__(self, channels: Any, height: Any, width: Any) -> None:
        self.channels, self.height, self.width, self.size = channels, height, width, (width, height)

    def convert(self, mode: str) -> Any:
        return Image(_CHANNELS[mode], self.height, self.width)

    def resize(self, size: Any, *args: Any, **kwargs: Any) -> Any:
        return Image(self.channels, size[1], size[0])

    def __array__(self) -> Any:
        sizes = (self.height, self.width, self.channels)
        return torch.zeros(sizes[:2] if self.channels == 1 else sizes, dtype=torch.uint8).numpy()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return native.unknown(f"Image.{name} is not modelled")


def open(*args: Any, **kwargs: Any) -> Any:
    return Image(_size(), _size(), _size())


def new(mode: str, size: Any, *args: Any, **kwargs: Any) -> Any:
    return Image(_CHANNELS[mode], size[1], size[0])


def fromarray(obj: Any, mode: Any = None) -> Any:
    return Image(1 if obj.ndim == 2 else obj.shape[2], *obj.shape[:2])


def _is_image(value: Any) -> bool:
    return bool(native.is_known(value) and type(value) is Image)


def _sizes(image: Any) -> Any:
    return (image.height, image.width) if _is_image(image) else image.shape[-2:]


def _with_sizes(image: Any, height: Any, width: Any) -> Any:
    return (
        Image(image.channels, height, width)
        if _is_image(image)
        else image.new_zeros(*image.shape[:-2], height, width)
    )


def _pair(size: Any) -> Any:
    return (size, size) if isinstance(size, int | float) else (size[0], size[-1])


class _Transform:
    """A call with several images, or with a target, is not followed."""

    def __call__(self, *images: Any) -> Any:
        return (
            self._apply(images[0])
            if len(images) == 1
            else native.unknown("several inputs are transformed")
        )

    def _apply(self, image: Any) -> Any:
        return image


class _Unchanged(_Transform):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


RandomHorizontalFlip = RandomVerticalFlip = ColorJitter = RandomAffine = RandomPerspective = (
    _Unchanged
)
RandomGrayscale = GaussianBlur = RandomErasing = RandomInvert = RandomPosterize = RandomSolarize = (
    _Unchanged
)
RandomAdjustSharpness = RandomAutocontrast = RandomEqualize = ElasticTransform = _Unchanged
AutoAugment = RandAugment = TrivialAugmentWide = AugMix = ToPureTensor = _Unchanged


class RandomRotation(_Transform):
    def __init__(
        self,
        degrees: Any,
        interpolation: Any = None,
        expand: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        self.expand = expand

    def _apply(self, image: Any) -> Any:
        return _with_sizes(image, _size(), _size()) if self.expand else image


class Compose(_Transform):
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms

    def _apply(self, image: Any) -> Any:
        for each in self.transforms:
            image = each(image)
        return image


class RandomApply(Compose):
    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        self.transforms = transforms

    def _apply(self, image: Any) -> Any:
        return super()._apply(image) if native.varies("it is random", bool) else image


class RandomChoice(RandomApply):
    def _apply(self, image: Any) -> Any:
        result = self.transforms[0](image)
        for each in self.transforms[1:]:
            result = each(image) if native.varies("it is random", bool) else result
        return result


class Lambda(_Transform):
    def __init__(self, lambd: Any) -> None:
        self._apply = lambd  # type: ignore[method-assign]


class ToTensor(_Transform):
    _dtype = torch.float32

    def _apply(self, image: Any) -> Any:
        if _is_image(image):
            return torch.zeros(image.channels, image.height, image.width, dtype=self._dtype)
        if torch.is_tensor(image):
            return image
        array = torch.from_numpy(image)
        return (array[None] if array.ndim == 2 else array.permute(2, 0, 1)).to(
            native.unknown("it depends on the array")
        )


class PILToTensor(ToTensor):
    _dtype = torch.uint8


ToImage = PILToTensor


class ToPILImage(_Unchanged):
    def _apply(self, image: Any) -> Any:
        shape = (image if torch.is_tensor(image) else ToTensor()(image)).shape
        return Image(1 if len(shape) == 2 else shape[0], *shape[-2:])


class ToDtype(_Transform):
    def __init__(self, dtype: Any, scale: bool = False) -> None:
        self.dtype = dtype

    def _apply(self, image: Any) -> Any:
        return image.to(self.dtype)


ConvertImageDtype = ToDtype


class Normalize(_Transform):
    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        self.mean, self.std = mean, std

    def _apply(self, image: Any) -> Any:
        if isinstance(self.mean, list | tuple) and len(self.mean) != 1:
            count, channels = len(self.mean), image.shape[-3]
            native.refuse(
                self,
                channels == count,
                "has means for {} channels, but gets {}",
                count,
                channels,
                fault="channels",
            )
        return image


class Grayscale(_Transform):
    def __init__(self, num_output_channels: int = 1) -> None:
        self.count = num_output_channels

    def _apply(self, image: Any) -> Any:
        if _is_image(image):
            return Image(self.count, image.height, image.width)
        return image.new_zeros(*image.shape[:-3], self.count, *image.shape[-2:])


class CenterCrop(_Transform):
    def __init__(self, size: Any, *args: Any, **kwargs: Any) -> None:
        self.size = size

    def _apply(self, image: Any) -> Any:
        return _with_sizes(image, *_pair(self.size))


RandomCrop = RandomResizedCrop = CenterCrop


class Resize(CenterCrop):
    """A lone size is that of the shorter side."""

    def _apply(self, image: Any) -> Any:
        if not isinstance(self.size, int) and len(self.size) == 2:
            return super()._apply(image)
        (height, width), (size, _) = _sizes(image), _pair(self.size)
        if not native.is_fixed(height <= width):
            return _with_sizes(image, _size(), _size())
        return _with_sizes(
            image,
            *(
                (size, size * width // height)
                if height <= width
                else (size * height // width, size)
            ),
        )


class Pad(_Transform):
    def __init__(self, padding: Any, *args: Any, **kwargs: Any) -> None:
        self.padding = (padding,) if isinstance(padding, int) else tuple(padding)

    def _apply(self, image: Any) -> Any:
        (left, top, right, bottom), (height, width) = (self.padding * 4)[:4], _sizes(image)
        return _with_sizes(image, height + top + bottom, width + left + right)
