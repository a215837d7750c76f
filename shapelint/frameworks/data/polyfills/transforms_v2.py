"""Where `torchvision.transforms.v2` differs: it takes whole samples, and passes over the rest."""

from typing import Any

from ...intrinsics import native, np, torch
from . import transforms as v1


class _OfSamples:
    _takes_arrays = False

    def forward(self: Any, *inputs: Any) -> Any:
        sample = inputs[0] if len(inputs) == 1 else inputs
        if not native.is_known(sample):
            return sample
        if type(sample) not in (tuple, list):
            if isinstance(sample, np.ndarray) and not self._takes_arrays:
                return sample
            is_image = (
                v1._is_image(sample) or torch.is_tensor(sample) or isinstance(sample, np.ndarray)
            )
            if is_image:
                return self._transform(sample, native.varies("it is random", object))
        elif all(isinstance(each, int | float | str) for each in sample[1:]):
            return type(sample)([self.forward(sample[0]), *sample[1:]])
        return native.unknown("several inputs are transformed")

    def _transform(self, inpt: Any, params: Any) -> Any:
        return self.transform(inpt, params)

    def transform(self: Any, inpt: Any, params: Any) -> Any:
        return self._change(inpt)


def _of_samples(transform: Any, **members: Any) -> Any:
    return type(transform.__name__, (_OfSamples, transform), members)


_Unchanged = _of_samples(v1._Unchanged)
RandomHorizontalFlip = RandomVerticalFlip = ColorJitter = RandomAffine = _Unchanged
RandomGrayscale = GaussianBlur = RandomErasing = RandomInvert = RandomPosterize = _Unchanged
RandomAdjustSharpness = RandomAutocontrast = RandomEqualize = ElasticTransform = _Unchanged
AutoAugment = RandAugment = TrivialAugmentWide = AugMix = _Unchanged
RandomPerspective = RandomSolarize = ToPureTensor = _Unchanged
RandomRotation = _of_samples(v1.RandomRotation)
Lambda = _of_samples(v1.Lambda, _takes_arrays=True)
PILToTensor = _of_samples(v1.PILToTensor)
ToTensor = _of_samples(v1.ToTensor, _takes_arrays=True)
ToPILImage = _of_samples(v1.ToPILImage, _takes_arrays=True)
ConvertImageDtype = _of_samples(v1.ConvertImageDtype)
Normalize = _of_samples(v1.Normalize, _stretches=True)
Grayscale = _of_samples(v1.Grayscale, _keeps_grey=False)
CenterCrop = _of_samples(v1.CenterCrop)
RandomResizedCrop = _of_samples(v1.RandomResizedCrop)
RandomCrop = _of_samples(v1.RandomCrop)
FiveCrop = _of_samples(v1.FiveCrop)
TenCrop = _of_samples(v1.TenCrop)
Resize = _of_samples(v1.Resize)
Pad = _of_samples(v1.Pad)


class _OfTransforms:
    def forward(self: Any, *inputs: Any) -> Any:
        if len(inputs) == 1:
            return self._change(inputs[0])
        return (
            self._change(inputs)
            if self._are_ours()
            else native.unknown("several inputs are transformed")
        )

    def _are_ours(self: Any) -> bool:
        """Those take a tuple as they take its members."""
        return all(isinstance(each, _OfSamples) for each in self.transforms)


class Compose(_OfTransforms, v1.Compose):
    pass


class RandomApply(_OfTransforms, v1.RandomApply):
    pass


class RandomChoice(_OfTransforms, v1.RandomChoice):
    pass


class ToImage(_OfSamples, v1.PILToTensor):
    _takes_arrays = True

    def _change(self, image: Any) -> Any:
        made = super()._change(image)
        return made[None] if made.ndim == 2 else made


class ToDtype(_OfSamples, v1.ConvertImageDtype):
    def __init__(self, dtype: Any, scale: bool = False) -> None:
        self.dtype = native.unknown("each kind has its type") if isinstance(dtype, dict) else dtype
