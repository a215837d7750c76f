"""MONAI's data sets and loaders. Caches and threads change no shape."""

from typing import Any

from ...data.polyfills import data as torch_data
from ...intrinsics import native, torch
from .hub_datasets import Row
from .monai_transforms import Compose, applied, unread


class Dataset(torch_data.Dataset):
    __lacks__ = "*"

    def __init__(self, data: Any, transform: Any = None, *args: Any, **options: Any) -> None:
        self.data, self.transform = data, Compose(transform)

    def __len__(self) -> Any:
        return len(self.data)

    def __getitem__(self, index: Any) -> Any:
        if native.is_known(index) and not isinstance(index, int):
            return native.unknown("a part of a data set is not modelled", object)
        return self._transform(index)

    def _transform(self, index: Any) -> Any:
        return applied(self.transform, self.data[index])


CacheDataset = PersistentDataset = LMDBDataset = Dataset


def DecathlonDataset(  # noqa: N802
    root_dir: Any, task: Any, section: Any, transform: Any = (), *args: Any, **options: Any
) -> Any:
    return Dataset(load_decathlon_datalist(), transform)


def load_decathlon_datalist(*args: Any, **options: Any) -> Any:
    return native.any_number_of(Row(), "the list of images is not read")


class ArrayDataset(torch_data.Dataset):
    __lacks__ = "*"
    _spread: Any = (list, tuple)  # the items of these become parts of the sample

    def __init__(
        self,
        img: Any,
        img_transform: Any = None,
        seg: Any = None,
        seg_transform: Any = None,
        labels: Any = None,
        label_transform: Any = None,
    ) -> None:
        parts = (img, img_transform), (seg, seg_transform), (labels, label_transform)
        self._parts = [Dataset(*each) for each in parts if each[0] is not None]

    def __len__(self) -> Any:
        return min(len(each) for each in self._parts)

    def __getitem__(self, index: Any) -> Any:
        items = [each[index] for each in self._parts]
        if len(items) == 1:
            return items[0]
        spread = [x if native.is_known(x) and isinstance(x, self._spread) else [x] for x in items]
        return tuple(each for several in spread for each in several)


def ImageDataset(  # noqa: N802
    image_files: Any,
    seg_files: Any = None,
    labels: Any = None,
    transform: Any = None,
    seg_transform: Any = None,
    label_transform: Any = None,
    image_only: Any = True,
) -> Any:
    if image_only is not True:
        return native.unknown("the metadata of an image is not modelled", object)
    images = native.any_number_of(unread(), "it is data")
    masks = None if seg_files is None else images
    dataset = ArrayDataset(images, transform, masks, seg_transform, labels, label_transform)
    dataset._spread = ()
    return dataset


def _joined(parts: Any) -> Any:
    """The batches of each of the samples that a transform made of one."""
    first = parts[0]
    if native.is_known(first) and isinstance(first, dict):
        return Row({key: _joined([each[key] for each in parts]) for key in first})
    if native.is_known(first) and torch.is_tensor(first):
        return torch.cat(parts)
    return native.unknown("the samples of a batch are not known", object)


def _finished(batch: Any, sample: Any) -> Any:
    if not native.is_known(batch):
        return batch
    if isinstance(batch, dict):
        return Row(batch)
    return _joined(batch) if isinstance(batch, list) and isinstance(sample(), list) else batch


def list_data_collate(batch: Any) -> Any:
    return _finished(torch_data.default_collate(batch), lambda: batch[0])


class DataLoader(torch_data.DataLoader):
    def __init__(self, dataset: Any, num_workers: Any = 0, **options: Any) -> None:
        super().__init__(dataset, **options)
        if native.is_known(self.collate_fn) and self.collate_fn is list_data_collate:
            self.collate_fn = None

    def _batch(self) -> Any:
        batch = super()._batch()
        return _finished(batch, lambda: self.dataset[0]) if self.collate_fn is None else batch


def ThreadDataLoader(dataset: Any, **options: Any) -> Any:  # noqa: N802
    return DataLoader(dataset, **options)


def decollate_batch(batch: Any, *args: Any, **options: Any) -> Any:
    if native.is_known(batch) and torch.is_tensor(batch) and batch.dim() > 1:
        return native.any_number_of(batch[0], "the size of a batch varies")
    return native.unknown("the samples of a batch are not known", object)
