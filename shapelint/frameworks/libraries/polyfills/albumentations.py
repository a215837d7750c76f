"""albumentations, which is not read: what its common transforms do to a picture and its mask."""

from typing import Any

from ...intrinsics import native, np, torch


class _Transform:
    """It keeps the sizes."""

    __lacks__ = "*"

    def __init__(self, *args: Any, **options: Any) -> None:
        pass

    def __call__(self, **given: Any) -> Any:
        return {
            name: self._apply(value, name == "image")
            if name in ("image", "mask")
            else native.unknown(f"what becomes of {name} is not modelled", object)
            for name, value in given.items()
        }

    def _apply(self, picture: Any, is_image: bool) -> Any:
        return picture


HorizontalFlip = VerticalFlip = Flip = ShiftScaleRotate = ElasticTransform = _Transform
GridDistortion = OpticalDistortion = RandomBrightnessContrast = RandomGamma = _Transform
ColorJitter = HueSaturationValue = RGBShift = CLAHE = Sharpen = ChannelShuffle = _Transform
Blur = GaussianBlur = MedianBlur = MotionBlur = GaussNoise = ISONoise = _Transform
ImageCompression = CoarseDropout = Cutout = GridDropout = Posterize = Solarize = NoOp = _Transform
RandomBrightness = RandomContrast = Equalize = Emboss = InvertImg = RandomShadow = _Transform


def _kept_unless(option: str) -> Any:
    def make(*args: Any, **options: Any) -> Any:
        if options.get(option, False) is False and len(args) < 2:
            return _Transform()
        return native.unknown(f"the sizes after {option} are not modelled", object)

    return make


Rotate = _kept_unless("crop_border")
Affine = _kept_unless("fit_output")


class Normalize(_Transform):
    def _apply(self, picture: Any, is_image: bool) -> Any:
        return picture.astype(np.float32) if is_image else picture


ToFloat = Normalize


def _sized(picture: Any, height: Any, width: Any) -> Any:
    if not native.is_known(picture.ndim):
        return native.batches.with_first_sizes(picture, (height, width))
    return np.random.random((height, width, *picture.shape[2:])).astype(picture.dtype)


class _AnySize(_Transform):
    def _apply(self, picture: Any, is_image: bool) -> Any:
        return _sized(picture, *[native.varies("it depends on the picture", int) for _ in "hw"])


RandomRotate90 = Transpose = RandomScale = _AnySize
LongestMaxSize = SmallestMaxSize = PadIfNeeded = _AnySize


class Resize(_AnySize):
    def __init__(self, height: Any = None, width: Any = None, *args: Any, **options: Any) -> None:
        is_pair = native.is_known(height) and isinstance(height, tuple | list)
        self._size = options.get("size", height if is_pair else (height, width))
        self._is_always = options.get("p", 1) == 1 and len(args) < 2

    def _apply(self, picture: Any, is_image: bool) -> Any:
        if self._is_always:
            return _sized(picture, *self._size)
        return super()._apply(picture, is_image)


RandomCrop = CenterCrop = RandomResizedCrop = Resize


class ToTensorV2(_Transform):
    def __init__(self, transpose_mask: Any = False, *args: Any, **options: Any) -> None:
        self.transpose_mask = transpose_mask

    def _apply(self, picture: Any, is_image: bool) -> Any:
        if not native.is_known(picture):
            return native.unknown("the picture's axes are not known", object)
        tensor = torch.from_numpy(picture)
        if tensor.dim() == 2:
            return tensor.unsqueeze(0) if is_image else tensor
        return tensor.permute(2, 0, 1) if is_image or self.transpose_mask else tensor


class Compose:
    __lacks__ = "*"

    def __init__(self, transforms: Any, *args: Any, p: Any = 1, **options: Any) -> None:
        self.transforms, self.p = transforms, p

    def __call__(self, **given: Any) -> Any:
        if self.p != 1 and native.varies("it is random", bool):
            return given
        for each in self.transforms:
            given = each(**given)
            if not native.is_known(given):
                break
        return given


def OneOf(transforms: Any, *args: Any, **options: Any) -> Any:  # noqa: N802
    if all(native.is_known(each) and type(each) is _Transform for each in transforms):
        return _Transform()
    return native.unknown("a choice among transforms that change sizes is not modelled", object)


SomeOf = OneOf
