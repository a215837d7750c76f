"""albumentations, which is not read: what its common transforms do to a picture and its mask."""

from typing import Any

from ...intrinsics import native, np, plumbing, torch

_TARGETS = {"image": "image", "mask": "mask"}


class _Transform:
    """It keeps the sizes."""

    __lacks__ = "*"

    def __init__(self, *args: Any, p: Any = 1, **options: Any) -> None:
        self.p = p

    def __call__(self, **given: Any) -> Any:
        return self._on_targets(given, _TARGETS)

    def _on_targets(self, given: Any, targets: Any) -> Any:
        return {
            name: self._apply(value, targets[name] == "image")
            if targets.get(name) in _TARGETS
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
RandomFog = RandomRain = RandomSnow = RandomSunFlare = RandomToneCurve = Downscale = _Transform
MultiplicativeNoise = PiecewiseAffine = PixelDropout = ChannelDropout = FancyPCA = _Transform
ToSepia = UnsharpMask = Defocus = GlassBlur = RandomGridShuffle = SafeRotate = _Transform


def _kept_unless(option: str) -> Any:
    def make(*args: Any, **options: Any) -> Any:
        if options.get(option, False) is False and len(args) < 2:
            return _Transform()
        return native.unknown(f"the sizes after {option} are not modelled", object)

    return make


Rotate = _kept_unless("crop_border")
Affine = _kept_unless("fit_output")


def Perspective(scale: Any = None, *, p: Any = 0.5) -> Any:  # noqa: N802
    return _Transform()


def ToGray(*, p: Any = 0.5) -> Any:  # noqa: N802
    return _Transform()


class Normalize(_Transform):
    def _apply(self, picture: Any, is_image: bool) -> Any:
        kind = np.float32 if self.p == 1 else native.varies("it is random")
        return picture.astype(kind) if is_image else picture


ToFloat = Normalize


def _sized(picture: Any, height: Any, width: Any) -> Any:
    if not native.is_known(picture.ndim):
        return native.batches.with_first_sizes(picture, (height, width))
    return np.random.random((height, width, *picture.shape[2:])).astype(picture.dtype)


class _AnySize(_Transform):
    def _apply(self, picture: Any, is_image: bool) -> Any:
        return _sized(picture, *[native.varies("it depends on the picture", int) for _ in "hw"])


RandomScale = RandomSizedCrop = Crop = _AnySize


class Transpose(_AnySize):
    def _apply(self, picture: Any, is_image: bool) -> Any:
        is_square = picture.shape[0] == picture.shape[1]
        return (
            picture
            if native.is_fixed(is_square) and is_square
            else super()._apply(picture, is_image)
        )


RandomRotate90 = D4 = Transpose


class _Sizing(_AnySize):
    """`_sizes` gives the new height and width for the old."""

    _sizes: Any

    def _apply(self, picture: Any, is_image: bool) -> Any:
        if not native.is_fixed(self.p == 1) or self.p != 1:
            return super()._apply(picture, is_image)
        return _sized(picture, *self._sizes(picture.shape[0], picture.shape[1]))


class LongestMaxSize(_Sizing):
    _pick: Any = max
    _bound: Any = min

    def __init__(self, max_size: Any = None, *args: Any, p: Any = 1, **options: Any) -> None:
        self._size, self.p = (
            max_size,
            p if native.is_known(max_size) and type(max_size) is int and not args else None,
        )

    def _sizes(self, *sizes: Any) -> Any:
        if all(native.is_fixed(each % 2) for each in sizes):
            return [round(each * (self._size / self._pick(sizes))) for each in sizes]
        return [self._bound(plumbing.count(side), self._size) for side in ("height", "width")]


class SmallestMaxSize(LongestMaxSize):
    _pick, _bound = min, max


class PadIfNeeded(_Sizing):
    def __init__(
        self,
        min_height: Any = 1024,
        min_width: Any = 1024,
        pad_height_divisor: Any = None,
        pad_width_divisor: Any = None,
        *,
        p: Any = 1,
        **options: Any,
    ) -> None:
        self._axes, self.p = ((min_height, pad_height_divisor), (min_width, pad_width_divisor)), p

    def _sizes(self, *sizes: Any) -> Any:
        return [
            (size + step - 1) // step * step if least is None else max(size, least)
            for size, (least, step) in zip(sizes, self._axes, strict=True)
        ]


class Resize(_Sizing):
    def __init__(self, height: Any = None, width: Any = None, *args: Any, **options: Any) -> None:
        is_pair = native.is_known(height) and isinstance(height, tuple | list)
        self._size = options.get("size", height if is_pair else (height, width))
        self.p = options.get("p", 1) if len(args) < 2 else None

    def _sizes(self, *sizes: Any) -> Any:
        return self._size


RandomResizedCrop = Resize


class RandomCrop(Resize):
    def __init__(self, height: Any, width: Any, *args: Any, **options: Any) -> None:
        super().__init__(height, width, *args, **options)
        self._may_pad = bool(args) or options.get("pad_if_needed", False)

    def _sizes(self, *sizes: Any) -> Any:
        for size, asked in () if self._may_pad else zip(sizes, self._size, strict=True):
            if native.is_fixed(size >= asked):
                native.refuse(self, size >= asked, "cannot crop {} pixels from {}", asked, size)
        return self._size


class CenterCrop(RandomCrop):
    pass


class ToTensorV2(_Transform):
    def __init__(self, transpose_mask: Any = False, *args: Any, **options: Any) -> None:
        self.transpose_mask = transpose_mask

    def _apply(self, picture: Any, is_image: bool) -> Any:
        if not native.is_known(picture) and is_image:
            sizes = (
                native.in_file("a picture's channels are not known", int),
                picture.shape[0],
                picture.shape[1],
            )
            return torch.empty(sizes).to(native.in_file("a picture's type is not known"))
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
        self._targets = {**_TARGETS, **(options.get("additional_targets") or {})}

    def __call__(self, **given: Any) -> Any:
        return self._on_targets(given, self._targets)

    def _on_targets(self, given: Any, targets: Any) -> Any:
        if self.p != 1 and native.varies("it is random", bool):
            return given
        for each in self.transforms:
            is_ours = native.is_known(each) and isinstance(each, _Transform | Compose)
            given = each._on_targets(given, targets) if is_ours else each(**given)
            if not native.is_known(given):
                break
        return given


def Sequential(transforms: Any, p: Any = 0.5) -> Any:  # noqa: N802
    return Compose(transforms, p=p)


def OneOf(transforms: Any, *args: Any, **options: Any) -> Any:  # noqa: N802
    if all(native.is_known(each) and type(each) is _Transform for each in transforms):
        return _Transform()
    return native.unknown("a choice among transforms that change sizes is not modelled", object)


SomeOf = OneOf
