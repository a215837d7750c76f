"""What MONAI's transforms do to the sizes of an image, whose channels come first.

Each function here takes a transform's settings, and gives what it does to one image.
"""

from typing import Any

from ...intrinsics import native, np, torch
from .hub_datasets import Row


def _not_known(what: str = "what this transform gives") -> Any:
    return native.unknown(f"{what} is not modelled", object)


def _any_size() -> Any:
    return native.in_file("an image's sizes are not known", int)


def unread(name: Any = None) -> Any:
    return native.in_file("MONAI's images are not read", object)


def _is(value: Any, kinds: Any) -> Any:
    return native.is_known(value) and isinstance(value, kinds)


def _has_rank(image: Any) -> Any:
    return _is(image, torch.Tensor | np.ndarray) and native.is_known(image.ndim)


def _made(*sizes: Any) -> Any:
    """Most transforms cast, and to what depends on the version."""
    return torch.empty(sizes).to(native.unknown("the type after a transform is not followed"))


def _kept(image: Any) -> Any:
    """It may be a label, with no axis at all."""
    if _has_rank(image):
        return _made(*image.shape)
    is_number = isinstance(image, int | float)
    if native.is_fixed(is_number) and is_number:
        return _made()
    return _with_channels(image.shape[0]) if _has_channels(image) else unread()


def _has_channels(image: Any) -> Any:
    return not _is(image, list | tuple | dict | str | int | float) and native.is_known(
        image.shape[0]
    )


def _channels(image: Any) -> Any:
    return image.shape[0] if _has_channels(image) else _any_size()


def _with_channels(count: Any) -> Any:
    """An image whose other axes are not known."""
    return torch.as_tensor(native.batches.with_first_sizes(unread(), (count,)))


def _of_any_size(image: Any) -> Any:
    if not _has_rank(image):
        return _kept(image)
    return _made(len(image), *[_any_size() for _ in image.shape[1:]])


def _as_asked(has: Any, asked: Any) -> Any:
    return asked


def resized(size: Any, rule: Any = _as_asked, adds_axes: Any = False) -> Any:
    """`rule` makes an axis of what it has and what is asked. A size below 1 leaves it alone."""

    def apply(image: Any) -> Any:
        if _has_rank(image):
            shape = image.shape
        elif _is(size, tuple | list):
            shape = [_channels(image), *[_any_size() for _ in size]]
        else:
            return _kept(image)
        sizes = size if _is(size, tuple | list) else [size] * (len(shape) - 1)
        if not native.is_known(size) and not native.is_fixed(isinstance(size, int)):
            return _of_any_size(image)
        if len(sizes) != len(shape) - 1:
            message = "gets {} sizes, but the image has {} axes after its channels"
            is_allowed = adds_axes and len(sizes) >= len(shape)
            native.refuse("transform", is_allowed, message, len(sizes), len(shape) - 1)
            return _not_known("a size for other axes than the image has")
        pairs = zip(shape[1:], sizes, strict=True)
        return _made(
            shape[0], *[rule(has, asked) if (asked or 0) > 0 else has for has, asked in pairs]
        )

    return apply


def _resize(spatial_size: Any, size_mode: Any = "all", *args: Any, **options: Any) -> Any:
    return resized(spatial_size, adds_axes=True) if size_mode == "all" else _of_any_size


def _pad_or_crop(spatial_size: Any, *args: Any, **options: Any) -> Any:
    return resized(spatial_size)


def _pad(spatial_size: Any, *args: Any, **options: Any) -> Any:
    return resized(spatial_size, max)


def _divisible(k: Any, *args: Any, **options: Any) -> Any:
    return resized(k, lambda has, step: (has + step - 1) // step * step)


def _center_crop(roi_size: Any, *args: Any, **options: Any) -> Any:
    return resized(roi_size, min)


def _random_crop(roi_size: Any, *, random_size: Any = None, **options: Any) -> Any:
    """Before version 1.3 the size was random by default. That version added this class."""
    if random_size is None:
        random_size = not hasattr(native.import_module("monai.transforms"), "SignalFillEmptyd")
    return resized(roi_size, (lambda has, asked: _any_size()) if random_size else min)


def _random_crops(roi_size: Any, num_samples: Any, **options: Any) -> Any:
    return _random_crop(roi_size, **options), num_samples


def _within(has: Any, asked: Any) -> Any:
    if native.is_fixed(has >= asked):
        native.refuse("crop", has >= asked, "cannot take {} cells of {}", asked, has)
    return asked


def _crops_by_label(spatial_size: Any, *, num_samples: Any = 1, **options: Any) -> Any:
    return resized(spatial_size, min if options.get("allow_smaller") else _within), num_samples


def _keyed_crops_by_label(label_key: Any, spatial_size: Any, **options: Any) -> Any:
    return _crops_by_label(spatial_size, **options)


def _warp(*, spatial_size: Any = None, **options: Any) -> Any:
    return _kept if spatial_size is None else resized(spatial_size)


def _turn_or_zoom(first: Any = None, *, keep_size: Any = True, **options: Any) -> Any:
    return _kept if keep_size is True else _of_any_size


def _swapping(axes: Any) -> Any:
    """These axes may change places, or any if they are None."""

    def apply(image: Any) -> Any:
        if not _has_rank(image):
            return _kept(image)
        sizes = list(image.shape[1:])
        moved = range(len(sizes)) if axes is None else axes
        are_alike = [sizes[at] == sizes[moved[0]] for at in moved]
        if not all(native.is_fixed(each) and each for each in are_alike):
            for at in moved:
                sizes[at] = _any_size()
        return _made(len(image), *sizes)

    return apply


def _quarter_turns(
    prob: Any = 0, max_k: Any = 3, spatial_axes: Any = (0, 1), **options: Any
) -> Any:
    return _swapping(spatial_axes)


def _on_tensor(change: Any) -> Any:
    return lambda image: change(_kept(image)) if _has_rank(image) else unread(image)


def _with_new_channels(image: Any, count: Any, skipped: int) -> Any:
    if _is(image, int | float):
        return _made(count)
    return _made(count, *image.shape[skipped:]) if _has_rank(image) else _with_channels(count)


def _channel_first(strict_check: Any = True, *, channel_dim: Any = None, **options: Any) -> Any:
    if channel_dim is None:
        return unread
    if channel_dim == "no_channel":
        return lambda image: _with_new_channels(image, 1, 0)
    return _on_tensor(lambda x: x.movedim(channel_dim, 0))


def _discrete(
    argmax: Any = False, to_onehot: Any = None, threshold: Any = None, rounding: Any = None
) -> Any:
    if _is(argmax, list | tuple) or _is(to_onehot, list | tuple):
        return _not_known("a setting for each entry")
    if not argmax and to_onehot is None:
        return _kept
    return lambda x: _with_new_channels(x, to_onehot or 1, 1)


def _tumour_classes(image: Any) -> Any:
    has_channel = _has_rank(image) and image.ndim == 4 and len(image) == 1
    return _with_new_channels(image, 3, 1 if has_channel else 0)


def _activations(sigmoid: Any = False, softmax: Any = False, other: Any = None) -> Any:
    return _kept if other is None else other


def _of_type(data_type: Any = "tensor", *args: Any, **options: Any) -> Any:
    return _kept if data_type == "tensor" else lambda image: _not_known()


def _load(*args: Any, **options: Any) -> Any:
    return unread


_KEEP_SIZES = """
AdjustContrast CastToType Flip GaussianSharpen GaussianSmooth HistogramNormalize Identity
KeepLargestConnectedComponent MapLabelValue NormalizeIntensity RandAdjustContrast RandAxisFlip
RandBiasField RandCoarseDropout RandCoarseShuffle RandFlip RandGaussianNoise RandGaussianSharpen
RandGaussianSmooth RandGibbsNoise RandGridDistortion RandHistogramShift RandKSpaceSpikeNoise
RandRicianNoise RandScaleIntensity RandShiftIntensity RandStdShiftIntensity ScaleIntensity
ScaleIntensityRange ScaleIntensityRangePercentiles ShiftIntensity ThresholdIntensity ToDevice
ToTensor
"""
_CHANGE_SIZES = "BorderPad CenterScaleCrop CropForeground RandScaleCrop SpatialCrop Spacing"
_RULES: dict[str, Any] = {
    **dict.fromkeys(_KEEP_SIZES.split(), lambda *args, **options: _kept),
    **dict.fromkeys(_CHANGE_SIZES.split(), lambda *args, **options: _of_any_size),
    **dict.fromkeys(("RandAffine", "Rand2DElastic", "Rand3DElastic"), _warp),
    **dict.fromkeys(("RandRotate", "RandZoom", "Rotate", "Zoom"), _turn_or_zoom),
    "Activations": _activations,
    "AddChannel": lambda: _channel_first(channel_dim="no_channel"),
    "AsDiscrete": _discrete,
    "CenterSpatialCrop": _center_crop,
    "ConvertToMultiChannelBasedOnBratsClasses": lambda: _tumour_classes,
    "DivisiblePad": _divisible,
    "EnsureChannelFirst": _channel_first,
    "EnsureType": _of_type,
    "Lambda": lambda func: func,
    "LoadImage": _load,
    "Orientation": lambda *args, **options: _swapping(None),
    "RandRotate90": _quarter_turns,
    "RandSpatialCrop": _random_crop,
    "RepeatChannel": lambda repeats: lambda x: _with_new_channels(x, _channels(x) * repeats, 1),
    "Resize": _resize,
    "ResizeWithPadOrCrop": _pad_or_crop,
    "SpatialPad": _pad,
    "SqueezeDim": lambda dim=0: _on_tensor(lambda x: x.squeeze(dim)),
    "Transpose": lambda indices: _on_tensor(lambda x: x.permute(indices)),
}
# These also give the number of samples that they make of one.
_SAMPLERS: dict[str, Any] = {
    "RandCropByLabelClasses": _crops_by_label,
    "RandCropByPosNegLabel": _crops_by_label,
    "RandSpatialCropSamples": _random_crops,
}


class Transform:
    pass


class Randomizable:
    R = np.random.RandomState()

    def set_random_state(self, *args: Any, **options: Any) -> Any:
        return self


class RandomizableTransform(Randomizable, Transform):
    def __init__(self, prob: Any = 1.0, do_transform: Any = True) -> None:
        self.prob, self._do_transform = prob, do_transform

    def randomize(self, data: Any) -> None:
        self._do_transform = native.varies("it is random", bool)


class MapTransform(Transform):
    def __init__(self, keys: Any, allow_missing_keys: Any = False) -> None:
        self.keys = (keys,) if isinstance(keys, str) else tuple(keys)
        self.allow_missing_keys = allow_missing_keys

    def key_iterator(self, data: Any) -> Any:
        return [key for key in self.keys if not self.allow_missing_keys or key in data]


class _Modelled(Randomizable, Transform):
    __lacks__ = "*"
    _name = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        if self._name in _SAMPLERS:
            rule = _SAMPLERS[self._name]
            if rule is _crops_by_label and isinstance(self, MapTransform):
                rule = _keyed_crops_by_label
            made = rule(*args, **options)
            self._apply, self._count = made[0], made[1]
        else:
            rule = _RULES.get(self._name)
            self._apply, self._count = rule(*args, **options) if rule else _not_known(), None

    def _samples(self, sample: Any) -> Any:
        return sample if self._count is None else [sample] * self._count

    def __call__(self, image: Any) -> Any:
        return self._samples(self._apply(image))


class _Keyed(_Modelled, MapTransform):
    def __init__(
        self, keys: Any, *args: Any, allow_missing_keys: Any = False, **options: Any
    ) -> None:
        MapTransform.__init__(self, keys, allow_missing_keys)
        _Modelled.__init__(self, *args, **options)

    def __call__(self, data: Any) -> Any:
        if self._name == "LoadImage":  # it adds entries in some versions
            data = Row(data) if _is(data, dict) else Row()
        if not _is(data, dict) or not native.is_known(self._apply):
            return _not_known()
        changed = {key: self._apply(data[key]) for key in self.key_iterator(data)}
        if self._name == "RandGaussianNoise":  # the first entry's noise is added to each
            for key in list(changed)[1:]:
                changed[key] = _if_alike(changed[key], next(iter(changed.values())))
        return self._samples(_updated(data, changed))


def _if_alike(image: Any, other: Any) -> Any:
    is_alike = image.shape == other.shape
    return image if native.is_fixed(is_alike) and is_alike else _not_known()


def _updated(data: Any, changes: Any) -> Any:
    return (Row if isinstance(data, Row) else dict)({**data, **changes})


def _concatenating(keys: Any, name: Any, dim: Any = 0) -> Any:
    def apply(data: Any) -> Any:
        if not _is(data, dict):
            return _not_known()
        return _updated(data, {name: torch.cat([_kept(data[key]) for key in keys], dim)})

    return apply


def applied(transform: Any, data: Any) -> Any:
    """A transform takes each of several samples in turn."""
    if transform is None:
        return data
    if _is(data, list | tuple) and not _is(transform, Compose):
        return [transform(each) for each in data]
    return transform(data)


class Compose(Randomizable, Transform):
    __lacks__ = "*"

    def __init__(
        self, transforms: Any = None, *, lazy: Any = False, log_stats: Any = False
    ) -> None:
        is_one = native.is_known(transforms) and callable(transforms)
        self.transforms = (
            (transforms,) if is_one else () if transforms is None else tuple(transforms)
        )

    def __call__(self, input_: Any) -> Any:
        for each in self.transforms:
            input_ = applied(each, input_)
        return input_


def named(name: str) -> Any:
    """`Resized`, `ResizeD` and `ResizeDict` are `Resize` for some entries of a dictionary."""
    for each in (Compose, MapTransform, Randomizable, RandomizableTransform, Transform):
        if name == each.__name__:
            return each
    for ending in ("", "d", "D", "Dict"):
        stem = name.removesuffix(ending)
        if stem == "ConcatItems":
            return _concatenating
        if stem in _RULES or stem in _SAMPLERS:
            return type(name, (_Keyed if ending else _Modelled,), {"_name": stem})
    return native.unknown(f"MONAI's {name} is not modelled", object)
