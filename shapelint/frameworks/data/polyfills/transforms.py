"""torchvision's transforms, of PIL's images and of tensors."""

from typing import Any

from ...intrinsics import native, torch
from .images import Image, _size


def _is_image(value: Any) -> bool:
    return bool(native.is_known(value) and type(value) is Image)


def _sizes(image: Any) -> Any:
    if not native.is_known(image):
        return [_size() if each is None else each for each in native.batches.last_sizes(image)]
    return (image.height, image.width) if _is_image(image) else image.shape[-2:]


def _with_sizes(image: Any, height: Any, width: Any) -> Any:
    if _is_image(image):
        return image.resize((width, height))
    if not native.is_known(image):
        return native.batches.with_last_sizes(image, height, width)
    return image.new_zeros(*image.shape[:-2], height, width)


def _pair(size: Any) -> Any:
    return (int(size), int(size)) if isinstance(size, int | float) else (size[0], size[-1])


def _drawn(probability: Any) -> Any:
    if probability <= 0 or probability >= 1:
        return probability >= 1
    return native.varies("it is random", bool)


class _Transform:
    __lacks__ = "*"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.forward(*args, **kwargs)

    def forward(self, img: Any) -> Any:
        return self._change(img)

    def _change(self, image: Any) -> Any:
        return image

    def cuda(self, device: Any = None) -> Any:
        return self

    def to(self, *args: Any, **kwargs: Any) -> Any:
        return self

    cpu = eval = train = cuda


class _Unchanged(_Transform):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass


RandomHorizontalFlip = RandomVerticalFlip = ColorJitter = RandomAffine = _Unchanged
RandomGrayscale = GaussianBlur = RandomErasing = RandomInvert = RandomPosterize = _Unchanged
RandomAdjustSharpness = RandomAutocontrast = RandomEqualize = ElasticTransform = _Unchanged
AutoAugment = RandAugment = TrivialAugmentWide = AugMix = _Unchanged
RandomPerspective = RandomSolarize = _Unchanged


class RandomRotation(_Transform):
    def __init__(
        self, degrees: Any, interpolation: Any = None, expand: bool = False, *_: Any, **__: Any
    ) -> None:
        self.expand = expand

    def _change(self, image: Any) -> Any:
        return _with_sizes(image, _size(), _size()) if self.expand else image


class Compose(_Transform):
    def __init__(self, transforms: Any) -> None:
        self.transforms = transforms

    def _change(self, image: Any) -> Any:
        for each in self.transforms:
            image = each(image)
        return image


class RandomApply(Compose):
    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        self.transforms, self.p = transforms, p

    def _change(self, image: Any) -> Any:
        return super()._change(image) if _drawn(self.p) else image


class RandomOrder(Compose):
    def _change(self, image: Any) -> Any:
        if all(native.is_known(each) and type(each) is _Unchanged for each in self.transforms):
            return image
        return native.varies("the order of the transforms is random", object)


class RandomChoice(_Transform):
    def __init__(self, transforms: Any, p: Any = None) -> None:
        self.transforms, self.p = transforms, p

    def _change(self, image: Any) -> Any:
        first, *others = (
            each for at, each in enumerate(self.transforms) if self.p is None or self.p[at] > 0
        )
        for each in others:
            if native.varies("it is random", bool):
                return each(image)
        return first(image)


class Lambda(_Transform):
    def __init__(self, lambd: Any) -> None:
        self.lambd = lambd

    def _change(self, image: Any) -> Any:
        return self.lambd(image)


class PILToTensor(_Transform):
    def _change(self, image: Any) -> Any:
        if not native.is_known(image):
            return torch.zeros(_size(), *_sizes(image), dtype=native.varies("it is data"))
        if torch.is_tensor(image):
            return image
        if _is_image(image):
            dtype = getattr(image, "_dtype", torch.uint8)
            return torch.zeros(image.channels, image.height, image.width, dtype=dtype)
        array = torch.from_numpy(image)
        return array[None] if array.ndim == 2 else array.permute(2, 0, 1)


class ToTensor(PILToTensor):
    def _change(self, image: Any) -> Any:
        made = super()._change(image)
        if not native.is_known(image):
            return made
        scaled = (torch.uint8, torch.bool) if _is_image(image) else (torch.uint8,)
        is_scaled = not torch.is_tensor(image) and made.dtype in scaled
        return made.to(torch.get_default_dtype()) if is_scaled else made


class ToPILImage(_Transform):
    def __init__(self, mode: Any = None) -> None:
        self.mode = mode

    def _change(self, image: Any) -> Any:
        if _is_image(image):
            return image
        shape = PILToTensor()(image).shape
        made = Image(1 if len(shape) == 2 else shape[0], *shape[-2:])
        return made if self.mode is None else made.convert(self.mode)


class ConvertImageDtype(_Transform):
    def __init__(self, dtype: Any = torch.float32) -> None:
        self.dtype = dtype

    def _change(self, image: Any) -> Any:
        return image if _is_image(image) else image.to(self.dtype)


class Normalize(_Transform):
    _stretches = False  # whether one channel becomes as many as there are means

    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        self.mean, self.std, self.inplace = mean, std, inplace

    def _change(self, image: Any) -> Any:
        if _is_image(image) or not native.is_known(image):
            return image
        native.refuse(
            self, image.is_floating_point(), "needs floats, but gets integers", fault="type"
        )
        native.refuse(self, image.ndim >= 3, "needs at least 3 axes, but gets {}", image.ndim)
        for name, values in (("means", self.mean), ("deviations", self.std)):
            count = len(values) if isinstance(values, list | tuple) else self._count(values)
            if native.is_known(count) and count != 1:
                channels = image.shape[-3]
                if self._stretches and not self.inplace and channels == 1:
                    image = image.expand(*image.shape[:-3], count, -1, -1)
                else:
                    message = f"has {name} for {{}} channels, but gets {{}}"
                    native.refuse(
                        self, channels == count, message, count, channels, fault="channels"
                    )
        return image

    def _count(self, values: Any) -> Any:
        array = torch.as_tensor(values)
        return len(array) if array.ndim == 1 else 1


class Grayscale(_Transform):
    _keeps_grey = True  # whether a tensor of one channel stays so

    def __init__(self, num_output_channels: int = 1) -> None:
        self.num_output_channels = num_output_channels

    def _change(self, image: Any) -> Any:
        count = self.num_output_channels
        if _is_image(image):
            return image.convert("L" if count == 1 else "RGB")
        if self._keeps_grey and image.shape[-3] == 1:
            return image
        return image.new_zeros(*image.shape[:-3], count, *image.shape[-2:])


class CenterCrop(_Transform):
    def __init__(self, size: Any) -> None:
        self.size = _pair(size)

    def _change(self, image: Any) -> Any:
        return _with_sizes(image, *_pair(self.size))


class RandomResizedCrop(CenterCrop):
    def __init__(self, size: Any, *_: Any, **__: Any) -> None:
        self.size = _pair(size)

    @staticmethod
    def get_params(img: Any, scale: Any, ratio: Any) -> Any:
        return tuple(native.varies("it is random", int) for _ in range(4))


class RandomCrop(CenterCrop):
    def __init__(
        self,
        size: Any,
        padding: Any = None,
        pad_if_needed: bool = False,
        fill: Any = 0,
        padding_mode: str = "constant",
    ) -> None:
        self.size, self.padding, self.pad_if_needed = _pair(size), padding, pad_if_needed

    @staticmethod
    def get_params(img: Any, output_size: Any) -> Any:
        return native.varies("it is random", int), native.varies("it is random", int), *output_size

    def _change(self, image: Any) -> Any:
        if self.pad_if_needed is False:
            _need_room(self, image if self.padding is None else Pad(self.padding)(image))
        return _with_sizes(image, *self.get_params(image, _pair(self.size))[2:])


def _need_room(crop: Any, image: Any) -> None:
    for wanted, size in zip(_pair(crop.size), _sizes(image), strict=False):
        native.refuse(
            crop, size >= wanted, "crops {} from a side of {}", wanted, size, fault="window"
        )


class FiveCrop(CenterCrop):
    _count = 5

    def _change(self, image: Any) -> Any:
        _need_room(self, image)
        return (super()._change(image),) * self._count


class TenCrop(FiveCrop):
    _count = 10

    def __init__(self, size: Any, vertical_flip: bool = False) -> None:
        self.size = _pair(size)


class Resize(_Transform):
    """A lone size is that of the shorter side."""

    def __init__(
        self, size: Any, interpolation: Any = None, max_size: Any = None, antialias: Any = True
    ) -> None:
        self.size, self.max_size = size, max_size

    def _change(self, image: Any) -> Any:
        if isinstance(self.size, list | tuple) and len(self.size) == 2:
            return _with_sizes(image, *self.size)
        height, width = _sizes(image)
        if not native.is_fixed(height <= width):
            return _with_sizes(image, _size(), _size())
        if height <= width:
            return _with_sizes(image, *self._sides(height, width))
        return _with_sizes(image, *self._sides(width, height)[::-1])

    def _sides(self, short: Any, long: Any) -> Any:
        most = self.max_size
        if self.size is None:
            return most * short // long, most
        size = _pair(self.size)[0]
        longer = size * long // short
        return (size, longer) if most is None or longer <= most else (most * size // longer, most)


class Pad(_Transform):
    def __init__(self, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> None:
        self.padding = padding

    def _change(self, image: Any) -> Any:
        amounts = [int(self.padding)] if isinstance(self.padding, int | float) else self.padding
        (left, top, right, bottom), (height, width) = (list(amounts) * 4)[:4], _sizes(image)
        return _with_sizes(image, height + top + bottom, width + left + right)
