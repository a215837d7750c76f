"""torchvision's standard data sets: how many images each has, and of what size."""

from typing import Any

from ...intrinsics import native, torch
from .data import Dataset
from .images import Image
from .images import open as open_image


def pil_loader(path: Any) -> Any:
    return open_image(path).convert("RGB")


default_loader = pil_loader


class VisionDataset(Dataset):
    _image: Any = None  # channels, height and width; None for photographs of any size
    _counts: Any = None  # for training, and for testing
    _classes: Any = None
    _is_opened = False  # the source has had hold of the labels, and may have changed them
    _options = "train transform target_transform"  # the parameters after `root`

    def __init__(self, root: Any = None, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(self._options.split(), args, strict=False), **kwargs)
        self.root, self.train = root, given.get("train", True)
        self.transform, self.target_transform = (
            given.get("transform"),
            given.get("target_transform"),
        )
        self._has_own_loader = "loader" in given

    def __len__(self) -> Any:
        if self._counts is None:
            return native.unknown("the size of a data set is not known", int)
        return self._counts[0] if self.train else self._counts[1]

    def __getitem__(self, index: Any) -> Any:
        image = pil_loader(self._file(index)) if self._image is None else Image(*self._image)
        image = native.unknown("an image is read by a loader") if self._has_own_loader else image
        label = native.varies("a label is data", int)
        return (
            image if self.transform is None else self.transform(image),
            label if self.target_transform is None else self.target_transform(label),
        )

    def _file(self, index: Any) -> Any:
        return None

    def _columns(self) -> Any:
        is_changed = self._is_opened or "targets" in vars(self) or "data" in vars(self)
        is_plain = "_classes" in vars(type(self)) and self.target_transform is None
        is_whole = is_plain and not is_changed and self._classes is not None
        return (None, range(self._classes)) if is_whole else ()

    def __getattr__(self, name: str) -> Any:
        if name.endswith(("targets", "labels")):
            self._is_opened = True
        if name == "classes" and self._classes is not None:
            return [native.varies("a label is data", str)] * self._classes
        if name in ("data", "train_data", "test_data") and self._counts is not None:
            pixels = Image(*self._image).__array__()
            data = torch.zeros(len(self), *pixels.shape, dtype=torch.uint8)
            return data if pixels.ndim == 2 else data.numpy()
        if name in ("targets", "train_labels", "test_labels") and self._image == (1, 28, 28):
            return torch.empty(len(self), dtype=torch.long)
        if name == "targets" and self._counts is not None:
            label = native.varies("a label is data", int)
            return native.any_number_of(label, "the labels of a data set are not listed")
        return native.in_file("a data set's files are not read")


def _dataset(
    name: str,
    image: Any,
    counts: Any = None,
    classes: Any = None,
    options: str = VisionDataset._options,
) -> Any:
    return type(
        name,
        (VisionDataset,),
        {"_image": image, "_counts": counts, "_classes": classes, "_options": options},
    )


_SPLIT = "split transform target_transform"
MNIST = _dataset("MNIST", (1, 28, 28), (60000, 10000), 10)
FashionMNIST = _dataset("FashionMNIST", (1, 28, 28), (60000, 10000), 10)
KMNIST = _dataset("KMNIST", (1, 28, 28), (60000, 10000), 10)
EMNIST = _dataset("EMNIST", (1, 28, 28), options="split")
QMNIST = _dataset("QMNIST", (1, 28, 28), options="what")
USPS = _dataset("USPS", (1, 16, 16))
CIFAR10 = _dataset("CIFAR10", (3, 32, 32), (50000, 10000), 10)
CIFAR100 = _dataset("CIFAR100", (3, 32, 32), (50000, 10000), 100)
SVHN = _dataset("SVHN", (3, 32, 32), options=_SPLIT)
STL10 = _dataset("STL10", (3, 96, 96), options="split folds transform target_transform")
ImageNet = _dataset("ImageNet", None, options="split")
Flowers102 = _dataset("Flowers102", None, options=_SPLIT)
Food101 = _dataset("Food101", None, options=_SPLIT)
StanfordCars = _dataset("StanfordCars", None, options=_SPLIT)
GTSRB = _dataset("GTSRB", None, options=_SPLIT)
LSUN = _dataset("LSUN", None, options="classes transform target_transform")
EuroSAT = _dataset("EuroSAT", (3, 64, 64), options="transform target_transform")
Omniglot = _dataset("Omniglot", (1, 105, 105), options="background transform target_transform")


class ImageFolder(VisionDataset):
    _options = "transform target_transform loader is_valid_file"
    _files: Any = ()  # the first, in order

    def __init__(self, root: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(root, *args, **kwargs)
        self._loader = args[2] if len(args) > 2 else kwargs.get("loader", pil_loader)
        is_plain = type(self) is ImageFolder and len(args) < 4 and "is_valid_file" not in kwargs
        found = native.stored.picture_folder(root) if is_plain else None
        if native.is_known(found) and found is not None:
            self.classes, self._files, count = found
            self.class_to_idx = {name: at for at, name in enumerate(self.classes)}
            self._classes, self._counts = len(self.classes), count and (count, count)

    def _file(self, index: Any) -> Any:
        if self._is_changed() or not native.is_known(index):
            return None
        return self._files[index] if 0 <= index < len(self._files) else None

    def _is_changed(self) -> Any:
        return self._is_opened or not {"samples", "imgs", "loader"}.isdisjoint(vars(self))

    def __len__(self) -> Any:
        if self._is_changed():
            return native.unknown("the size of a data set is not known", int)
        return super().__len__()

    def _columns(self) -> Any:
        is_whole = self._classes and self.target_transform is None and not self._is_changed()
        return (None, range(self._classes)) if is_whole else ()

    def __getattr__(self, name: str) -> Any:
        if name == "loader":
            return self._loader
        self._is_opened = self._is_opened or name in ("samples", "imgs")
        return native.in_file("a data set's files are not read")


class CelebA(VisionDataset):
    _image = 3, 218, 178
    _options = "split target_type transform target_transform"

    def __getitem__(self, index: Any) -> Any:
        image = Image(*self._image)
        target = native.in_file("what a face is labelled with is not known")
        return image if self.transform is None else self.transform(image), target


class FakeData(VisionDataset):
    _options = "image_size num_classes transform target_transform"

    def __init__(self, size: int = 1000, *args: Any, **kwargs: Any) -> None:
        super().__init__(None, *args, **kwargs)
        self._counts, self._image = (
            (size, size),
            args[0] if args else kwargs.get("image_size", (3, 224, 224)),
        )
